"""Values and records in scripts, attributes, JSON answers, comments and templates."""

import json
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import assert_converts, page

import unrender
from unrender.page.data import leaves_of, texts_at
from unrender.page.scripts import data_in

SHOPS = [
    ("杉の木工房", "35.0116", "京都"),
    ("つばめ書店", "34.69", "大阪"),
    ("灯台珈琲", "43.0621", "札幌"),
    ("青葉窯", "38.2", "仙台"),
]
SHELVES = [
    [("Tandem", 340, ["red", "blue"]), ("Folding bike", 95, ["grey"]), ("Trike", 60, [])],
    [("Desk lamp", 12, ["white"]), ("Lantern", 8, ["green", "black", "tin"])],
    [("Lathe", 410, []), ("Vice", 25, ["iron"]), ("Plane", 18, ["oak"]), ("Awl", 3, ["ash"])],
    [("Canoe", 280, ["cedar"])],
]


def next_data(data):
    state = json.dumps({"props": {"pageProps": data}, "buildId": "k3x9"})
    return f'<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">{state}</script>'


def converts_all(cases, **options):
    return assert_converts(cases[0], *cases, **options)


@pytest.mark.parametrize(
    "script",
    [
        "var shop = {{ zoom: 12, lat: {0}, city: '{1}', on: function () {{ return [1, 2] }}, }};",
        'window["__STATE__"]={{"map":{{"lat":{0}}},"city":"{1}"}};start()',
        "// var lat = 0.5;\nvar lat = {0}\nlet city = `{1}`",
        "$(function () {{ if (a < b) {{ draw(new LatLng({0}, 135.5), {{ title: '{1}', open: !0 }}) }} }});",
        "dataLayer.push({{event: 'view'}}); dataLayer.push({{'lat': '{0}', 'city': \"{1}\"}});",
        """self.state = JSON.parse('{{\\"lat\\":{0},\\"city\\":\\"{1}\\"}}')""",
        "place = {{ at: [139.7, {0}], facts: [{{name: 'since', value: 1990}}, {{name: 'city', value: '{1}'}}] }}",
    ],
)
@pytest.mark.parametrize("siblings", [True, False])
def test_values_in_code(script, siblings):
    def body(name, latitude, city):
        others = "<script>track('view')</script>" * len(name)
        return f"<h1>{name}</h1>{others}<script>{script.format(latitude, city)}</script>"

    converts_all(
        [(body(*shop), dict(zip(("name", "lat", "city"), shop, strict=True))) for shop in SHOPS], siblings=siblings
    )


def test_an_expression_is_no_value():
    cases = [
        (f"<h1>{name}</h1><script>s = {{city: '{city}', n: 1}}</script>", {"city": city}) for name, _, city in SHOPS
    ]
    unseen = [(f"<h1>Hut</h1><script>s = {{city: {code}, n: 1}}</script>", {"city": None}) for code in ("a", "'x' + y")]
    converts_all(cases, unseen=unseen)


@pytest.mark.parametrize(
    "text",
    [
        '{"sku": "A-1", "tags": [1, 2,],};',
        '<!-- {"about": "two\nlines", "sku": "A-1"} -->',
        "//<![CDATA[\n{'about': 'x', /* new */ sku: 'A\\x2d1'}\n//]]>",
        '{"@type": "WebSite"}\n{"sku": "A-1"}',
        '{"about": "a 9" "deep" tray", "sku": "A-1"}',
        '{"about": "no comma"\n"sku": "A-1"}',
        '{"about": "cut off\\ud83d", "sku": "A-1"',
    ],
)
def test_sloppy_json(text):
    assert texts_at(data_in(text), ["sku"]) == ["A-1"]


@settings(derandomize=True, max_examples=150)
@given(st.text("{}[]()\"'`\\/*,:=\n a1!", max_size=40))
def test_any_code_is_read_without_an_error(code):
    assert all(text for _, text in leaves_of(data_in(code)))


@settings(derandomize=True, max_examples=60)
@given(st.dictionaries(st.text(max_size=4), st.lists(st.text(max_size=6) | st.integers() | st.booleans()), min_size=1))
def test_json_reads_the_same_as_a_literal_in_code(data):
    text = json.dumps(data)
    as_literal = data_in(f"run(); var state = {{bare: 1, {text[1:]}; more()")
    assert [text for _, text in leaves_of(as_literal)] == ["1", *(text for _, text in leaves_of(data_in(text)))]


