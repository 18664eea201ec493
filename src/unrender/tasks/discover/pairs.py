"""The values that the pages name: the labels that the judges accept, each with its likeliest reach."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, permutations
from math import prod
from statistics import fmean

from unrender.induction.features.reaches import reach_features
from unrender.induction.judge import JUDGES, as_rivals
from unrender.induction.untaught.labels import Form, LabelCandidate
from unrender.induction.untaught.reaches import EXTENTS, PAGES, Reach, Span, propose_reaches
from unrender.layout import AlignedPage
from unrender.tasks.discover.study import Study
from unrender.template.model import Extent

LIKELY = 0.45
"""A label that is likelier than this is kept. F1 is the greatest where that bound is half of F1 itself."""

Where = tuple[AlignedPage, int]
"""A page, and the number of a piece of it."""
_LabelsByPiece = dict[Where, LabelCandidate]


@dataclass(eq=False)
class Pair:
    label: LabelCandidate
    reach: Reach
    extent: Extent

    @property
    def confidence(self) -> float:
        return self.label.probability * self.reach.probability

    @property
    def spans(self) -> list[Span]:
        return [span for span, _ in self.reach.values]

    @property
    def pieces(self) -> dict[AlignedPage, range]:
        """The label's and the value's."""
        return {
            span.occurrence.page: range(min(span.start, span.occurrence.start), max(span.end, span.occurrence.end))
            for span in self.spans
        }


def judged_reaches(
    labels: Sequence[LabelCandidate], study: Study, pages: int = PAGES
) -> dict[LabelCandidate, list[Reach]]:
    """The reaches of each label, with their probabilities among themselves."""
    reaches = {label: propose_reaches(label, study.readers, pages) for label in labels}
    features = [own for label, each in reaches.items() if each for own in reach_features(label, each)]
    probabilities = iter(JUDGES["reach"].probabilities(features))
    for rivals in reaches.values():
        for reach, probability in zip(rivals, as_rivals(list(islice(probabilities, len(rivals)))), strict=True):
            reach.probability = probability
    return reaches


def pairs_of(labels: Sequence[LabelCandidate], study: Study) -> list[Pair]:
    """Each label that has any value, with the reach that suits it and the others of its form."""
    reaches = judged_reaches(labels, study)
    label_at = _by_piece(labels)
    # The labels of one form are mostly read alike, so each extent gathers what all of them give to it.
    support: dict[tuple[Form, Extent], float] = defaultdict(float)
    for label, rivals in reaches.items():
        for reach in rivals:
            reach.probability *= prod(1 - other.probability for other in _run_into(reach, label_at) - {label})
            for extent in reach.extents:
                support[label.form, extent] += reach.probability

    def merit(pair: Pair) -> float:
        """The support is rounded, so that of extents with nearly the same the earlier wins."""
        return pair.reach.probability * round(support[pair.label.form, pair.extent], 1)

    return [max(_choices(label, rivals), key=merit) for label, rivals in reaches.items() if rivals]


def _choices(label: LabelCandidate, reaches: list[Reach]) -> Iterator[Pair]:
    return (Pair(label, reach, extent) for reach in reaches for extent in EXTENTS if extent in reach.extents)


def _run_into(reach: Reach, label_at: _LabelsByPiece) -> set[LabelCandidate]:
    """The labels that stand in most of its values, after their start. Such a reach is right only if they are none."""
    starts = {(span.occurrence.page, span.start) for span in reach.spans if span}
    labelled = [where for where in _value_pieces(reach) if where in label_at]
    if not starts.isdisjoint(labelled):
        return set()
    pages = Counter(label for _, label in _labels_in(labelled, label_at))
    return {label for label, count in pages.items() if 2 * count > len(starts)}


def accepted_pairs(labels: Sequence[LabelCandidate], study: Study) -> list[Pair]:
    """The likeliest first. A text is one label at most, and no label is part of another's value."""
    likely = _with_whole_names(_likely(labels))
    pairs = _without_headings(_without_blanks(pairs_of(likely, study), likely))
    accepted = _Accepted()
    for pair in sorted(pairs, key=lambda pair: (_is_unit(pair), -pair.label.probability)):
        if accepted.has_room_for(pair):
            accepted.add(pair)
    return accepted.pairs


