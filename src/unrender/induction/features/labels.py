"""Features of a label candidate: of its name, its form, and what stands beside it."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from math import log1p
from statistics import fmean

from unrender.induction.features.measures import digit_share, is_action, variety
from unrender.induction.features.place import Places
from unrender.induction.untaught.labels import NAMING_TAGS, LabelCandidate, Occurrence
from unrender.induction.words import ACTION, ATTRIBUTE, ATTRIBUTE_NAME, OTHER_ITEMS, SMALL_WORD, suggestions_of
from unrender.layout import UNKNOWN, AlignedPage, Layout
from unrender.layout.headings import Headings, spans_of
from unrender.page.names import COLONS
from unrender.page.text import BREAKING, HEADINGS, caption_of, has_word
from unrender.page.view import Box
from unrender.sampling import spread

_PAGES = 6
"""A label's values are looked at on so many of its pages."""
_ACTION_START = 40
_COMPARED_SECTIONS = 3
_LARGE_FORM = 200
"""The judge has hardly seen a form with more names, and its network would hold their number against them."""
_BEFORE_CJK = "\u2e7f"
_MEASURE = re.compile(r"\W{0,2}\d")
_FAR = 12
"""In pieces of text. What stands further from a label says little of it."""

_HeadingsOver = Callable[[AlignedPage, int], Headings]
"""For the labels of a page that have one path."""


def name_features(candidates: list[LabelCandidate], layout: Layout) -> list[dict[str, float]]:
    """Of each candidate of a form."""
    headings = cache(_headings_over)
    return [_of_name(candidate, layout, headings) for candidate in candidates]


def _of_name(candidate: LabelCandidate, layout: Layout, headings: _HeadingsOver) -> dict[str, float]:
    name, firsts = candidate.name, candidate.firsts
    times = [len(occurrences) for occurrences in candidate.pages.values()]
    following = [occurrence.following for occurrence in firsts]
    first = candidate.first
    values = [_value_of(occurrence) for occurrence in spread(firsts, _PAGES)]
    return {
        "share": layout.share(len(firsts)),  # of the other pages that have it at this place
        "share_anywhere": first.page.shared[first.start] if first.end > first.start else UNKNOWN,  # or at any
        "seen": min(len(firsts), 4),  # pages that have it
        "times": fmean(times),  # on a page
        "most_times": max(times),  # on any page
        "sectioned": _is_sectioned(candidate, headings),  # each time it stands under another fixed heading
        "times_vary": len(set(times)) > 1,  # as in a list of records
        "once": fmean([count == 1 for count in times]),  # share of its pages that have it once
        "next_variety": variety(following),  # how much the text after it varies
        "previous_variety": variety([occurrence.preceding for occurrence in firsts]),  # and the text before it
        "value_variety": variety(values),  # or all the text up to the next label
        "below_variety": variety([_below(occurrence) for occurrence in firsts]),  # or the text below it
        "value_fill": fmean([has_word(value) is not None for value in values]),  # share of pages with a value
        "value_longest": log1p(max(map(len, values))),  # in characters
        "value_action": is_action(following[0], _ACTION_START),  # it speaks to the reader
        "value_measure": fmean([_MEASURE.match(value) is not None for value in values]),  # it starts with a number
        "next_digits": fmean(map(digit_share, following[:4])),  # share of digits in the text after it
        "next_length": log1p(fmean(map(len, following))),  # its length
        "next_colon": fmean([text.endswith(COLONS) for text in following]),  # it ends in a colon itself
        **_of_wording(name),
        "linked": first.end > first.start and first.page.view.pieces[first.start].box.linked,  # it is a link
    }


