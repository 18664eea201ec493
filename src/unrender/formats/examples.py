"""The record that a user writes for an example page: XML, JSON, or name=value pairs."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from unrender.errors import ExampleError
from unrender.files import read_text
from unrender.formats.destination import Row
from unrender.formats.skeleton import Skeleton, attributes_of
from unrender.formats.table_examples import is_table
from unrender.formats.xml_input import MAX_NESTING, TEXT, key_of, own_text, parse
from unrender.induction.locating.examples import AT, VALUE
from unrender.induction.locating.scopes import Scope
from unrender.page import Page
from unrender.page.tree import Element, children
from unrender.template.model import RESERVED
from unrender.template.reading.reader import Reader

MAX_EXAMPLE_BYTES = 4 * 2**20
_NO_FIELDS = RESERVED | {"_list", "_fixed", AT}
"""Attributes that are hints, or that a run has added: a corrected output is an example too."""


class WrittenExample(NamedTuple):
    page: Page
    record: Row | Element
    name: str
    """Where the record was written."""


def is_record(place: str) -> bool:
    """Whether a name among pages is that of a record file. A page in XHTML may end in .xml too."""
    path = Path(place)
    if is_table(path):
        return True
    if path.suffix.lower() not in (".xml", ".json") or not os.path.isfile(path):  # noqa: PTH113
        return False
    try:
        return "<html" not in read_text(path, MAX_EXAMPLE_BYTES, ExampleError).lower()
    except ExampleError:
        return False


def read_example(page: Page, path: Path) -> WrittenExample:
    text = read_text(path, MAX_EXAMPLE_BYTES, ExampleError)
    opening = text.lstrip().lower()
    if opening.startswith(("<!doctype html", "<html")) or path.suffix.lower() in (".html", ".htm"):
        raise ExampleError(f"{path}: this is a page, where the example's record (XML, JSON, CSV or xlsx) belongs")
    if opening.startswith("<"):
        root = parse(text, str(path), ExampleError)
        inner = children(root)
        return WrittenExample(page, inner[0] if len(inner) == 1 and inner[0].attr("_page") else root, str(path))
    if not opening.startswith(("{", "[")):
        raise ExampleError(f'{path}: the record must be XML or JSON, such as {{"title": "…"}}, or a .csv or .xlsx file')
    return WrittenExample(page, _json_record(text, path), str(path))


def paired_example(page: Page, pairs: Iterable[str]) -> WrittenExample:
    """A name that is repeated, or ends in [], makes a list."""
    record: Row = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        key = name.strip().removesuffix("[]")
        if not (equals and key):
            raise ExampleError(f"--field {pair}: write it as name=value")
        if key in record or name.strip().endswith("[]"):
            earlier = record.get(key, [])
            items = earlier if isinstance(earlier, list) else [earlier]
            record[key] = [item for item in (*items, value) if item]
        else:
            record[key] = value
    return WrittenExample(page, record, "--field")


def _json_record(text: str, path: Path) -> Row:
    def once_each(pairs: list[tuple[str, Any]]) -> Row:
        for name, times in Counter(name for name, _ in pairs).items():
            if times > 1:
                raise ExampleError(f'{path}: "{name}" stands twice; give it once, with a list of its values')
        return dict(pairs)

    try:
        data = json.loads(text, object_pairs_hook=once_each, strict=False)
        json.dumps(data, ensure_ascii=False).encode()  # JSON can spell half a surrogate pair
    except json.JSONDecodeError as error:
        raise ExampleError(
            f"{path}: line {error.lineno}, column {error.colno}: malformed JSON ({error.msg})"
        ) from error
    except ValueError as error:
        raise ExampleError(f"{path}: {error}") from error
    except RecursionError:
        raise ExampleError(f"{path}: nested more than {MAX_NESTING} deep") from None
    if isinstance(data, list):
        data = data[0] if len(data) == 1 and isinstance(data[0], dict) and "_page" in data[0] else {"items": data}
    return {name: value for name, value in data.items() if name not in RESERVED}


def records_of(examples: Sequence[WrittenExample]) -> tuple[list[Row], str]:
    """The examples' records, and the skeleton of those in XML. What is a list in one of these is a list in all."""
    roots = [(example, example.record) for example in examples if isinstance(example.record, Element)]
    if not roots:
        return [cast(Row, example.record) for example in examples], ""
    shape = _XmlShape(roots)
    records = [shape.fields(record) if isinstance(record, Element) else record for _, record, _ in examples]
    return records, str(shape.skeleton)


