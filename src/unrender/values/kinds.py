"""The type of a field, decided from all its values, and each value read as that type."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from unrender.values.amounts import Amount, amount
from unrender.values.dates import Dated, Period, dated
from unrender.values.names import names_amount, names_identifier, names_prose, stated_unit
from unrender.values.numerals import settled_mark
from unrender.values.units import NO_UNIT, UNITS, Unit

TEXT, DATE, YES_NO = "text", "date", "yes/no"

_ANSWERS = dict.fromkeys("yes true あり 有り 有 はい 可 対応 ○ ◯ 〇 ✓ ✔".split(), True)  # noqa: SIM905
_ANSWERS |= dict.fromkeys("no false なし 無し 無 いいえ 不可 非対応 × ✕ ✗".split(), False)  # noqa: SIM905
_PLACEHOLDERS = frozenset({"", "-", "--", "---", "ー", "―", "?", "n/a", "na", "none", "unknown", "不明", "未定"})
_LONGEST = 80  # characters; anything longer is prose
_DASHES = str.maketrans("‐‑–—−", "-----", "\u200b\u200e\u200f\ufeff")
_JAPANESE = re.compile(r"[ぁ-ヺ一-鿿]")
_NO_MEASURE = re.compile(r"\d ?[MGTSＭＧＴＳ]\b|\d{4}s")  # 1.5M views, a 5G network, the 1990s
_THREE_DIGITS = re.compile(r"[1-9][0-9]{2}")
# Those who write these units write decimal points too.
_WITH_POINT = frozenset({"JPY", "USD", "GBP", "in", "ft", "yd", "mi", "oz", "lb", "pages"})


class Quantity(NamedTuple):
    number: Decimal
    unit: Unit

    @property
    def size(self) -> Decimal:
        """In the base of the dimension. Decimals keep 17 in equal to 43.18 cm."""
        return self.number * self.unit.size


Value: TypeAlias = Quantity | Period | bool


@dataclass
class Reading:
    """A field's kind (text, date, yes/no, or a family of units), and the value of each text that is of that kind."""

    kind: str = TEXT
    values: dict[str, Value] = field(default_factory=dict)
    remarked: set[str] = field(default_factory=set)  # texts that say more than their value
    wordy: bool = False  # most texts only begin with their value
    doubt: str = ""  # why a field that looks typed stays text


def normal(text: str) -> str:
    if not text.isascii():
        text = normalize("NFKC", text).translate(_DASHES)
    return " ".join(text.lower().split())


def answer(text: str) -> bool | None:
    return _ANSWERS.get(normal(text))


def decimal_mark(texts: list[str]) -> str | None:
    """The decimal mark that texts from all over a site settle on."""
    amounts = (amount(normal(text)) for text in texts if len(text) <= _LONGEST)
    return settled_mark((found.with_point, found.with_comma) for found in amounts if found)


def read_field(name: str, counts: Mapping[str, int], site_mark: str | None = None) -> Reading:
    """Type a field, given how often each text occurs in it. It takes the kind that most of its values have."""
    found: dict[str, Amount | Dated | bool] = {}
    kinds: dict[str, list[str]] = {}
    for text in counts:
        form = normal(text) if len(text) <= _LONGEST else "…"
        if form in _PLACEHOLDERS:
            continue
        value = _ANSWERS[form] if form in _ANSWERS else dated(form) or amount(form)
        if isinstance(value, Amount) and value.unit.symbol in ("m", "g", "t", "s") and _NO_MEASURE.search(text):
            value = None
        if value is not None:
            found[text] = value
        kinds.setdefault(_kind(value), []).append(text)
    if not kinds:
        return Reading()

    # Either way of counting can mislead: one stock phrase on most pages, or a few odd notes among ones and twos.
    often = {kind: sum(counts[text] for text in texts) for kind, texts in kinds.items()}
    total, distinct = sum(often.values()), sum(map(len, kinds.values()))
    shares = {kind: max(often[kind] / total, len(kinds[kind]) / distinct) for kind in kinds if kind != TEXT}
    kind = max(shares, key=shares.__getitem__, default=TEXT)
    if kind == TEXT or shares[kind] <= 0.5:
        return Reading()
    if kind == YES_NO:
        return Reading(kind, {text: value for text, value in found.items() if isinstance(value, bool)})
    if kind == DATE:
        return _dates({text: value for text, value in found.items() if isinstance(value, Dated)})
    amounts = {text: value for text, value in found.items() if isinstance(value, Amount)}
    return _amounts(name, kind, amounts, site_mark)


