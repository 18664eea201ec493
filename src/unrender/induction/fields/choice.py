"""From one field's candidates to its rules.

The rules come weighed. A second judge gives each of their outputs, on each page, the probability that it is right.
The rules are chosen for the most right values less wrong ones, and a blank counts as neither.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from math import exp, log
from operator import ne
from statistics import fmean
from typing import TypeAlias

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
_CONTENDERS = 14
_ALTERNATIVES = 4


def worth(probability: float) -> float:
    """Of a value that is right with this probability, in right values."""
    return probability - COST_OF_WRONG * (1 - probability)


def contenders(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The rules behind the weightiest different outputs, best first, and the synonyms."""
    ranked = sorted(candidates, key=lambda candidate: -candidate.weight)
    kept = set(list(dict.fromkeys(tuple(candidate.outputs) for candidate in ranked))[:_CONTENDERS])
    return [candidate for candidate in ranked if candidate.synonym or tuple(candidate.outputs) in kept]


class Choice:
    def __init__(self, proposals: Sequence[Sequence[Candidate]], probabilities: Probabilities) -> None:
        """`proposals` has the weighed candidates from each example that proposed any."""
        each_example = list(map(contenders, proposals))
        self.probabilities = probabilities
        self.candidates = sorted((each for found in each_example for each in found), key=lambda each: -each.weight)
        weights: dict[tuple[Output, ...], float] = defaultdict(float)
        best: dict[tuple[Output, ...], Candidate] = {}
        for candidate in self.candidates:
            weights[tuple(candidate.outputs)] += candidate.weight / len(proposals)
            best.setdefault(tuple(candidate.outputs), candidate)
        best = {outputs: _plainest(candidate, self.candidates) for outputs, candidate in best.items()}
        self.contenders = list(best.values())
        """For each different way to fill the sample, the best rule that does so."""
        self._worths = {candidate: self._worths_of(candidate) for candidate in self.contenders}
        self._priors = {best[outputs]: log(max(weight, LEAST_WEIGHT)) for outputs, weight in weights.items()}
        originals = [each for each in self.contenders if not each.synonym]
        self.rules = [max(originals, key=partial(self._merit, weightiest=max(originals, key=self._priors.__getitem__)))]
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
        for candidate in self.contenders:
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
        for candidate in self.contenders:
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
            form = each.form
            is_anchored = form["label_gap"] == 0 or (form["named"] and not form["by_label"] and not form["growth"])
            is_other_kind = form["by_label"] != leader.form["by_label"] or form["cut"] < leader.form["cut"]
            is_plain = (
                not (form["positions"] or form["extent"] or form["in_head"]) and form["cut"] <= leader.form["cut"]
            )
            is_same = each.start == leader.start and each.outputs == outputs and not each.outcome.features["crowded"]
            if is_anchored and is_other_kind and is_plain and is_same and each not in self.rules:
                return replace(each.rule, confidence=round(_OF_A_STAND_IN * self.rule(leader).confidence, 2))
        return None

    def rule(self, candidate: Candidate) -> Rule:
        """A chosen rule. Its confidence is the probability that nine in ten of its values reach."""
        numbers = [number for number, giver in enumerate(self.givers) if giver is candidate]
        given = [self.probabilities[number][candidate.outputs[number]] for number in numbers]
        return replace(candidate.rule, confidence=round(sorted(given)[len(given) // 10], 2) if given else 0)


def _plainest(best: Candidate, candidates: Sequence[Candidate]) -> Candidate:
    """Of the rules that find the same in the same way and are about as good, the one that asks the least."""
    alike = [each for each in candidates if each.outcome is best.outcome and each.weight >= NEAR_TIE * best.weight]
    if _reads_a_run(best) and not best.form["many"]:
        return next((each for each in alike if each.form["label_gap"] == 0 and not _reads_a_run(each)), best)
    if best.form["by_label"] or not best.form["named"] or best.form["positions"]:
        return best
    named = [each for each in alike if each.form["named"] and not each.form["by_label"]]
    return min(named, key=lambda each: each.form["compounds"] + each.form["positions"], default=best)


def _reads_a_run(candidate: Candidate) -> bool:
    """Of siblings after a label. One element is quicker to read, and has a plain selector."""
    return bool(candidate.form["to_next_label"] or candidate.form["extent_paragraph"])


def judged_outputs(proposals: Sequence[Sequence[Candidate]], claim_features: ClaimFeatures) -> Probabilities:
    """An output that the rules of several examples give has the mean of their verdicts."""
    rows = [row for candidates in proposals for row in value_features(contenders(candidates), claim_features)]
    verdicts: list[dict[Output, list[float]]] = [defaultdict(list) for _ in proposals[0][0].outputs]
    probabilities = JUDGES["value"].probabilities([features for _, _, features in rows])
    for (number, output, _), probability in zip(rows, probabilities, strict=True):
        verdicts[number][output].append(probability)
    return [{output: fmean(each) for output, each in scope.items()} for scope in verdicts]
