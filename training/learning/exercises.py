"""Runs of the learner on labelled pages: its candidates, each with how right it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from random import Random

import numpy as np
from msgspec.structs import replace as with_keys

from training.learning.packing import pack
from training.learning.series import Series, Truth
from training.sites import referee
from unrender.induction.features.units import UnitCandidate
from unrender.induction.fields.rules import NARROW, WIDE, Candidate, Proposer
from unrender.induction.fields.targets import Output
from unrender.induction.locating.examples import Example, clean, texts_in
from unrender.induction.locating.scopes import Sample, Scope
from unrender.induction.records.listings import Listing
from unrender.induction.records.segmentations import Segmenter, UnitScope
from unrender.page import Page
from unrender.page.text import fold
from unrender.sampling import spread
from unrender.tasks.learn.doubts import Doubts
from unrender.tasks.learn.fields import taught_leaves
from unrender.tasks.learn.records import propose_listings, unit_sample
from unrender.tasks.learn.values import ValueLearner
from unrender.template.reading.fill import Path
from unrender.template.reading.reader import Reader

_UNSEEN = 16
_SEEN_UNITS = 300
_UNSEEN_UNITS = 20
_USABLE_UNITS = 0.7
"""The F1 from which a rule's units serve to learn the columns."""
_FEW_SIBLINGS = (0, 2, 3, 6)
_SOME_SIBLINGS = (10, 14)
_LATER_TRIOS = 2
"""Of a real list, so many other runs of records also teach the columns."""
_LIST_PAGES = 7
_SOME_ITEMS = 0.2
"""The share of the examples that give only the first few of a list."""
_SOME_COLUMNS = 0.35
"""The share of the examples that teach the first columns only."""
_WIDE_WITHOUT_NEED = 0.35
"""The share of the fields that are searched widely although a plain rule is right, as the learner may do."""
_HEAD = 24
_TAUGHT = 3
"""Records, as the referee teaches a list."""
_ITEMS_CHECKED = 50
_WORTH_OF_A_PART = 0.6
_COST_OF_WRONG = 0.5
"""Against 1 for an exact slot: what a list that is nearly right is worth, and what any wrong item costs."""
_COST_OF_A_STRAY = 0.2
"""Of one that stands between the records, against 1 for any other: a condition can leave it out."""
_UNITS_A_RECORD, _SPARE_UNITS = 8, 40
"""A rule that finds more units than these allow is taken as wrong without a look."""
_MOST_REPEATS = 4
_LITTLE_MORE = 1.5

key = lru_cache(maxsize=2**16)(lambda text: referee().key(text))


@dataclass
class FieldExercise:
    searches: list[list[Candidate]]
    """The candidates of the narrow search and, unless those were enough, of the wide one."""
    scopes: list[int]
    """The numbers of the labelled scopes among the sample's and the unseen ones after them."""
    wanted: np.ndarray
    """How many items each of them has."""
    marks: dict[Candidate, np.ndarray]
    """For each of them, how many of a rule's items are right, and how many it gives."""

    def exact(self, marks: np.ndarray) -> np.ndarray:
        return (marks[0] == self.wanted) & (marks[1] == self.wanted)

    def quality(self, marks: np.ndarray) -> float:
        """The share of exact slots. A wrong value counts against it, and a list that is partly right for a little."""
        right, given = marks
        overlap = 2 * right / np.maximum(given + self.wanted, 1)
        inexact = _WORTH_OF_A_PART * overlap - _COST_OF_WRONG * (right < given)
        return float(np.where(self.exact(marks), 1, inexact).mean())


@dataclass
class Exercise:
    """One example with some siblings."""

    site: str
    is_scored: bool
    """It is set as the referee sets it."""
    fields: dict[Path, FieldExercise] = field(default_factory=dict)
    listings: list[tuple[Listing, float]] = field(default_factory=list)
    """Each with the F1 of its units."""
    units: dict[UnitCandidate, bool] = field(default_factory=dict)
    """Whether each is a record."""


