"""The crawl: settle which template is wanted, then spend the budget on its pages.

Shimizu and Aida crawl blindly and pick the like pages afterwards. Here each page is judged as it comes, and steers.
"""

import warnings
from collections import deque
from collections.abc import Callable
from copy import copy
from typing import Literal, NamedTuple

from unrender.crawler.client import NoPageError, UnavailableError, UnwelcomeError
from unrender.crawler.frontier import Frontier
from unrender.crawler.links import Link, links_of, listings
from unrender.crawler.visitor import Visitor
from unrender.errors import CrawlError, PageError, SkippedPageWarning
from unrender.page import Page
from unrender.page.view import View
from unrender.series.groups import series_of
from unrender.series.outline import Skeleton, outlines

_LISTINGS_TRIED = 2
_ITEMS_TRIED = 3
_RECENT = 8
_FAILURES_IN_A_ROW = 5


class Visit(NamedTuple):
    """What became of one address. `note` is the reason for "skipped" and "failed"."""

    url: str
    outcome: Literal["wanted", "other", "skipped", "failed"]
    note: str = ""


class Crawl:
    def __init__(self, visitor: Visitor, depth: int, max_pages: int, progress: Callable[[Visit], object]) -> None:
        if depth < 0 or max_pages < 1:
            raise CrawlError("a crawl needs a depth of 0 or more, and at least one page")
        self._visitor, self._depth, self._max_pages, self._progress = visitor, depth, max_pages, progress
        self._pages: list[Page] = []
        self._skeletons: list[Skeleton] = []
        self._by_content: dict[int, int] = {}
        self._wanted: list[int] = []
        self._others: deque[int] = deque(maxlen=_RECENT // 2)
        self._failures = 0

    def run(self, listed: bool | None) -> list[Page]:
        start = self._visitor.visit(self._visitor.start)
        self._keep(start)
        found = [(start, links_of(start))]
        seed = 0
        if listed is not False and self._depth:
            seed = self._probe(found, certain=bool(listed))
        self._wanted = self._series_with(seed, list(range(len(self._pages))))
        frontier = Frontier(self._pages[seed].name, self._depth)
        for index, (page, links) in enumerate(found):
            self._progress(Visit(page.name, "wanted" if index in self._wanted else "other"))
            frontier.add(links, min(index, 1), index in self._wanted)
        self._follow(frontier, seed)
        return [self._pages[index] for index in self._series_with(seed, list(range(len(self._pages))))]

    def _probe(self, found: list[tuple[Page, list[Link]]], certain: bool) -> int:
        """The number of a page of the wanted template: one of the items if the start is a list, else the start's."""
        start, links = found[0]
        for listing in listings(links)[:_LISTINGS_TRIED]:
            items = []
            for url in listing.urls[:_ITEMS_TRIED]:
                if page := self._visit(url):
                    items.append(len(found))
                    found.append((page, links_of(page)))
                    if not (certain or listing.is_the_point_of(start, page, links)):
                        items = []
                        break
            pool = [0, *items]
            for group in series_of(outlines([self._skeletons[index] for index in pool])):
                if group[0] != 0:
                    return pool[group[0]]
                if len(group) > 1:
                    break  # the list leads to pages like the start
        if certain:
            raise CrawlError(f"{start.name}: no list of links to other pages of the site was found there")
        return 0

    def _follow(self, frontier: Frontier, seed: int) -> None:
        while self._has_budget() and (target := frontier.pop()):
            asked = self._visitor.asked
            wanted = led = False
            if page := self._visit(target.url):
                index = len(self._pages) - 1
                recent = sorted({seed, index, *self._wanted[-_RECENT:], *self._others})
                wanted = index in self._series_with(seed, recent, self._wanted[-_RECENT:])
                (self._wanted if wanted else self._others).append(index)
                led = frontier.add(links_of(page), target.depth, wanted)
                self._progress(Visit(page.name, "wanted" if wanted else "other"))
            if self._visitor.asked > asked:
                frontier.report(target, wanted, led)

    def _has_budget(self) -> bool:
        return self._visitor.asked < self._max_pages and self._failures < _FAILURES_IN_A_ROW

    def _series_with(self, seed: int, pool: list[int], known: list[int] | None = None) -> list[int]:
        members = {seed, *(known or ())}
        groups = [[pool[i] for i in group] for group in series_of(outlines([self._skeletons[i] for i in pool]))]
        return [index for group in groups if members.intersection(group) for index in group]

    def _visit(self, url: str) -> Page | None:
        """The page at `url`, if it can be had and is new."""
        if self._visitor.has_seen(url) or not self._has_budget():
            return None
        try:
            page = self._visitor.visit(url)
            self._failures = 0
            self._keep(page)
        except (NoPageError, PageError) as error:
            self._progress(Visit(url, "skipped", str(error)))
            return None
        except CrawlError as error:
            self._failures += (
                _FAILURES_IN_A_ROW if isinstance(error, UnwelcomeError) else isinstance(error, UnavailableError)
            )
            note = f"{error}{'; the crawl stops here' * (self._failures >= _FAILURES_IN_A_ROW)}"
            warnings.warn(note, SkippedPageWarning, stacklevel=2)
            self._progress(Visit(url, "failed", note))
            return None
        return page

    def _keep(self, page: Page) -> None:
        skeleton = Skeleton(View(page.tree))
        images = (image.attr("src") for image in page.tree.select("img"))
        content = hash((*(frozenset(texts) for texts in skeleton.texts.values()), *images))
        if (first := self._by_content.setdefault(content, len(self._pages))) < len(self._pages):
            if first == 0 or first in self._wanted:  # error pages are alike under any address
                self._visitor.note_copy(page.name, self._pages[first].name)
            raise NoPageError(f"{page.name} is a copy of {self._pages[first].name}")
        self._pages.append(copy(page))  # without its tree
        self._skeletons.append(skeleton)
