"""What the cascade needs of an example: each value's heading, path and terms, and the series' boilerplate."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, islice

from unrender.induction.fields.cuts import list_cuts, value_cuts
from unrender.layout import AlignedPage, Layout
from unrender.page.blocks import Block, blocks
from unrender.page.names import COLONS, is_name
from unrender.page.terms import terms
from unrender.page.text import fold, label_key
from unrender.template.model import Clue, Cut
from unrender.template.reading import cuts
from unrender.template.recovery.cascade import digest

_TERMS = 40
_TERMS_READ = 400
_BOILERPLATE = 300
_BLOCKS_SEARCHED = 50
_CUTS_TRIED = 20
_LONGEST_HEADING = 60
_LEVELS = 3
_MENU_TAGS = frozenset({"a", "title", "nav", "option", "button"})
_USUAL = 0.5
"""A text is a heading if this share of the other pages has it."""


class _Blocks:
    """One page's blocks."""

    def __init__(self, page: AlignedPage) -> None:
        self.page = page
        self.blocks = list(blocks(page.view))
        self.starts = [0, *accumulate(len(block.nodes) for block in self.blocks)]
        """The number of each block's first piece."""
        self._spellings: dict[int, str] = {}

    def spelling(self, number: int) -> str:
        """A block's folded text. One block may hold very many fields."""
        if number not in self._spellings:
            self._spellings[number] = fold(self.blocks[number].text)
        return self._spellings[number]

    @cached_property
    def keys(self) -> list[str]:
        return [label_key(block.text) for block in self.blocks]

    def tags(self, number: int) -> set[str]:
        """The innermost tags around a block's first piece."""
        return {box.tag for box in islice(self.page.view.pieces[self.starts[number]].box.lineage(), _LEVELS)}


class Clues:
    def __init__(self, layout: Layout, *, exact: bool = False) -> None:
        """`exact` cuts every page into blocks, as the paper does. Otherwise their pieces of text stand in."""
        self.layout = layout
        self.exact = exact
        self._pages: dict[int, _Blocks] = {}
        self._taken: dict[Block, int] = {}

    def _blocks(self, page: int) -> _Blocks:
        if page not in self._pages:
            self._pages[page] = _Blocks(self.layout.pages[page])
        return self._pages[page]

    @cached_property
    def _showing(self) -> Counter[str]:
        return Counter(key for page in self.layout.pages for key in set(self._blocks(page.number).keys))

    def _share(self, page: _Blocks, number: int) -> float:
        """The share of the other pages that have a block."""
        if self.exact:
            return self.layout.share(self._showing[page.keys[number]])
        return min(page.page.shared[page.starts[number] : page.starts[number + 1]])

    def of_block(self, name: str, texts: Sequence[str], page: int) -> Clue | None:
        """The clue to a value that is a block of its own, best the one under the field's name."""
        found, spelling = self._blocks(page), fold(texts[0])

        def order(number: int) -> tuple[bool, bool, bool]:
            block = found.blocks[number]
            return label_key(name) not in found.keys[number - 1 : number], block in self._taken, "title" in block.path

        places = [number for number in range(len(found.blocks)) if found.spelling(number) == spelling]
        return self._clue(name, found, min(places, key=order), None) if places else None

    def from_piece(self, name: str, texts: Sequence[str], page: int, piece: int) -> Clue | None:
        """The clue to a value that stands at a piece of text, or soon after it."""
        found, spellings = self._blocks(page), list(map(fold, texts))
        first = bisect_right(found.starts, piece) - 1
        for number, block in enumerate(found.blocks[first : first + _BLOCKS_SEARCHED], first):
            if spellings[0] == (text := found.spelling(number)):
                return self._clue(name, found, number, None)
            if spellings[0] in text:
                cut = _cut(block.text, spellings)
                return self._clue(name, found, number, cut) if cut else None
        return None

    def _clue(self, name: str, page: _Blocks, number: int, cut: Cut | None) -> Clue:
        block = page.blocks[number]
        self._taken[block] = number
        label = cuts.label_in(cut)
        heading, distance = (label, 0) if label else self._heading(name, page, number)
        return Clue(heading, distance, block.path, tuple(terms(block.text[:_TERMS_READ]).elements())[:_TERMS], cut)

    def _heading(self, name: str, page: _Blocks, number: int) -> tuple[str, int]:
        for earlier in reversed(range(0 if self.exact else max(number - 1, 0), number)):
            if label_key(page.blocks[earlier].text) == label_key(name):
                return page.blocks[earlier].text, number - earlier
        lead = page.blocks[number - 1].text if number else ""
        if len(lead) > _LONGEST_HEADING or not is_name(lead):
            return "", 0
        tags = page.tags(number - 1)
        is_marked = lead.endswith(COLONS) or not tags.isdisjoint({"th", "dt"})
        # What merely precedes a value, such as the last link of a menu, does not name it.
        is_fixed = self._share(page, number - 1) >= _USUAL and tags.isdisjoint(_MENU_TAGS)
        return (lead, 1) if is_marked or is_fixed else ("", 0)

    def boilerplate(self) -> str:
        """Digests of the blocks on every page that no field takes; of very many, those nearest to the fields."""
        page = self._blocks(0)
        fixed = [number for number in range(len(page.blocks)) if self._share(page, number) == 1]
        if not self.exact:
            fixed = nearest_first(fixed, list(self._taken.values()) or [0])[:_BOILERPLATE]
        taken = {digest(block.text) for block in self._taken}
        return " ".join(sorted({digest(page.blocks[number].text) for number in fixed} - taken))


def nearest_first(numbers: Sequence[int], places: Sequence[int]) -> list[int]:
    """The numbers by their distance from the nearest of some places."""
    places = sorted(places)

    def distance(number: int) -> int:
        at = bisect_right(places, number)
        return min(abs(number - place) for place in places[max(at - 1, 0) : at + 1])

    return sorted(numbers, key=distance)


def _cut(text: str, spellings: list[str]) -> Cut | None:
    proposed = list_cuts(text, spellings) if spellings[1:] else value_cuts(text, spellings[0])
    tried = filter(None, islice(proposed, _CUTS_TRIED))
    return next((cut for cut in tried if list(map(fold, cuts.apply(cut, text))) == spellings), None)