def exercises(series: Series) -> list[Exercise]:
    random = Random(series.site + str(series.official))
    scopes = [Scope(Reader(Page(html))) for html in series.pages[: _LIST_PAGES if series.records else None]]
    run = _list_exercises if series.records else _detail_exercise
    return [each for plan in _plans(series, len(scopes), random) for each in run(series, scopes, *plan, random)]


def _plans(series: Series, pages: int, random: Random) -> Iterator[tuple[int, list[int], bool]]:
    """An example, its siblings, and whether the referee would choose so."""
    score = referee()
    if series.records:
        richness = [min(len(records), _TAUGHT) for records in series.records[:pages]]
    else:
        richness = [sum(map(bool, truth.values())) for truth in series.truths]
    richest = score.examples(list(range(pages)), richness.__getitem__)
    anywhere = [number for number in range(pages) if richness[number]]
    if not anywhere:
        return
    if series.made_up:
        # The first page is a plain one. People also take one that has something unusual.
        plans = [(0, None), random.choice([(0, random.choice([0, 0, 1, 2])), (richest[-1], None)])]
    elif series.records:
        plans = [*((number, None) for number in richest[:2]), (random.choice(anywhere), random.choice([0, 2]))]
    elif series.official:
        plans = [(number, None) for number in richest]
        plans += [(random.choice(anywhere), count) for count in (*_FEW_SIBLINGS, *_SOME_SIBLINGS)]
    else:
        plans = [(random.choice(richest), 12), (random.choice(anywhere), random.choice(_FEW_SIBLINGS))]
    for example, count in plans:
        others = [number for number in range(pages) if number != example]
        siblings = score.offered(others) if count is None else random.sample(others, min(count, len(others)))
        yield example, siblings, count is None and series.official


def _record(series: Series, truth: Truth) -> dict[str, object]:
    return {name: texts if name in series.lists else next(iter(texts), None) for name, texts in truth.items()}


def _detail_exercise(
    series: Series, scopes: list[Scope], example: int, siblings: list[int], is_scored: bool, random: Random
) -> Iterator[Exercise]:
    shown = {name: texts for name, texts in series.truths[example].items() if texts}
    if (series.made_up or not is_scored) and random.random() < _SOME_ITEMS:
        shown = {name: texts[: random.randint(2, 3)] for name, texts in shown.items()}
    record = clean(_record(series, shown), "")
    mentions = scopes[example].mentions
    record = {name: value for name, value in record.items() if all(map(mentions, texts_in(value)[:_ITEMS_CHECKED]))}
    unseen = spread([number for number in range(len(scopes)) if number != example and number not in siblings], _UNSEEN)
    sample = Sample([scopes[example]], [scopes[number] for number in siblings])
    truths = [{}, *(series.truths[number] for number in (*siblings, *unseen))]
    yield Exercise(series.site, is_scored, _fields(series, sample, [record], [scopes[n] for n in unseen], truths))


def _fields(
    series: Series, sample: Sample, records: list[Example], unseen: Sequence[Scope], truths: Sequence[Truth]
) -> dict[Path, FieldExercise]:
    learner, found = ValueLearner(sample, records, Doubts()), {}
    random = Random(repr(records))
    for leaf in taught_leaves(dict(enumerate(records))):
        task, name = leaf.task(sample), leaf.path[0]
        labelled = [number for number, truth in enumerate(truths) if name in truth]
        if task.shown and labelled:
            proposer = learner.proposer(task, task.shown[0])
            marker = _Marker(series, name, proposer, unseen, [truths[number][name] for number in labelled], labelled)
            exercise = found[leaf.path] = FieldExercise([], labelled, marker.wanted, {})
            for breadth in NARROW, WIDE:
                candidates = proposer.candidates(breadth)
                for candidate in candidates:
                    candidate.weight = exercise.quality(marker.marks(candidate))
                exercise.searches.append(candidates + proposer.synonyms(candidates))
                exercise.marks |= {candidate: marker.marks(candidate) for candidate in exercise.searches[-1]}
                is_enough = any(candidate.weight == 1 for candidate in candidates)
                if is_enough and random.random() > _WIDE_WITHOUT_NEED:
                    break
            pack(list(exercise.marks))
    return found


