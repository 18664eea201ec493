"""Learning texts and lists of texts. In each case the first page is taught and the others are siblings."""

import json

import pytest
from markup import assert_converts, page, rows, table

import unrender


def ld(**data):
    return f'<script type="application/ld+json">{json.dumps({"@type": "Product", **data})}</script><h1>Item</h1>'


def ruby(word, reading):
    return f"<ruby>{word}<rp>(</rp><rt>{reading}</rt><rp>)</rp></ruby>"


CASES = {
    "within a sentence": [
        ("<p>Parcel 4410 left Bergen on 3 May.</p>", {"parcel": "4410", "from": "Bergen", "day": "3 May"}),
        ("<p>Parcel 9 left New Ross on 28 June.</p>", {"parcel": "9", "from": "New Ross", "day": "28 June"}),
        ("<p>Parcel 771 left Ys on 1 April.</p>", {"parcel": "771", "from": "Ys", "day": "1 April"}),
    ],
    "within a Japanese sentence": [
        ("<p>価格は1,200円（税込）、在庫は3個です。</p>", {"価格": "1,200円", "在庫": "3"}),
        ("<p>価格は98円（税込）、在庫は140個です。</p>", {"価格": "98円", "在庫": "140"}),
    ],
    "typed in another width, case and quote": [
        (rows(("型番", "ＡＢ－１２"), ("Name", "Ada’s MILL")), {"code": "AB-12", "name": "ada's mill"}),
        (rows(("型番", "ｶﾞｽ－７"), ("Name", "Bo’s Barn")), {"code": "ｶﾞｽ－７", "name": "Bo’s Barn"}),
    ],
    "typed as numbers": [
        (rows(("Price", "1,204.50"), ("Stock", "7")), {"price": 1204.5, "stock": 7}),
        (rows(("Price", "3.10"), ("Stock", "1,000")), {"price": "3.10", "stock": "1,000"}),
    ],
    "quotes and pattern characters in label and value": [
        (rows(('Say "hi", it\'s [x]', "a|b (c)*"), ("Year", "2001")), {"text": "a|b (c)*"}),
        (rows(("Year", "1999"), ('Say "hi", it\'s [x]', "\\d+ &lt;b&gt;")), {"text": "\\d+ <b>"}),
    ],
    "across inline tags, with words kept apart at breaks": [
        ("<p class=a><b>12</b> Mill <i>Lane</i><br>Hull</p>", {"address": "12 Mill Lane Hull"}),
        ("<p class=a><b>7</b> Quay<br>Cork<br>Ireland</p>", {"address": "7 Quay Cork Ireland"}),
    ],
    "several blocks under a heading": [
        ("<h2>About</h2><p>One.</p><p>Two.</p><h2>Terms</h2><p>None.</p>", {"about": "One. Two."}),
        ("<h2>About</h2><p>Only this.</p><h2>Terms</h2><p>Some.</p>", {"about": "Only this."}),
        ("<h2>About</h2><p>A.</p><ul><li>B<li>C</ul><h2>Terms</h2><p>Few.</p>", {"about": "A. B C"}),
        ("<h2>Terms</h2><p>Many.</p>", {"about": None}),
    ],
    "text beside a child element": [
        ("<h1>Oak desk <small>(new)</small></h1>", {"name": "Oak desk"}),
        ("<h1>Pine shelf (80 cm) <small>(used)</small></h1>", {"name": "Pine shelf (80 cm)"}),
        ("<h1>Stool</h1>", {"name": "Stool"}),
    ],
    "a link inside a text that a link ends": [
        (f"<p class=b>{text} <a>More</a></p>", {"brief": text.replace("<a>", "").replace("</a>", "")})
        for text in ["Holds a list.", "Walks a <a>tree</a> twice.", "Sorts <a>rows</a> by key."]
    ],
    "a title whose level and kind vary": [
        (
            f"<{tag} class={tag}x>{number} {title}</{tag}><p>On {title}, at length.</p><p class=n>{tag} notes</p>",
            {"title": title},
        )
        for tag, number, title in [("h3", "4.1", "Sums"), ("h4", "7.2.3", "Long division"), ("h2", "9", "Roots")]
    ],
    "bold labels in one block": [
        ("<p><b>Born:</b> 1901<br><b>Died:</b> 1980<br><b>Home:</b> Ely</p>", {"died": "1980", "home": "Ely"}),
        ("<p><b>Born:</b> 1950<br><b>Home:</b> Rye</p>", {"died": None, "home": "Rye"}),
        ("<p><b>Home:</b> Looe <b>Died:</b> 1700</p>", {"died": "1700", "home": "Looe"}),
    ],
    "a label that ends another label": [
        ("<p>List Price: $9<br>Price: $7</p>", {"price": "$7"}),
        ("<p>List Price: $30<br>Price: $25</p>", {"price": "$25"}),
        ("<p>List Price: $4</p>", {"price": None}),
    ],
    "one value in two fields": [
        (rows(("Born", "Lund"), ("Died", "Lund")), {"a": "Lund", "b": "Lund"}),
        (rows(("Born", "Graz"), ("Died", "Pisa")), {"a": "Graz", "b": "Pisa"}),
    ],
    "two fields named after their labels, typed in another order": [
        (rows(("Width", "5"), ("Height", "5")), {"height": "5", "width": "5"}),
        (rows(("Width", "2"), ("Height", "9")), {"height": "9", "width": "2"}),
    ],
    "a missing or moved term": [
        ("<dl><dt>Soil<dd>clay<dt>Light<dd>shade<dt>Water<dd>often</dl>", {"light": "shade"}),
        ("<dl><dt>Soil<dd>sand<dt>Water<dd>rarely</dl>", {"light": None}),
        ("<dl><dt>Light<dt>Water<dd>never</dl>", {"light": None}),
        ("<dl><dt>LIGHT:<dd>sun<dt>Soil<dd>loam</dl>", {"light": "sun"}),
    ],
    "an optional element is not replaced by its neighbour": [
        ("<h2 class=sub>A Tale</h2><h2 class=by>Ann Roe</h2>", {"subtitle": "A Tale"}),
        ("<h2 class=by>Bo Lund</h2>", {"subtitle": None}),
        ("<h2 class=by>Cy Moss</h2>", {"subtitle": None}),
        ("<h2 class=sub>Verses</h2><h2 class=by>Di Fay</h2>", {"subtitle": "Verses"}),
    ],
    "the value also stands in a teaser": [
        (f"<aside><a>{teaser}</a></aside><h1>{name}</h1>", {"name": name})
        for teaser, name in [("Fig jam", "Fig jam"), ("Fig jam", "Quince paste"), ("Lime curd", "Plum butter")]
    ],
    "one label in two sections": [
        (f"<h2>Billing</h2>{rows(('City', bill))}<h2>Delivery</h2>{rows(('City', ship))}", {"city": ship})
        for bill, ship in [("Ely", "Rye"), ("Bath", "Wells"), ("York", "Ripon")]
    ],
    "a value before its label": [
        ("<ul><li><b>3</b> <i>beds</i><li><b>2</b> <i>baths</i></ul>", {"baths": "2"}),
        ("<ul><li><b>1</b> <i>bath</i></ul>", {"baths": "1"}),
        ("<ul><li><b>4</b> <i>beds</i><li><b>9</b> <i>acres</i></ul>", {"baths": None}),
    ],
    "generated class names": [
        (f"<div class={a}><span class={b}>{name}</span><em class={c}>{size}</em></div>", {"name": name, "size": size})
        for a, b, c, name, size in [
            ("sc-1x9f", "kQzWpa", "_3fj2k", "Mug", "30 cl"),
            ("sc-77ab", "hTrEwq", "_9dk1s", "Jug", "1 l"),
            ("sc-0c3d", "pLmNbv", "_1aa7z", "Cup", "12 cl"),
        ]
    ],
    "two layouts": [
        ("<h1>Fig</h1><p class=price>$4</p><meta itemprop=price content=$4>", {"price": "$4"}),
        ("<h1>Yam</h1><p class=price>$7</p><meta itemprop=price content=$7>", {"price": "$7"}),
        ("<h1>Nut</h1><p class=price>$2</p><meta itemprop=price content=$2>", {"price": "$2"}),
        ("<h1>Pea</h1><div class=offer>$9</div><meta itemprop=price content=$9>", {"price": "$9"}),
    ],
    "a label worded otherwise on some pages": [
        (rows(("書名", f"本{n}"), (label, f"f{n}(x)"), ("頁", str(n))), {"call": f"f{n}(x)"})
        for n, label in enumerate(["呼び出し手順", "呼び出し手順", "呼出し手順"])
    ],
    "one of a few words, anywhere in a text": [
        (f"<p class=s>{text}</p>", {"sex": sex})
        for text, sex in [
            ("引退 雄 茶色", "雄"),
            ("雌 白色", "雌"),
            ("現役 雄4歳 黒色", "雄"),
            ("雌3歳 茶色", "雌"),
            ("引退 雌 黒色", "雌"),
            ("雄 白色", "雄"),
        ]
    ],
    "attributes": [
        (
            f'<time datetime="{day}">today</time><a class=m href="{link}">Map</a><i class=r title="{stars} stars"></i>',
            {"day": day, "map": link, "stars": stars},
        )
        for day, link, stars in [("2031-05-02", "/m?q=1", "4.5"), ("2030-11-19", "/m?q=27", "3")]
    ],
    "JSON-LD": [
        (
            ld(sku="K-1", offers=[{"price": 12.5}], color=["red", "tan"]),
            {"sku": "K-1", "price": 12.5, "c": ["red", "tan"]},
        ),
        (ld(sku="Z-9", offers={"price": 3}, color="blue"), {"sku": "Z-9", "price": "3", "c": ["blue"]}),
    ],
    "typed without ruby or hidden text": [
        (
            f"<h1>{ruby('海', 'うみ')}の家</h1><p>1 May<i hidden>(05-01)</i> 1901</p>",
            {"t": "海の家", "d": "1 May 1901"},
        ),
        (
            f"<h1>{ruby('山', 'やま')}の宿</h1><p>2 June<i hidden>(06-02)</i> 1850</p>",
            {"t": "山の宿", "d": "2 June 1850"},
        ),
    ],
    "a list in one text": [
        ("<p>Tags: sea, salt (fine, coarse), kelp</p>", {"tags": ["sea", "salt (fine, coarse)", "kelp"]}),
        ("<p>Tags: moss</p>", {"tags": ["moss"]}),
        ("<p>Nothing yet</p>", {"tags": []}),
    ],
    "a list of one item": [
        (rows(("Cast", "<a>Ann Roe</a>"), ("Year", "1990")), {"cast": ["Ann Roe"]}),
        (
            rows(("Cast", "<a>Bo Lund</a>, <a>Cy Moss, Jr.</a>"), ("Year", "1991")),
            {"cast": ["Bo Lund", "Cy Moss, Jr."]},
        ),
    ],
    "a list of one item in bare text": [
        (rows(("分野", "数学"), ("年", "1")), {"分野": ["数学"]}),
        (rows(("分野", "物理、化学"), ("年", "2")), {"分野": ["物理", "化学"]}),
    ],
    "a list after its term": [
        ("<dl><dt>Uses<dd>tea<dd>dye<dt>Height<dd>2 m</dl>", {"uses": ["tea", "dye"]}),
        ("<dl><dt>Height<dd>1 m<dt>Uses<dd>rope<dd>oil<dd>feed<dt>Soil<dd>wet</dl>", {"uses": ["rope", "oil", "feed"]}),
    ],
    "captions among the items": [
        ("<ul class=i><li>2 eggs<li>1 leek</ul>", {"items": ["2 eggs", "1 leek"]}),
        ("<ul class=i><li><b>For the sauce:</b><li>3 figs<li>salt</ul>", {"items": ["3 figs", "salt"]}),
    ],
    "an item that is left out": [
        ("<ul class=i><li>ash<li class=more>More<li>elm</ul>", {"items": ["ash", "elm"]}),
        ("<ul class=i><li>fir<li>oak<li>yew<li class=more>More</ul>", {"items": ["fir", "oak", "yew"]}),
    ],
    "only the first items are taught": [
        ("<ol><li>a1<li>b2<li>c3<li>d4<li>e5</ol>", {"steps": ["a1", "b2", "c3"]}),
        ("<ol><li>f6<li>g7<li>h8<li>i9</ol>", {"steps": ["f6", "g7", "h8", "i9"]}),
    ],
    "a column as a list": [
        (table(["#Day", "#Dish"], ["Mon", "stew"], ["Tue", "pie"]), {"dishes": ["stew", "pie"]}),
        (
            table(["#Dish", "#Day"], ["soup", "Wed"], ["tart", "Thu"], ["dal", "Fri"]),
            {"dishes": ["soup", "tart", "dal"]},
        ),
    ],
    "a cell by both its headers": [
        (table(["#", "#2030", "#2031"], ["#Sales", "10", "12"], ["#Staff", "3", "4"]), {"sales": "12"}),
        (table(["#", "#2031", "#2030"], ["#Staff", "8", "7"], ["#Sales", "55", "41"]), {"sales": "55"}),
        (table(["#", "#2030"], ["#Sales", "6"], ["#Staff", "1"]), {"sales": None}),
    ],
    "names on top": [
        (table(["#Height", "#Weight"], ["180 cm", "75 kg"]), {"weight": "75 kg"}),
        (table(["#Weight", "#Age", "#Height"], ["60 kg", "31", "165 cm"]), {"weight": "60 kg"}),
        (table(["#Height", "#Age"], ["170 cm", "44"]), {"weight": None}),
    ],
    "name, value, name, value": [
        (table(["#A", "1x", "#B", "2x"], ["#C", "3x", "#D", "4x"]), {"d": "4x", "c": "3x"}),
        (table(["#A", "5x", "#D", "6x"], ["#B", "7x", "#C", "8x"]), {"d": "6x", "c": "8x"}),
    ],
    "a table inside a table": [
        (
            rows(("Size", rows(("Width", w), ("Depth", d))), ("Colour", c)),
            {"size": {"width": w, "depth": d}, "colour": c},
        )
        for w, d, c in [("4 cm", "9 cm", "red"), ("11 cm", "2 cm", "blue")]
    ],
}

