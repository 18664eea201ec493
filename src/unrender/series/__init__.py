"""Which pages come from the same template."""

from unrender.series.compare import (
    Measure,
    Similarity,
    cluster,
    identity_of,
    numbers_by_series,
    references,
    scores_against,
    similar,
)

__all__ = [
    "Measure",
    "Similarity",
    "cluster",
    "identity_of",
    "numbers_by_series",
    "references",
    "scores_against",
    "similar",
]
