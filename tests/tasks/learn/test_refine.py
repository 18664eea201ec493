"""Correcting a template by a further example, values that say where they stand, and places as pages."""

import json
import warnings
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import page, rows

import unrender
from unrender.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::unrender.AmbiguityWarning")

GOODS = [
    ("Tin whistle", "£4.00", "£4.00", "Reed & Co"),
    ("Hand bell", "£10.00", "£12.00", "Marl Foundry"),
    ("Slide flute", "£7.50", "£9.00", "Reed & Co"),
    ("Box drum", "£30.00", "£36.00", "Tally Works"),
    ("Jaw harp", "£2.50", "£3.00", "Orrin Forge"),
]


def shop(name, net, gross, maker):
    return page(
        f"<main class=item><h1>{name}</h1>{rows(('Net', net), ('Gross', gross), ('Maker', maker), name='th')}</main>"
    )


PAGES = [shop(*good) for good in GOODS]
GROSS = "tr:nth-child(2) > td"


def column(template, name):
    return [template.extract(html)[name] for html in PAGES]


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def net():
    return unrender.learn([(PAGES[1], {"name": "Hand bell", "price": "£10.00"})], PAGES)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pages").mkdir()
    for number, html in enumerate(PAGES):
        Path(f"pages/{number}.html").write_text(html, "utf-8")


@pytest.mark.parametrize(("row", "wanted"), [(1, 1), (2, 2)])
def test_a_value_may_say_where_it_stands(row, wanted):
    price = {"_value": "£4.00", "_at": f"tr:nth-child({row}) > td"}
    assert column(unrender.learn([(PAGES[0], {"price": price})], PAGES), "price") == [good[wanted] for good in GOODS]


def test_items_and_cells_may_say_where_they_stand():
    def routes(*trips):
        return page(
            "<dl>"
            + "".join(f"<dt>{n}</dt><dd><i class=a>{a}</i> <i class=b>{b}</i></dd>" for n, a, b in trips)
            + "</dl>"
        )

    first, second = (
        routes(("R1", "Ely", "Ely"), ("R2", "Rye", "Rye")),
        routes(("R3", "Wick", "Looe"), ("R4", "Bath", "York")),
    )
    trips = [{"line": line, "town": {"_value": town, "_at": "i.b"}} for line, town in (("R1", "Ely"), ("R2", "Rye"))]
    ends = [{"_value": town, "_at": "i.b"} for town in ("Ely", "Rye")]
    assert unrender.learn([(first, {"trips": trips, "ends": ends})], [second]).extract(second) == {
        "trips": [{"line": "R3", "town": "Looe"}, {"line": "R4", "town": "York"}],
        "ends": ["Looe", "York"],
    }


@pytest.mark.parametrize(
    ("price", "message"),
    [
        ({"_value": "£4.00", "_at": "h1"}, r"'£4.00' is not in `h1`; it stands in `.*td"),
        ({"_value": "£4.00", "_at": "td["}, "_at is a CSS selector"),
        ({"_value": "£4.00"}, "write a value with its place"),
        ({"_value": "£4.00", "_at": 3}, "write a value with its place"),
    ],
)
def test_a_wrong_place_is_named_with_the_way_out(price, message):
    with pytest.raises(unrender.UnrenderError, match=f"field 'price'.*{message}"):
        unrender.learn([(PAGES[0], {"price": price})])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("e.json", json.dumps({"price": {"_value": "£4.00", "_at": GROSS}})),
        ("e.xml", f'<good><price _at="{GROSS}">£4.00</price></good>'),
    ],
)
def test_places_in_example_files(name, text, folder):
    Path(name).write_text(text, "utf-8")
    result = run("convert", "pages/0.html", name, "pages", "--format", "jsonl")
    assert [json.loads(line)["price"] for line in result.stdout.splitlines()] == [good[2] for good in GOODS]


def test_a_correction_moves_its_field_and_no_other(net):
    refined = net.refine([(PAGES[2], {"price": "£9.00"})], PAGES)
    assert column(refined, "price") == [good[2] for good in GOODS]
    assert refined.model.fields["name"] == net.model.fields["name"]


def test_a_place_corrects_a_value_that_reads_the_same(net):
    refined = net.refine([(PAGES[0], {"price": {"_value": "£4.00", "_at": GROSS}})], PAGES)
    assert column(refined, "price") == [good[2] for good in GOODS]


