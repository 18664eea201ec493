"""The best rules vote on every sibling's value. The winner is kept, with the rules that fill its blanks."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from unrender.learning.rank import Candidate, Ranking
from unrender.learning.synonyms import synonyms
from unrender.learning.wanted import Output
from unrender.template.cuts import label_in
from unrender.template.model import Rule

_AGREEMENT = 1.5
_SHARPNESS = 1.5
_CONTENDERS = 60
_ALTERNATIVES = 3
_BACKUPS = 3


class Choice:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        contenders = _best_first(ranking.scores)[:_CONTENDERS]
        self.votes = [self._vote(contenders, number) for number in range(len(ranking.taught))]
        """For each scope, the share of the vote that each output has."""
        self.scores = ranking.scores | {c: ranking.scores[c] + _AGREEMENT * self._agreement(c) for c in contenders}
        self.candidates = _best_first(self.scores)
        self.rules = self.candidates[:1]
        self.outputs = self.rules[0].outputs
        if not all(self.outputs):
            self._add_synonyms()
            self._add_alternatives()
        if all(self.outputs) and len(set(self.outputs)) > 3 and not self.rules[0].way.label:
            # Markup varies more than a sample shows. A label that gave the same every time stands in for it.
            self.rules += islice((c for c in self._unchosen() if c.way.label and c.outputs == self.outputs), 1)

    def rule(self, candidate: Candidate) -> Rule:
        """The candidate's rule, with the share of the vote that its values had as its confidence."""
        shares = [vote[output] for vote, output in zip(self.votes, candidate.outputs, strict=True) if output]
        return replace(candidate.rule, confidence=round(sum(shares) / max(len(shares), 1), 2))

    def backups(self) -> tuple[Rule, ...]:
        """Portable rules that never contradict the chosen ones, and find nearly all that those do."""
        kept: dict[object, Rule] = {}
        for candidate in self._unchosen():
            agreed = [new == old for new, old in zip(candidate.outputs, self.outputs, strict=True) if new]
            if candidate.way.portable and all(agreed) and len(agreed) >= 0.7 * sum(map(bool, self.outputs)):
                kept.setdefault(candidate.voice, candidate.rule)
        return tuple(kept.values())[:_BACKUPS]

    def _unchosen(self) -> Iterator[Candidate]:
        return (candidate for candidate in self.candidates if candidate not in self.rules)

    def _vote(self, contenders: Iterable[Candidate], number: int) -> dict[Output, float]:
        best = max(self.ranking.scores.values())
        vote: dict[Output, float] = defaultdict(float)
        voters = set()
        for candidate in contenders:
            output = candidate.outputs[number]
            if (voter := (candidate.voice, output)) not in voters:
                voters.add(voter)
                weight = math.exp(_SHARPNESS * (self.ranking.scores[candidate] - best))
                vote[output] += weight * self._credit(candidate, number)
        total = sum(vote.values())
        return defaultdict(float, {output: share / total for output, share in vote.items()})

    def _credit(self, candidate: Candidate, number: int) -> float:
        """How much a rule's word counts on one scope."""
        if candidate.outputs[number]:
            foreign = candidate.signs.foreign[number]
            return 0.02 if foreign else math.exp(1.5 * (self.ranking.worth_at(candidate, number) - 1))
        if candidate.signs.located[number] and candidate.rule.cut and not label_in(candidate.rule.cut):
            return 0.1  # the place is there, and only the cut has missed
        if candidate.way.label:
            return 1.0  # no label means no value
        return 0.5 if candidate.way.kind == "label" or candidate.signs.named else 0.2

    def _agreement(self, candidate: Candidate) -> float:
        return sum(vote[output] for vote, output in zip(self.votes, candidate.outputs, strict=True)) / len(self.votes)

    def _add(self, candidate: Candidate) -> None:
        self.rules.append(candidate)
        self.outputs = [old or new for old, new in zip(self.outputs, candidate.outputs, strict=True)]

    def _blanks_filled_by(self, candidate: Candidate) -> list[int]:
        return [number for number, output in enumerate(candidate.outputs) if output and not self.outputs[number]]

    def _is_likely(self, candidate: Candidate, number: int) -> bool:
        output, wanted = candidate.outputs[number], self.ranking.taught[number]
        return wanted.misses(output) is not None if wanted else self.ranking.worth(output) > 0.2

    def _add_synonyms(self) -> None:
        variants = synonyms(self.rules[0], self.ranking.series.scopes, many=self.ranking.many)
        for variant in islice(variants, _ALTERNATIVES):
            filled = self._blanks_filled_by(variant)
            if filled and all(self._is_likely(variant, number) for number in filled):
                self._add(variant)
                for number in filled:
                    self.votes[number] = defaultdict(float, {variant.outputs[number]: 0.8})

    def _add_alternatives(self) -> None:
        for _ in range(_ALTERNATIVES + sum(wanted is not None for wanted in self.ranking.taught)):
            gains = {c: gain + 0.1 * self.scores[c] for c in self.candidates if (gain := self._gain(c)) > 0}
            if not gains:
                return
            self._add(_best_first(gains)[0])

    def _gain(self, candidate: Candidate) -> float:
        """Expected right values less wrong ones that a rule adds where those chosen so far give nothing."""
        if not (filled := self._blanks_filled_by(candidate)):
            return 0.0
        both = [(old, new) for old, new in zip(self.outputs, candidate.outputs, strict=True) if old and new]
        differed = sum(old != new for old, new in both) / max(len(both), 1)
        signs = candidate.signs
        # A plain rule that has read the same as the others on several pages is the value in another layout.
        confirmed = (
            not differed
            and len(set(both)) >= (2 if signs.named else 3)
            and candidate.doubt < self.rules[0].doubt + 1.5
            and candidate.way.kind != "position"
            and (len(filled) < 2 or len({candidate.outputs[number] for number in filled}) > 1)  # not "none given"
        )
        gain = 0.0
        for number in filled:
            if self.ranking.taught[number] is not None:
                gain += 100 if self._is_likely(candidate, number) else -1000
            elif confirmed and not signs.foreign[number] and self.ranking.worth_at(candidate, number) > 0.5:
                gain += 0.8 if signs.named or signs.alike[number] else 0
            else:
                gain += 2 * self.votes[number][candidate.outputs[number]] - 1.3 - 2 * differed
        return gain


def _best_first(scores: dict[Candidate, float]) -> list[Candidate]:
    return sorted(scores, key=lambda candidate: -scores[candidate])
