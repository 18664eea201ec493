"""Searching for one field's rules, narrowly and then widely, and weighing them by a judge."""

from collections.abc import Container, Sequence

import numpy as np

from unrender.induction.features.votes import rule_features, search_features
from unrender.induction.fields.rules import NARROW, WIDE, Candidate, Proposer, leader_of
from unrender.induction.judge import JUDGES

MISSED_EXAMPLE = 0.05
"""What is left of a rule's weight for each other example on which it gives nothing."""
CONTRADICTED = 0.0001
"""And for each on which it gives something else."""
LEAST_WEIGHT = 1e-12

WORTH_WIDENING = 0.02
"""The wide search costs as much again, so it is made only if it has this chance to do better."""


def search(proposer: Proposer, covered: Container[int] = ()) -> list[Candidate]:
    """The weighed candidates from one example. Most fields are settled by a plain rule, so those are tried first.

    `covered` are the examples that an earlier rule gives, for whose blanks a further one is sought.
    """
    candidates = proposer.candidates(NARROW)
    weigh(candidates, covered)
    if needs_widening(candidates):
        candidates = proposer.candidates(WIDE)
        weigh(candidates, covered)
    return candidates


def needs_widening(weighed: Sequence[Candidate]) -> bool:
    """Whether the best of the plain rules misses an example, or a judge thinks that another search may beat it."""
    if not weighed or not all(leader_of(weighed).outcome.taught.values()):
        return True
    return JUDGES["widening"].probabilities([search_features(weighed)])[0] > WORTH_WIDENING


def weigh(candidates: Sequence[Candidate], covered: Container[int] = ()) -> None:
    """Give the candidates from one example their weights."""
    if candidates:
        judge, features = JUDGES["rule"], rule_features(candidates)
        table = np.ascontiguousarray(np.transpose([features[name] for name in judge.names]))
        for candidate, odds in zip(candidates, judge.odds(table), strict=True):
            candidate.weight = odds * likelihood(candidate, covered)
        normalise(candidates)


def likelihood(candidate: Candidate, covered: Container[int] = ()) -> float:
    """How well a rule agrees with the examples."""
    product = 1.0
    for number, is_right in candidate.outcome.taught.items():
        if not is_right:
            product *= CONTRADICTED if candidate.outputs[number] and number not in covered else MISSED_EXAMPLE
    return max(product, LEAST_WEIGHT)


def normalise(candidates: Sequence[Candidate]) -> None:
    total = sum(candidate.weight for candidate in candidates)
    for candidate in candidates:
        candidate.weight /= total or 1
