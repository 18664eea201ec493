"""Ways from a scope to an element: by a label near it, by its table headers, by its markup."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from unrender.learning.scopes import Scope, Series
from unrender.learning.selectors import POSITION, Selectors, tag_of
from unrender.page.text import HEADINGS, collapse, text_of
from unrender.page.tree import Element, Node, children, lineage, xpath_string
from unrender.template.model import Locator, Step
from unrender.template.reader import opening_of

_MAX_LABEL = 60
_LABELS = 3
_NAMING_TAGS = frozenset({"th", "dt", "label", "legend", "summary"})
_STRESSED = HEADINGS | {"b", "strong"}
_FRAGILE = re.compile(r"[.#]|\[id|^html|@class")
_NAMING_CLASS = re.compile(r"label|key|head|term|caption", re.IGNORECASE)


class Way(NamedTuple):
    locator: Locator
    doubt: float
    kind: Literal["label", "markup", "position"]
    label: str = ""
    """The label that stands right at the element and names it."""

    @property
    def portable(self) -> bool:
        """Whether it rests on no class, id or position, and so may outlive a redesign."""
        queries = " ".join(f"{step.css} {step.above} {step.xpath}" for step in self.locator)
        return self.kind != "position" and not _FRAGILE.search(re.sub(r'"[^"]*"', "", queries))


class Locators:
    def __init__(self, series: Series) -> None:
        self.series = series
        self.selectors = Selectors(series)
        self._ways: dict[tuple[Element, Scope], list[Way]] = {}

    def ways(self, element: Element, scope: Scope) -> list[Way]:
        """Locators that find `element` in `scope`, perhaps among others."""
        if (element, scope) not in self._ways:
            if element == scope.node:
                proposed = [Way((), 0.5, "markup")]
            else:
                proposed = [*self._by_label(element, scope), *self._by_column(element, scope)]
                proposed += self._by_markup(element, scope)
            proposed.sort(key=lambda way: way.doubt)
            self._ways[element, scope] = [
                way for way in proposed if element in scope.find(way.locator) or not way.locator
            ]
        return self._ways[element, scope]

    def as_label(self, element: Element, scope: Scope) -> list[Way]:
        """Locators that find an element that leads the value: by its own text if that is a label."""
        text = opening_of(element)
        place = scope.haystack.places[element]
        doubt = self.label_doubt(scope.haystack.pieces[place], text) if place < len(scope.haystack.pieces) else None
        if doubt is None:
            ways = self._by_markup(element, scope)
            return [way._replace(doubt=way.doubt + 0.8) for way in ways if way.kind == "markup"]
        steps = self.label_steps(element, scope, whole=True)
        return [Way((step,), doubt + more, "label", text if doubt <= 0.5 else "") for step, more in steps]

    def outward(self, element: Element, scope: Scope) -> list[Way]:
        """Locators from a unit to an element before it."""
        ways = list(self._by_column(element, scope))
        for holder in lineage(element)[:3]:
            for css, doubt, _ in self.selectors.names(holder)[:2]:
                doubt = 0.3 if holder.tag in HEADINGS else doubt
                for rest, more in self._within(element, holder)[:2]:
                    ways.append(Way((Step(above=css), *rest), 0.3 + doubt + more, "markup"))
        return [way for way in ways if element in scope.find(way.locator)]

    def _by_markup(self, element: Element, scope: Scope) -> Iterator[Way]:
        for css, doubt, positions in self.selectors.leading(element, scope.node):
            yield Way((Step(css),), doubt, "position" if positions else "markup")
            found = scope.find((Step(css),))
            if not positions and element in found[1:6]:
                yield Way((Step(css, index=found.index(element)),), doubt + 1.5 * POSITION, "position")
            if not positions and found[1:][-1:] == (element,):
                yield Way((Step(css, index=-1),), doubt + 1.5 * POSITION, "position")

    def label_doubt(self, piece: Node, text: str) -> float | None:
        """How much one may doubt that a piece of text is a label; None if it is none."""
        if len(text) > _MAX_LABEL or not any(map(str.isalpha, text)):
            return None
        around = [element for element in lineage(piece)[:4] if opening_of(element) == text]
        tags = {element.tag for element in around}
        share = self.series.showing(text)
        marked = (
            text.endswith((":", "：", "】"))
            or bool(tags & _NAMING_TAGS)
            or any(_NAMING_CLASS.search(element.attr("class") or "") for element in around[:1])
        )
        first_cell = any(e.tag == "td" and e.parent is not None and children(e.parent)[0] == e for e in around)
        link = 0.8 * ("a" in tags and not marked)
        if marked and (share != 0 or text.endswith((":", "：")) or self._among_labels(around)):
            return 0.0
        if share is None:
            return 0.3 + link if first_cell or tags & _STRESSED else None
        if share >= 0.8 or self._among_labels(around):
            return link + (0.1 if first_cell or tags & _STRESSED else 0.5)
        return 1.2 + link - first_cell if share >= 0.3 else None

    def _among_labels(self, around: list[Element]) -> bool:
        """A label that few pages have is known by its like in the neighbouring rows, which most pages have."""
        chain = lineage(around[0])[:5] if around else []
        for depth in range(1, len(chain)):
            path = " > ".join(map(self.selectors.compound, reversed(chain[:depth])))
            first = ":first-child" if chain[0].tag == "td" and depth > 1 else ""
            peers = [peer for peer in chain[depth].select(f":scope > {path}{first}")[:40] if peer != chain[0]]
            if len(peers) >= 2 and not (chain[0].tag == "td" and depth == 1):
                shares = [self.series.showing(opening_of(peer)) or 0 for peer in peers]
                return chain[0].matches(f"*{first}") and sum(share >= 0.5 for share in shares) > len(peers) / 2
        return False

    def _by_label(self, element: Element, scope: Scope) -> Iterator[Way]:
        haystack = scope.haystack
        place = haystack.places[element]
        labels: dict[Node, None] = {}
        for landing in lineage(element, scope.node)[:10]:
            for holder in self._label_holders(landing):
                first = haystack.places.get(holder, len(haystack.pieces))
                if holder == landing and first >= place and (landing != element or len(_pieces(holder)) < 2):
                    continue
                if first >= len(haystack.pieces) or (text := opening_of(holder)) != haystack.pieces[first].data.strip():
                    continue
                piece = haystack.pieces[first]
                if (doubt := self.label_doubt(piece, text)) is None:
                    continue
                labels[piece] = None
                if len(labels) > _LABELS:
                    return
                own = 1 + sum(self.series.showing(more) == self.series.showing(text) for more in _pieces(holder)[1:3])
                between = haystack.pieces[min(first + own, place) : place] if first <= place else []
                gap = sum(any(map(str.isalnum, piece.data)) for piece in between[:50])
                doubt += 0.7 if first > place else min(gap, 1) * 0.6 + min(gap, 10) * 0.05
                named = text if not gap and doubt <= 0.5 else ""
                for locator, more in self._from_label(holder, landing, element, scope):
                    yield Way(locator, doubt + more, "label", named)

    @staticmethod
    def _label_holders(landing: Element) -> Iterator[Element]:
        """Elements whose first text may name what is in `landing`: itself, those before it, and the one after."""
        yield landing
        before = (node for node in landing.previous_siblings if type(node) is Element and opening_of(node))
        nearest = list(islice(before, 40))
        yield from nearest[:2]
        yield from islice((node for node in nearest[2:] if node.tag != landing.tag), 1)
        after = (node for node in landing.next_siblings if type(node) is Element and opening_of(node))
        yield from (node for node in islice(after, 1) if not nearest and node.tag not in _NAMING_TAGS)

    def label_steps(self, holder: Element, scope: Scope, *, whole: bool) -> Iterator[tuple[Step, float]]:
        """Steps that find an element by its text, or by its first piece of text."""
        shares = [self.series.showing(text) or 0 for text in _pieces(holder)]
        whole = whole and len(holder.text) < 4 * _MAX_LABEL and min(shares, default=0) >= max(shares[:1], default=0)
        texts = {"label": collapse(holder.text)} if whole else {"opening": collapse(opening_of(holder))}
        compound = self.selectors.compound(holder)
        around = lineage(holder, scope.node)[1:]
        choices = {compound: 0.0, tag_of(holder): 0.1 * (compound != tag_of(holder))}
        if around and compound == tag_of(holder):
            choices[f"{self.selectors.compound(around[0])} > {compound}"] = 0.02
        named = (name for element in around if (name := self.selectors.names(element)[0]).doubt < 0.6)
        choices |= {f"{name.css} {compound}": 0.05 + 0.1 * rank for rank, name in enumerate(islice(named, 2))}
        for css, doubt in choices.items():
            # Every match has its text read, so a narrower selector is worth a little doubt.
            crowd = min(len(scope.find((Step(css),))), 300) / 1000
            yield Step(css, **texts), doubt + crowd  # type: ignore[arg-type]

    def _from_label(
        self, holder: Element, landing: Element, element: Element, scope: Scope
    ) -> Iterator[tuple[Locator, float]]:
        moves = [("", 0.1)] if holder == landing else _moves(holder, landing)
        starts = list(self.label_steps(holder, scope, whole=False))
        if holder != landing and len(_pieces(holder)) > 1:
            starts = [(step, doubt + 0.1) for step, doubt in starts] + [*self.label_steps(holder, scope, whole=True)]
        for start, doubt in starts:
            for xpath, move in moves:
                step = Step(start.css, start.label, start.opening, xpath)
                for rest, more in self._within(element, landing):
                    yield (step, *rest), doubt + move + more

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
        if table.select_one("[rowspan]") is not None and scope.node.parent == line.parent:
            for rest, inner in self._within(element, cell):
                yield Way((Step(column=column + 1), *rest), 0.7 + inner, "position")
        for headers, doubt in self._headers(grid.above(row, column), scope):
            for start, more in self._rows(line, table, cell, scope):
                for rest, inner in self._within(element, cell):
                    yield Way((*start, Step(column=headers), *rest), doubt + more + inner, "label", headers[-1])

    def _headers(self, above: list[Element], scope: Scope) -> Iterator[tuple[tuple[str, ...], float]]:
        marked = [cell for cell in above if cell.tag == "th" or cell.closest("thead") is not None]
        doubt = 0.0
        if not marked:
            # Plain cells head a column if they are the same on other pages, or a word stands over the first row.
            doubt = 0.4
            marked = [cell for cell in above[:2] if self._is_fixed(cell, scope)]
        texts = tuple(text for cell in marked if 0 < len(text := collapse(text_of(cell))) <= _MAX_LABEL)
        if texts:
            yield texts[-1:], doubt
        if len(texts) > 1:
            yield texts[-2:], doubt - 0.05
        if len(texts) > 2:
            yield texts, doubt

    def _is_fixed(self, cell: Element, scope: Scope) -> bool:
        text = opening_of(cell)
        pages = [*dict.fromkeys(other.reader for other in self.series.scopes if other.reader != scope.reader)][:5]
        showing = sum(text in page.tree.stripped_strings for page in pages)
        return any(map(str.isalpha, text)) and showing * 2 >= len(pages)

    def _rows(self, line: Element, table: Element, cell: Element, scope: Scope) -> Iterator[tuple[Locator, float]]:
        """Where a move to a column may start: the row that is the scope, a row with a name, or the whole table."""
        if scope.node.parent == line.parent:
            yield (), 0.0
        if table not in lineage(cell, scope.node) or scope.node not in cell.ancestors:
            return
        grid = scope.reader.grid(table)
        cells = grid.rows[grid.row_of[line]]
        for name in filter(None, cells[: min(cells.index(cell), 2)]):
            first = scope.haystack.places[name]
            text = opening_of(name)
            if text and (doubt := self.label_doubt(scope.haystack.pieces[first], text)) is not None:
                yield from (((step,), doubt + more - 0.1) for step, more in self.label_steps(name, scope, whole=True))
        tables = [way for way in self.ways(table, scope) if way.kind != "position"]
        for way in sorted(tables, key=lambda way: way.doubt)[:3]:
            yield way.locator, 0.1 + way.doubt / 4
        yield (Step("table"),), 0.4


def _pieces(element: Element) -> list[str]:
    """The first few pieces of an element's text."""
    return list(islice(element.stripped_strings, 9))


