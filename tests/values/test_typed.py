import random
import warnings
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unrender


def column(*texts, name="field"):
    return unrender.typed({name: text} for text in texts)


def values(*texts, name="field"):
    return [row[name] for row in column(*texts, name=name)]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1,234.5", "12", "-3", "1,000"], [1234.5, 12, -3, 1000]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["999", "1,234"], [999, 1234]),
        (["1 234,5", "1'000"], [1234.5, 1000]),
        (["１，２３４．５", "－７", "▲20"], [1234.5, -7, -20]),
        (["19万8000", "1億1,830万", "1.5万", "3千", "2万5千"], [198000, 118300000, 15000, 3000, 25000]),
        (["1.5 million", ".417", "12,34,567"], [1500000, 0.417, 1234567]),
        (["2021-10-13", "2021/1/2", "2021.3.4"], [date(2021, 10, 13), date(2021, 1, 2), date(2021, 3, 4)]),
        (["Oct. 13, 2021", "Wednesday, 13th October 2021", "13-Oct-2021"], [date(2021, 10, 13)] * 3),
        (
            ["2021年10月13日", "２０２１年１０月１３日（水）", "令和三年十月十三日", "R3.10.13"],
            [date(2021, 10, 13)] * 4,
        ),
        (["令和元年5月1日", "昭和64年1月7日"], [date(2019, 5, 1), date(1989, 1, 7)]),
        (["03/04/2020", "25/12/2020"], [date(2020, 4, 3), date(2020, 12, 25)]),
        (["03/04/2020", "12/25/2020"], [date(2020, 3, 4), date(2020, 12, 25)]),
        (["2021年10月13日 9時05分", "Oct 13, 2021 at 9:05 am"], [datetime(2021, 10, 13, 9, 5)] * 2),
        (["2021-10-13T09:00:00+09:00"], [datetime(2021, 10, 13, tzinfo=UTC)]),
        (["1.800E+01", "1.250E+01", "5e-1"], [18, 12.5, 0.5]),
        (["870K", "1.2K", "15"], [870000, 1200, 15]),
        (["1,800E+01", "2,5E3"], [18, 2500]),
        (["12.50-", "100.00", "1,234.5-"], [-12.5, 100, -1234.5]),
        (["12.4M", "870K", "1.2B", "15"], [12400000, 870000, 1200000000, 15]),
        (["13. Okt. 2021", "mercredi 13 octobre 2021", "13 de outubro de 2021"], [date(2021, 10, 13)] * 3),
        (["13 октября 2021 г.", "2021. október 13.", "2021년 10월 13일"], [date(2021, 10, 13)] * 3),
        (["2021-10-13 04:00:00-05:00", "2021-10-13T04:00-05:00"], [datetime(2021, 10, 13, 9, tzinfo=UTC)] * 2),
        (["2021-10-13 09:00:00.25 UTC"], [datetime(2021, 10, 13, 9, 0, 0, 250000, tzinfo=UTC)]),
        (["2010-11", "2010-12"], [date(2010, 11, 1), date(2010, 12, 1)]),
        (["Yes", "no", "あり", "無", "○"], [True, False, True, False, True]),
    ],
)
def test_spellings(texts, expected):
    found = values(*texts)
    assert found == expected
    assert {*map(type, found)} == {float if float in map(type, expected) else type(expected[0])}


