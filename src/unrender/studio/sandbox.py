"""A scraped page made fit to look at.

The browser enforces `policy`, which alone stops scripts and loading. The markup is cleaned as well, for what no policy
covers: hints to connect or look up a name ahead of time, and links, which browsers warm up under the pointer.
"""

import os
import re
from collections.abc import Iterable
from copy import copy
from pathlib import Path
from urllib.parse import quote, unquote

from unrender.page import Page
from unrender.page.images import real_address
from unrender.page.tree import Element
from unrender.studio.places import numbered
from unrender.template.reading.reader import Reader

# The types are listed here since the system's own table differs from one machine to the next.
ASSETS = {
    ".css": "text/css",
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
    **{f".{kind}": f"image/{kind}" for kind in ("avif", "bmp", "gif", "jpeg", "png", "webp")},
    **{f".{kind}": f"font/{kind}" for kind in ("otf", "ttf", "woff", "woff2")},
}
_REMOVED = "script, meta, base, template, iframe, frame, frameset, object, embed, noembed, noframes, animate, set"
_RAW_TEXT = ("style", "xmp", "plaintext", "title", "textarea")
_ADDRESSES = ("href", "xlink:href", "src", "srcset", "imagesrcset", "action", "formaction", "ping", "attributionsrc")
# A name can hide a method of the document from our script, and what is disabled or inert takes no click.
_DROPPED = ("on", "data-u-", "autofocus", "name", "disabled", "inert")
_MISSING = "data-u-missing"
"""Marks a picture or a style sheet that was not saved with the page."""
_NO_PICTURE = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='24' height='24' style='background:%238883'/%3E"
)


def policy(assets: str) -> str:
    """The Content-Security-Policy of a page whose saved files are served below the address `assets`."""
    return (
        f"sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline' {assets}; img-src data: {assets};"
        f" font-src data: {assets}; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
    )


class Folder:
    """Where a page's style sheets, images and fonts may lie: in the given folder that holds it, or else beside it."""

    def __init__(self, page: Page, places: Iterable[str]) -> None:
        self.root: Path | None = None
        self.inner = ""
        """The way from the root to the page, as the middle of an address."""
        if os.path.isfile(page.name):  # noqa: PTH113
            beside = Path(page.name).parent.resolve()
            given = (Path(place).resolve() for place in places if os.path.isdir(place))  # noqa: PTH112
            self.root = next(filter(beside.is_relative_to, given), beside)
            self.inner = "".join(f"{quote(os.fsencode(part))}/" for part in beside.relative_to(self.root).parts)

    def asset(self, inner: str) -> Path | None:
        if self.root is None or "\\" in inner or inner.startswith("/"):  # on Windows, these could name another machine
            return None
        try:
            path = (self.root / inner).resolve()
            return path if path.is_relative_to(self.root) and path.suffix.lower() in ASSETS and path.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None


def shown(page: Page, folder: Folder, root: str) -> str:
    """The page's HTML, each element with its number and any link or image address. `root` is the folder's address."""
    reader = Reader(copy(page))  # a copy has a tree of its own
    tree = reader.tree
    reader.base  # noqa: B018  (read while <base> is still there)

    def saved(address: str) -> str:
        inner = re.split("[?#]", address)[0]
        inner = inner[1:] if inner.startswith("/") else folder.inner + inner
        return root + inner if folder.asset(unquote(inner)) else ""

    for number, element in numbered(tree).items():
        is_image = element.tag == "img" or (element.tag == "input" and "src" in element.attrs)
        picture = (real_address(element) or element.attr("src") or "").strip() if is_image else ""
        address = {name: (element.attr(name) or "").strip() for name in _ADDRESSES if name in element.attrs}
        for name in [*address, *(name for name in element.attrs if name.startswith(_DROPPED))]:
            del element.attrs[name]
        element.attrs["data-u-number"] = str(number)
        if element.tag in ("a", "area") and "href" in address:
            element.attrs["href"] = "#"
            element.attrs["draggable"] = "false"  # so that a part of its text can be selected
            element.attrs["data-u-link"] = reader.absolute(address["href"])
        elif is_image:
            source = picture if picture.startswith("data:") else saved(picture) or saved(address.get("src", ""))
            element.attrs["src"] = source or _NO_PICTURE
            if not source:
                element.attrs[_MISSING] = ""
            if picture:
                element.attrs["data-u-image"] = reader.absolute(picture)
        elif element.tag == "link":
            _link_style_sheet(element, saved(address.get("href", "")))
    tree.remove(_REMOVED)
    # Text that is written out unescaped must not be read as markup where the browser's tree comes out differently.
    for element in tree.select(", ".join(_RAW_TEXT)):
        element.set_text(element.text.replace("<", "\\3c " if element.tag == "style" else "‹"))
    for comment in [node for node in tree.descendants if type(node).__name__ in ("Comment", "ProcessingInstruction")]:
        comment.decompose()
    return tree.html


def _link_style_sheet(link: Element, saved: str) -> None:
    """Only a style sheet stays linked, and only if it was saved with the page."""
    relations = (link.attr("rel") or "").lower().split()
    link.attrs["rel"] = ""
    if "stylesheet" not in relations or "alternate" in relations:
        return
    if saved:
        link.attrs["rel"], link.attrs["href"] = "stylesheet", saved
    else:
        link.attrs[_MISSING] = ""
