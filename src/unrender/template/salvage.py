"""What can still be read on a page that does not fit: only evidence that holds there may fill a field."""

from collections import Counter
from typing import Any, NamedTuple

from unrender.page.text import label_key
from unrender.page.tree import Node
from unrender.template.cascade import Cascade, Ground
from unrender.template.cuts import label_in
from unrender.template.fill import Path, leaves, records, values
from unrender.template.fit import is_redesign
from unrender.template.likeness import is_usual
from unrender.template.model import Model, Rule, Value
from unrender.template.reader import Reader


class Evidence(NamedTuple):
    items: list[Any]
    """The texts, or the records, that were found."""
    rule: Rule | None = None
    ground: Ground | None = None
    """On what the cascade chose, if it did."""
    node: Node | None = None
    support: int = 1
    """How many rules agree."""


def by_cascade(model: Model, reader: Reader) -> dict[Path, Evidence]:
    fields = {path: field for path, field in leaves(model.fields) if isinstance(field, Value)}
    assigned = Cascade(reader.view, model.boilerplate).assign(fields)
    return {path: Evidence(a.values, None, a.ground, a.block.nodes[0]) for path, a in assigned.items()}


def salvage(model: Model, reader: Reader) -> dict[Path, Evidence]:
    """On a redesigned page, rules that count no positions and then the cascade; on any other, labels alone."""
    fields = {path: field for path, field in leaves(model.fields) if isinstance(field, Value)}
    if is_redesign(model, reader):
        found = recover(model, reader)
        expected = [path for path, field in fields.items() if field.profile and field.profile.fill == 1]
        if 3 * sum(path in found for path in expected) >= len(expected):
            return found
    labelled = {path: _by_rules(field, reader, labelled=True) for path, field in fields.items()}
    return {path: evidence for path, evidence in labelled.items() if evidence}


def recover(model: Model, reader: Reader) -> dict[Path, Evidence]:
    """The fields of a page that is known to be of the series, whatever has become of its markup."""
    found: dict[Path, Evidence] = {}
    lost: dict[Path, Value] = {}
    for path, field in leaves(model.fields):
        if not isinstance(field, Value):
            if not any("nth-" in step.css for units in field.units for step in units.find):
                found[path] = Evidence([record for _, record in records(field, reader, reader.tree)])
        elif evidence := _by_rules(field, reader, labelled=False):
            found[path] = evidence
        else:
            lost[path] = field
    if lost:
        taken = {item for evidence in found.values() if evidence.rule for item in evidence.items}

        cascade = Cascade(reader.view, model.boilerplate)

        def accepts(field: Value, items: list[str], ground: Ground) -> bool:
            if ground == "heading":  # it must have been the value's label, and lead nothing else here
                heading = label_key(field.clue.heading if field.clue else "")
                certain = any(map(is_labelled, field.rules)) and cascade.keys.count(heading) <= 1
            else:  # a field that may be absent cannot be told from its neighbour
                certain = field.profile is not None and field.profile.fill > 0.9
            free = items[0] not in taken and not items[0].endswith((":", "："))
            return certain and free and is_usual(items[0], field.profile, strictly=ground != "heading")

        for path, assigned in cascade.assign(lost, accepts).items():
            found[path] = Evidence(assigned.values, None, assigned.ground, assigned.block.nodes[0])
    return {path: evidence for path, evidence in found.items() if evidence.items}


def is_labelled(rule: Rule) -> bool:
    named = (step.wording or (isinstance(step.column, tuple) and step.column) for step in rule.find)
    return any(named) or bool(label_in(rule.cut))


def _counts(rule: Rule) -> bool:
    return any(step.index is not None or "nth-" in step.css for step in rule.find[:1])


def _is_sure(field: Value, backup: Rule, items: list[str], reader: Reader) -> bool:
    """Whether a backup that has no label finds one value only, and one of the usual shape."""
    alone = field.many or len(set(reader.values(backup, reader.tree))) == 1
    return alone and is_usual(items[0], field.profile, strictly=True)


def _by_rules(field: Value, reader: Reader, *, labelled: bool) -> Evidence | None:
    """The value that most of the rules that still hold agree on."""
    groups = [field.rules] if field.gather else [(rule,) for rule in dict.fromkeys(field.rules + field.backups)]
    readings = []
    for rules in groups:
        if all(is_labelled(rule) if labelled else not _counts(rule) for rule in rules):
            items, rule = values(field, rules, reader, reader.tree)
            if items and rule and (rule in field.rules or is_labelled(rule) or _is_sure(field, rule, items, reader)):
                readings += [Evidence(items, rule)] * is_usual(items[0], field.profile, strictly=False)
    votes = Counter(tuple(reading.items) for reading in readings)
    best = max(readings, key=lambda reading: votes[tuple(reading.items)], default=None)
    return best and best._replace(support=votes[tuple(best.items)])
