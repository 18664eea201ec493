"""Good manners toward one site: robots.txt, pauses and retries."""

import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

import httpx2

from unrender.crawler.addresses import resolve
from unrender.crawler.errors import NoPageError, UnavailableError, UnwelcomeError
from unrender.crawler.messages import MAX_BYTES, Reply, Request
from unrender.crawler.robots import ROBOTS_BYTES, Robots
from unrender.crawler.wire import Wire
from unrender.errors import CrawlError

MAX_REDIRECTS = 10
_MAX_WAIT = 300  # seconds; a site that asks for more is left alone
_ATTEMPTS = 3
_LEAST_BACKOFF = 0.25
_BUSY = frozenset({408, 429, 500, 502, 503, 504})
_DAY = 24 * 3600


class Client:
    """Asks for one thing at a time. Pages come from the site of `start`, and from no other."""

    def __init__(self, start: str, delay: float, timeout: float, headers: Mapping[str, str]) -> None:
        if not (0 <= delay <= _DAY and 0 < timeout <= _DAY):
            raise CrawlError(f"the delay and the timeout must lie between 0 and {_DAY} seconds")
        self._wire = Wire(start, timeout, headers)
        self.start, self.cookies, self.close = self._wire.start, self._wire.cookies, self._wire.close
        self._delay, self._timeout = delay, timeout
        self._robots: dict[str, tuple[Robots, float]] = {}
        self._last, self._not_before = float("-inf"), 0.0
        self._lock = threading.Lock()

    def check(self, url: str) -> None:
        """Raise unless a resolved address may be asked for as a page."""
        if not self._wire.is_own(url):
            raise NoPageError(f"{url} is on another site than {self.start}; start from there if you want its pages")
        if not self.robots(url).allows(url):
            raise NoPageError(f"{url}: the site's robots.txt forbids it")

    def page(self, url: str) -> Reply:
        """The reply, which may be a redirect. Only an HTML page's body is read."""
        return self.request(Request(url, "page"))

    def request(self, request: Request) -> Reply:
        with self._lock:
            pause = 0.0
            if self._is_paced(request):
                self.check(request.url)
                pause = max(self._delay, self.robots(request.url).delay)
            reply = self._send_with_retries(request, pause)
        if len(reply.body) > MAX_BYTES:
            raise CrawlError(f"{request.url}: the page is over the limit of {MAX_BYTES >> 20} MB")
        return reply

    def file(self, url: str, limit: int, pause: float) -> bytes:
        """A robots.txt or a sitemap, on whichever host its redirects end. One that is missing (4xx) is empty."""
        for _ in range(MAX_REDIRECTS):
            reply = self._send_with_retries(Request(url, "file", limit=limit), max(pause, self._delay))
            target = resolve(reply.location, url) if reply.is_redirect else None
            if target is None:
                return reply.body
            url = target
        return b""

    def robots(self, url: str) -> Robots:
        """The rules for an address. By RFC 9309, a file that is missing allows all, and one out of reach nothing."""
        address = resolve("/robots.txt", url) or url
        if address not in self._robots or time.monotonic() > self._robots[address][1]:
            try:
                self._robots[address] = Robots(self.file(address, ROBOTS_BYTES, 0)), time.monotonic() + _DAY
            except (UnavailableError, NoPageError) as error:
                raise UnavailableError(f"{error}; no page is fetched while robots.txt is out of reach") from error
        return self._robots[address][0]

    def _send_with_retries(self, request: Request, pause: float) -> Reply:
        """A script gets its first reply, whatever it is. For all else, a failure that may pass is tried again."""
        is_script = request.purpose == "script"
        for attempt in range(1 if is_script else _ATTEMPTS):
            backoff = max(pause, _LEAST_BACKOFF) * 2**attempt
            try:
                reply = self._send(request, pause)
            except httpx2.TimeoutException:
                trouble = f"no whole answer within {self._timeout:g} seconds"
                break
            except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
                trouble = str(error).rstrip(".") or "the connection broke"
                self._hold_off(request, backoff)
                continue
            if reply.status in _BUSY:
                self._hold_off(request, max(backoff, _retry_after(reply)))
            if is_script or (reply.status < 500 and reply.status not in _BUSY):
                return reply
            trouble = f"the server answered {reply.status}"
            if reply.status not in _BUSY:
                break
        raise UnavailableError(f"{request.url}: {trouble}")

    def _is_paced(self, request: Request) -> bool:
        """Other hosts serve a page's scripts as they would a browser, and have no say in the crawl's pace."""
        return request.purpose != "script" or self._wire.is_own(request.url)

    def _hold_off(self, request: Request, seconds: float) -> None:
        if self._is_paced(request):
            self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _send(self, request: Request, pause: float) -> Reply:
        if not self._is_paced(request):
            return self._wire.send(request)
        wait = max(self._not_before, self._last + pause) - time.monotonic()
        if wait > max(_MAX_WAIT, self._delay):
            raise UnwelcomeError(f"{request.url}: the site asks for a pause of {wait:.0f} seconds; try again later")
        time.sleep(max(wait, 0))
        try:
            return self._wire.send(request)
        finally:
            self._last = time.monotonic()


def _retry_after(reply: Reply) -> float:
    """The header holds either seconds or a date."""
    value = dict(reply.headers).get(b"retry-after", b"").decode("ascii", "ignore")
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(value):
            return mktime_tz(date) - time.time()
    return 0
