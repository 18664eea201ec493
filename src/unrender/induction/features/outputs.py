"""Features of what a rule gives on the other pages: each output against the example's value, and all together."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain
from math import log, log1p
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from unrender.induction.fields.settings import Setting
from unrender.induction.fields.targets import FieldTask, Match, Output
from unrender.induction.locating.scopes import Sample, Scope
from unrender.induction.locating.spelling import are_joined
from unrender.induction.words import ELLIPSES
from unrender.layout import UNKNOWN, Layout
from unrender.page.names import COLONS
from unrender.page.text import label_key, shape
from unrender.sampling import spread
from unrender.template.recovery.likeness import likeness, silhouette
from unrender.values.looks import Looks, looks

_ITEMS = 8
_CONTEXT = 30
_ECHOES = 4
_ODD = 0.6
"""A value that is less like the examples' is of another sort."""
_HYPHENATED = re.compile(r"\w-\w")
_BRACKETS = (("(", ")"), ("（", "）"), ("[", "]"), ("「", "」"))
_SEPARATORS = (", ", "、", " / ", "|", ";", "・")


class PlacedOutput(NamedTuple):
    """An output with where it was read."""

    scope: Scope
    output: Output
    text: str
    """From which its first item was cut."""
    setting: Setting | None
    item_paths: frozenset[int]
    """The paths of the boxes that gave a list's items."""
    spread: float
    """The pieces from a list's first item to its last, for each item."""
    kin_left: float
    """The share of the boxes with the tag and class of a list's first item that gave no item."""


class TaughtValues:
    """The examples' values of one field, against which an output is measured wherever it was read."""

    def __init__(self, task: FieldTask, layout: Layout) -> None:
        self.texts = texts = [text for target in task.targets.values() for text in target.texts[:_ITEMS]]
        self.kind = task.kind
        self.layout = layout
        joined = "".join(texts)
        self._outlines = set(map(silhouette, texts))
        self._scripts = _scripts(joined)
        self._cases = set(map(_case, texts))
        self._has_colon = _has_colon(joined)
        self._new_separators = [mark for mark in _SEPARATORS if mark not in joined]
        self._signs: dict[Output, dict[str, float]] = {}

    def signs(self, output: Output) -> dict[str, float]:
        if output not in self._signs:
            self._signs[output] = self._measured(output)
        return self._signs[output]

    def _measured(self, output: Output) -> dict[str, float]:
        texts, items, first = self.texts, spread(output, _ITEMS), output[0]
        alike = [likeness(item, texts) for item in items]
        of_kind = looks(items, self.kind) if self.kind else Looks(1, 1)
        return {
            "same_kind": of_kind.whole,
            "holds_kind": of_kind.within - of_kind.whole,  # with other text around it
            "likeness": fmean(alike),  # to the examples' values, in shape and length
            "least_likeness": min(alike),  # of its items
            "same_outline": fmean([silhouette(item) in self._outlines for item in items]),
            "same_script": not _scripts(first).isdisjoint(self._scripts),
            "same_digits": _has_digit(first) == _has_digit(texts[0]),
            "same_size": len(first) in map(len, texts),
            "is_odd": alike[0] < _ODD,
            "same_case": _case(first) in self._cases,
            "shown_by_others": max(map(self.layout.showing, items)),  # of its items, the commonest
            "has_label": any(map(_has_colon, items)) and not self._has_colon,
            "is_shortened": first.endswith(ELLIPSES) and not texts[0].endswith(ELLIPSES),
            "is_label": first.endswith(COLONS),
            "no_word": not all(any(map(str.isalnum, item)) for item in items),
            "unbalanced": any(item.count(a) != item.count(b) for item in items for a, b in _BRACKETS),
            "new_separator": any(mark in item for mark in self._new_separators for item in items),
            "repeats": len(set(output)) < len(output),
        }


