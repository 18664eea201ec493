"""What the cascade needs of an example: each value's heading, path and terms, and the series' boilerplate."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from unrender.learning.cutting import list_cuts, value_cuts
from unrender.learning.scopes import Scope, Series, spread
from unrender.page.blocks import Block, blocks
from unrender.page.terms import terms
from unrender.page.text import fold, label_key
from unrender.page.tree import Element, lineage
from unrender.page.view import View
from unrender.template import cuts
from unrender.template.cascade import digest
from unrender.template.model import Clue, Cut

_TERMS = 40
_BOILERPLATE = 300
_MAX_HEADING = 60


class Clues:
    def __init__(self, series: Series, *, exact: bool = False) -> None:
        """`exact` cuts every sibling into blocks, as the paper does; otherwise their pieces of text stand in."""
        self.series = series
        self.exact = exact
        self._blocks = cache(lambda scope: list(blocks(View(scope.node))))
        self._keys = cache(lambda scope: [label_key(block.text) for block in self._blocks(scope)])
        self._folded = cache(lambda scope: [fold(block.text) for block in self._blocks(scope)])
        self._showing = Counter(key for scope in series.scopes for key in set(self._keys(scope))) if exact else None
        self._taken: dict[Block, int] = {}

    def _share(self, block: Block) -> float:
        """The share of the other pages that have the block; with no other page, 0."""
        if self._showing is not None:
            return (self._showing[label_key(block.text)] - 1) / max(len(self.series.scopes) - 1, 1)
        return min(self.series.showing(node.data) or 0 for node in block.nodes if node.data.strip())

    def of(self, name: str, texts: Sequence[str], scope: Scope, element: Element | None = None) -> Clue | None:
        """The clue to a value that stands in, or is led by, `element`. With none, it must be a block of its own."""
        found, keys, spelling = self._blocks(scope), self._keys(scope), fold(texts[0])
        if element is None:
            places = [n for n, text in enumerate(self._folded(scope)) if text == spelling]
            places.sort(
                key=lambda n: (
                    label_key(name) not in keys[max(0, n - 1) : n],
                    found[n] in self._taken,
                    "title" in found[n].path,
                )
            )
        else:
            places = [n for n, text in enumerate(self._folded(scope)) if spelling in text]
            start = scope.haystack.places.get(element, 0)
            places = [n for n in places if max(scope.haystack.places.get(node, 0) for node in found[n].nodes) >= start]
        if not places:
            return None
        block = found[place := places[0]]
        cut = None if self._folded(scope)[place] == spelling else _cut(block.text, texts)
        if cut is None and self._folded(scope)[place] != spelling:
            return None
        self._taken[block] = place
        heading, distance = self._heading(name, found, keys, place, cut)
        return Clue(heading, distance, block.path, tuple(terms(block.text[:400]).elements())[:_TERMS], cut)

    def _heading(self, name: str, found: list[Block], keys: list[str], place: int, cut: Cut | None) -> tuple[str, int]:
        if label := cuts.label_in(cut):
            return label, 0
        named = [number for number in range(place) if keys[number] == label_key(name)]
        if named and (self.exact or place - named[-1] == 1):
            return found[named[-1]].text, place - named[-1]
        if not place or len((lead := found[place - 1]).text) > _MAX_HEADING or not any(map(str.isalpha, lead.text)):
            return "", 0
        tags = {element.tag for element in lineage(lead.nodes[0])[:3]}
        marked = lead.text.endswith((":", "：")) or bool(tags & {"th", "dt"})
        # What merely precedes a value, such as the last link of a menu, does not name it.
        apart = tags & {"a", "title", "nav", "option", "button"} and not marked
        return (lead.text, 1) if (marked or self._share(lead) >= 0.5) and not apart else ("", 0)

    def boilerplate(self) -> str:
        """Digests of the blocks on every page that no field takes; of very many, those nearest to the fields."""
        found = self._blocks(self.series.scopes[0])
        taken = {digest(block.text) for block in self._taken}
        fixed = [number for number, block in enumerate(found) if self._share(block) == 1]
        if not self.exact:
            near = spread(sorted(self._taken.values()), 20) or [0]
            fixed = sorted(fixed, key=lambda number: min(abs(number - place) for place in near))[:_BOILERPLATE]
        return " ".join(sorted({digest(found[number].text) for number in fixed} - taken))


def _cut(text: str, values: Sequence[str]) -> Cut | None:
    spellings = list(map(fold, values))
    proposed = list_cuts(text, spellings) if values[1:] else value_cuts(text, spellings[0], delimited=False, alone=True)
    for cut, _ in sorted(proposed, key=lambda pair: pair[1]):
        if cut is not None and list(map(fold, cuts.apply(cut, text))) == spellings:
            return cut
    return None