@lru_cache(maxsize=2**12)
def _of_wording(name: str) -> Mapping[str, float]:
    lower = name.lower()
    return {
        "length": len(name) + 2 * sum(character > _BEFORE_CJK for character in name),  # a CJK character counts 3
        "words": name.count(" ") + 1,  # in the name
        "digits": digit_share(name),  # share of digits in the name
        "lower_case": name[0].islower(),  # it starts so
        "opens_with_sign": not name[0].isalnum(),  # such as a bracket
        "punctuated": any(sign in name for sign in ",、?？\"'“«=&"),  # as names seldom are
        "attribute_word": bool(ATTRIBUTE.search(lower)),  # such as "price"
        "attribute_name": bool(ATTRIBUTE_NAME.search(lower)),  # it ends in such a word
        "small_word": bool(SMALL_WORD.search(lower)),  # it ends in one such as "from" or "a"
        "action_word": bool(ACTION.search(lower)),  # such as "share" or "your"
        "others_word": bool(OTHER_ITEMS.search(lower)),  # such as "related"
    }


def _headings_over(page: AlignedPage, path: int) -> Headings:
    return Headings(is_label=lambda box: page.paths[box.index] == path and not spans_of(box))


def _is_sectioned(candidate: LabelCandidate, headings_over: _HeadingsOver) -> bool:
    page, occurrences = next(iter(candidate.pages.items()))
    if not 1 < len(occurrences) <= _FAR:
        return False
    headings, compared = headings_over(page, page.paths[candidate.first.box.index]), occurrences[:_COMPARED_SECTIONS]
    found = {headings.over(page, each.box) for each in compared}
    return len({page.view.text_of(heading) for heading in found if heading}) == len(compared)


def form_features(candidates: list[LabelCandidate], names: list[dict[str, float]], layout: Layout) -> dict[str, float]:
    """`names` has the `name_features` of each candidate of the form."""
    form = candidates[0].form
    weights = [len(candidate.pages) for candidate in candidates]
    pages = {page for candidate in candidates for page in candidate.pages}
    recurring = [each for each in names if each["seen"] > 1]
    firsts = [candidate.first for candidate in candidates]
    values = [piece for each in firsts for piece in each.page.view.pieces[each.value_start : each.value_start + 1]]

    def mean_of(feature: str) -> float:
        return fmean([each[feature] for each in names], weights)

    return {
        "whole_element": form.kind == "label",  # the name is all that an element says
        "opening": form.kind == "opening",  # it is the element's first text
        "icon": form.kind == "icon",  # it is an icon's caption
        "colon": form.mark == "colon",  # a colon ends it
        "bracket": form.mark in ("bracket", "bullet"),  # brackets or a bullet set it off
        "dash": form.mark == "dash",  # a dash, dots or a wide space end it
        "count": form.mark == "count",  # it follows a number
        "odd": form.is_odd,  # it is the second, fourth or sixth of like siblings
        "form_share": layout.share(len(pages)),  # of the other pages that have the form
        "form_size": min(sum(weights) / len(pages), _LARGE_FORM),  # names of this form on a page
        "form_novelty": len(candidates) / sum(weights),  # 1 where no name recurs
        "form_fixed": mean_of("share"),  # how many pages have its names
        "form_times": mean_of("times"),  # how often they stand on a page
        "form_next_variety": fmean([each["next_variety"] for each in recurring] or [UNKNOWN]),  # of what follows
        "form_next_varies": fmean([each["next_variety"] > 0 for each in recurring] or [UNKNOWN]),  # at all
        "form_value_varies": fmean([each["value_variety"] > 0 for each in recurring] or [UNKNOWN]),  # all of it
        "form_below_varies": fmean([each["below_variety"] > 0 for each in recurring] or [UNKNOWN]),  # what is below
        "form_previous_varies": fmean([each["previous_variety"] > 0 for each in recurring] or [UNKNOWN]),  # or before
        "form_value_longest": mean_of("value_longest"),  # of its values
        "form_value_action": mean_of("value_action"),  # share of them that speak to the reader
        "form_next_digits": mean_of("next_digits"),  # in what follows
        "form_next_length": mean_of("next_length"),  # of what follows
        "form_next_linked": fmean([piece.box.linked for piece in values] or [0]),  # what follows is a link
        "form_length": mean_of("length"),  # of its names
        "form_digits": mean_of("digits"),  # in its names
        "form_attribute_words": mean_of("attribute_word"),  # share of its names with such a word
        "form_attribute_names": mean_of("attribute_name"),  # or that end in one
        "form_others_words": mean_of("others_word"),  # likewise
        "form_action_words": mean_of("action_word"),  # likewise
        "form_linked": mean_of("linked"),  # share of its names that are links
    }


