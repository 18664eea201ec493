"""What the user asks of a crawl, and what the crawl tells the user."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from unrender.crawler import DELAY, DEPTH, MAX_LIST_PAGES, MAX_PAGES, TIMEOUT
from unrender.crawler.addresses import action_of, within_site
from unrender.errors import CrawlError


class Visit(NamedTuple):
    """What became of one address. `note` is the reason for "skipped" and "failed"."""

    url: str
    outcome: Literal["wanted", "other", "skipped", "failed"]
    note: str = ""
    remaining: int = 0
    """About how many pages are still to be asked for."""


@dataclass(frozen=True)
class Options:
    depth: int = DEPTH
    max_pages: int | None = None
    delay: float = DELAY
    timeout: float = TIMEOUT
    headers: Mapping[str, str] | None = None
    archive: str | os.PathLike[str] | None = None
    render: bool = False
    listed: bool | None = None
    include: str | Sequence[str] = ()
    exclude: str | Sequence[str] = ()
    progress: Callable[[Visit], object] = lambda _: None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.depth < 0 or (self.max_pages is not None and self.max_pages < 1):
            raise CrawlError("a crawl needs a depth of 0 or more, and at least one page")

    @property
    def search_limit(self) -> int:
        return self.max_pages or MAX_PAGES

    @property
    def list_limit(self) -> int:
        return self.max_pages or MAX_LIST_PAGES

    def scope(self) -> dict[str, Any]:
        """The options that settle which pages are in the result, as JSON."""
        patterns = {"include": list(_patterns(self.include)), "exclude": list(_patterns(self.exclude))}
        return {"max_pages": self.max_pages, "listed": self.listed, **patterns}

    def wants(self, url: str) -> bool:
        """Whether the page may be in the result."""
        is_included = not self.include or any(_matches(pattern, url) for pattern in _patterns(self.include))
        return is_included and not self.excludes(url)

    def excludes(self, url: str) -> bool:
        return any(_matches(pattern, url) for pattern in _patterns(self.exclude))

    def risk(self, url: str) -> str:
        """Why the address is not to be asked for, if it may act and no pattern to include names that action."""
        action = action_of(url)
        if not action or any(action in pattern and _matches(pattern, url) for pattern in _patterns(self.include)):
            return ""
        return f'{url}: asking for it may act; if it does not, name "{action}" in a pattern of --include'


def _patterns(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _matches(pattern: str, url: str) -> bool:
    """A pattern may stand anywhere in the path and query. As in robots.txt, * is any text and a last $ is the end."""
    literal = pattern.replace("[", "[[]").replace("?", "[?]")
    glob = "*" + (literal.removesuffix("$") if pattern.endswith("$") else literal + "*")
    text = url if pattern.startswith(("http://", "https://")) else within_site(url)
    return fnmatchcase(text, glob) or fnmatchcase(unquote(text), glob)
