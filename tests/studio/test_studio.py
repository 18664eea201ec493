"""The studio's server, spoken to as its page does."""

import base64
import json
import shlex
import shutil
import subprocess
import sys
import threading
import zipfile
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import unrender
from unrender.cli import main
from unrender.page.tree import parse
from unrender.studio import sandbox, session
from unrender.studio.server import Studio

TEAS = Path(__file__).parents[2] / "examples/teas/pages"
NAMES = sorted(path.stem for path in TEAS.glob("*.html"))


@contextmanager
def running(pages, template, encoding=None):
    with session.Session.opened([str(pages)], template, encoding) as opened:
        studio = Studio(opened)
        thread = threading.Thread(target=studio.run)
        thread.start()
        try:
            with httpx2.Client(base_url=studio.url, trust_env=False, timeout=60) as client:
                yield client
        finally:
            studio.server.should_exit = True
            thread.join()


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    return [json.loads(line) for line in result.stdout.splitlines()]


def picks(value):
    if isinstance(value, list):
        return list(map(picks, value))
    return {"text": value} if isinstance(value, str) else value


def send(client, action, value=None, **edit):
    revision = client.get("state/0").json()["revision"]
    return client.post(f"do/{action}", json={"revision": revision, "value": picks(value), **edit})


def encoded(text, encoding="utf-8"):
    return base64.b64encode(text.encode(encoding)).decode()


def written(folder, pages):
    folder.mkdir()
    for number, html in enumerate(pages):
        (folder / f"{number}.html").write_text(f"<meta charset=utf-8>{html}", "utf-8")
    return folder


def do(client, action, **edit):
    answer = send(client, action, **edit)
    assert answer.status_code == 200, answer.text
    return answer.json()


def column(view, name):
    place = [field["path"] for field in view["fields"]].index([name])
    return {row["name"].removesuffix(".html"): row["cells"][place]["text"] for row in view["rows"]}


def names(view, kind="fields"):
    return [field["path"][-1] for field in view[kind]]


@pytest.fixture
def teas(tmp_path):
    with running(shutil.copytree(TEAS, tmp_path / "pages"), tmp_path / "teas.json") as client:
        yield client


def test_offers_are_accepted_renamed_and_dropped(teas):
    offers = {offer["path"][-1]: offer["path"] for offer in teas.get("state/0").json()["offers"]}
    do(teas, "accept-as", path=offers["Origin"], name="from")
    do(teas, "decline", path=offers["Water"])
    view = do(teas, "accept-all")
    assert not view["offers"]
    assert set(names(view)) == set(offers) - {"Origin", "Water"} | {"from"}
    assert column(view, "from")["silver-heron"] == "Fujian, China"
    assert not {"Origin", "Water"} & set(teas.get("records/json").json()[0])


def test_the_most_doubtful_page_is_first(teas):
    do(teas, "add", name="title", value="First Light Darjeeling")
    rows = do(teas, "add", name="harvest", value="March 2026")["rows"]
    assert (rows[0]["name"], rows[0]["fits"]) == ("winter-blend.html", False)
    assert {row["name"] for row in rows[1:3]} == {"hearthside-hojicha.html", "paddy-field-genmaicha.html"}
    assert rows[1]["cells"][1]["mark"] == "blank"
    assert "Harvest" in teas.get(f"state/{rows[1]['page']}").json()["detail"]["fields"][1]["why"]


def test_a_correction_replaces_a_discovered_rule_or_is_an_exception_to_it(teas):
    do(teas, "accept-all")
    assert column(do(teas, "correct", path=["Origin"], value="India"), "Origin")["silver-heron"] == "China"
    view = do(teas, "correct", page=NAMES.index("hearthside-hojicha"), path=["Harvest"], value=None)
    assert column(view, "Harvest")["silver-heron"] == "March 2026"


def test_work_and_its_undo_steps_outlive_a_restart(tmp_path):
    with running(TEAS, tmp_path / "t.json") as client:
        do(client, "add", name="title", value="First Light Darjeeling")
        before = do(client, "rename", path=["title"], name="名前")
    with running(TEAS, tmp_path / "t.json") as client:
        assert client.get("state/0").json() == before | {"revision": 0}
        assert names(do(client, "undo")) == ["title"]
        view = do(client, "undo")
        assert (view["fields"], view["undoable"]) == ([], False)
    with running(TEAS, tmp_path / "t.json") as client:
        assert [names(do(client, "redo")) for _ in range(2)] == [["title"], ["名前"]]
        do(client, "undo")
        assert not do(client, "drop", path=["title"])["redoable"]


def test_a_template_changed_elsewhere_is_reopened_and_undo_leads_back(tmp_path):
    with running(TEAS, tmp_path / "t.json") as client:
        do(client, "add", name="title", value="First Light Darjeeling")
    unrender.learn([(TEAS / "silver-heron.html", {"water": "80 °C"})], TEAS.glob("*.html")).save(tmp_path / "t.json")
    with running(TEAS, tmp_path / "t.json") as client:
        view = client.get("state/0").json()
        assert (names(view), view["saved"]) == (["water"], True)
        assert names(do(client, "undo")) == ["title"]
        content = encoded((tmp_path / "t.json").read_text("utf-8"), "utf-16")
        assert names(do(client, "open", name="t.json", content=content)) == ["water"]


