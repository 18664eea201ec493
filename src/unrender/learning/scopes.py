"""What rules are tried on: whole pages, or the units of a list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from unrender.learning.locate import Haystack, Spot
from unrender.page import Page
from unrender.page.text import label_key
from unrender.page.tree import Element, Node
from unrender.template.model import Locator
from unrender.template.reader import Reader

T = TypeVar("T")


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` items, evenly from first to last."""
    if len(items) <= count:
        return list(items)
    return [items[number * (len(items) - 1) // (count - 1)] for number in range(count)]


class Scope:
    """A page or a unit. Many rules share a locator or its first steps, so what these find is remembered."""

    def __init__(
        self, reader: Reader, node: Node | None = None, outer: "Scope | None" = None, holder: Element | None = None
    ) -> None:
        self.reader = reader
        self.node: Any = reader.tree if node is None else node
        self.outer = outer or self
        self.page: Scope = outer.page if outer else self
        self.holder = holder
        """For a unit, the element in the outer scope that it is, or was cut from."""
        self.units: dict[tuple[Element, str, str], list[Scope]] = {}
        self._found: dict[Locator, tuple[Element, ...]] = {}

    @cached_property
    def haystack(self) -> Haystack:
        return Haystack(self.reader, self.node)

    def spots(self, value: str) -> list[Spot]:
        """Where a value stands. What a unit lacks, it may share with others: a heading, a cell that spans rows."""
        found = self.haystack.spots(value)
        if self.outer is self or any(spot.whole for spot in found):
            return found
        place = self.page.haystack.places.get(self.reader.origin(self.node), 0)
        before = [spot for spot in self.page.haystack.spots(value) if spot.place < place and (spot.whole or not found)]
        return found + [replace(spot, outside=True) for spot in before[-2:]]

    @cached_property
    def strings(self) -> frozenset[str]:
        return frozenset(self.node.stripped_strings)

    @cached_property
    def text(self) -> str:
        return "\n".join(self.strings)

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset([label_key(text) for text in self.strings if len(text) < 80])

    def shows(self, label: str) -> bool:
        return label in self.strings or label_key(label) in self.labels

    def find(self, locator: Locator) -> tuple[Element, ...]:
        found = self._found.get(locator)
        if found is None:
            starts = self.find(locator[:-1]) if len(locator) > 1 else (self.node,)
            found = self._found[locator] = tuple(self.reader.advance(locator[-1], starts) if locator else starts)
        return found


class Series:
    """The examples, then their unlabelled siblings, and what is fixed across them."""

    def __init__(self, examples: Sequence[Scope], siblings: Sequence[Scope]) -> None:
        self.examples = list(examples)
        self.siblings = list(siblings)
        self.scopes = [*examples, *siblings]
        self._matching: dict[str, int] = {}

    @cached_property
    def _showing(self) -> Counter[str]:
        return Counter(text for scope in self.scopes for text in scope.strings)

    def _share(self, count: int) -> float | None:
        return max(count - 1, 0) / (len(self.scopes) - 1) if len(self.scopes) > 1 else None

    def showing(self, text: str) -> float | None:
        """The share of the other scopes that show a piece of text of one of them; None where there are none."""
        return self._share(self._showing[text.strip()])

    def matching(self, css: str) -> float | None:
        """Likewise for a selector."""
        if css not in self._matching:
            self._matching[css] = sum([scope.node.select_one(css) is not None for scope in self.scopes])
        return self._share(self._matching[css])


def series_of(pages: Sequence[Page], examples: Sequence[Page] = ()) -> Series:
    return Series([Scope(Reader(page)) for page in examples], [Scope(Reader(page)) for page in pages])
