"""Where a crawl spends its budget, and what it keeps."""

import asyncio
import gzip
import json
import secrets
from functools import partial

import pytest
from click.testing import CliRunner
from warcio.archiveiterator import ArchiveIterator
from websites import anchors, framed, listing, product, redirect, shop, story

import unrender
from unrender.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::unrender.CrawlWarning")


def crawl(server, path, **options):
    return [page.url.removeprefix(server.url) for page in unrender.crawl(server.url + path, delay=0, **options)]


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--delay", "0"])


def test_the_budget_goes_to_the_template_through_paged_lists(serve):
    server = serve(shop())
    with pytest.warns(unrender.CrawlWarning, match=r"at 50 pages, with \d+ links not yet followed.*raise --max-pages"):
        found = crawl(server, "/item/70")
    assert len(found) >= 30
    assert all(path.startswith("/item/") for path in found)
    assert len(set(server.paths)) == len(server.paths) == 50


def test_list_pages_themselves_can_be_wanted(serve):
    found = crawl(serve(shop(lists=60)), "/list", listed=False)
    assert found == ["/list", *(f"/list?page={n}" for n in range(2, 61))]


def test_a_record_with_a_list_of_other_things_is_no_list_page(serve):
    news = "<ul>" + "".join(f'<li><a href="/news/{n}">News {n}</a>' for n in range(3)) + "</ul>"
    routes = {f"/news/{n}": story(n) for n in range(3)}
    server = serve(routes | {f"/item/{n}": product(n, anchors("/item/2"), news) for n in (1, 2)})
    assert crawl(server, "/item/1") == ["/item/1", "/item/2"]
    assert crawl(server, "/item/1", listed=True) == list(routes)


def test_the_place_of_a_link_guides_where_its_address_says_nothing(serve):
    def node(request):
        n = int(request.path.rpartition("/")[2] or 0)
        stories = anchors(*(f"/node/{n * 20 + 1 + 2 * k}" for k in range(8)))
        related = anchors(*(f"/node/{n * 20 + 2 + 2 * k}" for k in range(3)))
        return story(n, stories) if n % 2 else product(n, stories, f'<p class="related">{related}</p>')

    assert len(crawl(serve({"/robots.txt": "", "*": node}), "/node/2")) >= 42


@pytest.mark.parametrize("depth", [0, 1, 3])
def test_depth(serve, depth):
    server = serve({f"/{n}": product(n, f'<a href="/{n + 1}">Next</a>') for n in range(9)})
    assert crawl(server, "/0", depth=depth) == [f"/{n}" for n in range(depth + 1)]


def test_a_crawl_that_its_depth_cuts_short_says_so(serve):
    server = serve({f"/{n}": product(n, f'<a href="/{n + 1}">Next</a>') for n in range(9)})
    with pytest.warns(unrender.CrawlWarning, match="depth of 5, with 1 link beyond it; to go on, raise --depth"):
        crawl(server, "/0")


def test_from_the_home_page_the_largest_series_is_taken_and_the_others_are_named(serve):
    server = serve(shop())
    with pytest.warns(unrender.CrawlWarning) as caught:
        found = crawl(server, "/", max_pages=150)
    assert sorted(found) == sorted(f"/item/{n}" for n in range(80))
    assert f"about 30 like {server.url}/news/" in str(caught[0].message)


def test_a_home_page_that_shows_a_few_items_is_not_their_list(serve):
    routes = shop(lists=3) | {"/": listing([5, 1, 9, 7], menu=anchors("/list"))}
    routes |= {f"/item/{n}": product(n) for n in range(12)} | {f"/news/{n}": (404, {}, "") for n in range(30)}
    assert len(crawl(serve(routes), "/")) == 12


def test_a_home_page_that_lists_all_items_is_read_as_a_list(serve):
    numbers = range(70, 0, -1)
    routes = {f"/item/{n}": product(n) for n in numbers} | {"/about": story(1)}
    server = serve(routes | {"/": listing(numbers, menu=anchors("/about"))})
    assert crawl(server, "/") == [f"/item/{n}" for n in numbers]
    assert len(server.paths) == 72


