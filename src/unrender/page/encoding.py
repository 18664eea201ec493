"""Bytes as text, by the best evidence for their encoding."""

import codecs
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from frostwork import encoding as whatwg
from w3lib.encoding import http_content_type_encoding

from unrender.errors import DataWarning
from unrender.page.tree import decode_as_browsers_do

WESTERN = "windows-1252"
MULTIBYTE = ("Shift_JIS", "EUC-JP", "GBK", "Big5", "EUC-KR")

_UNDECODED = "\ufffd\x81\x8d\x8f\x90\x9d"  # the replacement character, and the five gaps in windows-1252
_NO_LETTERS = bytes(range(128)) + "\xa0€£¥¢§©®™°·•«»‘’“”„…–—×½¼".encode("cp1252")
_LATIN = (
    WESTERN,
    "windows-1250",
    "windows-1254",
    "windows-1257",
    "windows-1258",
    "ISO-8859-2",
    "ISO-8859-4",
    "ISO-8859-13",
)
_WORD_BEYOND_ASCII = re.compile(rb"[\xa1-\xff][\xa1-\xff]{3}")
_FIRST_LOOK = 256  # bytes around the first that is not UTF-8, which spare most other pages a second decoding
_STRAY_BYTES = 16
_CHARACTERS_A_STRAY_BYTE = 50  # with no more bad bytes than this, a declaration stands
_CHARACTERS_A_FAULT = 5  # with up to so many, it stands unless the bytes are plainly in another encoding
_FEW_LETTERS = 6  # distinct bytes


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_guess: bool = False
    doubt: str = ""
    """Why the text may not be what its writer meant."""


def known_encoding(label: str) -> str | None:
    """The name of the encoding that browsers, or else Python, know by this label."""
    try:
        name = whatwg.resolve_label(label)
        if name in (None, "replacement"):
            b"text".decode(label, "replace")  # which refuses a codec that is not for text
            return codecs.lookup(label).name
    except (LookupError, ValueError):
        return None
    return name


def encoding_named(label: str, error: Callable[[str], Exception]) -> str:
    if encoding := known_encoding(label):
        return encoding
    raise error(f"{label!r} is no encoding; give one such as utf-8, cp1252 or shift_jis")


def decode(data: bytes, content_type: str | None = None, *, given: str | None = None, usual: str = "") -> Decoded:
    """`given` is the user's word, and `usual` the encoding of the page's series. Both outrank a declaration.

    So does UTF-8, since re-saved pages keep stale declarations. One that the bytes belie is ignored.
    """
    if mark := whatwg.bom_encoding(data):
        return _decoded(data[mark[1] :], mark[0])
    if given:
        return _decoded(data, given)
    if not data.isascii():
        if utf8 := _as_utf8(data):
            return utf8
    elif b"\x1b" not in data:  # ISO-2022-JP is ASCII with escapes
        return Decoded(data.decode("ascii"), "UTF-8")
    for encoding in _claims(data, content_type, usual):
        found = _decoded(data, encoding)
        if not _is_belied(found, data):
            return found
    encoding, doubt = guess(data)
    found = _decoded(data, encoding)
    # One stray byte in a Japanese page is enough for the detector to offer a Cyrillic encoding, which takes any byte.
    if _has_faults(found) or not (encoding in (WESTERN, *MULTIBYTE) or data.isascii()):
        doubt = doubt or f"the encoding was guessed to be {encoding}"
    return found._replace(is_guess=True, doubt=doubt)


def is_plain_utf8(data: bytes) -> bool:
    """Whether `decode` reads the bytes as UTF-8, with no fault. This takes a tenth of its time if they are."""
    mark = whatwg.bom_encoding(data)
    if (mark and mark[0] != "UTF-8") or b"\x1b" in data:
        return False
    # The detector lets a last character be cut short.
    return data[-1:].isascii() and whatwg.autodetect_encoding(data) == "UTF-8"


def _claims(data: bytes, content_type: str | None, usual: str) -> Iterator[str]:
    """The encodings other than UTF-8 that the series, the header and the page itself name."""
    header = content_type and http_content_type_encoding(content_type)
    named = usual, header and whatwg.resolve_label(header), whatwg.declared_encoding(data)
    return (encoding for encoding in dict.fromkeys(named) if encoding and encoding != "UTF-8")


def _decoded(data: bytes, encoding: str) -> Decoded:
    name = whatwg.resolve_label(encoding)
    if name == "UTF-8":
        with suppress(UnicodeDecodeError):  # most are faultless, and need no count of replacements
            return Decoded(data.decode(), encoding)
    text = data.decode(encoding, "replace") if name in (None, "replacement") else decode_as_browsers_do(data, str(name))
    is_lossy = "\ufffd" in text and text.count("\ufffd") > data.count("\ufffd".encode())
    return Decoded(text, encoding, doubt=f"some bytes are not {encoding}, and were replaced" if is_lossy else "")


def _as_utf8(data: bytes) -> Decoded | None:
    """Other encodings seldom form UTF-8 by chance, so it is UTF-8 if as many characters are right as wrong."""
    try:
        return Decoded(data.decode(), "UTF-8")
    except UnicodeDecodeError as error:
        around = data[max(error.start - _FIRST_LOOK, 0) : error.start + _FIRST_LOOK]
    right, wrong = _tally(around.decode(errors="replace"))
    if wrong > right + _STRAY_BYTES or len(text := data.decode(errors="replace")) == len(data):
        return None
    right, wrong = _tally(text)
    return _decoded(data, "UTF-8") if right >= wrong else None


def _is_belied(found: Decoded, data: bytes) -> bool:
    """Whether a claimed encoding is wrong. Where that is open, the detector decides."""
    right, wrong = _tally(found.text) if _has_faults(found) else (0, 0)
    if wrong > min(right, 1 + right // _CHARACTERS_A_STRAY_BYTE):
        # Bad bytes make the detector fall back on an encoding that takes any byte, which shows nothing.
        return wrong > right // _CHARACTERS_A_FAULT or guess(data)[0] in MULTIBYTE
    if found.encoding == WESTERN and _WORD_BEYOND_ASCII.search(data):  # servers call any page Western
        encoding, doubt = guess(data)
        return not doubt and encoding not in _LATIN
    return False


def _has_faults(found: Decoded) -> bool:
    return bool(found.doubt) or (found.encoding == WESTERN and any(mark in found.text for mark in _UNDECODED))


def _tally(text: str) -> tuple[int, int]:
    """How many characters beyond ASCII were decoded, and how many were not."""
    wrong = sum(text.count(mark) for mark in _UNDECODED if mark in text)  # a search is many times quicker
    return len(text) - len(text.encode("ascii", "ignore")) - wrong, wrong


def guess(data: bytes) -> tuple[str, str]:
    """The encoding that the bytes look like, and a doubt if they say little."""
    letters = set(data.translate(None, _NO_LETTERS))
    if len(letters) >= _FEW_LETTERS or data.isascii():
        return whatwg.autodetect_encoding(data + b"\n"), ""
    # Left alone, the detector reads a lone £ as Ł. The address of a Western site tips it toward what is commonest.
    encoding = whatwg.autodetect_encoding(data + b"\n", url="http://example.uk/") if letters else WESTERN
    return encoding, f"the encoding was guessed from few bytes to be {encoding}"


def warn_of_encoding(name: object, doubt: str, way_out: str = "name the encoding with --encoding") -> None:
    warnings.warn(f"{name}: {doubt}; if the text is garbled, {way_out}", DataWarning, stacklevel=3)
