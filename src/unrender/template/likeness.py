"""How much a text looks like a value of a field."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Indel

from unrender.page.text import shape
from unrender.template.model import Profile

_WORDS = re.compile(r"[aあア漢](?:[ aあア漢.,'’&・、。-]*[aあア漢])?")


@lru_cache(maxsize=2**14)
def silhouette(text: str) -> str:
    """A text's shape with each run of words as one mark: names and titles differ in all but that."""
    return _WORDS.sub("a", shape(text[:200]))[:24]


@lru_cache(maxsize=2**14)
def _features(text: str) -> tuple[str, float, float]:
    head = text[:200]
    return silhouette(text), sum(map(str.isdigit, head)) / (len(head) or 1), len(text) + 2.0


def likeness(text: str, samples: Sequence[str]) -> float:
    """From 0 to 1, by shape, share of digits and length, against the nearest sample."""
    outline, digits, length = _features(text)
    best = 0.0
    if not any(map(str.isalnum, text)) and all(any(map(str.isalnum, sample)) for sample in samples):
        return 0.1
    for sample in samples:
        other_outline, other_digits, other_length = _features(sample)
        ratio = min(length, other_length) / max(length, other_length)
        # The punctuation of prose says little; that of a code or a date says much.
        weight = 0.2 if other_length > 20 and other_digits < 0.2 else 0.5
        alike = 1 - weight * Indel.normalized_distance(outline, other_outline)
        best = max(best, alike * (1 - abs(digits - other_digits)) * min(1.0, 3 * ratio) ** 0.5 * (0.9 + 0.1 * ratio))
    return best


def worth(text: str, samples: Sequence[str]) -> float:
    """Likeness as evidence: below 0 for a text unlike the samples, 0 where a blank would be as likely, 1 at most."""
    alike = likeness(text, samples)
    return (alike - 0.3) / 0.4 if alike < 0.6 else 0.75 + (alike - 0.6) * 0.625


def is_usual(text: str, profile: Profile | None, *, strictly: bool) -> bool:
    """Whether a text could be a value of a field that has had the values in `profile`."""
    samples = [sample[0] for sample in profile.samples if sample] if profile else []
    if not (profile and samples):
        return True
    if strictly and profile.shapes and silhouette(text) not in profile.shapes:
        return False
    return likeness(text, samples) > (0.5 if strictly else 0.25)
