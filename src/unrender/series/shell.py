"""Pages that hold no content until their scripts run."""

import re
from collections.abc import Iterable

from unrender.errors import PageError
from unrender.page import Page
from unrender.page.text import UNSEEN, text_of

_SCRIPT = 'script:not([type*="json"])'
_MOUNTS = "#app, #root, #__next, #__nuxt, #main, #content, app-root, main"
_WAITING = re.compile(r"\W*(?:(?:now )?loading|please wait|読み?込み?中(?:です)?|ロード中)?\W*", re.IGNORECASE)
_FRAME_CHARACTERS = 300
_UNSEEN = UNSEEN | {"noscript"}


def is_shell(page: Page) -> bool:
    """Whether the page has a script and is blank, or is a little frame around a blank mount point."""
    body = page.tree.select_one("body")
    if body is None or page.tree.select_one(_SCRIPT) is None:
        return False
    return len(text_of(body, _UNSEEN)) < _FRAME_CHARACTERS and any(
        _WAITING.fullmatch(text_of(element, _UNSEEN)) and element.select_one("a[href], iframe[src]") is None
        for element in (body, *body.select(_MOUNTS))
    )


def refuse_shells(pages: Iterable[Page]) -> None:
    """Raise if there is nothing but shells, with no JSON-LD to read either."""
    page = None
    for page in pages:
        if not is_shell(page) or page.tree.select_one('script[type*="ld+json"]') is not None:
            return
    if page:
        raise PageError(shell_message(page))


def shell_message(page: Page) -> str:
    return (
        f"{page.name}: the page is an empty shell that JavaScript fills in; "
        "fetch it with `unrender crawl URL --render` (in Python, `render=True`)"
    )
