"""The address of an image that is loaded late, or that comes in several sizes."""

import re
from functools import lru_cache

from unrender.page.tree import Element

SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")

# Each script that loads images late has its own name for the attribute that keeps the address.
_LAZY = re.compile(
    r"(?!.*(?:set|sizes))(?:.*lazy.*|data-(?:(?:original-|actual)?src|original|echo|delayed-url|img|image|url))"
)
_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,|\s++([0-9]++(?:\.[0-9]++)?)[wx])?")

_is_address = re.compile(r"(?!data:)[^{]*?[./]").match


@lru_cache(maxsize=1024)
def _is_lazy(attribute: str) -> bool:
    return attribute in SOURCE_SETS[:2] or _LAZY.fullmatch(attribute) is not None


def is_source(attribute: str) -> bool:
    return attribute == "src" or _LAZY.fullmatch(attribute) is not None


def real_address(image: Element) -> str:
    """Until it is scrolled to, a lazy image has a placeholder as its `src`."""
    source = image.attr("src") or ""
    is_inline = source.startswith("data:")
    if source and not is_inline and not any(map(_is_lazy, image.attrs)):
        return source
    names = sorted(filter(_LAZY.fullmatch, image.attrs), key=lambda name: not name.endswith("src"))
    sets = [largest_in(image.attr(name) or "") for name in SOURCE_SETS]
    addresses = (*(image.attr(name) or "" for name in names), *sets[:2], source, sets[2])
    return next(filter(_is_address, addresses), "" if is_inline else source)


def largest_in(source_set: str) -> str:
    """The address of the widest or densest image in a `srcset`."""
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(source_set.strip(" ,\t\n"))
    return max(candidates, key=lambda each: float(each[1] or 1), default=("", ""))[0]
