"""Features of a repeat: whether its units are records, all of them and nothing else."""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log1p, sqrt
from statistics import fmean, median

from unrender.induction.features.labels import digit_share, variety
from unrender.induction.features.place import Places
from unrender.induction.words import suggestions_of
from unrender.layout import AlignedPage
from unrender.layout.repeats import Repeat, RepeatUnit
from unrender.page.names import COLONS
from unrender.page.text import BREAKING, HEADINGS
from unrender.page.view import Box
from unrender.sampling import spread

_FEW_PAGES = 3
"""Of more pages, the two with the most units are looked into, and otherwise the one."""
_UNITS = 20
_PIECES = 60
_SLIGHTLY = 0.15
_WIDE_GAP = 4


def repeat_features(repeats: Sequence[Repeat], places: Mapping[AlignedPage, Places]) -> list[dict[str, float]]:
    """Of each repeat. `places` has the pages that were looked at."""
    kinds = {page: _piece_kinds(page) for page in places}
    found = []
    for repeat in repeats:
        counts = [len(repeat.units.get(page, ())) for page in places]
        fullest = sorted(repeat.units, key=lambda page: -len(repeat.units[page]))[: 1 + (len(places) > _FEW_PAGES)]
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
            "count_variety": variety(list(map(str, counts))),  # how much the number varies
            "round_count": max(counts) % 5 == 0,  # as a full page of results has
            "coverage": fmean(shares),  # share of a page's own text in the units
            "least_coverage": min(shares),  # on the page where that is the least
        }
        found.append(own | {name: fmean([each[name] for each in each_page]) for name in each_page[0]})
    most_agreed = max(Counter(own["count"] for own in found).values(), default=1)
    return [own | _among_rivals(own, found, most_agreed) for own in found]


def _coverage(page: AlignedPage, units: list[RepeatUnit]) -> float:
    covered, reached = 0.0, 0
    for unit in units:
        if unit.end > reached:
            covered += page.own_share(max(unit.start, reached), unit.end)
            reached = unit.end
    return covered


def _piece_kinds(page: AlignedPage) -> list[int]:
    """For each piece, a number for its element and that element's parent, wherever they stand."""
    by_path: dict[int, int] = {}
    for piece in page.view.pieces:
        if (path := page.paths[piece.box.index]) not in by_path:
            box, parent = piece.box, piece.box.parent or piece.box
            by_path[path] = hash((box.tag, page.layout.main_class(box), parent.tag))
    return [by_path[page.paths[piece.box.index]] for piece in page.view.pieces]


