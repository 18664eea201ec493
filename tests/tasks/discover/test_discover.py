"""Discovery, on small made-up sites."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unrender
from unrender.errors import TemplateError

MAKERS = ["Alder Works", "Birch & Co", "Cedar Labs", "Dunmore", "Elm Street Tools", "Fenwick", "Gorse Ltd"]
COLOURS = ["Red", "Moss green", "Slate", "Ivory", "Navy", "Ochre", "Plum"]
CITIES = ["札幌", "仙台", "金沢", "松山", "熊本", "那覇", "静岡"]


def page(number, body, head=""):
    return f"""<html><head><title>Lamp {number} | Lumen</title>{head}</head><body>
    <nav><a href="/">Home</a> <a href="/lamps">Lamps</a> <p>Basket: {number} items</p></nav>
    <main><h1>Lamp {number}</h1>{body}</main>
    <footer><dl><dt>Phone</dt><dd>555-0100</dd><dt>Served in</dt><dd>{number} ms</dd></dl></footer></body></html>"""


def facts(number):
    return {
        "Maker": MAKERS[number % 7],
        "Colour": COLOURS[number % 7],
        "Warranty": "Two years",
        "Weight (kg)": f"{number + 1}.5",
    }


def each(row, around="<div class='facts'>{}</div>"):
    return lambda pairs: around.format("".join(row.format(*pair) for pair in pairs.items()))


def above(pairs):
    names, values = "".join(f"<th>{n}</th>" for n in pairs), "".join(f"<td>{v}</td>" for v in pairs.values())
    return f"<table><thead><tr>{names}</tr></thead><tbody><tr>{values}</tr></tbody></table>"


def two_a_row(pairs):
    cells = [f"<td class='n'>{name}</td><td>{value}</td>" for name, value in pairs.items()]
    return "<table>" + "".join(f"<tr>{''.join(cells[i : i + 2])}</tr>" for i in range(0, len(cells), 2)) + "</table>"


FORMS = {
    "th td": each("<tr><th>{}</th><td>{}</td></tr>", "<table>{}</table>"),
    "td td": each("<tr><td>{}</td><td>{}</td></tr>", "<table>{}</table>"),
    "td colon td": each("<tr><td>{}</td><td>:</td><td>{}</td></tr>", "<table>{}</table>"),
    "two pairs a row": two_a_row,
    "dt dd": each("<dt>{}</dt><dd>{}</dd>", "<dl>{}</dl>"),
    "dl each": each("<dl><dt>{}</dt><dd>{}</dd></dl>"),
    "div rows": each("<div class='r'><div class='a'>{}</div><div class='b'>{}</div></div>"),
    "bare div rows": each("<div><div>{}</div><div>{}</div></div>"),
    "flat grid": each("<div>{}</div><div>{}</div>"),
    "spans": each("<li><span>{}</span><span>{}</span></li>", "<ul>{}</ul>"),
    "text before span": each("<li>{} <span>{}</span></li>", "<ul>{}</ul>"),
    "names above": above,
    "name row above value row": each("<tr><th>{}</th></tr><tr><td>{}</td></tr>", "<table>{}</table>"),
    "headings": each("<h4>{}</h4><p>{}</p>"),
    "colon": each("<li>{}: {}</li>", "<ul>{}</ul>"),
    "colon lines": each("{}: {}<br>"),
    "colon before link": each("<p>{}: <a href='/x'>{}</a></p>"),
    "wide colon": each("<p>{}：{}</p>"),
    "one line": lambda pairs: "<p>" + " | ".join(f"{n}: {v}" for n, v in pairs.items()) + "</p>",
    "brackets": each("【{}】{}<br>"),
    "brackets in one line": each("【{}】{}"),
    "bold": each("<b>{}</b> {}<br>"),
    "bold colon": each("<p><strong>{}:</strong> {}</p>"),
    "colon after bold": each("<b>{}</b>: {}<br>"),
    "bold in one line": lambda pairs: "<p>" + " | ".join(f"<b>{n}:</b> {v}" for n, v in pairs.items()) + "</p>",
    "labels": each("<div><label>{}</label> {}</div>"),
    "square brackets": each("［{}］{}<br>"),
    "preformatted": each("{}:   {}\n", "<pre>{}</pre>"),
    "bold above": each("<b>{}</b><br>{}<br><br>"),
    "bold colon apart": each("<div><b>{}</b><b>:</b> {}</div>"),
    "bold dash": each("<li><b>{}</b> - {}</li>", "<ul>{}</ul>"),
    "bullet cell": each("<tr><td>•</td><td>{}</td><td>{}</td></tr>", "<table>{}</table>"),
    "paragraphs in turn": each("<p class='a'>{}</p><p class='b'>{}</p>"),
    "angle brackets": each("＜{}＞{}<br>"),
}


def site(form, count=6):
    return [page(number, FORMS[form](facts(number))) for number in range(count)]


def named(pages):
    return unrender.discover(pages, unlabelled=False)


@pytest.mark.parametrize("count", [2, 6])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_pairs_and_no_furniture(form, count):
    record = named(site(form, count)).extract(page(40, FORMS[form](facts(40))))
    assert list(record.items()) == list(facts(40).items())


@pytest.mark.parametrize("form", FORMS)
def test_a_new_name_comes_out_and_an_absent_one_is_blank(form):
    pairs = facts(40) | {"Cord length": "2 m"}
    del pairs["Colour"]
    assert named(site(form)).extract(page(40, FORMS[form](pairs))) == pairs | {"Colour": None}


@pytest.mark.parametrize("form", ["th td", "td td", "dt dd", "div rows", "colon", "bold", "brackets"])
def test_a_name_on_one_sampled_page_is_a_field(form):
    pages = [*site(form), page(9, FORMS[form](facts(9) | {"Dimmer": "Yes"}))]
    template = named(pages)
    assert template.extract(pages[-1])["Dimmer"] == "Yes"
    assert template.extract(pages[0])["Dimmer"] is None


@pytest.mark.parametrize("form", ["th td", "dt dd", "div rows", "colon", "bold", "bold colon", "names above"])
def test_an_empty_value_does_not_take_the_next_name(form):
    record = named(site(form)).extract(page(40, FORMS[form](facts(40) | {"Colour": ""})))
    assert record == facts(40) | {"Colour": None}


@pytest.mark.parametrize("form", ["th td", "dt dd", "colon", "brackets", "bold", "names above"])
def test_one_page_is_enough_where_the_markup_tells(form):
    assert named(site(form, 1)).extract(site(form, 1)[0]) == facts(0)


@pytest.mark.parametrize("form", ["colon", "colon lines", "one line"])
def test_a_name_that_ends_another_takes_only_its_own_value(form):
    def prices(n):
        return {"List Price": f"${n + 20}", "Price": f"${n + 10}", "Maker": MAKERS[n % 7]}

    template = named([page(n, FORMS[form](prices(n))) for n in range(5)])
    assert template.extract(page(9, FORMS[form](prices(9)))) == prices(9)
    assert not template.extract(page(9, FORMS[form]({"List Price": "$5", "Maker": "Fenwick"}))).get("Price")


@pytest.mark.parametrize(
    "written",
    [
        lambda items: "<dt>Fits</dt>" + "".join(f"<dd>{item}</dd>" for item in items),
        lambda items: "<dt>Fits</dt><dd><ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul></dd>",
        lambda items: "".join(f"<dt>Fits</dt><dd>{item}</dd>" for item in items),
    ],
)
def test_several_values_for_a_name(written):
    def body(n):
        return each("<dt>{}</dt><dd>{}</dd>", "<dl>{}" + written(CITIES[n : n + 1 + n % 3]) + "</dl>")(facts(n))

    template = named([page(n, body(n)) for n in range(5)])
    assert template.extract(page(2, body(2))) == facts(2) | {"Fits": CITIES[2:5]}
    assert template.extract(page(0, body(0)))["Fits"] == CITIES[:1]


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("<p>所在地：{0}　価格：{1}万円</p>", {"所在地": "熊本", "価格": "11万円"}),
        ("<p>■所在地　{0}<br>■価格　{1}万円</p>", {"所在地": "熊本", "価格": "11万円"}),
        ("<p>City: <a href='/c'>{0}</a>, Floor area: {1} m</p>", {"City": "熊本", "Floor area": "11 m"}),
        ("<p>Price: ${1}<br>(tax paid)</p>", {"Price": "$11 (tax paid)"}),
        (
            "<table><tr><th>City <a>?</a><td>{0}<tr><th>Age<i class=tooltip>In years</i><td>{1}",
            {"City": "熊本", "Age": "11"},
        ),
        (
            "<table><tr><th rowspan=2>At<td>{1} High St<tr><td>{0}<tr><th>Age<td>{1}",
            {"At": ["11 High St", "熊本"], "Age": "11"},
        ),
        (
            "<table><tr><td>At:<td>{1} High St<tr><td><td>{0}<tr><td>Age:<td>{1}",
            {"At": ["11 High St", "熊本"], "Age": "11"},
        ),
        (
            "<table><tr><th>Town<th>Age<tr><td>{0}<td>{1}<tr><th>Bulbs<th>Cord<tr><td>{1}<td>-",
            {"Town": "熊本", "Age": "11", "Bulbs": "11", "Cord": "-"},
        ),
        ("<table><tr><th>Ships in<td>2 days<tr><th>Returns<td>No", {"Ships in": "2 days", "Returns": "No"}),
    ],
)
def test_where_a_value_starts_and_ends(written, wanted):
    def made(n):
        return page(n, written.format(CITIES[n % 7], n) + "</table>")

    assert named(map(made, range(6))).extract(made(11)) == wanted


def parts(n):
    return {
        "Shade": {"Width": f"{n + 20} cm", "Colour": COLOURS[n % 7]},
        "Base": {"Width": f"{n + 10} cm", "Colour": COLOURS[(n + 3) % 7]},
    }


ROWS = each("<tr><th>{}</th><td>{}</td></tr>", "{}")
SECTIONS = {
    "headings": lambda name, pairs: f"<h2>{name}</h2><table>{ROWS(pairs)}</table>",
    "sections": lambda name, pairs: f"<section><h3>{name}</h3>{FORMS['dt dd'](pairs)}</section>",
    "captions": lambda name, pairs: f"<table><caption>{name}</caption>{ROWS(pairs)}</table>",
    "colons": lambda name, pairs: f"<h2>{name}</h2>{FORMS['colon'](pairs)}",
    "heading rows": lambda name, pairs: f"<tr><th colspan=2>{name}</th></tr>{ROWS(pairs)}",
    "spanning cells": lambda name, pairs: f"<tr><th rowspan={len(pairs)}>{name}</th>{ROWS(pairs)[4:]}",
    "nested tables": lambda name, pairs: f"<tr><th>{name}</th><td><table>{ROWS(pairs)}</table></td></tr>",
}


def sectioned(kind, number, groups):
    body = "".join(SECTIONS[kind](*group) for group in groups.items())
    return page(number, f"<table>{body}</table>" if body.startswith("<tr>") else body)


@pytest.mark.parametrize("kind", SECTIONS)
def test_pairs_nest_under_their_sections(kind):
    template = named([sectioned(kind, n, parts(n)) for n in range(5)])
    assert template.extract(sectioned(kind, 30, parts(30))) == parts(30)
    groups = parts(31)
    groups["Shade"] = {"Width": "9 cm", "Lining": "Silk"}
    groups["Base"]["Felt"] = "Yes"
    assert template.extract(sectioned(kind, 31, groups)) == groups | {"Shade": groups["Shade"] | {"Colour": None}}


def test_a_name_may_recur_in_many_sections():
    def groups(n):
        return {city: {"Stock": str(n + i), "Recommended price": f"${n * i}"} for i, city in enumerate(CITIES)}

    template = named([sectioned("headings", n, groups(n)) for n in range(1, 5)])
    assert template.extract(sectioned("headings", 9, groups(9))) == groups(9)


def test_a_table_with_headers_is_a_list_of_dicts():
    def rows(n):
        return [{"Shop": CITIES[(n + i) % 7], "Stock": str(n * 3 + i), "Price": f"${n + i}"} for i in range(2 + n % 3)]

    def body(n):
        lines = "".join("<tr>" + "".join(f"<td>{v}</td>" for v in row.values()) + "</tr>" for row in rows(n))
        table = f"<h2>Stockists</h2><table><tr><th>Shop</th><th>Stock</th><th>Price</th></tr>{lines}</table>"
        return FORMS["dt dd"](facts(n)) + table

    assert named([page(n, body(n)) for n in range(5)]).extract(page(8, body(8))) == facts(8) | {"Stockists": rows(8)}


LISTS = {
    "cards": ("<div>{}</div>", "<div class='card'><h3><a href='{1}'>{0}</a></h3><span class='price'>{2}</span></div>"),
    "rows": (
        "<table><tr><td colspan=2>Sorted by name</td></tr>{}</table>",
        "<tr><td><a href='{1}'>{0}</a><td>{2}</tr>",
    ),
    "terms": ("<dl>{}</dl>", "<dt><a href='{1}'>{0}</a></dt><dd>{2}</dd>"),
    "lines": ("<p>{}</p>", "<a href='{1}'>{0}</a> {2}<br>"),
    "two rows each": ("<table>{}</table>", "<tr><td><a href='{1}'>{0}</a></td></tr><tr><td><i>{2}</i></td></tr>"),
    "rules": ("<div>{}</div>", "<b><a href='{1}'>{0}</a></b><br>{2}<hr>"),
    "paragraphs": ("<div>{}</div>", "<a href='{1}'>{0}</a><br>{2}<br><br>"),
    "named lines": ("<div>{}</div>", "Name: {0}<br>Page: {1}<br>Price: {2}<br><br>"),
    "named rows": ("<table>{}</table>", "<tr><td>Name:<td>{0}<tr><td>Page:<td>{1}<tr><td>Price:<td>{2}"),
    "tags left open": ("<div>{}</div>", "<dl><dt><a href='{1}'>{0}</a><dd>{2}"),
    "preformatted": ("<pre>{}</pre>", "{2}  <a href='{1}'>{0}</a>\n"),
}


@pytest.mark.parametrize("kind", LISTS)
def test_repeated_records_are_a_list_of_dicts(kind):
    def items(n):
        return [(f"{COLOURS[i % 7]} lamp {n}{i}", f"/lamp/{n}{i}", f"${n}{i}.50") for i in range(4 + n % 5)]

    def listing(n):
        around, item = LISTS[kind]
        return page(n, around.format("".join(item.format(*values) for values in items(n))))

    record = unrender.discover(map(listing, range(5))).extract(listing(13))
    (records,) = (value for value in record.values() if isinstance(value, list))
    for found, item in zip(records, items(13), strict=True):
        parts_of_title = (
            set(item[0].split(" lamp ")) if kind == "named lines" else set()
        )  # all have "lamp" between two values
        assert set(found.values()) - parts_of_title == set(item)


def test_related_items_forms_and_reviews_give_no_pairs():
    def body(n):
        return f"""{FORMS["th td"](facts(n))}
        <form><p><label>Quantity:</label> <select><option>{n}</option></select> in stock {n}</p></form>
        <div class="ad-slot"><p>Offer: {n}% off</p></div>
        <div><h2>You may also like</h2><p><b>Price:</b> ${n}</p><p><b>Maker:</b> {MAKERS[n % 5]}</p></div>
        <div>{"".join(f"<div><p>Stars: {i + n}</p><p>By: {CITIES[i]}</p></div>" for i in range(1 + n % 4))}</div>"""

    assert named([page(n, body(n)) for n in range(6)]).extract(page(9, body(9))) == facts(9)


def test_a_fixed_link_after_a_value_is_left_out_and_a_linked_value_is_not():
    def body(n):
        return f"""<ul><li><b>Weight:</b> {n} kg (<a href="/s">See shipping rates</a>)</li>
        <li><b>Rooms:</b> <a href="/a">{COLOURS[n % 7]} room</a>, <a href="/h">Hall</a></li></ul>"""

    record = named([page(n, body(n)) for n in range(6)]).extract(page(8, body(8)))
    assert record == {"Weight": "8 kg", "Rooms": "Moss green room, Hall"}


def test_values_without_a_label_are_named_by_the_markup():
    def shop(n):
        data = {"@type": "Product", "sku": f"L-{n}", "brand": {"@type": "Brand", "name": CITIES[n % 7]}}
        head = f'<meta property="og:image" content="/i/{n}.jpg">'
        head += f'<script type="application/ld+json">{json.dumps(data)}</script>'
        body = f'<p class="product-price big">${n}9.00</p><div itemprop="description">A lamp in {COLOURS[n % 7]}.</div>'
        return page(n, body + FORMS["th td"](facts(n)), head)

    pages = list(map(shop, range(5)))
    assert unrender.discover(pages).extract(shop(8)) == facts(8) | {
        "title": "Lamp 8",
        "price": "$89.00",
        "description": "A lamp in Moss green.",
        "image": "/i/8.jpg",
        "sku": "L-8",
        "brand": "仙台",
    }
    assert named(pages).extract(shop(8)) == facts(8)


def test_japanese_pages_in_shift_jis():
    def job(n):
        body = f"<p>勤務地：{CITIES[n % 7]}<br>給与：月給{20 + n}万円<br>勤務時間：9:00〜1{n % 10}:00</p>"
        return page(n, body.replace("〜", "-"), '<meta charset="shift_jis">').encode("cp932")

    assert named(map(job, range(4))).extract(job(8)) == {
        "勤務地": "仙台",
        "給与": "月給28万円",
        "勤務時間": "9:00-18:00",
    }


@pytest.mark.parametrize("form", ["th td", "colon lines"])
def test_a_renamed_or_dropped_field_stays_so(form, tmp_path):
    named(site(form)).save(path := tmp_path / "lamps.json")
    saved = json.loads(path.read_text())
    saved["fields"]["brand"] = saved["fields"].pop("Maker")
    del saved["fields"]["Colour"]
    path.write_text(json.dumps(saved))
    record = unrender.load(path).extract(page(7, FORMS[form](facts(7) | {"Cord": "2 m"})))
    assert record == {"brand": "Alder Works", "Warranty": "Two years", "Weight (kg)": "8.5", "Cord": "2 m"}


def test_a_renamed_or_dropped_section_stays_so(tmp_path):
    named([sectioned("headings", n, parts(n)) for n in range(5)]).save(path := tmp_path / "lamps.json")
    saved = json.loads(path.read_text())
    saved["fields"] = {"top": saved["fields"]["Shade"]}
    path.write_text(json.dumps(saved))
    groups = parts(9)
    groups["Base"]["Felt"] = "Yes"
    record = unrender.load(path).extract(sectioned("headings", 9, groups))
    assert record == {"top": groups["Shade"], "Felt": "Yes"}


def test_a_stray_page_and_a_copy_change_nothing():
    stray = "<html><body><div class='error'><h2>Not found</h2><p>Code: 404</p><p>Path: /x</p></div></body></html>"
    pages = site("th td")
    assert named([stray, *pages, pages[0]]).extract(pages[1]) == facts(1)


def test_many_pages_are_sampled_from_end_to_end():
    pages = (page(n, FORMS["th td"](facts(n) | ({"Dimmer": f"Type {n}"} if n > 300 else {}))) for n in range(400))
    assert named(pages).extract(site("th td")[0]) == facts(0) | {"Dimmer": None}


@pytest.mark.parametrize("form", ["th td", "colon"])
def test_a_name_on_one_page_of_many_is_a_field(form):
    pages = site(form, 40)
    pages[16] = page(16, FORMS[form](facts(16) | {"Dimmer": "Yes"}))
    assert named(pages).extract(pages[0]) == facts(0) | {"Dimmer": None}


@pytest.mark.parametrize("form", FORMS)
def test_pairs_stay_pairs_when_lists_are_looked_for(form):
    def bare(n):
        return FORMS[form]({"Maker": MAKERS[n], "Colour": COLOURS[n], "Weight (kg)": f"{n}.5"})

    record = unrender.discover([bare(n) for n in range(5)]).extract(bare(6))
    assert record == {"Maker": "Gorse Ltd", "Colour": "Plum", "Weight (kg)": "6.5"}


@pytest.mark.parametrize(
    "line",
    [
        "{} - {}<br>",
        "{}／{}<br>",
        "<p>{}……{}</p>",
        "{}　{}<br>",
        "{}：<br>{}<br>",
        "【{}】<br>{}<br>",
        "■{}<br>{}<br><br>",
    ]
    + [f"<b>{{}}:</b> {{}}{joiner}" for joiner in (" · ", " / ", "; ")],
)
def test_weak_marks_and_values_on_the_next_line(line):
    def pairs(n):
        return {"所在地": f"{CITIES[n]}市", "築年数": f"{n + 3}年", "管理費": f"{n + 1}000円"}

    def made(n):
        return page(n, each(line)(pairs(n)).replace(line.rpartition("}")[2] + "</div>", "</div>"))

    assert named([made(n) for n in range(6)]).extract(made(6)) == pairs(6)


@pytest.mark.parametrize(
    "second_lines",
    [
        ["{}"],
        pytest.param(["<p>{}</p>"], marks=pytest.mark.xfail(strict=True, reason="a known limit: always a paragraph")),
        ["<p>{}</p>", "{}"],
    ],
    ids=["bare", "paragraph", "mixed"],
)
@pytest.mark.parametrize(
    ("row", "names", "street"),
    [
        ("<div class=info>{}：{}</div>", ("住所", "TEL", "担当"), "架空県東町{}-2"),
        ("<li>{}: {}</li>", ("Address", "Phone", "Owner"), "{} Quay Street"),
    ],
    ids=["japanese", "english"],
)
def test_a_value_that_starts_beside_its_name_keeps_its_second_line(row, names, street, second_lines):
    def made(n):
        address = f"{n}11-000{n}<br>" + second_lines[n % len(second_lines)].format(street.format(n))
        return page(n, each(row)(dict(zip(names, (address, f"555-010{n}", MAKERS[n % 7]), strict=True))))

    template = named([made(n) for n in range(1, 6)])
    for n in 6, 7:
        assert template.extract(made(n))[names[0]] == f"{n}11-000{n} {street.format(n)}"


def test_a_name_of_two_words_after_a_bullet_is_not_parted():
    def made(n):
        return page(n, f"<p>■Maker<br>{MAKERS[n]}<br>■Shade colour<br>{COLOURS[n]}<br></p>")

    assert named([made(n) for n in range(6)]).extract(made(6)) == {"Maker": "Gorse Ltd", "Shade colour": "Plum"}


def test_code_contents_and_the_readers_own_links_give_no_pairs():
    def made(n):
        return page(
            n,
            f"""<p>lamp::Shade{n}</p><p>Your rating: <a href="/rate">Rate lamp {n}</a></p>
            <p><b>Contents:</b> <a href="#a">Part {n}</a></p>
            <pre><span class="k">default:</span> stop({n})</pre>{FORMS["th td"](facts(n))}""",
        )

    assert named([made(n) for n in range(6)]).extract(made(9)) == facts(9)


def test_a_hidden_sort_key_is_no_part_of_a_value():
    def made(n):
        return page(n, FORMS["th td"](facts(n) | {"Made": f"<span style='display:none'>0{n}</span>May {n}"}))

    assert named([made(n) for n in range(6)]).extract(made(9))["Made"] == "May 9"


def test_tables_with_some_of_the_same_columns_are_one_list():
    def rows(n):
        names = ["Bulb", "Watts", "Hours", *[["Socket"], ["Tint"], []][n % 3]]
        return [{name: f"{name[0]}{n}{row}" for name in names} for row in range(3)]

    def made(n):
        head = "".join(f"<th>{name}" for name in rows(n)[0])
        body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row.values()) for row in rows(n))
        return page(n, f"<table class='bulbs'><tr>{head}<tr><th colspan=4>Group {n}{body}</table>")

    template = named([made(n) for n in range(9)])
    for n in 20, 21, 22:
        assert template.extract(made(n)) == {"items": [{"Socket": None, "Tint": None} | row for row in rows(n)]}


def test_running_text_comes_under_its_heading_and_the_title_without_the_site():
    def made(n):
        care, history = f"Dust the {COLOURS[n]} shade weekly.", f"First made by {MAKERS[n]}."
        return f"""<title>Lamp {n} | Lumen</title><h2>Care</h2><p>{care}</p><p>Use bulb {n}.</p>
            <h2>History</h2><p>{history}</p><p>Redrawn in 199{n}.</p>"""

    assert unrender.discover([made(n) for n in range(6)]).extract(made(6)) == {
        "title": "Lamp 6",
        "Care": "Dust the Plum shade weekly. Use bulb 6.",
        "History": "First made by Gorse Ltd. Redrawn in 1996.",
    }


def discovered_tea():
    pages = sorted((Path(__file__).parents[3] / "examples/teas/pages").glob("*.html"))
    return unrender.discover(pages).extract(next(path for path in pages if path.stem == "silver-heron"))


def test_a_shop_page_gives_its_subject_and_no_names_from_its_price_list():
    record = discovered_tea()
    assert (record["title"], record["price"]) == ("Silver Heron", "£18.50")
    assert record["notes"][:3] == ["melon", "hay", "honey"]
    assert record["description"].startswith("Buds alone")
    assert "Tin, 125 g" not in record


@pytest.mark.xfail(strict=True, reason="a known limit: a small table with no header beside the subject")
def test_a_price_list_is_records():
    packs = [{"title": "Tin, 125 g", "price": "£42.55"}, {"title": "Box, 400 g", "price": "£120.25"}]
    assert discovered_tea()["items"] == packs


def test_the_command_says_when_no_field_is_found(tmp_path):
    (tmp_path / "1.html").write_text("<p>Closed today</p>")
    command = [sys.executable, "-m", "unrender", "discover", str(tmp_path), "--labelled-only"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode
    assert not done.stdout
    assert "no field was found" in done.stderr


def test_no_pages_is_an_error():
    with pytest.raises(TemplateError, match="needs pages"):
        unrender.discover([])


NAMES = st.lists(
    st.text("abcXYZ'\"&<[.é名前", min_size=2, max_size=9).map("N{}x".format),
    min_size=3,
    max_size=6,
    unique_by=str.lower,
)


@pytest.mark.parametrize("names", ["N<'x N<<x N<Xx N<Yx", "N<<x N<Xx N<Yx N<'x N<Zx N<<<x"])
def test_the_headers_of_one_row_are_names_together(names):
    def pairs(n, names):
        return {name: f"{n * 10 + i} units" for i, name in enumerate(names.split())}

    pages = [page(n, above(pairs(n, names.replace("<", "&lt;")))) for n in (0, 1, 2, 7)]
    assert named(pages[:3]).extract(pages[3]) == pairs(7, names)


# A known limit: over a single row of values, headers that are no words may be judged to be no labels.
FORMS_FOR_ANY_NAMES = sorted(FORMS.keys() - {"names above"})


@settings(max_examples=40, deadline=None, derandomize=True)
@given(NAMES.filter(lambda names: not any("..." in name for name in names)), st.sampled_from(FORMS_FOR_ANY_NAMES))
def test_any_names_come_back_through_a_saved_template(tmp_path_factory, names, form):
    def pairs(n, escape=lambda text: text):
        return {escape(name): f"{n * 10 + i} units" for i, name in enumerate(names)}

    def written(n):
        return page(n, FORMS[form](pairs(n, lambda name: name.replace("&", "&amp;").replace("<", "&lt;"))))

    if form == "two pairs a row" and len(names) < 4:
        return
    named(map(written, range(3))).save(path := tmp_path_factory.mktemp("template") / "t.json")
    assert unrender.load(path).extract(written(7)) == pairs(7)


@pytest.mark.filterwarnings("ignore::unrender.MisfitWarning")
@pytest.mark.parametrize("seed", range(30))
def test_tag_soup_gives_the_same_loadable_template_twice(seed, tmp_path):
    chance = random.Random(seed)
    tags = [
        "div",
        "p",
        "b",
        "a",
        "table",
        "tr",
        "td",
        "th",
        "dl",
        "dt",
        "dd",
        "ul",
        "li",
        "br",
        "h2",
        "pre",
        "o:p",
        "x-y",
    ]
    parts = [
        chance.choice(
            [f"<{tag}>", f"<{tag}>", f"</{tag}>", f"<{tag} class='1a b:c'>", "Name:", "{} x", "Size", "【a】{}"]
        )
        for tag in chance.choices(tags, k=150)
    ]
    pages = [page(n, "".join(part.format(chance.randrange(999)) for part in parts)) for n in range(3)]
    template = unrender.discover(pages)
    template.save(path := tmp_path / "t.json")
    assert unrender.load(path) == unrender.discover(pages)
    assert template.extract(pages[0])["title"] == "Lamp 0"


def test_sections_built_alike_do_not_swallow_the_pairs_in_one_of_them():
    def manual(number):
        table = each("<tr><th>{}</th><td>{}</td></tr>", "<table>{}</table>")(facts(number))
        tips = [f"Wipe shade {number}-{part} with a dry cloth, and let it stand" for part in range(4 + number)]
        parts = (
            f"<div class=part><h2>Use {number}-{part}</h2>"
            f"<blockquote>{tip}</blockquote><table><tr><td>{tip}</td></tr></table></div>"
            for part, tip in enumerate(tips)
        )
        return page(number, f"<div class=part><h2>Facts {number}</h2>{table}</div>{''.join(parts)}")

    record = unrender.discover([manual(number) for number in range(6)]).extract(manual(6))
    assert facts(6).items() <= record.items()


@pytest.mark.parametrize("form", ["th td", "td td", "colon"])
def test_a_label_that_never_has_a_value_does_not_take_the_next_label(form):
    def made(n):
        return page(n, FORMS[form]({"Recalled on": "", "Replaced by": ""} | facts(n)))

    record = named(map(made, range(6))).extract(made(9))
    assert {name: value for name, value in record.items() if value} == facts(9)


def test_a_late_name_is_found_among_lines_that_stand_beside_running_text():
    def made(n, **late):
        story = "".join(f"<p>{MAKERS[(n + i) % 7]} made {n}{i} of them in {CITIES[i]}.</p>" for i in range(4))
        return page(n, story + "".join(f"<p>{name}: {value}</p>" for name, value in (facts(n) | late).items()))

    assert named(map(made, range(6))).extract(made(9, Lining="Silk")) == facts(9) | {"Lining": "Silk"}


@pytest.mark.parametrize(
    ("around", "pair"),
    [
        ("<dl>{}</dl>", "<dt>{}<dd>{}"),
        ("<div>{}</div>", "<span class=key>{}:</span> <span class=value>{}</span> "),
        ("<p>{}</p>", "<b>{}</b> {}<br>"),
    ],
    ids=["terms", "one line", "lines"],
)
def test_each_of_many_pairs_in_one_element_has_just_its_own_value(around, pair):
    names = [f"{colour} {part}" for colour in COLOURS for part in ("cord", "base", "shade", "stem", "plug", "arm")]

    def pairs(n):
        return {name: f"{n * 100 + at} mm" for at, name in enumerate(names)}

    def made(n):
        return page(n, around.format("".join(pair.format(*each) for each in pairs(n).items())))

    assert named(map(made, range(1, 5))).extract(made(9)) == pairs(9)


def test_none_of_a_thousand_pairs_in_one_paragraph_is_lost():
    chance = random.Random(1)

    def word():
        return "".join(chance.choice("bcdfgklmnprstv") + chance.choice("aeiou") for _ in range(chance.randint(2, 4)))

    names = list(dict.fromkeys(word().title() for _ in range(1500)))
    records = [{name: f"{word()} {word()}" for name in names} for _ in range(4)]
    pages = [f"<h1>{word()}</h1><p>" + "".join(map("<b>{}</b> {}<br>".format, each, each.values())) for each in records]
    assert named(pages).extract(pages[0]) == records[0]
