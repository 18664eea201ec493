"""Candidate rules for one field: from each mention of an example's value, by each route, with each cut."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from msgspec.structs import replace

from unrender.induction.features.mentions import (
    blank_features,
    cut_features,
    mention_features,
    route_features,
    way_features,
)
from unrender.induction.fields.cutting import CutSearch, RankedCut
from unrender.induction.fields.locators import LONGEST_LABEL, Locators, Way, counts_siblings
from unrender.induction.fields.routes import Route, Routes, reads_less
from unrender.induction.fields.synonyms import Synonym, synonyms
from unrender.induction.fields.targets import FieldTask, Output
from unrender.induction.fields.trials import Outcome, Outputs, Trials
from unrender.induction.locating.mentions import Mention
from unrender.induction.locating.scopes import Found, Sample, Scope
from unrender.induction.locating.spelling import fold_again
from unrender.page.text import fold
from unrender.page.tree import Element
from unrender.template.model import Rule

_MENTIONS_OF_A_KIND = 2
_SPARE_MENTIONS = 2
_MENTIONS_LOOKED_AT = 400
_ROUTES_COMPARED = 4
_SHORT_CONTEXT = 40
_NAMES_FIELD = 0.5
"""A text that is nearer than this to the field's name in meaning names it."""


class Breadth(NamedTuple):
    """How much a search tries."""

    is_plain: bool
    """It reads no wider text than it must, and cuts no text that is the value as it stands."""
    mentions: int
    matches: int
    """The most elements that the locator of a single value may find on the example."""
    routes_alike: int
    """How many routes of one kind it tries, to one box."""
    cuts: int
    minor_cuts: int
    """Of a text that is wider than need be, or that must be cut although the value also stands alone."""


NARROW = Breadth(is_plain=True, mentions=5, matches=8, routes_alike=3, cuts=4, minor_cuts=1)
WIDE = Breadth(is_plain=False, mentions=8, matches=24, routes_alike=8, cuts=8, minor_cuts=3)


class Context(NamedTuple):
    """What an example's record says besides the field in hand."""

    locators: Locators
    places: Sequence[int]
    """The pieces at which its values stand, of those that stand only once."""
    values: set[str]
    """Folded."""


@dataclass(slots=True, eq=False)
class Candidate:
    rule: Rule
    example: int
    mention: int
    """The number of the mention among the example's mentions of the value."""
    start: int
    """The piece at which that begins."""
    outcome: Outcome
    form: dict[str, float]
    """The features that do not depend on the outputs."""
    synonym: Synonym | None = None
    weight: float = 0.0
    """The judge's odds for it, as a share of those of all the candidates from its example."""

    @property
    def outputs(self) -> list[Output]:
        return self.outcome.outputs


def leader_of(candidates: Sequence[Candidate]) -> Candidate:
    return max(candidates, key=lambda candidate: candidate.weight)


