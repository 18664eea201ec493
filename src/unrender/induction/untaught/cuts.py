"""The cuts that a few texts of one place suggest: at lines, fixed ends, brackets and separators."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from math import ceil
from os.path import commonprefix

from msgspec.structs import replace

from unrender.template.model import Cut

WORD = "[A-Za-zÀ-ɏЀ-ӿ]++"
"""A pattern for a word in the Latin or Cyrillic script. In other scripts each character counts by itself."""
MOST = 0.75
"""A cut is proposed if this share of the texts allow it."""

_LONGEST = 300
_MOST_LINES = 4
_MOST_PARTS = 4
_SEPARATORS = (" - ", " – ", " | ", "｜", " / ", "/", " · ", "・", ", ", "、", ": ", " ")
_BRACKETS = (("(", ")"), ("（", "）"), ("[", "]"))
_NUMBER = re.compile(r"\d++(?:[.,]\d++)*+")

tokens_of = re.compile(rf"\d++(?:[.,:/-]\d++)*+|{WORD}|.").findall
"""A text's numbers, words and other characters. No cut parts one of them."""


def propose_cuts(texts: Sequence[str]) -> Iterator[Cut]:
    if not texts:
        return
    lines_of = [text.split("\n") for text in texts]
    most_have = sorted(map(len, lines_of))[int((1 - MOST) * len(texts))]
    if 1 < most_have <= 2 * _MOST_LINES:
        for line in [*range(min(most_have, _MOST_LINES)), -1]:
            yield Cut(line=line)
            its_texts = [lines[line] for lines in lines_of if line < len(lines)]
            yield from (replace(cut, line=line) for cut in _within_line(its_texts))
    else:
        yield from _within_line(texts)


def _within_line(texts: Sequence[str]) -> Iterator[Cut]:
    if len(set(texts)) < 2 or min(map(len, texts)) > _LONGEST:
        return

    def most_have(part: str) -> bool:
        return sum(part in text for text in texts) >= MOST * len(texts)

    start = "".join(_shared_start(tokens_of(text[:_LONGEST]) for text in texts)).strip()
    end = "".join(reversed(_shared_start(tokens_of(text[-_LONGEST:])[::-1] for text in texts))).strip()
    if start or end:
        yield Cut(starts=start, trim=end)
    if start and end:
        yield from (Cut(starts=start), Cut(trim=end))
    if _are_worded_numbers(texts):
        yield Cut(shape="9")
    for opener, closer in _BRACKETS:
        if most_have(opener):
            yield from (Cut(starts=start, until=opener), Cut(after=opener, before=closer))
    for separator in _SEPARATORS:
        usual, times = Counter(text.count(separator) for text in texts).most_common(1)[0]
        if 0 < usual < _MOST_PARTS and times >= MOST * len(texts):
            yield from (Cut(starts=start, trim=end, split=separator, item=item) for item in range(usual + 1))
        elif separator != " " and most_have(separator):
            yield from (Cut(starts=start, until=separator), Cut(after=separator, trim=end))


def _shared_start(texts: Iterable[list[str]]) -> list[str]:
    """The tokens with which all start, up to the first number: a year that the sample shares is part of the value."""
    return list(takewhile(lambda token: not token[0].isdigit(), commonprefix(list(texts))))  # noqa: RUF071


def _are_worded_numbers(texts: Sequence[str]) -> bool:
    """Whether each has one number, and at most one in three has new words around it."""
    wordings = {_NUMBER.sub("", text) for text in texts}
    return all(len(_NUMBER.findall(text)) == 1 for text in texts) and len(wordings) <= ceil(len(texts) / 3)
