import random
import warnings
from datetime import date
from pathlib import Path

import pytest

import unrender
from unrender.errors import QueryError

pytest.importorskip("duckdb", reason="queries need the extra `query`")

SHOPS = Path(__file__).parents[2] / "examples" / "shops"
SITES = {
    "us": [
        {"_page": "a", "Name": "O'Neil 5%", "Screen Size": '17"', "Weight": "4.4 lbs", "Price": "$900", "Wi-Fi": "Yes"},
        {"_page": "b", "Name": "Black and White", "Screen Size": "15.6 in", "Weight": "35 oz", "Price": "$1,200"},
    ],
    "jp": [
        {
            "_page": "c",
            "商品名": "ﾊﾞﾝﾋﾞ Ｘ１",
            "仕様": {"画面": "43.18cm", "重量": "1.5kg"},
            "価格": "9万円",
            "色": ["赤", "青"],
        },
        {"_page": "d", "商品名": "こだま", "仕様": {"画面": "19型", "重量": "3kg"}, "価格": "12万円", "色": ["青"]},
    ],
}


def pages(records, where=None, **options):
    return "".join(row["_page"] for row in unrender.query(records, where, **options))


def discovered(*names):
    folders = {name: sorted((SHOPS / name).glob("*.html")) for name in names}
    templates = {name: unrender.discover(files) for name, files in folders.items()}
    return {name: list(templates[name].extract_all(files, jobs=1)) for name, files in folders.items()}


def test_the_papers_question_over_three_shops():
    shops = discovered("aoba", "momiji", "kaede")
    with pytest.warns(unrender.DataWarning, match="aoba: 1 row was left out.*オープン価格"):
        answer = unrender.query(shops, "screen >= 17in and memory >= 512MB and price <= 20万円", select="name")
    assert [(row["_site"], row["name"]) for row in answer] == [
        ("aoba", "ひばり HB-170"),
        ("aoba", "つばめ TB-172"),
        ("momiji", "こだま Ｋ１"),
        ("momiji", "やまびこ Ｙ１"),
        ("kaede", "Sora 43"),
        ("kaede", "Umi 49"),
    ]
    assert answer.left_out == 1


