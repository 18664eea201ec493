"""A page that is parsed only in part gives the record and the warnings of the whole page."""

import json
import pickle
import random
import re
import warnings
from html.entities import html5

import msgspec
import pytest
from markup import page

import unrender
from unrender import Page
from unrender.template.early.prefix import Prefix, UnsettledError
from unrender.template.early.prefix_reader import PrefixReader
from unrender.template.early.unparsed import NAMED_REFERENCES, WORD
from unrender.template.extract import extract, read
from unrender.template.model import Model

START = "<!doctype html><hr>"
CUT = "✂"


def model_of(*rules, many=False, marks=()):
    field = {"kind": "value", "rules": rules, "many": many}
    return msgspec.convert({"fields": {"value": field}, "fit": {"marks": marks, "pages": 5}}, Model)


def rule(css, read=None, **step):
    return {"find": [{"css": css, **step}], **(read or {})}


def read_before(model, html, at):
    """The result from a prefix, or None if that is refused."""
    try:
        return read(model, PrefixReader(Page(html), Prefix(html[:at], html[at:].encode())))
    except UnsettledError:
        return None


SIZE = rule("dt", opening="Size", extent="next")
SIZES = "<dl><dt>Size</dt><dd>M</dd></dl>"
LINK = rule("a", {"attribute": "href"})
PRICE = rule("i", {"to_pay": True})
ONE, MANY = False, True

