"""The ways to read a field's value at a source: all its text, a part of it, or a list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from unrender.induction.untaught.cuts import propose_cuts
from unrender.induction.untaught.excerpts import Excerpt, Place, excerpts_of
from unrender.layout import AlignedPage
from unrender.layout.selectors import BoxesByPage
from unrender.page.text import has_word
from unrender.page.view import Box
from unrender.tasks.discover.study import Study
from unrender.tasks.names.cues import PAGES, Cues, cues_of
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.shortlist import Shortlists
from unrender.tasks.names.sources import Lead, ValueSource, varies
from unrender.tasks.names.stretches import Stretch, stretches_of
from unrender.template.model import Cut, Rule
from unrender.template.reading import cuts
from unrender.template.reading.reader import LINKS
from unrender.values.looks import PARTS, pattern_of

_FIRST_PIECES = 2
_MOST_PIECES = 12
"""The first pieces of a text of no more than so many are candidates by themselves."""
_MOST_ITEMS = 300
_ITEM_TAGS = ("a", "li", "p")
_MOST_INNER_BOXES = 1000
_LONGEST_TO_CUT = 300
_SEPARATORS = ("\n", ",", "、", "/", "|", ";", "・", " · ", "›", ">")


@dataclass(eq=False)
class PlacedReading:
    """One way to read a source, narrowed to just the places where its texts stand."""

    excerpt: Excerpt
    stretches: list[Stretch]
    """On its first few pages."""
    cues: Cues


class NamedCandidate(NamedTuple):
    reading: PlacedReading
    leads: list[Lead]
    """Of the labels whose value it is, or is part of."""

    @property
    def excerpt(self) -> Excerpt:
        return self.reading.excerpt


class NamedProposer:
    """Fields share sources, so what is read at each is remembered."""

    def __init__(self, shortlists: Shortlists) -> None:
        self.shortlists = shortlists
        self._readings: dict[object, PlacedReading] = {}
        self._texts = cache(lambda source: self._placed(_texts(source, shortlists.study)))
        self._parts = cache(lambda source, kind: self._placed(_parts(source.excerpt, kind)))
        self._paragraphs = cache(lambda source: self._placed(_paragraphs(source, shortlists.study)))
        self._lists = cache(lambda source: self._placed(_lists(source, shortlists.study)))

    def candidates(self, wanted: Wanted) -> list[NamedCandidate]:
        found: dict[PlacedReading, list[Lead]] = {}
        kinds = dict.fromkeys(part for kind in wanted.kinds for part in PARTS.get(kind, ()))
        for source in self.shortlists.of(wanted):
            readings = list(self._texts(source))
            if wanted.many:
                readings += self._lists(source)
            elif wanted.kind == "prose":
                readings += self._paragraphs(source)
            for kind in kinds:
                readings += self._parts(source, kind)
            leads = [source.lead] if source.lead else []
            for reading in readings:
                if wanted.many or not reading.excerpt.many:
                    found.setdefault(reading, []).extend(leads)
        return [NamedCandidate(*each) for each in found.items()]

    def _placed(self, excerpts: Iterable[Excerpt]) -> list[PlacedReading]:
        """Excerpts that read the same at the same place are one reading, whichever source they are from."""
        found = []
        for excerpt in excerpts:
            stretches = stretches_of(excerpt)
            _, start, end = next(iter(stretches.values())).place
            key = excerpt.name, start, end, *((page, *texts) for page, texts in excerpt.texts.items())
            if key not in self._readings:
                placed = replace(excerpt, places={page: each.place for page, each in stretches.items()})
                some = list(stretches.values())[:PAGES]
                self._readings[key] = PlacedReading(placed, some, cues_of(placed, self.shortlists.study, some))
            found.append(self._readings[key])
        return found


def _texts(source: ValueSource, study: Study) -> Iterator[Excerpt]:
    """The whole text and, if it is short and varies, its parts."""
    whole = source.excerpt
    may_be_cut = varies(whole) and whole.usual_length <= _LONGEST_TO_CUT
    if whole.slot and not whole.rule.attribute:
        firsts = {page: boxes[:1] for page, boxes in whole.slot.items()}
        yield from excerpts_of(firsts, study.readers, parts=may_be_cut)
    else:
        yield whole
        if may_be_cut and (source.lead or whole.name == "title"):  # other metadata is one value as it stands
            yield from _cut(whole)
    if may_be_cut and not (whole.name or whole.rule.attribute):
        yield from _pieces(whole)


def _cut(whole: Excerpt) -> Iterator[Excerpt]:
    texts = {page: _with_lines(whole, page) for page in whole.texts}
    for cut in propose_cuts(list(texts.values())):
        if parts := {page: found for page, text in texts.items() if (found := cuts.apply(cut, text))}:
            yield replace(whole, rule=_with_cut(whole.rule, cut), texts=parts)


def _pieces(whole: Excerpt) -> Iterator[Excerpt]:
    """The first few pieces of a text that not all pages have."""
    own = {
        page: [piece for piece in page.view.pieces[start:end] if page.shared[piece.index] < 1 and has_word(piece.text)]
        for page, (_, start, end) in whole.places.items()
        if end - start <= _MOST_PIECES
    }
    for number in range(_FIRST_PIECES):
        pieces = {page: each[number] for page, each in own.items() if number < len(each)}
        if 2 * len(pieces) > len(whole.texts):
            places = {page: Place(piece.box, piece.index, piece.index + 1) for page, piece in pieces.items()}
            yield Excerpt(Rule(), {page: [piece.text] for page, piece in pieces.items()}, places)


def _parts(whole: Excerpt, kind: str) -> Iterator[Excerpt]:
    """The first stretch of each text that looks like a value of the kind, if most texts have one."""
    short = {page: texts[0] for page, texts in whole.texts.items() if len(texts[0]) <= _LONGEST_TO_CUT}
    parts = {page: [match[0]] for page, text in short.items() if (match := pattern_of(kind).search(text))}
    if 2 * len(parts) > len(whole.texts) and not (whole.many or whole.rule.attribute in LINKS):
        yield replace(whole, rule=_with_cut(whole.rule, Cut(shape=kind)), texts=parts)


def _with_cut(rule: Rule, cut: Cut) -> Rule:
    """It only describes the candidate to the judge. The rules of the template are learned afterwards."""
    return Rule(attribute=rule.attribute, json=rule.json, cut=cut)


def _lists(source: ValueSource, study: Study) -> Iterator[Excerpt]:
    """By elements, and by separators. Mere signs are no items, even in an element or on a line of their own."""
    yield from _boxed_lists(source, study)
    whole = source.excerpt
    if whole.many or (whole.usual_length > _LONGEST_TO_CUT and not source.lead):
        return
    texts = {page: _with_lines(whole, page) for page in whole.texts}
    for separator in _SEPARATORS:
        cut = Cut(split=separator)
        parts = {page: list(filter(has_word, cuts.apply(cut, text))) for page, text in texts.items()}
        items = {page: found for page, found in parts.items() if found}
        if any(len(found) > 1 for found in items.values()):
            yield replace(whole, rule=_with_cut(whole.rule, cut), texts=items, many=True)


def _boxed_lists(source: ValueSource, study: Study) -> Iterator[Excerpt]:
    for slot in *source.items, *_inner_items(source.excerpt):
        if 1 < max(map(len, slot.values())) <= _MOST_ITEMS:
            worded = {page: [box for box in boxes if has_word(page.view.text_of(box))] for page, boxes in slot.items()}
            if items := {page: boxes for page, boxes in worded.items() if boxes}:
                yield _boxes_as_list(items, study)


def _paragraphs(source: ValueSource, study: Study) -> Iterator[Excerpt]:
    """As one text, without the figures and advertisements between them."""
    for each in _boxed_lists(source, study):
        if not all(boxes[0].linked for boxes in (each.slot or {}).values()):
            yield replace(each, texts={page: ["\n".join(texts)] for page, texts in each.texts.items()}, many=False)


def _inner_items(whole: Excerpt) -> list[BoxesByPage]:
    """The links, the list items and the paragraphs that stand in a text, whatever their classes."""
    by_tag: dict[str, BoxesByPage] = defaultdict(dict)
    for page, (box, start, end) in whole.places.items():
        reached = dict.fromkeys(_ITEM_TAGS, start)  # so that no item stands in an earlier one
        for inner in page.view.boxes[box.index + 1 : box.index + _MOST_INNER_BOXES]:
            if inner.start >= end:
                break
            if inner.tag in reached and reached[inner.tag] <= inner.start < inner.end <= end:
                reached[inner.tag] = inner.end
                by_tag[inner.tag].setdefault(page, []).append(inner)
    return list(by_tag.values())


def _boxes_as_list(slot: BoxesByPage, study: Study) -> Excerpt:
    places = {page: Place(boxes[0], boxes[0].start, boxes[-1].end) for page, boxes in slot.items()}
    items = {page: [_unglossed(page, box, study) for box in boxes] for page, boxes in slot.items()}
    return Excerpt(Rule(), items, places, slot, many=True)


def _unglossed(page: AlignedPage, box: Box, study: Study) -> str:
    """On one line."""
    has_ruby = any(piece.box.tag == "rt" for piece in page.view.pieces[box.start : box.end])
    text = study.readers[page].value(Rule(read="unglossed"), box.element) if has_ruby else None
    return text or page.view.text_of(box).replace("\n", " ")


def _with_lines(excerpt: Excerpt, page: AlignedPage) -> str:
    """The excerpt's text with its line breaks, where it is all the text at its place."""
    (text, *_), (_, start, end) = excerpt.texts[page], excerpt.places[page]
    lines = page.view.text(start, end)
    return lines if len(lines) == len(text) else text
