"""The type of a field, decided from all its values, and each value read as that type."""

import re
from collections.abc import Mapping, Sized
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from unrender.values.amounts import Amount, amount
from unrender.values.dates import Dated, Period, dated
from unrender.values.names import (
    names_amount,
    names_count,
    names_date,
    names_identifier,
    names_prose,
    names_size,
    names_software,
    names_version,
    stated_unit,
)
from unrender.values.numerals import settled_mark
from unrender.values.units import NO_UNIT, Unit

TEXT, DATE, YES_NO = "text", "date", "yes/no"
AMOUNT = "amount"
"""Stands for every family of units."""

_YES_OR_NO = dict.fromkeys("yes true あり 有り 有 はい 可 対応 ○ ◯ 〇 ✓ ✔".split(), True)  # noqa: SIM905
_YES_OR_NO |= dict.fromkeys("no false なし 無し 無 いいえ 不可 非対応 × ✕ ✗".split(), False)  # noqa: SIM905
_PLACEHOLDERS = frozenset({"", "-", "--", "---", "ー", "―", "?", "n/a", "na", "none", "unknown", "不明", "未定"})
LONGEST_VALUE = 80  # characters; anything longer is prose
_MAJORITY = 0.5
_DASHES = str.maketrans("‐‑–—−", "-----", "\u061c\u200b\u200e\u200f\ufeff")
_JAPANESE = re.compile(r"[ぁ-ヺ一-鿿]")
_RAISED = "¹²³⁰⁴-⁹₀-₉①-⑳"
# NFKC would join these to the number beside them: 10³, $19⁹⁹, and two numbers that a wide space keeps apart.
_FALSE_JOINS = re.compile(rf"(?<=[\d十百千万億兆]) ?(?=[{_RAISED}])|(?<=[{_RAISED}]) ?(?=\d)|(?<=\d)\u2003(?=\d)")
_DECADE = re.compile(r"\d{3}0s")
_THREE_DIGITS = re.compile(r"\D*[1-9][0-9]{2}\D*")
_YEAR_SPAN = re.compile(r"[12][0-9]{3}[-/](?:[0-9]{2}){1,2}")
_SHORT_VERSION = re.compile(r"([0-9]{1,3})\.([0-9]{1,2})")
_LONG_VERSION = re.compile(r"[0-9]{1,3}\.[0-9]{1,2}\.[0-9]{1,2}")
# Those who write these units write decimal points too.
_WITH_POINT = frozenset({"in", "ft", "yd", "mi", "oz", "lb", "pages"})
# What tells codes from counts: their digits, how many of them there are, and the share that ends in two zeros.
_LONG_CODE, _SHORT_CODE, _SHORT_CODES_NEEDED, _ROUND_SHARE = 8, 5, 10, 1 / 3
_MOST_DIGITS = 15  # a float holds no more


class Quantity(NamedTuple):
    number: Decimal
    unit: Unit

    @property
    def size(self) -> Decimal:
        """In the base of the dimension. Decimals keep 17 in equal to 43.18 cm."""
        return self.number * self.unit.size


TypedValue: TypeAlias = Quantity | Period | bool


@dataclass
class FieldReading:
    """A field's kind (text, date, yes/no, or a family of units), and the value of each text that is of that kind."""

    kind: str = TEXT
    values: dict[str, TypedValue] = field(default_factory=dict)
    remarked: set[str] = field(default_factory=set)  # texts that say more than their value
    wordy: bool = False  # most texts only begin with their value
    doubt: str = ""  # why a field that looks typed stays text
    mark: str | None = None  # the decimal mark of its amounts, where anything shows it

    @property
    def value_kind(self) -> str:
        """`TEXT`, `DATE`, `YES_NO` or `AMOUNT`."""
        return self.kind if self.kind in (TEXT, DATE, YES_NO) else AMOUNT

    def loses_text(self, texts: Sized) -> bool:
        """Whether any of the field's distinct texts says more than its value, or has none."""
        return bool(self.remarked) or len(self.values) < len(texts)


def plain(text: str) -> str:
    """The text in NFKC, with plain dashes and single spaces."""
    if not text.isascii():
        text = normalize("NFKC", text).translate(_DASHES)
    return " ".join(text.split())


def normal(text: str) -> str:
    """The form in which a text is read as a value. Letter case stays, as it tells mW from MW."""
    return plain(text if text.isascii() else _FALSE_JOINS.sub("^", text))


def yes_or_no(text: str) -> bool | None:
    return _YES_OR_NO.get(plain(text).lower())


def kind_of(text: str) -> str:
    """What one text looks like by itself: `TEXT`, `DATE`, `YES_NO`, "number", "money", "length" and so on."""
    return _kind(_parsed(normal(text))) if len(text) <= LONGEST_VALUE else TEXT


def _parsed(form: str) -> Amount | Dated | bool | None:
    if (yes := _YES_OR_NO.get(form.lower())) is not None:
        return yes
    return dated(form) or (None if _DECADE.search(form) else amount(form))


