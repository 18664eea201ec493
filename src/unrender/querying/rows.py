"""The rows of an answer: which, in what order, and under which names."""

from datetime import UTC, datetime, time
from typing import TYPE_CHECKING, Any

from unrender.errors import QueryError
from unrender.keys import unused_key
from unrender.querying.alignment import AlignedField
from unrender.querying.cells import CellTable, LookedUp
from unrender.querying.sites import Site
from unrender.values.dates import Period
from unrender.values.kinds import DATE, YES_NO, Quantity, TypedValue
from unrender.values.typed import ORIGIN, FieldPath

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_HIGHEST_LIMIT = 2**60  # DuckDB refuses much higher ones


def passing_rows(
    database: "DuckDBPyConnection",
    tables: list[CellTable],
    filters: list[str],
    order: list[tuple[AlignedField, bool]],
    limit: int | None,
) -> list[tuple[int, int]]:
    """The site and id of each row that passes, in order."""
    selects = []
    for at, (table, passes) in enumerate(zip(tables, filters, strict=True)):
        keys = "".join(f", {_sort_keys(table, one, number)}" for number, (one, _) in enumerate(order))
        selects.append(f"SELECT {at} AS site, {table.table}.rowid AS id{keys} FROM {table.source} WHERE {passes}")
    database.execute(f"CREATE VIEW passed AS {' UNION ALL '.join(selects)}")
    by = ""
    for number, (one, down) in enumerate(order):
        scales = database.execute(
            f"SELECT DISTINCT scale{number} FROM passed WHERE size{number} IS NOT NULL"
        ).fetchall()
        if len(scales) > 1:
            mixed = " and ".join(sorted(scale for (scale,) in scales))
            raise QueryError(f'cannot sort by "{one.name}", which has values in {mixed}; first narrow the rows to one')
        by += "".join(f"{key}{number} {'DESC' if down else 'ASC'} NULLS LAST, " for key in ("size", "text"))
    most = "" if limit is None else f"LIMIT {min(int(limit), _HIGHEST_LIMIT)}"
    return database.execute(f"SELECT site, id FROM passed ORDER BY {by}site, id {most}").fetchall()


def _sort_keys(table: CellTable, field: AlignedField, number: int) -> str:
    """Typed values sort by size, on one scale; texts come after them."""
    size, scale, text = "NULL::DOUBLE", "NULL::VARCHAR", table.columns.get(field, "NULL::VARCHAR")
    if field in table.columns and not field.members[table.site.name].is_text:
        reading, _, lists = table.read(field)
        if reading.doubt:
            raise QueryError(f'cannot sort by "{field.name}" on {table.site.name}: {reading.doubt}')
        keys = {text: _size_and_scale(value) for text, value in reading.values.items()}
        keys |= {cell: keys[texts[0]] for cell, texts in lists.items() if texts and texts[0] in keys}
        sizes, scales = [size for size, _ in keys.values()], [scale for _, scale in keys.values()]
        size, scale = table.look_up(field, keys, LookedUp("DOUBLE", sizes), LookedUp("VARCHAR", scales))
        text = f"CASE WHEN {size} IS NULL THEN {text} END"
    return f"{size} AS size{number}, {scale} AS scale{number}, lower({text}) AS text{number}"


def _size_and_scale(value: TypedValue) -> tuple[float, str]:
    if isinstance(value, Quantity):
        return float(value.size), value.unit.dimension
    if isinstance(value, Period):
        moment = value.moment or datetime.combine(value.first, time())
        return (moment.replace(tzinfo=moment.tzinfo or UTC)).timestamp(), DATE
    return float(value), YES_NO


class RowMaker:
    """Turns one site's records into rows under the aligned names. A `whole` row also has what `fields` lack."""

    def __init__(self, site: Site, fields: list[AlignedField], *, whole: bool) -> None:
        self.whole = whole
        self.names = {
            column.route: one.name
            for one in fields
            if site.name in one.members
            for column in one.members[site.name].columns
        }
        self.names |= {(name,): name for name in ORIGIN}
        self.names |= {unit: f"{name}_unit" for route, name in self.names.items() if (unit := site.unit_of(route))}
        self.taken = {one.name for one in fields}
        self.blank = {"_site": site.name, "_page": None}
        if not whole:
            self.blank |= {one.name: None for one in fields if one.name not in ORIGIN}

    def row(self, record: dict[str, Any]) -> dict[str, Any]:
        row = self.blank.copy()
        self._fill(row, record, ())
        return row

    def _fill(self, row: dict[str, Any], record: dict[str, Any], above: FieldPath) -> None:
        for key, value in record.items():
            route = (*above, key)
            if type(value) is dict:
                self._fill(row, value, route)
            elif name := self.names.get(route):
                if value is not None or name not in row:
                    row[name] = value
            elif self.whole:
                row[unused_key(".".join(route), self.taken)] = value
