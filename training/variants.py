"""The same site in other markup."""

import re
from copy import copy
from typing import Any
from zlib import crc32

from unrender.page import Page

_NAMES = re.compile(r"""(\s(?:class|id)=")([^"]*)""")
_TABLE_TAGS = re.compile(r"<(/?)(table|thead|tbody|tfoot|caption|tr|td|th)(?=[\s>])")


def renamed(html: str, salt: str = "") -> str:
    """Every class and id has a made-up name."""

    def rename(attribute: re.Match[str]) -> str:
        return attribute[1] + " ".join(f"x{crc32((salt + name).encode()):x}" for name in attribute[2].split())

    return _NAMES.sub(rename, html)


def without_tables(html: str) -> str:
    """Every part of a table is a div."""
    return _TABLE_TAGS.sub(r"<\1div", html)


VARIANTS = {"renamed": renamed, "divs": without_tables}


def variant_of(site: Any, name: str) -> Any:
    """With the empty name, the site itself."""
    if not name:
        return site
    changed = copy(site)
    changed.pages = {key: VARIANTS[name](Page(data).tree.serialize()).encode() for key, data in site.pages.items()}
    return changed
