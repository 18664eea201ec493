"""The addresses in the sitemaps that robots.txt names."""

import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice
from xml.etree.ElementTree import ParseError, iterparse

from unrender.crawler.addresses import may_be_page, resolve, site
from unrender.crawler.archive import GZIP_WBITS
from unrender.crawler.client import Client
from unrender.crawler.options import Options
from unrender.errors import CrawlError

_MAX_BYTES = 50 * 2**20  # the protocol's limit for one file, unpacked
_MAX_ENTRIES = 50_000  # likewise
_LEAST_FILES = 20
_PAGES_A_FILE = 50  # a larger budget reads more files
_LEAST_URLS = 2_000  # of one file
_MOST_URLS = 100_000
_GZIP = b"\x1f\x8b"


def sitemap_urls(client: Client, options: Options) -> dict[str, list[str]]:
    """Each sitemap's pages on the site, as many as a crawl can use. It is a hint, so a broken one is no fault."""
    robots = client.robots(client.start)
    files = max(_LEAST_FILES, options.search_limit // _PAGES_A_FILE)
    waiting = deque(filter(None, (resolve(each, client.start) for each in robots.sitemaps)))
    found: dict[str, list[str]] = {}
    while waiting and len(found) < files and sum(map(len, found.values())) < _MOST_URLS:
        sitemap = waiting.popleft()
        if sitemap in found or (site(sitemap) == site(client.start) and not robots.allows(sitemap)):
            continue
        pages = found[sitemap] = []
        with suppress(CrawlError, ParseError, zlib.error, ValueError, LookupError):  # the last two: odd encodings
            for kind, text in islice(_entries(client.file(sitemap, _MAX_BYTES, robots.delay)), _MAX_ENTRIES):
                url = resolve(text, sitemap)
                if url and kind == "sitemap":
                    waiting.append(url)
                elif url and site(url) == site(client.start) and may_be_page(url) and options.wants(url):
                    pages.append(url)
                if len(pages) >= max(_LEAST_URLS, options.search_limit):
                    break
    return found


def _entries(content: bytes) -> Iterator[tuple[str, str]]:
    """Each address, as a "url" or as a further "sitemap". A sitemap is XML, or text with an address a line."""
    if content.startswith(_GZIP):
        content = zlib.decompressobj(GZIP_WBITS).decompress(content, _MAX_BYTES)
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    if content.startswith(b"http"):
        yield from (("url", line.decode(errors="replace")) for line in BytesIO(content))
        return
    for _, element in iterparse(BytesIO(content)):
        if (kind := element.tag.rpartition("}")[2]) in ("url", "sitemap"):
            yield kind, element.findtext("{*}loc", "")
            element.clear()
