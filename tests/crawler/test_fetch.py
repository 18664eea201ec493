"""Manners and limits, against servers that misbehave."""

import gzip
import socket
import struct
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from itertools import pairwise
from socketserver import StreamRequestHandler, TCPServer

import httpx2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websites import anchors, product, redirect

import unrender
from unrender.crawler.addresses import identity, resolve, shape, site
from unrender.crawler.fetch import fetch
from unrender.errors import CrawlError

pytestmark = pytest.mark.filterwarnings("ignore::unrender.CrawlWarning")


def crawl(url, **options):
    return unrender.crawl(url, **{"delay": 0, **options})


def gaps(server):
    return [later.time - earlier.time for earlier, later in pairwise(server.log)]


def reset(request):
    request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.connection.close()


def endless(head, chunk, pause=0):
    def answer(request):
        request.wfile.write(head)
        while True:
            request.wfile.write(chunk)
            time.sleep(pause)

    return answer


def test_fetch_follows_redirects_and_says_who_asks(serve):
    server = serve({"/old": redirect("/新".encode().decode("latin-1")), "/%E6%96%B0": product(1)})
    page = fetch(server.url + "/old#top")
    assert (page.url, page.html) == (server.url + "/%E6%96%B0", product(1).encode())
    assert server.log[0].path == "/robots.txt"
    assert all(seen.headers["user-agent"].startswith("unrender/") for seen in server.log)
    assert min(gaps(server)) >= 1


def test_robots_rules_and_crawl_delay(serve):
    rules = "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: unrender\nDisallow: /*2$\nDisallow: /no/\nAllow: /no/4\n"
    routes = {path: product(n) for n, path in enumerate(["/a/2", "/no/3", "/no/4", "/a/21"], 2)}
    routes["/a/1"] = product(1, anchors(*routes))
    server = serve(routes | {"/robots.txt": redirect("/r"), "/r": rules + "Crawl-delay: 0.2"})
    crawl(server.url + "/a/1", max_pages=4)
    assert sorted(server.paths) == ["/", "/a/1", "/a/21", "/no/4", "/r"]
    assert min(gaps(server)[1:]) >= 0.2
    with pytest.raises(CrawlError, match=r"robots\.txt forbids"):
        crawl(server.url + "/no/3")


@pytest.mark.parametrize("status", [401, 403, 404])
def test_missing_robots_allows_all(serve, status):
    server = serve({"/robots.txt": (status, {}, "User-agent: *\nDisallow: /"), "/": product(1)})
    assert len(crawl(server.url)) == 1


@pytest.mark.parametrize("answer", [(500, {}, ""), (501, {}, ""), reset])
def test_unreachable_robots_allows_nothing(serve, answer):
    server = serve({"/robots.txt": answer, "/": product(1)})
    with pytest.raises(CrawlError, match=r"robots\.txt is out of reach"):
        crawl(server.url)
    assert server.paths == []


def test_resets_and_server_errors_are_retried_with_growing_pauses(serve):
    server = serve({"/": [reset, (500, {}, ""), product(1)]})
    assert crawl(server.url)[0].html == product(1).encode()
    assert gaps(server)[1] >= 0.25
    assert gaps(server)[2] >= 0.5


