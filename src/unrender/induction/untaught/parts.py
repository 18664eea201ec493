"""The cuts that may part the texts of one place in a list's records: at lines, at fixed words, and around values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median

from msgspec.structs import replace

from unrender.induction.untaught.cuts import MOST, propose_cuts, tokens_of
from unrender.page.text import has_word
from unrender.template.model import Cut
from unrender.template.reading.cuts import outline, words_of
from unrender.values.looks import pattern_of

_LONGEST = 400
_MOST_LINES = 5
_MOST_DELIMITERS = 6
_MOST_VALUES = 16
_MODELS = 3
"""Delimiters are sought in so many of the texts."""
_SOME = 0.2
"""The share of the texts that must have an optional part."""
_SIGNS = (" - ", " – ", " — ", "— ", " | ", " · ", " • ", " / ", "／", "｜", " » ")
_BRACKETS = (("(", ")"), ("（", "）"), ("[", "]"), ("【", "】"))
_NUMBER = Cut(shape="9", signed=True)
_WEEKDAY = r"(?:\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?"
_CURRENCY_SIGNS = "$€£¥￥"
_AMOUNT = rf"[{_CURRENCY_SIGNS}]?\d++(?:[.,:]\d++)*+"
_PATTERNS = {
    "date": re.compile(_WEEKDAY + pattern_of("date").pattern),
    "range": re.compile(rf"(?<![\d.,:/-]){_AMOUNT}(?: [-–] |[-–~〜～]){_AMOUNT}(?![/-])"),
    **{kind: pattern_of(kind) for kind in ("url", "email", "day", "time", "phone")},
    # In "No. 4 $5" the sign is the second number's.
    "money": re.compile(rf"(?:{pattern_of('money').pattern})(?!(?<=[{_CURRENCY_SIGNS}])\d)"),
    **{kind: pattern_of(kind) for kind in ("measure", "code")},
    "count": re.compile(r"(?:(?<![\w)])[-+−])?" + pattern_of("count").pattern),
}
_OF_ONE_SHAPE = ("date", "day", "time", "phone", "money", "measure", "code")


@lru_cache(maxsize=2**12)
def values_in(text: str) -> list[tuple[str, re.Match[str]]]:
    """The dates, prices and the like that can be told within a text, each with its kind."""
    kinds = _PATTERNS if any(map(str.isdigit, text)) else ("url", "email")
    return [(kind, value) for kind in kinds for value in _PATTERNS[kind].finditer(text)]


def cuts_into_parts(texts: Sequence[str]) -> Iterator[Cut]:
    """Those that are likelier to hold on other records come first."""
    for line, its_texts in _lines(texts):
        cuts = [cut for cut in propose_cuts(its_texts) if cut.line is None and not cut.shape]
        if median(map(len, its_texts)) <= _LONGEST:
            cuts += [*_between_delimiters(its_texts), *_around_optional_parts(its_texts)]
        if line is not None:
            yield Cut(line=line)
        yield from (replace(cut, line=line) for cut in cuts)


def _lines(texts: Sequence[str]) -> Iterator[tuple[int | None, Sequence[str]]]:
    """The whole texts, and each line that some of them have, counted from the top and from the bottom."""
    yield None, texts
    split = [text.split("\n") for text in texts]
    if sum(len(lines) > 1 for lines in split) >= _SOME * len(texts) and median(map(len, split)) <= 2 * _MOST_LINES:
        for line in *range(_MOST_LINES), -1, -2:
            found = [lines[line] for lines in split if -len(lines) <= line < len(lines)]
            if len(found) >= _SOME * len(texts):
                yield line, found


def _between_delimiters(texts: Sequence[str]) -> Iterator[Cut]:
    """What stands between fixed words and signs, as the three values do in "by Ada (1843) - 12 votes"."""
    if len(set(texts)) < 2 or any("\n" in text for text in texts):
        return
    for model in texts[:_MODELS]:
        delimiters = ["", *_delimiters(model, texts)[:_MOST_DELIMITERS], ""]
        next_but_one = zip(delimiters, delimiters[2:], strict=False)  # the one between may belong to the value
        for left, right in [*pairwise(delimiters), *next_but_one]:
            if left or right:
                yield Cut(after=left, until=right)


def _delimiters(model: str, texts: Sequence[str]) -> list[str]:
    """The longest stretches of one text, with no digits, that most of the others have too."""

    def is_fixed(part: str) -> bool:
        counts = [text.count(part) for text in texts]
        # Running text has its small words any number of times.
        agreeing = counts.count(model.count(part)) if has_word(part) else len(counts) - counts.count(0)
        return not any(map(str.isdigit, part)) and agreeing >= MOST * len(texts)

    found = [""]
    for token in tokens_of(model[:_LONGEST]):
        if is_fixed(found[-1] + token):
            found[-1] += token
        else:
            found.append(token if is_fixed(token) else "")
    parts = (part.rstrip(_CURRENCY_SIGNS) for part in found)  # a price keeps its sign
    return [part for part in parts if part.strip()]


def _around_optional_parts(texts: Sequence[str]) -> Iterator[Cut]:
    """At a separator or brackets that only some of the texts need have."""

    def some_have(part: str) -> bool:
        return sum(part in text for text in texts) >= _SOME * len(texts)

    for sign in filter(some_have, _SIGNS):
        yield from (Cut(until=sign), Cut(after=sign), Cut(before=sign), Cut(split=sign, item=-1))
    for opener, closer in _BRACKETS:
        if some_have(opener):
            yield from (Cut(until=opener), Cut(after=opener, before=closer), Cut(split=closer, item=-1))


def cuts_around_values(texts: Sequence[str], least: int) -> list[Cut]:
    """For the dates, prices and numbers that at least so many of the texts have, wherever they stand in them."""
    counts = Counter(cut for text in texts if len(text) <= _LONGEST for cut in dict.fromkeys(_around_values(text)))
    return [cut for cut, count in counts.most_common(_MOST_VALUES) if count >= least]


def _around_values(text: str) -> Iterator[Cut]:
    yield from (Cut(shape=outline(value[0])) for kind, value in values_in(text) if kind in _OF_ONE_SHAPE)
    for number in pattern_of("number").finditer(text):
        yield from (_NUMBER, replace(_NUMBER, last=True))
        before, after = text[: number.start()].rpartition("\n")[2], text[number.end() :].partition("\n")[0]
        if (following := words_of(after)[:1]) and following[0].isalpha():
            singular = following[0].removesuffix("s") or "s"  # it is found in "1 vote" and in "2 votes"
            unit = after[: after.index(following[0])] + singular
            yield replace(_NUMBER, before=unit, last=True)
        elif (preceding := words_of(before)[-1:]) and preceding[0].isalpha():
            yield replace(_NUMBER, after=preceding[0])
