"""The user's own SQL, over a table `records` with the aligned fields as typed columns."""

import re
import warnings
from collections import defaultdict
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from unrender.errors import DataWarning, QueryError
from unrender.formats.duck import identifier, literal
from unrender.keys import claim_column
from unrender.querying.alignment import AlignedField
from unrender.querying.cells import CellTable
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
    if re.search("[\ud800-\udfff]", sql):
        raise QueryError("the SQL holds bytes that are not text; check the terminal's encoding")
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
    selects = [
        f"SELECT {', '.join(columns[table])} FROM {table.source} WHERE {passes}"
        for table, passes in zip(tables, filters, strict=True)
    ]
    database.execute(f"CREATE VIEW records AS {' UNION ALL BY NAME '.join(selects)}")
    moments = [
        moment for table in tables for contents in table.contents.values() for moment in _moments(contents.reading)
    ]
    database.execute(f"SET TimeZone = {literal(_time_zone(moments))}")
    result = database.sql(sql)
    if result is None:
        raise QueryError("the SQL gives no rows; end it with a SELECT from the table records")
    taken.clear()
    header = [claim_column(name, taken) for name in result.columns]
    as_written = _by_instant(moments)
    return [
        {name: _plain(cell, as_written) for name, cell in zip(header, row, strict=True)} for row in result.fetchall()
    ]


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


def _typed_columns(field: AlignedField, tables: list[CellTable]) -> dict[CellTable, dict[str, str]]:
    """For each table, SQL for the field's value and for what stands beside it, by the end of its name."""
    members = [field.members[table.site.name] for table in tables]
    is_text = field.name in ("_site", "_page") or all(member.is_text or member.reading.wordy for member in members)
    readings = [] if is_text else [table.read(field) for table in tables]
    for table, (reading, _, _) in zip(tables, readings, strict=False):
        if reading.doubt:
            warnings.warn(f"{table.site.name}: {field.name} stays text: {reading.doubt}", DataWarning, stacklevel=5)
    kinds = {reading.kind if reading.kind in (DATE, YES_NO) else "" for reading, _, _ in readings if reading.values}
    if len(kinds) != 1 or any(contents.lists for contents in readings):
        return {table: {"": table.columns[field]} for table in tables}

    every = [value for reading, _, _ in readings for value in reading.values.values()]
    form = FieldFormat(every)
    zoned = sum(len(_moments(reading)) for reading, _, _ in readings)
    if 0 < zoned < len(every):
        warnings.warn(f"{field.name} stays text: only some of its times have a zone", DataWarning, stacklevel=5)
        return {table: {"": table.columns[field]} for table in tables}
    values = [{text: form.value(value) for text, value in reading.values.items()} for reading, _, _ in readings]
    date_type = "TIMESTAMPTZ" if zoned else "TIMESTAMP" if form.has_time else "DATE"
    sql_type = {DATE: date_type, YES_NO: "BOOLEAN"}.get(kinds.pop(), "BIGINT" if form.is_whole else "DOUBLE")
    keeps_text = zoned or any(reading.remarked or len(reading.values) < len(counts) for reading, counts, _ in readings)
    columns = {}
    for table, (reading, _, _), plain in zip(tables, readings, values, strict=True):
        columns[table] = {"": table.look_up(field, plain, sql_type)}
        if form.has_unit:
            units = {text: form.unit(value) for text, value in reading.values.items()}
            columns[table]["_unit"] = table.look_up(field, units, "VARCHAR")
        if keeps_text:
            columns[table]["_text"] = table.columns[field]
    return columns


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