@pytest.mark.parametrize("when", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after(serve, when):
    server = serve({"/": [lambda _: (429, {"Retry-After": when()}, ""), product(1)]})
    assert len(crawl(server.url)) == 1
    assert gaps(server)[-1] >= 0.95


def test_a_long_retry_after_ends_the_crawl_and_keeps_its_pages(serve):
    server = serve({"/1": product(1, anchors("/2", "/3")), "/2": (429, {"Retry-After": "7200"}, "")})
    with pytest.warns(unrender.SkippedPageWarning, match="pause of 7200 seconds.*stops here"):
        assert len(crawl(server.url + "/1")) == 1
    assert server.paths == ["/1", "/2"]


OK = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n"


@pytest.mark.parametrize(
    ("answer", "timeout", "message"),
    [
        (endless(OK + b"\r\n", b"<p>", 0.05), 0.4, "no whole answer within 0.4 seconds"),
        (endless(OK + b"X: ", b"x", 0.05), 0.4, "no whole answer within 0.4 seconds"),
        (endless(OK + b"\r\n", b"<p>" * 99999), 30, "over the limit of 16 MB"),
        (endless(OK + b"Content-Encoding: gzip\r\n\r\n", gzip.compress(b" " * 2**23)), 30, "over the limit of 16 MB"),
        (endless(b"HTTP/1.0 200 OK\r\nContent-Type: video/mp4\r\n\r\n", b"x", 0.05), 30, "video/mp4, not an HTML page"),
        ((200, {"Content-Length": 9999}, "<p>cut"), 30, "without sending complete message body"),
        ((404, {}, product(1)), 30, "answered 404 Not Found"),
        (redirect("/"), 30, "redirects do not end"),
        (lambda request: redirect(request.path + "x"), 30, "redirects do not end"),
        (redirect("file:///page.html"), 30, "not a web address"),
    ],
)
def test_bad_answers_get_a_message(serve, answer, timeout, message):
    server = serve({"/robots.txt": "", "*": answer})
    with pytest.raises(CrawlError, match=message):
        crawl(server.url, timeout=timeout)


@pytest.mark.parametrize(
    ("encoding", "header"),
    [("cp932", "; charset=Shift_JIS"), ("utf-8", "; charset=ISO-8859-1"), ("euc_jp", "; charset=nonsense")],
)
def test_charsets(serve, encoding, header):
    text = "東京都の北区にある材木店です。杉と檜の板を売っています。"
    server = serve({"/": (200, {"Content-Type": "text/html" + header}, f"<p>{text}".encode(encoding))})
    assert crawl(server.url)[0].tree.select_one("p").text == text


@pytest.mark.parametrize(
    ("charset", "text", "query"),
    [
        ("Shift_JIS", "杉①".encode("cp932") + b"\xfb\xfc", "%90%99%87%40%FB%FC"),
        ("EUC-JP", b"\xad\xa1\xc5\xec", "%AD%A1%C5%EC"),
        ("EUC-JP", b"&#x6771;&#x1F332;", "%C5%EC%26%23127794%3B"),
        ("ISO-8859-1", b"\x80\xe9", "%80%E9"),
    ],
)
def test_a_query_is_written_in_the_encoding_of_its_page(serve, charset, text, query):
    server = serve({"/": b'<meta charset=%s><a href="/&#x6749;?q=%s">see</a>' % (charset.encode(), text)})
    crawl(server.url)
    assert server.paths == ["/", f"/%E6%9D%89?q={query}"]


def test_nothing_leaves_the_site_and_no_secret_is_archived(serve, tmp_path):
    other = serve({"*": product(9)}, "127.0.0.2")
    port = serve({"*": product(9)})
    links = anchors(other.url, port.url, other.url.removeprefix("http:"), "/away", "/2", "/logout", "/a.pdf")
    first = 200, {"Set-Cookie": "visit=SECRET1"}, product(1, links)
    server = serve({"/1": first, "/2": product(2), "/away": redirect(other.url), "/": "<p>Welcome"})
    start = server.url.replace("//", "//ann:SECRET2@") + "/1"
    pages = crawl(start, headers={"X-Key": "SECRET3"}, archive=tmp_path / "a.warc.gz")
    assert [page.url for page in pages] == [server.url + "/1", server.url + "/2"]
    assert other.log == port.log == []
    assert sorted(server.paths) == ["/", "/1", "/2", "/away"]
    sent = server.log[-1].headers
    assert (sent["x-key"], sent["cookie"], sent["authorization"]) == (
        "SECRET3",
        "visit=SECRET1",
        "Basic YW5uOlNFQ1JFVDI=",
    )
    archived = gzip.decompress((tmp_path / "a.warc.gz").read_bytes())
    assert b"Plank 2" in archived
    assert b"SECRET" not in archived


def test_a_start_that_has_moved_names_its_new_site(serve):
    other = serve({}, "127.0.0.2")
    with pytest.raises(CrawlError, match=rf"{other.url}.*start from there"):
        crawl(serve({"/": redirect(other.url)}).url)
    assert other.log == []


def test_robots_on_another_host_is_obeyed_and_gets_no_secret(serve):
    other = serve({"/rules": "User-agent: *\nDisallow: /2"}, "127.0.0.2")
    server = serve({"/robots.txt": redirect(other.url + "/rules"), "/1": product(1, anchors("/2")), "/2": product(2)})
    assert len(crawl(server.url + "/1", headers={"X-Key": "7", "Cookie": "a=1"})) == 1
    assert not {"x-key", "cookie"} & other.log[0].headers.keys()


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [
        ("User-agent: *\nCrawl-delay: 0\nUser-agent: other\nDisallow: /", False),
        ("User-agent: unrender\nSitemap: /s\nNoindex: /\nUser-agent: other\nDisallow: /", False),
        ("User-agent: un\nUser-agent: unrender-news\nAllow: /\nUser-agent: *\nDisallow: /", False),
        ("User-agent: unrender\nAllow: /x\nUser-agent: a\nAllow: /\nUser-agent: UNRENDER/2\nDisallow: /", False),
        ("User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /", True),
        ("User-agent: *\nDisallow: /\nUser-agent: unrender", True),
        ("User-agent: other\nCrawl-delay: 9999\nUser-agent: *\nDisallow: /x", True),
    ],
)
def test_robots_groups(serve, rules, allowed):
    server = serve({"/robots.txt": rules, "/p": product(1)})
    with suppress(CrawlError):
        crawl(server.url + "/p", depth=0)
    assert server.paths == ["/p"] * allowed


@pytest.mark.parametrize("value", [b"abc", "voilà".encode(), "表…".encode("cp932"), b"\xe9\x85"])
def test_the_cookies_of_the_site_go_back_as_they_came_beside_those_of_the_user(serve, value):
    value = value.decode("latin-1")
    first = 302, {"Location": "/p", "Set-Cookie": f"seen={value}; Path=/"}, ""
    server = serve({"/p": [first, product(1)]})
    crawl(server.url + "/p", depth=0, headers={"cookie": "login=é; seen=old"})
    assert server.log[-1].headers["cookie"] == f"login={'é'.encode().decode('latin-1')}; seen={value}"


