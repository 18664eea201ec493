"""Where each value of a page came from, how sure it is, and why a blank is blank."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from unrender.page import Page
from unrender.page.text import fold, text_of
from unrender.page.tree import Element, Node, lineage
from unrender.sampling import spread
from unrender.template.extract import read
from unrender.template.fill import as_entry, fill, leaves, records, values
from unrender.template.fit import fits, holds, is_redesign
from unrender.template.likeness import is_usual
from unrender.template.mending import Mending
from unrender.template.model import Field, Model, Record, Records, Rule, Value
from unrender.template.reader import Reader
from unrender.template.salvage import Recovered, by_cascade, salvage
from unrender.template.wording import clue_words, cut_words, locator_words, rule_words, units_words

NO_RULE = "no rule"

_BY_CASCADE = {"heading": 0.9, "path": 0.7, "terms": 0.5}
_BY_OPEN_RULE = 0.8
_BY_ONE_BACKUP = 0.85
_BY_UNITS_ALONE = 0.7
"""The confidence of values that no judge has seen."""
_ON_CHANGED_MARKUP = 0.8
_CONTRADICTED = 0.6
_UNUSUAL = 0.85
"""What is left of a confidence in each case."""
_RECORDS_JUDGED = 5
_OPEN_RULE = "a name first seen on this page, read as its neighbours"
_CHANGED = "the markup that its rule rests on has changed"


@dataclass(frozen=True)
class Finding:
    value: Any
    rule: str
    """In plain words."""
    where: list[str] = field(default_factory=list)
    """The CSS path of each element that was read."""
    confidence: float | None = None
    """From 0 to 1; None for a blank."""
    why: str = ""
    """Why it is blank, or what lowers the confidence."""


@dataclass(frozen=True)
class Explanation:
    fits: bool
    fields: dict[str, Finding]
    """By path: "price", "specs.weight", "items" and "items[0].name"."""
    record: Record = field(default_factory=dict)
    reason: str = ""
    """Why the page does not fit."""


def describe(model: Model) -> Explanation:
    """What the template does, on no page in particular."""
    return Explanation(True, {name: Finding(None, _words(leaf)) for name, leaf in all_fields(model.fields)})


def all_fields(fields: dict[str, Field], above: str = "") -> Iterator[tuple[str, Value | Records]]:
    """Every field by its dotted name; those of a list of records stand under "name[]."."""
    for path, leaf in leaves(fields):
        yield (name := above + ".".join(path)), leaf
        if isinstance(leaf, Records):
            yield from all_fields(leaf.fields, f"{name}[].")


def _words(leaf: Value | Records) -> str:
    if isinstance(leaf, Records):
        return ", or else ".join(map(units_words, leaf.units))
    if not leaf.rules:
        return clue_words(leaf.clue) if leaf.clue else NO_RULE
    return (", and " if leaf.gather else ", or else ").join(map(rule_words, leaf.rules))


def explain(model: Model, page: Page) -> Explanation:
    reader = Reader(page)
    record, is_whole = read(model, reader)
    if model.method == "rules" and fits(model, reader, by_rules := fill(model.fields, reader, reader.tree)):
        findings = dict(_findings(model.fields, reader, reader.tree, ""))
        mending = Mending(model, reader, by_rules)
        for path, leaf in leaves(model.fields):
            if path in mending.found or path in mending.lost:
                findings[".".join(path)] = _from_evidence(leaf, mending.found.get(path), reader, _CHANGED)
        for name, value in _texts(record, ""):
            findings.setdefault(name, Finding(value, _OPEN_RULE, [], _BY_OPEN_RULE))
        lost = ", ".join(repr(".".join(path)) for path in mending.lost)
        reason = f"its markup has changed, and with it {lost} is lost: try `unrender repair`" if lost else ""
        return Explanation(is_whole, findings, record, reason)
    evidence = by_cascade(model, reader) if is_whole else salvage(model, reader)
    trouble = "" if is_whole else "the page does not fit"
    findings = {
        ".".join(path): _from_evidence(leaf, evidence.get(path), reader, trouble) for path, leaf in leaves(model.fields)
    }
    return Explanation(is_whole, findings, record, "" if is_whole else _reason(model, reader))


def _texts(record: Record, above: str) -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        yield from _texts(value, f"{above}{name}.") if isinstance(value, dict) else [(above + name, value)]


def _findings(fields: dict[str, Field], reader: Reader, scope: Node, above: str) -> Iterator[tuple[str, Finding]]:
    for path, leaf in leaves(fields):
        name = above + ".".join(path)
        if isinstance(leaf, Value):
            yield name, _finding(leaf, reader, scope)
            continue
        found = list(records(leaf, reader, scope))
        inner = [
            finding
            for number, (unit, _) in enumerate(found)
            for finding in _findings(leaf.fields, reader, unit, f"{name}[{number}].")
        ]
        confidence = _mean_confidence(leaf, [unit for unit, _ in found], reader)
        where = [reader.origin(unit).css_path() for unit, _ in found]
        why = "" if found else "the page lists no record"
        yield name, Finding([record for _, record in found], _words(leaf), where, confidence, why)
        yield from inner


def _finding(leaf: Value, reader: Reader, scope: Node) -> Finding:
    texts, rule = values(leaf, leaf.rules, reader, scope)
    if not (texts and rule):
        why = _why_blank(leaf.rules[0], reader, scope) if leaf.rules else "no example showed a value for it"
        return Finding([] if leaf.many else None, _words(leaf), why=why)
    confidence, why = _confidence(leaf, texts, rule, reader, scope)
    where = _where(leaf, rule, reader, scope)
    return Finding(texts if leaf.many else texts[0], rule_words(rule), where, confidence, why)


def assessed(leaf: Value | Records, reader: Reader, scope: Node) -> tuple[Any, float | None]:
    """What a field's rules give, and the confidence: a finding without its places and words, which cost the most."""
    if isinstance(leaf, Value):
        texts, rule = values(leaf, leaf.rules, reader, scope)
        return as_entry(leaf, texts), _confidence(leaf, texts, rule, reader, scope)[0] if texts and rule else None
    found = list(records(leaf, reader, scope))
    return [record for _, record in found], _mean_confidence(leaf, [unit for unit, _ in found], reader)


