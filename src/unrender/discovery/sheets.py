"""Pages laid side by side: each as a tree of the boxes that hold text, aligned with its reference pages.

The alignment is Shimizu and Aida's: the longest common subsequence of the depth-first nodes, elements being
equal by tag and texts by string. A page meets a few references, not all, so that the cost is linear.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

from rapidfuzz.distance import LCSseq

from unrender.discovery.markup import is_generated
from unrender.page import Page
from unrender.page.text import BREAKING, GLOSSES, UNSEEN, collapse
from unrender.page.tree import Element, Text
from unrender.template.reader import Reader

_DIGITS = re.compile(r"\d+")
_REFERENCES = 4
_MAX_ALIGNED = 20_000  # nodes at a time: the alignment is quadratic
_SKIPPED = UNSEEN | {"head", "select"}


class Box:
    """An element with text in it or, with no tag, one piece of text. It covers `sheet.pieces[start:end]`."""

    __slots__ = (
        "aside", "element", "end", "index", "kids", "line", "linked", "marks", "parent", "shared", "start", "tag",
        "text",
    )  # fmt: skip
    parent: "Box"

    def __init__(self, element: Any, tag: str, start: int, *, linked: bool) -> None:
        self.element: Element = element
        """For a piece, the element around it."""
        self.tag = tag
        self.start = start
        self.end = start + 1
        self.linked = linked
        self.kids: list[Box] = []
        self.index = 0
        """Its place among its parent's kids."""
        self.marks: tuple[str, ...] = ()
        """Its id and classes, as "#id" and ".class"; after `survey`, only those that the series shares."""
        self.aside = False
        """Whether it is navigation, advertisement or the like."""
        self.text = ""
        self.line = 0
        self.shared = 0.0
        """The share of the reference pages that have this piece at this place."""

    def lineage(self) -> Iterator["Box"]:
        """The box and those around it, up to the body."""
        box = self
        while box.parent is not box:
            yield box
            box = box.parent
        yield box

    def outermost(self) -> "Box":
        """The widest box with the same text."""
        box = self
        while len(box.parent.kids) == 1 and box.parent is not box:
            box = box.parent
        return box

    def innermost(self) -> "Box":
        """The narrowest element with the same text."""
        box = self
        while len(box.kids) == 1 and box.kids[0].tag:
            box = box.kids[0]
        return box

    def place(self, tag: str = "*") -> int:
        """Its element's number among the siblings with a tag, from 1."""
        return int(str(self.element.xpath(f"string(count(preceding-sibling::{tag}))"))) + 1

    def is_beside_title(self) -> bool:
        return any(kid.tag == "h1" for kid in self.parent.kids[:3])

    def holds(self, other: "Box") -> bool:
        return self.start <= other.start and other.end <= self.end


