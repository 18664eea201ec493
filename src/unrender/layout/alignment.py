"""Shimizu and Aida's alignment: the longest common subsequence of two pages' nodes, depth first."""

from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import LCSseq

from unrender.page.view import View

_LONGEST_STRETCH = 4000
"""Time and memory grow with the product of the lengths, so longer pages are aligned stretch by stretch."""


class Nodes:
    """A view's elements and texts in their order, as numbers. Elements are equal by tag, and texts by string."""

    def __init__(self, view: View, numbers: dict[str, int]) -> None:
        """`numbers` is shared by the pages that are compared."""
        self.tokens: list[int] = []
        self.places: list[int] = []
        """Where each piece stands among the tokens."""
        boxes = iter(view.boxes)
        box = next(boxes, None)
        for piece in view.pieces:
            while box is not None and box.start <= piece.index:
                self.tokens.append(numbers.setdefault(f" {box.tag}", len(numbers)))  # no text starts with a space
                box = next(boxes, None)
            self.places.append(len(self.tokens))
            self.tokens.append(numbers.setdefault(piece.text, len(numbers)))


def aligned_pieces(page: Nodes, reference: Nodes) -> list[int]:
    """For each piece of the page, 1 if it is in the common subsequence, or else 0."""
    matched = bytearray(len(page.tokens))
    for start, size in _common(page.tokens, reference.tokens):
        matched[start : start + size] = b"\1" * size
    return [matched[place] for place in page.places]


def _common(one: list[int], other: list[int]) -> Iterator[tuple[int, int]]:
    """The start and size of each run of `one` that is matched."""
    pending = [(0, one, other)]
    while pending:
        offset, one, other = pending.pop()
        if len(one) * len(other) <= _LONGEST_STRETCH**2:
            yield from ((offset + run.a, run.size) for run in LCSseq.editops(one, other).as_matching_blocks())
        else:
            cut, other_cut = _anchor(one, other)
            pending += [(offset, one[:cut], other[:other_cut]), (offset + cut, one[cut:], other[other_cut:])]


def _anchor(one: list[int], other: list[int]) -> tuple[int, int]:
    """Where to cut both: at a text of the middle half that each has once, or else in their middles."""
    counts, other_counts = Counter(one), Counter(other)
    for place in range(len(one) // 4 + 1, len(one) * 3 // 4):
        if counts[one[place]] == 1 == other_counts[one[place]]:
            return place, other.index(one[place])
    return len(one) // 2, len(other) // 2
