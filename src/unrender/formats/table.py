"""Nested records as the rows and columns of one table."""

from collections.abc import Iterable, Iterator

from unrender.formats.destination import Row
from unrender.keys import unused_key

BETWEEN_ITEMS = "; "


def rows(record: Row, prefix: str = "") -> Iterator[Row]:
    """A row for each innermost record, with the fields around it repeated. Nested names are joined by dots.

    Lists of records that stand side by side follow one another; they are not multiplied. A list of texts stays a list.
    """
    shared: Row = {}
    lists: list[tuple[str, list[Row]]] = []
    for name, value in _flat(record, prefix):
        if type(value) is list and any(type(item) is dict for item in value):
            lists.append((name, [*map(_as_record, value)]))
        else:
            shared[unused_key(name, shared)] = value  # a name with a dot of its own may clash with a nested one
    if not lists:
        yield shared
    for name, items in lists:
        for item in items:
            for inner in rows(item, f"{name}."):
                yield shared | {unused_key(key, shared): value for key, value in inner.items()}


def cell_text(value: object) -> str:
    """A value, or a list of them, as the text of one cell."""
    if isinstance(value, list):
        return BETWEEN_ITEMS.join(str(item) for item in value if item is not None)
    return "" if value is None else str(value)


def _as_record(item: object) -> Row:
    """An item of a list of records. SQL and users' JSON may put a null or a bare value among them."""
    if type(item) is dict:
        return item
    return {} if item is None else {"value": item}


def _flat(record: Row, prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        if type(value) is dict:
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def columns(records: Iterable[Row]) -> list[str]:
    """Every column of the records' rows, in order of first appearance."""
    filled: dict[str, bool] = {}
    for record in records:
        for row in rows(record):
            for name, value in row.items():
                if not filled.get(name):
                    filled[name] = value is not None and value != []
    # An empty list of records looks like an empty list of texts until a record shows its fields.
    parents = {name[:at] for name in filled for at, char in enumerate(name) if char == "."}
    return [name for name in filled if filled[name] or name not in parents]