TRAPS = {
    "put in front of a table": (rule("p"), ONE, "<table><tr><td><p>a</p>✂</td></tr><p>b</p></table>"),
    "put in front, between rows": (rule("p"), ONE, "<table><tr><td><p>a</p></td></tr>✂<p>b</p></table>"),
    "a label put in front of a table": (SIZE, ONE, f"<table><tr><td>{SIZES}✂</td></tr><dt>Size</dt>S</table>"),
    "a text that grows in front of a table": (SIZE, ONE, f"<dt>Si<table><td>{SIZES}✂</td>ze</table><dd>S"),
    "formatting that opens again after a table": (rule("b.x"), MANY, "<p><b class=x>a</p><table><td>✂</table>b"),
    "a column that goes on": (rule("i", column=1), MANY, "<table><caption><i></i></caption><td>a✂<tr><td>b"),
    "misnested formatting": (rule("div > p"), ONE, "<b><div><p>a</p>✂</b></div><div><p>b</p></div>"),
    "formatting that opens again": (rule("b.x"), MANY, "<p><b class=x>a</p>✂<p>b</p>"),
    "a second body": (rule("body.x p"), ONE, "<p>a</p>✂<body class=x>"),
    "a second html": (rule("html[lang] p:first-of-type"), ONE, "<p>a</p>✂<html lang=en>"),
    "an open element": (rule("div"), ONE, "<div>a✂<br>b</div>"),
    "a text that goes on": (rule("dt", opening="Size", extent="next"), ONE, "<dl><dt>Size</dt>a✂</x>b</dl>"),
    "a comment": (rule("p.x"), MANY, "<p class=x>a</p><!-- <p class=x>b ✂<p> -->"),
    "the last child": (rule("li:last-child"), ONE, "<ul><li>a</li>✂<li>b</li></ul>"),
    "a later sibling": (rule("p:has(+ ul)"), ONE, "<p>a</p>✂<ul></ul>"),
    "counted from the end": (rule("p", index=-1), ONE, "<p>a</p>✂<p>b</p>"),
    "all joined": (rule("p", {"joined": True}), ONE, "<p>a</p>✂<p>b</p>"),
    "a path that leads on": (rule("h1", xpath="following::p[last()]"), ONE, "<div><h1></h1><p>a</p></div>✂<p>b</p>"),
    "the cell below": (rule("i", extent="below"), ONE, "<div><p><i>a</i></p></div>✂<div><p><u>b</u></p></div>"),
    "further rows": (rule("i", extent="rows"), ONE, "<p><i>a</i><u>b</u></p>✂<p><u></u><u>c</u></p>"),
    "the rest of a line": (rule("i", {"read": "tail"}), ONE, "<p><i>a</i>b✂<u>c</u></p>"),
    "a better spelling": (SIZE, ONE, "<dl><dt>SIZE</dt><dd>S</dd></dl>✂" + SIZES),
    "a label with other spaces": (
        rule("dt", opening="Net size", extent="next"),
        MANY,
        "<dl><dt>Net size<dd>M</dl>✂<dl><dt>Net\n size<dd>L</dl>",
    ),
    "a label that a tag parts": (SIZE, MANY, SIZES + "✂<dl><dt>Si</x>ze<dd>L</dl>"),
    "a label that a null parts": (SIZE, MANY, SIZES + "✂<dl><dt>Si\0ze<dd>L</dl>"),
    "a label by references": (SIZE, MANY, SIZES + "✂<dl><dt>&#83;ize<dd>L</dl>"),
    "a label that CDATA parts": (
        rule("text", opening="Size", extent="next"),
        MANY,
        "<svg><text>Size</text>M</svg>✂<svg><text><![CDATA[Si]]>ze</text>L</svg>",
    ),
    "a name over two lines": (
        rule("p", name="産地", extent="tail"),
        MANY,
        "<div><p>産地：東</p></div>✂<p>産\n地：西</p>",
    ),
    "a class by references": (rule("p.a_b"), MANY, "<p class=a_b>a</p>✂<p class=a&lowbar;b>b</p>"),
    "a class by numbers": (rule("p.ab"), MANY, "<p class=ab>a</p>✂<p class=&#x61b>b</p><p class=&#97b>c</p>"),
    "a class after a space by number": (rule("p.x"), MANY, "<p class=x>a</p>✂<p class=y&#32x>b</p>"),
    "a class after many words like it": (rule("p.x"), MANY, f"<p class=x>a</p>✂{'<p>xy' * 300}<p class=x>b</p>"),
    "a class that is escaped": (rule("p.\\31 st"), MANY, "<p class=1st>a</p>✂<p class=1st>b</p>"),
    "an attribute's case": (rule('p[lang="en"]'), MANY, "<p lang=en>a</p>✂<p lang=EN>b</p>"),
    "a tag's case": (rule("li"), MANY, "<li>a</li>✂<LI>b"),
    "an element with another tag": (rule("img", {"attribute": "alt"}), MANY, "<img alt=a>✂<image alt=b>"),
    "a class that is still open": (rule("div.list p"), MANY, "<div class=list><p>a</p>✂<p>b</p></div>"),
    "either of two": (rule("p.x, li"), MANY, "<p class=x>a</p>✂<li>b"),
    "a late base": (LINK, ONE, "<a href=a></a>✂<BASE href=https://shop.test/>"),
    "a base put in front of a table": (
        LINK,
        ONE,
        "<a href=a></a><table><td><base href=//a.test>✂</td><base href=//b.test>",
    ),
    "a label and an opening": (
        rule("div", label="Size", opening="Size", extent="next", exact=True),
        ONE,
        "<div>Si<i></i>✂<b>ze</b></div>M",
    ),
    "a price beside a struck one": (PRICE, ONE, "<div><del><span><i>$5</i></span></del>✂<u>$4</u></div>"),
    "a late strike from the body": (PRICE, ONE, "<i>$5</i>✂<body class=old>"),
}
WITHOUT_START = {
    "a frameset": (rule("div", {"attribute": "id"}), ONE, "<div id=a></div>✂<frameset>"),
    "a frameset after a template": (
        rule("div", {"attribute": "id"}),
        ONE,
        "<template><br></template><div id=a></div>✂<frameset>",
    ),
    "more of the head": (rule("head"), ONE, "<title>a</title>✂<title>b</title>"),
    "a class's case with no doctype": (rule("p.x"), MANY, "<hr><p class=x>a</p>✂<p class=X>b</p>"),
}


