"""Values that the page does not have as they were typed: dates and amounts spelled otherwise, and shortened texts."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import product
from typing import Literal, TypeAlias

from unrender.induction.locating.examples import Shown
from unrender.induction.locating.mentions import PLAIN_NUMBER
from unrender.induction.locating.passages import beginning_of, between
from unrender.induction.locating.scopes import Scope
from unrender.induction.locating.spelling import stretches
from unrender.page.blocks import blocks
from unrender.page.text import collapse, fold
from unrender.template.model import Conversion
from unrender.template.reading.conversions import as_iso, as_number, converted, plain_number
from unrender.values.amounts import Amount
from unrender.values.cents import CURRENCY_SIGNS, has_raised_cents, raised_amounts
from unrender.values.dates import Dated, dated
from unrender.values.kinds import normal
from unrender.values.spotting import amounts_in, dates_in

_Respellings: TypeAlias = Iterator[tuple[str, Conversion | None]]
"""The page's spellings of a value, each with what makes the value of it. With None, that spelling comes back."""

_ISO = re.compile(r"[0-9]{4}-[0-9]{2}(?P<day>-[0-9]{2}(?P<time>[T ][0-9]{2}:.+)?)?")
_CENTS = re.compile(rf"(?<=\d)([.,])(\d\d)(?!\d)( ?[{CURRENCY_SIGNS}])?")
_ELLIPSIS = re.compile(r"\s*+[\[(]?(?:\.\.\.++|…++|・・・++|[(（]中略[)）])[\])]?\s*+")
_DECIMAL_COMMA = re.compile(r",[0-9]{1,2}$")
_DIGITS = re.compile(r"([0-9]++)")
_LONGEST_DATE = 60
_DURATION_UNITS = ("min", "s", "h")
_MARKS: tuple[Literal[".", ","], ...] = (".", ",")


