"""From one field's candidates to its rules.

The rules come weighed. A second judge gives each of their outputs, on each page, the probability that it is right.
The rules are chosen for the most right values less wrong ones, and a blank counts as neither.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, islice
from math import exp, log
from operator import ne
from statistics import fmean
from typing import Literal, TypeAlias

from msgspec.structs import replace

from unrender.induction.features.votes import ClaimFeatures, value_features
from unrender.induction.fields.rules import Candidate
from unrender.induction.fields.search import LEAST_WEIGHT
from unrender.induction.fields.targets import Output
from unrender.induction.judge import JUDGES
from unrender.template.model import Rule

Probabilities: TypeAlias = list[dict[Output, float]]
"""For each scope, how likely each output is to be right."""

COST_OF_WRONG = 2.5
"""In right values. A blank only forgoes one, so a wrong value is as bad as three and a half blanks."""
WORTH_OF_WEIGHT = 0.7
"""In right values, what e times the weight is worth on each page on which two rules differ."""
NEAR_TIE = 0.2
"""A rule with this share of another's weight is about as good."""

_WORTH_OF_EXAMPLE = 1000
_LEAST_GAIN = 0.1
"""In right values, what a further rule must add."""
_OF_A_STAND_IN = 0.85
"""Its confidence, as a share of that of the rule that it backs."""
_FEW_VALUES = 3
"""Two rules may agree on so few different values by chance."""
_CONTENDERS = 14
_ALTERNATIVES = 4


def worth(probability: float) -> float:
    """Of a value that is right with this probability, in right values."""
    return probability - COST_OF_WRONG * (1 - probability)


def best_by_outputs(ranked: Sequence[Candidate]) -> dict[tuple[Output, ...], Candidate]:
    """For each different way to fill the sample, the first rule that does so."""
    best: dict[tuple[Output, ...], Candidate] = {}
    for candidate in ranked:
        best.setdefault(tuple(candidate.outputs), candidate)
    return best


