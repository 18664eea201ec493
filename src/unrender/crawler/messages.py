"""One request, and one reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

MAX_BYTES = 16 * 2**20


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    purpose: Literal["page", "named", "file", "script"]
    """A page of the crawl, one that the user has named, a file for crawlers, or what a page's script asks for."""
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    content: bytes | None = None
    limit: int = MAX_BYTES
    """The body is read until it is longer than this."""


@dataclass(frozen=True, slots=True)
class Reply:
    url: str
    status: int
    content_type: str = ""
    location: str = ""
    body: bytes = b""
    headers: tuple[tuple[bytes, bytes], ...] = ()
    """All the reply's headers, for scripts. They are never archived, as they hold cookies."""
    cut_after: int = 0
    """How often a rendered page was asked for more items, if it has more still."""
    failure: str = ""
    """Why a rendered page may lack something: a request of its scripts failed."""

    def is_worth_asking_again(self, loads: int) -> bool:
        return bool(self.failure) or 0 < self.cut_after < loads

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].strip().lower() or "text/html"

    @property
    def is_html(self) -> bool:
        return self.media_type in {"text/html", "application/xhtml+xml"}

    @property
    def is_json(self) -> bool:
        return self.media_type.endswith(("/json", "+json"))

    @property
    def is_redirect(self) -> bool:
        return self.status in {301, 302, 303, 307, 308} and bool(self.location)
