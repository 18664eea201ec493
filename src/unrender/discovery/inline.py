"""Names that are bare text: "name: value", 【name】value, or a few words before an element."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from unrender.discovery.labels import Labels
from unrender.discovery.sheets import Box, Sheet
from unrender.discovery.sightings import ENDINGS, Sighting, Sign, Way
from unrender.page.text import BREAKING
from unrender.template.model import Cut
from unrender.template.pairs import MARKED, Inline, inline_pairs, is_name, name_of

_COLON = re.compile(r"：|:(?= |$)")
_MAX_MORE_PIECES = 3
_MAX_LINE = 400
_MAX_LINES = 30
_MAX_WORDS = 3
_SOFT = re.compile(r"([^\d:：…／]{2,25}?)(?: [-–—] | ?(?:／|…++|・{3,}+|\.{3,}+) ?|(?<=[ぁ-鿿]) )(?=.)")
_LEAST_SOFT = 3


def _endings(text: str) -> Iterator[list[str]]:
    """For each colon, the words before it that might be a name with it: the last, the last two, the last three."""
    for colon in _COLON.finditer(text[:_MAX_LINE]):
        before = text[: colon.end()].rsplit(" ", _MAX_WORDS)[-_MAX_WORDS:]
        yield [" ".join(before[-count:]) for count in range(1, len(before) + 1)]


class Leads:
    """Where nothing but a space parts the pairs of a line, a name is the words before a colon on most pages."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._least = max(2, 0.6 * len(sheets))
        self._pages: Counter[str] = Counter()
        for sheet in sheets:
            texts = (piece.text for piece in sheet.pieces if ":" in piece.text or "：" in piece.text)
            self._pages.update({lead for text in texts for leads in _endings(text) for lead in leads})

    def parted(self, pair: Inline) -> list[tuple[Inline, str]]:
        """The pairs that hide in one, each with the text that ends its value."""
        found, rest, lead = [], pair.value, pair.lead
        for leads in _endings(pair.value):
            pages = self._pages[leads[0]]
            names = (name for name in reversed(leads) if self._pages[name] == pages >= self._least)
            name = next(
                (
                    name
                    for name in names
                    if name[0].isalnum() and is_name(name_of(name)) and not _COLON.search(name[:-1])
                ),
                "",
            )
            value, before, after = rest.partition(f" {name}")
            if name and before and value.strip(",;"):
                before = value[len(value := value.rstrip(",;")) :] + before
                found.append((Inline(name_of(lead), lead, value, ""), before))
                rest, lead = after.lstrip(), name
        return [*found, (Inline(name_of(lead), lead, rest, pair.until), "")] if found else [(pair, "")]


def inline_sightings(labels: Labels, leads: Leads) -> Iterator[Sighting]:
    sheet = labels.sheet
    for piece in sheet.pieces:
        if piece.aside or piece.linked or piece.start in labels.sure or piece.start in labels.tabular:
            continue
        kids = piece.parent.kids
        if MARKED.search(piece.text):
            opens = piece.index == 0 or sheet.pieces[piece.start - 1].line != piece.line
            if opens and not _is_title(piece):
                yield from _in_line(labels, piece, leads)
        elif (
            len(kids) == 2 and piece.index == 0 and kids[1].tag.isalnum() and piece.shared > 0.5 and is_name(piece.text)
        ):
            way = Way(f"*[normalize-space()][1][self::{kids[1].tag}]")
            yield Sighting.of(sheet, piece, piece.text, Sign.PLACE, kids[1:], way)


def soft_sightings(sheets: Sequence[Sheet]) -> Iterator[Sighting]:
    """A dash, a slash, dots or a space mark names only where several such lines recur on most pages."""
    lines = [
        (sheet, piece, match)
        for sheet in sheets
        for piece in sheet.pieces
        if not (piece.aside or piece.linked or piece.shared > 0.9) and _is_line(sheet, piece)
        if (match := _SOFT.match(piece.text)) and not inline_pairs(piece.text)
    ]
    pages = Counter(lead for _, lead in {(sheet, match[0]) for sheet, _, match in lines})
    lines = [line for line in lines if pages[line[2][0]] >= max(3, 0.6 * len(sheets))]
    company = Counter(holder for holder, _ in {(piece.outermost().parent, match[0]) for _, piece, match in lines})
    for sheet, piece, match in lines:
        if company[piece.outermost().parent] >= _LEAST_SOFT and is_name(name := name_of(match[1])):
            way, value = Way(cut=Cut(starts=match[0])), piece.text[match.end() :]
            yield Sighting(sheet, piece, name, match[0], Sign.COLON, piece.start, piece.end, way, value)