class Respeller:
    """Of one page. What it shows goes before what it tells machines."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def respelled(self, value: Shown) -> Shown:
        """The value with what it takes to find it, if anything does."""
        ways = (
            self._as_date,
            self._with_raised_cents,
            self._as_amount,
            self._with_point,
            self._as_percentage,
            self._without_zeros,
        )
        for way in ways:
            if found := [(spelling, how) for spelling, how in way(value) if self.scope.mentions(spelling)]:
                spellings, conversions = zip(*found, strict=True)
                return value.but(
                    spellings=tuple(dict.fromkeys(spellings)),
                    conversions=tuple(dict.fromkeys(filter(None, conversions))),
                )
        return value

    def completed(self, value: Shown) -> Shown:
        """A text that is shortened to "first words ... last words" in full."""
        first, *later = _ELLIPSIS.split(value)
        last = later[-1] if later else ""
        if not (fold(first) and fold(last)):
            return value
        whole = between(self.scope, first, last) or self._between_in_data(fold(first), fold(last))
        return Shown(collapse(whole)).but(at=value.at, typed=value.typed) if whole else value

    def with_gaps(self, value: Shown) -> Shown:
        beginning = beginning_of(self.scope, value)
        return value.but(spellings=(beginning,), has_gaps=True) if beginning else value

    def _between_in_data(self, first: str, last: str) -> str:
        for datum in self.scope.haystack.data:
            if first in datum.folded and last in datum.folded.partition(first)[2]:
                starts, ends = list(stretches(datum.text, first)), list(stretches(datum.text, last))
                if starts and ends and not ("<" in datum.text and not datum.reading.markup):
                    return datum.text[starts[0][0] : ends[-1][1]]
        return ""

    @cached_property
    def _lines(self) -> list[str]:
        return [block.text for block in blocks(self.scope.view)]

    @cached_property
    def _texts(self) -> list[str]:
        """Those with a digit, in their normal form."""
        data = (datum.text for datum in self.scope.haystack.data if _is_for_people(datum.reading.attribute, datum.text))
        texts = dict.fromkeys([*self._lines, *data])
        return [normal(text) for text in texts if any(map(str.isnumeric, text))]

    @cached_property
    def dates(self) -> list[tuple[str, Dated]]:
        return [found for text in self._texts for found in dates_in(text)]

    @cached_property
    def amounts(self) -> list[tuple[str, Amount]]:
        return [found for text in self._texts for found in amounts_in(text)]

    @cached_property
    def _dates_by_month(self) -> dict[tuple[int, int], list[int]]:
        """Their numbers among `dates`."""
        numbers = defaultdict(list)
        for number, (_, date) in enumerate(self.dates):
            for first, _ in _days_of(date):
                numbers[first.year, first.month].append(number)
        return numbers

    def _dates_near(self, wanted: Dated) -> list[tuple[str, Dated]]:
        """Those that may be in the same month, in their order."""
        months = [(first.year, first.month) for first, _ in _days_of(wanted)]
        numbers = {number for month in months for number in self._dates_by_month.get(month, ())}
        return [self.dates[number] for number in sorted(numbers)]

    @cached_property
    def _amounts_by_number(self) -> dict[str, list[tuple[str, Conversion]]]:
        """For each plain number that can be made of an amount, the spellings with what makes it of them."""
        found = defaultdict(list)
        for spelling, amount in self.amounts:
            for conversion in _conversions_of(amount):
                found[as_number(conversion, amount)].append((spelling, conversion))
        return found

    def _as_date(self, value: Shown) -> _Respellings:
        if (wanted := dated(normal(value)) if len(value) <= _LONGEST_DATE else None) is None:
            return
        if iso := _ISO.fullmatch(value):
            moment = wanted.month_first and wanted.month_first.moment
            has_time = moment is not None and moment.time() != datetime.time()  # a spreadsheet adds midnight
            to: Literal["date", "month", "time"] = "time" if has_time else "date" if iso["day"] else "month"
            conversions = [Conversion(to), Conversion(to, day_first=True)]
            for (spelling, date), conversion in product(self._dates_near(wanted), conversions):
                if as_iso(conversion, date).startswith(as_iso(conversions[0], wanted) or value):
                    yield spelling, conversion
        else:
            days = _days_of(wanted)
            yield from ((text, None) for text, date in self._dates_near(wanted) if not days.isdisjoint(_days_of(date)))

    def _with_raised_cents(self, value: Shown) -> _Respellings:
        if value.is_number or not (cents := _CENTS.search(value)):
            return
        before, after = value[: cents.start()], value[cents.end() :]
        mark: Literal[".", ","] = "." if cents[1] == "." else ","
        spellings = {_CENTS.sub(r" \2\3", value): Conversion("cents", mark=mark)}
        for sign in [cents[3]] if cents[3] else CURRENCY_SIGNS:
            spellings[before + sign + cents[2] + after] = Conversion("cents", mark=mark, bare=not cents[3])
        for spelling, conversion in spellings.items():
            texts = (self.scope.view.text(each.start, each.end) for each in self.scope.mentions(spelling))
            if any(map(has_raised_cents, texts)):
                yield spelling, conversion

    def _as_amount(self, value: Shown) -> _Respellings:
        if not PLAIN_NUMBER.fullmatch(value):
            return
        wanted = plain_number(Decimal(value))
        yield from self._amounts_by_number.get(wanted, ())
        for spelling in raised_amounts("\n".join(self._lines)) if "." in value else ():
            conversions = (Conversion("number", mark=mark, cents=True) for mark in _MARKS)
            yield from ((spelling, each) for each in conversions if converted(each, spelling) == wanted)

    def _with_point(self, value: Shown) -> _Respellings:
        """12.50 for the 12,5 of a spreadsheet that writes decimal commas."""
        if PLAIN_NUMBER.fullmatch(number := value.replace(",", ".")) and _DECIMAL_COMMA.search(value):
            yield from ((each.spelling, None) for each in self.scope.haystack.mentions(number, is_number=True))

    def _as_percentage(self, value: Shown) -> _Respellings:
        """12% for the 0.12 that a spreadsheet makes of it."""
        if value.is_number and PLAIN_NUMBER.fullmatch(value):
            percent = 100 * Decimal(value)
            yield from ((text, None) for text, each in self.amounts if "%" in text and each.number(".") == percent)

    def _without_zeros(self, value: Shown) -> _Respellings:
        """3月5日 for 03月05日, and 9:00 for 09:00."""
        parts = _DIGITS.split(fold(value))
        if len(parts[1::2]) > 1 and len(value) <= _LONGEST_DATE and not PLAIN_NUMBER.fullmatch(value):
            pattern = "".join(f"0?{part.removeprefix('0')}" if part.isdigit() else re.escape(part) for part in parts)
            found = (each for text in self._texts for each in re.findall(rf"(?<!\d){pattern}(?!\d)", fold(text)))
            yield from ((spelling, None) for spelling in found)


def _is_for_people(attribute: str, text: str) -> bool:
    """Styles, addresses and ids are full of numbers that mean nothing."""
    is_telling = attribute in ("", "content", "datetime", "title", "value") or attribute.startswith("data-")
    return is_telling and len(text) <= _LONGEST_DATE and "://" not in text


def _days_of(date: Dated) -> set[tuple[datetime.date, datetime.date]]:
    """The first and last day of what it may mean, with the month first or the day."""
    return {(period.first, period.last) for period in (date.month_first, date.day_first) if period}


def conversions_to(number: str, amount: Amount) -> Iterator[Conversion]:
    """Those that make a plain number of an amount, the likeliest first."""
    return (conversion for conversion in _conversions_of(amount) if as_number(conversion, amount) == number)


def _conversions_of(amount: Amount) -> Iterator[Conversion]:
    shows_comma = amount.with_point is None or (amount.with_comma is not None and amount.customary_mark == ",")
    own = amount.unit.symbol if amount.unit.is_measure else ""
    units = _DURATION_UNITS if amount.unit.dimension == "time" else ("min",) if own == "m" else ()
    for mark, unit in product(reversed(_MARKS) if shows_comma else _MARKS, dict.fromkeys((own, *units))):
        yield Conversion("number", mark=mark, unit=unit)
