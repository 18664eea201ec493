"""One page: its bytes, its address and its tree."""

import codecs
import os
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from frostwork.encoding import detect_encoding
from w3lib.encoding import html_to_unicode, http_content_type_encoding

from unrender.errors import PageError
from unrender.page.tree import Document, parse

MAX_PAGE_BYTES = 64 * 2**20
_SNIFFED = 512


class Response(Protocol):
    """A Scrapy, httpx or requests response."""

    @property
    def url(self) -> Any: ...
    @property
    def headers(self) -> Any: ...


PageLike: TypeAlias = "bytes | str | os.PathLike[str] | Page | Response"


def charset_of(data: bytes, content_type: str | None = None) -> str:
    """The encoding as a browser finds it, except that UTF-8 outranks a declaration: re-saved pages keep stale ones."""
    charset = detect_encoding(data, content_type and http_content_type_encoding(content_type))
    return "UTF-8" if charset == "UTF-8" or _is_utf8(data) else charset


def decode(data: bytes, content_type: str | None = None) -> str:
    return html_to_unicode(f"text/html; charset={charset_of(data, content_type)}", data)[1]


def _is_utf8(data: bytes) -> bool:
    try:
        return b"\x1b" not in data if data.isascii() else bool(codecs.utf_8_decode(data))  # ISO-2022-JP is ASCII
    except UnicodeDecodeError:
        return False


class Page:
    """HTML with what is known of its origin.

    `url` makes links absolute, `name` stands in messages and under `_page`, and `content_type` is the
    HTTP header that may name the encoding.
    """

    def __init__(
        self,
        html: bytes | str,
        *,
        url: str | None = None,
        name: str | None = None,
        content_type: str | None = None,
    ) -> None:
        self.html = html
        self.url = url
        self.name = name or url or "<page>"
        self.content_type = content_type

    @staticmethod
    def of(source: PageLike) -> "Page":
        if isinstance(source, bytes | str):
            return Page(source)
        if isinstance(source, Page):
            return source
        if isinstance(source, os.PathLike):
            try:
                with Path(source).open("rb") as file:
                    size = os.fstat(file.fileno()).st_size or MAX_PAGE_BYTES  # a pipe has no size
                    return Page(file.read(min(size, MAX_PAGE_BYTES) + 1), name=os.fspath(source))
            except OSError as error:
                raise PageError(f"{os.fspath(source)}: {error.strerror}") from error
        body = getattr(source, "body", getattr(source, "content", None))
        if not isinstance(body, bytes):
            raise PageError(f"a page is HTML, a Path or an HTTP response, not {type(source).__name__}")
        header = source.headers.get("Content-Type")
        content_type = header.decode("latin-1") if isinstance(header, bytes) else header
        return Page(body, url=str(source.url), content_type=content_type)

    @cached_property
    def tree(self) -> Document:
        if len(self.html) > MAX_PAGE_BYTES:
            raise PageError(f"{self.name}: the page is over the limit of {MAX_PAGE_BYTES >> 20} MB")
        charset = None if isinstance(self.html, str) else charset_of(self.html, self.content_type)
        head = self.html[:_SNIFFED].encode(errors="replace") if isinstance(self.html, str) else self.html[:_SNIFFED]
        if head.startswith(b"%PDF-") or (head.count(0) > 2 and not (charset or "").startswith("UTF-16")):
            raise PageError(f"{self.name}: this is a binary file, not an HTML page")
        if not head.removeprefix(codecs.BOM_UTF8).strip() and not self.html[_SNIFFED:].strip():
            raise PageError(f"{self.name}: the page is empty")
        return parse(self.html, encoding=charset, positions=False, allow_declarative_shadow_roots=False)

    @cached_property
    def base(self) -> str:
        """What relative links start from; empty where neither the address nor a <base> is known."""
        return self.tree.base_url(self.url or "")

    def __reduce__(self) -> tuple[Any, ...]:
        origin = {"url": self.url, "name": self.name, "content_type": self.content_type}
        return Page, (self.html,), origin  # the tree is cheaper to parse again than to send

    def __repr__(self) -> str:
        return f"Page({self.name!r})"
