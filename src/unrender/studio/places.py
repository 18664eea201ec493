"""Places on a page: from what was clicked to a value that says where it stands, and from a value to its elements."""

from functools import cached_property
from typing import Any, TypeAlias

from msgspec import Struct

from unrender.induction.locating.examples import AT, VALUE, Shown, clean, texts_in
from unrender.induction.locating.scopes import Scope
from unrender.page import Page
from unrender.page.tree import Document, Element, lineage
from unrender.template.reading.reader import Reader

_ITEMS_PLACED = 12
"""The first items settle where a list stands, and only they are looked for on a page."""


class Pick(Struct, forbid_unknown_fields=True):
    text: str
    element: int | None = None
    """The number of the element that was clicked."""


Picked: TypeAlias = Pick | list[Pick] | None


def numbered(tree: Document) -> dict[int, Element]:
    """The elements by the numbers with which the browser and the studio speak of them."""
    return dict(enumerate(tree.iter_elements()))


class PagePlaces:
    """The places of one page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._scope = Scope(Reader(page))

    @cached_property
    def _elements(self) -> dict[int, Element]:
        return numbered(self._page.tree)

    def example(self, picked: Picked) -> Any:
        """What was picked, as a value of an example."""
        if isinstance(picked, list):
            placed = [self.example(pick) for pick in picked[:_ITEMS_PLACED]]
            return placed + [pick.text for pick in picked[_ITEMS_PLACED:]]
        if picked is None:
            return None
        return self.placed(picked.text, None if picked.element is None else self._elements.get(picked.element))

    def placed(self, text: str, element: Element | None) -> Any:
        """The text with the nearest element, from this one outward, that holds it: a link's address is in its `a`."""
        shown = Shown(text)
        for outer in lineage(element) if element is not None and text.strip() else ():
            if type(outer) is Element and outer.tag not in ("body", "html"):
                shown.at = outer.css_path()
                if self._scope.mentions(shown):
                    return {VALUE: text, AT: shown.at}
        return text

    def shows(self, value: Any) -> bool:
        """Whether an example still holds: its page may have been saved anew since."""
        return all(map(self._scope.mentions, taught_texts(value)[:_ITEMS_PLACED]))


def taught_texts(value: Any) -> list[str]:
    return texts_in(clean({"value": value}, "an example"))