def _moves(label: Element, landing: Element) -> list[tuple[str, float]]:
    """Relative paths from a label to its sibling `landing`."""
    assert label.parent is not None
    peers = children(label.parent)
    start, end = peers.index(label), peers.index(landing)
    test = f"[{_is_tag(landing)}]"
    if end < start:
        return [(f"preceding-sibling::*[{start - end}]{test}", 0.0)]
    led = peers[start + 1 : end + 1]
    moves = [(f"following-sibling::*[{len(led)}]{test}", POSITION / 2 * (len(led) > 1))]
    if label.tag != landing.tag or label.attr("class") != landing.attr("class"):
        twin = _is_tag(label)
        if label.tag == landing.tag or any(peer.tag == label.tag for peer in led):
            twin += (
                f" and @class={xpath_string(label.attr('class') or '')}" if label.attr("class") else " and not(@class)"
            )
        section = f"set:leading(following-sibling::*, following-sibling::*[{twin}][1]){test}"
        moves.append((section, 0.15))
        if (count := sum(peer.tag == landing.tag for peer in led)) > 1:
            moves.append((f"{section}[{count}]", POSITION / 2))
    return moves


def _is_tag(element: Element) -> str:
    return (
        f"self::{element.tag}"
        if element.tag.isalnum() and element.tag.isascii()
        else f"name()={xpath_string(element.tag)}"
    )