NEED_SIBLINGS = {
    "a title whose level and kind vary",
    "a link inside a text that a link ends",
    "within a sentence",
    "a label worded otherwise on some pages",
    "one of a few words, anywhere in a text",
    "two layouts",
    "a list of one item in bare text",
    "a value before its label",
}


@pytest.mark.parametrize("name", CASES)
def test_with_siblings(name):
    assert_converts(*CASES[name])


@pytest.mark.parametrize("name", [name for name in CASES if name not in NEED_SIBLINGS])
def test_without_siblings(name):
    assert_converts(*CASES[name], siblings=False)


def test_links_are_absolute_where_the_address_is_known():
    def shop(number):
        return unrender.Page(page(f'<img class=m src="../i/{number}.png">'), url=f"https://shop.example/p/{number}")

    for typed in "https://shop.example/i/1.png", "../i/1.png":
        template = unrender.learn([(shop(1), {"image": typed})], [shop(2)])
        assert template.extract(shop(3)) == {"image": "https://shop.example/i/3.png"}


def test_examples_add_layouts_in_any_order():
    old = page("<div class=old><b class=cost>$4</b><i>in stock</i></div>"), {"price": "$4"}
    new = page("<section><span id=amount>$9</span><b>new</b></section>"), {"price": "$9"}
    template = unrender.learn([old, new])
    assert template == unrender.learn([new, old])
    assert template.extract(old[0].replace("$4", "$5")) == {"price": "$5"}
    assert template.extract(new[0].replace("$9", "$6")) == {"price": "$6"}


