"""How a value is set in its page: what stands before and after it, and in which markup."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from unrender.induction.locating.scopes import Sample, Scope
from unrender.layout import AlignedPage
from unrender.page.names import names_in
from unrender.page.text import collapse
from unrender.page.tree import Element, lineage
from unrender.page.view import Box, Piece
from unrender.template.reading.cuts import words_of
from unrender.template.reading.extents import opening_of

_SEARCHED = 200
"""In pieces, for the one at which a value begins."""
_HEAD = 12
"""So many characters of a value are sought in a piece."""
_NEIGHBOURS = 4
_PIECES_COMPARED = 8
_LANDMARK_REACH = 40
_LEVELS = 3
_CONTEXT = 60
_FIXED = 0.75
"""A text is a landmark if this share of the other pages has it."""


class Setting(NamedTuple):
    start: int
    end: int
    """The value's pieces."""
    lead: str
    """The label or the word before it in its own text, or else the piece before."""
    trail: str
    landmarks: tuple[str, str]
    """The nearest fixed texts before and after it."""
    edges: tuple[bool, bool]
    """Whether it begins with its first piece, and ends with its last."""
    path: int
    markup: tuple[tuple[str, tuple[str, ...], str], ...]
    """The tag, classes and id of the innermost boxes around it."""
    piece_paths: frozenset[int]
    """Those of the boxes in which its first few pieces stand."""
    most_fixed: float
    """Of several such pieces, the greatest share of the other pages that have one of them."""


def setting_at(sample: Sample, scope: Scope, box: Box, start: int, end: int, value: str) -> Setting:
    """Of a value that takes up these pieces or, if they are none, stands in the box's data."""
    page, pieces, layout = sample.aligned[scope], scope.view.pieces, sample.layout
    left = right = ""
    if end > start:
        box = pieces[start].box
        left = pieces[start].text[: max(pieces[start].text.find(value[:_HEAD]), 0)]
        _, found, rest = pieces[end - 1].text.rpartition(value[-_HEAD:])
        right = rest if found else ""
    before, after = pieces[max(start - _LANDMARK_REACH, 0) : start][::-1], pieces[end : end + _LANDMARK_REACH]
    own = pieces[start : min(end, start + _PIECES_COMPARED)]
    return Setting(
        start,
        end,
        _last_words(left[-_CONTEXT:]) or _first_worded(before),
        "".join(words_of(right[:_CONTEXT])[:1]) or _first_worded(after),
        (_first_fixed(before, page), _first_fixed(after, page)),
        (not left, not right),
        page.paths[box.index],
        tuple((b.tag, layout.stable_classes(b), layout.stable_id(b)) for b in islice(box.lineage(), _LEVELS)),
        frozenset(page.paths[piece.box.index] for piece in own),
        max((page.shared[piece.index] for piece in own if own[1:] and piece.text[-1].isalnum()), default=0),
    )


def setting_of(sample: Sample, scope: Scope, element: Element, value: str, *, shown: bool) -> Setting | None:
    """Of a value that was read from an element. None if that stands outside the scope."""
    if (box := scope.box_around(element)) is None:
        return None
    if not shown or box.start == box.end:
        return setting_at(sample, scope, box, box.start, box.start, value)
    start = box.start
    if box.element != element:  # a copy, which begins somewhere in the box
        start = scope.piece_with(collapse(opening_of(lineage(element)[-1])), box) or start
    pieces = scope.view.pieces[start : min(box.end, start + _SEARCHED)]
    head = value[:_HEAD]
    first = next((piece for piece in pieces if head in piece.text or value.startswith(piece.text)), pieces[0])
    end, missing = first.index + 1, len(value) - len(first.text) + max(first.text.find(head), 0)
    while end < box.end and missing > 0:
        piece = scope.view.pieces[end]
        missing -= len(piece.text) + (piece.spaced or piece.line != scope.view.pieces[end - 1].line)
        end += 1
    return setting_at(sample, scope, box, first.index, end, value)


def _last_words(left: str) -> str:
    text = left.rstrip()
    if labels := [name for name in names_in(text) if name.end == len(text) and name.mark not in ("none", "count")]:
        return labels[-1].text
    return next((word for word in reversed(words_of(text)) if word.isalpha()), "")


def _first_fixed(pieces: Iterable[Piece], page: AlignedPage) -> str:
    return next((piece.text for piece in pieces if page.shared[piece.index] >= _FIXED), "")


def _first_worded(pieces: Iterable[Piece]) -> str:
    return next((piece.text for piece in islice(pieces, _NEIGHBOURS) if any(map(str.isalnum, piece.text))), "")
