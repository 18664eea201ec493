"""Where a list's items stand on its pages, and which link of each leads to its own page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from typing import NamedTuple

from unrender.crawler.addresses import DIGITS, action_of, section
from unrender.crawler.labels import in_side_box, is_advert, is_heading, is_side_box
from unrender.crawler.links import Link
from unrender.page.text import HEADINGS, text_of, text_of_run
from unrender.page.tree import Element, Node, children, classes, lineage
from unrender.template.model import Record

_STATE = re.compile(r"(?:.*[-_])?(?:odd|even|alt|first|last|left|right|active|selected|clearfix)|(?:is|has)-.*", re.I)
_WIDTH = re.compile(r"(?:\w+:)?(?:col|span|w-|grid|small|medium|large)")  # its number tells a side column from the main
_ROOT = ("html", "body")  # left out of a path, as their classes tell which page of the list it is
_SHARED_MARKUP = 0.6


class PathStep(NamedTuple):
    tag: str
    name: str | None
    """The element's classes, or else its id. None stands for any."""


class Item(NamedTuple):
    url: str | None
    text: str
    element: Element
    link: Link | None = None
    is_promoted: bool = False
    cells: Record | None = None

    @property
    def links_by_title(self) -> bool:
        if self.link is None:
            return False
        longest = max(self.element.stripped_strings, key=len, default="")
        return is_heading(self.link.element) or longest in self.link.element.text


@dataclass
class ListRule:
    """The items are like children of the elements at one path. Each such element is a block: a row, or a section."""

    path: tuple[PathStep, ...]
    tag: str
    route: tuple[object, ...]
    """From an item to its link."""
    section: tuple[object, ...]
    """The section of the site that the links lead to."""
    heeds_marks: bool = True
    """False where all items are marked as promoted: then that is what the list is of."""
    box_headings: frozenset[str] = frozenset()
    """The headings of boxes that have the list's markup, but other items."""
    pinned: set[frozenset[str | None]] = field(default_factory=set)
    """The links of the blocks that stand on every page."""
    repeated: frozenset[str | None] = frozenset()
    """The links that the first two pages both have."""

    def items(self, links: Sequence[Link]) -> list[Item]:
        """The items of the page that has these links, in its order."""
        found: list[Item] = []
        blocks = self.blocks(links)
        headings = headings_over(blocks) if self.box_headings else {}
        for holder, items in blocks.items():
            is_box = urls_of(items) in self.pinned or headings.get(holder) in self.box_headings
            is_aside = is_box or (self.heeds_marks and in_side_box(holder))
            all_inserted = not self.heeds_marks and all(map(self._is_inserted, items))
            found += (
                item._replace(is_promoted=is_aside or (self._is_inserted(item) and not all_inserted)) for item in items
            )
        return found

    def loosened(self) -> Iterator["ListRule"]:
        """Variants with any name at one step of the path. Some sites make up a class or an id for each page."""
        for index, step in enumerate(self.path):
            yield replace(self, path=(*self.path[:index], step._replace(name=None), *self.path[index + 1 :]))

    def _is_inserted(self, item: Item) -> bool:
        """An item that is marked as featured is one of the list's own, unless every page has it."""
        is_featured_everywhere = item.url in self.repeated and is_side_box(item.element)
        return is_advert(item.element) or is_featured_everywhere

    def blocks(self, links: Sequence[Link]) -> dict[Element, list[Item]]:
        within: defaultdict[Element, list[Link]] = defaultdict(list)
        depth = len(self.path) + len(_ROOT) + 1
        for link in links:
            around = lineage(link.element)
            if len(around) >= depth:
                within[around[-depth]].append(link)
        holders = dict.fromkeys(lineage(element)[1] for element in within if element.tag == self.tag)
        blocks = {holder: self._items_in(holder, within) for holder in holders if self._is_holder(holder)}
        return {holder: items for holder, items in blocks.items() if items}

    def _is_holder(self, element: Element) -> bool:
        steps = zip(self.path, path_of(element), strict=True)
        return all(own.tag == step.tag and own.name in (None, step.name) for own, step in steps)

    def _items_in(self, holder: Element, within: dict[Element, list[Link]]) -> list[Item]:
        chosen = {child: link for child in children(holder) if (link := self._link_of(child, within.get(child, [])))}
        chosen = self._without_other_rows(chosen)
        model = next((child for child in chosen if child.tag == self.tag), None)
        if model is None:
            return []
        elements = [child for child in children(holder) if self._is_item(child, model, has_link=child in chosen)]
        return [
            Item(chosen[element].url if element in chosen else None, text, element, chosen.get(element))
            for element, text in zip(elements, _texts(elements), strict=True)
        ]

    def _without_other_rows(self, links: dict[Element, Link]) -> dict[Element, Link]:
        """Where each item has two rows, they look unlike, and one links elsewhere, as to an author."""
        rows = list(links)
        own = {row: link for row, link in links.items() if section(link.url) == self.section}
        is_in_pairs = len(rows) == 2 * len(own) and all(
            (first in own) != (second in own) and not _is_marked_up_like(second, first)
            for first, second in zip(rows[::2], rows[1::2], strict=True)
        )
        return own if is_in_pairs else links

    def _is_item(self, element: Element, model: Element, *, has_link: bool) -> bool:
        if element.tag == self.tag:
            return has_link or _is_item_without_link(element, model)
        is_namesake = bool(name_of(model)) and name_of(element) == name_of(model)
        is_wrapper = [(child.tag, name_of(child)) for child in children(element)] == [(self.tag, name_of(model))]
        return has_link and (is_namesake or is_wrapper) and _is_marked_up_like(element, model)

    def _link_of(self, item: Element, links: list[Link]) -> Link | None:
        def likeness(link: Link) -> tuple[bool, bool]:
            return section(link.url) == self.section, route_of(link, item) == self.route and not action_of(link.url)

        def has_form(link: Link) -> bool:
            """All but the first folder, which differs from item to item in /owner/project."""
            return section(link.url)[1:] == self.section[1:]

        best = max(links, key=lambda link: (*likeness(link), has_form(link)), default=None)
        return best if best and any(likeness(best)) else None


