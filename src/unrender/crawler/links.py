"""A page's links, with their places."""

from dataclasses import dataclass

from unrender.crawler.addresses import DIGITS, may_be_page, resolve, shape, site
from unrender.crawler.labels import says_next
from unrender.crawler.query_encoding import encoding_of
from unrender.page import Page
from unrender.page.tree import Element, classes, lineage

_LINKS = "a[href]:not([download], [rel~=alternate]), area[href], frame[src], iframe[src], link[rel~=next][href]"
_PLACE_DEPTH = 4


@dataclass(frozen=True, slots=True)
class Outlink:
    """An address that a page or a sitemap gives."""

    url: str
    place: str
    """The tags and classes around the link, or the sitemap."""
    turns_page: bool


@dataclass(frozen=True, slots=True)
class Link(Outlink):
    element: Element


def links_of(page: Page) -> list[Link]:
    """The links that stay on the page's site and may lead to HTML."""
    here = page.url or ""
    home, own_shape, encoding = site(here), shape(here), encoding_of(page)
    resolved: dict[str, str | None] = {}
    links = []
    for element in page.tree.select(_LINKS):
        target = (element.attr("href") or element.attr("src") or "").partition("#")[0]
        if target not in resolved:
            url = resolve(target, page.base, encoding) if target else None
            resolved[target] = url if url and site(url) == home and may_be_page(url) else None
        if url := resolved[target]:
            text = element.text.strip()
            around = lineage(element)[:_PLACE_DEPTH]
            place = " ".join(".".join([above.tag, *classes(above)[:1]]) for above in around)
            numbered = text == "2" or (text.isdecimal() and shape(url) == own_shape)
            links.append(Link(url, DIGITS.sub("", place), numbered or says_next(element), element))
    return links
