"""How to read elements that show a price, with a struck one beside it or with raised cents."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Literal

from unrender.page.prices import first_price, offer_at, struck_around
from unrender.page.tree import Element
from unrender.template.model import Conversion, Cut, Rule
from unrender.values.cents import has_raised_cents

_LONGEST_OFFER = 60


def price_reading(elements: Sequence[Element], texts: Iterable[str]) -> Rule | None:
    """None unless each of the elements' texts is about a price."""
    prices = list(takewhile(bool, (first_price(text) if _is_short_line(text) else "" for text in texts)))
    if not prices or len(prices) < len(elements):
        return None
    cents = Cut(convert=Conversion("cents", mark=_decimal_mark(prices))) if any(map(has_raised_cents, prices)) else None
    return Rule(to_pay=not all(map(struck_around, elements)), cut=cents)


def unplain_price_reading(elements: Sequence[Element], texts: Iterable[str]) -> Rule | None:
    """The same, but only if it gives something else than their text."""
    reading = price_reading(elements, texts)
    return reading if reading and (reading.cut or (reading.to_pay and any(map(offer_at, elements)))) else None


def _is_short_line(text: str) -> bool:
    return len(text) <= _LONGEST_OFFER and "\n" not in text


def _decimal_mark(prices: list[str]) -> Literal[".", ","]:
    """A comma for those who group digits by points, or write the currency last."""
    return "," if any("." in price or price[0].isdigit() for price in prices) else "."
