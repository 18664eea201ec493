"""Fitting the judges of learning on exercises."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from random import Random
from typing import NamedTuple

import numpy as np

from training.fitting import SEED, Samples, fit
from training.learning.exercises import Exercise, FieldExercise, key
from training.learning.scores import best_marks
from training.learning.series import MADE_UP
from training.network import fit_network
from unrender.induction.features.votes import ClaimFeatures, rule_features, search_features, value_features
from unrender.induction.fields.assignment import Claims, share_out
from unrender.induction.fields.choice import contenders
from unrender.induction.fields.rules import Candidate
from unrender.induction.fields.search import likelihood, needs_widening, weigh
from unrender.induction.judge import Features, Judge
from unrender.induction.records.listings import describe_listings
from unrender.template.reading.fill import Path

SHARPNESS = 12
"""A rule that is right on a twelfth fewer of the pages is e times less welcome."""
_LEAST_WELCOME = 1e-3
_AS_GOOD = 0.01
_WORTH_LEARNING = 0.3
"""Where no rule is better than this, the label is most likely wrong."""
_LEAST_SLOPE = 0.25
_GOOD_RULES = 8
_BAD_RULES = 32
_NOISE_IN_EVIDENCE = 3
_VALUES_OF_A_FIELD = 50
_UNITS_OF_AN_EXERCISE = 160
_LEAST_UNIT_WEIGHT = 0.1
_GROUPS_OF_A_SITE = 12
"""A site with more weighs no more."""
_SMOOTH = {"min_data_in_leaf": 30, "max_bin": 31, "extra_trees": True}
"""LightGBM's settings for trees that follow no single site."""
_NETWORK_STEPS = 2500
_SLOPE_STEPS = 120
_SLOPE_RATE = 0.12
_MOMENTUM_KEPT, _SQUARE_KEPT = 0.8, 0.95
"""Of Adam's running means of the gradient and of its square, at each step."""


