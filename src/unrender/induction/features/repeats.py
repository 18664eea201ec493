"""Features of a repeat: whether its units are records, all of them and nothing else."""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from math import log1p, sqrt
from statistics import fmean, median

from unrender.induction.features.measures import agreement, averaged, digit_share, variety
from unrender.induction.features.place import Places
from unrender.induction.untaught.labels import NAMING_TAGS
from unrender.induction.words import suggestions_of
from unrender.layout import UNKNOWN, AlignedPage
from unrender.layout.repeats import Repeat, RepeatUnit
from unrender.layout.series import disjoint
from unrender.page.names import COLONS
from unrender.page.text import BREAKING, HEADINGS
from unrender.page.view import Box
from unrender.sampling import spread

_FEW_PAGES = 3
"""Of more pages, the two with the most units are looked into, and otherwise the one."""
_UNITS = 20
_PIECES = 60
"""So many of a page's units are looked into, and so many of the pieces of each."""
_FIRST_TEXTS = 8
_SLIGHTLY = 0.15
"""A rival is as regular if its oddest unit is less alike by no more than this."""
_ABOUT_AS_LARGE = 0.1
_WIDE_GAP = 4
"""In line breaks."""


def repeat_features(repeats: Sequence[Repeat], places: Mapping[AlignedPage, Places]) -> list[dict[str, float]]:
    """Of each repeat. `places` has the pages that were looked at."""
    kinds = {page: _piece_kinds(page) for page in places}
    looked_into = 2 if len(places) > _FEW_PAGES else 1
    found = []
    for repeat in repeats:
        counts = [len(repeat.units.get(page, ())) for page in places]
        fullest = sorted(repeat.units, key=lambda page: -len(repeat.units[page]))[:looked_into]
        each_page = [_on_page(repeat, places[page], kinds[page]) for page in fullest if len(repeat.units[page]) > 1]
        shares = [_coverage(page, repeat.units.get(page, [])) for page in places]
        own = {
            "elements": not repeat.part,  # each unit is an element
            "runs": repeat.part == "runs",  # or a run of siblings
            "lines": repeat.part == "lines",  # or a line
            "paragraphs": repeat.part == "paragraphs",  # or lines up to a blank one
            "conditional": bool(repeat.condition),  # some like siblings are left out
            "narrowed": bool(repeat.needs),  # or some runs or lines
            "kept": sum(counts) / sum(map(len, repeat.anchors.values())),  # units for each anchor
            "fill": fmean(map(bool, counts)),  # share of the pages that have units
            "count": log1p(fmean(counts)),  # units on a page
            "least_count": log1p(min(counts)),  # on the page with the fewest
            "count_variety": variety(counts),  # how much the number varies
            "round_count": max(counts) % 5 == 0,  # as a full page of results has
            "coverage": fmean(shares),  # share of a page's own text in the units
            "least_coverage": min(shares),  # on the page where that is the least
        }
        found.append(own | averaged(each_page))
    most_agreed = max(Counter(own["count"] for own in found).values(), default=1)
    return [own | _among_rivals(own, found, most_agreed) for own in found]


def _coverage(page: AlignedPage, units: list[RepeatUnit]) -> float:
    """The share of the page's own text that stands in the units."""
    covered = disjoint([range(unit.start, unit.end) for unit in units])
    return sum(page.own_share(pieces.start, pieces.stop) for pieces in covered)


def _piece_kinds(page: AlignedPage) -> list[int]:
    """For each piece, a number for its element and that element's parent, wherever they stand."""
    by_path: dict[int, int] = {}
    for piece in page.view.pieces:
        if (path := page.paths[piece.box.index]) not in by_path:
            box, parent = piece.box, piece.box.parent or piece.box
            by_path[path] = hash((box.tag, page.layout.main_class(box), parent.tag))
    return [by_path[page.paths[piece.box.index]] for piece in page.view.pieces]


def _likeness(one: set[int], other: set[int]) -> float:
    return len(one & other) / (len(one | other) or 1)