@pytest.mark.parametrize(
    ("texts", "expected", "unit"),
    [
        (["１９８，０００円", "¥1,500", "20万円", "二十万円", "\\980"], [198000, 1500, 200000, 200000, 980], "JPY"),
        (["$1,299", "US$ 5.50", "$1.2M", "-$3", "7 dollars"], [1299, 5.5, 1200000, -3, 7], "USD"),
        (["1.299 €", "€2.499"], [1299, 2499], "EUR"),
        (["$5 CAD", "C$6"], [5, 6], "CAD"),
        (["17インチ", '15"', "19型", "43.18cm", "14-inch"], [17, 15, 19, 17, 14], "in"),
        (["6 ft 2 in", "5' 11\""], [74, 71], "in"),
        (["1.5kg", "2 キログラム", "500g", "１㎏"], [1.5, 2, 0.5, 1], "kg"),
        (["512 mb", "256MB", "1GB"], [512, 256, 1024], "MB"),
        (["1 hr. 59 min.", "2時間30分", "1h 5m", "90秒"], [119, 150, 65, 1.5], "min"),
        (["2.4GHz", "3 gigahertz", "800MHz"], [2.4, 3, 0.8], "GHz"),
        (["12.1 Megapixels", "10MP", "1410万画素"], [12.1, 10, 14.1], "MP"),
        (["15%", "２０パーセント", "3割"], [15, 20, 30], "%"),
        (["30 fps", "60FPS"], [30, 60], "fps"),
        (["250 Nm", "300Nm"], [250, 300], "Nm"),
        (["512 Mb", "128 Mbit"], [512, 128], "Mbit"),
        (["5 mW", "7 mW", "2 W", "1 MW"], [5, 7, 2000, 10**9], "mW"),
        (["30 m²", "45 m2"], [30, 45], "m2"),
        (["1,799 €", "12,- €", "3,50- €", "2 M€"], [1.799, 12, -3.5, 2000000], "EUR"),
        (["¥1,500-", "¥980"], [1500, 980], "JPY"),
        (["1 299,50 Kč", "5 CZK"], [1299.5, 5], "CZK"),
        (["99 kr.", "5 kr"], [99, 5], "kr"),
        (["1.5M views", "870K views"], [1500000, 870000], "views"),
        (["3 dates", "5 dates"], [3, 5], "dates"),
    ],
)
def test_amounts_come_in_the_commonest_unit(texts, expected, unit):
    assert column(*texts) == [{"field": value, "field_unit": unit} for value in expected]


def test_prices_of_one_length_are_no_identifiers():
    prices = [15995 + 7 * step for step in range(12)]
    assert values(*map(str, prices), name="価格") == prices


def test_currencies_are_not_converted():
    assert column("$5", "500円") == [{"field": 5, "field_unit": "USD"}, {"field": 500, "field_unit": "JPY"}]


def test_a_unit_in_the_name_counts():
    assert column("1.5", "800 g", "2", name="Weight (kg)")[1] == {"Weight (kg)": 0.8, "Weight (kg)_unit": "kg"}


def test_a_month_or_year_says_how_precise_it_is():
    assert column("令和5年", "June 2010", "2010-06-02") == [
        {"field": date(2023, 1, 1), "field_precision": "year"},
        {"field": date(2010, 6, 1), "field_precision": "month"},
        {"field": date(2010, 6, 2), "field_precision": "day"},
    ]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("field", ["9780316125581", "9780505528490"]),
        ("field", ["0307454541", "1423379969"]),
        ("field", ["164-0001", "100-8111"]),
        ("field", ["03-1234-5678", "(510) 555-0100", "+81 312 345 678"]),
        ("field", [str(94101 + 7 * step) for step in range(12)]),
        ("ZIP", ["94103", "10001"]),
        ("郵便番号", ["1640001", "1008111"]),
        ("ISBN-10", ["1423379960", "1848325650"]),
        ("Part Number", ["100", "200"]),
        ("Title", ["1984", "Dune", "Emma"]),
        ("姓", ["千", "十三", "五十嵐"]),
        ("Name", ["17型ノートパソコン", "15型デスクトップ"]),
        ("field", ["10³", "10²", "$19⁹⁹", "¹120"]),
        ("field", ["135\u2003130", "249\u2003199"]),
        ("field", ["2021-10-13 10:00-12:00", "2021-10-14 22:00-02:00", "2021年10月15日 9:00-11:30"]),
        ("field", ["2010-", "100-"]),
        ("field", ["12 May", "3 März", "5 pm"]),
        ("field", ["1GB-512MB", "5 (million)"]),
        ("Firmware", ["2021.3.4", "2021.4.1"]),
        ("Version in use", ["3.10", "3.11"]),
        ("field", ["5G", "4G"]),
        ("field", ["13 มกราคม 2564", "25/10/2564"]),
        ("field", ["2021-10-13 13:00 am"]),
        ("IP Address", ["192.168.100.200", "172.168.100.200"]),
        ("field", ["1980s", "1990s"]),
        ("CPU", ["Celeron 2.4GHz", "Pentium 4 2.8GHz"]),
        ("field", ["2GB以上", "1GB or more", "256MB～1GB"]),
        ("field", ["$25/hour", "$5 off", "$30 and under"]),
        ("field", ["4000 x 3000", "1/2.3 in", "1.2.3", "1st", "2021-02-31"]),
    ],
)
def test_what_only_looks_like_a_value_stays_text(name, texts):
    assert column(*texts, name=name) == [{name: text} for text in texts]


