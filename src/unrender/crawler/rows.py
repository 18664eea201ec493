"""A list's items as rows: the fields of each item's own page, and its cells in the list."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from unrender.crawler.cells import cells_of
from unrender.crawler.crawl import CrawlResult
from unrender.crawler.links import links_of
from unrender.crawler.list_rule import Item
from unrender.keys import unused_key
from unrender.page import Page
from unrender.template.extract import extract
from unrender.template.model import Model, Record
from unrender.template.reading.fill import assembled

_LIST_PREFIX = "list_"


class ItemRow(NamedTuple):
    name: str
    record: Record
    fits: bool
    doubt: str


@dataclass
class Join:
    found: CrawlResult
    detail: Model
    listing: Model | None
    unlabelled: bool
    """Whether an item that the list's template does not read keeps its whole text as one cell."""

    def rows(self) -> Iterator[ItemRow]:
        if not self.found.entries:
            yield from map(self._own_row, self.found)
            return
        renamed = self._renamed_cells()
        for row, cells in self._parts():
            for name, cell in cells.items():
                column = renamed.get(name, name)
                row.record[column] = row.record.get(column) or cell
            yield row

    def _renamed_cells(self) -> dict[str, str]:
        """A cell and a field of one name are one column if they never differ. Else the cell gets another name."""
        taken: set[str] = set()
        differing: set[str] = set()
        for row, cells in self._parts():
            taken.update(row.record, cells)
            differing.update(name for name, cell in cells.items() if cell and (row.record.get(name) or cell) != cell)
        return {name: unused_key(_LIST_PREFIX + name, taken) for name in differing}

    def _parts(self) -> Iterator[tuple[ItemRow, Record]]:
        """Each item's own record, which is blank if it has no page, and its cells."""
        kept = self.found.visitor.kept
        for url, entries in self.found.entries.items():
            items = self._items(kept(url))
            for position, own_url in entries:
                item = items[position]
                blank = ItemRow(item.url or url, assembled(self.detail.fields, {}), fits=True, doubt="")
                cells = item.cells or ({"text": item.text} if self.unlabelled else {})
                yield self._own_row(kept(own_url)) if own_url else blank, cells

    def _items(self, page: Page) -> list[Item]:
        assert self.found.find
        links = links_of(page)
        items = self.found.find(page, links)
        if self.listing is None or any(item.cells for item in items):
            return items
        cells = cells_of(items, self.listing, page, links)
        return [item._replace(cells=own) for item, own in zip(items, cells, strict=True)]

    def _own_row(self, page: Page) -> ItemRow:
        page = page.in_series(self.detail.encoding)
        record, fits = extract(self.detail, page)
        return ItemRow(page.name, record, fits, page.doubt)
