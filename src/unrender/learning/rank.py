"""Scoring rules that all give the example back, by their doubt and by what they give on the siblings."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from unrender.learning.locate import Spot
from unrender.learning.locators import Way
from unrender.learning.scopes import Series, spread
from unrender.learning.wanted import Output, Wanted
from unrender.learning.witness import Signs
from unrender.template.likeness import worth
from unrender.template.model import Rule

_COVERAGE = 3.0
"""What it is worth to give a likely value on every sibling."""
_FOREIGN = 6.0
_CONSTANT = 2.6
_UNLIKE_SETTING = 0.3
_UNLIKE_ITEMS = 1.0
_RESIDUE = 0.8
_SEVERAL = 0.8
_MARGIN = 0.6
"""How far behind the best a rule may fall and still be tried."""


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

    def worth(self, output: Output) -> float:
        if output not in self._worths:
            texts = spread(output, 12)
            self._worths[output] = sum(map(self._text_worth, texts)) / len(texts)
        return self._worths[output]

    def _text_worth(self, text: str) -> float:
        boilerplate = self._varies and len(self.taught) > 3 and self.series.showing(text) == 1
        if boilerplate and text not in self.samples and any(map(str.isalpha, text)):
            return -0.5
        return worth(text, self.samples)

    def _score(self, candidate: Candidate) -> float:
        score = -candidate.doubt
        worths, given, foreign = [], [], 0
        for number, (wanted, output) in enumerate(zip(self.taught, candidate.outputs, strict=True)):
            if wanted is not None:
                score -= 0 if wanted.misses(output) is not None else 20 if output else 3
            elif output:
                given.append(output)
                foreign += candidate.signs.foreign[number]
                worths += [] if candidate.signs.foreign[number] else [self.worth_at(candidate, number)]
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

    def worth_at(self, candidate: Candidate, number: int) -> float:
        value = self.worth(candidate.outputs[number])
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


def is_blind(rule: Rule) -> bool:
    """Whether the rule takes a line or a part of a text by its number alone."""
    return rule.cut is not None and (rule.cut.line is not None or rule.cut.item is not None) and not rule.cut.shape
