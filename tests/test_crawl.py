"""Where a crawl spends its budget, and what it keeps."""

import asyncio
import json
import secrets

import pytest
from click.testing import CliRunner
from warcio.archiveiterator import ArchiveIterator
from websites import anchors, framed, product, redirect, shop, story

import unrender
from unrender.cli import main


def crawl(server, path, **options):
    return [page.url.removeprefix(server.url) for page in unrender.crawl(server.url + path, delay=0, **options)]


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--delay", "0"])


@pytest.mark.parametrize(("start", "least"), [("/item/70", 30), ("/list", 36), ("/list?page=3", 36)])
def test_the_budget_goes_to_the_template_through_paged_lists(serve, start, least):
    server = serve(shop())
    found = crawl(server, start)
    assert len(found) >= least
    assert all(path.startswith("/item/") for path in found)
    assert len(set(server.paths)) == len(server.paths) == 50


def test_list_pages_themselves_can_be_wanted(serve):
    found = crawl(serve(shop()), "/list", listed=False, depth=20)
    assert len(found) == 20
    assert all(path.startswith("/list") for path in found)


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


def test_traps_are_left(serve):
    def trap(request):
        if request.path.startswith("/calendar"):
            day = int(request.path.rpartition("=")[2])
            return framed(f"<h3>Day {day}</h3>" + anchors(*(f"/calendar?day={day * 9 + n}" for n in range(9))))
        return framed(f"<h4>{request.path}</h4>" + anchors("more/"))

    server = serve({"/robots.txt": "", "/item/1": product(1, anchors("/calendar?day=1", "/more/")), "*": trap})
    assert crawl(server, "/item/1", depth=99) == ["/item/1"]
    assert len(server.paths) <= 10


@pytest.mark.parametrize(("parameter", "most"), [("PHPSESSID", 6), ("ticket", 8)])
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
