"""The one encoding of a series. Many pages, and the text of an example, are better evidence than one page."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from unicodedata import normalize

from unrender.page.encoding import decode, guess, warn_of_encoding
from unrender.page.source import SNIFFED, Page

_PAGES = 100
_LEGACY = """windows-1252 Shift_JIS EUC-JP gb18030 Big5 EUC-KR windows-1250 windows-1251 windows-1253 windows-1254
    windows-1255 windows-1256 windows-1257 windows-1258 windows-874 ISO-8859-2 ISO-8859-5 ISO-8859-7 ISO-8859-15 KOI8-R
    KOI8-U IBM866 macintosh"""
_WORD = re.compile(r"[^\W\d_]+|\S")


def series_encoding(pages: Sequence[Page], examples: Sequence[tuple[Page, Mapping[str, Any]]] = ()) -> str:
    """The encoding that a template must remember; empty where each page tells its own rightly."""
    legacy: dict[Page, bytes] = {}
    declared, undeclared = set(), []
    sure_guesses: Counter[str] = Counter()
    for page in (*(page for page, _ in examples), *pages[:_PAGES]):
        if not isinstance(page.html, bytes) or b"\0" in page.html[:SNIFFED]:
            continue
        if known := page.encoding or page.usual_encoding:
            return known
        if not (found := page.decoded()).encoding.startswith("UTF"):
            legacy[page] = page.html
            if found.is_guess:
                undeclared.append(page)
                if not found.doubt:
                    sure_guesses[found.encoding] += 1
            else:
                declared.add(found.encoding)
    if not legacy or len(declared) > 1:
        return ""

    # Pages that say enough each get a vote, so that a stray byte on one misleads no guess about the others.
    named = [*declared, *(encoding for encoding, _ in sure_guesses.most_common())]
    likeliest, doubt = (named[0], "") if named else guess(b"\n".join(legacy.values()))
    texts = _texts(record for page, record in examples if page in legacy)
    shown = _encoding_showing(texts, b"\n".join(legacy.get(page, b"") for page, _ in examples), likeliest)
    if doubt and not shown:
        warn_of_encoding(undeclared[0].name, doubt)
    encoding = shown or likeliest
    return encoding if undeclared or encoding != likeliest else ""


def _encoding_showing(texts: Iterable[str], data: bytes, likeliest: str) -> str | None:
    """The encoding in which the data has every word of the texts that is not ASCII, if there is such a word."""
    words = {word for text in texts for word in _WORD.findall(_loose(text)) if not word.isascii()}
    for encoding in (likeliest, *_LEGACY.split()) if words else ():
        shown = _loose(html.unescape(decode(data, given=encoding).text))
        if all(word in shown for word in words):
            return encoding
    return None


def _loose(text: str) -> str:
    return normalize("NFKC", text).casefold()


def _texts(values: Iterable[Any]) -> Iterator[str]:
    pending = list(values)
    while pending:
        if isinstance(value := pending.pop(), str):
            yield value
        elif isinstance(value, Mapping | list | tuple):
            pending += value.values() if isinstance(value, Mapping) else value