def setting_features(occurrence: Occurrence, places: Places) -> dict[str, float]:
    """Of one occurrence. Where on the page it stands is left out: with it, a judge does worse on unseen sites."""
    return {
        **_of_label(occurrence, places),
        **_of_what_follows(occurrence, places),
        **_of_row(occurrence, places),
        **places.surroundings(occurrence.box, occurrence.start, occurrence.end),
    }


def _of_label(occurrence: Occurrence, places: Places) -> dict[str, float]:
    page, box, start, piece = occurrence.page, occurrence.box, occurrence.start, occurrence.piece
    pieces = page.view.pieces
    label_pieces = pieces[start : occurrence.end]
    wrappers = _wrappers(occurrence.icon or piece.box, box)
    tags = {each.tag for each in wrappers}
    return {
        "aligned": page.aligned[piece.index],  # the alignment finds it on the reference pages
        "header_cell": not tags.isdisjoint(NAMING_TAGS),  # by its tag
        "stressed": not tags.isdisjoint(("b", "strong", "em")),  # by its tag
        "heading": not tags.isdisjoint(HEADINGS),  # by its tag
        "list_item": box.tag in ("li", "option", "dd"),  # by its tag
        "spans": bool(spans_of(box)),  # it is a cell over several rows or columns
        "label_tag": "label" in tags,  # by its tag
        "block": box.tag in BREAKING,  # it has a line to itself
        "label_class": any("label" in suggestions_of(each.classes) for each in wrappers),  # such as "key"
        "starts_line": not start or pieces[start - 1].line != piece.line,  # its piece does
        "starts_piece": not (occurrence.inline and occurrence.inline.start),  # no text is before it in its piece
        "label_pieces": sum(not each.box.hidden for each in label_pieces),  # that it shows
        "label_mixed": len({each.box.linked for each in label_pieces}) > 1,  # a link and more
        "label_lines": len({each.line for each in label_pieces}),  # that it stands on
        "in_title": bool(places.window_title) and piece.text in places.window_title,  # the window's title has it
        "previous_shared": page.shared[start - 1] if start else 1,  # share of pages that have the text before
        "previous_digits": digit_share(occurrence.preceding),  # share of digits in it
    }


def _of_what_follows(occurrence: Occurrence, places: Places) -> dict[str, float]:
    page, box, row, piece = occurrence.page, occurrence.box, occurrence.row, occurrence.piece
    at = min(occurrence.value_start, len(page.view.pieces) - 1)
    end = max(_value_end(occurrence), at)
    value = page.view.pieces[at]
    value_wrappers = _wrappers(value.box, value.box.outermost()) if value.box is not row else []
    return {
        "value_class": any("value" in suggestions_of(each.classes) for each in value_wrappers),  # what follows
        "value_in_piece": bool(occurrence.rest),  # more text follows in its piece
        "value_on_line": value.line == piece.line,  # the next text is on its line
        "value_aligned": page.aligned[at],  # the alignment finds the next text on the reference pages
        "value_shared": page.shared[at],  # share of the other pages that have the next text
        "value_like_label": page.paths[value.box.index] == page.paths[piece.box.index],  # it has the same path
        "value_linked": value.box.linked,  # the next text is a link
        "value_link_fixed": value.box.linked and page.shared[at] >= 1,  # the same link on every page
        "value_anchor": value.box.linked and (value.box.element.attr("href") or "").startswith("#"),  # to this page
        "value_code": value.box.tag == "code" or ("pre" in places.hints(box) and bool(box.classes)),  # a program
        "value_control": value.box.tag == "label" or places.is_in_control(value.box),  # or part of a form
        "value_pieces": log1p(end - at),  # up to the next label like it, or the end of the box
        "value_size": log1p(page.size(at, end)),  # in characters
        "value_lines": log1p(len({each.line for each in page.first_pieces(at, end, 4 * _FAR)})),  # in lines
        "value_fixed": page.fixed(at, end),  # share of it that other pages have
        "value_links": page.linked(at, end),  # share of it in links
        "ends_row": end >= row.end,  # no other label like it follows in the box
    }


