"""Names that have an element of their own, and how far their values reach."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile

from unrender.discovery.markup import words
from unrender.discovery.matrices import Matrix, is_stressed
from unrender.discovery.sheets import Box, Sheet
from unrender.discovery.sightings import ENDINGS, Sighting, Sign, Way
from unrender.page.text import BREAKING, HEADINGS, text_of
from unrender.page.tree import Element
from unrender.template.model import Cut
from unrender.template.pairs import MAX_NAME, beneath, is_name, name_of

_NAMING = re.compile(r"\w*label|lbl|key|term|caption|ttl|th|dt")
_CONTROLS = "select, textarea, input:not([type=hidden], [type=image], [type=submit], [type=button])"
_HOLDS_PAIR = re.compile(r"(?:：|】|(?<!\d):) ?\S|\d: \S")
_COLONS = (":", "：")
_HELP = frozenset({"?", "？", "(?)", "[?]", "¶", "*"})
_SEPARATORS = ("|", "｜")
_JOINERS = (" ·", " •", " /", ";")  # separators only between two pairs
_DASH = re.compile(r"[-–—] ")
_LAYOUT = ("table", "div", "form", "center")
_MAX_NAME_PIECES = 4


@lru_cache(maxsize=8192)
def _is_naming(mark: str) -> bool:
    return any(map(_NAMING.fullmatch, words(mark)[-2:]))


class Labels:
    """The names on one page."""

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
                    short = kid.tag and kid.end - kid.start <= _MAX_NAME_PIECES
                    if short and kid.start not in self.tabular and (sign := self._sign(kid)) is not None:
                        self.signs[kid] = sign
        self.sure = {box.start for box, sign in self.signs.items() if sign >= Sign.TAG}
        controls = sheet.reader.tree.select(_CONTROLS)
        self.controls = {element for control in controls for element in (control, control.parent)}
        self.around_controls = {element for control in controls for element in islice(control.ancestors, 3)}

    def sightings(self) -> Iterator[Sighting]:
        for box, sign in self.signs.items():
            if found := self._after(box, sign):
                yield found
        for grid in self.headed:
            yield from self._below(grid)

    def _sign(self, box: Box) -> Sign | None:
        if self.pieces[box.start].aside or not (shown := self._shown(box)):
            return None
        count, last, inner = len(shown), shown[-1], box.innermost()
        text = " ".join([piece.text for piece in shown])
        if len(text) > MAX_NAME or text in _COLONS:
            return None
        if box.tag not in ("th", "dt"):
            half_linked = count > 1 and len({piece.linked for piece in shown if len(piece.text) > 1}) > 1
            if half_linked or _HOLDS_PAIR.search(text):
                return None
        after = self.pieces[box.end] if box.end < box.parent.end else None
        if last.text.endswith("::") or (after and after.text.startswith("::")):  # as in std::vector
            return None
        if last.text[-1] in ENDINGS or (after and after.text[0] in ":："):
            return Sign.COLON
        if {box.tag, inner.tag} & {"th", "dt"} or (count == 1 and any(map(_is_naming, box.marks + inner.marks))):
            return Sign.TAG
        if "label" in (box.tag, inner.tag) and not inner.element.attr("for"):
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
        if box.index % 2 or len(kids) % 2:
            return None
        return Sign.PLACE if len(kids) == 2 or box.tag not in ("li", "p") or _alternate(kids) else None

    def _opens_line(self, box: Box) -> bool:
        return box.index == 0 or self.pieces[box.start - 1].line != self.pieces[box.start].line

    def _after(self, label: Box, sign: Sign) -> Sighting | None:
        """The pair of a name that has an element of its own."""
        run = self._run(label, sign)
        if not run or self._in_form(label, run):
            return None
        colon = run[0] if self.sheet.text(run[0].start, run[0].end) in _COLONS else None
        if colon and not (run := run[1:]):
            return None
        if colon and colon.tag not in BREAKING and _twins(label, colon):  # a reading would stop at it
            run, way = self._way(colon, sign, run)
            way = way._replace(xpath=f"following-sibling::*[1]/{way.xpath}".rstrip("/"))
        else:
            run, way = self._way(label, sign, run)
        if way.read != "text" and not way.cut and (dash := _DASH.match(self.pieces[run[0].start].text)):
            way = way._replace(cut=Cut(unbroken=True, starts=dash[0]))
        return self._named(Sighting.of(self.sheet, label, self._lead(label), sign, run, way))

    def _shown(self, label: Box) -> list[Box]:
        """A name's pieces, without a tip or the mark that opens one."""
        return [piece for piece in self.pieces[label.start : label.end] if not piece.aside and piece.text not in _HELP]

    def _named(self, sighting: Sighting) -> Sighting | None:
        label = sighting.label
        if len(shown := self._shown(label)) < label.end - label.start:
            sighting.name = name_of(" ".join(piece.text for piece in shown))
        return sighting if is_name(sighting.name) else None

    def _lead(self, label: Box) -> str:
        if label.end - label.start == 1:
            return self.pieces[label.start].text
        return text_of(label.element)

    def _way(self, label: Box, sign: Sign, run: list[Box]) -> tuple[list[Box], Way]:
        """How much of the run is the value, and how a rule reads it."""
        first, line = run[0], self.pieces[run[0].start].line
        first_line = [kid for kid in run if self.pieces[kid.start].line == line]
        beside = line == self.pieces[label.end - 1].line == self.pieces[first_line[-1].end - 1].line
        if beside and not _twins(label, first):
            alone = label.index == 0 and run[-1] is label.parent.kids[-1] and label.parent.outermost().tag in BREAKING
            if alone:
                return run, Way(read="section")
            # The last pair of a line shows its separator before it.
            around = self.pieces[first_line[-1].end - 1], self.pieces[label.start - 1]
            trim = next((p.text[-1] for p in around if p.line == line and p.text.endswith(_SEPARATORS)), "")
            if (end := first_line[-1].end) in self.sure and self.pieces[end].line == line:
                trim = trim or next((mark for mark in _JOINERS if f" {around[0].text}".endswith(mark)), "")
            return first_line, Way(read="tail", cut=Cut(trim=trim) if trim else None)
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

    def _below(self, grid: Matrix) -> Iterator[Sighting]:
        """Rows of names, each above one row of values."""
        for names, values in grid.couples():
            for label in names:
                cell = next((cell for cell in values if cell.tag and cell.place() == label.place()), None)
                if cell and label.tag:
                    sign, way = Sign.TAG if label.tag == "th" else Sign.STYLE, Way(beneath(label.element))
                    if found := self._named(Sighting.of(self.sheet, label, self._lead(label), sign, [cell], way)):
                        yield found


def _twins(label: Box, other: Box) -> bool:
    return label.tag == other.tag and label.element.attr("class") == other.element.attr("class")


def _alternate(kids: list[Box]) -> bool:
    """Whether two styles take turns."""
    styles = [(kid.tag, kid.marks) for kid in kids[:4]]
    return styles[0] != styles[1] and styles[:2] == styles[2:]


def _sibling(label: Box, value: Box) -> Way:
    """The value's tag is asked for, so that a name with no value does not take the next name."""
    before = takewhile(lambda node: node != value.element, label.element.next_siblings)
    between = [node.tag for node in before if type(node) is Element]
    if not value.tag.isalnum():
        return Way(f"following-sibling::*[{len(between) + 1}]")
    if label.tag in ("td", "th"):
        return Way(f"following-sibling::{value.tag}[{between.count(value.tag) + 1}]")
    return Way(f"following-sibling::*[{len(between) + 1}][self::{value.tag}]")