def _halves_alike(kinds: list[int]) -> float:
    return _likeness(set(kinds[: len(kinds) // 2]), set(kinds[len(kinds) // 2 :]))


def _starts_line(page: AlignedPage, at: int) -> bool:
    """Whether a piece does. Line breaks in preformatted text count, and so does the end of the page."""
    if not 0 < at < len(page.view.pieces):
        return True
    previous, piece = page.view.pieces[at - 1 : at + 1]
    if previous.line != piece.line:
        return True
    is_broken = piece.node.data.lstrip(" ").startswith("\n") or previous.node.data.rstrip(" ").endswith("\n")
    return is_broken and piece.box.element.closest("pre") is not None


def _gap_lead(page: AlignedPage, unit: RepeatUnit) -> float:
    """By how many line breaks the gap before a unit is wider than any within it."""
    lines = [piece.line for piece in page.first_pieces(max(unit.start - 1, 0), unit.end, _PIECES)]
    before, *within = [later - line for line, later in pairwise(lines)] or [0]
    return max(-_WIDE_GAP, min(before - max(within, default=0), _WIDE_GAP))


def _build(box: Box) -> tuple[str, ...]:
    """The tags of a box's children and of theirs."""
    return tuple(each.tag for child in box.children[:_UNITS] for each in (child, *child.children[:1]))


def _relative_spread(values: list[int]) -> float:
    """The standard deviation over the mean."""
    mean = fmean(values)
    return sqrt(fmean([(value - mean) ** 2 for value in values])) / (mean or 1)


def _left_out(repeat: Repeat, page: AlignedPage, others: list[Box]) -> list[tuple[int, int]]:
    """Where the like siblings stand that are no units or, for lines and runs, the text between the units."""
    if not repeat.needs:
        return [(each.start, each.end) for each in others]
    return [(unit.end, later.start) for unit, later in pairwise(repeat.units[page]) if later.start > unit.end][:_UNITS]


def _on_page(repeat: Repeat, places: Places, kinds: list[int]) -> dict[str, float]:
    page = places.page
    units = repeat.units[page]
    sample = spread(units, _UNITS)
    middle = sample[len(sample) // 2].box
    return {
        **_of_sizes(page, sample),
        **_of_breaks(places, sample),
        **_of_likeness(repeat, page, sample, kinds),
        **_of_texts(page, sample),
        **_of_markup(repeat, places, sample, middle),
        **_of_place(places, units),
        **places.surroundings(middle, units[0].start, units[-1].end),
    }


def _of_sizes(page: AlignedPage, sample: list[RepeatUnit]) -> dict[str, float]:
    sizes = [page.size(unit.start, unit.end) for unit in sample]
    lengths = [unit.end - unit.start for unit in sample]
    usual_length = median(lengths)
    return {
        "size": log1p(median(sizes)),  # characters in a unit
        "size_spread": _relative_spread(sizes),  # how much that varies
        "pieces": log1p(usual_length),  # pieces of text in a unit
        "pieces_spread": _relative_spread(lengths),  # how much that varies
        "fewest_pieces": min(lengths) / usual_length,  # the poorest unit beside a usual one
        "first_pieces": lengths[0] / usual_length,  # the first unit beside a usual one
        "last_pieces": lengths[-1] / usual_length,  # the last likewise
        "same_pieces": agreement(lengths),  # share of units with the usual number
    }


def _of_breaks(places: Places, sample: list[RepeatUnit]) -> dict[str, float]:
    """Whether the units are set apart from each other."""
    page, pieces, dividers = places.page, places.pieces, places.dividers
    line_breaks = [pieces[unit.end - 1].line - pieces[unit.start].line for unit in sample]
    with_divider = [bisect(dividers, unit.start) < bisect(dividers, unit.end - 1) for unit in sample]
    after_divider = [bisect(dividers, unit.start - 1) < bisect(dividers, unit.start) for unit in sample]
    return {
        "unit_lines": log1p(median(line_breaks)),  # within a unit
        "starts_line": fmean([_starts_line(page, unit.start) for unit in sample]),  # share of the units
        "ends_line": fmean([_starts_line(page, unit.end) for unit in sample]),  # likewise
        "gap_lead": fmean([_gap_lead(page, unit) for unit in sample]),  # the break before a unit is the widest
        "rule_inside": fmean(with_divider),  # share of the units that hold a divider
        "rule_before": fmean(after_divider),  # or follow one
    }


def _of_likeness(repeat: Repeat, page: AlignedPage, sample: list[RepeatUnit], kinds: list[int]) -> dict[str, float]:
    """How alike the units are in their kinds of element, and how unlike what stands between them."""

    def kinds_in(start: int, end: int) -> list[int]:
        return kinds[start : min(end, start + _PIECES)]

    unit_kinds = [kinds_in(unit.start, unit.end) for unit in sample]
    contents = list(map(Counter, unit_kinds))
    having = Counter(chain.from_iterable(contents))
    core = {kind for kind, count in having.items() if 2 * count > len(sample)}
    alike = [_likeness(set(each), core) for each in unit_kinds]
    starts = {unit.box for unit in repeat.units[page]}
    others = [box for box in repeat.anchors[page] if box not in starts and box.end > box.start][:_UNITS]
    left_out = [_likeness(set(kinds_in(*each)), core) for each in _left_out(repeat, page, others)]
    start, end = sample[0].start, sample[-1].end
    between = [box for box in others if start <= box.start < end]
    builds = {_build(unit.box) for unit in sample} if between else set()
    swallowed = [box for box in between if _build(box) in builds]
    return {
        "previous_like_end": start > 0 and kinds[start - 1] == kinds[sample[0].end - 1],  # a record starts before it
        "next_like_start": end < len(kinds) and kinds[end] == kinds[start],  # or follows the last
        "core": len(core),  # kinds of element that most units have
        "once_each": sum(all(content[kind] == 1 for content in contents) for kind in core),  # that all have once
        "likeness": fmean(alike),  # of the units to that core
        "least_likeness": min(alike),  # of the oddest
        "first_likeness": alike[0],  # of the first
        "last_likeness": alike[-1],  # of the last
        "others_likeness": max(left_out, default=UNKNOWN),  # of those left out
        "others_mean_likeness": fmean(left_out or [UNKNOWN]),  # likewise
        "swallowed": len(swallowed) / len(sample),  # siblings left out between them, built as they start
        "inner_repeats": fmean([content.total() / len(content) for content in contents]),  # pieces of one kind
        "halves_alike": fmean([_halves_alike(each) for each in unit_kinds]),  # as two records are
        "same_start": agreement(kinds[unit.start] for unit in sample),  # in kind
        "same_end": agreement(kinds[unit.end - 1] for unit in sample),  # in kind
    }


def _of_texts(page: AlignedPage, sample: list[RepeatUnit]) -> dict[str, float]:
    firsts = [page.view.pieces[unit.start] for unit in sample]
    lasts = [page.view.pieces[unit.end - 1] for unit in sample]
    texts = [[piece.text for piece in page.first_pieces(unit.start, unit.end, _PIECES)] for unit in sample]
    recurring = Counter(chain.from_iterable(map(set, texts)))
    return {
        "distinct": variety(["".join(each) for each in texts]),  # how much the units differ
        "recurring_texts": sum(2 * count > len(sample) for count in recurring.values()),  # labels in most units
        "start_variety": variety([piece.text for piece in firsts]),  # how much their first texts differ
        "start_fixed": fmean([page.shared[piece.index] for piece in firsts]),  # how many pages have those
        "start_aligned": fmean([page.aligned[piece.index] for piece in firsts]),  # at the same place
        "start_colon": fmean([piece.text.endswith(COLONS) for piece in firsts]),  # they end in a colon
        "start_term": fmean([piece.box.outermost().tag in NAMING_TAGS for piece in firsts]),  # they are headers
        "start_linked": fmean([piece.box.linked for piece in firsts]),  # or links
        "with_own": fmean([page.own(unit.start, unit.end) > 0 for unit in sample]),  # units that have own text
        "with_link": fmean([page.linked(unit.start, unit.end) > 0 for unit in sample]),  # units that have one
        "with_digits": fmean([any(map(digit_share, each[:_FIRST_TEXTS])) for each in texts]),  # or digits
        "sentences": fmean([piece.text[-1] in ".。" for piece in lasts]),  # units that end as prose does
    }


def _of_markup(repeat: Repeat, places: Places, sample: list[RepeatUnit], box: Box) -> dict[str, float]:
    """`box` is that of a unit in the middle."""
    page = places.page
    units = repeat.units[page]
    start, end = units[0].start, units[-1].end
    parent = (box.parent or box) if repeat.part in ("", "runs") else box
    inner = [box, *(each for each in page.view.boxes[box.index + 1 : box.index + _PIECES] if each.start < box.end)]
    matrix = places.matrix(box) if len(box.children) > 1 and not repeat.part else None
    header = matrix.rows[0] if matrix and all(unit.box is not matrix.rows[0] for unit in units) else None
    return {
        "hidden_units": fmean([unit.box.hidden for unit in sample]),  # share of them
        "with_heading": any(each.tag in HEADINGS for each in inner),  # a unit has a heading
        "with_image": any(each.tag == "img" for each in inner),  # or an image
        "of_parent": (end - start) / max(parent.end - parent.start, 1),  # above 1 where they have several
        "parents": len({unit.box.parent for unit in units}) / len(units),  # for each unit
        "paths": len({page.paths[unit.box.index] for unit in units}),  # on which the units stand
        "row": box.tag == "tr",  # by its tag
        "item": box.tag in ("li", "article", "dt", "table"),  # by its tag
        "paragraph": box.tag == "p",  # by its tag
        "inline": box.tag not in BREAKING,  # by its tag
        "classed": bool(box.classes),  # it has a class
        "item_class": "list" in suggestions_of(box.classes),  # such as "card"
        "list_class": "list" in suggestions_of(parent.classes),  # such as "results"
        "nested": fmean([unit.end < unit.box.end for unit in sample]),  # share of the units that hold the next
        "width": len(box.children),  # elements in a unit
        "first_row_change": matrix.first_row_change if matrix else 0,  # how much the matrix's first row stands out
        "first_column_change": matrix.first_column_change if matrix else 0,  # or its first column
        "header": page.fixed(header.start, header.end) if header else UNKNOWN,  # of a first row that is no unit
        "header_cells": bool(header and header.children[-1].tag == "th"),  # it is marked as a header
        "first_header_cells": any(each.tag == "th" for each in units[0].box.children[-1:]),  # the first unit is
    }


def _of_place(places: Places, units: list[RepeatUnit]) -> dict[str, float]:
    page, count = places.page, len(places.pieces)
    start, end = units[0].start, units[-1].end
    total_length = sum(unit.end - unit.start for unit in units)
    heading = places.heading_before(start)
    return {
        "first_fixed": page.fixed(units[0].start, units[0].end),  # share of the first unit that other pages have
        "last_fixed": page.fixed(units[-1].start, units[-1].end),  # and of the last
        "fixed": page.fixed(start, end),  # and of all
        "linked": page.linked(start, end),  # share of the text in links
        "size_share": sum(page.size(unit.start, unit.end) for unit in units) / page.size(0, count),  # of all the text
        "piece_share": total_length / count,  # of all the pieces
        "density": total_length / max(end - start, 1),  # below 1 with gaps between
        "own_before": page.own_share(0, start),  # share of the page's own text before the units
        "own_after": page.own_share(end, count),  # and after them
        "pairs_before": log1p(places.pairs_in(0, start)),  # as a detail page has about its subject
        "pairs_after": log1p(places.pairs_in(end, count)),  # likewise
        "pairs_within": log1p(places.pairs_in(start, end)),  # as a table of pairs has
        "from_heading": log1p(start - heading.end) if heading else -1,  # in pieces, from the last one before it
        "under_subheading": bool(heading and heading.tag != "h1"),  # that is not the page's own
        "holds_title": start <= places.title < end,  # the page's title stands among the units
    }


def _among_rivals(own: dict[str, float], everyone: list[dict[str, float]], most_agreed: int) -> dict[str, float]:
    """`most_agreed` is the greatest number of repeats that have as many units."""
    as_many = [other for other in everyone if other["count"] == own["count"]]
    margin = _ABOUT_AS_LARGE * own["coverage"]
    as_large = [other for other in everyone if abs(other["coverage"] - own["coverage"]) < margin]
    as_regular = [other for other in as_large if other["least_likeness"] >= own["least_likeness"] - _SLIGHTLY]
    return {
        "of_largest": own["coverage"] / (max(other["coverage"] for other in everyone) or 1),  # its coverage
        "as_many": len(as_many),  # repeats with as many units: the parts of a record repeat with it
        "of_most_agreed": len(as_many) / most_agreed,  # likewise
        "of_largest_as_many": own["coverage"] / (max(other["coverage"] for other in as_many) or 1),  # its coverage
        "finer": max([other["count"] for other in as_regular], default=0) - own["count"],  # it cuts into more units
        "coarser": own["count"] - min([other["count"] for other in as_regular], default=0),  # or into fewer
        "likeness_lead": own["likeness"] - max([other["likeness"] for other in as_large], default=0),  # over those
        "once_lead": own["once_each"] - max([other["once_each"] for other in as_large], default=0),  # as large
    }
