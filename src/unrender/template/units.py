"""The parts of a page that each hold one record.

A record with no element of its own is copied into one, so that rules start from it as from any other.
"""

from collections.abc import Iterator, Sequence
from copy import copy

from unrender.page.data import follow
from unrender.page.text import label_key, text_of
from unrender.page.tree import Element, Node, Text
from unrender.template.model import Units
from unrender.template.reader import Reader


def find_units(reader: Reader, units: Units, scope: Node) -> Iterator[Element]:
    skipped = set(map(label_key, units.skip))
    for holder in reader.find(units.find, scope):
        for unit in parts(reader, units, holder) if units.part or units.json else (holder,):
            if not (skipped and label_key(text_of(unit)) in skipped):
                yield _without(reader, unit, units.omit) if units.omit else unit


def _without(reader: Reader, unit: Element, css: str) -> Element:
    if unit.select_one(css) is None:
        return unit
    alone = copy(unit).remove(css)
    reader.origins[alone] = unit
    return alone


def parts(reader: Reader, units: Units, holder: Element) -> Iterator[Element]:
    """The units in one element that holds several."""
    if units.json:
        found = follow(reader.json_for(units.json, holder, units.attribute), units.json)
        yield from (reader.unit_of(data, holder) for data in found)
        return
    if units.part == "columns":
        grid = reader.grid(holder)
        for column in range(1, max(map(len, grid.rows), default=0)):
            pairs = ((grid.cell(row, 0), grid.cell(row, column)) for row in range(len(grid.rows)))
            unit = Element("table", None, [_copied("tr", [name, cell]) for name, cell in pairs if name and cell])
            reader.origins[unit] = holder
            yield unit
        return
    preformatted = holder.closest("pre") is not None
    runs = _runs(holder, units.start) if units.part == "runs" else _lines(holder, preformatted=preformatted)
    if units.part == "paragraphs":
        runs = _paragraphs(runs)
    for run in filter(None, runs):
        unit = _copied("pre" if preformatted else "div", run)
        reader.origins[unit] = next((node for node in run if type(node) is Element and node.parent), holder)
        yield unit


def _copied(tag: str, nodes: Sequence[Node]) -> Element:
    return Element(tag, None, map(copy, nodes))


def _runs(holder: Node, start: str) -> list[list[Node]]:
    starts = set(holder.select(f":scope > :is({start})"))
    found: list[list[Node]] = [[]]
    for node in holder.children:
        if node in starts:
            found.append([])
        found[-1].append(node)
    return found if start == "hr" else found[1:]  # a rule stands between records, not before each


def _lines(holder: Node, *, preformatted: bool) -> list[list[Node]]:
    lines: list[list[Node]] = [[]]
    for node in holder.children:
        if type(node) is Element and node.tag in ("br", "hr"):
            lines += [[], []] if node.tag == "hr" else [[]]
        elif type(node) is Text and preformatted:
            first, *rest = node.data.split("\n")
            lines[-1].append(Text(first))
            lines += ([Text(line)] for line in rest)
        else:
            lines[-1].append(node)
    return [line if any(type(node) is Element or node.text.strip() for node in line) else [] for line in lines]


def _paragraphs(lines: list[list[Node]]) -> list[list[Node]]:
    found: list[list[Node]] = [[]]
    for line in lines:
        if line:
            found[-1] += [*line, Element("br")]
        else:
            found.append([])
    return found
