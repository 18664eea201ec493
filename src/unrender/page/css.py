"""What can be told of a selector without a page. Only the plain CSS that learning writes is understood."""

import re
from functools import lru_cache
from typing import NamedTuple

_NAME = r"[.#](?:[\w-]|\\[0-9a-fA-F]{1,6}+ ?+|\\[^\n])++"
_ATTRIBUTE = r'\[[\w-]++(?:[\^$*~]?="[^"\\]*+")?\]'
_POSITION = r":nth-(?:of-type|child)\(\d++\)|:first-(?:of-type|child)"
_QUALIFIER = f"{_NAME}|{_ATTRIBUTE}|{_POSITION}"
_COMPOUND = rf"(?:html|body|:scope|(?!(?i:html|body|wbr)\b)[a-zA-Z][\w-]*+(?:{_QUALIFIER})*+)"
_LOOKS_BACK = re.compile(rf"{_COMPOUND}(?:(?: > | |, ){_COMPOUND})*+")

_PARTS = re.compile(rf"{_QUALIFIER}|:scope|(?P<tag>[\w-]++)|,")
_SPELLED_OUT = re.compile(r'[.#]([-\w]++)|\[[\w-]++[\^$*~]?="(.*)"\]')
_WORD = re.compile(r"[-\w]++", re.ASCII)
_IMPLIED = frozenset({"html", "head", "body", "tbody", "tr", "colgroup", "p", "br", "img"})
"""The parser may make these without their start tag: `</p>` makes a `p`, and `<image>` an `img`."""


class Requirement(NamedTuple):
    css: str
    """One part of a selector. A match, or one of its ancestors, must match it."""
    word: str = ""
    """ASCII that an attribute of such an element holds. With none, the part is a tag."""


@lru_cache(maxsize=4096)
def looks_back(css: str) -> bool:
    """Whether it looks only at an element, its ancestors and their earlier siblings.

    It must also name each tag, ask nothing of `html` and `body`, and not match a `wbr`, which ends a prefix.
    """
    return _LOOKS_BACK.fullmatch(css) is not None


@lru_cache(maxsize=4096)
def requirements(css: str) -> list[Requirement]:
    """The classes, ids and attribute values that a selector asks for, or else its tags; the longest first."""
    names, tags = [], []
    for part in _PARTS.finditer(css):
        if part[0] == ",":
            return []
        if name := _SPELLED_OUT.fullmatch(part[0]):
            names += [Requirement(part[0], word) for word in _WORD.findall(name[1] or name[2])]
        elif (tag := part["tag"]) and tag.isascii() and tag.lower() not in _IMPLIED:
            tags.append(Requirement(tag))
    return sorted(names or tags, key=lambda each: -len(each.word or each.css))
