"""Keys into a page's data. Lists on the way are looked through, and a text that holds JSON is read as that.

A key that the data does not have to the letter may be a pattern:

    Book:*           every key that starts so; * alone is also every item of a list
    Book:{query.id}  the key that ends in the text at these keys
    name=Weight      the objects that have this value
    [1]              the item at this place
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from unrender.page.nuxt import unflattened
from unrender.page.scripts import ROW_NUMBER, data_in, without_surrogates
from unrender.page.text import collapse
from unrender.page.tree import Element

ANY = "*"
MAX_DEPTH = 60

_PLACE = re.compile(r"\[([0-9]{1,6})\]")
_REFERENCE = re.compile(r"([^{]*+)\{([^{}]++)\}")

looks_like_data = re.compile(rf"""\s*+(?:\{{\s*+(?:["']|[\w$]++\s*+:)|\[\s*+[\[{{"'\d-]|{ROW_NUMBER})""").match


class TrailStep(NamedTuple):
    container: Any
    step: str | int
    """A key of an object, or a place in a list."""


Trail: TypeAlias = tuple[TrailStep, ...]
"""The way to one value."""


def is_script(element: Element) -> bool:
    """Whether an element may hold data, as JSON or in code."""
    kind = (element.attr("type") or "javascript").lower()
    return element.tag == "script" and ("json" in kind or "script" in kind or kind == "module")


def data_of(script: Element) -> Any:
    data = data_in(script.text)
    return unflattened(data) if script.attr("id") == "__NUXT_DATA__" and type(data) is list else data


def json_script(text: str) -> str:
    """The markup of a script that holds some JSON."""
    return '<script type="application/json">' + text.replace("<", "\\u003c") + "</script>"


def follow(data: Any, keys: Sequence[str]) -> list[Any]:
    """What stands at the end of the keys."""
    found = [data]
    for key in keys:
        found = [inner for each in found for inner in _step(each, key, data, 0)]
    return [inner for each in found for inner in (each if type(each) is tuple else (each,))]


def _step(data: Any, key: str, root: Any, depth: int) -> list[Any]:
    if type(data) is str:
        data = _inner_data(data)
    if type(data) is dict:
        return [data[key]] if key in data else _by_pattern(data, key, root)
    if type(data) is list and key == ANY:
        return data
    if type(data) is list and (place := _PLACE.fullmatch(key)):
        return data[int(place[1]) :][:1]
    if isinstance(data, list | tuple) and depth < MAX_DEPTH:
        return [inner for item in data for inner in _step(item, key, root, depth + 1)]
    return []


def _by_pattern(data: dict[str, Any], key: str, root: Any) -> list[Any]:
    if key.endswith(ANY):
        return [value for name, value in data.items() if name.startswith(key[:-1])]
    if reference := _REFERENCE.fullmatch(key):
        names = (reference[1] + text for text in texts_at(root, reference[2].split("."))[:1])
        return [data[name] for name in names if name in data]
    name, is_condition, wanted = key.partition("=")
    return [data] if is_condition and wanted in texts_at(data.get(name), ()) else []


def _inner_data(text: str) -> Any:
    return data_in(text) if looks_like_data(text) else None


def texts_at(data: Any, keys: Sequence[str]) -> list[str]:
    """The texts, numbers and truth values at the end of the keys."""
    texts = []
    pending = follow(data, keys)[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, list | tuple):
            pending += reversed(value)
        elif value is not None and type(value) is not dict:
            texts.append(_as_text(value))
    return texts


def _as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else without_surrogates(str(value))


def leaves_of(data: Any) -> Iterator[tuple[Trail, str]]:
    """Every text, number and truth value in the data that is not blank, in its order."""
    pending: list[tuple[Trail, Any]] = [((), data)]
    while pending:
        trail, data = pending.pop()
        data = (type(data) is str and _inner_data(data)) or data
        if data is None or len(trail) > MAX_DEPTH:
            continue
        if isinstance(data, dict):
            keys = [key for key in data if key == without_surrogates(key)]
            pending += [((*trail, TrailStep(data, key)), data[key]) for key in reversed(keys)]
        elif isinstance(data, list | tuple):
            pending += [((*trail, TrailStep(data, place)), data[place]) for place in reversed(range(len(data)))]
        elif trail and (text := collapse(_as_text(data))):
            yield trail, text


def plain_keys(trail: Trail) -> tuple[str, ...]:
    """Keys that look through the lists on the way."""
    return tuple(link.step for link in trail if isinstance(link.step, str))
