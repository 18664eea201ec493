"""A table as a reader sees it: spans filled in, and each column under its headers."""

import re
from collections.abc import Sequence
from functools import cached_property

from unrender.page.text import label_key
from unrender.page.tree import Element, compile_xpath

_ROWS = compile_xpath("tr | */tr")
_CELLS = ":scope > td, :scope > th"
_MAX_COLUMNS = 1000  # what browsers allow a colspan
_MAX_HEADER_ROWS = 6
# HTML's rule for non-negative integers ignores what follows the digits: "2;" and "2.0" are 2.
# Six of them are enough to pass every limit.
_INTEGER = re.compile(r"[\t\n\f\r ]*(?:\+|-(?=0+(?![0-9])))?0*([0-9]{1,6})")


def _span(cell: Element, name: str) -> int:
    found = _INTEGER.match(cell.attr(name) or "")
    return int(found[1]) if found else 1


class Grid:
    """`rows[r][c]` is the cell that covers row r and column c; a spanning cell stands at all its places."""

    def __init__(self, table: Element) -> None:
        self.lines: list[Element] = _ROWS(table)  # type: ignore[assignment]
        self._spans = table.select_one("td[rowspan], td[colspan], th[rowspan], th[colspan]") is not None
        self._columns: dict[tuple[str, ...], tuple[int, int] | None] = {}
        self._cells: dict[int, list[Element]] = {}
        self._keys: dict[int, dict[str, list[int]]] = {}

    @cached_property
    def rows(self) -> list[list[Element | None]]:
        rows: list[list[Element | None]] = []
        hanging: dict[int, tuple[Element, int]] = {}  # column: the cell from above, and the row where it ends
        for index, line in enumerate(self.lines):
            if hanging:  # no span leaves its thead or tbody
                same = line.parent == self.lines[index - 1].parent
                hanging = {column: held for column, held in hanging.items() if same and held[1] > index}
            if not hanging and not (self._spans and line.select_one(":scope > [rowspan], :scope > [colspan]")):
                rows.append([*line.select(_CELLS)])
                continue
            row = {column: cell for column, (cell, _) in hanging.items()}
            column = 0
            for cell in line.select(_CELLS):
                while column in row:
                    column += 1
                end = index + (_span(cell, "rowspan") or len(self.lines))
                for place in range(column, min(column + (_span(cell, "colspan") or 1), _MAX_COLUMNS)):
                    row[place] = cell
                    hanging[place] = cell, end
            rows.append([row.get(place) for place in range(max(row, default=-1) + 1)])
        return rows

    def _row(self, index: int) -> Sequence[Element | None]:
        """Without spans a row stands alone, and the table need not be laid out."""
        if self._spans:
            return self.rows[index]
        if index not in self._cells:
            self._cells[index] = self.lines[index].select(_CELLS)
        return self._cells[index]

    def _columns_by_key(self, index: int) -> dict[str, list[int]]:
        """The columns in which a row has each text."""
        if index not in self._keys:
            columns = self._keys.setdefault(index, {})
            for column, cell in enumerate(self._row(index)):
                if cell is not None:
                    columns.setdefault(label_key(cell.text), []).append(column)
        return self._keys[index]

    def value(self, row: int, column: int) -> Element | None:
        """The cell at a place, unless it covers the whole row as a caption or an advertisement does."""
        cells = self._row(row)
        return None if len(cells) > 1 and cells[0] == cells[-1] else self.cell(row, column)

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

    def column(self, headers: tuple[str, ...]) -> tuple[int, int] | None:
        """The first column under these headers, outermost first, and the first row below them."""
        if headers not in self._columns:
            self._columns[headers] = self._find([label_key(header) for header in headers])
        return self._columns[headers]

    def _find(self, keys: list[str]) -> tuple[int, int] | None:
        matched: dict[int, int] = {}  # column: how many of the headers stand over it so far
        for index in range(min(len(self.lines), _MAX_HEADER_ROWS)):
            columns = self._columns_by_key(index)
            for column, key in sorted((at, each) for each in set(keys) for at in columns.get(each, ())):
                if key == keys[matched.get(column, 0)]:
                    matched[column] = matched.get(column, 0) + 1
                    if matched[column] == len(keys):
                        cell, below = self.cell(index, column), range(index + 1, len(self.lines))
                        return column, next((r for r in below if self.cell(r, column) != cell), len(self.lines))
        return None
