"""The ways to read a field's value at a source: all its text, a part of it, or a list."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from unrender.induction.excerpts import Excerpt, Place, excerpts_of
from unrender.layout import AlignedPage
from unrender.layout.selectors import Found
from unrender.tasks.discover.study import Study
from unrender.tasks.names.cues import Cues
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.sources import Lead, Source, Sources, varies
from unrender.template import cuts
from unrender.template.model import Cut, Rule
from unrender.values.looks import PARTS, pattern_of

_MOST_ITEMS = 300
_LONGEST_TO_CUT = 300
_SEPARATORS = ("\n", ",", "、", "/", "|", ";", "・", "·")


@dataclass(eq=False)
class Candidate:
    excerpt: Excerpt
    cues: Cues
    leads: list[Lead]


class Proposer:
    """Fields share sources, so what is read at each is remembered."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._texts = cache(lambda source: list(_texts(source, sources.study)))
        self._parts = cache(lambda source, kind: list(_parts(source.excerpt, kind)))
        self._lists = cache(lambda source: list(_lists(source)))

    def candidates(self, wanted: Wanted) -> list[Candidate]:
        """Those that read the same at the same place are one."""
        found: dict[object, Candidate] = {}
        for source in self.sources.of(wanted):
            excerpts = [*self._texts(source), *(self._lists(source) if wanted.many else ())]
            excerpts += [part for kind in PARTS.get(wanted.kind, ()) for part in self._parts(source, kind)]
            for excerpt in excerpts:
                if wanted.many or not excerpt.many:
                    candidate = found.setdefault(_identity(excerpt), Candidate(excerpt, source.cues, []))
                    candidate.leads += filter(None, [source.lead])
        return list(found.values())


def _identity(excerpt: Excerpt) -> object:
    page = next(iter(excerpt.texts))
    return excerpt.name, excerpt.places[page].end, *((page, *texts) for page, texts in excerpt.texts.items())


def _texts(source: Source, study: Study) -> Iterator[Excerpt]:
    whole = source.excerpt
    if whole.slot is None or whole.rule.attribute:
        yield whole
        return
    firsts = {page: boxes[:1] for page, boxes in whole.slot.items()}
    for excerpt in excerpts_of(firsts, study.readers, parts=varies(whole) and whole.usual_length <= _LONGEST_TO_CUT):
        yield replace(excerpt, slot=whole.slot)


def _parts(whole: Excerpt, kind: str) -> Iterator[Excerpt]:
    """The first stretch of each text that looks like a value of the kind, if most texts have one."""
    short = {page: texts[0] for page, texts in whole.texts.items() if len(texts[0]) <= _LONGEST_TO_CUT}
    parts = {page: [match[0]] for page, text in short.items() if (match := pattern_of(kind).search(text))}
    if 2 * len(parts) > len(whole.texts) and not whole.many:
        yield replace(whole, rule=_with_cut(whole.rule, Cut(shape=kind)), texts=parts)


def _with_cut(rule: Rule, cut: Cut) -> Rule:
    """It only describes the candidate to the judge. The rules of the template are learned afterwards."""
    return Rule(attribute=rule.attribute, json=rule.json, cut=cut)


def _lists(source: Source) -> Iterator[Excerpt]:
    for slot in source.items:
        if 1 < max(map(len, slot.values())) <= _MOST_ITEMS:
            yield _boxes_as_list(slot)
    whole = source.excerpt
    if whole.many or (whole.usual_length > _LONGEST_TO_CUT and not source.lead):
        return
    for separator in (*_SEPARATORS, " ") if source.lead else _SEPARATORS:
        texts = {page: _with_lines(whole, page) for page in whole.texts}
        cut = Cut(split=separator)
        items = {page: found for page, text in texts.items() if (found := cuts.apply(cut, text))}
        if any(len(found) > 1 for found in items.values()):
            yield replace(whole, rule=_with_cut(whole.rule, cut), texts=items, many=True)


def _boxes_as_list(slot: Found) -> Excerpt:
    places = {page: Place(boxes[0], boxes[0].start, boxes[-1].end) for page, boxes in slot.items()}
    items = {page: [page.view.text_of(box).replace("\n", " ") for box in boxes] for page, boxes in slot.items()}
    return Excerpt(Rule(), items, places, slot, many=True)


def _with_lines(excerpt: Excerpt, page: AlignedPage) -> str:
    """The excerpt's text with its line breaks, where it is all the text at its place."""
    (text, *_), (_, start, end) = excerpt.texts[page], excerpt.places[page]
    lines = page.view.text(start, end)
    return lines if len(lines) == len(text) else text
