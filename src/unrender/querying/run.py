"""One question across several sites: align their fields, load those that it names, and let DuckDB pick the rows."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from unrender.errors import DataWarning, QueryError
from unrender.files import write_whole
from unrender.formats.duck import connect
from unrender.formats.loading import read_mapping
from unrender.keys import claim_column
from unrender.page.encoding import encoding_named
from unrender.querying.alignment import AlignedField, FieldMapping, align, field_named, mapping_of
from unrender.querying.cells import CellTable
from unrender.querying.conditions import Compiler, SiteTest
from unrender.querying.hints import LONGEST_QUOTED, near
from unrender.querying.language import comparisons, name_list, parse, sort_list
from unrender.querying.rows import RowMaker, passing_rows
from unrender.querying.sites import Site, SitesLike, sites_by_name
from unrender.querying.sql import run_sql, sql_fields
from unrender.values.typed import ORIGIN


class Answer(list[dict[str, Any]]):
    """The rows that a query found."""

    fields: dict[str, dict[str, str | list[str]]]
    """For each field, its name on each site. Edited or not, this can be a later query's `fields`."""
    asked: list[str]
    """The fields that the query named."""
    left_out: int = 0
    """The rows that might have passed, had a value of theirs been comparable."""

    def save_fields(self, path: str | os.PathLike[str]) -> None:
        write_whole(Path(path), msgspec.json.format(msgspec.json.encode(self.fields)) + b"\n")


def run(
    sources: SitesLike,
    where: str | None,
    select: str | Iterable[str],
    sort: str | Iterable[str],
    limit: int | None,
    sql: str | None,
    mapped: FieldMapping | str | os.PathLike[str] | None,
    encoding: str | None,
) -> Answer:
    encoding = encoding and encoding_named(encoding, QueryError)
    given = read_mapping(mapped or {})
    condition = None if where is None else parse(where)
    selected, order = name_list(select), sort_list(sort)
    if sql is not None and (selected or order or limit is not None):
        raise QueryError("select, sort and limit do not go with SQL; write them in it")
    if limit is not None and limit < 0:
        raise QueryError("the limit cannot be negative")
    compared = [one.name for one in comparisons(condition)] if condition else []
    names = [*compared, *(name for name, _ in order), *selected]

    with connect("the query", QueryError) as (database, scratch):
        sites = [Site(name, source, scratch, encoding) for name, source in sites_by_name(sources).items()]
        tables = [CellTable(database, site, at) for at, site in enumerate(sites)]
        answer = Answer()
        if not any(site.sampled for site in sites):
            answer.fields, answer.asked = {}, []
            return answer
        fields, asked = _prepare(tables, given, names, sql)
        _rename_as_asked(fields, asked)
        answer.fields, answer.asked = mapping_of(fields), list(dict.fromkeys(asked[name].name for name in names))

        compiler = Compiler(tables, asked)
        filters = compiler.sql(condition) if condition else ["true"] * len(tables)
        for table, passes in zip(tables, filters, strict=True):
            _report_absent(table.site, asked, fields)
            answer.left_out += _report_left_out(table, passes, compiler.tests[table])
        if sql is not None:
            answer += run_sql(database, tables, filters, fields, sql)
            return answer
        found = passing_rows(database, tables, filters, [(asked[name], down) for name, down in order], limit)
        shown = [asked[name] for name in selected] or fields
        records = [table.records(row for site, row in found if site == at) for at, table in enumerate(tables)]
    makers = [RowMaker(site, shown, whole=not selected) for site in sites]
    answer += (makers[site].row(records[site][number]) for site, number in found)
    return answer


def _prepare(
    tables: list[CellTable], given: FieldMapping, names: list[str], sql: str | None
) -> tuple[list[AlignedField], dict[str, AlignedField]]:
    """Align the sites and load the cells. A long file is searched past its sample only if a column may hide there."""
    sites = [table.site for table in tables]

    def search(among: Iterable[CellTable], everywhere: bool = True) -> bool:
        return any([table.look_further(everywhere=everywhere) for table in among])  # noqa: C419 (all must look)

    if given or sql is not None or not names:
        search(tables)
    while True:
        fields = align(sites, given)
        try:
            asked = {name: field_named(name, fields) for name in names}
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
            return fields, asked


def _rename_as_asked(fields: list[AlignedField], asked: dict[str, AlignedField]) -> None:
    """The rows call a field what the query first calls it."""
    new_names = {one: name for name, one in reversed(asked.items()) if one.name not in ORIGIN}
    taken = {one.name.lower() for one in fields if one not in new_names}
    for one, name in new_names.items():
        one.name = claim_column(name, taken)


def _report_absent(site: Site, asked: dict[str, AlignedField], fields: list[AlignedField]) -> None:
    for one in dict.fromkeys(asked.values()):
        if site.sampled and site.name not in one.members:
            own = [other.members[site.name].name for other in fields if site.name in other.members]
            hint = near(one.name, [name for name in own if name not in ORIGIN])
            message = f'no field of {site.name} is aligned with "{one.name}"{hint}. A mapping of fields can join them'
            warnings.warn(message, DataWarning, stacklevel=4)


def _report_left_out(table: CellTable, passes: str, tests: list[SiteTest]) -> int:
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
            f'{test.field.name} "{example[:LONGEST_QUOTED]}" cannot be compared with {test.wanted}'
            + (f", as {doubt}" if (doubt := table.read(test.field).reading.doubt) else "")
            for test, example in zip(tests, examples, strict=True)
            if example is not None
        )
        lead = "1 row was left out:" if count == 1 else f"{count:,} rows were left out: for one,"
        warnings.warn(f"{table.site.name}: {lead} {causes}", DataWarning, stacklevel=4)
    return int(count)
