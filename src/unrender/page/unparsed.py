"""Showing by a search of its bytes that unparsed markup lacks something. In doubt, it is taken to have it."""

import re
from functools import cached_property, lru_cache
from html import unescape

WORD = re.compile(r"[-0-9A-Za-z_\u3041-\ud7a3]++")
"""Of ASCII, Japanese, Chinese or Korean. The letters of other scripts have named references, too many to seek."""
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


class Unparsed:
    def __init__(self, utf8: bytes) -> None:
        self._utf8 = utf8

    def lacks_in_tags(self, spelling: str, *, any_case: bool) -> bool:
        """Whether no tag holds this word of ASCII."""
        markup, sought = (self._lowered, spelling.lower()) if any_case else (self._utf8, spelling)
        # CPython searches up to three times as fast from the end.
        return markup.rfind(sought.encode()) < 0 and not self._is_referenced(spelling)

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
    def _lowered(self) -> bytes:
        return self._utf8.lower()
