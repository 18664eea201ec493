"""Features of a place on a page. Candidates of every kind have them."""

from bisect import bisect_right
from collections import Counter
from functools import cached_property
from itertools import accumulate, pairwise
from math import copysign, log1p

from unrender.induction.words import OTHER_ITEMS, suggestions_of
from unrender.layout import AlignedPage
from unrender.layout.matrices import Matrix, holder_of
from unrender.page.names import COLONS, MARKED
from unrender.page.text import HEADINGS
from unrender.page.view import Box

_NEAR = 8
_AROUND = 40
"""In pieces of text, to either side."""
_LANDMARKS = frozenset({"nav", "footer", "header", "aside", "form", "main", "article", "head", "noscript", "pre"})
_ROLES: dict[str | None, str] = {"navigation": "nav", "contentinfo": "footer", "dialog": "dialog", "search": "form"}
_CONTROLS = frozenset({"select", "button", "dialog"})
_LARGE_PART = 0.6
"""The classes of a box with more of the page's text than this say nothing of any one place in it."""


class Places:
    """One page's places."""

    def __init__(self, page: AlignedPage) -> None:
        self.page = page
        self.pieces = page.view.pieces
        self._hints: dict[Box | None, frozenset[str]] = {None: frozenset()}
        self._matrices: dict[tuple[Box, int], Matrix] = {}

    def position(self, box: Box, start: int, end: int) -> dict[str, float]:
        """Where on the page the pieces from `start` up to `end` stand. `box` holds them."""
        page, count = self.page, len(self.pieces)
        around = max(start - _AROUND, 0), min(end + _AROUND, count)
        with_title = next((above for above in box.lineage() if above.start <= self.title < above.end), page.view.root)
        heading = self.heading_before(start)
        return {
            "pages": len(page.layout.pages),  # in the sample
            "place": start / max(count, 1),  # share of the pieces before it
            "own_before": page.own_share(0, start),  # share of the page's own text before it
            "own_after": page.own_share(end, count),  # and after it
            "from_title": copysign(log1p(abs(start - self.title)), start - self.title),  # in pieces, logarithmic
            "with_title": (with_title.end - with_title.start) / max(count, 1),  # the least box that has both
            "from_heading": log1p(start - heading.start) if heading else -1,  # in pieces, logarithmic
            "fixed_around": page.fixed(*around),  # share of the text around it that other pages have
            "linked_around": page.linked(*around),  # or that stands in links
        }

    def surroundings(self, box: Box, start: int, end: int) -> dict[str, float]:
        """What kind of place it is."""
        page = self.page
        near = max(start - _NEAR, 0), min(end + _NEAR, len(self.pieces))
        hints = self.hints(box)
        heading = self.heading_before(start)
        heading_text = page.view.text_of(heading).lower() if heading else ""
        return {
            "fixed_near": page.fixed(*near),  # share of the text near it that other pages have
            "linked_near": page.linked(*near),  # or that stands in links
            "marks_near": self._marks[near[1]] - self._marks[near[0]],  # pieces with a colon or brackets
            "hidden": box.hidden,  # by its markup
            "in_head": "head" in hints,  # the page's head
            "in_nav": "nav" in hints,  # by tag or role
            "in_footer": "footer" in hints,  # by tag or role
            "in_navigation": "navigation" in hints,  # by class
            "in_frame": "frame" in hints,  # by a class such as "footer" or "login"
            "in_header": "header" in hints,  # by tag
            "in_side": "aside" in hints or "side" in hints,  # by tag or class
            "in_others": "others" in hints,  # related items, rankings, advertisements
            "in_readers": "readers" in hints,  # comments, reviews, sharing
            "in_overlay": "overlay" in hints or "noscript" in hints,  # dialogs and tips
            "in_form": "form" in hints,  # by tag
            "in_control": self.is_in_control(box),  # a select or a button
            "in_listing": "pre" in hints,  # preformatted text
            "in_facts": "facts" in hints,  # a class such as "specs"
            "in_content": not hints.isdisjoint(("main", "article", "content")),  # by tag or class
            "under_others": bool(OTHER_ITEMS.search(heading_text)),  # the last heading is like "Related"
        }

    def is_in_control(self, box: Box) -> bool:
        return not self.hints(box).isdisjoint(_CONTROLS)

    def hints(self, box: Box) -> frozenset[str]:
        """The landmarks in which a box stands, and what the classes and ids around it suggest."""
        unknown = []
        above: Box | None = box
        while above is not None and above not in self._hints:
            unknown.append(above)
            above = above.parent
        hints = self._hints[above]
        for each in reversed(unknown):
            is_small = each.end - each.start <= _LARGE_PART * len(self.pieces)
            if is_small:
                hints |= suggestions_of(each.classes) | suggestions_of(each.element.attr("id") or "")
            if is_small or each.tag in ("nav", "footer"):
                tag = _ROLES.get(each.element.attr("role"), each.tag)
                if tag in _LANDMARKS or tag in _CONTROLS:
                    hints |= {tag}
            self._hints[each] = hints
        return hints

    def matrix(self, row: Box) -> Matrix:
        key = holder_of(row), len(row.children)
        if key not in self._matrices:
            self._matrices[key] = Matrix(self.page, row)
        return self._matrices[key]

    def heading_before(self, place: int) -> Box | None:
        number = bisect_right(self.headings, place, key=lambda heading: heading.end)
        return self.headings[number - 1] if number else None

    def pairs_in(self, start: int, end: int) -> int:
        """Roughly how many pairs about the subject stand there: marked names that a page has once, before own text."""
        return self._pairs[end] - self._pairs[start]

    @cached_property
    def _pairs(self) -> list[int]:
        shared, times = self.page.shared, Counter(piece.text for piece in self.pieces)
        are_names = [
            shared[piece.index] != 0
            and shared[following.index] < 1
            and times[piece.text] == 1
            and (piece.text.endswith(COLONS) or piece.box.tag in ("th", "dt"))
            and following.box.tag != "th"
            for piece, following in pairwise(self.pieces)
        ]
        return [0, *accumulate([*are_names, False])]

    @cached_property
    def headings(self) -> list[Box]:
        return [box for box in self.page.view.boxes if box.tag in HEADINGS and box.end > box.start]

    @cached_property
    def dividers(self) -> list[int]:
        """The pieces before which horizontal rules stand."""
        return [box.start for box in self.page.view.boxes if box.tag == "hr"]

    @cached_property
    def text(self) -> str:
        return self.page.view.text(0, len(self.pieces))

    @cached_property
    def window_title(self) -> str:
        return next((piece.text for piece in self.pieces[:3] if piece.box.tag == "title"), "")

    @cached_property
    def title(self) -> int:
        """The piece that most likely names the page's subject: its own, in the window's title, and a heading."""
        page = self.page
        in_h1 = {at for box in self.headings if box.tag == "h1" for at in range(box.start, box.end)}
        named = [
            (page.shared[piece.index] < 1, piece.index in in_h1, page.own(piece.index, piece.index + 1), -piece.index)
            for piece in self.pieces
            if piece.index in in_h1 or (piece.text in self.window_title and piece.box.tag != "title")
        ]
        return -max(named)[-1] if named else 0

    @cached_property
    def _marks(self) -> list[int]:
        return [0, *accumulate([MARKED.search(piece.text) is not None for piece in self.pieces])]
