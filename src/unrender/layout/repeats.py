"""Every way in which the pages repeat something: like elements, runs of siblings, lines and paragraphs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from itertools import chain, compress, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from unrender.layout.selectors import BoxesByPage, step_of, tag_of
from unrender.layout.series import AlignedPage, Layout
from unrender.page.tree import Element, Text, escape_identifier
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.template.model import Parting

_LEAST_OWN = 0.02
"""Boxes that hold less than this share of a page's own text are no list of its records."""
_MAY_NEST = frozenset({"dl", "article", "blockquote"})
"""Replies stand within one another, and so do records whose tags were left open."""
_MOST_REPEATS = 150
"""Each is compared with all the others."""
_MAY_START_RUNS = ("hr", "img", "a", "input")
"""Though they have no text."""

_SAMPLED_BOXES = 40
_INNER_BOXES = 60
_MOST_CELLS = 12
"""Conditions are sought in so many like boxes, and in so many of the boxes and cells within each."""
_MOST_CONDITIONS = 5
_RAREST = 5
"""A condition is met by at least one of so many boxes."""

_FEWEST_TO_NARROW = 5
_LARGE_SHARE = 0.4
"""Runs and lines are narrowed only if a page has so many, and they hold this share of its own text."""
_MOST_NEEDS = 3


class RepeatUnit(NamedTuple):
    """One record's place."""

    box: Box
    """Its element, the first of its run, or the one whose line it is."""
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Repeat:
    units: dict[AlignedPage, list[RepeatUnit]]
    anchors: BoxesByPage
    """The boxes that the rule's selector must find, before its condition is asked."""
    part: Parting = ""
    condition: str = ""
    """CSS that the units, or the starts of the runs, meet and their other siblings do not."""
    needs: str = ""
    """CSS for an element with text that each unit holds. Runs and lines that lack it are headers or the like."""
    probability: float = 0.0

    @property
    def all_units(self) -> list[RepeatUnit]:
        return [unit for units in self.units.values() for unit in units]

    @property
    def pieces(self) -> dict[AlignedPage, range]:
        """From the first unit to the last, on each page that has any."""
        return {page: range(units[0].start, units[-1].end) for page, units in self.units.items() if units}

    def overlaps(self, other: "Repeat") -> bool:
        """Whether most of the smaller stands where the larger does."""
        shared = smaller = 0
        for page, units in self.units.items():
            if units and (others := other.units.get(page)):
                shared += max(min(units[-1].end, others[-1].end) - max(units[0].start, others[0].start), 0)
                smaller += min(units[-1].end - units[0].start, others[-1].end - others[0].start)
        return self is other or 2 * shared > smaller


def propose_repeats(layout: Layout, pages: list[AlignedPage]) -> list[Repeat]:
    """Of those that cut the pages in the same places, the first is kept."""
    found: dict[object, Repeat] = {}
    repeats = [*_of_elements(layout, pages), *_of_lines(pages)]
    repeats += [narrower for repeat in repeats if repeat.part for narrower in _narrowed(repeat)]
    for repeat in repeats:
        if any(len(units) > 1 for units in repeat.units.values()):
            cuts = tuple((page, *(unit[1:] for unit in units)) for page, units in repeat.units.items() if units)
            found.setdefault(cuts, repeat)
    largest = set(nlargest(_MOST_REPEATS, found.values(), key=_pieces_in))
    return [repeat for repeat in found.values() if repeat in largest]


def _pieces_in(repeat: Repeat) -> int:
    return sum(unit.end - unit.start for unit in repeat.all_units)


def _of_elements(layout: Layout, pages: list[AlignedPage]) -> Iterator[Repeat]:
    seen = set()
    conditions = cache(_conditions)  # a box is in several families
    for family in _families(layout, pages):
        if (key := tuple(map(tuple, family.values()))) in seen:
            continue
        seen.add(key)
        is_large = _own_share(family, _whole) >= _LEAST_OWN
        if not is_large and _own_share(family, _with_siblings) < _LEAST_OWN:
            continue
        for condition in ["", *_likely_conditions(family, conditions)] if is_large else [""]:
            kept = {page: _meeting(condition, boxes) for page, boxes in family.items()}
            if is_large:
                yield Repeat({page: _elements(boxes) for page, boxes in kept.items()}, family, "", condition)
            if any(map(_are_apart, kept.values())):
                yield Repeat({page: list(_runs(boxes)) for page, boxes in kept.items()}, family, "runs", condition)


def _meeting(condition: str, boxes: list[Box]) -> list[Box]:
    return [box for box in boxes if box.element.matches(condition)] if condition else boxes