class _Marker:
    """Compares outputs with the truth as the referee does."""

    def __init__(
        self,
        series: Series,
        name: str,
        proposer: Proposer,
        unseen: Sequence[Scope],
        truths: list[list[str]],
        labelled: list[int],
    ) -> None:
        self.proposer, self.unseen, self.labelled = proposer, unseen, labelled
        self.many, self.ordered = name in series.lists, series.ordered
        self.truths = [self._keys(texts) for texts in truths]
        self.wanted = np.array([len(keys) if self.many else min(len(keys), 1) for keys in self.truths])
        self._marks: dict[object, np.ndarray] = {}
        self._right: dict[tuple[int, Output], tuple[int, int]] = {}

    def _keys(self, texts: Sequence[str]) -> list[str]:
        keys = list(filter(None, map(key, texts)))
        return keys if self.ordered else sorted(set(keys))

    def marks(self, candidate: Candidate) -> np.ndarray:
        found = tuple(scope.find(candidate.rule.find) for scope in self.unseen)
        if (known := (candidate.outcome, found)) not in self._marks:
            reading = with_keys(candidate.rule, find=())
            later = [self.proposer.outputs.of(reading, *pair)[0] for pair in zip(self.unseen, found, strict=True)]
            outputs = candidate.outputs + [tuple(dict.fromkeys(o)) if candidate.outcome.distinct else o for o in later]
            marks = [self._mark(place, outputs[number]) for place, number in enumerate(self.labelled)]
            self._marks[known] = np.array(marks, np.int16).T
        return self._marks[known]

    def _mark(self, place: int, output: Output) -> tuple[int, int]:
        if (place, output) not in self._right:
            wanted, given = self.truths[place], self._keys(output)
            right = len(given) if wanted == given else sum(each in wanted for each in set(given))
            self._right[place, output] = right, len(given)
        return self._right[place, output]


def _list_exercises(
    series: Series, scopes: list[Scope], example: int, siblings: list[int], is_scored: bool, random: Random
) -> Iterator[Exercise]:
    assert series.records is not None
    count = _TAUGHT if is_scored and not series.made_up else random.choice([1, 2, 3, 3])
    first = series.records[example][:count]
    names = [name for name in first[0] if any(record[name] for record in first)] if first else []
    if (series.made_up or not is_scored) and random.random() < _SOME_COLUMNS:
        names = names[: random.randint(1, 2)]
    records = [clean(_record(series, {name: record[name] for name in names}), "") for record in first]
    whole = {"records": records, **clean(_record(series, series.truths[example]), "")}
    sample, segmenter = Sample([scopes[example]], [scopes[number] for number in siblings]), Segmenter()
    learner = ValueLearner(sample, [whole], Doubts())
    if not records or not (listings := propose_listings(learner, 0, records, "records", segmenter).candidates):
        return
    matcher = _Matcher(dict(zip(scopes, series.records, strict=False)), listings[0].model.taught, first, segmenter)
    exercise = Exercise(series.site, is_scored, listings=[(each, matcher.f1(each)) for each in listings])
    exercise.units = {
        each: bool(matcher.record_of(each.unit)) for listing in listings for page in listing.pages for each in page
    }
    best, f1 = max(exercise.listings, key=lambda pair: pair[1])
    later = []
    if f1 > _USABLE_UNITS:
        units = [[unit for unit in segmenter.units(scope, best.rule) if matcher.record_of(unit)] for scope in scopes]
        seen = spread([unit for number in (example, *siblings) for unit in units[number]], _SEEN_UNITS)
        columns = partial(_columns, series, sample, matcher, seen, [unit for page in units for unit in page])
        exercise.fields = columns(best.model.taught, records)
        sure = [unit for unit in seen if matcher.sure_record_of(unit)]
        for _ in range(_LATER_TRIOS) if is_scored and not series.made_up and len(sure) > 2 * count else ():
            taught = sure[(start := random.randrange(count, len(sure) - count)) : start + count]
            shown = [clean(_record(series, matcher.record_of(unit)), "") for unit in taught]
            if not any(any(unit.lacking(record)) for unit, record in zip(taught, shown, strict=True)):
                later.append(Exercise(series.site, False, columns(taught, shown)))
    for each in exercise.units:  # what is kept holds no page
        each.unit = None
    exercise.listings = [(replace(listing, model=None), f1) for listing, f1 in exercise.listings]
    yield exercise
    yield from later


