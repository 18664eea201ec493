"""What one text says as a date: 2021-10-13, Oct 13, 2021, 2021年10月13日, 令和5年, 13/10/2021."""

import calendar
import re
from datetime import date, datetime, time
from typing import NamedTuple

from unrender.values.numerals import number

_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "s": 1925, "h": 1988, "r": 2018}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905

_YEAR = r"(?P<year>[12][0-9]{3})"
_MONTH_NAME = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_KANJI = "[0-9〇一二三四五六七八九十]"
_JAPANESE = rf" ?年(?: ?(?P<month>{_KANJI}{{1,3}}) ?月(?: ?(?P<day>{_KANJI}{{1,3}}) ?日)?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"(?: ?\([^()]{1,9}\)| ?[月火水木金土日]曜日?)?"
    r"(?:(?:t|,? (?:at )?|(?<![0-9]))(?P<hour>[0-9]{1,2})[:時](?P<minute>[0-9]{2})分?"
    r"(?::?(?P<second>[0-9]{2})(?:\.[0-9]+)?秒?)?(?: ?(?P<half>[ap])\.?m\.?)? ?(?P<zone>z|[-+][0-9]{2}:?[0-9]{2})?)?"
    r"(?P<remark> ?\([^()]*\))?"
)
_HINT = re.compile(r"[12][0-9]{3}|年|\A[^0-9$]+[0-9]+[./][0-9]+[./]")  # spares most amounts the forms below
_FORMS = [
    re.compile(form + _TIME)
    for form in (
        rf"{_YEAR}(?P<mark>[-/.]) ?(?P<month>[0-9]{{1,2}})(?P=mark) ?{_DAY}",
        rf"{_YEAR}{_JAPANESE}",
        rf"(?P<era>{'|'.join(_ERAS)}) ?(?P<year>{_KANJI}{{1,3}}|元){_JAPANESE}",
        rf"(?P<era>{'|'.join(_ERAS)})(?P<year>[0-9]{{1,2}})[./](?P<month>[0-9]{{1,2}})[./]{_DAY}",
        rf"{_WEEKDAY}{_MONTH_NAME}(?: {_DAY})?,? {_YEAR}",
        rf"{_WEEKDAY}{_DAY}[ -](?:of )?{_MONTH_NAME},?[ -]{_YEAR}",
        rf"(?P<month>[0-9]{{1,2}})(?P<swappable>[-/.]){_DAY}(?P=swappable){_YEAR}",
        rf"{_YEAR}[-/](?P<month>[0-9]{{1,2}})",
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


def dated(text: str) -> Dated | None:
    """The date that a text, in NFKC and lower case, consists of."""
    for form in _FORMS if _HINT.search(text) else ():
        if found := form.fullmatch(text):
            parts = found.groupdict()
            one = _period(parts, parts["month"], parts.get("day"))
            other = _period(parts, parts["day"], parts["month"]) if "swappable" in parts else one
            return Dated(one, other, bool(parts["remark"])) if one or other else None
    return None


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
        hour = int(parts["hour"]) % 12 + 12 * (parts["half"] == "p") if parts["half"] else int(parts["hour"])
        clock = f"{hour:02}:{parts['minute']}:{parts['second'] or '00'}{(parts['zone'] or '').upper()}"
        return Period(first, first, datetime.combine(first, time.fromisoformat(clock)))
    except ValueError:  # 31 February, 25 o'clock
        return None


def _whole(part: str) -> int:
    if part.isascii():
        return int(part) if part.isdigit() else _MONTHS.index(part[:3]) + 1
    return 1 if part == "元" else int(number(part, ".") or 0)
