"""The fields that a query names, as a DuckDB table of one site's texts.

Python reads each distinct text once, and DuckDB joins what it made of them to the rows.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import filterfalse, islice, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from unrender.errors import QueryError
from unrender.formats.duck import literal
from unrender.formats.loading import read_records
from unrender.heap import uncollected
from unrender.querying.alignment import AlignedField
from unrender.querying.sites import Site
from unrender.values.kinds import FieldReading, read_field
from unrender.values.typed import FieldPath, site_mark

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_OF_EACH_SHAPE = 20  # records that join the sample when the whole file is searched for columns
_MOST_JOINS = 16  # in one statement, as the time to plan them grows steeply


class Contents(NamedTuple):
    """All that a field holds on one site."""

    reading: FieldReading
    counts: Counter[str]  # of each text
    lists: dict[str, list[str]]  # the texts in each cell that is a list


class CellTable:
    def __init__(self, database: "DuckDBPyConnection", site: Site, number: int) -> None:
        self.database = database
        self.site = site
        self.table = f"cells{number}"
        self.columns: dict[AlignedField, str] = {}
        self._joins: dict[str, str] = {}  # SQL that joins a looked-up column to the rows, by its name
        self._stored: list[str] = []  # tables of looked-up columns, in the rows' order
        self.contents: dict[AlignedField, Contents] = {}  # of the fields that have been read

    @property
    def source(self) -> str:
        """SQL for the rows, with all that has been looked up for them."""
        return " ".join([" POSITIONAL JOIN ".join([self.table, *self._stored]), *self._joins.values()])

    def load(self, fields: list[AlignedField]) -> None:
        site = self.site
        here = [one for one in fields if site.name in one.members]
        site.unfold(column for one in here for column in one.members[site.name].columns)
        pointers: list[str] = []
        defaults: dict[FieldPath, str] = {("_site",): site.name, ("_fits",): "true"}

        def text(route: FieldPath) -> str:
            pointers.append(literal("".join("/" + name.replace("~", "~0").replace("/", "~1") for name in route)))
            found = f"found[{len(pointers)}]"
            if unit := site.unit_of(route):
                return f"({found} || coalesce(' ' || {text(unit)}, ''))"
            return f"coalesce({found}, {literal(defaults[route])})" if route in defaults else found

        self.columns = {one: f"c{at}" for at, one in enumerate(here)}
        selected = [
            f"coalesce({', '.join(text(column.route) for column in one.members[site.name].columns)}) AS {name}"
            for one, name in self.columns.items()
        ]
        texts = f"json_extract_string(json, [{', '.join(pointers) or literal('/_page')}])"
        # Rows keep the file's order, so a row's id is its record's number. The records themselves stay in the file.
        self._read(
            f"CREATE OR REPLACE TABLE {self.table} AS SELECT {', '.join(selected) or 'true'} FROM "
            f"(SELECT list_transform({texts}, lambda text: nullif(nullif(text, '[]'), '')) AS found",
            ")",
        )

    def look_further(self, *, everywhere: bool) -> bool:
        """Search past the sample for columns, in all records or in those that lack a loaded field. Any new one?"""
        lacking = " OR ".join(f"{name} IS NULL" for name in self.columns.values()) or "false"
        rows = f"SELECT rowid + 1 FROM {self.table} WHERE {lacking}"
        if self.site.is_known or not (everywhere or self.database.execute(f"{rows} LIMIT 1").fetchall()):
            return False
        shapes = self._read(
            f"SELECT min(json::VARCHAR, {_OF_EACH_SHAPE})",
            f"WITH ORDINALITY WHERE {'true' if everywhere else f'ordinality IN ({rows})'} "
            "GROUP BY json_structure(json) ORDER BY min(ordinality)",
        )
        known = len(self.site.columns)
        self.site.observe(_record(line) for (lines,) in shapes for line in lines)
        self.site.is_known = everywhere
        return len(self.site.columns) > known

    def records(self, ids: Iterable[int]) -> dict[int, dict[str, Any]]:
        """The records of some rows. To pass over lines costs Python a fraction of what it costs DuckDB."""
        found = {}
        with self.site.path.open("rb", buffering=2**20) as file:
            lines = filterfalse(bytes.isspace, file)
            for previous, number in pairwise([-1, *sorted(ids)]):
                line = next(islice(lines, number - previous - 1, None))
                found[number] = _record(line.decode(errors="replace"))
        return found

    def _read(self, before: str, after: str) -> list[Any]:
        import duckdb

        site = self.site
        lines = f"read_ndjson_objects({literal(str(site.path.absolute()))}, hive_partitioning = false, "
        lines += "compression = 'uncompressed', maximum_object_size = 67108864)"
        try:
            return self.database.execute(f"{before} FROM {lines} {after}").fetchall()
        except duckdb.InvalidInputException:
            if site.path != site.given:
                raise
            site.rewrite(read_records(site.path))  # which copes with another encoding, or names the line at fault
            return self._read(before, after)

    @cached_property
    def _mark(self) -> str | None:
        return site_mark({route: column.texts for route, column in self.site.columns.items()})

    def read(self, field: AlignedField) -> Contents:
        if field not in self.contents:
            name, member = self.columns[field], field.members[self.site.name]
            distinct = f"SELECT {name}, count(*) FROM {self.table} WHERE {name} IS NOT NULL GROUP BY ALL"
            counts = Counter[str](dict(self.database.execute(f"{distinct} ORDER BY min(rowid)").fetchall()))
            lists = {cell: texts for cell in counts if cell[0] == "[" and (texts := _texts(cell)) is not None}
            for cell, texts in lists.items():
                counts.update(dict.fromkeys(texts, counts.pop(cell)))
            mark = "." if any(column.has_floats for column in member.columns) else self._mark
            with uncollected():
                self.contents[field] = Contents(read_field(member.columns[0].names[-1], counts, mark), counts, lists)
        return self.contents[field]

    def look_up(self, field: AlignedField, values: Mapping[str, object], sql_type: str) -> str:
        """SQL for what `values` holds for each row's cell, or NULL."""
        if len(self._joins) == _MOST_JOINS:
            self._store_joined()
        name = f"v{_MOST_JOINS * len(self._stored) + len(self._joins)}"
        table = f"{self.table}_{name}"
        self.database.execute(
            f"""CREATE TABLE {table} AS SELECT unnest(from_json($1, '["VARCHAR"]')) AS cell,"""
            f""" unnest(from_json($2, '["{sql_type}"]')) AS {name}""",
            [msgspec.json.encode(list(part)).decode() for part in (values, values.values())],
        )
        self._joins[name] = f"LEFT JOIN {table} ON {table}.cell = {self.columns[field]}"
        return name

    def _store_joined(self) -> None:
        stored = f"{self.table}_stored{len(self._stored)}"
        rows = " ".join([self.table, *self._joins.values()])
        self.database.execute(
            f"CREATE TABLE {stored} AS SELECT {', '.join(self._joins)} FROM {rows} ORDER BY {self.table}.rowid"
        )
        self._stored.append(stored)
        self._joins.clear()


def _record(line: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(line, type=dict[str, Any])
    except (ValueError, RecursionError) as cause:
        raise QueryError(f"{line[:40]}: {cause}; each line must be one JSON object") from cause


def _texts(cell: str) -> list[str] | None:
    try:
        items = msgspec.json.decode(cell, type=list[str | int | float | bool | None])
    except ValueError:
        return None  # a text in brackets
    return [str(item) for item in items if item is not None]
