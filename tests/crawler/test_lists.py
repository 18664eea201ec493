"""A list to its end: its own items, each once and in order, with their pages' fields and their cells."""

import csv
import json
import subprocess
import sys
import threading
from itertools import groupby
from random import Random

import pytest
from catalogues import LAYOUTS, OTHERS, PAGERS, Catalogue, card, cards, lines, onward, rows_of_cards, stock, terms
from click.testing import CliRunner
from websites import WOODS, anchors, framed, product, redirect

import unrender
from unrender import Page
from unrender.cli import main
from unrender.errors import CrawlError

NUMBERS = list(range(30, 12, -1))


def numbers_from(server, path="/planks", **options):
    return [int(page.url.rpartition("/")[2]) for page in unrender.crawl(server.url + path, delay=0, **options)]


def items():
    return {f"/item/{n}": product(n) for n in (*NUMBERS, *OTHERS)}


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--delay", "0"])


def rows_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("seed", range(12))
def test_any_shape_of_list_gives_its_own_items_in_order(serve, seed):
    catalogue = Catalogue.drawn(Random(seed))
    server = serve(catalogue.routes())
    assert numbers_from(server) == catalogue.numbers
    assert len(server.paths) == len(catalogue.numbers) + catalogue.pages + (catalogue.pager == "endless")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_row_has_the_fields_of_its_page_and_the_cells_of_the_list(serve, layout):
    server = serve(Catalogue(NUMBERS, 6, layout, extra="side box").routes())
    rows = list(unrender.collect(server.url + "/planks", delay=0))
    assert [row["_page"] for row in rows] == [f"{server.url}/item/{n}" for n in NUMBERS]
    for n, row in zip(NUMBERS, rows, strict=True):
        assert f"TY-{n:04}" in row.values()
        assert any(cell in (stock(n), stock(n).split()[0]) for cell in row.values())


def test_a_list_is_not_bound_by_the_budget_of_a_search(serve):
    visits = []
    server = serve(Catalogue(list(range(70)), 10, pager="window").routes())
    assert numbers_from(server, progress=visits.append) == list(range(70))
    assert [visit.remaining for visit in visits] == list(range(76, -1, -1))


@pytest.mark.parametrize(("limit", "count", "left"), [(7, 5, "4 links"), (10, 8, "1 link")])
def test_a_limit_says_what_is_left(serve, limit, count, left):
    server = serve(Catalogue(NUMBERS, pager="window").routes())
    with pytest.warns(unrender.CrawlWarning, match=f"at {limit} pages, with {left} not yet followed.* --max-pages"):
        assert numbers_from(server, max_pages=limit) == NUMBERS[:count]


def test_a_list_is_read_on_from_the_named_page(serve):
    server = serve(Catalogue(NUMBERS, pager="gaps").routes())
    assert numbers_from(server, "/planks?page=2") == NUMBERS[4:]


def test_an_item_that_is_listed_twice_comes_once(serve):
    routes = Catalogue([1, 2, 3, 1, 4, 2, 5, 6, 7, 8]).routes()
    routes["/planks?page=3"] = routes["/planks?page=3"].replace("item/7", "item/5?from=3").replace("Plank 7", "Plank 5")
    server = serve(routes | {"/item/5?from=3": routes["/item/5"], "/item/8": redirect("/item/3")})
    assert numbers_from(server) == [1, 2, 3, 4, 5, 6]


def test_items_that_link_to_one_page_stay_apart_if_they_say_different_things(serve):
    sayings = [(1, "alder"), (2, "birch"), (1, "cedar"), (3, "elm"), (2, "birch"), (4, "fir")]
    entries = (
        f'<li><q>There is much to be said for {wood} in a dry shed</q> <a href="/item/{n}">about</a>'
        for n, wood in sayings
    )
    server = serve(Catalogue(range(5)).routes() | {"/planks": framed(f"<ul>{''.join(entries)}</ul>")})
    assert [row["_page"][-1] for row in unrender.collect(server.url + "/planks", delay=0)] == list("12134")
    assert len(server.paths) == 5


