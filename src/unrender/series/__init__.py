"""Which pages come from the same template."""

from unrender.series.compare import Measure, Similarity, cluster, references, similar

__all__ = ["Measure", "Similarity", "cluster", "references", "similar"]
