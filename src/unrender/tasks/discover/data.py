"""The fields of pages that show next to nothing, and have their content in data. Its keys are the names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import median
from typing import Any, NamedTuple

from msgspec.structs import replace

from unrender.induction.fields.keys import Keys, pair_condition
from unrender.induction.fields.routes import script_css
from unrender.page.data import ANY, follow, is_script, looks_like_data, texts_at
from unrender.page.folded import has_markup
from unrender.page.tree import escape_identifier
from unrender.tasks.discover.naming import unused
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.model import Field, Locator, Records, Rule, Step, Units, Value
from unrender.template.reading.fill import entry
from unrender.template.reading.reader import Reader

_LITTLE_TEXT = 200
"""In characters that are a page's own."""
_MOST_FIELDS = 80
_UNITS = 60
"""About so many of a list's records are looked at, over all pages."""
_DEPTH = 12
_RAREST = 4
"""A field is in at least one of so many pages or records."""
_FOR_MACHINES = re.compile(r"(?i)^[_@$]|token|nonce|csrf|session|timestamp|(?:build|request|trace)_?id|cursor|hash$")
_VAGUE_KEYS = frozenset({"value", "text", "amount", "url", "src", "node", "edges", "nodes", "list", "data"})
_TYPE = re.compile(r"[A-Za-z_]++:")
"""The start of a key such as "Product:42"."""


class _DataHolder(NamedTuple):
    """Where the data is, from a page or from a record."""

    find: Locator = ()
    attribute: str = ""


class _DataField(NamedTuple):
    names: Keys
    """The keys to it that say something."""
    field: Value | Records
    texts: tuple[tuple[str, ...], ...]
    """On each page, or in each record."""


def data_fields(study: Study, others: Sequence[FoundField]) -> list[FoundField]:
    """`others` are the fields of the markup. What they say is not said again."""
    if median(page.own(0, len(page.view.pieces)) for page in study.pages) >= _LITTLE_TEXT:
        return []
    readers = list(study.readers.values())
    found = [
        each
        for source in dict.fromkeys(source for reader in readers for source in _sources(reader))
        for each in _Walk(source, [_data_of(source, reader) for reader in readers]).fields((), ())
    ]
    shown = [each.field for each in others if isinstance(each.field, Value) and not each.field.many]
    said = {tuple(tuple(texts_at(entry(field, reader, reader.tree), ())) for reader in readers) for field in shown}
    fields = _named([each for each in found if each.texts not in said], {each.path[0] for each in others})
    return [FoundField((name,), field, {}) for name, field in fields.items()]


def _sources(reader: Reader) -> Iterator[_DataHolder]:
    for box in reader.view.boxes:
        if box.tag != "script":
            names = [name for name in box.element.attrs if looks_like_data(box.element.attr(name) or "")]
            yield from (_DataHolder((Step(f"[{escape_identifier(name)}]"),), name) for name in names)
        elif is_script(box.element) and "ld+json" not in (box.element.attr("type") or ""):
            yield _DataHolder((Step(script_css(box.element)[-1]),))


def _data_of(source: _DataHolder, reader: Reader) -> tuple[Any, ...]:
    return tuple(reader.json(element, source.attribute) for element in reader.find(source.find, reader.tree))


