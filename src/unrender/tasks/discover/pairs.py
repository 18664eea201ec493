"""The values that the pages name: the labels that the judges accept, each with its likeliest reach."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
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
    standing = {key: label for label in labels for key, _ in _label_places(label)}
    for label, rivals in reaches.items():
        for reach in rivals:
            reach.probability *= prod(1 - other.probability for other in _run_into(reach, standing) - {label})
    # The labels of one form are mostly read alike, so each extent gathers what all of them give to it.
    support: dict[Form, dict[Extent, float]] = defaultdict(lambda: dict.fromkeys(EXTENTS, 0.0))
    for label, rivals in reaches.items():
        for reach in rivals:
            for extent in reach.extents:
                support[label.form][extent] += reach.probability
    pairs = []
    for label, rivals in reaches.items():
        of_form = support[label.form]
        if choices := [
            Pair(label, reach, extent) for reach in rivals for extent in sorted(reach.extents, key=EXTENTS.index)
        ]:
            pairs.append(max(choices, key=lambda pair: pair.reach.probability * round(of_form[pair.extent], 1)))
    return pairs


def _run_into(reach: Reach, standing: Mapping[Where, LabelCandidate]) -> set[LabelCandidate]:
    """The labels that stand in most of its values, after their start. Such a reach is right only if they are none."""
    starts = {(span.occurrence.page, span.start) for span in reach.spans if span}
    labelled = [key for key in _value_places(reach) if key in standing]
    if not starts.isdisjoint(labelled):
        return set()
    pages = Counter(label for _, label in {(key[0], standing[key]) for key in labelled})
    return {label for label, count in pages.items() if 2 * count > len(starts)}


def accepted_pairs(labels: Sequence[LabelCandidate], study: Study) -> list[Pair]:
    """The likeliest first. A text is one label at most, and no label is part of another's value."""
    likely = _with_whole_names(_likely(labels))
    pairs = pairs_of(likely, study)
    pairs = _without_headings(_without_blanks(pairs, likely))
    accepted = []
    as_label: dict[Where, list[tuple[range, Pair]]] = defaultdict(list)
    as_value: dict[Where, Pair] = {}
    for pair in sorted(pairs, key=lambda pair: (_is_unit(pair), -pair.label.probability)):
        places, values = list(_label_places(pair.label)), list(_value_places(pair.reach))
        is_taken = any(
            own.start < other.stop and other.start < own.stop for key, own in places for other, _ in as_label[key]
        )
        # Labels of one form never rule each other out: if one reaches too far, the next is a label all the same.
        around = {key[0] for key, _ in places if key in as_value and as_value[key].label.form != pair.label.form}
        inside = {key[0] for key in values for _, other in as_label[key] if other.label.form != pair.label.form}
        if not is_taken and 2 * len(around | inside) <= len(pair.spans):
            accepted.append(pair)
            as_value |= dict.fromkeys(values, pair)
            for key, characters in places:
                as_label[key].append((characters, pair))
    return accepted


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
    starts = {(where, label.form) for label in labels for where, own in _label_places(label) if not own.start}

    def is_label(span: Span, form: Form) -> bool:
        return span.start >= span.occurrence.end and ((span.occurrence.page, span.start), form) in starts

    return [pair for pair in pairs if not all(is_label(span, pair.label.form) for span in pair.spans)]


def _without_headings(pairs: list[Pair]) -> list[Pair]:
    """A label gives way if its value holds labels that are together likelier than it: it is their heading."""
    standing = {key: pair.label for pair in pairs if not _is_unit(pair) for key, _ in _label_places(pair.label)}

    def gain(label: LabelCandidate) -> float:
        return max(label.probability - LIKELY, 0)

    def is_heading(pair: Pair) -> bool:
        inner = [(key[0], standing[key]) for key in _heads(pair) if key in standing]
        if pair.label.first.box.element.attr("rowspan"):
            return any(label is not pair.label for _, label in inner)
        gains = [gain(label) for _, label in set(inner) if label.form != pair.label.form]
        return sum(gains) > gain(pair.label) * len(pair.spans)

    return [pair for pair in pairs if not is_heading(pair)]


def _heads(pair: Pair) -> Iterator[Where]:
    """The pieces that a label stands over. A cell heads all of its rows, whatever part of them its value is."""
    if pair.extent != "rows":
        return _value_places(pair.reach)
    return ((span.occurrence.page, at) for span in pair.spans for at in range(span.start, span.end))


def _label_places(label: LabelCandidate) -> Iterator[tuple[Where, range]]:
    """Each piece, with the characters in it."""
    for each in label.occurrences:
        for at in range(each.start, each.end):
            whole = range(len(each.page.view.pieces[at].node.data))
            yield (each.page, at), range(each.inline.start, each.inline.end) if each.inline else whole


def _value_places(reach: Reach) -> Iterator[Where]:
    """The pieces that are wholly in its values."""
    for span, text in zip(reach.spans, reach.texts, strict=True):
        if span:
            page = span.occurrence.page
            yield from ((page, piece.index) for piece in page.view.pieces[span.start : span.end] if piece.text in text)
