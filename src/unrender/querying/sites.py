"""One site's records as a file that DuckDB reads, and the columns that a sample of them shows."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from unrender.errors import DataWarning, QueryError
from unrender.formats.json import JsonLinesFile
from unrender.formats.loading import plain_head, read_records
from unrender.page.text import collapse
from unrender.values.typed import FieldPath, leaf_values
from unrender.values.units import unit_named

SiteRecords: TypeAlias = "str | os.PathLike[str] | Iterable[Mapping[str, Any]]"
SitesLike: TypeAlias = "SiteRecords | Iterable[SiteRecords] | Mapping[str, SiteRecords]"

SAMPLE = 1000
_MAX_DEPTH = 100
_PLAIN_NUMBERS = re.compile(r"[-+0-9.,e; ]+")  # CSV joins a list with semicolons
_NESTING_DOT = re.compile(r"(?<=\S)\.(?!com\b)(?=[^\s\d.])")  # as in the columns of a CSV file


@dataclass(eq=False)
class SiteColumn:
    route: FieldPath
    texts: Counter[str] = field(default_factory=Counter)
    rows: set[int] = field(default_factory=set)
    """The numbers of the sampled records that have it."""
    has_floats: bool = False

    @property
    def label(self) -> str:
        return ".".join(self.route)

    @property
    def names(self) -> list[str]:
        """The sections that hold the column, then its own name."""
        return [collapse(part) for name in self.route for part in _NESTING_DOT.split(name)]


class Site:
    def __init__(self, name: str, source: SiteRecords, scratch: Path, encoding: str | None) -> None:
        self.name = name
        self.scratch = scratch
        self.given = Path(source) if isinstance(source, str | os.PathLike) else None
        self.columns: dict[FieldPath, SiteColumn] = {}
        self.lists: set[FieldPath] = set()  # of records
        self.sampled = 0
        head = plain_head(self.given, SAMPLE + 1) if self.given and not encoding else None
        if self.given and head is not None:
            self.path = self.given
        else:
            self.rewrite(read_records(Path(source), encoding) if isinstance(source, str | os.PathLike) else source)
            head = list(islice(self.records(), SAMPLE + 1))
        if not head:
            warnings.warn(f"{self.given or name} holds no records", DataWarning, stacklevel=4)
        self.is_all_seen = len(head) <= SAMPLE  # no record can have a column that is not known
        self.observe(head)

    def records(self) -> Iterator[dict[str, Any]]:
        return read_records(self.path) if self.path == self.given else iter(JsonLinesFile(self.path))

    def rewrite(self, records: Iterable[Mapping[str, Any]]) -> None:
        """Put these records, as plain JSON Lines, in the place of the site's own."""
        path = self.scratch / f"{len(list(self.scratch.iterdir()))}.jsonl"
        encode = msgspec.json.Encoder(decimal_format="number").encode
        with path.open("wb") as file:
            for record in records:
                try:
                    file.write(encode(record if type(record) is dict else dict(record.items())) + b"\n")
                except (TypeError, AttributeError, ValueError, RecursionError) as cause:
                    raise QueryError(f"{self.name}: a record must be a dict of plain values: {cause}") from cause
        self.path = path

    def observe(self, records: Iterable[dict[str, Any]]) -> None:
        """Add records to the sample."""
        for record in records:
            self.sampled += 1
            self._note_shape(record, ())
            for route, value in leaf_values(record):
                column = self.columns[route]
                column.texts[value if isinstance(value, str) else str(value).lower()] += 1
                column.rows.add(self.sampled)
                column.has_floats |= isinstance(value, float)

    def _note_shape(self, record: dict[str, Any], above: FieldPath) -> None:
        if len(above) > _MAX_DEPTH:
            raise QueryError(f"{self.name}: a record is nested over the limit of {_MAX_DEPTH} levels")
        for name, value in record.items():
            route, items = (*above, name), value if isinstance(value, list) else [value]
            inner = [item for item in items if isinstance(item, dict)]
            if inner and isinstance(value, list):
                self.lists.add(route)
            for item in inner:
                self._note_shape(item, route)
            if (not inner or len(inner) < len(items)) and route not in self.columns:
                self.columns[route] = SiteColumn(route)

    def unit_of(self, route: FieldPath) -> FieldPath | None:
        """The column NAME_unit, if it holds the units of this column's numbers, as in typed output."""
        numbers, units = self.columns.get(route), self.columns.get((*route[:-1], f"{route[-1]}_unit"))
        if not (numbers and units and numbers.texts and all(map(_PLAIN_NUMBERS.fullmatch, numbers.texts))):
            return None
        is_one_count = len(units.texts) == 1 and next(iter(units.texts)).isalpha()  # such as fps
        return units.route if is_one_count or all(map(unit_named, units.texts)) else None

    def unfold(self, columns: Iterable[SiteColumn]) -> None:
        """Make each item of the lists that hold these columns a record, with the fields around it."""
        lists = sorted({outer for column in columns for outer in self.lists_around(column)}, key=len)
        for outer in lists:
            if lists[-1][: len(outer)] != outer:
                one, other = ".".join(outer), ".".join(lists[-1])
                raise QueryError(f'{self.name}: "{one}" and "{other}" are separate lists; ask about one at a time')
            self.rewrite(item for record in self.records() for item in _unfolded(record, outer))
            self.lists.remove(outer)

    def lists_around(self, column: SiteColumn) -> list[FieldPath]:
        return [outer for outer in sections_of(column.route) if outer in self.lists]


def sections_of(route: FieldPath) -> list[FieldPath]:
    """The records and lists that a column stands in, the outermost first."""
    return [route[:end] for end in range(1, len(route))]


def _unfolded(record: Any, route: FieldPath) -> Iterator[Any]:
    if not route:
        yield from (record or [None]) if isinstance(record, list) else [record]
    elif isinstance(record, dict) and route[0] in record:
        yield from ({**record, route[0]: item} for item in _unfolded(record[route[0]], route[1:]))
    else:
        yield record


def sites_by_name(sources: SitesLike) -> dict[str, SiteRecords]:
    """Each site's name and source. A file is named by its stem, or by its path where stems clash."""

    def checked(given: list[Any]) -> list[Any]:
        if not all(isinstance(source, os.PathLike | Iterable) for source in given):
            raise QueryError("give a file, a list of records, or a dict from sites' names to either")
        return given

    if isinstance(sources, Mapping):
        return dict(zip(map(str, sources), checked([*sources.values()]), strict=True))
    if isinstance(sources, str | os.PathLike):
        sources = [sources]
    checked([sources])
    rest: Iterator[Any] = iter(sources)
    first = list(islice(rest, 1))
    if not first or isinstance(first[0], Mapping):
        return {"records": chain(first, rest)}
    given = checked([*first, *rest])
    stems = [Path(one).stem if isinstance(one, str | os.PathLike) else f"site{at}" for at, one in enumerate(given, 1)]
    return {stem if stems.count(stem) == 1 else str(one): one for stem, one in zip(stems, given, strict=True)}
