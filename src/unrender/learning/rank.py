"""Letting the siblings choose among rules that all give the example back.

Each rule is weighed by its doubt and by how its outputs look. The rules then vote on every sibling's value,
and those are kept that agree best with the vote.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from unrender.learning.propose import Candidate, Output, Wanted
from unrender.template.likeness import worth
from unrender.template.model import Rule

_COVERAGE = 3.0
"""What it is worth to give a likely value on every sibling."""
_FOREIGN = 6.0
_CONSTANT = 1.5
_SHARPNESS = 2.0
_MAX_RULES = 4


@dataclass
class Choice:
    rules: list[Candidate]
    outputs: list[Output]
    votes: list[dict[Output, float]]
    """For each scope, the share of the vote that each output has."""
    weights: dict[Candidate, float]

    def rule(self, candidate: Candidate) -> Rule:
        """The candidate's rule, with the share of the vote that its values had as its confidence."""
        shares = [vote[output] for vote, output in zip(self.votes, candidate.outputs, strict=True) if output]
        return replace(candidate.rule, confidence=round(sum(shares) / max(len(shares), 1), 2))


class Ranking:
    def __init__(self, taught: Sequence[Wanted | None], *, many: bool) -> None:
        self.taught = taught
        """For each scope, its example; None where it has none."""
        self.many = many
        self.samples = [text for wanted in taught if wanted for text in wanted.texts[:8]]
        self._worths: dict[Output, float] = {(): 0.0}

    def _worth(self, output: Output) -> float:
        if output not in self._worths:
            self._worths[output] = sum(worth(text, self.samples) for text in output[:12]) / len(output[:12])
        return self._worths[output]

    def _score(self, candidate: Candidate) -> float:
        score = -candidate.doubt
        seen = []
        for wanted, output, foreign in zip(self.taught, candidate.outputs, candidate.foreign, strict=True):
            if wanted is None:
                seen.append((output, foreign))
            elif wanted.misses(output) is None:
                score -= 6 if output else 2
        if not seen:
            return score
        given = [output for output, _ in seen if output]
        trust = len(seen) / (len(seen) + 1)
        score += trust * _COVERAGE * sum(self._worth(output) for output, foreign in seen if not foreign) / len(seen)
        score -= trust * _FOREIGN * (sum(foreign and bool(output) for output, foreign in seen) / len(seen)) ** 0.5
        if given and len(set(filter(None, candidate.outputs))) == 1:
            score -= trust * _CONSTANT * len(given) / len(seen)
        if self.many and any(len(output) > 1 for output in candidate.outputs):
            score += 0.8
        return score

    def choose(self, candidates: Sequence[Candidate]) -> Choice:
        scores = {candidate: self._score(candidate) for candidate in candidates}
        best = max(scores.values())
        weights = {c: math.exp(_SHARPNESS * (score - best)) for c, score in scores.items()}
        ranked = sorted(candidates, key=lambda candidate: -scores[candidate])
        votes = self._vote([candidate for candidate in ranked if weights[candidate] > 1e-4], weights)
        choice = Choice([], [()] * len(self.taught), votes, weights)
        while len(choice.rules) < _MAX_RULES + sum(wanted is not None for wanted in self.taught):
            gains = {c: self._gain(c, choice) for c in ranked if c not in choice.rules}
            chosen = max(gains, key=lambda c: gains[c] + 0.02 * (scores[c] - best), default=None)
            if chosen is None or (choice.rules and gains[chosen] <= 0):
                break
            choice.rules.append(chosen)
            choice.outputs = [old or new for old, new in zip(choice.outputs, chosen.outputs, strict=True)]
        return choice

    def _vote(self, ranked: Sequence[Candidate], weights: dict[Candidate, float]) -> list[dict[Output, float]]:
        votes: list[dict[Output, float]] = []
        for number in range(len(self.taught)):
            vote: dict[Output, float] = defaultdict(float)
            voters = set()
            for candidate in ranked:
                output = candidate.outputs[number]
                # Rules of one kind at one spot are one voice, however many of them there are.
                if (voter := (id(candidate.spot), candidate.kind, output)) not in voters:
                    voters.add(voter)
                    vote[output] += weights[candidate] * self._credit(candidate, number)
            total = sum(vote.values())
            votes.append(defaultdict(float, {output: share / total for output, share in vote.items()}))
        return votes

    def _credit(self, candidate: Candidate, number: int) -> float:
        output = candidate.outputs[number]
        if not output:
            return 1.0 if candidate.kind == "label" else 0.3  # no label means no value; other rules may just miss
        return 0.02 if candidate.foreign[number] else math.exp(1.5 * (self._worth(output) - 1))

    def _gain(self, candidate: Candidate, choice: Choice) -> float:
        """Expected right values less wrong ones that the rule adds where the rules so far give nothing."""
        gain = 0.0
        for wanted, vote, old, new in zip(self.taught, choice.votes, choice.outputs, candidate.outputs, strict=True):
            if new and wanted is not None and not old:
                gain += -1000 if wanted.misses(new) is None else 100
            elif new and not old:
                gain += 2 * vote[new] - 1
            elif new and new != old:
                gain -= 0.3  # it reads something else where the answer is known, so it is no mere variant
        return gain
