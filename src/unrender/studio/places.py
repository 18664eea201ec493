"""Places on a page: from what was clicked to a value that says where it stands, and from a value to its elements."""

from functools import cached_property
from typing import Any

from msgspec import Struct

from unrender.induction.locating.examples import AT, VALUE, Shown, clean, texts_in
from unrender.induction.locating.scopes import Scope
from unrender.page import Page
from unrender.page.tree import Document, Element, lineage
from unrender.template.reader import Reader
from unrender.trust.explain import Finding

_ITEMS_PLACED = 12
"""The first items settle where a list stands, and only they are looked for on a page."""


class Pick(Struct, forbid_unknown_fields=True):
    text: str
    element: int | None = None
    """The number of the element that was clicked."""


def numbered(tree: Document) -> dict[Element, int]:
    """The numbers by which the browser and the studio speak of elements."""
    return {element: number for number, element in enumerate(tree.iter_elements())}


def elements_of(finding: Finding, page: Page) -> list[Element]:
    return [element for css in finding.where if (element := page.tree.select_one(css))]


class PagePlaces:
    """The places of one page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._scope = Scope(Reader(page))

    @cached_property
    def _elements(self) -> dict[int | None, Element]:
        return {number: element for element, number in numbered(self._page.tree).items()}

    def example(self, picked: Pick | list[Pick] | None) -> Any:
        if isinstance(picked, list):
            placed = [self.example(pick) for pick in picked[:_ITEMS_PLACED]]
            return placed + [pick.text for pick in picked[_ITEMS_PLACED:]]
        if picked is None:
            return None
        return self.placed(picked.text, self._elements.get(picked.element))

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