def _halves_alike(kinds: list[int]) -> float:
    first, second = set(kinds[: len(kinds) // 2]), set(kinds[len(kinds) // 2 :])
    return len(first & second) / len(first | second)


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
    lines = [piece.line for piece in page.view.pieces[max(unit.start - 1, 0) : unit.end][:_PIECES]]
    before, *within = [later - line for line, later in pairwise(lines)] or [0]
    return max(-_WIDE_GAP, min(before - max(within, default=0), _WIDE_GAP))


def _build(box: Box) -> tuple[str, ...]:
    """The tags of a box's children and of theirs."""
    return tuple(each.tag for child in box.children[:_UNITS] for each in (child, *child.children[:1]))


def _spread_of(values: list[int]) -> float:
    mean = fmean(values)
    return sqrt(fmean([(value - mean) ** 2 for value in values])) / (mean or 1)


def _left_out(repeat: Repeat, page: AlignedPage, others: list[Box]) -> list[tuple[int, int]]:
    """Where the like siblings stand that are no units or, for lines and runs, the text between the units."""
    if not repeat.needs:
        return [(each.start, each.end) for each in others]
    return [(unit.end, later.start) for unit, later in pairwise(repeat.units[page]) if later.start > unit.end][:_UNITS]


def _on_page(repeat: Repeat, places: Places, kinds: list[int]) -> dict[str, float]:
    page = places.page
    pieces = page.view.pieces
    units = repeat.units[page]
    sample = spread(units, _UNITS)
    start, end = units[0].start, units[-1].end
    contents = [Counter(kinds[unit.start : unit.end][:_PIECES]) for unit in sample]
    having = Counter(kind for content in contents for kind in content)
    core = {kind for kind, count in having.items() if 2 * count > len(sample)}

    def likeness(start: int, end: int) -> float:
        own = set(kinds[start:end][:_PIECES])
        return len(own & core) / (len(own | core) or 1)

    alike = [likeness(unit.start, unit.end) for unit in sample]
    sizes = [page.size(unit.start, unit.end) for unit in sample]
    lengths = [unit.end - unit.start for unit in sample]
    firsts = [pieces[unit.start] for unit in sample]
    lasts = [pieces[unit.end - 1] for unit in sample]
    texts = [[piece.text for piece in pieces[unit.start : unit.end][:_PIECES]] for unit in sample]
    recurring = Counter(text for each in texts for text in set(each))
    starts = {unit.box for unit in units}
    others = [box for box in repeat.anchors[page] if box not in starts and box.end > box.start][:_UNITS]
    left_out = [likeness(*each) for each in _left_out(repeat, page, others)]
    builds = {_build(unit.box) for unit in sample}
    swallowed = [box for box in others if start <= box.start < end and _build(box) in builds]
    box = sample[len(sample) // 2].box
    parent = (box.parent or box) if repeat.part in ("", "runs") else box
    matrix = places.matrix(box) if len(box.children) > 1 and not repeat.part else None
    header = matrix.rows[0] if matrix and matrix.rows[0] not in starts else None
    halves = [_halves_alike(kinds[unit.start : unit.end][:_PIECES]) for unit in sample]
    rules = places.rules
    heading = places.heading_before(start)
    inner = page.view.boxes[box.index : box.index + _PIECES]
    inner = [each for each in inner if each.start < box.end or each is box]
    return (
        {
            "size": log1p(median(sizes)),  # characters in a unit
            "size_spread": _spread_of(sizes),  # how much that varies
            "pieces": log1p(median(lengths)),  # pieces of text in a unit
            "pieces_spread": _spread_of(lengths),  # how much that varies
            "fewest_pieces": min(lengths) / median(lengths),  # the poorest unit beside a usual one
            "first_pieces": lengths[0] / median(lengths),  # the first unit beside a usual one
            "last_pieces": lengths[-1] / median(lengths),  # the last likewise
            "unit_lines": log1p(median([b.line - a.line for a, b in zip(firsts, lasts, strict=True)])),  # line breaks
            "same_pieces": max(Counter(lengths).values()) / len(sample),  # share of units with the usual number
            "starts_line": fmean([_starts_line(page, unit.start) for unit in sample]),  # share of the units
            "ends_line": fmean([_starts_line(page, unit.end) for unit in sample]),  # likewise
            "previous_like_end": start > 0 and kinds[start - 1] == kinds[lasts[0].index],  # a record starts before it
            "next_like_start": end < len(pieces) and kinds[end] == kinds[firsts[0].index],  # or follows the last
            "gap_lead": fmean([_gap_lead(page, unit) for unit in sample]),  # the break before a unit is the widest
            "rule_inside": fmean([bisect(rules, u.start) < bisect(rules, u.end - 1) for u in sample]),  # an hr
            "rule_before": fmean([bisect(rules, u.start - 1) < bisect(rules, u.start) for u in sample]),  # likewise
            "hidden_units": fmean([unit.box.hidden for unit in sample]),  # share of them
            "core": len(core),  # kinds of element that most units have
            "once_each": sum(all(content[kind] == 1 for content in contents) for kind in core),  # that all have once
            "likeness": fmean(alike),  # of the units to that core
            "least_likeness": min(alike),  # of the oddest
            "first_likeness": alike[0],  # of the first
            "last_likeness": alike[-1],  # of the last
            "others_likeness": max(left_out, default=-1),  # of those left out
            "others_mean_likeness": fmean(left_out or [-1]),  # likewise
            "swallowed": len(swallowed) / len(sample),  # siblings left out between them, built as they start
            "inner_repeats": fmean([content.total() / len(content) for content in contents]),  # pieces of one kind
            "halves_alike": fmean(halves),  # as two records are
            "same_start": max(Counter(kinds[piece.index] for piece in firsts).values()) / len(sample),  # in kind
            "same_end": max(Counter(kinds[piece.index] for piece in lasts).values()) / len(sample),  # in kind
            "distinct": variety(["".join(each) for each in texts]),  # how much the units differ
            "recurring_texts": sum(2 * count > len(sample) for count in recurring.values()),  # labels in most units
            "start_variety": variety([piece.text for piece in firsts]),  # how much their first texts differ
            "start_fixed": fmean([page.shared[piece.index] for piece in firsts]),  # how many pages have those
            "start_aligned": fmean([page.aligned[piece.index] for piece in firsts]),  # at the same place
            "start_colon": fmean([piece.text.endswith(COLONS) for piece in firsts]),  # they end in a colon
            "start_term": fmean([piece.box.outermost().tag in ("th", "dt") for piece in firsts]),  # they are headers
            "start_linked": fmean([piece.box.linked for piece in firsts]),  # or links
            "first_fixed": page.fixed(units[0].start, units[0].end),  # share of the first unit that other pages have
            "last_fixed": page.fixed(units[-1].start, units[-1].end),  # and of the last
            "fixed": page.fixed(start, end),  # and of all
            "linked": page.linked(start, end),  # share of the text in links
            "with_own": fmean([page.own(unit.start, unit.end) > 0 for unit in sample]),  # units that have own text
            "with_link": fmean([page.linked(unit.start, unit.end) > 0 for unit in sample]),  # units that have one
            "with_digits": fmean([any(map(digit_share, each[:8])) for each in texts]),  # units that have digits
            "sentences": fmean([piece.text[-1] in ".。" for piece in lasts]),  # units that end as prose does
            "with_heading": any(each.tag in HEADINGS for each in inner),  # a unit has a heading
            "with_image": any(each.tag == "img" for each in inner),  # or an image
            "size_share": sum(page.size(u.start, u.end) for u in units) / page.size(0, len(pieces)),  # of all the text
            "piece_share": sum(unit.end - unit.start for unit in units) / len(pieces),  # of all the pieces
            "density": sum(unit.end - unit.start for unit in units) / max(end - start, 1),  # below 1 with gaps between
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
            "nested": sum(unit.end < unit.box.end for unit in sample)
            / len(sample),  # share of units that hold the next
            "width": len(box.children),  # elements in a unit
            "first_row_change": matrix.first_row_change if matrix else 0,  # how much the matrix's first row stands out
            "first_column_change": matrix.first_column_change if matrix else 0,  # or its first column
            "header": page.fixed(header.start, header.end)
            if header
            else -1,  # how fixed a first row is that is no unit
            "header_cells": bool(header and header.children[-1].tag == "th"),  # it is marked as a header
            "first_header_cells": any(each.tag == "th" for each in units[0].box.children[-1:]),  # the first unit is
            "own_before": page.own_share(0, start),  # share of the page's own text before the units
            "own_after": page.own_share(end, len(pieces)),  # and after them
            "pairs_before": log1p(places.pairs_in(0, start)),  # as a detail page has about its subject
            "pairs_after": log1p(places.pairs_in(end, len(pieces))),  # likewise
            "pairs_within": log1p(places.pairs_in(start, end)),  # as a table of pairs has
            "from_heading": log1p(start - heading.end) if heading else -1,  # in pieces, from the last one before it
            "under_subheading": bool(heading and heading.tag != "h1"),  # that is not the page's own
            "holds_title": start <= places.title < end,  # the page's title stands among the units
        }
        | places.surroundings(box, start, end)
    )


def _among_rivals(own: dict[str, float], everyone: list[dict[str, float]], most_agreed: int) -> dict[str, float]:
    """`most_agreed` is the greatest number of repeats that have as many units."""
    as_many = [other for other in everyone if other["count"] == own["count"]]
    as_large = [other for other in everyone if abs(other["coverage"] - own["coverage"]) < own["coverage"] / 10]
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
