"""What rules are tried on: whole pages, or the units of a list."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, TypeAlias

from unrender.induction.locating.examples import Example, Shown, named_texts
from unrender.induction.locating.mentions import Haystack, Mention
from unrender.layout import Layout
from unrender.page.text import fold
from unrender.page.tree import Element, lineage
from unrender.page.view import Box, View
from unrender.template.model import Locator, Value
from unrender.template.reading.fill import values
from unrender.template.reading.reader import Reader

Found: TypeAlias = tuple[Element, ...]
"""What `Scope.find` gives. Equal ones are the same object, so their `id` tells them apart."""

_MENTIONS_OUTSIDE = 2
_HEAD = 30
"""So much of a text is sought in the titles, which shorten it."""


class Scope:
    """A page or a unit. Many rules share a locator or its first steps, so what these find is remembered."""

    def __init__(self, reader: Reader, unit: Element | None = None, outer: "Scope | None" = None) -> None:
        self.reader = reader
        self._unit = unit
        self.outer = outer or self
        self.page: Scope = outer.page if outer else self
        self._found: dict[Locator, Found] = {}
        self._distinct: dict[Found, Found] = {}

    @cached_property
    def node(self) -> Any:
        return self.reader.tree if self._unit is None else self._unit

    @property
    def origin(self) -> Element:
        """Where a unit begins on the page."""
        return self.reader.origin(self.node)

    @property
    def is_page(self) -> bool:
        return self.page is self

    @cached_property
    def view(self) -> View:
        return self.reader.view if self.is_page else View(self.node)

    @cached_property
    def haystack(self) -> Haystack:
        return Haystack(self.reader, self.view)

    @cached_property
    def text(self) -> str:
        """Each piece on a line of its own."""
        return "\n".join(["", *(piece.text for piece in self.view.pieces), ""])

    @cached_property
    def _piece_texts(self) -> set[str]:
        return {piece.text for piece in self.view.pieces}

    def has_piece(self, text: str) -> bool:
        return text in self._piece_texts

    @cached_property
    def count(self) -> Callable[[str], int]:
        """Tells how often a text stands in the pieces."""
        return cache(self.text.count)

    @cached_property
    def _piece_starts(self) -> list[int]:
        """Where each piece begins in `text`."""
        return list(accumulate([len(piece.text) + 1 for piece in self.view.pieces], initial=1))

    def piece_with(self, part: str, box: Box) -> int | None:
        """The number of the first piece in a box that holds a text."""
        starts = self._piece_starts
        at = self.text.find(part, starts[box.start], starts[box.end])
        return bisect_right(starts, at) - 1 if at >= 0 else None

    @cached_property
    def offset(self) -> int:
        """At which of the page's pieces it begins."""
        box = None if self.is_page else self.page.view.box_of.get(self.origin)
        return box.start if box else 0

    def find(self, locator: Locator) -> Found:
        found = self._found.get(locator)
        if found is None:
            if len(locator) > 1:
                starts = self.find(locator[:-1])
                found = tuple(self.reader.advance(locator[-1], starts)) if starts else ()
            else:
                found = tuple(self.reader.find(locator, self.node))
            found = self._found[locator] = self._distinct.setdefault(found, found)
        return found

    def values(self, field: Value) -> list[str]:
        """What a field gives here."""
        return values(field, field.rules, self.reader, self.node)[0]

    def box_around(self, element: Element) -> Box | None:
        """An element's box or, if it is a copy of a label's value, that of the element in which the value stands."""
        box_of = self.view.box_of
        if element in box_of or type(element) is not Element:
            return box_of.get(element)
        holder = self.reader.origins.get(lineage(element)[-1])
        return box_of.get(holder) if holder else None

    def mentions(self, value: str) -> list[Mention]:
        """Where a value stands. What a unit lacks, it may share with others: a heading, a cell that spans rows."""
        found = self.haystack.mentions_of(value)
        if not self.is_page and not any(mention.whole for mention in found):
            on_page = self.page.haystack.mentions_of(value)
            before = [each for each in on_page if each.start < self.offset and (each.whole or not found)]
            found = found + [replace(mention, outside=True) for mention in before[-_MENTIONS_OUTSIDE:]]
        if isinstance(value, Shown) and value.at:
            places = set(self.reader.tree.select(value.at))
            found = [mention for mention in found if self._stands_in(mention, places)]
        return found

    def lacking(self, record: Example) -> Iterator[tuple[str, Shown]]:
        """A record's values that have no mention, each with the name of its field."""
        return ((name, text) for name, text in named_texts(record) if not self.mentions(text))

    @cached_property
    def _titles(self) -> str:
        return fold(" ".join(element.text for element in self.node.select("title, h1")))

    def has_in_title(self, text: str) -> bool:
        return fold(text[:_HEAD]) in self._titles

    def has(self, value: str) -> bool:
        """Whether a value stands in the scope itself."""
        if isinstance(value, Shown) and (value.at or value.is_number or value.spellings):
            return any(not mention.outside for mention in self.mentions(value))
        return self.haystack.has(value)

    def _stands_in(self, mention: Mention, places: set[Element]) -> bool:
        element = mention.box.element
        if self.reader.origin(element) == element:
            return not places.isdisjoint(lineage(element))
        boxes = filter(None, map(self.page.view.box_of.get, places))  # the unit is a copy, so its pieces are counted
        return any(box.start <= self.offset + mention.start < box.end for box in boxes)


def finding(found: Iterable[Found]) -> tuple[int, ...]:
    """The same for locators that find the same on each of some scopes."""
    return tuple(map(id, found))


class Sample:
    """The examples, then their unlabelled siblings, aligned."""

    def __init__(self, examples: Sequence[Scope], siblings: Sequence[Scope], pages: Layout | None = None) -> None:
        self.examples = list(examples)
        self.scopes = [*examples, *siblings]
        self.layout = Layout([scope.view for scope in self.scopes])
        self.pages = pages or self.layout
        """Where the scopes are units, the layout of the pages that they stand on."""
        self.aligned = dict(zip(self.scopes, self.layout.pages, strict=True))
        self._holding: dict[str, float] = {}
        self._found: dict[Locator, list[Found]] = {}

    @property
    def readers(self) -> list[Reader]:
        return [scope.reader for scope in self.scopes]

    def with_examples(self, numbers: Sequence[int]) -> "Sample":
        """The same scopes, with these as the examples."""
        sample = copy(self)
        sample.examples = [self.scopes[number] for number in numbers]
        sample.scopes = list(dict.fromkeys([*sample.examples, *self.scopes]))
        sample._found = {}
        return sample

    def found(self, locator: Locator) -> list[Found]:
        """What a locator finds on each scope."""
        if locator not in self._found:
            self._found[locator] = [scope.find(locator) for scope in self.scopes]
        return self._found[locator]

    def values(self, field: Value) -> list[list[str]]:
        """What a field gives on each scope."""
        return [scope.values(field) for scope in self.scopes]

    def holding(self, text: str) -> float:
        """The share of the other scopes that have a text, be it as a part of a piece."""
        if text not in self._holding:
            self._holding[text] = self.layout.share(sum(text in scope.text for scope in self.scopes))
        return self._holding[text]
