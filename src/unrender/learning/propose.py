"""From an occurrence of an example's value to the rules that give it back: each source, by each way, with each cut."""

from functools import cache
from operator import countOf

from msgspec.structs import replace

from unrender.learning.labels import Label
from unrender.learning.locate import Spot
from unrender.learning.locators import Locators, Way
from unrender.learning.narrowing import narrowed
from unrender.learning.rank import Candidate, Ranking
from unrender.learning.sources import MAX_READ, Found, Readings, Source, Sources
from unrender.learning.wanted import Wanted, names_field
from unrender.learning.witness import Signs, Witness
from unrender.page.text import fold, label_key
from unrender.page.tree import Element
from unrender.template.cuts import label_in
from unrender.template.model import Rule

_BACKUP_MARGIN = 0.7
"""A portable rule is worth keeping as a backup even where it cannot win."""


class Proposer:
    """Hands candidates to the ranking, the least doubtful first, for as long as one could still matter."""

    def __init__(self, locators: Locators, ranking: Ranking, wanted: Wanted, name: str) -> None:
        self.locators = locators
        self.ranking = ranking
        self.wanted = wanted
        self.name = name
        self.many = ranking.many
        self.scope = wanted.scope
        self.scopes = locators.series.scopes
        self.here = self.scopes.index(self.scope)
        self.sources = Sources(wanted, self.scopes, many=self.many)

    def propose(self, spot: Spot, doubt: float) -> None:
        if doubt > self.ranking.limit:
            return
        sources = self.sources.at(spot)
        witness = Witness(self.scope, spot, self._label(spot, sources), self.scopes, many=self.many)
        for source in sources:
            if doubt + source.doubt <= self.ranking.limit and (readings := self.sources.readings(source, spot)):
                self._from(source, readings, witness, doubt + source.doubt)

    def _label(self, spot: Spot, sources: list[Source]) -> str:
        """The label that names the spot, if one does: an element beside it, or the words before it."""
        labels: list[Label | None] = []
        for source in sources if spot.shown and not spot.outside else ():
            if source.reading.read == "tail":
                labels.append(self.locators.labels.own(source.element, self.scope))
            elif source.doubt < 0.5 and source.reading == spot.reading and source.element != self.scope.node:
                labels += self.locators.labels.near(source.element, self.scope)
        named = [(label.doubt, label.name) for label in labels if label and label.name and self._leads(label, spot)]
        if not (spot.whole or named):
            readings = self.sources.readings(sources[0], spot).items()
            named = [(doubt, label) for rule, doubt in readings if (label := label_in(rule.cut))]
        return min(named, default=(0, ""))[1]

    def _leads(self, label: Label, spot: Spot) -> bool:
        """Whether a label of an element around the value stands right at the value, and is no part of it."""
        inside = spot.whole and self.scope.haystack.places[label.holder] == spot.place
        recurs = self.many and countOf(self.scope.node.stripped_strings, label.name) > 2
        return not (inside or recurs or self.locators.labels.gap(label.holder, spot.place, self.scope))

    def _from(self, source: Source, readings: Readings, witness: Witness, doubt: float) -> None:
        least = doubt + min(readings.values())
        labelled = any(label_in(reading.cut) for reading in readings)
        reach = None if self.many else MAX_READ if any(map(_searches, readings)) else 3
        seen: set[object] = set()

        @cache
        def is_fruitful(elements: tuple[Element, ...]) -> bool:
            return source.element in elements[:reach] and self.sources.may_give(readings, elements)

        for way in self._ways(source, witness) if least <= self.ranking.limit else ():
            hopeful = least + (way.doubt / 3 if labelled and len(seen) < 4 else way.doubt) <= self._limit(way)
            if hopeful and is_fruitful(self.scope.find(way.locator)):
                found = [scope.find(way.locator) for scope in self.scopes]
                if not seen:
                    readings = self.sources.tried(readings, found, self.ranking.limit - doubt)
                if (key := (way.kind, way.portable, *found)) not in seen:
                    seen.add(key)
                    signs = witness.signs(way, source.element, found)
                    self._combine(way, found, readings, signs, witness.spot, doubt + self._doubt(way, found))

    def _limit(self, way: Way) -> float:
        return self.ranking.limit + _BACKUP_MARGIN * way.portable

    def _ways(self, source: Source, witness: Witness) -> list[Way]:
        if witness.spot.outside:
            return self.locators.outward(source.element, self.scope)
        if source.reading.read in ("tail", "section"):
            ways = self.locators.as_label(source.element, self.scope)
        else:
            ways = self.locators.ways(source.element, self.scope)
            ways = ways + [narrower for way in ways[:12] for narrower in self._narrowed(way, source.reading)]

        def names_another(way: Way) -> bool:
            by_header = any(step.column for step in way.locator)
            return bool(way.label) and not by_header and label_key(way.label) != label_key(witness.label)

        return [way._replace(label="", doubt=way.doubt + 0.4) if names_another(way) else way for way in ways]

    def _narrowed(self, way: Way, reading: Rule) -> list[Way]:
        """The way less what it finds between the example's items."""
        if len(self.wanted.texts) < 2:
            return []
        folded = set(map(fold, self.wanted.texts))
        found = self.scope.find(way.locator)[: 3 * len(folded) + 10]
        items = [element for element in found if fold("".join(self.scope.reader.texts(reading, element))) in folded]
        if not len(self.wanted.texts) <= len(items) < len(found):
            return []
        locators = narrowed(way.locator, items, [element for element in found if element not in items])
        return [way._replace(locator=locator, doubt=way.doubt + 0.5) for locator in locators]

    def _doubt(self, way: Way, found: Found) -> float:
        """What this field adds to a way's own doubt."""
        doubt = -0.4 * names_field(way.label, self.name)
        if self.many and way.locator:
            doubt += 0.8 * (way.kind == "position") + 0.25 * ("sibling::*[1]" in way.locator[-1].xpath)
            label = replace(way.locator[0], xpath="")
            if (label.label or label.opening) and len(found[self.here]) > 1 and len(self.scope.find((label,))) > 1:
                doubt += 1.0  # what recurs with each item is its content, not a label
        return doubt

    def _combine(self, way: Way, found: Found, readings: Readings, signs: Signs, spot: Spot, doubt: float) -> None:
        crowded = 0.0 if self.many else sum(len(elements) > 1 for elements in found) / sum(map(bool, found))
        doubt -= 0.25 * (signs.named and spot.shown and not way.label)
        for reading, more in readings.items():
            # A label in the text finds the value, so the locator matters less.
            label = label_in(reading.cut)
            total = doubt + more + (way.doubt / 3 + 0.1 * crowded if label else way.doubt + 0.8 * crowded)
            if total > self._limit(way):
                continue
            here = self.sources.output(reading, self.scope, found[self.here])
            distinct = self.many and self.wanted.repeats(here)
            if (missed := 0.5 if distinct else self.wanted.misses(here)) is None:
                continue
            outputs = self.sources.outputs(reading, found)
            candidate = Candidate(
                replace(reading, find=way.locator), total + missed, spot, way, outputs, signs, distinct
            )
            if distinct:
                candidate.outputs = [tuple(dict.fromkeys(output)) for output in outputs]
            if label:
                candidate.way = way._replace(kind="label", label=label)
                candidate.signs = Signs([False] * len(found), [1.0] * len(found), signs.located, True)
            self.ranking.add(candidate)


def _searches(reading: Rule) -> bool:
    """Whether a reading gives nothing at most elements, so that a locator may find many."""
    cut = reading.cut
    return bool(reading.json or (cut and (cut.starts or cut.after or cut.before or cut.shape)))
