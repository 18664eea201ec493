"""A whole job from one address: the crawl, the templates that were not given, and the rows."""

import os
from collections.abc import Generator, Iterator
from pathlib import Path

from msgspec.structs import replace

from unrender.batch.run import reported_rows
from unrender.batch.sources import Sources, is_url
from unrender.batch.worker import PageOutcome
from unrender.crawler.cells import Discover, discovered_list, has_list, taught_finder
from unrender.crawler.crawl import crawl, read_archive
from unrender.crawler.options import Options
from unrender.crawler.rows import Join
from unrender.errors import TemplateError
from unrender.formats import Row
from unrender.sampling import spread
from unrender.template.model import Model, Records
from unrender.template.reading.fill import leaves, regrouped

_LIST_PAGES_STUDIED = 8


class Collection(Join):
    """Iterating gives the rows, which are made from the crawl's archive one at a time."""

    def __iter__(self) -> Iterator[Row]:
        return reported_rows(self.outcomes())

    def count(self) -> int:
        return sum(map(len, self.found.entries.values())) or len(self.found.urls)

    def outcomes(self) -> Generator[PageOutcome, None, None]:
        for name, record, fits, doubt in self.rows():
            yield PageOutcome(name, record, fits, doubt=doubt)


def collect(
    start: str | os.PathLike[str],
    options: Options,
    listing: Model | None,
    detail: Model | None,
    discover: Discover,
    unlabelled: bool,
) -> Collection:
    if listing and not has_list(listing.fields):
        raise TemplateError("the list's template has no list of records; teach it two or more items of a list page")
    find = taught_finder(listing) if listing else None
    place = os.fspath(start)
    found = crawl(place, options, find) if is_url(place) else read_archive(Path(place), options, find)
    if detail is None:
        detail = discover(Sources(found).sample()) if found.urls else Model(fields={})
        detail = _with_side_lists(detail) if found.find else detail
    if found.find and listing is None:
        pages = [found.visitor.kept(url) for url in spread(list(found.entries), _LIST_PAGES_STUDIED)]
        listing = discovered_list(pages, found.find, discover)
    return Collection(found, detail, listing, unlabelled)


def _with_side_lists(model: Model) -> Model:
    """An item is one row, whatever lists its own page has."""
    sides = {path: replace(field, side=True) for path, field in leaves(model.fields) if isinstance(field, Records)}
    return replace(model, fields=regrouped(model.fields, sides))
