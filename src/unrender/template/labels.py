"""Finding labels by their text, among the elements that a step's CSS finds."""

import re
from collections.abc import Callable
from typing import Literal, TypeAlias

from unrender.page.names import Name, names_in
from unrender.page.text import collapse, label_key
from unrender.page.tree import Element, Text
from unrender.template.extents import Label

Kind: TypeAlias = Literal["label", "opening", "name"]
"""Which text makes a label: all of an element's, its first piece, or a name within its own."""

_VERBATIM = re.compile(r"[!-~]++|.|")
"""So much of a name's start stands in the page's text to the letter. Japanese may break a line anywhere."""


class LabelIndex:
    """The texts of some elements, read once for all the labels that are sought among them."""

    def __init__(self, elements: list[Element], kind: Kind, *, only_for: str = "") -> None:
        self._elements = elements
        self._names: list[tuple[Text, Name]] = []
        self.only_for = ""
        """The one name for which it answers, if it has passed over the texts that cannot hold that."""
        if kind == "label":
            texts = [element.text.strip() for element in elements]
        elif kind == "opening":
            texts = [next(element.stripped_strings, "") for element in elements]
        else:
            self._names = _names(elements, only_for) if only_for else []
            if any(name.text == only_for for _, name in self._names):
                self.only_for = only_for
            else:  # it may stand in another spelling
                self._names = _names(elements, "")
            texts = [name.text for _, name in self._names]
        self._places: dict[str, list[int]] = {}
        for place, text in enumerate(texts):
            if text in self._places:
                self._places[text].append(place)
            else:
                self._places[text] = [place]
        self._spellings: dict[Callable[[str], str], dict[str, list[str]]] = {}

    def __contains__(self, text: str) -> bool:
        return text in self._places

    def bearing(self, text: str, *, exact: bool) -> list[Label]:
        """The labels with this text to the letter or, if there is none, in another case, width or number."""
        places = self._places.get(text, ())
        if len(places) != 1:
            spellings = self.spellings(text, collapse if exact or places else label_key)
            if not spellings:
                return []
            places = sorted([place for spelling in spellings for place in self._places[spelling]])
        if self._names:
            return [Label(*self._names[place]) for place in places]
        return [Label(self._elements[place]) for place in places]

    def spellings(self, text: str, key: Callable[[str], str]) -> list[str]:
        """The texts here that have the same key as this one."""
        if key not in self._spellings:
            by_key = self._spellings[key] = {}
            for each in self._places:
                by_key.setdefault(key(each), []).append(each)
        return self._spellings[key].get(key(text), [])


def _names(elements: list[Element], sought: str) -> list[tuple[Text, Name]]:
    """Those in the elements' own texts. Reading them is costly, so only texts that may hold a `sought` one are read."""
    start = _VERBATIM.findall(sought)[0]
    own = [node for element in elements for node in element if type(node) is Text and start in node.data]
    return [(node, name) for node in own if not node.data.isspace() for name in names_in(node.data)]
