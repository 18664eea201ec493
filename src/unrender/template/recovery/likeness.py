"""How much a text looks like a value of a field."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import sqrt

from rapidfuzz.distance import Indel

from unrender.page.text import shape
from unrender.template.model import Profile

_MARKS_ALONE = 0.1
"""The likeness of a text such as "-" to values with letters or digits."""
_SHAPE_OF_PROSE, _SHAPE_OF_CODES = 0.2, 0.5
"""How much the shape counts. The punctuation of prose says little; that of a code or a date says much."""
_SHORTEST_PROSE = 20
_DIGITS_IN_PROSE = 0.2
_LENGTH = 0.1
"""How much the length counts while one text is less than `_FREE_LENGTH_RATIO` times the other."""
_USUAL, _STRICTLY_USUAL = 0.25, 0.5
_FREE_LENGTH_RATIO = 3
_LENGTH_SMOOTHING = 2.0
"""Added to each length, so that one character is not unlike four."""
_COMPARED, _LONGEST_SILHOUETTE = 200, 24
_WORDS = re.compile(r"[aあア漢](?:[ aあア漢.,'’&・、。-]*[aあア漢])?")


@lru_cache(maxsize=2**14)
def silhouette(text: str) -> str:
    """A text's shape with each run of words as one mark: names and titles differ in all but that."""
    return _WORDS.sub("a", shape(text[:_COMPARED]))[:_LONGEST_SILHOUETTE]


@lru_cache(maxsize=2**14)
def _features(text: str) -> tuple[str, float, float]:
    """A text's silhouette, share of digits and length."""
    head = text[:_COMPARED]
    return silhouette(text), sum(map(str.isdigit, head)) / (len(head) or 1), len(text) + _LENGTH_SMOOTHING


def likeness(text: str, samples: Sequence[str]) -> float:
    """From 0 to 1, by shape, share of digits and length, against the nearest sample."""
    outline, digits, length = _features(text)
    if not any(map(str.isalnum, text)) and all(any(map(str.isalnum, sample)) for sample in samples):
        return _MARKS_ALONE
    best = 0.0
    for other_outline, other_digits, other_length in map(_features, samples):
        is_prose = other_length > _SHORTEST_PROSE and other_digits < _DIGITS_IN_PROSE
        distance = Indel.normalized_distance(outline, other_outline)
        by_shape = 1 - (_SHAPE_OF_PROSE if is_prose else _SHAPE_OF_CODES) * distance
        ratio = min(length, other_length) / max(length, other_length)
        by_length = sqrt(min(1, _FREE_LENGTH_RATIO * ratio)) * (1 - _LENGTH * (1 - ratio))
        best = max(best, by_shape * (1 - abs(digits - other_digits)) * by_length)
    return best


def is_usual(text: str, profile: Profile | None, *, strictly: bool) -> bool:
    """Whether a text could be a value of a field that has had the values in `profile`."""
    samples = [sample[0] for sample in profile.samples if sample] if profile else []
    if not (profile and samples):
        return True
    if strictly and profile.shapes and silhouette(text) not in profile.shapes:
        return False
    return likeness(text, samples) > (_STRICTLY_USUAL if strictly else _USUAL)
