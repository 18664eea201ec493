"""Everything on one page that looks like a name with its value. `judge` tells which are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from unrender.discovery.markup import words
from unrender.discovery.matrices import Matrix, is_stressed
from unrender.discovery.sheets import Box, Sheet
from unrender.page.text import BREAKING, HEADINGS, label_key, text_of
from unrender.template.model import Cut, Reading
from unrender.template.pairs import MAX_NAME, beneath, inline_pairs, is_name, name_of

ENDINGS = ":：】"
_NAMING = re.compile(r"\w*label|lbl|key|term|caption|ttl|th|dt")
_CONTROLS = "select, textarea, input:not([type=hidden], [type=image], [type=submit], [type=button])"
_HOLDS_PAIR = re.compile(r"(?:：|】|(?<!\d):) ?\S|\d: \S")
_COLONS = (":", "：")
_LAYOUT = ("table", "div", "form", "center")
_MAX_NAME_PIECES = 4
_MAX_MORE_PIECES = 3


class Sign(IntEnum):
    """What says that a text is a name, from weak to strong."""

    PLACE = 0
    """It stands before something else."""
    HEADING = 1
    STYLE = 2
    """It is bold, or on the names' side of a matrix."""
    TAG = 3
    """It is a th, a dt, or of a class such as "label"."""
    COLON = 4


class Way(NamedTuple):
    """From a name's element to its value."""

    xpath: str = ""
    read: Reading = "text"
    cut: Cut | None = None


@dataclass(slots=True, eq=False)
class Sighting:
    sheet: Sheet
    label: Box
    """The name's element or, where it has none, its piece of text."""
    name: str
    lead: str
    """The name as it stands."""
    sign: Sign
    start: int
    end: int
    """The pieces of the value."""
    way: Way
    value: str
    key: str = ""
    sections: tuple[Box, ...] = ()

    def __post_init__(self) -> None:
        self.key = label_key(self.name)

    @property
    def anchor(self) -> Box:
        """The element that a rule finds."""
        return self.label if self.label.tag else self.label.parent


@lru_cache(maxsize=8192)
def _is_naming(mark: str) -> bool:
    return any(map(_NAMING.fullmatch, words(mark)[-2:]))


def sightings(sheet: Sheet, grids: list[Matrix]) -> list[Sighting]:
    return list(_Finder(sheet, grids).find())