def test_an_example_may_say_that_a_field_is_absent():
    def person(*lines):
        return page("<div class=card>" + "".join(f"<p>{line}</p>" for line in lines) + "</div>")

    full = person("Ann Roe", "Tel 555-0101", "Leeds"), {"phone": "Tel 555-0101"}
    template = unrender.learn([full, (person("Bo Lund", "Truro"), {"phone": None})])
    assert template.extract(person("Cy Moss", "Wick")) == {"phone": None}


def test_a_value_that_is_not_on_the_page_names_the_field_and_the_nearest_text():
    with pytest.raises(unrender.UnrenderError, match=r"field 'maker\.name'.*'Hollis & Daughter'"):
        unrender.learn([(page("<p>Hollis &amp; Daughter</p>"), {"maker": {"name": "Holis and Daughter"}})])


def test_the_record_of_another_page_is_told_as_such():
    with pytest.raises(unrender.UnrenderError, match="record of another"):
        unrender.learn([(page("<p>Ann Roe, 41, Leeds</p>"), {"name": "Bo Lund", "age": "29", "town": "Truro"})])


@pytest.mark.parametrize("record", [[], {}, {"a": None}, {"a": True}, {"a": [["x"]]}, {"a": ["x", {"b": "x"}]}])
def test_a_malformed_example_is_refused(record):
    with pytest.raises(unrender.UnrenderError):
        unrender.learn([(page("<p>x</p>"), record)])