def _kind(value: Amount | Dated | bool | None) -> str:
    if isinstance(value, Amount):
        return value.unit.family
    if isinstance(value, Dated):
        return DATE
    return TEXT if value is None else YES_NO


def decimal_mark(texts: list[str]) -> str | None:
    """The decimal mark that texts from all over a site settle on."""
    amounts = (amount(normal(text)) for text in texts if len(text) <= LONGEST_VALUE)
    return settled_mark((found.with_point, found.with_comma) for found in amounts if found)


def read_field(name: str, counts: Mapping[str, int], site_mark: str | None = None) -> FieldReading:
    """Type a field, given how often each text occurs in it. It takes the kind that most of its values have."""
    found: dict[str, Amount | Dated | bool] = {}
    kinds: dict[str, list[str]] = {}
    is_count = names_count(name)
    for text in counts:
        if len(text) > LONGEST_VALUE:
            kinds.setdefault(TEXT, []).append(text)
            continue
        if (form := normal(text)).lower() in _PLACEHOLDERS:
            continue
        value = _parsed(form)
        if is_count and isinstance(value, Amount) and value.unit.symbol == "m":  # 1.2m followers are no metres
            value = amount(form.replace("m", "M", 1))
        if value is not None:
            found[text] = value
        kinds.setdefault(_kind(value), []).append(text)
    if not kinds:
        return FieldReading()

    # Either way of counting can mislead: one stock phrase on most pages, or a few odd notes among ones and twos.
    often = {kind: sum(counts[text] for text in texts) for kind, texts in kinds.items()}
    total, distinct = sum(often.values()), sum(map(len, kinds.values()))
    shares = {kind: max(often[kind] / total, len(kinds[kind]) / distinct) for kind in kinds if kind != TEXT}
    kind = max(shares, key=shares.__getitem__, default=TEXT)
    if kind == TEXT or shares[kind] <= _MAJORITY:
        return FieldReading()
    if kind == YES_NO:
        return FieldReading(kind, {text: value for text, value in found.items() if isinstance(value, bool)})
    unparsed = kinds.get(TEXT, [])
    if kind == DATE:
        return _dates(name, {text: value for text, value in found.items() if isinstance(value, Dated)}, unparsed)
    amounts = {text: value for text, value in found.items() if isinstance(value, Amount)}
    return _amounts(name, kind, amounts, unparsed, site_mark)


def _unsettled(text: str, question: str) -> FieldReading:
    return FieldReading(doubt=f'no value settles whether "{text}" {question}')


def _dates(name: str, dates: dict[str, Dated], unparsed: list[str]) -> FieldReading:
    if names_version(name):
        return FieldReading()
    first = next(iter(dates))
    if (rival := dates[first].rival) and all(found.rival for found in dates.values()):
        is_japanese_era = rival == "a version" and _JAPANESE.search(name)
        if not (names_date(name) or is_japanese_era):
            return _unsettled(first, f"is a date or {rival}")
    if any(_YEAR_SPAN.fullmatch(normal(text)) for text in unparsed) and _YEAR_SPAN.fullmatch(normal(first)):
        return _unsettled(first, "is a month or a span of years")

    # A date such as 25/12/2020 can be read in one way only, and so shows the order of the others.
    shows_day_first = any(found.month_first is None for found in dates.values())
    shows_month_first = any(found.day_first is None for found in dates.values())
    unsure = next((text for text, found in dates.items() if found.is_ambiguous), None)
    if unsure and shows_day_first == shows_month_first:
        return _unsettled(unsure, "has the day or the month first")
    day_first = shows_day_first and not shows_month_first
    values: dict[str, TypedValue] = {
        text: period
        for text, found in dates.items()
        if (period := found.day_first if day_first or not found.month_first else found.month_first)
    }
    return FieldReading(DATE, values, {text for text, found in dates.items() if found.remarked})


def _amounts(
    name: str, kind: str, every: dict[str, Amount], unparsed: list[str], site_mark: str | None
) -> FieldReading:
    implied = stated_unit(name)
    if kind == NO_UNIT.family:
        kind = implied.family
    amounts = {text: found for text, found in every.items() if _unit(found, implied).family == kind}
    if _are_identifiers(name, amounts, implied):
        return FieldReading()
    if kind == NO_UNIT.family and not names_amount(name) and (version := _version(name, amounts, unparsed)):
        return _unsettled(version, "is a number or a version")
    if scaled := _unsure_scale(name, every, kind):
        return _unsettled(scaled, "ends in a unit or in a multiplier")
    if any(text.startswith(("▼", "▽")) for text in unparsed) and (up := next(filter(_has_triangle, amounts), "")):
        return _unsettled(up, "is a rise or a minus")

    reading = FieldReading(kind, wordy=2 * sum(found.wordy for found in amounts.values()) > len(amounts))
    if reading.wordy and names_prose(name):
        return FieldReading()
    reading.remarked = {text for text, found in amounts.items() if found.remarked}
    own_mark = settled_mark((found.with_point, found.with_comma) for found in amounts.values())
    implied_marks = {} if own_mark else _implied_marks(name, kind, amounts, site_mark)
    for text, found in amounts.items():
        if (mark := implied_marks.get(text, own_mark or ".")) is None:
            return _unsettled(text, f"is {found.either}")
        reading.values[text] = Quantity(found.number(mark), _unit(found, implied))
    reading.mark = own_mark or next(iter(implied_marks.values()), site_mark)
    return reading


