"""The records of a list as a series of their own, parted into cells where the list has headers."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from statistics import fmean
from string import digits
from typing import NamedTuple

from unrender.layout import AlignedPage, Layout
from unrender.layout.repeat_rules import rules_of
from unrender.layout.repeats import Repeat
from unrender.page.names import is_name, name_of
from unrender.page.text import collapse, text_of
from unrender.page.tree import Element
from unrender.page.view import Box, View
from unrender.sampling import spread
from unrender.tasks.discover.study import Study
from unrender.template.model import Rule, Step
from unrender.template.reading.extents import opening_of
from unrender.template.reading.reader import Reader
from unrender.template.reading.units import find_units

_UNITS = 24
_FIRST_UNITS = 200
"""So many records are studied, from among the first so many of each page."""
_HEADER_ROWS = 3
_FIXED_HEADER = 0.7
"""Unmarked cells are headers if they are names that, on average, more than this share of the other pages have."""
_UNNAMED = "column "
"""With its number, the name of a column whose header is blank."""
_SHOWN = Rule(read="unglossed")


class SampledRecord(NamedTuple):
    page: AlignedPage
    number: int
    """Among those of its page, from 0."""
    element: Element


class Cells(NamedTuple):
    """One column of a table, or else the whole records."""

    header: str
    find: tuple[Step, ...]
    study: Study
    units: list[SampledRecord]
    """For each page of the study, the record that it is from."""

    @property
    def is_spacer(self) -> bool:
        """Whether it is a column with neither a header nor any text."""
        is_unnamed = self.header.rstrip(digits) == _UNNAMED
        return is_unnamed and not any(page.view.pieces for page in self.study.pages)


class SampledRecords:
    def __init__(self, study: Study, repeat: Repeat) -> None:
        self.study = study
        self.repeat = repeat
        self.rules = rules_of(study.layout, repeat)
        every: list[SampledRecord] = []
        for page in repeat.units:
            units = islice(find_units(study.readers[page], self.rules[0], page.view.scope), _FIRST_UNITS)
            every += (SampledRecord(page, number, unit) for number, unit in enumerate(filter(opening_of, units)))
        self.units = spread(every, _UNITS)

    @cached_property
    def headers(self) -> dict[Step, str]:
        """The step to each column of a table, with its name."""
        found: dict[Step, str] = {}
        if not self.repeat.part:
            for page, units in self.repeat.units.items():
                found |= _headers(page, self.study, units[0].box) if units else {}
        return found

    def cells(self) -> Iterator[Cells]:
        columns = [self._cells(header, (step,)) for step, header in self.headers.items()] or [self.whole()]
        return filter(None, columns)

    def whole(self) -> Cells | None:
        """The records uncut, whether they have headers or not."""
        return self._cells("", ())

    def _cells(self, header: str, find: tuple[Step, ...]) -> Cells | None:
        found = [(unit, self.study.readers[unit.page].find(find, unit.element)[:1]) for unit in self.units]
        units = [unit for unit, cell in found if cell]
        if not units:
            return None
        layout = Layout([View(cell[0]) for _, cell in found if cell])
        return Cells(header, find, Study(layout, [self.study.readers[unit.page] for unit in units]), units)


def _headers(page: AlignedPage, study: Study, first: Box) -> dict[Step, str]:
    if first.tag == "tr" and (table := first.element.closest("table")):
        return _of_table(page, study.readers[page], table, first.element)
    rows = study.places[page].matrix(first).rows if len(first.children) > 1 else []
    above = [row for row in rows[:1] if row.end <= first.start and _is_header_row(page, row)]
    names = [name_of(page.view.text_of(cell)) for row in above for cell in row.children]
    return {Step(f":scope > :nth-child({at})"): name or f"{_UNNAMED}{at}" for at, name in enumerate(names, 1)}


def _is_header_row(page: AlignedPage, row: Box) -> bool:
    """Whether its cells are marked as headers, or are words that nearly all pages have."""
    cells = [cell for cell in row.children if cell.end > cell.start]
    if len(cells) < 2:
        return False
    if cells[-1].tag == "th" or (row.parent is not None and row.parent.tag == "thead"):
        return True
    pieces = page.view.pieces
    return fmean([is_name(pieces[cell.start].text) * page.shared[cell.start] for cell in cells]) > _FIXED_HEADER


def _of_table(page: AlignedPage, reader: Reader, table: Element, first: Element) -> dict[Step, str]:
    grid = reader.grid(table)
    start = grid.row_of.get(first, 0)
    boxes = [page.view.box_of[line] for line in grid.lines[: min(start, 2 * _HEADER_ROWS)]]
    rows = [number for number, box in enumerate(boxes) if _is_header_row(page, box)][-_HEADER_ROWS:]
    columns: dict[Step, str] = {}
    cells_under: dict[tuple[str, ...], set[Element | None]] = defaultdict(set)
    for column in range(len(grid.rows[start]) if rows else 0):
        cells = [cell for cell in dict.fromkeys(grid.cell(row, column) for row in rows) if cell and text_of(cell)]
        key = tuple(collapse(cell.text) for cell in cells)
        name = " ".join(name_of(reader.texts(_SHOWN, cell)[0]) or collapse(cell.text) for cell in cells)
        if grid.cell(start, column) not in cells_under[key]:  # a cell that spans columns is read once
            is_first = key and not cells_under[key]
            columns[Step(column=key if is_first else column + 1)] = name or f"{_UNNAMED}{column + 1}"
        cells_under[key].add(grid.cell(start, column))
    return columns
