"""An HTTP body as it came over the wire, and the page in it."""

import re
import zlib
from typing import NamedTuple

from unrender.errors import PageError
from unrender.page import Page
from unrender.page.source import MAX_PAGE_BYTES

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
_OPENS_AS_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?A-Za-z]")
_ZLIB_HEADS = bytes(range(0x08, 0x79, 0x10))  # servers also send deflate without this wrapper
_CODINGS = ("gzip", "deflate", "br", "zstd")


class Payload(NamedTuple):
    body: bytes
    headers: dict[str, str]
    """The headers' values, by their names in lower case."""
    is_cut: bool

    def page(self, url: str) -> Page:
        """Raises `PageError` if only a part of the page is here, since that would give a part of a value."""
        try:
            html = self.body if len(self.body) > MAX_PAGE_BYTES else self._unpacked()
        except EOFError as error:
            raise PageError(f"{url}: the archive holds only a part of this page ({error}); fetch it again") from error
        return Page(html, url=url, content_type=self.headers["content-type"] or None)

    def _unpacked(self) -> bytes:
        if self.is_cut:
            raise EOFError("its record is truncated, or goes on in another file")
        named = f"{self.headers.get('content-encoding', '')},{self.headers.get('transfer-encoding', '')}"
        codings = [name.strip().removeprefix("x-") for name in named.lower().split(",")]
        packings = [name for name in codings if name in _CODINGS]
        # Some crawlers store the body unpacked, and leave the headers as they were.
        if packings and _OPENS_AS_MARKUP.match(self.body):
            return self.body
        body, length = self.body, self.headers.get("content-length", "").strip()
        if "chunked" in codings:
            body = _without_chunks(body) if _CHUNK_SIZE.match(body) else body
        elif length.isdecimal() and len(body) < float(length):
            raise EOFError(f"{len(body):,} of {length} bytes")
        return _decompressed(body, packings) if packings and not _OPENS_AS_MARKUP.match(body) else body


def _without_chunks(body: bytes) -> bytes:
    """warcio's reader knows only "chunked" in lower case, and takes trailers for damage."""
    chunks: list[bytes] = []
    at = 0
    while header := _CHUNK_SIZE.match(body, at):
        if (size := int(header[1], 16)) == 0:
            return b"".join(chunks)
        at = min(header.end() + size, len(body))
        chunks.append(body[header.end() : at])
    raise EOFError("its last chunk is missing")


def _decompressed(body: bytes, codings: list[str]) -> bytes:
    import brotli
    import httpx2

    response = httpx2.Response(200, headers={"Content-Encoding": ", ".join(codings)}, stream=httpx2.ByteStream(body))
    html = bytearray()
    try:
        for part in response.iter_bytes():  # a megabyte at most at a time
            html += part
            if len(html) > MAX_PAGE_BYTES:
                return bytes(html)
        # httpx2 does not notice when a stream in one of these lacks its end.
        if codings == ["br"]:
            brotli.decompress(body)
        elif codings == ["deflate"]:
            zlib.decompress(body, zlib.MAX_WBITS if body[:1] in _ZLIB_HEADS else -zlib.MAX_WBITS)
    except (httpx2.DecodingError, brotli.error, zlib.error) as error:
        raise EOFError(f"{', '.join(codings)}: {error}") from error
    return bytes(html)
