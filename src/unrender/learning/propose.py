"""From the occurrences of an example's value to every rule that gives it back, each with its output on all scopes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from unrender.learning.cutting import cut_doubt, is_label, list_cuts, value_cuts
from unrender.learning.locate import Spot
from unrender.learning.locators import Locators, Way
from unrender.learning.narrowing import narrowed
from unrender.learning.scopes import Scope
from unrender.learning.wanted import Output, Wanted, names_field
from unrender.learning.witness import Witness
from unrender.page.text import BREAKING, fold
from unrender.page.tree import Element, lineage
from unrender.template.fill import tidy
from unrender.template.model import Cut, Rule
from unrender.template.reader import opening_of, take

_CUTS = 10
_MAX_CUT_TEXT = 3000
_MAX_READ = 80
_MAX_ITEMS = 20_000


@dataclass(slots=True, eq=False)
class Candidate:
    rule: Rule
    doubt: float
    spot: Spot
    way: Way
    outputs: list[Output]
    foreign: list[bool]
    """For each scope, whether what was found there shows signs of being something else."""
    distinct: bool = False


class Source(NamedTuple):
    """A text that holds the value."""

    element: Element
    reading: Rule
    doubt: float


Found = list[tuple[Element, ...]]
"""For each scope, what a locator finds there."""


class Proposer:
    def __init__(self, locators: Locators, wanted: Wanted, name: str, *, many: bool) -> None:
        self.locators = locators
        self.scopes = locators.series.scopes
        self.wanted = wanted
        self.here = self.scopes.index(wanted.scope)
        self.name = name
        self.many = many
        self._taken: dict[tuple[Cut | None, str], list[str]] = {}

    def candidates(self, spot: Spot, doubt: float) -> Iterator[Candidate]:
        sources = [(source, self._readings(source, spot)) for source in self._sources(spot)]
        plans = [(source, readings, self._ways(source, spot)) for source, readings in sources if readings]
        labels = [(way.doubt, way.label) for _, _, ways in plans for way in ways if way.label]
        witness = Witness(self.wanted.scope, spot, min(labels, default=(0, ""))[1], self.scopes)
        for source, readings, ways in plans:
            located = self._distinct_ways(source, readings, ways)
            if located:
                kept = self._distinct_readings(readings, located[0][1])
                for way, found in located:
                    yield from self._combine(way, found, kept, source, witness, doubt)

    def _combine(
        self, way: Way, found: Found, readings: dict[Rule, float], source: Source, witness: Witness, doubt: float
    ) -> Iterator[Candidate]:
        crowded = 0.0 if self.many else sum(len(elements) > 1 for elements in found) / len(found)
        foreign = witness.against(way, source.element, found)
        doubt += source.doubt - 0.3 * names_field(way.label, self.name) + 0.8 * (self.many and way.kind == "position")
        for reading, more in readings.items():
            here = self._output(reading, self.wanted.scope, found[self.here])
            distinct = self.many and self.wanted.repeats(here)
            missed = self.wanted.misses(tuple(dict.fromkeys(here)) if distinct else here)
            if missed is None:
                continue
            outputs = [self._output(reading, *pair) for pair in zip(self.scopes, found, strict=True)]
            outputs = [tuple(dict.fromkeys(output)) for output in outputs] if distinct else outputs
            total = doubt + more + missed + 0.5 * distinct
            rule = replace(reading, find=way.locator)
            if reading.cut is not None and is_label(reading.cut.after):  # the label finds it; the locator matters less
                labelled = Way(way.locator, way.doubt, "label", reading.cut.after)
                total += way.doubt / 3 + 0.1 * crowded
                yield Candidate(rule, total, witness.spot, labelled, outputs, [False] * len(found), distinct)
            else:
                yield Candidate(rule, total + way.doubt + 0.8 * crowded, witness.spot, way, outputs, foreign, distinct)

    def _sources(self, spot: Spot) -> Iterator[Source]:
        scope = self.wanted.scope
        if not spot.shown or spot.outside:
            yield Source(spot.element, spot.reading, 0.0)
            return
        text = inner = scope.texts(spot.reading, spot.element)[0]
        grown = 0
        for level, element in enumerate(lineage(spot.element, scope.node.parent)[:7]):
            outer = scope.texts(spot.reading, element)[0]
            grown += outer != text
            if level and (grown > 1 + self.many or (grown and len(outer) > _MAX_CUT_TEXT and not self.many)):
                break
            # An inline tag may hold only the first of several parts, or be missing where there is no link.
            inline = element.tag not in BREAKING and not element.attr("class") and not self.many
            yield Source(element, spot.reading, 0.02 * level + 0.6 * grown + 0.15 * inline)
            text = outer
        if spot.node.parent == spot.element:
            mixed = scope.texts(Rule(read="own"), spot.element) != [inner]
            yield Source(spot.element, Rule(read="own"), 0.15 if mixed else 0.4)
        for node in [spot.node, *lineage(spot.node, scope.node)[:4]]:
            lead = next((e for e in node.previous_siblings if type(e) is Element and opening_of(e)), None)
            if lead is not None:
                yield Source(lead, Rule(read="tail"), 0.05)
                yield Source(lead, Rule(read="section"), 0.3)
                break

    def _take(self, rule: Rule, texts: list[str]) -> list[str]:
        if rule.cut is None or len(texts) != 1:
            return take(rule, texts)
        values = self._taken.get(key := (rule.cut, texts[0]))
        if values is None:
            values = self._taken[key] = take(rule, texts)
        return values

    def _output(self, rule: Rule, scope: Scope, found: Sequence[Element]) -> Output:
        if self.many:
            items = [value for element in found[:_MAX_ITEMS] for value in self._take(rule, scope.texts(rule, element))]
            return tuple(tidy(items, distinct=False, captions=self.wanted.captions))
        for element in found[:_MAX_READ]:
            if values := self._take(rule, scope.texts(rule, element)):
                return (values[0],)
        return ()

    def _readings(self, source: Source, spot: Spot) -> dict[Rule, float]:
        """The source's reading with each cut that leaves the value, or the first items of the list."""
        texts = self.wanted.scope.texts(source.reading, source.element)
        text = next((text for text in texts if spot.spelling in fold(text)), "")
        cuts = list(value_cuts(text, spot.spelling, delimited=spot.whole))
        if self.many:
            cuts += list_cuts(text, [spot.spelling, *map(fold, self.wanted.texts[1:])])
        kept: dict[Rule, float] = {}
        for cut, doubt in sorted(cuts, key=lambda proposed: proposed[1]):
            rule = replace(source.reading, cut=cut)
            if rule not in kept and [*map(fold, self._take(rule, [text])[:1])] == [spot.spelling]:
                kept[rule] = doubt
        return kept

    def _ways(self, source: Source, spot: Spot) -> list[Way]:
        scope = self.wanted.scope
        if spot.outside:
            return self.locators.outward(source.element, scope)
        if source.reading.read in ("tail", "section"):
            return self.locators.as_label(source.element, scope)
        ways = self.locators.ways(source.element, scope)
        if len(self.wanted.texts) < 2:
            return ways
        folded = set(map(fold, self.wanted.texts))
        narrower = []
        for way in ways[:12]:
            found = scope.find(way.locator)[: 3 * len(folded) + 10]
            items = [e for e in found if fold("".join(scope.texts(source.reading, e))) in folded]
            if len(self.wanted.texts) <= len(items) < len(found):
                locators = narrowed(way.locator, items, [e for e in found if e not in items])
                narrower += [way._replace(locator=locator, doubt=way.doubt + 0.5) for locator in locators]
        return ways + narrower

    def _distinct_ways(self, source: Source, readings: dict[Rule, float], ways: list[Way]) -> list[tuple[Way, Found]]:
        """The ways that can give the example back, less those that find the same as a better one of their kind."""
        searching = source.reading.json or any(r.cut and (r.cut.after or r.cut.before or r.cut.shape) for r in readings)
        distinct: dict[object, tuple[Way, Found]] = {}
        fruitful: dict[tuple[Element, ...], bool] = {}
        for way in sorted(ways, key=lambda way: way.doubt):
            here = self.wanted.scope.find(way.locator)
            if here not in fruitful:
                reached = self.many or source.element in here[: _MAX_READ if searching else 3]
                outputs = (self._output(reading, self.wanted.scope, here) for reading in islice(readings, _CUTS))
                fruitful[here] = reached and any(self.wanted.may_be(output) for output in outputs)
            if fruitful[here]:
                found = [scope.find(way.locator) for scope in self.scopes]
                distinct.setdefault((way.kind, way.portable, *found), (way, found))
        return list(distinct.values())

    def _distinct_readings(self, readings: dict[Rule, float], found: Found) -> dict[Rule, float]:
        """The cuts, tried where the best locator leads: the simplest of those that do alike, and the most fruitful."""
        pairs = list(zip(self.scopes, found, strict=True))
        distinct: dict[tuple[Output, ...], tuple[float, Rule, float]] = {}
        for reading, doubt in islice(readings.items(), 80):
            outputs = tuple(self._output(reading, *pair) for pair in pairs)
            if reading.cut is not None:
                texts = ["\n".join(scope.texts(reading, found[0])) if found else "" for scope, found in pairs]
                doubt += cut_doubt(reading.cut, texts, outputs, self.wanted.texts[0])
            if outputs not in distinct or doubt < distinct[outputs][2]:
                distinct[outputs] = doubt - 2 * sum(map(bool, outputs)) / len(outputs), reading, doubt
        return {reading: doubt for _, reading, doubt in sorted(distinct.values(), key=lambda kept: kept[0])[:_CUTS]}
