"""Nuxt's payload: a flat list of values, in which objects and lists hold the places of their members."""

from typing import Any

_MAX_DEPTH = 60
_MAX_GROWTH = 20
"""A value may be a member many times over, and so of itself. The tree gets at most so many nodes for each value."""


def unflattened(values: list[Any]) -> Any:
    """The tree whose root is the first value."""
    nodes_left = _MAX_GROWTH * len(values)

    def value_at(place: object, above: tuple[int, ...]) -> Any:
        nonlocal nodes_left
        if type(place) is not int or not 0 <= place < len(values):  # a negative one is `undefined` or the like
            return None
        if nodes_left <= 0 or place in above or len(above) > _MAX_DEPTH:
            return None
        value, above = values[place], (*above, place)
        nodes_left -= len(value) if isinstance(value, dict | list) else 0
        match value:
            case dict():
                return {key: value_at(member, above) for key, member in value.items()}
            case [str(), str() as text]:  # a type and its text, as in ["Date", "2024-03-05"]
                return text
            case [str(), wrapped]:  # as in ["Reactive", 7]
                return value_at(wrapped, above)
            case list():
                return [value_at(member, above) for member in value]
        return value

    return value_at(0, ())