def contenders(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The rules behind the weightiest different outputs, best first, and the synonyms."""
    ranked = _best_first(candidates)
    kept = set(islice(best_by_outputs(ranked), _CONTENDERS))
    return [candidate for candidate in ranked if candidate.synonym or tuple(candidate.outputs) in kept]


def _best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.weight)


class Choice:
    def __init__(self, proposals: Sequence[Sequence[Candidate]], probabilities: Probabilities) -> None:
        """`proposals` has the contenders from each example that proposed any."""
        self.probabilities = probabilities
        self.candidates = _best_first(chain.from_iterable(proposals))
        weights: dict[tuple[Output, ...], float] = defaultdict(float)
        for candidate in self.candidates:
            weights[tuple(candidate.outputs)] += candidate.weight / len(proposals)
        self._distinct = [_plainest(best, self.candidates) for best in best_by_outputs(self.candidates).values()]
        """One rule for each different way to fill the sample."""
        self._worths = {each: self._worths_of(each) for each in self._distinct}
        self._priors = {each: log(max(weights[tuple(each.outputs)], LEAST_WEIGHT)) for each in self._distinct}
        originals = [each for each in self._distinct if not each.synonym]
        weightiest = max(originals, key=self._priors.__getitem__)
        self.rules = [max(originals, key=partial(self._merit, weightiest=weightiest))]
        for _ in range(_ALTERNATIVES + len(self.rules[0].outcome.taught)):
            if not self._add_best():
                break

    def _worths_of(self, candidate: Candidate) -> list[float]:
        """What each of a rule's outputs is worth, in right values."""
        taught, worths = candidate.outcome.taught, []
        for number, output in enumerate(candidate.outputs):
            if not output:
                worths.append(0.0)
            elif number in taught:
                worths.append(_WORTH_OF_EXAMPLE if taught[number] else -_WORTH_OF_EXAMPLE)
            else:
                worths.append(worth(self.probabilities[number][output]))
        return worths

    def _merit(self, candidate: Candidate, weightiest: Candidate) -> float:
        """A rule that errs does so on many pages at once, so its weight counts on each, and once for the unseen."""
        pages = 1 + sum(map(ne, candidate.outputs, weightiest.outputs))
        behind = self._priors[weightiest] - self._priors[candidate]
        return sum(self._worths[candidate]) - WORTH_OF_WEIGHT * pages * behind

    def _add_best(self) -> bool:
        """Add a rule for the blanks, or put one first that mends an example. False if none is worth it."""
        givers = self.givers
        now = [self._worths[giver][number] if giver else 0 for number, giver in enumerate(givers)]
        best, best_gain, comes_first = None, _LEAST_GAIN, False
        for candidate in self._distinct:
            worths = self._worths[candidate]
            gain = sum(new for new, giver in zip(worths, givers, strict=True) if giver is None)
            if gain > best_gain:
                best, best_gain, comes_first = candidate, gain, False
            if any(now[number] < 0 < worths[number] for number in candidate.outcome.taught):
                gain = sum(new - old for new, old, output in zip(worths, now, candidate.outputs, strict=True) if output)
                if gain > best_gain:
                    best, best_gain, comes_first = candidate, gain, True
        if best:
            self.rules.insert(0 if comes_first else len(self.rules), best)
        return best is not None

    def chances(self, number: int) -> dict[Output, float]:
        """For each output on a scope, the greater of its probability and the weight of the rules that give it."""
        votes: dict[Output, float] = defaultdict(float)
        for candidate in self._distinct:
            votes[candidate.outputs[number]] += exp(self._priors[candidate])
        return {output: max(chance, votes[output]) for output, chance in self.probabilities[number].items()}

    @property
    def givers(self) -> list[Candidate | None]:
        """For each scope, the chosen rule that gives its value."""
        scopes = range(len(self.probabilities))
        return [next((rule for rule in self.rules if rule.outputs[number]), None) for number in scopes]

    @property
    def outputs(self) -> list[Output]:
        return [giver.outputs[number] if giver else () for number, giver in enumerate(self.givers)]

    @property
    def missed(self) -> list[int]:
        """The examples that the rules do not give back."""
        givers, first = self.givers, self.rules[0]
        return [number for number in first.outcome.taught if not (givers[number] or first).outcome.taught[number]]

    def stand_in(self) -> Rule | None:
        """Markup varies more than a sample shows. A rule of another kind that gave the same on every page backs it."""
        leader, outputs = self.rules[0], self.outputs
        if not all(outputs) or len(set(outputs)) <= _FEW_VALUES:
            return None
        for each in self.candidates:
            if each.outputs == outputs and each not in self.rules and _can_stand_in(each, leader):
                return replace(each.rule, confidence=round(_OF_A_STAND_IN * self.rule(leader).confidence, 2))
        return None

    def rule(self, candidate: Candidate) -> Rule:
        """A chosen rule. Its confidence is the probability that nine in ten of its values reach."""
        numbers = [number for number, giver in enumerate(self.givers) if giver is candidate]
        given = [self.probabilities[number][candidate.outputs[number]] for number in numbers]
        return replace(candidate.rule, confidence=round(sorted(given)[len(given) // 10], 2) if given else 0)


def _can_stand_in(candidate: Candidate, leader: Candidate) -> bool:
    """Whether a rule is a plain one of another kind, from the leader's mention."""
    form = candidate.form
    is_by_own_name = form["named"] and not (form["by_label"] or form["growth"])
    is_anchored = form["label_gap"] == 0 or is_by_own_name
    is_plain = not (form["positions"] or form["extent"] or form["in_head"]) and form["cut"] <= leader.form["cut"]
    is_other_kind = form["by_label"] != leader.form["by_label"] or form["cut"] < leader.form["cut"]
    is_in_its_place = candidate.start == leader.start and not candidate.outcome.features["crowded"]
    return bool(is_anchored and is_plain and is_other_kind and is_in_its_place)


def _plainest(best: Candidate, candidates: Sequence[Candidate]) -> Candidate:
    """Of the rules that find the same in the same way and are about as good, the one that asks the least."""
    alike = [each for each in candidates if each.outcome is best.outcome and each.weight >= NEAR_TIE * best.weight]
    same_anchor = [each for each in alike if _anchor(each) == _anchor(best)]
    return min(same_anchor, key=_demands, default=best) if _anchor(best) else best


def _anchor(candidate: Candidate) -> Literal["label", "name", ""]:
    """What ties a rule to its value: a label right before it, or its own name in the markup."""
    form = candidate.form
    if form["by_label"]:
        return "label" if form["label_gap"] == 0 else ""
    return "name" if form["named"] and not form["positions"] else ""


def _demands(candidate: Candidate) -> float:
    """One element after a label is quicker to read than a run of siblings, and a short selector breaks less often."""
    form = candidate.form
    if form["by_label"]:
        return not form["many"] and (form["to_next_label"] or form["extent_paragraph"])
    return form["compounds"]


def judged_outputs(proposals: Sequence[Sequence[Candidate]], claim_features: ClaimFeatures) -> Probabilities:
    """Of the contenders from each example. An output that several examples lead to has the mean of their verdicts."""
    rows = [row for candidates in proposals for row in value_features(candidates, claim_features)]
    verdicts: list[dict[Output, list[float]]] = [defaultdict(list) for _ in proposals[0][0].outputs]
    probabilities = JUDGES["value"].probabilities([features for _, _, features in rows])
    for (number, output, _), probability in zip(rows, probabilities, strict=True):
        verdicts[number][output].append(probability)
    return [{output: fmean(each) for output, each in scope.items()} for scope in verdicts]
