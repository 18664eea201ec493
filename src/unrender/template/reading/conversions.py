"""Giving a value in the spelling in which it was taught: a date as ISO, an amount as a plain number."""

from decimal import Decimal

from unrender.template.model import Conversion
from unrender.values.amounts import Amount
from unrender.values.cents import CURRENCY_SIGNS, with_cents
from unrender.values.dates import Dated
from unrender.values.kinds import normal
from unrender.values.spotting import amounts_in, dates_in
from unrender.values.units import unit_named

_SEARCHED = 500
_DECIMALS = 6


def converted(conversion: Conversion, text: str) -> str:
    """Of the first date or amount in the text. Empty if it has none that can be so given."""
    if conversion.to == "cents":
        text = with_cents(text, conversion.mark)
        return text.strip(f"{CURRENCY_SIGNS} ") if conversion.bare else text
    text = text[:_SEARCHED]
    if conversion.to == "number":
        text = with_cents(text, conversion.mark) if conversion.cents else text
        return next((as_number(conversion, amount) for _, amount in amounts_in(normal(text))), "")
    return next((as_iso(conversion, date) for _, date in dates_in(normal(text))), "")


def as_iso(conversion: Conversion, date: Dated) -> str:
    period = date.day_first if conversion.day_first else date.month_first
    if period is None or period.first.month != period.last.month:
        return ""
    if conversion.to == "month":
        return period.first.isoformat().rpartition("-")[0]
    if conversion.to == "time" and period.moment:
        return period.moment.isoformat()
    return period.first.isoformat() if period.first == period.last else ""


def as_number(conversion: Conversion, amount: Amount) -> str:
    number, unit = amount.number(conversion.mark), amount.unit
    if wanted := unit_named(conversion.unit):
        if wanted.dimension == "time" and unit.symbol == "m":
            unit = unit_named("min") or unit
        if unit.dimension != wanted.dimension:
            return ""
        number = number * unit.size / wanted.size
    return plain_number(number)


def plain_number(number: Decimal) -> str:
    return f"{number:.{_DECIMALS}f}".rstrip("0").removesuffix(".")
