"""How far a label's value might reach: each extent, whole and with parts left out, and what it reads on the sample."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from unrender.induction.untaught.labels import LabelCandidate, Occurrence
from unrender.layout import AlignedPage
from unrender.layout.selectors import step_of
from unrender.page.tree import Element, Node
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.template.extents import led_by
from unrender.template.model import Cut, Extent, Rule, Step
from unrender.template.reader import Reader

EXTENTS: tuple[Extent, ...] = ("section", "paragraph", "line", "tail", "first", "next", "rows", "below", "previous")
"""Of those that read the same on the sample, the earlier is the likelier to hold on other pages."""

PAGES = 6
"""On so many pages a label's reaches are tried."""
_LONGEST_VALUE = 10_000
_MOST_PIECES = 400
_MOST_TRIMMINGS = 3
_FIXED_ENDING = 0.25
_FIXED_LINK_TEXTS = 2
_OPENERS = re.compile(r"[(\[（|,›»·-]? ?$")


class Span(NamedTuple):
    """One occurrence's value under some extent."""

    occurrence: Occurrence
    element: Element
    start: int
    end: int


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
    def values(self) -> list[tuple[Span, str]]:
        """Of the occurrences that have one."""
        return [(span, text) for span, text in zip(self.spans, self.texts, strict=True) if span and text]


def propose_reaches(
    candidate: LabelCandidate, readers: Mapping[AlignedPage, Reader], pages: int = PAGES
) -> list[Reach]:
    occurrences = spread(candidate.firsts, pages)
    by_nodes: dict[tuple[object, ...], tuple[list[list[Node]], list[Extent]]] = {}
    labels = [occurrence.label for occurrence in occurrences]
    spans_rows = any(occurrence.box.element.attr("rowspan") not in (None, "1") for occurrence in occurrences)
    for extent in ("rows",) if spans_rows and candidate.form.kind != "name" else EXTENTS:  # a cell heads all its rows
        runs = [led_by(label, extent) for label in labels]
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


def _read(reading: Rule, span: Span, readers: Mapping[AlignedPage, Reader]) -> str:
    return readers[span.occurrence.page].value(reading, span.element) or ""


def _span(occurrence: Occurrence, run: list[Node], readers: Mapping[AlignedPage, Reader]) -> Span | None:
    if not run:
        return None
    page = occurrence.page
    known = [bounds for node in run if (bounds := page.view.bounds(node))]
    start = min(known[0][0] if page.view.bounds(run[0]) else occurrence.value_start, len(page.view.pieces))
    end = max([start, *(bounds[1] for bounds in known)]) + (page.view.bounds(run[-1]) is None)
    end = min(end, len(page.view.pieces))
    if end - start > _MOST_PIECES or page.size(start, end) > _LONGEST_VALUE:
        return None
    return Span(occurrence, readers[page].holding(run, occurrence.label), start, end)


def inner_boxes(span: Span) -> list[Box]:
    """The boxes with text that lie within the span and hold less than all of it."""
    found: dict[Box, None] = {}
    for piece in span.occurrence.page.view.pieces[span.start : span.end]:
        for box in piece.box.lineage():
            if (
                box in found
                or box.start < span.start
                or box.end > span.end
                or box.end - box.start == span.end - span.start
            ):
                break
            found[box] = None
    return list(found)


def _trimmings(spans: list[Span]) -> Iterator[Rule]:
    """Readings that leave out what may be no part of the value."""
    first_parts: Counter[str] = Counter()
    omissions: Counter[str] = Counter()
    endings: Counter[str] = Counter()
    is_hidden = has_lines = False
    for span in spans:
        page = span.occurrence.page
        pieces = page.view.pieces[span.start : span.end]
        has_lines |= len({piece.line for piece in pieces}) > 1 or span.element.tag == "pre"
        for box in inner_boxes(span):
            is_hidden |= box.hidden
            css = step_of(page.layout, box)
            if box.start == span.start and not box.hidden:
                first_parts[css] += 1
            elif box.end == span.end or (not page.own(box.start, box.end) and box.classes):
                omissions[css] += 1
        for piece in pieces[1:]:
            if (
                page.shared[piece.index] >= _FIXED_ENDING
                and any(map(str.isalpha, piece.text))
                and piece.box is not pieces[0].box
            ):
                before = page.view.text(piece.index - 1, piece.index + 1)[: -len(piece.text)]
                opener = _OPENERS.search(before)
                endings[((opener[0] if opener else "") + piece.text).lstrip()] += 1
    if is_hidden:
        yield Rule(read="unglossed")
    if has_lines:
        yield Rule(cut=Cut(line=0))
    plain = Rule(read="unglossed") if is_hidden else Rule()
    yield from (replace(plain, cut=Cut(until=text)) for text, _ in endings.most_common(_MOST_TRIMMINGS))
    yield from (Rule((Step(css),)) for css, _ in first_parts.most_common(_MOST_TRIMMINGS))
    omissions -= Counter(dict.fromkeys(first_parts, omissions.total()))  # that would leave out the value itself
    yield from (replace(plain, omit=css) for css, _ in omissions.most_common(_MOST_TRIMMINGS))
    if any(span.start == span.end for span in spans):
        yield Rule(read="icons")
    texts = {span.occurrence.page.view.text(span.start, span.end) for span in spans if span.end > span.start}
    if len(texts) <= _FIXED_LINK_TEXTS and all(span.end - span.start < 3 for span in spans):
        yield Rule((Step(xpath="descendant-or-self::a[@href]"),), attribute="href")
