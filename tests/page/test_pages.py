"""What a page may be, and in which encodings."""

import httpx2
import pytest
from markup import page, rows

import unrender

NAME = "㈱髙野商店①"
EUC = b"\xad\xea\xfc\xe2" + "野商店".encode("euc_jp") + b"\xad\xa1"  # Python's codec lacks the vendor characters
PROSE = "私たちは昔ながらの作り方を守って、毎日ていねいに品物を作っています。"


def company(name, charset=None):
    return page(rows(("会社名", name), ("紹介", PROSE)), f'<meta charset="{charset}">' if charset else "")


@pytest.fixture(scope="module")
def template():
    return unrender.learn([(company("山川工業"), {"name": "山川工業"})])


@pytest.mark.parametrize(
    "html",
    [
        company(NAME, "Shift_JIS").encode("cp932"),
        company(NAME).encode("cp932"),
        company("NAME", "EUC-JP").encode("euc_jp").replace(b"NAME", EUC),
        company(NAME, "EUC-JP").encode(),
        company(NAME, "iso-8859-1").encode("utf-8-sig"),
        company(NAME, "Shift_JIS").encode("utf-16"),
        company(NAME, "Shift_JIS"),
        unrender.Page(company(NAME).encode("cp932"), content_type="text/html; charset=Shift_JIS"),
    ],
    ids=["Shift_JIS", "undeclared", "EUC-JP", "stale", "BOM", "UTF-16", "text", "header"],
)
def test_encoding(template, html):
    assert template.extract(html) == {"name": NAME}


def test_iso_2022_jp(template):
    assert template.extract(company("海野製作所", "ISO-2022-JP").encode("iso2022_jp")) == {"name": "海野製作所"}


def test_a_path_and_a_response(template, tmp_path):
    (path := tmp_path / "1.html").write_bytes(company(NAME).encode())
    response = httpx2.Response(200, content=path.read_bytes(), request=httpx2.Request("GET", "https://a.example/"))
    assert template.extract(path) == template.extract(response) == {"name": NAME}


@pytest.mark.parametrize(
    ("html", "why"),
    [
        (b"", "empty"),
        (" \n" * 900, "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"%PDF-1.7", "binary"),
        (7, "not int"),
    ],
)
def test_what_is_no_page_is_refused(template, html, why):
    with pytest.raises(unrender.UnrenderError, match=why):
        template.extract(html)


def test_a_missing_file_is_named(template, tmp_path):
    with pytest.raises(unrender.UnrenderError, match=r"gone\.html"):
        template.extract(tmp_path / "gone.html")


def test_the_deepest_nesting_overflows_nothing():
    def deep(word):
        return "<div>" * 500 + f"<p>Name: <b>{word}</b></p>" + "<span>x" * 600

    template = unrender.learn([(deep("Ann"), {"name": "Ann"})], [deep("Bo")])
    assert template.explain(deep("Cy")).record == {"name": "Cy"}
