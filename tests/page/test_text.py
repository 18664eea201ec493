"""How the text and the tables of a page are read."""

import json

import pytest
from markup import page, rows, table

import unrender


@pytest.fixture(scope="module")
def template():
    pages = [page(rows(("Price", price), name="th")) for price in ("$5", "$7")]
    return unrender.learn([(pages[0], {"price": "$5"})], pages)


@pytest.mark.filterwarnings("ignore::unrender.MisfitWarning")
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("$12<sup>99</sup>", "$12 99"),
        ('120<sup><a href="#note">1</a></sup>', "120 1"),
        ("7<sup>1</sup><sup>2</sup>", "7 1 2"),
        ("<del>17</del><ins>12</ins>", "17 12"),
        ("<s><b>17</b></s>12", "17 12"),
        ("<del>135</del><ins>130</ins>", "135\u2003130"),
        ('$12<span class="cents">99</span>', "$12 99"),
        ('<b class="old">17</b><b class="new">12</b>', "17 12"),
        ("<strong>12</strong><span>99</span>", "12 99"),
        ('<font size="5">12</font><font size="1">99</font>', "12 99"),
        ("<ruby>12<rt>3</rt></ruby>", "12 3"),
        ('4<img src="star.png">12', "4 12"),
        ("4<svg></svg>12", "4 12"),
        ("<p>$12<small>99</small></p><p>3</p>", "$12 99 3"),
        ("$12<sup>.50</sup>", "$12.50"),
        ("$12.<sup>50</sup>", "$12.50"),
        ("30 m<sup>2</sup>", "30 m2"),
        ("<b>20</b>24", "2024"),
        ("1<!-- -->2<wbr>3", "123"),
        ('<span class="digit">4</span><span class="digit">2</span>', "42"),
    ],
)
def test_digits_join_only_where_a_reader_joins_them(template, html, text):
    assert template.extract(page(rows(("Price", html), name="th"))) == {"price": text}


@pytest.mark.parametrize("prices", ["<del>135</del><ins>130</ins>", "135&emsp;130"])
def test_two_numbers_stay_two_after_a_cut(tmp_path, prices):
    rule = {"find": [{"css": "p"}], "cut": {"after": "Our price is", "before": "today"}}
    fields = {"price": {"kind": "value", "rules": [rule]}}
    (tmp_path / "t.json").write_text(json.dumps({"unrender": 1, "fields": fields}))
    template = unrender.load(tmp_path / "t.json")
    pages = [page(f"<p>Our price is {price} today</p>") for price in ("5", "7", prices)]
    typed = unrender.typed(map(template.extract, pages))
    assert [(record["price"], record["price_text"]) for record in typed] == [
        (5, None),
        (7, None),
        (None, "135\u2003130"),
    ]


@pytest.mark.parametrize(
    ("span", "price"), [("2;", "9"), (" +2", "9"), ("2.0", "9"), ("0000002", "9"), ("２", "4"), ("-2", "4"), ("", "4")]
)
def test_a_span_is_read_as_browsers_read_it(span, price):
    def shop(*lines):
        return page(table(["#Name", "#Size", "#Price", "#Stock"], *lines))

    lines = [["Oak", "S", "5", "1"], ['<td colspan="2">Elm</td>', "7", "2"], ["Fir", "L", "8", "3"]]
    example = {"items": [{"name": "Oak", "price": "5"}, {"name": "Elm", "price": "7"}, {"name": "Fir", "price": "8"}]}
    template = unrender.learn([(shop(*lines), example)])
    record = template.extract(shop([f'<td colspan="{span}">Ash</td>', "9", "4", "6"]))
    assert record["items"][0]["price"] == price
