"""What became of each field that was asked for, so that a wrong choice is seen at once."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from unrender.induction.untaught.label_judging import judged_labels
from unrender.page.text import fold
from unrender.tasks.discover.pairs import LIKELY
from unrender.tasks.discover.study import Study
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.sources import placed_sources

_NEAREST = 3


class NameMatch(NamedTuple):
    field: str
    """Its name, after those of the groups and lists that it is in."""
    sample: str = ""
    """One of its values. It is empty if the field was not found."""
    label: str = ""
    """The label, header, key or class of the value. It is empty where the place or the kind decided."""
    confidence: float = 0.0
    nearest: tuple[str, ...] = ()
    """For a field that was not found, the pages' labels that come nearest."""


class Basis(NamedTuple):
    """What a choice rests on, as `NameMatch` tells it."""

    label: str
    confidence: float


def labels_on(study: Study) -> list[str]:
    """The likeliest first."""
    labels = sorted(judged_labels(study.layout, study.places), key=lambda label: -label.probability)
    return [label.name for label in labels if label.probability > LIKELY]


def labels_in_records(records: Study) -> list[str]:
    """The headers of their columns or, if they are no rows of a table, their labels."""
    headers = [header for source in placed_sources(records, with_columns=False) for header in source.cues.header]
    return headers or labels_on(records)


def nearest(wanted: Wanted, labels: Sequence[str]) -> tuple[str, ...]:
    """By meaning, and then by spelling."""
    name = fold(wanted.name)
    ranked = sorted(dict.fromkeys(labels), key=lambda label: (-wanted.score(label), -fuzz.ratio(name, fold(label))))
    return tuple(ranked[:_NEAREST])
