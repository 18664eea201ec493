"""What the common locales call their months, days and currencies. The data is CLDR's, and loads on first use."""

from collections import defaultdict
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Literal, NamedTuple
from unicodedata import normalize

if TYPE_CHECKING:
    from babel import Locale

_COMMON = """en_US en_GB en_IE en_CA en_AU en_NZ en_IN en_SG en_HK ja_JP zh_CN zh_TW ko_KR de_DE de_AT de_CH fr_FR fr_CA
    es_ES es_MX it_IT pt_PT pt_BR nl_NL sv_SE da_DK nb_NO fi_FI pl_PL cs_CZ hu_HU ro_RO el_GR tr_TR ru_RU uk_UA id_ID
    th_TH vi_VN"""
_CONTEXTS = ("format", "stand-alone")  # Slavic months change their ending after a day
_WIDTHS = ("wide", "abbreviated")
_LENGTHS: tuple[Literal["long", "short", "narrow"], ...] = ("long", "short", "narrow")
_SECONDS = {"hour": 3600, "minute": 60, "second": 1}


class Custom(NamedTuple):
    """How one locale writes its own money."""

    code: str
    symbol: str
    symbol_abroad: str
    symbol_leads: bool
    decimal_mark: str


@cache
def _locales() -> "list[Locale]":
    from babel import Locale

    return [Locale.parse(name) for name in _COMMON.split()]


@cache
def customs() -> list[Custom]:
    from babel.numbers import get_decimal_symbol, get_territory_currencies

    english = _locales()[0]
    found = []
    for locale in _locales():
        code = get_territory_currencies(locale.territory or "")[0]
        at_home, abroad = (normalize("NFKC", one.currency_symbols.get(code, code)) for one in (locale, english))
        leads = locale.currency_formats["standard"].pattern.startswith("¤")
        found.append(Custom(code, at_home, abroad, leads, get_decimal_symbol(locale)))
    return found


@cache
def months() -> dict[str, int]:
    """Each month's number by its names, in lower case and without a full stop. A name of two months is left out."""
    numbers = defaultdict(set)
    for locale in _locales():
        for names in (locale.months[context][width] for context in _CONTEXTS for width in _WIDTHS):
            for number, name in names.items():
                numbers[_bare(name)].add(number)
    return {name: found.pop() for name, found in numbers.items() if len(found) == 1}


@cache
def weekdays() -> set[str]:
    tables = (locale.days[context][width] for locale in _locales() for context in _CONTEXTS for width in _WIDTHS)
    return {_bare(name) for names in tables for name in names.values()} | {"tues", "weds", "thur", "thurs"}


@cache
def duration_words() -> dict[str, int]:
    """The seconds that each word for an hour, a minute or a second stands for. A word for two of them is left out."""
    from babel.units import format_unit

    sizes = defaultdict(set)
    for locale, (unit, size), length, count in product(_locales(), _SECONDS.items(), _LENGTHS, (1, 2, 5)):
        written = normalize("NFKC", format_unit(count, f"duration-{unit}", length, locale=locale))
        if (word := _bare(written.removeprefix(str(count)).strip())).isalpha():
            sizes[word].add(size)
    return {word: found.pop() for word, found in sizes.items() if len(found) == 1} | {"hrs": 3600, "mins": 60}


def _bare(name: str) -> str:
    return name.lower().removesuffix(".")
