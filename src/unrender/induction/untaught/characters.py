"""Which characters of a page an excerpt holds. They are the bits of a number, and white space is not counted."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from string import punctuation

from unrender.induction.untaught.excerpts import Place
from unrender.layout import AlignedPage

_LONGEST_SOUGHT = 300
_MOST_TRIES = 6


def compact(text: str) -> str:
    return "".join(text.split())


def stretch(start: int, end: int) -> int:
    """The bits from `start` up to `end`."""
    return (1 << end) - (1 << start)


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

    def of_pieces(self, start: int, end: int) -> int:
        return stretch(self.offsets[start], self.offsets[end])

    def of_texts(self, texts: Sequence[str], place: Place, unbroken: int = 0) -> int:
        """`unbroken` has the characters before which a text is unlikely to start or end."""
        bits = 0
        for text in map(compact, texts):
            if (at := self._find(text, place, unbroken)) < 0:
                return self._of_scattered(compact("".join(texts)), place)
            bits |= stretch(at, at + len(text))
        return bits

    def _find(self, text: str, place: Place, unbroken: int) -> int:
        end = self.offsets[place.end]
        first = at = self._text.find(text, self.offsets[place.start], end)
        for _ in range(_MOST_TRIES):
            if at < 0 or not unbroken & (1 << at | 1 << at + len(text)):
                break
            at = self._text.find(text, at + 1, end)
        return first if at < 0 else at

    def _of_scattered(self, text: str, place: Place) -> int:
        """Of a text that leaves out pieces in between, and perhaps the signs at their ends."""
        bits = 0
        for at in range(place.start, place.end):
            if self.pieces[at][:_LONGEST_SOUGHT].strip(punctuation) in text:
                bits |= self.of_pieces(at, at + 1)
        return bits
