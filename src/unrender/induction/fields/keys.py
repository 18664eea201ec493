"""From the trail to a value in one page's data, to keys that find its like in the data of the others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from unrender.page.data import ANY, Trail, TrailStep, follow, leaves_of, plain_keys, texts_at

Keys: TypeAlias = tuple[str, ...]

_NAMING_KEYS = ("name", "key", "label", "title", "type", "@type", "code", "kind", "property", "propertyID")
_VALUE_KEYS = ("value", "values", "val", "text", "content")
_LIKE_AN_ID = re.compile(r"\d\d|\d[A-Za-z]|[:(]|^\d")
_BEFORE_AN_ID = re.compile(r"[^\d{]*")
_PREFIX_ENDS = re.compile(r"[\W_]|$")


class KeyFinder:
    def __init__(self, own: Any, others: Sequence[Any]) -> None:
        """`own` is the example's data, and `others` that of the pages beside it."""
        self._own = own
        self._others = [data for data in others if data]

    def to_one(self, trail: Trail) -> Keys:
        """Keys that pick the trail's item in each list."""
        return self._along(trail, picked=len(trail))

    def to_all(self, trail: Trail) -> Keys:
        """Keys that take every item of the last list on the trail, and of the others if nothing names theirs."""
        lists = [depth for depth, link in enumerate(trail) if isinstance(link.step, int)]
        return self._along(trail, picked=lists[-1] if lists else 0, by_place=False)

    def through(self, trail: Trail) -> Keys:
        """Keys that look through every list."""
        return self._along(trail, picked=0)

    def _along(self, trail: Trail, *, picked: int, by_place: bool = True) -> Keys:
        """In the lists above the depth `picked` they take one item: by what names it or, `by_place`, by its number."""
        keys: Keys = ()
        for depth, (container, step) in enumerate(trail):
            rest = trail[depth + 1 :]
            may_count = by_place or not isinstance(container[step], dict)
            if isinstance(step, str):
                keys += type_condition(container, keys)
                keys += (self._key(keys, step, is_last=not rest),)
            elif depth < picked and (condition := self._condition(keys, trail[depth], rest)):
                keys += (condition,)
            elif depth < picked and may_count and _needs_place(trail[depth], rest, keys):
                keys += (f"[{step}]",)
        return keys

    def _having(self, keys: Keys) -> int:
        return sum(bool(follow(data, keys)) for data in self._others)

    def _is_usual(self, keys: Keys) -> bool:
        return 2 * self._having(keys) >= len(self._others)

    def _key(self, above: Keys, key: str, *, is_last: bool) -> str:
        """The key or, if it holds the page's own id, a pattern."""
        if not self._is_own(above, key, is_last=is_last):
            return key
        before_id = _BEFORE_AN_ID.findall(key)[0]
        ends = {0, *(found.end() for found in _PREFIX_ENDS.finditer(before_id))} - {len(key)}
        patterns = [key[:end] + ANY for end in sorted(ends, reverse=True)]
        pattern = max(patterns, key=lambda each: self._having((*above, each)))
        if any(len(follow(data, (*above, pattern))) > 1 for data in (self._own, *self._others)):
            return max(self._references(above, key), key=lambda each: self._having((*above, each)), default=pattern)
        return pattern

    def _is_own(self, above: Keys, key: str, *, is_last: bool) -> bool:
        looks_like_id = _LIKE_AN_ID.search(key) is not None
        if not self._others:
            return looks_like_id and not is_last and len(above) > 0
        if self._is_usual((*above, key)):
            return False
        # A key that most pages lack may also be an optional one among fixed names.
        beside = [each for data in self._others for each in follow(data, above) if isinstance(each, dict)]
        pages_with = Counter(name for each in beside for name in each)
        are_all_own = len(beside) > 1 and max(pages_with.values(), default=0) == 1
        return bool(beside) and (looks_like_id or (are_all_own and not is_last))

    def _references(self, above: Keys, key: str) -> Iterator[str]:
        """Patterns that take the id from where else the data has it, as the page's own among those of others."""
        for trail, text in leaves_of(self._own):
            is_beside = not any(link.step == key for link in trail)
            if is_beside and key.endswith(text) and not key.removesuffix(text)[-1:].isalnum():
                path = KeyFinder(None, self._others).through(trail)
                reference = f"{key.removesuffix(text)}{{{'.'.join(path)}}}"
                if follow(self._own, (*above, reference)) == follow(self._own, (*above, key)):
                    yield reference

    def _condition(self, above: Keys, link: TrailStep, rest: Trail) -> str:
        """What names the item among those of its list, as in {"name": "Weight", "value": "2 kg"}."""
        items, place = link
        item = items[place]
        if not (rest and isinstance(item, dict)) or type_condition(item, above):
            return ""
        is_pair = rest[0].step in _VALUE_KEYS
        for name in [*_NAMING_KEYS, *(item if place else ())]:
            if name != rest[0].step and isinstance(item.get(name), str) and "=" not in name:
                condition = f"{name}={item[name]}"
                is_usual = bool(self._others) and self._is_usual((*above, condition))
                is_alone = len(follow(items, (condition,))) == 1
                is_pair_name = name in _NAMING_KEYS and (is_pair or (bool(place) and not self._others))
                if is_alone and condition.isprintable() and (is_usual or is_pair_name):
                    return condition
        return ""


def pair_condition(thing: dict[str, Any]) -> tuple[str, str] | None:
    """For {"name": "Weight", "value": "2 kg"}, the condition "name=Weight" and the key "value"."""
    name = next((key for key in _NAMING_KEYS if isinstance(thing.get(key), str)), None)
    value = next((key for key in _VALUE_KEYS if key in thing), None)
    return (f"{name}={thing[name]}", value) if name and value and thing[name].isprintable() else None


def type_condition(thing: dict[str, Any], above: Keys) -> Keys:
    """JSON-LD lists its things in any order."""
    kind = thing.get("@type")
    return (f"@type={kind}",) if isinstance(kind, str) and above in ((), ("@graph",)) else ()


def _needs_place(link: TrailStep, rest: Trail, above: Keys) -> bool:
    """Whether the item is not simply the first that has such a value. A record that is a list has fixed places."""
    items, place = link
    item = items[place]
    if not isinstance(items, list) or (isinstance(item, dict) and type_condition(item, above)):
        return False
    return not (above or isinstance(item, dict)) or bool(texts_at(items[: int(place)], plain_keys(rest)))
