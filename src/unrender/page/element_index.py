"""Elements by class, id and place, for a template with very many fields.

Each selector passes over the elements of all the fields before it, so without an index their cost grows as a square.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from unrender.page.tree import Element, Node, children

_PLAIN_PATH = re.compile(r"[-\w.#> ]++")
_CHILD_AT = re.compile(r":scope > ([a-z][a-z0-9]*+):nth-of-type\(([1-9][0-9]*+)\)")
_LAST_NAME = re.compile(r"[.#]([-\w]++)\Z")


@lru_cache(maxsize=2**14)
def key_of(css: str) -> str | None:
    """The class or the id in which a plain path ends, if it does. Without a doctype, its letter case does not count."""
    found = _LAST_NAME.search(css) if _PLAIN_PATH.fullmatch(css) else None
    return found[1].lower() if found else None


def is_indexed(css: str) -> bool:
    return key_of(css) is not None or _CHILD_AT.fullmatch(css) is not None


class ElementIndex:
    """Stands in for a node's `select` and `select_one`."""

    def __init__(self, scope: Node) -> None:
        self._scope = scope
        self._by_key: dict[str, list[Element]] = {}
        for element in scope.select("[class], [id]"):
            for key in set(f"{element.attr('class', '')} {element.attr('id', '')}".lower().split()):
                self._by_key.setdefault(key, []).append(element)
        self._children_by_tag: dict[str, list[Element]] = {}
        for child in children(scope):
            self._children_by_tag.setdefault(child.tag.lower(), []).append(child)

    def select(self, css: str) -> list[Element]:
        found = self._matches(css)
        return self._scope.select(css) if found is None else list(found)

    def select_one(self, css: str) -> Element | None:
        found = self._matches(css)
        return self._scope.select_one(css) if found is None else next(iter(found), None)

    def _matches(self, css: str) -> Iterable[Element] | None:
        """The matches, or None for a selector that the index does not cover."""
        if (key := key_of(css)) is not None:
            return (element for element in self._by_key.get(key, ()) if element.matches(css))
        if type(self._scope) is Element and (child := _CHILD_AT.fullmatch(css)):
            number = int(child[2])
            return self._children_by_tag.get(child[1], [])[number - 1 : number]
        return None