@settings(derandomize=True, database=None, deadline=None, max_examples=15)
@given(st.sets(st.integers(0, 4), min_size=1), st.sets(st.sampled_from(["name", "price"]), min_size=1))
def test_what_the_template_already_gives_changes_nothing(net, numbers, names):
    examples = [(PAGES[number], {name: net.extract(PAGES[number])[name] for name in names}) for number in numbers]
    assert net.refine(examples, PAGES) == net


def test_a_new_field_is_added_in_its_group(net):
    refined = net.refine([(PAGES[3], {"origin": {"maker": "Tally Works"}})], PAGES)
    assert refined.extract(PAGES[1]) == {"name": "Hand bell", "price": "£10.00", "origin": {"maker": "Marl Foundry"}}


def test_another_layout_is_added_and_the_old_one_kept(net):
    def sale(name, price):
        return page(f"<section id=sale><h1>{name}</h1><b class=now>{price}</b></section>")

    refined = net.refine([(sale("Gong", "£50.00"), {"price": "£50.00"})], PAGES)
    with warnings.catch_warnings(action="error"):
        assert refined.extract(sale("Kazoo", "£1.00")) == {"name": "Kazoo", "price": "£1.00"}
        assert column(refined, "price") == column(net, "price")


def test_a_wrong_value_may_be_taught_as_absent():
    def person(*lines):
        return page("<div class=card>" + "".join(f"<p>{line}</p>" for line in lines) + "</div>")

    pages = [
        person("Ann Roe", "Tel 555-0101", "Leeds"),
        person("Di Fay", "Tel 555-0177", "Hull"),
        person("Bo Lund", "Truro"),
    ]
    by_position = unrender.learn([(pages[0], {"phone": "Tel 555-0101"})], pages[:2])
    refined = by_position.refine([(pages[2], {"phone": None})], pages)
    assert [refined.extract(html)["phone"] for html in pages] == ["Tel 555-0101", "Tel 555-0177", None]


def test_a_column_is_added_to_records():
    def listing(goods):
        return page("<ul>" + "".join(f"<li><b>{g[0]}</b> <i>{g[1]}</i> <u>{g[3]}</u>" for g in goods) + "</ul>")

    pages = [listing(GOODS[:3]), listing(GOODS[3:])]
    template = unrender.learn([(pages[0], {"goods": [{"name": good[0]} for good in GOODS[:2]]})], pages)
    refined = template.refine([(pages[0], {"goods": [{"maker": good[3]} for good in GOODS[:2]]})], pages)
    assert refined.extract(pages[1]) == {"goods": [{"name": good[0], "maker": good[3]} for good in GOODS[3:]]}


def test_a_discovered_template_is_refined():
    discovered = unrender.discover(PAGES)
    assert discovered.refine([(PAGES[1], discovered.extract(PAGES[1]))], PAGES) == discovered
    refined = discovered.refine([(PAGES[1], {"Gross": "12.00"})], PAGES)
    assert refined.extract(PAGES[3]) == discovered.extract(PAGES[3]) | {"Gross": "36.00"}


def test_the_refine_command_says_what_changed(net, folder):
    net.save("t.json")
    same = run("refine", "t.json", "pages/2.html", "pages", "-f", "price=£7.50", "-o", "t.json")
    assert "no rule has changed" in same.stderr
    moved = run("refine", "t.json", "pages/2.html", "pages", "-f", "price=£9.00", "-o", "t.json")
    assert "“Gross”" in moved.stderr
    assert "name:" not in moved.stderr
    assert column(unrender.load("t.json"), "price") == [good[2] for good in GOODS]


def test_the_summary_names_the_page_most_worth_checking(folder):
    unsure = run("convert", "pages/0.html", "pages", "-f", "price=£4.00").stderr
    assert unsure.splitlines()[-1].startswith("The page most worth checking is pages/")
    sure = run("convert", "pages/1.html", "pages", "-f", "price=£10.00").stderr
    assert "worth checking" not in sure
    assert "two readings" not in sure


def test_a_text_without_a_tag_names_a_place(net, folder):
    record = {"name": "Hand bell", "price": "£10.00"}
    assert unrender.learn([("pages/1.html", record)], "pages") == net
    assert unrender.learn([("pages/1.html", record)], ["pages/*.html"]) == net
    assert unrender.discover([f"pages/{number}.html" for number in range(5)]) == unrender.discover(PAGES)
    with pytest.raises(unrender.UnrenderError, match=r"nowhere\.html"):
        unrender.learn([("nowhere.html", record)])


