"""From one page of a list to the next."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from unrender.crawler.addresses import DIGITS, identity, shape, within_site
from unrender.crawler.labels import in_side_box, is_called_next, is_declared_next, page_label, points_onward, says_next
from unrender.crawler.links import Link
from unrender.page.tree import Element, children, lineage

_PAGE_PART = re.compile(
    r"(?:[?&](?:p|pg|pn|paged?|page[-_]?(?:no|num|number|index)|pagina|seite|offset|start|skip|from)="
    r"|[/_-](?:page|pagina|seite)[-_/]?)(\d{1,15})",
    re.IGNORECASE,
)
_NAMES_PAGE = re.compile(
    r"(?:page\w*|pagina|seite|offset|start)[-_=/]?\d|[?&]\w*(?:cursor|after|before|token|next)\w*=", re.IGNORECASE
)
_LAST_NUMBER = re.compile(r"(?:/index|[-_/](?:page|p))?[-_/]?\d*(?:\.\w+|/)?$")
_ENDING = re.compile(r"(?:\.\w+|/)$")
_OTHER_NUMBER = re.compile(r"size|limit|per|count|show|rating|star|year|month|day|date", re.IGNORECASE)
_OFFSET = re.compile(r"(?:limit|per)\w*=(\d{1,15})", re.IGNORECASE)
_PAGER_DEPTH = 3
_DAYS_OF_WEEK = 7


class Turn(NamedTuple):
    url: str
    number: int


class Pager:
    """The links of a list's page that may lead to its other pages."""

    def __init__(self, here: str, links: Sequence[Link], number: int | None = None) -> None:
        """`links` are those outside the items. Without `number`, the pager tells which page this is."""
        self._here, self._links = here, links
        self._numbered = _numbered(here, links)
        self.number = number or _own_number(self._numbered, here) or 1
        self.last = max([self.number, *self._numbered])

    def turns(self) -> list[Turn]:
        """Where the next page may be, the likeliest first."""
        turns = [turn for turn in dict.fromkeys(self._turns()) if identity(turn.url) != identity(self._here)]
        if self.number > 1 and _PAGE_PART.search(self._here):  # from the last page, "next" may be another list
            return [turn for turn in turns if _PAGE_PART.search(turn.url)]
        return turns

    def is_certain(self) -> bool:
        """Whether the next page is more of the same list, and not, say, the next record."""
        numbered = {link.url for link in self._numbered.values()}
        return any(
            url in numbered
            or _NAMES_PAGE.search(within_site(url))
            or _adds_number(url, self._here)
            or _adds_parameter(url, self._here)
            for url, _ in self.turns()
        )

    def _turns(self) -> Iterator[Turn]:
        following = self.number + 1
        urls = [link.url for link in self._links if is_declared_next(link.element) and self._may_follow(link.url)]
        if following in self._numbered:
            urls.append(self._numbered[following].url)
        urls += [link.url for link in self._links if is_called_next(link.element) and not in_side_box(link.element)]
        yield from (Turn(url, following) for url in urls)
        # The numbers have a gap, as in "1 2 … 9": the missing page's address is made from a later one's.
        later = min((number for number in self._numbered if number > following), default=0)
        if later and following not in self._numbered:
            yield from (Turn(url, following) for url in _renumbered(self._numbered[later].url, later, following))
        if url := self._nearest_by_address():
            yield Turn(url, following)
        for link in self._links:
            if points_onward(link.element) and _continues(link.url, self._here) and self._may_follow(link.url):
                yield Turn(link.url, following)
        if later:
            yield Turn(self._numbered[later].url, later)

    def _may_follow(self, url: str) -> bool:
        """Whether an address looks like that of a further page, and not like that of a neighbouring category."""
        is_numbered = _continues(url, self._here) if self.number > 1 else _adds_number(url, self._here)
        names_page = bool(_NAMES_PAGE.search(within_site(url)) or _PAGE_PART.search(url))
        return is_numbered or names_page or _adds_parameter(url, self._here)

    def _nearest_by_address(self) -> str:
        """The link that is this address but for a higher page or offset.

        It has no words, as "21-40" or a picture, unless it names the very next page: words may as well say "last".
        """
        own_part = _PAGE_PART.search(self._here)
        own = int(own_part[1]) if own_part else 1
        higher = [
            (int(part[1]), link.url)
            for link in self._links
            if (part := _PAGE_PART.search(link.url))
            and int(part[1]) > own
            and (
                not any(map(str.isalpha, link.element.text))
                or (int(part[1]) == own + 1 and _NAMES_PAGE.search(part[0]))
            )
            and _without_page(link.url) == _without_page(self._here)
        ]
        return min(higher)[1] if higher else ""