def urls_of(items: Sequence[Item]) -> frozenset[str | None]:
    return frozenset(item.url for item in items)


def headings_over(blocks: Mapping[Element, Sequence[Item]]) -> dict[Element, str]:
    """For each block, the last heading before its first item that is no item's own."""
    items = {item.element: holder for holder, each in blocks.items() for item in each}
    if not items:
        return {}
    headings: dict[Element, str] = {}
    heading = ""
    for element in lineage(next(iter(items)))[-1].iter_elements():
        if element in items:
            headings.setdefault(items[element], heading)
        elif element.tag in HEADINGS and items.keys().isdisjoint(lineage(element)):
            heading = text_of(element)
    return headings


def path_of(element: Element) -> tuple[PathStep, ...]:
    return tuple(PathStep(above.tag, name_of(above)) for above in lineage(element)[::-1][len(_ROOT) :])


def name_of(element: Element) -> str:
    names = [name for name in classes(element) if not _STATE.fullmatch(name)] or [element.attr("id") or ""]
    return " ".join(name if _WIDTH.match(name) else DIGITS.sub("", name) for name in names)


def route_of(link: Link, item: Element) -> tuple[object, ...]:
    """The elements between an item and a link in it. A table's cells are told apart by their column."""
    return tuple(
        (above.tag, column_of(above) if above.tag == "td" else name_of(above)) for above in lineage(link.element, item)
    )


def column_of(element: Element) -> int:
    return sum(type(node) is Element for node in element.previous_siblings)


def _is_item_without_link(element: Element, model: Element) -> bool:
    """As one that is sold out, or whose link leaves the site. A table's first row is rather its header."""
    if element.tag == "tr" and (not column_of(element) or len(children(element)) != len(children(model))):
        return False
    texts, usual_texts = (len(list(each.stripped_strings)) for each in (element, model))
    return texts >= max(2, usual_texts - 1) and _is_marked_up_like(element, model)


def _is_marked_up_like(element: Element, model: Element) -> bool:
    own, usual = _markup(element), _markup(model)
    return len(own & usual) >= _SHARED_MARKUP * len(own | usual)


def _markup(element: Element) -> set[PathStep]:
    return {PathStep(each.tag, name_of(each)) for each in element.iter_elements() if each.tag != "a"}


def _texts(elements: list[Element]) -> Iterator[str]:
    """Each item's text with what follows it, such as a <dd>. The last reaches as far as the one before."""
    starts, tail = set(elements), list[Node]()
    for element in elements:
        following = takewhile(lambda node: node not in starts, element.next_siblings)
        tail = list(islice(following, len(tail)) if element == elements[-1] else following)
        if element.tag == "td":  # its neighbours are other columns
            tail = []
        pictures = " ".join(image.attr("alt") or "" for image in element.select("img"))
        yield (text_of_run([element, *tail]) if tail else text_of(element)) or pictures
