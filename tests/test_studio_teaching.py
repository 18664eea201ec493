"""A correction in the studio changes what was corrected, and the studio says what it did, in either language."""

import re
from typing import get_args

import pytest
from test_studio import NAMES, TEAS, column, do, running, send, written

import unrender
from unrender.studio.japanese import translated
from unrender.template.model import Clue, Cut, Extent, Model, Parting, Reading, Records, Rule, Step, Units, Value


def english_in(text):
    return re.findall("[a-z]{2,}", re.sub(r"“.*?”|`.*?`|'.*?'|\S+\.html", "", text))


def value(view):
    return view["detail"]["fields"][0]["value"]


def test_confirming_any_cell_changes_no_cell(tmp_path):
    with running(TEAS, tmp_path / "t.json") as client:
        fields = do(client, "accept-all")["fields"]
        before = client.get("records/json").json()
        for field in fields:
            view = do(client, "confirm", page=1, path=field["path"])
            assert view["changed"] == 0
        assert client.get("records/json").json() == before
        assert {cell["mark"] for row in view["rows"] if row["page"] == 1 for cell in row["cells"]} == {"taught"}


def test_the_other_cells_that_an_edit_changes_are_counted_and_marked(tmp_path):
    with running(TEAS, tmp_path / "t.json") as client:
        before = column(do(client, "accept", path=["Origin"], name="Origin"), "Origin")
        view = do(client, "correct", path=["Origin"], value="India")
    after = column(view, "Origin")
    marked = {row["name"].removesuffix(".html"): row["cells"][0]["was"] for row in view["rows"]}
    changed = {page: text for page, text in before.items() if after[page] != text and page != NAMES[0]}
    assert {page: was for page, was in marked.items() if was is not None} == changed
    assert view["changed"] == len(changed) > 5


WALKS = [["Moor", "Weir", "Tor", "Fen"], ["Dale", "Holt", "Mere"], ["Scar", "Beck", "Garth", "Ness"]]


@pytest.mark.parametrize("item", range(5))
def test_not_an_item_takes_out_that_item_or_changes_nothing(tmp_path, item):
    lists = ("".join(f"<li>{walk}</li>" for walk in walks) for walks in WALKS)
    pages = written(tmp_path / "pages", [f"<ul>{each}<li class=more>All walks</li></ul>" for each in lists])
    unrender.Template(Model(fields={"walks": Value((Rule((Step("li"),)),), many=True)})).save(tmp_path / "t.json")
    items = [*WALKS[0], "All walks"]
    with running(pages, tmp_path / "t.json") as client:
        answer = send(client, "exclude", path=["walks"], item=item)
        if answer.is_success:
            del items[item]
        else:
            assert "nothing was changed" in answer.text
        assert value(client.get("state/0").json()) == items
        assert answer.is_success or item < 4


def test_a_record_that_no_markup_sets_apart_can_be_left_out(tmp_path):
    lists = ("".join(f"<li><b>{walk}</b> <i>{len(walk)} km</i></li>" for walk in walks) for walks in WALKS)
    with running(written(tmp_path / "pages", [f"<ul>{each}</ul>" for each in lists]), tmp_path / "t.json") as client:
        do(client, "add", name="walk", value=WALKS[0])
        do(client, "column", path=["walk"], item=0, name="length", value="4 km")
        view = do(client, "exclude", path=["items"], item=2)
    assert [record["walk"] for record in value(view)] == ["Moor", "Weir", "Fen"]
    assert view["changed"] == 0


def test_the_learners_doubt_is_marked_on_its_page(tmp_path):
    prices = [("£4.00", "£4.00"), ("£5.00", "£5.00"), ("£10.00", "£12.00"), ("£7.00", "£7.00")]
    pages = [f"<table><tr><th>Net<td>{net}<tr><th>Gross<td>{gross}</table>" for net, gross in prices]
    with running(written(tmp_path / "pages", pages), tmp_path / "t.json") as client:
        do(client, "add", name="price", value="£4.00")
        first = do(client, "rename", path=["price"], name="cost")["rows"][0]
        assert (first["name"], first["cells"][0]["mark"]) == ("2.html", "doubted")
        note = client.get("state/0", headers={"Accept-Language": "ja"}).json()["fields"][0]["note"]
        assert ("2 通り" in note, english_in(note.replace("直後の td", ""))) == (True, [])
        view = do(client, "correct", page=2, path=["cost"], value="£12.00")
        assert "doubted" not in [row["cells"][0]["mark"] for row in view["rows"]]


