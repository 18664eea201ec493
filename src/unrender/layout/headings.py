"""The heading under which a box stands: a heading tag, a caption, or a cell that spans the rows or columns."""

from collections.abc import Callable
from itertools import islice

from unrender.layout.series import AlignedPage
from unrender.page.names import is_name
from unrender.page.text import HEADINGS
from unrender.page.view import Box

_HEADING_TAGS = (HEADINGS - {"h1"}) | {"caption", "legend", "summary", "th", "dt"}
_LEVELS = 6
_LOOK_BACK = 200
"""A heading is sought on so many levels around a box, and among so many earlier siblings on each."""
_MOST_PIECES = 2


class Headings:
    """The headings that are no labels. The rows of a table look back over the same boxes, so each is read once."""

    def __init__(self, is_label: Callable[[Box], bool]) -> None:
        self._is_label = is_label
        self._known: dict[Box, Box | None] = {}

    def over(self, page: AlignedPage, box: Box) -> Box | None:
        """The nearest one, if other pages have it too."""
        for above in islice(box.lineage(), _LEVELS):
            siblings, place = above.parent.children if above.parent else [], above.place
            for earlier in reversed(siblings[max(place - _LOOK_BACK, 0) : place]):
                if earlier not in self._known:
                    self._known[earlier] = _as_heading(earlier, self._is_label)
                if heading := self._known[earlier]:
                    return heading if page.shared[heading.start] and is_name(page.view.text_of(heading)) else None
        return None


def spans_of(heading: Box) -> str:
    """CSS for a cell's spans, by which a heading is told from the labels."""
    return "".join(f"[{span}]" for span in ("colspan", "rowspan") if heading.element.attr(span))


def _as_heading(box: Box, is_label: Callable[[Box], bool]) -> Box | None:
    """The heading that a box is or wraps, or with which it opens as a row."""
    if box.tag == "tr" and box.children and box.children[0].element.attr("rowspan"):
        box = box.children[0]
    if not 0 < box.end - box.start <= _MOST_PIECES:
        return None
    wrappers = box.wrappers()
    if any(map(is_label, wrappers)):
        return None
    return next((each for each in wrappers if each.tag in _HEADING_TAGS or spans_of(each)), None)
