"""The text that a rule reads in an element: all of it or a part, on one line or in paragraphs."""

import re
from collections.abc import Callable
from copy import copy
from itertools import takewhile

from unrender.page.prose import emptied, paragraphs_of, without_teasers
from unrender.page.text import GLOSSES, caption_of, collapse, text_of, text_of_run
from unrender.page.tree import Element, Text
from unrender.template.model import Reading, Rule
from unrender.template.reading.extents import following, opening_of

_BETWEEN = " |:：·•"  # what is left of the marks between a text and its neighbouring elements
_BREAK_OR_CHARACTER = re.compile(r"\n+|.")


def _own_text(element: Element) -> str:
    pieces = [collapse(node.data).strip(_BETWEEN) for node in element.children if type(node) is Text]
    return "\n".join(filter(None, pieces))


def _leading_text(element: Element) -> str:
    return text_of_run(
        list(takewhile(lambda node: type(node) is not Element or not opening_of(node), element.children))
    )


def _without(element: Element, css: str) -> Element:
    return copy(element).remove(css) if element.select_one(css) else element


def _icons(element: Element) -> str:
    captions = map(caption_of, element.iter_elements(include_self=True))
    return text_of(element) or ", ".join(filter(None, captions))


_READINGS: dict[Reading, Callable[[Element], str]] = {
    "text": text_of,
    "own": _own_text,
    "tail": lambda label: text_of_run(following(label, same_line=True)).lstrip(":： "),
    "section": lambda label: text_of_run(following(label, same_line=False)).lstrip(":： \n"),
    "unglossed": lambda element: text_of(_without(element, GLOSSES)),
    "icons": _icons,
    "leading": _leading_text,
    "prose": lambda element: text_of(without_teasers(element)),
}


def text_as_read(rule: Rule, element: Element) -> str:
    if rule.omit:
        element = emptied(element, rule.omit) if rule.joined else _without(element, rule.omit)
    if rule.breaks and rule.read in ("text", "prose"):
        text = paragraphs_of(without_teasers(element) if rule.read == "prose" else element)
    else:
        text = _READINGS[rule.read](element)
    return "\n".join([line for line in text.split("\n") if not line.startswith(rule.skip)]) if rule.skip else text


def with_breaks(value: str, text: str, breaks: str) -> str:
    """A value with the line breaks that it had in the text from which it was cut. Each is one space in it."""
    parts: list[str] = _BREAK_OR_CHARACTER.findall(text)
    start = "".join([" " if part[0] == "\n" else part for part in parts]).find(value)
    return "".join([part[: len(breaks)] for part in parts[start : start + len(value)]]) if start >= 0 else value
