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
        return (reader.unit_of(data, holder) for data in found)
    if units.part == "columns":
        return _column_units(reader, holder)
    if units.part == "runs":
        return _run_units(reader, holder, units.start)
    return (unit_from(reader, holder, run) for run in sibling_runs(units, holder))


def sibling_runs(units: Units, holder: Element) -> list[Sequence[Node]]:
    """The nodes of each run, line or paragraph, not yet copied."""
    if units.part == "runs":
        nodes = holder.children
        return [nodes[first:end] for first, end in _run_bounds(holder, nodes, units.start)]
    lines = _lines(holder, preformatted=_is_preformatted(holder))
    return list(filter(None, _paragraphs(lines) if units.part == "paragraphs" else lines))


def unit_from(reader: Reader, holder: Element, run: Sequence[Node]) -> Element:
    unit = _copied("pre" if _is_preformatted(holder) else "div", run)
    reader.origins[unit] = origin_of(run, holder)
    return unit


def origin_of(run: Sequence[Node], holder: Element) -> Element:
    """The first of the nodes that is an element of the page, and no new one; or else their holder."""
    for node in run:
        if type(node) is Element and node.parent:
            return node
    return holder


def _is_preformatted(holder: Element) -> bool:
    return holder.closest("pre") is not None


def _copied(tag: str, nodes: Sequence[Node]) -> Element:
    unit = Element(tag)
    for node in nodes:  # one at a time, since each copy is a tree of its own until it is added
        unit.append(copy_of(node))
    return unit


def _column_units(reader: Reader, table: Element) -> Iterator[Element]:
    """Each column but the first as a table of two columns, with the first as its labels."""
    grid = reader.grid(table)
    for column in range(1, max(map(len, grid.rows), default=0)):
        pairs = ((grid.cell(row, 0), grid.cell(row, column)) for row in range(len(grid.rows)))
        unit = Element("table", None, [_copied("tr", [name, cell]) for name, cell in pairs if name and cell])
        reader.origins[unit] = table
        yield unit


def _run_bounds(holder: Element, nodes: Sequence[Node], start: str) -> list[tuple[int, int]]:
    """Where each run begins and ends among the holder's nodes."""
    starts = set(holder.select(f":scope > :is({start})"))
    firsts = [place for place, node in enumerate(nodes) if node in starts]
    if start == "hr" and nodes and nodes[0] not in starts:  # a rule stands between records, not before each
        firsts.insert(0, 0)
    return list(pairwise([*firsts, len(nodes)]))


def _run_units(reader: Reader, holder: Element, start: str) -> Iterator[Element]:
    """As `unit_from` each run, but all are cut from one copy, since every tree compiles each selector anew."""
    nodes, tag = holder.children, "pre" if _is_preformatted(holder) else "div"
    bounds = _run_bounds(holder, nodes, start)
    copies = copy_of(holder).children if bounds else ()
    for first, end in bounds:
        unit = copies[first].wrap_siblings(Element(tag), until=copies[end - 1]).extract()
        reader.origins[unit] = origin_of(nodes[first:end], holder)
        yield unit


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
    line_break = Element("br")
    for line in lines:
        if line:
            found[-1] += [*line, line_break]
        else:
            found.append([])
    return found
