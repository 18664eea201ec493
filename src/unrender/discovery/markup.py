"""What ids, classes and tags say in words."""

import re
from functools import lru_cache

from unrender.page.text import HEADINGS

PRICE = re.compile(r"[$€£¥￥]\s?\d[\d.,]*+|(?<![\d.,])\d[\d.,]*+\s?[€円]")
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_WORDED = re.compile(r"(?:[A-Z]?[a-z]{2,}+[-_]*+)++\d{0,2}")  # by a person, not by a build tool
_MEANINGS = {"a": "name", "time": "date", "address": "address", "dd": "description", "cite": "source"}
_SHORT = {"desc": "description", "ttl": "title", "headline": "title", "addr": "address", "tel": "phone", "img": "image"}
_THINGS = frozenset(
    """abstract address age area artist author availability body brand byline caption category city code color company
    condition count country cuisine date deadline description director discount duration email employer excerpt fee
    genre grade hours image ingredients instructions isbn language lead level location maker manufacturer model name
    number overview phone position price published publisher rank rating salary score seller shipping shop sku source
    status stock subtitle summary synopsis tag tagline tags team time title updated venue version weight year
    yield""".split()  # noqa: SIM905
)
_LAYOUT = frozenset(
    """active align auto base big block bold bottom box btn center clear clearfix col column common container content
    data div even first flex font full grid icon inline inner item large last left link main medium more normal odd
    outer right row section size small span style text top txt value wrap wrapper""".split()  # noqa: SIM905
)


def words(mark: str) -> list[str]:
    """The words of a class or id: "mainNav_2" has "main" and "nav"."""
    return [word.lower() for word in _WORDS.findall(mark)]


def _telling(mark: str) -> list[str]:
    return [_SHORT.get(word, word) for word in words(mark) if word not in _LAYOUT and len(word) > 2]


@lru_cache(maxsize=8192)
def thing_named(marks: tuple[str, ...]) -> str:
    """The familiar thing that an id or a class names: "price" for "product-price_main"."""
    for mark in marks:
        if things := [word for word in _telling(mark)[-3:] if word in _THINGS]:
            return "_".join(_telling(mark)[-2:] if things == ["name"] else things[-2:])
    return ""


def markup_name(marks: tuple[str, ...]) -> str:
    """What an element's classes or id call it, without the words of layout; empty if they say nothing."""
    if thing := thing_named(marks):
        return thing
    for mark in sorted(marks, key=lambda mark: mark[0] != "."):
        found = _telling(mark)
        if found and _WORDED.fullmatch(mark[1:]) and all(set(word) & set("aeiou") for word in found):
            return "_".join(found[-2:])
    return ""


def tag_name(tag: str, around: str = "") -> str:
    """What a tag says of its text, unless the markup around it has said more."""
    return "title" if tag in HEADINGS and around not in _THINGS else around or _MEANINGS.get(tag, "")


_GENERATED = re.compile(
    r"\d{3}|\d[a-zA-Z]+\d|[a-z][A-Z]{2}|^(?=[A-Za-z]{5,7}$)(?:.+[A-Z].*[A-Z]|.+[A-Z].?$)|^(?:css|sc|jsx|svelte)-|__[\w-]{5}$(?<![a-z]{5})"
)


def is_generated(name: str) -> bool:
    return bool(_GENERATED.search(name))
