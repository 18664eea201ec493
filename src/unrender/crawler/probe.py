"""Whether the start page is a list, told from a few of the pages that it links to."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from unrender.crawler.links import Link, links_of
from unrender.crawler.list_finding import (
    ListCandidate,
    candidates,
    is_main_content,
    item_links,
    own_texts,
    repeated_texts,
)
from unrender.crawler.list_reading import ItemFinder, list_page
from unrender.crawler.list_rule import Item, ListRule, headings_over, urls_of
from unrender.crawler.paging import Pager
from unrender.crawler.tour import Tour
from unrender.page import Page
from unrender.page.tree import lineage
from unrender.series import numbers_by_series

_CANDIDATES_TRIED = 2
_ITEMS_TRIED = 3
_TURNED_SHARE = 0.5


class _ListSection(NamedTuple):
    heading: str
    size: int


def main_list(tour: Tour, start: Page) -> ListCandidate | None:
    """The list of links to pages of another template that the start page is there for."""
    links = links_of(start)
    found = candidates(item_links(start, links))
    for candidate in _without_pinned(tour, start, links, found)[:_CANDIDATES_TRIED]:
        pager = list_page(start, links, candidate.items).pager
        is_settled = tour.options.listed or _is_what_turns(tour, candidate, start, pager)
        is_main = partial(is_main_content, candidate, found, start, is_paged=pager.is_certain())
        if len(candidate.urls) < _ITEMS_TRIED and not (is_settled or is_main(None)):
            continue  # two like links are too common to be worth a request
        urls = [url for url in candidate.urls if tour.options.wants(url)][:_ITEMS_TRIED]
        pages: list[Page] = []
        for page in filter(None, map(tour.peek, urls)):
            pages.append(page)
            if not (is_settled or is_main(page)):
                break
        else:
            # Links to its own like make the start one of a series. Where no item can be had, the start alone decides.
            if pages and not _is_among([start, *pages]):
                return candidate
            if not pages and (is_settled or is_main(None)):
                return candidate
    return None


def _is_what_turns(tour: Tour, candidate: ListCandidate, start: Page, pager: Pager) -> bool:
    """Whether other titles are most of what is new on the second page. Then an introduction may be of any length."""
    if tour.room <= len(candidate.urls) or not all(item.links_by_title for item in candidate.items if item.url):
        return False
    second = _second_page(tour, pager)
    if second is None:
        return False
    later = ListCandidate.of(candidate.rule, item_links(second))
    known = set(start.tree.stripped_strings)
    rest = [text for text in own_texts(second, {item.element for item in later.items}) if text not in known]
    return not set(later.urls) <= set(candidate.urls) and later.size > sum(map(len, rest))


def _is_among(pages: list[Page]) -> bool:
    """Whether the largest series of the pages has the first, and another."""
    groups = numbers_by_series(pages)
    return groups[0][0] == 0 and len(groups[0]) > 1


def _without_pinned(tour: Tour, start: Page, links: list[Link], found: list[ListCandidate]) -> list[ListCandidate]:
    """What the list's second page has too is not the list, be it a whole box or one block among the list's."""
    if not found or tour.room <= len(found[0].urls):
        return found
    second = _second_page(tour, list_page(start, links, found[0].items).pager)
    if second is None:
        return found
    own_links, later_links = item_links(start, links), item_links(second)
    turning = []
    for rule, *_ in found:
        own, later = (list(map(urls_of, rule.blocks(each).values())) for each in (own_links, later_links))
        if not set(own) <= set(later):
            # In the same place on both pages, that is: a list that has shifted repeats its last row as the first.
            facing = [*zip(own, later, strict=False), *zip(own[::-1], later[::-1], strict=False)]
            rule.pinned = {block for block, other in facing if block == other}
            rule.repeated = frozenset().union(*own) & frozenset().union(*later)
            rule.box_headings = _box_headings(rule, own_links, later_links)
            turning.append(ListCandidate.of(rule, own_links))
    # A box that only the first page has may be larger than the list.
    on_start = {link.url for link in own_links}
    going_on = next((each.urls for each in candidates(later_links) if not on_start.issuperset(each.urls)), None)
    turning.sort(key=lambda each: ListCandidate.of(each.rule, later_links).urls != going_on)
    return [candidate for candidate in turning if candidate.urls] or found


def _box_headings(rule: ListRule, own_links: list[Link], later_links: list[Link]) -> frozenset[str]:
    """A list's sections go on from page to page. Smaller ones that begin anew on each page are not of the list."""
    own, later = (_sections(rule, links) for links in (own_links, later_links))
    if not own or len(own) != len(later):
        return frozenset()
    main = max(range(len(own)), key=lambda index: own[index].size + later[index].size)
    del own[main], later[main]
    headings = [section.heading for section in own]
    return frozenset(headings if headings == [section.heading for section in later] else ())


def _sections(rule: ListRule, links: list[Link]) -> list[_ListSection]:
    """The sections with items that nothing marks as promoted so far."""
    headings = headings_over(rule.blocks(links))
    sizes = Counter(headings[lineage(item.element)[1]] for item in rule.items(links) if not item.is_promoted)
    return [_ListSection(heading, size) for heading, size in sizes.items()]


def _second_page(tour: Tour, pager: Pager) -> Page | None:
    url = pager.turns()[0].url if pager.is_certain() else ""
    return tour.peek(url, tour.limit) if url and not tour.options.excludes(url) else None


def finder_of(rule: ListRule, start: Page) -> ItemFinder:
    """What finds the items on every page of the list that `rule` reads on its first."""
    on_start = {link.url for link in links_of(start)}
    start_links = item_links(start)
    holders = list(rule.blocks(start_links))
    variants = [rule, *(each for each in rule.loosened() if list(each.blocks(start_links)) == holders)]

    def is_same_list(other: ListCandidate) -> bool:
        """Whether it is marked up alike and is no side box, which is all that a page past the end may have."""
        own, its = ((each.path[-1:], each.tag, each.route) for each in (rule, other.rule))
        return own == its and other.rule.heeds_marks and not on_start.issuperset(other.urls)

    def find(page: Page, links: list[Link]) -> list[Item]:
        links = item_links(page, links)
        for variant in variants:
            if items := variant.items(links):
                return items
        # A list's first page may be laid out unlike the others.
        return next((each.items for each in candidates(links) if is_same_list(each)), [])

    return find


def has_more_pages(tour: Tour, start: Page) -> bool:
    """Whether the start is a page of a list that holds its records itself, and not a record with pages of reviews."""
    second = _second_page(tour, Pager(start.name, links_of(start)))
    if second is None:
        return False
    later = set(second.tree.stripped_strings)
    turned = sum(map(len, repeated_texts(start) - later))
    staying = sum(map(len, later.intersection(own_texts(start, set()))))
    return turned > _TURNED_SHARE * (turned + staying)
