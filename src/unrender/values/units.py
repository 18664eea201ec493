"""Units and currencies, and how they are spelled."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from unrender.values.locales import customs


class Unit(NamedTuple):
    """Amounts compare when their dimensions are equal. Each currency is a dimension, so none is ever converted."""

    symbol: str
    dimension: str
    size: Decimal = Decimal(1)
    is_money: bool = False

    @property
    def family(self) -> str:
        return "money" if self.is_money else self.dimension

    @property
    def is_measure(self) -> bool:
        return self.dimension in _MEASURES


NO_UNIT = Unit("", "number")

# A unit is its size in the dimension's base, then its symbol, then other spellings. Plurals in -s are implied.
_MEASURES = {
    "length": """1e-9 nm nanometer nanometre; 1e-6 μm micrometer micron;
        0.001 mm millimeter millimetre ミリ ミリメートル; 0.01 cm centimeter centimetre センチ センチメートル;
        1 m meter metre メートル; 1000 km kilometer kilometre キロメートル;
        0.0254 in inch inches " ” ′′ '' インチ 型 v型 インチ型; 0.3048 ft foot feet ' ’ ′ フィート;
        0.9144 yd yard ヤード; 1609.344 mi mile マイル""",
    "area": "1 m2 sqm 平米 平方メートル; 0.09290304 ft2 sqft; 3.305785 坪; 1e4 ha hectare; 1e6 km2",
    "volume": "0.001 ml cc milliliter millilitre ミリリットル; 1 l liter litre リットル; 1000 m3",
    "mass": """0.001 mg milligram ミリグラム; 1 g gram gramme グラム; 1000 kg kilogram kilo キログラム;
        1e6 t tonne トン; 28.349523125 oz ounce オンス; 453.59237 lb lbs pound ポンド""",
    "data size": """1 byte バイト; 1024 KB kib kbyte kilobyte キロバイト kバイト;
        1048576 MB mib mbyte megabyte メガバイト mバイト; 1073741824 GB gib gbyte gigabyte ギガバイト gバイト;
        1099511627776 TB tib terabyte テラバイト tバイト""",
    "number of bits": "1 bit ビット; 1e3 kbit kilobit; 1e6 Mbit megabit; 1e9 Gbit gigabit; 1e12 Tbit terabit",
    "time": """0.001 ms msec millisecond ミリ秒; 1 s sec second 秒 秒間; 60 min minute 分 分間 分钟;
        3600 h hr hrs hour 時間; 86400 day 日 日間; 604800 week 週 週間;
        2629800 month ヶ月 ケ月 か月 カ月 ヵ月 箇月; 31557600 year yr yrs 年 年間""",
    "frequency": """1 Hz hertz ヘルツ; 1e3 kHz kilohertz キロヘルツ; 1e6 MHz megahertz メガヘルツ;
        1e9 GHz gigahertz ギガヘルツ""",
    "pixels": """1 px pixel 画素 ピクセル ドット; 1e3 kpx kilopixel;
        1e6 MP megapixel mpx mpixel メガピクセル""",
    "per cent": "1 % percent pct パーセント; 10 割",
    "magnification": "1 x × 倍",
    "power": "0.001 mW milliwatt; 1 W watt ワット; 1000 kW kilowatt キロワット; 1e6 MW megawatt",
    "Celsius": "1 °C",
    "Fahrenheit": "1 °F",
    "page count": "1 pages page pp ページ 頁",
}
# A spelling counts in any letter case, but for these, where another case is another unit: Nm, Mg, mS, 5G, 3 Ft.
_EXACT = {
    "nm": "nm",
    "mm": "mm MM",
    "m": "m",
    "ft": "ft FT",
    "mg": "mg MG",
    "g": "g",
    "t": "t",
    "ms": "ms",
    "s": "s",
    "MHz": "MHz Mhz MHZ mhz",
    "KB": "KB kB kb",
    "MB": "MB mb",
    "GB": "GB gb",
    "TB": "TB tb",
    "kbit": "Kb",
    "Mbit": "Mb",
    "Gbit": "Gb",
    "Tbit": "Tb",
    "mW": "mW",
    "MW": "MW",
}
# What pages write for a currency besides the code and the symbols that CLDR has. $ and ¥ are those of several.
_CURRENCY_NAMES = {
    "JPY": "円 ¥ yen jp¥ \\",  # Shift_JIS keeps its yen sign where ASCII has the backslash
    "USD": "$ us$ dollar ドル 米ドル",
    "EUR": "euro ユーロ",
    "CNY": "元 人民元 rmb",
    "KRW": "원 ウォン",
    "CAD": "c$ cdn$",
    "AUD": "au$",
    "SGD": "s$",
}
_TELLING_CASE = re.compile("[a-z][A-Z]|[A-Z]{2}[a-z]|^[A-Z][a-z]$")  # mAh, MBps, Nm; but not RPM or Reviews


def _with_plurals(units: dict[str, Unit]) -> dict[str, Unit]:
    return {f"{name}s": unit for name, unit in units.items() if len(name) > 2 and name.isascii()} | units


_BY_SPELLING = {
    name: Unit(names[0], dimension, Decimal(size))
    for dimension, units in _MEASURES.items()
    for size, *names in map(str.split, units.split(";"))
    for name in names
}
_BY_EXACT_SPELLING = {name: _BY_SPELLING[symbol] for symbol, names in _EXACT.items() for name in names.split()}
_CASE_MATTERS = {name.lower() for name in _BY_EXACT_SPELLING}
_BY_LOWER_CASE = _with_plurals(
    {name.lower(): unit for name, unit in _BY_SPELLING.items() if name.lower() not in _CASE_MATTERS}
)
_MEASURE_NAMES = {*_BY_LOWER_CASE, *_CASE_MATTERS}


@cache
def currencies() -> dict[str, Unit]:
    """The currencies by their spellings in lower case. A symbol of several, such as kr, is a currency of its own."""
    codes = defaultdict(set)
    for custom in customs():
        for name in custom.code, custom.symbol, custom.symbol_abroad:
            codes[name.lower().removesuffix(".")].add(custom.code)
    meant = {name: min(found) if len(found) == 1 else name for name, found in codes.items()}
    meant |= {name: code for code, names in _CURRENCY_NAMES.items() for name in names.split()}
    return {name: Unit(code, code, is_money=True) for name, code in meant.items() if name not in _MEASURE_NAMES}


@cache
def _any_case() -> dict[str, Unit]:
    return _with_plurals(currencies()) | _BY_LOWER_CASE


def spellings() -> set[str]:
    """The spellings of every unit and currency, in lower case."""
    return {*_any_case(), *_MEASURE_NAMES}


def unit_named(spelling: str) -> Unit | None:
    return _BY_EXACT_SPELLING.get(spelling) or _any_case().get(spelling.lower())


@lru_cache(maxsize=256)
def customary_mark(spelling: str, *, leads: bool) -> str | None:
    """The decimal mark of those who write a currency so, before or after the number, if they agree on one."""
    unit = _any_case().get(spelling.lower(), NO_UNIT)
    users = [one for one in customs() if one.code == unit.symbol or one.symbol.lower() == spelling.lower()]
    alike = [one for one in users if one.symbol_leads == leads]
    marks = {one.decimal_mark for one in alike or users}
    return marks.pop() if len(marks) == 1 else None


def counted(word: str) -> Unit:
    """The unit of a count of anything else: 30 fps, 250 Nm, 2単位."""
    if _TELLING_CASE.search(word):
        return Unit(word, f"count of {word}")
    singular = word.lower().removesuffix("s") if len(word) > 3 else word.lower()
    return Unit(word, f"count of {singular}")
