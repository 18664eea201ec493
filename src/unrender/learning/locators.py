"""Ways from a scope to an element: by a label near it, by its table headers, by its markup."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from unrender.learning.examples import Example
from unrender.learning.labels import MAX_LABEL, Label, Labels
from unrender.learning.scopes import Scope, Series
from unrender.learning.selectors import POSITION, Selectors, tag_of
from unrender.page.text import HEADINGS, collapse, text_of
from unrender.page.tree import Element, children, lineage, xpath_string
from unrender.template.extents import opening_of
from unrender.template.model import Locator, Step

_FRAGILE = re.compile(r"[.#]|\[id|^html|@class")
_QUOTED = re.compile(r'"[^"]*"')


class Way(NamedTuple):
    locator: Locator
    doubt: float
    kind: Literal["label", "markup", "position"]
    label: str = ""
    """The label that stands right at the element and names it."""

    @property
    def portable(self) -> bool:
        """Whether it rests on no class, id or position, and so may outlive a redesign."""
        queries = (step.css + step.above + step.xpath for step in self.locator)
        return self.kind != "position" and not any(_FRAGILE.search(_QUOTED.sub("", query)) for query in queries)


class Locators:
    def __init__(self, series: Series, records: Sequence[Example]) -> None:
        self.series = series
        self.selectors = Selectors(series)
        self.labels = Labels(self.selectors, records)
        self._ways: dict[tuple[Element, Scope], list[Way]] = {}

    def ways(self, element: Element, scope: Scope) -> list[Way]:
        """Locators that should find `element` in `scope`, perhaps among others; the least doubtful first."""
        if element == scope.node:
            return [Way((), 0.5, "markup")]
        if (element, scope) not in self._ways:
            proposed = [*self._by_markup(element, scope), *self._by_column(element, scope)]
            if element.closest("head, script") is None:
                proposed += [
                    way for label in self.labels.near(element, scope) for way in self._from(label, element, scope)
                ]
            self._ways[element, scope] = sorted(proposed, key=lambda way: way.doubt)
        return self._ways[element, scope]

    def as_label(self, element: Element, scope: Scope) -> list[Way]:
        """Locators that find an element that leads the value: by its own text if that is a label."""
        if label := self.labels.own(element, scope):
            steps = self.labels.steps(element, scope)
            ways = [Way((step,), label.doubt + more, "label", label.name) for step, more in steps]
        else:
            ways = [
                way._replace(doubt=way.doubt + 0.8) for way in self._by_markup(element, scope) if way.kind == "markup"
            ]
        return sorted(ways, key=lambda way: way.doubt)

    def outward(self, element: Element, scope: Scope) -> list[Way]:
        """Locators from a unit to an element before it."""
        ways = list(self._by_column(element, scope))
        for holder in lineage(element)[:3]:
            for css, doubt, _ in self.selectors.names(holder)[:2]:
                for rest, more in self._within(element, holder)[:2]:
                    total = 0.3 + more + (0.3 if holder.tag in HEADINGS else doubt)
                    ways.append(Way((Step(above=css), *rest), total, "markup"))
        return sorted(ways, key=lambda way: way.doubt)

    def _by_markup(self, element: Element, scope: Scope) -> Iterator[Way]:
        for css, doubt, positions in self.selectors.leading(element, scope.node):
            yield Way((Step(css),), doubt, "position" if positions else "markup")
            found = () if positions or doubt > 1 else scope.find((Step(css),))
            if element in found[1:6]:
                yield Way((Step(css, index=found.index(element)),), doubt + 1.7 * POSITION, "position")
            if len(found) > 1 and found[-1] == element:
                yield Way((Step(css, index=-1),), doubt + 1.7 * POSITION, "position")

    def _from(self, label: Label, element: Element, scope: Scope) -> Iterator[Way]:
        moves = [("", 0.1)] if label.holder == label.landing else _moves(label.holder, label.landing)
        inward = self._within(element, label.landing)
        for start, doubt in self.labels.steps(label.holder, scope):
            for xpath, move in moves:
                step = replace(start, xpath=xpath)
                for rest, more in inward:
                    yield Way((step, *rest), label.doubt + doubt + move + more, "label", label.name)

    def _within(self, element: Element, landing: Element) -> list[tuple[Locator, float]]:
        if element == landing:
            return [((), 0.0)]
        selectors = self.selectors.leading(element, landing)
        plain = [selector for selector in selectors if not selector.positions]
        counted = [selector for selector in selectors if selector.positions]
        bare = [selector for selector in plain if selector.css == tag_of(element)]
        chosen = dict.fromkeys(plain[:3] + bare + counted[:4])
        return [((Step(css),), 0.1 + doubt / 4 + 0.3 * positions) for css, doubt, positions in chosen]

    def _by_column(self, element: Element, scope: Scope) -> Iterator[Way]:
        cell = element.closest("td, th")
        line = cell and cell.parent
        table = line and line.closest("table")
        if not (cell and type(line) is Element and table):
            return
        grid = scope.reader.grid(table)
        if (row := grid.row_of.get(line)) is None or cell not in grid.rows[row]:
            return
        column = grid.rows[row].index(cell)
        is_row = type(scope.node) is Element and scope.node.tag == "tr" and scope.node.closest("table") == table
        if is_row and table.select_one("[rowspan]") is not None:
            for rest, inner in self._within(element, cell):
                yield Way((Step(column=column + 1), *rest), 0.7 + inner, "position")
        for headers, doubt in self._headers(grid.above(row, column), scope):
            starts: Iterator[tuple[Locator, float]] = (
                iter([((), 0.0)]) if is_row else self._rows(line, table, cell, scope)
            )
            for start, more in starts:
                for rest, inner in self._within(element, cell):
                    yield Way((*start, Step(column=headers), *rest), doubt + more + inner, "label", headers[-1])

    def _headers(self, above: list[Element], scope: Scope) -> Iterator[tuple[tuple[str, ...], float]]:
        marked = [cell for cell in above if cell.tag == "th" or cell.closest("thead") is not None]
        doubt = 0.0 if marked else 0.4
        # Plain cells head a column if other pages have them too.
        marked = marked or [cell for cell in above[:2] if self._is_fixed(cell, scope)]
        texts = tuple(text for cell in marked if 0 < len(text := collapse(text_of(cell))) <= MAX_LABEL)
        if texts:
            yield texts[-1:], doubt
        if len(texts) > 1:
            yield texts[-2:], doubt - 0.05
        if len(texts) > 2:
            yield texts, doubt

    def _is_fixed(self, cell: Element, scope: Scope) -> bool:
        text = opening_of(cell)
        pages = [*dict.fromkeys(other.page for other in self.series.scopes if other.page != scope.page)][:5]
        return any(map(str.isalpha, text)) and 2 * sum(text in page.strings for page in pages) > len(pages) - 0.5 * (
            not pages
        )

    def _rows(self, line: Element, table: Element, cell: Element, scope: Scope) -> Iterator[tuple[Locator, float]]:
        """Where a move to a column may start: a row with a name, or the whole table."""
        if scope.node not in table.ancestors:
            return
        grid = scope.reader.grid(table)
        cells = grid.rows[grid.row_of[line]]
        for name in filter(None, cells[: min(cells.index(cell), 2)]):
            if label := self.labels.own(name, scope):
                yield from (((step,), label.doubt + more - 0.1) for step, more in self.labels.steps(name, scope))
        for css, doubt, _ in [each for each in self.selectors.leading(table, scope.node) if not each.positions][:3]:
            yield (Step(css),), 0.1 + doubt / 4
        yield (Step("table"),), 0.5


def _moves(label: Element, landing: Element) -> list[tuple[str, float]]:
    """Relative paths from a label to its sibling `landing`."""
    assert label.parent is not None
    peers = children(label.parent)
    start, end = peers.index(label), peers.index(landing)
    test = f"[{_is_tag(landing)}]"
    counting = POSITION / 2 * math.log2(abs(end - start))
    if end < start:
        return [(f"preceding-sibling::*[{start - end}]{test}", counting)]
    led = peers[start + 1 : end + 1]
    moves = [(f"following-sibling::*[{len(led)}]{test}", counting)]
    if label.tag != landing.tag or label.attr("class") != landing.attr("class"):
        twin = _is_tag(label)
        if any(peer.tag == label.tag for peer in led):
            twin += f" and @class={xpath_string(name)}" if (name := label.attr("class")) else " and not(@class)"
        section = f"set:leading(following-sibling::*, following-sibling::*[{twin}][1]){test}"
        moves.append((section, 0.15))
        if (count := sum(peer.tag == landing.tag for peer in led)) > 1:
            moves.append((f"{section}[{count}]", POSITION / 2 * math.log2(count)))
    return moves


def _is_tag(element: Element) -> str:
    plain = element.tag.isalnum() and element.tag.isascii()
    return f"self::{element.tag}" if plain else f"name()={xpath_string(element.tag)}"
