"""Reading a list to its end: its pages in turn, and after each the pages of its items."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from unrender.crawler.addresses import identity
from unrender.crawler.copies import SharedLinks, content_of
from unrender.crawler.errors import MissingError
from unrender.crawler.links import Link, links_of
from unrender.crawler.list_rule import Item
from unrender.crawler.paging import Pager
from unrender.crawler.tour import Tour
from unrender.page import Page
from unrender.page.tree import lineage

ItemFinder: TypeAlias = Callable[[Page, list[Link]], list[Item]]
"""Gives the items of a list's page, which has these links."""

_TURNS_TRIED = 4


class ListEntry(NamedTuple):
    """An item that belongs in the result."""

    position: int
    """Its index among the items of its list page."""
    page: str
    """The address at which its own page was found; empty if none was."""


class ListPage(NamedTuple):
    page: Page
    items: list[Item]
    pager: Pager


def list_page(page: Page, links: list[Link], items: list[Item], number: int | None = None) -> ListPage:
    elements = {item.element for item in items if item.url}
    outside = [link for link in links if elements.isdisjoint(lineage(link.element))]
    return ListPage(page, items, Pager(page.name, outside, number))


def list_pages(tour: Tour, start: Page, find: ItemFinder) -> Iterator[ListPage]:
    """The pages of a list from `start` on. It ends where no link leads to a page with other items."""
    asked = {identity(start.name)}
    contents: set[int] = set()

    def page_after(pager: Pager) -> ListPage | None:
        turns = [turn for turn in pager.turns() if not (identity(turn.url) in asked or tour.options.excludes(turn.url))]
        for url, number in turns[:_TURNS_TRIED]:
            if not tour.can_get(url):
                tour.warn_of_links_left(1, tour.remaining)
                return None
            asked.add(identity(url))
            if page := tour.get(url, needed=True, loads=tour.limit):
                links = links_of(page)
                items = find(page, links)
                # Past the end, some sites give the last page again.
                if not all(item.is_promoted for item in items) and _content(items) not in contents:
                    return list_page(page, links, items, number)
                tour.tell(url, "other")
        error = tour.errors.get(turns[0].url) if turns else None
        if turns and (pager.last > pager.number or (error and not isinstance(error, MissingError))):
            tour.warn_of_cut(f"the list goes on, but its page {pager.number + 1} gave no items", f"see {turns[0].url}")
        return None

    links = links_of(start)
    present: ListPage | None = list_page(start, links, find(start, links))
    while present:
        contents.add(_content(present.items))
        tour.check_loads(present.page)
        yield present
        before = present.pager.number
        present = page_after(present.pager)
        if present and present.pager.number > before + 1:
            tour.warn_of_cut(f"the list skips from its page {before} to {present.pager.number}", "start between them")


def _content(items: Sequence[Item]) -> int:
    own = [item for item in items if not item.is_promoted]
    texts = frozenset(item.text for item in own)
    return hash(texts if len(texts) == len(own) else frozenset(item.url for item in own))


class ListReader:
    def __init__(self, tour: Tour) -> None:
        self._tour = tour
        self._listed: set[str] = set()
        self._reached: set[str] = set()
        self._contents: set[int] = set()
        self._sharing = SharedLinks()
        self._list_pages: set[str] = set()

    def read(self, start: Page, find: ItemFinder) -> dict[str, list[ListEntry]]:
        """The entries of each page of the list, by its address. An item that is listed twice keeps its first place."""
        tour = self._tour
        entries: dict[str, list[ListEntry]] = {}
        promoted: dict[str, None] = {}
        for page, items, pager in list_pages(tour, start, find):
            self._list_pages.add(identity(page.name))
            promoted |= {item.url: None for item in items if item.url and item.is_promoted}
            own = [(position, item) for position, item in enumerate(items) if self._is_wanted(item, page)]
            self._sharing.note_page([item for _, item in own])
            later = (pager.last - pager.number or bool(pager.turns())) * (len(own) + 1)
            tour.remaining = len(own) + later
            tour.tell(page.name, "other")
            entries[page.name] = []
            for done, (position, item) in enumerate(own):
                tour.remaining -= 1
                if item.url and not tour.can_get(item.url):
                    tour.warn_of_links_left(len(own) - done + bool(pager.turns()), tour.remaining + 1)
                    return entries
                if (found := self._page_of(item)) is not None:
                    entries[page.name].append(ListEntry(position, found))
        for url in promoted:
            if identity(url) not in self._listed:
                tour.tell(url, "skipped", f"{url} is promoted beside the list's own items")
        return entries

    def _is_wanted(self, item: Item, page: Page) -> bool:
        return not item.is_promoted and self._tour.options.wants(item.url or page.name)

    def _page_of(self, item: Item) -> str | None:
        """Where the item's page is: empty if it has none, and None if the item has been met before."""
        if item.url is None:
            return ""
        key = identity(item.url)
        if self._sharing.is_another_item(item):
            page = self._tour.peek(item.url)
            return page.name if page else ""
        if key in self._listed or key in self._reached:
            return None
        self._listed.add(key)
        page = self._tour.get(item.url, needed=True)
        if page is None:
            return ""
        reached = identity(page.name)
        if reached in self._list_pages:
            self._tour.tell(item.url, "skipped", f"{item.url} redirects to the list")
            return ""
        # Distinct items may share one page, such as "no longer available". So their links must say the same too.
        content = hash((content_of(page), item.link.element.text.strip() if item.link else item.text))
        if content in self._contents or (reached != key and reached in self._listed):
            self._tour.tell(item.url, "skipped", f"{item.url} is an earlier item under another address")
            return None
        self._contents.add(content)
        self._reached.add(reached)
        self._tour.tell(item.url, "wanted")
        return page.name
