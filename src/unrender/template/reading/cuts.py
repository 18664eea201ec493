"""Taking values out of a text. Only `str` methods and possessive patterns are used, so nothing backtracks."""

import re
from functools import lru_cache

import stringzilla

from unrender.page.text import collapse
from unrender.template.model import Cut

_NUMBER = r"\d++(?:[.,]\d++)*+"
_LETTERS = r"[A-Za-zＡ-Ｚａ-ｚ]++"
_MARKS = {"9": rf"(?<!\d){_NUMBER}", "a": rf"(?<![A-Za-zＡ-Ｚａ-ｚ]){_LETTERS}"}
_MINUS = r"[-−](?<![\w)\]%°].)"  # after a word or a number it is a hyphen
_COUNTERS = "円人件回個部台本枚点票名歩冊"
_SCALE = rf"(?:[千万億兆]++(?:{_NUMBER})?+)++(?:(?![一-鿿])|(?=[{_COUNTERS}]))|[KkMB](?![A-Za-z])"
"""Before another kanji, 万 or 千 more often begins a word: 2025万博."""
_MINUS_AND_CURRENCY = re.compile(rf"({_MINUS})([A-Z]{{0,2}}[$€£¥￥₽₹₩] ?)(?=\d)")
_RUNS = re.compile(f"({_NUMBER})|{_LETTERS}")
_LABEL = re.compile(r"[^:：]{1,40}[:：】][ 「『]*")
_BRACKETS = {"(": ")", "（": "）", "[": "]", "「": "」"}
_has_bracket = re.compile(f"[{re.escape(''.join(_BRACKETS))}]").search

starts_with_scale = re.compile(_SCALE).match
words_of = re.compile(r"\d+|[A-Za-zÀ-ɏ]+|[ぁ-ゖ]+|[ァ-ヺー]+|[^\W\dA-Za-zÀ-ɏぁ-ヺー]+|\S").findall
"""A text's runs of one script, and its marks."""


def label_in(cut: Cut | None) -> str:
    """The label that a cut looks for in a text, if it does."""
    lead = "" if cut is None else cut.starts or cut.after
    return lead if _LABEL.fullmatch(lead) and any(map(str.isalpha, lead)) else ""


def outline(value: str) -> str:
    """The `shape` that finds values like this one."""
    return _RUNS.sub(lambda run: "9" if run[1] else "a", value)


@lru_cache(maxsize=1024)
def _pattern(shape: str, signed: bool, scaled: bool) -> re.Pattern[str]:
    sign = f"(?:{_MINUS})?+" if signed else ""
    scale = f"(?:{_SCALE})?+" if scaled else ""
    return re.compile(sign + "".join(_MARKS.get(mark) or re.escape(mark) for mark in shape) + scale)


def _between(text: str, cut: Cut) -> str:
    """What the cut's `starts`, `after` and `before` leave of the first line that has them.

    The text is neither split nor copied, since each of many fields may be cut from it.
    """
    sought = cut.starts or cut.after or cut.before
    # StringZilla is many times quicker, but counts bytes.
    find = stringzilla.find if text.isascii() and sought.isascii() else str.find
    line_end = -1
    while (at := find(text, sought, line_end + 1)) >= 0:
        start = text.rfind("\n", 0, at) + 1
        end = line_end = _end_of_line(text, at)
        if not text.startswith(cut.starts, start, end):
            continue
        after = text.find(cut.after, at + len(cut.starts), end) if cut.after else start + len(cut.starts)
        start = after + len(cut.after)
        if after >= 0 and (not cut.before or (end := text.find(cut.before, start, end)) >= 0):
            return text[start:end]
    return ""


def _end_of_line(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


@lru_cache(maxsize=8)
def _lines(text: str) -> list[str]:
    return text.split("\n")


@lru_cache(maxsize=8)
def _split(text: str, separator: str) -> list[str]:
    """A separator inside brackets belongs to its item: "Ada (cello, voice), Bo" has two."""
    if separator in " \n" or not _has_bracket(text):
        return text.split(separator)
    pieces: list[str] = []
    unclosed = 0
    for piece in text.split(separator):
        if unclosed > 0:
            pieces[-1] += separator + piece
        else:
            pieces.append(piece)
        unclosed = max(0, unclosed + sum(piece.count(a) - piece.count(b) for a, b in _BRACKETS.items()))
    return text.split(separator) if unclosed else pieces


def _parts(pieces: list[str], separator: str, first: int, last: int) -> list[str]:
    """The pieces from one place through another as one text, if there are that many."""
    count = len(pieces)
    if not (-count <= first < count and -count <= last < count):
        return []
    return [separator.join(pieces[first % count : last % count + 1])]


def apply(cut: Cut, text: str) -> list[str]:
    """The values that `cut` takes from `text`: one at most, unless it splits."""
    if cut.signed:
        text = _MINUS_AND_CURRENCY.sub(r"\2\1", text)
    if cut.line is not None:
        lines = _lines(text)
        if not -len(lines) <= cut.line < len(lines):
            return []
        text = lines[cut.line]
    if cut.unbroken:
        text = text.replace("\n", " ")
    if (cut.starts or cut.after or cut.before) and not (text := _between(text, cut)):
        return []
    if cut.until:
        text = text.lstrip().partition(cut.until)[0]
    if cut.trim and cut.trim in text:
        text = text.rpartition(cut.trim)[0]
    pieces = _split(text.strip(), cut.split) if cut.split else [text]
    if cut.item is not None:
        pieces = _parts(pieces, cut.split, cut.item, cut.item if cut.through is None else cut.through)
    if cut.shape:
        stretches = map(_pattern(cut.shape, cut.signed, cut.scaled).findall, pieces)
        pieces = [found[-1 if cut.last else 0] for found in stretches if found]
    if cut.words:
        pieces = [next((word for word in words_of(piece) if word in cut.words), "") for piece in pieces]
    if cut.convert:
        from unrender.template.reading.conversions import converted  # the parsers of values are slow to load

        pieces = [converted(cut.convert, piece) for piece in pieces]
    return [value for value in map(collapse, pieces) if value]