def output_signs(found: PlacedOutput, taught: PlacedOutput, values: TaughtValues, sample: Sample) -> dict[str, float]:
    """What speaks for and against one output, beside what the same reading gives on the example."""
    first, taught_first = found.output[0], taught.output[0]
    items = spread(found.output, _ITEMS)
    return {
        **values.signs(found.output),
        "echoes": min(_echoes(found) / _echoes(taught), 1),  # the page repeats it as often as the example does
        "same_in_title": found.scope.has_in_title(first) == taught.scope.has_in_title(taught_first),
        "longer": log(len(first) / len(taught_first)),
        "more_words": log(len(first.split()) / len(taught_first.split())),
        "more_items": log(len(found.output) / len(taught.output)),
        "is_example": found.output == taught.output,
        "on_example": fmean([item not in values.texts and taught.scope.has_piece(item) for item in items]),  # elsewhere
        "more_lines": found.text.count("\n") > taught.text.count("\n"),
        "fewer_lines": found.text.count("\n") < taught.text.count("\n"),
        "other_item_paths": len(found.item_paths - taught.item_paths),
        "item_spread": log1p(found.spread),
        "kin_left": found.kin_left - taught.kin_left,
        **_cut_signs(found, taught),
        **_setting_signs(found, taught, sample),
    }


def _cut_signs(found: PlacedOutput, taught: PlacedOutput) -> dict[str, float]:
    first = found.output[0]
    left, right = _dropped(found)
    taught_left, taught_right = _dropped(taught)
    is_cut_in_token = are_joined(left[-1:], first[0]) or are_joined(first[-1], right[:1])
    is_cut_in_number = _is_number(left[-2:] + first[0]) or _is_number(first[-1] + right[:2])
    is_cut_at_hyphen = _HYPHENATED.match(first[-1] + right) and not taught_right.startswith("-")
    return {
        "cut_in_token": is_cut_in_token or is_cut_in_number or bool(is_cut_at_hyphen),
        "same_left": silhouette(left) == silhouette(taught_left),  # what the cut drops before it is of the same shape
        "same_right": silhouette(right) == silhouette(taught_right),  # and what it drops after it
        "left_alike": Indel.normalized_similarity(left, taught_left),  # and of the same letters
        "right_alike": Indel.normalized_similarity(right, taught_right),
        "was_dropped": first in taught_left or first in taught_right,  # on the example it stands beside the value
        "nothing_dropped": bool(taught_left or taught_right) and not (left or right),
    }


def _setting_signs(found: PlacedOutput, taught: PlacedOutput, sample: Sample) -> dict[str, float]:
    ours = taught.setting
    assert ours is not None
    theirs = found.setting or ours
    page, example = sample.aligned[found.scope], sample.aligned[taught.scope]
    other_lead = theirs.lead != ours.lead and taught.scope.has_piece(theirs.lead)
    same_lead = label_key(theirs.lead) == label_key(ours.lead) and not other_lead
    pieces = theirs.end - theirs.start
    last_fixed = page.shared[theirs.end - 1] if pieces > 1 and found.setting else 0
    return {
        "same_lead": same_lead,  # the text before it is the example's
        "other_lead": other_lead,  # there it leads something else
        "other_fixed_lead": 0 if same_lead or not theirs.lead else sample.layout.showing(theirs.lead),
        "same_trail": label_key(theirs.trail) == label_key(ours.trail),
        "same_landmark_before": theirs.landmarks[0] == ours.landmarks[0],
        "same_landmark_after": theirs.landmarks[1] == ours.landmarks[1],
        "same_edges": theirs.edges == ours.edges,  # it begins and ends with its pieces, or not, as the example does
        "more_pieces": log((1 + pieces) / (1 + ours.end - ours.start)),
        "ends_fixed": last_fixed,  # other pages have the last of its several pieces
        "holds_fixed": theirs.most_fixed - ours.most_fixed,  # they have any of them
        "other_pieces": theirs.piece_paths > ours.piece_paths,  # beside the example's markup it has other markup
        "moved": abs(theirs.start / (len(page.shared) + 1) - ours.start / (len(example.shared) + 1)),  # up or down
        "same_path": theirs.path == ours.path,
        "other_path": theirs.path != ours.path and theirs.path in example.path_uses,  # there it holds something else
        "same_box": theirs.markup[0] == ours.markup[0],  # the same tag, classes and id
        "same_markup": theirs.markup == ours.markup,  # also around it
        **page_signs(found.scope, ours, sample),
    }


