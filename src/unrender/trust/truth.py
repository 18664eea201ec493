"""Known records, nested or as the rows of a table, and how a template's records compare with them."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, zip_longest
from typing import Any, NamedTuple, TypeAlias

from msgspec.json import decode

from unrender.errors import DataWarning, ExampleError
from unrender.induction.locating.examples import Taught, clean, texts_in
from unrender.page.text import fold
from unrender.template.model import Records, Value
from unrender.values.numerals import signed_number

Slots: TypeAlias = list[list[str]]
"""A field's texts, once for every record that could have the field."""

_NUMBER = re.compile(r"[+-]?(?!0[0-9])[0-9][0-9,.]*(?:e[+-][0-9]+)?")  # a leading zero makes a code
_OF_TYPED = re.compile(r"(.+)_(?:unit|precision|text)")


class Difference(NamedTuple):
    page: str
    field: str
    given: list[str]
    wanted: list[str]


@dataclass
class _PageMatch:
    shared: int
    """How many last parts of their names the page and the known record share."""
    page: str
    record: Mapping[str, Any] | None
    """The page's record; None where two pages match the known one equally well."""


class Truth:
    def __init__(self, fields: Mapping[str, Value | Records], known: Iterable[Mapping[str, Any]]) -> None:
        self._fields = fields
        self._by_column = {_column(name): name for name in fields}
        self._by_folded = {_folded_key(name): name for name in fields}
        self._unknown: dict[str, str] = {}
        """The names in known records that are no field's, by their folded form."""
        self._extracted: set[str] = set()
        """The folded names in the pages' records. An open template gives more than its fields."""
        self._rows: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
        for record in known:
            marks = {name: fold(name) for name in record if fold(str(name)) in ("_page", "_fits", "_site")}
            page = next((str(record[name]) for name, mark in marks.items() if mark == "_page"), "")
            values = {name: value for name, value in record.items() if name not in marks}
            self._rows[page].append(clean(values, f"the true record of {page}"))
        # The pages may be named from another folder, so names are matched from their ends.
        self._by_ending: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for page in self._rows:
            for ending in _endings(page):
                self._by_ending[ending].append(page)
        self._matches: dict[str, _PageMatch] = {}

    def offer(self, page: str, record: Mapping[str, Any]) -> None:
        """Keep a page's record if no other page has a name as close to a known one."""
        self._extracted.update(map(_folded_key, record))
        ending = next((ending for ending in _endings(page) if ending in self._by_ending), ())
        found = [page] if page in self._rows else self._by_ending.get(ending, [])
        if len(found) == 1:
            shared, best = len(ending) + (page in self._rows), self._matches.get(found[0])
            if best is None or shared > best.shared:
                self._matches[found[0]] = _PageMatch(shared, page, record)
            elif shared == best.shared and page != best.page:
                best.record = None

    def unmatched(self) -> list[str]:
        """The names of the known records that belong to no page, or to two alike."""
        return [page for page in self._rows if page not in self._matches or self._matches[page].record is None]

    def compare(self) -> Iterator[tuple[str, str, Counter[str], list[Difference]]]:
        """For each page and field that is known: their names, the counts, and the slots that differ."""
        for known, match in self._matches.items():
            if match.record is not None:
                given = self._slots([match.record])
                for name, slots in self._slots(self._rows[known]).items():
                    yield match.page, name, *self._compared(match.page, name, given.get(name, []), slots)
        unknown = {key: name for key, name in self._unknown.items() if key not in self._extracted}
        for key, name in unknown.items():
            if (typed := _OF_TYPED.fullmatch(key)) and typed[1] in self._by_folded:
                raise ExampleError(f'the true records are typed ("{name}"); write them without --typed')
        if unknown:
            names = ", ".join(f'"{name}"' for name in unknown.values())
            warnings.warn(f"not scored, as the template has no such field: {names}", DataWarning, stacklevel=2)

    def _compared(self, page: str, name: str, got: Slots, wanted: Slots) -> tuple[Counter[str], list[Difference]]:
        if isinstance(leaf := self._fields[name], Value) and leaf.many:
            wanted = _with_cells_split(wanted, got)
        have, want = (Counter(_comparable(text) for texts in side for text in texts) for side in (got, wanted))
        pairs = list(zip_longest(got, wanted))
        differences = [
            Difference(page, name, one or [], other or [])
            for one, other in pairs
            if one is None or other is None or list(map(_comparable, one)) != list(map(_comparable, other))
        ]
        counts = Counter(right=(have & want).total(), given=have.total(), wanted=want.total())
        counts.update(slots=len(pairs), exact=len(pairs) - len(differences))
        return counts, differences

    def _slots(self, records: Iterable[Mapping[str, Any]]) -> dict[str, Slots]:
        """The slots of each field that one page's record names, or the rows into which a table has spread it."""
        tables: dict[str, list[dict[str, list[str]]]] = defaultdict(list)
        named: dict[str, None] = {}

        def enter(value: Any, path: str, rows: dict[str, dict[str, list[str]]]) -> None:
            """Put a value into `tables`. `rows` has the row that is being filled of each list around it."""
            name = self._by_column.get(_column(path)) or self._by_folded.get(_folded_key(path), "")
            leaf = self._fields.get(name)
            if isinstance(leaf, Value):
                if (owner := _owner(name)) not in rows:
                    tables[owner].append(rows.setdefault(owner, {}))
                items = value if isinstance(value, list) else [value]
                # An XML element with fixed attributes has its text beside them.
                texts: Any = [item.get("#text") if isinstance(item, dict) else item for item in items]
                rows[owner][name] = texts_in(texts)
                named[name] = None
            elif isinstance(value, dict):
                for key, inner in value.items():
                    enter(inner, f"{path}.{key}" if path else key, rows)
            elif leaf and not value:
                named.update({inner: None for inner in self._fields if inner.startswith(f"{name}[].")})
            elif leaf and isinstance(value, list):
                for item in value:
                    enter(item, path, dict(rows))
            elif isinstance(leaf, Records) and leaf.side and isinstance(value, str):
                enter(_side_list(str(value), path), path, rows)  # the decoder takes no subclass of str
            elif value and not path.rpartition(".")[2].startswith("@"):
                self._unknown[_folded_key(path)] = path

        for record in records:
            enter(record, "", {})
        outer = {_owner(name) for name, leaf in self._fields.items() if isinstance(leaf, Records)}
        for owner, rows in tables.items():
            filled = [row for row in rows if any(row.values())]
            if not owner:  # the page's own fields are one row
                tables[owner] = (filled or rows)[:1]
            elif owner in outer:  # a table repeats the fields around a list in each of its rows
                tables[owner] = [row for row, _ in groupby(filled)]
            else:
                tables[owner] = filled
        values = (name for name in named if isinstance(self._fields[name], Value))
        return {name: [row.get(name, []) for row in tables[_owner(name)]] for name in values}


