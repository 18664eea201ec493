"""The text that a reader sees in a part of the tree, and the forgiving forms in which texts are compared."""

import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

from unrender.page.tree import Element, Node, Text

UNSEEN = frozenset({"script", "style", "template", "iframe", "noembed", "noframes", "svg", "textarea"})
BREAKING = frozenset(
    """address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav ol
    optgroup option p pre section select summary table tbody td tfoot th thead title tr ul""".split()  # noqa: SIM905
)
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
GLOSSES = 'rt, rp, [hidden], [style*="display:none"], [style*="display: none"], .sr-only, .visually-hidden'
"""What stands in a text but is not read with it: ruby, and parts that are hidden."""

_LONGEST_LABEL = 400
_BREAK = "\0"  # the parser leaves none in a text
_INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad"
_BLANK = " " + _INVISIBLE
_PLAIN = str.maketrans("‘’“”‐‑–—−〜", "''\"\"-----~", _INVISIBLE)
_CLASSES = re.compile(r"(\d+)|([A-Za-zÀ-ɏ]+)|([ぁ-ゖ]+)|([ァ-ヺー]+)|([^\W\d_]+)")


def collapse(text: str) -> str:
    return " ".join(text.split()).strip(_BLANK)


def fold(text: str) -> str:
    """The form in which a typed value is matched: no width, case, white space or typographic quotes."""
    if not text.isascii():
        text = normalize("NFKC", text).translate(_PLAIN)
    return "".join(text.split()).casefold()


def label_key(text: str) -> str:
    """What makes two labels the same: "Author:", "AUTHORS" and "Author(s)" are."""
    if len(text) > _LONGEST_LABEL:
        text = collapse(text)
    return _label_key(text) if len(text) <= _LONGEST_LABEL else text


@lru_cache(maxsize=8192)
def _label_key(text: str) -> str:
    key = fold(text).strip(":")
    return key.removesuffix("(s)").removesuffix("s") or key


def shape(text: str) -> str:
    """A text's character classes, a mark a run: "Ｂ310 room" is "a9 a"; あ, ア and 漢 stand for the scripts."""
    return _CLASSES.sub(lambda run: " 9aあア漢"[run.lastindex or 0], normalize("NFKC", text))


def text_of(node: Node, unseen: frozenset[str] = UNSEEN) -> str:
    """The text in a node, with a newline wherever a browser starts a line and single spaces elsewhere."""
    preformatted = type(node) is Element and node.tag == "pre"
    for element in node.iter_elements():
        if element.tag in BREAKING or element.tag in unseen:
            break
    else:
        if not preformatted:
            return " ".join(node.text.split()).strip(_BLANK)
    return text_of_run(node.children, unseen, preformatted=preformatted)


def text_of_run(nodes: Sequence[Node], unseen: frozenset[str] = UNSEEN, *, preformatted: bool = False) -> str:
    """Like `text_of`, for neighbouring nodes."""
    parts: list[str] = []
    pending: list[Node | str] = [*reversed(nodes)]
    while pending:
        node = pending.pop()
        if type(node) is Text:
            parts.append(node.data.replace("\n", _BREAK) if preformatted else node.data)
        elif type(node) is Element and (tag := node.tag) not in unseen:
            if tag in BREAKING:
                parts.append(_BREAK)
                pending.append(_BREAK)
            if tag == "pre" and not preformatted:
                parts.append(text_of(node, unseen).replace("\n", _BREAK))
            else:
                pending += reversed(node.children)
        elif type(node) is str:
            parts.append(node)
    lines = " ".join("".join(parts).split()).split(_BREAK)
    return "\n".join([text for line in lines if (text := line.strip(_BLANK))])
