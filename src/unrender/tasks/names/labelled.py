"""The sources that stand after a label which is like a field's name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from heapq import nlargest

from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.induction.untaught.label_judging import labels_judged_alone
from unrender.induction.untaught.labels import LabelCandidate
from unrender.induction.untaught.reaches import Reach, inner_boxes
from unrender.layout.selectors import BoxesByPage
from unrender.tasks.discover.pairs import judged_reaches
from unrender.tasks.discover.study import Study
from unrender.tasks.names.cues import cues_of
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.sources import Lead, ValueSource
from unrender.tasks.names.stretches import box_around
from unrender.values.names import words

_POSSIBLE_LABEL = 0.002
"""A text that is like the name is followed even if it hardly looks like a label."""
_LABELS = 6
_REACHES = 4
"""So many labels are followed for one field, each in so many ways."""
_NAME_OVER_LOOKS = 4
"""The power of a label's likeness to the name, beside its probability of being a label at all."""


class LabelledSources:
    def __init__(self, study: Study, wanted: Sequence[Wanted]) -> None:
        self.study = study
        labels = labels_judged_alone(
            study.layout, study.places, lambda name: any(each.resembles(name) for each in wanted)
        )
        self._labels = [label for label in labels if label.probability > _POSSIBLE_LABEL]
        self._namesakes: dict[object, list[LabelCandidate]] = defaultdict(list)
        for label in sorted(labels, key=lambda label: -label.probability):
            self._namesakes[words(label.name), label.form.kind].append(label)
        self._after = cache(self._sources_after)

    def of(self, wanted: Wanted) -> list[ValueSource]:
        def promise(label: LabelCandidate) -> float:
            return wanted.score(label.name) ** _NAME_OVER_LOOKS * label.probability

        alike = [label for label in self._labels if wanted.resembles(label.name)]
        return [source for label in nlargest(_LABELS, alike, key=promise) for source in self._after(label)]

    def _sources_after(self, label: LabelCandidate) -> list[ValueSource]:
        whole = self._with_namesakes(label)
        reaches = judged_reaches([whole], self.study, len(self.study.pages))[whole]
        likeliest = nlargest(_REACHES, reaches, key=lambda reach: reach.probability)
        return [_after_label(whole, reach, self.study) for reach in likeliest]

    def _with_namesakes(self, label: LabelCandidate) -> LabelCandidate:
        """The label, standing also where other pages have it in the plural or at another place."""
        pages = dict(label.pages)
        for other in self._namesakes[words(label.name), label.form.kind]:
            if 2 * other.probability > label.probability and pages.keys().isdisjoint(other.pages):
                pages |= other.pages
        return replace(label, pages={page: pages[page] for page in self.study.pages if page in pages})


def _after_label(label: LabelCandidate, reach: Reach, study: Study) -> ValueSource:
    excerpt = Excerpt(reach.reading, {}, {})
    by_path: dict[int, BoxesByPage] = defaultdict(dict)
    for span, text in reach.values:
        page, start, end = span.occurrence.page, span.start, span.end
        box = box_around(page, start, end) if start < end else span.occurrence.box
        excerpt.texts[page], excerpt.places[page] = [text], Place(box, start, end)
        if reach.is_whole:
            only_item = box.outermost().wrappers() if (box.start, box.end) == (start, end) else []
            for inner in sorted(inner_boxes(span) or only_item, key=lambda each: each.index):
                by_path[page.paths[inner.index]].setdefault(page, []).append(inner)
    lead = Lead(label, reach.probability, excerpt.texts)
    return ValueSource(excerpt, cues_of(excerpt, study), lead, list(by_path.values()))
