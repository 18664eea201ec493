"""The fields that a query names, as a DuckDB table of one site's texts.

Python reads each distinct text once, and DuckDB joins what it made of them to the rows.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import filterfalse, islice, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from unrender.errors import QueryError
from unrender.formats.duck import literal
from unrender.formats.loading import read_records
from unrender.heap import uncollected
from unrender.querying.alignment import AlignedField, Member
from unrender.querying.hints import LONGEST_QUOTED
from unrender.querying.sites import Site
from unrender.values.kinds import FieldReading, read_field
from unrender.values.typed import FieldPath, site_mark

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_OF_EACH_SHAPE = 20  # records that join the sample when the whole file is searched for columns
_LONGEST_LINE = 64 * 2**20
_MOST_JOINS = 16  # in one statement, as the time to plan them grows steeply


class Contents(NamedTuple):
    """All that a field holds on one site."""

    reading: FieldReading
    counts: Counter[str]  # of each text
    lists: dict[str, list[str]]  # the texts in each cell that is a list


class LookedUp(NamedTuple):
    """What Python has made of each of a field's distinct cells."""

    sql_type: str
    values: Iterable[object]


class CellTable:
    def __init__(self, database: "DuckDBPyConnection", site: Site, number: int) -> None:
        self.database = database
        self.site = site
        self.table = f"cells{number}"
        self.columns: dict[AlignedField, str] = {}
        self._joins: dict[str, str] = {}  # SQL that joins looked-up columns to the rows, by their names
        self._stored: list[str] = []  # tables of looked-up columns, in the rows' order
        self.contents: dict[AlignedField, Contents] = {}  # of the fields that have been read

    @property
    def source(self) -> str:
        """SQL for the rows, with all that has been looked up for them."""
        return " ".join([" POSITIONAL JOIN ".join([self.table, *self._stored]), *self._joins.values()])

    def load(self, fields: list[AlignedField]) -> None:
        """Make the table, with a column for each of these fields that the site has."""
        site = self.site
        here = [one for one in fields if site.name in one.members]
        site.unfold(column for one in here for column in one.members[site.name].columns)
        pointers: list[str] = []
        defaults: dict[FieldPath, str] = {("_site",): site.name, ("_fits",): "true"}

        def text(route: FieldPath) -> str:
            """SQL for a column's text, whose JSON Pointer joins those that are extracted."""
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
        blanks_as_null = f"list_transform({texts}, lambda text: nullif(nullif(text, '[]'), ''))"
        # Rows keep the file's order, so a row's id is its record's number. The records themselves stay in the file.
        create = f"CREATE OR REPLACE TABLE {self.table} AS SELECT {', '.join(selected) or 'true'}"
        self._on_lines(lambda lines: f"{create} FROM (SELECT {blanks_as_null} AS found FROM {lines})")

    def look_further(self, *, everywhere: bool) -> bool:
        """Search past the sample for columns, in all records or in those that lack a loaded field. Any new one?"""
        lacking = " OR ".join(f"{name} IS NULL" for name in self.columns.values()) or "false"
        rows = f"SELECT rowid + 1 FROM {self.table} WHERE {lacking}"
        if self.site.is_all_seen or not (everywhere or self.database.execute(f"{rows} LIMIT 1").fetchall()):
            return False
        searched = "true" if everywhere else f"ordinality IN ({rows})"
        shapes = self._on_lines(
            lambda lines: (
                f"SELECT min(json::VARCHAR, {_OF_EACH_SHAPE}) FROM {lines} WITH ORDINALITY WHERE {searched} "
                "GROUP BY json_structure(json) ORDER BY min(ordinality)"
            )
        )
        known = len(self.site.columns)
        self.site.observe(_record(line) for (lines,) in shapes for line in lines)
        self.site.is_all_seen = everywhere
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

    def _on_lines(self, statement: Callable[[str], str]) -> list[Any]:
        """Run a statement, which is given the SQL for the lines of the site's file."""
        import duckdb

        site = self.site
        lines = f"read_ndjson_objects({literal(str(site.path.absolute()))}, hive_partitioning = false, "
        lines += f"compression = 'uncompressed', maximum_object_size = {_LONGEST_LINE})"
        try:
            return self.database.execute(statement(lines)).fetchall()
        except duckdb.InvalidInputException:
            if site.path != site.given:
                raise
            site.rewrite(read_records(site.path))  # which copes with another encoding, or names the line at fault
            return self._on_lines(statement)

    @cached_property
    def _decimal_mark(self) -> str | None:
        return site_mark({route: column.texts for route, column in self.site.columns.items()})

    def read(self, field: AlignedField) -> Contents:
        self.read_all([field])
        return self.contents[field]

    @uncollected()
    def read_all(self, fields: Iterable[AlignedField]) -> None:
        """Type the fields that the site has. One statement counts for all, as a wide table makes each slow."""
        unread = {self.columns[one]: one for one in fields if one in self.columns and one not in self.contents}
        if not unread:
            return
        names = ", ".join(unread)
        if len(unread) == 1:  # most queries ask so, and to unpivot takes three times as long
            cells = f"(SELECT rowid AS id, '{names}' AS name, {names} AS cell FROM {self.table} WHERE cell IS NOT NULL)"
        else:
            cells = f"(SELECT rowid AS id, {names} FROM {self.table}) UNPIVOT (cell FOR name IN ({names}))"
        distinct = f"SELECT name, cell, count(*) AS times, min(id) AS first FROM {cells} GROUP BY ALL"
        by_field = f"SELECT name, list(cell ORDER BY first), list(times ORDER BY first) FROM ({distinct}) GROUP BY name"
        counts = {
            name: dict(zip(texts, times, strict=True))
            for name, texts, times in self.database.execute(by_field).fetchall()
        }
        for name, field in unread.items():
            self.contents[field] = self._contents(field.members[self.site.name], Counter(counts.get(name)))

    def _contents(self, member: Member, counts: Counter[str]) -> Contents:
        lists = {cell: texts for cell in counts if cell[0] == "[" and (texts := _texts(cell)) is not None}
        for cell, texts in lists.items():
            counts.update(dict.fromkeys(texts, counts.pop(cell)))
        mark = "." if any(column.has_floats for column in member.columns) else self._decimal_mark
        return Contents(read_field(member.columns[0].names[-1], counts, mark), counts, lists)

    def look_up(self, field: AlignedField, cells: Iterable[str], *columns: LookedUp) -> list[str]:
        """For each of `columns`, SQL for what it has in the place of a row's cell among `cells`, or NULL."""
        if len(self._joins) == _MOST_JOINS:
            self._store_joined()
        table = f"{self.table}_lookup{_MOST_JOINS * len(self._stored) + len(self._joins)}"
        names = [f"{table}_{at}" for at in range(len(columns))]
        named = dict(zip(["cell", *names], [LookedUp("VARCHAR", cells), *columns], strict=True))
        # Values reach DuckDB far faster as JSON than as Python's lists.
        selected = [f"""unnest(from_json(?, '["{column.sql_type}"]')) AS {name}""" for name, column in named.items()]
        as_json = [msgspec.json.encode(list(column.values)).decode() for column in named.values()]
        self.database.execute(f"CREATE TABLE {table} AS SELECT {', '.join(selected)}", as_json)
        self._joins[", ".join(names)] = f"LEFT JOIN {table} ON {table}.cell = {self.columns[field]}"
        return names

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
        raise QueryError(f"{line[:LONGEST_QUOTED]}: {cause}; each line must be one JSON object") from cause


def _texts(cell: str) -> list[str] | None:
    try:
        items = msgspec.json.decode(cell, type=list[str | int | float | bool | None])
    except ValueError:
        return None  # a text in brackets
    return [str(item) for item in items if item is not None]
