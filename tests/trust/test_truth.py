"""Scoring a template against an output that a user has corrected."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from markup import page

from unrender.cli import main

WALKS = [
    ("Fen Walk", "12.50", [("Mill", ["tea", "map"]), ("Weir", ["ferry"]), ("Weir", ["ferry"])]),
    ("Ridge Way", "8.00", [("Cairn", ["view; windy"]), ("Tarn", [])]),
    ("Cliff Path", "", [("Cove", ["swim", "ice", "bus"]), ("Light", ["stairs"]), ("Arch", ["birds"])]),
]
EXAMPLE = """<walk><name>Fen Walk</name><fee unit="GBP" _fixed="unit">12.50</fee><route>
<stop><place>Mill</place><has>tea</has><has>map</has></stop><stop><place>Weir</place><has>ferry</has></stop>
</route></walk>"""


def walk(name, fee, stops):
    items = "".join(
        f'<li class="stop"><b>{place}</b>{"".join(f"<i>{each}</i>" for each in has)}</li>' for place, has in stops
    )
    cost = f'<p class="fee">{fee}</p>' * bool(fee)
    return page(f"<h1>{name}</h1>{cost}<h2>Stops</h2><ol>{items}</ol>")


def run(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(autouse=True)
def walks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, each in enumerate(WALKS):
        Path(f"site/{number}").mkdir(parents=True)
        Path(f"site/{number}/index.html").write_text(walk(*each))
    Path("walk.xml").write_text(EXAMPLE)
    run("learn", "site/0/index.html", "walk.xml", "site", "-o", "t.json")


def corrected(ending, *changes):
    path = Path(f"truth.{ending}")
    run("extract", "t.json", "site", "-o", str(path))
    text = path.read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, "utf-8")
    return str(path)


def check(truth):
    return json.loads(run("check", "t.json", "site", "--truth", truth, "--json").stdout)


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv", "xml"])
def test_every_text_format_gives_the_same_score(ending):
    report = check(corrected(ending, ("Tarn", "Pool"), ("12.50", "12.5"), ("place", "PLACE")))
    assert (report["scored"], report["accuracy"]) == (3, 21 / 22)
    assert report["differences"] == [
        {"page": str(Path("site/1/index.html")), "field": "route.stop[].place", "given": ["Tarn"], "wanted": ["Pool"]}
    ]


def test_an_emptied_cell_is_a_known_blank():
    truth = corrected("csv", ("12.50", ""), ("8.00", ""), ("_page", "_PAGE"))
    assert check(truth)["fields"]["fee"]["precision"] == 0
    assert 'fee is "8.00", but should be blank' in run("check", "t.json", "site", "--truth", truth).stdout


def test_a_record_is_not_taken_for_that_of_another_page_with_its_file_name():
    Path("one.json").write_text(json.dumps({"_page": "C:\\saved\\1\\index.html", "name": "Ridge Way"}))
    report = check("one.json")
    assert (report["scored"], report["accuracy"]) == (1, 1)


def test_names_that_cannot_be_scored_are_told():
    result = run("check", "t.json", "site", "--truth", corrected("csv", ("fee", "cost")))
    assert 'no such field: "cost"' in result.stderr
    Path("typed.json").write_text(json.dumps({"_page": "site/0/index.html", "fee": 12.5, "fee_unit": "GBP"}))
    assert "without --typed" in run("check", "t.json", "site", "--truth", "typed.json", status=2).stderr


def test_an_unreadable_page_fails_the_check():
    assert "1 more unreadable" in run("check", "t.json", "site", "gone.html", status=1).stdout


@pytest.mark.filterwarnings("default::unrender.DataWarning")
def test_true_records_without_a_page_are_named():
    Path("truth.csv").write_text(
        "Checked by,Ines,\n_page,name,note\nsite/0/index.html,Fen Walk,\nsite/9/index.html,Gone,\n"
    )
    result = run("check", "t.json", "site", "--truth", "truth.csv", "--json")
    assert "no single page matches these true records: site/9/index.html" in result.stderr
    assert (json.loads(result.stdout)["unmatched"], json.loads(result.stdout)["scored"]) == (["site/9/index.html"], 1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "command", ["check t.json site", "explain t.json", "export t.json", "extract t.json site", "-h"]
)
def test_a_full_stdout_is_an_error_like_any_other(command):
    with Path("/dev/full").open("w") as full:
        program = [sys.executable, "-m", "unrender", *command.split()]
        done = subprocess.run(program, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "Error: stdout: cannot write: No space left on device\n")


@pytest.mark.parametrize("fee", ["12,5", "1.25E+01"])
def test_a_number_may_be_saved_as_a_spreadsheet_writes_it(fee):
    Path("truth.csv").write_text(f"_page;fee\nsite/0/index.html;{fee}\n")
    assert json.loads(run("check", "t.json", "site", "--truth", "truth.csv", "--json").stdout)["accuracy"] == 1
