"""The glossary of attribute names, as `glossary.txt` has it."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple


class GlossaryEntry(NamedTuple):
    word: str
    """It stands for all its synonyms."""
    kinds: tuple[str, ...]
    """Of the values that it may name."""
    near: tuple[str, ...]
    """Words that may mean the same on some site."""
    signs: tuple[str, ...]
    """Words and units that its values often hold."""

    @property
    def kind(self) -> str:
        """The usual one, or empty."""
        return self.kinds[0] if self.kinds else ""


@cache
def glossary() -> dict[str, GlossaryEntry]:
    """By each word and synonym. The words of a phrase are parted by spaces."""
    entries: dict[str, GlossaryEntry] = {}
    for line in files(__package__).joinpath("glossary.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            synonyms, kinds, near, signs, *_ = [*line.split("|"), "", "", ""]
            entry = GlossaryEntry(synonyms.split()[0], tuple(kinds.split()), tuple(near.split()), _phrases(signs))
            entries |= dict.fromkeys(_phrases(synonyms), entry)
    return entries


def _phrases(cell: str) -> tuple[str, ...]:
    return tuple(phrase.replace("_", " ") for phrase in cell.split())
