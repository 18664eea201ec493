"""The course of one crawl: it keeps to the limit, goes on past failures, and tells the user of each address."""

import warnings
from typing import Literal

from unrender.crawler.addresses import identity
from unrender.crawler.errors import NoPageError, RefusedError, UnavailableError, UnwelcomeError
from unrender.crawler.options import Visit
from unrender.crawler.visitor import ArchiveVisitor
from unrender.errors import CrawlError, CrawlWarning, PageError, SkippedPageWarning
from unrender.page import Page

_FAILURES_IN_A_ROW = 5
_REFUSALS_IN_A_ROW = 50  # more, since a list may have a run of items that are for members


class Tour:
    def __init__(self, visitor: ArchiveVisitor) -> None:
        self.visitor, self.options = visitor, visitor.options
        self.limit = self.options.list_limit
        self.remaining = 0
        """About how many more pages the crawl would ask for, if it had no limit."""
        self.is_cut = False
        self.errors: dict[str, CrawlError | PageError] = {}
        self._told: set[str] = set()
        self._failures = self._refusals = 0

    @property
    def is_stopped(self) -> bool:
        return self._failures >= _FAILURES_IN_A_ROW or self._refusals >= _REFUSALS_IN_A_ROW

    @property
    def room(self) -> int:
        """How many more pages may be asked for."""
        return 0 if self.is_stopped else max(self.limit - len(self.visitor.asked), 0)

    def has_asked(self, url: str) -> bool:
        return identity(url) in self.visitor.asked

    def can_get(self, url: str) -> bool:
        return bool(self.room) or self.has_asked(url)

    def get(self, url: str, *, needed: bool, loads: int = 0) -> Page | None:
        """The page, or None once the user has been told why not. To be refused a `needed` page is a failure."""
        page = self.peek(url, loads)
        if error := self.errors.get(url):
            is_harmless = isinstance(error, NoPageError | PageError) or (isinstance(error, RefusedError) and not needed)
            if is_harmless:
                self.tell(url, "skipped", str(error))
            else:
                self._fail(url, f"{error}; the crawl stops here" if self.is_stopped else str(error))
        if page:
            self.check_scripts(page)
        return page

    def peek(self, url: str, loads: int = 0) -> Page | None:
        """As `get`, but nothing is told yet."""
        if url in self.errors or not self.can_get(url):
            return None
        try:
            if risk := self.options.risk(url):
                raise NoPageError(risk)
            page = self.visitor.visit(url, loads).parsed()
        except (CrawlError, PageError) as error:
            self.errors[url] = type(error)(str(error))  # without its traceback, which holds pages
            if isinstance(error, UnwelcomeError):
                self._failures = _FAILURES_IN_A_ROW
            self._failures += isinstance(error, UnavailableError)
            self._refusals += isinstance(error, RefusedError)
            return None
        if not self.is_stopped:
            self._failures = self._refusals = 0
        return page

    def tell(self, url: str, outcome: Literal["wanted", "other", "skipped", "failed"], note: str = "") -> None:
        if url not in self._told:
            self._told.add(url)
            self.options.progress(Visit(url, outcome, note, min(self.remaining, self.room)))

    def _fail(self, url: str, note: str) -> None:
        if url not in self._told:
            warnings.warn(note, SkippedPageWarning, stacklevel=2)
        self.tell(url, "failed", note)

    def check_loads(self, page: Page) -> None:
        """Tell if a rendered page has more items than it was let load."""
        reply = self.visitor.reply_of(page)
        if reply.cut_after and not reply.failure:
            self.warn_of_cut(
                f"{page.name} was still loading items after {reply.cut_after:,} loads", "raise --max-pages"
            )

    def check_scripts(self, page: Page) -> None:
        """Tell if a rendered page's scripts did not get what they asked for."""
        if failure := self.visitor.reply_of(page).failure:
            self._fail(page.name, f"{page.name}: not all of it was loaded: {failure}")

    def warn_of_links_left(self, count: int, estimate: int = 0) -> None:
        left = _links(count) + " not yet followed"
        if estimate > count:
            left += f", and about {estimate:,} pages to go"
        if self.is_stopped:
            self.warn_of_cut(f"the crawl stopped after failures, with {left}", "run it again later")
        else:
            self.warn_of_cut(f"the crawl stopped at {self.limit:,} pages, with {left}", "raise --max-pages")

    def warn_of_depth(self, count: int) -> None:
        depth = self.options.depth
        self.warn_of_cut(f"the crawl stopped at a depth of {depth}, with {_links(count)} beyond it", "raise --depth")

    def warn_of_cut(self, what: str, way_on: str) -> None:
        self.is_cut = True
        warnings.warn(f"{what}; to go on, {way_on}", CrawlWarning, stacklevel=2)


def _links(count: int) -> str:
    return "1 link" if count == 1 else f"{count:,} links"
