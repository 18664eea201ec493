"""The price to pay, where a former one stands struck beside it."""

import re
from collections.abc import Iterable
from copy import copy

from unrender.page.text import collapse, text_of
from unrender.page.tree import Element

_FORMER_CLASSES = """strike line-through linethrough crossed compare-at compare-price price-compare price--compare
    old-price price-old price--old price__old old_price price_old oldprice"""
_SURELY_STRUCK = 'del, s, strike, [style*="line-through"]'
"""A class, by contrast, may stay on the regular price of an item that is not reduced."""
_BY_CLASS = ", ".join(
    [".old, .was, .was-price, .price-was, .original-price"]
    + [f'[class*="{name}" i]' for name in _FORMER_CLASSES.split()]
)
STRUCK = f"{_SURELY_STRUCK}, [class]:is({_BY_CLASS})"  # an element with no class fails all those at once
NEAR_LEVELS = 2
"""How far below a struck element its price may stand."""

_CURRENCY = r"(?:[A-Z]{0,2}[$¢-¥₠-₿￥]|[円元원]|(?<![A-Za-z])(?:USD|EUR|GBP|JPY|CHF|kr|zł|Kč|Ft|руб)(?![A-Za-z]))"
_NUMBER = r"(?<![\d.,])\d++(?:[.,'’万]\d++| \d{3}(?!\d))*+(?:万| \d\d(?![\d%]))?"
_PRICE = re.compile(rf"(?:{_CURRENCY} ?{_NUMBER}|{_NUMBER} ?{_CURRENCY})(?: ?[(（]税[込抜別][みき]?[)）])?")
_SAID_BEFORE = (
    r"\b(?:save|savings?|sparen|économisez|ahorras?|(?<!free )(?:shipping|delivery))[ :]*+"
    r"|(?:送料|(?:割引|値引き?)額)[ :：]*+|(?<!\S)[-−▲+]"
)
_SAID_AFTER = r" ?(?:off|gespart)(?![a-z])|(?:値?引|割引)(?!き?額)|お得|オフ"
_OTHER_AMOUNT = re.compile(rf"(?i:{_SAID_BEFORE}){_PRICE.pattern}|{_PRICE.pattern}(?i:{_SAID_AFTER})")
"""What is saved, or added for delivery, often stands between the struck price and the one to pay."""
_LONGEST_OFFER = 200
_LONGEST_WITH_SCRIPTS = 2000
_LEVELS = 2

has_price = _PRICE.search
prices_in = _PRICE.findall


def any_near_struck(elements: Iterable[Element | None]) -> bool:
    """A quick test that most prices fail: whether an element is struck, holds one that is, or stands near in one."""
    level = {element for element in elements if element is not None}
    if any(element.select_one(STRUCK) for element in level):
        return True
    for _ in range(NEAR_LEVELS + 1):  # one selector for all of them would take four times as long to compile
        if any(element.matches(STRUCK) for element in level):
            return True
        level = {parent for element in level if type(parent := element.parent) is Element}
    return False


def struck_around(element: Element) -> Element | None:
    """The outermost struck element that is no more than a price, and that this one stands in."""
    found = None
    struck = element.closest(STRUCK) if any_near_struck([element]) else None
    while struck is not None and len(prices_in(text_of(struck)[:_LONGEST_OFFER])) == 1:
        found, struck = struck, struck.parent.closest(STRUCK) if struck.parent else None
    return found


def offer_at(element: Element) -> str | None:
    """Where the element has a struck price in it, or is one, the text around that price. It has the one to pay.

    That is empty if the only price is struck, and None if none is.
    """
    if not any_near_struck([element]):
        return None
    if element.select_one(STRUCK) is not None and (text := _unstruck_text(element)):
        return text
    around = struck = struck_around(element)
    for _ in range(_LEVELS):
        around = around.parent if around is not None and type(around.parent) is Element else None
        if around is not None and (text := _unstruck_text(around)):
            return text
    return "" if _has_only_struck_prices(struck or element) else None


def _has_only_struck_prices(element: Element) -> bool:
    if element.matches(_SURELY_STRUCK):
        return bool(has_price(text_of(element)))
    if element.select_one(_SURELY_STRUCK) is None or not has_price(text_of(element)):
        return False
    return not any(map(str.isdigit, text_of(copy(element).remove(_SURELY_STRUCK))))


def _unstruck_text(element: Element) -> str:
    if len(collapse(element.text)) > _LONGEST_WITH_SCRIPTS:  # too long to be worth a copy
        return ""
    text = text_of(copy(element).remove(STRUCK))
    text = _OTHER_AMOUNT.sub("", text).strip() if len(text) <= _LONGEST_OFFER else ""
    return text if has_price(text) else ""


def first_price(text: str) -> str:
    return found[0] if (found := has_price(text)) else ""
