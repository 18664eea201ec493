"""Shimizu and Aida's matrices: repeated siblings laid out in rows and columns, whatever their tags.

Cells of one kind are alike in their features. So names stand on the side where the features change the most: after
the first row, or after the first column.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import log
from operator import sub
from statistics import fmean
from typing import NamedTuple

from unrender.layout.series import AlignedPage
from unrender.page.view import Box

_COMPARED = 5
"""So many rows and columns show which side holds the names."""
_LONG_TEXT = 100
_ROW_GROUPS = ("thead", "tbody", "tfoot")
_STRESSED = frozenset({"th", "dt", "b", "strong"})


class _Cell(NamedTuple):
    """Each feature is from 0 to 1. A blank cell has none."""

    digits: float = 0
    letters: float = 0
    length: float = 0
    aligned: float = 0
    stressed: float = 0
    linked: float = 0


class Matrix:
    """The rows that are as wide as a given one, and stand beside it or in a group beside its own."""

    def __init__(self, page: AlignedPage, row: Box) -> None:
        self.width = len(row.children)
        holder = holder_of(row)
        self.rows = [found for child in holder.children for found in self._rows_in(child)] or [row]
        cells = [[_features(page, cell) for cell in row.children[:_COMPARED]] for row in self.rows[:_COMPARED]]
        self.first_row_change = _first_change(cells)
        self.first_column_change = _first_change(list(zip(*cells, strict=True)))

    def _rows_in(self, box: Box, depth: int = 2) -> Iterator[Box]:
        is_group = box.tag in _ROW_GROUPS
        if len(box.children) == self.width and not is_group and box.end > box.start:
            yield box
        elif depth:
            for child in box.children:
                yield from self._rows_in(child, depth - 1)


def holder_of(row: Box) -> Box:
    """The box in which a row's matrix stands."""
    holder = row.outermost().parent or row
    return holder.parent if holder.tag in _ROW_GROUPS and holder.parent else holder


def _features(page: AlignedPage, cell: Box) -> _Cell:
    if cell.start == cell.end:
        return _Cell()
    first = page.view.pieces[cell.start]
    head = first.text[:_LONG_TEXT]
    return _Cell(
        digits=sum(map(str.isdigit, head)) / len(head),
        letters=sum(map(str.isalpha, head)) / len(head),
        length=log(min(page.size(cell.start, cell.end), _LONG_TEXT), _LONG_TEXT),
        aligned=max(page.aligned[cell.start], 0),
        stressed=cell.tag in _STRESSED or first.box.tag in _STRESSED,
        linked=first.box.linked,
    )


def _first_change(lines: Sequence[Sequence[_Cell]]) -> float:
    """How much more the first line differs from the second than later lines do from their neighbours."""
    features = [list(chain.from_iterable(line)) for line in lines if line]
    changes = [sum(map(abs, map(sub, line, following))) / len(line) for line, following in pairwise(features)]
    return changes[0] - fmean(changes[1:] or [0]) if changes else 0.0