def _kind(value: Amount | Dated | bool | None) -> str:
    if isinstance(value, Amount):
        return value.unit.family
    return TEXT if value is None else DATE if isinstance(value, Dated) else YES_NO


def _dates(dates: dict[str, Dated]) -> Reading:
    orders = {found.month_first is None for found in dates.values() if None in found[:2]}
    unsure = [text for text, found in dates.items() if None not in found[:2] and found.month_first != found.day_first]
    if unsure and len(orders) != 1:
        return Reading(doubt=f'no value settles whether "{unsure[0]}" has the day or the month first')
    day_first = orders == {True}
    values: dict[str, Value] = {
        text: period
        for text, found in dates.items()
        if (period := found.day_first if day_first or not found.month_first else found.month_first)
    }
    return Reading(DATE, values, {text for text, found in dates.items() if found.remarked})


def _amounts(name: str, kind: str, amounts: dict[str, Amount], site_mark: str | None) -> Reading:
    implied = stated_unit(name)
    if kind == NO_UNIT.family:
        kind = implied.family
    amounts = {text: found for text, found in amounts.items() if _unit(found, implied).family == kind}
    if _are_identifiers(name, amounts, implied):
        return Reading()

    mark = settled_mark(found[:2] for found in amounts.values())
    reading = Reading(kind, wordy=2 * sum(found.wordy for found in amounts.values()) > len(amounts))
    if reading.wordy and names_prose(name):
        return Reading()
    # 999 beside 1,234 shows that the mark groups digits, and so does a price: none has three decimals.
    groups = names_amount(name) or kind == "money" or any(_THREE_DIGITS.fullmatch(text) for text in amounts)
    reading.remarked = {text for text, found in amounts.items() if found.remarked}
    for text, found in amounts.items():
        point, comma, unit = found.with_point, found.with_comma, _unit(found, implied)
        if point is not None and comma is not None and point != comma:
            customary = "." if unit.symbol in _WITH_POINT or _JAPANESE.search(name + text) else None
            grouping = ("." if abs(point) > abs(comma) else ",") if groups else None
            chosen = mark or customary or site_mark or grouping
            if not chosen:
                return Reading(doubt=f'no value settles whether "{text}" is {point.normalize():f} or {comma:f}')
            point = point if chosen == "." else comma
        reading.values[text] = Quantity((comma or Decimal(0)) if point is None else point, unit)
    return reading


def _unit(found: Amount, implied: Unit) -> Unit:
    return implied if found.unit is NO_UNIT else found.unit


def _are_identifiers(name: str, amounts: dict[str, Amount], implied: Unit) -> bool:
    """Whether digits name a thing instead of counting it: ISBNs, postcodes, telephone and model numbers."""
    units = {found.unit for found in amounts.values()} - {NO_UNIT}
    if implied is not NO_UNIT or any(unit.symbol.lower() in UNITS for unit in units):
        return False
    if names_identifier(name):
        return True
    forms = [normal(text) for text in amounts]
    if any(re.match(r"0[0-9]|\+[0-9 ]{8}", form) for form in forms):
        return True
    if names_amount(name) or not all(form.isdigit() for form in forms):
        return False
    # Counts and prices differ in length or end in zeros. Codes do neither, and short ones show it only in numbers.
    shortest, longest = min(map(len, forms)), max(map(len, forms))
    is_round = 3 * sum(form.endswith("00") for form in forms) > len(forms)
    is_code = shortest == longest and not is_round and (longest >= 8 or (longest >= 5 and len(forms) >= 10))
    return is_code or longest > 15