@pytest.mark.parametrize("name", [*TRAPS, *WITHOUT_START])
def test_a_prefix_that_would_mislead_is_refused(name):
    given, many, html = TRAPS.get(name) or WITHOUT_START[name]
    before, rest = (html if name in WITHOUT_START else START + html).split(CUT)
    model = model_of(given, many=many)
    assert read_before(model, before + rest, len(before)) is None
    if name not in ("a comment", "a late strike from the body"):
        assert extract(model, Page(before)) != extract(model, Page(before + rest)), "this is no trap"


@pytest.mark.parametrize(
    ("given", "many", "html"),
    [
        (rule("p"), ONE, "<div><p>a</p>✂<p>b</p></div>"),
        (rule("p.note"), ONE, "✂<p>b</p>"),
        (rule("div.list p"), MANY, "<div class=list><p>a</p><p>b</p></div>✂<p>c</p>"),
        (rule("table", column=["Size"]), MANY, "<table><tr><th>Size<tr><td>M<tr><td>L</table>✂<p>c</p>"),
        (SIZE, ONE, f"{SIZES}✂{SIZES}"),
        (SIZE, ONE, f"<table><tr><td>{SIZES}✂<dl><dt>Colour<dd>red</dl></table>"),
        (rule("p"), ONE, "<p>a</p><table><tr><td>✂<p>b</p></td></tr><p>c</p></table>"),
        (rule("div > h1"), ONE, "<table><tr><td><div><h1>a</h1></div>✂<p>b</p></table>"),
        (rule("p.name"), MANY, "<p class=name>a</p>✂<input name=surname>"),
        (SIZE, MANY, f"{SIZES}✂<dl><dt>Colour &amp; finish<dd>red</dl>"),
        (PRICE, ONE, "<main><i>$5</i>✂<p>b</p></main>"),
        (rule("p.x"), MANY, f"<p class=x>a</p>✂<p>&#{'9' * 5000};</p>"),
        (LINK, ONE, "<a href=a></a>✂<basefont>"),
        (LINK, ONE, "<base href=https://shop.test/><a href=a></a>✂<base href=https://other.test/>"),
    ],
)
def test_a_prefix_that_settles_the_rule_is_read(given, many, html):
    before, rest = (START + html).split(CUT)
    model = model_of(given, many=many)
    assert read_before(model, before + rest, len(before)) == extract(model, Page(before + rest))


def test_the_named_references_that_can_hide_a_word_are_all_sought():
    assert {f"&{name}".encode() for name, text in html5.items() if WORD.search(text)} == set(NAMED_REFERENCES)


TAGS = ["div", "div", "p", "span", "li", "dt", "b", "a"]
CLASSES = ["", "", "", " class=red", " class=top", " class=RED", " class='old top'", " class=&#114;ed", " href=x"]
TEXTS = [
    "Size",
    "Size",
    "size:",
    "Size: M",
    "産地：東",
    "$5",
    "$7",
    "oak",
    "12",
    " ",
    "Si",
    "ze",
    "Size\u200b",
    "&#83;ize",
]
DEBRIS = """<table> <tr> <td> </td> </table> <b> </b> </a> </p> </div> <br> <hr> <form> </form> <select> <option>
    </select> <svg> </svg> <template> </template> <script> </script> <!-- --> </body> <frameset> <object> </object>
    <button> <del> <pre> <textarea> </x> <![CDATA[ ]]> <""".split()  # noqa: SIM905
