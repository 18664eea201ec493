"""Elements by class, attribute and place, for a template with very many fields.

Each selector passes over the elements of all the fields before it, so without an index their cost grows as a square.
"""

import re
from collections import Counter
from collections.abc import Iterable

from unrender.page.tree import Element, Node, children

_PLAIN = r"[-\w.#> ]"
_BY_NAME = re.compile(rf"{_PLAIN}*([.#])([-\w]++)")
_BY_ATTRIBUTE = re.compile(rf'{_PLAIN}*+\[([-a-z]++)="([^"\\\s]++)"\]')
_BY_PLACE = re.compile(r"([^,]*[-\w\])]):nth-of-type\(([1-9][0-9]*+)\)")
_FEW_SELECTORS = 40
"""So many are cheaper without tables. Many fields may share a few selectors, as those found by labels do."""


class ElementIndex:
    """Stands in for a node's `select` and `select_one`. A table is made only when it is needed."""

    def __init__(self, scope: Node) -> None:
        self._scope = scope
        self._asked: set[str] = set()
        self._found: dict[str, list[Element]] = {}
        self._by_word: dict[str, dict[str, list[Element]]] = {}
        self._by_place: dict[str, dict[int, list[Element]]] = {}

    def select(self, css: str) -> list[Element]:
        if css not in self._found:
            indexed = self._indexed(css)
            self._found[css] = self._scope.select(css) if indexed is None else list(indexed)
        return self._found[css]

    def select_one(self, css: str) -> Element | None:
        indexed = self._indexed(css)
        return self._scope.select_one(css) if indexed is None else next(iter(indexed), None)

    def _indexed(self, css: str) -> Iterable[Element] | None:
        """The matches, or None for a selector that no table covers."""
        if len(self._asked) < _FEW_SELECTORS:
            self._asked.add(css)
            return None
        if parts := _BY_PLACE.fullmatch(css):
            return self._places(parts[1]).get(int(parts[2]), ())
        if parts := _BY_NAME.fullmatch(css):
            attribute = "class" if parts[1] == "." else "id"
        elif parts := _BY_ATTRIBUTE.fullmatch(css):
            attribute = parts[1]
        else:
            return None
        return (element for element in self._words(attribute).get(parts[2].lower(), ()) if element.matches(css))

    def _words(self, attribute: str) -> dict[str, list[Element]]:
        """The elements by each word of an attribute, in lower case, as that does not always count."""
        if attribute not in self._by_word:
            table = self._by_word[attribute] = {}
            for element in self._scope.select(f"[{attribute}]"):
                for word in set((element.attr(attribute) or "").lower().split()):
                    table.setdefault(word, []).append(element)
        return self._by_word[attribute]

    def _places(self, css: str) -> dict[int, list[Element]]:
        """The matches by their place among the siblings of their tag."""
        if css not in self._by_place:
            table = self._by_place[css] = {}
            places: dict[Element, int] = {}
            for element in self.select(css):
                if element not in places:
                    places |= _places_of_children(element.parent or element)
                table.setdefault(places[element], []).append(element)
        return self._by_place[css]


def _places_of_children(parent: Node) -> dict[Element, int]:
    counts: Counter[str] = Counter()
    places = {}
    for child in children(parent):
        counts[child.tag] += 1
        places[child] = counts[child.tag]
    return places