def test_data_nested_without_end_is_passed_over():
    assert texts_at(data_in("var a = 5; var b = " + "[" * 100_000), ["a"]) == ["5"]


@pytest.mark.parametrize("siblings", [True, False])
@pytest.mark.parametrize("key", ["Shop:{0}", "{0}", 'shop({{"id":"{0}"}})', "shop_{0}"])
def test_a_key_that_holds_the_pages_id(key, siblings):
    def body(number, city):
        return next_data({"store": {key.format(number): {"address": {"city": city}}}})

    converts_all([(body(n * 37 + 11, city), {"city": city}) for n, (*_, city) in enumerate(SHOPS)], siblings=siblings)


def test_the_pages_own_thing_among_others():
    def body(slug, city, *others):
        things = {f"Shop:{other}": {"city": "Elsewhere"} for other in others} | {f"Shop:{slug}": {"city": city}}
        return next_data({"store": things, "route": {"slug": slug}})

    bodies = [body("fir", "Oslo"), body("elm", "Lima", "a1"), body("yew", "Graz", "b2", "c3"), body("ash", "Cork")]
    converts_all([(each, {"city": city}) for each, city in zip(bodies, ["Oslo", "Lima", "Graz", "Cork"], strict=True)])


def test_an_optional_key_is_no_id():
    specs = [{"colour": "red"}, {"size": "M"}, {"fabric": "wool"}, {"fit": "loose"}]
    bodies = [f"<h1>Coat {n}</h1>" + next_data({"specs": each}) for n, each in enumerate(specs)]
    converts_all([(body, {"colour": each.get("colour")}) for body, each in zip(bodies, specs, strict=True)])


def test_json_in_an_attribute_and_markup_in_json():
    def body(name, city):
        props = json.dumps({"shop": {"city": city, "about": f"<p>{name}の<b>紹介</b></p>"}})
        return f'<h1>{name}</h1><div id=app data-props="{escape(props)}"></div>'

    converts_all([(body(name, city), {"city": city, "about": f"{name}の紹介"}) for name, _, city in SHOPS])


def goods(shelf):
    return [{"id": 700 + price, "title": name, "offer": {"amount": price}, "colours": c} for name, price, c in shelf]