def page_signs(scope: Scope, taught: Setting, sample: Sample) -> dict[str, float]:
    """Whether a page has what marked the example's value, wherever that may be."""
    return {
        "has_lead": scope.count(taught.lead) > 0,
        "has_path": taught.path in sample.aligned[scope].path_uses,
    }


class Trial(NamedTuple):
    """A rule on the other pages. Each list has an entry for each of them."""

    outputs: Sequence[Output]
    signs: Sequence[dict[str, float] | None]
    blank_pages: Sequence[dict[str, float]]
    """The `page_signs` of those on which it gives nothing."""
    matches: Sequence[int]
    """How many elements the locator found."""
    rivals: Sequence[bool]
    """Whether a later element gives another value."""


def trial_features(trial: Trial, own: dict[str, float], match: Match, taught: int, given: int) -> dict[str, float]:
    """`own` has the signs of the example itself, on which the rule gives `given` items for the `taught` ones."""
    outputs = [output for output in trial.outputs if output]
    signs = [each for each in trial.signs if each]
    table = np.fromiter(chain.from_iterable(each.values() for each in signs), float).reshape(-1, len(own))
    means = table.mean(axis=0).tolist() if signs else [UNKNOWN] * len(own)
    blanks = [number for number, output in enumerate(trial.outputs) if not output]
    firsts = [output[0] for output in outputs]
    count = len(trial.outputs)

    def share(hits: float, total: int) -> float:
        return hits / total if total else UNKNOWN

    def commonest(items: Sequence[object]) -> float:
        return share(max(Counter(items).values(), default=0), len(items))

    return {
        "untaught_items": log(given / taught) if match == "longer" else 0,  # it goes on after the example's list
        "reordered": match == "reordered",
        "drops_repeats": match == "repeated",
        "own_spread": own["item_spread"],  # of the example's items
        "coverage": share(len(outputs), count),  # the share of the other pages on which it gives a value
        "likely_coverage": share(sum(each["likeness"] for each in signs), count),
        "new_coverage": share(sum(each["likeness"] for each in signs if not each["is_example"]), count),
        "led_coverage": share(sum(each["same_lead"] for each in signs), count),
        "worst_likeness": min((each["likeness"] for each in signs), default=UNKNOWN),
        "outline_coverage": share(sum(each["same_outline"] for each in signs), count),
        "distinct": share(len(set(outputs)), len(outputs)),
        "commonest_output": commonest(firsts),
        "commonest_outline": commonest(list(map(silhouette, firsts))),
        "commonest_end": commonest([text.rpartition(" ")[2] for text in set(firsts)]),  # a caption came along
        "several_items": share(sum(len(output) > 1 for output in outputs), len(outputs)),
        "same_length": commonest(list(map(len, outputs))),  # of the lists
        "crowded": share(sum(trial.rivals), len(outputs)),  # it could have given another value too
        "blank_with_lead": share(sum(page["has_lead"] for page in trial.blank_pages), count),
        "blank_with_path": share(sum(page["has_path"] for page in trial.blank_pages), count),
        "blank_with_match": share(sum(trial.matches[number] > 0 for number in blanks), count),
        **dict(zip(_names_of_means(*own), means, strict=True)),
    }


@cache
def _names_of_means(*signs: str) -> list[str]:
    return [f"mean_{sign}" for sign in signs]


def _echoes(placed: PlacedOutput) -> int:
    return min(max(placed.scope.count(placed.output[0][:_CONTEXT]), 1), _ECHOES)


def _dropped(placed: PlacedOutput) -> tuple[str, str]:
    """What stands on its line before an output's first item, and after its last."""
    text, first, last = placed.text, placed.output[0], placed.output[-1]
    start, end = max(text.find(first), 0), text.rfind(last)
    left = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
    right = text[end + len(last) : end + len(last) + _CONTEXT].partition("\n")[0] if end >= 0 else ""
    return left, right


def _case(text: str) -> tuple[bool, bool]:
    return text[0].isupper(), text.isupper()


def _has_colon(text: str) -> bool:
    return ":" in text or "：" in text


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_number(characters: str) -> bool:
    """Whether they are two digits with a mark between."""
    return len(characters) == 3 and characters[1] in ".,:" and characters[::2].isdigit()


def _scripts(text: str) -> set[str]:
    return set(shape(text[:_CONTEXT])) & set("aあア漢") or {"9"}
