"""An example's value: whether an output is that value, and which of its occurrences are worth a rule."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from unrender.learning.locate import Spot
from unrender.learning.scopes import Scope
from unrender.page.text import fold, label_key
from unrender.page.tree import lineage
from unrender.template.cuts import words_of
from unrender.template.reader import LINKS

Output = tuple[str, ...]
"""What a rule gives on one scope; empty for a blank."""

_SPOTS = 12
_RATED = 400
_SURROUNDINGS = {
    "nav, footer, aside, select, button, [hidden], [aria-hidden=true]": 0.6,
    "head": 0.8,
    "a[href]": 0.1,  # it may be about another page
    "h2, h3, h4": -0.25,
    "h1": -0.7,
}


def names_field(text: str, name: str) -> bool:
    """Whether a label, a class or an id says what the field's name says."""
    text, name = (label_key(re.sub(r"[\W_]", "", each)) for each in (text, name))
    return bool(name) and (text == name or (len(name) > 2 and name in text and len(text) < 4 * len(name)))


class Wanted:
    def __init__(self, scope: Scope, texts: Sequence[str], *, whole: bool = True) -> None:
        """Unless it is `whole`, a list is known to go on."""
        self.whole = whole
        self.scope = scope
        self.texts = list(texts)
        self.spellings = [{fold(text), *(spot.spelling for spot in scope.spots(text))} for text in texts[:50]]
        self.spellings += [{fold(text)} for text in texts[50:]]
        self.captions = any(text.endswith((":", "：")) for text in texts)

    def misses(self, output: Output) -> float | None:
        """0 if the output is the value; a doubt if it may be; None if it is not."""
        if len(output) < len(self.texts) or not self.texts:
            return None if output or self.texts else 0.0
        if all(fold(text) in spellings for text, spellings in zip(output, self.spellings, strict=False)):
            return 2.5 * ((len(output) > len(self.texts)) == self.whole)  # people give the first few of a long list
        if len(output) == len(self.texts) and sorted(map(fold, output)) == sorted(map(fold, self.texts)):
            return 1.0
        return None

    def repeats(self, output: Output) -> bool:
        """Whether the output is the value but for items that it gives more than once."""
        return len(output) > len(self.texts) and self.misses(tuple(dict.fromkeys(output))) == 0

    def may_be(self, output: Output) -> bool:
        return self.misses(output) is not None or self.repeats(output)

    def likely_spots(self, name: str, company: Sequence[int], taken: Sequence[Spot]) -> list[tuple[Spot, float]]:
        """The least doubtful occurrences. `company` has the places of the record's other values."""
        spots = self.scope.spots(self.texts[0])[:_RATED]
        fellows = [self.scope.spots(text)[:_RATED] for text in self.texts[1:4]]
        paths = [set(map(_path, each)) for each in fellows]
        company = [spot.place for spot in fellows[0]] if fellows else company

        def doubt(spot: Spot) -> float:
            apart = sum(_path(spot) not in each for each in paths) / len(paths) if paths else 0
            return self._doubt(spot, name, company) + 1.5 * (spot in taken) + apart

        rated = sorted(((spot, doubt(spot)) for spot in spots), key=lambda pair: pair[1])
        seen: Counter[tuple[str, ...]] = Counter()
        kept = []
        for spot, rating in rated:  # many in one kind of place must not crowd out the only one in another
            seen[_path(spot)] += 1
            if seen[_path(spot)] <= (2 if fellows else 3) and rating < rated[0][1] + 3:
                kept.append((spot, rating))
        return kept[: _SPOTS + 4 * bool(fellows)]

    def _doubt(self, spot: Spot, name: str, company: Sequence[int]) -> float:
        if spot.outside:
            return 0.6 if spot.whole else 1.5
        pieces = self.scope.haystack.pieces
        doubt = 0.1 * spot.place / (len(pieces) + 1)
        if not spot.shown:
            describes = spot.reading.json or spot.reading.attribute in ("content", "datetime", *LINKS)
            return doubt + (0.75 if describes else 1.3) + 0.8 * (not spot.whole)
        # People copy a value: one that differs in case is more likely another.
        doubt += 1.2 * (self.texts[0] not in spot.element.text and self.texts[0].lower() in spot.element.text.lower())
        if not spot.whole:
            doubt += _cutting_doubt(spot)
        doubt += sum(more for css, more in _SURROUNDINGS.items() if spot.element.closest(css) is not None)
        doubt += 0.15 * math.log(1 + min((abs(spot.place - place) for place in company), default=0) / 3)
        marks = (e.attr(mark) or "" for e in lineage(spot.element)[:3] for mark in ("class", "id", "itemprop"))
        if spot.place and names_field(pieces[spot.place - 1].data[:60], name):
            return doubt - 0.7
        return doubt - 0.3 * any(names_field(word, name) for mark in marks for word in mark.split())


def _cutting_doubt(spot: Spot) -> float:
    """A value within a text is plain after a label, and unlikely in a long text or in the middle of a word."""
    text = fold(spot.node.text)
    before, _, after = text.partition(spot.spelling)
    if before.endswith((":", "】")):
        return 0.3
    edges = before[-1:] + spot.spelling[0], spot.spelling[-1] + after[:1]
    split = sum(
        len(edge) == 2 and not edge.isascii() and len(words_of(edge)) == 1 for edge in edges if edge in spot.node.text
    )
    return 0.4 + 0.25 * math.log(1 + len(text) / (len(spot.spelling) + 8)) + 0.5 * split


def _path(spot: Spot) -> tuple[str, ...]:
    return spot.reading.attribute, *spot.reading.json, *(element.tag for element in lineage(spot.element))