def _is_line(sheet: Sheet, piece: Box) -> bool:
    return sum(other.line == piece.line for other in sheet.pieces[max(0, piece.start - 1) : piece.end + 1]) == 1


def _is_title(piece: Box) -> bool:
    """The colon of "Dune: Part Two" marks no name."""
    return piece.shared < 0.5 and piece.text[-1] not in ENDINGS and piece.element.closest("h1, h2, h3") is not None


def _in_line(labels: Labels, piece: Box, leads: Leads) -> Iterator[Sighting]:
    sheet, kids = labels.sheet, piece.parent.kids
    end = piece.end
    while end < piece.parent.end and sheet.pieces[end].line == piece.line and end not in labels.sure:
        end += 1
    if piece.parent.element in labels.controls and end == piece.end:
        return
    whole = inline_pairs(sheet.text(piece.start, end))
    if not whole or whole[0].lead not in piece.text:
        return
    pairs = leads.parted(whole[0]) if len(whole) == 1 else [(pair, "") for pair in whole]
    for (name, lead, value, until), before in pairs:
        if value:
            cut = Cut(after=lead, before=before, until=until)
            if len(pairs) == 1 and not until and sheet.pieces[piece.start - 1].line != piece.line:
                cut = Cut(starts=lead)  # or "Price:" would be found in "List Price:"
            if len(pairs) == 1 and not until and _runs_on(sheet, piece, end):
                value = f"{value} {sheet.text(end, piece.parent.end)}"
                cut, end = Cut(unbroken=True, after=lead), piece.parent.end
            yield Sighting(sheet, piece, name, lead, Sign.COLON, piece.start, end, Way(cut=cut), value)
        elif lead == piece.text and (below := _on_lines_below(labels, piece, until)):
            yield below
        elif piece.index == 0 and len(kids) > 1 and kids[1].start not in labels.sure and lead == piece.text:
            way = Way("*[normalize-space()][1]") if kids[1].tag else Way(cut=Cut(line=1))
            yield Sighting.of(sheet, piece, lead, Sign.COLON, kids[1:2], way)


def _on_lines_below(labels: Labels, piece: Box, until: str) -> Sighting | None:
    """A name on a line of its own, among others: its value is the lines up to the next."""
    sheet, kids = labels.sheet, piece.parent.kids

    def lead_of(kid: Box) -> str:
        first = sheet.pieces[kid.start]
        if kid.start in labels.sure:
            return first.text
        opens = not kid.tag and sheet.pieces[kid.start - 1].line != first.line
        return next((pair.lead for pair in inline_pairs(first.text)), "") if opens else ""

    near = kids[piece.index + 1 : piece.index + _MAX_LINES]
    run = list(takewhile(lambda kid: kid.tag not in BREAKING and not lead_of(kid), near))
    if not run:
        return None
    before = lead_of(kids[run[-1].index + 1]) if run[-1] is not kids[-1] else ""
    if not before and (run[-1] is not kids[-1] or piece.index == 0):
        return None
    until = until if before.startswith(until) or not before else ""
    cut = Cut(unbroken=True, after=piece.text, before="" if until else before, until=until)
    return Sighting.of(sheet, piece, piece.text, Sign.COLON, run, Way(cut=cut))


def _runs_on(sheet: Sheet, piece: Box, end: int) -> bool:
    """Whether the lines after a pair's first, to the end of its element, are more of its value."""
    rest = sheet.pieces[end : min(piece.parent.end, end + _MAX_MORE_PIECES + 1)]
    plain = not any(p.linked or p.parent is not piece.parent or inline_pairs(p.text) for p in rest)
    return piece.index == 0 and 0 < len(rest) <= _MAX_MORE_PIECES and plain