def test_rows_whose_only_link_is_shared_are_all_kept(serve):
    orders = "".join(f'<tr><td>No. {n}<td><a href="/item/{n % 3}">Plank {n % 3} of oak</a>' for n in range(7))
    server = serve(Catalogue(range(3)).routes() | {"/planks": framed(f"<table>{orders}</table>")})
    assert [row["_page"][-1] for row in unrender.collect(server.url + "/planks", delay=0)] == list("0120120")


@pytest.mark.parametrize("extra", ["side box", "heading", "same on each page"])
def test_an_empty_page_past_the_end_does_not_give_its_promoted_items(serve, extra):
    catalogue = Catalogue(NUMBERS[:8], pager="endless", extra=extra)
    routes = catalogue.routes() | {"/planks?page=3": catalogue.list_page(3).replace(cards(NUMBERS[4:8]), "No planks")}
    assert numbers_from(serve(routes)) == NUMBERS[:8]


def test_a_taught_list_leaves_out_promoted_items_that_look_like_its_own(taught):
    server, listing, detail, rows = taught
    advert = '<div class="grid">' + card(OTHERS[0], "card sponsored")
    server.routes["/planks?page=2"] = server.routes["/planks?page=2"].replace('<div class="grid">', advert)
    assert rows_of(run("extract", detail, server.url + "/planks", "--list-template", listing)) == rows


def test_adverts_among_the_items_are_named_and_left_out(serve):
    adverts = card(OTHERS[0], "card sponsored") + card(OTHERS[1], badge="<span>【PR】</span>") + card(3, "card is-ad")
    page = framed(f'<div class="grid">{card(1)}{adverts}{card(2, "sale card")}{card(3)}{card(4)}</div>')
    server, visits = serve(Catalogue([1, 2, 3, 4]).routes() | {"/planks": page}), []
    assert numbers_from(server, progress=visits.append) == [1, 2, 3, 4]
    assert [visit.url for visit in visits if visit.outcome == "skipped"] == [
        f"{server.url}/item/{n}" for n in OTHERS[:2]
    ]


def test_a_featured_item_that_every_page_has_is_not_of_the_list(serve):
    routes = Catalogue(NUMBERS).routes()
    featured = '<div class="grid">' + card(OTHERS[0], "card featured")
    routes |= {path: page.replace('<div class="grid">', featured) for path, page in routes.items()}
    assert numbers_from(serve(routes)) == NUMBERS


def test_a_row_that_has_shifted_to_the_next_page_is_not_lost(serve):
    assert numbers_from(serve(Catalogue([1, 2, 3, 4, 3, 4, 5, 6], layout=rows_of_cards).routes())) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("link", ['<a rel=next href="/beams">Beams</a>', '<a class=next href="/planks-9">Beams ›</a>'])
def test_the_next_category_is_no_page_of_the_list(serve, link):
    routes, beams = Catalogue(NUMBERS[:8]).routes(), Catalogue(OTHERS[:4]).list_page(1)
    routes["/planks?page=2"] += link
    assert numbers_from(serve(routes | {"/beams": beams, "/planks-9": beams})) == NUMBERS[:8]


@pytest.mark.parametrize(
    ("address", "pager"),
    [
        ("/list.php?kind=7&n={}", PAGERS["window"]),
        ("/shelf/{}/planks.html", PAGERS["window"]),
        ("/planks,{},20.html", PAGERS["window"]),
        ("/planks/sida/{}/", PAGERS["window"]),
        ("/planks?limitstart={offset}", PAGERS["window"]),
        ("/planks?per_page={offset}", PAGERS["window"]),
        ("/planks?pagina={}", onward(">Próxima")),
        ("/planks?page={}", onward(">Keep browsing")),
        ("/planks?n={}", onward(">Next products")),
        ("/planks?n={}", onward(">Show more planks")),
        ("/planks?c={letter}", PAGERS["rel"]),
    ],
)
def test_pagers_with_other_words_and_addresses(serve, address, pager):
    def address_of(page):
        return address.format(page, letter="abcdef"[page], offset=page * 4 - 4) if page > 1 else "/planks"

    pages = {
        address_of(page): framed(cards(NUMBERS[page * 4 - 4 : page * 4]) + f"<p>{pager(page, 5, address_of)}</p>")
        for page in range(1, 6)
    }
    assert numbers_from(serve(items() | pages)) == NUMBERS


