"""The pages of a sample side by side: which texts and which markup are the template's, and which a page's own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, count
from operator import attrgetter

from unrender.layout.alignment import Nodes, aligned_pieces
from unrender.page.view import Box, Piece, View

UNKNOWN = -1.0
"""Stands for a share of the other pages where there is no other page."""

_REFERENCES = 2
"""Each page is aligned with so many of the others."""
_MOST_SIBLINGS = 200


class Siblings:
    """The children of one box, counted."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()
        """By tag and class. The empty class stands for any."""
        self.numbers: dict[Box, int] = {}
        """Of each among those with its tag, from 1."""
        for box in boxes:
            self.counts.update((box.tag, name) for name in {"", *box.classes.split()})
            self.numbers[box] = self.counts[box.tag, ""]


class Layout:
    """The views may be whole pages, or the records of a list."""

    def __init__(self, views: Sequence[View]) -> None:
        self.views = views
        self._least_pages = min(2, len(views))
        """So many must have a class or an id for it to be the template's."""
        self._text_pages = Counter(chain.from_iterable({piece.text for piece in view.pieces} for view in views))
        self._class_pages: Counter[str] = Counter()
        self._class_uses: Counter[str] = Counter()
        for view in views:
            uses = Counter(" ".join([box.classes for box in view.boxes]).split())
            self._class_pages.update(uses.keys())
            self._class_uses.update(uses)
        self._stable: dict[str, tuple[str, ...]] = {}
        self._main: dict[str, str] = {}
        self._paths: dict[tuple[int, str, str], int] = {}
        self._siblings: dict[Box, Siblings] = {}
        self.pages = [AlignedPage(self, view, number) for number, view in enumerate(views)]

    def share(self, pages: int) -> float:
        """What a count of pages, one of them the page in hand, is as a share of the others."""
        return max(pages - 1, 0) / (len(self.views) - 1) if len(self.views) > 1 else UNKNOWN

    def pages_with(self, text: str) -> int:
        return self._text_pages[text]

    def showing(self, text: str) -> float:
        """The share of the other pages that have a piece of text."""
        return self.share(self._text_pages[text])

    def stable_classes(self, box: Box) -> tuple[str, ...]:
        """The classes that another page has too, the commonest first: the others tell a state, such as "sold-out"."""
        stable = self._stable.get(box.classes)
        if stable is None:
            shared = [name for name in box.classes.split() if self._class_pages[name] >= self._least_pages]
            shared.sort(key=lambda name: (-self._class_pages[name], -self._class_uses[name]))
            stable = self._stable[box.classes] = tuple(dict.fromkeys(shared))
        return stable

    def stable_id(self, box: Box) -> str:
        """The box's id, if another page has it too."""
        identifier = box.element.attr("id") or ""
        return identifier if identifier and self._id_pages[identifier] >= self._least_pages else ""

    @cached_property
    def _id_pages(self) -> Counter[str | None]:
        return Counter(chain.from_iterable({e.attr("id") for e in view.scope.select("[id]")} for view in self.views))

    def paths_of(self, view: View) -> list[int]:
        """A number for each box. It is the same for boxes that are reached through the same tags and main classes."""
        numbers = [0]
        for box in view.boxes[1:]:
            assert box.parent is not None
            step = numbers[box.parent.index], box.tag, "" if box.tag == "body" else self.main_class(box)
            numbers.append(self._paths.setdefault(step, len(self._paths) + 1))
        return numbers

    def main_class(self, box: Box) -> str:
        """The commonest of a box's classes, if half of the pages have it."""
        main = self._main.get(box.classes)
        if main is None:
            stable = self.stable_classes(box)
            is_common = stable and 2 * self._class_pages[stable[0]] >= len(self.views)
            main = self._main[box.classes] = stable[0] if is_common else ""
        return main

    def siblings_of(self, box: Box) -> Siblings:
        if box.parent is None:
            return Siblings([box])
        if box.parent not in self._siblings:
            self._siblings[box.parent] = Siblings(box.parent.children)
        return self._siblings[box.parent]

    @cached_property
    def nodes(self) -> list[Nodes]:
        numbers: dict[str, int] = {}
        return [Nodes(view, numbers) for view in self.views]


