"""The studio loses no work: not to another tab, to a file that changed, or to a restart."""

import json
import shutil
from pathlib import Path

import pytest
from test_studio import NAMES, TEAS, column, do, encoded, names, running, send

import unrender
from unrender.errors import TemplateError

TITLE = {"name": "title", "value": "First Light Darjeeling"}


def water():
    return unrender.learn([(TEAS / "silver-heron.html", {"water": "80 °C"})], TEAS.glob("*.html"))


def saved_examples(folder):
    return {path.stem: json.loads(path.read_bytes()) for path in (folder / "t.examples").glob("*.json")}


def taught(view):
    return sum(cell["mark"] == "taught" for row in view["rows"] for cell in row["cells"])


@pytest.mark.parametrize("action", ["undo", "save", "accept-all"])
def test_an_edit_from_a_stale_tab_is_refused_with_the_present_state(tmp_path, action):
    with running(TEAS, tmp_path / "t.json") as client:
        seen = do(client, "add", **TITLE)["revision"]
        do(client, "add", name="price", value="£16.00")
        now = client.get("state/0").json()
        assert do(client, action, revision=seen) == now | {"stale": True}
    assert not (tmp_path / "t.json").exists()


@pytest.mark.parametrize("edit", [lambda path: water().save(path), lambda path: path.write_text('{"half": ')])
def test_save_asks_before_it_replaces_a_file_that_was_edited_elsewhere(tmp_path, edit):
    with running(TEAS, template := tmp_path / "t.json") as client:
        do(client, "add", **TITLE)
        do(client, "save")
        edit(template)
        theirs = template.read_bytes()
        assert "conflict" in do(client, "save")
        assert template.read_bytes() == theirs
        assert (tmp_path / do(client, "overwrite")["backup"]).read_bytes() == theirs
        assert list(unrender.load(template).model.fields) == ["title"]
        assert "conflict" not in do(client, "save")


def test_undo_stops_at_the_opened_template_and_another_replaces_it_only_when_asked(tmp_path):
    water().save(template := tmp_path / "t.json")
    unrender.discover(TEAS).save(other := tmp_path / "other.json")
    with running(TEAS, template) as client:
        assert names(do(client, "undo")) == ["water"]
        do(client, "open", name="other.json", content=encoded(other.read_text("utf-8")))
        do(client, "drop", path=["Origin"])
    with running(TEAS, template) as client:
        assert do(client, "save")["conflict"] == {"opened": "other.json"}
        assert unrender.load(template) == water()
        do(client, "overwrite")
        do(client, "drop", path=["Water"])
        assert "conflict" not in do(client, "save")


def test_examples_outlive_a_changed_template(tmp_path):
    with running(TEAS, template := tmp_path / "t.json") as client:
        do(client, "add", **TITLE)
        do(client, "add", name="water", value="85 °C")
        do(client, "save")
    examples, first = saved_examples(tmp_path), template.read_text("utf-8")
    water().save(template)
    with running(TEAS, template) as client:
        view = do(client, "save")
        assert (names(view), view["shelved"], taught(view)) == (["water"], ["title"], 1)
        assert saved_examples(tmp_path) == examples
        view = do(client, "open", name="first.json", content=encoded(first))
        assert (view["shelved"], taught(view)) == ([], 2)


def test_examples_follow_moved_pages_and_outlive_lost_or_changed_ones(tmp_path):
    with running(pages := shutil.copytree(TEAS, tmp_path / "pages"), tmp_path / "t.json") as client:
        do(client, "add", **TITLE)
        do(client, "confirm", page=1, path=["title"])
        do(client, "confirm", page=2, path=["title"])
        do(client, "save")
    examples = saved_examples(tmp_path)
    moved = pages.rename(tmp_path / "moved")
    (moved / f"{NAMES[1]}.html").unlink()
    with running(moved, tmp_path / "t.json") as client:
        view = do(client, "save")
        assert (taught(view), [Path(key).stem for key in view["homeless"]]) == (2, [NAMES[1]])
        assert saved_examples(tmp_path) == examples
    first = moved / f"{NAMES[0]}.html"
    first.write_text(first.read_text("utf-8").replace("First Light", "Last Light"), "utf-8")
    with running(moved, tmp_path / "t.json") as client:
        view = do(client, "correct", page=NAMES.index("silver-heron") - 1, path=["title"], value="Silver Heron")
        assert column(view, "title")[NAMES[0]] == "Last Light Darjeeling"


def test_a_draft_of_the_first_release_opens_whole(tmp_path):
    shutil.copy(Path(__file__).with_name("fixtures") / "unversioned.studio.json", draft := tmp_path / "t.studio.json")
    old = json.loads(draft.read_bytes())
    with running(shutil.copytree(TEAS, tmp_path / "pages"), tmp_path / "t.json") as client:
        view = do(client, "save")
        assert (names(view), taught(view), len(view["offers"])) == (["名前", "items"], 2, 10)
        assert column(view, "items")["silver-heron"] == "Tin, 125 g · £42.55 · Box, 400 g · £120.25"
        new = json.loads(draft.read_bytes())
        assert ("version" in old, new["version"]) == (False, 2)
        for before, after in zip(old["drafts"], new["drafts"], strict=True):
            assert before == {key: after[key] for key in before}
        assert [names(do(client, "undo")) for _ in range(3)] == [["名前", "pack"], ["名前"], []]


def test_a_draft_of_a_later_release_is_left_alone(tmp_path):
    (tmp_path / "t.studio.json").write_text('{"version": 99, "drafts": 1}')
    with pytest.raises(TemplateError, match="upgrade unrender"), running(TEAS, tmp_path / "t.json"):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["t.studio.json"]


@pytest.mark.parametrize("action", ["accept", "accept-all"])
def test_accepting_numbers_a_name_that_is_taken(tmp_path, action):
    with running(TEAS, tmp_path / "t.json") as client:
        do(client, "add", name="Origin", value="India")
        view = do(client, action, path=["Origin"])
        assert view["numbered"] == [["Origin 2"]]
        assert bool(view["offers"]) == (action == "accept")
        assert column(view, "Origin 2")["silver-heron"] == "Fujian, China"
        assert send(client, "accept", path=["Origin"]).status_code == 400
