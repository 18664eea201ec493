"""How far the value of a label reaches. No extent is tied to one site's tags or classes."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, dropwhile, islice, takewhile

from msgspec import Struct

from unrender.page.names import COLONS, Name, names_in, next_name
from unrender.page.text import BREAKING, HEADINGS, UNSEEN
from unrender.page.tree import Element, Node, Text, children, lineage
from unrender.template.model import Extent

_AFTER_LABEL = re.compile(r"\s*+[:：][\s\u200e\u200f]*+")
_DASH_AFTER_LABEL = re.compile(r"\s++[-–—=]\s++")
_SEPARATORS = "|｜·•/／;,、"
_WIDEST_ROW = 1000
"""In nodes. An element with more is no row of a table, and each of its labels would have to read it all."""


class Label(Struct, frozen=True):
    """An element that is a label, or a text with the name that stands in it."""

    node: Element | Text
    name: Name | None = None
    source: str = ""
    """The text in which the name stands, if it is at hand. To ask the node would copy it for each of its names."""

    @property
    def element(self) -> Element:
        """The label itself, or the element in whose text it stands."""
        element = self.node if type(self.node) is Element else self.node.parent
        return element if type(element) is Element else lineage(self.node)[0]


def opening_of(element: Node) -> str:
    """An element's first piece of text."""
    return next(element.stripped_strings, "")


def inline_labels(element: Element) -> Iterator[Label]:
    """The names in an element's own text."""
    for node in element.children:
        if type(node) is Text and not node.data.isspace():
            yield from (Label(node, name) for name in names_in(node.data))


def led_by(label: Label, extent: Extent) -> list[Node]:
    """The nodes of a label's value. A text of which the value has only a part is a new node."""
    return _EXTENTS[extent](label)


def following(label: Element, *, same_line: bool) -> list[Node]:
    """The nodes that a label leads: those up to its next twin, and with `same_line` up to a line break."""
    run: list[Node] = []
    for node in label.next_siblings:
        if type(node) is Element and (is_twin(node, label) or (same_line and node.tag in BREAKING)):
            break
        run.append(node)
    return run


def is_twin(node: Element, label: Element) -> bool:
    if label.tag in HEADINGS:
        return node.tag in HEADINGS and node.tag <= label.tag
    return node.tag == label.tag and node.attr("class") == label.attr("class")


def _breaks(node: Node) -> bool:
    return type(node) is Element and node.tag in BREAKING


def _has_text(node: Node) -> bool:
    if type(node) is Text:
        return bool(node.data.strip())
    return type(node) is Element and node.tag not in UNSEEN and bool(opening_of(node))


def _is_content(node: Node) -> bool:
    """Whether a node is text or an element, other than a mere line break or colon."""
    if type(node) is Text:
        return bool(node.data.strip())
    if type(node) is Element and node.tag not in ("br", "script", "style"):
        return next(node.stripped_strings, "") not in COLONS or len(node.text.strip()) > 1
    return False


def _after(label: Label) -> Iterator[Node]:
    """All that follows a label in its parent, without the colon or dash between them."""
    nodes = label.node.next_siblings
    if label.name:
        nodes = chain([Text(label.node.text[label.name.end :])], nodes)
    start: list[Node] = []
    for node in nodes:
        if type(node) is Text:
            if node.data.strip():
                start.append(_without_mark(node, label))
                break
        elif _is_content(node):
            start.append(node)
            break
        elif _breaks(node) and not _has_text(node):
            start.append(node)
    return chain(start, nodes)


def _without_mark(text: Text, label: Label) -> Text:
    has_colon = label.name or label.node.text.rstrip().endswith(COLONS)
    mark = _AFTER_LABEL.match(text.data) or (not has_colon and _DASH_AFTER_LABEL.match(text.data))
    return Text(text.data[mark.end() :]) if mark else text


def _until_next_label(label: Label) -> Iterator[Node]:
    return _until_next_name(label, label.name) if label.name else _until_twin(label)


def _until_twin(label: Label) -> Iterator[Node]:
    element = label.element
    has_colon = element.text.rstrip().endswith(COLONS)
    for node in _after(label):
        if type(node) is Element and (is_twin(node, element) or (has_colon and opening_of(node).endswith(COLONS))):
            return
        yield node


def _until_next_name(label: Label, name: Name) -> Iterator[Node]:
    """The next name must be marked as this one is."""
    text = label.source or label.node.text
    if later := next_name(text, name.end, name.mark):
        yield Text(text[name.end : later.start])
        return
    nodes = _after(label)
    if text[name.end :].strip():
        yield from islice(nodes, 1)
    starts_line, has_begun = False, bool(text[name.end :].strip())
    for node in nodes:
        opening = node.data if type(node) is Text else opening_of(node) if _has_text(node) else ""
        if name.mark != "none" and (later := next_name(opening, 0, name.mark)):
            if not isinstance(node, Element):
                yield Text(opening[: later.start])
                return
            # On the label's line, a colon may be part of the value: "Prequel: <a>Moss: The Return</a>".
            may_be_value = not (starts_line or _breaks(node)) and (not has_begun or node.matches("a, i, em, :has(a)"))
            if later.end == len(opening) or not may_be_value:
                return
        starts_line = _breaks(node) or (starts_line and not _has_text(node))
        has_begun = has_begun or _has_text(node)
        yield node


