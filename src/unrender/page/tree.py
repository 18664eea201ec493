"""The HTML library, which is young, stays behind this one module."""

from functools import lru_cache
from operator import methodcaller

from turbohtml import Document, Element, HTMLParseError, Node, Text, XPath, parse, parse_fragment, parse_xml, unescape
from turbohtml.convert import css_to_xpath
from turbohtml.query import escape_identifier

from unrender.heap import keep_freed_memory

__all__ = [
    "Document",
    "Element",
    "HTMLParseError",
    "Node",
    "Text",
    "children",
    "classes",
    "compile_xpath",
    "copy_of",
    "css_string",
    "css_to_xpath",
    "decode_as_browsers_do",
    "escape_identifier",
    "lineage",
    "parse",
    "parse_fragment",
    "parse_page",
    "parse_xml",
    "unescape",
    "xpath_string",
]

compile_xpath = lru_cache(maxsize=4096)(XPath)
copy_of = methodcaller("__copy__")
"""As `copy.copy`, whose search for this method takes longer than to copy a small node."""


def parse_page(markup: str) -> Document:
    keep_freed_memory()
    return parse(markup, positions=False, allow_declarative_shadow_roots=False)


def children(node: Node) -> list[Element]:
    return [child for child in node if type(child) is Element]


def classes(element: Element) -> list[str]:
    return (element.attr("class") or "").split()


def lineage(node: Node, scope: Node | None = None) -> list[Element]:
    """The node, if an element, and the elements around it, innermost first, up to but without `scope`."""
    chain = []
    above: Node | None = node
    while above is not None and above != scope:
        if type(above) is Element:
            chain.append(above)
        above = above.parent
    return chain


def decode_as_browsers_do(data: bytes, encoding: str) -> str:
    """Python's codecs lack characters that the Encoding Standard has, such as the vendors' own in EUC-JP."""
    import turbohtml.detect  # noqa: F401 (it registers the codecs)

    return data.decode(f"whatwg-{encoding}")


def css_string(text: str) -> str:
    """`text` as a CSS string literal."""
    return '"' + "".join(f"\\{ord(c):x} " if c in '"\\' or c < " " else c for c in text) + '"'


def xpath_string(text: str) -> str:
    """`text` as an XPath 1.0 expression; the language has no escapes."""
    if '"' not in text:
        return f'"{text}"'
    return "concat(" + ", '\"', ".join(f'"{part}"' for part in text.split('"')) + ")"
