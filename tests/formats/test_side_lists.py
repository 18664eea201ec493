"""A list beside a page's subject is one cell of a table, and stays records in JSON and XML."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from click.testing import CliRunner
from markup import page

from unrender.cli import main
from unrender.formats import ResultWriter

CLUBS = [
    [{"name": 'The "Oars"; 漕', "members": "12"}, {"name": "=Sails", "members": "7"}],
    [],
    [{"name": "Knots", "members": "31"}],
]


def value(css):
    return {"kind": "value", "rules": [{"find": [{"css": css}]}]}


def records(css, fields, **more):
    return {"kind": "records", "units": [{"find": [{"css": css}]}], "fields": fields, **more}


SIDE_LIST = records("li", {"name": value("b"), "members": value("i")}, side=True)


def save_template(**fields):
    Path("t.json").write_text(json.dumps({"unrender": 1, "fields": {"title": value("h1"), **fields}}))


def run(*arguments, status=0):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pages").mkdir()
    for number, clubs in enumerate(CLUBS):
        items = "".join(f"<li><b>{club['name']}</b> <i>{club['members']}</i></li>" for club in clubs)
        body = (
            f"<h1>Boat {number}</h1><section><h2>North</h2><ul>{items}</ul></section><section><h2>South</h2></section>"
        )
        Path(f"pages/{number}.html").write_text(page(body), "utf-8")
    save_template(clubs=SIDE_LIST)


def column(name, path):
    if path.endswith(".csv"):
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            return [row[name] or None for row in csv.DictReader(file)]
    if path.endswith(".xlsx"):
        columns = {cells[0]: cells[1:] for cells in openpyxl.load_workbook(path).active.iter_cols(values_only=True)}
        return list(columns[name])
    connect = sqlite3.connect if path.endswith(".db") else pytest.importorskip("duckdb").connect
    database, table = (":memory:", f"'{path}'") if path.endswith(".parquet") else (path, "records")
    with closing(connect(database)) as connection:
        return [cell for (cell,) in connection.execute(f'SELECT "{name}" FROM {table}').fetchall()]


def lists_in(name, path):
    return [json.loads(cell) if cell else [] for cell in column(name, path)]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "db", "duckdb", "parquet"])
def test_a_page_stays_one_row(ending):
    if ending in ("duckdb", "parquet"):
        pytest.importorskip("duckdb")
    run("extract", "t.json", "pages", "-o", f"out.{ending}")
    assert column("title", f"out.{ending}") == ["Boat 0", "Boat 1", "Boat 2"]
    assert lists_in("clubs", f"out.{ending}") == CLUBS


def test_json_and_xml_keep_the_records():
    assert [json.loads(line)["clubs"] for line in run("extract", "t.json", "pages").stdout.splitlines()] == CLUBS
    document = ElementTree.fromstring(run("extract", "t.json", "pages", "--format", "xml").stdout)
    assert [members.text for members in document.findall("record/clubs/members")] == ["12", "7", "31"]


def test_the_cell_holds_typed_values():
    run("extract", "t.json", "pages", "--typed", "-o", "out.csv")
    assert lists_in("clubs", "out.csv")[2] == [{"name": "Knots", "members": 31}]


def test_a_side_list_in_a_group():
    save_template(more={"kind": "group", "fields": {"clubs": SIDE_LIST}})
    run("extract", "t.json", "pages", "-o", "out.csv")
    assert lists_in("more.clubs", "out.csv") == CLUBS


def test_another_list_still_gives_rows():
    save_template(shores=records("section", {"name": value("h2"), "clubs": SIDE_LIST}))
    run("extract", "t.json", "pages", "-o", "out.csv")
    assert column("shores.name", "out.csv") == ["North", "South"] * 3
    assert lists_in("shores.clubs", "out.csv") == [CLUBS[0], [], [], [], CLUBS[2], []]


def test_a_resumed_run_writes_the_same(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(ResultWriter, "write", interrupt)
        run("extract", "t.json", "pages", "-o", "out.csv", status=130)
    Path("pages/0.html").write_text(page("<h1>Changed since</h1>"))
    run("extract", "t.json", "pages", "-o", "out.csv", "--resume")
    assert lists_in("clubs", "out.csv") == CLUBS


def test_the_table_serves_as_true_records():
    run("extract", "t.json", "pages", "-o", "out.csv")
    truth = Path("out.csv")
    truth.write_bytes(truth.read_bytes().replace(b"Knots", b"Ropes"))
    report = run("check", "t.json", "pages", "--truth", "out.csv").output
    assert "Ropes" in report
    assert "not scored" not in report
    truth.write_bytes(truth.read_bytes().replace(b"}]", b"}"))
    assert "must be a JSON list" in run("check", "t.json", "pages", "--truth", "out.csv", status=2).stderr