def tagged(name, genres, moods):
    links = "".join(f"<li><a class=tag>{text}</a></li>" for text in genres)
    links += "".join(f'<li><a class="tag mood">{text}</a></li>' for text in moods)
    return page(f"<main><h1>{name}</h1><ul class=tags>{links}</ul></main>")


def test_lists_of_different_lengths_show_where_the_items_end():
    films = [
        ("Low Tide", ["Drama", "Crime"], ["Bleak", "Slow"]),
        ("Kite Day", ["Comedy", "Family", "Sport"], ["Sunny"]),
        ("Old Iron", ["Western"], ["Dusty", "Loud", "Long"]),
        ("Far Bell", ["Drama", "Music"], ["Quiet"]),
    ]
    pages = [tagged(*film) for film in films]
    template = unrender.learn([(pages[n], {"genres": films[n][1]}) for n in (0, 1)], pages)
    assert [template.extract(html)["genres"] for html in pages] == [genres for _, genres, _ in films]
    first_few = unrender.learn([(pages[0], {"tags": ["Drama"]}), (pages[1], {"tags": ["Comedy", "Family"]})], pages)
    assert first_few.extract(pages[1])["tags"][:3] == ["Comedy", "Family", "Sport"]


def test_a_group_that_is_absent_keeps_its_fields():
    template = unrender.learn([(PAGES[1], {"name": "Hand bell", "price": {"net": "£10.00", "gross": "£12.00"}})], PAGES)
    sold = page("<main class=item><h1>Bone comb</h1></main>")
    assert template.refine([(sold, {"name": "Bone comb", "price": None})], PAGES) == template


REVIEWS = [
    page("<main>" + "".join(f"<div class=r><b>{who}</b><i>{who} liked it</i></div>" for who in names) + "</main>")
    for names in (["Ada", "Bram", "Cleo"], ["Dov", "Edda"], ["Finn", "Gale", "Hugo"])
]


@pytest.fixture
def reviews():
    return unrender.learn([(REVIEWS[0], {"reviews": [{"who": "Ada"}, {"who": "Bram"}]})], REVIEWS)


def test_one_record_without_brackets_refines_its_list(reviews):
    refined = reviews.refine([(REVIEWS[0], {"reviews": {"who": "Ada", "said": "Ada liked it"}})], REVIEWS)
    assert refined.extract(REVIEWS[1])["reviews"] == [{"who": n, "said": f"{n} liked it"} for n in ("Dov", "Edda")]


@pytest.mark.parametrize("taught", [[], [{"who": "Edda"}]])
def test_records_that_cannot_be_left_out_are_reported(reviews, taught):
    with pytest.warns(unrender.AmbiguityWarning, match="no rule gives just what was taught; .* reads 'Dov', 'Edda'"):
        reviews.refine([(REVIEWS[1], {"reviews": taught})], REVIEWS)


@pytest.mark.parametrize("examples", [None, [PAGES[0]], (PAGES[0], {"name": "Tin whistle"})])
def test_examples_that_are_no_pairs_are_refused(examples):
    with pytest.raises(unrender.UnrenderError, match="a list of pairs"):
        unrender.learn(examples)


def test_a_shorter_list_drops_what_follows_the_items():
    def film(name, genres, more=""):
        items = "".join(f"<li class=genre>{genre}</li>" for genre in genres)
        return page(f"<main><h1>{name}</h1><ul class=tags>{items}{more}</ul></main>")

    more = "<li class=more>See all</li>"
    films = [("Low Tide", ["Drama", "Crime"]), ("Kite Day", ["Comedy", "Family", "Sport"]), ("Old Iron", ["Western"])]
    pages = [film(*each, more) for each in films]
    template = unrender.learn([(pages[0], {"genres": ["Drama", "Crime", "See all"]})], pages)
    assert template.extract(pages[2]) == {"genres": ["Western", "See all"]}
    refined = template.refine([(pages[1], {"genres": ["Comedy", "Family", "Sport"]})], pages)
    assert [refined.extract(html)["genres"] for html in pages] == [genres for _, genres in films]
