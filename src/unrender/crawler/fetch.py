"""From an address to a page."""

from collections.abc import Callable
from functools import lru_cache
from http.client import responses
from urllib.parse import urljoin

from unrender.crawler import DELAY, TIMEOUT
from unrender.crawler.addresses import identity, resolve
from unrender.crawler.client import MAX_REDIRECTS, Client
from unrender.crawler.errors import MissingError, NoPageError, RefusedError, UnavailableError, UnwelcomeError
from unrender.crawler.login import WAY_IN, is_login_form, login_error, names_login
from unrender.crawler.messages import Reply, Request
from unrender.errors import CrawlError
from unrender.page import Page


def fetch(url: str) -> Page:
    """The page at one address. Calls for one site share its robots.txt and its pauses."""
    address = resolve(url)
    if address is None:
        raise CrawlError(f"{url}: this is not an address that starts with http:// or https://")
    client = _client(urljoin(url, "/"))
    return follow(address, lambda hop: client.request(Request(hop, "named")))


@lru_cache(maxsize=64)
def _client(origin: str) -> Client:
    return Client(origin, DELAY, TIMEOUT, {})


def follow(url: str, request: Callable[[str], Reply]) -> Page:
    """The page at the end of the redirects from `url`."""
    hops = [url]
    try:
        while (reply := request(hops[-1])).is_redirect:
            target = resolve(reply.location, reply.url)
            if target is None:
                raise CrawlError(f"{url}: it redirects to {reply.location!r}, which is not a web address")
            if hops.count(target) > 1 or len(hops) > MAX_REDIRECTS:  # one return is usual: it sets a cookie
                raise CrawlError(f"{url}: its redirects do not end")
            hops.append(target)
        page = page_of(reply)
    except (UnavailableError, UnwelcomeError):
        raise
    except CrawlError as error:
        # The form itself is often out of reach: on another host, forbidden by robots.txt, or made by a script.
        if names_login(hops[-1]) and not names_login(url):
            raise login_error(url, hops[-1]) from error
        raise
    if identity(url).rstrip("/") != identity(reply.url).rstrip("/") and is_login_form(page):
        raise login_error(url, reply.url)
    return page


def page_of(reply: Reply) -> Page:
    answer = f"{reply.url}: the server answered {reply.status} {responses.get(reply.status, '')}".strip()
    if reply.status in (401, 403):
        raise RefusedError(f"{answer}; if the page is for members, {WAY_IN}")
    if reply.status in (404, 410):
        raise MissingError(answer)
    if reply.status != 200:
        raise NoPageError(answer)
    if not (reply.is_html or (reply.is_json and reply.body)):  # a crawl does not read the body of JSON
        raise NoPageError(f"{reply.url}: this is {reply.content_type}, not an HTML page")
    return Page(reply.body, url=reply.url, content_type=reply.content_type or None)