@pytest.mark.parametrize("start", ["/", "/item/0"])
def test_sitemaps_give_pages_that_no_link_does(serve, tmp_path, start):
    def sitemap(root, tag, *paths):
        entries = "".join(f"<{tag}><loc> {server.url}{path} </loc></{tag}>" for path in paths)
        return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'

    server = serve({f"/item/{n}": product(n) for n in range(9)} | {"/": framed("Welcome"), "/news/1": story(1)})
    server.routes |= {
        "/robots.txt": f"Sitemap: {server.url}/all.xml\nUser-agent: *\nDisallow: /item/8",
        "/all.xml": sitemap("sitemapindex", "sitemap", "/all.xml", "/broken.xml", "/a.xml.gz", "/b.txt", "/gone.xml"),
        "/broken.xml": "<urlset><url",
        "/a.xml.gz": gzip.compress(sitemap("urlset", "url", "/news/1", *(f"/item/{n}" for n in range(5))).encode()),
        "/b.txt": "".join(f"{server.url}/item/{n}\n" for n in range(5, 9)) + "http://elsewhere.test/item/9",
    }
    again = partial(crawl, server, start, archive=tmp_path / "a.warc.gz")
    assert sorted(found := again()) == [f"/item/{n}" for n in range(8)]
    server.log.clear()
    assert again() == found
    assert server.paths == []


@pytest.mark.parametrize("start", ["/", "/list", "/item/12"])
def test_patterns(serve, start):
    server = serve(shop(lists=6))
    found = crawl(server, start, include=["/item/1*", "m/2$"], exclude=("/item/11", "?month="))
    assert sorted(found) == sorted(f"/item/{n}" for n in (1, 2, 10, *range(12, 20)))
    assert not any(path == "/item/11" or "month" in path for path in server.paths)


def test_a_link_that_may_act_is_named_and_followed_only_on_request(serve):
    server = serve({"/cmd/copy": product(1, anchors("/cmd/delete", "/cmd/logout")), "/cmd/delete": product(2)})
    visits = []
    assert crawl(server, "/cmd/copy", include="/cmd/", progress=visits.append) == ["/cmd/copy"]
    assert [visit.url for visit in visits if "may act" in visit.note] == [
        server.url + "/cmd/delete",
        server.url + "/cmd/logout",
    ]
    assert crawl(server, "/cmd/copy", include=["/cmd/", "/cmd/delete"]) == ["/cmd/copy", "/cmd/delete"]
    assert "/cmd/logout" not in server.paths


@pytest.mark.parametrize("name", ["session_id", "sid", "s"])
def test_a_parameter_that_is_named_like_a_session_id_may_name_pages(serve, name):
    paths = [f"/talk?{name}={n:016x}" for n in range(6)]
    # The second is a copy of the first, which must not make the others count as copies.
    server = serve({path: product(n * (n != 1), anchors(*paths)) for n, path in enumerate(paths)})
    assert crawl(server, paths[0]) == [paths[0], *paths[2:]]


def test_traps_are_left(serve):
    def trap(request):
        if request.path.startswith("/calendar"):
            day = int(request.path.rpartition("=")[2])
            return framed(f"<h3>Day {day}</h3>" + anchors(*(f"/calendar?day={day * 9 + n}" for n in range(9))))
        return framed(f"<h4>{request.path}</h4>" + anchors("more/"))

    server = serve({"/robots.txt": "", "/item/1": product(1, anchors("/calendar?day=1", "/more/")), "*": trap})
    assert crawl(server, "/item/1", depth=99) == ["/item/1"]
    assert len(server.paths) <= 10


@pytest.mark.parametrize(("parameter", "most"), [("PHPSESSID", 6), ("session_id", 8), ("ticket", 8)])
def test_session_ids_make_no_new_pages(serve, parameter, most):
    def item(request):
        links = anchors(*(f"/item/{n}?{parameter}={secrets.token_hex(8)}" for n in range(5)))
        return product(int(request.path[6]), links)

    server = serve({"/robots.txt": "", "/": "<p>Welcome", "*": item})
    assert sorted(path[6] for path in crawl(server, "/item/0")) == list("01234")
    assert len(server.paths) <= most


