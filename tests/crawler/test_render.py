"""Pages that need their scripts, in a real browser."""

import asyncio
import socket

import pytest
from websites import anchors, framed, product, redirect

import unrender
from unrender.crawler.client import Client
from unrender.crawler.messages import Request
from unrender.errors import CrawlError

SHELL = '<div id="root">Loading…</div><script src="{}/app.js"></script>'
APP = """
fetch("/api" + location.pathname, {method: "POST"}).then(answer => answer.text())
    .then(html => setTimeout(() => { root.innerHTML = html }, 100));
"""
PUBLIC = "93.184.215.14"


def script(code, **headers):
    return 200, {"Content-Type": "text/javascript", **headers}, code


def render(url, **options):
    pytest.importorskip("playwright", reason="needs the extra `browser`")
    try:
        return unrender.crawl(url, delay=0, render=True, **options)
    except CrawlError as error:
        if "no Chromium" in str(error):
            pytest.skip("needs Chromium")
        raise


@pytest.fixture
def hosts(monkeypatch):
    """A resolver's answers for each name, to give in turn. Whatever the address, a connection goes to loopback."""
    answers, peers, look_up, connect = {}, {}, socket.getaddrinfo, socket.socket.connect

    def resolve(host, port, *others, **options):
        if addresses := answers.get(host):
            host = addresses.pop(0) if len(addresses) > 1 else addresses[0]
        return look_up(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)

    def connect_here(connection, address):
        peers[connection] = address
        connect(connection, address if address[0].startswith("127.") else ("127.0.0.1", address[1]))

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", connect_here)
    monkeypatch.setattr(socket.socket, "getpeername", lambda connection: peers[connection])
    return answers


def test_a_shell_gets_a_message_and_renders_on_request(serve, tmp_path):
    other = serve({}, "127.0.0.2")
    outside = (
        f'fetch("{other.url}").catch(() => 0); new WebSocket("{other.url.replace("http", "ws")}");'
        f'new Image().src = navigator.sendBeacon("{other.url}") && "{other.url}"; open("{other.url}");'
        f"new Worker(URL.createObjectURL(new Blob([`fetch('{other.url}')`])));"
    )
    routes = {"/app.js": script(APP + outside)}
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


def test_public_hosts_serve_scripts_and_data_and_get_no_secret(serve, hosts):
    private = serve({})
    cdn = serve({"/away": redirect(private.url)})
    hosts["cdn.test"], origin = [PUBLIC], cdn.url.replace("127.0.0.1", "cdn.test")
    code = f"""fetch("{origin}/away", {{mode: "no-cors"}})
        .catch(() => fetch("{origin}/data", {{headers: {{"X-App": "1"}}}}))
        .then(answer => answer.text()).then(text => root.textContent = text + document.cookie)"""
    open_to_all = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
    cdn.routes |= {"/app.js": script(code, **{"Set-Cookie": "cdn=1"}), "/data": (200, open_to_all, "Oak")}
    server = serve({"/p": (200, {"Set-Cookie": "visit=SECRET; HTTPOnly"}, SHELL.format(origin))})
    start = server.url.replace("//", "//ann:SECRET@") + "/p"
    (page,) = render(start, depth=0, headers={"X-Key": "SECRET", "Cookie": "login=SECRET"})
    assert page.tree.select_one("#root").text == "Oak"
    assert {seen.path for seen in cdn.log} == {"/app.js", "/away", "/data"}
    assert not any({"cookie", "authorization", "x-key"} & seen.headers.keys() for seen in cdn.log)
    assert private.log == []


@pytest.mark.parametrize(
    "addresses",
    [
        *(["127.0.0.1"], ["127.0.0.2"], ["0.0.0.0"], ["10.1.2.3"], ["192.168.0.9"], ["169.254.7.7"], ["100.64.0.1"]),
        *(["::1"], ["fe80::1"], ["fd00::1"], ["::ffff:10.1.2.3"], ["64:ff9b::a01:203"], ["2002:a01:203::"]),
        [PUBLIC, "127.0.0.1"],
    ],
    ids=str,
)
def test_no_script_reaches_a_private_address(serve, hosts, addresses):
    site, other = serve({"/": "<p>Hello"}), serve({})
    hosts["inner.test"] = list(addresses)
    client = Client(site.url, 0, 5, {})
    client.page(site.url + "/")
    with pytest.raises(CrawlError, match="private address"):
        client.request(Request(other.url.replace("127.0.0.1", "inner.test") + "/", "script"))
    assert other.log == []


def test_a_public_site_cannot_turn_its_name_or_its_robots_file_inward(serve, hosts):
    site = serve({"/": "<p>Hello"})
    url, hosts["shop.test"] = site.url.replace("127.0.0.1", "shop.test") + "/", [PUBLIC]
    client = Client(url, 0, 5, {})
    client.page(url)
    hosts["shop.test"] = ["127.0.0.1"]
    with pytest.raises(CrawlError, match="private address"):
        client.request(Request(url + "api", "script"))
    with pytest.raises(CrawlError, match="private address"):
        client.file(site.url + "/rules", 100, 0)
    assert site.paths == ["/"]