class _Finder:
    def __init__(self, sheet: Sheet, grids: list[Matrix]) -> None:
        self.sheet = sheet
        self.pieces = sheet.pieces
        self.headed = [grid for grid in grids if grid.names == "row"]
        self.sided = {row[0] for grid in grids if grid.names == "column" for row in grid.rows}
        self.tabular = {at for grid in self.headed for row in grid.rows for at in range(row[0].start, row[-1].end)}
        self.signs: dict[Box, Sign] = {}
        for box in sheet.boxes:
            if not box.aside and len(box.kids) > 1:
                for kid in box.kids:
                    if kid.tag and kid.start not in self.tabular and (sign := self._sign(kid)) is not None:
                        self.signs[kid] = sign
        self.sure = {box.start for box, sign in self.signs.items() if sign >= Sign.TAG}
        controls = sheet.reader.tree.select(_CONTROLS)
        self.controls = {element for control in controls for element in (control, control.parent)}
        self.around_controls = {element for control in controls for element in islice(control.ancestors, 3)}

    def find(self) -> Iterator[Sighting]:
        for box, sign in self.signs.items():
            if found := self._after(box, sign):
                yield found
        for piece in self.pieces:
            if not piece.aside and piece.start not in self.sure and piece.start not in self.tabular:
                yield from self._within(piece)
        for grid in self.headed:
            yield from self._below(grid)

    def _sign(self, box: Box) -> Sign | None:
        count = box.end - box.start
        if box.aside or count > _MAX_NAME_PIECES or self.sheet.size(box.start, box.end) > MAX_NAME:
            return None
        last, inner = self.pieces[box.end - 1], box.innermost()
        if box.tag not in ("th", "dt") and _HOLDS_PAIR.search(self.sheet.text(box.start, box.end)):
            return None
        mixed = count > 1 and len({p.linked for p in self.pieces[box.start : box.end] if len(p.text) > 1}) > 1
        if last.aside or (count == 1 and last.text in _COLONS) or (mixed and box.tag not in ("th", "dt")):
            return None
        after = self.pieces[box.end] if box.end < box.parent.end else None
        if last.text[-1] in ENDINGS or (after and after.text[0] in ":："):
            return Sign.COLON
        if {box.tag, inner.tag} & {"th", "dt"} or (count == 1 and any(map(_is_naming, box.marks + inner.marks))):
            return Sign.TAG
        if self.sheet.linked(box.start, box.end) > 0.5 and box not in self.sided:
            return None
        if last.text[-1] in "?？":
            return None
        if box in self.sided and box.tag not in HEADINGS and count <= 2:
            return Sign.STYLE
        if inner.tag in HEADINGS or inner.parent.tag in HEADINGS or box.tag in HEADINGS:
            return Sign.HEADING if "h1" not in (box.tag, inner.tag, inner.parent.tag) else None
        if count > 1 or not self._opens_line(box):
            return Sign.STYLE if count == 1 and is_stressed(box) and last.shared > 0.5 else None
        if is_stressed(box):
            return Sign.STYLE
        kids = box.parent.kids
        alternates = box.index % 2 == 0 and len(kids) % 2 == 0 and (len(kids) == 2 or box.tag not in ("li", "p"))
        return Sign.PLACE if alternates else None

    def _opens_line(self, box: Box) -> bool:
        return box.index == 0 or self.pieces[box.start - 1].line != self.pieces[box.start].line

    def _after(self, label: Box, sign: Sign) -> Sighting | None:
        """The pair of a name that has an element of its own."""
        run = self._run(label, sign)
        if not run or self._in_form(label, run):
            return None
        lead = self._lead(label)
        if not is_name(name := name_of(lead)):
            return None
        if self.sheet.text(run[0].start, run[0].end) in _COLONS and not (run := run[1:]):
            return None
        return self._sighting(label, name, lead, sign, *self._way(label, sign, run))

    def _lead(self, label: Box) -> str:
        if label.end - label.start == 1:
            return self.pieces[label.start].text
        return text_of(label.element).replace("\n", " ")

    def _way(self, label: Box, sign: Sign, run: list[Box]) -> tuple[list[Box], Way]:
        """How much of the run is the value, and how a rule reads it."""
        first, line = run[0], self.pieces[run[0].start].line
        first_line = [kid for kid in run if self.pieces[kid.start].line == line]
        beside = line == self.pieces[label.end - 1].line == self.pieces[first_line[-1].end - 1].line
        if beside and not _twins(label, first):
            alone = label.index == 0 and run[-1] is label.parent.kids[-1] and label.parent.outermost().tag in BREAKING
            return (run, Way(read="section")) if alone else (first_line, Way(read="tail"))
        mixed = sign != Sign.HEADING and any(kid.tag != first.tag and kid.tag in _LAYOUT for kid in run)
        # Where the markup says where a value ends, a page yet unseen may have several where these have one.
        roomy = len(run) > 1 or not first.tag or (sign >= Sign.TAG and label.tag not in ("th", "td", "tr"))
        if roomy and not mixed and self._ends_run(label, run):
            return run, Way(read="section")
        return ([first], _sibling(label, first)) if first.tag else (first_line, Way(read="section", cut=Cut(line=0)))

    def _run(self, label: Box, sign: Sign) -> list[Box]:
        """The boxes after a name, up to the next name."""
        run: list[Box] = []
        kids = label.parent.kids
        for index in range(label.index + 1, len(kids)):
            kid = kids[index]
            if _twins(label, kid) and run and self.sheet.text(run[0].start, run[-1].end) not in _COLONS:
                break
            theirs = self.signs.get(kid, Sign.PLACE)
            if theirs >= Sign.TAG and (run or theirs >= sign):
                break
            if theirs == Sign.HEADING and (run or sign == Sign.HEADING):
                break
            if run and (kid.start in self.sure or sign == Sign.PLACE):
                break
            run.append(kid)
        return run

    def _ends_run(self, label: Box, run: list[Box]) -> bool:
        """Whether all that stands before the name's next twin is its value."""
        kids = label.parent.kids
        if _twins(label, run[0]):
            return False
        if run[-1] is kids[-1]:
            return label.index == 0 or any(_twins(label, kid) for kid in kids[max(0, label.index - 8) : label.index])
        return _twins(label, kids[run[-1].index + 1])

    def _in_form(self, label: Box, run: list[Box]) -> bool:
        near = label.element, run[0].element, run[0].innermost().element, label.element.next_sibling
        short = run[0].end - run[0].start < 3
        return not self.controls.isdisjoint(near) or (short and run[0].element in self.around_controls)

    def _sighting(self, label: Box, name: str, lead: str, sign: Sign, run: list[Box], way: Way) -> Sighting:
        start, end = run[0].start, run[-1].end
        return Sighting(
            self.sheet, label, name, lead, sign, start, end, way, self.sheet.text(start, end).lstrip(":： ")
        )

    def _within(self, piece: Box) -> Iterator[Sighting]:
        """The pairs whose name is bare text."""
        kids, text = piece.parent.kids, piece.text
        if ":" not in text and "：" not in text and "【" not in text:
            if piece.index == 0 and len(kids) == 2 and kids[1].tag and piece.shared > 0.5 and is_name(text):
                way = Way(f"*[normalize-space()][1][self::{kids[1].tag}]")
                if not piece.linked and kids[1].tag.isalnum():
                    yield self._sighting(piece, name_of(text), text, Sign.PLACE, kids[1:], way)
            return
        if piece.element.closest("h1, h2, h3") is not None and piece.shared < 0.5 and piece.text[-1] not in ENDINGS:
            return  # a title with a subtitle
        if piece.linked or (piece.start and self.pieces[piece.start - 1].line == piece.line and piece.index):
            return
        end = piece.end
        while end < piece.parent.end and self.pieces[end].line == piece.line and end not in self.sure:
            end += 1
        if piece.parent.element in self.controls and end == piece.end:
            return
        for pair in inline_pairs(self.sheet.text(piece.start, end)):
            if pair.lead not in text and not pair.until:
                continue
            if pair.value:
                cut, value = Cut(after=pair.lead, until=pair.until), pair.value
                if not pair.until and self._runs_on(piece, end):
                    cut, value = (
                        Cut(unbroken=True, after=pair.lead),
                        f"{value} {self.sheet.text(end, piece.parent.end)}",
                    )
                    end = piece.parent.end
                yield Sighting(
                    self.sheet, piece, pair.name, pair.lead, Sign.COLON, piece.start, end, Way(cut=cut), value
                )
            elif piece.index == 0 and len(kids) > 1 and kids[1].start not in self.sure and pair.lead == text:
                way = Way("*[normalize-space()][1]") if kids[1].tag else Way(cut=Cut(line=1))
                yield self._sighting(piece, pair.name, text, Sign.COLON, kids[1:2], way)

    def _runs_on(self, piece: Box, end: int) -> bool:
        """Whether the lines after a pair's first, to the end of its element, are more of its value."""
        rest = self.pieces[end : min(piece.parent.end, end + _MAX_MORE_PIECES + 1)]
        plain = not any(p.linked or p.parent is not piece.parent or inline_pairs(p.text) for p in rest)
        return piece.index == 0 and 0 < len(rest) <= _MAX_MORE_PIECES and plain

    def _below(self, grid: Matrix) -> Iterator[Sighting]:
        """Rows of names, each above one row of values."""
        for names, values in grid.couples():
            for label in names:
                cell = next((cell for cell in values if cell.tag and _place(cell) == _place(label)), None)
                if cell and is_name(name := name_of(lead := self._lead(label))):
                    sign = Sign.TAG if label.tag == "th" else Sign.STYLE
                    yield self._sighting(label, name, lead, sign, [cell], Way(beneath(label.element)))


def _twins(label: Box, other: Box) -> bool:
    return label.tag == other.tag and label.element.attr("class") == other.element.attr("class")


def _place(box: Box) -> int:
    return int(box.element.xpath("count(preceding-sibling::*)")) + 1  # type: ignore[arg-type]


def _sibling(label: Box, value: Box) -> Way:
    """The value's tag is asked for, so that a name with no value does not take the next name."""
    distance = 1
    for node in label.element.next_siblings:
        if node == value.element:
            break
        distance += getattr(node, "tag", None) == value.tag
    if label.tag in ("td", "th") or not value.tag.isalnum():
        return Way(f"following-sibling::{value.tag if value.tag.isalnum() else '*'}[{distance}]")
    return Way(f"following-sibling::*[{_place(value) - _place(label)}][self::{value.tag}]")
