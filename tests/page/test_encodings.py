"""A series is read in its one encoding, and a reading that may be wrong is said once."""

import json
import warnings
from pathlib import Path

import httpx2
import pytest
from click.testing import CliRunner
from markup import page, rows

import unrender
from unrender.cli import main

pytestmark = pytest.mark.filterwarnings("error::unrender.DataWarning")

PROSE = "私たちは昔ながらの作り方を守って、毎日ていねいに品物を作っています。"


def shop(maker, charset=None, note=""):
    return page(rows(("Maker", maker), ("Note", note), name="th"), f'<meta charset="{charset}">' if charset else "")


@pytest.fixture(scope="module")
def template():
    return unrender.learn([(shop("Alder"), {"maker": "Alder"})], [shop("Birch")])


def run(*arguments):
    with warnings.catch_warnings(action="default"):
        return CliRunner().invoke(main, arguments)


def saved(folder, pages):
    for number, html in enumerate(pages):
        (folder / f"{number}.html").write_bytes(html)
    return str(folder)


@pytest.mark.parametrize(
    ("encoding", "declared", "makers"),
    [
        ("cp1252", None, ["£5 Works", "£7 Works", "Inès"]),
        ("cp1250", None, ["Łuk", "Łan", "Żak"]),
        ("cp1251", "iso-8859-1", ["Ива", "Дуб", "Ель"]),
        ("iso8859-2", "windows-1250", ["Šárka", "Žofie", "Ťapka"]),
        ("cp932", "utf-8", ["山田", "川上", "森"]),
        ("euc_jp", "Shift_JIS", ["山田", "川上", "森"]),
    ],
)
def test_the_example_shows_the_encoding_and_the_template_keeps_it(tmp_path, encoding, declared, makers):
    pages = [shop(maker, declared).encode(encoding) for maker in makers]
    unrender.learn([(pages[0], {"maker": makers[0]})], pages[:2]).save(tmp_path / "t.json")
    learned = unrender.load(tmp_path / "t.json")
    assert [learned.extract(html)["maker"] for html in pages] == makers
    assert [record["maker"] for record in learned.extract_all(pages)] == makers
    assert learned.explain(pages[2]).record == {"maker": makers[2]}
    assert learned.extract(shop("Zoë 森").encode()) == {"maker": "Zoë 森"}


def test_the_other_pages_show_the_encoding_of_one_that_says_little():
    pages = [shop("Alder", note=PROSE).encode("cp932"), shop("Birch", note=PROSE[::-1]).encode("cp932")]
    learned = unrender.learn([(pages[0], {"maker": "Alder"})], pages)
    assert learned.extract(shop("ｱ").encode("cp932")) == {"maker": "ｱ"}


@pytest.mark.parametrize("maker", ["£5", "£\xa05 © 20°C", "naïve", "東京"])
def test_a_guess_from_little_is_the_likeliest_and_is_said(template, maker):
    with pytest.warns(unrender.DataWarning, match="guessed from few bytes"):
        found = template.extract(shop(maker).encode("cp932" if maker == "東京" else "cp1252"))
    assert found == {"maker": maker.replace("\xa0", " ")}


@pytest.mark.parametrize(("encoding", "declared"), [("utf-8", None), ("utf-8", "latin1"), ("cp932", "Shift_JIS")])
def test_a_stray_byte_harms_only_itself(template, encoding, declared):
    html = shop("山田", declared).encode(encoding).replace(b"Terms", b"\xff Terms")
    with pytest.warns(unrender.DataWarning, match="were replaced"):
        assert template.extract(html) == {"maker": "山田"}


@pytest.mark.parametrize("declared", ["utf-8", "iso-8859-1", "EUC-JP"])
def test_a_declaration_that_the_bytes_belie_is_ignored(template, declared):
    assert template.extract(shop("山田", declared, PROSE).encode("cp932")) == {"maker": "山田"}


@pytest.mark.parametrize(("encoding", "maker"), [("euc_jp", PROSE), ("cp1251", "Мебельная фабрика на берегу реки")])
def test_another_script_is_not_western_whatever_the_server_says(template, encoding, maker):
    served = unrender.Page(shop(maker).encode(encoding), content_type="text/html; charset=iso-8859-1")
    with warnings.catch_warnings(action="ignore", category=unrender.DataWarning):
        assert template.extract(served) == {"maker": maker}


def test_several_bad_bytes_do_not_overrule_a_declaration(template):
    html = shop("山田", "Shift_JIS", PROSE).encode("cp932").replace(b"Terms", b"\xff \xff \xff")
    with pytest.warns(unrender.DataWarning, match="were replaced"):
        assert template.extract(html) == {"maker": "山田"}


def test_a_stray_byte_on_one_page_does_not_mislead_the_series():
    pages = [shop(maker, note=PROSE).encode("cp932") for maker in ("Alder", "森", "山田")]
    pages[2] = pages[2].replace(b"Terms", b"\xff")
    learned = unrender.learn([(pages[0], {"maker": "Alder"})], pages)
    with pytest.warns(unrender.DataWarning, match="were replaced"):
        assert [learned.extract(html)["maker"] for html in pages] == ["Alder", "森", "山田"]


def test_a_guess_that_a_stray_byte_may_have_misled_is_said(template):
    with pytest.warns(unrender.DataWarning, match="was guessed"):
        template.extract(shop("山田", note=PROSE).encode("cp932").replace(b"Terms", b"\x81<b>"))


def test_the_page_is_believed_where_its_header_is_wrong(template):
    html = shop("Łuk", "windows-1250").encode("cp1250")
    assert template.extract(unrender.Page(html, content_type="text/html; charset=utf-8")) == {"maker": "Łuk"}


def test_a_run_says_it_once_and_the_option_settles_it(tmp_path):
    folder = saved(tmp_path, [shop(f"£{n} Works", note=f"No. {n}").encode("cp1252") for n in range(4)])
    guessed, told = run("discover", folder), run("discover", folder, "--encoding", "cp1250")
    assert (guessed.stderr.count("--encoding"), told.stderr.count("Warning")) == (1, 0)
    assert [json.loads(result.stdout.splitlines()[3])["Maker"] for result in (guessed, told)] == [
        "£3 Works",
        "Ł3 Works",
    ]


def test_extract_says_it_once(template, tmp_path):
    folder = saved(tmp_path, [shop("Zoë").encode("cp850")] * 3)
    template.save(path := str(tmp_path / "t.json"))
    assert run("extract", path, folder).stderr.count("Warning") == 1
    assert run("extract", path, folder, "--encoding", "cp850").stdout.count("Zoë") == 3


@pytest.mark.parametrize("label", ["klingon", "rot13", ""])
def test_an_unknown_encoding_is_refused(label):
    result = run("discover", str(Path(__file__).parent), "--encoding", label)
    assert (result.exit_code, "is no encoding" in result.stderr) == (2, True)


def test_a_responses_own_encoding_counts_if_its_user_set_it(template):
    def response(html, content_type):
        request = httpx2.Request("GET", "https://shop.example/")
        return httpx2.Response(200, content=html, headers={"Content-Type": content_type}, request=request)

    corrected = response(shop("Ива").encode("cp1251"), "text/html; charset=iso-8859-1")
    corrected.encoding = "cp1251"
    by_default = response(shop("Ива", "windows-1251").encode("cp1251"), "text/html")
    by_default.encoding = "ISO-8859-1"  # as requests has it
    assert template.extract(corrected) == template.extract(by_default) == {"maker": "Ива"}
