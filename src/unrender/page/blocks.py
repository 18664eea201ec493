"""Text blocks, after Kurabayashi, Shoda and Katsuno: a page cut wherever a line breaks, but not by inline tags."""

from collections.abc import Iterator
from dataclasses import dataclass

from unrender.page.text import BREAKING, UNSEEN, collapse
from unrender.page.tree import Element, Node, Text


@dataclass(slots=True, eq=False)
class Block:
    text: str
    path: str
    """The line-breaking tags that are open at the block, as "html/body/table/tbody/tr/td"."""
    nodes: list[Text]


def blocks(scope: Node) -> Iterator[Block]:
    """The blocks of `scope` in reading order."""
    run: list[Text] = []
    path = ""
    pending: list[Node | str] = ["", *reversed(scope.children)]  # a string ends a block and restores a path
    while pending:
        node = pending.pop()
        if type(node) is Text:
            run.append(node)
            continue
        if type(node) is Element and node.tag not in UNSEEN:
            if node.tag not in BREAKING:
                pending += reversed(node.children)
                continue
            pending += [path, *reversed(node.children)]
            node = f"{path}/{node.tag}" if path else node.tag
        if type(node) is str:
            if run and (text := collapse("".join([part.data for part in run]))):
                yield Block(text, path, run)
            run, path = [], node
