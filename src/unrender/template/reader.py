"""Running rules on one page. The tree is searched by native queries; Python sees only what they find."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any
from urllib.parse import urljoin

import msgspec

from unrender.page import Page
from unrender.page.grid import Grid
from unrender.page.text import BREAKING, GLOSSES, HEADINGS, collapse, label_key, text_of, text_of_run
from unrender.page.tree import Element, Node, Text, compile_xpath, lineage
from unrender.template import cuts
from unrender.template.model import Locator, Reading, Rule, Step

LINKS = frozenset({"href", "src", "action", "poster", "cite", "data-src", "data-href", "data-original"})
_BETWEEN = " |:：·•"  # what is left of the marks between a text and its neighbouring elements
_decode_json = msgspec.json.Decoder(float_hook=str).decode  # 12.50 keeps its spelling


def opening_of(element: Node) -> str:
    return next(element.stripped_strings, "")


def _is_twin(node: Element, label: Element) -> bool:
    if label.tag in HEADINGS:
        return node.tag in HEADINGS and node.tag <= label.tag
    return node.tag == label.tag and node.attr("class") == label.attr("class")


def following(label: Element, *, same_line: bool) -> list[Node]:
    """The nodes that a label leads: those up to its next twin, and with `same_line` up to a line break."""
    run: list[Node] = []
    for node in label.next_siblings:
        if type(node) is Element and (_is_twin(node, label) or (same_line and node.tag in BREAKING)):
            break
        run.append(node)
    return run


def _own_text(element: Element) -> str:
    pieces = [collapse(node.data).strip(_BETWEEN) for node in element.children if type(node) is Text]
    return "\n".join(filter(None, pieces))


_READINGS: dict[Reading, Callable[[Element], str]] = {
    "text": text_of,
    "own": _own_text,
    "tail": lambda label: text_of_run(following(label, same_line=True)).lstrip(":： "),
    "section": lambda label: text_of_run(following(label, same_line=False)).lstrip(":： \n"),
    "unglossed": lambda element: text_of(copy(element).remove(GLOSSES) if element.select_one(GLOSSES) else element),
}


def json_values(data: Any, keys: Sequence[str]) -> Iterator[str]:
    if isinstance(data, list):
        for item in data:
            yield from json_values(item, keys)
    elif isinstance(data, dict):
        if keys and keys[0].startswith("@type="):
            if keys[0].removeprefix("@type=") in json_values(data.get("@type"), ()):
                yield from json_values(data, keys[1:])
        elif keys:
            yield from json_values(data.get(keys[0]), keys[1:])
    elif not keys and data is not None:
        yield str(data).lower() if isinstance(data, bool) else str(data)


class Reader:
    """Reads one page, and remembers what several rules share: labels, texts, table grids and embedded JSON."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.tree = page.tree
        self._labels: dict[tuple[Node, str, bool], tuple[list[Element], list[str], list[str]]] = {}
        self._texts: dict[tuple[Element, Reading], str] = {}
        self._grids: dict[Element, Grid] = {}
        self._row: tuple[Node | None, Grid | None, Element | None] = None, None, None
        self._json: dict[Element, Any] = {}
        self._above: dict[str, dict[Element, Element | None]] = {}
        self.origins: dict[Element, Element] = {}
        """For each unit that is a copy, where on the page it begins."""

    def values(self, rule: Rule, scope: Node) -> list[str]:
        """Every value that the rule finds."""
        return [value for element in self.find(rule.find, scope) for value in self.read(rule, element)]

    def value(self, rule: Rule, scope: Node) -> str | None:
        """The first value that the rule finds."""
        if rule.selector:  # most rules, and the search can end at the first match
            if (element := scope.select_one(rule.selector)) is None:
                return None
            if found := self.read(rule, element):
                return found[0]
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
        if step.label or step.opening:
            found = self._labelled(step, start)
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

    def _labelled(self, step: Step, start: Any) -> list[Element]:
        """The elements that bear the label to the letter or, if none does, in another case, width or number."""
        cached = self._labels.get(key := (start, step.css, not step.label))
        if cached is None:
            elements = start.select(step.css) if step.css else [start]
            if step.label:
                texts = [element.text.strip() for element in elements]
            else:
                texts = [next(element.stripped_strings, "") for element in elements]
            cached = self._labels[key] = elements, texts, []
        elements, texts, keys = cached
        if (wanted := step.label or step.opening) not in texts:
            keys += () if keys else map(label_key, texts)
            wanted, texts = label_key(wanted), keys
        if (count := texts.count(wanted)) < 2:
            return [elements[texts.index(wanted)]] if count else []
        return [element for element, text in zip(elements, texts, strict=True) if text == wanted]

    def _nearest_above(self, element: Element, css: str) -> Element | None:
        if css not in self._above:  # one pass for all records, where a path backwards would take one for each
            matches, last = set(self.tree.select(css)), None
            self._above[css] = {each: (last := each if each in matches else last) for each in self.tree.iter_elements()}
        return self._above[css].get(self.origin(element))

    def release(self, unit: Element) -> None:
        """Let go of a copied unit that has been read, so that a long list is not held twice."""
        if self.origins.pop(unit, None) is not None:
            self._texts.clear()
            self._labels.clear()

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

    def json(self, script: Element) -> Any:
        if script not in self._json:
            try:
                self._json[script] = _decode_json(script.text.replace("\n", " ").replace("\t", " "))
            except (msgspec.DecodeError, RecursionError):
                self._json[script] = None
        return self._json[script]

    def texts(self, rule: Rule, element: Element) -> list[str]:
        """What the rule reads at an element, before any cut."""
        if rule.attribute:
            value = collapse(element.attr(rule.attribute) or "") if type(element) is Element else ""
            return [self.absolute(value) if value and rule.attribute in LINKS else value]
        if rule.json:
            return list(map(collapse, json_values(self.json(element), rule.json)))
        text = self._texts.get(key := (element, rule.read))
        if text is None:
            text = self._texts[key] = _READINGS[rule.read](element)
        return [text]

    def read(self, rule: Rule, element: Element) -> list[str]:
        if rule.is_plain:
            return [text.replace("\n", " ")] if (text := text_of(element)) else []
        return take(rule, self.texts(rule, element))

    def absolute(self, link: str) -> str:
        try:
            return urljoin(self.page.base, link) if self.page.base else link
        except ValueError:
            return link


def take(rule: Rule, texts: list[str]) -> list[str]:
    """The values that a rule's cut leaves of the texts that it read."""
    if rule.cut is None:
        return [text.replace("\n", " ") for text in texts if text]
    return [value for text in texts for value in cuts.apply(rule.cut, text)]
