"""Whether a page is of the series that a template was learned on, and whether its markup has changed."""

import re
from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from zlib import crc32

from unrender.page.text import label_key
from unrender.page.tree import Element, classes, lineage
from unrender.template.model import Locator, Model, Record, Records, Step, Value
from unrender.template.reading.reader import Reader

ENOUGH_PAGES = 3
"""Fewer pages than this do not show what a series always has."""

_FEW_MARKS, _HALF_THE_MARKS, _MOST_MARKS = 1 / 3, 1 / 2, 3 / 4
_LONGEST_WORD = 200
_LEVELS = 4
_NO_DIGITS = str.maketrans("", "", "0123456789")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"')
_NAME = re.compile(r"(?<!\\)[.#](?:[\w-]|\\.)++|\[id\^|@class")


def holds(mark: Step, reader: Reader) -> bool:
    return reader.finds(mark) if mark.wording else reader.has(mark.css or "*")


def fits(model: Model, reader: Reader, record: Record) -> bool:
    """Whether the page has enough of the series' marks, and of the fields that all its pages had."""
    expected = len(model.expected)
    given = len([name for name in model.expected if record.get(name)])
    if not given and expected > 1:
        return False
    marks = model.fit.marks
    needed = ceil(len(marks) * _share_of_marks_needed(model, given, expected))
    for mark in marks:
        if not needed:
            break
        if holds(mark, reader):
            needed -= 1
    return not needed and bool(marks or given or not expected)


def _share_of_marks_needed(model: Model, given: int, expected: int) -> float:
    """The fewer of the expected fields a page gives, the more marks it needs."""
    if model.fit.pages < ENOUGH_PAGES or given == expected > 2:
        return _FEW_MARKS
    return _HALF_THE_MARKS if 2 * given >= expected else _MOST_MARKS


def is_expected(field: Value | Records) -> bool:
    """Whether every page had it at learning."""
    return field.fill == 1 if isinstance(field, Records) else field.profile is not None and field.profile.fill == 1


def is_redesign(model: Model, reader: Reader) -> bool:
    """Whether a page that does not fit still says most of what the series said around its fields."""
    shown = {label_key(text) for text in reader.tree.stripped_strings if len(text) < _LONGEST_WORD}
    return 2 * sum(label_key(word) in shown for word in model.fit.words) > len(model.fit.words)


def markup_names(css: str) -> list[str]:
    """The classes and ids that a selector asks for."""
    return _NAME.findall(_QUOTED.sub("", css))


@lru_cache(maxsize=4096)
def names_in_locator(locator: Locator) -> frozenset[str]:
    return frozenset(name for step in locator for name in markup_names(f"{step.css} {step.above} {step.xpath}"))


def name_digest(name: str) -> str:
    """A class's or an id's short stand-in. Numbers in it are the page's own."""
    return f"{crc32(name.translate(_NO_DIGITS).encode(errors='replace')) >> 12:05x}"


def names_on(element: Element) -> list[str]:
    return [*classes(element), *filter(None, [element.attr("id")])]


def is_renamed(model: Model, element: Element) -> bool:
    """Whether an element, or one close around it, has a new name."""
    below_body = lineage(element)[:-2]
    return has_new_name(model, below_body[:_LEVELS])


def has_new_name(model: Model, elements: Iterable[Element]) -> bool:
    """Whether any has a class or an id that learning did not see near the fields."""
    known = model.fit.names
    return bool(known) and any(name_digest(name) not in known for each in elements for name in names_on(each))
