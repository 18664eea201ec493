"""Which pages come from the same template."""

from unrender.series.compare import Measure, Similarity, cluster, identity_of, references, similar

__all__ = ["Measure", "Similarity", "cluster", "identity_of", "references", "similar"]
