"""How far a label's value might reach: each extent, whole and with parts left out, and what it reads on the sample."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from unrender.induction.untaught.labels import LabelCandidate, Occurrence
from unrender.layout import AlignedPage
from unrender.layout.selectors import step_of
from unrender.page.tree import Element, Node
from unrender.page.view import Box, Piece
from unrender.sampling import spread
from unrender.template.model import Cut, Extent, Rule, Step
from unrender.template.reading.extents import led_by
from unrender.template.reading.paths import LINKS_WITHIN
from unrender.template.reading.reader import Reader

EXTENTS: tuple[Extent, ...] = ("section", "paragraph", "line", "tail", "first", "next", "rows", "below", "previous")
"""Of those that read the same on the sample, the earlier is the likelier to hold on other pages."""

PAGES = 6
"""On so many pages a label's reaches are tried."""
_LONGEST_VALUE = 10_000
_MOST_PIECES = 400
_MOST_LABELS_PASSED = 20
"""No value holds more labels. Without this bound, each label of a long series would read all those after it."""
_MOST_TRIMMINGS = 3
_FIXED_ENDING = 0.25
"""A value may end before a text that this share of the other pages have."""
_MOST_LINK_WORDINGS = 2
_MOST_LINK_PIECES = 2
"""A short text that hardly varies, such as "click here", may stand for its link's address."""
_OPENERS = re.compile(r"[(\[（|,›»·-]? ?$")


class Span(NamedTuple):
    """One occurrence's value under some extent."""

    occurrence: Occurrence
    element: Element
    start: int
    end: int

    @property
    def pieces(self) -> list[Piece]:
        return self.occurrence.page.view.pieces[self.start : self.end]


@dataclass(slots=True, eq=False)
class Reach:
    """One way to read a label's values."""

    reading: Rule
    """What is done at the extent's element."""
    occurrences: list[Occurrence]
    spans: list[Span | None]
    texts: tuple[str, ...]
    """For each occurrence that was tried."""
    extents: list[Extent] = field(default_factory=list)
    """All that give these texts."""
    probability: float = 0.0

    @property
    def is_whole(self) -> bool:
        """Whether it leaves out nothing of its extent."""
        return self.reading.is_plain and not self.reading.find

    @property
    def is_forward(self) -> bool:
        """Whether the value follows the label."""
        return self.extents[0] not in ("below", "previous")

    @property
    def values(self) -> list[tuple[Span, str]]:
        """Of the occurrences that have one."""
        return [(span, text) for span, text in zip(self.spans, self.texts, strict=True) if span and text]


def propose_reaches(
    candidate: LabelCandidate, readers: Mapping[AlignedPage, Reader], pages: int = PAGES
) -> list[Reach]:
    occurrences = spread(candidate.firsts, pages)
    labels = [occurrence.label for occurrence in occurrences]
    by_nodes: dict[tuple[object, ...], tuple[list[list[Node]], list[Extent]]] = {}
    for extent in _possible_extents(occurrences):
        runs = [led_by(label, extent) for label in labels]
        # A part of a text is a new node each time, so it is compared by what it says.
        key = tuple(tuple(node if node.parent else node.text for node in run) for run in runs)
        by_nodes.setdefault(key, (runs, []))[1].append(extent)
    wholes, trimmed = [], []
    for runs, extents in by_nodes.values():
        spans = [_span(*each, readers) for each in zip(occurrences, runs, strict=True)]
        if any(spans):
            wholes.append((Rule(), spans, extents))
            trimmed += [(reading, spans, extents) for reading in _trimmings(list(filter(None, spans)))]
    reaches: dict[tuple[str, ...], Reach] = {}
    for reading, spans, extents in wholes + trimmed:
        texts = tuple(_read(reading, span, readers) if span else "" for span in spans)
        reach = reaches.setdefault(texts, Reach(reading, occurrences, spans, texts))
        if reach.reading == reading:
            reach.extents += extents
    return [reach for reach in reaches.values() if any(reach.texts)]


def _possible_extents(occurrences: list[Occurrence]) -> list[Extent]:
    if any(not each.inline and each.box.element.attr("rowspan") not in (None, "1") for each in occurrences):
        return ["rows"]  # a cell heads all its rows
    endless = set.intersection(*map(_endless_extents, occurrences))
    return [extent for extent in EXTENTS if extent not in endless]


