"""Small measures that the features of several kinds of candidate share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from unrender.induction.words import ACTION
from unrender.layout import UNKNOWN

_HEAD = 60
"""Of a longer text only so many characters are looked at."""


def variety(values: Sequence[object]) -> float:
    """0 where all are the same, 1 where all differ."""
    return (len(set(values)) - 1) / (len(values) - 1) if len(values) > 1 else UNKNOWN


def agreement(values: Iterable[object]) -> float:
    """The share of the values that are the commonest one."""
    counts = Counter(values)
    return max(counts.values()) / counts.total()


def averaged(rows: Sequence[dict[str, float]]) -> dict[str, float]:
    """The mean of each feature. All rows have the same ones, in one order."""
    if len(rows) == 1:
        return rows[0]
    columns = zip(*(row.values() for row in rows), strict=True)
    return {name: sum(column) / len(rows) for name, column in zip(rows[0], columns, strict=True)}


@lru_cache(maxsize=2**12)
def digit_share(text: str) -> float:
    head = text[:_HEAD]
    return sum(map(str.isdigit, head)) / len(head) if head else 0


@lru_cache(maxsize=2**12)
def is_action(text: str, head: int = _HEAD) -> bool:
    """Whether its start speaks to the reader, as "See more" does."""
    return ACTION.search(text[:head].lower()) is not None


def is_wordless(text: str) -> bool:
    return not any(map(str.isalnum, text))


def is_unbalanced(text: str) -> bool:
    return text.count("(") != text.count(")")
