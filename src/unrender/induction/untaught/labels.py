"""Every text that might be a label, gathered over the pages by its name and its form."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from unrender.layout import UNKNOWN, AlignedPage, Layout
from unrender.page.names import COLONS, MARKED, MAX_NAME, STRONG_MARKS, Mark, Name, is_name, name_of, names_in
from unrender.page.text import caption_of, has_word
from unrender.page.view import Box, Piece
from unrender.template.reading.extents import Label

NameKind: TypeAlias = Literal["label", "opening", "name", "icon"]
"""The name is an element's whole text, its first piece of text, part of its own text, or an icon's caption."""

NAMING_TAGS = ("th", "dt")
CAPTIONS = ("alt", "title", "aria-label")
"""The attributes that may say what an icon shows."""

_LONGEST_MARKED_TEXT = 1500
_MOST_PIECES = 5
"""Of one label, with its bullet, its colon or its translation."""
_MOST_SIBLINGS = 90
"""Among more, it is not worked out which are odd."""
_LONGEST_NUMBER = 3
"""So many characters may open a label without being a name, as in "<b>3</b>rd lap"."""
_BLANK = " \n\t\r\xa0\u3000\u200e\u200f"
_ICONS = "img[alt], img[title], :is(i, span, svg):is([title], [aria-label])"


class Form(NamedTuple):
    """What the labels of one table or list have in common."""

    place: tuple[int, str, str, str]
    """The path to the box that holds the rows, a row's tag, and the label's tag and main class.

    A row's class is left out, since it often tells odd rows from even ones.
    """
    kind: NameKind
    mark: Mark
    classes: tuple[str, ...]
    is_odd: bool
    """Where siblings look the same, names and values take turns."""

    @property
    def look(self) -> tuple[str, str, NameKind, Mark, bool]:
        """What it has in common with the site's other tables. A label with a class may be a link in some rows."""
        _, row_tag, tag, main_class = self.place
        return row_tag, main_class or tag, self.kind, self.mark, self.is_odd

    @property
    def holder(self) -> tuple[int, Mark]:
        """What it has in common with the other forms of its own table."""
        return self.place[0], self.mark


@dataclass(slots=True, eq=False)
class Occurrence:
    page: AlignedPage
    box: Box
    """The label's element, or the one in whose own text the name stands."""
    start: int
    end: int
    """The label's pieces."""
    inline: Name | None = None
    icon: Box | None = None
    rest: str = field(init=False)
    """What follows the name in its own piece of text."""
    value_start: int = field(init=False)
    """The piece in which a value after the label would start."""

    def __post_init__(self) -> None:
        pieces = self.page.view.pieces
        self.rest = pieces[self.start].node.data[self.inline.end :].strip() if self.inline else ""
        if self.rest:
            self.value_start = self.start
        elif self.end < len(pieces) and pieces[self.end].text in COLONS:
            self.value_start = self.end + 1
        else:
            self.value_start = self.end

    @property
    def piece(self) -> Piece:
        """The label's first. An icon has none, and takes the nearest."""
        pieces = self.page.view.pieces
        return pieces[min(self.start, len(pieces) - 1)]

    def is_like(self, other: Piece) -> bool:
        """Whether another piece is marked up as the label is."""
        paths, own = self.page.paths, self.piece
        has_its_path = paths[other.box.index] == paths[own.box.index]
        return has_its_path and other is not own and (not self.inline or MARKED.search(other.text) is not None)

    @property
    def label(self) -> Label:
        return Label(self.page.view.pieces[self.start].node, self.inline) if self.inline else Label(self.box.element)

    @property
    def row(self) -> Box:
        """The box in which the label stands."""
        return self.box if self.inline else self.box.parent or self.box

    @property
    def following(self) -> str:
        at, pieces = self.value_start, self.page.view.pieces
        return self.rest or (pieces[at].text if at < len(pieces) else "")

    @property
    def preceding(self) -> str:
        pieces = self.page.view.pieces
        within = pieces[self.start].node.data[: self.inline.start].strip() if self.inline else ""
        return within or (pieces[self.start - 1].text if self.start else "")


@dataclass(slots=True, eq=False)
class LabelCandidate:
    name: str
    form: Form
    pages: dict[AlignedPage, list[Occurrence]] = field(default_factory=dict)
    probability: float = 0.0

    @property
    def first(self) -> Occurrence:
        return next(iter(self.pages.values()))[0]

    @property
    def occurrences(self) -> list[Occurrence]:
        return [occurrence for on_page in self.pages.values() for occurrence in on_page]

    @property
    def firsts(self) -> list[Occurrence]:
        """Its first occurrence on each page that has it."""
        return [occurrences[0] for occurrences in self.pages.values()]


_NameAt: TypeAlias = tuple[str, NameKind, Mark, Occurrence]
"""A name, how it stands there, and where."""