def _mean_confidence(leaf: Records, units: list[Element], reader: Reader) -> float | None:
    """The mean confidence of the values in some records from all over the list."""
    columns = [column for _, column in leaves(leaf.fields)]
    judged = [assessed(column, reader, unit)[1] for unit in spread(units, _RECORDS_JUDGED) for column in columns]
    known = [confidence for confidence in judged if confidence is not None]
    return round(sum(known) / len(known), 2) if known else None


def _confidence(leaf: Value, texts: list[str], rule: Rule, reader: Reader, scope: Node) -> tuple[float, str]:
    """Also returns what has lowered it."""
    confidence, why = rule.confidence, ""
    others = [other for backup in leaf.backups if (other := values(leaf, [backup], reader, scope)[0])]
    if others and texts not in others:
        confidence, why = _CONTRADICTED * confidence, f"another rule reads {others[0][0]!r}"
    elif not is_usual(texts[0], leaf.profile, strictly=False):
        confidence, why = _UNUSUAL * confidence, "it is unlike the values seen at learning"
    elif leaf.profile and leaf.profile.shapes and not is_usual(texts[0], leaf.profile, strictly=True):
        confidence, why = _UNUSUAL * confidence, "its shape was not seen at learning"
    return round(confidence, 2), why


def _where(leaf: Value, rule: Rule, reader: Reader, scope: Node) -> list[str]:
    rules = leaf.rules if leaf.gather else [rule]
    read = [element for each in rules for element in reader.find(each.find, scope) if reader.read(each, element)]
    return [
        reader.origin(element).css_path() for element in read[: None if leaf.many else 1] if type(element) is Element
    ]


def _why_blank(rule: Rule, reader: Reader, scope: Node) -> str:
    for count, step in enumerate(rule.find):
        label = replace(step, extent=None, xpath="", column=(), index=None)
        if step.wording and not reader.find((*rule.find[:count], label), scope):
            if fold(step.wording) in fold(text_of(scope)):
                return f"“{step.wording}” is there, but not as {locator_words((*rule.find[:count], label))}"
            return f"the label “{step.wording}” is not there"
        if not reader.find(rule.find[: count + 1], scope):
            return f"nothing stands at {locator_words(rule.find[: count + 1])}"
    text = next((text for e in reader.find(rule.find, scope) for text in reader.texts(rule, e) if text), "")
    return f"{text[:80]!r} has nothing {cut_words(rule.cut)}" if text and rule.cut else "its place is empty"


def _from_evidence(leaf: Value | Records, evidence: Recovered | None, reader: Reader, trouble: str) -> Finding:
    """`trouble` says why the rules alone did not do, if there are rules."""
    single = isinstance(leaf, Value) and not leaf.many
    if evidence is None:
        why = "no evidence for it holds on this page" if trouble else "no heading, path or likeness singles out a block"
        return Finding(None if single else [], _words(leaf), why=why)
    words, where, confidence = _words(leaf), [], _BY_UNITS_ALONE
    if isinstance(leaf, Value) and evidence.rule:
        words, where = rule_words(evidence.rule), _where(leaf, evidence.rule, reader, reader.tree)
        confidence = 1.0 if evidence.support > 1 else _BY_ONE_BACKUP
    elif isinstance(leaf, Value) and leaf.clue and evidence.ground and evidence.node:
        words, confidence = clue_words(leaf.clue, evidence.ground), _BY_CASCADE[evidence.ground]
        where = [lineage(evidence.node)[0].css_path()]
    confidence = round(_ON_CHANGED_MARKUP * confidence, 2) if trouble else confidence
    return Finding(evidence.items[0] if single else evidence.items, words, where, confidence, trouble)


def _reason(model: Model, reader: Reader) -> str:
    missing = [mark for mark in model.fit.marks if not holds(mark, reader)]
    reason = "it lacks the fields that every page of the series had"
    if missing:
        such = ", ".join(locator_words((mark,)) for mark in missing[:3])
        reason = f"it lacks {len(missing)} of the series' {len(model.fit.marks)} marks, such as {such}"
    if model.fit.words and is_redesign(model, reader):
        reason += "; its fixed words are there, so the site may have been redesigned: try `unrender repair`"
    return reason