class _XmlShape:
    """What all the elements in one place of the examples have in common."""

    def __init__(self, found: list[tuple[WrittenExample, Element]], many: bool = False) -> None:
        self.many = many or any((element.attr("_list") or "").lower() in ("true", "1") for _, element in found)
        self.has_text = any(own_text(element) for _, element in found)
        places: dict[str, list[tuple[WrittenExample, Element]]] = {}
        repeated: set[str] = set()
        for example, element in found:
            inner = children(element)
            if inner and (text := own_text(element)):
                raise ExampleError(
                    f"{example.name}: <{element.tag}> holds both elements and the text “{text[:40]}”;"
                    " give the text an element of its own, or leave out the markup inside it"
                )
            repeated.update(key for key, times in Counter(map(key_of, inner)).items() if times > 1)
            for child in inner:
                places.setdefault(key_of(child), []).append((example, child))
        self.parts = {key: _XmlShape(inner, key in repeated) for key, inner in places.items()}
        if self.parts and self.has_text:
            example, element = next(pair for pair in found if own_text(pair[1]))
            raise ExampleError(f"{example.name}: <{element.tag}> holds text in one place and elements in another")
        names = dict.fromkeys(name for _, element in found for name in element.attrs if name not in _NO_FIELDS)
        attributes = {name: _fixed_value(name, found) for name in names}
        parts = {key: shape.skeleton for key, shape in self.parts.items()}
        self.skeleton: Skeleton = Skeleton(found[0][1].tag, attributes, parts)

    def value(self, element: Element) -> Row | str | None:
        if self.parts or "" in self.skeleton.attributes.values():
            return self.fields(element)
        return _placed_text(element)

    def fields(self, element: Element) -> Row:
        record: Row = {
            f"@{name}": text or None
            for name, text in attributes_of(element).items()
            if self.skeleton.attributes.get(name) == ""
        }
        if self.has_text:
            record[TEXT] = _placed_text(element)
        for child in children(element):
            shape = self.parts[key := key_of(child)]
            value = shape.value(child)
            if shape.many:
                record.setdefault(key, []).extend([value] if value else [])
            else:
                record[key] = value
        return record


def _placed_text(element: Element) -> Row | str | None:
    """The element's text, with its place on the page if it names one."""
    text, place = own_text(element), element.attr(AT)
    return {VALUE: text, AT: place} if text and place else text or None


def _fixed_value(name: str, found: list[tuple[WrittenExample, Element]]) -> str:
    """The value of an attribute that belongs to the skeleton and is the same in every record; else nothing."""
    holders = [(example, element) for example, element in found if name in element.attrs]
    example, element = holders[0]
    value = element.attr(name) or ""
    declared = (
        name.partition(":")[0] in ("xmlns", "xml", "xsi")
        or (name == "name" and element.tag == "field")
        or any(name in (holder.attr("_fixed") or "").split() for _, holder in holders)
    )
    if any(holder.attr(name) != value for _, holder in holders):
        if declared:
            raise ExampleError(f"{example.name}: {name} of <{element.tag}> is fixed, so it must be the same throughout")
        return ""
    if declared or name == "version":
        return value
    if not value or Scope(Reader(example.page)).mentions(value):
        return ""
    # A word such as "draft" describes the element. An id or an address would be wrong in every other record.
    missing = f'{example.name}: {name}="{value}" of <{element.tag}> is not on {example.page.name}'
    if len(holders) < len(found) or any(char.isdigit() or char == "/" for char in value):
        raise ExampleError(f'{missing}; correct it, or add _fixed="{name}" if it is to be the same in every record')
    warnings.warn(f'{missing}, so every record gets it as it is; add _fixed="{name}" to confirm', stacklevel=2)
    return value
