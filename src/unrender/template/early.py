"""Extraction from many pages of a series, which parses each only as far as it must.

Where to stop is a guess: at a landmark, a start tag before which earlier pages had all that was wanted. A wrong guess
costs only time: the prefix reader refuses what the rest might change, and the page is then read whole.
"""

import re
from bisect import bisect_left

from unrender.page import Page
from unrender.page.prefix import Prefix, UnsettledError
from unrender.template.extract import Result, extract, prepared, read
from unrender.template.model import Model
from unrender.template.prefix_reader import PrefixReader, may_stop_early

_LANDMARK = re.compile(r"<(?:div|section|aside|nav|footer|form|table|ul|p|h[2-4]|script)\b[ -/:;=?-~]{0,40}+>?")
"""The start of a block's tag, in ASCII. It ends before any digit, as numbers are often a page's own."""
_LANDMARKS = 3
_LEAST_REST, _LEAST_SHARE = 40, 0.25
"""Of the page's landmarks, which measure the work of parsing better than bytes do. Less does not repay the checks."""
_FIRST_TRIES = 8
_HITS_A_MISS = 8
"""A landmark that does so well is kept."""
_LONGEST_WAIT = 1024


class Extractor:
    """Gives what `extract` does."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._may_stop = may_stop_early(model)
        self._landmarks: list[str] = []
        """The newest first. A series may have pages of several kinds."""
        self._hits = self._misses = 0
        self._wait = self._until_search = 2
        """A search costs several parses, so they get rarer, and most of all where they fail."""
        self._all_utf8 = True

    def __call__(self, page: Page) -> Result:
        page = prepared(self.model, page)
        result = self._stopping_early(page) if self._may_stop and not page.is_parsed else None
        return result or extract(self.model, page)

    def _stopping_early(self, page: Page) -> Result | None:
        self._until_search -= 1
        is_due = self._until_search <= 0
        if self._landmarks and (is_due or self._misses <= self._hits + 1):
            if result := self._read_before(self._landmarks, page):
                self._hits += 1
                return result
            self._misses += 1
        if is_due and self._misses * _HITS_A_MISS >= self._hits:
            found = self._search(page)
            if found:
                self._landmarks = list(dict.fromkeys([found, *self._landmarks]))[:_LANDMARKS]
            self._hits = self._misses = 0
            self._until_search = self._wait if found else 4 * self._wait
            self._wait = min(2 * self._until_search, _LONGEST_WAIT)
        return None

    def _search(self, page: Page) -> str | None:
        """About the earliest landmark that serves on this page."""
        found = _LANDMARK.findall(page.text)
        landmarks: list[str] = list(dict.fromkeys(found[: -max(_LEAST_REST, int(_LEAST_SHARE * len(found)))]))

        def serves(landmark: str) -> bool:
            return self._read_before([landmark], page) is not None

        # A late landmark fails too if it stands in a table, say, so bisection alone would often end too late.
        stride = len(landmarks) // _FIRST_TRIES + 1
        for place in range((len(landmarks) - 1) % stride, len(landmarks), stride):
            if serves(landmarks[place]):
                return landmarks[bisect_left(landmarks, True, max(place - stride + 1, 0), place, key=serves)]
        return None

    def _read_before(self, landmarks: list[str], page: Page) -> Result | None:
        """Before the first of them that the page has."""
        self._all_utf8 = self._all_utf8 and page.is_plain_utf8
        for landmark in landmarks:
            if parts := page.split(landmark, is_utf8=self._all_utf8):
                try:
                    return read(self.model, PrefixReader(page, Prefix(*parts)))
                except UnsettledError:
                    break
        return None
