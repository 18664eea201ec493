"""A correction in the studio changes what was corrected, and the studio says what it did, in either language."""

import random
import shutil

import pytest
from test_studio import NAMES, TEAS, column, do, names, running, send, written
from test_studio_japanese import english_in

import unrender
from unrender.induction.locating.examples import texts_in
from unrender.template.model import Cut, Model, Rule, Step, Value
from unrender.template.reading.fill import at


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
        before = column(do(client, "accept", path=["Origin"]), "Origin")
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
        assert str(tmp_path) not in note
        assert do(client, "confirm", page=2, path=["cost"])["fields"][0]["note"] == ""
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
        do(client, "find", name="価格")
        view = do(client, "find", name="maker")
    assert (column(view, "価格")["1"], column(view, "maker")["2"]) == ("£12", "Tally")


def test_several_names_find_values_without_a_label_and_say_what_is_missing(tmp_path):
    with running(TEAS, tmp_path / "t.json") as client:
        view = do(client, "find", name="name、 price, horsepower")
        assert (names(view), view["missing"]) == (["name", "price"], ["horsepower"])
        assert column(view, "price")["silver-heron"] == "£18.50"
        assert names(do(client, "undo")) == []


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_table_shows_what_extraction_gives(tmp_path, seed):
    """Also on a page that does not fit, and on one whose markup has changed in part."""
    pages, chance = shutil.copytree(TEAS, tmp_path / "pages"), random.Random(seed)
    with running(pages, tmp_path / "t.json") as client:
        do(client, "add", name="price", value="£16.00")
        do(client, "accept-all")
    changed = pages / "silver-heron.html"
    changed.write_text(changed.read_text("utf-8").replace('class="offer"', 'class="deal"'), "utf-8")
    with running(pages, tmp_path / "t.json") as client:
        view = client.get("state/0").json()
        assert column(view, "price")["silver-heron"] == "£18.50"
        for step in range(8):
            path = chance.choice(view["fields"])["path"]
            edits = [("drop", {}), ("rename", {"name": f"n{step}"}), ("correct", {"value": "India"}), ("redo", {})]
            action, edit = chance.choice([*edits, ("undo", {})] if step > 3 else edits)
            send(client, action, path=path, **edit)
            view, records = client.get("state/0").json(), client.get("records/json").json()
            for row in view["rows"]:
                record = records[row["page"]]
                assert row["fits"] == record.get("_fits", True)
                for field, cell in zip(view["fields"], row["cells"], strict=True):
                    given = " · ".join(texts_in(at(record, tuple(field["path"]))))
                    assert given == cell["text"] or (cell["text"][-1:] == "…" and given.startswith(cell["text"][:-1]))


def test_each_item_has_its_element_where_one_element_gives_several(tmp_path):
    pages = written(tmp_path / "pages", ["<p>oak, ash</p><p>elm</p><p>oak</p><p>yew, fir</p>"])
    trees = Value((Rule((Step("p"),), cut=Cut(split=",")),), many=True, distinct=True)
    unrender.Template(Model(fields={"trees": trees})).save(tmp_path / "t.json")
    with running(pages, tmp_path / "t.json") as client:
        [field] = client.get("state/0").json()["detail"]["fields"]
    [first] = field["items"][0]
    places = {tree: number - first for tree, [number] in zip(field["value"], field["items"], strict=True)}
    assert places == {"oak": 0, "ash": 0, "elm": 1, "yew": 3, "fir": 3}
