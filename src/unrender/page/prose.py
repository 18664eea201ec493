"""Running text: its paragraphs, and what stands among them without being part of it."""

import re
from copy import copy

from unrender.page.text import text_of
from unrender.page.tree import Element, Text

_BLOCKS = "p, li, div, h2, h3, h4, h5, h6"
_MOSTLY = 0.6
_LONGEST_TEASER = 300
SENTENCE_ENDS = tuple(".!?。！？」”")
_LINE = "\ufdd0"  # a noncharacter, which stands in for a `br`
_BREAKS = re.compile(rf" ?[\n{_LINE}][\n {_LINE}]*+")
_BLANK_LINE = re.compile(r"(?<=\S)[^\S\n]*+\n[^\S\n]*+\n\s*+(?=\S)")


def is_teaser(block: Element) -> bool:
    """Whether a block is a link with at most a few words before it, such as "Read more:", and no sentence."""
    if not block.matches(_BLOCKS) or not (links := block.select("a[href]:not([href^='#'])")):
        return False
    text, linked = "".join(block.text.split()), "".join("".join(link.text for link in links).split())
    ends_as_sentence = text.endswith(SENTENCE_ENDS) and text[-1:] != linked[-1:]
    return _MOSTLY * len(text) < len(linked) <= _LONGEST_TEASER * len(links) and not ends_as_sentence


def emptied(element: Element, css: str) -> Element:
    """The element with nothing in the matches. They stay, as they still part the text before from that after."""
    if not css or element.select_one(css) is None:
        return element
    element = copy(element)
    for part in element.select(css):
        part.clear()
    return element


def without_teasers(element: Element) -> Element:
    if element.select_one("a") is None:
        return element
    element = copy(element)
    for block in reversed(element.select(f":is({_BLOCKS}):has(a)")):  # the inner ones first
        if is_teaser(block):
            block.clear()
    return element


def paragraphs_of(element: Element) -> str:
    """The text with a blank line between paragraphs, and a newline for a single `br`."""
    element = copy(element)
    for node in list(element.descendants):
        if type(node) is Text:
            node.data = _BLANK_LINE.sub(2 * _LINE, node.data)
        elif type(node) is Element and node.tag == "br":
            node.replace_with(Text(_LINE))
    between = "\n" if element.tag == "pre" else _LINE
    return _BREAKS.sub(lambda run: "\n" if run[0].strip(" ") == between else "\n\n", text_of(element)).strip()
