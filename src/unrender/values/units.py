"""Units and currencies, with their English and Japanese spellings."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    """Amounts compare when their dimensions are equal. Each currency is a dimension, so none is ever converted."""

    symbol: str
    dimension: str
    size: Decimal = Decimal(1)

    @property
    def family(self) -> str:
        return "money" if self.dimension in _CURRENCIES else self.dimension


NO_UNIT = Unit("", "number")

# A unit is its size in the dimension's base, then its symbol, then other spellings. Plurals in -s are implied.
_MEASURES = {
    "length": """1e-9 nm nanometer nanometre; 1e-6 μm micrometer micron;
        0.001 mm millimeter millimetre ミリ ミリメートル; 0.01 cm centimeter centimetre センチ センチメートル;
        1 m meter metre メートル; 1000 km kilometer kilometre キロメートル;
        0.0254 in inch inches " ” ′′ '' インチ 型 v型 インチ型; 0.3048 ft foot feet ' ’ ′ フィート;
        0.9144 yd yard ヤード; 1609.344 mi mile マイル""",
    "area": "1 m2 sqm 平米 平方メートル; 0.09290304 ft2 sqft; 3.305785 坪; 1e4 ha hectare; 1e6 km2",
    "volume": "0.001 ml cc milliliter millilitre ミリリットル; 1 l liter litre リットル",
    "mass": """0.001 mg milligram ミリグラム; 1 g gram gramme グラム; 1000 kg kilogram kilo キログラム;
        1e6 t tonne トン; 28.349523125 oz ounce オンス; 453.59237 lb lbs pound ポンド""",
    "data size": """1 byte バイト; 1024 KB kib kbyte kilobyte キロバイト kバイト;
        1048576 MB mib mbyte megabyte メガバイト mバイト; 1073741824 GB gib gbyte gigabyte ギガバイト gバイト;
        1099511627776 TB tib terabyte テラバイト tバイト""",
    "time": """0.001 ms msec millisecond ミリ秒; 1 s sec second 秒 秒間; 60 min minute 分 分間 分钟;
        3600 h hr hrs hour 時間; 86400 day 日 日間; 604800 week 週 週間;
        2629800 month ヶ月 ケ月 か月 カ月 ヵ月 箇月; 31557600 year yr yrs 年 年間""",
    "frequency": """1 Hz hertz ヘルツ; 1e3 kHz kilohertz キロヘルツ; 1e6 MHz megahertz メガヘルツ;
        1e9 GHz gigahertz ギガヘルツ""",
    "pixels": """1 px pixel 画素 ピクセル ドット; 1e3 kpx kilopixel;
        1e6 MP megapixel mpx mpixel メガピクセル""",
    "per cent": "1 % percent pct パーセント; 10 割",
    "magnification": "1 x × 倍",
    "power": "1 W watt ワット; 1000 kW kilowatt キロワット",
    "Celsius": "1 °C",
    "Fahrenheit": "1 °F",
    "page count": "1 pages page pp ページ 頁",
}
_CURRENCIES = {
    "JPY": "円 ¥ yen jp¥ \\",  # Shift_JIS keeps its yen sign where ASCII has the backslash
    "USD": "$ us$ dollar ドル 米ドル",
    "EUR": "€ euro ユーロ",
    "GBP": "£",
    "CNY": "元 人民元 rmb cn¥",
    "KRW": "₩ 원 ウォン",
    "INR": "₹",
    "CAD": "c$ ca$ cdn$",
    "AUD": "a$ au$",
    "NZD": "nz$",
    "HKD": "hk$",
    "SGD": "s$",
    "TWD": "nt$",
    "BRL": "r$",
    "MXN": "mx$",
    "PLN": "zł",
    "CHF": "",
    "SEK": "",
    "NOK": "",
    "DKK": "",
}

CURRENCIES = {name: Unit(code, code) for code, names in _CURRENCIES.items() for name in [code.lower(), *names.split()]}
_UNITS = CURRENCIES | {
    name.lower(): Unit(names[0], dimension, Decimal(size))
    for dimension, units in _MEASURES.items()
    for size, *names in map(str.split, units.split(";"))
    for name in names
}
UNITS = {f"{name}s": unit for name, unit in _UNITS.items() if len(name) > 2 and name.isascii()} | _UNITS


def counted(word: str) -> Unit:
    """The unit of a count of anything else: 30 fps, 2単位."""
    return Unit(word, word.removesuffix("s") if len(word) > 3 else word)
