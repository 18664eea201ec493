"""A list that stands beside a page's subject, as one cell of a table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from msgspec.json import encode

from unrender.template.model import Field, Group, Records


@dataclass
class SideListsAsText:
    """The records with JSON text for each side list. They can be gone through as often as the given ones."""

    records: Iterable[dict[str, Any]]
    fields: Mapping[str, Field]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (_with_text(record, self.fields) for record in self.records)


def has_side_list(fields: Mapping[str, Field]) -> bool:
    nested = (field for field in fields.values() if isinstance(field, Group | Records))
    return any((isinstance(field, Records) and field.side) or has_side_list(field.fields) for field in nested)


def _with_text(record: dict[str, Any], fields: Mapping[str, Field]) -> dict[str, Any]:
    changed = dict(record)
    for name, value in record.items():
        field = fields.get(name)
        if isinstance(field, Records) and field.side:
            changed[name] = encode(value).decode() if value else None
        elif isinstance(field, Records) and value:
            changed[name] = [_with_text(item, field.fields) for item in value]
        elif isinstance(field, Group) and value:
            changed[name] = _with_text(value, field.fields)
    return changed