def _of_row(occurrence: Occurrence, places: Places) -> dict[str, float]:
    """Of the box around the label, and of the matrix in which that is a row."""
    page, box, row, start = occurrence.page, occurrence.box, occurrence.row, occurrence.start
    cells, row_pieces = row.children[:_FAR], page.first_pieces(row.start, row.end, 2 * _FAR)
    matrix = places.matrix(row) if len(cells) > 1 and not occurrence.inline else None
    rows = matrix.rows if matrix else []
    is_first_row = bool(rows) and rows[0] is row
    below = rows[1].children[box.place] if is_first_row and len(rows) > 1 and box.parent else None
    group = row.outermost().parent or row
    return {
        "pieces_before": min(start - row.start, _FAR),  # in the box around it
        "pieces_after": min(row.end - occurrence.end, _FAR),  # in the box around it
        "row_width": len(cells),  # elements in the box around it
        "matrix_rows": min(len(rows), _FAR),  # like boxes beside that one
        "two_rows": len(rows) == 2,  # as a header over one row of values has
        "row_fixed": fmean([page.shared[each.index] for each in row_pieces]),  # share of the pages with its texts
        "row_alike": len(cells) > 1 and len({(each.tag, each.classes) for each in cells}) == 1,  # in its cells
        "row_of_headers": len(cells) > 1 and all(each.tag == "th" for each in cells),  # by their tags
        "header_above": _header_above(page, rows[0]) if rows and not is_first_row else 0,  # in the first row
        "first_row": is_first_row,  # it is the first of them
        "first_row_change": matrix.first_row_change if matrix else 0,  # how much that row stands out
        "first_column_change": matrix.first_column_change if matrix else 0,  # or the first column
        "below_fixed": page.fixed(below.start, below.end) if below else UNKNOWN,  # the cell below
        "group_fixed": page.fixed(group.start, group.end),  # of the box around its row, what other pages have
        "group_linked": page.linked(group.start, group.end),  # share of it in links
        "group_own": page.own_share(group.start, group.end),  # its share of the page's own text
    }


def _header_above(page: AlignedPage, first_row: Box) -> float:
    """How much the last cell of a first row looks like a header. In a table of pairs it is a value."""
    last = first_row.children[-1]
    if last.end == last.start:
        return 0
    return (last.tag == "th") + max(page.shared[last.start], 0)


def _wrappers(inner: Box, outer: Box) -> list[Box]:
    """From the inner box up to the outer one."""
    found = [inner]
    while found[-1].index > outer.index and (parent := found[-1].parent):
        found.append(parent)
    return found


def _value_end(occurrence: Occurrence) -> int:
    """Roughly where a value after the label would end."""
    box, row, start = occurrence.box, occurrence.row, occurrence.value_start
    if occurrence.inline:
        pieces = occurrence.page.first_pieces(start, row.end, _FAR)
        return next((each.index for each in pieces if each.line != pieces[0].line), start + len(pieces))
    after = box.place + 1 if box.parent else 0
    later = row.children[after : after + 4 * _FAR]
    twins = (each for each in later if each.tag == box.tag and each.classes == box.classes and each.start > start)
    return next((twin.start for twin in twins), row.end)


def _value_of(occurrence: Occurrence) -> str:
    start = occurrence.start + 1 if occurrence.rest else occurrence.value_start
    pieces = occurrence.page.first_pieces(start, _value_end(occurrence), _FAR)
    return " ".join([occurrence.rest, *[piece.text for piece in pieces]]).strip() or _icon_after(occurrence)


def _icon_after(occurrence: Occurrence) -> str:
    label = occurrence.box
    later = occurrence.page.view.boxes[label.index + 1 : label.index + _FAR]
    icons = (box for box in later if box.start == box.end == label.end and occurrence.row.holds(box))
    return next(filter(None, (caption_of(box.element) for box in icons)), "")


def _below(occurrence: Occurrence) -> str:
    """Roughly the text of the cell below: as many pieces on as the row has."""
    row, pieces = occurrence.row, occurrence.page.view.pieces
    at = occurrence.start + row.end - row.start
    return pieces[at].text if at < len(pieces) else ""