@pytest.mark.parametrize(
    ("address", "form"), [("/2031/5/{}/", "<table><tr><td>1{}</table>"), ("/planks/rating/{}/", "<p><b>1</b>{}</p>")]
)
def test_days_and_ratings_are_no_pages(serve, address, form):
    numbers = "".join(f'<td><a href="{address.format(n)}">{n}</a>' for n in range(2, 8))
    pages = {"/planks": framed(cards(NUMBERS) + form.format(numbers)), address.format(2): framed(cards(OTHERS[:4]))}
    assert numbers_from(serve(items() | pages)) == NUMBERS


@pytest.mark.parametrize("address", ["/planks?inches={}", "/beams/{}/"])
def test_a_filter_of_numbers_is_no_pager(serve, address):
    widths = {n: address.format(n) for n in range(36, 45)}
    links = "".join(f'<a href="{url}">{n}</a>' for n, url in widths.items())
    pages = dict.fromkeys(widths.values(), framed(cards(OTHERS[:4])))
    assert numbers_from(serve(items() | pages | {"/planks": framed(f"<p>{links}</p>{cards(NUMBERS)}")})) == NUMBERS


def test_a_pager_in_the_last_row_of_the_table(serve):
    def page(number):
        rows = "".join(
            f'<tr><td><a href="/item/{n}">Plank {n}</a><td>{stock(n)}' for n in range(number * 3, number * 3 + 3)
        )
        return framed(f"<table>{rows}<tr><td colspan=2>{PAGERS['window'](number, 3, '/planks?p={}'.format)}</table>")

    server = serve(Catalogue(range(12)).routes() | {f"/planks?p={n}": page(n) for n in (1, 2, 3)})
    assert numbers_from(server, "/planks?p=1") == list(range(3, 12))


def changed(change, catalogue=None):
    """A catalogue's routes, with each page of its list put through `change`, which gets its number too."""
    catalogue = catalogue or Catalogue(NUMBERS)
    pages = range(1, catalogue.pages + 1)
    return catalogue.routes() | {catalogue.address_of(n): change(catalogue.list_page(n), n) for n in pages}


def test_a_list_whose_name_is_made_up_for_each_page(serve):
    routes = changed(lambda html, n: html.replace('class="grid"', f'id="view-{"abcdef"[n]}"'), Catalogue(NUMBERS[:9]))
    assert numbers_from(serve(routes)) == NUMBERS[:9]


def test_an_item_that_is_set_off_by_a_wrapper_is_kept(serve):
    routes = changed(lambda html, _: html.replace(card(25), f"<section>{card(25)}</section>"))
    assert numbers_from(serve(routes)) == NUMBERS


def test_items_whose_only_link_ends_their_summary(serve):
    def summaries(numbers):
        return "".join(
            f'<article><h2>Plank {n}</h2><p>Sawn in week {n}, and dried well. <a href="/item/{n}">Read more</a>'
            "</article>"
            for n in numbers
        )

    assert numbers_from(serve(Catalogue(NUMBERS, layout=summaries).routes())) == NUMBERS


def test_items_that_lie_in_their_owners_folders(serve):
    owners = {n: f"/{WOODS[n % 7]}" for n in NUMBERS}
    entries = (
        f'<li><h3><a href="{url}">{url[1:]}</a> <a href="{url}/{n}">Plank {n}</a></h3>' for n, url in owners.items()
    )
    routes = {f"{url}/{n}": product(n) for n, url in owners.items()}
    assert numbers_from(serve(routes | {"/planks": framed(f"<ul>{''.join(entries)}</ul>")})) == NUMBERS


