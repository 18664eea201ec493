"""Fields that are asked for by their names alone."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import page, rows, table

import unrender
from unrender.cli import main
from unrender.values.glossary import glossary
from unrender.values.looks import KINDS
from unrender.values.names import words

EXAMPLES = Path(__file__).parents[3] / "examples"
BOOKS = EXAMPLES / "books/pages"
GLOVES = BOOKS / "2.html"
THINGS = ["Alder Stool", "Birch Lamp", "Cedar Chest", "Damson Jug", "Elm Bench", "Fir Ladder"]
PEOPLE = ["Ada Quill", "Bo Marsh", "Cy Fennel", "Di Rook", "Ed Tarn", "Flo Wick", "Gus Lark", "Hal Moor", "Ivy Dunn"]


def series(body, head=lambda n: ""):
    return [page(f"<h1>{THINGS[n]}</h1>{body(n)}", head(n)) for n in range(len(THINGS))]


def second(pages, fields):
    return unrender.discover(pages, fields=fields).extract(pages[1])


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_the_record_has_just_the_names_that_were_asked_for(tmp_path):
    template = unrender.discover(BOOKS, fields=["price", "title", "authors[]", "page_count", "tags[]", "colour"])
    assert list(template.extract(GLOVES).items()) == [
        ("price", "£18.00"),
        ("title", "A Field Guide to Lost Gloves"),
        ("authors", ["Ines Barrow", "Tobias Wren"]),
        ("page_count", "232"),
        ("tags", ["nature", "humour", "photography"]),
        ("colour", None),
    ]
    template.save(tmp_path / "books.json")
    assert unrender.load(tmp_path / "books.json") == template


@pytest.mark.parametrize("byline", ["<p>by <a href=/a/{1}>{0}</a></p>", "<div class=byline>By <span>{0}</span></div>"])
def test_a_list_may_have_one_item_on_every_page(byline):
    pages = series(lambda n: byline.format(PEOPLE[n], n) + f"<b>£1{n}.50</b>")
    assert second(pages, ["title", "authors[]"]) == {"title": "Birch Lamp", "authors": ["Bo Marsh"]}


def test_matches_give_the_label_and_a_sample_or_the_nearest_labels():
    template = unrender.discover(BOOKS, fields="出版社、salary")
    found, lacking = template.matches
    assert (found.field, found.label) == ("出版社", "Publisher")
    assert found.sample in [template.extract(each)["出版社"] for each in BOOKS.iterdir()]
    assert found.confidence > 0.5
    assert (lacking.field, lacking.sample, lacking.confidence) == ("salary", "", 0)
    assert set(lacking.nearest) < {"Publisher", "Year", "Pages", "Our price"}
    assert lacking.nearest


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("manufacturer", "メーカー"),
        ("製造元", "Maker"),
        ("mfr", "Manufactured by"),
        ("companyName", "会社名"),
        ("directors", "Director(s)"),
        ("manufactuer", "Manufacturer"),
        ("glazer", "Glazed by"),
        ("translator", "옮긴이"),
        ("director", "Режиссёры"),
        ("designer", "Möbeldesigner"),
        ("instructor", "担当／Taught by"),
    ],
)
def test_a_label_is_matched_by_its_meaning(name, label):
    pages = series(lambda n: rows(("Owner", PEOPLE[n + 2]), (label, PEOPLE[n]), ("Shelf", f"B{n}"), name="th"))
    assert second(pages, [name]) == {name: "Bo Marsh"}


def test_like_labels_go_to_their_own_fields():
    def body(n):
        pairs = [("List price", f"${n + 30}.00"), ("Price", f"${n + 20}.00"), ("Shipping weight", f"{n + 5} kg")]
        return rows(*pairs, ("Weight", f"{n + 2} kg"), ("ISBN-10", f"000000000{n}"), ("ISBN-13", f"978000000000{n}"))

    wanted = {"price": "$21.00", "msrp": "$31.00", "weight": "3 kg", "isbn13": "9780000000001"}
    assert second(series(body), list(wanted)) == wanted


@pytest.mark.parametrize("fields", ["price,list_price", "list_price,price", "定価,price"])
def test_a_value_that_two_fields_want_goes_to_the_one_that_its_label_names(fields):
    pages = series(lambda n: f'<p class="price">{n + 3},980円（税込）</p>' + rows(("型番", f"K-{n}0"), name="th"))
    record = second(pages, fields)
    assert record.pop("price").startswith("4,980円")
    assert not any(record.values())


@pytest.mark.parametrize("name", ["publisher_country", "previous_price"])
def test_a_name_that_says_more_than_a_label_is_another_field(name):
    assert unrender.discover(BOOKS, fields=["publisher", "price", name]).extract(GLOVES)[name] is None


def test_the_price_is_not_the_struck_one():
    pages = series(lambda n: f'<p class="price"><del>${n + 30}.00</del></p><p class="price">${n + 20}.00</p>')
    assert second(pages, "price") == {"price": "$21.00"}
    assert second(pages, "list_price,price") == {"list_price": "$31.00", "price": "$21.00"}


@pytest.mark.parametrize(
    ("name", "label", "value"),
    [("weight", "Shipping weight", "{} kg"), ("english_title", "Shelf", "B{}")],
)
def test_an_attribute_that_is_only_like_the_field_is_not_taken(name, label, value):
    pages = series(lambda n: rows(("Wood", THINGS[n].split()[0]), (label, value.format(n + 2))))
    assert second(pages, [name]) == {name: None}


@pytest.mark.parametrize(
    ("name", "value"),
    [("date", "Friday, May {}, 2024"), ("salary", "$4{0},000 - $6{0},000"), ("給与", "2{0}万円～3{0}万円")],
)
def test_a_date_keeps_its_weekday_and_a_range_both_its_ends(name, value):
    pages = series(lambda n: rows(("Wood", THINGS[n].split()[0]), (name.title(), value.format(n + 2))))
    assert second(pages, [name]) == {name: value.format(3)}


def paragraphs(n):
    return [
        f"{PEOPLE[at - n]} worked on the {THINGS[n]} for {n + at + 2} weeks, and says that it was worth every day."
        for at in range(3 + n % 3)
    ]


def article(n):
    first, *others = (f"<p>{each}</p>" for each in paragraphs(n))
    crumbs = '<a href="/">Home</a> <span>›</span> ' + f'<a href="/c/{n}">{["Seating", "Lights", "Boxes"][n % 3]}</a>'
    tags = " ".join(f'<a href="/tag/{n + at}">{THINGS[(n + at) % 6].split()[0].lower()}</a>' for at in (1, 2))
    return (
        f'<div class="breadcrumb">{crumbs}</div><div><a href="/author/{n}">{PEOPLE[n]}</a></div>'
        f"<div>March {n + 3}, 2024</div><div>{1204 + 37 * n:,} views</div>"
        f"<div>{first}<figure>Photo {n}</figure>{''.join(others)}</div><div>{tags}</div>"
    )


def test_an_article_needs_no_labels_and_its_text_comes_before_its_metadata():
    def head(n):
        data = {"@type": "Article", "headline": THINGS[n], "datePublished": f"2024-03-0{n + 3}T08:00:00Z"}
        return f'<script type="application/ld+json">{json.dumps(data)}</script>'

    assert second(series(article, head), "headline,author,published,views,tags[],paragraphs[]") == {
        "headline": "Birch Lamp",
        "author": "Bo Marsh",
        "published": "March 4, 2024",
        "views": "1,241",
        "tags": ["cedar", "damson"],
        "paragraphs": paragraphs(1),
    }


def test_a_body_has_all_its_paragraphs():
    body = second(series(article), "body")["body"]
    assert all(each in body for each in paragraphs(1))


def test_a_sign_between_items_is_none_of_them():
    def body(n):
        items = "<li>›</li>".join(f"<li>{name}</li>" for name in ("Home", PEOPLE[n], THINGS[n - 1]))
        return f'<ul class="breadcrumbs">{items}</ul>'

    assert second(series(body), "breadcrumbs[]") == {"breadcrumbs": ["Home", "Bo Marsh", "Alder Stool"]}


def test_a_match_names_the_label_of_the_value_even_if_it_is_unlike_the_name():
    pages = series(
        lambda n: f"<dl><dt>給与</dt><dd>{n + 20}万円</dd><dt>応募締切</dt><dd>2024年{n + 1}月20日</dd></dl>"
    )
    assert unrender.discover(pages, fields="date").matches[0].label == "応募締切"


def test_a_name_with_a_dot_is_not_the_field_of_a_group():
    record = unrender.discover(BOOKS, fields={"a.b": "publisher", "a": {"b": "year"}}).extract(GLOVES)
    assert record == {"a.b": "Hedgerow Books", "a": {"b": "2021"}}


def test_keys_classes_and_kinds_name_what_has_no_label():
    def head(n):
        data = {"@type": "Product", "name": THINGS[n], "sku": f"K-90{n}", "brand": {"name": f"{PEOPLE[n]} Works"}}
        image = f'<meta property="og:image" content="https://shop.example/{n}.jpg">'
        return f'<script type="application/ld+json">{json.dumps(data)}</script>{image}'

    pages = series(lambda n: f'<p class="item-colour">Shade {"ABCDEF"[n]}</p><p>Call 03-555{n}-0142</p>', head)
    assert second(pages, "sku,brand,image_url,color,phone") == {
        "sku": "K-901",
        "brand": "Bo Marsh Works",
        "image_url": "https://shop.example/1.jpg",
        "color": "Shade B",
        "phone": "03-5551-0142",
    }


@pytest.mark.parametrize("name", ["phone", "salary", "isbn", "director", "発売日", "email", "zzyzx", "ingredients[]"])
def test_a_field_that_the_pages_lack_stays_blank(name):
    pages = series(lambda n: rows(("Wood", THINGS[n].split()[0]), ("Height", f"{n + 40} cm"), ("Shelf", f"B{n}")))
    assert not any(second(pages, [name]).values())


def test_a_value_that_some_pages_lack_is_blank_on_those():
    pages = series(lambda n: rows(*[("Designer", PEOPLE[n])] * (n % 2), ("Owner", PEOPLE[n + 2]), name="th"))
    template = unrender.discover(pages, fields=["designer"])
    assert [template.extract(each)["designer"] for each in pages[:4]] == [None, "Bo Marsh", None, "Di Rook"]


def test_one_example_corrects_a_field_and_fills_a_blank_one():
    template = unrender.discover(BOOKS, fields=["title", "price", "zzyzx"])
    corrected = template.refine([(BOOKS / "1.html", {"price": "12.50", "zzyzx": "Saltmarsh Press"})], BOOKS)
    wanted = {"title": "A Field Guide to Lost Gloves", "price": "18.00", "zzyzx": "Hedgerow Books"}
    assert corrected.extract(GLOVES) == wanted


def reviewed(n):
    reviews = "".join(
        f'<div class="review"><b class="author">{PEOPLE[n + at]}</b> <time>2024-0{at + 1}-1{n}</time>'
        f'<p class="text">I have had it for {n + at + 2} weeks now, and it still looks as good as on the first day.</p>'
        "</div>"
        for at in range(2 + n % 3)
    )
    cards = "".join(f'<li><a href="/{at}">{THINGS[(n + at) % 6]}</a> <span>${n}{at}.00</span></li>' for at in (1, 2, 3))
    return f'<h2>Related</h2><ul class="related">{cards}</ul><h2>Reviews</h2><div class="reviews">{reviews}</div>'


def test_the_list_of_records_that_has_the_fields_is_taken():
    record = second(series(reviewed), ["name", "reviews[].author", "reviews[].date", "related[].price"])
    assert record == {
        "name": "Birch Lamp",
        "reviews": [{"author": PEOPLE[1 + at], "date": f"2024-0{at + 1}-11"} for at in range(3)],
        "related": [{"price": "$11.00"}, {"price": "$12.00"}, {"price": "$13.00"}],
    }


def test_no_two_lists_get_one_repeat():
    record = second(series(reviewed), ["questions[].author", "questions[].date", "reviews[].author", "reviews[].date"])
    assert (record["questions"], len(record["reviews"])) == ([], 3)


def test_a_field_does_not_get_the_first_cell_of_a_list_that_is_asked_for():
    record = second(series(reviewed), ["name", "author", "date", "reviews[].author", "reviews[].date"])
    assert (record["name"], record["author"], record["date"], len(record["reviews"])) == ("Birch Lamp", None, None, 3)


@pytest.mark.parametrize("fields", [["staff[].name", "staff[].zzyzx"], ["staff[].zzyzx"]])
def test_the_nearest_labels_of_a_column_are_headers(fields):
    def body(n):
        return table(("#Name", "#Age", "#Makes"), *[(PEOPLE[n + at], f"{20 + n + at}", THINGS[at]) for at in range(4)])

    assert set(unrender.discover(series(body), fields=fields).matches[-1].nearest) == {"Name", "Age", "Makes"}


def with_data(data):
    return f'<script type="application/json" id="state">{json.dumps(data)}</script>'


def test_a_key_does_not_overrule_what_the_pages_show():
    pages = series(lambda n: f'<p class="price">${n}5.00</p>' + with_data({"name": f"view-{n}", "sku": f"K-{n}0"}))
    assert second(pages, "name,price,sku") == {"name": "Birch Lamp", "price": "$15.00", "sku": "K-10"}


def test_lists_in_data_go_by_their_keys_and_keys_are_the_nearest_labels():
    def data(n):
        reviews = [{"name": PEOPLE[n + at], "rating": at + 1} for at in range(2)]
        related = [{"name": THINGS[(n + at) % 6], "stock": n + at} for at in (1, 2)]
        return {"maker": PEOPLE[n], "reviews": reviews, "related": related}

    pages = [page(with_data(data(n))) for n in range(len(THINGS))]
    template = unrender.discover(pages, fields="trips[].name,related[].name,reviews[].name,reviews[].zzyzx,zzyzx")
    assert template.extract(pages[1]) == {
        "trips": [],
        "related": [{"name": "Cedar Chest"}, {"name": "Damson Jug"}],
        "reviews": [{"name": "Bo Marsh", "zzyzx": None}, {"name": "Cy Fennel", "zzyzx": None}],
        "zzyzx": None,
    }
    *_, column, value = template.matches
    assert "rating" in column.nearest
    assert "maker" in value.nearest


def test_a_table_is_read_by_the_meaning_of_its_headers():
    def body(n):
        lines = [(PEOPLE[n + at], f"{20 + n + at}", f"03-555{at}-010{n}") for at in range(4)]
        return table(("#氏名", "#年齢", "#電話番号"), *lines)

    record = second(series(body), {"staff": [{"phone": "", "name": "", "salary": ""}], "trips": [{"fare": ""}]})
    assert record["staff"][0] == {"phone": "03-5550-0101", "name": "Bo Marsh", "salary": None}
    assert (len(record["staff"]), record["trips"]) == (4, [])


SCHEMA = {
    "type": "object",
    "$defs": {"Firm": {"type": "object", "properties": {"name": {"type": "string"}}}},
    "properties": {
        "a": {"type": "integer", "description": "The number of pages"},
        "b": {"anyOf": [{"type": "null"}, {"type": "array", "items": {"type": "string"}}], "title": "Tags"},
        "publisher": {"$ref": "#/$defs/Firm"},
    },
}
BY_SCHEMA = {"a": "232", "b": ["nature", "humour", "photography"], "publisher": {"name": "Hedgerow Books"}}


def test_a_schema_gives_the_shape_and_its_words_are_evidence(tmp_path):
    class Model:
        @classmethod
        def model_json_schema(cls):
            return SCHEMA

    (tmp_path / "schema.json").write_text(json.dumps(SCHEMA), "utf-16")
    for fields in SCHEMA, Model, tmp_path / "schema.json":
        assert unrender.discover(BOOKS, fields=fields).extract(GLOVES) == BY_SCHEMA


def test_a_schema_has_the_fields_of_all_its_parts():
    base = {"properties": {"year": {}}}
    schema = {"$schema": "", "$defs": {"a": base}, "allOf": [{"$ref": "#/$defs/a"}, {"properties": {"pages": {}}}]}
    assert unrender.discover(BOOKS, fields=schema).extract(GLOVES) == {"year": "2021", "pages": "232"}


@dataclass
class Book:
    year: int
    tags: list[str]


@pytest.mark.parametrize("fields", [Book, {"year": int | None, "tags": list[str]}, {"year": str, "tags": [str]}])
def test_fields_may_be_given_by_types(fields):
    record = unrender.discover(BOOKS, fields=fields).extract(GLOVES)
    assert record == {"year": "2021", "tags": ["nature", "humour", "photography"]}


@pytest.mark.parametrize("fields", [[{"author": "", "date": ""}], '[{"author": "", "date": ""}]'])
def test_a_list_of_one_empty_record_asks_for_items(fields):
    assert second(series(reviewed), fields)["items"][0] == {"author": "Bo Marsh", "date": "2024-01-11"}


@pytest.mark.parametrize(
    "fields", ['["year", "tags[]"]', '{"year": "", "tags": []}', "year、tags［］", "year,tags [ ]"]
)
def test_fields_are_read_as_people_type_them(fields):
    record = unrender.discover(BOOKS, fields=fields).extract(GLOVES)
    assert record == {"year": "2021", "tags": ["nature", "humour", "photography"]}


def test_an_empty_element_with_an_attribute_asks_for_its_text_too(tmp_path):
    (tmp_path / "book.xml").write_text('<book><publisher country=""/></book>')
    record = unrender.discover(BOOKS, fields=tmp_path / "book.xml").extract(GLOVES)
    assert record == {"publisher": {"@country": None, "#text": "Hedgerow Books"}}


def test_a_format_in_a_schema_tells_the_kind_of_value():
    pages = series(lambda n: f"<p>{PEOPLE[n]}</p><p>2024-03-1{n}</p><p>w{n}@wood.example</p>")
    schema = {"properties": {"x": {"type": "string", "format": "date"}, "y": {"type": "string", "format": "email"}}}
    assert second(pages, schema) == {"x": "2024-03-11", "y": "w1@wood.example"}


def test_a_template_teaches_other_sites_and_query_needs_no_mapping():
    shops = EXAMPLES / "shops"
    example = {"a": "ひばり HB-150", "b": "15インチ", "c": "256MB", "d": "89,800円"}
    template = unrender.learn([(shops / "aoba/pc1.html", example)], shops / "aoba")
    sites = {
        name: list(unrender.discover(shops / name, fields=template).extract_all(shops / name, jobs=1))
        for name in ("kaede", "momiji")
    }
    assert [sites["kaede"][0][name] for name in example] == ["Sora 38", "38.1cm", "0.5GB", "¥139,000"]
    assert [sites["momiji"][0][name] for name in "abc"] == ["こだま Ｋ１", "１７型", "５１２ＭＢ"]
    pytest.importorskip("duckdb")
    assert {row["a"] for row in unrender.query(sites, "c = 512MB")} >= {"Sora 38", "こだま Ｋ１"}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ([], "no field is asked for"),
        (" , ", "no field is asked for"),
        (["_page"], "no field is asked for"),
        (["title", 3], "is a text, not 3"),
        (["[]"], "is not written as"),
        (["a[].b[].c"], "is not written as"),
        (["tags", "tags[]"], "in two ways"),
        (7, "not int"),
        ([f"field {n}" for n in range(201)], "limit is 200"),
        ("missing.json", "missing.json"),
        ("fields.yaml", "save it as one of those"),
        ({"a": Path}, "has no JSON Schema"),
        ("columns.csv", "not read from a table"),
        ({"$schema": "", "type": "string"}, 'no "properties"'),
        ({"type": "object", "properties": {"part": {"$ref": "#"}}}, "holds itself"),
        ({"$ref": "#"}, "circle"),
        ({"properties": {"a": {"$ref": "https://schemas.example/a"}}}, "does not hold"),
    ],
)
def test_fields_that_cannot_be_read_are_refused(fields, message):
    with pytest.raises(unrender.UnrenderError, match=message):
        unrender.discover(BOOKS, fields=fields)


NAMES = st.text(max_size=12).map(str.strip).filter(lambda name: name and "[]" not in name and name[0] != "_")


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(NAMES | st.sampled_from(sorted(glossary())), min_size=1, max_size=4, unique=True))
def test_any_names_come_back_with_values_of_the_page_or_blanks(names):
    record = unrender.discover(BOOKS, fields=names).extract(GLOVES)
    assert list(record) == names
    text = GLOVES.read_text("utf-8")
    assert all(word.strip(",") in text for value in filter(None, record.values()) for word in value.split())


def test_the_glossary_has_each_synonym_once_and_only_known_kinds():
    lines = (Path(unrender.__file__).parent / "values/glossary.txt").read_text("utf-8").splitlines()
    synonyms = [word for line in lines if not line.startswith("#") for word in line.partition("|")[0].split()]
    assert len(synonyms) == len(set(synonyms))
    assert {kind for entry in glossary().values() for kind in entry.kinds} <= set(KINDS)
    assert [text for text, entry in glossary().items() if words(text) != (entry.word,)] == []


def test_the_command_sums_up_what_it_took(tmp_path):
    result = run("discover", BOOKS, "--fields", "title,publisher,salary", "--save", tmp_path / "books.json")
    assert json.loads(result.stdout.splitlines()[1])["publisher"] == "Hedgerow Books"
    assert '  publisher  "Publisher": ' in result.stderr
    assert '  salary     not found; the nearest labels are "' in result.stderr
    again = run("discover", BOOKS, "--fields", tmp_path / "books.json")
    assert again.stdout == result.stdout


def test_an_xml_file_of_empty_elements_is_the_skeleton_of_the_results(tmp_path):
    skeleton = '<book xmlns="urn:books"><title/><author _list="true"/><details><publisher/><isbn/></details></book>'
    (tmp_path / "book.xml").write_text(skeleton)
    book = ElementTree.fromstring(run("discover", BOOKS, "--fields", tmp_path / "book.xml").stdout)[1]
    assert [(each.tag.removeprefix("{urn:books}"), (each.text or "").strip()) for each in book.iter()] == [
        ("book", ""),
        ("title", "A Field Guide to Lost Gloves"),
        ("author", "Ines Barrow"),
        ("author", "Tobias Wren"),
        ("details", ""),
        ("publisher", "Hedgerow Books"),
        ("isbn", ""),
    ]


@pytest.mark.parametrize(("name", "text"), [("f.txt", "year\r\n\r\npages\r\n"), ("f.json", '["year", "pages"]')])
def test_names_may_stand_in_a_file(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8-sig")
    assert unrender.discover(BOOKS, fields=str(tmp_path / name)).extract(GLOVES) == {"year": "2021", "pages": "232"}


def test_the_command_crawls_from_one_address(serve):
    links = "".join(f'<a href="/item/{n}">see</a>' for n in range(len(THINGS)))
    pages = series(lambda n: rows(("Maker", PEOPLE[n]), ("Height", f"{n + 40} cm"), name="th") + links)
    site = serve({f"/item/{n}": each for n, each in enumerate(pages)})
    result = run("discover", f"{site.url}/item/0", "--fields", "manufacturer", "--delay", "0")
    assert {json.loads(line)["manufacturer"] for line in result.stdout.splitlines()} == set(PEOPLE[: len(THINGS)])


def test_the_command_writes_nothing_if_no_field_is_found_and_never_over_its_fields(tmp_path):
    result = run("discover", BOOKS, "--fields", "salary", "-o", tmp_path / "out.csv", status=2)
    assert "none of the fields was found" in result.stderr
    assert list(tmp_path.iterdir()) == []
    shutil.copy(EXAMPLES / "books/1.xml", tmp_path)
    run("discover", BOOKS, "--fields", tmp_path / "1.xml", "-o", tmp_path / "1.xml", status=2)
    assert (tmp_path / "1.xml").read_bytes() == (EXAMPLES / "books/1.xml").read_bytes()