def test_a_blank_does_not_blame_a_label_that_is_there():
    template = unrender.Template(Model(fields={"size": Value((Rule((Step("th", label="Size", extent="next"),)),))}))
    assert template.explain("<dl><dt>Size<dd>M</dl>").fields["size"].why.startswith("“Size” is there, but not as `th`")
    assert template.explain("<dl><dt>Hue<dd>red</dl>").fields["size"].why == "the label “Size” is not there"


def test_a_field_is_found_by_a_name_in_either_language(tmp_path):
    goods = [("Gong", "£50", "Marl"), ("Bell", "£12", "Orrin"), ("Drum", "£36", "Tally")]
    pages = [f"<h1>{a}</h1><table><tr><th>Price<td>{b}<tr><th>Manufacturer<td>{c}</table>" for a, b, c in goods]
    with running(written(tmp_path / "pages", pages), tmp_path / "t.json") as client:
        do(client, "accept-named", name="価格")
        view = do(client, "accept-named", name="maker")
    assert (column(view, "価格")["1"], column(view, "maker")["2"]) == ("£12", "Tally")


def test_every_part_of_a_rule_has_japanese_words():
    steps = [Step("p", **{part: "the text of"}) for part in ("label", "opening", "name", "above", "xpath")]
    steps += [Step(extent=extent) for extent in get_args(Extent)]
    steps += [Step("p", index=index, under=("p", "x")) for index in (0, -1, -2)]
    steps += [Step(column=2), Step(column=("x",)), Step(xpath="set:leading(.)")]
    steps += [
        Step(xpath=f"{side}-sibling::*[1]{tag}") for side in ("following", "preceding") for tag in ("", "[self::p]")
    ]
    cuts = [Cut(**{part: "x"}) for part in ("starts", "after", "before", "until", "trim", "split", "shape")]
    cuts += [Cut(line=place, item=place) for place in (0, -1, -2)]
    cuts += [Cut(split="\n"), Cut(shape="9", last=True), Cut(words=("x",))]
    rules = [Rule((step,)) for step in steps] + [Rule(cut=cut) for cut in cuts]
    rules += [Rule(read=reading, omit="p") for reading in get_args(Reading)] + [Rule(attribute="x"), Rule(json=("x",))]
    fields = [Value(tuple(rules)), Value(tuple(rules), gather=True), Value(), Value(clue=Clue(path="p"))]
    fields += [Value(clue=Clue("x", distance)) for distance in (0, 1)]
    fields += [Records((Units((Step("p"),), part, "p"),), {}) for part in get_args(Parting)]
    model = Model(fields={str(number): field for number, field in enumerate(fields)})
    words = " ".join(translated(finding.rule) for finding in unrender.Template(model).explain().fields.values())
    assert english_in(words) == []
    assert "“the text of”" in words


def test_reasons_and_errors_come_in_japanese(tmp_path):
    with running(TEAS, tmp_path / "t.json") as client:
        client.headers["Accept-Language"] = "ja"
        do(client, "add", name="title", value="First Light Darjeeling")
        do(client, "add", name="harvest", value="March 2026")
        details = [
            client.get(f"state/{NAMES.index(name)}").json()["detail"] for name in ("hearthside-hojicha", "winter-blend")
        ]
        texts = [details[0]["fields"][1]["why"], details[1]["reason"], details[1]["fields"][1]["why"]]
        texts += [send(client, "add", name=name, value="Coffee").text for name in ("title", "drink")]
        texts += [send(client, "exclude", path=["title"], item=5).text, send(client, "drop", path=["gone"]).text]
    assert all(texts)
    assert english_in(" ".join(texts)) == []
