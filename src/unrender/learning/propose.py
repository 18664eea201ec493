"""From the occurrences of an example's value to every rule that gives it back, each with its output on all scopes."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from unrender.learning.cutting import is_label, list_cuts, value_cuts
from unrender.learning.locate import Spot
from unrender.learning.locators import Locators, Way
from unrender.learning.narrowing import narrowed
from unrender.learning.scopes import Scope
from unrender.learning.selectors import is_generated
from unrender.page.text import BREAKING, fold, label_key
from unrender.page.tree import Element, classes, lineage
from unrender.template.model import Cut, Rule, Step
from unrender.template.reader import opening_of, take

Output = tuple[str, ...]
"""What a rule gives on one scope; empty for a blank."""

_SPOTS = 8
_CUTS = 14
_MAX_CUT_TEXT = 3000
_MAX_READ = 80
_ASIDE = "nav, footer, aside, select, button, head"
_FRAGILE = re.compile(r"[.#]|\[id|^html|nth-")


@dataclass(slots=True, eq=False)
class Candidate:
    rule: Rule
    doubt: float
    spot: Spot
    kind: str
    outputs: list[Output]
    foreign: list[bool]
    """For each scope, whether what was found lacks the label or the class that the example's value had."""
    portable: bool
    """It rests on no class, id or position."""


class Source(NamedTuple):
    """A text that holds the value."""

    element: Element
    reading: Rule
    doubt: float


class Wanted:
    """An example's value, in each spelling that its page has."""

    def __init__(self, scope: Scope, texts: Sequence[str]) -> None:
        self.scope = scope
        self.texts = list(texts)
        self.spellings = [{spot.spelling for spot in scope.spots(text)} for text in texts]

    def misses(self, output: Output) -> float | None:
        """0 if the output is the value; a doubt if it may be; None if it is not."""
        if len(output) < len(self.texts) or not self.texts:
            return None if output or self.texts else 0.0
        if all(fold(text) in spellings for text, spellings in zip(output, self.spellings, strict=False)):
            return 0.0 if len(output) == len(self.texts) else 2.5  # people give the first few of a long list
        if len(output) == len(self.texts) and sorted(map(fold, output)) == sorted(map(fold, self.texts)):
            return 1.0
        return None


