"""Where extraction may stop parsing: at the earliest start tag before which the sample's pages have their records."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from unrender.page import Page
from unrender.sampling import spread
from unrender.template.early.extractor import read_before
from unrender.template.early.prefix_reader import may_stop_early
from unrender.template.model import Model

_BLOCK_START = re.compile(r"<(?:div|section|aside|nav|footer|form|table|ul|p|h[2-4]|script)\b[ -/:;=?-~]{0,40}+>?")
"""The start of a block's tag, in ASCII. It ends before any digit, as numbers are often a page's own."""
_LEAST_TAGS, _LEAST_CHARACTERS, _LEAST_SHARE = 200, 20_000, 0.2
"""How much of a page must lie past a stop, in tags or in characters. To skip less does not repay the checks."""
_PAGES_TRIED = 8
_FIRST_TRIES = 8


def stop_of(model: Model, pages: Sequence[Page]) -> str:
    """The earliest, or nearly, that serves all the pages tried. Empty if none does."""
    if not may_stop_early(model):
        return ""
    pages = spread(pages, _PAGES_TRIED)
    text = pages[0].text
    starts: list[str] = list(dict.fromkeys(_BLOCK_START.findall(text, 0, _latest_place(text))))
    stops = [start for start in starts if all(start in page.text for page in pages)]

    def serves(stop: str) -> bool:
        return all(read_before(stop, model, page) for page in pages)

    # A late stop fails too if it stands in a link, say, so bisection alone would often end too late.
    # A few are tried at even steps, up to the last, and bisection then looks back from the first that serves.
    stride = len(stops) // _FIRST_TRIES + 1
    for place in range((len(stops) - 1) % stride, len(stops), stride):
        if serves(stops[place]):
            after_last_failure = max(place - stride + 1, 0)
            return stops[bisect_left(stops, True, after_last_failure, place, key=serves)]
    return ""


def _latest_place(text: str) -> int:
    """The last place from which enough is skipped."""
    tags = max(_LEAST_TAGS, int(_LEAST_SHARE * text.count("<")))
    characters = max(_LEAST_CHARACTERS, int(_LEAST_SHARE * len(text)))
    return max(len(text.rsplit("<", tags)[0]), len(text) - characters)
