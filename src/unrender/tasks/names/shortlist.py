"""A page has thousands of sources. Each field looks only at a few dozen that have something to speak for them."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest, nsmallest

from unrender.induction.untaught.excerpts import Excerpt
from unrender.layout import AlignedPage
from unrender.page.text import fold
from unrender.tasks.discover.study import Study
from unrender.tasks.names.cues import OWN_CUES, Cues
from unrender.tasks.names.labelled import LabelledSources
from unrender.tasks.names.request import RESEMBLES, Wanted
from unrender.tasks.names.sources import ValueSource, first_texts, is_address, placed_sources, varies

_BY_CUES = 20
_FIXED_BY_CUES = 5
_BY_PLACE = 20
_BY_LOOKS = 10
_BY_SIZE = 8
"""So many sources of each sort are looked at for one field."""
_DISTANT_CUE = 0.5
"""What a cue counts that may speak of something larger than the value."""
_HEAD = 60
"""Texts read the same if so many of their first characters do."""
_MOST_ECHOES = 12


class Shortlists:
    def __init__(self, study: Study, wanted: Sequence[Wanted]) -> None:
        self.study = study
        self._all = placed_sources(study, with_columns=any(each.many for each in wanted))
        self._labelled = LabelledSources(study, wanted)
        self._varying = [source for source in self._all if varies(source.excerpt)]
        self._by_cue: dict[str, list[tuple[ValueSource, str]]] = defaultdict(list)
        for source in self._all:
            for sort, texts in zip(Cues._fields, source.cues, strict=True):
                for text in texts:
                    self._by_cue[text].append((source, sort))
        self._alike: dict[object, list[ValueSource]] = defaultdict(list)
        for source in self._varying:
            self._alike[_echo_key(source.excerpt)].append(source)

    def echoes(self, excerpt: Excerpt) -> list[ValueSource]:
        """The sources that read the same elsewhere on the page."""
        page = excerpt.first_page
        place = excerpt.name, _end(excerpt, page)
        alike = self._alike.get(_echo_key(excerpt), [])[:_MOST_ECHOES]
        return [each for each in alike if (each.excerpt.name, _end(each.excerpt, page)) != place]

    def of(self, wanted: Wanted) -> list[ValueSource]:
        """Those with the likest cues or labels, those nearest to the title, and those whose texts look right."""
        fitting = [source for source in self._varying if _may_hold(source, wanted)]
        found = [
            *self._by_cues(wanted),
            *nsmallest(_BY_PLACE, fitting, key=self._from_title),
            *nlargest(_BY_LOOKS, fitting, key=lambda source: (_looks_right(source, wanted), -self._from_title(source))),
        ]
        if wanted.kind in ("prose", "line"):
            found += nlargest(_BY_SIZE, fitting, key=_own_text)
        return [*dict.fromkeys(found), *self._labelled.of(wanted)]

    def _by_cues(self, wanted: Wanted) -> list[ValueSource]:
        scores: dict[ValueSource, float] = defaultdict(float)
        for text, sources in self._by_cue.items():
            if (score := wanted.score(text)) > RESEMBLES:
                for source, sort in sources:
                    scores[source] = max(scores[source], score if sort in OWN_CUES else score * _DISTANT_CUE)
        possible = [each for each in scores if wanted.many or not each.excerpt.many]
        chosen: list[ValueSource] = []
        for is_varying, count in (True, _BY_CUES), (False, _FIXED_BY_CUES):
            some = [each for each in possible if varies(each.excerpt) == is_varying]
            chosen += nlargest(count, some, key=lambda each: (scores[each], -self._from_title(each)))
        return chosen

    def _from_title(self, source: ValueSource) -> int:
        """In pieces of text. Metadata is as near as can be."""
        excerpt = source.excerpt
        return 0 if excerpt.name else abs(excerpt.first_place.start - self.study.places[excerpt.first_page].title)


def _echo_key(excerpt: Excerpt) -> tuple[str, ...]:
    return tuple(fold(text[:_HEAD]) for text in first_texts(excerpt))


def _end(excerpt: Excerpt, page: AlignedPage) -> int | None:
    return excerpt.places[page].end if page in excerpt.places else None


def _may_hold(source: ValueSource, wanted: Wanted) -> bool:
    excerpt = source.excerpt
    if excerpt.many and not wanted.many:
        return False
    if wanted.kind in ("url", "image"):
        return wanted.share_like(first_texts(excerpt)).within > 0 or is_address(excerpt)
    return not is_address(excerpt) and (not wanted.is_evident or wanted.share_like(first_texts(excerpt)).within > 0)


def _looks_right(source: ValueSource, wanted: Wanted) -> float:
    texts = first_texts(source.excerpt)
    return wanted.share_like(texts).whole + wanted.share_signed(texts) + wanted.share_known(texts)


def _own_text(source: ValueSource) -> float:
    """How much of the page's own text stands right in its element or in a child of that, as running text does."""
    page = source.excerpt.first_page
    box, start, end = source.excerpt.places[page]
    inner = box.innermost()
    pieces = page.view.pieces[start:end]
    return sum(page.own(each.index, each.index + 1) for each in pieces if inner in (each.box, each.box.parent))
