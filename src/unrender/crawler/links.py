"""A page's links with their places, and whether the page is a list of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

from unrender.crawler.addresses import identity, resolve, shape, site, worth_following
from unrender.page import Page
from unrender.page.text import UNSEEN, text_of
from unrender.page.tree import Element, Text, classes, lineage

_LINKS = "a[href]:not([download], [rel~=alternate]), area[href], frame[src], iframe[src], link[rel~=next][href]"
_FRAME = "nav, aside, body > header, body > footer, [role=navigation]"
_NEXT = re.compile(
    r"\W*(?:next(?: page)?|older(?: posts)?|more|次.{0,6}|もっと見る|続きを見る)\W*|[>»›→＞]+", re.IGNORECASE
)
_NO_CONTENT = UNSEEN | {"a", "aside", "button", "label", "nav", "noscript", "select"}
_PAGE_NUMBER = re.compile(r"(?:page\w*|offset|start)[-_=/]?\d", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
_PLACE_DEPTH = 4
_FEWEST_ITEMS = 3
_LEAD_IN = 20  # characters before a link that heads an item, such as a date
_LIST_TEXTS = 10  # a list page says little of its own: a heading, a count, the columns' names


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    place: str
    """The tags and classes around the link."""
    turns_page: bool
    element: Element


def links_of(page: Page) -> list[Link]:
    """The links that stay on the page's site and may lead to HTML."""
    here = page.url or ""
    home, own_shape = site(here), shape(here)
    # A browser writes a link's query in the page's own encoding.
    encoding = html_to_unicode(page.content_type, page.html)[0] if isinstance(page.html, bytes) else "utf-8"
    resolved: dict[str, str | None] = {}
    links = []
    for element in page.tree.select(_LINKS):
        target = (element.attr("href") or element.attr("src") or "").partition("#")[0]
        if target not in resolved:
            url = resolve(target, page.base, encoding) if target else None
            resolved[target] = url if url and site(url) == home and worth_following(url) else None
        if url := resolved[target]:
            text = element.text.strip()
            turns_page = "next" in (element.attr("rel") or "").lower().split() or bool(_NEXT.fullmatch(text))
            around = lineage(element)[:_PLACE_DEPTH]
            place = " ".join(".".join([above.tag, *classes(above)[:1]]) for above in around)
            numbered = text == "2" or (text.isdecimal() and shape(url) == own_shape)
            links.append(Link(url, _NUMBER.sub("", place), turns_page or numbered, element))
    return links


class Listing:
    """Links that stand alike on a page and lead to like addresses, each with the item around it."""

    def __init__(self, links: list[Link]) -> None:
        self.links = links
        self.urls = list(dict.fromkeys(link.url for link in links))
        targets: defaultdict[Element, set[str]] = defaultdict(set)
        for link in links:
            for above in lineage(link.element):
                targets[above].add(link.url)
        self.items: set[Element] = set()
        for link in links:
            item = [above for above in lineage(link.element) if len(targets[above]) == 1][-1]
            self.items.add(item)
            if item.tag == "dt":
                self.items.update(item.xpath("following-sibling::*[1][self::dd]"))  # type: ignore[arg-type]
        self.size = sum(len(text_of(item)) for item in self.items)

    def is_the_point_of(self, page: Page, item_page: Page, links: list[Link]) -> bool:
        """Whether `page` exists to show this list, unlike a record that has a list of related ones.

        What `item_page`, one of the listed pages, says too is the site's frame and counts for neither.
        """
        frame = set(item_page.tree.stripped_strings)
        rest = [text for text in self._rest(page) if text not in frame]
        folder = urlsplit(identity(page.url or "")).path.rstrip("/") + "/"
        holds_them = all(urlsplit(url).path.startswith(folder) for url in self.urls) and not urlsplit(page.url).query
        says_little = len(rest) <= max(_LIST_TEXTS, len(self.urls) / 2)
        paged = any(_numbers_pages(link, page.url or "") for link in links)
        return self.size > sum(map(len, rest)) and (says_little or paged or holds_them)

    def _rest(self, page: Page) -> Iterator[str]:
        """The texts that are in no item, link or control."""
        pending = page.tree.select("body")
        while pending:
            for node in pending.pop().children:
                if type(node) is Text and (text := node.data.strip()):
                    yield text
                elif type(node) is Element and node not in self.items and node.tag not in _NO_CONTENT:
                    pending.append(node)


def _numbers_pages(link: Link, here: str) -> bool:
    """Whether a link leads to more of the same list, and not, say, to the next record."""
    same_path = urlsplit(link.url).path == urlsplit(here).path and link.url != here
    return link.turns_page and (same_path or bool(_PAGE_NUMBER.search(link.url)))


def listings(links: list[Link]) -> list[Listing]:
    """The page's lists of links outside its menus, the one with most text first."""
    families = defaultdict(list)
    for link in links:
        before = link.element.previous_sibling
        in_prose = type(before) is Text and len(before.data.strip()) > _LEAD_IN
        if not (link.turns_page or in_prose or link.element.closest(_FRAME) is not None):
            families[link.place, len(shape(link.url))].append(link)
    found = [Listing(family) for family in families.values() if len({link.url for link in family}) >= _FEWEST_ITEMS]
    return sorted(found, key=lambda listing: -listing.size)
