"""Text blocks, after Kurabayashi, Shoda and Katsuno: a page cut wherever a line breaks, but not by inline tags."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from unrender.page.text import BREAKING
from unrender.page.tree import Element, Text
from unrender.page.view import View


@dataclass(slots=True, eq=False)
class Block:
    text: str
    path: str
    """The line-breaking tags that are open at the block, as "html/body/table/tbody/tr/td"."""
    nodes: list[Text]


def blocks(view: View) -> Iterator[Block]:
    """The view's lines, in reading order."""
    paths = ["" if type(view.scope) is Element else view.root.tag]
    for box in view.boxes[1:]:
        above = paths[box.parent.index] if box.parent else ""
        paths.append(f"{above}/{box.tag}".lstrip("/") if box.tag in BREAKING else above)
    for _, line in groupby(view.pieces, attrgetter("line")):
        pieces = list(line)
        text = view.text(pieces[0].index, pieces[-1].index + 1)
        yield Block(text, paths[pieces[0].box.index], [piece.node for piece in pieces])