def _families(layout: Layout, pages: list[AlignedPage]) -> Iterator[BoxesByPage]:
    """Boxes that are alike: by path, by tag among siblings, by tags alone, in one named parent, or by class."""
    families: dict[object, BoxesByPage] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        paths = page.paths
        tag_paths = {page.view.root: 0}
        for parent in page.view.boxes:
            if parent.end == parent.start or not parent.children:
                continue
            above = paths[parent.index]
            own_name = None
            if len(parent.children) > 1:
                table = parent.parent if parent.tag == "tbody" and parent.parent else parent
                own_name = layout.stable_id(table), layout.stable_classes(table), _heading_of(page, table)
            for box in parent.children:
                tag_paths[box] = hash((tag_paths[parent], box.tag))
                if box.tag == "br" or (box.end == box.start and box.tag not in _MAY_START_RUNS):
                    continue
                families["path", paths[box.index]][page].append(box)
                families["tag", above, box.tag][page].append(box)
                families["tags", tag_paths[box]][page].append(box)
                if box.tag in _MAY_NEST:
                    families["nested", box.tag][page].append(box)
                if own_name:
                    families["parent", above, own_name, paths[box.index]][page].append(box)
                for name in layout.stable_classes(box):
                    families["class", box.tag, name][page].append(box)
    for family in families.values():
        if any(len(boxes) > 1 for boxes in family.values()):
            yield {page: sorted(boxes, key=attrgetter("index")) for page, boxes in family.items()}


def _heading_of(page: AlignedPage, box: Box) -> str:
    """The fixed text with which a box opens, as a table does with its first header."""
    return page.view.pieces[box.start].text if page.shared[box.start] > 0 and box.tag == "table" else ""


def _whole(boxes: list[Box]) -> Iterator[tuple[int, int]]:
    return ((box.start, box.end) for box in boxes)


def _with_siblings(boxes: list[Box]) -> Iterator[tuple[int, int]]:
    """Each with all that stands before the next."""
    return ((box.start, later.start) for box, later in pairwise(boxes) if box.parent is later.parent)


def _own_share(found: BoxesByPage, stretches: Callable[[list[Box]], Iterator[tuple[int, int]]]) -> float:
    """On the page where it is the largest."""
    return max(sum(page.own_share(*stretch) for stretch in stretches(boxes)) for page, boxes in found.items())


def _are_apart(boxes: list[Box]) -> bool:
    """Whether other text stands between most siblings."""
    gaps = [later.start > box.end for box, later in pairwise(boxes) if box.parent is later.parent]
    return 2 * sum(gaps) > len(gaps)


def _elements(boxes: list[Box]) -> list[RepeatUnit]:
    """One that holds the next ends where that starts."""
    ends = [*(min(box.end, later.start) for box, later in pairwise(boxes)), *(box.end for box in boxes[-1:])]
    return [RepeatUnit(box, box.start, end) for box, end in zip(boxes, ends, strict=True) if end > box.start]


def _runs(boxes: list[Box]) -> Iterator[RepeatUnit]:
    """From each box up to the next. What stands before the first divider is a run too."""
    for parent, group in groupby(boxes, attrgetter("parent")):
        siblings = list(group)
        if siblings[0].tag == "hr" and parent.start < siblings[0].start and siblings == dividers_in(parent):
            yield RepeatUnit(siblings[0], parent.start, siblings[0].start)
        ends = [*(box.start for box in siblings[1:]), parent.end]
        yield from (RepeatUnit(box, box.start, end) for box, end in zip(siblings, ends, strict=True) if end > box.start)


def dividers_in(parent: Box) -> list[Box]:
    return [box for box in parent.children if box.tag == "hr"]


def _likely_conditions(found: BoxesByPage, conditions: Callable[[AlignedPage, Box], list[str]]) -> list[str]:
    """Those that may part the records from headers, advertisements and spacers. `conditions` gives a box's own."""
    boxes = [(page, box) for page, each in found.items() for box in each]
    edges = [(page, box) for page, each in found.items() for box in (*each[:2], *each[-1:])]
    sample = list(dict.fromkeys([*edges, *spread(boxes, _SAMPLED_BOXES)]))
    meeting: dict[str, list[int]] = defaultdict(list)
    for number, (page, box) in enumerate(sample):
        for condition in conditions(page, box):
            meeting[condition].append(number)
    by_members: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for condition, numbers in meeting.items():
        if len(sample) <= _RAREST * len(numbers) and len(numbers) < len(sample):
            by_members[tuple(numbers)].append(condition)
    # Where many conditions draw the same line, two kinds of thing are mixed. One alone may be an optional part.
    ranked = sorted(by_members, key=lambda members: -len(members) * len(by_members[members]))
    return [*(by_members[members][0] for members in ranked[:_MOST_CONDITIONS]), *_turns(found)]


def _turns(found: BoxesByPage) -> Iterator[str]:
    """Conditions for siblings that take turns, as the rows "Name", "Price", "Name", "Price" do."""
    page, boxes = max(found.items(), key=lambda each: len(each[1]))
    parent = boxes[0].parent
    siblings = [box for box in parent.children if box.tag == boxes[0].tag][:_SAMPLED_BOXES] if parent else []
    pieces = page.view.pieces
    texts = [pieces[box.start].text if box.end > box.start else "" for box in siblings]
    builds = [
        (len(box.children), text and pieces[box.start].box.tag) for box, text in zip(siblings, texts, strict=True)
    ]
    for marks in texts, builds:
        for first, mark in enumerate(marks[:2]):
            places = [at for at, each in enumerate(marks) if each == mark]
            if places[0] == first and (period := _period(places, len(marks))) > 1:
                yield f":nth-of-type({period}n+{first + 1})"


