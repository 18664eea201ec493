"""What one text says as a date: 2021-10-13, Oct 13, 2021, 13. März 2021, 2021年10月13日, 令和5年, 13/10/2021."""

import calendar
import re
from datetime import date, datetime
from typing import NamedTuple

from unrender.values.locales import months, weekdays
from unrender.values.numerals import number

# The year before the first of each Japanese era.
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "s": 1925, "h": 1988, "r": 2018}

_YEAR = r"(?P<year>(?:1[0-9]|2[0-3])[0-9]{2})"  # 2564 is a year of the Thai calendar
_YEAR_WORD = r"(?: ?[грr]\.?| года| року| roku)?"
_MONTH = r"(?P<month>[0-9]{1,2})"
_MONTH_NAME = r"(?P<month>[^\W\d_]{3,}+)\.?"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er|\.?o)?"  # NFKC makes an o of º
_OF = "(?:of |del? )?"
_KANJI = "[0-9〇一二三四五六七八九十]"
_EAST_ASIAN = rf" ?[年년](?: ?(?P<month>{_KANJI}{{1,3}}) ?[月월](?: ?(?P<day>{_KANJI}{{1,3}}) ?[日일])?)?"
_WEEKDAY = r"(?:(?P<weekday>[^\W\d_]++(?:-feira)?)\.?,? (?:den )?)?"
_TIME = (
    r"(?: ?\([^()]{1,9}\)| ?[月火水木金土日]曜日?)?"
    r"(?:(?P<lead>t|,? (?:(?:at|um|à|alle|om|às|a las|kl\.?) )?|(?<![0-9]))"
    r"(?:(?P<ja_half>午[前後]) ?)?"
    r"(?P<hour>[0-9]{1,2})[:時](?P<minute>[0-9]{2}|[0-9](?=分)|(?<=時)(?![0-9半間]))分?(?::?(?P<second>[0-9]{2}(?:\.[0-9]+)?)秒?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?| uhr)? ?(?P<utc>z|utc|gmt)?"
    r"(?P<offset>(?:\+(?:0[0-9]|1[0-4])|-(?:0[0-9]|1[0-2])):?(?:00|30|45))?)?"
    r"(?P<remark> ?\([^()]*\))?"
)
_HINT = re.compile(r"[12][0-9]{3}|年|\A[^0-9$]+[0-9]+[./][0-9]+[./]")  # spares most amounts the forms below
_FORMS = [
    re.compile(form + _TIME)
    for form in (
        rf"{_YEAR}(?P<mark>[-/.]) ?{_MONTH}(?P=mark) ?{_DAY}\.?",
        rf"{_YEAR}{_EAST_ASIAN}",
        rf"(?P<era>{'|'.join(_ERAS)}) ?(?P<year>{_KANJI}{{1,3}}|元){_EAST_ASIAN}",
        rf"(?P<era>{'|'.join(_ERAS)})(?P<year>[0-9]{{1,2}})(?P<dotted>[./]){_MONTH}[./]{_DAY}",
        rf"{_WEEKDAY}{_MONTH_NAME}(?: {_DAY})?,? {_OF}{_YEAR}{_YEAR_WORD}",
        rf"{_WEEKDAY}{_DAY}\.?[ -]{_OF}{_MONTH_NAME},?[ -]{_OF}{_YEAR}{_YEAR_WORD}",
        rf"{_YEAR}\. {_MONTH_NAME}(?: {_DAY}\.)?",
        rf"{_MONTH}(?P<swappable>[-/.]|\. ){_DAY}(?P=swappable){_YEAR}",
        r"(?P<year>(?:1[89]|2[01])[0-9]{2})(?P<short>-(?=[0-9]{2})|/)" + _MONTH,
    )
]


class Period(NamedTuple):
    """The days that a date covers: one, or a whole month or year."""

    first: date
    last: date
    moment: datetime | None = None  # where the text gives a time of day


