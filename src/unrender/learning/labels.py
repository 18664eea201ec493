"""Which texts near an element are labels, and how far each can be trusted to name it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from unrender.learning.examples import Example, names_in, texts_in
from unrender.learning.scopes import Scope
from unrender.learning.selectors import Selectors, tag_of
from unrender.page.text import HEADINGS, collapse, fold, label_key
from unrender.page.tree import Element, Node, lineage
from unrender.template.extents import opening_of
from unrender.template.model import Step

MAX_LABEL = 60
_LABELS = 3
_NAMING_TAGS = frozenset({"th", "dt", "label", "legend", "summary"})
_FRAME = "nav, header, footer, aside"
_STRESSED = HEADINGS | {"b", "strong"}
_NAMING_CLASS = re.compile(r"label|key|head|term|caption", re.IGNORECASE)


class Label(NamedTuple):
    holder: Element
    """The element whose first text it is."""
    landing: Element
    """The holder itself or its sibling, whichever contains the labelled element."""
    doubt: float
    name: str
    """Its text, if it stands right at the element and surely names it."""


class Labels:
    def __init__(self, selectors: Selectors, records: Sequence[Example]) -> None:
        self.values = {fold(text) for record in records for text in texts_in(record)}
        self.names = {label_key(name) for record in records for name in names_in(record)}
        self.selectors = selectors
        self.series = selectors.series
        self._doubts: dict[Node, float | None] = {}
        self._near: dict[tuple[Element, Scope], list[Label]] = {}

    def own(self, element: Element, scope: Scope) -> Label | None:
        """The element as a label of what follows it."""
        pieces, place = scope.haystack.pieces, scope.haystack.places.get(element)
        text = opening_of(element)
        if place is None or place >= len(pieces) or pieces[place].data.strip() != text:
            return None
        if pieces[place] not in self._doubts:
            self._doubts[pieces[place]] = self._doubt(pieces[place], text)
        doubt = self._doubts[pieces[place]]
        return None if doubt is None else Label(element, element, doubt, text if doubt <= 0.5 else "")

    def near(self, element: Element, scope: Scope) -> list[Label]:
        if (element, scope) not in self._near:
            self._near[element, scope] = list(self._around(element, scope))
        return self._near[element, scope]

    def _around(self, element: Element, scope: Scope) -> Iterator[Label]:
        pieces, places = scope.haystack.pieces, scope.haystack.places
        place = places[element]
        seen = set()
        for landing in lineage(element, scope.node)[:10]:
            for holder in _holders(landing):
                if (label := self.own(holder, scope)) is None:
                    continue
                first = places[holder]
                if holder == landing and first >= place and (landing != element or len(first_pieces(holder)) < 2):
                    continue
                share, gap = self.series.showing(pieces[first].data), self.gap(holder, place, scope)
                if share == 0 and (gap or first > place) and not self._is_respelled(pieces[first].data):
                    continue
                seen.add(first)
                if len(seen) > _LABELS:
                    return
                if gap and lineage(pieces[first])[0].closest(_FRAME) not in (None, element.closest(_FRAME)):
                    continue
                trailing = 0.45 if len(first_pieces(landing.parent or landing)) == 2 else 0.7  # as in "3 beds"
                doubt = label.doubt + (trailing if first > place else (0.6 if share else 1.0) * bool(gap) + 0.05 * gap)
                yield Label(holder, landing, doubt, label.name if doubt <= 0.5 else "")

    def _is_respelled(self, text: str) -> bool:
        """Whether a field's name, which no other page has to the letter, is there in another case or number."""
        return label_key(text) in self.names and sum(scope.shows(text) for scope in self.series.scopes) > 1

    def gap(self, holder: Element, place: int, scope: Scope) -> int:
        """How many texts stand between a label and a later place. A label may come in up to three pieces."""
        pieces, first = scope.haystack.pieces, scope.haystack.places[holder]
        share = self.series.showing(pieces[first].data)
        fixed = [bool(share) and self.series.showing(more) == share for more in first_pieces(holder)[1:3]]
        return sum(any(map(str.isalnum, piece.data)) for piece in pieces[first + 1 + sum(fixed) : place][:30])

    def _is_data(self, folded: str, *, unique: bool) -> bool:
        """Whether a text is mostly one of the example's values or, if no other page has it, overlaps one."""
        return any(
            (value in folded and (2 * len(value) > len(folded) or (unique and len(value) > 3)))
            or (unique and folded in value)
            for value in self.values
        )

    def _doubt(self, piece: Node, text: str) -> float | None:
        share = self.series.showing(text)
        if len(text) > MAX_LABEL or not any(map(str.isalpha, text)):
            return None
        if self._is_data(fold(text), unique=share == 0):
            return None
        around = [element for element in lineage(piece)[:4] if opening_of(element) == text]
        tags = {element.tag for element in around}
        if "title" in tags:
            return None
        if label_key(text) in self.names and "a" not in tags:
            return 0.0
        colon = text.endswith((":", "：", "】"))
        marked = colon or tags & _NAMING_TAGS or any(_NAMING_CLASS.search(e.attr("class") or "") for e in around[:1])
        first_cell = any(element.matches("td:first-child") for element in around)
        link = 0.8 * ("a" in tags and not marked)
        if share == 0:  # a label that no other page has may be the example's own data
            return 0.4 * (not marked) + link if self._among_labels(around) else 0.6 if colon else None
        if share is None:  # with no other page, only its form speaks for it
            unproven = 0.0 if colon else 0.2 if marked else 0.4 if first_cell else 0.7 if tags & _STRESSED else None
            return None if unproven is None else unproven + link + any(map(str.isdigit, text)) * (not colon)
        if marked:
            return 0.0
        link += 0.5 * any(map(str.isdigit, text))  # "Results 1 to 20"
        if share >= 0.8 or self._among_labels(around):
            return link + (0.1 if first_cell or tags & _STRESSED else 0.5)
        return 1.2 + link - first_cell if share >= 0.3 else None

    def _among_labels(self, around: list[Element]) -> bool:
        """A label that few pages have is known by its like in the neighbouring rows, which most pages have."""
        chain = lineage(around[0])[:5] if around else []
        is_cell = bool(chain) and chain[0].tag == "td"
        if is_cell and not chain[0].matches(":nth-child(odd)"):
            return False
        for depth in range(1 + is_cell, len(chain)):
            path = " > ".join(map(self.selectors.compound, reversed(chain[:depth]))) + ":first-child" * is_cell
            peers = [peer for peer in chain[depth].select(f":scope > {path}")[:40] if peer != chain[0]]
            if len(peers) >= 2:
                if sum((self.series.showing(opening_of(peer)) or 0) >= 0.5 for peer in peers) > len(peers) / 2:
                    return True
                break
        return bool(chain) and self._is_column_of_labels(chain[:4])

    def _is_column_of_labels(self, chain: list[Element]) -> bool:
        """Whether the pages have several texts at this place, which mostly recur from page to page."""
        place = ":first-child" * chain[0].matches(":first-child")
        css = " > ".join(map(self.selectors.compound, reversed(chain))) + place
        found = [set(map(opening_of, scope.find((Step(css),))[:40])) for scope in self.series.scopes[:12]]
        counts = Counter(text for texts in found for text in texts)
        return max(map(len, found)) > 1 and sum(n for n in counts.values() if n > 1) > 0.7 * counts.total()

    def steps(self, holder: Element, scope: Scope) -> Iterator[tuple[Step, float]]:
        """Steps that find an element by its first piece of text, or by all its text if that is as fixed."""
        shares = [self.series.showing(text) or 0 for text in first_pieces(holder)]
        texts = [("", collapse(opening_of(holder)), 0.0)]
        fixed = min(shares, default=0) >= shares[0] > 0 or (holder.tag in _NAMING_TAGS and not self.series.siblings)
        if len(shares) > 1 and fixed and len(holder.text) < 4 * MAX_LABEL:
            texts.append((collapse(holder.text), "", 0.03))
        compound = self.selectors.compound(holder)
        around = lineage(holder, scope.node)[1:]
        choices = {tag_of(holder): 0.1} | {compound: 0.0}
        if around and compound == tag_of(holder):
            choices[f"{self.selectors.compound(around[0])} > {compound}"] = 0.02
        if holder.matches("td:first-child"):
            choices[f"{compound}:first-child"] = 0.03
        named = (name for element in around if (name := self.selectors.names(element)[0]).doubt < 0.6)
        choices |= {f"{name.css} {compound}": 0.05 + 0.05 * rank for rank, name in enumerate(islice(named, 2))}
        for css, doubt in choices.items():
            # Every match has its text read, so a narrower selector is worth a little doubt.
            crowd = min(len(scope.find((Step(css),))), 100) / 400
            yield from ((Step(css, label, opening), doubt + crowd + more) for label, opening, more in texts)


def first_pieces(element: Node) -> list[str]:
    return list(islice(element.stripped_strings, 9))


def _holders(landing: Element) -> Iterator[Element]:
    """Elements whose first text may name what is in `landing`: itself, those before it, and the one after."""
    yield landing
    before = list(islice((e for e in landing.previous_siblings if type(e) is Element and opening_of(e)), 40))
    yield from before[:2]
    yield from islice((element for element in before[2:] if element.tag != landing.tag), 1)
    after = (node for node in landing.next_siblings if type(node) is Element and opening_of(node))
    yield from (node for node in islice(after, 1) if not before and node.tag not in _NAMING_TAGS)
