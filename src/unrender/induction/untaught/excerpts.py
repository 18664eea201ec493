"""Values that need no label: the text of a slot, a part of it, or the texts of its like boxes as a list."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os.path import commonprefix
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from unrender.induction.fields.offers import unplain_price_reading
from unrender.layout import AlignedPage
from unrender.layout.selectors import BoxesByPage
from unrender.page.view import Box
from unrender.template.model import Cut, Rule
from unrender.template.reader import Reader, take

NOT_BODY = "figure, aside, nav, footer, form, button, noscript"
"""What stands in an article's element without being part of its text."""

_LONGEST_CUT = 300
_MOST_LINES = 4
_MOST_ITEMS = 40
_LONGEST_ITEM = 200
_SEPARATORS = (" - ", " – ", " | ", "｜", " / ", "/", " · ", "・", ", ", "、", ": ", " ")
_BRACKETS = ("()", "（）", "[]")
_NUMBER = re.compile(r"\d++(?:[.,]\d++)*+")
_TOKENS = re.compile(r"\d++(?:[.,]\d++)*+|[A-Za-zÀ-ɏЀ-ӿ]++|.").findall


class Place(NamedTuple):
    box: Box
    start: int
    end: int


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
    def usual_length(self) -> float:
        return median([len(texts[0]) for texts in self.texts.values()])


def excerpts_of(slot: BoxesByPage, readers: Mapping[AlignedPage, Reader], *, parts: bool) -> Iterator[Excerpt]:
    """With `parts`, also the lines of the slot's text, and what separators and fixed words leave of it."""
    places = {page: Place(boxes[0], boxes[0].start, boxes[0].end) for page, boxes in slot.items()}
    shown = (page.view.text_of(place.box) for page, place in places.items())
    if price := unplain_price_reading([place.box.element for place in places.values()], shown):
        prices = {page: readers[page].read(price, place.box.element) for page, place in places.items()}
        yield Excerpt(price, prices, places, slot)
        return
    readings = [Rule()]
    if any(_has_own_text(page, place.box) for page, place in places.items()):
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
    lengths = [len(boxes) for boxes in slot.values()]
    if 1 < max(lengths) <= _MOST_ITEMS and all(
        page.size(box.start, box.end) <= _LONGEST_ITEM for page, boxes in slot.items() for box in boxes
    ):
        items = {page: [page.view.text_of(box).replace("\n", " ") for box in boxes] for page, boxes in slot.items()}
        spans = {page: Place(boxes[0], boxes[0].start, boxes[-1].end) for page, boxes in slot.items()}
        yield Excerpt(Rule(), items, spans, slot, many=True)


def _read(reading: Rule, page: AlignedPage, box: Box, reader: Reader) -> str:
    """The view has most texts ready, but it does not know the lines of preformatted text."""
    if reading.read == "text" and box.tag != "pre" and box.element.select_one("pre") is None:
        return page.view.text_of(box)
    return reader.texts(reading, box.element)[0]


def _has_own_text(page: AlignedPage, box: Box) -> bool:
    """Whether a box has both text of its own and elements with text."""
    in_children = sum(child.end - child.start for child in box.children)
    return 0 < in_children < box.end - box.start


def _has_hidden_text(page: AlignedPage, box: Box) -> bool:
    return not box.hidden and any(piece.box.hidden for piece in page.view.pieces[box.start : box.end][:_MOST_ITEMS])


def propose_cuts(texts: Sequence[str]) -> Iterator[Cut]:
    """Cuts that most of the texts allow."""
    if not texts:
        return
    lines = min(text.count("\n") + 1 for text in sorted(texts, key=lambda text: text.count("\n"))[len(texts) // 4 :])
    if 1 < lines <= 2 * _MOST_LINES:
        for line in [*range(min(lines, _MOST_LINES)), -1]:
            yield Cut(line=line)
            split = [text.split("\n") for text in texts if text.count("\n") >= max(line, 0)]
            yield from (replace(cut, line=line) for cut in _within_line([each[line] for each in split]))
    else:
        yield from _within_line(texts)


def _within_line(texts: Sequence[str]) -> Iterator[Cut]:
    if len(set(texts)) < 2 or min(map(len, texts)) > _LONGEST_CUT:
        return

    def most_have(part: str) -> bool:
        return 4 * sum(part in text for text in texts) >= 3 * len(texts)

    tokens = [_TOKENS(text[:_LONGEST_CUT]) for text in texts]
    prefix = _without_digits(commonprefix(tokens))  # noqa: RUF071
    suffix = _without_digits(commonprefix([_TOKENS(text[-_LONGEST_CUT:])[::-1] for text in texts]))[::-1]  # noqa: RUF071
    start, end = "".join(prefix).strip(), "".join(suffix).strip()
    if start or end:
        yield Cut(starts=start, trim=end)
    if start and end:
        yield from (Cut(starts=start), Cut(trim=end))
    around_numbers = Counter(_NUMBER.sub("", text) for text in texts)
    if all(len(_NUMBER.findall(text)) == 1 for text in texts) and 3 * len(around_numbers) <= len(texts) + 2:
        yield Cut(shape="9")
    for opener, closer in map(tuple, _BRACKETS):
        if most_have(opener):
            yield from (Cut(starts=start, until=opener), Cut(after=opener, before=closer))
    for separator in _SEPARATORS:
        counts = Counter(text.count(separator) for text in texts)
        usual, times = counts.most_common(1)[0]
        if 0 < usual < _MOST_LINES and 4 * times >= 3 * len(texts):
            yield from (Cut(starts=start, trim=end, split=separator, item=item) for item in range(usual + 1))
        elif separator != " " and most_have(separator):
            yield from (Cut(starts=start, until=separator), Cut(after=separator, trim=end))


def _without_digits(tokens: Sequence[str]) -> list[str]:
    """Up to the first number: a year that the sample shares is still part of the value."""
    return list(tokens[: next((at for at, token in enumerate(tokens) if token[0].isdigit()), len(tokens))])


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
