"""Letting the siblings choose among rules that all give the example back.

Each rule is weighed by its doubt and by how its outputs look. The rules then vote on every sibling's value,
and those are kept that agree best with the vote.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from unrender.learning.locate import Spot
from unrender.learning.locators import Way
from unrender.learning.scopes import Series, spread
from unrender.learning.wanted import Output, Wanted
from unrender.learning.witness import Signs
from unrender.template.cuts import label_in
from unrender.template.likeness import worth
from unrender.template.model import Rule

_COVERAGE = 3.0
"""What it is worth to give a likely value on every sibling."""
_AGREEMENT = 1.5
_FOREIGN = 6.0
_CONSTANT = 2.6
_UNLIKE_SETTING = 0.3
_UNLIKE_ITEMS = 1.0
_RESIDUE = 0.8
_SEVERAL = 0.8
_MARGIN = 0.6
_SHARPNESS = 1.5
_ALTERNATIVES = 3
_CONTENDERS = 60


@dataclass(eq=False)
class Candidate:
    rule: Rule
    doubt: float
    spot: Spot
    way: Way
    outputs: list[Output]
    signs: Signs
    distinct: bool = False

    @cached_property
    def voice(self) -> object:
        """Rules of one kind at one spot speak as one, and so does all that a page tells machines."""
        seen = self.spot.shown and self.spot.element.tag != "title"
        return (id(self.spot), self.way.kind) if seen else None


@dataclass
class Choice:
    rules: list[Candidate]
    outputs: list[Output]
    votes: list[dict[Output, float]]
    """For each scope, the share of the vote that each output has."""
    scores: dict[Candidate, float]
    """Best first."""

    def add(self, candidate: Candidate) -> None:
        self.rules.append(candidate)
        self.outputs = [old or new for old, new in zip(self.outputs, candidate.outputs, strict=True)]

    def rule(self, candidate: Candidate) -> Rule:
        """The candidate's rule, with the share of the vote that its values had as its confidence."""
        shares = [vote[output] for vote, output in zip(self.votes, candidate.outputs, strict=True) if output]
        return replace(candidate.rule, confidence=round(sum(shares) / max(len(shares), 1), 2))


