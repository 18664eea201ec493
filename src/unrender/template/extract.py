"""From a page to its record."""

from typing import NamedTuple

from unrender.page import Page
from unrender.page.tree import Node
from unrender.template.model import Entry, Field, Group, Model, Record, Records, Value
from unrender.template.pairs import add_new_pairs
from unrender.template.reader import Reader
from unrender.template.units import find_units


class Result(NamedTuple):
    record: Record
    fits: bool


def extract(model: Model, page: Page) -> Result:
    reader = Reader(page)
    record = fill(model.fields, reader, reader.tree)
    if model.open:
        add_new_pairs(model.open, reader, record)
    return Result(record, True)


def fill(fields: dict[str, Field], reader: Reader, scope: Node) -> Record:
    return {name: entry(field, reader, scope) for name, field in fields.items()}


def entry(field: Field, reader: Reader, scope: Node) -> Entry:
    if type(field) is Value:
        if field.many:
            return _items(field, reader, scope)
        for rule in field.rules:
            if value := reader.value(rule, scope):
                return value
        return None
    if isinstance(field, Group):
        return fill(field.fields, reader, scope)
    assert isinstance(field, Records)
    for units in field.units:
        records = (fill(field.fields, reader, unit) for unit in find_units(reader, units, scope))
        if kept := [record for record in records if filled(record) >= field.least]:
            return kept
    return []


def _items(field: Value, reader: Reader, scope: Node) -> list[str]:
    items: list[str] = []
    for rule in field.rules:
        items += reader.values(rule, scope)
        if items and not field.gather:
            break
    return tidy(items, distinct=field.distinct, captions=field.captions)


def tidy(items: list[str], *, distinct: bool, captions: bool) -> list[str]:
    if not captions:
        items = [item for item in items if item[-1] not in ":："]
    return list(dict.fromkeys(items)) if distinct else items


def filled(record: Record) -> int:
    """How many of a record's values and lists are not blank."""
    return sum([filled(value) if type(value) is dict else bool(value) for value in record.values()])
