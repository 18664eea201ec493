"""A table as a reader sees it: spans filled in, and each column under its headers."""

import re
from collections.abc import Sequence
from functools import cached_property

from unrender.page.text import is_too_long_for_a_label, label_key
from unrender.page.tree import Element, compile_xpath

_ROWS = compile_xpath("tr | */tr")
_CELLS = ":scope > td, :scope > th"
_MAX_COLUMNS = 1000  # what browsers allow a colspan
_MAX_HEADER_ROWS = 6
# HTML's rule for non-negative integers ignores what follows the digits: "2;" and "2.0" are 2.
# Six of them are enough to pass every limit.
_INTEGER = re.compile(r"[\t\n\f\r ]*(?:\+|-(?=0+(?![0-9])))?0*([0-9]{1,6})")


def _span(cell: Element, name: str) -> int:
    text = cell.attr(name)
    found = text and _INTEGER.match(text)
    return int(found[1]) if found else 1


class Grid:
    """`rows[r][c]` is the cell that covers row r and column c; a spanning cell stands at all its places."""

    def __init__(self, table: Element) -> None:
        self.lines: list[Element] = _ROWS(table)  # type: ignore[assignment]
        self._spans = table.select_one("td[rowspan], td[colspan], th[rowspan], th[colspan]") is not None
        self._columns: dict[tuple[str, ...], tuple[int, int] | None] = {}
        self._cells: dict[int, list[Element]] = {}
        self._laid_out: list[list[Element | None]] = []
        self._hanging: dict[int, tuple[Element, int]] = {}
        """For a column, the cell that reaches down from the rows laid out, and the row where it ends."""
        self._keys: dict[int, dict[str, list[int]]] = {}

    @cached_property
    def rows(self) -> list[list[Element | None]]:
        return [[*self._row(index)] for index in range(len(self.lines))]

    def _row(self, index: int) -> Sequence[Element | None]:
        """Without spans a row stands alone. With them, the table is laid out as far as it is read."""
        if self._spans:
            while len(self._laid_out) <= index:
                self._laid_out.append(self._lay_out(len(self._laid_out)))
            return self._laid_out[index]
        if index not in self._cells:
            self._cells[index] = self.lines[index].select(_CELLS)
        return self._cells[index]

    def _lay_out(self, index: int) -> list[Element | None]:
        line = self.lines[index]
        if self._hanging:  # no span leaves its thead or tbody
            same = line.parent == self.lines[index - 1].parent
            self._hanging = {column: held for column, held in self._hanging.items() if same and held[1] > index}
        if not self._hanging and not line.select_one(":scope > [rowspan], :scope > [colspan]"):
            return [*line.select(_CELLS)]
        row = {column: cell for column, (cell, _) in self._hanging.items()}
        column = 0
        for cell in line.select(_CELLS):
            while column in row:
                column += 1
            end = index + (_span(cell, "rowspan") or len(self.lines))
            for place in range(column, min(column + (_span(cell, "colspan") or 1), _MAX_COLUMNS)):
                row[place] = cell
                self._hanging[place] = cell, end
        return [row.get(place) for place in range(max(row, default=-1) + 1)]

    def _columns_by_key(self, index: int) -> dict[str, list[int]]:
        """The columns in which a row has each text."""
        if index not in self._keys:
            columns = self._keys.setdefault(index, {})
            for column, cell in enumerate(self._row(index)):
                if cell is not None and not is_too_long_for_a_label(text := cell.text):
                    columns.setdefault(label_key(text), []).append(column)
        return self._keys[index]

    def value(self, row: int, column: int) -> Element | None:
        """The cell at a place, unless it covers the whole row as a caption or an advertisement does."""
        cells = self._cells.get(row) or self._row(row)
        is_spanned = self._spans and len(cells) > 1 and cells[0] == cells[-1]
        return cells[column] if 0 <= column < len(cells) and not is_spanned else None

    def values(self, column: int, first: int) -> list[Element]:
        """The cells of a column, from a row on."""
        return [cell for row in range(first, len(self.lines)) if (cell := self.value(row, column))]

    @cached_property
    def row_of(self) -> dict[Element, int]:
        return {line: index for index, line in enumerate(self.lines)}

    def cell(self, row: int, column: int) -> Element | None:
        cells = self._row(row)
        return cells[column] if 0 <= column < len(cells) else None

    def above(self, row: int, column: int) -> list[Element]:
        """The cells over a place that may be its headers, from the top."""
        cells = (self.cell(index, column) for index in range(min(row, _MAX_HEADER_ROWS)))
        return [cell for cell in dict.fromkeys(cells) if cell is not None and cell != self.cell(row, column)]

    def column(self, headers: tuple[str, ...] | int) -> tuple[int, int] | None:
        """The first column under these headers, outermost first, and the first row below them. Or column 1, 2, ..."""
        if isinstance(headers, int):
            return headers - 1, 0
        if headers not in self._columns:
            self._columns[headers] = self._find(list(map(label_key, headers)))
        return self._columns[headers]

    def _find(self, keys: list[str]) -> tuple[int, int] | None:
        matched: dict[int, int] = {}  # column: how many of the headers stand over it so far
        for index in range(min(len(self.lines), _MAX_HEADER_ROWS)):
            columns = self._columns_by_key(index)
            if columns.keys().isdisjoint(keys):
                continue
            for column, key in sorted((at, each) for each in set(keys) for at in columns.get(each, ())):
                if key == keys[matched.get(column, 0)]:
                    matched[column] = matched.get(column, 0) + 1
                    if matched[column] == len(keys):
                        cell, below = self.cell(index, column), range(index + 1, len(self.lines))
                        return column, next((r for r in below if self.cell(r, column) != cell), len(self.lines))
        return None