def _period(places: list[int], count: int) -> int:
    """The distance at which some of `count` siblings recur, if they keep to it up to the end. Otherwise 0."""
    distances = {later - at for at, later in pairwise(places)}
    period = distances.pop() if len(distances) == 1 else 0
    return period if places[-1] + period >= count - 1 else 0


def _conditions(page: AlignedPage, box: Box) -> list[str]:
    """CSS that a box meets. Those that rest on less come first."""
    layout = page.layout
    conditions = [f".{escape_identifier(name)}" for name in layout.stable_classes(box)]
    if box.tag == "tr":
        later_cells = enumerate(box.children[1:_MOST_CELLS], 2)
        conditions += (f":has(> {tag_of(cell)}:nth-child({number}))" for number, cell in later_cells)
    for inner in page.view.boxes[box.index + 1 : box.index + _INNER_BOXES]:
        if inner.start >= box.end:
            break
        if inner.end > inner.start:
            conditions.append(f":has({step_of(layout, inner)})")
    conditions += (f"[{key}]" for key in box.element.attrs if key.isascii() and key.replace("-", "").isalpha())
    return list(dict.fromkeys(conditions))


def _of_lines(pages: list[AlignedPage]) -> Iterator[Repeat]:
    holders: dict[int, BoxesByPage] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        breaks = Counter(box.parent for box in page.view.boxes if box.tag == "br")
        preformatted = set(page.view.select("pre, pre > :is(p, font, b, tt, code):has(* + *)"))
        for box in page.view.boxes:
            if (breaks[box] > 1 or box in preformatted) and page.own_share(box.start, box.end) >= _LEAST_OWN:
                holders[page.paths[box.index]][page].append(box)
    for found in holders.values():
        lines: dict[AlignedPage, list[RepeatUnit]] = {page: [] for page in found}
        paragraphs: dict[AlignedPage, list[RepeatUnit]] = {page: [] for page in found}
        for page, boxes in found.items():
            for box in boxes:
                with_blanks = list(_lines(page, box))
                lines[page] += filter(None, with_blanks)
                paragraphs[page] += _paragraphs(box, with_blanks)
        yield Repeat(lines, found, "lines")
        yield Repeat(paragraphs, found, "paragraphs")


def _lines(page: AlignedPage, holder: Box) -> Iterator[RepeatUnit | None]:
    """None stands for a blank line. In preformatted text, one piece may stand in several lines."""
    is_preformatted = any(box.tag == "pre" for box in holder.lineage())
    line: list[int] = []
    for node in holder.element.children:
        bounds = page.view.bounds(node) or ()
        # Whether the node has text on each line that it touches. A divider leaves a blank line.
        if type(node) is Element and node.tag == "br":
            parts = [False, False]
        elif type(node) is Element and node.tag == "hr":
            parts = [False, False, False]
        elif type(node) is Text and is_preformatted:
            parts = [bool(part.strip()) for part in node.data.split("\n")]
        else:
            parts = [True]
        for number, has_text in enumerate(parts):
            if number:
                yield RepeatUnit(holder, line[0], line[-1]) if line and line[-1] > line[0] else None
                line = []
            line += bounds if has_text else ()
    if line and line[-1] > line[0]:
        yield RepeatUnit(holder, line[0], line[-1])


def _paragraphs(holder: Box, lines: list[RepeatUnit | None]) -> Iterator[RepeatUnit]:
    for _, group in groupby(lines, bool):
        if together := list(filter(None, group)):
            yield RepeatUnit(holder, together[0].start, together[-1].end)


def _narrowed(repeat: Repeat) -> Iterator[Repeat]:
    """Without the runs or lines that lack what most have. Old pages set their header and footer as they do a record."""
    page, units = max(repeat.units.items(), key=lambda each: len(each[1]))
    if len(units) < _FEWEST_TO_NARROW or page.own_share(units[0].start, units[-1].end) < _LARGE_SHARE:
        return
    steps = {page: [_steps_in(page, unit) for unit in units] for page, units in repeat.units.items()}
    counts = Counter(step for each in chain.from_iterable(steps.values()) for step in each)
    total = sum(map(len, steps.values()))
    for step in [step for step, count in counts.most_common() if total / 2 < count < total][:_MOST_NEEDS]:
        kept = {page: list(compress(repeat.units[page], (step in each for each in steps[page]))) for page in steps}
        yield Repeat(kept, repeat.anchors, repeat.part, repeat.condition, step)


def _steps_in(page: AlignedPage, unit: RepeatUnit) -> list[str]:
    """Of the elements within a unit in which its texts stand."""
    boxes = (piece.box for piece in page.first_pieces(unit.start, unit.end, _INNER_BOXES))
    within = (box for box in boxes if unit.start <= box.start and box.end <= unit.end)
    return list(dict.fromkeys(step_of(page.layout, box) for box in within))
