"""The open rule: names that no sampled page had, read where and how their neighbours are read."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from unrender.page.names import MARKED, STRONG_MARKS, is_name, name_of, pairs_in
from unrender.page.text import collapse, is_too_long_for_a_label, label_key, text_of
from unrender.page.tree import Element, Text
from unrender.template.model import Open, Pairs, Record, Rule, Step
from unrender.template.reading.extents import inline_labels, opening_of
from unrender.template.reading.reader import Reader

_BELOW = Rule((Step(extent="below"),))


@lru_cache(maxsize=64)
def _keys(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(label_key, names))


def add_new_pairs(rule: Open, reader: Reader, record: Record) -> None:
    """Add the pairs whose names the template does not know, each under its section if the record has it."""
    known = _keys(rule.known)
    for pairs in rule.pairs:
        for element, name, value in new_pairs(pairs, reader, known):
            group = _section(pairs, reader, element, record, known)
            if not group.get(name):
                group[name] = value


def new_pairs(pairs: Pairs, reader: Reader, known: frozenset[str]) -> Iterator[tuple[Element, str, str]]:
    """Each name's element, name and value, but for names whose `label_key` is known."""
    read = _READERS.get(pairs.form, _of_element)
    for element in reader.tree.select(pairs.names):
        for name, value in read(pairs, reader, element, known):
            if value:
                yield element, name, value


Read = Iterator[tuple[str, str | None]]


def _of_element(pairs: Pairs, reader: Reader, element: Element, known: frozenset[str]) -> Read:
    text = opening_of(element) if pairs.form == "opening" else element.text
    if pairs.endings and not any(ending in text for ending in pairs.endings):
        return
    if is_too_long_for_a_label(text) or label_key(text) in known:
        return
    label = collapse(text) if pairs.form == "opening" else text_of(element)  # which costs more than those checks
    name = name_of(label)
    if is_name(name) and label_key(name) not in known and label.endswith(tuple(pairs.endings) or ""):
        yield name, reader.value(_BELOW if pairs.form == "header" else pairs.value, element)


def _in_own_text(pairs: Pairs, reader: Reader, element: Element, known: frozenset[str]) -> Read:
    marks = STRONG_MARKS if pairs.form == "names" else ("none",)
    # A name may be read in several ways, which all end at one place.
    names = [(label.name, (label.node, label.name.end)) for label in inline_labels(element) if label.name]
    settled = {end for name, end in names if label_key(name.text) in known}
    new: dict[str, None] = {}
    for name, end in names:
        if name.mark in marks and end not in settled:
            settled.add(end)
            new[name.text] = None
    first, *rest = pairs.value.find or (Step(),)
    for text in new:
        yield text, reader.value(replace(pairs.value, find=(replace(first, name=text), *rest)), element)


def _in_lines(pairs: Pairs, reader: Reader, element: Element, known: frozenset[str]) -> Read:
    # The names stand in the element's own text. Most that the CSS finds only hold other elements.
    if any(type(node) is Text and MARKED.search(node.data) for node in element.children):
        for line in text_of(element).split("\n"):
            yield from ((name, value) for name, value in pairs_in(line) if label_key(name) not in known)


_READERS: dict[str, Callable[[Pairs, Reader, Element, frozenset[str]], Read]] = {
    "names": _in_own_text,
    "texts": _in_own_text,
    "lines": _in_lines,
}


def _section(pairs: Pairs, reader: Reader, label: Element, record: Record, known: frozenset[str]) -> Record:
    if not pairs.sections:
        return record
    heading = reader.heading_over(label, pairs.sections, pairs.names)
    if (group := _group(record, heading)) is not None:
        return group
    # A known section that the record lacks was renamed or dropped, and must not come back.
    if is_name(heading) and heading not in record and label_key(heading) not in known:
        group = record[heading] = {}
        return group
    return record


def _group(record: Record, name: str) -> Record | None:
    for key, entry in record.items():
        if isinstance(entry, dict) and (found := entry if key == name else _group(entry, name)) is not None:
            return found
    return None