def _tidied(nodes: Iterable[Node]) -> list[Node]:
    """Without blanks at either end, or the separator that parts the value from the next pair."""
    run: list[Node] = []
    for node in nodes:
        if run or _is_content(node):
            run.append(node)
    while run:
        last = run[-1]
        if type(last) is Text and (text := last.data.rstrip()):
            if text[-1] not in _SEPARATORS:
                break
            text = _without_separators(last.data, is_alone=len(run) == 1)
            if text == last.data:
                break
            run[-1] = Text(text)
        elif len(run) > 1 and not _is_content(last):
            run.pop()
        else:
            break
    return run


def _without_separators(text: str, *, is_alone: bool) -> str:
    """Less those at its end. A text that is the whole value keeps its first character."""
    kept = len(text) - len(text.lstrip()) + 1 if is_alone else 0
    end = len(text)
    for at in reversed(range(kept, len(text))):
        ends_address = text[at] in "/／" and not text[at - 1 : at].isspace()
        if text[at] in _SEPARATORS and not ends_address:
            end = at
        elif not text[at].isspace():
            break
    return text[:end]


def _section(label: Label) -> list[Node]:
    return _tidied(_until_next_label(label))


def _tail(label: Label) -> list[Node]:
    return _tidied(takewhile(lambda node: not _breaks(node), _until_next_label(label)))


def _line(label: Label) -> list[Node]:
    nodes = _after(label)
    if on_its_line := _tidied(takewhile(lambda node: not _breaks(node), nodes)):
        return on_its_line
    section = _from_content(label)
    first = list(islice(section, 1))
    if first and _breaks(first[0]):
        return first
    return _tidied(chain(first, takewhile(lambda node: not _breaks(node), section)))


def _from_content(label: Label) -> Iterator[Node]:
    """A label's section, which is read no further than it is asked for."""
    return dropwhile(lambda node: not _is_content(node), _until_next_label(label))


def _paragraph(label: Label) -> list[Node]:
    run: list[Node] = []
    breaks = 0
    for node in _from_content(label):
        is_break = type(node) is Element and node.tag == "br"
        breaks = breaks + 1 if is_break else 0 if _is_content(node) else breaks
        if breaks > 1 or (run and _breaks(node) and not is_break):
            break
        run.append(node)
    return _tidied(run)


def _next(label: Label) -> list[Node]:
    return _tidied(islice(filter(_is_content, _after(label)), 1))


def _first(label: Label) -> list[Node]:
    nodes = (node for node in _until_next_label(label) if _has_text(node) and _is_content(node))
    return _tidied(islice(nodes, 1))


def _previous(label: Label) -> list[Node]:
    before = [Text(label.node.text[: label.name.start])] if label.name else []
    return list(islice(filter(_has_text, chain(before, label.node.previous_siblings)), 1))


def _next_element(node: Node) -> Element | None:
    return next((each for each in node.next_siblings if type(each) is Element and each.tag not in UNSEEN), None)


def _below(label: Label) -> list[Node]:
    row = label.node.parent
    cell = _cells_below(row).get(label.node) if row is not None and type(label.node) is Element else None
    return [] if cell is None else [cell]


@lru_cache(maxsize=1)  # A row's labels are read one after another. This holds one page's tree at most.
def _cells_below(row: Node) -> dict[Element, Element]:
    """For each cell of a row, the one at its place in the next row."""
    if len(row) > _WIDEST_ROW:
        return {}
    cells = children(row)
    below = _next_element(row) or (row.parent and _next_element(row.parent))  # a header may have a group to itself
    while below and (under := children(below)):
        if len(under) == len(cells) and not (len(cells) > 1 and all(cell.tag == "tr" for cell in under)):
            return dict(zip(cells, under, strict=True))
        below = under[0]
    return {}


def _rows(label: Label) -> list[Node]:
    if type(label.node) is not Element or (row := label.node.parent) is None or len(row) > _WIDEST_ROW:
        return []
    run: list[Node] = [node for node in label.node.next_siblings if _has_text(node) and _is_content(node)]
    width = len(children(row))
    for cells in (children(later) for later in row.next_siblings if type(later) is Element):
        is_spanned = len(cells) == width - 1 and label.node.attr("rowspan")
        if not is_spanned and (len(cells) != width or _has_text(cells[0])):
            break
        run += filter(_has_text, cells)
    return run


_EXTENTS: dict[Extent, Callable[[Label], list[Node]]] = {
    "first": _first,
    "next": _next,
    "tail": _tail,
    "line": _line,
    "paragraph": _paragraph,
    "section": _section,
    "rows": _rows,
    "previous": _previous,
    "below": _below,
}