class _Accepted:
    """The pairs so far, and the pieces that their labels and their values take."""

    def __init__(self) -> None:
        self.pairs: list[Pair] = []
        self._labels: dict[Where, list[tuple[range, Form]]] = defaultdict(list)
        self._values: dict[Where, Form] = {}

    def add(self, pair: Pair) -> None:
        self.pairs.append(pair)
        self._values |= dict.fromkeys(_value_pieces(pair.reach), pair.label.form)
        for where, characters in _label_pieces(pair.label):
            self._labels[where].append((characters, pair.label.form))

    def has_room_for(self, pair: Pair) -> bool:
        """Labels of one form never rule each other out: if one reaches too far, the next is a label all the same."""
        form = pair.label.form
        clashing_pages = set()
        for where, own in _label_pieces(pair.label):
            if any(own.start < other.stop and other.start < own.stop for other, _ in self._labels[where]):
                return False
            if self._values.get(where, form) != form:
                clashing_pages.add(where[0])
        for where in _value_pieces(pair.reach):
            if any(other != form for _, other in self._labels[where]):
                clashing_pages.add(where[0])
        return 2 * len(clashing_pages) <= len(pair.spans)


def _likely(labels: Sequence[LabelCandidate]) -> list[LabelCandidate]:
    """The headers of one row are labels together, so one that is doubtful counts if they are likely on average."""
    rows: dict[object, list[LabelCandidate]] = defaultdict(list)
    for label in labels:
        if (cell := label.first.box).tag == "th":
            rows[label.form, cell.parent].append(label)
    in_likely_rows = {
        label for row in rows.values() if fmean(each.probability for each in row) > LIKELY for label in row
    }
    return [label for label in labels if label.probability > LIKELY or label in in_likely_rows]


def _is_unit(pair: Pair) -> bool:
    """The "beds" of "3 beds" is a label only where no other label names the whole amount."""
    return pair.label.form.mark == "count"


def _with_whole_names(labels: list[LabelCandidate]) -> list[LabelCandidate]:
    """After a bullet, a space may end the name or stand in it. Words that recur as the first one does belong to it."""
    readings: dict[tuple[Where, ...], list[LabelCandidate]] = defaultdict(list)
    for label in labels:
        if label.form.mark == "bullet" and len(label.pages) > 1:
            readings[tuple((each.page, each.start) for each in label.firsts)].append(label)
    cut_short = {
        label
        for rivals in readings.values()
        for label, other in permutations(rivals, 2)
        if other.name.startswith(f"{label.name} ")
    }
    return [label for label in labels if label not in cut_short]


def _without_blanks(pairs: list[Pair], labels: Sequence[LabelCandidate]) -> list[Pair]:
    """A label that has no value on any page would take the next label of its form for one."""
    starts = {(where, label.form) for label in labels for where, own in _label_pieces(label) if not own.start}

    def is_label(span: Span, form: Form) -> bool:
        return span.start >= span.occurrence.end and ((span.occurrence.page, span.start), form) in starts

    return [pair for pair in pairs if not all(is_label(span, pair.label.form) for span in pair.spans)]


def _without_headings(pairs: list[Pair]) -> list[Pair]:
    """A label gives way if its value holds labels that are together likelier than it: it is their heading."""
    label_at = _by_piece(pair.label for pair in pairs if not _is_unit(pair))

    def gain(label: LabelCandidate) -> float:
        return max(label.probability - LIKELY, 0)

    def is_heading(pair: Pair) -> bool:
        inner = [label for _, label in _labels_in(_headed_pieces(pair), label_at)]
        if pair.label.first.box.element.attr("rowspan"):
            return any(label is not pair.label for label in inner)
        return sum(gain(label) for label in inner if label.form != pair.label.form) > gain(pair.label) * len(pair.spans)

    return [pair for pair in pairs if not is_heading(pair)]


def _headed_pieces(pair: Pair) -> Iterator[Where]:
    """The pieces that a label stands over. A cell heads all of its rows, whatever part of them its value is."""
    if pair.extent != "rows":
        return _value_pieces(pair.reach)
    return ((span.occurrence.page, at) for span in pair.spans for at in range(span.start, span.end))


def _by_piece(labels: Iterable[LabelCandidate]) -> _LabelsByPiece:
    return {where: label for label in labels for where, _ in _label_pieces(label)}


def _labels_in(pieces: Iterable[Where], label_at: _LabelsByPiece) -> set[tuple[AlignedPage, LabelCandidate]]:
    """Each once for each page."""
    return {(page, label_at[page, at]) for page, at in pieces if (page, at) in label_at}


def _label_pieces(label: LabelCandidate) -> Iterator[tuple[Where, range]]:
    """Each piece, with the characters in it."""
    for each in label.occurrences:
        for at in range(each.start, each.end):
            whole = range(len(each.page.view.pieces[at].node.data))
            yield (each.page, at), range(each.inline.start, each.inline.end) if each.inline else whole


def _value_pieces(reach: Reach) -> Iterator[Where]:
    """The pieces that are wholly in its values."""
    for span, text in reach.values:
        yield from ((span.occurrence.page, piece.index) for piece in span.pieces if piece.text in text)
