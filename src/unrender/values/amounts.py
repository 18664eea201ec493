"""What one text says as an amount. Whether to believe it is decided for the whole field, in `kinds`."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from unrender.values.numerals import NUMERAL, number
from unrender.values.units import CURRENCIES, NO_UNIT, UNITS, Unit, counted

_CURRENCY = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))
_HEAD = re.compile(
    r"(?P<hedge>(?:約|およそ|税込み?|税抜き?|税別|approx\.?|approximately|about|ca\.):? ?)?"
    rf"(?P<sign>[-+▲△])?(?:(?P<currency>{_CURRENCY}) ?(?P<inner_sign>-)?)?(?P<numeral>{NUMERAL})"
)
# Longest first, so that インチ型 is not cut short; a Latin name must end where its word does.
_UNIT = re.compile(
    "[ -]?({})".format(
        "|".join(
            re.escape(name) + (r"(?![a-z])\.?" if name[-1].isascii() and name[-1].isalpha() else "")
            for name in sorted(UNITS, key=len, reverse=True)
        )
    )
)
_FRAMED = re.compile(r"([^0-9.]*+)([0-9]++(?:[.,][0-9]++)*+)([^0-9]*+)")
_NEXT_PART = re.compile(rf"[ -]?({NUMERAL})")
_COUNTED = re.compile(r" ?(?!(?:st|nd|rd|th)$)([a-z]{2,12}|[ぁ-ヺー一-鿿]{1,5})")
_REMARK = re.compile(r"(?: ?(?:[(\[【][^()\[\]【】]*[)\]】]|税込み?|税抜き?|税別|\+税|[,.]?-$|\*))+")
_WORDS = re.compile(r"(?: |(?=[ぁ-ヺー一-鿿]))[^\W\d]\w*+(?: [^\W\d]\w*+)*")
_LEADING_WORDS = re.compile(r"(?:[^\W\d][\w-]*+:? (?:[0-9]{1,2} (?=[0-9]))?)+|[ぁ-ヺー一-鿿]+:?")
# Words that make an amount a bound, a rate or another amount: "2GB以上" is not 2 GB.
_QUALIFIED = re.compile(
    r"以[上下内降]|最[大小高低長短]|未満|超|まで|から|引|半|毎|[ぁ-ヺー一-鿿][0-9]|"
    r"\b(?:or|and|to|per|an?|off|max|min|maximum|minimum|up|plus|ago|under|over|than|from|least|most|no|not|x[0-9]*)\b"
)
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9, "bn": 10**9}
_SHORT_SCALE = re.compile(r"(?:k|m|bn?)\b")


class Amount(NamedTuple):
    """A number, read both with a decimal point and with a decimal comma, and its unit."""

    with_point: Decimal | None
    with_comma: Decimal | None
    unit: Unit
    remarked: bool  # the text says more: 198,000円(税込)
    wordy: bool  # and says it in open words: 17型ノートパソコン


def amount(text: str) -> Amount | None:
    """The amount that a text, in NFKC and lower case, consists of."""
    # A field's texts mostly differ in their digits alone, so what stands around those is read only once.
    framed = _FRAMED.fullmatch(text)
    one = framed and _frame(framed[1], framed[3])
    if not (framed and one and one.with_point):
        return _amount(text) or _after_words(text)
    point, comma = number(framed[2], "."), number(framed[2], ",")
    if point is None and comma is None:
        return None
    return Amount(point and point * one.with_point, comma and comma * one.with_point, one[2], one[3], one[4])


@lru_cache(maxsize=1024)
def _frame(before: str, after: str) -> Amount | None:
    """The amount with 1 between these texts, if any other number there just multiplies it."""
    one, two = (_amount(f"{before}{digit}{after}") for digit in "12")
    return one if one and two and two.with_point == 2 * (one.with_point or 0) else None


def _after_words(text: str) -> Amount | None:
    """The measure in "DDR SDRAM 512MB". A unit of one letter is too often something else: "Phone 5s"."""
    words = _LEADING_WORDS.match(text)
    found = _amount(text[words.end() :]) if words and not _QUALIFIED.search(words[0]) else None
    if found and len(found.unit.symbol) > 1 and _is_measure(found.unit):
        return found._replace(remarked=True, wordy=True)
    return None


def _is_measure(unit: Unit) -> bool:
    return unit.symbol.lower() in UNITS and unit.family != "money"


def _amount(text: str) -> Amount | None:
    head = _HEAD.match(text)
    if not head:
        return None
    numeral, end = head["numeral"], head.end()
    scale = Decimal(1 if (head["sign"] or head["inner_sign"] or "+") == "+" else -1)
    unit = CURRENCIES[head["currency"]] if head["currency"] else NO_UNIT
    if head["currency"] and (short := _SHORT_SCALE.match(text, end)):
        scale, end = scale * _SHORT_SCALES[short[0]], short.end()
    if end < len(text) and (found := _unit_at(text, end)):
        if unit is not NO_UNIT and found[0].family != "money":
            return None
        unit, end = found  # "$5 CAD" is in Canadian dollars
    elif unit is NO_UNIT and not numeral[0].isascii():
        return None  # 千, 八十八 and 十三 are names as often as numbers
    elif unit is NO_UNIT and (word := _COUNTED.match(text, end)) and not _QUALIFIED.search(word[1]):
        unit, end = counted(word[1]), word.end()

    smaller, smallest, end = _smaller_parts(text, end, unit)
    scale, smaller, unit = scale * unit.size / smallest.size, smaller.copy_sign(scale), smallest
    wordy = False
    if end < len(text) and _is_measure(unit):
        words = _WORDS.match(text, end)
        if words and not _QUALIFIED.search(words[0]):
            wordy, end = True, words.end()
    if end < len(text) and not _REMARK.fullmatch(text, end):
        return None
    point, comma = number(numeral, "."), number(numeral, ",")
    if point is None and comma is None:
        return None
    return Amount(
        None if point is None else point * scale + smaller,
        None if comma is None else comma * scale + smaller,
        unit,
        wordy or end < len(text) or bool(head["hedge"]),
        wordy,
    )


def _unit_at(text: str, start: int) -> tuple[Unit, int] | None:
    found = _UNIT.match(text, start)
    return found and (UNITS[found[1].removesuffix(".")], found.end())


def _smaller_parts(text: str, end: int, unit: Unit) -> tuple[Decimal, Unit, int]:
    """What follows the first part of "2時間30分" or "6 ft 2 in" in the last part's unit, that unit, and the end."""
    total, last = Decimal(0), unit
    while (part := _NEXT_PART.match(text, end)) and (found := _unit_at(text, part.end())):
        following = UNITS["min"] if unit.dimension == "time" and found[0].symbol == "m" else found[0]
        value = number(part[1], ".")
        if value is None or following.dimension != unit.dimension or following.size >= last.size:
            break
        total, last, end = total * last.size / following.size + value, following, found[1]
    return total, last, end
