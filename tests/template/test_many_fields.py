"""The shortcuts that keep a template with very many fields quick change nothing in what it reads."""

import json
import random

import pytest

import unrender

NUMBERS = range(1, 101)
PAGE = "<main>" + "".join(f'<p class="n{n} n{n}" id="N{n}">v{n}</p><i class="n{n}">w{n}</i>' for n in NUMBERS)


@pytest.mark.parametrize("css", ["p.n{}", "main > p#N{}", ":scope > p:nth-of-type({})"])
@pytest.mark.parametrize("many", [False, True])
def test_each_field_gets_its_own_element(css, many, tmp_path):
    fields = {f"f{n}": {"kind": "value", "many": many, "rules": [{"find": [{"css": css.format(n)}]}]} for n in NUMBERS}
    rows = {"kind": "records", "units": [{"find": [{"css": "main"}]}], "fields": fields}
    (path := tmp_path / "t.json").write_text(json.dumps({"unrender": 1, "fields": {"rows": rows}}))
    expected = {f"f{n}": [f"v{n}"] if many else f"v{n}" for n in NUMBERS}
    assert unrender.load(path).extract(PAGE) == {"rows": [expected]}


def markup(draw, depth):
    parts = []
    for _ in range(draw.randint(1, 5)):
        tag = draw.choice(["p", "i", "div", "div", "dt"])
        attributes = draw.choice(
            ["", " class=a", " class='b a'", " class=A", " id=a", " lang=en", " lang=EN", " title=a"]
        )
        inner = markup(draw, depth - 1) if depth and tag == "div" else draw.randrange(10**6)
        parts.append(f"<{tag}{attributes}>{inner}</{tag}>{draw.choice(['', ' ', 'text', '<!-- -->'])}")
    return "".join(parts)


def read(html, steps, path):
    fields = {f"f{n}": {"kind": "value", "many": True, "rules": [{"find": [step]}]} for n, step in enumerate(steps)}
    path.write_text(json.dumps({"unrender": 1, "fields": fields}))
    return list(unrender.load(path).extract(html).values())


@pytest.mark.parametrize("seed", range(10))
def test_any_selector_finds_among_many_what_it_finds_among_few(seed, tmp_path):
    draw = random.Random(seed)
    html = draw.choice(["", "<!doctype html>"]) + markup(draw, 2) + markup(draw, 2)
    starts = ["p", "div", "div > i", "div.a p", "i.a", "dt, p"]
    ends = ["", ".a", ".A", ".b", "#a", '[lang="en"]', '[title="A"]', '[class="b a"]']
    ends += [f":nth-of-type({number})" for number in (1, 2, 3)]
    steps = [{"css": start + end} for start in starts for end in ends]
    among_few = read(html, steps, tmp_path / "few.json")
    assert any(among_few)
    absent = [{"css": f"p.absent{number}"} for number in range(100)]
    assert read(html, absent + steps, tmp_path / "many.json") == [[]] * 100 + among_few


@pytest.mark.parametrize("seed", range(10))
def test_a_path_among_siblings_leads_where_xpath_does(seed, tmp_path):
    html = "".join(markup(random.Random(seed * 10 + part), 1) for part in range(4))
    tests = ["[self::p]", '[name()="i"]', '[self::div and @class="a"]', "[self::dt and not(@class)]"]
    paths = [f"{side}-sibling::*[{n}]{test}" for side in ("following", "preceding") for n in (1, 3) for test in tests]
    paths += [f"set:leading(following-sibling::*, following-sibling::*{a}[1]){b}" for a in tests for b in tests]
    walked = read(html, [{"css": "dt", "xpath": path} for path in paths], tmp_path / "walked.json")
    assert any(walked)
    assert walked == read(html, [{"css": "dt", "xpath": f"({path})"} for path in paths], tmp_path / "xpath.json")


def test_a_very_long_label_is_found_after_many_others(tmp_path):
    labels = [*(f"Name {number}" for number in range(20)), " ".join(["word"] * 120)]
    html = "<dl>" + "".join(f"<dt>{label}<dd>v{number}" for number, label in enumerate(labels))
    steps = [{"css": "dt", "label": label, "extent": "next"} for label in labels]
    assert read(html, steps, tmp_path / "t.json") == [[f"v{number}"] for number in range(21)]


@pytest.mark.parametrize("kind", ["label", "opening", "name"])
def test_the_page_itself_is_no_label(kind, tmp_path):
    assert read("<p>Size", [{kind: "Size"}, {"extent": "next"}], tmp_path / "t.json") == [[], []]
