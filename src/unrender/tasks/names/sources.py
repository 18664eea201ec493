"""Where values may stand: in a slot of the pages, after a label, or in their metadata. Each field looks at a few."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest, nsmallest
from typing import NamedTuple

from unrender.induction.excerpts import Excerpt, Place
from unrender.induction.labels import LabelCandidate
from unrender.induction.names import labels_judged_alone
from unrender.induction.reaches import Reach, inner_boxes
from unrender.layout import AlignedPage
from unrender.layout.selectors import Found, scope_of
from unrender.layout.slots import slots_of, table_columns
from unrender.page.text import fold
from unrender.page.view import Box
from unrender.tasks.discover.pairs import judged_reaches
from unrender.tasks.discover.study import Study
from unrender.tasks.names.cues import OWN_CUES, Cues, cues_of
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.unseen import unseen_excerpts
from unrender.template.model import Rule

RESEMBLES = 0.2
"""A text that is more like a field's name than this may speak of the field."""

_POSSIBLE_LABEL = 0.002
_LABELS = 6
_REACHES = 4
_BY_CUES = 20
_BY_PLACE = 20
_BY_LOOKS = 10
_BY_SIZE = 8
"""So many sources of each sort are looked at for one field."""
_RAREST = 4
"""A slot has text on at least one of so many pages, and on twice as many if it has no class."""
_CROWD = 10
_FIRST_OF_CROWD = 2
"""Where a page has a crowd of boxes with one path, only the first few are values by their place alone."""
_LONGEST_FIXED = 60
_TEXTS = 4
_HEAD = 60
_MOST_ECHOES = 12


class Lead(NamedTuple):
    """A label that leads to a value."""

    label: LabelCandidate
    reach: float
    """The probability that the label's value is this one."""


@dataclass(eq=False)
class Source:
    excerpt: Excerpt
    """All the text there."""
    cues: Cues
    lead: Lead | None = None
    items: Sequence[Found] = ()
    """The ways to see it as a list of boxes."""


def first_texts(excerpt: Excerpt) -> list[str]:
    """Those of a few pages, by which the values' looks are judged."""
    return [texts[0] for texts, _ in zip(excerpt.texts.values(), range(_TEXTS), strict=False)]


def varies(excerpt: Excerpt) -> bool:
    first, *others = excerpt.texts.values()
    return not others or any(texts != first for texts in others)