def _with_cells_split(wanted: Slots, got: Slots) -> Slots:
    """A table has a list in one cell. Where that reads as a list of the page's does, its items may hold semicolons."""
    as_cells = {fold("; ".join(texts)): texts for texts in got}

    def split(cell: str) -> list[str]:
        return as_cells.get(fold(cell), re.split(r"\s*;\s*", cell))

    return [split(texts[0]) if len(texts) == 1 else texts for texts in wanted]


def _side_list(cell: str, name: str) -> Taught:
    """The records that a table has in one cell."""
    try:
        return [clean(record, f'the true list "{name}"') for record in decode(cell, type=list[dict[str, Any]])]
    except (ValueError, RecursionError) as cause:
        raise ExampleError(f'a true cell of "{name}" must be a JSON list of records: {cause}') from cause


def _owner(name: str) -> str:
    """The list whose records have the field; nothing for a field of the page."""
    return name.rpartition("[].")[0]


def _column(name: str) -> str:
    """A field's name as a table has it."""
    return name.replace("[].", ".")


def _folded_key(name: str) -> str:
    return fold(_column(name))


def _endings(page: str) -> Iterator[tuple[str, ...]]:
    parts = tuple(re.split(r"[/\\]+", page))
    return (parts[at:] for at in range(len(parts)))


def _comparable(text: str) -> str | Decimal:
    """A spreadsheet saves 12.50 as 12.5 or, in another locale, as 12,5."""
    text = fold(text)
    readings = (signed_number(text, mark) for mark in ".," if _NUMBER.fullmatch(text))
    return next((value for value in readings if value is not None), text)