DEBRIS += ["<body class=old>", "<html class=old>", "<base href=https://shop.test/>", "<p title='", "\0", "\r\n"]
SELECTORS = [*TAGS, "div.red", "p.top", "span.red", "a.top", "div > p", "div.top span", "body > div", "td"]
SELECTORS += [
    "p:nth-of-type(2)",
    "p:not(.red)",
    "tr > td",
    "b.red",
    "div:first-child > span",
    "p:last-child",
    "body.old p",
    ":scope > body > p",
]
EXTENTS = ["first", "next", "tail", "line", "paragraph", "section", "rows", "previous", "below"]
PATHS = ["following-sibling::*[1]", "preceding-sibling::*[1]", "..", "following::p"]
PATHS += ["set:leading(following-sibling::*, following-sibling::*[self::dt][1])[self::p]"]
READINGS = [{"read": name} for name in ("own", "tail", "section", "leading")]
READINGS += [{"to_pay": True}, {"attribute": "href"}, {"joined": True}, {"omit": ":scope > span"}]


def soup(draw, depth):
    parts = []
    for _ in range(draw.randint(1, 4)):
        chance = draw.random()
        if chance < 0.08:
            parts.append(draw.choice(DEBRIS))
        elif chance < 0.13 and depth:
            parts.append(f"<table><tr><td>Size<td>{soup(draw, 0)}<tr><td>{soup(draw, depth - 1)}</table>")
        elif chance < 0.75 and depth:
            tag = draw.choice(TAGS)
            parts.append(f"<{tag}{draw.choice(CLASSES)}>{soup(draw, depth - 1)}</{tag}>")
        else:
            parts.append(draw.choice(TEXTS))
    return "".join(parts)


def any_step(draw):
    options = {
        draw.choice(["label", "opening", "name"]): draw.choice(["Size", "Size", "産地"]),
        "extent": draw.choice(EXTENTS),
        "xpath": draw.choice(PATHS),
        "index": draw.choice([0, 1, -1]),
        "exact": True,
    }
    chances = 0.4, 0.3, 0.15, 0.1, 0.2
    kept = {key: value for (key, value), chance in zip(options.items(), chances, strict=True) if draw.random() < chance}
    return {"css": draw.choice(SELECTORS), **kept}


def any_model(draw):
    def any_rule():
        further = draw.choice([[], [], [], [any_step(draw)], [{"column": ["Size"]}]])
        return {"find": [any_step(draw), *further], **(draw.choice(READINGS) if draw.random() < 0.4 else {})}

    rules = [any_rule() for _ in range(draw.choice([1, 1, 2]))]
    return model_of(*rules, many=draw.random() < 0.3, marks=[any_step(draw)] if draw.random() < 0.2 else [])


def settled_values(seed):
    """Cuts broken markup before each of its tags. How many of the prefixes gave a value."""
    draw = random.Random(seed)
    html = draw.choice([START, START, "<hr>", ""]) + "".join(soup(draw, 3) for _ in range(3))
    html = html.replace("\0", "", max(html.count("\0") - 2, 0))  # a file with more is taken for binary
    whole = Page(html)
    count = 0
    for model in [any_model(draw) for _ in range(8)]:
        expected = extract(model, whole)
        for tag in re.finditer("<", html):
            result = read_before(model, html, tag.start())
            assert result in (None, expected), (seed, model, html[: tag.start()], html[tag.start() :])
            count += bool(result and result.record["value"])
    return count


def test_any_prefix_of_broken_markup_gives_the_whole_result_or_none():
    assert sum(map(settled_values, range(300))) > 1000


def product(number, tail=""):
    reviews = "".join(f'<div class="review"><p>表示 review {number}-{each}</p></div>' for each in range(200))
    facts = f"<h1>Lamp {number}</h1><dl><dt>産地</dt><dd>東京{number}</dd></dl>"
    tags = "".join(f'<li class="keyword">k{number}{each}</li>' for each in "abc")
    head = f"<style>{'p { margin: 0 } ' * 40}</style>"
    return page(f'<div id="item">{facts}<ul>{tags}</ul></div>{reviews}{tail}', head)


def record(number, *more):
    return {"name": f"Lamp {number}", "origin": f"東京{number}", "tags": [*(f"k{number}{e}" for e in "abc"), *more]}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("early") / "template.json"
    unrender.learn([(product(1), record(1))], [product(number) for number in range(2, 6)]).save(path)
    return path


