"""Records as one table whose columns each have a type, for the formats that analysts load."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from unrender.formats.destination import Row
from unrender.formats.table import columns, rows
from unrender.keys import claim_column


class TypedColumn(NamedTuple):
    name: str
    type: str
    """The type of a value or of a list's items, as DuckDB calls it."""
    is_list: bool


class TypedTable:
    def __init__(self, records: Iterable[Row]) -> None:
        self.records = records
        types: dict[str, set[str]] = defaultdict(set)
        lists = set()

        def noted(row: Row) -> Row:
            for key, value in row.items():
                if type(value) is list:
                    lists.add(key)
                    types[key].update(_type(item) for item in value if item is not None)
                elif value is not None:
                    types[key].add(_type(value))
            return row

        # The types are noted in the same pass that finds the columns.
        keys = columns(map(noted, self._rows())) or ["_page"]
        taken: set[str] = set()
        self.columns = {key: TypedColumn(claim_column(key, taken), _common(types[key]), key in lists) for key in keys}

    def _rows(self) -> Iterator[Row]:
        return (row for record in self.records for row in rows(record))

    def __iter__(self) -> Iterator[list[Any]]:
        """Each row's cells, which are of their columns' types or None."""
        for row in self._rows():
            row.setdefault("_fits", True)
            yield [_cell(row.get(key), column) for key, column in self.columns.items()]


def _type(value: object) -> str:
    if isinstance(value, str):
        return "VARCHAR"
    if isinstance(value, bool):
        return "BOOLEAN"
    if isinstance(value, int):
        return "BIGINT" if abs(value) < 2**63 else "VARCHAR"
    if isinstance(value, datetime):
        return "TIMESTAMPTZ" if value.tzinfo else "TIMESTAMP"
    if isinstance(value, date):
        return "DATE"
    return "DOUBLE" if isinstance(value, float) else "VARCHAR"


def _common(types: set[str]) -> str:
    if len(types) == 1:
        return next(iter(types))
    return "DOUBLE" if types == {"BIGINT", "DOUBLE"} else "VARCHAR"


def _cell(value: Any, column: TypedColumn) -> Any:
    is_text = column.type == "VARCHAR"
    if value is None:
        return None
    if column.is_list:
        items = value if type(value) is list else [value]
        return [str(item) if is_text and item is not None else item for item in items]
    return str(value) if is_text else value