def test_two_readings_are_reported_with_the_page_that_settles_them():
    def trip(start, end):
        return unrender.Page(page(f"<p><span class=a>{start}</span> <span class=b>{end}</span></p>"), name=start)

    siblings = [trip("Lima", "Quito"), trip("Bern", "Bern")]
    with pytest.warns(unrender.AmbiguityWarning, match="'city' has two readings on Lima: (?=.*'Lima')(?=.*'Quito')"):
        unrender.learn([(trip("Oslo", "Oslo"), {"city": "Oslo"})], siblings)
    template = unrender.learn([(trip("Oslo", "Oslo"), {"city": "Oslo"}), (siblings[0], {"city": "Quito"})], siblings)
    assert template.extract(trip("Riga", "Kiel")) == {"city": "Kiel"}


def test_a_long_list_that_no_rule_gives_exactly_is_learned_with_a_warning():
    items = [f"step {number}" for number in range(20)]
    html = page("<ol>" + "".join(f"<li>{item}" for item in items) + "</ol>")
    with pytest.warns(unrender.AmbiguityWarning, match="'steps': no rule gives just what was taught"):
        template = unrender.learn([(html, {"steps": items[:10] + items[11:]})])
    assert template.extract(html) == {"steps": items}


def test_strays_among_the_siblings_do_no_harm():
    books = [page(f"<main class=book><h1>Book {n}</h1>{rows(('Year', 1990 + n))}</main>") for n in range(4)]
    strays = [b"", b"\0\0\0\0", "<h1>404</h1>", page("<ul><li><a>Book 1</a><li><a>Book 2</a></ul>")]
    example = [(books[0], {"title": "Book 0", "year": "1990"})]
    assert unrender.learn(example, books + strays) == unrender.learn(example, books)
