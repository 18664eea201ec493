"""HTTP for one site: robots.txt, pauses, retries, and limits on time and size."""

import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx2
from protego import Protego

from unrender.crawler.addresses import resolve, site
from unrender.errors import CrawlError

AGENT = "unrender"
MAX_BYTES = 16 * 2**20
MAX_REDIRECTS = 10
_MAX_WAIT = 300  # seconds; a site that asks for more is left alone
_ATTEMPTS = 3
_BUSY = frozenset({408, 429, 500, 502, 503, 504})
_ROBOTS_BYTES = 512 * 2**10  # RFC 9309 asks for at least 500 KiB
_DAY = 24 * 3600


class UnavailableError(CrawlError):
    """The server gave no usable answer, even when asked again."""


class UnwelcomeError(CrawlError):
    """The site asks for no requests for now."""


class NoPageError(CrawlError):
    """Nothing is wrong, but the address gives no page: it is forbidden, off the site, missing or not HTML."""


@dataclass(frozen=True, slots=True)
class Reply:
    """One answer. It keeps no other header, so no cookie can reach an archive."""

    url: str
    status: int
    content_type: str = ""
    location: str = ""
    body: bytes = b""

    @property
    def is_html(self) -> bool:
        return self.content_type.partition(";")[0].strip().lower() in {"text/html", "application/xhtml+xml", ""}

    @property
    def is_redirect(self) -> bool:
        return self.status in {301, 302, 303, 307, 308} and bool(self.location)


