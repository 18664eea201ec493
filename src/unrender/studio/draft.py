"""The work at one moment, and the changes to it that need no learning. A change makes a new draft."""

from collections.abc import Container, Iterable, Mapping
from itertools import chain, count
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from unrender.errors import ExampleError
from unrender.formats import Row
from unrender.induction.locating.examples import VALUE
from unrender.template.model import RESERVED, Field, Group, Model, Records, Value
from unrender.template.reading.fill import Path, at, leaves

Fields: TypeAlias = dict[str, Field]


class Draft(Struct, frozen=True):
    model: Model
    offers: Model
    """Discovered fields that are neither accepted nor dropped."""
    examples: dict[str, Row] = {}
    """For each taught page, a record of the fields that were taught on it."""
    notes: dict[str, str] = {}
    """What the learner warned of, by dotted path."""
    doubts: dict[str, list[str]] = {}
    """The pages on which the learner was unsure of a field, by dotted path."""
    shelved: dict[str, Row] = {}
    """Examples of fields that an opened template lacks. They come back with a template that has the fields."""
    opened: str = ""
    """The name of the other template that the work goes on from, until it is saved."""

    def taught(self, path: Path) -> dict[str, Any]:
        """A field's value on each page that it was taught on."""
        return {page: at(record, path) for page, record in self.examples.items() if has(record, path)}

    def with_taught(self, path: Path, values: Mapping[str, Any]) -> "Draft":
        """With these values by page in place of all that the field was taught."""
        examples = _all_moved(self.examples, path, None)
        examples |= {page: merged(examples.get(page, {}), record_of({path: value})) for page, value in values.items()}
        return replace(self, examples=examples)

    def with_doubts(self, path: Path, note: str, pages: list[str]) -> "Draft":
        dotted = ".".join(path)
        return replace(self, notes={**self.notes, dotted: note}, doubts={**self.doubts, dotted: pages})

    def settled(self, path: Path, page: str) -> "Draft":
        """Without the doubt about a field on a page. The warning goes with the last doubt."""
        dotted = ".".join(path)
        if page not in (doubted := self.doubts.get(dotted, [])):
            return self
        rest = [other for other in doubted if other != page]
        return self.with_doubts(path, self.notes.get(dotted, "") if rest else "", rest)

    def with_pages_moved(self, moves: Mapping[str, str]) -> "Draft":
        def rekeyed(examples: dict[str, Row]) -> dict[str, Row]:
            return {moves.get(page, page): record for page, record in examples.items()}

        doubts = {name: [moves.get(page, page) for page in pages] for name, pages in self.doubts.items()}
        return replace(self, examples=rekeyed(self.examples), shelved=rekeyed(self.shelved), doubts=doubts)

    def all_examples(self) -> dict[str, Row]:
        pages = self.examples | self.shelved
        return {page: merged(self.shelved.get(page, {}), self.examples.get(page, {})) for page in pages}

    def going_on_from(self, model: Model, opened: str = "") -> "Draft":
        """With another template. Each example stays with the field of its name and kind, or else is shelved."""
        every = Draft(model, self.offers, self.all_examples())
        draft = Draft(model, Model(fields={}), opened=opened)
        for path, field in leaves(model.fields):
            taught = every.taught(path)
            if all(_suits(value, field) for value in taught.values()):
                draft, every = draft.with_taught(path, taught), every.with_taught(path, {})
        return replace(draft, shelved=every.examples)

    def with_field(self, path: Path, field: Field) -> "Draft":
        return replace(self, model=replace(self.model, fields=_placed(self.model.fields, path, field)))

    def renamed(self, path: Path, name: str | None) -> "Draft":
        """With another name for a field or a column of records; with None, without it."""
        field_at(self.model.fields, path)
        model = replace(self.model, fields=_renamed(self.model.fields, path, name), skeleton="")
        old, new = ".".join(path), name and ".".join((*path[:-1], checked_name(name)))
        notes, doubts = _rekeyed(self.notes, old, new), _rekeyed(self.doubts, old, new)
        return replace(self, model=model, examples=_all_moved(self.examples, path, name), notes=notes, doubts=doubts)

    def declined(self, path: Path) -> "Draft":
        """Without an offer."""
        return replace(self, offers=replace(self.offers, fields=_renamed(self.offers.fields, path, None)))

    def accepted_as(self, path: Path, name: str) -> "Draft":
        place = (*path[:-1], checked_name(name, fields_beside(self.model.fields, path)))
        return self.with_field(place, field_at(self.offers.fields, path)).declined(path)

    def accepted(self, paths: Iterable[Path]) -> "tuple[Draft, list[Path]]":
        """With these offers. Also returns the paths of those that got a number, since their names were taken."""
        draft, numbered = self, []
        for path in paths:
            place = _free_path(draft.model.fields, path)
            draft = draft.with_field(place, field_at(self.offers.fields, path)).declined(path)
            if place != path:
                numbered.append(place)
        return draft, numbered


