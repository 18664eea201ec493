"""Made-up values of the glossary's kinds, and the words by which a made-up site names them."""

import re
from collections.abc import Callable
from functools import cache

from training.generator.style import Style
from unrender.values.dates import dated
from unrender.values.glossary import GlossaryEntry, glossary

VAGUE_KINDS = ("", "title", "image")
_UNITS = ("kg", "cm", "mm", "GB", "W", "m")
_LONG = ("description", "text", "content")
"""These may have several paragraphs."""
_LONGEST_METADATA = 150
_AFFIXES = (("", ""), ("", ""), ("item-", ""), ("", "-value"), ("c-entry__", ""), ("", "_box"), ("post-", ""))


def source_of(entry: GlossaryEntry, style: Style) -> Callable[[], str]:
    """What gives the values of one field."""
    chance, words, number = style.chance, style.words, style.chance.randint
    signs = [sign for sign in entry.signs if sign.isascii() != words.is_japanese]
    if entry.kind == "term" and signs and style.maybe(0.7):
        return lambda: chance.choice(signs).title() if style.maybe(0.7) else words.name(1)
    unit = chance.choice(signs or _UNITS)
    minutes, hours = ("分", "{}:00～{}:00") if words.is_japanese else (" min", "{}:00 - {}:30")
    firm = chance.choice(["", "", "株式会社" if words.is_japanese else " Inc."])
    paragraphs = 7 if entry.word == "body" else chance.choice([1, 1, 5]) if entry.word in _LONG else 1
    sources = {
        "year": lambda: str(number(1950, 2025)),
        "time": lambda: hours.format(number(7, 12), number(13, 23)),
        "duration": lambda: f"{number(5, 190)}{minutes}",
        "count": lambda: f"{int(10 ** (4 * chance.random())):,}",
        "rating": lambda: f"{number(1, 4)}.{number(0, 9)}",
        "measure": lambda: f"{number(2, 900)} {unit}",
        "phone": lambda: f"0{number(10, 99)}-{number(100, 999)}-{number(1000, 9999)}",
        "email": lambda: f"w{number(10, 9999)}@site{number(1, 99)}.example",
        "image": lambda: f"https://img.example/{number(1000, 99999)}.jpg",
        "organisation": lambda: words.name(number(1, 2)) + firm,
        "line": lambda: f"{words.sentence()[: number(15, 50)].strip()} {unit if signs else ''}".strip(),
        "prose": lambda: "\n".join(words.prose() for _ in range(number(1, paragraphs) + (entry.word == "body"))),
        "address": lambda: words.source("address")() + ("" if words.is_japanese else f", {words.name(1)}"),
    }
    return sources.get(entry.kind) or words.source({"term": "choice", "url": "link"}.get(entry.kind, entry.kind))


def for_machines(entry: GlossaryEntry, value: str) -> str:
    """As metadata would have it."""
    if entry.kind == "date" and (date := dated(value)) and date.month_first:
        return f"{date.month_first.first}T09:30:00Z"
    if entry.kind in ("money", "count"):
        return re.sub(r"[^\d.]", "", re.sub(r",(?=\d\d\b)", ".", value))
    return value[:_LONGEST_METADATA]


def label_of(entry: GlossaryEntry, style: Style) -> str:
    """A synonym or a near word in the site's language, sometimes after a further word."""
    text = _wording(entry, style, is_japanese=style.words.is_japanese)
    return (style.words.name(1) + style.words.space + text if style.maybe(0.12) else text).capitalize()


def class_of(entry: GlossaryEntry, style: Style) -> str:
    before, after = style.chance.choice(_AFFIXES)
    return before + _wording(entry, style, is_japanese=False).replace(" ", "-") + after


def _wording(entry: GlossaryEntry, style: Style, *, is_japanese: bool) -> str:
    word = style.chance.choice(entry.near[:3]) if entry.near and style.maybe(0.2) else entry.word
    return style.chance.choice([text for text in _synonyms(word) if text.isascii() != is_japanese] or [word])


@cache
def _synonyms(word: str) -> list[str]:
    return [text for text, entry in glossary().items() if entry.word == word]
