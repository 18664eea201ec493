"""Extraction from many pages of a series, which parses each only as far as it must.

Where to stop is a guess: at a landmark, a start tag before which an earlier page had all that was wanted. A wrong guess
costs only time: the prefix reader refuses what the rest might change, and the page is then read whole.
"""

import re
from bisect import bisect_left

from unrender.page import Page
from unrender.page.prefix import Prefix, UnsettledError
from unrender.template.extract import Result, prepared, read
from unrender.template.model import Model
from unrender.template.prefix_reader import PrefixReader, may_stop_early
from unrender.template.reader import Reader

_LANDMARK = re.compile(r"<(?:div|section|aside|nav|footer|form|table|ul|p|h[2-4]|script)\b[ -/:;=?-~]{0,40}+>?")
"""The start of a block's tag, in ASCII. It ends before any digit, as numbers are often a page's own."""
_LANDMARKS_KEPT = 3
"""A series may have pages of several kinds."""
_LEAST_TAGS, _LEAST_CHARACTERS, _LEAST_SHARE = 200, 20_000, 0.2
"""How much of a page must lie past a landmark, in tags or in characters. To skip less does not repay the checks."""
_HITS_A_MISS = 2
"""A miss costs about what so many hits gain."""
_FIRST_TRIES = 8
_MOST_PATIENCE = 1024


class Extractor:
    """Gives what `extract` does."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._may_stop = may_stop_early(model)
        self._landmarks: list[str] = []
        """The newest first."""
        self._hits = self._misses = 0
        """The pages since the last search that were read in part, and those that were read whole."""
        self._patience = 2
        """How many misses lead to a search. It costs several parses, so it gets rarer, and most of all if it fails."""
        self._expects_utf8 = not model.encoding
        """False from the first page in another encoding on, as the check is slow on such a page."""

    def __call__(self, page: Page) -> Result:
        page = prepared(self.model, page)
        if self._may_stop and not page.is_parsed:
            is_promising = self._landmarks and _HITS_A_MISS * (self._misses - 1) <= self._hits
            if is_promising and (result := self._read_before(self._landmarks, page)):
                self._hits += 1
                return result
            self._misses += 1
            if self._misses >= self._patience:
                self._add_landmark(page)
        return read(self.model, Reader(page))

    def _add_landmark(self, page: Page) -> None:
        landmark = self._earliest_landmark(page)
        if landmark:
            self._landmarks = list(dict.fromkeys([landmark, *self._landmarks]))[:_LANDMARKS_KEPT]
        self._hits = self._misses = 0
        self._patience = min(self._patience * (2 if landmark else 8), _MOST_PATIENCE)

    def _earliest_landmark(self, page: Page) -> str | None:
        """The earliest landmark, or nearly, before which this page can be read."""
        landmarks: list[str] = list(dict.fromkeys(_LANDMARK.findall(page.text, 0, _latest_stop(page.text))))

        def serves(landmark: str) -> bool:
            return self._read_before([landmark], page) is not None

        # A late landmark fails too if it stands in a table, say, so bisection alone would often end too late.
        stride = len(landmarks) // _FIRST_TRIES + 1
        for place in range((len(landmarks) - 1) % stride, len(landmarks), stride):
            if serves(landmarks[place]):
                after_last_failure = max(place - stride + 1, 0)
                return landmarks[bisect_left(landmarks, True, after_last_failure, place, key=serves)]
        return None

    def _read_before(self, landmarks: list[str], page: Page) -> Result | None:
        """Before the first of them that the page has."""
        self._expects_utf8 = self._expects_utf8 and page.is_plain_utf8()
        for landmark in landmarks:
            if parts := page.split(landmark, is_utf8=self._expects_utf8):
                try:
                    return read(self.model, PrefixReader(page, Prefix(*parts)))
                except UnsettledError:
                    break
        return None


def _latest_stop(text: str) -> int:
    tags = max(_LEAST_TAGS, int(_LEAST_SHARE * text.count("<")))
    characters = max(_LEAST_CHARACTERS, int(_LEAST_SHARE * len(text)))
    return max(len(text.rsplit("<", tags)[0]), len(text) - characters)
