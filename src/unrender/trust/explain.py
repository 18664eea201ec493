"""Where each value of a page came from, how sure it is, and why a blank is blank."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any

from msgspec.structs import replace

from unrender.page import Page
from unrender.page.text import fold, text_of
from unrender.page.tree import Element, Node, lineage
from unrender.sampling import spread
from unrender.template.extract import read
from unrender.template.model import Field, Model, Record, Records, Rule, Value
from unrender.template.reading.fill import as_entry, fill, leaves, records, values
from unrender.template.reading.reader import Reader
from unrender.template.recovery.fit import fits, holds, is_redesign
from unrender.template.recovery.likeness import is_usual
from unrender.template.recovery.mending import Mending
from unrender.template.recovery.salvage import Recovered, by_cascade, salvage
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
_MARKS_NAMED = 3
_LONGEST_QUOTED = 80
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
    explainer = _Explainer(reader)
    record, is_whole = read(model, reader)
    if model.method == "rules" and fits(model, reader, by_rules := fill(model.fields, reader, reader.tree)):
        findings = dict(explainer.findings(model.fields, reader.tree))
        mending = Mending(model, reader, by_rules)
        for path, leaf in leaves(model.fields):
            if path in mending.found or path in mending.lost:
                findings[".".join(path)] = explainer.from_evidence(leaf, mending.found.get(path), _CHANGED)
        for name, value in _dotted(record):
            if name not in findings:
                findings[name] = Finding(value, _OPEN_RULE, [], _BY_OPEN_RULE)
        lost = ", ".join(repr(".".join(path)) for path in mending.lost)
        reason = f"its markup has changed, and with it {lost} is lost: try `unrender repair`" if lost else ""
        return Explanation(is_whole, findings, record, reason)
    evidence = by_cascade(model, reader) if is_whole else salvage(model, reader)
    trouble = "" if is_whole else "the page does not fit"
    findings = {
        ".".join(path): explainer.from_evidence(leaf, evidence.get(path), trouble)
        for path, leaf in leaves(model.fields)
    }
    return Explanation(is_whole, findings, record, "" if is_whole else _why_misfit(model, reader))


def _dotted(record: Record, above: str = "") -> Iterator[tuple[str, object]]:
    """The record's values and lists, each by its dotted name."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{above}{name}.")
        else:
            yield above + name, value


class _Explainer:
    """Makes the findings of one page."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._folded_text = cache(lambda scope: fold(text_of(scope)))

    def findings(self, fields: dict[str, Field], scope: Node, above: str = "") -> Iterator[tuple[str, Finding]]:
        """What the rules give. The fields of each record follow their list."""
        reader = self._reader
        for path, leaf in leaves(fields):
            name = above + ".".join(path)
            if isinstance(leaf, Value):
                yield name, self._finding(leaf, scope)
                continue
            found = list(records(leaf, reader, scope))
            units = [unit for unit, _ in found]
            where = [reader.origin(unit).css_path() for unit in units]
            confidence = _mean_confidence(leaf, units, reader)
            why = "" if found else "the page lists no record"
            yield name, Finding([record for _, record in found], _words(leaf), where, confidence, why)
            for number, unit in enumerate(units):
                yield from self.findings(leaf.fields, unit, f"{name}[{number}].")

    def from_evidence(self, leaf: Value | Records, evidence: Recovered | None, trouble: str) -> Finding:
        """`trouble` says why the rules alone did not do, if there are rules."""
        if evidence is None:
            why = "no heading, path or likeness singles out a block"
            why = "no evidence for it holds on this page" if trouble else why
            return Finding(as_entry(leaf, []), _words(leaf), why=why)
        words, where, confidence = _words(leaf), [], _BY_UNITS_ALONE
        if isinstance(leaf, Value) and evidence.rule:
            words, where = rule_words(evidence.rule), self._where(leaf, evidence.rule, self._reader.tree)
            confidence = 1.0 if evidence.support > 1 else _BY_ONE_BACKUP
        elif isinstance(leaf, Value) and leaf.clue and evidence.ground and evidence.node:
            words, confidence = clue_words(leaf.clue, evidence.ground), _BY_CASCADE[evidence.ground]
            where = [lineage(evidence.node)[0].css_path()]
        if trouble:
            confidence = round(_ON_CHANGED_MARKUP * confidence, 2)
        return Finding(as_entry(leaf, evidence.items), words, where, confidence, trouble)

    def _finding(self, leaf: Value, scope: Node) -> Finding:
        texts, rule = values(leaf, leaf.rules, self._reader, scope)
        if not (texts and rule):
            why = self._why_blank(leaf.rules[0], scope) if leaf.rules else "no example showed a value for it"
            return Finding(as_entry(leaf, []), _words(leaf), why=why)
        confidence, why = _confidence(leaf, texts, rule, self._reader, scope)
        return Finding(as_entry(leaf, texts), rule_words(rule), self._where(leaf, rule, scope), confidence, why)

    def _where(self, leaf: Value, rule: Rule, scope: Node) -> list[str]:
        reader, rules = self._reader, leaf.rules if leaf.gather else [rule]
        read = (element for each in rules for element in reader.find(each.find, scope) if reader.read(each, element))
        taken = read if leaf.many else islice(read, 1)
        return [reader.origin(element).css_path() for element in taken if type(element) is Element]

    def _why_blank(self, rule: Rule, scope: Node) -> str:
        """The first step of the rule that leads nowhere, or else what is wrong with the text at its end."""
        reader = self._reader
        for count, step in enumerate(rule.find):
            before = rule.find[:count]
            to_label = (*before, replace(step, extent=None, xpath="", column=(), index=None))
            if step.wording and not reader.find(to_label, scope):
                if fold(step.wording) in self._folded_text(scope):
                    return f"“{step.wording}” is there, but not as {locator_words(to_label)}"
                return f"the label “{step.wording}” is not there"
            if not reader.find((*before, step), scope):
                return f"nothing stands at {locator_words((*before, step))}"
        texts = (text for element in reader.find(rule.find, scope) for text in reader.texts(rule, element))
        if rule.cut and (text := next(filter(None, texts), "")):
            return f"{text[:_LONGEST_QUOTED]!r} has nothing {cut_words(rule.cut)}"
        return "its place is empty"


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


def _why_misfit(model: Model, reader: Reader) -> str:
    missing = [mark for mark in model.fit.marks if not holds(mark, reader)]
    reason = "it lacks the fields that every page of the series had"
    if missing:
        such = ", ".join(locator_words((mark,)) for mark in missing[:_MARKS_NAMED])
        reason = f"it lacks {len(missing)} of the series' {len(model.fit.marks)} marks, such as {such}"
    if model.fit.words and is_redesign(model, reader):
        reason += "; its fixed words are there, so the site may have been redesigned: try `unrender repair`"
    return reason
