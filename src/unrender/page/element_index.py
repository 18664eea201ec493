"""Elements by class and id, for a template with very many fields.

Each selector passes over the elements of all the fields before it, so without an index their cost grows as a square.
"""

import re
from functools import lru_cache

from unrender.page.tree import Element, Node

_PLAIN_PATH = re.compile(r"[-\w.#> ]++")
_LAST_NAME = re.compile(r"[.#]([-\w]++)\Z")


@lru_cache(maxsize=2**14)
def key_of(css: str) -> str | None:
    """The class or the id in which a plain path ends, if it does. Without a doctype, its letter case does not count."""
    found = _LAST_NAME.search(css) if _PLAIN_PATH.fullmatch(css) else None
    return found[1].lower() if found else None


class ElementIndex:
    """Stands in for a node's `select_one`."""

    def __init__(self, scope: Node) -> None:
        self._scope = scope
        self._by_key: dict[str, list[Element]] = {}
        for element in scope.select("[class], [id]"):
            for key in f"{element.attr('class', '')} {element.attr('id', '')}".lower().split():
                self._by_key.setdefault(key, []).append(element)

    def select_one(self, css: str) -> Element | None:
        if (key := key_of(css)) is None:
            return self._scope.select_one(css)
        for element in self._by_key.get(key, ()):
            if element.matches(css):
                return element
        return None
