"""Just where a candidate's text stands, however it was cut out of a larger one."""

from bisect import bisect_left, bisect_right
from itertools import accumulate, islice
from typing import NamedTuple

from unrender.induction.untaught.characters import compact
from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.layout import AlignedPage
from unrender.page.view import Box

_MOST_PIECES = 40


class Stretch(NamedTuple):
    place: Place
    before: str = ""
    """What stands before the text in its first piece."""
    after: str = ""
    """And after it in its last."""


def stretches_of(excerpt: Excerpt) -> dict[AlignedPage, Stretch]:
    is_shown = not (excerpt.rule.attribute or excerpt.rule.json or excerpt.name)
    return {
        page: _stretch(page, excerpt.places[page], texts) if is_shown else Stretch(excerpt.places[page])
        for page, texts in excerpt.texts.items()
    }


def box_around(page: AlignedPage, start: int, end: int) -> Box:
    return next(box for box in page.view.pieces[start].box.lineage() if box.end >= end)


def _stretch(page: AlignedPage, place: Place, texts: list[str]) -> Stretch:
    """The place itself, if the texts are all of it or do not stand there in one run."""
    pieces = page.first_pieces(place.start, place.end, _MOST_PIECES + 1)
    if not 0 < len(pieces) <= _MOST_PIECES or (len(pieces) == 1 and texts == [pieces[0].text]):
        return Stretch(place)
    bare = [piece.text.replace(" ", "") for piece in pieces]
    first, last = compact(texts[0]), compact(texts[-1])
    joined = "".join(bare)
    start = joined.find(first)
    end = (joined.rfind(last) if len(texts) > 1 else start) + len(last)
    if start < 0 or end < start + len(last) or end - start == len(joined):
        return Stretch(place)
    ends = list(accumulate(map(len, bare)))
    low, high = bisect_right(ends, start), bisect_left(ends, end)  # the pieces in which it starts and ends
    span = place.start + low, place.start + high + 1
    before = _opening(pieces[low].text, start - ends[low] + len(bare[low]))
    after = _opening(pieces[high].text[::-1], ends[high] - end)[::-1]
    box = place.box if len(texts) > 1 and place.box.start >= span[0] else box_around(page, *span)
    return Stretch(Place(box, *span), before, after)


def _opening(text: str, count: int) -> str:
    """The start of a text that has so many characters besides spaces."""
    ends = (end for end, character in enumerate(text, 1) if character != " ")
    return text[: next(islice(ends, count - 1, None), len(text))] if count else ""
