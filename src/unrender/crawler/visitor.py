"""Getting a page: from the archive, or else from the site and, if asked, through the browser."""

from contextlib import ExitStack, closing, suppress
from pathlib import Path

from unrender.crawler.addresses import identity, site
from unrender.crawler.archive import Archive
from unrender.crawler.browser import Renderer
from unrender.crawler.client import Client
from unrender.crawler.errors import NoPageError, RefusedError, UnavailableError
from unrender.crawler.fetch import follow, page_of
from unrender.crawler.messages import Reply
from unrender.crawler.options import Options
from unrender.crawler.sitemaps import sitemap_urls
from unrender.errors import CrawlError
from unrender.page import Page
from unrender.series.shell import needs_rendering, shell_message


class ArchiveVisitor:
    """Has what an archive holds, and no network."""

    def __init__(self, start: str, archive: Archive, options: Options) -> None:
        self.start, self.archive, self.options = start, archive, options
        self.asked: set[str] = set()
        """The pages asked for so far, by their identity. A page's redirects and retries are part of it."""

    def visit(self, url: str, loads: int = 0) -> Page:
        """`loads` is how often a rendered page may be asked for more items."""
        if url in self.archive:
            self.asked.add(identity(url))
        return self._in_encoding(follow(url, self._archived))

    def kept(self, url: str) -> Page:
        """A page that has been visited, by the address at which it was found."""
        return self._in_encoding(page_of(self._archived(url)))

    def note_list(self) -> None:
        """Note that the start is a list, so that it can be read again in the same way."""

    def reply_of(self, page: Page) -> Reply:
        return self._archived(page.name)

    def sitemaps(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = self.archive.notes.get(self.start, {}).get("sitemaps", {})
        return found

    def _in_encoding(self, page: Page) -> Page:
        return page.replace(encoding=self.options.encoding) if self.options.encoding else page

    def _archived(self, url: str) -> Reply:
        if reply := self.archive.get(url):
            return reply
        raise CrawlError(f"{url} is not in the archive; run its crawl again")


class Visitor(ArchiveVisitor):
    def __init__(self, url: str, options: Options) -> None:
        with ExitStack() as stack:
            client = stack.enter_context(closing(Client(url, options.delay, options.timeout, options.headers or {})))
            path = Path(options.archive) if options.archive else None
            super().__init__(client.start, Archive(path, site(client.start), options.render), options)
            self._renderer = stack.enter_context(closing(Renderer(client, options.timeout))) if options.render else None
            self.close = stack.pop_all().close
        self._client = client
        self._first_leading_to: dict[str, str] = {}

    def visit(self, url: str, loads: int = 0) -> Page:
        """What failed in an earlier run may have passed, so it is asked for again, from before its redirects."""
        with suppress(CrawlError):
            page = follow(url, self._archived)
            if identity(url) in self.asked or not (
                self._is_diverted(url, page) or self.reply_of(page).is_worth_asking_again(loads)
            ):
                self.asked.add(identity(url))
                return self._in_encoding(page)
        return self._in_encoding(follow(url, lambda hop: self._request(hop, url, loads)))

    def sitemaps(self) -> dict[str, list[str]]:
        """Each sitemap's addresses. They are noted in the archive, so that a resumed crawl takes the same course."""
        scope = self.options.scope()
        if self.archive.notes.get(self.start, {}).get("scope of sitemaps") != scope:
            with suppress(UnavailableError):  # the archive may hold all that is needed
                found = sitemap_urls(self._client, self.options)
                self.archive.note(self.start, {"sitemaps": found, "scope of sitemaps": scope})
        return super().sitemaps()

    def note_list(self) -> None:
        self.archive.note(self.start, {"list": self.options.scope() | {"listed": True}})

    def _is_diverted(self, url: str, page: Page) -> bool:
        """Whether other addresses redirect to the page too, as all do to a notice while a site is closed."""
        return page.name != url and self._first_leading_to.setdefault(page.name, url) != url

    def _request(self, url: str, asked: str, loads: int) -> Reply:
        known = self.archive.get(url)
        if known and known.status == 200 and not known.is_worth_asking_again(loads):
            self.asked.add(identity(asked))
            return known
        if url != asked and (self.options.risk(url) or self.options.excludes(url)):
            raise NoPageError(f"{asked} redirects to {url}, which is not to be asked for")
        self._client.check(url)
        self.asked.add(identity(asked))
        reply = self._client.page(url)
        if reply.status == 200 and reply.is_html:
            if self._renderer:
                reply = self._renderer.render(reply, loads)
            elif needs_rendering(page := page_of(reply)):
                # It stays out of the archive, which can then take it rendered.
                raise RefusedError(shell_message(page))
        if reply.body or not known or (known.status, known.location) != (reply.status, reply.location):
            self.archive.add(reply)
        return reply
