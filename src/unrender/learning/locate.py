"""Finding where a typed value stands: in text, across tags, inside a longer text, in an attribute, in JSON."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

from rapidfuzz import fuzz, process

from unrender.learning.examples import Number
from unrender.page.text import GLOSSES, UNSEEN, collapse, fold
from unrender.page.tree import Element, Node, Text, lineage
from unrender.template.model import Rule
from unrender.template.reader import LINKS, Reader

_MAX_HITS = 2000
_CLUSTER = re.compile(r".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.DOTALL)
_NUMBER = re.compile(r"-?\d++(?:[.,]\d++)*+")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_DESCRIBING = "meta[content], [itemprop][content], time[datetime]"


@dataclass(frozen=True, slots=True)
class Spot:
    """One occurrence of a value."""

    element: Element
    """The innermost element that holds it."""
    reading: Rule
    """How to read it there; the rule has no locator and no cut yet."""
    spelling: str
    """Folded."""
    whole: bool
    """It shares no piece of text with anything else."""
    place: int
    """The number of the piece of text at which it begins."""
    node: Node
    """That piece, or the element where it is not text."""
    outside: bool = False
    """It stands before the record's unit, not in it."""

    @property
    def shown(self) -> bool:
        return not (self.reading.attribute or self.reading.json)