def propose_labels(layout: Layout) -> dict[Form, list[LabelCandidate]]:
    """The candidates of each form in which some text recurs or is marked as a name."""
    found: dict[object, LabelCandidate] = {}
    forms: dict[Form, list[LabelCandidate]] = defaultdict(list)
    for page in layout.pages:
        for name, kind, mark, occurrence in _occurrences(page):
            place = _form_place(page, occurrence.box)
            candidate = found.get(key := (name, place, kind, mark))
            if candidate is None:
                form = Form(place, kind, mark, layout.stable_classes(occurrence.box), _is_odd(occurrence))
                candidate = found[key] = LabelCandidate(name, form)
                forms[form].append(candidate)
            candidate.pages.setdefault(page, []).append(occurrence)
    return {form: candidates for form, candidates in forms.items() if _is_plausible(form, candidates, layout)}


def _form_place(page: AlignedPage, box: Box) -> tuple[int, str, str, str]:
    row = box.parent or box
    return page.paths[(row.parent or row).index], row.tag, box.tag, page.layout.main_class(box)


def _is_plausible(form: Form, candidates: list[LabelCandidate], layout: Layout) -> bool:
    if len(layout.pages) == 1 or form.mark in STRONG_MARKS:
        return True
    return any(len(each.pages) > 1 for each in candidates) or candidates[0].first.box.tag in NAMING_TAGS


def _is_odd(occurrence: Occurrence) -> bool:
    box = occurrence.box
    if occurrence.inline or box.parent is None or box.tag in NAMING_TAGS:
        return False
    siblings = box.parent.children
    before = siblings[: box.place] if len(siblings) < _MOST_SIBLINGS else []
    twins = [each for each in before if each.tag == box.tag and each.classes == box.classes and each.end > each.start]
    return len(twins) % 2 == 1


def _occurrences(page: AlignedPage) -> Iterator[_NameAt]:
    for piece in page.view.pieces:
        size = len(piece.text)
        if size <= MAX_NAME or (size <= _LONGEST_MARKED_TEXT and MARKED.search(piece.text)):
            yield from _in_piece(page, piece)
    for element in page.view.scope.select(_ICONS):
        icon = page.view.box_of.get(element)
        if icon and icon.start == icon.end and is_name(name := name_of(caption_of(element))):
            box = icon.outermost()
            if box.parent and box.parent.end > box.end:
                yield name, "icon", "none", Occurrence(page, box, box.start, box.end, icon=icon)


def _in_piece(page: AlignedPage, piece: Piece) -> Iterator[_NameAt]:
    data, at = piece.node.data, piece.index
    holder = None
    whole = ""  # the name that all of the piece is, if any
    for name in names_in(data):
        if not name.start and not data[name.end :].strip(_BLANK):
            whole, holder = name.text, _holder(page, piece)
        if holder is None or name.text != whole:
            yield name.text, "name", name.mark, Occurrence(page, piece.box, at, at + 1, name)
        else:
            after = page.view.pieces[at + 1 : at + 2]
            mark = "colon" if after and after[0].text.startswith(COLONS) else name.mark
            for box in *_before_empty_value(piece, holder), holder:
                yield name.text, "label", mark, Occurrence(page, box, box.start, box.end)
    if not whole and len(piece.text) <= _LONGEST_NUMBER:
        holder = _holder(page, piece)
    around = holder.parent if holder else piece.box if whole else None
    if around and _is_one_label(page, around, piece):
        wider = around.outermost()
        text = page.view.text_of(wider)
        mark = "colon" if text.endswith(COLONS) else "none"
        if whole:
            yield whole, "opening", mark, Occurrence(page, wider, wider.start, wider.end)
        if is_name(joined := name_of(text)):
            yield joined, "label", mark, Occurrence(page, wider, wider.start, wider.end)


def _holder(page: AlignedPage, piece: Piece) -> Box | None:
    """The outermost box that has this piece and, besides it, only marks such as a bullet or a colon."""
    pieces = page.view.pieces
    holder = None
    box: Box | None = piece.box
    while box and box.parent and box.end - box.start < _MOST_PIECES:
        if box.end - box.start > 1:
            before, after = pieces[box.start : piece.index], pieces[piece.index + 1 : box.end]
            if any(each.text not in COLONS for each in after) or any(has_word(each.text) for each in before):
                break
        holder, box = box, box.parent
    return holder


def _before_empty_value(piece: Piece, holder: Box) -> list[Box]:
    """The box within the holder that is the label itself, if a blank cell or an icon after it is its value."""
    found = []
    box = piece.box
    while box is not holder and box.parent:
        if box is not box.parent.children[-1]:
            later = box.parent.children[-1]
            if later.tag in ("td", "dd") or caption_of(later.element) or later.element.select_one(_ICONS):
                found = [box]
        box = box.parent
    return found


def _is_one_label(page: AlignedPage, box: Box, piece: Piece) -> bool:
    """Whether the box opens with the piece, and goes on only with fixed text: a translation, a unit or a tip."""
    if box.start != piece.index or not 1 < box.end - box.start <= _MOST_PIECES:
        return False
    first, *others = page.shared[box.start : box.end]
    later = page.view.pieces[box.start + 1 : box.end]
    if first in (0, UNKNOWN):  # no other page can tell what is fixed
        return box.outermost().tag in NAMING_TAGS or later[-1].text.endswith(COLONS)
    return min(others) >= first / 2 or all(each.box.hidden for each in later)
