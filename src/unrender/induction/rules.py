"""Candidate rules for one field: from each mention of an example's value, by each route, with each cut."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from unrender.induction.cuts import list_cuts, value_cuts, vocabulary
from unrender.induction.features.mentions import cut_features, mention_features, route_features, way_features
from unrender.induction.locators import Locators, Way, counts_siblings
from unrender.induction.mentions import Mention
from unrender.induction.routes import Route, Routes
from unrender.induction.scopes import Found, Sample, finding
from unrender.induction.synonyms import Synonym, synonyms
from unrender.induction.targets import FieldTask, Output, names_field
from unrender.induction.trials import ELEMENTS_READ, Outcome, Outputs, Trials
from unrender.page.text import fold
from unrender.page.tree import Element
from unrender.sampling import spread
from unrender.template.model import Cut, Rule
from unrender.template.reader import take

_MENTIONS = 8
_MENTIONS_OF_A_KIND = 2
_PARTIAL_MENTIONS_BESIDE_WHOLE = 2
_MENTIONS_LOOKED_AT = 400
_CUTS_TRIED = 48
_CUTS = 10
_CUTS_OF_A_SPARE_TEXT = 3
_CUTS_ON_ALL_ROUTES = 1
_TEXTS_TO_TRY_CUTS = 12
_ROUTES_TO_TRY_CUTS = 2
_ROUTES_ALIKE = 3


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
        self.outputs = Outputs(task)
        self._mentions = self.scope.mentions(self.target.texts[0])
        self._trials: dict[int, Trials] = {}

    def candidates(self) -> list[Candidate]:
        found: dict[Rule, Candidate] = {}
        for number in self._promising(self._mentions):
            for candidate in self._from(number, self._mentions[number]):
                found.setdefault(candidate.rule, candidate)
        return list(found.values())

    def synonyms(self, weighed: Sequence[Candidate]) -> list[Candidate]:
        """The best rule that starts right at a label, under the labels that other pages have in place of that."""
        labelled = [each for each in weighed if each.form["label_gap"] == 0 and each.rule.find[0].wording]
        best = max(labelled, key=lambda candidate: candidate.weight, default=None)
        if best is None or all(best.outputs):
            return []
        if best.form["label_fixed"] == 0 and all(max(weighed, key=lambda each: each.weight).outputs):
            return []  # it starts from a neighbouring value, and no blank is left to fill
        trials, reading = self._trials[best.mention], replace(best.rule, find=())
        here = self.scope.find(best.rule.find)
        return [
            Candidate(synonym.rule, self.example, best.mention, best.start, outcome, best.form, synonym)
            for synonym in synonyms(best.rule, self.sample.scopes)
            if (outcome := trials.outcome(reading, synonym.rule.find, here))
        ]

    def _promising(self, mentions: list[Mention]) -> list[int]:
        """The numbers of a few mentions. Many in one kind of place must not crowd out the only one in another."""
        pieces, page = self.scope.view.pieces, self.sample.aligned[self.scope]
        following = self.scope.mentions(self.target.texts[1]) if self.target.texts[1:] else []
        company = [mention.start for mention in following[:_MENTIONS_LOOKED_AT]] or self.context.places

        def order(number: int) -> tuple[bool, bool, bool, int]:
            mention = mentions[number]
            lead = pieces[mention.start - 1].text if mention.start and not mention.outside else ""
            distance = min((abs(mention.start - place) for place in company), default=0)
            is_prominent = names_field(lead, self.task.name) or mention.box.element.closest("h1") is not None
            return not is_prominent, not mention.whole, not mention.shown, distance

        kinds: Counter[object] = Counter()
        chosen, spares = [], 0
        has_whole = any(mention.whole and mention.shown for mention in mentions)
        for number in sorted(range(min(len(mentions), _MENTIONS_LOOKED_AT)), key=order):
            mention = mentions[number]
            lead = mention.start - 1 if mention.shown and not mention.outside else -1
            label = pieces[lead].text if lead >= 0 and page.shared[lead] != 0 else ""
            kind = mention.reading, mention.outside or page.paths[mention.box.index], mention.whole, label
            is_spare = has_whole and not mention.whole
            kinds[kind] += 1
            if kinds[kind] <= _MENTIONS_OF_A_KIND:
                spares += is_spare
                if not is_spare or spares <= _PARTIAL_MENTIONS_BESIDE_WHOLE:
                    chosen.append(number)
        return chosen[:_MENTIONS]

    def _from(self, number: int, mention: Mention) -> Iterator[Candidate]:
        trials = self._trials[number] = Trials(self.sample, self.example, mention, self.outputs)
        of_mention = mention_features(mention, trials.setting, self.task, self.target, self.sample, self.context.places)
        is_spare = not mention.whole and any(other.whole and other.shown for other in self._mentions)
        for (reading, text), routes in self._by_text(mention, is_spare=is_spare).items():
            # A text that must be cut, where the value also stands alone, is worth a few tries only.
            count = _CUTS_OF_A_SPARE_TEXT if is_spare or routes[0].growth > self.task.many else _CUTS
            cuts = self._cuts(reading, text, mention, routes, count)
            of_cuts = [cut_features(cut, rank, self.sample, self.context.values) for cut, rank in cuts]
            readings = [replace(reading, cut=cut) for cut, _ in cuts]
            findings: dict[object, Counter[object]] = defaultdict(Counter)
            for route in routes:
                here = self.scope.find(route.rule.find)
                kind = bool(route.cue), len(here) > 1, counts_siblings(route.rule.find)
                alike = findings[kind]  # how many routes of this kind have found each set of elements
                tried = readings if len(alike) < _ROUTES_TO_TRY_CUTS else readings[:_CUTS_ON_ALL_ROUTES]
                if not (giving := [n for n, each in enumerate(tried) if self._gives(each, here, mention)]):
                    continue
                found = finding(self.sample.found(route.rule.find))
                alike[found] += 1
                if alike[found] > _ROUTES_ALIKE:
                    continue
                way = Way(route.rule.find, route.cue)
                form = of_mention | way_features(way, self.task.name, self.sample, self.scope)
                form |= route_features(route, mention, self.context.values)
                for n in giving if alike[found] == 1 or cuts[0][0] else giving[:1]:
                    if outcome := trials.outcome(readings[n], route.rule.find, here):
                        rule = replace(route.rule, cut=readings[n].cut)
                        yield Candidate(rule, self.example, number, mention.start, outcome, form | of_cuts[n])

    def _by_text(self, mention: Mention, *, is_spare: bool) -> dict[tuple[Rule, str], list[Route]]:
        """The routes that reach the mention, by their reading and the text that they read there."""

        @cache
        def text_at(reading: Rule, found: Found) -> str | None:
            texts = (text for e in found if self._holds(e, mention) for text in self.scope.reader.texts(reading, e))
            return next((text for text in texts if mention.spelling in fold(text)), None)

        grouped = defaultdict(list)
        for route in self._routes.to(mention, few=is_spare):
            reading = replace(route.rule, find=())
            if text := text_at(reading, self.scope.find(route.rule.find)[:ELEMENTS_READ]):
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

    def _cuts(
        self, reading: Rule, text: str, mention: Mention, routes: list[Route], count: int
    ) -> list[tuple[Cut | None, int]]:
        """A few cuts that leave the value and that differ on the other pages or in their kind, each with its rank."""
        proposed = value_cuts(text, mention.spelling)
        if self.task.many:
            spellings = [mention.spelling, *map(fold, self.target.texts[1:])]
            has_second = len(spellings) > 1 and spellings[1] in fold(text).partition(mention.spelling)[2]
            splits = islice(list_cuts(text, spellings), _CUTS_TRIED)
            proposed = chain(islice(proposed, not has_second), splits, proposed)
        others = self._texts_elsewhere(reading, routes)
        if not self.task.many:
            closed = filter(None, (vocabulary(self.target.texts[0], each) for each in others))
            proposed = chain(islice(proposed, 1), islice(closed, 1), proposed)
        texts = spread(list(dict.fromkeys(chain(*others))), _TEXTS_TO_TRY_CUTS)
        valid = (cut for cut in dict.fromkeys(proposed) if self._leaves(Rule(cut=cut), text, mention))
        classes: dict[tuple[Output, ...], dict[object, tuple[Cut | None, int]]] = defaultdict(dict)
        for rank, cut in enumerate(islice(valid, _CUTS_TRIED * count // _CUTS)):
            outputs = tuple(tuple(take(Rule(cut=cut), [each])) for each in (text, *texts))
            classes[outputs].setdefault(_kind(cut), (cut, rank))
        ranked = [list(kinds.values()) for _, kinds in sorted(classes.items(), key=lambda pair: pair[0].count(()))]
        is_whole = fold(text) == mention.spelling and (not self.task.many or len(texts) > _ROUTES_TO_TRY_CUTS)
        others_of_a_kind = [each for kinds in ranked if not is_whole for each in kinds[1:]]
        return [*(kinds[0] for kinds in ranked), *others_of_a_kind][:count]

    def _leaves(self, reading: Rule, text: str, mention: Mention) -> bool:
        """Whether a cut leaves the value of a text or, of a list, its first items."""
        items = take(reading, [text])
        if not items or fold(items[0]) != mention.spelling:
            return False
        return all(fold(item) == fold(wanted) for item, wanted in zip(items[1:3], self.target.texts[1:], strict=False))

    def _texts_elsewhere(self, reading: Rule, routes: list[Route]) -> list[list[str]]:
        """For each of the routes that find the most, the text that it reads on each scope."""

        def promise(route: Route) -> tuple[bool, int]:
            found = self.sample.found(route.rule.find)
            return len(found[self.example]) > 1, -sum(map(bool, found))

        labelled, others = ([route for route in routes if bool(route.cue) == by_label] for by_label in (True, False))
        best = [min(each[:_ROUTES_ALIKE], key=promise) for each in (others, labelled) if each]
        return [
            [
                "\n".join(scope.reader.texts(reading, found[0])) if (found := scope.find(route.rule.find)) else ""
                for scope in self.sample.scopes
            ]
            for route in best
        ]


def _kind(cut: Cut | None) -> tuple[bool, ...]:
    """Cuts of one kind that do alike on the sample are not told apart."""
    if cut is None:
        return ()
    keys = cut.starts, cut.after, cut.before, cut.shape, cut.split, cut.line is not None
    return *map(bool, keys), len(cut.after) > 1