def _implied_marks(name: str, kind: str, amounts: dict[str, Amount], site_mark: str | None) -> dict[str, str | None]:
    """The decimal mark of each ambiguous amount, in a field where no amount shows one."""
    # 999 beside 1,234 shows that the mark groups digits, and so does a field that counts.
    has_hundreds = kind in (NO_UNIT.family, "money") and any(map(_THREE_DIGITS.fullmatch, amounts))
    is_whole = has_hundreds or (kind == NO_UNIT.family and names_count(name))
    marks = {
        text: implied_mark(found, name + text, site_mark)
        or (found.grouping_mark if is_whole and not found.scale else None)
        for text, found in amounts.items()
        if found.is_ambiguous
    }
    known = set(marks.values()) - {None}
    return dict.fromkeys(marks, known.pop()) if len(known) == 1 else marks


def implied_mark(found: Amount, wording: str, site_mark: str | None) -> str | None:
    """The decimal mark of an ambiguous amount by its language, its unit and the site's other numbers."""
    if _JAPANESE.search(wording) or found.unit.symbol in _WITH_POINT:
        return "."
    # Few prices have three decimals. So custom settles $1,299 and 1.299 €, but not $3.499 or 1,799 €, which fuel costs.
    if found.customary_mark == found.grouping_mark:
        return found.customary_mark if site_mark in (None, found.customary_mark) else None
    return site_mark


def _has_triangle(text: str) -> bool:
    return text.startswith(("▲", "△"))


def _version(name: str, amounts: dict[str, Amount], unparsed: list[str]) -> str | None:
    """A text that looks like a version: 22.04 under "OS", 3.9 beside 3.9.1, or 3.10 beside 3.9 or 3.11."""
    parts = {text: found.groups() for text in amounts if (found := _SHORT_VERSION.fullmatch(text))}
    if names_software(name) or any(map(_LONG_VERSION.fullmatch, unparsed)):
        return next(iter(parts), None)
    is_padded = all(len(minor) == 2 for _, minor in parts.values())
    majors = {major for major, _ in parts.values()}
    is_one_series = len(majors) == 1 and all(minor[0] == "1" for _, minor in parts.values())
    tens = (text for text, (_, minor) in parts.items() if re.fullmatch("[1-9]0", minor))
    return next(tens, None) if is_one_series or not is_padded else None


def _unsure_scale(name: str, amounts: dict[str, Amount], kind: str) -> str | None:
    """A text such as 4K or 3M, unless the field shows that its letters stand for thousands and millions."""
    scaled = {text: found for text, found in amounts.items() if found.scale}
    if not scaled or names_count(name) or all(names_count(found.unit.symbol) for found in scaled.values()):
        return None
    first = next(iter(scaled))
    if any(found.unit.symbol == "m" for found in amounts.values()):  # 5K and 800m are races, 5k and 1.2m are counts
        return first
    if scaled[first].unit.family != kind:
        return None
    letters = {found.scale for found in amounts.values()}  # with none for a bare number
    has_fraction = any(re.search(r"[0-9][.,][0-9]", text) for text in scaled)
    is_plain = all(found.unit is NO_UNIT for found in scaled.values()) and stated_unit(name) is NO_UNIT
    are_multipliers = len(letters) > 1 and (has_fraction or names_amount(name))
    return None if are_multipliers and is_plain and not names_size(name) else first


def _unit(found: Amount, implied: Unit) -> Unit:
    return implied if found.unit is NO_UNIT else found.unit


def _are_identifiers(name: str, amounts: dict[str, Amount], implied: Unit) -> bool:
    """Whether digits name a thing instead of counting it: ISBNs, postcodes, telephone and model numbers."""
    units = {found.unit for found in amounts.values()} - {NO_UNIT}
    if implied is not NO_UNIT or any(unit.is_measure or unit.is_money for unit in units):
        return False
    if names_identifier(name) or names_version(name):
        return True
    forms = [normal(text) for text in amounts]
    if any(re.match(r"0[0-9]|\+[0-9 ]{8}", form) for form in forms):
        return True
    if names_amount(name) or not all(form.isdigit() for form in forms):
        return False
    # Counts and prices differ in length or end in zeros. Codes do neither, and short ones show it only in numbers.
    shortest, longest = min(map(len, forms)), max(map(len, forms))
    is_round = sum(form.endswith("00") for form in forms) > _ROUND_SHARE * len(forms)
    is_telling = longest >= _LONG_CODE or (longest >= _SHORT_CODE and len(forms) >= _SHORT_CODES_NEEDED)
    return (shortest == longest and not is_round and is_telling) or longest > _MOST_DIGITS
