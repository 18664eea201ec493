"""Where a typed value stands in a text, whatever its case, width and white space."""

import re
from collections.abc import Iterator

from unrender.page.text import fold

_CLUSTER = re.compile(r".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.DOTALL)
_COMBINING = re.compile(r"[\u0300-\u036f\u3099\u309a\uff9e\uff9f\u200b-\u200f\u2060\ufeff\u00ad\u1100-\u11ff]")
_FIRST_UNSPACED_SCRIPT = "\u0900"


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
    folded = fold(text)
    if spelling not in folded:
        return
    owners = [(at, at + 1) for at, character in enumerate(text) if not character.isspace()]
    if len(owners) != len(folded) or _COMBINING.search(text):  # folding has joined characters, or parted them
        clusters = [(match.span(), fold(match[0])) for match in _CLUSTER.finditer(text)]
        owners = [span for span, part in clusters for _ in part]
        folded = "".join([part for _, part in clusters])
    for at in offsets(folded, spelling):
        start, end = owners[at][0], owners[at + len(spelling) - 1][1]
        if not are_joined(text[start - 1 : start], text[start]) and not are_joined(text[end - 1], text[end : end + 1]):
            yield start, end
