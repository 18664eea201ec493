"""The words at and around a candidate that may say what it is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from unrender.induction.untaught.excerpts import Excerpt
from unrender.layout import AlignedPage
from unrender.page.names import COLONS
from unrender.page.text import caption_of, has_word
from unrender.page.view import Box
from unrender.tasks.discover.study import Study
from unrender.tasks.names.stretches import Stretch

PAGES = 4
"""A candidate's surroundings are looked at on so many of its pages."""

_NAMING_ATTRIBUTES = ("id", "itemprop", "property", "rel", "name", "title", "aria-label")
_TAG_NAMES = {"time": "date", "address": "address", "h1": "title", "img": "image", "article": "article"}
_LEVELS = 3
"""Of elements around a value whose names count."""
_INNER_BOXES = 6
_LOOK_BACK = 3
"""In pieces of text."""
_LONGEST_CUE = 40
"""In characters."""
_BOXES_OF_ICON = 2
_LONGEST_ADDRESS = 200
_NEXT_LINE = 2
"""The end of one block and the start of the next each count as a line."""
_WORD = re.compile(r"[^\W\d_]+")


class Cues(NamedTuple):
    key: list[str]
    """Of JSON-LD or a meta tag."""
    markup: list[str]
    """The classes, ids and the like of its own elements."""
    parent: list[str]
    """Those of the element around them."""
    outer: list[str]
    """Those further out."""
    inner: list[str]
    """Those within it, and of an icon before it."""
    link: list[str]
    """The fixed words of its address."""
    before: list[str]
    """The fixed text before it."""
    after: list[str]
    """The fixed text after it, such as a unit."""
    within: list[str]
    """The fixed words in its own text."""
    header: list[str]
    """Over its column."""
    heading: list[str]
    """Over its section."""

    @property
    def own(self) -> list[str]:
        return [text for name in OWN_CUES for text in getattr(self, name)]


OWN_CUES = ("key", "markup", "before", "header")
"""These speak of the value itself, and of nothing larger."""
_NO_CUES = Cues._make([] for _ in Cues._fields)


def cues_of(excerpt: Excerpt, study: Study, stretches: Sequence[Stretch] = ()) -> Cues:
    """`stretches` are those of its first pages, if it may be less than whole pieces of text."""
    page = excerpt.first_page
    box, start, end = excerpt.places[page]
    key = [excerpt.name] if excerpt.name else []
    if box.tag in ("html", "meta", "link") and start == end:
        return _NO_CUES._replace(key=key)
    outermost = box.outermost() if end > start else box
    own = outermost.wrappers()
    around = list(islice(outermost.lineage(), 1, _LEVELS + 1))
    places = [(page, excerpt.places[page]) for page in islice(excerpt.texts, PAGES)]
    heading = study.places[page].heading_before(start)
    return Cues(
        key=key,
        markup=_names_of(own),
        parent=_names_of(around[:1]),
        outer=_names_of(around[1:]),
        inner=_names_of(_inner_boxes(page, own[0], outermost)),
        link=_usual(_link_words(page, place.box) for page, place in places),
        before=_usual(_last_words(each.before) for each in stretches)
        or _usual(_fixed_before(page, place.start) for page, place in places),
        after=_usual(_WORD.findall(each.after)[:1] for each in stretches)
        or _usual(_fixed_after(page, place.end) for page, place in places),
        within=_fixed_words([excerpt.texts[page][0] for page, _ in places if excerpt.texts[page]]),
        header=_headers(page, box, study),
        heading=[page.view.text_of(heading)[:_LONGEST_CUE]] if heading and page.shared[heading.start] else [],
    )


def _names_of(boxes: Iterable[Box]) -> list[str]:
    return [name for box in boxes for name in _names(box)]


