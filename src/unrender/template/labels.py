"""Finding labels by their text, among the elements that a step's CSS finds."""

import re
from collections.abc import Callable
from typing import Literal, TypeAlias

from unrender.page.names import Name, names_in
from unrender.page.text import collapse, label_key
from unrender.page.tree import Element, Text
from unrender.template.extents import Label

LabelKind: TypeAlias = Literal["label", "opening", "name"]
"""Which text makes a label: all of an element's, its first piece, or a name within its own."""

_FIRST_WORD = re.compile(r"[!-~]++|.|")
"""The start of a label that a page's text has to the letter. Japanese may break a line anywhere."""
_MOST_SCANS = 12
"""For more labels than this it is cheaper to sort the texts into a table."""


class LabelIndex:
    """The texts of some elements, read once for all the labels that are sought among them."""

    def __init__(self, elements: list[Element], kind: LabelKind, *, only_for: str = "") -> None:
        self._elements = elements
        self._names: list[tuple[Text, Name]] = []
        self.only_for = ""
        """The one name for which it answers, if it has passed over the texts that cannot hold that."""
        if kind == "label":
            self._texts = [element.text for element in elements]
        elif kind == "opening":
            self._texts = [next(element.stripped_strings, "") for element in elements]
        else:
            self._names = _names(elements, only_for) if only_for else []
            if any(name.text == only_for for _, name in self._names):
                self.only_for = only_for
            else:  # it may stand in another spelling
                self._names = _names(elements, "")
            self._texts = [name.text for _, name in self._names]
        self._exact_places: dict[str, list[int]] = {}
        self._tables: dict[Callable[[str], str], dict[str, list[int]]] = {}

    def bearing(self, text: str, *, exact: bool) -> list[Label]:
        """The labels with this text to the letter or, if there is none, in another case, width or number."""
        places = self.exact_places(text)
        if not places and not exact:
            places = self._places_by(label_key, text)
        if self._names:
            return [Label(*self._names[place]) for place in places]
        return [Label(self._elements[place]) for place in places]

    def exact_places(self, text: str) -> list[int]:
        """Where the text stands to the letter, whatever its white space."""
        if text not in self._exact_places:
            if len(self._exact_places) >= _MOST_SCANS:
                return self._places_by(collapse, text)
            wanted = collapse(text)
            word = _FIRST_WORD.findall(wanted)[0]
            self._exact_places[text] = [
                place for place, each in enumerate(self._texts) if word in each and collapse(each) == wanted
            ]
        return self._exact_places[text]

    def _places_by(self, key: Callable[[str], str], text: str) -> list[int]:
        if key not in self._tables:
            table = self._tables[key] = {}
            for place, each in enumerate(self._texts):
                table.setdefault(key(each), []).append(place)
        return self._tables[key].get(key(text), [])


def _names(elements: list[Element], sought: str) -> list[tuple[Text, Name]]:
    """The names in the elements' own texts. That is costly, so only texts that may hold a `sought` one are read."""
    word = _FIRST_WORD.findall(sought)[0]
    holders = [element for element in elements if word in element.text]
    own = [node for element in holders for node in element.children if type(node) is Text and word in node.data]
    return [(node, name) for node in own if not node.data.isspace() for name in names_in(node.data)]
