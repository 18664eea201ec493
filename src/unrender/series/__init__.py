"""Which pages come from the same template."""

from unrender.series.compare import (
    Measure,
    Similarity,
    identity_of,
    numbers_by_series,
    references,
    scores_against,
)

__all__ = [
    "Measure",
    "Similarity",
    "identity_of",
    "numbers_by_series",
    "references",
    "scores_against",
]
