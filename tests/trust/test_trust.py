"""Explaining values, noticing change, repairing templates and exporting their rules."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from markup import page, rows

import unrender
from unrender.cli import main

TOOLS = [
    ("Brass plumb bob", "Orrin Forge", "$14.00", "210 g", ["brass", "cord"]),
    ("Ash mallet", "Tally Works", "$22.50", None, ["ash"]),
    ("Folding rule", "Orrin Forge", "$8.25", "60 g", ["box", "steel", "ink"]),
    ("Hand drill", "Quill & Sons", "$41.00", "900 g", ["iron", "beech"]),
    ("Oil stone", "Marl Quarry", "$17.75", "450 g", ["slate"]),
    ("Spoke shave", "Tally Works", "$29.10", "330 g", ["iron", "oak"]),
    ("Bow saw", "Quill & Sons", "$63.00", "720 g", ["elm", "steel", "twine"]),
    ("Glue pot", "Marl Quarry", "$11.95", None, ["copper"]),
]
OTHER_TOOLS = [
    (f"Small {name.lower()}", maker, f"$1{price[1:]}", weight, stuff) for name, maker, price, weight, stuff in TOOLS
]


def record(name, maker, price, weight, stuff):
    return {"name": name, "maker": maker, "price": price, "weight": weight, "stuff": stuff}


def old(name, maker, price, weight, stuff):
    facts = rows(("Maker", maker), *[("Weight", weight)] * bool(weight), ("Ships", "in two days"), name="th")
    items = "".join(f"<li>{each}</li>" for each in stuff)
    return page(
        f'<div id="tool"><h1 class="name">{name}</h1><p class="cost">{price}</p><button>Add to basket</button>'
        f'<div class="facts">{facts}</div><h2>Made of</h2><ul class="stuff">{items}</ul></div>'
    )


def renamed(*tool):
    return re.sub(r'(class|id)="(\w+)"', r'\1="v2-\2-box"', old(*tool)).replace("<body>", "<body><div>")


def rebuilt(name, maker, price, weight, stuff):
    facts = "".join(f"<dt>{key}</dt><dd>{value}</dd>" for key, value in [("Weight", weight), ("Maker", maker)] if value)
    items = "".join(f"<dd><a>{each}</a></dd>" for each in stuff)
    return page(
        f'<main><header><h2 class="title">{name}</h2></header><dl>{facts}<dt>Ships</dt><dd>in two days</dd>'
        f"<dt>Made of</dt>{items}</dl>"
        f'<form><span class="price">{price}</span><button>Add to basket</button></form></main>'
    )


@pytest.fixture(scope="module")
def template():
    return unrender.learn([(old(*TOOLS[0]), record(*TOOLS[0]))], [old(*tool) for tool in TOOLS])


@pytest.fixture
def folder(template, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    template.save("t.json")
    for render in old, rebuilt:
        Path(render.__name__).mkdir()
        for number, tool in enumerate(TOOLS):
            Path(render.__name__, f"{number}.html").write_text(render(*tool))


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_a_value_has_its_place_rule_and_confidence_and_a_blank_its_reason(template):
    html = old(*TOOLS[1])
    explanation = template.explain(html)
    maker, weight = explanation.fields["maker"], explanation.fields["weight"]
    assert explanation.fits
    assert explanation.record == record(*TOOLS[1])
    assert unrender.Page(html).tree.select_one(maker.where[0]).text == maker.value == "Tally Works"
    assert "“Maker”" in maker.rule
    assert maker.confidence >= 0.9
    assert (weight.value, weight.confidence, weight.why) == (None, None, "the label “Weight” is not there")


def test_an_odd_value_is_less_sure(template):
    usual, odd = (
        template.explain(old(*TOOLS[0]).replace("$14.00", price)).fields["price"] for price in ("$5.00", "Ask us")
    )
    assert odd.confidence < 0.9 <= usual.confidence
    assert odd.why


@pytest.mark.parametrize(
    "html",
    [
        page("<h1>Page not found</h1><p>Try the search.</p>"),
        page("<h1>Sign in</h1><form><p class=cost>Password</p><button>Go</button></form>"),
        "<h1>A recipe</h1><ul><li>flour<li>water</ul>",
    ],
)
def test_another_kind_of_page_is_reported_and_fills_nothing(template, html):
    with pytest.warns(unrender.MisfitWarning):
        assert not any(template.extract(html).values())
    assert template.explain(html).reason


def test_renamed_markup_is_reported_and_read_by_what_still_holds(template):
    for tool in TOOLS:
        explanation = template.explain(renamed(*tool))
        assert not explanation.fits
        assert "unrender repair" in explanation.reason
        assert explanation.record == record(*tool)
        assert all((finding.confidence or 0) < 0.9 for finding in explanation.fields.values())


def test_a_rebuilt_page_gives_no_wrong_value(template):
    for tool in TOOLS:
        found = template.explain(rebuilt(*tool)).record
        assert found["maker"] == tool[1]
        assert all(value == record(*tool)[name] for name, value in found.items() if value)


@pytest.mark.parametrize("render", [old, renamed, rebuilt])
@pytest.mark.parametrize("tools", [TOOLS, OTHER_TOOLS], ids=["the same content", "new content"])
def test_repair(template, render, tools):
    repaired = template.repair([render(*tool) for tool in tools[:6]])
    for tool in tools:
        explanation = repaired.explain(render(*tool))
        assert (explanation.fits, explanation.record) == (True, record(*tool))


@pytest.mark.parametrize("tools", [TOOLS, OTHER_TOOLS], ids=["the same content", "new content"])
def test_repair_of_records(tools):
    def cards(tools):
        return page("<ul>" + "".join(f"<li class=hit><b>{t[0]}</b><i>{t[2]}</i></li>" for t in tools) + "</ul>")

    def lines(tools):
        cells = "".join(f"<tr><td>{t[2]}</td><td>{t[0]}</td></tr>" for t in tools)
        return page(f"<table><tr><th>Price</th><th>Name</th></tr>{cells}</table>")

    def listed(tools):
        return {"tools": [{"name": tool[0], "price": tool[2]} for tool in tools]}

    template = unrender.learn([(cards(TOOLS[:4]), listed(TOOLS[:2]))], [cards(TOOLS[4:])])
    repaired = template.repair([lines(tools[:4]), lines(tools[4:])])
    assert repaired.extract(lines(tools[2:7])) == listed(tools[2:7])


def test_the_repair_command_keeps_the_old_file_and_names_what_is_lost(folder):
    for path in Path("rebuilt").iterdir():
        path.write_text(re.sub(r"<dt>Weight</dt><dd>.*?</dd>", "", path.read_text()))
    before = Path("t.json").read_bytes()
    result = run("repair", "t.json", "rebuilt")
    assert result.exit_code == 1
    assert "weight: not found" in result.stderr
    assert "price: relearned" in result.stderr
    assert Path("t.json").read_bytes() == before
    assert unrender.load("t.repaired.json").extract(Path("rebuilt/0.html")) == record(*TOOLS[0]) | {"weight": None}
    assert run("repair", "t.json", "rebuilt", "-o", "t.json").exit_code == 2


def test_check_notices_misfits_blanks_and_shapes(template):
    pages = [old(*tool) for tool in OTHER_TOOLS]
    assert not template.check(pages).drifted
    assert template.check([rebuilt(*tool) for tool in TOOLS]).misfits == len(TOOLS)
    for field, change in ("maker", ("Maker", "Brand")), ("price", ("$", "from EUR ")):
        report = template.check([html.replace(*change) for html in pages])
        assert [name for name, each in report.fields.items() if each.drift] == [field]


def test_a_rare_field_may_show_new_shapes():
    def tools(weights):
        return [
            old(name, maker, price, weight, stuff)
            for (name, maker, price, _, stuff), weight in zip(TOOLS, weights, strict=True)
        ]

    pages = tools(["210 g", "60 g", "900 g", *[None] * 5])
    template = unrender.learn([(pages[0], record(*TOOLS[0]))], pages)
    assert not template.check(tools(["5 g", "7 g", "80 g", "about 3 g", "2 g (dry)", None, None, None])).drifted
    assert template.check(tools(["in stock"] * 8)).fields["weight"].drift


def test_the_check_command_scores_against_true_records(folder):
    truth = [{"_page": f"elsewhere/{number}.html", **record(*tool)} for number, tool in enumerate(TOOLS)]
    truth[0]["maker"], truth[1]["weight"] = "Someone Else", "5 g"
    Path("truth.jsonl").write_text("".join(json.dumps(line) + "\n" for line in truth))
    result = run("check", "t.json", "old", "--truth", "truth.jsonl", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["accuracy"]) == (0, 38 / 40)
    assert (report["fields"]["maker"]["precision"], report["fields"]["weight"]["recall"]) == (7 / 8, 6 / 7)
    assert run("check", "t.json", "rebuilt").exit_code == 1


def test_the_explain_command(folder):
    assert "maker: the text of" in run("explain", "t.json").stdout
    assert "the label “Weight” is not there" in run("explain", "t.json", "old/1.html").stdout
    result = run("explain", "t.json", "rebuilt/0.html", "--json")
    assert (result.exit_code, json.loads(result.stdout)["fits"]) == (1, False)


def test_exported_selectors_work_in_parsel(template):
    parsel = pytest.importorskip("parsel")
    tree, wanted = parsel.Selector(old(*TOOLS[2])), record(*TOOLS[2])
    lines = [json.loads(line) for line in template.export().splitlines()]
    plain = [line for line in lines if line["xpath"] and not line["note"]]
    assert {line["field"] for line in plain} == set(wanted)
    for line in plain:
        value = wanted[line["field"]]
        for found in tree.xpath(line["xpath"]), tree.css(line["css"]) if line["css"] else tree.xpath(line["xpath"]):
            assert found.xpath("string()").getall() == (value if isinstance(value, list) else [value])


def test_a_rule_without_a_selector_says_so():
    template = unrender.learn(
        [(page("<div><a>Ann</a> 1<br><a>Bo</a> 2</div>"), {"people": [{"name": "Ann", "n": "1"}]})]
    )
    first = json.loads(template.export().splitlines()[0])
    assert (first["xpath"], first["note"]) == (None, "no selector: a record has no element of its own")


@pytest.mark.parametrize(
    "series", ["books/pages/1.html books/1.xml", "staff/pages/aoba.html staff/aoba.xml", "teas/pages"]
)
def test_the_schemas_describe_the_output(series, tmp_path):
    etree, jsonschema = pytest.importorskip("lxml.etree"), pytest.importorskip("jsonschema")
    given = [Path(__file__).parents[2] / "examples" / name for name in series.split()]
    command = ["convert", *given, given[0].parent] if given[1:] else ["discover", *given]
    saved = str(tmp_path / "t.json")
    document = etree.fromstring(run(*map(str, command), "--save", saved, "--format", "xml").stdout_bytes)
    schema = etree.XMLSchema(etree.fromstring(run("export", saved, "--format", "xsd").stdout_bytes))
    schema.assertValid(document)
    etree.SubElement(document, "stranger")
    assert not schema.validate(document)
    validator = jsonschema.Draft202012Validator(json.loads(run("export", saved, "--format", "json-schema").stdout))
    lines = run(*map(str, command), "--format", "jsonl").stdout.splitlines()
    assert {validator.is_valid(json.loads(line)) for line in lines} == {True}
    assert not validator.is_valid({})


def test_the_spider_of_the_manual(template, serve, tmp_path):
    pytest.importorskip("scrapy")
    index = "".join(f'<a class="item" href="/{number}">{number}</a>' for number in range(3))
    site = serve({"/": index, **{f"/{number}": old(*TOOLS[number]) for number in range(3)}})
    manual = (Path(__file__).parents[2] / "docs/trust.md").read_text("utf-8")
    spider = next(code for code in re.findall(r"```python\n(.*?)```", manual, re.DOTALL) if "scrapy" in code)
    (tmp_path / "spider.py").write_text(spider.replace("https://shop.example/", site.url + "/"))
    template.save(tmp_path / "books.json")
    command = [
        sys.executable,
        "-m",
        "scrapy",
        "runspider",
        "spider.py",
        "-o",
        "out.json",
        "-s",
        "TELNETCONSOLE_ENABLED=0",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=60)
    found = json.loads((tmp_path / "out.json").read_text())
    assert sorted(found, key=str) == sorted((record(*tool) for tool in TOOLS[:3]), key=str)
