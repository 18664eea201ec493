"""Where a typed value stands: in text, across tags, inside a longer text, in an attribute, in JSON."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, islice
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process

from unrender.induction.spelling import offsets, stretches
from unrender.page.text import collapse, fold
from unrender.page.view import Box, View
from unrender.template.model import Rule
from unrender.template.reader import LINKS, Reader

_MOST_MENTIONS = 2000
_LONGEST_NUMBER = 40
_LONGEST_HINT = 200
_NUMBER = re.compile(r"-?\d++(?:[.,]\d++)*+")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_METADATA = "meta[content], [itemprop][content], time[datetime]"


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    """One occurrence of a value."""

    box: Box
    """The innermost box that holds it."""
    reading: Rule
    """How to read it there. The rule has no locator and no cut yet."""
    spelling: str
    """Folded."""
    whole: bool
    """It shares no piece of text with anything else."""
    start: int
    end: int
    """Its pieces. One in an attribute or in JSON has none."""
    outside: bool = False
    """It stands before the record's unit, not in it, so its box and pieces are the page's."""

    @property
    def shown(self) -> bool:
        return not (self.reading.attribute or self.reading.json)


class _Datum(NamedTuple):
    """A text that is not shown."""

    box: Box
    reading: Rule
    text: str
    folded: str


class Haystack:
    """A view's texts, folded and joined, so that a value is found whatever tags cut through it."""

    def __init__(self, reader: Reader, view: View, *, unglossed: bool = False) -> None:
        self.reader = reader
        self.view = view
        self._reading = Rule(read="unglossed") if unglossed else Rule()
        folded = ["" if unglossed and piece.box.hidden else fold(piece.text) for piece in view.pieces]
        self.text = "".join(folded)
        self._starts = [0, *accumulate(map(len, folded))]
        self._mentions: dict[tuple[str, bool], list[Mention]] = {}

    def mentions(self, value: str, *, is_number: bool = False) -> list[Mention]:
        """Every occurrence of the value, in reading order."""
        if (key := (value, is_number)) not in self._mentions:
            found = self._spelled(value)
            if _PLAIN_NUMBER.fullmatch(value) and (is_number or not found):
                found += [mention for text in sorted(self._numbers(value) - {value}) for mention in self._spelled(text)]
            self._mentions[key] = sorted(found, key=lambda mention: mention.start)
        return self._mentions[key]

    def has(self, value: str) -> bool:
        """Whether the value has a mention. The text goes first, as it is the quickest to search."""
        return any(self._in_text(fold(value))) or bool(self.mentions(value))

    def nearest(self, value: str, count: int = 3) -> list[str]:
        """The texts that are most like a value that is not there."""
        texts = list(dict.fromkeys(piece.text[:_LONGEST_HINT] for piece in self.view.pieces))
        return [text for text, _, _ in process.extract(value, texts, scorer=fuzz.WRatio, processor=fold, limit=count)]

    def _spelled(self, value: str) -> list[Mention]:
        spelling = fold(value)
        found = list(self._in_text(spelling))
        if not found and self._unglossed:
            found = list(self._unglossed._in_text(spelling))
        address = fold(self.reader.absolute(value))
        parts = []
        for box, reading, text, folded in self._metadata if any(each.whole for each in found) else self._all_data:
            if folded == spelling or (reading.attribute in LINKS and folded == address):
                found.append(Mention(box, reading, folded, True, box.start, box.start))
            elif spelling in folded and _is_token_of(text, spelling):
                parts.append(Mention(box, reading, spelling, False, box.start, box.start))
        return found + [part for part in parts if not found or part.reading.attribute == "content"]

    def _in_text(self, spelling: str) -> Iterator[Mention]:
        pieces, seen = self.view.pieces, set()
        for at in islice(offsets(self.text, spelling), _MOST_MENTIONS):
            start, end = bisect_right(self._starts, at) - 1, bisect_right(self._starts, at + len(spelling) - 1)
            if (start, end) not in seen:
                seen.add((start, end))
                whole = self._starts[end] - self._starts[start] == len(spelling)
                if whole or any(stretches(self._text_of(start, end), spelling)):
                    box = next(box for box in pieces[start].box.lineage() if box.end >= end)
                    yield Mention(box, self._reading, spelling, whole, start, end)

    def _text_of(self, start: int, end: int) -> str:
        read = (number for number in range(start, end) if self._starts[number + 1] > self._starts[number])
        return " ".join(self.view.pieces[number].text for number in read)

    @cached_property
    def _unglossed(self) -> "Haystack | None":
        """People type a word without the ruby over it, and without what is hidden in it."""
        if self._reading.read == "unglossed" or not any(piece.box.hidden for piece in self.view.pieces):
            return None
        return Haystack(self.reader, self.view, unglossed=True)

    def _attribute(self, box: Box, name: str) -> _Datum:
        reading = Rule(attribute=name)
        text = self.reader.texts(reading, box.element)[0]
        return _Datum(box, reading, text, fold(text))

    def _boxes(self, css: str) -> Iterator[Box]:
        return filter(None, map(self.view.box_of.get, self.view.scope.select(css)))

    @cached_property
    def _metadata(self) -> list[_Datum]:
        """What the page says of itself to machines. It is worth a look even when the value is also shown."""
        found = [self._attribute(box, "datetime" if box.tag == "time" else "content") for box in self._boxes(_METADATA)]
        return found + self._json('script[type="application/ld+json"]')

    @cached_property
    def _all_data(self) -> list[_Datum]:
        known = {(datum.box, datum.reading.attribute) for datum in self._metadata}
        attributes = [
            self._attribute(box, name)
            for box in self.view.boxes
            for name in box.element.attrs
            if not name.startswith("on") and (box, name) not in known
        ]
        return self._metadata + attributes + self._json('script[type="application/json"]')

    def _json(self, css: str) -> list[_Datum]:
        return [
            _Datum(box, Rule(json=keys), collapse(text), fold(text))
            for box in self._boxes(css)
            for keys, text in _leaves(self.reader.json(box.element))
        ]

    def _numbers(self, number: str) -> set[str]:
        """The page's spellings of a number."""
        texts = [piece.text for piece in self.view.pieces] + [datum.text for datum in self._metadata]
        tokens = {token for text in texts for token in _NUMBER.findall(fold(text.replace(" ", "|")))}
        tokens |= {token.removeprefix("-") for token in tokens}
        return {token for token in tokens if len(token) < _LONGEST_NUMBER and Decimal(number) in _amounts(token)}


