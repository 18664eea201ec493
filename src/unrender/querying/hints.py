"""Parts of messages that point to the name that was meant."""

from rapidfuzz import fuzz, process

from unrender.page.text import fold
from unrender.values.names import words

LONGEST_QUOTED = 40
"""How much of a value a message shows."""
_LONGEST_COMPARED = 200
_LEAST_CLOSENESS = 70  # of 100
_MOST_NEAR = 5
_MOST_LISTED = 20


def near(name: str, names: list[str]) -> str:
    """The end of a message, with the names that come near to `name` in spelling or in meaning."""

    def closeness(one: str, other: str, **_: object) -> float:
        meant = " ".join(words(other))
        return max(fuzz.WRatio(fold(one), fold(other)), fuzz.WRatio(" ".join(words(one)), meant))

    distinct, sought = list(dict.fromkeys(names)), name[:_LONGEST_COMPARED]
    found = process.extract(sought, distinct, scorer=closeness, limit=_MOST_NEAR, score_cutoff=_LEAST_CLOSENESS)
    return f"; near ones are {listed([one for one, _, _ in found], 'and')}" if found else ""


def listed(names: list[str], conjunction: str) -> str:
    quoted = [f'"{name}"' for name in names[:_MOST_LISTED]]
    if len(names) > _MOST_LISTED:
        quoted.append(f"{len(names) - _MOST_LISTED} more")
    return f" {conjunction} ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
