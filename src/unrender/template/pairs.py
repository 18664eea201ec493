"""The open rule: names that no sampled page had, read where and how their neighbours are read."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from unrender.page.text import collapse, label_key, text_of
from unrender.page.tree import Element, Text, xpath_string
from unrender.template.extents import opening_of
from unrender.template.model import Open, Pairs, Record, Rule, Step
from unrender.template.reader import Reader

MAX_NAME = 90
_MAX_WORDS = 12
_MAX_INLINE_WORDS = 7
_BRACKETS = ("【】", "［］", "[]", "＜＞", "〈〉", "《》")
_WORDS = r"(?:(?<=[a-z]) [a-z]++$)?"  # "■Release date" is all name
_MARKS = {
    **{a: re.compile(rf"\{a}([^\{a}\{b}]{{1,40}})\{b}\s*+[:：]?") for a, b in map(tuple, _BRACKETS)},
    **{mark: re.compile(rf"{mark} ?([^\s:：{mark}]{{1,15}}+{_WORDS})(?: ?[:：]|(?= |$))") for mark in "■◆●□◇▼"},
}
MARKED = re.compile(r"[:：【\[［＜〈《■◆●□◇▼]")
"""Found in any text that may hold a pair."""
_COLON = re.compile(r"([^:：]{1,40})(?:：|:(?!//|:\S|:$)(?!(?<=\d:)\d))")
_SEPARATOR = re.compile(r"( [/|｜／·•] )")
_ENDED = re.compile(r"。|[！!]$|\.\.\.|…")
_TWO_SENTENCES = re.compile(r"[a-z]{4}\. [A-Z]")
_SIBLINGS = ("following-sibling::*", "preceding-sibling::*")
_WRAPPED = re.compile(r"(?<=[ぁ-鿿])\n(?=[ぁ-鿿])")  # Japanese breaks a line within a word
_LETTER = re.compile(r"[^\W\d_]")


class Inline(NamedTuple):
    """A pair within one line of text."""

    name: str
    lead: str
    """The name as it stands, with its colon or brackets."""
    value: str
    until: str
    """What parts it from the other pairs of its line."""


def name_of(label: str) -> str:
    """A label without its bullet, brackets and colon."""
    name = collapse(_WRAPPED.sub("", label)).lstrip("•·・■□●○◆◇▼▶»*/|- ").rstrip(":：¶ \u200e\u200f")
    return name[1:-1].strip() if name[:1] + name[-1:] in _BRACKETS else name


def is_name(name: str) -> bool:
    """Whether a text could name something: it is short, has a letter and is no sentence."""
    words = name.count(" ") + 1
    if len(name) > MAX_NAME or words > _MAX_WORDS or name.count("(") != name.count(")"):
        return False
    return bool(_LETTER.search(name)) and not _ENDED.search(name) and not (words > 4 and _TWO_SENTENCES.search(name))


def inline_pairs(line: str) -> list[Inline]:
    """The pairs of "name: value", "name: value / name: value", "【name】value" or "■name value"."""
    opener = line[:1]
    if opener in _MARKS and _MARKS[opener].match(line):
        until = opener if opener != "[" else ""  # values have square brackets too
        marks = list(_MARKS[opener].finditer(line))[: None if until else 1]
        ends = [*(mark.start() for mark in marks[1:]), len(line)]
        found = [
            Inline(name_of(mark[1]), mark[0].strip(), line[mark.end() : end].strip(), until)
            for mark, end in zip(marks, ends, strict=True)
        ]
    else:
        parts = _SEPARATOR.split(line)
        until = parts[1] if sum(bool(_COLON.match(part)) for part in parts[::2]) > 1 else ""
        found = [
            Inline(name_of(mark[1]), mark[0], part[mark.end() :].strip(), until)
            for part in (line.split(until) if until else [line])
            if (mark := _COLON.match(part))
        ]
    return [pair for pair in found if is_name(pair.name) and pair.name.count(" ") < _MAX_INLINE_WORDS]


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
    for element in reader.tree.select(pairs.names):
        if pairs.form == "lines":
            # The names stand in the element's own text. Most that the CSS finds only hold other elements.
            marked = any(type(node) is Text and MARKED.search(node.data) for node in element.children)
            for line in text_of(element).split("\n") if marked else ():
                for pair in inline_pairs(line):
                    if pair.value and label_key(pair.name) not in known:
                        yield element, pair.name, pair.value
        elif label_key(opening_of(element) if pairs.form == "opening" else element.text) not in known:
            label = collapse(opening_of(element)) if pairs.form == "opening" else text_of(element)
            name = name_of(label)
            if is_name(name) and label_key(name) not in known and label.endswith(tuple(pairs.endings) or ""):
                rule = Rule((Step(xpath=beneath(element)),)) if pairs.form == "header" else pairs.value
                if value := reader.value(rule, element):
                    yield element, name, value


def beneath(header: Element) -> str:
    """An XPath from a header to the cell below it, whichever column a page gives it."""
    named = f"[normalize-space()={xpath_string(str(header.xpath('normalize-space()')))}]"
    down, up = ("following::tr", "preceding::tr") if header.tag in ("th", "td") else _SIBLINGS
    return f"self::*{named}/../{down}[1]/*[count(../{up}[1]/*{named}/preceding-sibling::*) + 1]"


def _section(pairs: Pairs, reader: Reader, label: Element, record: Record, known: frozenset[str]) -> Record:
    if not pairs.sections:
        return record
    heading = ""
    headings = set(reader.tree.select(pairs.sections))
    for element in reader.tree.select(f"{pairs.sections}, {pairs.names}"):
        if element == label:
            break
        if element in headings:
            heading = name_of(text_of(element))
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
