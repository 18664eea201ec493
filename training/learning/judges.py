"""Fitting the judges of learning on exercises."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from random import Random

import numpy as np

from training.fitting import SEED, Samples, fit
from training.learning.exercises import Exercise, FieldExercise, key
from training.learning.scores import best_marks
from training.learning.series import MADE_UP
from training.network import fit_network
from unrender.induction.features.votes import rule_features, search_features, value_features
from unrender.induction.fields.assignment import Claims, share_out
from unrender.induction.fields.choice import contenders
from unrender.induction.fields.rules import Candidate
from unrender.induction.fields.search import likelihood, needs_widening, weigh
from unrender.induction.judge import Features, Judge
from unrender.induction.records.listings import describe_listings
from unrender.template.fill import Path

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


def samples(site: str, features: Sequence[Features], labels: Sequence[float], weights: Sequence[float]) -> Samples:
    names = list(features[0])
    table = np.array(list(map(itemgetter(*names), features)), np.float32)
    return Samples(site, names, table, np.array(labels, float), np.array(weights, float))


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
            yield samples(exercise.site, [search_features(narrow)], [qualities[-1] > qualities[0] + _AS_GOOD], [1])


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
        candidates = contenders(proposals[path][0]) if proposals[path] else []
        places = {number: place for place, number in enumerate(each.scopes)}
        rows = []
        for number, output, features in (
            value_features(candidates, partial(claims.features, path)) if candidates else ()
        ):
            marks = each.marks[next(rule for rule in candidates if rule.outputs[number] == output)]
            if not any(map(key, output)):  # the referee takes a lone separator for a blank, and a user does not
                rows.append((features, 0.0))
            elif number in places:
                rows.append((features, float(each.exact(marks)[places[number]])))
            elif features["is_taught"] and marks[1].any():
                rows.append((features, float(each.exact(marks)[marks[1] > 0].mean())))
        # Most outputs are plainly right or plainly wrong. Those are thinned out, and weigh more for it.
        kinds = defaultdict(list)
        for features, label in rows:
            kinds[round(label), round(2 * features["vote"]), features["leader_blank"], features["is_taught"]].append(
                (features, label)
            )
        kept = []
        for kind in kinds.values():
            drawn = random.sample(kind, min(len(kind), _VALUES_OF_A_FIELD // len(kinds)))
            kept += [(*row, len(kind) / len(drawn) / len(candidates[0].outputs)) for row in drawn]
        if kept:
            yield samples(exercise.site, *zip(*kept, strict=True))


def unit_samples(exercise: Exercise) -> Iterator[Samples]:
    """A unit weighs as much as the best rule that finds it is good."""
    best = {}
    for listing, f1 in sorted(exercise.listings, key=itemgetter(1)):
        best |= {each: f1 for page in listing.pages for each in page if not each.features["is_taught"]}
    units = Random(exercise.site).sample(list(best), min(len(best), _UNITS_OF_AN_EXERCISE))
    if units:
        weights = [(0.1 + best[each] ** 2) / len(units) for each in units]
        yield samples(
            exercise.site, [each.features for each in units], [exercise.units[each] for each in units], weights
        )


def listing_samples(exercise: Exercise) -> Iterator[Samples]:
    for each in exercise.units:
        each.probability = None
    if len({f1 for _, f1 in exercise.listings}) > 1:
        listings, qualities = zip(*exercise.listings, strict=True)
        yield samples(exercise.site, describe_listings(listings), qualities, [1] * len(listings))


def balanced(groups: Sequence[Samples], made_up_share: float) -> list[Samples]:
    """Each real site weighs the same, unless it has few groups, and the made-up ones have their share of the whole."""
    counts = Counter(group.site for group in groups)
    scales = {site: min(1, 12 / count) for site, count in counts.items() if not site.startswith(MADE_UP)}
    real = sum(scales[site] * counts[site] for site in scales)
    made_up = real * made_up_share / (1 - made_up_share) / max(sum(counts[s] for s in counts if s not in scales), 1)
    return [Samples(g.site, g.names, g.table, g.labels, g.weights * scales.get(g.site, made_up)) for g in groups]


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


def fit_slopes(groups: Sequence[Samples], steps: int = 120, pull: float = 6.0) -> np.ndarray:
    """A weight for each piece of evidence, by Adam. All start at 1, are pulled back to it, and stay positive."""
    columns = np.flatnonzero(_is_evidence(groups[0].names))
    table, choosing = np.concatenate([group.table[:, columns] for group in groups]), Groups(groups)
    weights, mean, square = np.ones(len(columns)), 0.0, 0.0
    for step in range(1, steps + 1):
        gradient = choosing.gradient(table @ weights.astype(np.float32)).astype(np.float32) @ table + pull * (
            weights - 1
        )
        mean, square = 0.8 * mean + 0.2 * gradient, 0.95 * square + 0.05 * gradient**2
        weights -= 0.12 * (1 - step / steps) * mean / (np.sqrt(square / (1 - 0.95**step)) + 1e-6)
        weights = np.maximum(weights, _LEAST_SLOPE)
    slopes = np.zeros(len(groups[0].names), np.float32)
    slopes[columns] = weights
    return slopes


def fit_rule(groups: Sequence[Samples]) -> Judge:
    """The evidence, the trees and the network are fitted apart, and added. The trees do worst alone, and count half."""
    groups = balanced(groups, 0.4)
    settings = {"learning_rate": 0.15, "lambda_l2": 3, "feature_fraction": 0.12, "max_bin": 31}
    trees = fit(groups, 120, 5, objective=Groups(groups).objective, **settings)
    # The network sees the plain features only, so that it errs on other rules than the evidence does.
    is_evidence = _is_evidence(groups[0].names)
    rivals = [
        replace(each, table=each.table * ~is_evidence, labels=welcome(each), groups=np.zeros(len(each.labels), int))
        for each in groups
    ]
    network = fit_network(rivals, 2500)
    network.inner[:-1][is_evidence] = 0
    return replace(trees, leaves=trees.leaves / 2, slopes=fit_slopes(groups, pull=1.5), network=network)


def fit_widening(groups: Sequence[Samples]) -> Judge:
    return fit(balanced(groups, 0.5), 120, 4, feature_fraction=0.2, min_data_in_leaf=30, max_bin=31, extra_trees=True)


def fit_value(groups: Sequence[Samples]) -> Judge:
    groups = balanced(groups, 0.5)
    trees = fit(groups, 150, 5, feature_fraction=0.3, min_data_in_leaf=30, max_bin=31, extra_trees=True)
    return replace(trees, network=fit_network(groups, 2500))


def fit_unit(groups: Sequence[Samples]) -> Judge:
    return fit(balanced(groups, 0.5), 250, 5, learning_rate=0.1, feature_fraction=0.2, max_bin=31)


def fit_listing(groups: Sequence[Samples]) -> Judge:
    groups = balanced(groups, 0.5)
    trees = fit(groups, 60, 4, objective=Groups(groups).objective, learning_rate=0.1, lambda_l2=3, max_bin=31)
    return replace(trees, slopes=fit_slopes(groups))


STAGES = {
    "rule": (rule_samples, fit_rule),
    "widening": (widening_samples, fit_widening),
    "value": (value_samples, fit_value),
    "unit": (unit_samples, fit_unit),
    "listing": (listing_samples, fit_listing),
}
"""In the order of fitting: the samples of a later judge are made with the earlier ones in use."""
