"""Sending one request: who gets the user's secrets, where it may connect, and its limits on time and size."""

import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from http.cookiejar import CookieJar, DefaultCookiePolicy
from importlib.metadata import version
from string import punctuation
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import httpx2

from unrender.crawler.addresses import host_and_port, resolve, site
from unrender.crawler.cookies import Cookies
from unrender.crawler.guard import Guard
from unrender.crawler.messages import Reply, Request
from unrender.crawler.robots import AGENT
from unrender.errors import CrawlError


class Wire:
    def __init__(self, start: str, timeout: float, headers: Mapping[str, str]) -> None:
        address = resolve(start)
        if address is None:
            raise CrawlError(f"{start}: this is not an address that starts with http:// or https://")
        for name, value in headers.items():
            if not (name.isascii() and (name + value).isprintable()) or not name or " " in name:
                raise CrawlError(f"the header {name!r} holds a character that HTTP does not allow")
        self.start, self._timeout = address, timeout
        login = urlsplit(start)
        self._login = (unquote(login.username), unquote(login.password or "")) if login.username else None
        self._headers = httpx2.Headers({name: value.strip() for name, value in headers.items()}, encoding="utf-8")
        self.cookies = Cookies(self._headers.pop("Cookie", "").encode())
        self._guard = Guard(address)
        try:
            self._http = httpx2.Client(
                headers={"User-Agent": f"{AGENT}/{version('unrender')}", "Accept": "text/html,*/*;q=0.5"},
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # it would share them with other hosts
                timeout=timeout,
                limits=httpx2.Limits(max_keepalive_connections=0),  # the deadline needs each request's own socket
            )
        except (ValueError, OSError, httpx2.InvalidURL) as error:
            raise CrawlError(
                f"cannot use the proxy or certificates that the environment names: {error}; "
                "a proxy's address starts with http://, https:// or socks5://"
            ) from error

    def close(self) -> None:
        self._http.close()

    def is_own(self, url: str) -> bool:
        return site(url) == site(self.start)

    def send(self, request: Request) -> Reply:
        """The reply, whatever its status. A connection that fails raises the HTTP library's error."""
        is_own = self.is_own(request.url)
        if not is_own:
            self._guard.allowed_address(request)  # now too, as it may be a proxy that connects
        # Secrets that were meant for TLS never travel without it.
        is_trusted = is_own and (request.url.startswith("https:") or self.start.startswith("http:"))
        headers = httpx2.Headers(request.headers, encoding="utf-8")
        of_script = headers.pop("Cookie", "").encode()
        if is_trusted:
            headers.update(self._headers)
        if is_own and (cookie := self.cookies.header(request.url, of_script, with_given=is_trusted)):
            headers.update({b"Cookie": cookie})
        with _deadline(self._timeout) as watch:
            sent = self._http.build_request(
                request.method,
                request.url,
                headers=headers,
                content=request.content,
                extensions={"trace": self._tracer(request, watch)},
            )
            with closing(self._http.send(sent, stream=True, auth=self._login if is_trusted else None)) as response:
                if is_own:
                    self.cookies.keep(response)
                return _read(response, request)

    def _tracer(self, request: Request, watch: Callable[[socket.socket], None]) -> Callable[[str, Any], None]:
        """The HTTP library calls this at each step. At the start of a connection, `details` are its arguments."""
        is_direct = False

        def trace(event: str, details: Any) -> None:
            nonlocal is_direct
            if event.endswith("connect_tcp.started"):
                is_direct = (details["host"], details["port"]) == host_and_port(request.url)  # else it is a proxy's
                if is_direct and (request.purpose == "script" or not self.is_own(request.url)):
                    # A name that was looked up once more could give another address than the one that was checked.
                    details["host"] = self._guard.allowed_address(request)
            elif event.endswith("connect_tcp.complete"):
                watch(details["return_value"].get_extra_info("socket"))
                if is_direct and self.is_own(request.url) and not self._guard.own_address:
                    self._guard.own_address = details["return_value"].get_extra_info("server_addr")[0]

        return trace


def _read(response: httpx2.Response, request: Request) -> Reply:
    headers = tuple((name.lower(), value) for name, value in response.headers.raw)
    reply = Reply(request.url, response.status_code, _content_type(headers), _location(headers), headers=headers)
    is_page = reply.is_html or (reply.is_json and request.purpose == "named")
    is_of_use = response.is_success and (is_page or request.purpose == "file")
    body = bytearray()
    if is_of_use or request.purpose == "script":
        for chunk in response.iter_bytes():  # decompressed, a megabyte at most at a time
            body += chunk
            if len(body) > request.limit:
                break
    return replace(reply, body=bytes(body))


def _content_type(headers: tuple[tuple[bytes, bytes], ...]) -> str:
    """The last Content-Type, as in a browser, but with the charset that an earlier one of its type names."""
    lines = [value.decode("ascii", "ignore") for name, value in headers if name == b"content-type"]
    types = [each.strip() for line in lines for each in line.split(",") if "/" in each] or [""]
    last = types[-1].partition(";")[0].lower()
    with_charset = [each for each in types if each.lower().startswith(last) and "charset" in each.lower()]
    return (with_charset or types)[-1]


def _location(headers: tuple[tuple[bytes, bytes], ...]) -> str:
    """The first. Its bytes go back as they came; in Shift_JIS, a backslash may be half of a character."""
    location = next((value for name, value in headers if name == b"location"), b"")
    return location.decode() if location.isascii() else quote(location, punctuation.replace("\\", ""))


@contextmanager
def _deadline(seconds: float) -> Iterator[Callable[[socket.socket], None]]:
    """Gives a function that has a connection cut after `seconds`. A read timeout alone lets a server drip for ever."""
    sockets: list[socket.socket] = []
    passed = threading.Event()

    def watch(connection: socket.socket) -> None:
        sockets.append(stack.enter_context(connection.dup()))  # a duplicate, as TLS takes the original over
        if passed.is_set():
            cut()

    def cut() -> None:
        passed.set()
        for connection in sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(seconds, cut)
    with ExitStack() as stack:
        stack.callback(timer.cancel)
        timer.start()
        try:
            yield watch
        except httpx2.HTTPError:
            if not passed.is_set():
                raise
        if passed.is_set():  # also where the cut looked like the end of the body
            raise httpx2.ReadTimeout("deadline")
