"""Parquet, DuckDB and SQLite. In a database the table `records` is replaced, and all else stays."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import Any

from msgspec.json import encode

from unrender.errors import OutputError
from unrender.formats.columns import TypedTable
from unrender.formats.destination import Destination, Row
from unrender.formats.duck import connect, identifier, literal

# What users have built on the table goes when it does, and is made again.
_SQLITE_DEPENDANTS = """SELECT sql FROM sqlite_master
    WHERE lower(tbl_name) = 'records' AND type IN ('index', 'trigger') AND sql IS NOT NULL"""
_DUCKDB_INDEXES = """SELECT sql FROM duckdb_indexes()
    WHERE database_name = 'output' AND schema_name = 'main' AND lower(table_name) = 'records'"""
_DUCKDB_LINE_BYTES = 2**24  # what it reads unless it is told of longer lines
_SQLITE_TYPES = {"VARCHAR": "TEXT", "BIGINT": "INTEGER", "DOUBLE": "REAL", "TIMESTAMPTZ": "TIMESTAMP"}


def write_parquet(records: Iterable[Row], destination: Destination) -> None:
    with connect("writing Parquet", OutputError) as (database, scratch):
        database.execute(f"COPY ({_select(records, scratch)}) TO {literal(str(destination.path))} (FORMAT parquet)")


def write_duckdb(records: Iterable[Row], destination: Destination) -> None:
    with connect("writing a DuckDB file", OutputError) as (database, scratch):
        select = _select(records, scratch)
        # A new file gets the oldest layout that DuckDB still writes, so that the reader's older one opens it.
        layout = "" if destination.path and destination.path.exists() else ", STORAGE_VERSION 'v1.0.0'"
        database.execute(f"ATTACH {literal(str(destination.path))} AS output (TYPE duckdb{layout}); USE output; BEGIN")
        indexes = database.execute(_DUCKDB_INDEXES).fetchall()
        database.execute(f"CREATE OR REPLACE TABLE records AS {select}")
        for (index,) in indexes:
            database.execute(index)
        database.execute("COMMIT; USE memory; DETACH output")


def _select(records: Iterable[Row], scratch: Path) -> str:
    """SQL that reads the table. Rows reach DuckDB far faster through a file than through INSERT."""
    table, path = TypedTable(records), scratch / "rows.jsonl"
    keys = [f"c{at}" for at in range(len(table.columns))]
    longest = _DUCKDB_LINE_BYTES
    with path.open("wb") as file:
        for row in table:
            longest = max(longest, file.write(encode(dict(zip(keys, row, strict=True))) + b"\n"))
    columns = dict(zip(keys, table.columns.values(), strict=True))
    types = ", ".join(f"{key}: '{column.type}{'[]' if column.is_list else ''}'" for key, column in columns.items())
    names = ", ".join(f"{key} AS {identifier(column.name)}" for key, column in columns.items())
    return f"SELECT {names} FROM read_ndjson({literal(str(path))}, columns={{{types}}}, maximum_object_size={longest})"


def write_sqlite(records: Iterable[Row], destination: Destination) -> None:
    table = TypedTable(records)
    columns = [
        f"{identifier(column.name)} {'TEXT' if column.is_list else _SQLITE_TYPES.get(column.type, column.type)}"
        for column in table.columns.values()
    ]
    try:
        with closing(sqlite3.connect(str(destination.path))) as database, database:
            database.execute("BEGIN IMMEDIATE")
            dependants = database.execute(_SQLITE_DEPENDANTS).fetchall()
            database.execute("DROP TABLE IF EXISTS records")
            database.execute(f"CREATE TABLE records ({', '.join(columns)})")
            insert = f"INSERT INTO records VALUES ({', '.join('?' * len(columns))})"
            database.executemany(insert, ([*map(_for_sqlite, row)] for row in table))
            for (dependant,) in dependants:
                database.execute(dependant)
    except sqlite3.Error as cause:
        raise OutputError(f"{destination.path}: writing SQLite failed, and nothing was changed: {cause}") from cause


def _for_sqlite(value: Any) -> Any:
    """Lists and dates in the forms that SQLite's JSON and date functions read."""
    if type(value) is list:
        return encode(value).decode()
    return str(value) if isinstance(value, date) else value
