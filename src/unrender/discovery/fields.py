"""Putting what was found into one record."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from unrender.discovery.sheets import Sheet
from unrender.template.model import Field, Group, Value


class Found(NamedTuple):
    names: tuple[str, ...]
    """The field's sections, outermost first, and its name."""
    field: Field
    places: Mapping[Sheet, int] = {}
    """The piece at which it starts on each page that shows it."""


def arranged(found: Sequence[Found]) -> dict[str, Field]:
    """The fields in the pages' order. One that is called as a section is goes into that section."""
    sections = {entry.names[:depth] for entry in found for depth in range(1, len(entry.names))}
    fields: dict[str, Field] = {}
    for names, field, _ in _in_order(found):
        if names in sections:
            names = (*names, names[-1] if isinstance(field, Value) and not field.many else "items")
        put(fields, names, field)
    return fields


def _in_order(found: Sequence[Found]) -> list[Found]:
    """What the markup alone holds comes first; each of the rest follows what stands before it on its pages."""
    pages = defaultdict(list)
    for index, entry in enumerate(found):
        for sheet, place in entry.places.items():
            pages[sheet].append((place, index))
    order: list[int] = []
    for shown in sorted(pages.values(), key=len, reverse=True):
        at = 0
        for _, index in sorted(shown):
            if index not in order:
                order.insert(at, index)
            at = order.index(index) + 1
    return [entry for entry in found if not entry.places] + [found[index] for index in order]


def put(fields: dict[str, Field], names: Sequence[str], field: Field) -> None:
    """Nest a field under its sections. A name that is taken gets a number."""
    first, *rest = names
    name, number = first, 1
    while name in fields and not (rest and isinstance(fields[name], Group)):
        number += 1
        name = f"{first} {number}"
    if rest:
        group = fields.setdefault(name, Group({}))
        assert isinstance(group, Group)
        put(group.fields, rest, field)
    else:
        fields[name] = field
