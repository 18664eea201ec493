"""One question across several sites: align their fields, load those that it names, and let DuckDB pick the rows."""

import os
import warnings
from collections.abc import Iterable
from datetime import UTC, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from unrender.analysis.alignment import Field, FieldMapping, align, find, mapping, near
from unrender.analysis.cells import Cells
from unrender.analysis.conditions import Compiler, Test, describe
from unrender.analysis.database import connect, unique
from unrender.analysis.dates import Period
from unrender.analysis.kinds import DATE, TEXT, YES_NO, Quantity, Value
from unrender.analysis.language import comparisons, name_list, parse, sort_list
from unrender.analysis.loading import read_mapping
from unrender.analysis.sites import Site, Sources, named
from unrender.analysis.sql import run_sql, sql_fields
from unrender.analysis.typed import ORIGIN, Route
from unrender.errors import DataWarning, QueryError
from unrender.files import replacing

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Answer(list[dict[str, Any]]):
    """The rows that a query found."""

    fields: dict[str, dict[str, str | list[str]]]
    """For each field, its name on each site. Edited or not, this can be a later query's `fields`."""
    asked: list[str]
    """The fields that the query named."""
    left_out: int = 0
    """The rows that might have passed, had a value of theirs been comparable."""

    def save_fields(self, path: str | os.PathLike[str]) -> None:
        with replacing(Path(path)) as scratch:
            scratch.write_bytes(msgspec.json.format(msgspec.json.encode(self.fields)) + b"\n")


def run(
    sources: Sources,
    where: str | None,
    select: str | Iterable[str],
    sort: str | Iterable[str],
    limit: int | None,
    sql: str | None,
    mapped: FieldMapping | str | os.PathLike[str] | None,
) -> Answer:
    given = read_mapping(mapped or {})
    condition = None if where is None else parse(where)
    selected, order = name_list(select), sort_list(sort)
    if sql is not None and (selected or order or limit is not None):
        raise QueryError("select, sort and limit do not go with SQL; write them in it")
    if limit is not None and limit < 0:
        raise QueryError("the limit cannot be negative")
    names = [*(one.name for one in (comparisons(condition) if condition else ())), *(name for name, _ in order)]
    names += selected

    with connect("the query", QueryError) as (database, scratch):
        sites = [Site(name, source, scratch) for name, source in named(sources).items()]
        tables = [Cells(database, site, at) for at, site in enumerate(sites)]
        answer = Answer()
        if not any(site.sampled for site in sites):
            answer.fields, answer.asked = {}, []
            return answer
        fields, asked = _prepare(tables, given, names, sql)
        answer.fields, answer.asked = mapping(fields), list(dict.fromkeys(asked[name].name for name in names))

        compiler = Compiler(tables, asked)
        filters = compiler.sql(condition) if condition else ["true"] * len(tables)
        for table, passes in zip(tables, filters, strict=True):
            _report_absent(table.site, asked, fields)
            answer.left_out += _report_left_out(table, passes, compiler.tests[table])
        if sql is not None:
            answer += run_sql(database, tables, filters, fields, sql)
            return answer
        found = _pick(database, tables, filters, [(asked[name], down) for name, down in order], limit)
        shown = [asked[name] for name in selected] or fields
        records = [
            table.records(f"SELECT id FROM found WHERE site = {at}") if any(site == at for site, _ in found) else {}
            for at, table in enumerate(tables)
        ]
    shapers = [_Shaper(site, shown, whole=not selected) for site in sites]
    answer += (shapers[site].row(records[site][number]) for site, number in found)
    return answer


def _prepare(
    tables: list[Cells], given: FieldMapping, names: list[str], sql: str | None
) -> tuple[list[Field], dict[str, Field]]:
    """Align the sites and load the cells. A long file is searched past its sample only if a column may hide there."""
    sites = [table.site for table in tables]

    def search(among: Iterable[Cells], everywhere: bool = True) -> bool:
        return any([table.look_further(everywhere=everywhere) for table in among])  # noqa: C419 (all must look)

    if given or sql is not None or not names:
        search(tables)
    while True:
        fields = align(sites, given)
        try:
            asked = {name: find(name, fields) for name in names}
        except QueryError:
            if search(tables):
                continue
            raise
        if search(table for table in tables if any(table.site.name not in one.members for one in asked.values())):
            continue
        needed = [*asked.values(), *([] if sql is None else sql_fields(sites, fields, sql))]
        for table in tables:
            table.load(list(dict.fromkeys(needed)))
        if not search(tables, everywhere=False):
            break
    # The rows call a field what the query calls it.
    taken = {one.name.lower() for one in fields if one not in asked.values() or one.name in ORIGIN}
    for one, name in {one: name for name, one in reversed(asked.items())}.items():
        if one.name not in ORIGIN:
            one.name = unique(name, taken)
    return fields, asked