@pytest.mark.parametrize(
    ("head", "path"),
    [
        (b"Location: /p\r\nLocation: /p", "/p"),
        (b"Location: /" + "表示".encode("cp932"), "/%95%5C%8E%A6"),
        (b"X-Shop: \x8f\xa4\r\nLocation: /" + "新".encode(), "/%E6%96%B0"),
        (b"Location: web/http://a.test//b/../c", "/web/http://a.test//c"),
    ],
)
def test_odd_redirects(serve, head, path):
    def answer(request):
        request.wfile.write(b"HTTP/1.0 302 Found\r\n" + head + b"\r\n\r\n")

    server = serve({"/old": answer, path: product(1)})
    assert crawl(server.url + "/old", depth=0)[0].url == server.url + path


def test_doubled_content_types(serve):
    def answer(request):
        request.wfile.write(OK + b"Content-Type: text/html; charset=ISO-8859-2\r\n" + OK[17:] + b"\r\n<p>\xb3\xf3d\xbc")

    assert crawl(serve({"/": answer}).url)[0].tree.text == "łódź"


LOGIN = "<title>Members</title><form><input name=user><input type=password></form>"


@pytest.mark.parametrize(
    "routes",
    [
        {"/p": redirect("/gate"), "/gate": LOGIN},
        {"/p": redirect("/users/sign_in?to=p"), "/users/sign_in?to=p": product(1, more="<input type=email>")},
        {"/p": redirect("/login"), "/robots.txt": "User-agent: *\nDisallow: /login"},
        {"/p": redirect("https://accounts.test/oauth/authorize?to=p")},
        {"/p": (401, {}, "")},
    ],
)
def test_a_login_wall_is_an_error_that_names_the_way_in(serve, routes):
    with pytest.raises(CrawlError, match=r'(login form|401).* -H "Cookie: \.\.\."'):
        crawl(serve(routes).url + "/p")


def test_a_page_with_a_box_for_logging_in_is_no_login_form(serve):
    server = serve({"/p": redirect("/q"), "/q": product(1, more=LOGIN)})
    assert [page.url for page in crawl(server.url + "/p")] == [server.url + "/q"]


def test_a_socks_proxy(serve, monkeypatch):
    site, asked = serve({"/p": product(1)}), []

    class Socks(StreamRequestHandler):
        def handle(self):
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            asked.append(self.rfile.read(self.rfile.read(5)[4] + 2)[:-2])
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            site.server.finish_request(self.connection, self.client_address)

    with TCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        pages = crawl("http://shop.test/p", depth=0)
        proxy.shutdown()
    assert (pages[0].html, asked) == (product(1).encode(), [b"shop.test"] * 2)


def test_proxy_variables_and_www(serve, monkeypatch):
    links = anchors("http://shop.test/2", "http://shop.test/1", "http://cdn.shop.test/3")
    proxy = serve(
        {
            "http://shop.test/1": redirect("http://www.shop.test/1"),
            "http://www.shop.test/1": product(1, links),
            "http://shop.test/2": product(2),
        }
    )
    monkeypatch.setenv("http_proxy", proxy.url)
    assert [page.url for page in crawl("http://shop.test/1")] == ["http://www.shop.test/1", "http://shop.test/2"]
    assert not any("cdn" in seen.path for seen in proxy.log)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"headers": {"X": "a\r\nY: b"}}, "header 'X'"),
        ({"delay": -1}, "delay"),
        ({"max_pages": 0}, "at least one page"),
        ({"archive": "site.csv"}, r"end in \.warc\.gz"),
        ({"archive": "no/such/site.warc.gz"}, "no folder"),
    ],
)
def test_bad_options_are_refused_before_any_request(serve, options, message):
    server = serve({})
    with pytest.raises(unrender.UnrenderError, match=message):
        crawl(server.url, **options)
    assert server.log == []


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/a?x=1&y=2", "/b/../a?y=2&x=1#top", True),
        ("/a;jsessionid=F00?x=1", "/a?PHPSESSID=9&x=1&utm_source=mail", True),
        ("/a/index.html", "/a/", True),
        ("/a?sid=1", "/a?sid=2", False),
        ("/a?x=1", "/A?x=1", False),
        ("/a//b", "/a/b", False),
    ],
)
def test_addresses_of_one_page(one, other, same):
    keys = identity(resolve(one, "http://shop.test")), identity(resolve(other, "https://WWW.shop.test:443"))
    assert (keys[0] == keys[1]) == same


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"/\\.:@?#%[]; \t\0a9é杉", "//", "..", "http:", "shop.test", "%2e"])).map("".join))
def test_any_link_is_refused_or_names_the_host_that_will_be_asked(link):

    if (url := resolve(link, "http://shop.test/a/b")) and site(url) == "shop.test":
        assert httpx2.URL(url).host == "shop.test"
        assert identity(url).startswith("http://shop.test/")
        assert shape(url)
