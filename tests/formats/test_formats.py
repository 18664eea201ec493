"""Examples in, results out."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import unrender
from unrender import Page
from unrender.cli import main
from unrender.errors import ExampleError
from unrender.formats import ResultWriter
from unrender.formats.examples import read_example, records_of
from unrender.template.model import Model

PAGE = Page('<h1 id="b7">髙野の本</h1><a href="/7">Oak</a><p>Ash</p><p>EUR</p><p>5</p>', name="page.html")
TEXTS = st.text(st.characters(exclude_categories=["Cs"]), max_size=8)
RECORDS = st.dictionaries(
    TEXTS,
    st.recursive(
        st.none() | TEXTS | st.lists(TEXTS, max_size=2),
        lambda inner: (group := st.dictionaries(TEXTS, inner, max_size=3)) | st.lists(group, max_size=2),
        max_leaves=6,
    ),
    max_size=4,
)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    def written(ending, *records, skeleton=""):
        ResultWriter.of(str(folder / f"out.{ending}")).write(iter(records), Model(fields={}, skeleton=skeleton))
        return (folder / f"out.{ending}").read_bytes()

    folder = tmp_path_factory.mktemp("written")
    return written


@pytest.fixture
def read(tmp_path):
    def read(*texts):
        examples = []
        for text in texts:
            (tmp_path / "example").write_bytes(text if isinstance(text, bytes) else text.encode())
            examples.append(read_example(PAGE, tmp_path / "example"))
        return records_of(examples)

    return read


def table(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("<r><a> Oak </a><b/></r>", {"a": "Oak", "b": None}),
        ("\n<?xml version='1.0'?><r><!-- x --><a><![CDATA[<]]>&amp;</a></r>", {"a": "<&"}),
        ("<r><a>Oak</a><b>5</b><a>Ash</a></r>", {"a": ["Oak", "Ash"], "b": "5"}),
        ('<r><a _list="true">Oak</a><b _list="true"/></r>', {"a": ["Oak"], "b": []}),
        ("<r><i><t>Oak</t></i><i><t>Ash</t><t>5</t></i></r>", {"i": [{"t": ["Oak"]}, {"t": ["Ash", "5"]}]}),
        ('<r href="/7"><p in="EUR">5</p></r>', {"@href": "/7", "p": {"@in": "EUR", "#text": "5"}}),
        ('<r version="1.0" xml:lang="en"><p in="EUR" _fixed="in">5</p></r>', {"p": "5"}),
        ('<r><field name="Weight (kg)">5</field></r>', {"Weight (kg)": "5"}),
        ('<records><r _page="1.html"><a>Oak</a></r></records>', {"a": "Oak"}),
        ('{"_page": "1.html", "a": 5}', {"a": 5}),
        ('[{"a": "Oak"}]', {"items": [{"a": "Oak"}]}),
    ],
)
def test_examples(read, text, record):
    assert read(text)[0] == [record]


@pytest.mark.parametrize(
    ("label", "codec"), [("Shift_JIS", "cp932"), ("UTF-16", "utf-16"), ("UTF-8", "utf-8-sig"), ("EUC-JP", "utf-8")]
)
def test_an_example_in_any_encoding(read, label, codec):
    text = f'<?xml version="1.0" encoding="{label}"?>\r\n<本><題名>髙野の本</題名></本>'
    assert read(text.encode(codec))[0] == [{"題名": "髙野の本"}]


def test_a_list_in_one_example_is_a_list_in_all(read):
    records, skeleton = read("<r><a>Oak</a></r>", "<r><a>Oak</a><a>Ash</a><b>5</b></r>")
    assert records == [{"a": ["Oak"]}, {"a": ["Oak", "Ash"], "b": "5"}]
    assert skeleton == "<r><a/><b/></r>"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n<r>\n<a>Oak</b></r>", "line 3.*mismatched tag"),
        ("<r><a>Oak & Ash</a></r>", "&amp;"),
        ("<r><dc:a>Oak</dc:a></r>", "malformed XML"),
        ('<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]><r><a>&e;</a></r>', "malformed XML"),
        ("<r><a>Oak <b>5</b></a></r>", "<a> holds both"),
        ("<r><a>Oak</a><a><b>5</b></a></r>", "<a> holds text in one place"),
        ('<r id="991"><a>Oak</a></r>', 'id="991".*not on page.html'),
        pytest.param("<a>" * 5000 + "</a>" * 5000, "nested|malformed", id="deep XML"),
        pytest.param("[" * 100_000, "nested", id="deep JSON"),
        pytest.param(" " * 5 * 2**20, "limit of 4 MB", id="vast"),
        ('{"a": "Oak",\n}', "line [12], column"),
        ('{"a": "Oak", "a": "Ash"}', '"a" stands twice'),
        ("", "XML or JSON"),
    ],
)
def test_malformed_examples(read, text, message):
    with pytest.raises(ExampleError, match=f"example: .*(?:{message})"):
        read(text)


def test_xml_keeps_namespaces_attributes_and_order(read, written):
    with pytest.warns(UserWarning, match='kind="novel"'):
        _, skeleton = read('<r xmlns="urn:r" xmlns:d="urn:d" kind="novel"><d:a href="/7">Oak</d:a><b>5</b></r>')
    record = {"_page": "p", "_fits": False, "b": None, "d:a": {"@href": '/?a&"', "#text": "<Elm>"}, "1 (kg)": ["2"]}
    [root] = ElementTree.fromstring(written("xml", record, skeleton=skeleton))
    assert (root.tag, root.attrib) == ("{urn:r}r", {"kind": "novel", "_page": "p", "_fits": "false"})
    assert [(part.tag, part.attrib, part.text) for part in root] == [
        ("{urn:d}a", {"href": '/?a&"'}, "<Elm>"),
        ("{urn:r}b", {}, None),
        ("{urn:r}field", {"name": "1 (kg)"}, "2"),
    ]


def test_files_stay_in_their_folder_and_apart(tmp_path):
    names = ["a/x.html", "a/X.htm", "a/x-2.html", "../../up.html", "https://h/p?q=1", "https://h/", "a/" + "長" * 300]
    ResultWriter.of(f"{tmp_path}/deep/out/").write({"_page": name} for name in names)
    files = list(tmp_path.rglob("*.xml"))
    assert all(file.is_relative_to(tmp_path / "deep/out") for file in files)
    assert len({str(file).lower() for file in files}) == len(names)
    assert {ElementTree.parse(file).getroot().get("_page") for file in files} == set(names)


def test_csv_has_a_row_a_record_and_loses_no_late_field(written):
    data = written(
        "csv",
        {"shop": "空", "items": []},
        {"shop": "A", "items": [{"name": "Cup", "tags": ["x", "y"]}, {"name": "Pan", "tags": []}]},
        {"shop": "B", "_fits": False, "late": {"size": "9"}, "items": []},
    )
    assert data.startswith(b"\xef\xbb\xbf")
    assert table(data) == [
        ["shop", "items.name", "items.tags", "_fits", "late.size"],
        ["空", "", "", "true", ""],
        ["A", "Cup", "x; y", "true", ""],
        ["A", "Pan", "", "true", ""],
        ["B", "", "", "false", "9"],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "\t1", "＝1"])
def test_no_cell_runs_as_a_formula(written, text):
    assert table(written("csv", {text: text})) == [["'" + text]] * 2


@pytest.mark.parametrize(
    "text",
    [
        "-5",
        "+3.5%",
        "-1,200",
        "-",
        "a=b",
        "-$5.00",
        "-5°C",
        "-1.234,50 €",
        "+2 km/h",
        "-US$5.00",
        "-CHF 5",
        "-1.5e-3",
        "-3円",
    ],
)
def test_signed_amounts_are_left_alone(written, text):
    assert table(written("csv", {"n": text}))[1] == [text]


@pytest.mark.parametrize("text", ["-A$5", "-5+A1", "-5 SUM(A1)", "-2/3", "-5cmd|' /C calc'!A0", "+81 3-1234-5678"])
def test_what_starts_like_an_amount_and_computes_is_guarded(written, text):
    assert table(written("csv", {"n": text}))[1] == ["'" + text]


def test_a_null_in_a_list_is_an_empty_row_or_item(written):
    record = {"n": ["a", None], "s": [None, {"a": "1"}, "b"]}
    assert table(written("csv", record)) == [["n", "s.a", "s.value"], ["a", "", ""], ["a", "1", ""], ["a", "", "b"]]


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    def records():
        yield {"a": "1"}
        raise KeyboardInterrupt

    (out := tmp_path / "out.xml").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        ResultWriter.of(str(out)).write(records())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(records=st.lists(RECORDS, max_size=3))
def test_any_records_are_written_well_formed(written, records):
    assert json.loads(written("json", *records)) == records
    assert [json.loads(line) for line in written("jsonl", *records).splitlines()] == records
    assert len(ElementTree.fromstring(written("xml", *records))) == len(records)
    assert len({len(row) for row in table(written("csv", *records))}) <= 1


def test_the_library_keeps_the_shape_of_xml_examples_as_the_command_does(tmp_path):
    pages = [tmp_path / "0.html", tmp_path / "1.html"]
    pages[0].write_text("<h1>Oak</h1><ul><li>hard</ul>")
    pages[1].write_text("<h1>Fir</h1><ul><li>soft<li>light</ul>")
    records = [page.with_suffix(".xml") for page in pages]
    records[0].write_text("<tree><name>Oak</name><trait>hard</trait></tree>")
    records[1].write_text("<tree><name>Fir</name><trait>soft</trait><trait>light</trait></tree>")
    template = unrender.learn(zip(pages, records, strict=True))
    assert template.extract(pages[0]) == {"name": "Oak", "trait": ["hard"]}
    assert '<xs:element name="tree">' in template.export("xsd")
    examples = [word for pair in zip(pages, records, strict=True) for word in ("-e", *map(str, pair))]
    CliRunner().invoke(main, ["learn", *examples, "-o", str(tmp_path / "t.json")])
    assert unrender.load(tmp_path / "t.json") == template