def test_nakano_the_address_is_not_nakano_the_surname():
    people = discovered("repairers", "tutors")
    for field, expected in ("address", ["山川 ほへと", "川上 かよた"]), ("name", ["中野 いろは", "中野 れそつ"]):
        assert [row["name"] for row in unrender.query(people, f"{field} contains 中野", select="name")] == expected


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("screen = 17in", "ac"),
        ('screen > 17"', "d"),
        ("画面≧１７インチ　かつ　重量＜２ｋｇ", "ac"),
        ("screen_size != 17 inches", "bd"),
        ("weight < 1kg or weight >= 3000g and screen > 18in", "bd"),
        ("NOT (weight < 1kg OR screen > 18in)", "ac"),
        ("price < $1000 or price < 10万円", "ac"),
        ("name contains バンビx1", "c"),
        ("name = 'black and white'", "b"),
        ("name = black", ""),
        ("name contains O'Neil", "a"),
        ("name contains %", "a"),
        ("name contains .", ""),
        ('name contains "\'; DROP TABLE cells0; --"', ""),
        ("name not contains 「こだま」", "abc"),
        ("color = 赤", "c"),
        ("color != 赤", "d"),
        ("color is null", "ab"),
        ("wi-fi = あり", "a"),
        ("_site = jp and _page != c", "d"),
    ],
)
@pytest.mark.filterwarnings("ignore::unrender.DataWarning")
def test_conditions(where, expected):
    assert pages(SITES, where) == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("wieght < 1kg", 'no field is named "wieght"; near ones are "Weight"'),
        ("weight < 200円", r'cannot compare "weight" \(mass.*with 200円'),
        ("price < 5€", "currencies are never converted"),
        ("weight < 2", "has values in kg and lb and oz; give 2 a unit"),
        ("name > 3", "text takes"),
        ("weight < heavy", "cannot compare"),
        ("weight <", "at its end: expected a value"),
        ("name = 'open", "never closed"),
        ("(weight < 1kg", r'expected "\)"'),
        ("", "expected a field's name"),
        ("(" * 5000, "over the limit"),
        (" or ".join(["name = a"] * 500), "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_question_says_why(where, message):
    with pytest.raises(QueryError, match=message):
        unrender.query(SITES, where)


def test_rows_in_another_currency_are_counted_and_never_converted():
    with pytest.warns(unrender.DataWarning, match="us: 2 rows were left out"):
        answer = unrender.query(SITES, "not price > 10万円")
    assert ([row["_page"] for row in answer], answer.left_out) == (["c"], 2)
    assert unrender.query(SITES, "price <= 10万円 and _site = jp").left_out == 0
    with pytest.raises(QueryError, match="JPY and USD"):
        unrender.query(SITES, sort="price")
    assert pages(SITES, "_site = jp", sort="price desc") == "dc"


def test_a_site_without_the_field_is_named():
    with pytest.warns(unrender.DataWarning, match='no field of jp is aligned with "wi-fi"'):
        assert pages(SITES, "wi-fi = yes") == "a"


def test_select_sort_and_limit():
    assert unrender.query(SITES, select="name, weight", sort="-screen, weight", limit=2) == [
        {"_site": "jp", "_page": "d", "name": "こだま", "weight": "3kg"},
        {"_site": "jp", "_page": "c", "name": "ﾊﾞﾝﾋﾞ Ｘ１", "weight": "1.5kg"},
    ]
    assert pages(SITES, sort=["_page desc"]) == "dcba"


def test_a_measure_among_words_compares_unless_they_qualify_it():
    texts = ["DDR SDRAM 512MB", "標準1GB", "1GB DDR2 (2枚)", "256MB", "最大2GB", "up to 2GB", "512MB x2"]
    records = [{"_page": page, "memory": text} for page, text in zip("abcdefg", texts, strict=True)]
    with pytest.warns(unrender.DataWarning, match="3 rows were left out"):
        assert pages(records, "memory >= 512MB") == "abc"
    assert pages([{"_page": "a", "name": "Z 256MB"}, {"_page": "b", "name": "A 1GB"}], sort="name") == "ba"


def test_dates():
    texts = ["令和2年3月4日", "June 2020", "2021-01-01 09:30", "2019年"]
    records = [{"_page": page, "date": text} for page, text in zip("abcd", texts, strict=True)]
    assert pages(records, "date = 2020") == "ab"
    assert pages(records, "date <= 令和2年") == "abd"
    assert pages(records, "date > 2021-01-01 09:00") == "c"
    assert pages(records, sort="date") == "dabc"
    with pytest.warns(unrender.DataWarning, match="June 2020"):
        assert pages(records, "date >= 2020-06-15") == "c"
    with pytest.raises(QueryError, match="day or the month first"):
        unrender.query(records, "date > 03/04/2020")


@pytest.mark.parametrize("question", [{"where": "date > 2020-04-01"}, {"where": "date = 2020-04-03"}, {"sort": "date"}])
def test_unsettled_dates_are_not_guessed(question):
    with pytest.raises(QueryError, match="day or the month first"):
        unrender.query([{"date": "03/04/2020"}, {"date": "05/06/2020"}], **question)


def test_identifiers_match_as_text_with_or_without_hyphens():
    records = [{"_page": "a", "ISBN": "978-0307269997"}, {"_page": "b", "ISBN": "9780316125581"}]
    assert pages(records, "isbn = 9780307269997") + pages(records, "isbn = 978-0-316-12558-1") == "ab"


def test_conditions_on_a_list_hold_of_one_item():
    items = [{"name": "x", "price": "$1", "weight": "9kg"}, {"name": "y", "price": "$9", "weight": "1kg"}]
    records = [{"_page": "a", "shop": "S", "items": items, "links": [{"url": "u"}]}, {"_page": "b", "items": []}]
    assert unrender.query(records, "price < $5 and weight < 5kg") == []
    assert unrender.query(records, "price > $5", select="shop, name") == [
        {"_site": "records", "_page": "a", "shop": "S", "name": "y"}
    ]
    assert unrender.query(records, sql="select sum(price) as total from records") == [{"total": 10}]
    with pytest.raises(QueryError, match="separate lists"):
        unrender.query(records, "price > $5 and url = u")


def test_what_first_appears_late_in_a_long_file_counts():
    early = [{"_page": "-", "Price": "1.000 €", "day": "01/02/2020"}] * 3000
    late = [{"_page": "a", "PRICE": "2 €", "Weight": "1kg", "day": "30/01/2020"}]
    assert pages(early + late, "weight = 1kg") == "a"
    assert pages(early + late, "price < 5€") == "a"
    assert pages(early + late, "day < 2020-02-01") == "a"
    assert unrender.query(early + late, "day < 2020-02-01")[0]["Weight"] == "1kg"


def test_sql_sees_typed_and_aligned_columns():
    sql = "select price_unit as unit, max(price) as most, count(*) as n from records group by all order by 1"
    assert unrender.query(SITES, sql=sql) == [
        {"unit": "JPY", "most": 120000, "n": 2},
        {"unit": "USD", "most": 1200, "n": 2},
    ]
    assert unrender.query(SITES, "weight > 2kg", sql="select _site, name from records") == [
        {"_site": "jp", "Name": "こだま"}
    ]
    assert unrender.query([{"d": "令和2年3月4日"}], sql="select d from records") == [{"d": date(2020, 3, 4)}]
    with pytest.raises(QueryError, match="nothing"):
        unrender.query(SITES, sql="select nothing from records")


@pytest.mark.filterwarnings("ignore::unrender.DataWarning")
def test_typed_records_answer_alike():
    typed = {name: unrender.typed(records) for name, records in SITES.items()}
    assert pages(typed, "weight < 2kg and (price < $1000 or price < 10万円)") == "ac"


def test_any_name_is_just_a_name():
    names = ["a/b~c", 'say "x"', "it's", "*", "0", "Weight (kg)", "select", "a.b"]
    records = [dict.fromkeys(names, "1") | {"_page": "a"}, dict.fromkeys(names, "2") | {"_page": "b"}]
    assert [pages(records, f"`{name}` > 1") for name in names] == ["b"] * len(names)


def test_no_records_give_no_rows():
    with pytest.warns(unrender.DataWarning, match="holds no records"):
        assert unrender.query([], "price < $5") == []


def test_only_our_own_errors_come_out_of_any_question():
    chance = random.Random(11)
    names = ["screen", "price", "name", "色", "wi-fi", "_page", "`Weight`", "x", '""']
    signs = ["=", "!=", "<", ">=", "contains", "not contains", "is", "is not"]
    values = [
        "17in",
        "$5",
        "9万円",
        "2021",
        "null",
        "yes",
        "'a''b'",
        "1e+99",
        "03/04/2020",
        "\0",
        "''",
        "9" * 70,
        "[",
        "\\",
    ]
    junk = [*"()\"'`「」,<>=!&|\\\0\ud800ﬃ　", "and", "or", "not", "--", ";", "", "令和0年"]
    answered = 0
    for _ in range(600):
        words = []
        for _ in range(chance.randint(1, 3)):
            words += [chance.choice(names), chance.choice(signs), chance.choice(values), chance.choice(["and", "or"])]
        words.pop()
        for _ in range(chance.choice([0, 1, 2, 3, 4, 6, 9, 9])):
            words.insert(chance.randrange(len(words) + 1), chance.choice(junk))
        try:
            with warnings.catch_warnings(action="ignore", category=unrender.DataWarning):
                unrender.query(SITES, chance.choice([" ", " ", ""]).join(words))
            answered += 1
        except QueryError as error:
            assert error.__cause__ is None, words  # DuckDB must never see a faulty statement
    assert answered > 10


@pytest.mark.parametrize(
    ("prices", "where", "expected"),
    [
        (["1.299,00 €", "12,50 €", "999,00 €"], "price < 1.000 €", "12"),
        (["1.299,00 €", "12,50 €", "999,00 €"], "price < 12,750", "1"),
        (["1.299,00 €", "12,50 €", "999,00 €"], "price < 12.6", "1"),
        (["€1,299.00", "€12.50", "€999.00"], "price < 1,000", "12"),
        (["1299円", "12円"], "price < 1,000円", "1"),
    ],
)
def test_a_number_in_a_condition_is_read_as_the_fields_are(prices, where, expected):
    assert pages([{"_page": str(at), "price": price} for at, price in enumerate(prices)], where) == expected


@pytest.mark.parametrize("sites", [[[{"n": "5"}]], [[{"n": "1,5"}], [{"n": "1.5"}]]])
def test_a_number_that_the_field_does_not_settle_is_refused(sites):
    with pytest.raises(QueryError, match=r"1\.000 may be 1 or 1000"):
        unrender.query(sites, "n < 1.000")


def test_a_unit_in_a_condition():
    cells = [{"_page": "a", "battery": "3000 mAh", "cable": "3 m"}, {"_page": "b", "battery": "900 mAh"}]
    assert pages(cells, "battery > 1000mah") == "a"
    with pytest.raises(QueryError, match="2M has no unit"):
        unrender.query(cells, "cable > 2M")


@pytest.mark.parametrize("business", [["Retail", "Retail"], ["7", "7"]])
def test_a_users_own_unit_column_is_a_field(business):
    records = [{"business": one, "business_unit": unit} for one, unit in zip(business, ["North", "South"], strict=True)]
    found = unrender.query(records, f"business = {business[0]} and business_unit = South")
    assert found == [{"_site": "records", "_page": None, **records[1]}]


def test_sql_keeps_time_zones():
    records = [{"t": "2024-03-04T03:00Z"}, {"t": "2024-03-04T10:00+09:00"}, {"t": "2024-03-03T23:30-05:00"}]
    found = [row["t"].isoformat() for row in unrender.query(records, sql="select t from records order by t")]
    assert found == ["2024-03-04T10:00:00+09:00", "2024-03-04T03:00:00+00:00", "2024-03-03T23:30:00-05:00"]


def test_sql_takes_the_day_in_the_zone_that_all_times_share():
    found = unrender.query([{"t": "2024-03-04T01:00+09:00"}], sql="select t::date d from records")
    assert found == [{"d": date(2024, 3, 4)}]


def test_sql_gives_no_zone_to_a_time_without_one():
    records = [{"t": "2024-03-04T01:00+09:00"}, {"t": "2024-03-04 01:00"}]
    with pytest.warns(unrender.DataWarning, match="only some of its times have a zone"):
        assert unrender.query(records, sql="select t from records") == records


def test_sql_over_very_many_typed_columns():
    records = [{f"cost {name}x": f"${row}{name}.50" for name in range(600)} for row in range(1, 4)]
    rows = unrender.query(records, '"cost 0x" > $15', sql="SELECT * FROM records")
    assert [[row[f"cost {name}x"] for name in range(600)] for row in rows] == [
        [float(f"{row}{name}.5") for name in range(600)] for row in (2, 3)
    ]
