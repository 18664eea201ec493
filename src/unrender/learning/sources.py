"""The texts from which a value may be read, and the cuts that leave just the value."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from unrender.learning.cutting import cut_doubt, list_cuts, value_cuts
from unrender.learning.locate import Spot
from unrender.learning.scopes import Scope
from unrender.learning.vocabulary import vocabulary
from unrender.learning.wanted import Output, Wanted
from unrender.page.text import BREAKING, HEADINGS, fold
from unrender.page.tree import Element, lineage
from unrender.template.extents import opening_of
from unrender.template.fill import tidy
from unrender.template.model import Cut, Rule
from unrender.template.reader import take

MAX_READ = 80
_MAX_CUT_TEXT = 3000
_TRIED_CUTS = 60
_KEPT_CUTS = 8
_INTERRUPTED = 3.0

Found = Sequence[tuple[Element, ...]]
"""For each scope, what a locator finds there."""
Readings = dict[Rule, float]
"""Rules that have no locator yet, with their doubts."""


class Source(NamedTuple):
    """A text that holds the value."""

    element: Element
    reading: Rule
    doubt: float


class Sources:
    def __init__(self, wanted: Wanted, scopes: Sequence[Scope], *, many: bool) -> None:
        self.wanted = wanted
        self.reader = wanted.scope.reader
        self.scopes = scopes
        self.many = many
        self._values: dict[Rule, dict[Element, list[str]]] = defaultdict(dict)

    def at(self, spot: Spot) -> list[Source]:
        """The least doubtful first."""
        if not spot.shown or spot.outside:
            return [Source(spot.element, spot.reading, 0.0)]
        return sorted([*self._around(spot), *self._beside(spot)], key=lambda source: source.doubt)

    def _around(self, spot: Spot) -> Iterator[Source]:
        """The element, those that only wrap it, and the next that holds more."""
        text = inner = self.reader.texts(spot.reading, spot.element)[0]
        grown = 0
        for level, element in enumerate(lineage(spot.element, self.wanted.scope.node.parent)[:7]):
            if level and len(element.text) > _MAX_CUT_TEXT * (10 if self.many else 1) + 2 * len(inner):
                return
            before, text = text, self.reader.texts(spot.reading, element)[0]
            grown += text != before
            if grown > 1 + self.many or (grown and element.tag in ("body", "html")):
                return
            doubt = (0.1 if self.many else 0.02) * level + (1.1 if element.tag == "tr" else 0.6) * grown
            # An inline tag may hold only the first of several parts, or be missing where there is no link.
            inline = element.tag not in BREAKING and not element.attr("class") and not self.many
            yield Source(element, spot.reading, doubt + 0.15 * inline)

    def _beside(self, spot: Spot) -> Iterator[Source]:
        """The element's text without its children's, and what follows the element before the value."""
        if spot.node.parent == spot.element:
            own = Rule(read="own")
            mixed = self.reader.texts(own, spot.element) != self.reader.texts(spot.reading, spot.element)
            yield Source(spot.element, own, 0.7 if not spot.whole else 0.15 if mixed else 0.4)
        nodes = [spot.node, *lineage(spot.node, self.wanted.scope.node)[:4]]
        leads = (e for node in nodes for e in node.previous_siblings if type(e) is Element and opening_of(e))
        for lead in islice(leads, 1):
            line, section = (0.3, 0.05) if lead.tag in HEADINGS else (0.05, 0.3)
            yield Source(lead, Rule(read="tail"), line)
            yield Source(lead, Rule(read="section"), 0.6 if self.many else section)

    def readings(self, source: Source, spot: Spot) -> Readings:
        """The source's reading with each cut that leaves the value, or the first items of the list."""
        texts = self.reader.texts(source.reading, source.element)
        text = next((text for text in texts if spot.spelling in fold(text)), "")
        cuts = list(value_cuts(text, spot.spelling, delimited=spot.whole, alone=len(self.scopes) < 3))
        if self.many:
            link = source.element.tag == "a" and source.reading.read == "text"  # it is one item
            spellings = [spot.spelling, *map(fold, self.wanted.texts[1:])]
            cuts += [(cut, doubt + link) for cut, doubt in list_cuts(text, spellings)]
        kept: Readings = {}
        for cut, doubt in sorted(cuts, key=lambda proposed: proposed[1]):
            rule = replace(source.reading, cut=cut)
            if rule not in kept and [*map(fold, take(rule, [text])[:1])] == [spot.spelling]:
                kept[rule] = doubt
        return kept

    def output(self, reading: Rule, scope: Scope, elements: Sequence[Element]) -> Output:
        known = self._values[reading]
        items: list[str] = []
        for element in elements if self.many else elements[:MAX_READ]:
            if element not in known:
                known[element] = scope.reader.read(reading, element)
            items += known[element]
            if items and not self.many:
                return (items[0],)
        return tuple(tidy(items, distinct=False, captions=self.wanted.captions)) if items else ()

    def outputs(self, reading: Rule, found: Found) -> list[Output]:
        return [self.output(reading, scope, elements) for scope, elements in zip(self.scopes, found, strict=True)]

    def may_give(self, readings: Readings, elements: Sequence[Element]) -> bool:
        """Whether one of the simpler readings gives the example's value from these elements."""
        outputs = (self.output(reading, self.wanted.scope, elements) for reading in islice(readings, _KEPT_CUTS))
        return any(map(self.wanted.may_be, outputs))

    def tried(self, readings: Readings, found: Found, limit: float) -> Readings:
        """The readings, tried on the siblings: the simplest of those that do alike, and of these the most fruitful."""
        first = next(iter(readings))
        pairs = zip(self.scopes, found, strict=True)
        texts = ["\n".join(scope.reader.texts(first, elements[0])) if elements else "" for scope, elements in pairs]
        more = 0.0
        if first.read == "own" and "\n" not in texts[self.scopes.index(self.wanted.scope)]:
            more = _INTERRUPTED * sum("\n" in text for text in texts) / len(texts)  # a link in it would be lost
        distinct: dict[tuple[Output, ...], tuple[Rule, float]] = {}
        for reading, doubt in islice(readings.items(), _TRIED_CUTS):
            if distinct and doubt > limit:
                break
            outputs = tuple(self.outputs(reading, found))
            doubt += cut_doubt(reading.cut, texts, outputs, self.wanted.texts[0]) if reading.cut else 0
            if outputs not in distinct or doubt < distinct[outputs][1]:
                distinct[outputs] = reading, doubt
            if all(outputs):
                limit = min(limit, doubt + 1.2)
        if first.cut and not self.many and (words := vocabulary(self.wanted.texts[0], texts)):
            reading = replace(first, cut=Cut(words=words))  # it is closed, so any cut that does the same is better
            distinct.setdefault(tuple(self.outputs(reading, found)), (reading, 0.85))
        ranked = sorted(distinct, key=lambda outputs: distinct[outputs][1] - 2 * sum(map(bool, outputs)) / len(outputs))
        return {reading: doubt + more for reading, doubt in map(distinct.__getitem__, ranked[:_KEPT_CUTS])}
