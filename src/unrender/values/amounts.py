"""What one text says as an amount. Whether to believe it is decided for the whole field, in `kinds`."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from unrender.values.locales import months
from unrender.values.numerals import NUMERAL, both_numbers, number
from unrender.values.units import NO_UNIT, Unit, counted, currencies, customary_mark, spellings, unit_named

_FRAMED = re.compile(r"([^0-9.]*+)([0-9]++(?:[.,][0-9]++)*+)([^0-9-]*+)")
_NEXT_PART = re.compile(rf"(?: |(?<=['’′])-)?({NUMERAL})")  # 6'-2" is one length, and 1GB-512MB a range
_COUNTED = re.compile(r"(?i) ?(?!(?:st|nd|rd|th|am|pm|uhr|[時月])$)([a-z]{2,12}|[ぁ-ヺー一-鿿]{1,5})")
_REMARK = re.compile(r"(?: ?(?:[(\[【][^()\[\]【】]*[)\]】]|税込み?|税抜き?|税別|\+税|\*))+")
_SCALING_REMARK = re.compile(r"(?i)[(\[【](?:in |単位:)?(?:thousand|[mb]illion|'?000|[千万億]|百万)")
_WORDS = re.compile(r"(?: |(?=[ぁ-ヺー一-鿿]))[^\W\d]\w*+(?: [^\W\d]\w*+)*")
_LEADING_WORDS = re.compile(r"(?:[^\W\d][\w-]*+:? (?:[0-9]{1,2} (?=[0-9]))?)+|[ぁ-ヺー一-鿿]+:?")
# Words that make an amount a bound, a rate or another amount: "2GB以上" is not 2 GB.
_QUALIFIED = re.compile(
    r"(?i)以[上下内降]|最[大小高低長短]|未満|超|まで|から|引|半|毎|[ぁ-ヺー一-鿿][0-9]|"
    r"\b(?:or|and|to|per|an?|off|max|min|maximum|minimum|up|plus|ago|under|over|than|from|least|most|no|not|x[0-9]*)\b"
)
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9, "bn": 10**9}
_SHORT_SCALE = re.compile(r"(?! m\b)(?i: ?(k|m|bn?))\b")  # $5 m may be a price by the metre
_NO_CENTS = re.compile(r"[,.]--?(?![0-9])")  # 12,- €
_TRAILING_MINUS = re.compile(r"-(?: |$|[^\w\"'”’])")  # not the hyphen of 15.6-inch
_HAS_CENTS = re.compile(r"[.,][0-9]{1,2}$")


class Amount(NamedTuple):
    """A number, read both with a decimal point and with a decimal comma, and its unit."""

    with_point: Decimal | None
    with_comma: Decimal | None
    unit: Unit
    remarked: bool = False  # the text says more: 198,000円(税込)
    wordy: bool = False  # and says it in open words: 17型ノートパソコン
    customary_mark: str | None = None  # the decimal mark of those who write this currency in this place
    scale: str = ""  # the letter that was taken for a thousand or a million, though it may be a unit: 4K, 3M

    def number(self, mark: str) -> Decimal:
        """The number by this decimal mark or, if it cannot be so read, by the other."""
        wanted, other = (self.with_point, self.with_comma) if mark == "." else (self.with_comma, self.with_point)
        return (other or Decimal(0)) if wanted is None else wanted

    @property
    def is_ambiguous(self) -> bool:
        return self.number(".") != self.number(",")

    @property
    def grouping_mark(self) -> str:
        """The decimal mark under which an ambiguous amount has no decimals: the point for 1,234."""
        return "." if abs(self.number(".")) > abs(self.number(",")) else ","

    @property
    def either(self) -> str:
        """Both readings, for a message."""
        return " or ".join(f"{self.number(mark).normalize():f}" for mark in ".,")


def amount(text: str) -> Amount | None:
    """The amount that a text in its `normal` form consists of."""
    # A field's texts mostly differ in their digits alone, so what stands around those is read only once.
    framed = _FRAMED.fullmatch(text)
    one = framed and _amount_of_one(framed[1], framed[3])
    if not (framed and one and one.with_point):
        return _amount(text) or _after_words(text)
    point, comma = both_numbers(framed[2])
    if point is None and comma is None:
        return None
    return Amount(point and point * one.with_point, comma and comma * one.with_point, *one[2:])


@lru_cache(maxsize=1024)
def _amount_of_one(before: str, after: str) -> Amount | None:
    """The amount with 1 between these texts, if any other number there just multiplies it."""
    one, two = (_amount(f"{before}{digit}{after}") for digit in "12")
    return one if one and two and two.with_point == 2 * (one.with_point or 0) else None


def _after_words(text: str) -> Amount | None:
    """The measure in "DDR SDRAM 512MB". A unit of one letter is too often something else: "Phone 5s"."""
    words = _LEADING_WORDS.match(text)
    found = _amount(text[words.end() :]) if words and not _QUALIFIED.search(words[0]) else None
    if found and len(found.unit.symbol) > 1 and found.unit.is_measure:
        return found._replace(remarked=True, wordy=True)
    return None


def _one_of(names: Iterable[str]) -> str:
    """A pattern that tries the longest first, so that インチ型 is not cut short. A word must end where it does."""
    ordered = sorted(names, key=lambda name: (-len(name), name))
    return "|".join(re.escape(name) + (r"(?![a-z])\.?" if "a" <= name[-1] <= "z" else "") for name in ordered)


@cache
def _head_pattern() -> re.Pattern[str]:
    return re.compile(
        r"(?i)(?P<hedge>(?:約|およそ|税込み?|税抜き?|税別|approx\.?|approximately|about|ca\.):? ?)?"
        rf"(?P<sign>[-+▲△])?(?:(?P<currency>{_one_of(currencies())}) ?(?P<inner_sign>-)?)?(?P<numeral>{NUMERAL})"
    )


@cache
def _unit_pattern() -> re.Pattern[str]:
    return re.compile(f"(?i)[ -]?({_one_of(spellings())})")


def _amount(text: str) -> Amount | None:
    head = _head_pattern().match(text)
    if not head:
        return None
    numeral, end = head["numeral"], head.end()
    sign = head["sign"] or head["inner_sign"]
    currency = (head["currency"] or "").removesuffix(".")
    unit = unit_named(currency) or NO_UNIT
    if dash := _NO_CENTS.match(text, end):
        end = dash.end()
    elif unit.symbol == "JPY" and text.startswith("-", end):  # the dash that closes ¥1,500-
        end += 1
    elif not sign and _HAS_CENTS.search(numeral) and _TRAILING_MINUS.match(text, end):  # 2010- is an open range
        sign, end = "-", end + 1

    factor, scale = Decimal(1 if sign in (None, "+") else -1), ""
    short = _SHORT_SCALE.match(text, end)
    if short and (currency or not _unit_at(text, end) or _currency_at(text, short.end())):
        factor, scale, end = factor * _SHORT_SCALES[short[1].lower()], short[1].upper(), short.end()
    if end < len(text) and (found := _unit_at(text, end)):
        if (currency or scale) and not found[0].is_money:
            return None
        trailing = text[end : found[1]].strip(" -.")
        unit, end = found  # "$5 CAD" is in Canadian dollars
        currency = currency or (trailing if unit.is_money else "")
    elif unit is NO_UNIT and not numeral[0].isascii():
        return None  # 千, 八十八 and 十三 are names as often as numbers
    elif unit is NO_UNIT and numeral.endswith("兆") and end < len(text):
        return None  # before a Chinese unit it is mega, not a trillion
    elif unit is NO_UNIT and (word := _COUNTED.match(text, end)) and _can_be_counted(word[1]):
        unit, end = counted(word[1]), word.end()

    smaller, smallest, end = _smaller_parts(text, end, unit)
    smaller = smaller.copy_sign(factor)
    factor, unit = factor * unit.size / smallest.size, smallest  # the whole is counted in its smallest part
    wordy = False
    if end < len(text) and unit.is_measure:
        words = _WORDS.match(text, end)
        if words and not _QUALIFIED.search(words[0]):
            wordy, end = True, words.end()
    if end < len(text) and (not _REMARK.fullmatch(text, end) or _SCALING_REMARK.search(text, end)):
        return None
    point, comma = both_numbers(numeral)
    if point is None and comma is None:
        return None
    return Amount(
        None if point is None else point * factor + smaller,
        None if comma is None else comma * factor + smaller,
        unit,
        remarked=wordy or end < len(text) or bool(head["hedge"]),
        wordy=wordy,
        customary_mark=customary_mark(currency, leads=bool(head["currency"])) if currency else None,
        scale="" if currency else scale,
    )


def _can_be_counted(word: str) -> bool:
    return not _QUALIFIED.search(word) and word.lower() not in months()


def _unit_at(text: str, start: int) -> tuple[Unit, int] | None:
    found = _unit_pattern().match(text, start)
    unit = unit_named(found[1].removesuffix(".")) if found else None
    return (unit, found.end()) if found and unit else None


def _currency_at(text: str, start: int) -> bool:
    found = _unit_at(text, start)
    return found is not None and found[0].is_money


def _smaller_parts(text: str, end: int, unit: Unit) -> tuple[Decimal, Unit, int]:
    """What follows the first part of "2時間30分" or "6 ft 2 in" in the last part's unit, that unit, and the end."""
    total, last = Decimal(0), unit
    while (part := _NEXT_PART.match(text, end)) and (found := _unit_at(text, part.end())):
        is_minutes = unit.dimension == "time" and found[0].symbol == "m"
        following = unit_named("min") if is_minutes else found[0]
        value = number(part[1], ".")
        if value is None or following is None or following.dimension != unit.dimension or following.size >= last.size:
            break
        total, last, end = total * last.size / following.size + value, following, found[1]
    return total, last, end
