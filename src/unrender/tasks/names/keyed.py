"""On pages whose content is all in their data, the fields that are asked for are found by its keys."""

from collections.abc import Iterator, Mapping
from itertools import product

from msgspec.structs import replace

from unrender.tasks.names.request import Hint, Wanted, wanted_in
from unrender.template.fill import Path, leaves, regrouped, without_rules
from unrender.template.model import Field, Records, Value

_LIKELY = 0.5

Keyed = dict[Path, tuple[str, float, Value]]
"""For each field that is found: the key, its likeness to the field's name, and the rules."""


def by_keys(
    asked: dict[str, Field], offered: Mapping[str, Field], hints: Mapping[Path, Hint]
) -> Iterator[tuple[Path, Field, Keyed]]:
    """Each leaf that the data has, with the keys that were taken for it or for its columns."""
    for path, keyed in _matched(wanted_in(asked, hints), offered).items():
        yield path, keyed[2], {path: keyed}
    lists = [field for field in offered.values() if isinstance(field, Records)]
    for path, leaf in leaves(asked):
        if isinstance(leaf, Records) and lists:
            wanted = wanted_in(leaf.fields, hints, path)
            choices = [(each, _matched(wanted, each.fields)) for each in lists]
            best, columns = max(choices, key=lambda choice: sum(score for _, score, _ in choice[1].values()))
            fields = {at: columns[at][2] if at in columns else without_rules(each) for at, each in leaves(leaf.fields)}
            if columns:
                field = Records(best.units, regrouped(leaf.fields, fields), side=leaf.side)
                yield path, field, {path + at: keyed for at, keyed in columns.items()}


def _matched(wanted: list[Wanted], offered: Mapping[str, Field]) -> Keyed:
    """The likest pairs first. No two fields get one key."""
    values = {key: field for key, field in offered.items() if isinstance(field, Value)}
    scored = [(each.score(key), each, key) for each, key in product(wanted, values)]
    found: Keyed = {}
    for score, each, key in sorted(scored, key=lambda pair: -pair[0]):
        if score > _LIKELY and each.path not in found and key in values:
            found[each.path] = key, score, replace(values.pop(key), many=each.many)
    return found
