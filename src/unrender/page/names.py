"""Where a text gives a name to what follows it, as in "Size: M" or "【色】赤"."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from unrender.page.text import collapse

Mark: TypeAlias = Literal["colon", "bracket", "bullet", "dash", "count", "none"]
"""What sets a name off. With "count" it follows a number, as in "3 beds". With "none" it is a text to itself."""

MAX_NAME = 90
COLONS = (":", "：")
STRONG_MARKS: tuple[Mark, ...] = ("colon", "bracket", "bullet")
MARKED = re.compile(r"[:：【\[［＜〈《■◆●□◇▼]")
"""Found in any text in which a colon, brackets or a bullet set off a name."""

_MAX_WORDS = 12
_BRACKETS = ("【】", "［］", "[]", "＜＞", "〈〉", "《》")
_BULLETS = "•·・■□●○◆◇▼▶»*/|-,;、 "
_BRACKETED = re.compile(
    r"(?:【[^【】]{1,40}】|［[^［］]{1,40}］|＜[^＜＞]{1,40}＞|^\s*+[〈《\[][^〈《\[\]》〉]{1,40}[\]》〉])\s*+[:：]?"
)
_BULLETED = (
    re.compile(r"[■◆●□◇▼] ?[^\u3000\n:：■◆●□◇▼]{1,30}+(?:[:：]|(?=\u3000|\s*+$))"),
    re.compile(r"[■◆●□◇▼] ?[^\s:：■◆●□◇▼]{1,15}+(?= \S)"),  # a plain space may be within the name or after it
)
_COLON = re.compile(r"：|(?<!:):(?!//|:\S)(?!(?<=\d:)\d)")
_BOUNDARY = re.compile(r"\s[/|｜／·•-]\s|[|｜。\n\u3000]|[\s\xa0]{2}|[,;.]\s|[、(（]")
_DASHED = re.compile(r"\s*+([^\d\n:：／…\u3000]{1,30}?)(?:\s[-–—=]\s|／|…+|\.{3,}|\u3000++)(?=\s*+\S)")
_COUNTED = re.compile(r"\s*+\d[\d.,]*+[KkMm万+]?\s?([^\W\d_][^\d:：]{0,24}?)\s*+")
_ENDED = re.compile(r"。|[！!]$|\.\.\.|…")
_TWO_SENTENCES = re.compile(r"[a-z]{4}\. [A-Z]")
_WRAPPED = re.compile(r"(?<=[ぁ-鿿])\n(?=[ぁ-鿿])")  # Japanese breaks a line within a word
_LETTER = re.compile(r"[^\W\d_]")


class Name(NamedTuple):
    """A name within a text. With its marks, and what parts it from the text before, it reaches from start to end."""

    text: str
    start: int
    end: int
    mark: Mark


def name_of(label: str) -> str:
    """A label without its bullet, brackets and colon."""
    name = collapse(_WRAPPED.sub("", label)).lstrip(_BULLETS).rstrip(":：¶ \u200e\u200f")
    return name[1:-1].strip() if name[:1] + name[-1:] in _BRACKETS else name


def is_name(name: str) -> bool:
    """Whether a text could name something: it is short, has a letter and is no sentence."""
    words = name.count(" ") + 1
    if len(name) > MAX_NAME or words > _MAX_WORDS or name.count("(") != name.count(")"):
        return False
    return bool(_LETTER.search(name)) and not _ENDED.search(name) and not (words > 4 and _TWO_SENTENCES.search(name))


@lru_cache(maxsize=2**14)
def names_in(text: str) -> tuple[Name, ...]:
    """Every way to read a name in a text. Where it is open how far back a name reaches, the longer comes first."""
    found = [name for name in _marked(text) if is_name(name.text)] if MARKED.search(text) else []
    if not found:
        if dashed := _DASHED.match(text):
            found.append(Name(name_of(dashed[1]), 0, dashed.end(), "dash"))
        if counted := _COUNTED.fullmatch(text):
            found.append(Name(name_of(counted[1]), counted.start(1), len(text), "count"))
        found.append(Name(name_of(text), 0, len(text), "none"))
    return tuple(name for name in found if is_name(name.text))


def _marked(text: str) -> Iterator[Name]:
    yield from (Name(name_of(match[0]), *match.span(), "bracket") for match in _BRACKETED.finditer(text))
    for pattern in _BULLETED:
        yield from (Name(name_of(match[0]), *match.span(), "bullet") for match in pattern.finditer(text))
    earlier = 0
    for colon in _COLON.finditer(text):
        before = text[earlier : colon.start()].rstrip()
        if not earlier:
            yield Name(name_of(before), 0, colon.end(), "colon")
        indent = len(before) - len(before.lstrip())
        boundaries = [match for match in _BOUNDARY.finditer(before) if earlier or match.start() > indent]
        endings = (
            Name(name_of(before[match.end() :]), earlier + match.start(), colon.end(), "colon")
            for match in reversed(boundaries)
        )
        short = takewhile(lambda ending: len(ending.text) <= MAX_NAME, endings)
        if name := next((ending for ending in short if is_name(ending.text)), None):
            yield name
        elif " " in before.strip() and not (word := before.rpartition(" ")[2]).isascii():
            yield Name(name_of(word), earlier + len(before) - len(word), colon.end(), "colon")  # it has no spaces
        earlier = colon.end()


def next_name(text: str, after: int, mark: Mark) -> Name | None:
    """The first name of one kind that starts at or after a place."""
    names = _by_end(text, mark)
    later = (names[at] for at in range(bisect_left(names, after, key=attrgetter("end")), len(names)))
    return next((name for name in later if name.start >= after), None)


@lru_cache(maxsize=2**10)
def _by_end(text: str, mark: Mark) -> list[Name]:
    """The names with one mark, by their end. Of those that end at one place, the shortest comes first."""
    return sorted((name for name in names_in(text) if name.mark == mark), key=lambda name: (name.end, -name.start))


def pairs_in(line: str) -> Iterator[tuple[str, str]]:
    """The names and values of "name: value / name: value", "【name】value" or "■name value"."""
    name = next((name for name in names_in(line) if not name.start and name.mark in STRONG_MARKS), None)
    while name:
        following = next_name(line, name.end, name.mark)
        yield name.text, line[name.end : following.start if following else None].strip()
        name = following