def _is_token_of(text: str, spelling: str) -> bool:
    """In data for machines, letters and digits run together as one code: "100x130" does not mention 130."""
    for start, end in stretches(text, spelling):
        neighbours = text[start - 1 : start] + text[end : end + 1]
        if not any(character.isascii() and character.isalnum() for character in neighbours) or " " in text:
            return True
    return False


def _amounts(token: str) -> set[Decimal]:
    """A written number under both conventions, 1,234.5 and 1.234,5."""
    readings = set()
    for thousands, point in (",.", ".,"):
        whole, _, fraction = token.partition(point)
        if all(len(group) == 3 for group in whole.split(thousands)[1:]) and (not fraction or fraction.isdigit()):
            readings.add(Decimal(f"{whole.replace(thousands, '')}.{fraction or 0}"))
    return readings


def _leaves(data: Any) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each text and number in JSON, with the keys that lead to it."""
    pending: list[tuple[tuple[str, ...], Any]] = [((), data)]
    while pending:
        keys, data = pending.pop()
        if isinstance(data, dict):
            kind = data.get("@type")
            if isinstance(kind, str) and keys in ((), ("@graph",)):
                keys = (*keys, f"@type={kind}")
            pending += [((*keys, key), value) for key, value in reversed(data.items())]
        elif isinstance(data, list):
            pending += [(keys, item) for item in reversed(data)]
        elif data is not None and keys:
            yield keys, str(data)
