"""Filling fields by their rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec.structs import replace

from unrender.page.tree import Element, Node
from unrender.template.model import Conversion, Cut, Entry, Field, Group, Record, Records, Rule, Value
from unrender.template.reading.reader import Reader
from unrender.template.reading.units import find_units

Path = tuple[str, ...]

_BATCH = 100
"""How many units are read together. Those that are copies are held no longer than that."""


def fill(fields: dict[str, Field], reader: Reader, scope: Node) -> Record:
    reader.prepare(len(fields), scope)
    return {name: entry(field, reader, scope) for name, field in fields.items()}


def entry(field: Field, reader: Reader, scope: Node) -> Entry:
    if isinstance(field, Value):
        if field.many:
            return values(field, field.rules, reader, scope)[0]
        for rule in field.rules:
            if value := reader.value(rule, scope):
                return value
        return None
    if isinstance(field, Group):
        return fill(field.fields, reader, scope)
    found: list[Record] = []
    for batch in _batches(field, reader, scope):
        found += [record for _, record in batch]
        reader.release([unit for unit, _ in batch])
    return found


def values(field: Value, rules: Sequence[Rule], reader: Reader, scope: Node) -> tuple[list[str], Rule | None]:
    """What the first of the rules that yields anything gives, and that rule."""
    found: list[str] = []
    first = None
    for rule in rules:
        if field.many:
            found += reader.values(rule, scope)
        elif value := reader.value(rule, scope):
            return [value], rule
        first = first or (rule if found else None)
        if found and not field.gather:
            break
    return tidy(found, distinct=field.distinct, captions=field.captions), first


def tidy(items: list[str], *, distinct: bool, captions: bool) -> list[str]:
    if not captions:
        plain = [item for item in items if item[-1] not in ":："]
        items = plain if plain or len(items) == 1 else items  # where all end so, it is their style
    return list(dict.fromkeys(items)) if distinct else items


def records(field: Records, reader: Reader, scope: Node) -> Iterator[tuple[Element, Record]]:
    """Each record beside its unit."""
    for batch in _batches(field, reader, scope):
        yield from batch


def _batches(field: Records, reader: Reader, scope: Node) -> Iterator[list[tuple[Element, Record]]]:
    has_found = False
    for units in field.units:
        pending = find_units(reader, units, scope)
        while some := list(islice(pending, _BATCH)):
            pairs = zip(some, _fill_each(field.fields, reader, some), strict=True)
            if batch := [(unit, record) for unit, record in pairs if filled(record) >= field.least]:
                has_found = True
                yield batch
        if has_found:
            return


def _fill_each(fields: dict[str, Field], reader: Reader, units: list[Element]) -> list[Record]:
    """As `fill`, but field by field, so that what a rule asks for is looked up once."""
    reader.prepare(len(fields), *units)
    found: list[Record] = [{} for _ in units]
    for name, field in fields.items():
        column: Sequence[Entry]
        if isinstance(field, Value) and len(field.rules) == 1 and not field.many:
            column = reader.value_of_each(field.rules[0], units)
        else:
            column = [entry(field, reader, unit) for unit in units]
        for record, value in zip(found, column, strict=True):
            record[name] = value
    return found


def filled(record: Record) -> int:
    """How many of a record's values and lists are not blank."""
    count = 0
    for value in record.values():
        if value:
            count += filled(value) if type(value) is dict else 1
    return count


def leaves(fields: dict[str, Field], above: Path = ()) -> Iterator[tuple[Path, Value | Records]]:
    """The fields inside groups, each with the names that lead to it."""
    for name, field in fields.items():
        if isinstance(field, Group):
            yield from leaves(field.fields, (*above, name))
        else:
            yield (*above, name), field


def at(record: Mapping[str, Any], path: Path) -> Any:
    """What a record has under some names, or None."""
    value: Any = record
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def put(record: Record, path: Path, value: Entry) -> None:
    at(record, path[:-1])[path[-1]] = value


def assembled(fields: dict[str, Field], found: Mapping[Path, list[str] | list[Record]], above: Path = ()) -> Record:
    """The record that has what was found for its leaves, and blanks for the rest."""
    record: Record = {}
    for name, field in fields.items():
        if isinstance(field, Group):
            record[name] = assembled(field.fields, found, (*above, name))
        else:
            record[name] = as_entry(field, found.get((*above, name), []))
    return record


def as_entry(field: Value | Records, items: list[Any]) -> Entry:
    return items if isinstance(field, Records) or field.many else next(iter(items), None)


def regrouped(fields: dict[str, Field], new: Mapping[Path, Field], above: Path = ()) -> dict[str, Field]:
    """The fields with other leaves."""
    return {
        name: Group(regrouped(field.fields, new, (*above, name)))
        if isinstance(field, Group)
        else new.get((*above, name), field)
        for name, field in fields.items()
    }


def without_rules(leaf: Value | Records) -> Field:
    """The field as one that stays in the record, and is always blank."""
    return replace(leaf, units=(), backups=()) if isinstance(leaf, Records) else Value(many=leaf.many)


def extended(fields: dict[str, Field], new: Mapping[Path, Field]) -> dict[str, Field]:
    """The fields with some leaves replaced, and with further ones in groups that are made as needed."""
    fields = dict(fields)
    for (name, *rest), field in new.items():
        group = fields.get(name)
        inner = group.fields if isinstance(group, Group) else {}
        fields[name] = Group(extended(inner, {tuple(rest): field})) if rest else field
    return fields


def with_rules(field: Value, change: Callable[[Rule], Rule]) -> Value:
    """The field with each of its rules and backups changed."""
    return replace(field, rules=tuple(map(change, field.rules)), backups=tuple(map(change, field.backups)))


def converting(field: Value, conversion: Conversion) -> Value:
    return with_rules(field, lambda rule: replace(rule, cut=replace(rule.cut or Cut(), convert=conversion)))