def _suits(value: Any, field: Value | Records) -> bool:
    if isinstance(value, list) and isinstance(field, Value) and not field.many:
        return False
    return all(is_record(item) == isinstance(field, Records) for item in as_list(value))


def _free_path(fields: Fields, path: Path) -> Path:
    """An offer may join a group of its group's name, but takes the place of no field."""
    if not path[1:]:
        return (unused_name(path[0], fields),)
    name = unused_name(path[0], {name: field for name, field in fields.items() if not isinstance(field, Group)})
    return name, *_free_path(fields_beside(fields, (name, path[1])), path[1:])


def unused_name(name: str, taken: Container[str]) -> str:
    """The name or, if that is taken, the first free one of "name 2", "name 3" and so on."""
    candidates = chain([name], (f"{name} {number}" for number in count(2)))
    return next(each for each in candidates if each not in taken)


def field_at(fields: Fields, path: Path) -> Field:
    if field := fields_beside(fields, path).get(path[-1]):
        return field
    raise ExampleError(f"there is no field “{'.'.join(path)}”; reload the page")


def fields_beside(fields: Fields, path: Path) -> Fields:
    for name in path[:-1]:
        fields = getattr(fields.get(name), "fields", {})
    return fields


def checked_name(name: str, taken: Container[str] = ()) -> str:
    """The name with single spaces. Raises `ExampleError` if no field can have it."""
    name = " ".join(name.split())
    if not name or name in RESERVED:
        raise ExampleError("a field needs a name, other than _page and _fits")
    if name in taken:
        raise ExampleError(f"there is a field “{name}” already; choose another name")
    return name


def _placed(fields: Fields, path: Path, field: Field) -> Fields:
    if path[1:]:
        group = fields.get(path[0], Group({}))
        if not isinstance(group, Group):
            raise ExampleError(f"there is a field “{path[0]}” already; rename it first")
        field = Group(_placed(group.fields, path[1:], field))
    return {**fields, path[0]: field}


def _renamed(fields: Fields, path: Path, name: str | None) -> Fields:
    if not path[1:]:
        return _rekeyed(fields, path[0], name if name is None else checked_name(name, fields))
    outer = fields.get(path[0])
    if outer is None or isinstance(outer, Value):
        return fields
    if not (inner := _renamed(outer.fields, path[1:], name)):
        return _rekeyed(fields, path[0], None)
    if isinstance(outer, Records) and name is None:  # the column may have been one of those that made a unit a record
        outer = replace(outer, least=max(1, outer.least - 1))
    return {**fields, path[0]: replace(outer, fields=inner)}


def _rekeyed(items: Mapping[str, Any], old: str, new: str | None) -> Row:
    """With another key in the same place; with None, without that item."""
    return {kept: value for key, value in items.items() if (kept := new if key == old else key) is not None}


def _all_moved(examples: Mapping[str, Row], path: Path, name: str | None) -> dict[str, Row]:
    return {page: kept for page, record in examples.items() if (kept := _moved(record, path, name))}


def _moved(record: Row, path: Path, name: str | None) -> Row:
    """The record with another name for a value, or without it. A path leads through lists of records too."""
    if not path[1:]:
        return _rekeyed(record, path[0], name and checked_name(name))
    outer = record.get(path[0])
    if not outer or not all(map(is_record, as_list(outer))):
        return record
    if isinstance(outer, list):
        inner: Any = [kept for item in outer if (kept := _moved(item, path[1:], name))]
    else:
        inner = _moved(outer, path[1:], name)
    return {**record, path[0]: inner} if inner else _rekeyed(record, path[0], None)


def has(record: Row, path: Path) -> bool:
    group = at(record, path[:-1])
    return is_record(group) and path[-1] in group


def is_record(value: Any) -> bool:
    """A value that says where it stands is a dict too."""
    return isinstance(value, dict) and VALUE not in value


def record_of(values: Mapping[Path, Any]) -> Row:
    """The record that has each value at its path."""
    record: Row = {}
    for (*groups, name), value in values.items():
        holder = record
        for group in groups:
            holder = holder.setdefault(group, {})
        holder[name] = value
    return record


def merged(record: Row, other: Row) -> Row:
    """The values of both, group by group. Where both have one, `other` wins."""
    groups = [key for key in other if is_record(record.get(key)) and is_record(other[key])]
    return record | other | {key: merged(record[key], other[key]) for key in groups}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
