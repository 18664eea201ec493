"""Example records as people write them, checked and brought to one form."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, TypeAlias

from unrender.errors import ExampleError
from unrender.page.text import collapse, fold
from unrender.page.tree import Element
from unrender.template.model import RESERVED, Conversion

MAX_DEPTH = 20
_ITEMS_CHECKED = 200
VALUE, AT = "_value", "_at"
"""The keys of a value that says where it stands."""

Taught: TypeAlias = "str | list[str] | Example | list[Example] | None"
Example: TypeAlias = dict[str, Taught]
Kind: TypeAlias = Literal["text", "list", "group", "records"]


class Shown(str):
    """A value of an example, with what else the example says of it."""

    is_number = False
    """It was typed as a number, which the page may spell in any way."""
    at = ""
    """CSS for the element in which it stands."""
    typed = ""
    """With its line breaks."""
    spellings: tuple[str, ...] = ()
    """How the page writes it, if otherwise."""
    conversions: tuple[Conversion, ...] = ()
    """Those that make it of the page's spellings, the likeliest first."""
    is_data = False
    """It is sought in the page's data alone."""
    has_gaps = False
    """It is running text, less something that stands in it on the page. Its spelling is only its beginning."""

    def but(self, **changes: Any) -> "Shown":
        changed = copy(self)
        vars(changed).update(changes)
        return changed


def as_mapping(record: Any) -> Any:
    """A dataclass, a named tuple or a pydantic model as a dict, and anything else as it is."""
    if isinstance(record, type):
        return record
    if is_dataclass(record):
        return {field.name: getattr(record, field.name) for field in fields(record)}
    if hasattr(record, "model_dump"):
        return record.model_dump(mode="python")
    return record._asdict() if isinstance(record, tuple) and hasattr(record, "_asdict") else record


def clean(record: Any, where: str, depth: int = 0) -> Example:
    """The record with every value as text, and every blank as None or []. `where` names it in errors."""
    record = as_mapping(record)
    if not isinstance(record, Mapping):
        raise ExampleError(f"{where}: an example is a dict of fields, not {type(record).__name__}")
    if depth > MAX_DEPTH:
        raise ExampleError(f"{where}: the example is nested more than {MAX_DEPTH} deep")
    # A record that unrender wrote can be corrected and taught as it stands.
    names = [name for name in record if name not in RESERVED]
    return {str(name): _clean(record[name], f"{where}, field {str(name)!r}", depth) for name in names}


def _clean(value: Any, where: str, depth: int) -> Taught:
    value = as_mapping(value)
    if _is_record(value):
        return clean(value, where, depth + 1)
    if not isinstance(value, list | tuple):
        return _text(value, where)
    if any(_is_record(as_mapping(item)) for item in value):
        records = [clean(item, where, depth + 1) for item in value if item is not None]
        return [record for record in records if texts_in(record)]
    texts: list[str] = [text for item in value if (text := _text(item, where))]
    return texts


def _is_record(value: Any) -> bool:
    return isinstance(value, Mapping) and VALUE not in value and AT not in value


def _text(value: Any, where: str) -> Shown | None:
    if value is None:
        return None
    if isinstance(value, Mapping):
        return _placed(value, where)
    if isinstance(value, Enum):
        return _text(value.value, where)
    if isinstance(value, str):
        return Shown(collapse(value)).but(typed=str(value).strip()) if fold(value) else None
    if isinstance(value, bool):
        return Shown(str(value).lower())  # as JSON spells it
    if isinstance(value, date):
        return Shown(value.isoformat())
    if isinstance(value, int | float | Decimal):
        return Shown(format(Decimal(str(value)), "f")).but(is_number=True)
    raise ExampleError(f"{where}: write the value as the page shows it, as text, not as {type(value).__name__}")


def _placed(value: Mapping[str, Any], where: str) -> Shown | None:
    if value.keys() != {VALUE, AT} or not isinstance(value[AT], str) or isinstance(value[VALUE], Mapping):
        raise ExampleError(f'{where}: write a value with its place as {{"{VALUE}": "text", "{AT}": "a CSS selector"}}')
    try:
        Element("div").select(value[AT])
    except ValueError as error:
        raise ExampleError(f"{where}: {AT} is a CSS selector, and {value[AT]!r} is none: {error}") from error
    if text := _text(value[VALUE], where):
        text.at = value[AT]
    return text


def texts_in(value: Taught) -> list[str]:
    """Every text in a value, however nested."""
    if isinstance(value, str):
        return [value]
    inner: Sequence[Taught] = list(value.values()) if isinstance(value, dict) else value or []
    return [text for item in inner for text in texts_in(item)]


def named_texts(value: Taught, path: str = "") -> Iterator[tuple[str, Shown]]:
    """The texts in a value, of a long list the first, each with the dotted name of its field."""
    if isinstance(value, str):
        yield path, value if isinstance(value, Shown) else Shown(value)
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from named_texts(inner, f"{path}.{name}" if path else name)
    else:
        for item in (value or [])[:_ITEMS_CHECKED]:
            yield from named_texts(item, path)


def with_texts(value: Any, change: Callable[[str, Shown], Shown], path: str = "") -> Any:
    """A value with each text changed. `change` also gets the dotted name of the text's field."""
    if isinstance(value, dict):
        return {name: with_texts(inner, change, f"{path}.{name}" if path else name) for name, inner in value.items()}
    if isinstance(value, list):
        return [with_texts(item, change, path) for item in value]
    return value and change(path, value if isinstance(value, Shown) else Shown(value))


def kind_of(values: Sequence[Taught], where: str) -> Kind:
    """What a field is, from what the examples say of it. One item of a list may be written without brackets."""
    items = [item for value in values for item in (value if isinstance(value, list) else [value]) if item is not None]
    nested = {isinstance(item, dict) for item in items}
    if len(nested) > 1:
        raise ExampleError(f"{where}: it is text in one example and has fields of its own in another; make them alike")
    if any(isinstance(value, list) for value in values):
        return "records" if True in nested else "list"
    return "group" if True in nested else "text"