class AlignedPage:
    """One view, with what the others say of it. Stretches of text are given by their pieces, from start up to end."""

    def __init__(self, layout: Layout, view: View, number: int) -> None:
        self.layout = layout
        self.view = view
        self.number = number
        self._child_paths: dict[Box, Counter[int]] = {}

    @cached_property
    def paths(self) -> list[int]:
        return self.layout.paths_of(self.view)

    @cached_property
    def path_uses(self) -> Counter[int]:
        return Counter(self.paths)

    @cached_property
    def path_ranks(self) -> list[int]:
        """For each box, how many before it have its path."""
        counters: dict[int, Iterator[int]] = defaultdict(count)
        return [next(counters[path]) for path in self.paths]

    def like_siblings(self, box: Box) -> int:
        """How many siblings of a box's outermost wrapper have text and its path, itself included."""
        outer = box.outermost()
        if outer.parent is None:
            return 1
        if outer.parent not in self._child_paths:
            counted = (child for child in outer.parent.children[:_MOST_SIBLINGS] if child.end > child.start)
            self._child_paths[outer.parent] = Counter(self.paths[child.index] for child in counted)
        return self._child_paths[outer.parent][self.paths[outer.index]] or 1

    @cached_property
    def shared(self) -> list[float]:
        """For each piece, the share of the other pages that have its text anywhere."""
        return [self.layout.showing(piece.text) for piece in self.view.pieces]

    @cached_property
    def aligned(self) -> list[float]:
        """For each piece, the share of the reference pages that have its text at the same place."""
        nodes = self.layout.nodes
        others = nodes[self.number + 1 :] + nodes[: self.number]
        references = others[:: max(len(others) // _REFERENCES, 1)][:_REFERENCES]
        if not references:
            return [UNKNOWN] * len(self.view.pieces)
        matches = [aligned_pieces(nodes[self.number], reference) for reference in references]
        return [sum(each) / len(references) for each in zip(*matches, strict=True)]

    def first_pieces(self, start: int, end: int, most: int) -> list[Piece]:
        return self.view.pieces[start : min(end, start + most)]

    def size(self, start: int, end: int) -> int:
        """In characters."""
        return self._sizes[end] - self._sizes[start]

    def own(self, start: int, end: int) -> float:
        """How many characters are the page's own: each counts by the share of the other pages that lack it."""
        return self._own[end] - self._own[start]

    def own_share(self, start: int, end: int) -> float:
        """How much of all the page's own text stands here."""
        return self.own(start, end) / (self._own[-1] or 1)

    def fixed(self, start: int, end: int) -> float:
        """The share of the characters that other pages have too."""
        return 1 - self.own(start, end) / (self.size(start, end) or 1)

    def linked(self, start: int, end: int) -> float:
        """The share of the characters that stand in links."""
        return (self._linked[end] - self._linked[start]) / (self.size(start, end) or 1)

    @cached_property
    def _sizes(self) -> list[int]:
        return [0, *accumulate([len(piece.text) for piece in self.view.pieces])]

    @cached_property
    def _own(self) -> list[float]:
        pairs = zip(self.view.pieces, self.shared, strict=True)
        return [0, *accumulate([len(piece.text) * (1 - max(shared, 0)) for piece, shared in pairs])]

    @cached_property
    def _linked(self) -> list[int]:
        return [0, *accumulate([len(piece.text) if piece.box.linked else 0 for piece in self.view.pieces])]


def disjoint(stretches: Iterable[range]) -> list[range]:
    """The same numbers, with none in two stretches."""
    found, reached = [], 0
    for stretch in sorted(stretches, key=attrgetter("start")):
        if stretch.stop > reached:
            found.append(range(max(stretch.start, reached), stretch.stop))
            reached = stretch.stop
    return found
