"""What can still be read where the markup has changed: only evidence that holds there may fill a field."""

import re
from collections import Counter
from typing import Any, NamedTuple

from msgspec.structs import replace

from unrender.page.names import COLONS
from unrender.page.text import label_key
from unrender.page.tree import Node
from unrender.template.model import Field, Model, Records, Rule, Value
from unrender.template.reading.cuts import label_in
from unrender.template.reading.fill import Path, leaves, records, regrouped, values
from unrender.template.reading.reader import Reader
from unrender.template.recovery.cascade import Assignment, Cascade, Ground
from unrender.template.recovery.fit import is_expected, is_redesign, names_in_locator
from unrender.template.recovery.likeness import is_usual

_TAG_WITH_CLASS = re.compile(r"([\w-]++)\.\S++")
_NEARLY_ALWAYS = 0.9
"""A field that fewer pages had cannot be told from its neighbour by its path or its terms."""
_LEAST_RECOVERED = 1 / 3
"""A page that gives less of the expected fields is of another series, not a redesigned one."""


class Recovered(NamedTuple):
    items: list[Any]
    """The texts, or the records, that were found."""
    rule: Rule | None = None
    ground: Ground | None = None
    """On what the cascade chose, if it did."""
    node: Node | None = None
    support: int = 1
    """How many rules agree."""


def by_cascade(model: Model, reader: Reader) -> dict[Path, Recovered]:
    return _recovered(Cascade(reader.view, model.boilerplate).assign(_values_of(model)))


def _values_of(model: Model) -> dict[Path, Value]:
    return {path: field for path, field in leaves(model.fields) if isinstance(field, Value)}


def _recovered(assigned: dict[Path, Assignment]) -> dict[Path, Recovered]:
    return {path: Recovered(each.values, None, each.ground, each.block.nodes[0]) for path, each in assigned.items()}


def salvage(model: Model, reader: Reader) -> dict[Path, Recovered]:
    """For a page that does not fit. On a redesigned one, rules, backups and the cascade; on any other, labels alone."""
    fields = _values_of(model)
    if is_redesign(model, reader):
        found = recover(model, reader)
        expected = [path for path, field in fields.items() if is_expected(field)]
        if sum(path in found for path in expected) >= _LEAST_RECOVERED * len(expected):
            return found
    labelled = {path: by_rules(field, reader, labelled=True) for path, field in fields.items()}
    return {path: evidence for path, evidence in labelled.items() if evidence}


def recover(model: Model, reader: Reader) -> dict[Path, Recovered]:
    """The fields of a page that is known to be of the series, whatever has become of its markup."""
    found: dict[Path, Recovered] = {}
    lost: dict[Path, Value] = {}
    for path, field in leaves(model.fields):
        if isinstance(field, Records):
            found[path] = Recovered([record for _, record in records(loosened(field), reader, reader.tree)])
        elif evidence := by_rules(field, reader, labelled=False):
            found[path] = evidence
        else:
            lost[path] = field
    taken = {item for evidence in found.values() if evidence.rule for item in evidence.items}
    found |= by_clues(model, reader, lost, taken, labelled=False)
    return {path: evidence for path, evidence in found.items() if evidence.items}


def loosened(field: Records) -> Records:
    """With the backups as further rules. Units that count positions could now be any list."""
    inner: dict[Path, Field] = {}
    for path, each in leaves(field.fields):
        if isinstance(each, Records):
            inner[path] = loosened(each)
        elif not each.gather:
            inner[path] = replace(each, rules=each.rules + each.backups)
    units = tuple(
        units for units in field.units if not _counts_places(Rule(units.find)) or names_in_locator(units.find)
    )
    units += tuple(replace(each, needs=tag[1]) for each in units if (tag := _TAG_WITH_CLASS.fullmatch(each.needs)))
    return replace(field, units=units + field.backups, fields=regrouped(field.fields, inner))


def by_clues(
    model: Model, reader: Reader, fields: dict[Path, Value], taken: set[str], *, labelled: bool
) -> dict[Path, Recovered]:
    """What the cascade finds of some fields, other than the values that are `taken`."""
    if not fields:
        return {}
    cascade = Cascade(reader.view, model.boilerplate)

    def accepts(field: Value, items: list[str], ground: Ground) -> bool:
        if ground == "heading":  # it must have been the value's label, and lead nothing else here
            heading = label_key(field.clue.heading if field.clue else "")
            is_certain = any(map(is_labelled, field.rules + field.backups)) and cascade.keys.count(heading) <= 1
        else:
            is_certain = not labelled and field.profile is not None and field.profile.fill > _NEARLY_ALWAYS
        is_free = items[0] not in taken and not items[0].endswith(COLONS)
        return is_certain and is_free and is_usual(items[0], field.profile, strictly=ground != "heading")

    return _recovered(cascade.assign(fields, accepts))


def is_labelled(rule: Rule) -> bool:
    named = (step.wording or (isinstance(step.column, tuple) and step.column) for step in rule.find)
    return any(named) or bool(label_in(rule.cut))


def _counts_places(rule: Rule) -> bool:
    return any(step.index is not None or "-of-type" in step.css for step in rule.find[:1]) and not is_labelled(rule)


def by_rules(field: Value, reader: Reader, *, labelled: bool) -> Recovered | None:
    """The value that most of the rules that still hold agree on."""
    groups = [field.rules] if field.gather else [(rule,) for rule in dict.fromkeys(field.rules + field.backups)]
    readings = []
    for rules in groups:
        if all(map(is_labelled, rules)) or not labelled:
            items, rule = values(field, rules, reader, reader.tree)
            if items and rule and _is_credible(field, rule, items, reader):
                readings.append(Recovered(items, rule))
    votes = Counter(tuple(reading.items) for reading in readings)
    best = max(readings, key=lambda reading: votes[tuple(reading.items)], default=None)
    return best and best._replace(support=votes[tuple(best.items)])


def _is_credible(field: Value, rule: Rule, items: list[str], reader: Reader) -> bool:
    """A label, a class or an id vouches for a value. A rule with none must find one value only, and a usual one."""
    if is_labelled(rule) or names_in_locator(rule.find):
        return True
    is_alone = field.many or len(set(reader.values(rule, reader.tree))) == 1
    is_own = rule in field.rules and not _counts_places(rule)
    return (is_alone or is_own) and is_usual(items[0], field.profile, strictly=False)
