"""Shimizu and Aida's measure: the cosine of two pages' tag counts, weighted by tf-idf.

It is blind to what every page has, so two pages with nothing else count as the same.
"""

from collections import Counter
from collections.abc import Sequence
from math import hypot, log

from unrender.page import Page

THRESHOLD = 0.8


def tag_counts(page: Page) -> Counter[str]:
    return Counter(element.tag for element in page.tree.iter_elements())


def cosines(pages: Sequence[Counter[str]]) -> list[float]:
    """The cosine of each page with the first."""
    holders = Counter(tag for counts in pages for tag in counts)
    vectors = [
        {tag: log(n + 1) / log(counts.total()) * log(len(pages) / holders[tag]) for tag, n in counts.items()}
        for counts in pages
    ]
    return [_cosine(vectors[0], vector) for vector in vectors]


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    lengths = hypot(*one.values()), hypot(*other.values())
    if not all(lengths):
        return float(not any(lengths))
    return sum(weight * other.get(tag, 0) for tag, weight in one.items()) / (lengths[0] * lengths[1])