def _columns(
    series: Series,
    pages: Sample,
    matcher: "_Matcher",
    seen: list[UnitScope],
    every: list[UnitScope],
    taught: list[UnitScope],
    records: list[Example],
) -> dict[Path, FieldExercise]:
    """The fields within a list's units. `seen` are the units on the example and its siblings."""
    sample = unit_sample(taught, seen, pages)
    unseen = spread([unit for unit in every if unit not in sample.aligned], _UNSEEN_UNITS)
    truths = [{}] * len(records) + [matcher.sure_record_of(unit) for unit in (*sample.scopes[len(records) :], *unseen)]
    return _fields(series, sample, records, unseen, truths)


def _only_record_in(text: str, records: Sequence[tuple[str, ...]]) -> int | None:
    """The number of the one record that a text holds. Each is given by the heads of its values."""
    held = {heads: number for number, heads in enumerate(records) if heads and all(head in text for head in heads)}
    if not held:
        return None
    longest = max(held, key=lambda heads: sum(map(len, heads)))
    joined = "".join(longest)
    explains_the_others = all(head in joined for heads in held for head in heads)
    stands_once = text.count(max(longest, key=len)) < _MOST_REPEATS + len(longest)
    fills_the_text = len(text) < _LITTLE_MORE * len(joined)
    return held[longest] if (explains_the_others and stands_once) or fills_the_text else None


class _Matcher:
    """Tells which true record a unit holds, by those of its values that the taught units show as text."""

    def __init__(
        self, pages: dict[Scope, list[Truth]], taught: list[UnitScope], records: list[Truth], segmenter: Segmenter
    ) -> None:
        self.pages, self.segmenter = pages, segmenter
        pairs = list(zip(taught, records, strict=False))
        names = [
            name
            for name in records[0]
            if any(record[name] for record in records)
            and all(fold(text) in unit.haystack.text for unit, record in pairs for text in record[name])
        ]
        self.heads = {
            page: [tuple(fold(text)[:_HEAD] for name in names for text in each[name][:2]) for each in listed]
            for page, listed in pages.items()
        }
        self._numbers: dict[UnitScope, int | None] = {}
        self._f1: dict[object, float] = {}

    def _number(self, unit: UnitScope) -> int | None:
        if unit not in self._numbers:
            self._numbers[unit] = _only_record_in(fold(unit.node.text), self.heads[unit.outer])
        return self._numbers[unit]

    def record_of(self, unit: UnitScope) -> Truth:
        number = self._number(unit)
        return {} if number is None else self.pages[unit.outer][number]

    def sure_record_of(self, unit: UnitScope) -> Truth:
        """Nothing where several records show the same."""
        number, heads = self._number(unit), self.heads[unit.outer]
        return self.record_of(unit) if number is not None and heads.count(heads[number]) == 1 else {}

    def f1(self, listing: Listing) -> float:
        found = listing.model, *(page.find(listing.rule.find) for page in self.pages)
        if found not in self._f1:
            right = given = 0.0
            for page, heads in self.heads.items():
                if (count := len(page.find(listing.rule.find))) >= _UNITS_A_RECORD * len(heads) + _SPARE_UNITS:
                    given += count
                    continue
                held = [(unit, self._number(unit)) for unit in self.segmenter.units(page, listing.rule)]
                lists = {self._list(unit) for unit, number in held if number is not None}
                right += referee().in_order(heads, [heads[number] for _, number in held if number is not None])
                are_strays = (number is None and self._list(unit) in lists for unit, number in held)
                given += sum(_COST_OF_A_STRAY if is_stray else 1 for is_stray in are_strays)
            self._f1[found] = 2 * right / (given + sum(map(len, self.heads.values())))
        return self._f1[found]

    @staticmethod
    def _list(unit: UnitScope) -> object:
        return unit.holder.parent if unit.node == unit.holder else unit.holder
