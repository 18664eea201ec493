"""Which texts are labels. A first judge looks at each alone, and a second also at what the first found around it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from unrender.induction.features.labels import (
    Neighbours,
    form_features,
    name_features,
    neighbour_features,
    setting_features,
)
from unrender.induction.features.place import Places
from unrender.induction.judge import JUDGES
from unrender.induction.untaught.labels import Form, LabelCandidate, Occurrence, propose_labels
from unrender.layout import AlignedPage, Layout

_NEAR = 8
_MOST_NAMESAKES = 8
_VARYING_IN_MENU = 0.25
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
    candidates, features = _described(layout, places, forms, bool)
    return DescribedLabels(candidates, features, _neighbours(candidates))


def _is_menu(form: Form, members: list[LabelCandidate]) -> bool:
    """Whether its names are bare links, nearly all before text that every page has. Judging them costs the most."""
    if form.mark != "none" or form.kind == "icon":
        return False
    varying = 0
    for member in members:
        first = next(iter(member.pages.values()))[0]
        pieces, shared = first.page.view.pieces, first.page.shared
        if not pieces[first.start].box.linked or first.box.tag in ("th", "dt"):
            return False
        varying += first.end < len(pieces) and shared[first.end] < 1
    return varying <= _VARYING_IN_MENU * len(members)


def _described(
    layout: Layout,
    places: Mapping[AlignedPage, Places],
    forms: Mapping[Form, list[LabelCandidate]],
    is_sought: Callable[[str], bool],
) -> tuple[list[LabelCandidate], list[dict[str, float]]]:
    candidates: list[LabelCandidate] = []
    features = []
    for form, members in forms.items():
        recurring = sum(len(each.pages) for each in members if len(each.pages) > 1)
        total = sum(len(each.pages) for each in members)
        is_open = form.mark not in ("none", "count", "dash") or recurring >= _RECURRING_SHARE * total or not recurring
        sought = {each for each in members if (is_open or len(each.pages) > 1) and is_sought(each.name)}
        if not sought:
            continue
        names = [name_features(each, layout) for each in members]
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
    forms, names = defaultdict(list), defaultdict(list)
    starting, leading = defaultdict(list), defaultdict(list)
    looks, holders = defaultdict(list), defaultdict(list)
    firsts = [candidate.first for candidate in candidates]
    for number, candidate in enumerate(candidates):
        forms[candidate.form].append(number)
        looks[candidate.form.look].append(number)
        holders[candidate.form.holder].append(number)
        names[candidate.name].append(number)
        for occurrence in candidate.firsts:
            starting[occurrence.page, occurrence.start].append(number)
            leading[occurrence.page, occurrence.value_start].append(number)
    found = []
    for number, (candidate, first) in enumerate(zip(candidates, firsts, strict=True)):
        page, start = first.page, first.start
        here = [other for other in starting[page, start] if other != number]
        rivals = [o for o in here if _overlap(candidates[o].pages[page][0], first)]
        near = [o for at in range(start - _NEAR, start + _NEAR + 1) for o in starting.get((page, at), ())]
        found.append(
            Neighbours(
                forms[candidate.form],
                looks[candidate.form.look],
                holders[candidate.form.holder],
                [other for other in near if other != number and other not in rivals],
                rivals,
                [] if first.rest else starting.get((page, first.value_start), []),
                [other for other in leading.get((page, start), ()) if other != number and other not in here],
                [other for other in names[candidate.name][:_MOST_NAMESAKES] if other != number],
            )
        )
    return found


def _overlap(one: Occurrence, other: Occurrence) -> bool:
    """Of two occurrences that start in the same piece."""
    if one.inline and other.inline:
        return one.inline.start < other.inline.end and other.inline.start < one.inline.end
    return one.icon is None and other.icon is None
