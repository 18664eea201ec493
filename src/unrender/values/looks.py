"""What the values of each kind look like. These are rough signs for a judge, not a parser."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

_MOST = 0.5
_LONGEST = 160
"""Of a longer text only the start is looked at."""
_NUMBER = r"(?<![\d.,])\d++(?:[.,]\d++)*+"
_YEAR = r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)"
_MONTH = (
    r"(?i:\b(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
    r"|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)[^\W\d]{0,6}\b\.?)"
)
_DAY = r"(?<!\d)\d\d?(?!\d)(?:st|nd|rd|th|\.)?"
_CLOCK = r"(?<!\d)\d\d?(?:[:：]\d\d(?::\d\d)?|時(?:\d\d?分)?(?!間))(?: ?(?i:[ap]\.?m\b\.?))?"
_DATE = (
    rf"(?:{_YEAR}|[令平昭][和成]\w\w?)[年년] ?\d\d?[月월](?: ?\d\d?[日일])?|(?<!\d)\d\d?月\d\d?日"
    rf"|{_YEAR}[-/.]\d\d?(?:[-/.]\d\d?)?(?!\d)|(?<![\d.])\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d){{1,2}}(?!\d)"
    rf"|{_DAY}[ -]{_MONTH}(?:,?[ -]{_YEAR})?|{_MONTH} {_DAY}(?:,? {_YEAR})?|{_MONTH},? {_YEAR}"
    rf"|{_DAY} (?:de )?[^\W\d]{{3,12}}\.?,? (?:de )?{_YEAR}"
    r"|(?<!\d)\d++ ?(?:[^\W\d]{1,7} (?:ago|назад)|(?:[分日天週年]|時間|小时|[かヶ]月)前)"
    r"|(?i:\b(?:yesterday|today|вчера|сегодня)\b)"
)
_WEEKDAY = r"(?i:\b(?:mon|tue|wed|thu|fri|sat|sun)(?:s|rs|[a-z]{0,3}day)?\b\.?)"
_WHOLE_DAY = rf"(?:{_WEEKDAY},? )?(?:{_DATE})(?: ?[(（]\w[)）])?"
"""With the day of the week, as English or Japanese writes it."""
_ZONE = r"[.+Z][\d:+Z]*+| (?:UTC|GMT|[A-Z]{1,2}[SD]T|[ECP]T|CET)\b"
_TIME_UNIT = r"h(?:ou)?rs?|h|std|stunden?|heures?|horas?|uur|min(?:ut\w*|s)?|m|sec(?:ond)?s?|days?|years?|мин\w*|час\w*"
_SPAN = rf"{_NUMBER} ?(?:(?i:{_TIME_UNIT})\b\.?|時間|小[时時]|分[钟鐘]?|秒|시간|분)"
_CURRENCY = r"[$€£¥₽₹₩₺₴]|\b(?:USD|EUR|GBP|JPY|CHF|RM|Rs\.?|kr\b|zł|Kč)"
_AMOUNT = rf"(?:(?<![\d.,])\d{{1,3}}(?: \d{{3}}){{1,4}}(?:,\d\d)?(?!\d)|{_NUMBER})"
"""Spaces may part its thousands."""
_MONEY = rf"(?:[A-Z]{{0,2}}(?:{_CURRENCY})) ?{_NUMBER}|{_AMOUNT} ?(?:[万億]?[円元원]|{_CURRENCY}|руб\b\.?)"
_NAME = r"[A-ZÀ-ÞА-Я][\w.'’-]*+"
_PARTICLE = r"(?:de|van|von|la|del|of|the|and|&)"
_FIRM = "inc|ltd|llc|corp|co|gmbh|group|company|press|university|college"
_IN_ADDRESS = r", [A-Z]{2},? \d{5}|〒|[都道府県].{1,8}[市区町村郡]|\b(?:St|Street|Ave|Road|Rd)\b"

_PATTERNS = {
    "date": rf"{_WHOLE_DAY}(?:(?:T|,? |,? [\w@|·-]\w? ){_CLOCK}(?:{_ZONE})?)?",
    "day": _WHOLE_DAY,
    "year": _YEAR,
    "time": rf"{_CLOCK}(?: ?[-–~〜] ?{_CLOCK})?",
    "duration": rf"{_SPAN}(?: ?{_SPAN})?|\bPT\d\w++|(?<!\d)\d++:\d\d(?::\d\d)?",
    "money": rf"(?:{_MONEY})(?: ?[-–~〜] ?(?:{_MONEY}))?",
    "number": _NUMBER,
    "count": r"(?<![\d.,])\d++(?:(?:[, ]\d{3})++|(?:\.\d)?[KkM万]\b)?(?![.,]?\d)",
    "rating": r"(?<![\d.,])(?:\d[.,]\d\d?|10|\d)(?![.,]?\d)",
    "measure": rf"(?:{_NUMBER} ?[x×] ?){{0,2}}{_AMOUNT}(?: ?[^\W\d]{{1,10}}[23]?\.?|[%\"']|-\d\d?(?!\d))",
    "phone": r"(?<![\w-])(?:\+\d{1,3}[ .-]?)?(?:\(\d{2,5}\) ?|\d{2,5}[ ./-])\d{1,4}[ .-]\d{3,4}(?![\d-])",
    "email": r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++",
    "url": r"(?:https?://|www\.)\S++|^/\S++$|^[a-z\d-]++(?:\.[a-z\d-]++)++(?<=[a-z]{2})(?:/\S*+)?$",
    "image": r"^\S+\.(?i:jpe?g|png|gif|webp|avif|svg)\b\S*+",
    "code": r"(?<![\w.-])(?=[A-Za-z_.-]*+\d)[A-Za-z\d]{2}[A-Za-z\d_.-]{2,}+",
    "person": rf"\b{_NAME}(?:,? (?:{_PARTICLE} )?{_NAME}){{1,3}}|^[一-鿿々]{{1,3}} ?[ぁ-ヺ一-鿿々]{{1,4}}$",
    "organisation": rf"^.*(?:\b(?i:{_FIRM})\b|会社|\(株\)|社$).*",
    "address": rf"^\d++\w? [A-Z].*|^.*(?:{_IN_ADDRESS}).*",
    "place": rf"\b{_NAME}(?: {_NAME})?(?:, {_NAME}(?: {_NAME})?){{1,2}}|^\w+[都道府県市区町村]$",
    "term": r"^[^\d.:!?。]{1,30}$",
    "title": r"^(?=.*[^\W\d]{2})[^a-z\d].{1,120}(?<![:。])$|^\d++ ?[^\W\d].{6,120}$",
    "line": r"^.{8,120}$",
    "prose": r"^.{80,}|^.{20,}[.。!?]$",
}
KINDS = tuple(_PATTERNS)
EVIDENT = frozenset("date year time duration money number count rating measure phone email url prose".split())  # noqa: SIM905
"""The kinds whose values nearly always look it."""
PARTS = {
    **{kind: (kind,) for kind in (EVIDENT - {"prose"}) | {"code"}},
    "date": ("date", "day"),
    "duration": ("duration", "number"),
    "measure": ("measure", "number"),
    "": ("number",),
}
"""For each kind, the kinds of stretch within a longer text that may be its value."""


class Looks(NamedTuple):
    whole: float
    """The share of some texts that are values of a kind."""
    within: float
    """And of those that hold one."""


@lru_cache(maxsize=len(KINDS))
def pattern_of(kind: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[kind])


def looks(texts: Sequence[str], kind: str) -> Looks:
    shares = [_share_of_kind(text[:_LONGEST], kind) for text in texts]
    return Looks(shares.count(1) / len(shares), 1 - shares.count(0) / len(shares))


@lru_cache(maxsize=2**15)
def _share_of_kind(text: str, kind: str) -> float:
    """How much of a text the first value of a kind in it is."""
    plain = normalize("NFKC", text).replace("\n", " ")
    found = pattern_of(kind).search(plain)
    return len(found[0]) / len(plain) if found else 0


def kind_like(texts: list[str]) -> str:
    """The first kind of which most of the texts are, or none."""
    return next((kind for kind in KINDS if looks(texts, kind).whole > _MOST), "")
