"""Features of a reading that are the same for every field: how its texts look, and how they lie on the page."""

import re
from math import log1p
from statistics import fmean

from unrender.induction.features.excerpts import excerpt_features
from unrender.induction.features.measures import agreement, averaged
from unrender.induction.untaught.excerpts import Excerpt
from unrender.layout import AlignedPage
from unrender.page.names import COLONS
from unrender.page.prices import STRUCK
from unrender.page.text import shape
from unrender.tasks.discover.study import Study
from unrender.tasks.names.candidates import PlacedReading
from unrender.tasks.names.sources import first_texts, is_address
from unrender.tasks.names.stretches import Stretch
from unrender.values.looks import looks

_MISLEADING = frozenset(
    """amount block boxes cell classed cut cut_fixed cut_line cut_number cut_split fixed_around fixed_near
    from_heading in_content in_facts in_form in_head in_header in_listing largest_part length_spread like_siblings
    linked_around marks_near omits one_shape own_after own_text place previous_shared same_end same_start stressed
    words""".split()  # noqa: SIM905
)
"""Of an excerpt's features, those that tell how it was found, or that follow single sites."""
_PUNCTUATION = tuple("()（）[]【】|/／:：,、;・·-–—")
_SHOWN_LOOKS = ("date", "money", "number", "person", "url", "code")
_LABEL_INSIDE = re.compile(r"[^:：]{0,60}[^\d:：][:：]").match
_ITEMS = 12
_SHAPED = 8
"""Items are alike if so many of their first characters have one shape."""

FeatureRow = dict[str, float]


def appearance(reading: PlacedReading, study: Study) -> FeatureRow:
    return _of_excerpt(reading.excerpt, study) | _of_place(reading.excerpt) | _of_edges(reading)


def _of_excerpt(excerpt: Excerpt, study: Study) -> FeatureRow:
    texts = first_texts(excerpt)
    counts = list(map(len, excerpt.texts.values()))
    items = max(excerpt.texts.values(), key=len)
    lengths = sorted(map(len, items))
    general = excerpt_features(excerpt, len(study.pages), study.places)
    return {
        **{name: value for name, value in general.items() if name not in _MISLEADING},
        **{f"looks_{kind}": looks(texts, kind).whole for kind in _SHOWN_LOOKS},  # share that are such
        "items": log1p(fmean(counts)),  # on a page
        "items_vary": len(set(counts)) > 1,  # in number
        "item_length": log1p(lengths[len(lengths) // 2]),  # of a usual one, on the page with the most
        "shortest_item": log1p(lengths[0]),  # there
        "items_distinct": len(set(items)) / len(items),  # share of them that differ
        "items_fixed": fmean([study.layout.showing(item) == 1 for item in items]),  # all pages have them
        "items_spread": log1p(lengths[-1]) - log1p(lengths[0]),  # the longest against the shortest
        "items_uncut": fmean([study.layout.pages_with(item) > 0 for item in items]),  # each is a piece of text
        "items_boxed": excerpt.many and not excerpt.rule.cut,  # each has an element
        "items_alike": agreement(shape(item[:_SHAPED]) for item in items),  # in shape
        "fixed_start": _is_fixed([each[0].partition(" ")[0] for each in excerpt.texts.values()], texts),  # word
        "fixed_end": _is_fixed([each[0].rpartition(" ")[2] for each in excerpt.texts.values()], texts),  # word
        "label_inside": fmean([_LABEL_INSIDE(text) is not None for text in texts]),  # by a colon
        "address": is_address(excerpt),  # of a link or an image
        "cut_metadata": bool(excerpt.name and excerpt.rule.cut),  # it is only part of what a key has
        "json": bool(excerpt.rule.json),  # it is from JSON-LD
    }


def _is_fixed(ends: list[str], texts: list[str]) -> bool:
    """Whether texts that differ all have the same word at one end."""
    return len(set(ends)) == 1 < len(set(texts))


def _of_place(excerpt: Excerpt) -> FeatureRow:
    page = excerpt.first_page
    box = excerpt.places[page].box
    is_struck = any(each.element.matches(STRUCK) for each in box.outermost().wrappers())
    return {
        "path_uses": log1p(page.path_uses[page.paths[box.index]]),  # elements like its own, as the cards of a list have
        "path_rank": log1p(page.path_ranks[box.index]),  # those of them that stand before it
        "struck": is_struck and not excerpt.rule.to_pay,  # an old price
        "item_forms": log1p(_item_forms(excerpt)),  # several, as where names alternate with remarks
    }


def _item_forms(excerpt: Excerpt) -> int:
    """The kinds of element in which the texts of a list start, on its first page."""
    page = excerpt.first_page
    _, start, end = excerpt.places[page]
    starts = [box.start for box in excerpt.slot.get(page, ())] if excerpt.slot else range(start, end)
    return len({page.paths[page.view.pieces[at].box.index] for at in starts[:_ITEMS] if at < len(page.view.pieces)})


def _of_edges(reading: PlacedReading) -> FeatureRow:
    """How its ends lie among the pieces of text and the elements."""
    pages = zip(reading.excerpt.texts, reading.stretches, strict=False)
    return averaged([_edges(page, stretch) for page, stretch in pages]) | {
        "before_varies": len({each.before for each in reading.stretches}) > 1,  # what is cut off in front
        "after_varies": len({each.after for each in reading.stretches}) > 1,  # or behind
    }


def _edges(page: AlignedPage, stretch: Stretch) -> FeatureRow:
    (box, start, end), before, after = stretch
    pieces = page.view.pieces
    if start == end:
        before = after = ""
    has_next = start < end < len(pieces) and pieces[end].line == pieces[end - 1].line
    has_previous = 0 < start < end and pieces[start - 1].line == pieces[start].line
    is_uncut = start < end and not (before or after)
    starts_in_words = bool(before) and not before.rstrip().endswith(_PUNCTUATION)
    ends_in_words = bool(after) and not after.lstrip().startswith(_PUNCTUATION)
    return {
        "whole_box": is_uncut and (box.start, box.end) == (start, end),  # it is all the text of an element
        "one_piece": is_uncut and end - start == 1,  # it is one piece of text
        "cut_before": log1p(len(before)),  # characters of its first piece
        "cut_after": log1p(len(after)),  # and of its last
        "cut_label": before.rstrip().endswith(COLONS),  # what is cut off in front is a label
        "cut_in_words": starts_in_words + ends_in_words,  # ends at which no sign parts it from the rest
        "cut_at_bracket": after.lstrip().startswith(("(", "（", "[")),  # a remark follows
        "own_next": has_next and page.shared[end] < 1,  # its line goes on with text that varies
        "own_previous": has_previous and page.shared[start - 1] < 1,  # or starts with such
        "fixed_first": end - start > 1 and page.shared[start],  # share of the pages that have its first piece
        "fixed_last": end - start > 1 and page.shared[end - 1],  # or its last
    }
