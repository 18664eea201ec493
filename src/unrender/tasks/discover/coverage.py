"""Which characters of the pages the chosen fields hold, so that none is given twice and none is lost."""

from collections.abc import Mapping
from functools import cache

from unrender.induction.untaught.characters import Characters
from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.layout import AlignedPage
from unrender.layout.series import disjoint
from unrender.page.text import has_word

_MOSTLY_FIXED = 0.75
"""A text that more than this share of the other pages have belongs to the template."""
_FIXED, _FREE, _COVERED = b"-", b"?", b"x"


class Coverage:
    """Each character of each page has a byte for its state."""

    def __init__(self, pages: list[AlignedPage]) -> None:
        self._characters = {page: Characters(page) for page in pages}
        self._states = {page: _initial_states(page, self._characters[page]) for page in pages}
        self._held_by = cache(self._stretches)

    def cover(self, pieces: Mapping[AlignedPage, range]) -> None:
        for page in pieces.keys() & self._states.keys():
            self._cover(page, [self._characters[page].of_pieces(pieces[page].start, pieces[page].stop)])

    def take(self, excerpt: Excerpt) -> None:
        """Cover it, and its label."""
        for page in excerpt.texts.keys() & self._states.keys():
            self._cover(page, self._held_by(excerpt, page))
            if excerpt.name:
                self._cover(page, self._characters[page].of_texts([excerpt.name], excerpt.places[page]))

    def new_share(self, excerpt: Excerpt) -> float:
        """The share of an excerpt's characters that no field holds yet. Fixed texts and mere signs do not count."""
        pages = excerpt.texts.keys() & self._states.keys()
        if not any(self._has_free(page, excerpt.places[page]) for page in pages):
            return 0.0  # most stand within a pair or a list, so their characters need not be sought
        free = covered = 0
        for page in pages:
            for stretch in self._held_by(excerpt, page):
                free += self._states[page].count(_FREE, stretch.start, stretch.stop)
                covered += self._states[page].count(_COVERED, stretch.start, stretch.stop)
        return free / (free + covered) if free else 0.0

    def _has_free(self, page: AlignedPage, place: Place) -> bool:
        stretch = self._characters[page].of_pieces(place.start, place.end)
        return self._states[page].find(_FREE, stretch.start, stretch.stop) >= 0

    def _cover(self, page: AlignedPage, stretches: list[range]) -> None:
        states = self._states[page]
        for stretch in stretches:
            states[stretch.start : stretch.stop] = states[stretch.start : stretch.stop].replace(_FREE, _COVERED)

    def _stretches(self, excerpt: Excerpt, page: AlignedPage) -> list[range]:
        return disjoint(self._characters[page].of_texts(excerpt.texts[page], excerpt.places[page]))


def _initial_states(page: AlignedPage, characters: Characters) -> bytearray:
    states = bytearray()
    for text, shared in zip(characters.pieces, page.shared, strict=True):
        is_fixed = shared > _MOSTLY_FIXED or not has_word(text)
        states += (_FIXED if is_fixed else _FREE) * len(text)
    return states
