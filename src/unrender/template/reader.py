"""Running rules on one page. The tree is searched by native queries; Python sees only what they find."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from unrender.page import Page
from unrender.page.data import data_of, texts_at
from unrender.page.element_index import ElementIndex
from unrender.page.grid import Grid
from unrender.page.images import largest_in, real_address
from unrender.page.names import name_of
from unrender.page.prices import any_near_struck, first_price, is_near_struck, offer_at
from unrender.page.prose import paragraphs_of
from unrender.page.scripts import data_in
from unrender.page.text import collapse, label_key, text_of
from unrender.page.tree import Document, Element, Node, compile_xpath, copy_of, lineage, parse_fragment
from unrender.page.view import View
from unrender.template import cuts
from unrender.template.extents import Label, led_by
from unrender.template.labels import LabelIndex, LabelKind
from unrender.template.model import Cut, Locator, Reading, Rule, Step
from unrender.template.readings import text_as_read, with_breaks

LINKS = frozenset({"href", "src", "action", "poster", "cite", "data-src", "data-href", "data-original"})
_TEXT = Rule()


class Reader:
    """Reads one page, and remembers what several rules share: labels, texts, table grids and embedded JSON."""

    def __init__(self, page: Page, root: Document | None = None) -> None:
        self.page = page
        self.root = page.tree if root is None else root
        """Where a page's rules start: its tree, or that of its prefix."""
        self._labels: dict[tuple[Node, str, LabelKind], LabelIndex] = {}
        self._indexed: dict[Node, ElementIndex] = {}
        self._has: dict[str, bool] = {}
        self._texts: dict[tuple[Element, Reading, str], str] = {}
        self._grids: dict[Element, Grid] = {}
        self._rows: dict[Node, tuple[Grid | None, int | None]] = {}
        self._json: dict[tuple[Element, str], Any] = {}
        self._offers: dict[Element, str | None] = {}
        self._above: dict[tuple[str, str], dict[Element, Element | None]] = {}
        self.origins: dict[Element, Element] = {}
        """For each unit or value that is a copy, where on the page it begins."""

    @property
    def tree(self) -> Document:
        """The tree of the whole page."""
        return self.root

    @cached_property
    def base(self) -> str:
        """What relative links start from."""
        return self.page.base

    @cached_property
    def view(self) -> View:
        """The page flattened. Rules do without it; learning and the cascade share this one."""
        return View(self.tree)

    def index(self, scope: Node) -> None:
        """Prepare for very many selectors from one scope."""
        self._indexed[scope] = ElementIndex(scope)

    def has(self, css: str) -> bool:
        """Whether anything on the page matches."""
        if css not in self._has:
            self._has[css] = self._indexed.get(self.root, self.root).select_one(css) is not None
        return self._has[css]

    def finds(self, step: Step) -> bool:
        """Whether a step leads anywhere on the page."""
        return bool(self.move(step, self.root))

    def values(self, rule: Rule, scope: Node) -> list[str]:
        """Every value that the rule finds."""
        found = [value for element in self.find(rule.find, scope) for value in self.read(rule, element)]
        return [(rule.breaks or " ").join(found)] if rule.joined and found else found

    def value(self, rule: Rule, scope: Node) -> str | None:
        """The first value that the rule finds."""
        if selector := rule.selector:  # most rules, and the search can end at the first match
            if (element := self._indexed.get(scope, scope).select_one(selector)) is None:
                return None
            if found := self.read(rule, element):
                return found[0]
        elif rule.joined:
            return next(iter(self.values(rule, scope)), None)
        steps = rule.find or (Step(),)
        for start in self.find(steps[:-1], scope) if len(steps) > 1 else (scope,):
            for element in self.move(steps[-1], start):  # no further start is tried than it takes
                if found := self.read(rule, element):
                    return found[0]
        return None

    def value_of_each(self, rule: Rule, scopes: list[Element]) -> list[str | None]:
        """As `value`. For a direct rule it is nearly always at the first element, which is found for all at once."""
        if not rule.is_direct:
            return [self.value(rule, scope) for scope in scopes]
        firsts: Sequence[Element | None] = scopes
        for step in rule.find:
            if css := step.css:
                starts = [start and self._indexed.get(start, start) for start in firsts] if self._indexed else firsts
                firsts = [None if start is None else start.select_one(css) for start in starts]
            elif step.column:
                firsts = self._first_cells(firsts, step.column)
        found = self._first_values(rule, firsts)
        if all(found):
            return [*found]
        return [value or self.value(rule, scope) for value, scope in zip(found, scopes, strict=True)]

    def _first_values(self, rule: Rule, elements: Sequence[Element | None]) -> list[str]:
        """The first that `read` gives at each, or an empty text."""
        if rule.is_plain and not (rule.to_pay and any_near_struck(elements)):
            return ["" if element is None else text_of(element).replace("\n", " ") for element in elements]
        if rule.is_attribute:
            return ["" if element is None else self._attribute(rule, element) for element in elements]
        return ["" if element is None else next(iter(self.read(rule, element)), "") for element in elements]

    def find(self, locator: Locator, scope: Node) -> list[Element]:
        found: list[Any] = [scope]
        for step in locator:
            if not found:
                break
            found = self.move(step, found[0]) if len(found) == 1 else self.advance(step, found)
        return found

    def advance(self, step: Step, starts: Sequence[Node]) -> list[Element]:
        return list(dict.fromkeys([element for start in starts for element in self.move(step, start)]))

    def move(self, step: Step, start: Any) -> list[Element]:
        if step.label or step.opening or step.name or step.extent or step.under:
            found = self._by_labels(step, start)
        else:
            found = self._indexed.get(start, start).select(step.css) if step.css else [start]
        if step.xpath:
            found = _by_path(step.xpath, found)
        if step.column:
            found = [cell for element in found for cell in self._cells(element, step.column)]
        if step.above:
            found = self._nearest_ones_above(found, step.above)
        if step.index is not None:
            return [found[step.index]] if -len(found) <= step.index < len(found) else []
        return found

    def _by_labels(self, step: Step, start: Any) -> list[Element]:
        labels = self.labels(step, start)
        if not labels:
            return []
        if step.extent:
            return [self.holding(nodes, label) for label in labels if (nodes := led_by(label, step.extent))]
        return [labels[0].element] if len(labels) == 1 else list(dict.fromkeys([label.element for label in labels]))

    def labels(self, step: Step, start: Any) -> list[Label]:
        """The labels that bear the step's text, under its heading."""
        if wanted := step.wording:
            found = self.label_index(step, start).bearing(wanted, exact=step.exact)
        else:
            found = list(map(Label, start.select(step.css) if step.css else [start]))
        return self._under_heading(found, step.css, *step.under) if step.under and found else found

    def label_index(self, step: Step, start: Any) -> LabelIndex:
        """The index of the labels among which the step seeks its own."""
        kind: LabelKind = "label" if step.label else "opening" if step.opening else "name"
        index = self._labels.get(key := (start, step.css, kind))
        if index is None or index.only_for not in ("", step.name):
            elements = start.select(step.css) if step.css else [start]
            index = self._labels[key] = LabelIndex(elements, kind, only_for=step.name if index is None else "")
        return index

    def _under_heading(self, labels: list[Label], label_css: str, css: str, heading: str) -> list[Label]:
        key = label_key(heading)
        return [label for label in labels if label_key(self.heading_over(label.element, css, label_css or "*")) == key]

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
        return name_of(self.texts(_TEXT, heading)[0]) if heading else ""

    def _nearest_ones_above(self, elements: list[Element], css: str) -> list[Element]:
        return [match for element in elements if (match := self._nearest_above(element, css))]

    def _nearest_above(self, element: Element, css: str, among: str = "*") -> Element | None:
        if (key := (css, among)) not in self._above:  # one pass for all, where a path backwards would take one for each
            matches, last = set(self.tree.select(css)), None
            in_order = self.tree.select(f"{css}, {among}")
            self._above[key] = {each: (last := each if each in matches else last) for each in in_order}
        return self._above[key].get(self.origin(element))

    def release(self, units: list[Element]) -> None:
        """Let go of units that have been read, so that a long list of copies is not held twice."""
        for unit in self._indexed.keys() & units:
            del self._indexed[unit]
        copies = self.origins.keys() & units
        for unit in copies:
            del self.origins[unit]
            self._json.pop((unit, ""), None)
        if copies:
            for cache in self._texts, self._labels, self._offers, self._rows:
                cache.clear()

    def origin(self, element: Element) -> Element:
        """The element itself or, if it is part of a copied unit, where that begins on the page."""
        while self.origins and (root := lineage(element)[-1]) in self.origins:
            element = self.origins[root]
        return element

    def grid(self, table: Element) -> Grid:
        if table not in self._grids:
            self._grids[table] = Grid(table)
        return self._grids[table]

    def _cells(self, start: Node, headers: tuple[str, ...] | int) -> list[Element]:
        """For a start in a row, its cell in a column; for any other in a table, all the column's cells."""
        grid, row = self._rows.get(start) or self._place_in_table(start)
        if grid is None or (place := grid.column(headers)) is None:
            return []
        column, first_row = place
        if row is None:
            return grid.values(column, first_row)
        cell = grid.value(row, column) if row >= first_row else None
        return [] if cell is None else [cell]

    def _first_cells(self, starts: Sequence[Element | None], headers: tuple[str, ...] | int) -> list[Element | None]:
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

    def json(self, element: Element, attribute: str = "") -> Any:
        """The data in a script, or in an attribute."""
        if (key := (element, attribute)) not in self._json:
            self._json[key] = data_in(element.attr(attribute) or "") if attribute else data_of(element)
        return self._json[key]

    def unit_of(self, data: Any, holder: Element) -> Element:
        """A script that holds one part of another element's data, so that rules can start from it."""
        unit = Element("script")
        self._json[unit, ""] = data
        self.origins[unit] = holder
        return unit

    def json_for(self, keys: Sequence[str], element: Element, attribute: str) -> Any:
        """Like `json`, but of a page's many scripts, those that lack the first key are not parsed."""
        if type(element) is not Element:
            return None
        is_name = keys[0].isascii() and keys[0].isidentifier()
        if is_name and not attribute and (element, "") not in self._json and keys[0] not in element.text:
            return None
        return self.json(element, attribute)

    def texts(self, rule: Rule, element: Element) -> list[str]:
        """What the rule reads at an element, before any cut."""
        if rule.json:
            return self._data_texts(rule, element)
        if rule.attribute:
            return [self._attribute(rule, element) if type(element) is Element else ""]
        if rule.to_pay and (offer := self.offer_at(element)) is not None:
            return [offer if rule.cut and rule.cut.takes_a_part else first_price(offer)]
        if rule.joined or rule.breaks or rule.skip:
            return [text_as_read(rule, element)]
        text = self._texts.get(key := (element, rule.read, rule.omit))
        if text is None:
            text = self._texts[key] = text_as_read(rule, element)
        return [text]

    def _data_texts(self, rule: Rule, element: Element) -> list[str]:
        texts = texts_at(self.json_for(rule.json, element, rule.attribute), rule.json)
        if rule.markup:
            return [(paragraphs_of if rule.breaks else text_of)(parse_fragment(text, "div")) for text in texts]
        return ["\n".join(map(collapse, text.split("\n"))) if rule.breaks else collapse(text) for text in texts]

    def _attribute(self, rule: Rule, element: Element) -> str:
        value = collapse(real_address(element) if rule.image == "real" else element.attr(rule.attribute) or "")
        if rule.image == "largest":
            value = largest_in(value)
        return self.absolute(value) if value and is_address(rule) else value

    def offer_at(self, element: Element) -> str | None:
        if element not in self._offers:
            self._offers[element] = offer_at(element)
        return self._offers[element]

    def read(self, rule: Rule, element: Element) -> list[str]:
        if rule.is_plain and not (rule.to_pay and is_near_struck(element)):
            return [text.replace("\n", " ")] if (text := text_of(element)) else []
        if rule.is_attribute and type(element) is Element:
            return [value] if (value := self._attribute(rule, element)) else []
        return take(rule, self.texts(rule, element))

    def absolute(self, link: str) -> str:
        try:
            return urljoin(self.base, link) if self.base else link
        except ValueError:
            return link


def _by_path(xpath: str, starts: list[Element]) -> list[Element]:
    path: Any = compile_xpath(xpath)
    return [node for start in starts for node in path(start) if type(node) is Element]


def is_address(rule: Rule) -> bool:
    return bool(rule.image) or rule.attribute in LINKS


def take(rule: Rule, texts: list[str]) -> list[str]:
    """The values that a rule's cut leaves of the texts that it read."""
    if rule.breaks:
        return [
            with_breaks(value, text, rule.breaks) for text in texts for value in cuts.apply(rule.cut or Cut(), text)
        ]
    if rule.cut is None:
        return [text.replace("\n", " ") for text in texts if text]
    if len(texts) == 1:  # all but JSON
        return cuts.apply(rule.cut, texts[0])
    return [value for text in texts for value in cuts.apply(rule.cut, text)]