def _report_absent(site: Site, asked: dict[str, Field], fields: list[Field]) -> None:
    for one in dict.fromkeys(asked.values()):
        if site.sampled and site.name not in one.members:
            own = [other.members[site.name].name for other in fields if site.name in other.members]
            hint = near(one.name, [name for name in own if name not in ORIGIN])
            message = f'no field of {site.name} is aligned with "{one.name}"{hint}. A mapping of fields can join them'
            warnings.warn(message, DataWarning, stacklevel=4)


def _report_left_out(table: Cells, passes: str, tests: list[Test]) -> int:
    tests = [test for test in tests if test.wanted]
    if not tests:
        return 0
    failed = [f"{test.sql} IS NULL AND {table.columns[test.field]} IS NOT NULL" for test in tests]
    firsts = ", ".join(
        f"min({table.columns[test.field]}) FILTER ({fault})" for test, fault in zip(tests, failed, strict=True)
    )
    [(count, *examples)] = table.database.execute(
        f"SELECT count(*), {firsts} FROM {table.source} WHERE {passes} IS NULL AND ({' OR '.join(failed)})"
    ).fetchall()
    if count:
        causes = "; ".join(
            f'{test.field.name} ({describe(table.read(test.field)[0])}) is "{example[:40]}", '
            f"which cannot be compared with {test.wanted}"
            for test, example in zip(tests, examples, strict=True)
            if example is not None
        )
        rows = "1 row was" if count == 1 else f"{count:,} rows were"
        warnings.warn(f"{table.site.name}: {rows} left out. For one, {causes}", DataWarning, stacklevel=4)
    return int(count)


def _pick(
    database: "DuckDBPyConnection",
    tables: list[Cells],
    filters: list[str],
    order: list[tuple[Field, bool]],
    limit: int | None,
) -> list[tuple[int, int]]:
    """The site and id of each row that passes, in order. They are also left in the table `found`."""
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
    most = "" if limit is None else f"LIMIT {min(int(limit), 2**60)}"
    database.execute(f"CREATE TABLE found AS SELECT site, id FROM passed ORDER BY {by}site, id {most}")
    return database.execute("FROM found").fetchall()


def _sort_keys(table: Cells, field: Field, number: int) -> str:
    """Typed values sort by size, on one scale; texts come after them."""
    size, scale, text = "NULL::DOUBLE", "NULL::VARCHAR", table.columns.get(field, "NULL::VARCHAR")
    if field in table.columns and field.members[table.site.name].reading.kind != TEXT:
        reading, cells = table.read(field)
        keys = {
            cell: _size(reading.values[texts[0]])
            for cell, texts in cells.items()
            if texts and texts[0] in reading.values
        }
        size = table.look_up(field, {cell: key[0] for cell, key in keys.items()}, "DOUBLE")
        scale = table.look_up(field, {cell: key[1] for cell, key in keys.items()}, "VARCHAR")
        text = f"CASE WHEN {size} IS NULL THEN {text} END"
    return f"{size} AS size{number}, {scale} AS scale{number}, lower({text}) AS text{number}"


def _size(value: Value) -> tuple[float, str]:
    if isinstance(value, Quantity):
        return value.size, value.unit.dimension
    if isinstance(value, Period):
        moment = value.moment or datetime.combine(value.first, time())
        return (moment.replace(tzinfo=moment.tzinfo or UTC)).timestamp(), DATE
    return float(value), YES_NO


class _Shaper:
    """Turns one site's records into rows under the aligned names."""

    def __init__(self, site: Site, fields: list[Field], *, whole: bool) -> None:
        self.whole = whole
        self.names = {
            column.route: one.name
            for one in fields
            if site.name in one.members
            for column in one.members[site.name].columns
        }
        self.names |= {(name,): name for name in ORIGIN}
        self.names |= {
            unit: f"{name}_unit"
            for route, name in self.names.items()
            if (unit := (*route[:-1], f"{route[-1]}_unit")) in site.columns
        }
        self.taken = {one.name for one in fields}
        self.blank = {"_site": site.name, "_page": None}
        self.blank |= {} if whole else {one.name: None for one in fields if one.name not in ORIGIN}

    def row(self, record: dict[str, Any]) -> dict[str, Any]:
        row = self.blank.copy()
        self._fill(row, record, ())
        return row

    def _fill(self, row: dict[str, Any], record: dict[str, Any], above: Route) -> None:
        for key, value in record.items():
            route = (*above, key)
            if type(value) is dict:
                self._fill(row, value, route)
            elif name := self.names.get(route):
                if value is not None or name not in row:
                    row[name] = value
            elif self.whole:
                name = ".".join(route)
                while name in self.taken:
                    name += "_"
                row[name] = value