@pytest.mark.parametrize("zipped", [False, True])
def test_the_command_shown_and_the_saved_examples_give_the_tables_records(tmp_path, zipped):
    pages = TEAS
    if zipped:
        with zipfile.ZipFile(pages := tmp_path / "teas.zip", "w") as archive:
            for name in NAMES:
                archive.write(TEAS / f"{name}.html", f"{name}.html")
    (tmp_path / "t.examples").mkdir()
    (own := tmp_path / f"t.examples/{NAMES[0]}.json").write_text("the user's own")
    with running(pages, tmp_path / "t.json") as client:
        do(client, "add", name="price", value="£16.00")
        do(client, "accept-as", path=["Origin"], name="origin")
        command = do(client, "save")["command"]
        records = client.get("records/json").json()
    assert shlex.split(command)[:2] == ["unrender", "extract"]
    assert run(*shlex.split(command)[1:]) == records
    [example] = set((tmp_path / "t.examples").glob("*.json")) - {own}
    page = example.with_suffix(".html") if zipped else TEAS / f"{NAMES[0]}.html"
    run("learn", "-e", page, example, pages, "-o", tmp_path / "again.json")
    assert run("extract", tmp_path / "again.json", pages) == records
    assert own.read_text() == "the user's own"


def test_columns_are_renamed_and_dropped_in_the_examples_too(teas):
    do(teas, "add", name="pack", value=["Pouch, 100 g", "Tin, 200 g"])
    do(teas, "column", path=["pack"], item=1, name="cost", value="£56.00")
    do(teas, "rename", path=["items", "cost"], name="price")
    do(teas, "rename", path=["items"], name="packs")
    view = do(teas, "column", path=["packs"], item=0, name="price", value="£28.80")
    assert view["detail"]["fields"][0]["value"][2] == {"pack": "Box, 500 g", "price": "£128.00"}
    assert do(teas, "drop", path=["packs", "pack"])["detail"]["fields"][0]["value"][0] == {"price": "£28.80"}
    assert do(teas, "drop", path=["packs", "price"])["fields"] == []


def test_a_download_has_the_pages_that_the_table_has_no_room_for(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "MAX_PAGES", 5)
    (shutil.copytree(TEAS, tmp_path / "pages") / "a-void.html").touch()
    with running(tmp_path / "pages", tmp_path / "t.json") as client:
        view = do(client, "add", name="water", value="90 °C")
        assert (len(view["rows"]), view["total"]) == (4, 14)
        assert "a-void.html" in view["unreadable"][0]
        assert len(client.get("records/json").json()) == 13


def test_a_download_of_more_pages_than_the_table_has_keeps_the_encoding(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "MAX_PAGES", 2)
    towns = ["Świdnica", "Śrem", "Dąbie"]
    (pages := tmp_path / "pages").mkdir()
    for number, town in enumerate(towns):
        (pages / f"{number}.html").write_text(
            f"<meta charset=windows-1250><h1>Mill {number}</h1><p>{town}", "iso-8859-2"
        )
    unrender.learn([("<h1>Mill 0</h1><p>Kent", {"town": "Kent"})]).save(tmp_path / "t.json")
    with running(pages, tmp_path / "t.json", "ISO-8859-2") as client:
        assert [record["town"] for record in client.get("records/json").json()] == towns


def commented_out(tmp_path):
    makers = ["Alder Works", "Birch Mill", "Cedar Forge", "Damson Yard"]
    table = "<table><tr><th>Maker<td>{}<tr><th>Weight<td>{} kg</table>"
    bodies = [f"<h1>Chair {n}</h1><div class=later><!--{table.format(m, n + 3)}--></div>" for n, m in enumerate(makers)]
    return written(tmp_path / "pages", bodies), {str(number): maker for number, maker in enumerate(makers)}


def test_offers_from_commented_markup_have_their_values_and_places(tmp_path):
    pages, makers = commented_out(tmp_path)
    with running(pages, tmp_path / "t.json") as client:
        view = do(client, "accept-all")
        assert column(view, "Maker") == makers
        [[number]] = view["detail"]["fields"][names(view).index("Maker")]["items"]
        assert parse(client.get("pages/0/").text).select_one(f'[data-u-number="{number}"]').text == makers["0"]
        do(client, "save")
    assert [record["Maker"] for record in run("extract", tmp_path / "t.json", pages)] == list(makers.values())


def test_an_opened_template_that_reads_commented_markup(tmp_path):
    pages, makers = commented_out(tmp_path)
    unrender.learn([(pages / "0.html", {"title": "Chair 0"})], pages).save(tmp_path / "t.json")
    unrender.learn([(pages / "0.html", {"maker": makers["0"]})], pages).save(other := tmp_path / "other.json")
    with running(pages, tmp_path / "t.json") as client:
        assert column(do(client, "open", name=other.name, content=encoded(other.read_text("utf-8"))), "maker") == makers
        assert makers["0"] in client.get("pages/0/").text
        do(client, "undo")
        assert makers["0"] not in client.get("pages/0/").text
        assert column(do(client, "add", name="maker", value=makers["0"]), "maker") == makers


