"""The cells that a list's template gives for each item."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from unrender.crawler.addresses import action_of, resolve
from unrender.crawler.labels import is_advert, is_side_box
from unrender.crawler.links import Link, links_of
from unrender.crawler.list_reading import ItemFinder
from unrender.crawler.list_rule import Item
from unrender.page import Page
from unrender.page.text import text_of
from unrender.page.tree import Element, Node, lineage
from unrender.template.extract import prepared
from unrender.template.model import Field, Model, Record, Records
from unrender.template.reading.fill import fill, leaves, records
from unrender.template.reading.reader import Reader

Discover: TypeAlias = Callable[[list[Page]], Model]

_ENOUGH_READ = 0.8
"""With a template that reads a greater share of the items, no other is sought."""


class ListRecord(NamedTuple):
    """One record of a list."""

    unit: Element
    cells: Record
    urls: list[str]


def lists_on(model: Model, page: Page, links: list[Link]) -> list[list[ListRecord]]:
    """The records of each list of a template, nested ones too, with the fields around them among their cells."""
    reader = Reader(prepared(model, page))
    urls = {link.element.attr("href"): link.url for link in links}

    def listed(unit: Element, cells: Record) -> ListRecord:
        anchors = [unit.closest("a"), *unit.select("a")]
        own = [url for anchor in anchors if anchor is not None and (url := urls.get(anchor.attr("href")))]
        return ListRecord(unit, cells, list(dict.fromkeys(own)))

    by_path: dict[tuple[str, ...], list[ListRecord]] = {}
    for path, unit, cells in _records(model.fields, reader, reader.tree, {}):
        by_path.setdefault(path, []).append(listed(unit, cells))
    return list(by_path.values())


def _records(
    fields: dict[str, Field], reader: Reader, scope: Node, around: Record
) -> Iterator[tuple[tuple[str, ...], Element, Record]]:
    plain: dict[str, Field] = {name: field for name, field in fields.items() if not isinstance(field, Records)}
    shared = around | fill(plain, reader, scope)
    for path, field in leaves(fields):
        if isinstance(field, Records):
            for unit, record in records(field, reader, scope):
                yield path, unit, shared | record
                for below, inner, cells in _records(field.fields, reader, unit, shared):
                    yield (*path, *below), inner, cells


def has_list(fields: dict[str, Field]) -> bool:
    return any(isinstance(field, Records) for _, field in leaves(fields))


def taught_finder(model: Model) -> ItemFinder:
    """The items are the records of the template's list that links to most pages. A side list is the last choice."""
    main = {name: field for name, field in model.fields.items() if not (isinstance(field, Records) and field.side)}
    if has_list(main):
        model = replace(model, fields=main)

    def find(page: Page, links: list[Link]) -> list[Item]:
        rivals = [_as_items(each) for each in lists_on(model, page, links)]
        return max(rivals, key=lambda items: len({item.url for item in items}), default=[])

    return find


def _as_items(listed: list[ListRecord]) -> list[Item]:
    """The records as items. An item's link does not act, is shared by the fewest others, and is among its cells."""
    holders: dict[str, set[str]] = {}
    for each in listed:
        for url in each.urls:
            holders.setdefault(url, set()).add(text_of(each.unit))
    items = []
    for unit, cells, urls in listed:
        named = {resolve(value) for value in cells.values() if isinstance(value, str)}
        own = min(urls, key=lambda url: (bool(action_of(url)), len(holders[url]), url not in named), default=None)
        is_promoted = is_advert(unit) or any(map(is_side_box, lineage(unit)[1:]))
        items.append(Item(own, text_of(unit), unit, is_promoted=is_promoted, cells=cells))
    if all(item.is_promoted for item in items):  # then that is what was taught
        adverts = [is_advert(item.element) for item in items]
        return [item._replace(is_promoted=mark and not all(adverts)) for item, mark in zip(items, adverts, strict=True)]
    return items


def discovered_list(pages: list[Page], find: ItemFinder, discover: Discover) -> Model | None:
    """A template of only the list that has the items. Where the pages' other parts mislead, it is shown alone."""
    links = links_of(pages[0])
    items = [item for item in find(pages[0], links) if not item.is_promoted]

    def share_read(model: Model) -> float:
        return sum(map(bool, cells_of(items, model, pages[0], links))) / max(len(items), 1)

    rivals: list[Model] = []
    for shown in pages, (_list_alone(page, find) for page in pages):
        model = discover(list(shown))
        lists = [replace(field, side=False) for _, field in leaves(model.fields) if isinstance(field, Records)]
        rivals += [Model(fields={"items": field}, encoding=model.encoding) for field in lists]
        if any(share_read(rival) > _ENOUGH_READ for rival in rivals):
            break
    return max(filter(share_read, rivals), key=share_read, default=None)


def _list_alone(page: Page, find: ItemFinder) -> Page:
    """The page with only the list's own blocks, or tables, and the elements around them."""
    page = page.replace()
    items = [item.element for item in find(page, links_of(page)) if not item.is_promoted]
    holders = {item.closest("table") or lineage(item)[1] for item in items}
    around = {above for holder in holders for above in lineage(holder)}
    for above in around - holders:
        for node in list(above.children):
            if node not in around:
                node.extract()
    return Page(page.tree.html, url=page.base)


def cells_of(items: list[Item], model: Model, page: Page, links: list[Link]) -> list[Record]:
    """An item's record is the one that reads the same, or else the first that links to it and to no other item."""
    wanted = {item.url for item in items}
    by_text: dict[tuple[str | None, str], Record] = {}
    by_url: dict[str | None, Record] = {}
    for unit, cells, urls in next(iter(lists_on(model, page, links)), []):
        own: list[str | None] = [url for url in urls if url in wanted]
        for url in own or [None]:
            by_text.setdefault((url, text_of(unit)), cells)
        if len(own) == 1:
            by_url.setdefault(own[0], cells)
    return [by_text.get((item.url, item.text)) or by_url.get(item.url) or {} for item in items]
