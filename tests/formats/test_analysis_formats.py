import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from unrender.cli import main
from unrender.errors import OutputError
from unrender.formats import ResultWriter

RECORDS = [
    {
        "_page": "a",
        "name": "=1+1",
        "price": "100円",
        "spec": {"weight": "1.5kg"},
        "day": "令和3年10月13日",
        "sold": "yes",
    },
    {"_page": "b", "name": "<r>&</r>", "price": "200円", "spec": {"weight": "2kg"}, "day": None, "sold": "no"},
    {
        "_page": "c",
        "name": None,
        "price": "応相談",
        "NAME": 'x"',
        "ISBN": "0307454541",
        "tags": ["p", "q"],
        "_fits": False,
    },
]
COLUMNS = {
    "_page": ("VARCHAR", ["a", "b", "c"]),
    "name": ("VARCHAR", ["=1+1", "<r>&</r>", None]),
    "price": ("BIGINT", [100, 200, None]),
    "price_unit": ("VARCHAR", ["JPY", "JPY", None]),
    "price_text": ("VARCHAR", [None, None, "応相談"]),
    "spec.weight": ("DOUBLE", [1.5, 2, None]),
    "spec.weight_unit": ("VARCHAR", ["kg", "kg", None]),
    "day": ("DATE", [date(2021, 10, 13), None, None]),
    "sold": ("BOOLEAN", [True, False, None]),
    "NAME_": ("VARCHAR", [None, None, 'x"']),
    "ISBN": ("VARCHAR", [None, None, "0307454541"]),
    "tags": ("VARCHAR[]", [None, None, ["p", "q"]]),
    "_fits": ("BOOLEAN", [True, True, False]),
}
CELLS = {name: cells for name, (_, cells) in COLUMNS.items()}


def written(path, records=RECORDS, typed=True):
    replace(ResultWriter.of(str(path)), typed=typed).write(iter(records))
    return str(path)


def by_column(names, rows):
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


@pytest.mark.parametrize("name", ["it's.parquet", "it's.duckdb"])
def test_parquet_and_duckdb(tmp_path, name):
    duckdb = pytest.importorskip("duckdb", reason="these formats need the extra `query`")
    written(tmp_path / name, [])
    path = written(tmp_path / name)
    database = duckdb.connect(path if name.endswith("duckdb") else ":memory:")
    table = database.table("records") if name.endswith("duckdb") else database.read_parquet(path)
    assert dict(zip(table.columns, map(str, table.types), strict=True)) == {k: v[0] for k, v in COLUMNS.items()}
    assert by_column(table.columns, table.fetchall()) == CELLS
    database.close()
    assert [*tmp_path.iterdir()] == [Path(path)]


def test_sqlite(tmp_path):
    with closing(sqlite3.connect(written(tmp_path / "out.sqlite"))) as database:
        types = dict(database.execute("select name, type from pragma_table_info('records')"))
        found = by_column(types, database.execute("select * from records"))
    assert found == CELLS | {"day": ["2021-10-13", None, None], "tags": [None, None, '["p","q"]']}
    assert [types[name] for name in ("ISBN", "price", "spec.weight", "day")] == ["TEXT", "INTEGER", "REAL", "DATE"]


def test_xlsx(tmp_path):
    sheet = openpyxl.load_workbook(written(tmp_path / "out.xlsx"))["records"]
    names, *rows = sheet.values
    expected = CELLS | {"day": [datetime(2021, 10, 13), None, None], "tags": [None, None, "p; q"]}
    assert by_column(names, rows) == expected
    assert sheet["B2"].data_type == "s"


def test_xlsx_refuses_to_cut_a_text_short(tmp_path):
    with pytest.raises(OutputError, match='"text" in row 1 has 40,000 characters'):
        written(tmp_path / "out.xlsx", [{"text": "x" * 40_000}])
    assert not [*tmp_path.iterdir()]


def test_text_is_the_default(tmp_path):
    with closing(sqlite3.connect(written(tmp_path / "out.db", typed=False))) as database:
        assert database.execute("select price from records").fetchall() == [("100円",), ("200円",), ("応相談",)]


def test_typed_on_the_command_line():
    shop = Path(__file__).parents[2] / "examples" / "shops" / "aoba"
    result = CliRunner().invoke(main, ["discover", str(shop), "--typed", "--jobs", "1"])
    rows = [*map(json.loads, result.stdout.splitlines())]
    assert [row["価格"] for row in rows] == [89800, 158000, 118000, 248000, 200000, None]
    assert rows[-1]["価格_text"] == "オープン価格"


def opened(path):
    connect = sqlite3.connect if path.suffix == ".db" else pytest.importorskip("duckdb").connect
    return closing(connect(str(path)))


@pytest.fixture(params=["mine.db", "mine.duckdb"])
def users_database(request, tmp_path):
    with opened(path := tmp_path / request.param) as database:
        for statement in (
            "create table customers as select 'Ines' as name",
            "create table records as select 'old' as name",
            "create unique index by_name on records (name)",
            "create view names as select name from records",
        ):
            database.execute(statement)
        database.commit()
    return path


def names_in(path):
    with opened(path) as database:
        return [database.execute(f"select name from {table}").fetchall() for table in ("customers", "names")]


def test_a_database_keeps_all_but_its_records(users_database):
    ResultWriter.of(str(users_database)).write([{"name": "new", "price": "5"}])
    assert names_in(users_database) == [[("Ines",)], [("new",)]]


def test_records_that_a_database_refuses_change_nothing(users_database):
    ResultWriter.of(str(users_database)).write([{"name": "old"}])
    with pytest.raises(OutputError, match=r"(?i)unique|duplicate"):
        ResultWriter.of(str(users_database)).write([{"name": "twin"}, {"name": "twin"}])
    assert names_in(users_database) == [[("Ines",)], [("old",)]]


@pytest.mark.parametrize("name", ["notes.db", "notes.duckdb"])
def test_a_file_that_is_no_database_is_left_alone(tmp_path, name):
    (path := tmp_path / name).write_text("my notes")
    with pytest.raises(OutputError, match=name):
        ResultWriter.of(str(path)).write([{"name": "new"}])
    assert path.read_text() == "my notes"
