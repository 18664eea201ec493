"""The parts of a page that each hold one record.

A record with no element of its own is copied into one, so that rules start from it as from any other.
"""

from collections.abc import Iterator, Sequence
from copy import copy

from unrender.page.text import label_key, text_of
from unrender.page.tree import Element, Node, Text
from unrender.template.model import Units
from unrender.template.reader import Reader


def find_units(reader: Reader, units: Units, scope: Node) -> list[Element]:
    found = reader.find(units.find, scope)
    if units.part:
        found = [unit for holder in found for unit in _parts(reader, units, holder)]
    if units.skip:
        skipped = set(map(label_key, units.skip))
        found = [unit for unit in found if label_key(text_of(unit)) not in skipped]
    return found


def _parts(reader: Reader, units: Units, holder: Element) -> Iterator[Element]:
    if units.part == "columns":
        grid = reader.grid(holder)
        for column in range(1, max(map(len, grid.rows), default=0)):
            pairs = ((grid.cell(row, 0), grid.cell(row, column)) for row in range(len(grid.rows)))
            yield Element("table", None, [_wrap("tr", [name, cell]) for name, cell in pairs if name and cell])
    else:
        for run in runs(holder, units.start) if units.part == "runs" else _lines(holder.children):
            yield _wrap("div", run)


def _wrap(tag: str, nodes: Sequence[Node]) -> Element:
    return Element(tag, None, map(copy, nodes))


def runs(holder: Node, start: str) -> list[list[Node]]:
    """The children, parted before each match of `start`. A break or a rule also ends a run before it."""
    starts = set(holder.select(f":scope > :is({start})"))
    found: list[list[Node]] = [[]]
    for node in holder.children:
        if node in starts:
            found.append([])
        if node not in starts or start not in SEPARATORS:
            found[-1].append(node)
    return found if start in SEPARATORS else found[1:]


SEPARATORS = ("br", "hr")


def _lines(nodes: Sequence[Node]) -> list[list[Node]]:
    lines: list[list[Node]] = [[]]
    for node in nodes:
        if type(node) is Text:
            first, *rest = node.data.split("\n")
            lines[-1].append(Text(first))
            lines += ([Text(line)] for line in rest)
        else:
            lines[-1].append(node)
    return lines
