"""One page: its bytes, its address and its tree."""

import os
import re
from codecs import BOM_UTF8
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeGuard

from frostwork.encoding import detect_encoding
from stringzilla import find
from w3lib.encoding import http_content_type_encoding

from unrender.errors import PageError
from unrender.page.data import json_script
from unrender.page.encoding import Decoded, decode, encoding_named, is_plain_utf8, known_encoding
from unrender.page.folded import unfold
from unrender.page.saves import as_html, is_mhtml, main_part
from unrender.page.tree import Document, parse_page

MAX_PAGE_BYTES = 64 * 2**20
SNIFFED = 512
"""How much of its start shows what kind of file a page is."""
_MIME_HEAD = 8192
_JSON = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+[\[{"\]])')
_XML_ONLY = frozenset({"non-void-html-element-start-tag-with-trailing-solidus", "cdata-in-html-content"})
"""The parse errors of HTML that show XML's syntax."""


class Response(Protocol):
    """A Scrapy, httpx or requests response."""

    @property
    def url(self) -> Any: ...
    @property
    def headers(self) -> Any: ...


PageLike: TypeAlias = "bytes | str | os.PathLike[str] | Page | Response"


class Page:
    """HTML, XHTML, MHTML or JSON, with what is known of its origin.

    `url` makes links absolute, `name` stands in messages and under `_page`, and `content_type` is the
    HTTP header that may name the encoding. `encoding` overrules it, and the page's own declaration.
    """

    def __init__(
        self,
        html: bytes | str,
        *,
        url: str | None = None,
        name: str | None = None,
        content_type: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self.html = html
        self.url = url
        self.name = name or url or "<page>"
        self.content_type = content_type
        self.encoding = encoding and encoding_named(encoding, PageError)
        self.usual_encoding = ""
        """The encoding of the page's series."""
        self.unfold = ""
        """CSS for the elements whose comments and templates count as markup."""
        if html[:1] not in ("<", b"<") and len(html) <= MAX_PAGE_BYTES and is_mhtml(_as_bytes(html[:_MIME_HEAD])):
            if (part := main_part(_as_bytes(html))) is None:
                raise PageError(f"{self.name}: this MIME file holds no HTML page")
            if part.is_cut:
                raise PageError(f"{self.name}: the file ends within its page; save it again")
            self.html, self.url, self.content_type = part.html, part.url or url, part.content_type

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
        encoding = _chosen_encoding(getattr(source, "encoding", None), body, content_type)
        return Page(body, url=str(source.url), content_type=content_type, encoding=encoding)

    def replace(self, **changes: str | None) -> "Page":
        """A copy, not yet parsed, with another `name`, `encoding`, `usual_encoding` or `unfold`."""
        copied = Page.__new__(Page)
        vars(copied).update(self.__getstate__(), **changes)
        return copied

    def in_series(self, encoding: str) -> "Page":
        """The page, to be read in the encoding of its series unless its bytes belie that."""
        if encoding == self.usual_encoding or not encoding or isinstance(self.html, str):
            return self
        return self.replace(usual_encoding=encoding)

    def unfolded(self, css: str) -> "Page":
        return self if css == self.unfold else self.replace(unfold=css)

    def decoded(self) -> Decoded:
        if isinstance(self.html, str):
            return Decoded(self.html, "UTF-8")
        return decode(self.html, self.content_type, given=self.encoding, usual=self.usual_encoding)

    def markup(self) -> str:
        """The page as HTML that any parser reads as this one does."""
        text = self.decoded().text
        return as_html(text) if self._is_xhtml(text[:SNIFFED]) else text

    def _is_xhtml(self, head: str) -> bool:
        if self.content_type:
            return "xml" in self.content_type.partition(";")[0].lower()
        return head.lstrip().startswith("<?xml") or self.name.lower().removesuffix(".gz").endswith((".xhtml", ".xht"))

    @cached_property
    def doubt(self) -> str:
        """Why the page's text may be garbled, if it may."""
        return self.decoded().doubt

    @cached_property
    def text(self) -> str:
        if len(self.html) > MAX_PAGE_BYTES:
            raise PageError(f"{self.name}: the page is over the limit of {MAX_PAGE_BYTES >> 20} MB")
        decoded = self.decoded()
        self.doubt = decoded.doubt
        return decoded.text

    def is_plain_utf8(self) -> bool:
        """Whether the text is just the bytes, read as UTF-8. A yes takes a tenth of the decoding, a no far longer."""
        is_open = self.encoding in (None, "UTF-8") and len(self.html) <= MAX_PAGE_BYTES
        return is_open and isinstance(self.html, bytes) and is_plain_utf8(self.html)

    def split(self, tag: str, *, is_utf8: bool) -> tuple[str, str | memoryview] | None:
        """The text before a tag, and the rest. None unless the page has the tag, and is parsed as it stands.

        Of a page that `is_utf8`, the rest is never decoded.
        """
        rest: str | memoryview
        if is_utf8 and isinstance(self.html, bytes):
            if (at := find(self.html, tag)) < 0:
                return None
            data = memoryview(self.html)
            start = len(BOM_UTF8) if self.html.startswith(BOM_UTF8) else 0
            markup, rest, self.doubt = str(data[start:at], "utf-8"), data[at:], ""
        else:
            if (at := self.text.find(tag)) < 0:
                return None
            markup, rest = self.text[:at], self.text[at:]
        head = markup[:SNIFFED]
        if len(head) < SNIFFED or _is_binary(head) or _JSON.match(markup) or self._is_xhtml(head):
            return None
        return markup, rest

    @property
    def is_parsed(self) -> bool:
        return "tree" in vars(self)

    def parsed(self) -> "Page":
        """The page, once it is known to be readable. Raises `PageError` if it is empty, binary or too large."""
        self.tree  # noqa: B018
        return self

    @cached_property
    def tree(self) -> Document:
        text = self.text
        head = text[:SNIFFED]
        if _is_binary(head):
            raise PageError(f"{self.name}: this is a binary file, not an HTML page")
        if not head.strip() and not text.strip():
            raise PageError(f"{self.name}: the page is empty")
        if _is_json(text):  # an answer of an API is a page of one script
            return parse_page(json_script(text))
        tree = parse_page(text)
        # A page that only its namespace calls XHTML is HTML to a browser, unless that leaves nothing of it.
        is_xhtml = self._is_xhtml(head) or ("/1999/xhtml" in head and tree.select_one("body > *") is None)
        if is_xhtml and not _XML_ONLY.isdisjoint([error.code for error in tree.errors]):
            tree = parse_page(as_html(text))
        if self.unfold:
            unfold(tree, self.unfold)
        return tree

    @cached_property
    def base(self) -> str:
        """What relative links start from; empty where neither the address nor a <base> is known."""
        return self.tree.base_url(self.url or "")

    def __getstate__(self) -> dict[str, Any]:
        kept = ("html", "url", "name", "content_type", "encoding", "usual_encoding", "unfold")
        return {name: getattr(self, name) for name in kept}  # the tree is cheaper to parse again than to send

    def __repr__(self) -> str:
        return f"Page({self.name!r})"


def is_place(given: object) -> "TypeGuard[str | os.PathLike[str]]":
    """Whether it says where pages are. A `str` does, unless it is HTML or JSON."""
    if isinstance(given, str):
        return bool(given.strip()) and "<" not in given and not _is_json(given)
    return isinstance(given, os.PathLike)


def _is_binary(head: str) -> bool:
    return head.startswith("%PDF-") or ("\0" in head and head.count("\0") > 2)


def _is_json(text: str) -> bool:
    return _JSON.match(text) is not None and text.rstrip().endswith(("}", "]"))


def _as_bytes(html: bytes | str) -> bytes:
    return html.encode(errors="replace") if isinstance(html, str) else html


def _chosen_encoding(label: object, body: bytes, content_type: str | None) -> str | None:
    """A response's `.encoding` if its user set it. Else it is only what the client found or falls back on."""
    declared = content_type and http_content_type_encoding(content_type)
    if not isinstance(label, str) or (label == "ISO-8859-1" and not declared):  # the fallback of requests
        return None
    encoding = known_encoding(label)
    return None if encoding in ("UTF-8", detect_encoding(body, declared)) else encoding
