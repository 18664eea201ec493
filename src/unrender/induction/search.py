"""Searching for one field's rules, narrowly and then widely, and weighing them by a judge."""

from collections.abc import Sequence

import numpy as np

from unrender.induction.features.votes import rule_features
from unrender.induction.judge import JUDGES
from unrender.induction.rules import NARROW, WIDE, Candidate, Proposer, leader_of
from unrender.layout import UNKNOWN

MISSED_EXAMPLE = 0.05
"""What is left of a rule's weight for each other example on which it gives nothing."""
CONTRADICTED = 0.0001
"""And for each on which it gives something else."""
LEAST_WEIGHT = 1e-12

_ALWAYS = ("same_markup", "same_edges", "same_left", "same_right")
_NEVER = ("more_pieces", "more_lines", "is_label", "cut_in_token", "other_item_paths", "other_lead", "holds_kind")
"""The signs that every output of a settled rule has, and those that none has."""


def search(proposer: Proposer) -> list[Candidate]:
    """The weighed candidates from one example. Most fields are settled by a plain rule, so those are tried first."""
    for breadth in NARROW, WIDE:
        candidates = proposer.candidates(breadth)
        weigh(candidates)
        if candidates and is_settled(leader_of(candidates)):
            break
    return candidates


def is_settled(candidate: Candidate) -> bool:
    """Whether a rule gives the examples back, and the other pages show nothing that a wider search might mend."""
    form, signs = candidate.form, candidate.outcome.features
    if not all(candidate.outcome.taught.values()) or signs["untaught_items"] or signs["reordered"]:
        return False
    if not form["siblings"]:
        return bool(form["whole"])
    is_labelled = form["label_gap"] == 0 or form["cut_by_label"]
    has_reason_for_blanks = signs["coverage"] == 1 or (is_labelled and not signs["blank_with_lead"])
    is_a_field = is_labelled or signs["mean_is_example"] < 1
    is_set_alike = all(signs[f"mean_{name}"] in (1, UNKNOWN) for name in _ALWAYS)
    is_clean = all(signs[f"mean_{name}"] in (0, UNKNOWN) for name in _NEVER)
    may_hold_more = signs["crowded"] > 0 or (form["many"] and signs["mean_new_separator"] > 0)
    return bool(has_reason_for_blanks and is_a_field and is_set_alike and is_clean and not may_hold_more)


def weigh(candidates: Sequence[Candidate]) -> None:
    """Give the candidates from one example their weights."""
    if candidates:
        judge, features = JUDGES["rule"], rule_features(candidates)
        table = np.stack([features[name] for name in judge.names], axis=1)
        for candidate, odds in zip(candidates, judge.odds(table), strict=True):
            candidate.weight = odds * likelihood(candidate)
        normalise(candidates)


def likelihood(candidate: Candidate) -> float:
    """How well a rule agrees with the examples."""
    product = 1.0
    for number, is_right in candidate.outcome.taught.items():
        if not is_right:
            product *= CONTRADICTED if candidate.outputs[number] else MISSED_EXAMPLE
    return max(product, LEAST_WEIGHT)


def normalise(candidates: Sequence[Candidate]) -> None:
    total = sum(candidate.weight for candidate in candidates)
    for candidate in candidates:
        candidate.weight /= total or 1