def test_a_page_that_needs_a_private_host_says_which(serve):
    other = serve({}, "127.0.0.2")
    with pytest.raises(CrawlError, match=r"still empty.*127\.0\.0\.2.*private address"):
        render(serve({"/": SHELL.format(other.url)}).url, timeout=2)
    assert other.log == []


def test_scripts_get_whole_responses(serve):
    module = """import {wood} from "./wood.js";
        document.cookie = "mine=1";
        const answer = await fetch("/api", {method: "POST", body: "ä"});
        const parts = [answer.status, answer.headers.get("X-Total"), await answer.text(), wood, city, document.cookie];
        root.innerHTML = parts.join("|") + `<a href="/find?q=${city}"></a>`;"""

    def api(request):
        sent = request.rfile.read(int(request.headers["Content-Length"]))
        return 503, {"X-Total": "5", "Set-Cookie": "later=2"}, sent

    shell = '<div id="root"></div><script src="/city.js"></script><script type="module" src="/m.js"></script>'
    server = serve(
        {
            "/p": (302, {"Location": "/q", "Set-Cookie": "token=abc"}, ""),
            "/q": (200, {"Content-Type": "text/html; charset=shift_jis"}, shell),
            "/city.js": script('city = "東京"'.encode("cp932")),
            "/m.js": redirect("/v2/m.js"),
            "/v2/m.js": script(module),
            "/v2/wood.js": script('export const wood = "oak"'),
            "/api": api,
        }
    )
    with pytest.warns(unrender.SkippedPageWarning, match="503"):
        (page,) = render(server.url + "/p", depth=0, headers={"Cookie": "login=7"})
    assert page.tree.select_one("#root").text == "503|5|ä|oak|東京|token=abc; mine=1; later=2"
    assert page.tree.select_one("a").attr("href").endswith("/find?q=%93%8C%8B%9E")
    assert server.log[-1].headers["cookie"] == "login=7; token=abc; mine=1"


LOADER = """<script>let batch = 1, busy = false;
    async function more() {
        if (busy) return;
        busy = true;
        const answer = await fetch("/batch/" + ++batch);
        if (answer.ok) { goods.insertAdjacentHTML("beforeend", await answer.text()); busy = false }
    }</script>"""
TRIGGERS = {
    "button": "<button onclick=more()>もっと見る</button>",
    "scroll": """<div id=end></div>
        <script>new IntersectionObserver(([seen]) => seen.isIntersecting && more()).observe(end)</script>""",
}


def growing(trigger):
    def batch(number):
        numbers = range(number * 3 - 3, number * 3)
        return "".join(f'<li style="height: 500px"><a href="/item/{n}">Plank {n}</a>' for n in numbers)

    page = framed(f'<h1>Planks</h1><ul id="goods">{batch(1)}</ul>{LOADER}{TRIGGERS[trigger]}')
    return {"/list": page, "/item/11": product(11), **{f"/batch/{n}": batch(n) for n in (2, 3, 4)}}


@pytest.mark.parametrize("trigger", TRIGGERS)
def test_a_list_that_grows_is_followed_to_its_end(serve, tmp_path, trigger):
    server = serve(growing(trigger))
    options = {"include": "/item/11", "archive": tmp_path / "a.warc.gz"}
    if trigger == "button":
        with pytest.warns(unrender.CrawlWarning, match="still loading items after 3 loads.*raise --max-pages"):
            render(server.url + "/list", max_pages=3, **options)
    assert [page.url for page in render(server.url + "/list", **options)] == [server.url + "/item/11"]
    assert "/batch/5" in server.paths


def test_a_list_whose_growth_fails_says_so(serve):
    server = serve(growing("button") | {"/batch/2": (500, {}, ""), "/item/0": product(0)})
    with pytest.warns(unrender.SkippedPageWarning, match="not all of it was loaded.*/batch/2.*500"):
        render(server.url + "/list", include="/item/0")


def test_a_page_whose_data_failed_is_named_and_asked_for_again(serve, tmp_path):
    loader = '<p id=note></p><script>fetch("/note").then(got => got.text()).then(text => note.append(text))</script>'
    server = serve({"/item/1": product(1, more=loader), "/note": [(503, {}, ""), "Dried for two years"]})
    options = {"depth": 0, "archive": tmp_path / "a.warc.gz"}
    with pytest.warns(unrender.SkippedPageWarning, match="not all of it was loaded.*/note.*503"):
        render(server.url + "/item/1", **options)
    assert b"Dried for two years" in render(server.url + "/item/1", **options)[0].html


def test_the_limit_on_requests_of_a_page_is_named(serve):
    loader = '<script>for (let n = 0; n <= 300; n++) fetch("/part/" + n)</script>'
    with pytest.warns(unrender.SkippedPageWarning, match="over the limit of 300 requests"):
        render(serve({"/item/1": product(1, more=loader)}).url + "/item/1", depth=0)


def test_a_script_that_never_ends_is_given_up(serve):
    with pytest.raises(CrawlError, match=r"the browser failed.*Timeout"):
        render(serve({"/": "<p>Hello<script>for (;;);</script>"}).url, timeout=3)
