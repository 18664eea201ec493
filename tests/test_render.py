import asyncio

import pytest
from websites import anchors, product

import unrender
from unrender.errors import CrawlError

SHELL = '<link rel=stylesheet href=/s.css><div id="root">Loading…</div><script src="{}/app.js"></script>'
APP = """
fetch("/api" + location.pathname, {method: "POST"}).then(answer => answer.text())
    .then(html => setTimeout(() => { root.innerHTML = html }, 100));
"""


def render(url, **options):
    pytest.importorskip("playwright", reason="needs the extra `browser`")
    try:
        return unrender.crawl(url, delay=0, render=True, **options)
    except CrawlError as error:
        if "no Chromium" in str(error):
            pytest.skip("needs Chromium")
        raise


def test_a_shell_gets_a_message_and_renders_on_request(serve, tmp_path):
    other = serve({}, "127.0.0.2")
    outside = (
        f'fetch("{other.url}").catch(() => 0); new WebSocket("{other.url.replace("http", "ws")}");'
        f'new Image().src = navigator.sendBeacon("{other.url}") && "{other.url}"; open("{other.url}");'
    )
    routes = {"/app.js": (200, {"Content-Type": "text/javascript"}, APP + outside)}
    for n in 1, 2:
        routes |= {f"/{n}": SHELL.format(""), f"/api/{n}": product(n, anchors("/2"), "<p>杉板</p>")}
    server, archive = serve(routes), tmp_path / "a.warc.gz"
    with pytest.raises(CrawlError, match=r"/1: the page is an empty shell .* --render"):
        unrender.crawl(server.url + "/1", delay=0, archive=archive)

    async def in_a_loop():
        return render(server.url + "/1", archive=archive, headers={"X-Key": "7"})

    server.log.clear()
    pages = asyncio.run(in_a_loop())
    assert [page.tree.select_one("h1").text for page in pages] == ["Plank 1", "Plank 2"]
    assert "杉板" in pages[0].tree.text
    assert server.paths == ["/1", "/app.js", "/api/1", "/2", "/api/2", "/"]
    assert all(seen.headers["x-key"] == "7" and "unrender" in seen.headers["user-agent"] for seen in server.log)
    assert other.log == []
    assert [page.html for page in unrender.cluster([archive])[0]] == [page.html for page in pages]


def test_a_page_that_needs_another_site_says_which(serve):
    other = serve({}, "127.0.0.2")
    with pytest.raises(CrawlError, match=r"wants scripts or data from 127\.0\.0\.2"):
        render(serve({"/": SHELL.format(other.url)}).url, timeout=3)
    assert other.log == []


def test_a_script_that_never_ends_is_given_up(serve):
    with pytest.raises(CrawlError, match=r"the browser failed.*Timeout"):
        render(serve({"/": "<p>Hello<script>for (;;);</script>"}).url, timeout=3)
