"""Sorting outlines into series, in time near linear in their number."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain, product
from math import sqrt
from typing import TypeAlias

from unrender.heap import uncollected
from unrender.series.outline import Outline, Series, likeness

_FLOOR = 0.4  # the least likeness of two pages that are joined
_OF_BEST = 0.65  # and the least share of the best likeness that either has to any page
_ESTABLISHED = 5  # pages of a series
_REDUNDANT = 0.9  # a page that is so like an earlier one is not compared with later ones
_NEIGHBOURS = 6  # with which a page is compared
_PAGES_A_MARK = 16  # the latest that are remembered

ScoredPair: TypeAlias = tuple[int, int, float]
"""The numbers of two pages, and their likeness."""


def near_pairs(outlines: Sequence[Outline]) -> list[ScoredPair]:
    """Each page with the few others that have most of its rarer marks, and their likeness."""
    counts = Counter(chain.from_iterable(map(_marks, outlines)))
    holders: defaultdict[object, deque[int]] = defaultdict(lambda: deque(maxlen=_PAGES_A_MARK))
    scores: dict[tuple[int, int], float] = {}

    def compare(index: int) -> float:
        """Scores the page against its neighbours, and gives the best score."""
        votes: defaultdict[int, float] = defaultdict(float)
        for mark in _marks(outlines[index]):
            for other in holders.get(mark, ()):
                votes[other] += 1 / counts[mark]
        votes.pop(index, None)
        ranked = sorted(votes, key=lambda other: (-round(votes[other] / sqrt(len(outlines[other].markup)), 9), other))
        pairs = [(min(index, other), max(index, other)) for other in ranked[:_NEIGHBOURS]]
        scores.update({pair: likeness(outlines[pair[0]], outlines[pair[1]]) for pair in pairs if pair not in scores})
        return max((scores[pair] for pair in pairs), default=0)

    indexed = []
    for index, outline in enumerate(outlines):
        if compare(index) < _REDUNDANT:  # else an earlier page stands for this one
            indexed.append(index)
            for mark in _marks(outline):
                if counts[mark] > 1:
                    holders[mark].append(index)
    for index in indexed:  # the early ones had few to choose from
        compare(index)
    return [(*pair, score) for pair, score in scores.items()]


def _marks(outline: Outline) -> Iterator[object]:
    """All that a page may have in common with another."""
    return chain(outline.markup, outline.slots, outline.texts)


def groups(outlines: Sequence[Outline], pairs: Sequence[ScoredPair]) -> list[list[int]]:
    """The numbers of the pages, by series; the largest series first.

    Some templates leave their pages much freedom and some none, so no one threshold fits. A pair is joined if it is
    nearly as alike as the best pair of either page, and a series is all that is joined, directly or through others.
    A second round forgives the parts that the series of the first have shown to be optional. Two
    established series are always judged as wholes, so that one odd page cannot bridge them.
    """
    count = len(outlines)
    best = [0.0] * count
    for one, other, score in pairs:
        if outlines[one].texts != outlines[other].texts:  # a copy says nothing of how free the template is
            best[one], best[other] = max(best[one], score), max(best[other], score)
    leaders = list(range(count))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    series = {index: Series([outline]) for index, outline in enumerate(outlines)}
    near = sorted((pair for pair in pairs if pair[2] >= _FLOOR * _OF_BEST), key=lambda pair: -pair[2])
    for lenient, (one, other, score) in product((False, True), near):
        first, second = leader(one), leader(other)
        if first == second:
            continue
        if lenient or min(series[first].size, series[second].size) >= _ESTABLISHED:
            score = likeness(outlines[one], outlines[other], (series[first], series[second]))
        if score >= max(_FLOOR, _OF_BEST * max(best[one], best[other])):
            if series[first].size < series[second].size:
                first, second = second, first
            series[first].absorb(series.pop(second))
            leaders[second] = first
    members = defaultdict(list)
    for index in range(count):
        members[leader(index)].append(index)
    return sorted(members.values(), key=len, reverse=True)


@uncollected()
def series_of(outlines: Sequence[Outline]) -> list[list[int]]:
    return groups(outlines, near_pairs(outlines))