class Proposer:
    def __init__(self, locators: Locators, name: str, *, many: bool) -> None:
        self.locators = locators
        self.scopes = locators.series.scopes
        self.name = label_key(re.sub(r"[\W_]", "", name))
        self.many = many
        self._taken: dict[tuple[Cut | None, str], list[str]] = {}

    def candidates(self, wanted: Wanted, company: Sequence[int], taken: Sequence[Spot]) -> list[Candidate]:
        """`company` are the places of the record's other values, and `taken` spots that other fields have."""
        spots = wanted.scope.spots(wanted.texts[0])
        if len(wanted.texts) > 1:
            company = [spot.place for spot in wanted.scope.haystack.spots(wanted.texts[1])[:50]]
        rated = sorted(((self._spot_doubt(spot, wanted, company, taken), n) for n, spot in enumerate(spots[:400])))
        return [
            candidate
            for doubt, number in rated[:_SPOTS]
            if doubt < rated[0][0] + 3
            for source in self._sources(spots[number], wanted)
            for candidate in self._at(source, spots[number], doubt, wanted)
        ]

    def _is_named(self, text: str) -> bool:
        text = label_key(re.sub(r"[\W_]", "", text))
        return bool(self.name) and (text == self.name or (len(self.name) > 2 and self.name in text))

    def _spot_doubt(self, spot: Spot, wanted: Wanted, company: Sequence[int], taken: Sequence[Spot]) -> float:
        if spot.outside:
            return 0.6 if spot.whole else 1.5
        haystack = wanted.scope.haystack
        shown = not (spot.reading.attribute or spot.reading.json)
        doubt = 0.0 if shown else 0.7
        if not spot.whole:
            size = len(spot.node.text) if shown else 4 * len(spot.spelling)
            doubt += 0.4 + 0.25 * math.log(1 + size / (len(spot.spelling) + 8))
        if shown:
            doubt += 0.6 * (spot.element.closest(_ASIDE) is not None)
            distance = min((abs(spot.place - place) for place in company), default=0)
            doubt += 0.15 * math.log(1 + distance / 3)
            lead = haystack.pieces[spot.place - 1].data if spot.place else ""
            names = [
                lead[:60],
                *(e.attr(a) or "" for e in lineage(spot.element)[:3] for a in ("class", "id", "itemprop")),
            ]
            doubt -= 0.7 * any(map(self._is_named, names))
        return doubt + 1.5 * (spot in taken) + 0.1 * spot.place / (len(haystack.pieces) + 1)

    def _sources(self, spot: Spot, wanted: Wanted) -> Iterator[Source]:
        scope = wanted.scope
        if spot.reading.attribute or spot.reading.json or spot.outside:
            yield Source(spot.element, spot.reading, 0.0)
            return
        chain = lineage(spot.element, scope.node.parent)
        text, grown = scope.texts(spot.reading, spot.element)[0], 0
        for level, element in enumerate(chain[:7]):
            outer = scope.texts(spot.reading, element)[0]
            grown += outer != text
            if level and (grown > 1 + self.many or (grown and len(outer) > _MAX_CUT_TEXT and not self.many)):
                break
            # An inline tag may hold only the first of several parts, or be missing where there is no link.
            inline = element.tag not in BREAKING and not element.attr("class") and not self.many
            yield Source(element, spot.reading, 0.02 * level + 0.5 * grown + 0.15 * inline)
            text = outer
        if spot.node.parent == spot.element and scope.texts(Rule(read="own"), spot.element) != [text]:
            yield Source(spot.element, Rule(read="own"), 0.2)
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
            return tuple([value for element in found for value in self._take(rule, scope.texts(rule, element))])
        for element in found[:_MAX_READ]:
            if values := self._take(rule, scope.texts(rule, element)):
                return (values[0],)
        return ()

    def _readings(self, source: Source, spot: Spot, wanted: Wanted) -> list[tuple[Rule, float]]:
        """The source's reading with each cut that leaves the value, or the first items of the list."""
        texts = wanted.scope.texts(source.reading, source.element)
        text = next((text for text in texts if spot.spelling in fold(text)), "")
        cuts = list(value_cuts(text, spot.spelling))
        if self.many:
            cuts += list_cuts(text, [spot.spelling, *map(fold, wanted.texts[1:])])
        kept: dict[Rule, float] = {}
        for cut, doubt in sorted(cuts, key=lambda proposed: proposed[1]):
            rule = replace(source.reading, cut=cut)
            if rule not in kept and [*map(fold, self._take(rule, [text])[:1])] == [spot.spelling]:
                kept[rule] = doubt
        return list(kept.items())

    def _ways(self, source: Source, spot: Spot, wanted: Wanted) -> list[Way]:
        scope = wanted.scope
        if spot.outside:
            return self.locators.outward(source.element, scope)
        if source.reading.read in ("tail", "section"):
            return self.locators.as_label(source.element, scope)
        ways = self.locators.ways(source.element, scope)
        if self.many and len(wanted.texts) > 1:
            folded = set(map(fold, wanted.texts))
            ways = [*ways]
            for way in sorted(ways, key=lambda way: way.doubt)[:12]:
                found = scope.find(way.locator)[: 3 * len(folded) + 10]
                items = [e for e in found if fold("".join(scope.texts(source.reading, e))) in folded]
                if len(wanted.texts) <= len(items) < len(found):
                    ways += [
                        way._replace(locator=locator, doubt=way.doubt + 0.5)
                        for locator in narrowed(way.locator, items, [e for e in found if e not in items])
                    ]
        return ways

    def _at(self, source: Source, spot: Spot, doubt: float, wanted: Wanted) -> Iterator[Candidate]:
        readings = self._readings(source, spot, wanted)
        if not readings:
            return
        searching = any(rule.cut and (rule.cut.after or rule.cut.before or rule.cut.shape) for rule, _ in readings)
        ways = self._ways(source, spot, wanted)
        label = min(((way.doubt, way.label) for way in ways if way.label), default=(0, ""))[1]
        distinct: dict[object, tuple[Way, list[tuple[Element, ...]]]] = {}
        for way in sorted(ways, key=lambda way: way.doubt):
            here = wanted.scope.find(way.locator)
            if self.many:
                if len(here) > 20 * len(wanted.texts) + 200:
                    continue
            elif source.element not in here[: _MAX_READ if searching or source.reading.json else 3]:
                continue
            if not any(wanted.misses(self._output(r, wanted.scope, here)) is not None for r, _ in readings[:_CUTS]):
                continue
            found = [scope.find(way.locator) for scope in self.scopes]
            distinct.setdefault((way.kind, _is_portable(way), *found), (way, found))
        if not distinct:
            return
        readings = self._distinct_readings(readings, next(iter(distinct.values()))[1])
        for way, found in distinct.values():
            crowded = 0.0 if self.many else sum(len(elements) > 1 for elements in found) / len(found)
            foreign = self._foreign(source.element, label, way, found, crowded)
            for reading, cut_doubt in readings:
                missed = wanted.misses(self._output(reading, wanted.scope, wanted.scope.find(way.locator)))
                if missed is None:
                    continue
                labelled = reading.cut is not None and is_label(reading.cut.after)
                total = doubt + source.doubt + cut_doubt + missed - 0.3 * self._is_named(way.label)
                total += (way.doubt / 3 + 0.1 * crowded) if labelled else (way.doubt + 0.8 * crowded)
                outputs = [self._output(reading, *pair) for pair in zip(self.scopes, found, strict=True)]
                kind = "label" if labelled else way.kind
                yield Candidate(
                    replace(reading, find=way.locator), total, spot, kind, outputs, foreign, _is_portable(way)
                )

    def _distinct_readings(
        self, readings: list[tuple[Rule, float]], found: list[tuple[Element, ...]]
    ) -> list[tuple[Rule, float]]:
        """Of cuts that do the same wherever the best locator leads, the simplest; and of the rest, the most fruitful."""
        distinct: dict[tuple[Output, ...], tuple[Rule, float]] = {}
        for reading, doubt in readings[:80]:
            outputs = tuple(self._output(reading, *pair) for pair in zip(self.scopes, found, strict=True))
            distinct.setdefault(outputs, (reading, doubt))
        ranked = sorted(distinct, key=lambda outputs: distinct[outputs][1] - 2 * sum(map(bool, outputs)) / len(outputs))
        return [distinct[outputs] for outputs in ranked[:_CUTS]]

    def _foreign(
        self, element: Element, label: str, way: Way, found: list[tuple[Element, ...]], crowded: float
    ) -> list[bool]:
        if way.label:
            return [False] * len(found)
        own = {name for name in classes(element) if not is_generated(name)}
        # An element with a name of its own is the same field under any label.
        by_label = label and (way.kind != "markup" or crowded or way.doubt > 0.6)
        return [
            bool(elements)
            and bool(
                (by_label and not (scope.shows(label) or label in scope.reader.tree.stripped_strings))
                or (own and type(elements[0]) is Element and own.isdisjoint(classes(elements[0])))
            )
            for scope, elements in zip(self.scopes, found, strict=True)
        ]


def _is_portable(way: Way) -> bool:
    def fragile(step: Step) -> bool:
        return bool(_FRAGILE.search(re.sub(r'"[^"]*"', "", step.css))) or "@class" in step.xpath

    return way.kind != "position" and not any(map(fragile, way.locator))
