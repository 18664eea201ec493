"""convert, learn, extract and discover, as a user calls them."""

import csv
import io
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import unrender
from unrender.cli import main

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "unrender"]
CONVERT = ["convert", "pages/1.html", "1.xml", "pages"]
TITLES = [
    "Tide Tables for Landlubbers",
    "A Field Guide to Lost Gloves",
    "The Slow Kettle",
    "Maps of Places That Moved",
    "Night Buses",
    "Moss: An Apology",
]


@pytest.fixture(autouse=True)
def books(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/books", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_an_xml_example_gives_xml_in_its_shape_and_a_summary():
    result = run(*CONVERT)
    books = ElementTree.fromstring(result.stdout_bytes)
    assert [book.findtext("title") for book in books] == TITLES
    assert [author.text for author in books[1].iter("author")] == ["Ines Barrow", "Tobias Wren"]
    assert books[2].find("publisher").text is None
    assert "_list" not in result.stdout
    assert "6 pages written" in result.stderr
    assert "publisher 5/6 83%" in " ".join(result.stderr.split())


def test_a_json_example_gives_json_lines():
    assert lines(run("convert", "pages/1.html", "1.json", "pages").stdout)[4] == {
        "_page": str(Path("pages/5.html")),
        "title": "Night Buses",
        "authors": ["Odile Marchetti", "Sam Okonedo-Vale"],
        "price": "14.75",
        "publisher": "Lantern House",
        "pages": None,
        "tags": ["fiction", "short stories"],
    }


def test_fields_as_options():
    fields = ["-f", f"title={TITLES[0]}", "-f", "tag=sea", "-f", "tag=reference", "-f", "by[]=Maren Oakhill"]
    record = lines(run("convert", "pages/1.html", "pages", *fields).stdout)[2]
    assert (record["title"], record["tag"], record["by"]) == (TITLES[2], ["cookery"], ["Priya Aldous"])


@pytest.mark.parametrize("method", ["rules", "cascade"])
def test_the_japanese_series(method):
    staff = ROOT / "examples/staff"
    run("convert", f"{staff}/pages/aoba.html", f"{staff}/aoba.xml", f"{staff}/pages", "-o", "o.csv", "--method", method)
    rows = list(csv.DictReader(io.StringIO(Path("o.csv").read_text("utf-8-sig"))))
    assert [row["氏名"] for row in rows] == ["青葉 千尋", "星川 遼", "桐野 真帆", "髙峰 宗一", "雪村 葵"]
    assert (rows[2]["学位"], rows[2]["研究.専門分野"]) == ("", "都市計画、景観設計")


def test_learn_then_extract_is_convert():
    converted = run(*CONVERT, "--save", "saved.json").stdout
    run("learn", "-e", "pages/1.html", "1.xml", "pages", "-o", "learned.json")
    assert Path("learned.json").read_bytes() == Path("saved.json").read_bytes()
    assert run("extract", "learned.json", "pages", "--format", "xml").stdout == converted
    template = pickle.loads(pickle.dumps(unrender.load("learned.json")))
    assert list(template.extract_all("pages")) == lines(run("extract", "learned.json", "pages").stdout)


def test_discover_saves_a_template_that_extract_takes():
    found = run("discover", "pages", "--save", "t.json").stdout
    assert lines(found)[0]["Publisher"] == "Saltmarsh Press"
    assert TITLES[0] in found
    assert run("extract", "t.json", "pages").stdout == found
    assert TITLES[0] not in run("discover", "pages", "--labelled-only").stdout


@pytest.fixture
def site():
    """The books on a loopback server. Each links to the next."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    for page in Path("pages").iterdir():
        page.write_text(re.sub(r' href="/[^"]*"', "", page.read_text("utf-8")), "utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=Path("pages").resolve())) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_convert_crawls_from_the_example(site):
    records = lines(run("convert", f"{site}/1.html", "1.json", "--crawl", "--delay", "0").stdout)
    assert [(record["_page"], record["title"]) for record in records] == [
        (f"{site}/{number}.html", title) for number, title in enumerate(TITLES, 1)
    ]


def test_discover_crawls_from_one_url(site):
    years = [record["Year"] for record in lines(run("discover", f"{site}/1.html", "--delay", "0").stdout)]
    assert years == ["2019", "2021", "2017", "2023", "2020", "2024"]


def test_explain_goes_on_past_an_address_that_gives_no_page(serve):
    run("learn", "pages/1.html", "1.json", "pages", "-o", "t.json")
    result = run("explain", "t.json", serve({}).url + "/gone", "pages/2.html", "--json", status=1)
    assert "404" in result.stderr
    assert json.loads(result.stdout)["fields"]["title"]["value"] == TITLES[1]


def test_a_page_on_stdin():
    result = run("convert", "pages/1.html", "1.json", "-", input=Path("pages/3.html").read_bytes())
    assert [(record["_page"], record["title"]) for record in lines(result.stdout)] == [("<stdin>", TITLES[2])]


def test_a_folder_gets_a_file_a_page():
    run(*CONVERT, "-o", "out/")
    assert sorted(os.listdir("out")) == [f"{n}.xml" for n in range(1, 7)]  # noqa: PTH208
    assert ElementTree.parse("out/3.xml").findtext("title") == TITLES[2]


def test_bad_pages_are_named_and_the_others_written():
    Path("pages/empty.html").touch()
    Path("pages/photo.html").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0")
    with Path("pages/vast.html").open("wb") as file:
        file.truncate(65 * 2**20)
    result = run(*CONVERT, "gone.html", "-o", "out.json", status=1)
    assert [record["title"] for record in json.loads(Path("out.json").read_bytes())] == TITLES
    for message in "empty.html: the page is empty", "photo.html: this is a binary", "limit of 64 MB", "gone.html: No":
        assert message in result.stderr


def test_a_page_that_does_not_fit_is_marked():
    run(*CONVERT, "--save", "t.json")
    Path("pages/9.html").write_text("<title>Not found</title><div>Nothing is here.</div>")
    result = run("extract", "t.json", "pages", status=1)
    assert [record.get("_fits") for record in lines(result.stdout)] == [None] * 6 + [False]
    assert "9.html does not fit" in result.stderr


def test_with_no_page_an_earlier_output_stays():
    run(*CONVERT, "--save", "t.json", "-o", "out.xml")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    assert "typo: No such file" in run("extract", "t.json", "typo", "-o", "out.xml", status=2).stderr
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before
    assert not run("extract", "t.json", "typo", "--format", "xml", status=2).stdout


@pytest.mark.parametrize(
    "arguments",
    [
        [*CONVERT, "-o", "1.xml"],
        [*CONVERT, "-o", "pages/../1.xml"],
        [*CONVERT, "-o", "."],
        [*CONVERT, "-o", "pages/2.html", "--format", "xml"],
        [*CONVERT, "--save", "pages/2.html"],
        ["convert", "pages/1.html", "1.json", "pages/*", "-o", "pages/2.html", "--format", "csv"],
        ["learn", "-e", "pages/1.html", "1.json", "-o", "1.json"],
        ["extract", "1.json", "pages", "-o", "1.json"],
    ],
)
def test_an_input_is_never_overwritten(arguments):
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert "one of the inputs" in run(*arguments, status=2).stderr
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["convert", "pages/1.html", "pages", "-f", "title=Tide Table for Landlubers"], TITLES[0]),
        (["convert", "pages/1.html", "pages", "-f", "title"], "name=value"),
        (["convert", "1.xml", "pages/1.html", "pages"], "the example page first"),
        (["convert", "pages/1.html", "pages", "1.xml"], "the example page first"),
        (["convert", "pages/1.html", "pages/2.html", "pages"], "this is a page"),
        (["convert", "pages/1.html", "pages", "pages/2.html"], "is a folder"),
        (["extract", "pages", "1.json"], "give the template"),
        (["explain", "pages/1.html", "1.json"], "give the template"),
        (["extrct"], "Did you mean 'extract'?"),
        (["convert", "pages", "1.xml", "pages"], "one page is wanted"),
        (["convert", "pages/1.html", "1.xml"], "the pages to convert"),
        (["convert", "pages/1.html", "none.xml", "pages"], "none.xml: No such file"),
        ([*CONVERT, "-o", "out.txt"], "--format"),
        ([*CONVERT, "-o", "1.json/out.csv"], "cannot write"),
        ([*CONVERT, "-o", "out.json", "--save", "out.json"], "a file each"),
        ([*CONVERT, "--resume"], "-o"),
        ([*CONVERT, "--render"], "add --crawl"),
        (["learn", "pages", "-o", "t.json"], "give an example"),
        (["extract", "1.json", "pages"], "not a template"),
    ],
)
def test_mistakes_get_a_message(arguments, message):
    assert message in run(*arguments, status=2).stderr


def test_learn_takes_the_example_as_convert_does():
    run("learn", "pages/1.html", "1.json", "pages", "-o", "plain.json")
    run("learn", "-e", "pages/1.html", "1.json", "pages", "-o", "option.json")
    assert Path("plain.json").read_text("utf-8") == Path("option.json").read_text("utf-8")


def test_a_field_option_adds_to_a_record_file():
    records = lines(run(*CONVERT, "-f", "year=2019", "--format", "jsonl").stdout)
    assert [record["title"] for record in records] == TITLES
    assert records[1]["year"] == "2021"


def test_a_missing_extra_is_named_before_the_run(monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert "unrender[query]" in run(*CONVERT, "-o", "out.parquet", status=2).stderr
    assert not list(Path().glob("out*"))


def test_export_writes_a_file():
    run(*CONVERT, "--save", "t.json")
    run("export", "t.json", "--format", "xsd", "-o", "t.xsd")
    assert Path("t.xsd").read_text("utf-8") == run("export", "t.json", "--format", "xsd").stdout
    run("export", "t.json", "-o", "t.json", status=2)


def test_xml_output_can_be_queried():
    pytest.importorskip("duckdb")
    run(*CONVERT, "-o", "out.xml")
    found = lines(run("query", "out.xml", "-w", "author contains wren and price = 18").stdout)
    assert [(row["title"], row["author"]) for row in found] == [(TITLES[1], ["Ines Barrow", "Tobias Wren"])]


def test_output_is_utf8_on_any_console():
    Path("pages/髙.html").touch()
    done = subprocess.run(
        [*COMMAND, "convert", "pages/1.html", "pages", "-f", "price=£12.50"],
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert "£9.99" in done.stdout.decode()
    assert "髙.html" in done.stderr.decode()


def test_help_loads_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"turbohtml", "rich", "w3lib", "httpx2", "duckdb", "msgspec", "rapidfuzz"}


def test_every_command_is_in_the_manual():
    manual = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    assert [name for name in main.list_commands(None) if f"unrender {name}" not in manual] == []
