import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import unrender
from unrender.cli import main
from unrender.errors import QueryError

pytest.importorskip("duckdb", reason="queries need the extra `query`")

RECORDS = [
    {"_page": "a", "商品名": "ひばりのデスクトップパソコン", "価格": "89,800円"},
    {"_page": "b", "商品名": "つばめのノートパソコン", "価格": "248,000円"},
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
TABLE = '_page,商品名,価格\na,ひばりのデスクトップパソコン,"89,800円"\nb,つばめのノートパソコン,"248,000円"\n'
BARE = TABLE.replace(',"', ";").replace('"', "").replace(",商", ";商").replace(",価", ";価")
BARE = BARE.replace("a,", "a;").replace("b,", "b;")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("shop.jsonl", LINES),
        ("shop[1].jsonl", "\n" + LINES.replace("\n", "\r\n\r\n")),
        ("shop.json", json.dumps(RECORDS, ensure_ascii=False, indent=2)),
        ("shop.json", LINES),
        ("shop.csv", TABLE),
        ("SHOP.CSV", "価格表;;\r\n;;\r\n" + BARE.replace("\n", "\r\n") + ";;\r\n"),
        ("shop.txt", BARE.replace(";", "\t")),
    ],
    ids=range(7),
)
def test_files_as_people_save_them(tmp_path, name, text, encoding):
    path = tmp_path / name
    path.write_bytes(text.encode(encoding))
    assert unrender.query(path, "価格 < 10万円") == [{"_site": path.stem, **RECORDS[0]}]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("x.jsonl", LINES + '{"a": \n', "x.jsonl, line 3"),
        ("x.jsonl", LINES * 1000 + '{"a": \n', "x.jsonl, line 2001"),
        ("x.jsonl", LINES + "[1]\n", "x.jsonl, line 3"),
        ("x.json", "[1]", "x.json: item 1 is not a record"),
        ("x.json", '[{"a": 1}', "x.json: "),
        ("x.json", '{"a":' * 5000 + "1" + "}" * 5000, r"x\.json, line 1|x: a record is nested"),
        ("x.csv", "a,b\n1,2\n1,2\n1,2,3\n", "x.csv: row 3 has more cells"),
        ("x.html", "<html></html>", "must be JSON Lines, JSON, CSV"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(QueryError, match=message):
        unrender.query(tmp_path / name, "価格 < 10万円")


@pytest.fixture
def shops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jsonl").write_text(LINES, encoding="utf-8")
    (tmp_path / "b.csv").write_text("Name,Our Price,Spec.Weight,_fits\n[b]\x1bx,500円,'-1kg,false\n", encoding="utf-8")
    return tmp_path


def run(*arguments, **options):
    return CliRunner().invoke(main, ["query", *arguments], **options)


def test_a_pipe_gets_json_lines_and_stderr_the_mapping(shops):
    result = run("a.jsonl", "b.*", "-w", "price < 10万円", "--sort", "price", "--typed", "--save-fields", "f.json")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["_site"], first["price"], first["Weight"], first["_fits"]) == ("b", 500, -1, False)
    assert (second["_site"], second["_page"], second["price"], second["price_unit"]) == ("a", "a", 89800, "JPY")
    assert "price  a: 価格\n         b: Our Price" in result.stderr
    assert json.loads((shops / "f.json").read_bytes())["商品名"] == {"a": "商品名", "b": "Name"}


def test_stdin():
    assert json.loads(run("-", "-w", "price > 10万円", input=LINES.encode()).stdout)["_page"] == "b"


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_table(shops):
    reader, terminal = os.openpty()
    command = [sys.executable, "-c", "from unrender.cli import main; main()", "query", "a.jsonl", "b.csv"]
    subprocess.run(command, stdout=terminal, check=True, env=os.environ | {"COLUMNS": "120", "PYTHONUTF8": "1"})
    shown = os.read(reader, 9999).decode()
    os.close(reader), os.close(terminal)
    assert "{" not in shown
    assert "248,000円" in shown
    assert "[b]x" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.jsonl"], "missing.jsonl: No such file"),
        (["a.jsonl", "-o", "a.jsonl"], "one of the inputs"),
        (["a.jsonl", "--sql", "from records", "--limit", "1"], "do not go with SQL"),
    ],
)
def test_refusals(shops, arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert (shops / "a.jsonl").read_text(encoding="utf-8") == LINES


def test_without_duckdb_the_extra_is_named(shops, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert 'pip install "unrender[query]"' in run("a.jsonl").stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("price\n1,50\n2,75\n3\n", [{"price": "1,50"}, {"price": "2,75"}, {"price": "3"}]),
        ("price\n€1.299,00\n€2,75\n", [{"price": "€1.299,00"}, {"price": "€2,75"}]),
        ("Prices, March\nname;price\nOak;1,50\n", [{"name": "Oak", "price": "1,50"}]),
        ("Prices\n\nprice\n1,50\n", [{"price": "1,50"}]),
        ("Prices\n,price\nOak,5\n", [{"_": "Oak", "price": "5"}]),
        ("Prices,March,\n,,\nname,kind,price\nOak,tree,5\n", [{"name": "Oak", "kind": "tree", "price": "5"}]),
        ("Prices\nname,price\nOak,5\n", [{"name": "Oak", "price": "5"}]),
        (',name\n0,"Oak, ""old""" \n', [{"_": "0", "name": 'Oak, "old"'}]),
        ('name,size\nOak,5" wide\n', [{"name": "Oak", "size": '5" wide'}]),
    ],
)
def test_a_table_keeps_its_header_and_its_rows(tmp_path, recwarn, text, expected):
    (path := tmp_path / "x.csv").write_text(text, "utf-8")
    assert unrender.query(path) == [{"_site": "x", "_page": None, **record} for record in expected]
    assert not recwarn.list


@pytest.mark.parametrize("rest", ["Elm,ok\n", 'Elm,"ok"\nFir,fine\n'])
def test_an_unclosed_quote_is_named(tmp_path, rest):
    (path := tmp_path / "x.csv").write_text(f'name,note\nAsh,fine\nOak,"Best buy\n{rest}')
    with pytest.raises(QueryError, match=r"x\.csv, line 3: a value opens with a quote"):
        unrender.query(path)


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("name\nBarrow, Ines\nWren, Tobias\n", "Barrow"),
        ("Prices,March,\nname,kind,price\nOak,tree,5\n", "name"),
        ("Prices, March\nname,price\nOak,5\n", "Prices"),
    ],
)
def test_a_header_in_doubt_is_named(tmp_path, text, header):
    (path := tmp_path / "x.csv").write_text(text)
    with pytest.warns(unrender.DataWarning, match=f'"{header}" was taken for the header'):
        assert list(unrender.query(path)[0])[2] == header


def test_the_encoding_of_a_file_can_be_named(shops):
    (shops / "c.csv").write_bytes("name\nZoë\n".encode("cp850"))
    assert "--encoding" in run("c.csv").stderr
    assert json.loads(run("c.csv", "--encoding", "cp850").stdout)["name"] == "Zoë"


def test_blank_lines_shift_no_record(tmp_path):
    path = tmp_path / "shop.jsonl"
    path.write_bytes(b'\n{"price": "$1"}\r\n \t\r\n\n{"price": "$7"}\n  {"price": "$2"}\n\n{"price": "$9"}')
    assert [row["price"] for row in unrender.query(path, "price > $5", sort="price desc")] == ["$9", "$7"]