HOLDERS = {
    "next": lambda shelf: next_data({"ads": goods(shelf)}),
    "edges": lambda shelf: next_data({"search": {"edges": [{"node": each} for each in goods(shelf)]}}),
    "by id": lambda shelf: next_data({"byId": {str(each["id"]): each for each in goods(shelf)}}),
    "store": lambda shelf: next_data({"Query": {"id": 1}} | {f"Ad:{each['id']}": each for each in goods(shelf)}),
    "code": lambda shelf: f"<script>window.__STATE__ = {json.dumps({'ads': goods(shelf)})};</script>",
    "calls": lambda shelf: (
        "<script>" + "".join(f"ads.push({json.dumps(each)});" for each in goods(shelf)) + "</script>"
    ),
    "attribute": lambda shelf: f'<div data-page="{escape(json.dumps(goods(shelf)))}"></div>',
    "rows": lambda shelf: f"<script>var rows = {[[name, price, c] for name, price, c in shelf]};</script>",
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("taught", [1, 2])
def test_records_in_data(holder, taught):
    def listed(shelf):
        return [{"title": name, "price": str(price), "colours": colours} for name, price, colours in shelf]

    cases = [(HOLDERS[holder](shelf), {"ads": listed(shelf)}) for shelf in SHELVES]
    assert_converts((cases[0][0], {"ads": listed(SHELVES[0][:taught])}), *cases)


def test_an_answer_in_json_lines_is_a_list():
    shelves = [[{"name": name, "price": str(price)} for name, price, _ in shelf] for shelf in SHELVES[:3]]
    answers = ["".join(json.dumps(item) + "\n" for item in shelf) for shelf in shelves]
    template = unrender.learn([(answers[0], {"goods": shelves[0]})], answers[1:])
    assert [template.extract(answer)["goods"] for answer in answers] == shelves


def test_nested_records_in_answers_of_an_api(tmp_path):
    def record(number):
        shelves = SHELVES[number:]
        rooms = [{"room": f"R{len(s)}", "goods": [{"name": n, "price": str(p)} for n, p, _ in s]} for s in shelves]
        return {"floor": f"<{number}>F", "rooms": rooms}

    for number in range(4):
        (tmp_path / f"{number}.json").write_text(json.dumps({"ok": True, "result": record(number)}))
    template = unrender.learn([(tmp_path / "0.json", record(0))], tmp_path)
    found = list(template.extract_all(tmp_path, jobs=1))
    assert [{"floor": each["floor"], "rooms": each["rooms"]} for each in found] == list(map(record, range(4)))
    assert all("_fits" not in each for each in found)
    assert "each result.rooms.* in the JSON" in template.explain(tmp_path / "1.json").fields["rooms"].rule
    assert "no selector" in template.export()


@pytest.mark.parametrize("holder", [name for name in HOLDERS if name != "rows"])
def test_records_in_data_are_discovered(holder):
    pages = [page(HOLDERS[holder](shelf)) for shelf in SHELVES]
    (listed,) = [value for value in unrender.discover(pages).extract(pages[1]).values() if isinstance(value, list)]
    assert [(each["title"], each["offer amount"], each["colours"]) for each in listed] == [
        ("Desk lamp", "12", ["white"]),
        ("Lantern", "8", ["green", "black", "tin"]),
    ]


def test_values_in_data_are_discovered():
    def answer(number, name, latitude, city):
        facts = [{"name": "緯度", "value": latitude}, {"name": "市", "value": city}]
        return json.dumps({"csrfToken": f"x{number}", "lang": "ja", f"Shop:{number}": {"name": name, "facts": facts}})

    pages = [unrender.Page(answer(number, *shop)) for number, shop in enumerate(SHOPS)]
    assert unrender.discover(pages).extract(pages[2]) == {"name": "灯台珈琲", "緯度": "43.0621", "市": "札幌"}


def test_a_slip_on_a_page_with_its_data_is_not_put_down_to_rendering():
    html = next_data({"shop": {"name": "Heron Lodge", "town": "St Ives"}}) + "<script src=/app.js></script>"
    with pytest.raises(unrender.UnrenderError, match="nearest texts are 'Heron Lodge'"):
        unrender.learn([(html, {"name": "Herron Lodge"})])


def test_an_answer_is_fetched_and_a_page_with_its_data_is_crawled(serve):
    html = next_data({"shop": {"name": "Heron Lodge", "town": "St Ives"}}) + "<script src=/app.js></script>"
    server = serve({"/api": (200, {"Content-Type": "application/json"}, '{"name": "Weir View"}'), "/1": html})
    assert len(unrender.crawl(server.url + "/1", delay=0, depth=0)) == 1
    template = unrender.learn([(server.url + "/api", {"name": "Weir View"})])
    assert template.extract('{"name": "Mill House"}') == {"name": "Mill House"}


FOLDS = ["<!--\n{}\n-->", "<template>{}</template>", '<script type="text/x-template">{}</script>']


def folded_table(fold, number, shelf):
    rows = "".join(f"<tr><td>{name}<td>{price}円</tr>" for name, price, _ in shelf)
    table = fold.format(f"<table><tr><th>品名<th>価格</tr>{rows}</table>")
    return f"<h1>棚 {number}</h1><p><!-- <h1>Old</h1> --></p><div class=later id=d{number}>{table}</div>"


@pytest.mark.parametrize("fold", FOLDS)
def test_folded_markup(fold):
    bodies = [folded_table(fold, *each) for each in enumerate(SHELVES)]
    lists = [[{"品名": name, "価格": f"{price}円"} for name, price, _ in shelf] for shelf in SHELVES]
    template = converts_all([(bodies[n], {"title": f"棚 {n}", "goods": lists[n]}) for n in range(4)])
    assert template.explain(page(bodies[1])).record["goods"] == lists[1]
    pages = list(map(page, bodies))
    assert lists[2] in unrender.discover(pages).extract(pages[2]).values()
    refined = unrender.learn([(pages[0], {"title": "棚 0"})], pages).refine([(pages[0], {"goods": lists[0]})], pages)
    assert refined.extract(pages[2]) == {"title": "棚 2", "goods": lists[2]}


def test_fields_in_data_are_found_by_their_names():
    def body(shop, shelf):
        return page(next_data({"shop": {"name": shop[0], "address": {"city": shop[2]}}, "goods": goods(shelf)}))

    pages = list(map(body, SHOPS, SHELVES))
    template = unrender.discover(pages, fields=["name", "city", "phone", "items[].title", "items[].colours[]"])
    wanted = {"name": "青葉窯", "city": "仙台", "phone": None, "items": [{"title": "Canoe", "colours": ["cedar"]}]}
    assert template.extract(pages[3]) == wanted
    assert [match.label for match in template.matches] == ["name", "city", "", "title", "colours"]


def test_a_list_that_only_other_pages_send_folded():
    bodies = [folded_table("<!--{}-->" if n % 2 else "{}", n, shelf) for n, shelf in enumerate(SHELVES)]
    lists = [[{"name": name, "price": f"{price}円"} for name, price, _ in shelf] for shelf in SHELVES]
    converts_all([(body, {"goods": listed}) for body, listed in zip(bodies, lists, strict=True)])


@pytest.mark.parametrize(
    "holder",
    [
        "<button onclick=\"go({{city: '{0}'}})\">Go</button>",
        "<script>window.__NUXT__=(function(a){{return {{data:[{{city:'{0}',ok:a}}]}}}}(true))</script>",
        """<script>self.__next_f.push([1,"5:[\\"$\\",null,{{\\"city\\":\\"{0}\\"}}]\\n"])</script>""",
        '<code><!--{{"city": "{0}"}}--></code>',
    ],
)
def test_other_holders_of_data(holder):
    converts_all([(f"<h1>{name}</h1>{holder.format(city)}", {"city": city}) for name, _, city in SHOPS])


@pytest.mark.parametrize(
    "code",
    [
        """var quotes = /["']/g;""",
        r'text.replace(/\/*$/, "");',
        "function tick() { return /[`/]/.test(text) }",
        "var half = width / 2, third = width / 3;",
        "[1, 2].forEach(draw);",
        "say(\\'" * 3 + "\n",
    ],
)
def test_a_literal_after_other_code(code):
    assert texts_at(data_in(code + r'var shop = {name: "\u{20BB7}田"};'), ["shop", "name"]) == ["𠮷田"]


def nuxt(payload):
    return f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(payload)}</script>'


