"""The parts of a page that each hold one record.

A record with no element of its own is copied into one, so that rules start from it as from any other.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from unrender.page.data import follow
from unrender.page.text import label_key, text_of
from unrender.page.tree import Element, Node, Text, copy_of
from unrender.template.model import Units
from unrender.template.reading.extents import opening_of
from unrender.template.reading.reader import Reader


def find_units(reader: Reader, units: Units, scope: Node) -> Iterator[Element]:
    skipped = set(map(label_key, units.skip))
    for holder in reader.find(units.find, scope):
        for unit in parts(reader, units, holder) if units.part or units.json else (holder,):
            is_skipped = skipped and label_key(text_of(unit)) in skipped
            if not is_skipped and (not units.needs or any(map(opening_of, unit.select(units.needs)))):
                yield _without(reader, unit, units.omit) if units.omit else unit


def _without(reader: Reader, unit: Element, css: str) -> Element:
    if unit.select_one(css) is None:
        return unit
    alone: Element = copy_of(unit).remove(css)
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
    tag = "pre" if preformatted else "div"
    if units.part == "runs":
        yield from _run_units(reader, holder, units.start, tag)
        return
    lines = _lines(holder, preformatted=preformatted)
    for run in filter(None, _paragraphs(lines) if units.part == "paragraphs" else lines):
        unit = _copied(tag, run)
        reader.origins[unit] = _first_element(run) or holder
        yield unit


def _copied(tag: str, nodes: Sequence[Node]) -> Element:
    return Element(tag, None, map(copy_of, nodes))


def _run_units(reader: Reader, holder: Element, start: str, tag: str) -> Iterator[Element]:
    """Each run of children as a unit. All are cut from one copy, since every tree compiles each selector anew."""
    starts = set(holder.select(f":scope > :is({start})"))
    nodes = holder.children
    firsts = [place for place, node in enumerate(nodes) if node in starts]
    if start == "hr" and nodes and nodes[0] not in starts:  # a rule stands between records, not before each
        firsts.insert(0, 0)
    copies = copy_of(holder).children if firsts else ()
    for first, end in pairwise([*firsts, len(nodes)]):
        unit = copies[first].wrap_siblings(Element(tag), until=copies[end - 1]).extract()
        opener = nodes[first]
        reader.origins[unit] = opener if type(opener) is Element else _first_element(nodes[first:end]) or holder
        yield unit


def _first_element(nodes: Sequence[Node]) -> Element | None:
    """The first of the nodes that is an element of the page, and no new one."""
    for node in nodes:
        if type(node) is Element and node.parent:
            return node
    return None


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
