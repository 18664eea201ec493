"""Following a rule's steps on one page. The tree is searched by native queries; Python sees only what they find."""

from collections.abc import Sequence
from typing import Any

from unrender.page.element_index import ElementIndex
from unrender.page.grid import Grid
from unrender.page.names import name_of
from unrender.page.text import label_key, text_of
from unrender.page.tree import Document, Element, Node, copy_of, lineage
from unrender.template.model import Locator, Step
from unrender.template.reading.extents import Label, led_by
from unrender.template.reading.labels import LabelIndex, LabelKind, index_labels
from unrender.template.reading.paths import compile_path

ColumnKey = tuple[str, ...] | int
"""A table column's headers, or its number."""

_MANY_SELECTORS = 80
"""For more than this it is cheaper to index the elements than to search them for each."""


class Finder:
    """Finds elements, and remembers what several steps share: labels, headings and table grids."""

    def __init__(self, root: Document) -> None:
        self.root = root
        """Where a page's rules start: its tree, or that of its prefix."""
        self.origins: dict[Element, Element] = {}
        """For each unit or value that is a copy, where on the page it begins."""
        self._has: dict[str, bool] = {}
        self._indexed: dict[Node, ElementIndex] = {}
        self._labels: dict[tuple[Node, str, LabelKind], LabelIndex] = {}
        self._above: dict[tuple[str, str], dict[Element, Element | None]] = {}
        self._headings: dict[Element, str] = {}
        self._grids: dict[Element, Grid] = {}
        self._rows: dict[Node, tuple[Grid | None, int | None]] = {}

    @property
    def tree(self) -> Document:
        """The tree of the whole page."""
        return self.root

    def prepare(self, selectors: int, *scopes: Node) -> None:
        """Prepare for so many selectors from each of the scopes."""
        if selectors > _MANY_SELECTORS:
            self._indexed |= {scope: ElementIndex(scope) for scope in scopes if scope not in self._indexed}

    def has(self, css: str) -> bool:
        """Whether anything on the page matches."""
        if css not in self._has:
            self._has[css] = self._indexed.get(self.root, self.root).select_one(css) is not None
        return self._has[css]

    def finds(self, step: Step) -> bool:
        """Whether a step leads anywhere on the page."""
        return bool(self.move(step, self.root))

    def find(self, locator: Locator, scope: Node) -> list[Element]:
        found: list[Any] = [scope]
        for step in locator:
            if not found:
                break
            found = self.move(step, found[0]) if len(found) == 1 else self.advance(step, found)
        return found

    def find_first_of_each(self, locator: Locator, scopes: list[Element]) -> Sequence[Element | None]:
        """From each scope, the first match of each step in turn. Each step is CSS alone or a column alone."""
        firsts: Sequence[Element | None] = scopes
        for step in locator:
            if css := step.css:
                starts = [start and self._indexed.get(start, start) for start in firsts] if self._indexed else firsts
                firsts = [None if start is None else start.select_one(css) for start in starts]
            elif step.column:
                firsts = self._first_cells(firsts, step.column)
        return firsts

    def advance(self, step: Step, starts: Sequence[Node]) -> list[Element]:
        return _distinct([element for start in starts for element in self.move(step, start)])

    def move(self, step: Step, start: Any) -> list[Element]:
        if step.extent:
            labels = self.labels(step, start)
            found = [self.holding(nodes, label) for label in labels if (nodes := led_by(label, step.extent))]
        elif step.label or step.opening or step.name or step.under:
            labels = self.labels(step, start)
            found = [labels[0].element] if len(labels) == 1 else _distinct([label.element for label in labels])
        else:
            found = self._select(step.css, start)
        if step.xpath:
            path = compile_path(step.xpath)
            found = path(found[0]) if len(found) == 1 else [node for element in found for node in path(element)]
        if step.column:
            found = [cell for element in found for cell in self._cells(element, step.column)]
        if step.above:
            found = [match for element in found if (match := self._nearest_above(element, step.above))]
        if step.index is not None:
            return [found[step.index]] if -len(found) <= step.index < len(found) else []
        return found

    def _select(self, css: str, start: Any) -> list[Element]:
        return self._indexed.get(start, start).select(css) if css else [start]

    def _among(self, step: Step, start: Any) -> list[Element]:
        """The elements that may be the step's labels. A whole page is none."""
        return self._select(step.css, start) if step.css or type(start) is Element else []

    def labels(self, step: Step, start: Any) -> list[Label]:
        """The labels that bear the step's text, under its heading."""
        if wanted := step.wording:
            index = self._label_index(step, start)
            found = index.exactly(wanted) or ([] if step.exact else index.respelled(wanted))
        else:
            found = list(map(Label, self._among(step, start)))
        if step.under and found:
            css, heading = step.under
            among, key = step.css or "*", label_key(heading)
            return [label for label in found if label_key(self.heading_over(label.element, css, among)) == key]
        return found

    def _label_index(self, step: Step, start: Any) -> LabelIndex:
        """The index of the labels among which the step seeks its own."""
        kind: LabelKind = "label" if step.label else "opening" if step.opening else "name"
        index = self._labels.get(key := (start, step.css, kind))
        if index is None:
            index = self._labels[key] = index_labels(self._among(step, start), kind)
        return index

    def holding(self, nodes: list[Node], label: Label) -> Element:
        """An element that holds a label's value: the value's own, or else a new one with copies of its nodes."""
        if len(nodes) == 1 and type(nodes[0]) is Element:
            return nodes[0]
        parent = label.node.parent
        holder = parent if type(parent) is Element else label.element
        value = Element("pre" if holder.closest("pre") else "div", None, map(copy_of, nodes))
        self.origins[value] = holder
        return value

    def heading_over(self, element: Element, css: str, among: str) -> str:
        """The name of the last match of `css` before an element that matches `among`."""
        heading = self._nearest_above(element, css, among)
        if heading is None:
            return ""
        if heading not in self._headings:
            self._headings[heading] = name_of(text_of(heading))
        return self._headings[heading]

    def _nearest_above(self, element: Element, css: str, among: str = "*") -> Element | None:
        if (key := (css, among)) not in self._above:  # one pass for all, where a path backwards would take one for each
            matches, last = set(self.tree.select(css)), None
            in_order = self.tree.select(f"{css}, {among}")
            self._above[key] = {each: (last := each if each in matches else last) for each in in_order}
        nearest = self._above[key]
        return nearest[element] if element in nearest else nearest.get(self.origin(element))

    def origin(self, element: Element) -> Element:
        """The element itself or, if it is part of a copied unit, where that begins on the page."""
        while self.origins and (root := lineage(element)[-1]) in self.origins:
            element = self.origins[root]
        return element

    def release(self, units: list[Element]) -> None:
        """Let go of units that have been read, so that a long list of copies is not held twice."""
        for unit in self._indexed.keys() & units:
            del self._indexed[unit]
        if copies := self.origins.keys() & units:
            self._forget(copies)

    def _forget(self, copies: set[Element]) -> None:
        for unit in copies:
            del self.origins[unit]
        self._labels.clear()
        self._rows.clear()

    def grid(self, table: Element) -> Grid:
        if table not in self._grids:
            self._grids[table] = Grid(table)
        return self._grids[table]

    def _cells(self, start: Node, headers: ColumnKey) -> list[Element]:
        """For a start in a row, its cell in a column; for any other in a table, all the column's cells."""
        grid, row = self._rows.get(start) or self._place_in_table(start)
        if grid is None or (place := grid.column(headers)) is None:
            return []
        column, first_row = place
        if row is None:
            return grid.values(column, first_row)
        cell = grid.value(row, column) if row >= first_row else None
        return [] if cell is None else [cell]

    def _first_cells(self, starts: Sequence[Element | None], headers: ColumnKey) -> list[Element | None]:
        """The first of `_cells` for each. The rows of a list mostly follow one another, and are then read as a run."""
        grid, row = (None, None) if starts[0] is None else self._place_in_table(starts[0])
        if grid and row is not None and grid.lines[row : row + len(starts)] == starts:
            column, first_row = grid.column(headers) or (0, len(grid.lines))
            return [grid.value(at, column) if at >= first_row else None for at in range(row, row + len(starts))]
        return [None if start is None else next(iter(self._cells(start, headers)), None) for start in starts]

    def _place_in_table(self, start: Node) -> tuple[Grid | None, int | None]:
        """The grid of the table around a node, and the row, if the node is in one."""
        line = start.closest("tr, table")
        if line is None or (table := line.closest("table")) is None:
            return None, None
        grid = self.grid(table)
        place = self._rows[start] = grid, None if line == table else grid.row_of.get(line, -1)
        return place


def _distinct(elements: list[Element]) -> list[Element]:
    return list(dict.fromkeys(elements))
