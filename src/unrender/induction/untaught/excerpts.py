"""Values that need no label: the text of a slot, a part of it, or the texts of its like boxes as a list."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from unrender.induction.fields.offers import unplain_price_reading
from unrender.induction.untaught.cuts import propose_cuts
from unrender.layout import AlignedPage
from unrender.layout.selectors import BoxesByPage
from unrender.page.view import Box
from unrender.template.model import Rule
from unrender.template.reading.reader import Reader, take

NOT_BODY = "figure, aside, nav, footer, form, button, noscript"
"""What stands in an article's element without being part of its text."""

_MOST_ITEMS = 40
_LONGEST_ITEM = 200
"""More boxes, or longer ones, are records and no list of texts."""


class Place(NamedTuple):
    """The pieces from `start` up to `end`, and the box at which they are read."""

    box: Box
    start: int
    end: int

    @staticmethod
    def of(box: Box) -> "Place":
        return Place(box, box.start, box.end)


@dataclass(slots=True, eq=False)
class Excerpt:
    rule: Rule
    """For a slot's excerpt it has no locator yet."""
    texts: dict[AlignedPage, list[str]]
    """Of the pages on which it gives any."""
    places: dict[AlignedPage, Place]
    slot: BoxesByPage | None = None
    many: bool = False
    name: str = ""
    """Where the page gives one: a label, a heading or a key."""
    alternatives: tuple[Rule, ...] = ()
    """Rules for the pages on which the first finds nothing."""
    probability: float = 0.0

    @property
    def first_page(self) -> AlignedPage:
        """Of those on which it gives a text."""
        return next(iter(self.texts))

    @property
    def first_place(self) -> Place:
        return self.places[self.first_page]

    @property
    def usual_length(self) -> float:
        return median([len(texts[0]) for texts in self.texts.values()])


def excerpts_of(slot: BoxesByPage, readers: Mapping[AlignedPage, Reader], *, parts: bool) -> Iterator[Excerpt]:
    """With `parts`, also the lines of the slot's text, and what separators and fixed words leave of it."""
    places = {page: Place.of(boxes[0]) for page, boxes in slot.items()}
    shown = (page.view.text_of(place.box) for page, place in places.items())
    if price := unplain_price_reading([place.box.element for place in places.values()], shown):
        prices = {page: readers[page].read(price, place.box.element) for page, place in places.items()}
        yield Excerpt(price, prices, places, slot)
        return
    readings = [Rule()]
    if any(_has_mixed_text(place.box) for place in places.values()):
        readings.append(Rule(read="own"))
    if any(_has_hidden_text(page, place.box) for page, place in places.items()):
        readings.append(Rule(read="unglossed"))
    for reading in readings:
        raw = {page: _read(reading, page, place.box, readers[page]) for page, place in places.items()}
        cuts = list(propose_cuts(list(filter(None, raw.values())))) if parts else []
        for rule in reading, *(replace(reading, cut=cut) for cut in cuts):
            read = {page: take(rule, [text])[:1] for page, text in raw.items()}
            if texts := {page: found for page, found in read.items() if found}:
                yield Excerpt(rule, texts, places, slot)
    if _is_list_of_texts(slot):
        items = {page: [page.view.text_of(box).replace("\n", " ") for box in boxes] for page, boxes in slot.items()}
        spans = {page: Place(boxes[0], boxes[0].start, boxes[-1].end) for page, boxes in slot.items()}
        yield Excerpt(Rule(), items, spans, slot, many=True)


def _is_list_of_texts(slot: BoxesByPage) -> bool:
    sizes = (page.size(box.start, box.end) for page, boxes in slot.items() for box in boxes)
    return 1 < max(map(len, slot.values())) <= _MOST_ITEMS and max(sizes) <= _LONGEST_ITEM


def _read(reading: Rule, page: AlignedPage, box: Box, reader: Reader) -> str:
    """The view has most texts ready, but it does not know the lines of preformatted text."""
    if reading.read == "text" and box.tag != "pre" and box.element.select_one("pre") is None:
        return page.view.text_of(box)
    return reader.texts(reading, box.element)[0]


def _has_mixed_text(box: Box) -> bool:
    """Whether a box has both text of its own and elements with text."""
    in_children = sum(child.end - child.start for child in box.children)
    return 0 < in_children < box.end - box.start


def _has_hidden_text(page: AlignedPage, box: Box) -> bool:
    return not box.hidden and any(piece.box.hidden for piece in page.first_pieces(box.start, box.end, _MOST_ITEMS))


def distinct(excerpts: Iterator[Excerpt]) -> list[Excerpt]:
    """Of those that read the same at the same places, one with a name, or else a plain one, or else the first."""
    found: dict[object, Excerpt] = {}
    for excerpt in excerpts:
        end = next((place.end for page, place in excerpt.places.items() if page in excerpt.texts), None)
        key = end, tuple((page, *texts) for page, texts in excerpt.texts.items())
        kept = found.setdefault(key, excerpt)
        is_simpler = excerpt.rule.is_plain and (kept.rule.cut or kept.rule.read != "text")
        if (excerpt.name or is_simpler) and not kept.name:
            found[key] = excerpt
    return list(found.values())
