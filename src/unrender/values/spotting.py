"""The dates, amounts and durations that stand somewhere in a text, which is in its `normal` form."""

import re
from collections.abc import Iterator
from decimal import Decimal

from unrender.values.amounts import Amount, amount
from unrender.values.dates import Dated, date_at
from unrender.values.locales import duration_words
from unrender.values.units import NO_UNIT

_YEAR = re.compile(r"(?<![0-9])[12][0-9]{3}(?![0-9])|年|(?<![a-z])[shr][0-9]{1,2}[./]")
_WORD_START = re.compile(r"(?<![0-9])[0-9]|(?<![^\W\d_])[^\W\d_]|[明大昭平令]")
_BEFORE_THE_YEAR = 40
_FIRST_DAY = re.compile(r"(?<![\w:./#-])[0-3]?[0-9](?:st|nd|rd|th|\.)?(?:[-~]| (?:to|bis|au|al) )(?=[0-9])")
"""The "3-" of "3-7 April 2024", whose last day is not its date."""
_LONGEST_FIRST_DAY = 10
_AMOUNT_START = re.compile(r"\bP(?=T?[0-9])|(?<![\w)])[-▲△]?[$¢-¥₠-₿]?(?=[0-9])|(?<![0-9.,])(?=[0-9])")
_WORD_END = re.compile(r"[0-9]++(?:[.,][0-9]++)*+|[A-Za-z]++|\S")
_LONGEST_AMOUNT = 40
_CLOCK = re.compile(r"[0-9]{1,3}(?::[0-5][0-9]){1,2}(?![0-9])")
_ISO_DURATION = re.compile(r"P(?:([0-9]{1,4})D)?T?(?:([0-9]{1,6})H)?(?:([0-9]{1,6})M)?(?:([0-9]{1,8})S)?")
_DURATION_PART = re.compile(r"(?:,? (?:[^\W\d]{1,3} )?)?([0-9]{1,4})(?![.,]?[0-9])(?: ?([^\W\d]++)\.?)?")
_HALVES = {"時間半": "時間30分", "分半": "分30秒"}
_HALF = re.compile(rf"[0-9]{{1,4}}({'|'.join(_HALVES)})")
_SECONDS = (86400, 3600, 60, 1)


def dates_in(text: str) -> Iterator[tuple[str, Dated]]:
    """Each date with its spelling."""
    lowered, end = "".join([character.lower()[0] for character in text]), 0
    for year in _YEAR.finditer(lowered):
        starts = _WORD_START.finditer(lowered, max(year.start() - _BEFORE_THE_YEAR, end), year.start() + 1)
        for start in (each.start() for each in starts):
            if found := date_at(lowered, start):
                end, date = found
                first_day = _FIRST_DAY.search(lowered, max(start - _LONGEST_FIRST_DAY, 0), end)
                if not (first_day and first_day.start() < start <= first_day.end()):
                    yield text[start:end], date
                break


def amounts_in(text: str) -> Iterator[tuple[str, Amount]]:
    """Each amount with its spelling. 3:45 counts in its last part, as 225."""
    end = 0
    for start in (each.start() for each in _AMOUNT_START.finditer(text)):
        if start >= end and (found := _amount_at(text[start : start + _LONGEST_AMOUNT])):
            end = start + len(found[0])
            yield found


def _amount_at(text: str) -> tuple[str, Amount] | None:
    if clock := _CLOCK.match(text):
        total = Decimal(sum(int(part) * 60**power for power, part in enumerate(reversed(clock[0].split(":")))))
        return clock[0], Amount(total, total, NO_UNIT)
    if (half := _HALF.match(text)) and (found := amount(half[0].replace(half[1], _HALVES[half[1]]))):
        return half[0], found
    if duration := _ISO_DURATION.match(text):
        seconds = sum(int(part or 0) * size for part, size in zip(duration.groups(), _SECONDS, strict=True))
        found = amount(f"{seconds} s") if any(duration.groups()) else None
        return (duration[0], found) if found else None
    ends = reversed([word.end() for word in _WORD_END.finditer(text)])
    plain = next(((text[:end], found) for end in ends if (found := amount(text[:end])) and not found.remarked), None)
    worded = _duration_at(text)
    if worded and plain and len(worded[0].rstrip(".")) <= len(plain[0]) and plain[1].unit.is_measure:
        return plain  # "300 g" is no Polish hours
    return worded or plain


def _duration_at(text: str) -> tuple[str, Amount] | None:
    """As in "2 Std. 15 Min.", "2 hrs and 15 mins" and "2h15"."""
    seconds, end, last = 0, 0, 0
    while part := _DURATION_PART.match(text, end):
        implied = last // 60 if part[0].isdigit() else 0  # digits right after a unit count the next smaller one
        size = duration_words().get(part[2].lower(), 0) if part[2] else implied
        if not size or (last and size >= last):
            break
        seconds, end, last = seconds + int(part[1]) * size, part.end(), size
    found = amount(f"{seconds} s") if end else None
    return (text[:end], found) if found else None
