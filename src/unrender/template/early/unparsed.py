"""Showing by a search of its bytes that unparsed markup lacks something. In doubt, it is taken to have it.

A regular expression takes a tenth as long as the parser over the same bytes, and StringZilla a three-hundredth. So
StringZilla finds where to look, and a pattern is tried only there.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TypeAlias

from stringzilla import find, translate

from unrender.page.tree import unescape

Bytes: TypeAlias = bytes | memoryview

WORD = re.compile(r"[-0-9A-Za-z_\u3041-\ud7a3]++")
"""A word of ASCII, Japanese, Chinese or Korean. Other scripts' letters have too many named references to seek."""
NAMED_REFERENCES = (b"&lowbar;", b"&UnderBar;", b"&fjlig;")
"""All that stand for a part of such a word."""

_NUMERIC_REFERENCE = re.compile(rb"&#[xX]?[0-9a-fA-F]++")
_CDATA_END_IN_WORD = re.compile(rb"(?<=[-\w\x80-\xff])\]\]>")
_LOWER_CASE = bytes(range(256)).lower()
_MOST_JUMPS = 100
"""Where there are more places to look at, the pattern is quicker alone."""


class Unparsed:
    def __init__(self, markup: str | Bytes) -> None:
        self._markup = markup

    def lacks_tag(self, name: str) -> bool:
        return not any(_matches(self._lowered, *_start_tag(name)))

    def lacks_name(self, name: str) -> bool:
        """Whether no attribute has this word of ASCII to itself or between spaces, in any letter case."""
        return not any(_matches(self._lowered, *_name(name))) and not self._is_referenced(name)

    def lacks_in_attributes(self, word: str) -> bool:
        """Whether no attribute holds this word of ASCII, in any letter case."""
        return find(self._lowered, word.lower()) < 0 and not self._is_referenced(word)

    def lacks_in_texts(self, text: str) -> bool:
        """Whether no text holds this one's longest word."""
        word = _longest_word(text)
        return bool(word) and self._lacks_word(word) and not (self._has_unseen_breaks or self._is_referenced(word))

    def _lacks_word(self, word: str) -> bool:
        """Neither the word may be there, nor a start of it that breaks off.

        A text goes on after an ignored tag and, in Japanese, after a line break, which may be written as a reference.
        """
        breaks = "<" if word.isascii() else "<\r\n&"
        for length in range(1, len(word) + 1):
            if find(self._utf8, start := word[:length]) < 0:
                return True
            for each in breaks:
                if find(self._utf8, start + each) >= 0:
                    return False
        return False

    @cached_property
    def _has_unseen_breaks(self) -> bool:
        """A word also goes on after a null, and after the end of CDATA."""
        return find(self._utf8, b"\0") >= 0 or any(_matches(self._utf8, b"]]>", _CDATA_END_IN_WORD))

    def _is_referenced(self, word: str) -> bool:
        return not self._referenced.isdisjoint(word.lower())

    @cached_property
    def _referenced(self) -> set[str]:
        """The characters that are written as references, in lower case."""
        references = {found[0] for found in _matches(self._utf8, b"&#", _NUMERIC_REFERENCE)}
        references.update(name for name in NAMED_REFERENCES if find(self._utf8, name) >= 0)
        return set(unescape(b"".join(references).decode()).lower())

    @cached_property
    def _utf8(self) -> Bytes:
        return self._markup.encode(errors="replace") if isinstance(self._markup, str) else self._markup

    @cached_property
    def _lowered(self) -> bytes:
        lowered: bytes = translate(self._utf8, _LOWER_CASE)
        return lowered


def _matches(data: Bytes, start: bytes, pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
    """The matches of a pattern that begins with `start`."""
    at = -1
    for _ in range(_MOST_JUMPS):
        if (at := find(data, start, at + 1)) < 0:
            return
        if found := pattern.match(data, at):
            yield found
    yield from pattern.finditer(data, at + 1)


@lru_cache(maxsize=256)
def _start_tag(name: str) -> tuple[bytes, re.Pattern[bytes]]:
    start = f"<{name.lower()}".encode()
    return start, re.compile(re.escape(start) + rb"[\s/>]")


@lru_cache(maxsize=1024)
def _name(name: str) -> tuple[bytes, re.Pattern[bytes]]:
    """A space beside it may be a reference, which ends in a semicolon or a hex digit."""
    start = name.lower().encode()
    return start, re.compile(rb"""%b(?<=[\s"'=;0-9a-f].{%d})[\s"'>&]""" % (re.escape(start), len(start)))


@lru_cache(maxsize=1024)
def _longest_word(text: str) -> str:
    word: str = max(WORD.findall(text), key=len, default="")
    return word
