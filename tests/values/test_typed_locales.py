"""Whatever a locale writes comes back as the same value or as text, never as another value."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel import Locale
from babel.dates import format_date
from babel.numbers import format_compact_decimal, format_currency, format_decimal, get_territory_currencies
from babel.units import format_unit

import unrender

pytestmark = pytest.mark.filterwarnings("ignore::unrender.DataWarning")

COMMON = ["en_US", "en_GB", "en_IN", "ja_JP", "de_DE", "de_CH", "fr_FR", "es_ES", "it_IT", "pt_BR", "pl_PL", "ru_RU"]
OTHERS = ["nl_NL", "sv_SE", "fi_FI", "cs_CZ", "hu_HU", "tr_TR", "ko_KR", "zh_CN", "fr_CA", "es_CL", "hr_HR", "en_ZA"]
UNITS = {"length-meter": "m", "mass-kilogram": "kg", "power-milliwatt": "mW", "power-megawatt": "MW"}
UNITS |= {"digital-megabit": "Mbit", "digital-megabyte": "MB", "length-nanometer": "nm", "duration-hour": "h"}


def numbers(chance, decimals):
    digits = chance.randint(1, 7)
    return [
        Decimal(chance.randrange(-(10**digits) // 4, 10**digits)).scaleb(-decimals) for _ in range(chance.randint(1, 5))
    ]


def plain_numbers(chance, locale):
    decimals = chance.randint(0, 4)
    return [(format_decimal(n, f"#,##0.{'0' * decimals}".rstrip("."), locale), n) for n in numbers(chance, decimals)]


def prices(chance, locale):
    currency = get_territory_currencies(Locale.parse(locale).territory)[0]
    decimals = 0 if currency in ("JPY", "KRW", "CLP") else chance.choice([0, 2, 2, 3])
    pattern = (
        Locale.parse(locale)
        .currency_formats["standard"]
        .pattern.replace(".00", "." + "0" * decimals if decimals else "")
    )
    return [
        (format_currency(n, currency, pattern, locale, currency_digits=False), n) for n in numbers(chance, decimals)
    ]


def counts(chance, locale):
    found = [Decimal(chance.randrange(10, 1000)).scaleb(chance.choice([2, 5])) for _ in range(4)]
    return [(format_compact_decimal(n, locale="en_US", fraction_digits=2), n) for n in found]


def dates(chance, locale):
    style = chance.choice(["short", "medium", "long", "full"])
    days = [date(1990, 1, 1) + timedelta(chance.randrange(15000)) for _ in range(chance.randint(1, 5))]
    return [(format_date(day, style, locale), day) for day in days]


def typed(pairs):
    return unrender.typed({"x": text} for text, _ in pairs)


@pytest.mark.parametrize("write", [plain_numbers, prices, counts, dates])
@pytest.mark.parametrize("locale", COMMON + OTHERS)
def test_a_value_comes_back_or_stays_text(locale, write):
    chance, same = random.Random(f"{locale} {write.__name__}"), []
    for _ in range(40):
        pairs = write(chance, locale)
        for (text, value), row in zip(pairs, typed(pairs), strict=True):
            same.append(row["x"] == (value if isinstance(value, date) else float(value)))
            assert same[-1] or (text in (row["x"], row.get("x_text")) and row["x"] in (text, None)), (pairs, row)
    assert locale in OTHERS or sum(same) > len(same) / 2


@pytest.mark.parametrize("locale", COMMON + OTHERS)
def test_a_measure_keeps_its_number_and_its_unit(locale):
    chance = random.Random(locale)
    for unit, symbol in [*UNITS.items()] * 5:
        decimals = chance.randint(0, 3)
        pattern = f"#,##0.{'0' * decimals}".rstrip(".")
        pairs = [(format_unit(n, unit, "short", pattern, locale), n) for n in numbers(chance, decimals)]
        for (text, value), row in zip(pairs, typed(pairs), strict=True):
            if row["x"] not in (text, None):
                assert row["x"] == float(value), (pairs, row)
                assert row["x_unit"] == symbol or text.removesuffix(".").endswith(row["x_unit"]), (pairs, row)
