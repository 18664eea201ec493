"""Showing by a search of its bytes that unparsed markup lacks something. In doubt, it is taken to have it."""

import re
from functools import cached_property, lru_cache

from unrender.page.tree import unescape

WORD = re.compile(r"[-0-9A-Za-z_\u3041-\ud7a3]++")
"""A word of ASCII, Japanese, Chinese or Korean. Other scripts' letters have too many named references to seek."""
REFERENCE = re.compile(rb"&(?:#[xX]?[0-9a-fA-F]++|lowbar;|UnderBar;|fjlig;)")
"""Every character reference that can stand for a part of such a word."""

_INTERRUPTION = rb"[<&\]\0\r\n]"
"""A word of a text may go on after a tag, a reference, the end of CDATA, a null or, in Japanese, a line break."""
_LONGEST_WORD = 20


@lru_cache(maxsize=1024)
def _whole_or_interrupted(word: str) -> re.Pattern[bytes]:
    """For "Size": S, then an interruption or i, then an interruption or z, and so on."""
    first, *others = (re.escape(character.encode()) for character in word)
    return re.compile(first + b"".join(b"(?:%b|%b" % (_INTERRUPTION, each) for each in others) + b")" * len(others))


@lru_cache(maxsize=256)
def _start_tag(name: str) -> re.Pattern[bytes]:
    return re.compile(rb"<%b(?![-0-9a-z])" % re.escape(name.encode()), re.IGNORECASE)


class Unparsed:
    def __init__(self, markup: str | bytes) -> None:
        self._markup = markup

    def lacks_tag(self, name: str) -> bool:
        return not _start_tag(name).search(self._utf8)

    def lacks_in_attributes(self, word: str, *, any_case: bool) -> bool:
        """Whether no attribute holds this word of ASCII."""
        markup, sought = (self._lowered, word.lower()) if any_case else (self._utf8, word)
        # CPython searches up to three times as fast from the end.
        return markup.rfind(sought.encode()) < 0 and not self._is_referenced(word)

    def lacks_in_texts(self, text: str) -> bool:
        """Whether no text holds this one's longest word."""
        word = max(WORD.findall(text), key=len, default="")[:_LONGEST_WORD]
        return bool(word) and not _whole_or_interrupted(word).search(self._utf8) and not self._is_referenced(word)

    def _is_referenced(self, word: str) -> bool:
        return not self._referenced.isdisjoint(word.lower())

    @cached_property
    def _referenced(self) -> set[str]:
        """The characters that are written as references, in lower case."""
        references = b"".join(set(REFERENCE.findall(self._utf8)))
        return set(unescape(references.decode()).lower())

    @cached_property
    def _utf8(self) -> bytes:
        return self._markup.encode(errors="replace") if isinstance(self._markup, str) else self._markup

    @cached_property
    def _lowered(self) -> bytes:
        return self._utf8.lower()
