"""Getting each page of a crawl once: from the archive, or else from the site and, if asked, through the browser."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from w3lib.url import url_query_cleaner

from unrender.crawler.addresses import identity, site, worth_following
from unrender.crawler.archive import Archive
from unrender.crawler.browser import Renderer
from unrender.crawler.client import Client, NoPageError, Reply
from unrender.crawler.fetch import follow, page_of
from unrender.errors import CrawlError
from unrender.page import Page
from unrender.series.shell import is_shell, shell_message

_TOKEN_LENGTH = 8


class Visitor:
    def __init__(
        self, url: str, delay: float, timeout: float, headers: Mapping[str, str], archive: Path | None, render: bool
    ) -> None:
        with ExitStack() as stack:
            self._client = stack.enter_context(closing(Client(url, delay, timeout, headers)))
            self._archive = Archive(archive, site(self._client.start), render) if archive else None
            self._renderer = stack.enter_context(closing(Renderer(self._client, timeout))) if render else None
            self.close = stack.pop_all().close
        self.start = self._client.start
        self.asked = 0
        """The pages asked for so far. A page's redirects and retries are part of it."""
        self._seen: set[str] = set()
        self._tokens: set[str] = set()

    def has_seen(self, url: str) -> bool:
        return self._identity(url) in self._seen

    def note_copy(self, url: str, original: str) -> None:
        """Two addresses gave one page. Parameters whose long values differ are then session ids by another name."""
        one, other = urlsplit(url), urlsplit(original)
        if one.path == other.path:
            differing = set(parse_qsl(one.query)) ^ set(parse_qsl(other.query))
            self._tokens.update(name for name, value in differing if len(value) >= _TOKEN_LENGTH)
            self._seen = set(map(self._identity, self._seen))

    def _identity(self, url: str) -> str:
        return identity(url_query_cleaner(url, list(self._tokens), remove=True, unique=False) if self._tokens else url)

    def visit(self, url: str) -> Page:
        hops: set[str] = set()

        def hop(url: str) -> Reply:
            if self.has_seen(url) or (self._seen and not worth_following(url)):
                raise NoPageError(f"{url}: a redirect led here, where there is nothing new")
            reply = self._archive and self._archive.take(url)
            if not reply:
                self._client.check(url)
            self.asked += not hops
            hops.add(self._identity(url))
            return reply or self._request(url)

        try:
            return page_of(follow(url, hop))
        finally:
            self._seen |= {self._identity(url), *hops}

    def _request(self, url: str) -> Reply:
        reply = self._client.request(url)
        if reply.status == 200 and reply.is_html:
            if self._renderer:
                reply = self._renderer.render(reply)
            # A shell stays out of the archive, so that the same file can take the rendered page.
            if is_shell(page := page_of(reply)):
                if not self._renderer:
                    raise CrawlError(shell_message(page))
                others = ", ".join(sorted(self._renderer.refused))
                reason = f"; it wants scripts or data from {others}, and a crawl stays on its site" * bool(others)
                raise CrawlError(f"{url}: the page is still empty after its scripts have run{reason}")
        if self._archive:
            self._archive.add(reply)
        return reply
