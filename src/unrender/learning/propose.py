"""From the occurrences of an example's value to every rule that gives it back, each with its output on all scopes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import countOf
from typing import NamedTuple

from msgspec.structs import replace

from unrender.learning.cutting import cut_doubt, list_cuts, value_cuts
from unrender.learning.labels import Label
from unrender.learning.locate import Spot
from unrender.learning.locators import Locators, Way
from unrender.learning.narrowing import narrowed
from unrender.learning.rank import Candidate, Ranking
from unrender.learning.scopes import Scope
from unrender.learning.vocabulary import vocabulary
from unrender.learning.wanted import Output, Wanted, names_field
from unrender.learning.witness import Signs, Witness
from unrender.page.text import BREAKING, fold, label_key
from unrender.page.tree import Element, lineage
from unrender.template.cuts import label_in
from unrender.template.fill import tidy
from unrender.template.model import Cut, Rule
from unrender.template.reader import opening_of, take

_CUTS = 8
_INTERRUPTED = 3.0
_BACKUP_MARGIN = 0.7
_MAX_CUT_TEXT = 3000
_MAX_READ = 80
_MAX_ITEMS = 20_000


class Source(NamedTuple):
    """A text that holds the value."""

    element: Element
    reading: Rule
    doubt: float


Found = list[tuple[Element, ...]]
"""For each scope, what a locator finds there."""


class Proposer:
    """Hands candidates to the ranking, the least doubtful first, for as long as one could still matter."""

    def __init__(self, locators: Locators, ranking: Ranking, wanted: Wanted, name: str) -> None:
        self.locators = locators
        self.ranking = ranking
        self.scopes = locators.series.scopes
        self.wanted = wanted
        self.here = self.scopes.index(wanted.scope)
        self.name = name
        self.many = ranking.many
        self._values: dict[Rule, dict[Element, list[str]]] = defaultdict(dict)

    def propose(self, spot: Spot, doubt: float) -> None:
        if doubt > self.ranking.limit:
            return
        sources = sorted(self._sources(spot), key=lambda source: source.doubt)
        witness = Witness(self.wanted.scope, spot, self._label(spot, sources), self.scopes, many=self.many)
        for source in sources:
            if doubt + source.doubt <= self.ranking.limit and (readings := self._readings(source, spot)):
                self._at(source, readings, witness, doubt + source.doubt)

    def _label(self, spot: Spot, sources: list[Source]) -> str:
        """The label that names the spot, if one does."""
        labels: list[Label | None] = []
        for source in sources * (spot.shown and not spot.outside):
            if source.reading.read == "tail":
                labels.append(self.locators.labels.own(source.element, self.wanted.scope))
            elif source.doubt < 0.5 and source.reading == spot.reading and source.element != self.wanted.scope.node:
                labels += self.locators.labels.near(source.element, self.wanted.scope)
        named = [(label.doubt, label.name) for label in labels if label and self._names(label, spot)]
        if self.many:  # what recurs with each item is its content, not a label
            named = [pair for pair in named if countOf(self.wanted.scope.node.stripped_strings, pair[1]) < 3]
        if not (spot.whole or named):
            named = [
                (d, label) for rule, d in self._readings(sources[0], spot).items() if (label := label_in(rule.cut))
            ]
        return min(named, default=(0, ""))[1]

    def _names(self, label: Label, spot: Spot) -> bool:
        """Whether a label that names an element also names this value in it."""
        return bool(label.name) and not self.locators.labels.gap(label.holder, spot.place, self.wanted.scope)

    def _at(self, source: Source, readings: dict[Rule, float], witness: Witness, doubt: float) -> None:
        least = min(readings.values())
        labelled = any(label_in(reading.cut) for reading in readings)
        searching = source.reading.json or any(
            r.cut and (r.cut.starts or r.cut.after or r.cut.before or r.cut.shape) for r in readings
        )
        if doubt + least > self.ranking.limit:
            return
        seen: set[object] = set()
        fruitful: dict[tuple[Element, ...], bool] = {}
        for way in self._ways(source, witness.spot):
            if (
                way.label
                and not any(step.column for step in way.locator)
                and label_key(way.label) != label_key(witness.label)
            ):
                way = way._replace(label="", doubt=way.doubt + 0.3)  # it names something around the value
            # A portable rule is kept as a backup even where it cannot win.
            limit = self.ranking.limit + _BACKUP_MARGIN * way.portable
            if doubt + least + (way.doubt / 3 if labelled and len(seen) < 4 else way.doubt) > limit:
                continue
            here = self.wanted.scope.find(way.locator)
            if here not in fruitful:
                reached = source.element in here[: _MAX_ITEMS if self.many else _MAX_READ if searching else 3]
                outputs = (
                    self._outputs(reading, [here], [self.wanted.scope])[0] for reading in islice(readings, _CUTS)
                )
                fruitful[here] = reached and any(map(self.wanted.may_be, outputs))
            if fruitful[here]:
                found = [scope.find(way.locator) for scope in self.scopes]
                if not seen and len(readings) > 1:
                    readings = self._distinct_readings(readings, found, self.ranking.limit - doubt)
                if (key := (way.kind, way.portable, *found)) not in seen:
                    seen.add(key)
                    self._combine(way, found, readings, witness.signs(way, source.element, found), witness.spot, doubt)

    def _combine(
        self, way: Way, found: Found, readings: dict[Rule, float], signs: Signs, spot: Spot, doubt: float
    ) -> None:
        crowded = 0.0 if self.many else sum(len(elements) > 1 for elements in found) / sum(map(bool, found))
        doubt += 0.25 * (self.many and any("sibling::*[1]" in step.xpath for step in way.locator[-1:]))
        if self.many and way.kind == "label" and way.locator[0].css and len(found[self.here]) > 1:
            label = replace(way.locator[0], xpath="")  # what recurs with each item is its content, not a label
            doubt += 1.0 * (len(self.wanted.scope.find((label,))) > 1 and bool(label.label or label.opening))
        doubt += 0.8 * (self.many and way.kind == "position") - 0.4 * names_field(way.label, self.name)
        doubt -= 0.25 * (signs.named and spot.shown and not way.label)
        doubt += _INTERRUPTED * self._interrupted(next(iter(readings)), found)
        for reading, more in readings.items():
            labelled = label_in(reading.cut)
            # A label in the text finds the value, so the locator matters less.
            total = doubt + more + (way.doubt / 3 + 0.1 * crowded if labelled else way.doubt + 0.8 * crowded)
            if total > self.ranking.limit + _BACKUP_MARGIN * way.portable:
                continue
            here = self._outputs(reading, [found[self.here]], [self.wanted.scope])[0]
            distinct = self.many and self.wanted.repeats(here)
            missed = self.wanted.misses(tuple(dict.fromkeys(here)) if distinct else here)
            if missed is not None:
                outputs = self._outputs(reading, found, self.scopes)
                outputs = [tuple(dict.fromkeys(output)) for output in outputs] if distinct else outputs
                rule, total = replace(reading, find=way.locator), total + missed + 0.5 * distinct
                if labelled:
                    named = way._replace(kind="label", label=labelled)
                    sure = Signs([False] * len(found), [1.0] * len(found), signs.located, True)
                    self.ranking.add(Candidate(rule, total, spot, named, outputs, sure, distinct))
                else:
                    self.ranking.add(Candidate(rule, total, spot, way, outputs, signs, distinct))

    def _interrupted(self, reading: Rule, found: Found) -> float:
        """For an element's own text, the share of pages where a link or the like cuts it in more pieces than here."""
        if reading.read != "own":
            return 0.0
        texts = [
            scope.reader.texts(reading, each[0])[0] if each else ""
            for scope, each in zip(self.scopes, found, strict=True)
        ]
        return sum("\n" in text for text in texts) / len(texts) * ("\n" not in texts[self.here])

    def _sources(self, spot: Spot) -> Iterator[Source]:
        scope = self.wanted.scope
        if not spot.shown or spot.outside:
            yield Source(spot.element, spot.reading, 0.0)
            return
        text = inner = scope.reader.texts(spot.reading, spot.element)[0]
        grown = 0
        for level, element in enumerate(lineage(spot.element, scope.node.parent)[:7]):
            if level and len(element.text) > _MAX_CUT_TEXT * (1 + 10 * self.many) + 2 * len(inner):
                break
            outer = scope.reader.texts(spot.reading, element)[0]
            if outer != inner and element.tag in ("body", "html"):
                break
            if (grown := grown + (outer != text)) > 1 + self.many:
                break
            # An inline tag may hold only the first of several parts, or be missing where there is no link.
            inline = element.tag not in BREAKING and not element.attr("class") and not self.many
            yield Source(
                element,
                spot.reading,
                (0.1 if self.many else 0.02) * level + (1.1 if element.tag == "tr" else 0.6) * grown + 0.15 * inline,
            )
            text = outer
        if spot.node.parent == spot.element:
            mixed = scope.reader.texts(Rule(read="own"), spot.element) != [inner]
            yield Source(spot.element, Rule(read="own"), 0.7 if not spot.whole else 0.15 if mixed else 0.4)
        for node in [spot.node, *lineage(spot.node, scope.node)[:4]]:
            lead = next((e for e in node.previous_siblings if type(e) is Element and opening_of(e)), None)
            if lead is not None:
                yield Source(lead, Rule(read="tail"), 0.05)
                yield Source(lead, Rule(read="section"), 0.6 if self.many else 0.3)
                break

    def _outputs(self, reading: Rule, found: Found, scopes: Sequence[Scope]) -> list[Output]:
        known = self._values[reading]
        outputs: list[Output] = []
        for scope, elements in zip(scopes, found, strict=True):
            items: list[str] = []
            for element in elements[: _MAX_ITEMS if self.many else _MAX_READ]:
                if element not in known:
                    known[element] = scope.reader.read(reading, element)
                items += known[element]
                if items and not self.many:
                    break
            outputs.append(
                tuple(tidy(items, distinct=False, captions=self.wanted.captions) if self.many else items[:1])
            )
        return outputs

    def _readings(self, source: Source, spot: Spot) -> dict[Rule, float]:
        """The source's reading with each cut that leaves the value, or the first items of the list."""
        texts = self.wanted.scope.reader.texts(source.reading, source.element)
        text = next((text for text in texts if spot.spelling in fold(text)), "")
        cuts = list(value_cuts(text, spot.spelling, delimited=spot.whole, alone=len(self.scopes) < 3))
        if self.many:
            whole = 1.0 * (source.element.tag == "a" and source.reading.read == "text")  # a link is one item
            cuts += [
                (cut, doubt + whole)
                for cut, doubt in list_cuts(text, [spot.spelling, *map(fold, self.wanted.texts[1:])])
            ]
        kept: dict[Rule, float] = {}
        for cut, doubt in sorted(cuts, key=lambda proposed: proposed[1]):
            rule = replace(source.reading, cut=cut)
            if rule not in kept and [*map(fold, take(rule, [text])[:1])] == [spot.spelling]:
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
            items = [e for e in found if fold("".join(scope.reader.texts(source.reading, e))) in folded]
            if len(self.wanted.texts) <= len(items) < len(found):
                locators = narrowed(way.locator, items, [e for e in found if e not in items])
                narrower += [way._replace(locator=locator, doubt=way.doubt + 0.5) for locator in locators]
        return ways + narrower

    def _distinct_readings(self, readings: dict[Rule, float], found: Found, limit: float) -> dict[Rule, float]:
        """The cuts, tried where the best locator leads: the simplest of those that do alike, and the most fruitful."""
        distinct: dict[tuple[Output, ...], tuple[float, Rule, float]] = {}
        first = next(iter(readings))
        texts = [
            "\n".join(scope.reader.texts(first, elements[0])) if elements else ""
            for scope, elements in zip(self.scopes, found, strict=True)
        ]
        for reading, doubt in islice(readings.items(), 60):
            if distinct and doubt > limit:
                break
            outputs = tuple(self._outputs(reading, found, self.scopes))
            doubt += cut_doubt(reading.cut, texts, outputs, self.wanted.texts[0]) if reading.cut else 0
            if outputs not in distinct or doubt < distinct[outputs][2]:
                distinct[outputs] = doubt - 2 * sum(map(bool, outputs)) / len(outputs), reading, doubt
            if all(outputs):
                limit = min(limit, doubt + 1.2)
        if not self.many and (words := vocabulary(self.wanted.texts[0], texts)):
            # It is closed, so any cut that does the same is better.
            reading = replace(first, cut=Cut(words=words))
            distinct.setdefault(tuple(self._outputs(reading, found, self.scopes)), (-2.0, reading, 0.85))
        kept = sorted(distinct.values(), key=lambda kept: kept[0])[:_CUTS]
        return {reading: doubt for _, reading, doubt in kept}
