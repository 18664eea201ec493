"""The method of Kurabayashi, Shoda and Katsuno, on staff profiles in the shape of their paper's."""

import pytest

import unrender


def profile(name, *rows, note="", name_tag="H1"):
    cells = "".join(f"<TR><TD><FONT size=2>{label}</FONT><TD>{value}</TR></TR>" for label, value in rows)
    body = f"<{name_tag}>{name}</{name_tag}><TABLE>{cells}</TABLE>{note}"
    return f"<HTML><HEAD><TITLE>教員紹介</TITLE><BODY>{body}<HR>雲井大学"


EXAMPLE = profile(
    "森野<B>一葉</B>教授",
    ("専門分野", "音声認識"),
    ("所属学会", "音響工学会"),
    note="<P>音声の雑音除去を研究しています。<P>火曜は休みです。",
)
RECORD = {
    "教員名": "森野一葉教授",
    "専門分野": "音声認識",
    "所属学会": "音響工学会",
    "紹介": "音声の雑音除去を研究しています。",
}
CASES = {
    "by heading, path and terms": (
        profile(
            "川瀬<I>二朗</I>教授",
            ("所属学会", "画像学会"),
            ("専門分野", "画像処理"),
            note="<P>金曜に来てください。<P>画像の雑音除去を研究しています。",
        ),
        ["川瀬二朗教授", "画像処理", "画像学会", "画像の雑音除去を研究しています。"],
    ),
    "a missing item is absent": (
        profile("谷口三波教授", ("専門分野", "暗号理論")),
        ["谷口三波教授", "暗号理論", None, None],
    ),
    "a heading with nothing under it takes no other heading": (
        profile("峰岸四季教授", ("専門分野", ""), ("所属学会", "数理学会")),
        ["峰岸四季教授", None, "数理学会", None],
    ),
    "an oddly laid-out page has its name found by its nouns": (
        profile("浜田五月教授", ("専門分野", "制御"), ("所属学会", "制御学会"), name_tag="CENTER"),
        ["浜田五月教授", "制御", "制御学会", None],
    ),
    "two equally similar blocks are no answer": (
        profile("岡六郎教授", ("専門分野", "光学"), note="<P>雑音の研究<P>音声の研究"),
        ["岡六郎教授", "光学", None, None],
    ),
}


@pytest.fixture(scope="module")
def template():
    return unrender.learn([(EXAMPLE, RECORD)], [page for page, _ in CASES.values()], method="cascade")


@pytest.mark.parametrize("case", CASES)
def test_profile(template, case):
    page, values = CASES[case]
    assert template.extract(page) == dict(zip(RECORD, values, strict=True))


def test_each_value_names_its_ground(template):
    fields = template.explain(CASES["by heading, path and terms"][0]).fields
    assert "heading “専門分野”" in fields["専門分野"].rule
    assert "html/body/h1" in fields["教員名"].rule
    assert "terms" in fields["紹介"].rule


def test_boilerplate_is_a_value_where_the_example_takes_it():
    pages = [page for page, _ in CASES.values()]
    template = unrender.learn([(EXAMPLE, {"大学": "雲井大学"})], pages, method="cascade")
    assert template.extract(pages[1]) == {"大学": "雲井大学"}


def test_part_of_a_block_is_beyond_it():
    with pytest.warns(unrender.DataWarning, match="'姓' stays blank"):
        template = unrender.learn([(EXAMPLE, {"姓": "森野", "専門分野": "音声認識"})], method="cascade")
    assert template.extract(EXAMPLE) == {"姓": None, "専門分野": "音声認識"}
