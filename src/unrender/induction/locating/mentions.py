"""Where a typed value stands: in text, across tags, inside a longer text, in an attribute, in JSON."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from unrender.induction.locating.examples import Shown
from unrender.induction.locating.spelling import offsets, stretches
from unrender.page.data import ANY, Trail, is_script, leaves_of, looks_like_data, plain_keys
from unrender.page.folded import has_markup
from unrender.page.images import SOURCE_SETS, is_source
from unrender.page.text import collapse, fold, text_of
from unrender.page.tree import parse_fragment
from unrender.page.view import Box, View
from unrender.template.model import Rule
from unrender.template.reading.reader import Reader, is_address
from unrender.values.cents import has_raised_cents

_MOST_MENTIONS = 2000
_LONGEST_NUMBER = 40
_NUMBER = re.compile(r"-?\d++(?:[.,]\d++)*+")
PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_METADATA = "meta[content], [itemprop][content], time[datetime]"
_JSON = 'script[type="application/json"]'
_JSON_LD = 'script[type="application/ld+json"]'
_ENTITY = re.compile(r"&#?\w{2,8};")
_IMAGES = ("img", "source", "iframe")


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
    """Its pieces. One in an attribute, in JSON or in a textarea has none."""
    outside: bool = False
    """It stands before the record's unit, not in it, so its box and pieces are the page's."""
    trail: Trail = ()
    """The way to it in JSON."""

    @property
    def shown(self) -> bool:
        return self.start < self.end


class Datum(NamedTuple):
    """A text that is not shown."""

    box: Box
    reading: Rule
    text: str
    folded: str
    trail: Trail = ()

    def mention(self, spelling: str) -> Mention:
        start = self.box.start
        return Mention(self.box, self.reading, spelling, spelling == self.folded, start, start, trail=self.trail)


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
            if PLAIN_NUMBER.fullmatch(value) and (is_number or not found):
                spellings = [text for text in self._numbers.get(Decimal(value), ()) if text != value]
                respelled = (each for text in spellings for each in self._spelled(text))
                found += [each for each in respelled if "." not in value or not self._has_raised_cents(each)]
            if not any(mention.whole or mention.shown for mention in found):
                found = self._in_scripts(fold(value), parts=not found) or found
            self._mentions[key] = sorted(found, key=lambda mention: mention.start)
        return self._mentions[key]

    def mentions_of(self, value: str) -> list[Mention]:
        """Like `mentions`, by all that an example says of the value."""
        if not isinstance(value, Shown):
            return self.mentions(value)
        if value.is_data:
            return [each.mention(each.folded) for each in self.data if each.trail and each.folded == fold(value)]
        found = self.mentions(value, is_number=value.is_number)
        respelled = [mention for spelling in value.spellings for mention in self.mentions(spelling)]
        if respelled:  # the value as typed is then a chance match, such as the 45 of "2h 45m"
            return sorted(respelled, key=lambda mention: mention.start)
        return found

    def text_of(self, box: Box) -> str:
        """Folded."""
        return self.text[self._starts[box.start] : self._starts[box.end]]

    def has(self, value: str) -> bool:
        """Whether the value has a mention. The text goes first, as it is the quickest to search."""
        return any(self._in_text(fold(value))) or bool(self.mentions(value))

    @property
    def data(self) -> list[Datum]:
        """All that the view holds and does not show."""
        return self._all_data + self._script_data

    def _has_raised_cents(self, mention: Mention) -> bool:
        return mention.shown and bool(has_raised_cents(self.view.text(mention.start, mention.end + 1)))

    def _in_scripts(self, spelling: str, *, parts: bool) -> list[Mention]:
        """Code is the last place to look, as it is slow to read and full of chance matches."""
        holding = [datum for datum in self._script_data if spelling in datum.folded]
        whole = [datum for datum in holding if datum.folded == spelling]
        inside = (datum for datum in holding if parts and _is_token_of(datum.text, spelling))
        return [datum.mention(spelling) for datum in whole or inside]

    def _spelled(self, value: str) -> list[Mention]:
        spelling = fold(value)
        found = list(self._in_text(spelling))
        if not found and self._unglossed:
            found = list(self._unglossed._in_text(spelling))
        address = fold(self.reader.absolute(value))
        parts = []
        for datum in self._metadata if any(each.whole for each in found) else self._all_data:
            if datum.folded == spelling or (datum.folded == address and is_address(datum.reading)):
                found.append(datum.mention(datum.folded))
            elif spelling in datum.folded and _is_token_of(datum.text, spelling):
                parts.append(datum.mention(spelling))
        return found + [part for part in parts if not found or part.reading.attribute == "content"]

    def _in_text(self, spelling: str) -> Iterator[Mention]:
        pieces, seen = self.view.pieces, set()
        for at in islice(offsets(self.text, spelling), _MOST_MENTIONS):
            start, end = bisect_right(self._starts, at) - 1, bisect_right(self._starts, at + len(spelling) - 1)
            if (start, end) not in seen:
                seen.add((start, end))
                whole = self._starts[end] - self._starts[start] == len(spelling)
                if whole or any(stretches(self._spaced(start, end), spelling)):
                    box = next(box for box in pieces[start].box.lineage() if box.end >= end)
                    yield Mention(box, self._reading, spelling, whole, start, end)

    def _spaced(self, start: int, end: int) -> str:
        read = (number for number in range(start, end) if self._starts[number + 1] > self._starts[number])
        return " ".join(self.view.pieces[number].text for number in read)

    @cached_property
    def _unglossed(self) -> "Haystack | None":
        """People type a word without the ruby over it, and without what is hidden in it."""
        if self._reading.read == "unglossed" or not any(piece.box.hidden for piece in self.view.pieces):
            return None
        return Haystack(self.reader, self.view, unglossed=True)

    def _read(self, box: Box, reading: Rule) -> Datum:
        text = self.reader.texts(reading, box.element)[0]
        return Datum(box, reading, text, fold(text))

    def _attributes(self, box: Box, known: set[tuple[Box, str]]) -> list[Datum]:
        names = [name for name in box.element.attrs if not name.startswith("on") and (box, name) not in known]
        found = [self._read(box, Rule(attribute=name)) for name in names]
        if box.tag == "textarea":  # it holds a form's value, which is no part of the text around it
            return [self._read(box, Rule()), *found]
        if box.tag not in _IMAGES:
            return found
        # An image that has loaded on the example may be a lazy one on the next page, and the other way round.
        real = self._read(box, Rule(attribute="src", image="real"))
        found = [each for each in found if each.text != real.text or not is_source(each.reading.attribute)]
        largest = [self._read(box, Rule(attribute=name, image="largest")) for name in names if name in SOURCE_SETS]
        return [real, *found, *(each for each in largest if each.text != real.text)]

    @cached_property
    def _metadata(self) -> list[Datum]:
        """What the page says of itself to machines. It is worth a look even when the value is also shown."""
        boxes = self.view.select(_METADATA)
        found = [self._read(box, Rule(attribute="datetime" if box.tag == "time" else "content")) for box in boxes]
        return found + [datum for box in self.view.select(_JSON_LD) for datum in self._json(box)]

    @cached_property
    def _all_data(self) -> list[Datum]:
        known = {(datum.box, datum.reading.attribute) for datum in self._metadata}
        attributes = [datum for box in self.view.boxes for datum in self._attributes(box, known)]
        scripts = [self.view.root] if self.view.root.tag == "script" else self.view.select(_JSON)
        return self._metadata + attributes + [datum for box in scripts for datum in self._json(box)]

    @cached_property
    def _script_data(self) -> list[Datum]:
        """The literals in code, and the JSON in attributes."""
        scripts = [box for box in self.view.select(f"script:not({_JSON}, {_JSON_LD})") if is_script(box.element)]
        attributes = [each for each in self._all_data if each.reading.attribute and looks_like_data(each.text)]
        sources = [*((box, "") for box in scripts), *((each.box, each.reading.attribute) for each in attributes)]
        sources += [(box, "onclick") for box in self.view.select("[onclick]")]
        return [datum for box, attribute in sources for datum in self._json(box, attribute)]

    def _json(self, box: Box, attribute: str = "") -> Iterator[Datum]:
        for trail, text in leaves_of(self.reader.json(box.element, attribute)):
            keys = plain_keys(trail) or (ANY,)
            yield Datum(box, Rule(attribute=attribute, json=keys), text, fold(text), trail)
            if has_markup(text) or _ENTITY.search(text):
                shown = collapse(text_of(parse_fragment(text, "div")))
                yield Datum(box, Rule(attribute=attribute, json=keys, markup=True), shown, fold(shown), trail)

    @cached_property
    def _numbers(self) -> dict[Decimal, list[str]]:
        """The page's spellings of each number."""
        texts = [piece.text for piece in self.view.pieces] + [datum.text for datum in self._metadata]
        tokens = {token for text in texts for token in _NUMBER.findall(fold(text.replace(" ", "|")))}
        tokens |= {token.removeprefix("-") for token in tokens}
        spellings = defaultdict(list)
        for token in sorted(tokens):
            for amount in _amounts(token) if len(token) < _LONGEST_NUMBER else ():
                spellings[amount].append(token)
        return spellings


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
