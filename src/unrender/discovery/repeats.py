"""The lists of a series: sibling subtrees, or runs of siblings, that repeat one shape with text of the page's own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain

from unrender.discovery.cuttings import Cutting, Span, classes_of, cuttings
from unrender.discovery.markup import PRICE
from unrender.discovery.matrices import Matrix
from unrender.discovery.places import Path, near, path_of
from unrender.discovery.sheets import Box, Sheet
from unrender.discovery.sightings import Sighting, Sign
from unrender.page.text import label_key

_LEAST_SHARE = 0.08  # of the pages' own text
_MAIN_SHARE = 0.4
_DESCRIBED = 4  # pairs on a page that change from page to page
_PREFERENCE = {"": 1, "runs": 0.95, "paragraphs": 0.93, "lines": 0.9}  # the plainer cut wins a tie
_LEAD = re.compile(r"[^\d:：]{1,20}[:：](?!//)")
_ALIKE = 0.5
_MANY = 6
_LINK_END = re.compile(r"\d++|(?<=[/=])[^/=]*+/?$")


@dataclass(eq=False)
class Stretch:
    """The units in one holder."""

    sheet: Sheet
    holder: Box
    units: list[Span]
    """Only those of the common shape."""
    parts: int
    """How many kinds of text the common shape has."""
    weight: float
    odd: int
    """How many units are of another shape."""
    headers: tuple[str, ...] = ()


@dataclass(eq=False)
class Repeat:
    cutting: Cutting
    stretches: list[Stretch] = field(default_factory=list)

    @property
    def weight(self) -> float:
        return sum(stretch.weight for stretch in self.stretches)

    def pieces(self) -> set[Box]:
        return {p for stretch in self.stretches for a, b in stretch.units for p in stretch.sheet.pieces[a:b]}


def repeats(grids: dict[Sheet, list[Matrix]], pairs: list[Sighting], *, headless: bool) -> list[Repeat]:
    """The lists that matter, weightiest first; without `headless`, only the tables with headers."""
    sheets = list(grids)
    names = {s.sheet.pieces[s.label.start] for s in pairs}
    values = {piece: s.key for s in pairs for piece in s.sheet.pieces[s.start : s.end]}
    marked = {s.sheet.pieces[s.label.start]: s.key for s in pairs if s.sign >= Sign.TAG}
    found: dict[tuple[Path, Cutting], Repeat] = {}
    for sheet in sheets:
        for cutting, stretch in chain(_tables(sheet, grids[sheet]), _stretches(sheet) if headless else ()):
            place = near(path_of(stretch.holder))
            found.setdefault((place, cutting), Repeat(cutting)).stretches.append(stretch)
    values_of = Counter(key for key, _ in {(s.key, s.value) for s in pairs})
    described = sum(values_of[s.key] > 1 for s in pairs) >= _DESCRIBED * len(sheets)
    own = sum(sheet.own(0, len(sheet.pieces)) for sheet in sheets)
    options = [
        repeat
        for repeat in _joined(found)
        if len({stretch.sheet for stretch in repeat.stretches}) >= max(0.15 * len(sheets), min(2, len(sheets) - 1))
        and repeat.weight > (0 if repeat.cutting.headers or _is_beside_title(repeat) else _LEAST_SHARE * own)
        and any(len(stretch.units) > 1 for stretch in repeat.stretches)
        and not _holds(repeat, names)
        and not (described and _is_offers(repeat))
        # A list that is a pair's value stays one, unless it is a table or what the page is about.
        and (repeat.cutting.headers or repeat.weight > _MAIN_SHARE * own or not _holds(repeat, values.keys()))
        and (repeat.cutting.headers or not _crosses(repeat, values))
        # The page's sections may be built alike, but one that holds the subject's pairs is no record.
        and (repeat.cutting.headers or len({marked[piece] for piece in repeat.pieces() & marked.keys()}) < 2)
    ]
    options.sort(key=lambda repeat: (not repeat.cutting.headers, -repeat.weight))
    pieces = {repeat: repeat.pieces() for repeat in options}
    chosen: list[Repeat] = []
    taken: set[Box] = set()
    for repeat in options:
        mine = pieces[repeat]
        if len(mine & taken) > 0.2 * len(mine):
            continue
        if repeat.cutting.headers or not any(
            _is_finer(other, repeat) and len(pieces[other] & mine) > 0.8 * len(mine) for other in options
        ):
            chosen.append(repeat)
            taken |= mine
    return sorted(chosen, key=lambda repeat: -repeat.weight)


def _joined(found: dict[tuple[Path, Cutting], Repeat]) -> list[Repeat]:
    """Tables at one place with mostly the same headers are one list, if no page has both."""
    tables: dict[Path, list[Repeat]] = defaultdict(list)
    for (place, cutting), repeat in sorted(found.items(), key=lambda entry: -len(entry[1].stretches)):
        if headers := set(cutting.headers):
            pages = {stretch.sheet for stretch in repeat.stretches}
            for host in tables[place][:_MANY]:
                alike = len(headers.intersection(host.cutting.headers)) >= max(2, len(headers) / 2)
                if alike and not any(stretch.sheet in pages for stretch in host.stretches):
                    host.stretches += repeat.stretches
                    break
            else:
                tables[place].append(repeat)
    return [*chain(*tables.values()), *(repeat for repeat in found.values() if not repeat.cutting.headers)]


def _crosses(repeat: Repeat, values: dict[Box, str]) -> bool:
    """Whether the units are the values of different names, as the dd of one dl are."""
    names = ({values.get(s.sheet.pieces[start]) for start, _ in s.units} - {None} for s in repeat.stretches)
    return sum(len(found) > 1 for found in names) > len(repeat.stretches) / 3


def _holds(repeat: Repeat, pieces: Set[Box]) -> bool:
    hits = [not pieces.isdisjoint(s.sheet.pieces[a:b]) for s in repeat.stretches for a, b in s.units]
    return sum(hits) > len(hits) / 3


def _is_beside_title(repeat: Repeat) -> bool:
    """However short, a list of plain words beside the title is about the subject."""
    first = repeat.stretches[0]
    holder = first.holder
    return holder.tag in ("ul", "ol") and holder.is_beside_title() and not first.sheet.linked(holder.start, holder.end)


def _is_offers(repeat: Repeat) -> bool:
    """Links with prices: on a page that describes one thing, they are other things."""
    units = [(stretch.sheet, unit) for stretch in repeat.stretches for unit in stretch.units[:5]]
    offers = sum(bool(sheet.linked(*unit) and PRICE.search(sheet.text(*unit))) for sheet, unit in units)
    return not repeat.cutting.headers and offers > len(units) / 2


def _is_finer(inner: Repeat, outer: Repeat) -> bool:
    """Whether `outer`'s units are mere rows or columns of `inner`'s."""
    units, theirs = (sum(len(stretch.units) for stretch in repeat.stretches) for repeat in (inner, outer))
    parts = sum(stretch.parts for stretch in inner.stretches) / len(inner.stretches)
    cells = inner.stretches[0].holder.tag == "tr"
    if cells and parts < 2:  # cells of one text each are a record's values, unless all link to one kind of page
        return units > 1.5 * theirs and all(map(_links_alike, inner.stretches))
    odd = sum(stretch.odd for stretch in inner.stretches)
    return units > 1.5 * theirs and odd < 0.1 * units and (parts >= 2 or units >= _MANY * theirs)


def _links_alike(stretch: Stretch) -> bool:
    links = [stretch.sheet.pieces[start].element.closest("a") for start, _ in stretch.units]
    return all(links) and len({_LINK_END.sub("", link.attr("href") or "") for link in links if link}) == 1


def _tables(sheet: Sheet, grids: list[Matrix]) -> Iterator[tuple[Cutting, Stretch]]:
    for grid in grids:
        if grid.names == "row" and grid.holder.tag == "table" and len(grid.couples()) < 2:
            headers = tuple(label_key(sheet.text(cell.start, cell.end)) for cell in grid.rows[0])
            units = [(row[0].start, row[-1].end) for row in grid.rows[1:]]
            weight = sum(sheet.own(*unit) for unit in units)
            yield Cutting("", "tr", headers), Stretch(sheet, grid.holder, units, len(headers), weight, 0, headers)


def _stretches(sheet: Sheet) -> Iterator[tuple[Cutting, Stretch]]:
    kinds = _kinds(sheet)
    links = {kind for kind, piece in zip(kinds, sheet.pieces, strict=True) if piece.linked}
    # Where units nest, the tags above a piece differ from unit to unit; only the nearest tells its kind.
    tags = [piece.parent.tag for piece in sheet.pieces]
    least = max(10, min(100, _LEAST_SHARE / 5 * sheet.own(0, len(sheet.pieces))))  # a list may come in many small parts
    for holder in sheet.boxes:
        if (
            holder.end - holder.start < 2
            or holder.aside
            or holder.linked
            or sheet.own(holder.start, holder.end) < least
        ):
            continue
        for cutting, units in cuttings(sheet, holder, kinds):
            if stretch := _measure(sheet, holder, units, tags if cutting.nested else kinds, links):
                stretch.weight *= _PREFERENCE[cutting.part]
                yield cutting, stretch


def _kinds(sheet: Sheet) -> list[int]:
    """For each piece, a number that stands for the tags above it, the class around it and the name that opens it."""
    numbers: dict[object, int] = {}
    paths = {sheet.body: 0}
    for box in sheet.boxes[1:]:
        paths[box] = numbers.setdefault((paths[box.parent], box.tag), len(numbers) + 1)
    leads = [match[0] if not p.linked and (match := _LEAD.match(p.text)) else "" for p in sheet.pieces]
    counts = Counter(leads)
    keys = (
        (paths[piece.parent], classes_of(piece.parent)[:1], lead if counts[lead] > 2 else "")
        for piece, lead in zip(sheet.pieces, leads, strict=True)
    )
    return [numbers.setdefault(key, len(numbers) + 1) for key in keys]


def _measure(sheet: Sheet, holder: Box, units: list[Span], kinds: Sequence[object], links: set[int]) -> Stretch | None:
    shapes = [frozenset(kinds[start:end]) for start, end in units]
    counts = Counter(chain.from_iterable(shapes))
    usual = {kind for kind, count in counts.items() if count > len(units) / 2}
    if not usual:
        return None
    likeness = {shape: len(shape & usual) / (len(usual) + len(shape - usual) / 2) for shape in set(shapes)}
    # A unit with the records' link and words of its own is a record, however much else it has or lacks.
    alike = [
        (unit, max(likeness[shape], _ALIKE))
        for unit, shape in zip(units, shapes, strict=True)
        if likeness[shape] > _ALIKE or (shape & usual & links and sheet.own(*unit) > sheet.size(*unit) / 2)
    ]
    if len(alike) < 2:
        return None
    # No unit counts for much more than the middling one, or the cells of a layout would pass for a list.
    sizes = sorted(sheet.own(*unit) for unit, _ in alike)
    most = 3 * sizes[(len(sizes) - 1) // 2]
    weight = sum(min(sheet.own(*unit), most) * like for unit, like in alike) * len(alike) / len(units)
    return Stretch(sheet, holder, [unit for unit, _ in alike], len(usual), weight, len(units) - len(alike))
