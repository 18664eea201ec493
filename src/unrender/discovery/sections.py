"""The headings under which pairs and lists stand."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from unrender.discovery.markup import words
from unrender.discovery.matrices import is_stressed
from unrender.discovery.sheets import Box, Sheet
from unrender.page.text import BREAKING, HEADINGS, label_key, text_of
from unrender.template.pairs import MAX_NAME, is_name, name_of

_TITLING = HEADINGS - {"h1"} | {"caption", "legend", "summary"}
_TITLING_WORDS = frozenset({"section", "heading", "header", "head", "group", "title"})
_MAX_DEPTH = 2
_MAX_WORDS = 8
_MAX_SCOPE = 150  # pieces of text; what goes on for longer is the rest of the page
_MAX_FORKS = 4  # branchings of the tree between a heading and what it heads


def title_of(heading: Box) -> str:
    return name_of(text_of(heading.element))


@lru_cache(maxsize=8192)
def _is_titling(mark: str) -> bool:
    return not _TITLING_WORDS.isdisjoint(words(mark))


def _is_heading(sheet: Sheet, box: Box) -> bool:
    """`box` has siblings, and is the widest with its text."""
    if box.end - box.start > 3 or sheet.size(box.start, box.end) > MAX_NAME:
        return False
    chain = [box]
    while len(chain[-1].kids) == 1 and chain[-1].kids[0].tag:
        chain.append(chain[-1].kids[0])
    for inner in chain:
        if inner.tag in _TITLING:
            return True
    if box.tag in ("th", "td"):  # it names the rows, or the table, beside it
        kids = box.parent.kids
        spans = len(kids) > 2 and (box.element.attr("rowspan") or "1") != "1"
        return box.index == 0 and (spans or (is_stressed(box) and kids[1].innermost().tag in ("tbody", "dl")))
    if box.tag == "tr" and box.kids[0].element.attr("colspan"):
        return len(box.kids) == 1 and (is_stressed(box) or bool(box.marks + box.kids[0].marks))
    return (
        box.tag in BREAKING
        and box.end - box.start == 1
        and not sheet.pieces[box.start].linked
        and (box.tag == "dt" or any(_is_titling(mark) for inner in chain for mark in inner.marks))
    )


def _slot(heading: Box) -> tuple[object, ...]:
    return heading.tag, heading.marks, heading.parent.marks


class Outline:
    """The headings of a series. One counts if other pages have it too: a page's own title names no section."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._titles: dict[Box, str] = {}
        self._before: dict[Box, Box | None] = {}
        self._pages: Counter[str] = Counter()
        self._subjects: set[str] = set()
        slots = defaultdict(list)
        for sheet in sheets:
            titles = {
                box: title_of(box)
                for box in sheet.boxes
                if len(box.parent.kids) > 1 and not sheet.pieces[box.start].aside and _is_heading(sheet, box)
            }
            self._titles |= titles
            if (head := sheet.reader.tree.select_one("head > title")) is not None:
                self._subjects.update(title for title in titles.values() if " " in title and title in head.text)
            for box, title in titles.items():
                slots[_slot(box)].append(title)
            self._pages.update({label_key(title) for title in titles.values()})
        # A heading that stands once on each page and differs among them is a value, such as an author.
        self._values = {slot for slot, seen in slots.items() if len(seen) <= len(sheets) < 4 * len(set(seen)) - 8}
        self._some = min(len(sheets), max(2, round(0.15 * len(sheets))))
        self._most = len(sheets) // 2 + 1

    def above(self, box: Box) -> tuple[Box, ...]:
        """The headings over a box, outermost first."""
        found: list[Box] = []
        forks = 0
        for inner in box.lineage():
            forks += len(inner.kids) > 1 and inner is not box
            if forks > _MAX_FORKS:
                break
            heading = self._heading_before(inner)
            if heading is None or (inner is box and heading.tag == box.tag and heading.tag not in ("th", "td")):
                continue
            title = self._titles[heading]
            if _slot(heading) in self._values or title.count(" ") >= _MAX_WORDS:
                break
            # Most pages must have a heading that stands far from a pair, or that is in a page's title.
            far = found or title in self._subjects
            if self._pages[label_key(title)] < (self._most if far else self._some) or not is_name(title):
                break
            found.append(heading)
            forks = 1
        return tuple(reversed(found[:_MAX_DEPTH]))

    def over(self, sheet: Sheet, holder: Box, start: int) -> tuple[Box, ...]:
        """The headings over the list that begins at a piece."""
        return self.above(next(box for box in sheet.pieces[start].lineage() if box.parent is holder or box is holder))

    def title(self, heading: Box) -> str:
        return self._titles[heading]

    def _heading_before(self, box: Box) -> Box | None:
        if box not in self._before:
            self._scan(box.parent.kids)
        return self._before.get(box)

    def _scan(self, kids: list[Box]) -> None:
        heading, spanning, rows = None, None, 0
        for kid in kids:
            rows -= 1
            self._before[kid] = spanning if rows > 0 else heading
            if heading and kid.end - heading.end > _MAX_SCOPE and kid.index > heading.index + 1:
                self._before[kid] = heading = None
            if kid in self._titles:
                heading = kid
                self._before[kid] = None
            elif kid.tag == "tr" and kid.kids[0] in self._titles and len(kid.kids) > 2:
                span = kid.kids[0].element.attr("rowspan") or ""
                spanning, rows = kid.kids[0], int(span) if span.isdecimal() and len(span) < 7 else 0
