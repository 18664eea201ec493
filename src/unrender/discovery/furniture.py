"""What is not about the page's subject: navigation, footers, advertisements, comments and related items."""

import re
from functools import lru_cache

from unrender.discovery.markup import words
from unrender.discovery.sheets import Box, Sheet
from unrender.page.text import HEADINGS

_BY_ROLE = (
    "nav, footer, dialog, noscript, [role=navigation], [role=contentinfo], [role=search], [role=dialog], [role=alert]"
)
_LISTINGS = "pre:has(> span[class], > code)"  # a program's lines and colons are no pairs
_BY_WORD = re.compile(
    r"\w*(nav|navi|navigation|navbar|menu|footer|crumbs?)|nav(?!y)\w*|foot|ads?|advert\w*|sponsor\w*|banner|promo"
    r"|related|recommend\w*|similar\w*|upsell|crosssell|share|sharing|social|cookies?|modal|popover|popup|tooltip"
    r"|login|signin|newsletter|subscribe|pagination|pager|copyright|comments|discussions?|forums?|toolbar"
    r"|toc"
)
_BY_HEADING = re.compile(
    r"\b(related (?!to)|similar|sponsored|advertisement|also (bought|\w+ed|like)|m(ay|ight) (also )?like"
    r"|recommend(ations?\b|ed( for you| products| items| articles)?$|s?$)"
    r"|recently viewed|discussions?$|forums?$|more like this|bought together|customers (who|\w+ buy))"
    r"|関連(商品|記事|作品|情報|リンク)|(おすすめ|オススメ)(?!ポイント|の?理由|度)|この商品を(見|買)",
    re.IGNORECASE,
)
_OVER_LINKS = re.compile(r"(my|your) |(table of )?contents$|目次$|(jump|skip|go) to|(sort|browse) by", re.IGNORECASE)
_READERS = frozenset({"#comments", ".comments", ".comments-area"})  # what they write may outweigh the page
_LITTLE = 100  # characters
_MOST = 0.5  # of a page's own text; a box with more is the content, whatever it is called


@lru_cache(maxsize=8192)
def _is_aside(mark: str) -> bool:
    found = words(mark)
    return any(map(_BY_WORD.fullmatch, found)) and not {"has", "with", "no"} & set(found)


def announces_aside(heading: str) -> bool:
    return bool(_BY_HEADING.search(heading))


def leads_away(name: str) -> bool:
    """Whether links under this name are to related items, the page's own parts or the reader's account."""
    return announces_aside(name) or bool(_OVER_LINKS.match(name))


def set_aside(sheet: Sheet) -> None:
    """Set `aside` on the boxes and pieces that are furniture."""
    found: set[object] = set(sheet.reader.tree.select(f"{_BY_ROLE}, {_LISTINGS}"))
    found.update(link.parent for link in sheet.reader.tree.select("a[hreflang] ~ a[hreflang]"))  # choice of language
    most = max(_LITTLE, _MOST * sheet.own(0, len(sheet.pieces)))
    for box in sheet.boxes:
        if box.parent.aside:
            box.aside = True
        elif box.element in found or any(map(_is_aside, box.marks)) or _has_aside_heading(sheet, box):
            box.aside = sheet.own(box.start, box.end) <= most or not _READERS.isdisjoint(box.marks)
    for piece in sheet.pieces:
        piece.aside = piece.parent.aside


def _has_aside_heading(sheet: Sheet, box: Box) -> bool:
    if len(box.kids) < 2:
        return False
    first = sheet.pieces[box.start]
    heading = first.parent if first.parent.tag in HEADINGS else first.parent.parent
    return heading.tag in HEADINGS and heading.outermost().parent is box and announces_aside(first.text)
