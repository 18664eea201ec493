"""The open-ended crawl: spend a budget on the pages of one template.

Shimizu and Aida crawl blindly and pick the like pages afterwards. Here each page is judged as it comes, and steers.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from unrender.crawler.addresses import DIGITS
from unrender.crawler.copies import SeenAddresses, content_of
from unrender.crawler.frontier import Frontier
from unrender.crawler.links import Outlink, links_of
from unrender.crawler.tour import Tour
from unrender.page import Page
from unrender.page.view import View
from unrender.series.groups import series_of
from unrender.series.outline import PageStructure, outlines

_RECENT = 8
"""A new page is compared with so many of the latest wanted ones, and half as many others."""


class VisitedPage(NamedTuple):
    """A new page, by its number among those of the search."""

    number: int
    depth: int
    leads: list[Outlink]


class SeriesSearch:
    def __init__(self, tour: Tour, start: Page) -> None:
        self.tour = tour
        self.urls: list[str] = []
        self._structures: list[PageStructure] = []
        self._by_content: dict[int, int] = {}
        self._wanted: list[int] = []
        self._left: set[str] = set()
        self._too_deep: set[str] = set()
        self.seen = SeenAddresses()
        self.seen.add(tour.visitor.start)
        self.start = self._keep(start, 0)
        sitemaps = tour.visitor.sitemaps() if tour.room else {}
        self.mapped = [Outlink(url, DIGITS.sub("", name), False) for name, urls in sitemaps.items() for url in urls]

    def visit(self, url: str, depth: int, *, needed: bool = False) -> VisitedPage | None:
        """The page at `url`, if it can be had and is new."""
        if url in self.seen or not self.tour.can_get(url):
            return None
        page = self.tour.get(url, needed=needed)
        is_new = page is not None and page.name not in self.seen
        self.seen.add(url)
        if page is None or not is_new:
            self.tour.tell(url, "skipped", f"{url}: its redirect leads to nothing new")
            return None
        if (first := self._by_content.get(content_of(page))) is not None:
            if first == 0 or first in self._wanted:  # error pages are alike under any address
                self.seen.note_copy(page.name, self.urls[first])
            self.tour.tell(url, "skipped", f"{page.name} is a copy of {self.urls[first]}")
            return None
        return self._keep(page, depth)

    def series(self, pool: Sequence[int] | None = None) -> list[list[int]]:
        """The numbers of the pages, or of some of them, by template."""
        pool = pool or range(len(self.urls))
        groups = series_of(outlines([self._structures[index] for index in pool]))
        return [[pool[member] for member in group] for group in groups]

    def run(self, seed: int, met: Sequence[VisitedPage]) -> list[str]:
        """The addresses of the pages like page `seed`, going on from those that have been `met`."""
        tour = self.tour
        self._wanted = self._series_with({seed})
        frontier = Frontier(self.urls[seed], tour.options)
        for index, depth, leads in met:
            frontier.add(leads, depth, index in self._wanted)
            tour.remaining = len(frontier)
            tour.tell(self.urls[index], "wanted" if self._is_wanted(index, self._wanted) else "other")
        frontier.add(self.mapped, 0, False)
        self._follow(frontier, seed)
        self._left = {url for url in frontier.waiting() if url not in self.seen}
        self._too_deep = {url for url in frontier.too_deep if url not in self.seen}
        return [self.urls[index] for index in self._series_with({seed}) if tour.options.wants(self.urls[index])]

    def with_probed(self) -> list[VisitedPage]:
        """The start, and those of its links that were fetched to tell whether it is a list."""
        probed = [self.visit(lead.url, 1) for lead in self.start.leads if self.tour.has_asked(lead.url)]
        return [self.start, *filter(None, probed)]

    def warn_of_links_left(self) -> None:
        if self._left:
            self.tour.warn_of_links_left(len(self._left))
        elif self._too_deep:
            self.tour.warn_of_depth(len(self._too_deep))

    def _follow(self, frontier: Frontier, seed: int) -> None:
        tour = self.tour
        others: deque[int] = deque(maxlen=_RECENT // 2)
        while tour.room and (target := frontier.pop()):
            if target.url in self.seen:
                continue
            tour.remaining = len(frontier)
            wanted = led = False
            if met := self.visit(target.url, target.depth, needed=frontier.is_promising(target.kind)):
                known = {seed, *self._wanted[-_RECENT:]}
                wanted = self._is_wanted(met.number, self._series_with(known, sorted({met.number, *known, *others})))
                (self._wanted if wanted else others).append(met.number)
                led = frontier.add(met.leads, target.depth, wanted)
                tour.tell(self.urls[met.number], "wanted" if wanted else "other")
            if tour.has_asked(target.url):
                frontier.report(target, wanted, led)

    def _is_wanted(self, index: int, series: list[int]) -> bool:
        return index in series and self.tour.options.wants(self.urls[index])

    def _series_with(self, members: set[int], pool: Sequence[int] | None = None) -> list[int]:
        return [index for group in self.series(pool) if members.intersection(group) for index in group]

    def _keep(self, page: Page, depth: int) -> VisitedPage:
        index = len(self.urls)
        self.urls.append(page.name)
        self.seen.add(page.name)
        self._structures.append(PageStructure(View(page.tree)))
        self._by_content[content_of(page)] = index
        leads = []
        for link in links_of(page):
            if risk := self.tour.options.risk(link.url):
                self.tour.tell(link.url, "skipped", risk)
            elif not self.tour.options.excludes(link.url):
                leads.append(Outlink(link.url, link.place, link.turns_page))
        self.seen.note_links(lead.url for lead in leads)
        return VisitedPage(index, depth, leads)
