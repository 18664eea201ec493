"""Running rules on one page. The tree is searched by native queries; Python sees only what they find."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from unrender.page import Page
from unrender.page.data import data_of, texts_at
from unrender.page.grid import Grid
from unrender.page.images import largest_in, real_address
from unrender.page.names import name_of
from unrender.page.prices import first_price, is_near_struck, offer_at
from unrender.page.prose import paragraphs_of
from unrender.page.scripts import data_in
from unrender.page.text import collapse, label_key, text_of
from unrender.page.tree import Element, Node, compile_xpath, lineage, parse_fragment
from unrender.page.view import View
from unrender.template import cuts
from unrender.template.extents import Label, inline_labels, led_by, opening_of
from unrender.template.model import Cut, Locator, Reading, Rule, Step
from unrender.template.readings import text_as_read, with_breaks

LINKS = frozenset({"href", "src", "action", "poster", "cite", "data-src", "data-href", "data-original"})


class _LabelIndex:
    """The texts of some elements, read once for all the labels that are sought among them."""

    def __init__(self, elements: list[Element], kind: str) -> None:
        self._bearers: Sequence[Element | Label] = elements
        if kind == "label":
            self._texts = [element.text.strip() for element in elements]
        elif kind == "opening":
            self._texts = list(map(opening_of, elements))
        else:
            self._bearers = labels = [label for element in elements for label in inline_labels(element)]
            self._texts = [label.name.text if label.name else "" for label in labels]
        self._places: dict[Callable[[str], str], dict[str, list[int]]] = {}

    def bearing(self, text: str, *, exact: bool) -> list[Label]:
        if self._texts.count(text) == 1:
            places = [self._texts.index(text)]
        else:
            places = self._by(collapse if exact or text in self._texts else label_key, text)
        bearers = [self._bearers[place] for place in places]
        return [bearer if isinstance(bearer, Label) else Label(bearer) for bearer in bearers]

    def _by(self, key: Callable[[str], str], text: str) -> list[int]:
        if key not in self._places:
            places = self._places[key] = {}
            for place, each in enumerate(self._texts):
                places.setdefault(key(each), []).append(place)
        return self._places[key].get(key(text), [])


class Reader:
    """Reads one page, and remembers what several rules share: labels, texts, table grids and embedded JSON."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.tree = page.tree
        self._labels: dict[tuple[Node, str, str], _LabelIndex] = {}
        self._texts: dict[tuple[Element, Reading, str], str] = {}
        self._grids: dict[Element, Grid] = {}
        self._row: tuple[Node | None, Grid | None, Element | None] = None, None, None
        self._json: dict[tuple[Element, str], Any] = {}
        self._offers: dict[Element, str] = {}
        self._above: dict[tuple[str, str], dict[Element, Element | None]] = {}
        self.origins: dict[Element, Element] = {}
        """For each unit or value that is a copy, where on the page it begins."""

    @cached_property
    def view(self) -> View:
        """The page flattened. Rules do without it; learning and the cascade share this one."""
        return View(self.tree)

    def values(self, rule: Rule, scope: Node) -> list[str]:
        """Every value that the rule finds."""
        found = [value for element in self.find(rule.find, scope) for value in self.read(rule, element)]
        return [(rule.breaks or " ").join(found)] if rule.joined and found else found

    def value(self, rule: Rule, scope: Node) -> str | None:
        """The first value that the rule finds."""
        if rule.selector:  # most rules, and the search can end at the first match
            if (element := scope.select_one(rule.selector)) is None:
                return None
            if found := self.read(rule, element):
                return found[0]
        elif rule.joined:
            return next(iter(self.values(rule, scope)), None)
        for element in self.find(rule.find, scope):
            if found := self.read(rule, element):
                return found[0]
        return None

    def find(self, locator: Locator, scope: Node) -> list[Element]:
        found: list[Any] = [scope]
        for step in locator:
            found = self.move(step, found[0]) if len(found) == 1 else self.advance(step, found)
        return found

    def advance(self, step: Step, starts: Sequence[Node]) -> list[Element]:
        return list(dict.fromkeys([element for start in starts for element in self.move(step, start)]))

    def move(self, step: Step, start: Any) -> list[Element]:
        if step.wording or step.extent or step.under:
            found = self._by_labels(step, start)
        else:
            found = start.select(step.css) if step.css else [start]
        if step.xpath:
            path: Any = compile_xpath(step.xpath)
            found = [node for element in found for node in path(element) if type(node) is Element]
        if step.column:
            found = [cell for element in found for cell in self._cells(element, step.column)]
        if step.above:
            found = [match for element in found if (match := self._nearest_above(element, step.above))]
        if step.index is not None:
            return [found[step.index]] if -len(found) <= step.index < len(found) else []
        return found

    def _by_labels(self, step: Step, start: Any) -> list[Element]:
        labels = self.labels(step, start)
        if step.extent:
            return [self.holding(nodes, label) for label in labels if (nodes := led_by(label, step.extent))]
        return list(dict.fromkeys([label.element for label in labels]))

    def labels(self, step: Step, start: Any) -> list[Label]:
        """The labels that bear the step's text to the letter or, if none does, in another case, width or number."""
        if not (wanted := step.wording):
            found = list(map(Label, start.select(step.css) if step.css else [start]))
        else:
            kind = "label" if step.label else "opening" if step.opening else "name"
            index = self._labels.get(key := (start, step.css, kind))
            if index is None:
                index = self._labels[key] = _LabelIndex(start.select(step.css) if step.css else [start], kind)
            found = index.bearing(wanted, exact=step.exact)
        if step.under:
            css, heading = step.under[0], label_key(step.under[1])
            headings = [label_key(self.heading_over(label.element, css, step.css or "*")) for label in found]
            found = [label for label, over in zip(found, headings, strict=True) if over == heading]
        return found

    def holding(self, nodes: list[Node], label: Label) -> Element:
        """An element that holds a label's value: the value's own, or else a new one with copies of its nodes."""
        if len(nodes) == 1 and type(nodes[0]) is Element:
            return nodes[0]
        holder = lineage(label.node.parent or label.node)[0]
        value = Element("pre" if holder.closest("pre") else "div", None, map(copy, nodes))
        self.origins[value] = holder
        return value

    def heading_over(self, element: Element, css: str, among: str) -> str:
        """The name of the last match of `css` before an element that matches `among`."""
        heading = self._nearest_above(element, css, among)
        return name_of(text_of(heading)) if heading else ""

    def _nearest_above(self, element: Element, css: str, among: str = "*") -> Element | None:
        if (key := (css, among)) not in self._above:  # one pass for all, where a path backwards would take one for each
            matches, last = set(self.tree.select(css)), None
            in_order = self.tree.select(f"{css}, {among}")
            self._above[key] = {each: (last := each if each in matches else last) for each in in_order}
        return self._above[key].get(self.origin(element))

    def release(self, unit: Element) -> None:
        """Let go of a copied unit that has been read, so that a long list is not held twice."""
        if self.origins.pop(unit, None) is not None:
            self._texts.clear()
            self._labels.clear()
            self._offers.clear()
            self._json.pop((unit, ""), None)

    def origin(self, element: Element) -> Element:
        """The element itself or, if it is part of a copied unit, where that begins on the page."""
        while (root := lineage(element)[-1]) in self.origins:
            element = self.origins[root]
        return element

    def grid(self, table: Element) -> Grid:
        if table not in self._grids:
            self._grids[table] = Grid(table)
        return self._grids[table]

    def _cells(self, start: Node, headers: tuple[str, ...] | int) -> list[Element]:
        if start != self._row[0]:  # a record's fields all start from its row
            line = start.closest("tr, table")
            table = line and line.closest("table")
            self._row = start, self.grid(table) if table else None, None if line == table else line
        _, grid, line = self._row
        if grid is None:
            return []
        if (place := (headers - 1, 0) if isinstance(headers, int) else grid.column(headers)) is None:
            return []
        column, first = place
        rows = range(first, len(grid.lines)) if line is None else (grid.row_of.get(line, -1),)
        return [cell for row in rows if row >= first and (cell := grid.value(row, column))]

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
        if rule.to_pay and (offer := self._offer_at(element)):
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

    def _offer_at(self, element: Element) -> str:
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
            return urljoin(self.page.base, link) if self.page.base else link
        except ValueError:
            return link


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
