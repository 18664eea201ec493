"""The start of a page, parsed alone, and what the unparsed rest cannot change about it.

HTML's parser adds each node at the end of the tree, below the elements that are still open. It has four other ways
to change a tree (HTML Standard, 13.2.6):

- What is misplaced in a table goes in front of that table. So the rest may add nodes before any open table.
- A misnested formatting tag, such as `</b>`, moves and copies open elements. So no such element may be open.
- `<frameset>` replaces a body that has nothing to show. So the body must have something.
- A second `<html>` or `<body>` adds attributes to the first. So no selector may ask for theirs, or the rest
  must lack such a tag.

Then a closed element is as in the whole page, with the same ancestors. A selector that `looks_back` finds in the prefix
what it finds there on the whole page. It finds no more if the rest lacks a class, an id or a tag that it asks for.
"""

from uuid import uuid4

from unrender.page.tree import Element, Node, Text, lineage, parse_page
from unrender.template.early.css import Requirement, requirements
from unrender.template.early.unparsed import Unparsed

_END = f"end-{uuid4().hex}"  # which no page can have
_END_TAG = f'<wbr class="{_END}">'
"""A marker after the prefix. Its ancestors are the open elements; in a comment or a script it is no element."""

_FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())  # noqa: SIM905
_WITH_OWN_RULES = frozenset({"select", "template", "svg", "math", "applet", "marquee", "object"})
_MUST_BE_CLOSED = _FORMATTING | _WITH_OWN_RULES
_BARRING_FRAMESET = "br", "img", "li", "hr", "dt", "table"
"""After any of these, the parser ignores `<frameset>`."""
_DEEPEST = 200
"""At 512 levels the parser stops nesting, and the ancestors are no longer all the open elements."""


class UnsettledError(Exception):
    """The rest of the page may change the answer."""


class Prefix:
    """`markup` is a page's text up to a `<`, and `rest` all from there on, as text or in UTF-8."""

    def __init__(self, markup: str, rest: str | bytes | memoryview) -> None:
        self.tree = parse_page(markup + _END_TAG)
        self.rest = Unparsed(rest)
        self._is_complete: dict[str, bool] = {}
        end = self.tree.select_one(f"wbr.{_END}")
        if end is None or next(end.following, None) is not None:  # a table may follow what was put in front of it
            raise UnsettledError
        self._end = end
        self._open = {node: node.tag for node in end.ancestors if type(node) is Element}
        """The open elements, innermost first, with their tags."""
        if len(self._open) > _DEEPEST or not _MUST_BE_CLOSED.isdisjoint(self._open.values()):
            raise UnsettledError
        body = self.tree.select_one("body")
        if body is None or next(body.iter_elements(_BARRING_FRAMESET), None) is None:
            raise UnsettledError
        self._tables = [element for element, tag in self._open.items() if tag == "table"]
        for element in end, *self._tables:  # the rest may lengthen a text before any of these
            if type(before := element.previous_sibling) is Text and not before.data.isspace():
                raise UnsettledError

    def is_closed(self, node: Node, levels: int) -> bool:
        """Whether the element so many levels above a node has ended."""
        for _ in range(levels):
            node = node.parent or node
        return node not in self._open and type(node) is Element

    def has_final_attributes(self, node: Node, levels: int) -> bool:
        """Whether the rest cannot add an attribute to an element, nor to those up to so many levels above it."""
        tags = {element.tag for element in lineage(node)[: levels + 1]}
        return all(self.rest.lacks_tag(tag) for tag in ("body", "html") if tag in tags)

    def has_open(self, css: str) -> bool:
        return self._end.closest(css) is not None

    def keeps_first(self, css: str) -> bool:
        """Whether any match that the rest adds comes after all that are here."""
        return not self._tables or self._tables[-1].select_one(css) is None

    def is_complete_for(self, css: str) -> bool:
        """Whether the rest cannot add a match."""
        if css not in self._is_complete:
            self._is_complete[css] = any(map(self._is_exhausted, requirements(css)))
        return self._is_complete[css]

    def _is_exhausted(self, requirement: Requirement) -> bool:
        """Whether neither an open element nor a later one can meet it."""
        css, tag, kind, text = requirement
        # A formatting element that was left unclosed before a table is copied after it, with no tag in the rest.
        if self.has_open(css) or (self._tables and (not tag or tag in _FORMATTING)):
            return False
        if kind == "tag":
            return self.rest.lacks_tag(text)
        return self.rest.lacks_name(text) if kind == "name" else self.rest.lacks_in_attributes(text)
