"""Which characters of the pages the chosen fields hold, so that none is given twice and none is lost."""

from collections.abc import Mapping
from functools import cache

from unrender.induction.untaught.characters import Characters, bits_of
from unrender.induction.untaught.excerpts import Excerpt
from unrender.layout import AlignedPage
from unrender.page.text import has_word

_MOSTLY_FIXED = 0.75


class Coverage:
    def __init__(self, pages: list[AlignedPage]) -> None:
        self._characters = {page: Characters(page) for page in pages}
        self._covered = dict.fromkeys(pages, 0)
        self._of = cache(self._bits_of)
        self._fixed = {
            page: bits_of(
                (shared > _MOSTLY_FIXED or not has_word(text), len(text))
                for text, shared in zip(characters.pieces, page.shared, strict=True)
            )
            for page, characters in self._characters.items()
        }

    def cover(self, pieces: Mapping[AlignedPage, range]) -> None:
        for page in pieces.keys() & self._covered.keys():
            self._covered[page] |= self._characters[page].of_pieces(pieces[page].start, pieces[page].stop)

    def take(self, excerpt: Excerpt) -> None:
        for page in excerpt.texts.keys() & self._covered.keys():
            self._covered[page] |= self._of(excerpt, page)
            if excerpt.name:  # its label is spoken for too
                self._covered[page] |= self._characters[page].of_texts([excerpt.name], excerpt.places[page])

    def new_share(self, excerpt: Excerpt) -> float:
        """The share of an excerpt's characters that no field holds yet. Fixed texts and mere signs do not count."""
        new = total = 0
        for page in excerpt.texts.keys() & self._covered.keys():
            bits = self._of(excerpt, page) & ~self._fixed[page]
            new += (bits & ~self._covered[page]).bit_count()
            total += bits.bit_count()
        return new / total if total else 0.0

    def _bits_of(self, excerpt: Excerpt, page: AlignedPage) -> int:
        return self._characters[page].of_texts(excerpt.texts[page], excerpt.places[page])