class Sources:
    def __init__(self, study: Study, wanted: Sequence[Wanted]) -> None:
        self.study = study
        shown = [*_slots(study), *(_columns(study) if any(each.many for each in wanted) else ())]
        self._all = [*shown, *(Source(each, cues_of(each, study)) for each in unseen_excerpts(study))]
        self._varying = [source for source in self._all if varies(source.excerpt)]
        self._bearers: dict[str, list[tuple[Source, str]]] = defaultdict(list)
        for source in self._all:
            for channel, texts in zip(Cues._fields, source.cues, strict=True):
                for text in texts:
                    self._bearers[text].append((source, channel))
        self._alike: dict[object, list[Source]] = defaultdict(list)
        for source in self._varying:
            self._alike[_reading(source.excerpt)].append(source)
        self._labels = labels_judged_alone(
            study.layout, study.places, lambda name: any(each.score(name) > RESEMBLES for each in wanted)
        )
        self._after: dict[LabelCandidate, list[Source]] = {}

    def echoes(self, excerpt: Excerpt) -> list[Source]:
        """The sources that read the same elsewhere on the page."""
        page = next(iter(excerpt.texts))
        alike = self._alike.get(_reading(excerpt), [])[:_MOST_ECHOES]
        return [
            each
            for each in alike
            if each.excerpt.name != excerpt.name or _end(each.excerpt, page) != _end(excerpt, page)
        ]

    def of(self, wanted: Wanted) -> list[Source]:
        """Those with the likest cues or labels, those nearest to the title, and those whose texts look right."""
        fitting = [source for source in self._varying if _may_hold(source, wanted)]
        found = [
            *self._by_cues(wanted),
            *nsmallest(_BY_PLACE, fitting, key=self._from_title),
            *nlargest(_BY_LOOKS, fitting, key=lambda source: (_looks_right(source, wanted), -self._from_title(source))),
            *nlargest(_BY_SIZE if wanted.kind in ("prose", "line") else 0, fitting, key=_own_text),
        ]
        return [*dict.fromkeys(found), *self._by_labels(wanted)]

    def _by_cues(self, wanted: Wanted) -> list[Source]:
        scores: dict[Source, float] = defaultdict(float)
        for text, bearers in self._bearers.items():
            if (score := wanted.score(text)) > RESEMBLES:
                for source, channel in bearers:
                    scores[source] = max(scores[source], score if channel in OWN_CUES else score / 2)
        possible = [each for each in scores if wanted.many or not each.excerpt.many]
        chosen: list[Source] = []
        for is_varying, count in (True, _BY_CUES), (False, _BY_CUES // 4):
            some = [each for each in possible if varies(each.excerpt) == is_varying]
            chosen += nlargest(count, some, key=lambda each: (scores[each], -self._from_title(each)))
        return chosen

    def _by_labels(self, wanted: Wanted) -> list[Source]:
        alike = [
            each for each in self._labels if each.probability > _POSSIBLE_LABEL and wanted.score(each.name) > RESEMBLES
        ]
        labels = nlargest(_LABELS, alike, key=lambda label: wanted.score(label.name) ** 4 * label.probability)
        new = [label for label in labels if label not in self._after]
        for label, reaches in judged_reaches(new, self.study, len(self.study.pages)).items():
            likeliest = nlargest(_REACHES, reaches, key=lambda reach: reach.probability)
            self._after[label] = [_after_label(label, reach, self.study) for reach in likeliest]
        return [source for label in labels for source in self._after[label]]

    def _from_title(self, source: Source) -> int:
        """In pieces of text. Metadata is as near as can be."""
        page = next(iter(source.excerpt.texts))
        return 0 if source.excerpt.name else abs(source.excerpt.places[page].start - self.study.places[page].title)


def _reading(excerpt: Excerpt) -> tuple[str, ...]:
    return tuple(fold(text[:_HEAD]) for text in first_texts(excerpt))


def _end(excerpt: Excerpt, page: AlignedPage) -> int | None:
    return excerpt.places[page].end if page in excerpt.places else None


def _may_hold(source: Source, wanted: Wanted) -> bool:
    excerpt = source.excerpt
    if excerpt.many and not wanted.many:
        return False
    is_address = excerpt.rule.attribute in ("href", "src")
    if wanted.kind in ("url", "image"):
        return wanted.share_like(first_texts(excerpt)).within > 0 or is_address
    return not is_address and (wanted.kind not in _EVIDENT_KINDS or wanted.share_like(first_texts(excerpt)).within > 0)


_EVIDENT_KINDS = ("date", "year", "time", "money", "number", "count", "rating", "measure", "phone", "email", "prose")
"""A text that has no cue must hold such a value to be one."""


def _looks_right(source: Source, wanted: Wanted) -> float:
    texts = first_texts(source.excerpt)
    return wanted.share_like(texts).whole + wanted.share_signed(texts) + wanted.share_known(texts)


def _own_text(source: Source) -> float:
    """In its own element and that one's children, as running text is."""
    page = next(iter(source.excerpt.texts))
    box, start, end = source.excerpt.places[page]
    inner = box.innermost()
    pieces = page.view.pieces[start:end]
    return sum(page.own(each.index, each.index + 1) for each in pieces if inner in (each.box, each.box.parent))


def _slots(study: Study) -> Iterator[Source]:
    pages = len(study.pages)
    for slot in slots_of(study.pages, max(pages // _RAREST, 1)):
        page, (box, *_) = next(iter(slot.items()))
        is_rare = 2 * len(slot) < pages and not box.classes
        if is_rare or box.tag in ("html", "head", "body") or all(_is_in_crowd(*each) for each in slot.items()):
            continue
        is_own = any(page.own(boxes[0].start, boxes[-1].end) for page, boxes in slot.items())
        if is_own or page.size(box.start, box.end) <= _LONGEST_FIXED:
            yield _at_slot(slot, study)


def _columns(study: Study) -> Iterator[Source]:
    return (_at_slot(slot, study) for slot in table_columns(study.pages) if 2 * len(slot) >= len(study.pages))


def _at_slot(slot: Found, study: Study) -> Source:
    places = {page: Place(boxes[0], boxes[0].start, boxes[0].end) for page, boxes in slot.items()}
    texts = {page: [page.view.text_of(place.box)] for page, place in places.items()}
    excerpt = Excerpt(Rule(), texts, places, slot)
    return Source(excerpt, cues_of(excerpt, study), items=[slot])


def _is_in_crowd(page: AlignedPage, boxes: list[Box]) -> bool:
    """The cells of one record are no crowd, however many they are."""
    index = boxes[0].index
    is_many = page.path_uses[page.paths[index]] > _CROWD and page.path_ranks[index] >= _FIRST_OF_CROWD
    return is_many and scope_of(page) is None


def _after_label(label: LabelCandidate, reach: Reach, study: Study) -> Source:
    excerpt = Excerpt(reach.reading, {}, {})
    by_path: dict[int, Found] = defaultdict(dict)
    for span, text in zip(reach.spans, reach.texts, strict=True):
        if not (span and text):
            continue
        page, start, end = span.occurrence.page, span.start, span.end
        holders = page.view.pieces[start].box.lineage() if start < end else ()
        box = next((each for each in holders if each.end >= end), span.occurrence.box)
        excerpt.texts[page], excerpt.places[page] = [text], Place(box, start, end)
        if reach.reading.is_plain and not reach.reading.find:
            alone = box.outermost().wrappers() if (box.start, box.end) == (start, end) else []
            for inner in sorted(inner_boxes(span) or alone, key=lambda each: each.index):
                by_path[page.paths[inner.index]].setdefault(page, []).append(inner)
    return Source(excerpt, cues_of(excerpt, study), Lead(label, reach.probability), list(by_path.values()))
