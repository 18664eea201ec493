import pytest

import unrender
from unrender.errors import QueryError

pytest.importorskip("duckdb", reason="queries need the extra `query`")

MEGAPIXELS = ["10 MP", "12.1 MP", "14.1 MP", "12.1 MP"]
SIZES = ["256MB", "512MB", "1GB", "2GB"]
PRICES = ["$5", "$6", "$7", "$8"]


def site(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def merged(one, other, **options):
    fields = unrender.query({"a": one, "b": other}, **options).fields
    return {(names["a"], names["b"]) for names in fields.values() if len(names) == 2}


@pytest.mark.parametrize(
    ("one", "other", "texts", "other_texts"),
    [
        ("価格", "販売価格", ["100円"], ["2万円"]),
        ("Our Price", "価格(税込)", PRICES, ["2万円"]),
        ("List Price", "定価", PRICES, ["2万円"]),
        ("Display Size", "画面", ["17 in"], ["40cm"]),
        ("Weight (kg)", "重量", ["1.5"], ["900g"]),
        ("Place of birth", "birthPlace", ["Nara"], ["Leeds"]),
        ("Page Count", "ページ数", ["192"], ["300ページ"]),
        ("Effective Camera Resolution", "Optical Sensor Resolution", MEGAPIXELS, ["1000万画素", *MEGAPIXELS]),
    ],
)
def test_one_field_under_two_names(one, other, texts, other_texts):
    assert merged(site({one: texts}), site({other: other_texts})) == {(one, other)}


@pytest.mark.parametrize(
    ("one", "other", "texts", "other_texts"),
    [
        ("ISBN-10", "ISBN-13", ["x1", "x2", "x3"], ["x1", "x2", "x3"]),
        ("Width", "Height", ["1cm", "2cm", "3cm"], ["1cm", "2cm", "3cm"]),
        ("メモリ", "ビデオメモリ", SIZES, SIZES),
        ("Price", "List Price", PRICES, PRICES),
        ("Weight", "Shipping Weight", ["1kg", "2kg", "3kg"], ["1kg", "2kg", "3kg"]),
        ("Camera Resolution", "Display Resolution", MEGAPIXELS, ["230000 pixels", "460000 pixels"]),
        ("Length", "Length", ["90 min"], ["90 cm"]),
        ("Display", "Screen Size", ["TFT"], ["17 in"]),
        ("Red Cards", "Yellow Cards", ["1", "2", "3"], ["1", "2", "3"]),
        ("氏名", "住所", ["中野", "上野", "大井"], ["中野", "上野", "大井"]),
    ],
)
def test_two_fields_stay_apart(one, other, texts, other_texts):
    assert merged(site({one: texts}), site({other: other_texts})) == set()


def test_a_tie_merges_nothing():
    rivals = site({"Still Resolution": MEGAPIXELS, "Sensor Resolution": MEGAPIXELS})
    assert merged(site({"Camera Resolution": MEGAPIXELS}), rivals) == set()


def test_sections_tell_namesakes_apart():
    nested = [{"メモリ": {"容量": "1GB"}, "HDD": {"容量": "80GB"}, "色": "赤", "related": [{"price": "$1"}]}]
    flat = [{"Hard Drive": "40GB", "RAM": "2GB", "Price": "$2"}]
    assert merged(nested, flat) == {("メモリ.容量", "RAM"), ("HDD.容量", "Hard Drive")}


def test_a_part_of_a_name_or_a_unit_finds_a_field_only_if_it_is_clear():
    cameras = site({"Sensor Resolution": MEGAPIXELS, "Optical Zoom": ["3x"] * 4, "Digital Zoom": ["4x"] * 4})
    assert len(unrender.query(cameras, "resolution > 12MP and megapixels < 13")) == 2
    assert len(unrender.query(site({"Resolution": [*MEGAPIXELS, "900 pixels"]}), "megapixels > 13")) == 1
    with pytest.raises(QueryError, match='may mean "Optical Zoom" or "Digital Zoom"'):
        unrender.query(cameras, "zoom > 3x")
    with pytest.raises(QueryError, match='near ones are "Shipping Weight"'):
        unrender.query([{"Shipping Weight": "1kg"}], "weight > 3kg")


def test_an_edited_mapping_joins_and_parts_fields(tmp_path):
    one, other = [{"Cost": "$1", "Model": "x", "Color": "red"}], [{"Fee": "$2", "Model": "y", "色": "赤"}]
    edited = {"money": {"a": "Cost", "b": "Fee"}, "Model": {"a": "Model"}}
    assert merged(one, other, fields=edited) == {("Cost", "Fee"), ("Color", "色")}

    answer = unrender.query({"a": one, "b": other}, "money > $1", fields=edited)
    answer.save_fields(tmp_path / "fields.json")
    again = unrender.query(
        {"a": one, "b": other, "c": [{"colour": "x", "cost": "$3"}]}, fields=tmp_path / "fields.json"
    )
    assert [row["money"] for row in again] == ["$1", "$2", "$3"]
    assert again.fields["Model"] == {"a": "Model"}


def test_a_faulty_mapping_says_so():
    with pytest.warns(unrender.DataWarning, match='"Cots", which a lacks; near ones are "Cost"'):
        unrender.query({"a": [{"Cost": "$1"}]}, fields={"money": {"a": "Cots"}})
    with pytest.raises(QueryError, match="a mapping of fields is like"):
        unrender.query([{"Cost": "$1"}], fields={"money": "Cost"})
