"""Reading XML that users bring: an example, or records that unrender wrote."""

import re
from collections import Counter, defaultdict
from typing import Any

from unrender.errors import UnrenderError
from unrender.page.tree import Element, HTMLParseError, children, parse_xml

MAX_NESTING = 20
TEXT = "#text"
"""The key of an element's own text, where it has attributes as fields ("@name") too."""
_QUOTED_AROUND = 40
"""How many characters a message shows on either side of a fault."""


def parse(text: str, name: str, error: type[UnrenderError]) -> Element:
    """The root of an XML text. Trouble is raised as `error`, with `name` and the place."""
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
    text = text.lstrip()  # XML allows nothing before its declaration, but people leave a line there
    try:
        root = parse_xml(text).root
    except HTMLParseError as cause:
        fault = cause.error
        what = fault.code.removeprefix("xml-").replace("-", " ")
        whole_line = "".join(text.split("\n")[fault.line - 1 : fault.line])
        line = whole_line[max(fault.col - _QUOTED_AROUND, 0) : fault.col + _QUOTED_AROUND].strip()
        hint = "; write & as &amp;" if re.search(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)", line) else ""
        raise error(
            f"{name}: line {fault.line + blank_lines}, column {fault.col + 1}: malformed XML ({what}) at `{line}`{hint}"
        ) from cause
    assert root is not None
    level = [root]
    for _ in range(MAX_NESTING):
        if not (level := [child for element in level for child in children(element)]):
            return root
    raise error(f"{name}: nested more than {MAX_NESTING} deep")


def key_of(element: Element) -> str:
    return (element.tag == "field" and element.attr("name")) or element.tag


def own_text(element: Element) -> str:
    parts = (getattr(node, "data", "") for node in element.children if type(node).__name__ in ("Text", "CData"))
    return "".join(parts).strip()


def records_in(root: Element) -> list[dict[str, Any]]:
    """The records of a `<records>` document, or the one of a page's own file."""
    elements = children(root) if root.tag.rpartition(":")[2] == "records" and not root.attr("_page") else [root]
    records = _values(elements, are_records=True)
    for record in records:
        if record.pop("_fits", None) == "false":
            record["_fits"] = False
    return records


def _values(elements: list[Element], *, are_records: bool = False) -> list[Any]:
    """The values of the elements in one place. All get one shape: what is repeated in one is a list in all."""
    places: dict[str, list[tuple[int, Element]]] = defaultdict(list)
    for at, element in enumerate(elements):
        for child in children(element):
            places[key_of(child)].append((at, child))
    names = dict.fromkeys(name for element in elements for name in element.attrs if _is_field(element, name))
    texts = [own_text(element) or None for element in elements]
    if not (places or names or are_records):
        return texts
    any_text = any(texts)
    records: list[dict[str, Any]] = [
        {name if name in ("_page", "_fits") else f"@{name}": element.attr(name) for name in names}
        | ({TEXT: text} if any_text else {})
        for element, text in zip(elements, texts, strict=True)
    ]
    for key, found in places.items():
        many = max(Counter(at for at, _ in found).values()) > 1
        for record in records:
            record[key] = [] if many else None
        for (at, _), value in zip(found, _values([child for _, child in found]), strict=True):
            if many:
                records[at][key].append(value)
            else:
                records[at][key] = value
    return records


def _is_field(element: Element, name: str) -> bool:
    return name.partition(":")[0] not in ("xmlns", "xml", "xsi") and (element.tag, name) != ("field", "name")
