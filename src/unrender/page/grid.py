"""A table as a reader sees it: spans filled in, and each column under its headers."""

from functools import cached_property

from unrender.page.text import label_key
from unrender.page.tree import Element, compile_xpath

_ROWS = compile_xpath("tr | */tr")
_MAX_COLUMNS = 1000  # what browsers allow a colspan
_MAX_HEADER_ROWS = 6


def _span(cell: Element, name: str) -> int:
    text = (cell.attr(name) or "").strip()
    return int(text) if text.isdecimal() and len(text) < 7 else 1


def cells_of(row: Element) -> list[Element]:
    # Old sites wrap cells in forms and made-up tags, which the parser leaves beside them.
    return row.select(":scope > td, :scope > th")


class Grid:
    """`rows[r][c]` is the cell that covers row r and column c; a spanning cell stands at all its places."""

    def __init__(self, table: Element) -> None:
        self.lines: list[Element] = _ROWS(table)  # type: ignore[assignment]
        self.rows: list[list[Element | None]] = [cells_of(line) for line in self.lines]  # type: ignore[misc]
        self.spans_rows = table.select_one("[rowspan]") is not None
        if self.spans_rows or table.select_one("[colspan]") is not None:
            self._spread()
        self._columns: dict[tuple[str, ...], tuple[int, int] | None] = {}

    def _spread(self) -> None:
        hanging: dict[int, tuple[Element, int]] = {}  # column: the cell from above, and the row where it ends
        for index, (line, cells) in enumerate(zip(self.lines, self.rows, strict=True)):
            if index and line.parent != self.lines[index - 1].parent:
                hanging = {}  # no span leaves its thead or tbody
            hanging = {column: held for column, held in hanging.items() if held[1] > index}
            row = {column: cell for column, (cell, _) in hanging.items()}
            column = 0
            for cell in filter(None, cells):
                while column in row:
                    column += 1
                end = index + (_span(cell, "rowspan") or len(self.rows))
                for place in range(column, min(column + (_span(cell, "colspan") or 1), _MAX_COLUMNS)):
                    row[place] = cell
                    hanging[place] = cell, end
            self.rows[index] = [row.get(place) for place in range(max(row, default=-1) + 1)]

    @cached_property
    def row_of(self) -> dict[Element, int]:
        return {line: index for index, line in enumerate(self.lines)}

    def cell(self, row: int, column: int) -> Element | None:
        cells = self.rows[row]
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
        for index, row in enumerate(self.rows[:_MAX_HEADER_ROWS]):
            for column, cell in enumerate(row):
                if cell is not None and label_key(cell.text) == keys[matched.get(column, 0)]:
                    matched[column] = matched.get(column, 0) + 1
                    if matched[column] == len(keys):
                        below = range(index + 1, len(self.rows))
                        return column, next((r for r in below if self.cell(r, column) != cell), len(self.rows))
        return None
