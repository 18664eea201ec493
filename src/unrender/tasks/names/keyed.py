"""On pages whose content is all in their data, the fields that are asked for are found by its keys."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from unrender.tasks.names.matches import Basis
from unrender.tasks.names.request import Wanted
from unrender.template.model import Field, Records, Value
from unrender.template.reading.fill import Path
from unrender.values.meaning import Meaning

_LEAST_LIKENESS = 0.5
"""A key names a field if it is more like the field's name than this."""


class Keyed(NamedTuple):
    field: Value
    basis: Basis


class KeyedList(NamedTuple):
    records: Records
    """As the data has them."""
    columns: dict[Path, Keyed]


def keyed_values(wanted: Sequence[Wanted], offered: Mapping[str, Field]) -> dict[Path, Keyed]:
    """The likest pairs first. No two fields get one key."""
    free = {key: field for key, field in offered.items() if isinstance(field, Value)}
    scored = [(each.score(key), each, key) for each, key in product(wanted, free)]
    found: dict[Path, Keyed] = {}
    for score, each, key in sorted(scored, key=lambda pair: -pair[0]):
        if score > _LEAST_LIKENESS and each.path not in found and key in free:
            found[each.path] = Keyed(replace(free.pop(key), many=each.many), Basis(key, score))
    return found


def keyed_lists(columns: Mapping[Path, Sequence[Wanted]], offered: Mapping[str, Field]) -> dict[Path, KeyedList]:
    """Likewise for lists: first by how like their keys are to the names, and then by the columns that they have."""
    lists = {key: field for key, field in offered.items() if isinstance(field, Records)}
    matched = {(path, key): keyed_values(columns[path], lists[key].fields) for path, key in product(columns, lists)}

    def fit(pair: tuple[Path, str]) -> tuple[float, float]:
        path, key = pair
        return Meaning(path[-1:]).likeness(key).score, sum(each.basis.confidence for each in matched[pair].values())

    found: dict[Path, KeyedList] = {}
    for path, key in sorted(matched, key=fit, reverse=True):
        if matched[path, key] and path not in found and key in lists:
            found[path] = KeyedList(lists.pop(key), matched[path, key])
    return found