def _own_number(numbered: dict[int, Link], here: str) -> int | None:
    """This page's number: on the link to it, or else the one number in the pager that is no link."""
    for number, link in numbered.items():
        if identity(link.url) == identity(here):
            return number
    for link in list(numbered.values())[:1]:
        for number in _numbers_around(link.element):
            if number not in numbered and {number - 1, number + 1} & numbered.keys():
                return number
    return None


def is_in_pager(link: Link, here: str) -> bool:
    """Whether a link says and looks as if it leads to another page of the list, even if it stands among the items."""
    if _without_page(link.url) == _without_page(here):
        return says_next(link.element) or page_label(link.element.text) is not None
    return is_declared_next(link.element) or is_called_next(link.element)


def _numbered(here: str, links: Sequence[Link]) -> dict[int, Link]:
    """The pager's links by their numbers. Others are numbered too: sizes, ratings, the days of a calendar."""
    groups: defaultdict[tuple[str, ...], dict[int, Link]] = defaultdict(dict)
    first: dict[int, Link] = {}
    for link in links:
        number = page_label(link.element.text)
        if number == 1:
            first = {1: link} | first  # the first page's address often has no number
        elif number and _may_number_pages(link, number, here):
            groups[shape(link.url)].setdefault(number, link)

    def worth(group: dict[int, Link]) -> tuple[bool, bool, int]:
        names_page = any(_PAGE_PART.search(link.url) for link in group.values())
        has_this_page = _own_number(group, here) is not None
        follows_on = sum(number - 1 in group or number == 2 for number in group)
        return names_page, has_this_page, follows_on if has_this_page or 2 in group else 0

    best = max(groups.values(), key=worth, default={})
    return first | best if any(worth(best)) or (best and first) else {}


def _may_number_pages(link: Link, number: int, here: str) -> bool:
    if _PAGE_PART.search(link.url) and _without_page(link.url) == _without_page(here):
        return True
    new_parameters = set(urlsplit(link.url).query.split("&")) - set(urlsplit(here).query.split("&"))
    counts_other = new_parameters and all(_counts_other(parameter, number) for parameter in new_parameters)
    return (
        not counts_other
        and not in_side_box(link.element)
        and bool(_PAGE_PART.search(link.url) or _continues(link.url, here) or _is_in_run(link, number))
    )


def _counts_other(parameter: str, label: int) -> bool:
    """A link that says 20 and has "per_page=20" sets the size. One that says 2 and has it gives an offset."""
    if offset := _OFFSET.fullmatch(parameter):
        return int(offset[1]) == label
    return bool(_OTHER_NUMBER.search(parameter))


def _is_in_run(link: Link, number: int) -> bool:
    """Whether the link's address has its number, and it stands among running numbers that are no calendar's."""
    named = re.search(rf"([^/?&]*)/?(?<!\d){number}(?!\d)", within_site(link.url))
    if named is None or _OTHER_NUMBER.search(named[1]):
        return False
    row = link.element.closest("tr")
    if row is not None and len(children(row)) == _DAYS_OF_WEEK:
        return False
    return not {number - 1, number + 1}.isdisjoint(_numbers_around(link.element))


def _numbers_around(link: Element) -> Iterator[int]:
    """The numbers in the link's pager, linked or not, the nearest first."""
    for box in lineage(link)[1:_PAGER_DEPTH]:
        yield from filter(None, map(page_label, box.stripped_strings))


def _without_page(url: str) -> str:
    address = identity(url).replace("?", "&", 1)
    return _PAGE_PART.sub("", address).replace("/&", "&").rstrip("/")


def _continues(url: str, here: str) -> bool:
    """Whether an address differs from the present one only by its query, or by a number at the end of its path."""
    path, own = (urlsplit(identity(address)).path for address in (url, here))
    return _LAST_NUMBER.sub("", path) in (_LAST_NUMBER.sub("", own), _ENDING.sub("", own))


def _adds_number(url: str, here: str) -> bool:
    """As /news/2 and /news?p=2 do to /news. From /news/1, the same link would lead to the next story."""
    return _continues(url, here) and len(DIGITS.findall(url)) > len(DIGITS.findall(here))


def _adds_parameter(url: str, here: str) -> bool:
    """As a cursor does, whatever its name."""
    later, own = (urlsplit(identity(address)) for address in (url, here))
    return later.path == own.path and set(parse_qsl(later.query)) > set(parse_qsl(own.query))


def _renumbered(url: str, number: int, wanted: int) -> list[str]:
    """The address of another page, if it can be made. It counts pages or items, from 0 or from 1."""
    path = within_site(url)
    part = _PAGE_PART.search(path)
    spans = [part.span(1)] if part else [digits.span() for digits in DIGITS.finditer(path)][::-1]
    for start, end in spans:
        for first in 1, 0:
            step, rest = divmod(int(path[start:end]) - first, number - 1)
            if step > 0 and not rest and (part or step == 1):
                return [f"{url.removesuffix(path)}{path[:start]}{first + step * (wanted - 1)}{path[end:]}"]
    return []
