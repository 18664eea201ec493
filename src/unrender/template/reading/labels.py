"""Finding labels by their text, among the elements that a step's CSS finds."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, TypeAlias

from unrender.page.names import names_in
from unrender.page.text import collapse, is_too_long_for_a_label, label_key
from unrender.page.tree import Element, Text
from unrender.template.reading.extents import Label

LabelKind: TypeAlias = Literal["label", "opening", "name"]
"""Which text makes a label: all of an element's, its first piece, or a name within its own."""

_FIRST_WORD = re.compile(r"[!-~]++|.|")
"""The start of a label that a page's text has to the letter. Japanese may break a line anywhere."""
_MOST_SCANS = 12
"""For more labels than this it is cheaper to sort the texts into a table."""


class LabelIndex:
    """The texts of some nodes, read once for all the labels that are sought among them."""

    def __init__(self, nodes: Sequence[Element | Text], texts: list[str]) -> None:
        self._nodes = nodes
        self._texts = texts
        self._scanned: dict[str, list[Label]] = {}
        self._tables: dict[Callable[[str], str], dict[str, list[Label]]] = {}

    def exactly(self, text: str) -> list[Label]:
        """The labels with this text to the letter, whatever its white space."""
        if text not in self._scanned:
            if len(self._scanned) >= _MOST_SCANS and not is_too_long_for_a_label(text):
                return self._look_up(text, collapse)
            self._scanned[text] = self._scan(*_sought(text))
        return self._scanned[text]

    def respelled(self, text: str) -> list[Label]:
        """The labels with this text in any case, width or number."""
        return self._look_up(text, label_key)

    def _look_up(self, text: str, key: Callable[[str], str]) -> list[Label]:
        if key not in self._tables:
            table = self._tables[key] = {}
            for label, each in self._all():
                table.setdefault(key(each), []).append(label)
        return self._tables[key].get(key(text), [])

    def _scan(self, wanted: str, word: str) -> list[Label]:
        return [
            Label(self._nodes[place])
            for place, text in enumerate(self._texts)
            if word in text and (text == wanted or collapse(text) == wanted)
        ]

    def _all(self) -> list[tuple[Label, str]]:
        pairs = zip(self._nodes, self._texts, strict=True)
        return [(Label(node), text) for node, text in pairs if not is_too_long_for_a_label(text)]


class _NameIndex(LabelIndex):
    """Each text may hold several labels. To find them is costly, so a scan reads only the texts that have its word."""

    def _scan(self, wanted: str, word: str) -> list[Label]:
        return [label for label, text in self._all(word) if text == wanted or collapse(text) == wanted]

    def _all(self, word: str = "") -> list[tuple[Label, str]]:
        pairs = zip(self._nodes, self._texts, strict=True)
        holders = [(node, text) for node, text in pairs if word in text]
        return [(Label(node, name, text), name.text) for node, text in holders for name in names_in(text)]


def index_labels(elements: list[Element], kind: LabelKind) -> LabelIndex:
    if kind == "label":
        return LabelIndex(elements, [element.text for element in elements])
    if kind == "opening":  # `opening_of` each, without the calls
        return LabelIndex(elements, [next(element.stripped_strings, "") for element in elements])
    own = [node for element in elements for node in element.children if type(node) is Text and not node.data.isspace()]
    return _NameIndex(own, [node.data for node in own])


@lru_cache(maxsize=4096)
def _sought(text: str) -> tuple[str, str]:
    """A label's text as it is compared, and a start of it that is quick to look for."""
    wanted = collapse(text)
    return wanted, _FIRST_WORD.findall(wanted)[0]
