"""Features of one way to read a label's values."""

from collections import Counter
from collections.abc import Sequence
from math import log1p
from statistics import fmean

from unrender.induction.features.measures import (
    averaged,
    digit_share,
    is_action,
    is_unbalanced,
    is_wordless,
    variety,
)
from unrender.induction.untaught.labels import NAMING_TAGS, LabelCandidate, Occurrence
from unrender.induction.untaught.reaches import EXTENTS, Reach, Span
from unrender.induction.words import suggestions_of
from unrender.layout import UNKNOWN, AlignedPage
from unrender.page.names import COLONS, MARKED
from unrender.page.text import collapse
from unrender.page.view import Piece

_PAGES = 3
"""A reach's pieces are looked at on so many pages, those with its longest values."""


def reach_features(candidate: LabelCandidate, reaches: Sequence[Reach]) -> list[dict[str, float]]:
    """Of each of a label's reaches."""
    sizes = [sum(map(len, reach.texts)) for reach in reaches]
    forward = [size for size, reach in zip(sizes, reaches, strict=True) if reach.is_forward]
    of_label = {
        "seen": min(len(candidate.pages), 4),  # pages that have the label
        "whole_element": candidate.form.kind != "name",  # the label is an element
        "marked": candidate.form.mark not in ("none", "count"),  # a colon or the like points forward
        "count": candidate.form.mark == "count",  # it follows a number in one text
        "label_tag": candidate.first.box.tag in NAMING_TAGS,  # it is a header cell or a term
        "lower_case": candidate.name[0].islower(),  # as a unit is
        "rivals": len(reaches),  # ways to read it
        "has_forward": bool(forward),  # some extent finds text after the label
    }
    ends: Counter[Occurrence] = Counter()
    for reach in reaches:
        for span in filter(None, reach.spans if reach.is_forward else ()):
            ends[span.occurrence] = max(ends[span.occurrence], span.end)
    found = []
    for reach, size in zip(reaches, sizes, strict=True):
        texts = list(filter(None, reach.texts))
        longest_first = sorted(reach.values, key=lambda each: -len(each[1]))
        each_page = [_on_page(span, text, ends[span.occurrence]) for span, text in longest_first[:_PAGES]]
        reading = reach.reading
        own = {
            **{f"is_{extent}": extent in reach.extents for extent in EXTENTS},  # the extents that give it
            "extents": len(reach.extents),  # how many do
            "whole": reach.is_whole,  # nothing is left out
            "unglossed": reading.read == "unglossed",  # hidden parts are left out
            "first_line": bool(reading.cut and reading.cut.line is not None),  # later lines are
            "until": bool(reading.cut and reading.cut.until),  # all from a fixed text on is
            "omits": bool(reading.omit),  # some elements are
            "first_part": bool(reading.find and not reading.attribute),  # all but the first element is
            "address": bool(reading.attribute),  # it is a link's address
            "icons": reading.read == "icons",  # or icons' captions
            "fill": len(texts) / len(reach.texts),  # share of the pages on which it gives a value
            "variety": variety(texts),  # how much that varies
            "length": log1p(fmean(map(len, texts))),  # in characters
            "length_spread": log1p(max(map(len, texts))) - log1p(min(map(len, texts))),  # longest against shortest
            "of_longest": size / max(forward or sizes),  # its size beside the longest reading after the label
            "smaller": sum(other < size for other in sizes) / len(sizes),  # share of the readings that are shorter
            "digits": fmean(map(digit_share, texts)),  # share of digits
            "wordless": fmean([is_wordless(text) for text in texts]),  # it is only signs
            "ends_in_colon": fmean([text.endswith(COLONS) for text in texts]),  # as a label does
            "ends_open": fmean([text[-1] in "(（[,、/|" for text in texts]),  # in a separator or an open bracket
            "unbalanced": fmean([is_unbalanced(text) for text in texts]),  # in its brackets
        }
        found.append(of_label | own | averaged(each_page))
    return found


