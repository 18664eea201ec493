"""Pages that hold no content until their scripts run."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from unrender.errors import PageError
from unrender.page import Page
from unrender.page.data import Trail, data_of, is_script, leaves_of, looks_like_data, plain_keys
from unrender.page.scripts import data_in
from unrender.page.text import UNSEEN, text_of
from unrender.page.tree import Element

_SCRIPT = 'script:not([type*="json"])'
_MOUNTS = "#app, #root, #__next, #__nuxt, #main, #content, app-root, main"
_WAITING = re.compile(r"\W*(?:(?:now )?loading|please wait|読み?込み?中(?:です)?|ロード中)?\W*", re.IGNORECASE)
_JSON_LD = 'script[type*="ld+json"]'
_WORDED = re.compile(r"\w \w|^[A-Z][a-z]++$|[^\W\x00-\xff]")
_LEAST_CONTENT = 2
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


def needs_rendering(page: Page) -> bool:
    """Whether the page is a shell that has not brought its content along as data."""
    if not is_shell(page):
        return False
    data = [data_of(script) for script in page.tree.select("script") if is_script(script)]
    data += (data_in(text) for mount in page.tree.select(_MOUNTS) for text in _data_attributes(mount))
    worded = (text for each in data for trail, text in leaves_of(each) if _is_content(trail, text))
    return len(list(islice(worded, _LEAST_CONTENT))) < _LEAST_CONTENT and page.tree.select_one(_JSON_LD) is None


def _data_attributes(element: Element) -> Iterator[str]:
    return filter(looks_like_data, (element.attr(name) or "" for name in element.attrs))


def _is_content(trail: Trail, text: str) -> bool:
    """Settings are mostly codes and addresses. Content has words, and stands in objects."""
    return isinstance(trail[-1].step, str) and len(plain_keys(trail)) > 1 and _WORDED.search(text) is not None


def refuse_shells(pages: Iterable[Page], *, despite_data: bool = False) -> None:
    """Raise if all the pages need rendering. `despite_data` is for when theirs has turned out to hold nothing."""
    page = None
    for page in pages:
        if not (is_shell if despite_data else needs_rendering)(page):
            return
    if page:
        raise PageError(shell_message(page))


def shell_message(page: Page) -> str:
    return (
        f"{page.name}: the page is an empty shell that JavaScript fills in; "
        "fetch it with `unrender crawl URL --render` (in Python, `render=True`)"
    )