class Sheet:
    """One page, as discovery sees it."""

    def __init__(self, page: Page, tokens: dict[str, int]) -> None:
        self.reader = Reader(page)
        self.pieces: list[Box] = []
        self.boxes: list[Box] = []
        """In document order."""
        self.nodes: list[int] = []
        self.piece_at: dict[int, Box] = {}
        self.body = Box(page.tree.select_one("body") or page.tree.select_one("html"), "body", 0, linked=False)
        self.body.parent = self.body
        self._walk(tokens)
        self.box_of: dict[object, Box] = {box.element: box for box in self.boxes}
        self._sizes = [0, *accumulate(len(piece.text) for piece in self.pieces)]
        self._linked = [0, *accumulate(len(piece.text) * piece.linked for piece in self.pieces)]
        self._own: list[float] = []

    def _walk(self, tokens: dict[str, int]) -> None:
        pieces, nodes, line = self.pieces, self.nodes, 0
        opened = [self.body]
        in_pre = set(self.body.element.select("pre, pre > p"))
        pending = [(self.body, iter(self.body.element.children))]
        while pending:
            box, rest = pending[-1]
            for node in rest:
                if type(node) is Text:
                    preformatted = bool(in_pre) and box.element in in_pre
                    if node.data.isspace():
                        line += preformatted and "\n" in node.data
                        continue
                    for number, part in enumerate(node.data.split("\n") if preformatted else (node.data,)):
                        line += number > 0
                        if text := collapse(part):
                            piece = self.piece_at[len(nodes)] = Box(box.element, "", len(pieces), linked=box.linked)
                            piece.text, piece.line, piece.parent, piece.index = text, line, box, len(box.kids)
                            pieces.append(piece)
                            box.kids.append(piece)
                            nodes.append(tokens.setdefault(text, len(tokens)))
                elif type(node) is Element and (tag := node.tag) not in _SKIPPED:
                    nodes.append(tokens.setdefault(f" {tag}", len(tokens)))
                    line += tag in BREAKING
                    if inner := node.children:
                        kid = Box(node, tag, len(pieces), linked=box.linked or tag in ("a", "button"))
                        kid.parent = box
                        opened.append(kid)
                        pending.append((kid, iter(inner)))
                        break
            else:
                pending.pop()
                line += box.tag in BREAKING
                box.end = len(pieces)
                if box.kids and pending:
                    box.index = len(box.parent.kids)
                    box.parent.kids.append(box)
                    box.marks = marks_of(box.element)
        self.boxes = [box for box in opened if box.kids]

    @cached_property
    def glosses(self) -> set[Box]:
        """The pieces that are ruby or hidden."""
        boxes = (self.box_of[element] for element in self.reader.tree.select(GLOSSES) if element in self.box_of)
        return {piece for box in boxes for piece in self.pieces[box.start : box.end]}

    def weigh(self) -> None:
        self._own = [0, *accumulate(len(piece.text) * (1 - piece.shared) for piece in self.pieces)]

    def text(self, start: int, end: int) -> str:
        return " ".join([piece.text for piece in self.pieces[start:end]])

    def size(self, start: int, end: int) -> int:
        return self._sizes[end] - self._sizes[start]

    def linked(self, start: int, end: int) -> float:
        """The share of these pieces' text that is in links and buttons."""
        return (self._linked[end] - self._linked[start]) / (self.size(start, end) or 1)

    def own(self, start: int, end: int) -> float:
        """How many of these pieces' characters the reference pages lack."""
        return self._own[end] - self._own[start]

    def shared(self, box: Box) -> float:
        return 1 - self.own(box.start, box.end) / self.size(box.start, box.end)


def marks_of(element: Element) -> tuple[str, ...]:
    name, classes = element.attr("id"), element.attr("class")
    marks = _class_marks(classes) if classes else ()
    return (f"#{name}", *marks) if name else marks


@lru_cache(maxsize=4096)
def _class_marks(classes: str) -> tuple[str, ...]:
    return tuple(f".{word}" for word in classes.split())


def survey(pages: Sequence[Page]) -> list[Sheet]:
    tokens: dict[str, int] = {}
    sheets = [Sheet(page, tokens) for page in pages]
    sheets = list({tuple(sheet.nodes): sheet for sheet in sheets}.values())  # a copy would make its values look fixed
    align(sheets)
    counts = Counter(mark for sheet in sheets for mark in {mark for box in sheet.boxes for mark in box.marks})
    stable = {mark for mark, count in counts.items() if count > len(sheets) / 2 or (count > 2 and mark[0] == ".")}
    stable -= {mark for mark in stable if is_generated(mark[1:])}
    # "row1", "row2" and so on number things that are alike.
    series = Counter(_DIGITS.sub("", mark) for mark in counts if _DIGITS.search(mark))
    stable -= {mark for mark in stable if _DIGITS.search(mark) and series[_DIGITS.sub("", mark)] > 2}
    for sheet in sheets:
        sheet.weigh()
        for box in sheet.boxes:
            if box.marks and not stable.issuperset(box.marks):
                box.marks = tuple(mark for mark in box.marks if mark in stable)
    return sheets


def align(sheets: Sequence[Sheet]) -> None:
    """Set each piece's `shared`. Each page meets its neighbours and the pages a third of the series away."""
    count = len(sheets)
    steps = range(1, count) if count <= _REFERENCES + 1 else (1, count // 3)
    meetings = sorted({(min(a, b), max(a, b)) for a in range(count) for b in ((a + step) % count for step in steps)})
    share = 1 / max(1, min(_REFERENCES, count - 1))
    for a, b in meetings:
        one, other = sheets[a], sheets[b]
        for here, there in _common(one.nodes, other.nodes):
            if piece := one.piece_at.get(here):
                piece.shared += share
                other.piece_at[there].shared += share


def _common(one: list[int], other: list[int]) -> Iterator[tuple[int, int]]:
    parts = max(len(one), len(other)) // _MAX_ALIGNED + 1
    for part in range(parts):
        (a, a_end), (b, b_end) = ((len(s) * part // parts, len(s) * (part + 1) // parts) for s in (one, other))
        for block in LCSseq.editops(one[a:a_end], other[b:b_end]).as_matching_blocks():
            yield from zip(range(a + block.a, a + block.a + block.size), range(b + block.b, b_end), strict=False)
