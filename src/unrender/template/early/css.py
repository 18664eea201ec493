"""What can be told of a selector without a page. Only the plain CSS that learning writes is understood."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

_NAME = r"[.#](?:[\w-]|\\[0-9a-fA-F]{1,6}+ ?+|\\[^\n])++"
_ATTRIBUTE = r'\[[\w-]++(?:[\^$*~]?="[^"\\]*+")?\]'
_POSITION = r":nth-of-type\(\d++\)|:first-of-type"
_WITHOUT = rf":not\((?:{_NAME}|{_ATTRIBUTE})\)"
_QUALIFIER = f"{_NAME}|{_ATTRIBUTE}|{_POSITION}|{_WITHOUT}"
_COMPOUND = rf"(?:html|body|:scope|(?!(?i:html|body|wbr)\b)[a-zA-Z][\w-]*+(?:{_QUALIFIER})*+)"
_LOOKS_BACK = re.compile(rf"{_COMPOUND}(?:(?: > | |, ){_COMPOUND})*+")
_LONE_NAME = re.compile(_NAME)

_PARTS = re.compile(rf"{_QUALIFIER}|:scope|(?P<tag>[\w-]++)|,")
_ASCII_NAME = re.compile(r'[.#]([-\w]++)|\[[\w-]++~?="([-\w]++)"\]', re.ASCII)
_SPELLED_OUT = re.compile(r'[.#]([-\w]++)|\[[\w-]++[\^$*~]?="(.*)"\]')
_WORD = re.compile(r"[-\w]++", re.ASCII)
_IMPLIED = frozenset({"html", "head", "body", "tbody", "tr", "colgroup", "p", "br", "img"})
"""The parser may make these without their start tag: `</p>` makes a `p`, and `<image>` an `img`."""


class Requirement(NamedTuple):
    """Something without which a selector has no match."""

    css: str
    """One part of the selector. A match, or one of its ancestors, must match it."""
    tag: str
    """The tag of that element, if the selector names it."""
    kind: Literal["name", "word", "tag"]
    """What `text` is in its start tag: a whole class, id or value ("name"), a "word" within one, or the "tag"."""
    text: str


@lru_cache(maxsize=4096)
def looks_back(css: str) -> bool:
    """Whether it looks only at an element, its ancestors and their earlier siblings of the same tag.

    It must also name each tag, ask nothing of `html` and `body`, and not match a `wbr`, which ends a prefix.
    """
    return _LOOKS_BACK.fullmatch(css) is not None


def is_lone_name(css: str) -> bool:
    """Whether it is one class or one id, and no more."""
    return _LONE_NAME.fullmatch(css) is not None


@lru_cache(maxsize=4096)
def requirements(css: str) -> list[Requirement]:
    """Of a selector that `looks_back`, or a lone class or id. The longest come first, as they are the rarest."""
    found = []
    tag = ""
    for part in _PARTS.finditer(css):
        if part[0] == ",":
            return []
        if part["tag"]:
            tag = part["tag"].lower()
            if tag.isascii() and tag not in _IMPLIED:
                found.append(Requirement(part[0], tag, "tag", tag))
        elif name := _ASCII_NAME.fullmatch(part[0]):
            found.append(Requirement(part[0], tag, "name", name[1] or name[2]))
        elif name := _SPELLED_OUT.fullmatch(part[0]):
            found += [Requirement(part[0], tag, "word", word) for word in _WORD.findall(name[1] or name[2])]
    return sorted(found, key=lambda each: (each.kind == "tag", -len(each.text)))
