"""Which characters of the pages the chosen fields hold, so that none is given twice and none is lost."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate

from unrender.induction.excerpts import Excerpt
from unrender.layout import AlignedPage
from unrender.page.text import has_word

_LONGEST_SOUGHT = 300
_MOSTLY_FIXED = 0.75


class Coverage:
    """Characters are the bits of a number for each page. White space is not counted."""

    def __init__(self, pages: list[AlignedPage]) -> None:
        self._texts = {page: ["".join(piece.text.split()) for piece in page.view.pieces] for page in pages}
        self._offsets = {page: [0, *accumulate(map(len, texts))] for page, texts in self._texts.items()}
        self._covered = dict.fromkeys(pages, 0)
        self._fixed = dict.fromkeys(pages, 0)
        for page, texts in self._texts.items():
            marks = (
                ("1" if shared > _MOSTLY_FIXED or not has_word(text) else "0") * len(text)
                for text, shared in zip(texts, page.shared, strict=True)
            )
            self._fixed[page] = int("".join(marks)[::-1] or "0", 2)

    def cover(self, pieces: Mapping[AlignedPage, range]) -> None:
        for page in pieces.keys() & self._covered.keys():
            self._covered[page] |= self._bits(page, pieces[page].start, pieces[page].stop)

    def take(self, excerpt: Excerpt) -> None:
        for page in excerpt.texts.keys() & self._covered.keys():
            self._covered[page] |= self._of(excerpt, page)
            if excerpt.name:  # its label is spoken for too
                self._covered[page] |= self._of(replace(excerpt, texts={page: [excerpt.name]}), page)

    def new_share(self, excerpt: Excerpt) -> float:
        """The share of an excerpt's characters that no field holds yet. Fixed texts and mere signs do not count."""
        new = total = 0
        for page in excerpt.texts.keys() & self._covered.keys():
            bits = self._of(excerpt, page) & ~self._fixed[page]
            new += (bits & ~self._covered[page]).bit_count()
            total += bits.bit_count()
        return new / total if total else 0.0

    def _bits(self, page: AlignedPage, start: int, end: int) -> int:
        offsets = self._offsets[page]
        return (1 << offsets[end]) - (1 << offsets[start])

    def _of(self, excerpt: Excerpt, page: AlignedPage) -> int:
        _, start, end = excerpt.places[page]
        whole = "".join(self._texts[page][start:end])
        bits = 0
        for text in excerpt.texts[page]:
            if (at := whole.find(compact := "".join(text.split()))) < 0:
                return self._of_pieces(page, start, end, "".join("".join(excerpt.texts[page]).split()))
            bits |= ((1 << len(compact)) - 1) << at
        return bits << self._offsets[page][start]

    def _of_pieces(self, page: AlignedPage, start: int, end: int, compact: str) -> int:
        """Of a text that leaves out pieces in between."""
        kept = (at for at in range(start, end) if self._texts[page][at][:_LONGEST_SOUGHT] in compact)
        return sum(self._bits(page, at, at + 1) for at in kept)
