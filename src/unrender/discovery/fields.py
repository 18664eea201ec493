"""Putting what was found into one record."""

from collections.abc import Sequence
from typing import NamedTuple

from unrender.template.model import Field, Group, Value


class Found(NamedTuple):
    names: tuple[str, ...]
    """The field's sections, outermost first, and its name."""
    field: Field
    order: float
    """Where it stands on the page, from 0 to 1."""


def arranged(found: Sequence[Found]) -> dict[str, Field]:
    """The fields in the pages' order. One that is called as a section is goes into that section."""
    sections = {entry.names[:depth] for entry in found for depth in range(1, len(entry.names))}
    fields: dict[str, Field] = {}
    for names, field, _ in sorted(found, key=lambda entry: entry.order):
        if names in sections:
            names = (*names, names[-1] if isinstance(field, Value) and not field.many else "items")
        put(fields, names, field)
    return fields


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
