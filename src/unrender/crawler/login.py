"""Telling a login form from the page that was asked for."""

import re
from urllib.parse import urlsplit

from unrender.crawler.errors import RefusedError
from unrender.page import Page
from unrender.page.text import UNSEEN, text_of

WAY_IN = 'log in with a browser, and pass its cookies with -H "Cookie: ..." (in Python, `headers=`)'

_LOGIN = re.compile(
    r"(?<![a-z])(?:(?:log|sign)[-_ ]?(?:in|on)|o?auth(?:orize)?|sso)(?![a-z])|ログイン|サインイン", re.I
)
_FRAME = "nav, aside, footer, body > header"
_NO_CONTENT = UNSEEN | {"a", "aside", "footer", "form", "header", "nav"}
_FEW_CHARACTERS = 40


def names_login(url: str) -> bool:
    return bool(_LOGIN.search(urlsplit(url)._replace(scheme="", query="").geturl()))


def is_login_form(page: Page) -> bool:
    """Whether the page is there for logging in. Many a page of content has a box for it too."""
    body = page.tree.select_one("body")
    inputs = [each for each in page.tree.select("input") if each.closest(_FRAME) is None]
    is_called_so = names_login(page.url or "") or any(
        _LOGIN.search(each.text) for each in page.tree.select("title, h1")
    )
    if body is not None and any(each.matches("[type=password i]") for each in inputs):
        return is_called_so or len(text_of(body, _NO_CONTENT)) < _FEW_CHARACTERS
    # Some forms ask for the name first.
    return is_called_so and any(each.matches("[type=email i], [autocomplete~=username]") for each in inputs)


def login_error(url: str, form: str) -> RefusedError:
    return RefusedError(f"{url} redirects to a login form, {form.partition('?')[0]}; {WAY_IN}")