def outcome(template, given):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            found = template.extract(given)
        except unrender.UnrenderError as error:
            found = str(error)
    return found, [str(each.message) for each in caught]


def encoded(html, encoding):
    return html if encoding is None else html.replace("<head>", f'<head><meta charset="{encoding}">').encode(encoding)


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16", "shift_jis", "euc-jp", "iso-2022-jp"])
def test_a_series_is_parsed_only_in_part(saved, encoding):
    template = unrender.load(saved)
    pages = [Page(encoded(product(number), encoding)) for number in range(10, 20)]
    for number, each in enumerate(pages, 10):
        assert template.extract(each) == record(number)
    assert not any(each.is_parsed for each in pages)


ODD_PAGES = {
    "a late item": product(7, '<ul><li class="keyword">late</li></ul>').encode(),
    "a late stray byte": product(7, "caf@").encode().replace(b"@", b"\xe9"),
    "a last character cut short": product(7).encode() + "東".encode()[:2],
    "Western, as only its end shows": re.sub(r"[^ -~]", "x", product(7)).encode() + b"\xa35",
    "XHTML": b'<?xml version="1.0"?>' + product(7).replace("<h1>", "<h1><span/>").encode(),
    "JSON": json.dumps({"html": product(7).replace('"', "'")}).encode(),
    "binary": b"\0\0\0" + product(7).encode(),
    "another site's": product(7).replace("h1", "h5").replace("dl", "ol").replace("keyword", "k").encode(),
    "empty": b"",
}


@pytest.mark.parametrize("name", ODD_PAGES)
def test_an_odd_page_amid_a_series_reads_as_it_does_alone(saved, name):
    template = unrender.load(saved)
    for number in range(5):
        template.extract(product(number).encode())
    assert outcome(template, ODD_PAGES[name]) == outcome(unrender.load(saved), ODD_PAGES[name])
    assert pickle.loads(pickle.dumps(template)).extract(product(8).encode()) == record(8)


LATE = '<ul><li class="keyword">late</li></ul>' + '<div class="advert"><p>Buy</p></div>' * 200


def test_a_stop_that_keeps_failing_is_given_up(saved):
    template = unrender.load(saved)
    assert [template.extract(product(n, LATE)) for n in range(20)] == [record(n, "late") for n in range(20)]
    assert template.extract(usual := Page(product(7))) == record(7)
    assert usual.is_parsed


def test_repair_moves_the_stop(saved):
    def redesigned(number):
        html = product(number).replace("</ul></div>", "</ul></div><section>")
        return html.replace('<div id="item">', '<div class="review"><p>Pinned</p></div><div id="item">')

    stale, repaired = unrender.load(saved), unrender.load(saved).repair(list(map(redesigned, range(1, 6))))
    before, after = Page(redesigned(7)), Page(redesigned(7))
    assert stale.extract(before) == repaired.extract(after) == record(7)
    assert before.is_parsed
    assert not after.is_parsed


@pytest.mark.parametrize("stop", ["<", "<dd", "Lamp", "amp;", "東", "\r", "absent", "<html"])
def test_a_stop_that_was_edited_by_hand_changes_no_record(saved, stop, tmp_path):
    (path := tmp_path / "t.json").write_text(json.dumps(json.loads(saved.read_text()) | {"stop": stop}))
    html = product(7).replace("</ul>", "</ul><p>Tea &amp; cake\r\n")
    assert unrender.load(path).extract(html.encode()) == unrender.load(path).extract(html) == record(7)


@pytest.mark.parametrize("tail", ["<!-- \udc80 -->", "<p class='\udc80'>Half a pair: \udc80</p>"])
def test_pages_with_half_a_surrogate_pair_are_learned_and_read(tail):
    template = unrender.learn([(product(1, tail), record(1))], [product(number, tail) for number in range(2, 6)])
    assert template.extract(product(7, tail)) == record(7)
