"""The example XML, emptied: which elements there are, how they nest, and which attributes never change."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from xml.parsers import expat

from unrender.formats.destination import Row
from unrender.formats.xml_input import TEXT, key_of
from unrender.page.tree import Element, children

_MARKUP = re.compile('[&<>"\r\n\t\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]')
_IN_TEXT = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;", '"': '"', "\n": "\n", "\t": "\t"}
_IN_ATTRIBUTE = {**_IN_TEXT, '"': "&quot;", "\n": "&#10;", "\t": "&#9;"}


@dataclass
class Skeleton:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    """An empty one is a field."""
    parts: dict[str, "Skeleton"] = field(default_factory=dict)
    """The child elements, by their keys in a record."""

    @staticmethod
    def of(element: Element) -> "Skeleton":
        parts = {key_of(child): Skeleton.of(child) for child in children(element)}
        return Skeleton(element.tag, attributes_of(element), parts)

    @property
    def declaration(self) -> str:
        """The attribute that binds the tag's prefix, or the lack of one, to a namespace."""
        prefix, colon, _ = self.tag.partition(":")
        return f"xmlns:{prefix}" if colon else "xmlns"

    def __str__(self) -> str:
        return f"<{self.tag}{attribute_list(self.attributes)}" + (
            f">{''.join(map(str, self.parts.values()))}</{self.tag}>" if self.parts else "/>"
        )

    def filled(self, value: object, margin: str = "", marks: dict[str, str] | None = None) -> Iterator[str]:
        """The lines of this element around a value, once for each item of a list. `marks` are further attributes."""
        if isinstance(value, list):
            for item in value:
                yield from self.filled(item, margin)
            return
        if isinstance(value, str) and value and not (self.attributes or self.parts or marks):  # as most elements are
            yield f"{margin}<{self.tag}>{_escape(value, _IN_TEXT)}</{self.tag}>"
            return
        record: Row = dict(value) if isinstance(value, dict) else {TEXT: value}
        given = {name: fixed or _text(record.pop(f"@{name}", None)) for name, fixed in self.attributes.items()}
        text = _escape(_text(record.pop(TEXT, None)), _IN_TEXT)
        lines = [
            line
            for key in self.parts | record
            for line in (self.parts.get(key) or named(key)).filled(record.get(key), margin + "  ")
        ]
        if text or lines:  # what was nil on the example's page is not on this one
            given.pop("xsi:nil", None)
        shown = {name: text for name, text in given.items() if text or name == "xmlns"}
        opening = f"{margin}<{self.tag}{attribute_list(shown | (marks or {}))}"
        if lines:
            yield from (f"{opening}>{text}", *lines, f"{margin}</{self.tag}>")
        else:
            yield f"{opening}>{text}</{self.tag}>" if text else f"{opening}/>"


def attributes_of(element: Element) -> dict[str, str]:
    return {name: element.attr(name) or "" for name in element.attrs}


@lru_cache(maxsize=4096)
def named(key: str) -> Skeleton:
    """The element for a field that the example XML, if there was one, did not have."""
    if re.fullmatch(r"[\w.-]+", key):
        try:
            expat.ParserCreate().Parse(f"<{key}/>", True)  # the strictest of the common parsers about names
            return Skeleton(key)
        except expat.ExpatError:
            pass
    return Skeleton("field", {"name": key})


def _text(value: object) -> str:
    if value is None:
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def attribute_list(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{_escape(text, _IN_ATTRIBUTE)}"' for name, text in attributes.items())


def _escape(text: str, table: dict[str, str]) -> str:
    return _MARKUP.sub(lambda match: table.get(match[0], "\ufffd"), text)  # XML has no way to spell the others
