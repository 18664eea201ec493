"""From an address to a page."""

from collections.abc import Callable
from functools import lru_cache
from http.client import responses
from urllib.parse import urljoin

from unrender.crawler import DELAY, TIMEOUT
from unrender.crawler.addresses import resolve
from unrender.crawler.client import MAX_REDIRECTS, Client, NoPageError, Reply
from unrender.errors import CrawlError
from unrender.page import Page


def fetch(url: str) -> Page:
    """The page at one address. Calls for one site share its robots.txt and its pauses."""
    address = resolve(url)
    if address is None:
        raise CrawlError(f"{url}: this is not an address that starts with http:// or https://")
    return page_of(follow(address, _client(urljoin(url, "/")).request))


@lru_cache(maxsize=64)
def _client(origin: str) -> Client:
    return Client(origin, DELAY, TIMEOUT, {})


def follow(url: str, request: Callable[[str], Reply]) -> Reply:
    """The answer at the end of the redirects from `url`."""
    hops = [url]
    while (reply := request(hops[-1])).is_redirect:
        target = resolve(reply.location, reply.url)
        if target is None:
            raise CrawlError(f"{url}: it redirects to {reply.location!r}, which is not a web address")
        if hops.count(target) > 1 or len(hops) > MAX_REDIRECTS:  # one return is usual: it sets a cookie
            raise CrawlError(f"{url}: its redirects do not end")
        hops.append(target)
    return reply


def page_of(reply: Reply) -> Page:
    if reply.status != 200:
        raise NoPageError(f"{reply.url}: the server answered {reply.status} {responses.get(reply.status, '')}".strip())
    if not reply.is_html:
        raise NoPageError(f"{reply.url}: this is {reply.content_type}, not an HTML page")
    return Page(reply.body, url=reply.url, content_type=reply.content_type or None)