class Proposer:
    """Proposes the rules that give one example's value back."""

    def __init__(self, sample: Sample, task: FieldTask, example: int, context: Context) -> None:
        self.sample = sample
        self.task = task
        self.example = example
        self.context = context
        self.target = task.targets[example]
        self.scope = self.target.scope
        self._routes = Routes(context.locators, self.target.texts, many=task.many)
        self.outputs = Outputs(task, sample)
        self._mentions = self.scope.mentions(self.target.texts[0])
        self._stands_alone = any(mention.whole and mention.shown for mention in self._mentions)
        self._trials: dict[int, Trials] = {}

    def candidates(self, breadth: Breadth) -> list[Candidate]:
        found: dict[Rule, Candidate] = {}
        for number in self._promising[: breadth.mentions]:
            for candidate in self._from(number, self._mentions[number], breadth):
                found.setdefault(candidate.rule, candidate)
        return list(found.values())

    def synonyms(self, weighed: Sequence[Candidate]) -> list[Candidate]:
        """The best rule that starts right at a label, under the labels that other pages have in place of that."""
        labelled = [each for each in weighed if each.form["label_gap"] == 0 and each.rule.find[0].wording]
        best = leader_of(labelled) if labelled else None
        if best is None or all(best.outputs):
            return []
        if best.form["label_fixed"] == 0 and all(leader_of(weighed).outputs):
            return []  # it starts from a neighbouring value, and no blank is left to fill
        trials, reading = self._trials[best.mention], replace(best.rule, find=())
        here = self.scope.find(best.rule.find)
        return [
            Candidate(synonym.rule, self.example, best.mention, best.start, outcome, best.form, synonym)
            for synonym in synonyms(best.rule, self.sample.scopes)
            if (outcome := trials.outcome(reading, synonym.rule.find, here))
        ]

    @cached_property
    def _promising(self) -> list[int]:
        """The numbers of a few mentions. Many in one kind of place must not crowd out the only one in another."""
        mentions, pieces, page = self._mentions, self.scope.view.pieces, self.sample.aligned[self.scope]
        following = self.scope.mentions(self.target.texts[1]) if self.target.texts[1:] else []
        company = [mention.start for mention in following[:_MENTIONS_LOOKED_AT]] or self.context.places

        def order(number: int) -> tuple[bool, bool, bool, int]:
            mention = mentions[number]
            lead = pieces[mention.start - 1].text if mention.start and not mention.outside else ""
            distance = min((abs(mention.start - place) for place in company), default=0)
            is_prominent = (
                self.task.meaning.likeness(lead[:LONGEST_LABEL]).score > _NAMES_FIELD
                or mention.box.element.closest("h1") is not None
            )
            return not is_prominent, not mention.whole, not mention.shown, distance

        kinds: Counter[object] = Counter()
        chosen, spares = [], 0
        for number in sorted(range(min(len(mentions), _MENTIONS_LOOKED_AT)), key=order):
            mention = mentions[number]
            lead = mention.start - 1 if mention.shown and not mention.outside else -1
            label = pieces[lead].text if lead >= 0 and page.shared[lead] != 0 else ""
            kind = mention.reading, mention.outside or page.paths[mention.box.index], mention.whole, label
            is_spare = self._is_spare(mention)
            kinds[kind] += 1
            if kinds[kind] <= _MENTIONS_OF_A_KIND and not (is_spare and spares >= _SPARE_MENTIONS):
                chosen.append(number)
                spares += is_spare
        return chosen

    def _from(self, number: int, mention: Mention, breadth: Breadth) -> Iterator[Candidate]:
        is_spare = self._is_spare(mention)
        if breadth.is_plain and is_spare and not self._is_in_short_text(mention):
            return
        if number not in self._trials:
            self._trials[number] = Trials(self.sample, self.example, mention, self.outputs)
        trials = self._trials[number]
        of_mention = mention_features(mention, trials.setting, self.task, self.target, self.sample, self.context.places)
        for (reading, text), routes in self._by_text(mention, breadth, is_spare=is_spare).items():
            is_minor = is_spare or routes[0].growth > (1 if self.task.many else 0)  # a list may need the next box
            leading, cuts = self._cuts(reading, text, mention, routes, breadth, is_minor=is_minor)
            of_cuts = {
                replace(reading, cut=cut): cut_features(cut, rank, self.sample, self.context.values)
                for cut, rank in cuts
            }
            most_alike = 1 if is_minor else breadth.routes_alike
            for route, readings in self._giving(mention, leading, routes, list(of_cuts), most_alike):
                locator = route.rule.find
                form = of_mention | way_features(Way(locator, route.cue), self.task.meaning, self.sample, self.scope)
                form |= route_features(route, mention, self.context.values)
                for each in readings:
                    if outcome := trials.outcome(each, locator, self.scope.find(locator)):
                        rule = replace(route.rule, cut=each.cut)
                        features = form | of_cuts[each] | blank_features(locator, outcome.outputs, self.sample)
                        yield Candidate(rule, self.example, number, mention.start, outcome, features)

    def _cuts(
        self, reading: Rule, text: str, mention: Mention, routes: list[Route], breadth: Breadth, *, is_minor: bool
    ) -> tuple[list[Route], list[RankedCut]]:
        """The cuts of a text that some routes read, and those of the routes that are tried with all of them."""
        is_partial = reads_less(reading, mention)
        if fold_again(text) == mention.spelling and (breadth.is_plain or (is_partial and not self.task.many)):
            return [], [RankedCut(None, 0)]
        leading = self._leading(routes, breadth)
        column = [_text_on(scope, reading, leading[:2]) for scope in self.sample.scopes]
        cuts = CutSearch(text, [mention.spelling, *map(fold, self.target.texts[1:])], many=self.task.many)
        count = breadth.minor_cuts if is_minor or is_partial else breadth.cuts
        return leading, cuts.likeliest(column, self.target.texts, count)

    def _giving(
        self, mention: Mention, leading: list[Route], routes: list[Route], readings: list[Rule], most_alike: int
    ) -> Iterator[tuple[Route, list[Rule]]]:
        """A few routes of each kind, with the readings by which they give the example's value."""
        taken: Counter[object] = Counter()
        for route in dict.fromkeys(leading + routes):
            found = self.scope.find(route.rule.find)
            kind = _kind_of_route(route, found), route.box, len(found) if self.task.many else None
            if taken[kind] < most_alike:
                offered = readings if route in leading else readings[:1]
                if giving := [reading for reading in offered if self._gives(reading, found, mention)]:
                    taken[kind] += 1
                    yield route, giving

    def _is_spare(self, mention: Mention) -> bool:
        """Whether it is part of a text, although the value is also shown by itself."""
        return self._stands_alone and not mention.whole

    def _is_in_short_text(self, mention: Mention) -> bool:
        """As in "4 reviews", and not in a sentence or in the page's title."""
        if mention.outside or not mention.shown or mention.box.tag == "title":
            return False
        size = self.sample.aligned[self.scope].size(mention.start, mention.end)
        return size <= len(mention.spelling) + _SHORT_CONTEXT

    def _leading(self, routes: list[Route], breadth: Breadth) -> list[Route]:
        """Of each kind, the route that finds one element here, and finds any on the most scopes."""
        kinds = defaultdict(list)
        for route in routes:
            kind = _kind_of_route(route, self.scope.find(route.rule.find))
            kinds[bool(route.cue) if breadth.is_plain else kind].append(route)

        def promise(route: Route) -> tuple[bool, int]:
            found = self.sample.found(route.rule.find)
            return len(found[self.example]) == 1, sum(map(bool, found))

        best = [max(each[:_ROUTES_COMPARED], key=promise) for each in kinds.values()]
        return sorted(best, key=promise, reverse=True)

    def _by_text(self, mention: Mention, breadth: Breadth, *, is_spare: bool) -> dict[tuple[Rule, str], list[Route]]:
        """The routes that reach the mention, by their reading and the text that they read there."""

        @cache
        def text_at(reading: Rule, found: Found) -> str | None:
            holders = [element for element in found[: breadth.matches] if self._holds(element, mention)]
            if len(found) > breadth.matches and not (self.task.many and len(holders) == 1):
                return None  # it is little more than a tag, and would have most of each page read
            texts = (text for element in holders for text in self.scope.reader.texts(reading, element))
            return next((text for text in texts if mention.spelling in fold_again(text)), None)

        grouped = defaultdict(list)
        for route in self._routes.to(mention, few=is_spare, plain=breadth.is_plain):
            reading = replace(route.rule, find=())
            if text := text_at(reading, self.scope.find(route.rule.find)):
                grouped[reading, text].append(route)
        return grouped

    def _holds(self, element: Element, mention: Mention) -> bool:
        if mention.outside or not mention.shown:
            return element == mention.box.element
        box = self.scope.box_around(element)
        return box is not None and box.start <= mention.start < box.end

    def _gives(self, reading: Rule, elements: Found, mention: Mention) -> bool:
        """Whether a reading of these elements gives the example's value, and from this mention."""
        first = self.outputs.first(reading, self.scope, elements)
        if first is None or not self._holds(first, mention):
            return False
        return self.target.match(self.outputs.of(reading, self.scope, elements)[0]) is not None


def _text_on(scope: Scope, reading: Rule, routes: list[Route]) -> str:
    """What the first of the routes that finds anything reads there."""
    elements = (element for route in routes for element in scope.find(route.rule.find)[:1])
    return next(("\n".join(scope.reader.texts(reading, element)) for element in elements), "")


def _kind_of_route(route: Route, found: Found) -> tuple[object, ...]:
    """`found` is what it finds on the example."""
    return route.cue and route.cue.gap == 0, bool(route.extent), len(found) > 1, counts_siblings(route.rule.find)
