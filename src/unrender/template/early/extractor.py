"""Extraction that parses a page only as far as the template's `stop`.

The stop is a guess. A wrong one costs only time: the prefix reader refuses what the rest of the page might change, and
the page is then read whole.
"""

from unrender.page import Page
from unrender.template.early.prefix import Prefix, UnsettledError
from unrender.template.early.prefix_reader import PrefixReader, may_stop_early
from unrender.template.extract import Result, prepared, read
from unrender.template.model import Model
from unrender.template.reading.reader import Reader

_FIRST_CREDIT, _MOST_CREDIT, _COST_OF_A_MISS = 10, 100, 2
"""A page that is read in part earns one. With no credit left, the site has changed, and the stop is given up."""


class Extractor:
    """Gives what `extract` does."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._credit = _FIRST_CREDIT if model.stop.startswith("<") and may_stop_early(model) else 0
        self._expects_utf8 = not model.encoding
        """False from the first page in another encoding on, as the check is slow on such a page."""

    def __call__(self, page: Page) -> Result:
        page = prepared(self.model, page)
        if self._credit > 0 and not page.is_parsed:
            is_utf8 = self._expects_utf8 = self._expects_utf8 and page.is_plain_utf8()
            if result := read_before(self.model.stop, self.model, page, is_utf8=is_utf8):
                self._credit = min(self._credit + 1, _MOST_CREDIT)
                return result
            self._credit -= _COST_OF_A_MISS
        return read(self.model, Reader(page))


def read_before(stop: str, model: Model, page: Page, *, is_utf8: bool = False) -> Result | None:
    """The page's result, if the markup before `stop` settles it."""
    parts = page.split(stop, is_utf8=is_utf8)
    try:
        return read(model, PrefixReader(page, Prefix(*parts))) if parts else None
    except UnsettledError:
        return None