class Client:
    """Asks the site of `start`, and no other, one request at a time. It follows no redirect by itself."""

    def __init__(self, start: str, delay: float, timeout: float, headers: Mapping[str, str]) -> None:
        address = resolve(start)
        if address is None:
            raise CrawlError(f"{start}: this is not an address that starts with http:// or https://")
        if not (0 <= delay <= _DAY and 0 < timeout <= _DAY):
            raise CrawlError(f"the delay and the timeout must lie between 0 and {_DAY} seconds")
        self.start = address
        self._delay, self._timeout = delay, timeout
        self._rules: dict[str, tuple[Protego, float]] = {}
        self._last, self._not_before = float("-inf"), 0.0
        self._lock = threading.Lock()
        login = urlsplit(start)
        self._login = (unquote(login.username), unquote(login.password or "")) if login.username else None
        for name, value in headers.items():
            if not (name.isascii() and (name + value).isprintable()) or not name or " " in name:
                raise CrawlError(f"the header {name!r} holds a character that HTTP does not allow")
        self._headers = httpx2.Headers({name: value.strip() for name, value in headers.items()}, encoding="utf-8")
        try:
            self._http = httpx2.Client(
                headers={"User-Agent": f"{AGENT}/{version('unrender')}", "Accept": "text/html,*/*;q=0.5"},
                timeout=timeout,
                limits=httpx2.Limits(max_keepalive_connections=0),  # the deadline needs each request's own socket
            )
        except (ValueError, ImportError, OSError, httpx2.InvalidURL) as error:
            raise CrawlError(f"cannot use the proxy or certificates that the environment names: {error}") from error

    def close(self) -> None:
        self._http.close()

    def check(self, url: str) -> None:
        """Raise unless a resolved address may be asked for."""
        if site(url) != site(self.start):
            raise NoPageError(f"{url} is on another site than {self.start}; start from there if you want its pages")
        if not self._robots(url).can_fetch(url, AGENT):
            raise NoPageError(f"{url}: the site's robots.txt forbids it")

    def request(self, url: str, *, html_only: bool = True, method: str = "GET", **details: Any) -> Reply:
        """The answer from a resolved address. With `html_only`, the body of any other file is left unread."""
        with self._lock:
            self.check(url)
            pause = max(self._delay, self._robots(url).crawl_delay(AGENT) or 0)
            reply = self._persist(url, pause, MAX_BYTES, html_only, method, **details)
        if len(reply.body) > MAX_BYTES:
            raise CrawlError(f"{url}: the page is over the limit of {MAX_BYTES >> 20} MB")
        return reply

    def _robots(self, url: str) -> Protego:
        address = resolve("/robots.txt", url) or url
        if address not in self._rules or time.monotonic() > self._rules[address][1]:
            self._rules[address] = Protego.parse(self._robots_text(address)), time.monotonic() + _DAY
        return self._rules[address][0]

    def _robots_text(self, url: str) -> str:
        """By RFC 9309, a file that is missing (4xx) allows all, and one that is out of reach (5xx) allows nothing."""
        for _ in range(MAX_REDIRECTS):
            try:
                reply = self._persist(url, self._delay, _ROBOTS_BYTES, html_only=False)
            except UnavailableError as error:
                raise UnavailableError(f"{error}; no page is fetched while robots.txt is out of reach") from error
            if not reply.is_redirect:
                return reply.body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace")
            target = resolve(reply.location, url)
            if target is None or site(target) != site(url):
                raise NoPageError(f"{url} leads to another site, {reply.location}; start from there if it has moved")
            url = target
        return ""

    def _persist(
        self, url: str, pause: float, limit: int, html_only: bool, method: str = "GET", **details: Any
    ) -> Reply:
        for attempt in range(_ATTEMPTS if method == "GET" else 1):
            wait = max(self._not_before, self._last + pause) - time.monotonic()
            if wait > max(_MAX_WAIT, self._delay):
                raise UnwelcomeError(f"{url}: the site asks for a pause of {wait:.0f} seconds; try again later")
            time.sleep(max(wait, 0))
            try:
                reply = self._send(url, limit, html_only, method, **details)
                trouble = f"the server answered {reply.status}"
                if reply.status in _BUSY:
                    self._hold_off(max(pause, 0.25) * 2**attempt)
                    continue
                if reply.status < 500:
                    return reply
                break
            except httpx2.TimeoutException:
                trouble = f"no whole answer within {self._timeout:g} seconds"
                break
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                trouble = str(error).rstrip(".") or "the connection broke"
                self._hold_off(max(pause, 0.25) * 2**attempt)
            finally:
                self._last = time.monotonic()
        raise UnavailableError(f"{url}: {trouble}")

    def _hold_off(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _send(self, url: str, limit: int, html_only: bool, method: str, **details: Any) -> Reply:
        headers = httpx2.Headers(details.pop("headers", None))
        if url.startswith("https:") or self.start.startswith("http:"):  # secrets meant for TLS never travel without it
            headers.update(self._headers)
            details["auth"] = self._login
        with (
            _deadline(self._timeout) as extensions,
            self._http.stream(method, url, headers=headers, extensions=extensions, **details) as response,
        ):
            head = url, response.status_code, response.headers.get("Content-Type", "")
            if response.status_code in _BUSY:
                self._hold_off(_seconds(response.headers.get("Retry-After", "")))
            body = bytearray()
            if response.is_success and (Reply(*head).is_html or not html_only):
                for chunk in response.iter_bytes():  # decompressed, a megabyte at most at a time
                    body += chunk
                    if len(body) > limit:
                        break
            return Reply(*head, response.headers.get("Location", ""), bytes(body))


def _seconds(retry_after: str) -> float:
    """Retry-After holds either seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(retry_after):
            return mktime_tz(date) - time.time()
    return 0


@contextmanager
def _deadline(seconds: float) -> Iterator[dict[str, Any]]:
    """Request extensions that cut the connection after `seconds`. A read timeout alone lets a server drip for ever."""
    sockets: list[socket.socket] = []
    passed = threading.Event()

    def trace(event: str, info: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):  # a duplicate, as TLS takes the original over
            sockets.append(stack.enter_context(info["return_value"].get_extra_info("socket").dup()))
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
            yield {"trace": trace}
        except httpx2.HTTPError:
            if not passed.is_set():
                raise
        if passed.is_set():  # also where the cut looked like the end of the body
            raise httpx2.ReadTimeout("deadline")
