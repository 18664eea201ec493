"""The text that a reader sees in a part of the tree, and the forgiving forms in which texts are compared."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, takewhile
from unicodedata import normalize

from unrender.page.tree import Element, Node, Text, lineage

UNSEEN = frozenset({"script", "style", "template", "iframe", "noembed", "noframes", "svg", "textarea"})
BREAKING = frozenset(
    """address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav ol
    optgroup option p pre section select summary table tbody td tfoot th thead title tr ul""".split()  # noqa: SIM905
)
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
GLOSSES = 'rt, rp, [hidden], [style*="display:none"], [style*="display: none"], .sr-only, .visually-hidden'
"""What stands in a text but is not read with it: ruby, and parts that are hidden."""

_SET_APART = frozenset("a big del img input ins label meter progress rt s small strike sub sup svg time".split())  # noqa: SIM905
_WIDE_SPACE = "\u2003"
_DIGITS_MEET = re.compile(r"\0(?<=\d\0)\d")  # in texts joined by _BREAK, which is quick to seek
_DIGIT_GROUP = re.compile(r"\d{3}(?!\d)")
_WIDE_GAP = re.compile(rf"(?<=\d){_WIDE_SPACE}(?={_DIGIT_GROUP.pattern})")
_LONGEST_LABEL = 400
_BREAK = "\0"  # the parser leaves none in a text
_INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad"
_BLANK = " " + _INVISIBLE
_PLAIN = str.maketrans("‘’“”‐‑–—−〜", "''\"\"-----~", _INVISIBLE)
_TYPOGRAPHIC = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
_CLASSES = re.compile(r"(\d+)|([A-Za-zÀ-ɏ]+)|([ぁ-ゖ]+)|([ァ-ヺー]+)|([^\W\d_]+)")

has_word = re.compile(r"\w").search
"""Finds a letter or a digit, which mere signs lack."""


def collapse(text: str) -> str:
    """The text with single plain spaces. Only the wide `gap` between two numbers stays."""
    stripped = text.strip()
    if stripped.isprintable() and "  " not in stripped:  # no space is printable but the plain one
        return stripped
    if _WIDE_SPACE in text:
        return _WIDE_SPACE.join(" ".join(part.split()) for part in _WIDE_GAP.split(text)).strip(_BLANK)
    return " ".join(text.split()).strip(_BLANK)


def fold(text: str) -> str:
    """The form in which a typed value is matched: no width, case, white space or typographic quotes."""
    if not text.isascii():
        text = normalize("NFKC", text)
        if _TYPOGRAPHIC.search(text):  # a search is many times quicker
            text = text.translate(_PLAIN)
    return "".join(text.split()).casefold()


def label_key(text: str) -> str:
    """What makes two labels the same: "Author:", "AUTHORS" and "Author(s)" are."""
    if len(text) > _LONGEST_LABEL:
        text = collapse(text)
    return _label_key(text) if len(text) <= _LONGEST_LABEL else text


def is_too_long_for_a_label(text: str) -> bool:
    """A layout's cell may hold all the page's text, so only the start is looked at."""
    return len(text) > _LONGEST_LABEL and len("".join(text[: 4 * _LONGEST_LABEL].split())) > _LONGEST_LABEL


@lru_cache(maxsize=8192)
def _label_key(text: str) -> str:
    key = fold(text).strip(":")
    return key.removesuffix("(s)").removesuffix("s") or key


def shape(text: str) -> str:
    """A text's character classes, a mark a run: "Ｂ310 room" is "a9 a"; あ, ア and 漢 stand for the scripts."""
    return _CLASSES.sub(lambda run: " 9aあア漢"[run.lastindex or 0], normalize("NFKC", text))


def caption_of(icon: Element) -> str:
    """What the markup says that a picture shows."""
    return collapse(icon.attr("alt") or icon.attr("title") or icon.attr("aria-label") or "")


def gap(before: Text, after: Text) -> str:
    """What stands between two texts that follow each other on a line: a space if two numbers would fuse, or nothing.

    `$12<sup>99</sup>` and `<del>17</del><ins>12</ins>` are two numbers each, and `<b>20</b>24` is one.
    Before three digits the space is a wide one, since "135 130" is how many languages write 135130.
    """
    if not (before.data[-1:].isdecimal() and after.data[:1].isdecimal() and _look_apart(before, after)):
        return ""
    return _WIDE_SPACE if _DIGIT_GROUP.match(after.data) else " "


def _look_apart(before: Text, after: Text) -> bool:
    around_before, around_after = set(lineage(before)), set(lineage(after))
    closed, opened = around_before - around_after, around_after - around_before
    between = takewhile(lambda node: node != after, before.following)
    if any(type(node) is Element and node.tag in _SET_APART for node in chain(closed, between)):
        return True
    if closed and opened:
        return set(map(_look, closed)) != set(map(_look, opened))  # the digits of a counter look alike
    # Bold or coloured digits beside bare ones are as often a search's match within one number.
    spans = [element for element in closed | opened if element.tag == "span"]
    return any(span.attr("class") or span.attr("style") for span in spans)


def _look(element: Element) -> tuple[str | None, ...]:
    return element.tag, *map(element.attr, ("class", "style", "size", "color"))


def text_of(node: Node, unseen: frozenset[str] = UNSEEN) -> str:
    """The text in a node, with a newline wherever a browser starts a line and single spaces elsewhere."""
    preformatted = type(node) is Element and node.tag == "pre"
    while len(node) == 1 and not preformatted:  # most values are one text, perhaps in wrappers
        child = node[0]
        if type(child) is Text:
            return collapse(child.data)
        if type(child) is not Element or (tag := child.tag) in unseen:
            break
        node, preformatted = child, tag == "pre"
    element = None
    for element in node.iter_elements():
        if element.tag in BREAKING or element.tag in unseen:
            break
    else:
        if not preformatted and (element is None or not _DIGITS_MEET.search(_BREAK.join(node.strings))):
            return collapse(node.text)
    return text_of_run(node.children, unseen, preformatted=preformatted)


def text_of_run(nodes: Sequence[Node], unseen: frozenset[str] = UNSEEN, *, preformatted: bool = False) -> str:
    """Like `text_of`, for neighbouring nodes."""
    parts: list[str] = []
    previous: Text | None = None
    pending: list[Node | str] = [*reversed(nodes)]
    while pending:
        node = pending.pop()
        if type(node) is Text:
            data = node.data
            if data[:1].isdecimal() and previous is not None and parts[-1][-1:].isdecimal():
                parts.append(gap(previous, node))
            parts.append(data.replace("\n", _BREAK) if preformatted else data)
            previous = node
        elif type(node) is Element and (tag := node.tag) not in unseen:
            if tag in BREAKING:
                parts.append(_BREAK)
                pending.append(_BREAK)
            if tag == "pre" and not preformatted:
                parts.append(text_of(node, unseen).replace("\n", _BREAK))
            else:
                pending += node.children[::-1]
        elif type(node) is str:
            parts.append(node)
    lines = collapse("".join(parts)).split(_BREAK)
    return "\n".join([stripped for line in lines if (stripped := line.strip(_BLANK))])
