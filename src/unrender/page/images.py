"""The address of an image that is loaded late, or that comes in several sizes."""

import re
from functools import lru_cache

from unrender.page.tree import Element

_LAZY_SETS = ("data-srcset", "data-lazy-srcset")
SOURCE_SETS = (*_LAZY_SETS, "srcset")

# Each script that loads images late has its own name for the attribute that keeps the address.
_LAZY = re.compile(
    r"(?!.*(?:set|sizes|fallback|placeholder|error))"
    r"(?:.*lazy.*|data-(?:(?:original-|actual)?src|original|echo|delayed-url))"
)
_VAGUE = ("data-img", "data-image", "data-url", "data-normal")
"""Beside a real `src`, these are as often a link or a zoomed image."""
_PLACEHOLDER = re.compile(r"(?i)blank|spacer|placeholder|loading|lazy|pixel|1x1|transparent|dummy|\.(?:gif|svg)$")
_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,|\s++([0-9]++(?:\.[0-9]++)?)[wx])?")

_is_address = re.compile(r"(?!data:)[^{]*?[./]").match


@lru_cache(maxsize=1024)
def _may_be_lazy(*attributes: str) -> bool:
    return any(name in (*_LAZY_SETS, *_VAGUE) or _LAZY.fullmatch(name) for name in attributes)


def is_source(attribute: str) -> bool:
    return attribute in ("src", *_VAGUE) or _LAZY.fullmatch(attribute) is not None


def real_address(image: Element) -> str:
    """Until it is scrolled to, a lazy image has a placeholder as its `src`."""
    source = image.attr("src") or ""
    is_inline = source.startswith("data:")
    if source and not is_inline and not _may_be_lazy(*image.attrs):
        return source
    names = sorted(filter(_LAZY.fullmatch, image.attrs), key=lambda name: not name.endswith("src"))
    if not source or is_inline or _PLACEHOLDER.search(source) or "lazy" in (image.attr("class") or ""):
        names += _VAGUE
    addresses = [image.attr(name) or "" for name in names]
    addresses += [largest_in(image.attr(name) or "") for name in _LAZY_SETS]
    addresses += [source, largest_in(image.attr("srcset") or "")]
    return next(filter(_is_address, addresses), "" if is_inline else source)


def largest_in(source_set: str) -> str:
    """The address of the widest or densest image in a `srcset`."""
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(source_set.strip(" ,\t\n"))
    return max(candidates, key=lambda each: float(each[1] or 1), default=("", ""))[0]
