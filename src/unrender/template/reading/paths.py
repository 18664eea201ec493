"""A step's relative XPath.

Learning writes two kinds of path from a label to its siblings. XPath would pass over all the siblings for either, so
a list of many labels would cost as their square. Those two are walked here, no further than they lead.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeAlias

from unrender.page.tree import Element, Node, compile_xpath

Move: TypeAlias = Callable[[Node], list[Element]]

_TEST = r'\[(?:self::\w+|name\(\)="[^"]*")(?: and (?:not\(@class\)|@class="[^"]*"))?\]'
_NTH_SIBLING = re.compile(rf"(following|preceding)-sibling::\*\[([1-9]\d*)\]({_TEST})?")
_SIBLINGS_UP_TO = re.compile(rf"set:leading\(following-sibling::\*, following-sibling::\*({_TEST})\[1\]\)({_TEST})")
LINKS_WITHIN = "descendant-or-self::a[@href]"


def stays_in_parent(xpath: str) -> bool:
    """Whether the path is known to look at nothing outside its start's parent."""
    return bool(_NTH_SIBLING.fullmatch(xpath) or _SIBLINGS_UP_TO.fullmatch(xpath)) or xpath == LINKS_WITHIN


@lru_cache(maxsize=4096)
def compile_path(xpath: str) -> Move:
    if parts := _NTH_SIBLING.fullmatch(xpath):
        return partial(_nth_sibling, parts[1] == "following", int(parts[2]), _filter(parts[3] or ""))
    if parts := _SIBLINGS_UP_TO.fullmatch(xpath):
        return partial(_siblings_up_to, _filter(parts[1]), _filter(parts[2]))
    return partial(_elements_at, compile_xpath(xpath))


def _filter(test: str) -> Move:
    """Gives its start if that passes the test."""
    path: Any = compile_xpath(f"self::*{test}")
    move: Move = path
    return move


def _nth_sibling(is_following: bool, number: int, wanted: Move, start: Node) -> list[Element]:
    for node in start.next_siblings if is_following else start.previous_siblings:
        if type(node) is Element:
            number -= 1
            if not number:
                return wanted(node)
    return []


def _siblings_up_to(end: Move, wanted: Move, start: Node) -> list[Element]:
    found: list[Element] = []
    for node in start.next_siblings:
        if type(node) is Element:
            if end(node):
                break
            found += wanted(node)
    return found


def _elements_at(path: Any, start: Node) -> list[Element]:
    return [node for node in path(start) if type(node) is Element]