def test_nuxts_flat_payload():
    def case(number, name, town):
        tags = [f"tag{place}" for place in range(number)]
        shop = {"tags": 3, "name": 4 + number, "town": 5 + number, "owner": -1, "root": 1}
        payload = [["ShallowReactive", 1], {"shop": 2}, shop, list(range(4, 4 + number)), *tags, name, town]
        return nuxt(payload), {"name": name, "town": town}

    converts_all([case(number, name, town) for number, (name, _, town) in enumerate(SHOPS)])


def test_a_payload_that_doubles_at_each_level_is_cut_short():
    payload = [{"town": 51, "more": 1}, *([place + 1] * 2 for place in range(1, 51)), "京都"]
    template = unrender.learn([(nuxt([{"town": 1}, "奈良"]), {"town": "奈良"})])
    assert template.extract(nuxt(payload)) == {"town": "京都"}


def test_answers_given_as_text_are_no_file_names():
    answers = [json.dumps({"name": name, "town": town}) for name, _, town in SHOPS]
    assert unrender.learn([(answers[0], {"町": "京都"})], answers).extract(answers[1]) == {"町": "大阪"}
    assert unrender.discover(answers).extract(answers[2]) == {"name": "灯台珈琲", "town": "札幌"}


def test_a_value_of_a_script_that_the_examples_text_has_by_chance():
    texts = ["京都の老舗です。", "古本を扱います。", "豆から挽きます。", "器を焼きます。"]
    body = "<p>{}</p><script>var shop = {{town: '{}'}}</script>".format
    converts_all([(body(text, town), {"town": town}) for text, (_, _, town) in zip(texts, SHOPS, strict=True)])