def _joined(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one number or one spaced word."""
    return (left.isdigit() and right.isdigit()) or (left.isalpha() and right.isalpha() and max(left, right) < "\u0900")


def stretches(text: str, spelling: str) -> Iterator[tuple[int, int]]:
    """Where in `text` a folded value stands, other than in the middle of a word or a number."""
    clusters = [(match.start(), match.end(), fold(match[0])) for match in _CLUSTER.finditer(text)]
    owners = [(start, end) for start, end, folded in clusters for _ in folded]
    folded = "".join([folded for _, _, folded in clusters])
    for at in _finds(folded, spelling):
        start, end = owners[at][0], owners[at + len(spelling) - 1][1]
        if not (start and _joined(text[start - 1], text[start])) and not _joined(text[end - 1], text[end : end + 1]):
            yield start, end


def _finds(text: str, part: str) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + 1)


def _stands_in(text: str, spelling: str) -> bool:
    return next(stretches(text, spelling), None) is not None


def _amounts(token: str) -> set[Decimal]:
    """A written number under both conventions, 1,234.5 and 1.234,5."""
    readings = set()
    for thousands, point in (",.", ".,"):
        whole, _, fraction = token.partition(point)
        if all(len(group) == 3 for group in whole.split(thousands)[1:]) and (not fraction or fraction.isdigit()):
            readings.add(Decimal(f"{whole.replace(thousands, '')}.{fraction or 0}"))
    return readings


def _leaves(data: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    pending = [(keys, data)]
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


class Haystack:
    """A scope's texts, folded and joined, so that a value is found whatever tags cut through it."""

    def __init__(self, reader: Reader, scope: Node, *, plainly: bool = False) -> None:
        self.reader = reader
        self.scope = scope
        self.pieces: list[Text] = []
        self.places: dict[Node, int] = {scope: 0}
        """For each node, the number of the first piece of text at or after it."""
        self._reading = Rule(read="unglossed") if plainly else Rule()
        self._spots: dict[tuple[str, type], list[Spot]] = {}
        folded = []
        pending = [*reversed(scope.children)]
        while pending:
            node = pending.pop()
            if type(node) is Element:
                self.places[node] = len(self.pieces)
                if node.tag not in UNSEEN and not (plainly and node.matches(GLOSSES)):
                    pending += reversed(node.children)
            elif type(node) is Text and (text := fold(node.data)):
                self.places[node] = len(self.pieces)
                self.pieces.append(node)
                folded.append(text)
        self._text = "".join(folded)
        self._starts = [0, *accumulate(map(len, folded))]

    def spots(self, value: str) -> list[Spot]:
        """Every occurrence of the value, in reading order."""
        if (key := (value, type(value))) not in self._spots:
            found = self._spelled(value)
            if _PLAIN_NUMBER.fullmatch(value) and (isinstance(value, Number) or not found):
                found += [spot for token in self._numbers(Decimal(value)) - {value} for spot in self._spelled(token)]
            self._spots[key] = sorted(found, key=lambda spot: (spot.place, spot.spelling))
        return self._spots[key]

    def _spelled(self, value: str) -> list[Spot]:
        spelling = fold(value)
        found = list(self._in_text(spelling))
        inside = []
        if not found and self._unglossed:
            found = list(self._unglossed._in_text(spelling))
        for element, reading, text, folded in self._described if any(s.whole for s in found) else self._everything:
            if (reading.attribute in LINKS and fold(self.reader.absolute(value)) == folded) or spelling == folded:
                found.append(Spot(element, reading, folded, True, self.places[element], element))
            elif spelling in folded and _stands_in(text, spelling):
                inside.append(Spot(element, reading, spelling, False, self.places[element], element))
        return found + [spot for spot in inside if not found or spot.reading.attribute == "content"]

    def _in_text(self, spelling: str) -> Iterator[Spot]:
        seen = set()
        for at in islice(_finds(self._text, spelling), _MAX_HITS):
            first, last = (bisect_right(self._starts, offset) - 1 for offset in (at, at + len(spelling) - 1))
            if (first, last) in seen:
                continue
            seen.add((first, last))
            whole = self._starts[last + 1] - self._starts[first] == len(spelling)
            if whole or _stands_in("".join([piece.data for piece in self.pieces[first : last + 1]]), spelling):
                element = common_ancestor(self.pieces[first], self.pieces[last])
                yield Spot(element, self._reading, spelling, whole, first, self.pieces[first])

    @cached_property
    def _unglossed(self) -> "Haystack | None":
        """People type a word without the ruby over it, and without what is hidden in it."""
        if self._reading.read == "unglossed" or self.scope.select_one(GLOSSES) is None:
            return None
        return Haystack(self.reader, self.scope, plainly=True)

    def _entry(self, element: Element, reading: Rule, text: str | None = None) -> tuple[Element, Rule, str, str]:
        text = self.reader.texts(reading, element)[0] if text is None else text
        return element, reading, text, fold(text)

    @cached_property
    def _described(self) -> list[tuple[Element, Rule, str, str]]:
        """What the page says of itself to machines. It is worth a look even when the value is also shown."""
        entries = [
            self._entry(element, Rule(attribute="datetime" if element.tag == "time" else "content"))
            for element in self.scope.select(_DESCRIBING)
            if element in self.places
        ]
        return entries + self._json('script[type="application/ld+json"]')

    @cached_property
    def _everything(self) -> list[tuple[Element, Rule, str, str]]:
        described = {(element, reading) for element, reading, _, _ in self._described}
        return (
            self._described
            + [
                self._entry(element, reading)
                for element in self.scope.iter_elements(include_self=True)
                if element in self.places
                for name in element.attrs
                if not name.startswith("on") and (element, reading := Rule(attribute=name)) not in described
            ]
            + self._json('script[type="application/json"]')
        )

    def _json(self, css: str) -> list[tuple[Element, Rule, str, str]]:
        return [
            self._entry(script, Rule(json=keys), collapse(text))
            for script in self.scope.select(css)
            if script in self.places
            for keys, text in _leaves(self.reader.json(script))
        ]

    def _numbers(self, amount: Decimal) -> set[str]:
        texts = [piece.data for piece in self.pieces] + [text for _, _, text, _ in self._described]
        tokens = {token for text in texts for token in _NUMBER.findall(fold(text.replace(" ", "|")))}
        tokens |= {token.removeprefix("-") for token in tokens}
        return {token for token in tokens if len(token) < 40 and amount in _amounts(token)}

    def nearest(self, value: str, count: int = 3) -> list[str]:
        """The texts that are most like a value that is not there."""
        texts = list(dict.fromkeys(collapse(piece.data)[:200] for piece in self.pieces))
        return [text for text, _, _ in process.extract(value, texts, scorer=fuzz.WRatio, processor=fold, limit=count)]


def common_ancestor(one: Node, other: Node) -> Element:
    """The innermost element that is or holds both nodes."""
    around = set(lineage(other))
    return next(element for element in lineage(one) if element in around)
