"""The engine's errors, reasons and rules in Japanese, by the phrases in japanese.toml.

Quoted text is the page's or the user's, and is never touched.
"""

import re
import tomllib
from functools import lru_cache, partial
from pathlib import Path

_PHRASES: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_QUOTED = re.compile(r"""“[^”]*”|`[^`]*`|(?<!\w)'(?:[^'\\]|\\.)*+'|(?<!\w)"(?:[^"\\]|\\.)*+\"""")
_HELD = re.compile(r"\0(\d+)\0")
"""Stands for a quoted text while the rest is translated."""
_GAP = re.compile(r"(\{(?:\d|word)\})")
_WORD = r"(\x00\d+\x00|[\w:.-]{0,80}\w)"
_QUOTE_OR_NUMBER = r"(\x00\d+\x00|\d+(?:,\d{3})*)"


def _part_pattern(part: str) -> str:
    if not _GAP.fullmatch(part):
        return re.escape(part)
    return _WORD if part == "{word}" else _QUOTE_OR_NUMBER


def _pattern(phrase: str) -> re.Pattern[str]:
    pattern = "".join(map(_part_pattern, _GAP.split(phrase)))
    return re.compile(rf"\b{pattern}" if phrase[0].isalpha() else pattern, re.ASCII)


# Longer phrases go first, since they may hold shorter ones.
_BY_LENGTH = sorted(_PHRASES, key=lambda phrase: len(_GAP.sub("", phrase)), reverse=True)
_PATTERNS = [(_pattern(phrase), _PHRASES[phrase]) for phrase in _BY_LENGTH]


@lru_cache(maxsize=4096)
def translated(message: str) -> str:
    quoted: list[str] = []

    def hold(match: re.Match[str]) -> str:
        quoted.append(match[0])
        return f"\0{len(quoted) - 1}\0"

    text = _QUOTED.sub(hold, message.replace("\0", ""))
    for pattern, japanese in _PATTERNS:
        text = pattern.sub(partial(_filled, japanese), text)
    return _HELD.sub(lambda match: quoted[int(match[1])], text)


def _filled(japanese: str, match: re.Match[str]) -> str:
    return japanese.format(*match.groups())