class _Walk:
    """Through the data of some pages, or of some records, all at once."""

    def __init__(self, source: _DataHolder, data: Sequence[Any], depth: int = 0) -> None:
        self.source = source
        self.data = data
        self.depth = depth

    def fields(self, keys: Keys, names: Keys) -> Iterator[_DataField]:
        here = [follow(each, keys) for each in self.data]
        if _RAREST * sum(map(bool, here)) < len(here) or self.depth + len(keys) > _DEPTH:
            return
        things = [[thing for thing in _items(found) if isinstance(thing, dict)] for found in here]
        is_list = any(isinstance(each, list) for found in here for each in found)
        if not any(things):
            yield from self._value(keys, names)
        elif conditions := _pair_conditions(things):
            for condition, value_key in conditions.items():
                yield from self._value((*keys, condition, value_key), (*names, condition.partition("=")[2]))
        elif (keys or is_list) and max(map(len, things)) > 1:
            yield from self._records((*keys, ANY) if is_list else keys, names)
        else:
            for key in _keys_of(things):
                name = key.removesuffix(ANY).removesuffix(":")
                yield from self.fields((*keys, key), (*names, name) if name else names)

    def _value(self, keys: Keys, names: Keys) -> Iterator[_DataField]:
        texts = tuple(tuple(text for text in texts_at(each, keys) if text.strip()) for each in self.data)
        if keys and any(texts) and len(set(texts)) >= min(2, len(texts)):
            is_markup = any(has_markup(text) for each in texts for text in each)
            rule = Rule(self.source.find, attribute=self.source.attribute, json=keys, markup=is_markup)
            yield _DataField(names, Value((rule,), many=any(len(set(each)) > 1 for each in texts)), texts)

    def _records(self, keys: Keys, names: Keys) -> Iterator[_DataField]:
        lists = [follow(each, keys) for each in self.data]
        if len(lists) > 1 and all(each == lists[0] for each in lists):
            return  # a menu
        units = [unit for each in lists for unit in each[: _UNITS // len(lists) + 2]]
        columns = list(_Walk(_DataHolder(), units, self.depth + len(keys)).fields((), ()))
        if fields := _named(columns, set()):
            rule = Units(self.source.find, json=keys, attribute=self.source.attribute)
            first = next(iter(fields.values()))
            leading = first.rules[0].json if isinstance(first, Value) else ()
            texts = tuple((str(len(each)), *texts_at(each, leading)) for each in lists)
            yield _DataField(names, Records((rule,), fields), texts)


def _items(found: list[Any]) -> list[Any]:
    return [item for each in found for item in (each if isinstance(each, list) else [each])]


def _pair_conditions(things: list[list[dict[str, Any]]]) -> dict[str, str]:
    """For a list of names with their values, the condition for each name and the key of its value."""
    pairs = [pair_condition(thing) if len(thing) <= 2 else None for each in things for thing in each]
    conditions = dict(filter(None, pairs))
    return conditions if all(pairs) and 2 * len(conditions) <= len(pairs) else {}


def _keys_of(things: list[list[dict[str, Any]]]) -> list[str]:
    """With a pattern for the keys that are ids: they lead to objects, and hardly another page has them."""
    pages_with = Counter(key for each in things for key in {key for thing in each for key in thing})
    is_fixed = {key: count > 1 for key, count in pages_with.items()}
    keys = []
    has_only_own_keys = len(things) > 2 and not any(is_fixed.values())
    for thing in chain.from_iterable(things):
        for key, value in thing.items():
            has_digits, kind = any(map(str.isdigit, key)), _TYPE.match(key)
            is_id = key.isdigit() or has_only_own_keys or (has_digits and (kind or not is_fixed[key]))
            if is_id and isinstance(value, dict):
                keys.append((kind[0] if kind else "") + ANY)
            elif key.isprintable() and not (_FOR_MACHINES.search(key) and not isinstance(value, dict | tuple)):
                keys.append(key)
    return list(dict.fromkeys(keys))


def _named(found: Sequence[_DataField], taken: set[str]) -> dict[str, Field]:
    """Each by its last key, and by the one before it too where the last says little or is taken."""
    first_of_each = {each.texts: each for each in reversed(found)}
    distinct = [each for each in found if first_of_each[each.texts] is each][:_MOST_FIELDS]
    uses = Counter(each.names[-1:] for each in distinct)
    shallowest = {each.names[-1:]: each for each in sorted(distinct, key=lambda each: -len(each.names))}
    fields: dict[str, Field] = {}
    values = sum(isinstance(each.field, Value) for each in distinct)
    for each in distinct:
        last = each.names[-1:]
        is_plain = (uses[last] == 1 or shallowest[last] is each) and _VAGUE_KEYS.isdisjoint(last)
        name = " ".join(last if is_plain else each.names[-2:]) or "items"
        field = each.field
        if isinstance(field, Records):  # beside more facts than it has columns, a list is one of them
            field = replace(field, side=values >= len(field.fields))
        fields[unused(name, fields, taken)] = field
    return fields
