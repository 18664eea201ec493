"""What became of each field that was asked for, so that a wrong choice is seen at once."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from unrender.induction.names import judged_labels
from unrender.page.text import fold
from unrender.tasks.discover.pairs import LIKELY
from unrender.tasks.discover.study import Study
from unrender.tasks.names.request import Wanted

_NEAREST = 3


class Match(NamedTuple):
    field: str
    """Its name, after those of the groups and lists that it is in."""
    sample: str = ""
    """One of its values. It is empty if the field was not found."""
    label: str = ""
    """The label, header, key or class that the choice rests on. It is empty where the place or the kind decided."""
    confidence: float = 0.0
    nearest: tuple[str, ...] = ()
    """For a field that was not found, the pages' labels that come nearest."""


def labels_on(study: Study) -> list[str]:
    """The likeliest first."""
    labels = sorted(judged_labels(study.layout, study.places), key=lambda label: -label.probability)
    return list(dict.fromkeys(label.name for label in labels if label.probability > LIKELY))


def nearest(wanted: Wanted, labels: Sequence[str]) -> tuple[str, ...]:
    """By meaning, and then by spelling."""
    name = fold(wanted.name)
    return tuple(sorted(labels, key=lambda label: (-wanted.score(label), -fuzz.ratio(name, fold(label))))[:_NEAREST])
