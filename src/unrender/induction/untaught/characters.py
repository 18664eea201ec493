"""Which characters of a page an excerpt holds. White space is not counted.

A set of a record's characters is an int, with a bit for each.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from string import punctuation

from unrender.induction.untaught.excerpts import Place
from unrender.layout import AlignedPage

_LONGEST_SOUGHT = 300
"""A longer piece is sought by its start."""
_WINDOW = 5000
"""A piece is sought within so many characters of where it is expected, so that a long text is not read for each."""
_MOST_TRIES = 6


def compact(text: str) -> str:
    return "".join(text.split())


def bits_at(*stretches: range) -> int:
    bits = 0
    for stretch in stretches:
        bits |= (1 << stretch.stop) - (1 << stretch.start)
    return bits


def has_bit(bits: int, at: int) -> bool:
    return bool(bits >> at & 1)


def first_of(bits: int) -> int:
    """The lowest bit alone."""
    return bits & -bits


def starts_of(bits: int) -> int:
    """The first bit of each stretch."""
    return bits & ~(bits << 1)


def bits_of(marks: Iterable[tuple[bool, int]]) -> int:
    """From stretches that follow each other, each with whether it is set and its length."""
    return int("".join(["01"[is_set] * length for is_set, length in marks])[::-1] or "0", 2)


class Characters:
    def __init__(self, page: AlignedPage) -> None:
        self.pieces = [compact(piece.text) for piece in page.view.pieces]
        self.offsets = [0, *accumulate(map(len, self.pieces))]
        """Where each piece starts, and last where all end."""
        self._text = "".join(self.pieces)

    def of_pieces(self, start: int, end: int) -> range:
        return range(self.offsets[start], self.offsets[end])

    def of_texts(self, texts: Sequence[str], place: Place, unbroken: int = 0) -> list[range]:
        """`unbroken` has the characters before which a text is unlikely to start or end."""
        found = []
        for text in map(compact, texts):
            if (at := self._find(text, place, unbroken)) < 0:
                return self._of_scattered(compact("".join(texts)), place)
            found.append(range(at, at + len(text)))
        return found

    def _find(self, text: str, place: Place, unbroken: int) -> int:
        end = self.offsets[place.end]
        first = at = self._text.find(text, self.offsets[place.start], end)
        for _ in range(_MOST_TRIES if unbroken else 0):
            if at < 0 or not (has_bit(unbroken, at) or has_bit(unbroken, at + len(text))):
                break
            at = self._text.find(text, at + 1, end)
        return first if at < 0 else at

    def _of_scattered(self, text: str, place: Place) -> list[range]:
        """Of a text that leaves out pieces in between, and perhaps the signs at their ends."""
        found, expected = [], 0
        for at in range(place.start, place.end):
            sought = self.pieces[at][:_LONGEST_SOUGHT].strip(punctuation)
            if text.find(sought, max(expected - _WINDOW, 0), expected + _WINDOW) >= 0:
                found.append(self.of_pieces(at, at + 1))
                expected = min(expected + len(self.pieces[at]), len(text))
        return found