def _on_page(span: Span, text: str, furthest: int) -> dict[str, float]:
    """`furthest` is where the longest of the label's extents ends."""
    occurrence = span.occurrence
    page = occurrence.page
    pieces = page.view.pieces
    label, inside = occurrence.piece, span.pieces
    kept = [piece for piece in inside if _is_in_value(piece, occurrence, text)] or inside or [label]
    kept_set = set(kept)
    left_out = [piece for piece in pieces[span.start : max(span.end, furthest)] if piece not in kept_set]
    kept_paths = {page.paths[piece.box.index] for piece in kept}
    first, last = kept[0], kept[-1]
    after = pieces[min(last.index + 1, len(pieces) - 1)]
    row = occurrence.row
    starts_row = occurrence.start == row.start
    return {
        "pieces": log1p(len(kept)),  # of text
        "lines": log1p(len({piece.line for piece in kept})),  # that they stand on
        "paths": len(kept_paths),  # kinds of element that they stand in
        "on_label_line": first.line == label.line,  # it starts there
        "fixed": _fixed(page, kept),  # share of it that other pages have
        "linked": fmean([piece.box.linked for piece in kept]),  # share of its pieces in links
        "hidden": any(piece.box.hidden for piece in kept),  # it has hidden text
        "controls": any(piece.box.tag in ("button", "option", "label") for piece in kept),  # or a form's
        "first_fixed": page.shared[first.index],  # share of the pages that have its first piece
        "last_fixed": page.shared[last.index],  # and its last
        "last_aligned": page.aligned[last.index],  # at the same place
        "last_linked": last.box.linked and not first.box.linked,  # it ends in a link, and starts in none
        "last_action": is_action(last.text),  # it ends in words such as "see more"
        "labels_inside": sum(map(occurrence.is_like, kept)),  # pieces that are marked up as the label is
        "colons_inside": sum(piece.text.endswith(COLONS) for piece in kept),  # pieces that end in a colon
        "fixed_line_starts": sum(  # later lines that start with a text of most pages
            2 * page.shared[piece.index] > 1 and pieces[piece.index - 1].line != piece.line for piece in kept[1:]
        ),
        "left_pieces": len(left_out),  # pieces of the longest extent that it leaves out
        "left_like_value": fmean([page.paths[p.box.index] in kept_paths for p in left_out] or [UNKNOWN]),  # in markup
        "left_next_like_value": bool(left_out) and _kind(left_out[0]) == _kind(last),  # as the next item of a list is
        "left_in_element": sum(piece.index < span.end for piece in left_out),  # pieces that its own extent has
        "left_in_definition": any(piece.box.outermost().tag in ("dd", "li") for piece in left_out),  # by their tags
        "left_like_label": any(map(occurrence.is_like, left_out)),  # some are marked up as the label is
        "left_marked": any(piece.text.endswith(COLONS) for piece in left_out),  # or end in a colon
        "left_least_fixed": min([page.shared[piece.index] for piece in left_out], default=UNKNOWN),  # the rarest
        "left_on_line": any(piece.line == last.line for piece in left_out),  # some stand on its last line
        "left_tip": any(map(_is_tip, left_out)),  # some are tips or buttons
        "tip": any(map(_is_tip, kept)),  # it has such
        "left_fixed": _fixed(page, left_out),  # share of them that other pages have
        "left_linked": any(piece.box.linked for piece in left_out),  # some are links
        "left_hidden": any(piece.box.hidden for piece in left_out),  # or hidden
        "left_action": any(is_action(piece.text) for piece in left_out),  # or like "see more"
        "ends_row": last.index + 1 >= row.end,  # it ends where the box around the label does
        "starts_row": starts_row,  # the label is the first text in that box
        "fills_row": starts_row and last.index + 1 == row.end,  # the box holds the pair and nothing else
        "rest_of_row": log1p(max(row.end - last.index - 1, 0)),  # pieces that follow it in that box
        "next_on_line": after.line == last.line,  # the next text is on its last line
        "next_fixed": page.shared[after.index],  # share of the pages that have the next text
        "next_like_label": occurrence.is_like(after),  # it is marked up as the label is
        "next_marked": bool(MARKED.search(after.text[:40])),  # it has a colon or brackets
        "next_like_value": page.paths[after.box.index] == page.paths[first.box.index],  # or as the value is
        "next_linked": after.box.linked,  # it is a link
        "next_action": is_action(after.text),  # or like "see more"
    }


def _is_in_value(piece: Piece, occurrence: Occurrence, value: str) -> bool:
    """Of the piece "name: first line", only what follows the name can be in the value."""
    own = collapse(occurrence.rest) if piece.index == occurrence.start and occurrence.rest else piece.text
    return own in value or value in piece.text


def _kind(piece: Piece) -> tuple[str, str]:
    """Its tags, whatever its classes."""
    return piece.box.tag, piece.box.outermost().tag


def _is_tip(piece: Piece) -> bool:
    return "overlay" in suggestions_of(piece.box.classes) or piece.box.tag in ("button", "sup")


def _fixed(page: AlignedPage, pieces: list[Piece]) -> float:
    if not pieces:
        return UNKNOWN
    return fmean([page.shared[piece.index] for piece in pieces], [len(piece.text) for piece in pieces])