def test_no_page_is_fetched_twice_through_redirects(serve):
    routes = {"/1": product(1, anchors("/2", "/3", "/4", "/2#top")), "/2": product(2), "/3": redirect("/2")}
    server = serve(routes | {"/4": redirect("/5"), "/5": product(5, anchors("/5", "/4"))})
    assert crawl(server, "/1") == ["/1", "/2", "/5"]
    assert sorted(server.paths) == ["/", "/1", "/2", "/3", "/4", "/5"]


@pytest.mark.parametrize("cut", [0, 3, 200])
def test_an_interrupted_crawl_resumes(serve, tmp_path, cut):
    server, archive = serve(shop() | {"/start": redirect("/list")}), tmp_path / "shop.warc.gz"
    whole = crawl(server, "/start", max_pages=20)
    expected, server.log = server.paths, []

    def interrupt(_):
        if len(server.paths) >= 9:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        crawl(server, "/start", max_pages=20, archive=archive, progress=interrupt)
    archive.write_bytes(archive.read_bytes()[: -cut or None])
    assert crawl(server, "/start", max_pages=20, archive=archive) == whole
    assert server.paths == expected[:9] + expected[9 - bool(cut) :]
    with archive.open("rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        kept = [r.rec_headers["WARC-Target-URI"] for r in records if r.rec_type == "response" and r.raw_stream.read()]
    assert kept == [server.url + path for path in expected[1:]]
    server.log.clear()
    assert crawl(server, "/start", max_pages=20, archive=archive) == whole
    assert server.log == []


@pytest.mark.filterwarnings("ignore::unrender.SkippedPageWarning")
@pytest.mark.parametrize("failure", [(403, {}, ""), (404, {}, ""), (501, {}, ""), redirect("/login"), redirect("/no")])
def test_a_rerun_asks_again_for_what_failed(serve, tmp_path, failure):
    server = serve(shop(lists=1) | {"/item/2": [failure, product(2)], "/login": "<input type=password>"})
    again = partial(crawl, server, "/list", archive=tmp_path / "a.warc.gz")
    assert again() == ["/item/0", "/item/1", "/item/3"]
    server.log.clear()
    assert again() == [f"/item/{n}" for n in range(4)]
    assert server.paths == ["/item/2"]


def test_another_file_is_not_written_over(serve, tmp_path):
    first, second, archive = serve(shop()), serve(shop()), tmp_path / "a.warc.gz"
    crawl(first, "/item/1", max_pages=1, archive=archive)
    for content in archive.read_bytes(), b"notes":
        archive.write_bytes(content)
        with pytest.raises(unrender.UnrenderError, match="name another file"):
            crawl(second, "/item/1", archive=archive)
        assert archive.read_bytes() == content


def test_twice_in_a_running_event_loop(serve):
    server = serve(shop())

    async def twice():
        return [crawl(server, "/list", max_pages=4) for _ in range(2)]

    assert asyncio.run(twice()) == [["/item/0", "/item/1", "/item/2"]] * 2


def test_the_command_goes_past_a_failure_and_others_read_its_archive(serve, tmp_path):
    server, archive = serve(shop() | {"/item/1": (501, {}, "")}), tmp_path / "shop.warc.gz"
    result = run("crawl", server.url + "/list", "-o", archive, "--max-pages", 5, "-H", "X-Key: 7")
    assert result.exit_code == 1
    assert "/item/1: the server answered 501" in result.stderr
    assert server.log[-1].headers["x-key"] == "7"
    lines = CliRunner().invoke(main, ["cluster", str(archive)]).stdout.splitlines()
    assert [json.loads(line)["cluster"] for line in lines] == [2, 1, 1, 1]


def test_discover_from_one_address(serve):
    result = run("discover", serve(shop()).url + "/list", "--max-pages", 5)
    assert [json.loads(line)["Code"] for line in result.stdout.splitlines()] == [f"TY-000{n}" for n in range(4)]
    assert result.exit_code == 0


def test_convert_from_one_address(serve, tmp_path):
    server, example = serve(shop(lists=1)), tmp_path / "plank.xml"
    example.write_text("<plank><name>Plank 2</name><price>$11</price></plank>")
    result = run("convert", server.url + "/item/2", example, "--crawl", "--format", "jsonl")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert sorted((r["name"], r["price"]) for r in records) == [(f"Plank {n}", f"${n * 3 + 5}") for n in range(4)]
    assert server.paths.count("/item/2") == 1