def _names(box: Box) -> Iterator[str]:
    """What its classes, its tag, its attributes and its picture call it."""
    for name in box.classes.split():
        yield name
        if "__" in name:  # what stands before names the block around it
            yield name.rpartition("__")[2]
        elif len(parts := re.split("[-_]", name)) > 2:
            yield " ".join(parts[-2:])
    if box.tag in _TAG_NAMES:
        yield _TAG_NAMES[box.tag]
    element = box.element
    for attribute in element.attrs:
        if attribute in _NAMING_ATTRIBUTES or attribute.startswith("data-"):
            value = element.attr(attribute) or ""
            if 0 < len(value) <= 2 * _LONGEST_CUE and "/" not in value:
                yield value
    if box.start == box.end and (caption := caption_of(element)):
        yield caption[:_LONGEST_CUE]
    if box.tag == "svg":
        symbols = (use.attr("href") or use.attr("xlink:href") or "" for use in element.select("use"))
        titles = (title.text for title in element.select("title"))
        yield from (text.rpartition("#")[2][:_LONGEST_CUE] for text in (*titles, *symbols))


def _inner_boxes(page: AlignedPage, innermost: Box, outermost: Box) -> list[Box]:
    boxes = page.view.boxes
    inside = [box for box in boxes[innermost.index + 1 : innermost.index + _INNER_BOXES] if innermost.holds(box)]
    icons = [box for box in boxes[max(outermost.index - _BOXES_OF_ICON, 0) : innermost.index] if box.start == box.end]
    return inside + icons


def _usual(found: Iterable[list[str]]) -> list[str]:
    """What at least half of the pages have."""
    pages = list(found)
    counts = Counter(text for texts in pages for text in dict.fromkeys(texts))
    return [text for text, count in counts.items() if 2 * count >= len(pages) and (count > 1 or len(pages) == 1)]


def _link_words(page: AlignedPage, box: Box) -> list[str]:
    inner = page.view.pieces[box.start].box if box.end > box.start else box
    link = next((each for each in inner.lineage() if each.tag == "a"), None) if inner.linked else None
    address = (link.element.attr("href") or "") if link else ""
    return _WORD.findall(re.sub(r"^(?:https?:)?//[^/]*", "", address[:_LONGEST_ADDRESS]))


def _last_words(text: str) -> list[str]:
    """The last one, and the last two."""
    words = _WORD.findall(text[-_LONGEST_CUE:])
    colon = ":" if text.rstrip().endswith(COLONS) else ""
    return [" ".join(words[-count:]) + colon for count in (1, 2) if len(words) >= count]


def _fixed_before(page: AlignedPage, start: int) -> list[str]:
    worded = [piece for piece in page.view.pieces[max(start - _LOOK_BACK, 0) : start] if has_word(piece.text)]
    return [piece.text for piece in worded[-1:] if page.shared[piece.index] and len(piece.text) <= _LONGEST_CUE]


def _fixed_after(page: AlignedPage, end: int) -> list[str]:
    pieces = page.view.pieces
    is_beside = 0 < end < len(pieces) and pieces[end].line - pieces[end - 1].line <= _NEXT_LINE
    return [pieces[end].text] if is_beside and page.shared[end] and len(pieces[end].text) <= _LONGEST_CUE else []


def _fixed_words(texts: list[str]) -> list[str]:
    fixed = _usual(_WORD.findall(text[: 2 * _LONGEST_CUE]) for text in texts)
    return [" ".join(fixed)] if fixed else []


def _headers(page: AlignedPage, box: Box, study: Study) -> list[str]:
    """Those over the cell in which a box stands. Failing any, the top cell of its column."""
    cell, line, table = map(box.element.closest, ("td", "tr", "table"))
    if not (cell and line and table):
        return []
    grid = study.readers[page].grid(table)
    row = grid.row_of.get(line, 0)
    cells = grid.rows[row] if row else []
    above = grid.above(row, cells.index(cell)) if cell in cells else []
    is_named_by_row = line.select_one("th") is not None  # the cell at the top is then a value too
    headers = [each for each in above if each.tag == "th"] or ([] if is_named_by_row else above[:1])
    return [text for each in headers if 0 < len(text := each.text.strip()) <= _LONGEST_CUE]