class Ranking:
    def __init__(
        self, series: Series, taught: Sequence[Wanted | None], others: Sequence[set[Output]], *, many: bool
    ) -> None:
        self.series = series
        self.taught = taught
        """For each scope, its example; None where it has none."""
        self.others = others
        self.many = many
        self.samples = [text for wanted in taught if wanted for text in wanted.texts[:8]]
        self._varies = min(series.showing(text) or 0 for text in self.samples) < 0.8
        self._worths: dict[Output, float] = {(): 0.0}
        self.scores: dict[Candidate, float] = {}
        self._doubts: dict[Rule, float] = {}
        self.limit = math.inf
        """A rule with more doubt than this can neither win nor sway the vote."""
        self._siblings = sum(wanted is None for wanted in taught)
        self._trust = self._siblings / (self._siblings + 0.7)

    def reopen(self) -> None:
        self.limit = math.inf

    def add(self, candidate: Candidate) -> None:
        if candidate.doubt >= self._doubts.get(candidate.rule, math.inf):
            return  # one rule that reaches several occurrences has one voice
        self._doubts[candidate.rule] = candidate.doubt
        if self.others and is_blind(candidate.rule):
            theirs = zip(candidate.signs.foreign, candidate.outputs, self.others, strict=True)
            candidate.signs = candidate.signs._replace(
                foreign=[foreign or output in others for foreign, output, others in theirs]
            )
        self.scores[candidate] = score = self._score(candidate)
        self.limit = min(self.limit, self._trust * (_COVERAGE + _SEVERAL * self.many) - score + _MARGIN)

    def _worth(self, output: Output) -> float:
        if output not in self._worths:
            texts = spread(output, 12)
            self._worths[output] = sum(map(self._text_worth, texts)) / len(texts)
        return self._worths[output]

    def _text_worth(self, text: str) -> float:
        boilerplate = self._varies and len(self.taught) > 3 and self.series.showing(text) == 1
        return (
            -0.5
            if boilerplate and text not in self.samples and any(map(str.isalpha, text))
            else worth(text, self.samples)
        )

    def _score(self, candidate: Candidate) -> float:
        score = -candidate.doubt
        worths, given, foreign = [], [], 0
        for number, (wanted, output) in enumerate(zip(self.taught, candidate.outputs, strict=True)):
            if wanted is not None:
                score -= 0 if wanted.misses(output) is not None else 20 if output else 3
            elif output:
                given.append(output)
                foreign += candidate.signs.foreign[number]
                worths += [] if candidate.signs.foreign[number] else [self._worth_at(candidate, number)]
        if not given:
            return score
        # Most fields are on every page; of the others, one is about as likely to be rare as common.
        coverage = len(worths) / self._siblings
        evidence = _COVERAGE * (0.7 * coverage**0.6 + 0.3 * coverage**3) * sum(worths) / max(len(worths), 1)
        evidence -= _FOREIGN * (foreign / self._siblings) ** 0.5
        if len(set(filter(None, candidate.outputs))) == 1:
            evidence -= _CONSTANT * len(given) / self._siblings * (1 if self._is_in_frame(candidate.spot) else 0.35)
        evidence -= _RESIDUE * self._has_residue(given)
        evidence += _SEVERAL * (self.many and any(len(output) > 1 for output in candidate.outputs))
        return float(score + evidence * self._trust)

    def _is_in_frame(self, spot: Spot) -> bool:
        """Whether the texts around a spot are fixed too. Among varying ones, a fixed value may be chance."""
        pieces = next(w.scope.haystack.pieces for w in self.taught if w and w.texts)
        around = pieces[max(spot.place - 3, 0) : spot.place + 4]
        return not spot.shown or sum((self.series.showing(piece.data) or 0) < 0.5 for piece in around) < 2

    def _worth_at(self, candidate: Candidate, number: int) -> float:
        value = self._worth(candidate.outputs[number])
        if candidate.way.label:  # a label vouches for a value of any look
            value = (0.6 + value) / 1.6
        if candidate.rule.cut and candidate.rule.cut.shape:  # it looks right by construction
            value = min(value, 0.85)
        return value - (_UNLIKE_ITEMS if self.many else _UNLIKE_SETTING) * (1 - candidate.signs.alike[number])

    def _has_residue(self, outputs: list[Output]) -> bool:
        """Whether most values begin or end with a word that the example's does not: a caption or a link came along."""
        words = [text.split() for text in {output[0] for output in outputs}]
        for end in (0, -1):
            for word, count in Counter(each[end] for each in words if len(each) > 2).most_common(1):
                if count >= max(3, 0.6 * len(words)) and not any(word in sample for sample in self.samples):
                    return True
        return False

    def choose(self, variants: Callable[[Candidate], Iterable[Candidate]]) -> Choice:
        """`variants` gives a rule under its other labels."""
        scores = _best_first(self.scores)
        contenders = list(scores)[:_CONTENDERS]
        votes = self._vote({candidate: scores[candidate] for candidate in contenders})
        for candidate in contenders:
            shares = [vote[output] for vote, output in zip(votes, candidate.outputs, strict=True)]
            scores[candidate] += _AGREEMENT * sum(shares) / len(shares)
        choice = Choice([], [()] * len(self.taught), votes, _best_first(scores))
        choice.add(winner := next(iter(choice.scores)))
        for variant in () if all(choice.outputs) else islice(variants(winner), _ALTERNATIVES):
            added = self._added(variant, choice)
            if added and all(self._is_likely(variant, number) for number in added):
                choice.add(variant)
                for number in added:
                    votes[number] = defaultdict(float, {variant.outputs[number]: 0.8})
        for _ in range(_ALTERNATIVES + len(self.taught) - self._siblings):
            if all(choice.outputs):
                break
            gains = {candidate: self._gain(candidate, choice) for candidate in choice.scores}
            best = max(
                gains, key=lambda candidate: gains[candidate] and 100 + gains[candidate] + 0.1 * scores[candidate]
            )
            if not gains[best]:
                break
            choice.add(best)
        if all(choice.outputs) and len(set(choice.outputs)) > 3 and not winner.way.label:
            # Markup varies more than a sample shows. A label that gave the same every time stands in for it.
            twins = (c for c in choice.scores if c.way.label and c.outputs == choice.outputs and c not in choice.rules)
            choice.rules += islice(twins, 1)
        return choice

    @staticmethod
    def _added(candidate: Candidate, choice: Choice) -> list[int]:
        return [
            n for n, (old, new) in enumerate(zip(choice.outputs, candidate.outputs, strict=True)) if new and not old
        ]

    def _is_likely(self, candidate: Candidate, number: int) -> bool:
        output, wanted = candidate.outputs[number], self.taught[number]
        return wanted.misses(output) is not None if wanted else self._worth(output) > 0.2

    def _vote(self, scores: dict[Candidate, float]) -> list[dict[Output, float]]:
        best = max(scores.values())
        weights = {candidate: math.exp(_SHARPNESS * (score - best)) for candidate, score in scores.items()}
        votes: list[dict[Output, float]] = []
        for number in range(len(self.taught)):
            vote: dict[Output, float] = defaultdict(float)
            voters = set()
            for candidate, weight in weights.items():
                output = candidate.outputs[number]
                if (voter := (candidate.voice, output)) not in voters:
                    voters.add(voter)
                    vote[output] += weight * self._credit(candidate, number) + 1e-12
            total = sum(vote.values())
            votes.append(defaultdict(float, {output: share / total for output, share in vote.items()}))
        return votes

    def _credit(self, candidate: Candidate, number: int) -> float:
        if not candidate.outputs[number]:  # no label or name means no value; other rules, and cuts, may just miss
            if candidate.signs.located[number] and candidate.rule.cut and not label_in(candidate.rule.cut):
                return 0.1
            return (
                1.0 if candidate.way.label else 0.5 if candidate.way.kind == "label" or candidate.signs.named else 0.2
            )
        return 0.02 if candidate.signs.foreign[number] else math.exp(1.5 * (self._worth_at(candidate, number) - 1))

    def _gain(self, candidate: Candidate, choice: Choice) -> float:
        """Expected right values less wrong ones that a rule adds where those chosen so far give nothing."""
        if not (added := self._added(candidate, choice)):
            return 0.0
        both = [(old, new) for old, new in zip(choice.outputs, candidate.outputs, strict=True) if old and new]
        differed = sum(old != new for old, new in both) / max(len(both), 1)
        # A plain rule that has read the same as the others on several pages is the value in another layout.
        confirmed = (
            not differed
            and len(set(both)) >= (2 if candidate.signs.named else 3)
            and candidate.doubt < choice.rules[0].doubt + 1.5
            and candidate.way.kind != "position"
            and (len(added) < 2 or len({candidate.outputs[number] for number in added}) > 1)  # not "none given"
        )
        gain = 0.0
        for number in added:
            new = candidate.outputs[number]
            if self.taught[number] is not None:
                gain += 100 if self._is_likely(candidate, number) else -1000
            elif confirmed and not candidate.signs.foreign[number] and self._worth_at(candidate, number) > 0.5:
                gain += 0.8 if candidate.signs.named or candidate.signs.alike[number] else 0
            else:
                gain += 2 * choice.votes[number][new] - 1.3 - 2 * differed
        return max(gain, 0.0)


def is_blind(rule: Rule) -> bool:
    """Whether the rule takes a line or a part of a text by its number alone."""
    return rule.cut is not None and (rule.cut.line is not None or rule.cut.item is not None) and not rule.cut.shape


def _best_first(scores: dict[Candidate, float]) -> dict[Candidate, float]:
    return dict(sorted(scores.items(), key=lambda item: -item[1]))