def test_a_bad_edit_gets_a_message_and_changes_nothing(teas):
    do(teas, "add", name="title", value="First Light Darjeeling")
    before = teas.get("state/0").json()
    for action, edit, message in [
        ("add", {"name": "title", "value": "£16.00"}, "already"),
        ("add", {"name": " ", "value": "£16.00"}, "needs a name"),
        ("add", {"name": "x", "value": "Coffee"}, "not on the page"),
        ("correct", {"path": ["gone"], "value": "£16.00"}, "no field"),
        ("column", {"path": ["title"], "item": 9, "name": "x"}, "no item"),
        ("find", {"name": "horsepower"}, "click its value"),
        ("find", {"name": "price, title"}, "already"),
        ("find", {"name": ","}, "no field is asked for"),
        ("rename", {"path": []}, "path"),
        ("open", {"name": "x.json", "content": encoded("{}")}, "x.json: not a template"),
    ]:
        answer = send(teas, action, **edit)
        assert (answer.status_code, message in answer.text) == (400, True), answer.text
        assert "/pages/" not in answer.text  # a page is named as in the table
    assert teas.get("state/0").json() == before


def test_only_the_studios_own_page_is_answered(teas):
    assert teas.base_url.host == "127.0.0.1"
    assert teas.get("", headers={"Host": f"localhost:{teas.base_url.port}"}).status_code == 200
    assert teas.get("state/0", headers={"Host": f"shop.example:{teas.base_url.port}"}).status_code == 403
    for origin in "null", "http://shop.example", "http://127.0.0.1":
        assert teas.post("do/accept-all", json={}, headers={"Origin": origin}).status_code == 403
    assert teas.get(teas.base_url.copy_with(path="/state/0")).status_code == 403


def test_no_file_is_served_but_the_pages_own_styles_and_pictures(teas, tmp_path):
    (tmp_path / "private.css").write_text("private")
    (tmp_path / "pages/notes.txt").write_text("private")
    (tmp_path / "pages/link.css").symlink_to(tmp_path / "private.css")
    assert teas.get("pages/0/assets/shop.css").status_code == 200
    for inner in (
        "%2e%2e/private.css",
        f"{tmp_path}/private.css",
        "link.css",
        "notes.txt",
        "silver-heron.html",
        "%00.css",
    ):
        assert teas.get(f"pages/0/{inner}").status_code == 404, inner
    assert teas.get("%2e%2e/server.py").status_code == 404


_TAGS = "svg math mtext mglyph table form style noscript title textarea xmp select template a desc p"
_PIECES = [
    *(f"<{slash}{tag}>" for tag in _TAGS.split() for slash in ("", "/")),
    *("<!--", "-->", '<i title="', '">', "<script>x</script>", "<img src=//far.example onerror=x>"),
    *("<link rel=preconnect href=//far.example>", "<iframe src=//far.example>", "<a href=//far.example>"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(_PIECES), min_size=1, max_size=12))
def test_no_tangle_of_markup_leaves_a_remote_address_in_a_shown_page(pieces):
    page = unrender.Page("".join(pieces))
    tree = parse(sandbox.shown(page, sandbox.Folder(page, []), "/files/"))
    assert not tree.select('script, iframe, [onerror], [href*="far."], [src*="far."]')


def test_the_command_prints_its_address_and_names_its_files_after_the_pages(tmp_path):
    command = [sys.executable, "-m", "unrender", "studio", str(TEAS), "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            with httpx2.Client(base_url=process.stderr.readline().split()[-1], trust_env=False, timeout=60) as client:
                do(client, "accept-all")
                command = ["studio", str(TEAS), "--port", str(client.base_url.port), "-o"]
                taken = CliRunner().invoke(main, [*command, str(tmp_path / "other.json")])
                twice = CliRunner().invoke(main, [*command, str(tmp_path / "teas-pages.json")])
        finally:
            process.terminate()
    assert [path.name for path in tmp_path.glob("*.json")] == ["teas-pages.studio.json"]
    if sys.platform != "win32":
        assert (twice.exit_code, "another studio" in twice.stderr) == (2, True)
    assert (taken.exit_code, "choose another" in taken.stderr) == (2, True)


@pytest.mark.parametrize(("file", "message"), [("t.json", "not a template"), ("t.studio.json", "move this file away")])
def test_a_file_of_another_kind_is_left_alone(tmp_path, file, message):
    (tmp_path / file).write_text("[1]")
    result = CliRunner().invoke(main, ["studio", str(TEAS), "-o", str(tmp_path / "t.json"), "--no-browser"])
    assert (result.exit_code, message in result.stderr, (tmp_path / file).read_text()) == (2, True, "[1]")
