"""A page flattened once into pieces of text, with the elements around them and the lines that they stand on."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, takewhile
from operator import attrgetter

from unrender.page.text import BREAKING, GLOSSES, UNSEEN, collapse, gap
from unrender.page.tree import Element, Node, Text


@dataclass(slots=True, eq=False, repr=False)
class Box:
    """An element of a view. Its text is that of the pieces from `start` up to `end`."""

    element: Element
    tag: str
    classes: str
    parent: "Box | None"
    children: "list[Box]"
    index: int
    """Its place among the view's boxes, which stand in the page's order."""
    start: int
    end: int
    linked: bool
    """Whether it is a link, or stands in one."""
    hidden: bool
    """Its markup says that it is not read with the text around it."""

    def lineage(self) -> Iterator["Box"]:
        """The box and those around it, innermost first."""
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent

    @property
    def place(self) -> int:
        """Its number among its parent's children."""
        return bisect_left(self.parent.children, self.index, key=attrgetter("index")) if self.parent else 0

    def outermost(self) -> "Box":
        """The outermost box that holds no more text than this one."""
        box = self
        while box.parent and box.parent.parent and self._has_same_text(box.parent):
            box = box.parent
        return box

    def innermost(self) -> "Box":
        """The innermost box that holds all the text of this one."""
        box = self
        while self.end > self.start and (inner := next(filter(self._has_same_text, box.children), None)):
            box = inner
        return box

    def _has_same_text(self, other: "Box") -> bool:
        return other.start == self.start and other.end == self.end

    def wrappers(self) -> list["Box"]:
        """The boxes that hold just this one's text, from the innermost up to this one."""
        return list(takewhile(lambda box: box.index >= self.index, self.innermost().lineage()))

    def holds(self, other: "Box") -> bool:
        return any(box is self for box in other.lineage())


@dataclass(slots=True, eq=False, repr=False)
class Piece:
    """A text node that is more than white space."""

    node: Text
    text: str
    box: Box
    index: int
    line: int
    """Pieces with the same number stand on one line."""
    spaced: bool
    """White space parts it from the piece before."""


class View:
    """What stands in a page, or in one part of it. `boxes[0]` is that whole."""

    def __init__(self, scope: Node) -> None:
        self.scope = scope
        root = scope if type(scope) is Element else scope.select_one("html") or Element("html")
        self.root = Box(root, root.tag, root.attr("class") or "", None, [], 0, 0, 0, root.tag == "a", False)
        self.boxes = [self.root]
        self.pieces: list[Piece] = []
        self._flatten(set(scope.select(GLOSSES)))

    def _flatten(self, hidden: set[Element]) -> None:
        boxes, pieces = self.boxes, self.pieces
        line, spaced = 0, False
        box, nodes = self.root, iter(self.root.element.children)
        unfinished: list[tuple[Box, Iterator[Node]]] = []  # trees can be too deep to recurse in
        while True:
            for node in nodes:
                if type(node) is Text:
                    data = node.data
                    if not data.isspace() and (text := collapse(data)):
                        pieces.append(Piece(node, text, box, len(pieces), line, spaced or data[0].isspace()))
                        spaced = data[-1].isspace()
                    else:
                        spaced = True
                elif type(node) is Element:
                    tag, at = node.tag, len(pieces)
                    linked, unread = box.linked or tag == "a", box.hidden or node in hidden
                    child = Box(node, tag, node.attr("class") or "", box, [], len(boxes), at, at, linked, unread)
                    boxes.append(child)
                    box.children.append(child)
                    line += tag in BREAKING
                    if tag not in UNSEEN:
                        unfinished.append((box, nodes))
                        box, nodes = child, iter(node.children)
                        break
            else:
                box.end = len(pieces)
                line += box.tag in BREAKING
                if not unfinished:
                    return
                box, nodes = unfinished.pop()

    @cached_property
    def box_of(self) -> dict[Element, Box]:
        return {box.element: box for box in self.boxes}

    @cached_property
    def piece_of(self) -> dict[Node, Piece]:
        return {piece.node: piece for piece in self.pieces}

    def select(self, css: str) -> Iterator[Box]:
        """The boxes of the matches."""
        return filter(None, map(self.box_of.get, self.scope.select(css)))

    def bounds(self, node: Node) -> tuple[int, int] | None:
        """Where a node's pieces start and end, if it is a box or a piece of this view."""
        if type(node) is Element:
            return (box.start, box.end) if (box := self.box_of.get(node)) else None
        return (piece.index, piece.index + 1) if (piece := self.piece_of.get(node)) else None

    def text(self, start: int, end: int) -> str:
        """The text of the pieces from `start` up to `end`, with a newline between lines."""
        if end - start < 2:
            return self.pieces[start].text if start < min(end, len(self.pieces)) else ""
        joined, ends = self._joined
        return joined[ends[start] - len(self.pieces[start].text) : ends[min(end, len(ends)) - 1]]

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        """All the text, and where each piece ends in it."""
        parts = [piece.text for piece in self.pieces[:1]]
        for previous, piece in pairwise(self.pieces):
            between = "\n" if piece.line != previous.line else " " if piece.spaced else gap(previous.node, piece.node)
            parts.append(between + piece.text)
        return "".join(parts), list(accumulate(map(len, parts)))

    def text_of(self, box: Box) -> str:
        return self.text(box.start, box.end)
