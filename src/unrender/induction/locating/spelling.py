"""Where a typed value stands in a text, whatever its case, width and white space."""

import re
from collections.abc import Iterator
from functools import lru_cache

from unrender.page.text import fold

_CLUSTER = re.compile(r".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.DOTALL)
_COMBINING = re.compile(r"[\u0300-\u036f\u3099\u309a\uff9e\uff9f\u200b-\u200f\u2060\ufeff\u00ad\u1100-\u11ff]")
_FIRST_UNSPACED_SCRIPT = "\u0900"

fold_again = lru_cache(maxsize=256)(fold)
"""For the long texts that many routes, and many fields, read."""


def offsets(text: str, part: str) -> Iterator[int]:
    """Every place at which a part begins."""
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + 1)


def are_joined(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one number, or to one word of a script that spaces its words."""
    if left.isdigit() and right.isdigit():
        return True
    return left.isalpha() and right.isalpha() and max(left, right) < _FIRST_UNSPACED_SCRIPT


def stretches(text: str, spelling: str) -> Iterator[tuple[int, int]]:
    """The start and end of each place of a folded value, other than in the middle of a word or a number."""
    if spelling not in fold_again(text):
        return
    folded, owners = _folded(text)
    for at in offsets(folded, spelling):
        start, end = owners[at][0], owners[at + len(spelling) - 1][1]
        if not are_joined(text[start - 1 : start], text[start]) and not are_joined(text[end - 1], text[end : end + 1]):
            yield start, end


@lru_cache(maxsize=16)
def _folded(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The folded text, and for each of its characters the stretch of the text that it comes from."""
    folded = fold_again(text)
    owners = [(at, at + 1) for at, character in enumerate(text) if not character.isspace()]
    if len(owners) == len(folded) and not _COMBINING.search(text):
        return folded, owners
    clusters = [(match.span(), fold(match[0])) for match in _CLUSTER.finditer(text)]  # folding joins some, parts others
    return "".join([part for _, part in clusters]), [span for span, part in clusters for _ in part]
