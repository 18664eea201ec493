"""The HTML in pages that were saved as MHTML or XHTML."""

import re
from html import escape
from typing import NamedTuple

_MIME_HEADERS = re.compile(
    rb"(?i)(?:\xef\xbb\xbf)?\s*+(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?(?:mime-version:|content-type: *multipart/)"
)
_VOID = "area|base|basefont|br|col|embed|frame|hr|img|input|link|meta|param|source|track|wbr"
_ATTRIBUTES = r"""(?:[^<>"'/]++|/(?!>)|"[^"<]*+"|'[^'<]*+')*+"""
_XML_SYNTAX = re.compile(
    rf"<(?:(?=[^<]*/>)(?!(?:{_VOID})[\s/])(?P<tag>[A-Za-z][\w:.-]*+)(?P<attributes>{_ATTRIBUTES})/>"
    r"|!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)"
    # Comments, scripts and styles are matched to be left alone.
    r"|!--(?:[^-]++|-(?!->))*+|(?P<raw>script|style)\b(?:[^<]++|<(?!/(?P=raw)))*+)",
    re.DOTALL,
)


class MimePart(NamedTuple):
    html: bytes
    url: str | None
    content_type: str | None
    is_cut: bool


def is_mhtml(head: bytes) -> bool:
    return _MIME_HEADERS.match(head) is not None


def main_part(mhtml: bytes) -> MimePart | None:
    """The page among its frames and pictures: the part that the header names, or else the first."""
    from email import errors, message_from_bytes

    message = message_from_bytes(mhtml.removeprefix(b"\xef\xbb\xbf").lstrip())
    parts = list(message.walk())
    lacks_end = any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in message.defects)
    pages = [part for part in parts if "html" in part.get_content_subtype()]
    named = [part for part in pages if part["Content-ID"] and part["Content-ID"] == message.get_param("start")]
    for part in named or pages:
        html, url = part.get_payload(decode=True), "".join(str(part.get("Content-Location", "")).split())
        if isinstance(html, bytes):
            address = url if url.startswith(("http://", "https://")) else None
            return MimePart(html, address, str(part["Content-Type"]), is_cut=lacks_end and part is parts[-1])
    return None


def as_html(xhtml: str) -> str:
    """XHTML without what HTML reads otherwise: `<script/>` would swallow the page, and CDATA would be a comment."""

    def rewritten(found: re.Match[str]) -> str:
        if found["tag"]:
            return f"<{found['tag']}{found['attributes']}></{found['tag']}>"
        return found[0] if found["text"] is None else escape(found["text"])

    return _XML_SYNTAX.sub(rewritten, xhtml)