@pytest.mark.parametrize("name", ["OS", "Latest Release", "Kernel"])
def test_a_number_under_a_name_for_software_may_be_a_version(name):
    with pytest.warns(unrender.DataWarning, match="a number or a version"):
        assert column("22.04", "24.10", name=name) == [{name: "22.04"}, {name: "24.10"}]


@pytest.mark.parametrize(
    "texts",
    [
        ["03/04/2020", "05/06/2020"],
        ["1.234", "2.500"],
        ["1,234 kg", "2,500 kg"],
        ["1,799 €", "1,659 €"],
        ["£1.459", "£1.479"],
        ["2010-11", "2011-12", "2012-13"],
        ["2001-05", "2003-07", "2009-14"],
        ["R1.2.3", "R2.1.1"],
        ["3.10", "3.9", "3.12"],
        ["3.10", "3.11", "3.12"],
        ["2.1", "2.2", "2.2.1"],
        ["1.5M", "2.3M"],
        ["4K", "8K"],
        ["5K", "800m", "400m"],
        ["▲20", "▲5", "▼3"],
    ],
)
def test_an_unsettled_reading_stays_text_and_says_so(texts):
    with pytest.warns(unrender.DataWarning, match=f'field stays text.*"{texts[0]}"'):
        assert values(*texts) == texts


@pytest.mark.parametrize(
    ("name", "texts", "expected"),
    [
        ("Followers", ["1.2m", "870k"], [1200000, 870000]),
        ("Monthly views", ["1,234", "5,678"], [1234, 5678]),
        ("Release date", ["2010-11"], [date(2010, 11, 1)]),
        ("設立", ["R1.6.3"], [date(2019, 6, 3)]),
        ("Chapter count", ["5"], [5]),
        ("Price", ["3.10", "3.9"], [3.1, 3.9]),
    ],
)
def test_a_name_settles_what_the_values_leave_open(name, texts, expected):
    assert values(*texts, name=name) == expected


def test_bits_are_not_bytes():
    assert column("128 MB", "1 GB", "512 Mb")[2] == {"field": None, "field_unit": None, "field_text": "512 Mb"}


def test_a_version_says_nothing_of_the_decimal_mark():
    assert unrender.typed([{"Version": "2.1", "Preis": "1.299 €"}])[0]["Preis"] == 1299


def test_other_fields_of_the_same_site_settle_the_decimal_mark():
    records = [
        {"_site": "de", "Gewicht": "1.250 g", "Breite": "12,5 cm"},
        {"_site": "uk", "Gewicht": "1.250 g", "Breite": "12.5 cm"},
    ]
    assert [row["Gewicht"] for row in unrender.typed(records)] == [1250, 1.25]


def test_a_text_that_does_not_parse_or_says_more_is_kept():
    assert column("100円", "200円(税込)", "オープン価格", None) == [
        {"field": 100, "field_unit": "JPY", "field_text": None},
        {"field": 200, "field_unit": "JPY", "field_text": "200円(税込)"},
        {"field": None, "field_unit": None, "field_text": "オープン価格"},
        {"field": None, "field_unit": None, "field_text": None},
    ]


def test_records_keep_their_shape():
    record = {"_page": "1", "spec": {"sizes": ["1kg", "2kg"]}, "items": [{"n": "1"}], "n": "$2", "n_unit": "box"}
    assert unrender.typed([record]) == [
        {
            "_page": "1",
            "spec": {"sizes": [1, 2], "sizes_unit": "kg"},
            "items": [{"n": 1}],
            "n": 2,
            "n_unit_": "USD",
            "n_unit": "box",
        }
    ]


def test_any_number_comes_back_from_either_convention():
    chance = random.Random(7)
    numbers = [chance.randrange(-(10**9), 10**9) / 100 for _ in range(300)]
    english = [f"{number:,.2f}" for number in numbers]
    assert values(*english) == numbers
    assert values(*(text.translate(str.maketrans(",.", ".,")) for text in english)) == numbers


PIECES = [
    *"0123456789,.-/: 万千十億年月日円$%(e+)\"'",
    "kg",
    "GB",
    "令和",
    "元",
    "million",
    "Oct",
    "h",
    "m",
    "12",
    "2021",
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8), max_size=4))
def test_no_text_is_ever_dropped(texts):
    with warnings.catch_warnings(action="ignore", category=unrender.DataWarning):
        rows = column(*texts)
    for text, row in zip(texts, rows, strict=True):
        assert row["field"] is not None or row["field_text"] == text