class Dated(NamedTuple):
    """A date, read with the month first and with the day first. Most spellings read the same both ways."""

    month_first: Period | None
    day_first: Period | None
    remarked: bool
    rival: str = ""  # what else the text may well be: "a season"

    @property
    def is_ambiguous(self) -> bool:
        return bool(self.month_first and self.day_first) and self.month_first != self.day_first


def dated(text: str) -> Dated | None:
    """The date that a text in its `normal` form consists of."""
    text = text.lower()
    for form in _FORMS if _HINT.search(text) else ():
        if (found := form.fullmatch(text)) and _is_date(parts := found.groupdict()):
            return _dated(parts)
    return None


def date_at(text: str, start: int) -> tuple[int, Dated] | None:
    """The longest date that starts at a place in a text in lower case, and where it ends."""
    for found in sorted(filter(None, (form.match(text, start) for form in _FORMS)), key=lambda each: -each.end()):
        parts, end = found.groupdict(), found.end()
        if not _is_date(parts) and parts["hour"]:  # the day of a range of times
            parts, end = parts | dict.fromkeys(("hour", "half", "offset"), ""), found.start("lead")
        runs_on = text[end - 1].isdigit() and text[end : end + 1].isdigit()
        if _is_date(parts) and not runs_on and (date := _dated(parts)):
            return end, date
    return None


def _dated(parts: dict[str, str]) -> Dated | None:
    one = _period(parts, parts["month"], parts.get("day"))
    other = _period(parts, parts["day"], parts["month"]) if "swappable" in parts else one
    return Dated(one, other, bool(parts["remark"]), _rival(parts)) if one or other else None


def _is_date(parts: dict[str, str]) -> bool:
    """Whether the words in a form are the names that it takes them for, and its time is one, not a range."""
    if parts.get("weekday") and parts["weekday"] not in weekdays():
        return False
    if parts["month"] and not _whole(parts["month"]):
        return False
    if parts["half"] == "a" and int(parts["hour"]) > 12:
        return False
    offset = parts["offset"] or ""
    # 10:00-12:00 is a morning. A program that means an offset also writes a T, the seconds or "UTC", or no colon.
    may_be_range = offset.startswith("-") and ":" in offset
    return not may_be_range or parts["lead"] == "t" or bool(parts["second"] or parts["utc"])


def _rival(parts: dict[str, str]) -> str:
    if parts.get("dotted") and parts["era"].isascii():
        return "a version"
    if parts.get("short") and len(parts["month"]) == 2 and int(parts["month"]) == (int(parts["year"]) + 1) % 100:
        return "a season"
    return ""


def year(value: int) -> Period:
    return Period(date(value, 1, 1), date(value, 12, 31))


def _period(parts: dict[str, str], month: str | None, day: str | None) -> Period | None:
    whole_year = _ERAS.get(parts.get("era", ""), 0) + _whole(parts["year"])
    try:
        if not month:
            return year(whole_year)
        first = date(whole_year, _whole(month), _whole(day or "1"))
        if not day:
            return Period(first, first.replace(day=calendar.monthrange(first.year, first.month)[1]))
        if not parts["hour"]:
            return Period(first, first)
        return Period(first, first, _moment(first, parts))
    except ValueError:  # 31 February, 25 o'clock
        return None


def _moment(day: date, parts: dict[str, str]) -> datetime:
    hour, minute = int(parts["hour"]), int(parts["minute"] or 0)
    if half := parts["half"] or parts["ja_half"]:
        hour = hour % 12 + (12 if half in ("p", "午後") else 0)
    zone = parts["offset"] or ("Z" if parts["utc"] else "")
    return datetime.fromisoformat(f"{day}T{hour:02}:{minute:02}:{parts['second'] or '00'}{zone}")


def _whole(part: str) -> int:
    """The number in digits, kanji or a month's name; 0 for any other word."""
    if part.isascii() and part.isdigit():
        return int(part)
    if re.fullmatch(f"{_KANJI}+", part):
        return int(number(part, ".") or 0)
    return 1 if part == "元" else months().get(part, 0)
