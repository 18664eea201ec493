"""Parts of messages that point to the name that was meant."""

from rapidfuzz import fuzz, process

from unrender.page.text import fold
from unrender.values.names import words


def near(name: str, names: list[str]) -> str:
    """The end of a message, with the names that come near to `name` in spelling or in meaning."""

    def closeness(one: str, other: str, **_: object) -> float:
        meant = " ".join(words(other))
        return max(fuzz.WRatio(fold(one), fold(other)), fuzz.WRatio(" ".join(words(one)), meant))

    found = process.extract(name[:200], list(dict.fromkeys(names)), scorer=closeness, limit=5, score_cutoff=70)
    return f"; near ones are {listed([one for one, _, _ in found], 'and')}" if found else ""


def listed(names: list[str], conjunction: str) -> str:
    quoted = [f'"{name}"' for name in names[:20]] + ([f"{len(names) - 20} more"] if names[20:] else [])
    return f" {conjunction} ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
