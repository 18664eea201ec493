"""The crawl: settle what the start page stands for, and then read its list or search for its like."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from unrender.crawler.addresses import identity, is_home
from unrender.crawler.archive import Archive
from unrender.crawler.errors import RefusedError
from unrender.crawler.links import Link, links_of
from unrender.crawler.list_finding import ListCandidate, repeated_texts
from unrender.crawler.list_reading import ItemFinder, ListEntry, ListReader, list_page, list_pages
from unrender.crawler.list_rule import Item
from unrender.crawler.options import Options
from unrender.crawler.probe import finder_of, has_more_pages, main_list
from unrender.crawler.search import SeriesSearch
from unrender.crawler.survey import Survey
from unrender.crawler.tour import Tour
from unrender.crawler.visitor import ArchiveVisitor, Visitor
from unrender.errors import CrawlError, CrawlWarning
from unrender.page import Page

_SERIES_NAMED = 5


@dataclass
class CrawlResult:
    """What a crawl came to. Iterating gives the wanted pages, which are read from the archive one at a time."""

    visitor: ArchiveVisitor
    urls: list[str]
    is_cut: bool
    entries: dict[str, list[ListEntry]] = field(default_factory=dict)
    """If the pages are a list's items: those of each page of the list."""
    find: ItemFinder | None = None

    def __post_init__(self) -> None:
        if not (self.urls or any(self.entries.values())):
            raise CrawlError(f"{self.visitor.start}: no page was found within --include, --exclude and --max-pages")

    def __iter__(self) -> Iterator[Page]:
        return map(self.visitor.kept, self.urls)


@dataclass
class DistinctPages:
    """The pages of several crawls, each once."""

    crawls: list[CrawlResult]

    def __iter__(self) -> Iterator[Page]:
        visitors = {url: found.visitor for found in self.crawls for url in found.urls}
        return (visitor.kept(url) for url, visitor in visitors.items())


def crawl(url: str, options: Options, find: ItemFinder | None = None) -> CrawlResult:
    """With `find`, the start is a list, and that tells its items."""
    with closing(Visitor(url, options)) as visitor:
        tour = Tour(visitor)
        start = visitor.visit(visitor.start, tour.limit if options.depth else 0)
        tour.check_scripts(start)
        return _read_list(tour, start, find) if find else _from_start(tour, start)


def read_archive(path: Path, options: Options, find: ItemFinder | None = None) -> CrawlResult:
    """The list that an archive's first crawl read, as it was read then. Nothing is fetched."""
    archive = Archive.if_ours(path)
    if archive is None or not archive.first_url:
        raise CrawlError(f"{path}: this is not an archive that `unrender crawl` wrote")
    scope = archive.notes.get(archive.first_url, {}).get("list", {"listed": True})
    scope |= {name: given for name, given in options.scope().items() if given}
    tour = Tour(ArchiveVisitor(archive.first_url, archive, replace(options, **scope)))
    start = tour.visitor.visit(archive.first_url)
    tour.check_scripts(start)
    return _read_list(tour, start, find or finder_of(_required_list(tour, start).rule, start))


def _from_start(tour: Tour, start: Page) -> CrawlResult:
    options = tour.options
    if not options.depth:
        return CrawlResult(tour.visitor, [start.name], is_cut=False)
    if options.listed:
        return _read_list(tour, start, finder_of(_required_list(tour, start).rule, start))
    may_be_other = options.listed is None
    listed = main_list(tour, start) if may_be_other else None
    surveys = may_be_other and is_home(start.name)
    if listed and (not surveys or list_page(start, links_of(start), listed.items).pager.is_certain()):
        return _read_list(tour, start, finder_of(listed.rule, start))
    if has_more_pages(tour, start):
        return _read_pages(tour, start)
    tour.limit = options.search_limit
    search = SeriesSearch(tour, start)
    urls = _largest_series(search) if surveys else search.run(0, search.with_probed())
    # A home page's list may be a few of the site's items, or all of them.
    if listed and set(map(identity, urls)) <= set(map(identity, listed.urls)):
        tour.limit = options.list_limit
        return _read_list(tour, start, finder_of(listed.rule, start))
    tour.check_loads(start)
    search.warn_of_links_left()
    return CrawlResult(tour.visitor, urls, tour.is_cut)


def _required_list(tour: Tour, start: Page) -> ListCandidate:
    if listed := main_list(tour, start):
        return listed
    raise CrawlError(f"{start.name}: no list of links to other pages of the site was found there")


def _read_list(tour: Tour, start: Page, find: ItemFinder) -> CrawlResult:
    if not find(start, links_of(start)):
        raise CrawlError(f"{start.name}: the list's template finds no records there")
    tour.visitor.note_list()
    entries = ListReader(tour).read(start, find)
    urls = list(dict.fromkeys(entry.page for each in entries.values() for entry in each if entry.page))
    refusals = [error for error in tour.errors.values() if isinstance(error, RefusedError)]
    if refusals and not urls:
        raise refusals[0]
    return CrawlResult(tour.visitor, urls, tour.is_cut, entries, find)


def _read_pages(tour: Tour, start: Page) -> CrawlResult:
    """The pages of a list that holds its records itself."""

    def whole(page: Page, _: list[Link]) -> list[Item]:
        """All records as one item. The rest of a page may change even past the list's end."""
        return [Item(None, "\n".join(sorted(repeated_texts(page))), body) for body in page.tree.select("body")]

    urls = []
    for page, _, pager in list_pages(tour, start, whole):
        tour.remaining = pager.last - pager.number
        tour.tell(page.name, "wanted")
        urls.append(page.name)
    return CrawlResult(tour.visitor, [url for url in urls if tour.options.wants(url)], tour.is_cut)


def _largest_series(search: SeriesSearch) -> list[str]:
    survey = Survey(search)
    ranked = survey.run()
    if not ranked:
        return []
    largest, *others = ranked
    named = [f"about {size:,} like {search.urls[seed]}" for seed, size in others[:_SERIES_NAMED] if size > 1]
    if named:
        warnings.warn(
            f"the site's largest series, that of {search.urls[largest.seed]}, was taken. "
            f"For another, start from one of its pages: {'; '.join(named)}",
            CrawlWarning,
            stacklevel=2,
        )
    return search.run(largest.seed, survey.met)
