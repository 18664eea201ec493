"""The work at one moment, and the changes to it that need no learning. A change makes a new draft."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from unrender.errors import ExampleError
from unrender.formats import Row
from unrender.template.fill import Path, at, leaves
from unrender.template.model import Field, Group, Model, Records, Value

Fields = dict[str, Field]


class Draft(Struct, frozen=True):
    model: Model
    offers: Model
    """Discovered fields that are neither accepted nor dropped."""
    examples: dict[str, Row] = {}
    """For each taught page, a record of the fields that were taught on it."""
    notes: dict[str, str] = {}
    """What the learner warned of, by dotted path."""

    def taught(self, path: Path) -> dict[str, Any]:
        """A field's value on each page that it was taught on."""
        return {page: at(record, path) for page, record in self.examples.items() if has(record, path)}

    def with_taught(self, path: Path, values: Mapping[str, Any]) -> "Draft":
        examples = {page: moved(record, path, None) for page, record in self.examples.items()}
        examples |= {page: merged(examples.get(page, {}), nested(path, value)) for page, value in values.items()}
        return replace(self, examples={page: record for page, record in examples.items() if record})

    def with_field(self, path: Path, field: Field) -> "Draft":
        return replace(self, model=replace(self.model, fields=_placed(self.model.fields, path, field)))

    def renamed(self, path: Path, name: str | None) -> "Draft":
        """With another name for a field or a column of records; with None, without it."""
        field_at(self.model.fields, path)
        model = replace(self.model, fields=_renamed(self.model.fields, path, name), skeleton="")
        examples = {page: kept for page, record in self.examples.items() if (kept := moved(record, path, name))}
        return Draft(model, self.offers, examples, moved(self.notes, (".".join(path),), None))

    def declined(self, path: Path) -> "Draft":
        return replace(self, offers=replace(self.offers, fields=_renamed(self.offers.fields, path, None)))

    def accepted(self, path: Path, name: str) -> "Draft":
        place = (*path[:-1], free_name(name, fields_beside(self.model.fields, path)))
        return self.with_field(place, field_at(self.offers.fields, path)).declined(path)

    def all_accepted(self) -> "Draft":
        """An offer whose name is taken stays an offer."""
        draft = self
        for path, _ in leaves(self.offers.fields):
            with suppress(ExampleError):
                draft = draft.accepted(path, path[-1])
        return draft


def field_at(fields: Fields, path: Path) -> Field:
    if field := fields_beside(fields, path).get(path[-1]):
        return field
    raise ExampleError(f"there is no field “{'.'.join(path)}”; reload the page")


def fields_beside(fields: Fields, path: Path) -> Fields:
    for name in path[:-1]:
        fields = getattr(fields.get(name), "fields", {})
    return fields


def free_name(name: str, taken: Mapping[str, object]) -> str:
    name = " ".join(name.split())
    if not name or name in ("_page", "_fits"):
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
        return _rekeyed(fields, path[0], name if name is None else free_name(name, fields))
    outer = fields.get(path[0])
    if outer is None or isinstance(outer, Value):
        return fields
    if not (inner := _renamed(outer.fields, path[1:], name)):
        return _rekeyed(fields, path[0], None)
    if isinstance(outer, Records) and name is None:  # the column may have been one of those that made a unit a record
        outer = replace(outer, least=max(1, outer.least - 1))
    return {**fields, path[0]: replace(outer, fields=inner)}


def _rekeyed(items: Mapping[str, Any], old: str, new: str | None) -> Row:
    return {kept: value for key, value in items.items() if (kept := new if key == old else key) is not None}


def moved(record: Row, path: Path, name: str | None) -> Row:
    """The record with another name for a value, or without it. A path leads through lists of records too."""
    if not path[1:]:
        return _rekeyed(record, path[0], name and free_name(name, {}))
    if not (outer := record.get(path[0])):
        return record
    if isinstance(outer, list):
        inner: Any = [kept for item in outer if (kept := moved(item, path[1:], name))]
    else:
        inner = moved(outer, path[1:], name)
    return {**record, path[0]: inner} if inner else _rekeyed(record, path[0], None)


def has(record: Row, path: Path) -> bool:
    return path[-1] in (at(record, path[:-1]) or {})


def nested(path: Path, value: Any) -> Row:
    return {path[0]: nested(path[1:], value) if path[1:] else value}


def merged(record: Row, other: Row) -> Row:
    inner = {key: merged(record.get(key, {}), value) for key, value in other.items() if isinstance(value, dict)}
    return record | other | inner


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
