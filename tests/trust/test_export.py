"""Exported selectors find in parsel and in a browser what unrender finds, and the XML Schema accepts our XML."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from markup import page, rows

import unrender
from unrender.cli import main

parsel = pytest.importorskip("parsel")
etree = pytest.importorskip("lxml.etree")

EXAMPLES = Path(__file__).parents[2] / "examples"
HTML = page(
    """<h2>Oak</h2><table class="facts"><tr><th>Prix\u202f:</th><td>5</td></tr>
    <tr><th>Parts</th><td><table><tbody><tr><td>leg</td><td>top</td></tr></tbody></table></td></tr></table>
    <h2>Elm</h2><table class="facts"><tbody><tr><th>Prix\u202f:</th><td>7</td></tr></tbody></table>
    <table id="grid"><thead><tr><th>Day</th><th>Time</th></tr></thead><tr><td>Mon</td><td>9</td></tr></table>
    <dl><dt>Tags</dt><dd>sea</dd><dd>map</dd><dt>Size</dt><dd>M</dd></dl>
    <p class="line"><b>By</b> Ines <i>Barrow</i><br>later <b>It's "new"</b><a href="/n">yes</a></p>
    <p class="count"><span>3</span><span>beds</span></p><div :data="vue" title="a, b > c">x</div>"""
)
RULES = [
    {"find": [{"css": "table.facts > tbody > tr > td"}]},
    {"find": [{"css": "table.facts > tbody > tr > td > table > tbody > tr > td:nth-child(2)"}]},
    {"find": [{"css": "body tbody td"}]},
    {"find": [{"css": "tbody:nth-of-type(1) > tr > th"}]},
    {"find": [{"css": ":is(#grid > tbody > tr > td, dl > dd)"}]},
    {"find": [{"css": "#grid td:nth-child(2 of td, th)"}]},
    {"find": [{"css": "dl > :is(dt, dd):not(:first-child)"}]},
    {"find": [{"css": "p:has(> a[href])  >  b"}]},
    {"find": [{"css": "table:has(> thead > tr) th"}]},
    {"find": [{"css": 'div[title="a, b > c"]'}], "attribute": ":data"},
    {"find": [{"css": "#grid", "xpath": "*/tr[td]/*[1]"}]},
    {"find": [{"css": "th", "label": "Prix :", "xpath": "following-sibling::*[1]"}]},
    {"find": [{"css": "th", "label": "Prix :", "under": ["body > h2", "Elm"], "extent": "next"}]},
    {"find": [{"css": "th", "opening": "Time", "extent": "below"}]},
    {"find": [{"css": "dl > dt", "label": "Tags", "extent": "section"}]},
    {"find": [{"css": "dt", "label": "Tags", "extent": "first"}]},
    {"find": [{"css": "dt", "label": "Size", "extent": "line"}]},
    {"find": [{"css": "b", "label": "By", "extent": "line"}]},
    {"find": [{"css": "b", "label": "By"}], "read": "tail"},
    {"find": [{"css": "b", "label": "By"}], "read": "section"},
    {"find": [{"css": "b", "label": 'It\'s "new"', "extent": "tail"}]},
    {"find": [{"css": "span", "label": "beds", "extent": "previous"}]},
    {"find": [{"css": "dd", "index": -2}]},
]
IN_A_BROWSER = """([xpath, css]) => {
    const found = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({length: found.snapshotLength}, (_, at) => found.snapshotItem(at));
    return [nodes, css ? [...document.querySelectorAll(css)] : nodes].map(all => all.map(node => node.textContent));
}"""


def in_parsel(html, xpath, css):
    def texts(found):
        return [one.root if isinstance(one.root, str) else one.xpath("string()").get() for one in found]

    tree = parsel.Selector(html)
    return texts(tree.xpath(xpath)), texts(tree.css(css) if css else tree.xpath(xpath))


@pytest.fixture(scope="module", params=["parsel", "browser"])
def select(request):
    if request.param == "parsel":
        yield in_parsel
        return
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"]).new_page(
            java_script_enabled=False
        )
        tab.route("**", lambda route: route.abort())

        def in_browser(html, xpath, css):
            tab.set_content(html)
            return tab.evaluate(IN_A_BROWSER, [xpath, css])

        yield in_browser


def squeezed(texts):
    return "".join("".join(texts).split())


@pytest.mark.filterwarnings("ignore::unrender.MisfitWarning")
@pytest.mark.parametrize("rule", RULES, ids=range(len(RULES)))
def test_a_selector_finds_what_its_rule_does(select, tmp_path, rule):
    fields = {"v": {"kind": "value", "many": True, "captions": True, "rules": [rule]}}
    (path := tmp_path / "t.json").write_text(json.dumps({"unrender": 1, "fields": fields}))
    template = unrender.load(path)
    row, wanted = json.loads(template.export()), squeezed(template.extract(HTML)["v"])
    by_xpath, by_css = select(HTML, row["xpath"], None if "attribute" in rule else row["css"])
    assert squeezed(by_xpath) == squeezed(by_css) == wanted != ""


@pytest.mark.parametrize("series", ["books/pages", "staff/pages", "teas/pages", "shops/aoba", "shops/kaede"])
def test_the_selectors_of_discovered_fields_find_their_values(select, series):
    pages = sorted((EXAMPLES / series).glob("*.html"))
    template = unrender.discover(pages)
    findings = template.explain(pages[1]).fields
    found = {}
    for row in map(json.loads, template.export().splitlines()):
        if row["xpath"] and isinstance(value := getattr(findings.get(row["field"]), "value", None), str):
            by_xpath, by_css = select(unrender.Page.of(pages[1]).markup(), row["xpath"], row["css"])
            holds = squeezed(value) in squeezed(by_xpath) and bool(by_css)
            found[row["field"]] = found.get(row["field"]) or holds
    assert set(found.values()) == {True}, found


XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'


@pytest.mark.parametrize(
    "example",
    [
        '<item xmlns="urn:a"><name>Oak</name><price>5</price></item>',
        '<item><name xmlns="urn:a">Oak</name><price>5</price></item>',
        '<item xmlns="urn:a"><name xmlns="">Oak</name><price>5</price></item>',
        '<item xmlns:b="urn:b"><b:name>Oak</b:name><b:price>5</b:price></item>',
        '<a:item xmlns:a="urn:a" a:of="x" _fixed="a:of"><a:name xml:lang="en">Oak</a:name><price>5</price></a:item>',
        f'<item {XSI}><name>Oak</name><price>5</price><note xsi:nil="true"/></item>',
        f'<item {XSI}><name xsi:type="word">Oak</name><price>5</price></item>',
        "<records><name>Oak</name><price>5</price></records>",
    ],
    ids=range(8),
)
def test_the_xml_schema_accepts_the_document_and_a_file_a_page(tmp_path, monkeypatch, example):
    monkeypatch.chdir(tmp_path)
    for number, (name, price) in enumerate([("Oak", "5"), ("Elm", "7")]):
        Path(f"{number}.html").write_text(page(f"<h1>{name}</h1>" + rows(("Price", price))))
    Path("e.xml").write_text(example)
    for command in "convert 0.html e.xml 1.html --save t.json -o all.xml", "extract t.json 1.html -o out/":
        assert CliRunner().invoke(main, command.split(), catch_exceptions=False).exit_code == 0
    schema = etree.XMLSchema(etree.fromstring(unrender.load("t.json").export("xsd").encode()))
    for path in "all.xml", "out/1.xml":
        schema.assertValid(document := etree.parse(path))
        assert "".join(document.getroot().itertext()).split() == ["Elm", "7"]
        document.getroot().set("stranger", "1")
        assert not schema.validate(document)
    assert CliRunner().invoke(main, ["check", "t.json", "1.html", "--truth", "all.xml"]).exit_code == 0
