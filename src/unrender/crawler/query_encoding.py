"""A browser writes a link's query in the encoding of the link's page."""

from functools import cache
from itertools import chain, product
from string import punctuation
from urllib.parse import quote

from frostwork.encoding import detect_encoding
from w3lib.encoding import http_content_type_encoding

from unrender.page import Page
from unrender.page.encoding import MULTIBYTE
from unrender.page.tree import decode_as_browsers_do

_HIGH_BYTES = range(0x80, 0x100)
_SECOND_BYTES = range(0x40, 0x100)
_SHIFT_JIS_COPIES = (0xED, 0xEE)  # rows that repeat later ones; the Encoding Standard reads but never writes them


def encoding_of(page: Page) -> str:
    """Plain ASCII reads alike in any encoding, but the one that a page declares holds for its links and scripts."""
    if isinstance(page.html, bytes) and page.html.isascii():
        return detect_encoding(page.html, http_content_type_encoding(page.content_type))
    return page.decoded().encoding


def in_encoding(query: str, encoding: str) -> str:
    """The query with its other characters than ASCII as escaped bytes. What the encoding lacks becomes "&#9312;"."""
    if query.isascii() or encoding.startswith("UTF-"):
        return query
    if encoding == "ISO-2022-JP":  # its bytes depend on those before them, so no table will do
        return quote(query, punctuation, encoding, "xmlcharrefreplace")
    table = _bytes_by_character(encoding)
    return "".join(char if char.isascii() else quote(table.get(char) or b"&#%d;" % ord(char)) for char in query)


@cache
def _bytes_by_character(encoding: str) -> dict[str, bytes]:
    """The browsers' decoder turned round, since Python's codecs lack the vendors' characters, such as ① in EUC-JP."""
    first_bytes = [byte for byte in _HIGH_BYTES if encoding != "Shift_JIS" or byte not in _SHIFT_JIS_COPIES]
    pairs = product(first_bytes, _SECOND_BYTES) if encoding in (*MULTIBYTE, "gb18030") else ()
    table: dict[str, bytes] = {}
    for sequence in map(bytes, chain(product(_HIGH_BYTES), pairs)):
        table.setdefault(decode_as_browsers_do(sequence, encoding), sequence)
    return table