def originals(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [candidate for candidate in candidates if not candidate.synonym]


def rule_samples(exercise: Exercise) -> Iterator[Samples]:
    """A group for each search of each field."""
    random = np.random.default_rng(SEED)
    for each in exercise.fields.values():
        for candidates in map(originals, each.searches):
            qualities = _qualities(each, candidates)
            labels = np.array(list(qualities.values()))
            if len(labels) and labels.max() > max(labels.min() + _AS_GOOD, _WORTH_LEARNING):
                features = rule_features(candidates)
                table = np.stack(list(features.values()), axis=1)[[candidate in qualities for candidate in candidates]]
                weights = np.ones(len(labels)) / len(each.searches)
                yield _hardest(Samples(exercise.site, list(features), table, labels, weights), random)


def _qualities(exercise: FieldExercise, candidates: Sequence[Candidate]) -> dict[Candidate, float]:
    """Rules that another example rules out are no trouble to the judge, and are left out."""
    marks = {each: exercise.marks[each] for each in candidates if likelihood(each) == 1}
    qualities = {key: exercise.quality(each) for key, each in {id(each): each for each in marks.values()}.items()}
    return {candidate: qualities[id(each)] for candidate, each in marks.items()}


def _is_evidence(names: Sequence[str]) -> np.ndarray:
    return np.array([name.startswith(("for_", "against_")) for name in names])


def _hardest(group: Samples, random: np.random.Generator) -> Samples:
    """The good and the bad rules that the unfitted evidence likes best, more or less."""
    evidence = group.table[:, _is_evidence(group.names)].sum(axis=1)
    order = np.argsort(-(evidence + _NOISE_IN_EVIDENCE * random.gumbel(size=len(evidence))))
    is_good = group.labels[order] >= group.labels.max() - _AS_GOOD
    kept = np.concatenate([order[is_good][:_GOOD_RULES], order[~is_good][:_BAD_RULES]])
    return replace(group, table=group.table[kept], labels=group.labels[kept], weights=group.weights[kept])


def _weigh_anew(candidates: Sequence[Candidate]) -> None:
    for candidate in candidates:
        candidate.weight = 0
    weigh(originals(candidates))


def widening_samples(exercise: Exercise) -> Iterator[Samples]:
    """Whether the wide search has better rules than the narrow one."""
    for each in exercise.fields.values():
        if narrow := originals(each.searches[0]):
            _weigh_anew(narrow)
            qualities = [each.quality(best_marks(each, candidates)) for candidates in each.searches]
            is_better = qualities[-1] > qualities[0] + _AS_GOOD
            yield Samples.of(exercise.site, [(search_features(narrow), is_better, 1)])


def weighed(exercise: Exercise) -> dict[Path, list[list[Candidate]]]:
    """The fields' proposals, as the judges in use search and weigh them."""
    proposals = {}
    for path, each in exercise.fields.items():
        candidates = each.searches[0]
        _weigh_anew(candidates)
        if each.searches[1:] and needs_widening(originals(candidates)):
            candidates = each.searches[1]
            _weigh_anew(candidates)
        proposals[path] = [candidates] if candidates else []
    return proposals


def value_samples(exercise: Exercise) -> Iterator[Samples]:
    """The outputs on the siblings. That on the example stands for the rule's values on pages that were not seen."""
    random, proposals = Random(exercise.site), weighed(exercise)
    share_out(proposals)
    claims = Claims(proposals)
    for path, each in exercise.fields.items():
        if proposals[path]:
            candidates = contenders(proposals[path][0])
            rows = list(_labelled_values(each, candidates, partial(claims.features, path)))
            if kept := _thinned(rows, len(candidates[0].outputs), random):
                yield Samples.of(exercise.site, kept)


def _labelled_values(
    exercise: FieldExercise, candidates: Sequence[Candidate], claim_features: ClaimFeatures
) -> Iterator[tuple[Features, float]]:
    places = {number: place for place, number in enumerate(exercise.scopes)}
    for number, output, features in value_features(candidates, claim_features):
        marks = exercise.marks[next(rule for rule in candidates if rule.outputs[number] == output)]
        _, given = marks
        if not any(map(key, output)):  # the referee takes a lone separator for a blank, and a user does not
            yield features, 0.0
        elif number in places:
            yield features, float(exercise.exact(marks)[places[number]])
        elif features["is_taught"] and given.any():
            yield features, float(exercise.exact(marks)[given > 0].mean())


def _thinned(
    rows: Sequence[tuple[Features, float]], scopes: int, random: Random
) -> list[tuple[Features, float, float]]:
    """Most outputs are plainly right or plainly wrong. Few of each kind are kept, and weigh more for it."""
    kinds = defaultdict(list)
    for features, label in rows:
        kind = round(label), round(2 * features["vote"]), features["leader_blank"], features["is_taught"]
        kinds[kind].append((features, label))
    kept = []
    for alike in kinds.values():
        drawn = random.sample(alike, min(len(alike), _VALUES_OF_A_FIELD // len(kinds)))
        kept += [(features, label, len(alike) / len(drawn) / scopes) for features, label in drawn]
    return kept


def unit_samples(exercise: Exercise) -> Iterator[Samples]:
    """A unit weighs as much as the best rule that finds it is good."""
    best = {}
    for listing, f1 in sorted(exercise.listings, key=itemgetter(1)):
        best |= {each: f1 for page in listing.pages for each in page if not each.features["is_taught"]}
    units = Random(exercise.site).sample(list(best), min(len(best), _UNITS_OF_AN_EXERCISE))
    if units:
        weights = {each: (_LEAST_UNIT_WEIGHT + best[each] ** 2) / len(units) for each in units}
        yield Samples.of(exercise.site, [(each.features, exercise.units[each], weights[each]) for each in units])


def listing_samples(exercise: Exercise) -> Iterator[Samples]:
    for each in exercise.units:
        each.probability = None
    if len({f1 for _, f1 in exercise.listings}) > 1:
        listings, qualities = zip(*exercise.listings, strict=True)
        rows = zip(describe_listings(listings), qualities, strict=True)
        yield Samples.of(exercise.site, [(features, quality, 1) for features, quality in rows])


def balanced(groups: Sequence[Samples], made_up_share: float = 0.5) -> list[Samples]:
    """Each real site weighs the same, unless it has few groups, and the made-up ones have their share of the whole."""
    counts = Counter(group.site for group in groups)
    scales = {site: min(1, _GROUPS_OF_A_SITE / count) for site, count in counts.items() if not site.startswith(MADE_UP)}
    real = sum(scales[site] * counts[site] for site in scales)
    made_up_groups = sum(count for site, count in counts.items() if site not in scales)
    made_up = real * made_up_share / (1 - made_up_share) / max(made_up_groups, 1)
    return [replace(group, weights=group.weights * scales.get(group.site, made_up)) for group in groups]


def welcome(group: Samples) -> np.ndarray:
    """1 for the best candidates of a group, and quickly less for the others."""
    return np.exp(SHARPNESS * (group.labels - group.labels.max()))


class Groups:
    """Candidates of which one is chosen from each group, with a chance that is in proportion to its odds."""

    def __init__(self, groups: Sequence[Samples]) -> None:
        self.sizes = [len(group.labels) for group in groups]
        self.starts = np.cumsum([0, *self.sizes[:-1]])
        self.welcome = np.concatenate(list(map(welcome, groups)))
        self.weights = np.concatenate([group.weights for group in groups])

    def shares(self, values: np.ndarray) -> np.ndarray:
        return values / np.repeat(np.add.reduceat(values, self.starts), self.sizes)

    def chances(self, scores: np.ndarray) -> np.ndarray:
        return self.shares(np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes)))

    def gradient(self, scores: np.ndarray) -> np.ndarray:
        """Of the log of the choice's expected welcome. It is content if any one good candidate wins."""
        chances = self.chances(scores)
        return self.weights * (chances - self.shares(chances * (self.welcome + _LEAST_WELCOME)))

    def objective(self, scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        """For trees: the cross entropy with the welcome, which asks that all good candidates do well."""
        chances = self.chances(scores)
        curvature = np.maximum(chances * (1 - chances), _LEAST_WELCOME / 10)
        return self.weights * (chances - self.shares(self.welcome)), self.weights * curvature


def fit_slopes(groups: Sequence[Samples], pull: float = 6.0) -> np.ndarray:
    """A weight for each piece of evidence, by Adam. All start at 1, are pulled back to it, and stay positive."""
    columns = np.flatnonzero(_is_evidence(groups[0].names))
    table, choosing = np.concatenate([group.table[:, columns] for group in groups]), Groups(groups)
    weights, mean, square = np.ones(len(columns)), 0.0, 0.0
    for step in range(1, _SLOPE_STEPS + 1):
        errors = choosing.gradient(table @ weights.astype(np.float32)).astype(np.float32)
        gradient = errors @ table + pull * (weights - 1)
        mean = _MOMENTUM_KEPT * mean + (1 - _MOMENTUM_KEPT) * gradient
        square = _SQUARE_KEPT * square + (1 - _SQUARE_KEPT) * gradient**2
        size = np.sqrt(square / (1 - _SQUARE_KEPT**step)) + 1e-6
        weights -= _SLOPE_RATE * (1 - step / _SLOPE_STEPS) * mean / size
        weights = np.maximum(weights, _LEAST_SLOPE)
    slopes = np.zeros(len(groups[0].names), np.float32)
    slopes[columns] = weights
    return slopes


def fit_rule(groups: Sequence[Samples]) -> Judge:
    """The evidence, the trees and the network are fitted apart, and added. The trees do worst alone, and count half."""
    groups = balanced(groups, made_up_share=0.4)
    settings = {"learning_rate": 0.15, "lambda_l2": 3, "feature_fraction": 0.12, "max_bin": 31}
    trees = fit(groups, trees=120, depth=5, objective=Groups(groups).objective, **settings)
    # The network sees the plain features only, so that it errs on other rules than the evidence does.
    is_evidence = _is_evidence(groups[0].names)
    rivals = [
        replace(each, table=each.table * ~is_evidence, labels=welcome(each), groups=np.zeros(len(each.labels), int))
        for each in groups
    ]
    network = fit_network(rivals, _NETWORK_STEPS)
    network.inner[:-1][is_evidence] = 0
    return replace(trees, leaves=trees.leaves / 2, slopes=fit_slopes(groups, pull=1.5), network=network)


def fit_widening(groups: Sequence[Samples]) -> Judge:
    return fit(balanced(groups), trees=120, depth=4, feature_fraction=0.2, **_SMOOTH)


def fit_value(groups: Sequence[Samples]) -> Judge:
    groups = balanced(groups)
    trees = fit(groups, trees=150, depth=5, feature_fraction=0.3, **_SMOOTH)
    return replace(trees, network=fit_network(groups, _NETWORK_STEPS))


def fit_unit(groups: Sequence[Samples]) -> Judge:
    return fit(balanced(groups), trees=250, depth=5, learning_rate=0.1, feature_fraction=0.2, max_bin=31)


def fit_listing(groups: Sequence[Samples]) -> Judge:
    groups = balanced(groups)
    settings = {"learning_rate": 0.1, "lambda_l2": 3, "max_bin": 31}
    trees = fit(groups, trees=60, depth=4, objective=Groups(groups).objective, **settings)
    return replace(trees, slopes=fit_slopes(groups))


class Stage(NamedTuple):
    samples: Callable[[Exercise], Iterator[Samples]]
    fit: Callable[[Sequence[Samples]], Judge]


STAGES = {
    "rule": Stage(rule_samples, fit_rule),
    "widening": Stage(widening_samples, fit_widening),
    "value": Stage(value_samples, fit_value),
    "unit": Stage(unit_samples, fit_unit),
    "listing": Stage(listing_samples, fit_listing),
}
"""In the order of fitting: the samples of a later judge are made with the earlier ones in use."""
