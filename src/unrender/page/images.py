"""The address of an image that is loaded late, or that comes in several sizes."""

import re

from unrender.page.tree import Element

LAZY_SOURCES = (
    *("data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-lazy-load", "data-echo"),
    *("data-original-src", "data-actualsrc", "data-delayed-url", "data-img", "data-image", "data-url", "lazy-src"),
)
"""Where scripts that load images late keep the address, the commonest first."""
SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")

_LAZY = frozenset((*LAZY_SOURCES, *SOURCE_SETS[:2]))
_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,|\s++([0-9]++(?:\.[0-9]++)?)[wx])?")

_is_address = re.compile(r"(?!data:)[^{]*?[./]").match


def real_address(image: Element) -> str:
    """Until it is scrolled to, a lazy image has a placeholder as its `src`."""
    source = image.attr("src") or ""
    is_inline = source.startswith("data:")
    if source and not is_inline and _LAZY.isdisjoint(image.attrs):
        return source
    lazy = [image.attr(name) or "" for name in LAZY_SOURCES]
    sets = [largest_in(image.attr(name) or "") for name in SOURCE_SETS]
    return next(filter(_is_address, (*lazy, *sets[:2], source, sets[2])), "" if is_inline else source)


def largest_in(source_set: str) -> str:
    """The address of the widest or densest image in a `srcset`."""
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(source_set.strip(" ,\t\n"))
    return max(candidates, key=lambda each: float(each[1] or 1), default=("", ""))[0]
