"""The user's own SQL, over a table `records` with the aligned fields as typed columns."""

import re
import warnings
from collections import defaultdict
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from unrender.errors import DataWarning, QueryError
from unrender.formats.duck import identifier, literal
from unrender.heap import uncollected
from unrender.keys import claim_column
from unrender.querying.alignment import AlignedField
from unrender.querying.cells import CellTable, LookedUp
from unrender.querying.language import has_stray_bytes
from unrender.querying.sites import Site
from unrender.values.dates import Period
from unrender.values.kinds import DATE, YES_NO, FieldReading
from unrender.values.typed import FieldFormat

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def sql_fields(sites: list[Site], fields: list[AlignedField], sql: str) -> list[AlignedField]:
    """The fields for `records`. One inside a list makes a row of each item, so it comes only when the SQL names it."""
    listed = (one for one in fields if any(_lists(site, one) for site in sites))
    named = [one for one in listed if re.search(rf"(?i)(?<!\w){re.escape(one.name)}(?:_unit|_text)?(?!\w)", sql)]
    unfolded = {outer for site in sites for one in named for outer in _lists(site, one)}
    return [one for one in fields if all(unfolded >= _lists(site, one) for site in sites)]


def _lists(site: Site, field: AlignedField) -> set[tuple[str, ...]]:
    columns = field.members[site.name].columns if site.name in field.members else []
    return {(site.name, *outer) for column in columns for outer in site.lists_around(column)}


def run_sql(
    database: "DuckDBPyConnection", tables: list[CellTable], filters: list[str], fields: list[AlignedField], sql: str
) -> list[dict[str, Any]]:
    if has_stray_bytes(sql):
        raise QueryError("the SQL holds bytes that are not text; check the terminal's encoding")
    database.execute(f"CREATE VIEW records AS {_typed_rows(tables, filters, fields)}")
    moments = [
        moment for table in tables for contents in table.contents.values() for moment in _moments(contents.reading)
    ]
    database.execute(f"SET TimeZone = {literal(_time_zone(moments))}")
    result = database.sql(sql)
    if result is None:
        raise QueryError("the SQL gives no rows; end it with a SELECT from the table records")
    taken: set[str] = set()
    header = [claim_column(name, taken) for name in result.columns]
    as_written = _by_instant(moments)
    return [
        {name: _plain(cell, as_written) for name, cell in zip(header, row, strict=True)} for row in result.fetchall()
    ]


@uncollected()
def _typed_rows(tables: list[CellTable], filters: list[str], fields: list[AlignedField]) -> str:
    """SQL for the rows of all sites that pass their filters."""
    typed = [one for one in fields if not _is_text(one)]
    for table in tables:
        table.read_all(typed)
    taken = {one.name.lower() for one in fields}
    columns: dict[CellTable, list[str]] = {table: [] for table in tables}
    for one in fields:
        holders = [table for table in tables if one in table.columns]
        names = {"": one.name}
        for table, cells in _typed_columns(one, holders).items():
            for suffix, cell in cells.items():
                if suffix not in names:
                    names[suffix] = claim_column(one.name + suffix, taken)
                columns[table].append(f"{cell} AS {identifier(names[suffix])}")
    return " UNION ALL BY NAME ".join(
        f"SELECT {', '.join(columns[table])} FROM {table.source} WHERE {passes}"
        for table, passes in zip(tables, filters, strict=True)
    )


def _moments(reading: FieldReading) -> list[datetime]:
    """The field's times that have a zone."""
    periods = (value for value in reading.values.values() if isinstance(value, Period))
    return [period.moment for period in periods if period.moment and period.moment.tzinfo]


def _time_zone(moments: list[datetime]) -> str:
    """The zone in which SQL takes the day or the hour of a time: the one that all share, or else UTC."""
    offsets = {(moment.utcoffset() or timedelta()) / timedelta(hours=1) for moment in moments}
    if len(offsets) == 1 and (hours := offsets.pop()).is_integer() and hours:
        return f"Etc/GMT{-hours:+.0f}"  # these names have the opposite sign
    return "UTC"


def _by_instant(moments: list[datetime]) -> dict[datetime, datetime]:
    """DuckDB keeps only the instant of a time. This gives back its zone, unless the instant was written in two."""
    spellings: dict[datetime, dict[timedelta | None, datetime]] = defaultdict(dict)
    for moment in moments:
        spellings[moment][moment.utcoffset()] = moment
    return {instant: found.popitem()[1] for instant, found in spellings.items() if len(found) == 1}


def _is_text(field: AlignedField) -> bool:
    """Plainly so, by the samples."""
    members = field.members.values()
    return field.name in ("_site", "_page") or all(member.is_text or member.reading.wordy for member in members)


def _typed_columns(field: AlignedField, tables: list[CellTable]) -> dict[CellTable, dict[str, str]]:
    """For each table, SQL for the field's value and for what stands beside it, by the end of its name."""
    as_text = {table: {"": table.columns[field]} for table in tables}
    if _is_text(field):
        return as_text
    contents = [table.read(field) for table in tables]
    readings = [each.reading for each in contents]
    for table, reading in zip(tables, readings, strict=True):
        if reading.doubt:
            warnings.warn(f"{table.site.name}: {field.name} stays text: {reading.doubt}", DataWarning, stacklevel=6)
    kinds = {reading.value_kind for reading in readings if reading.values}
    if len(kinds) != 1 or any(each.lists for each in contents):
        return as_text
    values = [value for reading in readings for value in reading.values.values()]
    zoned = sum(len(_moments(reading)) for reading in readings)
    if 0 < zoned < len(values):
        warnings.warn(f"{field.name} stays text: only some of its times have a zone", DataWarning, stacklevel=6)
        return as_text

    form = FieldFormat(values)
    sql_type = "TIMESTAMPTZ" if zoned else _sql_type(kinds.pop(), form)
    keeps_text = zoned or any(reading.loses_text(counts) for reading, counts, _ in contents)
    columns = {}
    for table, reading in zip(tables, readings, strict=True):
        parts = {"": LookedUp(sql_type, map(form.value, reading.values.values()))}
        if form.has_unit:
            parts["_unit"] = LookedUp("VARCHAR", map(form.unit, reading.values.values()))
        columns[table] = dict(zip(parts, table.look_up(field, reading.values, *parts.values()), strict=True))
        if keeps_text:
            columns[table]["_text"] = table.columns[field]
    return columns


def _sql_type(kind: str, form: FieldFormat) -> str:
    if kind == DATE:
        return "TIMESTAMP" if form.has_time else "DATE"
    if kind == YES_NO:
        return "BOOLEAN"
    return "BIGINT" if form.is_whole else "DOUBLE"


def _plain(value: Any, as_written: dict[datetime, datetime]) -> Any:
    """A value of DuckDB's as one that every format can write."""
    if isinstance(value, list | tuple):
        return [_plain(item, as_written) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item, as_written) for key, item in value.items()}
    if isinstance(value, datetime):
        return as_written.get(value, value)
    if isinstance(value, Decimal):
        return float(value)
    return value if value is None or isinstance(value, str | int | float | date) else str(value)