def _endless_extents(label: Occurrence) -> set[Extent]:
    """Those that do not end at the next label, where they would pass very many."""
    page, own, row = label.page, label.piece, label.row
    if label.icon and row.parent and len(row.parent.children) - row.place > _MOST_LABELS_PASSED:
        return {"rows"}  # each later row that opens with an icon seems to continue the value
    later = page.first_pieces(label.end, row.end, _MOST_PIECES)
    labels = (piece for piece in later if page.shared[piece.index] >= page.shared[own.index] and label.is_like(piece))
    too_far = next(islice(labels, _MOST_LABELS_PASSED, None), None)
    if too_far is None:
        return set()
    return {"rows", "line"} if too_far.line == own.line else {"rows"}


def _read(reading: Rule, span: Span, readers: Mapping[AlignedPage, Reader]) -> str:
    return readers[span.occurrence.page].value(reading, span.element) or ""


def _span(occurrence: Occurrence, run: list[Node], readers: Mapping[AlignedPage, Reader]) -> Span | None:
    if not run:
        return None
    page = occurrence.page
    bounds = [page.view.bounds(node) for node in run]  # a part of a text is a new node, and has none
    start = bounds[0][0] if bounds[0] else occurrence.value_start
    end = max([start, *(stop for _, stop in filter(None, bounds))])
    if bounds[-1] is None:
        end = min(end + 1, len(page.view.pieces))
    if end - start > _MOST_PIECES or page.size(start, end) > _LONGEST_VALUE:
        return None
    return Span(occurrence, readers[page].holding(run, occurrence.label), start, end)


def inner_boxes(span: Span) -> list[Box]:
    """The boxes with text that lie within the span and hold less than all of it."""
    found: dict[Box, None] = {}
    for piece in span.pieces:
        for box in piece.box.lineage():
            is_part = span.start <= box.start and box.end <= span.end and box.end - box.start < span.end - span.start
            if box in found or not is_part:
                break
            found[box] = None
    return list(found)


def _trimmings(spans: list[Span]) -> Iterator[Rule]:
    """Readings that leave out what may be no part of the value."""
    first_parts: Counter[str] = Counter()
    omissions: Counter[str] = Counter()
    has_hidden_part = False
    for span in spans:
        page = span.occurrence.page
        for box in inner_boxes(span):
            has_hidden_part |= box.hidden
            if box.start == span.start and not box.hidden:
                first_parts[step_of(page.layout, box)] += 1
            elif box.end == span.end or (box.classes and not page.own(box.start, box.end)):
                omissions[step_of(page.layout, box)] += 1
    for css in first_parts:  # that would leave out the value itself
        del omissions[css]
    endings = Counter(ending for span in spans for ending in _fixed_endings(span))
    shown = Rule(read="unglossed") if has_hidden_part else Rule()
    if has_hidden_part:
        yield shown
    if any(map(_has_lines, spans)):
        yield Rule(cut=Cut(line=0))
    yield from (replace(shown, cut=Cut(until=text)) for text, _ in endings.most_common(_MOST_TRIMMINGS))
    yield from (Rule((Step(css),)) for css, _ in first_parts.most_common(_MOST_TRIMMINGS))
    yield from (replace(shown, omit=css) for css, _ in omissions.most_common(_MOST_TRIMMINGS))
    if any(span.start == span.end for span in spans):
        yield Rule(read="icons")
    if _may_be_link_text(spans):
        yield Rule((Step(xpath=LINKS_WITHIN),), attribute="href")


def _fixed_endings(span: Span) -> Iterator[str]:
    """Fixed words in an element of their own, such as "See more", each with the sign that opens it."""
    page, pieces = span.occurrence.page, span.pieces
    for piece in pieces[1:]:
        is_fixed = page.shared[piece.index] >= _FIXED_ENDING
        if is_fixed and piece.box is not pieces[0].box and any(map(str.isalpha, piece.text)):
            before = page.view.text(piece.index - 1, piece.index + 1).removesuffix(piece.text)
            opener = _OPENERS.search(before)
            yield ((opener[0] if opener else "") + piece.text).lstrip()


def _has_lines(span: Span) -> bool:
    return len({piece.line for piece in span.pieces}) > 1 or span.element.tag == "pre"


def _may_be_link_text(spans: list[Span]) -> bool:
    texts = {span.occurrence.page.view.text(span.start, span.end) for span in spans if span.end > span.start}
    return len(texts) <= _MOST_LINK_WORDINGS and all(span.end - span.start <= _MOST_LINK_PIECES for span in spans)
