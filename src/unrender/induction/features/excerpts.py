"""Features of an excerpt: whether it is a value that someone would ask for, and which."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from math import log1p
from statistics import fmean

from unrender.induction.features.measures import (
    agreement,
    digit_share,
    is_action,
    is_unbalanced,
    is_wordless,
    variety,
)
from unrender.induction.features.place import Places
from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.induction.words import thing_named
from unrender.layout import UNKNOWN, AlignedPage
from unrender.page.text import BREAKING, HEADINGS, shape
from unrender.template.model import Cut
from unrender.values.kinds import DATE, TEXT, kind_of

_TEXTS = 6
_PLACES = 12
_PIECES = 200
"""So many of an excerpt's texts, of its places, and of the pieces at one place are looked at."""
_LONG_LINE = 60
_ACTION_START = 30


def usual_kind(excerpt: Excerpt) -> str:
    """Text, a date, or a family of units such as money."""
    kinds = Counter(kind_of(texts[0]) for texts in islice(excerpt.texts.values(), _TEXTS))
    return kinds.most_common(1)[0][0]


def excerpt_features(excerpt: Excerpt, pages: int, places: Mapping[AlignedPage, Places]) -> dict[str, float]:
    """`pages` is the number of pages, or records, on which it was tried."""
    texts = [" ".join(items) for items in excerpt.texts.values()]
    some = texts[:_TEXTS]
    lengths = sorted(map(len, texts))
    rule, cut = excerpt.rule, excerpt.rule.cut or Cut()
    kind = usual_kind(excerpt)
    counts = [len(boxes) for boxes in excerpt.slot.values()] if excerpt.slot else [1]
    siblings = [page.like_siblings(place.box) for page, place in islice(excerpt.places.items(), _PLACES)]
    titles = [places[page].window_title for page in excerpt.texts]
    in_title = [(text in title, len(text) / (len(title) or 1)) for text, title in zip(texts, titles, strict=True)]
    page = sorted(excerpt.texts, key=lambda page: len(excerpt.texts[page][0]))[len(texts) // 2]
    own = {
        "fill": len(texts) / pages,  # share of the pages on which it has a value
        "variety": variety(texts),  # how much that varies
        "length": log1p(lengths[len(lengths) // 2]),  # of a usual value
        "length_spread": log1p(lengths[-1]) - log1p(lengths[0]),  # longest against shortest
        "words": log1p(fmean([text.count(" ") for text in some])),  # in a value
        "digits": fmean(map(digit_share, some)),  # share of digits
        "wordless": fmean([is_wordless(text) for text in some]),  # it is only signs
        "one_shape": agreement(shape(text[:30]) for text in some),  # share that have the commonest shape
        "same_start": fmean([text[:2] == some[0][:2] for text in some]),  # as with a label left in
        "same_end": fmean([text[-2:] == some[0][-2:] for text in some]),  # as with a unit left in
        "loose_ends": fmean([text[0] in ")）],、:|-/" or text[-1] in "(（[,、:|-/" for text in some]),  # cut badly
        "unbalanced": fmean([is_unbalanced(text) for text in some]),  # its brackets are
        "separators": fmean([any(sign in text for sign in ("|", "｜", " - ", ": ")) for text in some]),  # in it
        "sentences": fmean([text[-1] in ".。!?" for text in some]),  # it ends as prose does
        "date": kind == DATE,  # by its spelling
        "money": kind == "money",  # likewise
        "amount": kind not in (TEXT, DATE, "money"),  # a number, with or without a unit
        "in_window_title": fmean([is_in for is_in, _ in in_title]),  # share of its values that stand there
        "of_window_title": fmean([min(ratio, 2) for _, ratio in in_title]),  # its length beside that title's
        "many": excerpt.many,  # it is a list
        "boxes": fmean(counts),  # that its slot has on a page
        "like_siblings": fmean(siblings),  # of its box, with the same path
        "like_siblings_vary": len(set(siblings)) - 1,  # how many different numbers of them the pages have
        "named": bool(excerpt.name),  # a label, a heading or a key names it
        "metadata": bool(rule.attribute or rule.json),  # it is not shown
        "own_text": rule.read == "own",  # the text of inner elements is left out
        "omits": rule.read == "unglossed" or bool(rule.omit),  # hidden parts, or figures, are
        "cut": cut.takes_a_part,  # it is part of a text
        "cut_line": cut.line is not None,  # a line
        "cut_fixed": bool(cut.starts or cut.trim),  # less fixed words
        "cut_split": bool(cut.split or cut.until or cut.after),  # at a separator
        "cut_at_space": cut.split == " ",  # that is a space
        "cut_number": bool(cut.shape),  # its number
    }
    return own | _at_place(page, excerpt.places[page], " ".join(excerpt.texts[page]), places[page])


def _at_place(page: AlignedPage, place: Place, text: str, places: Places) -> dict[str, float]:
    box, start, end = place
    pieces = page.first_pieces(start, end, _PIECES)
    outer, inner = box.outermost(), box.innermost()
    wrappers = outer.wrappers()
    tags = {each.tag for each in wrappers}
    size = page.size(start, end)
    lines: Counter[int] = Counter()
    for piece in pieces:
        lines[piece.line] += len(piece.text)
    parent = outer.parent or outer
    thing = thing_named(wrappers)
    parts = [page.own(child.start, child.end) for child in inner.children[:_PIECES]]
    all_pieces = page.view.pieces
    has_button = any(piece.box.tag == "button" for piece in pieces)
    are_in_paragraphs = [piece.box.tag in ("p", inner.tag) for piece in pieces]
    return (
        {
            "of_place": len(text) / (size or 1),  # its length beside all the text at its place
            "pieces": log1p(end - start),  # of text there
            "lines": log1p(len(lines)),  # that they stand on
            "paths": len({page.paths[piece.box.index] for piece in pieces}),  # kinds of element that they stand in
            "link_and_more": len({piece.box.linked for piece in pieces}) > 1,  # only some of them are links
            "control": has_button or is_action(text, _ACTION_START),  # such as "Add to basket"
            "prose": sum(n for n in lines.values() if n >= _LONG_LINE) / (lines.total() or 1),  # share in long lines
            "in_paragraphs": fmean(are_in_paragraphs or [0]),  # share of its pieces in those, or in the box itself
            "largest_part": max(parts, default=0) / (page.own(start, end) or 1),  # share of its text in one child
            "of_parent": size / (page.size(parent.start, parent.end) or 1),  # its share of the text around it
            "own_share": page.own_share(start, end),  # and of the page's own text
            "fixed": page.fixed(start, end),  # share of it that other pages have
            "linked": page.linked(start, end),  # share of it in links
            "whole": outer.parent is None or (start, end) == (0, len(all_pieces)),  # it is all of the page or record
            "h1": "h1" in tags,  # by its tag
            "heading": not tags.isdisjoint(HEADINGS),  # likewise
            "block": not tags.isdisjoint(BREAKING),  # it has lines to itself
            "cell": "td" in tags,  # by its tag
            "stressed": not tags.isdisjoint(("b", "strong")),  # likewise
            "time": "time" in tags,  # likewise
            "classed": any(each.classes for each in wrappers),  # it has a class
            "thing": bool(thing),  # its markup names a familiar thing, such as an author
            "title_thing": thing in ("title", "name"),  # or a title
            "body_thing": thing in ("body", "description", "summary"),  # or running text
            "is_title": start <= places.title < end,  # the likeliest title stands in it
            "starts_line": not start or not pieces or all_pieces[start - 1].line != pieces[0].line,  # by its place
            "ends_line": not pieces or end >= len(all_pieces) or all_pieces[end].line != pieces[-1].line,  # likewise
            "previous_shared": page.shared[start - 1] if start else UNKNOWN,  # a label may stand before it
        }
        | places.surroundings(box, start, end)
        | places.position(box, start, end)
    )


def with_rivals(excerpts: Sequence[Excerpt], features: Sequence[dict[str, float]]) -> list[dict[str, float]]:
    """Add to each excerpt's features how it stands among the others."""
    firsts = [next(iter(excerpt.texts.values()))[0] for excerpt in excerpts]
    echoes = Counter(firsts)
    prose = [own["prose"] * own["own_share"] for own in features]
    most_prose = max(prose, default=0) or 1
    return [
        own
        | {
            "echoes": echoes[first],  # excerpts that read the same
            "of_most_prose": share / most_prose,  # its running text beside the most that any has
        }
        for own, first, share in zip(features, firsts, prose, strict=True)
    ]