@pytest.mark.parametrize("layout", [cards, rows_of_cards, lines])
def test_a_section_that_begins_anew_on_each_page_is_not_of_the_list(serve, layout):
    def with_box(html, n):
        return html.replace(
            '</div><p class="pages">', f"<h2>New in beams</h2>{layout(OTHERS[n * 2 : n * 2 + 2])}</div><p>"
        )

    assert numbers_from(serve(changed(with_box, Catalogue(NUMBERS, layout=layout)))) == NUMBERS


def test_sections_that_go_on_from_page_to_page_are_all_of_the_list(serve):
    def by_week(numbers):
        return "".join(f"<h3>Week {week}</h3>{cards(list(each))}" for week, each in groupby(numbers, lambda n: n // 3))

    assert numbers_from(serve(Catalogue(NUMBERS, layout=by_week).routes())) == NUMBERS


@pytest.mark.parametrize("heading", ["Sorted by: Most popular", "おすすめ順"])
def test_a_sort_order_does_not_make_the_list_a_side_box(serve, heading):
    routes = changed(
        lambda html, n: html.replace("All planks", heading).replace("</h1>", "</h1>" + lines(OTHERS[n : n + 3]))
    )
    assert numbers_from(serve(routes)) == NUMBERS


def test_adverts_are_left_out_of_a_list_that_is_itself_marked(serve):
    goods = card(30) + card(OTHERS[0], "card card--ad") + card(29) + card(28)
    assert numbers_from(serve(items() | {"/planks": framed(f'<div class="recent">{goods}</div>')})) == NUMBERS[:3]


def test_a_long_introduction_does_not_hide_a_list_with_pages(serve):
    introduction = "".join(
        f"<p>Our {wood} is felled in winter, and dries for two years in the shed.</p>" for wood in WOODS
    )
    assert numbers_from(serve(changed(lambda html, _: html.replace("</h1>", "</h1>" + introduction * 3)))) == NUMBERS


def test_an_item_in_two_rows_is_one(serve):
    def pairs(numbers):
        rows = (
            f'<tr class="head"><td><a href="/item/{n}">Plank {n}</a>'
            f'<tr><td class="by">{stock(n)} at <a href="/yard?id={n}">Yard {n}</a>'
            for n in numbers
        )
        return f"<table>{''.join(rows)}</table>"

    server = serve(Catalogue(NUMBERS, layout=pairs).routes())
    rows = list(unrender.collect(server.url + "/planks", delay=0))
    assert [row["_page"] for row in rows] == [f"{server.url}/item/{n}" for n in NUMBERS]
    # Every record has the word "Yard", so it may name the column.
    assert all(f"Yard {n}" in str(row) or row["at Yard"] == str(n) for n, row in zip(NUMBERS, rows, strict=True))


def test_a_link_in_an_items_description_is_no_item(serve):
    routes = changed(lambda html, _: html.replace(stock(25), anchors("/item/9000")), Catalogue(NUMBERS, layout=terms))
    assert numbers_from(serve(routes)) == NUMBERS


def test_a_larger_box_on_the_first_page_alone_is_not_the_list(serve):
    box = f'<div class="band"><h2>Staff favourites</h2>{cards(OTHERS[:9])}</div>'
    routes = Catalogue(NUMBERS).routes()
    routes["/planks"] = routes["/planks"].replace("</h1>", "</h1>" + box)
    assert numbers_from(serve(routes)) == NUMBERS


def test_a_list_of_two_beside_a_longer_side_box(serve):
    assert numbers_from(serve(Catalogue([1, 2], extra="side box").routes())) == [1, 2]


@pytest.mark.filterwarnings("ignore::unrender.SkippedPageWarning")
@pytest.mark.parametrize(
    "obstacle", [{"/robots.txt": "User-agent: *\nDisallow: /*page=3"}, {"/planks?page=3": (501, {}, "")}]
)
def test_a_list_that_breaks_off_says_so(serve, obstacle):
    with pytest.warns(unrender.CrawlWarning, match="the list goes on, but its page 3"):
        assert numbers_from(serve(Catalogue(NUMBERS).routes() | obstacle)) == NUMBERS[:8]


def test_a_story_in_several_pages_is_no_list(serve):
    def page(number, part):
        text = "".join(f"<p>Part {part} of story {number} has <b>line</b> {n} too.</p>" for n in range(5))
        return framed(f'<article>{text}</article><a href="/story/{number}?page=2">Next</a>', anchors("/story/2"))

    server = serve({"/story/1": page(1, 1), "/story/1?page=2": page(1, 2), "/story/2": page(2, 1)})
    assert server.url + "/story/2" in [each.url for each in unrender.crawl(server.url + "/story/1", delay=0)]


def test_a_popular_title_or_a_paid_link_makes_no_item_promoted(serve):
    paid = card(2, badge='<a rel="sponsored" href="http://elsewhere.test/">Buy there</a>')
    page = framed(f'<h1 class="title">Popular planks</h1><div class="grid">{card(1)}{paid}{card(3)}</div>')
    assert numbers_from(serve(Catalogue([1, 2, 3]).routes() | {"/planks": page})) == [1, 2, 3]


def test_the_sections_of_an_index_are_one_list(serve):
    parts = {"a": [1, 2, 3], "b": [4], "c": [5, 6], "d": [7]}
    page = framed("".join(f'<div id="{name}"><h2>{name}</h2>{cards(each)}</div>' for name, each in parts.items()))
    assert numbers_from(serve(Catalogue(range(9)).routes() | {"/planks": page})) == [1, 2, 3, 4, 5, 6, 7]


def test_an_item_whose_page_cannot_be_had_keeps_its_cells(serve):
    routes = Catalogue(NUMBERS[:8], 8).routes() | {"/item/29": (404, {}, ""), "/item/26": (403, {}, "")}
    routes["/planks"] = routes["/planks"].replace('href="/item/24"', "")
    result = run("discover", serve(routes).url + "/planks")
    rows = rows_of(result)
    assert [f"Plank {n}" in row.values() for n, row in zip(NUMBERS[:8], rows, strict=True)] == [True] * 8
    assert [n for n, row in zip(NUMBERS, rows, strict=False) if f"TY-{n:04}" not in row.values()] == [29, 26, 24]
    assert (result.exit_code, "/item/26: the server answered 403" in result.stderr) == (1, True)


@pytest.mark.filterwarnings("ignore::unrender.SkippedPageWarning")
def test_a_list_whose_items_are_all_behind_a_login_is_an_error(serve):
    routes = {"/planks": Catalogue([1, 2, 3]).list_page(1), "/login": "<input type=password>", "/robots.txt": ""}
    with pytest.raises(CrawlError, match=r"/item/1 redirects to a login form.*Cookie"):
        numbers_from(serve(routes | {"*": redirect("/login")}))


def test_cookies_in_several_headers_are_all_sent(serve):
    server = serve(Catalogue([1, 2, 3]).routes())
    run("discover", server.url + "/planks", "-H", "Cookie: user=ann", "-H", "cookie: shed=7")
    assert {seen.headers["cookie"] for seen in server.log} == {"user=ann; shed=7"}


def test_a_list_without_links_is_read_as_its_pages(serve):
    def page(number):
        sayings = "".join(
            f"<li><q>Saying {n} on timber</q> <cite>Ann {n}</cite>" for n in range(number * 5, number * 5 + 5)
        )
        return framed(f"<ul>{sayings}</ul>" + PAGERS["next"](number, 8, "/sayings/page/{}".format))

    server = serve({f"/sayings/page/{n}": page(n) for n in range(1, 9)})
    assert numbers_from(server, "/sayings/page/1") == list(range(1, 9))


@pytest.fixture
def taught(serve, tmp_path):
    """A site, and templates for its list and its items."""
    catalogue = Catalogue(NUMBERS, pager="window", extra="none")
    server = serve(catalogue.routes())
    pages = [Page(catalogue.list_page(n), url=server.url + "/planks") for n in (1, 2, 3)]
    planks = [{"name": f"Plank {n}", "code": stock(n)} for n in NUMBERS[:4]]
    unrender.learn([(pages[0], {"shelf": "Planks", "planks": planks})], pages).save(tmp_path / "list.json")
    items = [server.routes[f"/item/{n}"] for n in NUMBERS]
    unrender.learn([(items[0], {"name": "Plank 30", "code": "TY-0030"})], items).save(tmp_path / "item.json")
    rows = [
        {
            "_page": f"{server.url}/item/{n}",
            "name": f"Plank {n}",
            "code": f"TY-{n:04}",
            "shelf": "Planks",
            "list_code": stock(n),
        }
        for n in NUMBERS
    ]
    return server, tmp_path / "list.json", tmp_path / "item.json", rows


def test_taught_templates_from_the_site_and_from_its_archive(taught, tmp_path):
    server, listing, detail, rows = taught
    templates, archive = {"listing": unrender.load(listing), "detail": unrender.load(detail)}, tmp_path / "a.warc.gz"
    assert list(unrender.collect(server.url + "/planks", **templates, delay=0, archive=archive)) == rows
    assert rows_of(run("extract", detail, server.url + "/planks", "--list-template", listing)) == rows
    server.log.clear()
    assert list(unrender.collect(archive, **templates)) == rows
    assert rows_of(run("extract", detail, archive, "--list-template", listing)) == rows
    assert server.log == []


def test_a_taught_template_for_the_items_alone(taught):
    server, _, detail, rows = taught
    expected = [{name: row[name] for name in ("_page", "name", "code")} for row in rows]
    assert rows_of(run("extract", detail, server.url + "/planks", "--crawl")) == expected
    assert "has no list of records" in run("extract", detail, server.url + "/planks", "--list-template", detail).stderr


def test_discovery_from_an_archive_gives_what_the_site_did(serve, tmp_path):
    server, archive = serve(Catalogue(NUMBERS).routes()), tmp_path / "a.warc.gz"
    saves = "--save", tmp_path / "item.json", "--save-list", tmp_path / "list.json"
    live = run("discover", server.url + "/planks", "--exclude", "/item/2", *saves)
    run("crawl", server.url + "/planks", "--exclude", "/item/2", "-o", archive)
    server.log.clear()
    assert len(rows_of(live)) == 8
    assert run("discover", archive).stdout == live.stdout
    assert run("extract", saves[1], archive, "--list-template", saves[3]).stdout == live.stdout
    assert server.log == []


def test_a_run_that_is_killed_resumes_to_the_same_bytes(serve, tmp_path):
    server, reached, killed = serve(Catalogue(NUMBERS).routes()), threading.Event(), threading.Event()
    command = "discover", server.url + "/planks", "-o"
    run(*command, tmp_path / "whole.csv")
    needed, server.log = server.paths, []

    def hang(_):
        reached.set()
        killed.wait()

    server.routes["/item/20"] = [hang, server.routes["/item/20"]]
    arguments = [sys.executable, "-m", "unrender", *command, tmp_path / "cut.csv", "--delay", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        reached.wait(60)
        process.kill()
    killed.set()
    assert run(*command, tmp_path / "cut.csv", "--resume").exit_code == 0
    assert (tmp_path / "cut.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert sorted(server.paths) == sorted([*needed, "/item/20"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut.csv", "whole.csv"]


def test_a_run_that_its_limit_cut_short_goes_on_from_its_pages(serve, tmp_path):
    reviews = "<ul>" + "".join(f"<li><b>Buyer {n}</b><p>Good for shelf {n}.</p>" for n in range(4)) + "</ul>"
    server = serve(Catalogue(NUMBERS).routes() | {f"/item/{n}": product(n, more=reviews) for n in NUMBERS})
    command = "discover", server.url + "/planks", "-o", tmp_path / "planks.csv"
    assert "Add --resume" in run(*command, "--max-pages", 9).stderr
    run(*command, "--resume")
    with (tmp_path / "planks.csv").open(encoding="utf-8-sig") as file:
        assert [row["_page"] for row in csv.DictReader(file)] == [f"{server.url}/item/{n}" for n in NUMBERS]
    assert len(set(server.paths)) == len(server.paths)
