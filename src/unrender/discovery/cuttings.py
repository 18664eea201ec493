"""The ways in which a box might be cut into the units of a list."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple, TypeAlias

from unrender.discovery.places import step_css
from unrender.discovery.sheets import Box, Sheet
from unrender.page.text import BREAKING, collapse
from unrender.page.tree import Element, Text
from unrender.template.model import Parting

Span: TypeAlias = tuple[int, int]
"""A range of a sheet's pieces."""

_MAX_PERIOD = 8
_LEFT_OPEN = frozenset({"font", "dl", "ul", "ol", "div", "blockquote", "b", "small", "center"})


class Cutting(NamedTuple):
    part: Parting
    start: str = ""
    """CSS for a unit, or for the first element of a run."""
    headers: tuple[str, ...] = ()
    nested: bool = False
    """Each unit stands within the one before it, because the page never closes their tags."""


def classes_of(box: Box) -> tuple[str, ...]:
    return tuple([mark for mark in box.marks if mark[0] == "."])


def cuttings(sheet: Sheet, holder: Box, kinds: list[int]) -> Iterator[tuple[Cutting, list[Span]]]:
    """`kinds` has a number for each piece, the same for those that are marked up alike."""
    for start, leaders in _leaders(holder, kinds).items():
        if len(leaders) < 2:
            continue
        later = list(pairwise(leaders))
        opening = all(sheet.pieces[b.start].line != sheet.pieces[b.start - 1].line for _, b in later)
        if opening or leaders[0].tag in BREAKING or all(a.end == b.start for a, b in later):
            yield Cutting("", start), [(leader.start, leader.end) for leader in leaders]
        if opening and sum(a.end < b.start for a, b in later) > len(later) / 2:
            # The last run is taken to be as long as the one before it: the page's foot may follow.
            last = holder.kids[min(len(holder.kids), 2 * leaders[-1].index - leaders[-2].index) - 1]
            yield Cutting("runs", start), [*((a.start, b.start) for a, b in later), (leaders[-1].start, last.end)]
    for kid in holder.kids:
        if kid.tag in _LEFT_OPEN and len(nest := _nest(kid)) > 2:
            edges = [*(box.start for box in nest), min(kid.end, 2 * nest[-1].start - nest[-2].start)]
            yield Cutting("", kid.tag, nested=True), list(pairwise(edges))
    if len(holder.kids) > 2:
        for cutting, found in _edges(holder).items():
            if len(found) > 1:
                yield cutting, list(pairwise(sorted({holder.start, *found, holder.end})))


def _nest(first: Box) -> list[Box]:
    """A box, the box with its tag in which it ends, the one in which that ends, and so on."""
    nest = [first]
    if any(box.tag == first.tag and box.end == first.end for box in islice(first.parent.lineage(), 2)):
        return nest
    box, steps = first, 0
    while box.kids and steps < 2:
        box, steps = box.kids[-1], steps + 1
        if box.tag == first.tag and box.start > nest[-1].start:
            nest.append(box)
            steps = 0
    return nest


def _leaders(holder: Box, kinds: list[int]) -> dict[str, list[Box]]:
    """The kids that a tag, a class, a link or a regular count picks out."""
    groups: dict[str, list[Box]] = defaultdict(list)
    if len(holder.kids) < 2:
        return groups
    for kid in holder.kids:
        if kid.tag and not kid.aside:
            groups[step_css(kid.tag, ())].append(kid)
            for mark in classes_of(kid)[:3]:
                groups[step_css(kid.tag, (mark,))].append(kid)
    for tag in ("tr", "p", "div"):
        if len(kids := groups.get(tag, [])) > 3:
            if len(linked := [kid for kid in kids if kid.element.select_one("a[href]") is not None]) < len(kids):
                groups[f"{tag}:has(a[href])"] = linked
            groups |= _periodic(tag, kids, [frozenset(kinds[kid.start : kid.end]) for kid in kids])
    return groups


def _periodic(tag: str, kids: list[Box], shapes: list[frozenset[int]]) -> dict[str, list[Box]]:
    """Every third row, say, where the rows' shapes come round in threes."""
    for period in range(1, min(_MAX_PERIOD, len(kids) // 2) + 1):
        again = [a == b for a, b in zip(shapes, shapes[period:], strict=False)]
        if sum(again) >= 0.8 * len(again):
            leaders = kids[again.index(True) :: period]
            if period == 1 or len(leaders) < 2:
                break
            first, second = (kid.place(tag) for kid in leaders[:2])
            return {f"{tag}:nth-of-type({second - first}n+{first})": leaders}
    return {}


def _edges(holder: Box) -> dict[Cutting, set[int]]:
    """The pieces before which a line, a blank line or a rule stands among the holder's children."""
    preformatted = holder.element.matches("pre, pre > p")
    if (
        not preformatted
        and all(kid.tag in BREAKING for kid in holder.kids)
        and holder.element.select_one(":scope > hr") is None
    ):
        return {}
    breaks: Counter[int] = Counter()
    rules = set()
    at, kids = holder.start, deque(holder.kids)
    for node in holder.element.children:
        if type(node) is Text:
            for number, line in enumerate(node.data.split("\n") if preformatted else (node.data,)):
                breaks[at] += number > 0
                if collapse(line) and kids and not kids[0].tag:
                    at = kids.popleft().end
        elif kids and kids[0].tag and kids[0].element == node:
            at = kids.popleft().end
        elif type(node) is Element and node.tag in ("br", "hr"):
            breaks[at] += 1 if node.tag == "br" else 2
            if node.tag == "hr":
                rules.add(at)
    return {
        Cutting("runs", "hr"): rules,
        Cutting("paragraphs"): {at for at, count in breaks.items() if count > 1},
        Cutting("lines"): {at for at, count in breaks.items() if count},
    }
