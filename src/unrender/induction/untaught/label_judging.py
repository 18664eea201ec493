"""Which texts are labels. A first judge looks at each alone, and a second also at what the first found around it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from unrender.induction.features.labels import form_features, name_features, setting_features
from unrender.induction.features.neighbours import Neighbours, neighbour_features
from unrender.induction.features.place import Places
from unrender.induction.judge import JUDGES
from unrender.induction.untaught.labels import NAMING_TAGS, Form, LabelCandidate, Occurrence, propose_labels
from unrender.layout import AlignedPage, Layout
from unrender.page.names import STRONG_MARKS

_NEAR = 8
"""In pieces of text, to either side."""
_MOST_NAMESAKES = 8
_VARYING_IN_MENU = 0.25
"""The share of a menu's links after which the text may vary."""
_RECURRING_SHARE = 0.2
"""A name that one page has is a candidate where it is marked, or where this share of its form's names recur."""


class DescribedLabels(NamedTuple):
    candidates: list[LabelCandidate]
    features: list[dict[str, float]]
    neighbours: list[Neighbours]


def judged_labels(layout: Layout, places: Mapping[AlignedPage, Places]) -> list[LabelCandidate]:
    """Every candidate, with its probability."""
    candidates, features, neighbours = describe_labels(layout, places)
    first_look = JUDGES["label"].probabilities(features)
    second_look = JUDGES["label_in_context"].probabilities(neighbour_features(neighbours, first_look))
    for candidate, probability in zip(candidates, second_look, strict=True):
        candidate.probability = probability
    return candidates


def labels_judged_alone(
    layout: Layout, places: Mapping[AlignedPage, Places], is_sought: Callable[[str], bool]
) -> list[LabelCandidate]:
    """The candidates with some names, each with the probability that the first judge gives it."""
    candidates, features = _described(layout, places, propose_labels(layout), is_sought)
    for candidate, probability in zip(candidates, JUDGES["label"].probabilities(features), strict=True):
        candidate.probability = probability
    return candidates


def describe_labels(layout: Layout, places: Mapping[AlignedPage, Places]) -> DescribedLabels:
    forms = {form: members for form, members in propose_labels(layout).items() if not _is_menu(form, members)}
    candidates, features = _described(layout, places, forms)
    return DescribedLabels(candidates, features, _neighbours(candidates))


def _is_menu(form: Form, members: list[LabelCandidate]) -> bool:
    """Whether its names are bare links, nearly all before text that every page has. Judging them costs the most."""
    if form.mark != "none" or form.kind == "icon":
        return False
    varying = 0
    for member in members:
        first = member.first
        pieces, shared = first.page.view.pieces, first.page.shared
        if not pieces[first.start].box.linked or first.box.tag in NAMING_TAGS:
            return False
        varying += first.end < len(pieces) and shared[first.end] < 1
    return varying <= _VARYING_IN_MENU * len(members)


def _described(
    layout: Layout,
    places: Mapping[AlignedPage, Places],
    forms: Mapping[Form, list[LabelCandidate]],
    is_sought: Callable[[str], bool] = lambda name: True,
) -> tuple[list[LabelCandidate], list[dict[str, float]]]:
    candidates: list[LabelCandidate] = []
    features = []
    for form, members in forms.items():
        recurring = sum(len(each.pages) for each in members if len(each.pages) > 1)
        total = sum(len(each.pages) for each in members)
        has_rare_names = form.mark in STRONG_MARKS or recurring >= _RECURRING_SHARE * total or not recurring
        sought = {each for each in members if (has_rare_names or len(each.pages) > 1) and is_sought(each.name)}
        if not sought:
            continue
        names = name_features(members, layout)
        of_form = form_features(members, names, layout)
        for candidate, of_name in zip(members, names, strict=True):
            if candidate in sought:
                typical = _typical(candidate)
                candidates.append(candidate)
                features.append(of_name | of_form | setting_features(typical, places[typical.page]))
    return candidates, features


def _typical(candidate: LabelCandidate) -> Occurrence:
    """The occurrence with the median length of text after it."""
    firsts = candidate.firsts
    return sorted(firsts, key=lambda occurrence: len(occurrence.following))[len(firsts) // 2]


def _neighbours(candidates: list[LabelCandidate]) -> list[Neighbours]:
    by_form, by_look, by_holder, by_name = defaultdict(list), defaultdict(list), defaultdict(list), defaultdict(list)
    by_start, by_value_start = defaultdict(list), defaultdict(list)
    for number, candidate in enumerate(candidates):
        by_form[candidate.form].append(number)
        by_look[candidate.form.look].append(number)
        by_holder[candidate.form.holder].append(number)
        by_name[candidate.name].append(number)
        for occurrence in candidate.firsts:
            by_start[occurrence.page, occurrence.start].append(number)
            by_value_start[occurrence.page, occurrence.value_start].append(number)
    found = []
    for number, candidate in enumerate(candidates):
        first = candidate.first
        page, start = first.page, first.start
        here = by_start[page, start]
        rivals = [other for other in here if other != number and _overlap(candidates[other].pages[page][0], first)]
        near = [other for at in range(start - _NEAR, start + _NEAR + 1) for other in by_start.get((page, at), ())]
        found.append(
            Neighbours(
                form=by_form[candidate.form],
                look=by_look[candidate.form.look],
                holder=by_holder[candidate.form.holder],
                near=[other for other in near if other != number and other not in rivals],
                rivals=rivals,
                next=[] if first.rest else by_start.get((page, first.value_start), []),
                previous=[other for other in by_value_start.get((page, start), ()) if other not in here],
                namesakes=[other for other in by_name[candidate.name][:_MOST_NAMESAKES] if other != number],
            )
        )
    return found


def _overlap(one: Occurrence, other: Occurrence) -> bool:
    """Of two occurrences that start in the same piece."""
    if one.inline and other.inline:
        return one.inline.start < other.inline.end and other.inline.start < one.inline.end
    return one.icon is None and other.icon is None
