"""Filling the blanks that changed markup leaves on a page that still fits.

A blank is most often right. So a backup is asked only where the markup that the rule rests on is gone, and one
that lacks the rule's own label only where other markup has come in its place.
"""

from functools import cached_property
from typing import Any

from msgspec.structs import replace

from unrender.page.tree import Element, children
from unrender.template.model import Field, Group, Locator, Model, Record, Records, Rule, Step, Value
from unrender.template.reading.fill import Path, at, leaves, records
from unrender.template.reading.reader import Reader
from unrender.template.recovery.fit import ENOUGH_PAGES, has_new_name, holds, is_expected, is_renamed, names_in_locator
from unrender.template.recovery.salvage import Recovered, by_clues, by_rules, loosened

_MARKS_OF_ABSENT_FIELDS = 2
"""So many marks may go with fields that a page lacks, with no change of markup."""
_UNITS_LOOKED_AT = 2
"""The first may be a header."""


class Mending:
    """What backups and labels give for the blanks of one record, and which fields are lost."""

    def __init__(self, model: Model, reader: Reader, record: Record) -> None:
        self.model = model
        self.reader = reader
        self.found: dict[Path, Recovered] = {}
        self.lost: list[Path] = []
        """The fields that every page had, and that the change has cost."""
        gaps = _gaps(model.fields, record)
        # Those that every page had come first, as they show whether it is worth looking at the others.
        for path, field in sorted(gaps, key=lambda gap: not is_expected(gap[1])):
            if isinstance(field, Records):
                self._mend_records(path, field, at(record, path))
            elif is_expected(field) or self.found or self._lacks_labels(field.rules[0]) or self._missing_marks:
                self._mend_value(path, field)

    @cached_property
    def _missing_marks(self) -> int:
        return sum(not holds(mark, self.reader) for mark in self.model.fit.marks)

    @cached_property
    def _has_changed(self) -> bool:
        """Whether the markup has changed. A mark or two may go with an absent field, unless new names appear too."""
        if self.model.fit.pages < ENOUGH_PAGES or not self._missing_marks:
            return False
        marked = filter(None, (self.reader.tree.select_one(mark.css) for mark in self.model.fit.marks if mark.css))
        inside = (child for element in marked for child in children(element))
        return self._missing_marks > _MARKS_OF_ABSENT_FIELDS or any(is_renamed(self.model, each) for each in inside)

    @cached_property
    def _texts(self) -> set[str]:
        return set(self.reader.tree.stripped_strings)

    def _lacks(self, css: str) -> bool:
        return not self.reader.has(css)

    def _lacks_names(self, locator: Locator) -> bool:
        return any(self._lacks(name) for name in names_in_locator(locator) if name[0] in ".#")

    def _lacks_labels(self, rule: Rule) -> bool:
        """Whether the page has no element of the kind in which the rule seeks its label."""
        first = rule.find[0] if rule.find else Step()
        return bool(first.wording and first.css) and self._lacks(first.css)

    def _has_moved_label(self, rule: Rule) -> bool:
        """Whether the rule's label is on the page, in other markup than the rule asks for."""
        first = rule.find[0] if rule.find else Step()
        label = first.label or first.opening
        if not label or self.reader.labels(first, self.reader.tree):
            return False
        return (self._lacks_labels(rule) or self._has_changed) and label in self._texts

    def _mend_value(self, path: Path, field: Value) -> None:
        has_moved = self._has_moved_label(field.rules[0])
        if not (has_moved or any(self._lacks_names(rule.find) for rule in field.rules) or self._has_changed):
            return
        labels = {step.wording for rule in field.rules for step in rule.find[:1] if step.wording}
        backups = tuple(
            rule
            for rule in field.backups
            if any(step.wording in labels for step in rule.find) or self._reads_new_markup(rule)
        )
        if evidence := by_rules(replace(field, rules=(), backups=backups), self.reader, labelled=False):
            self.found[path] = evidence
        elif has_moved and (by_heading := self._by_heading(path, field)):
            self.found |= by_heading
        elif is_expected(field) and (has_moved or self._has_changed):
            self.lost.append(path)

    def _by_heading(self, path: Path, field: Value) -> dict[Path, Recovered]:
        """This costs dozens of parses. With no other sign of change, an optional field's label is just a menu item."""
        if not (is_expected(field) or self.found or self._missing_marks):
            return {}
        return by_clues(self.model, self.reader, {path: field}, set(), labelled=True)

    def _reads_new_markup(self, rule: Rule) -> bool:
        first = next(iter(self.reader.find(rule.find, self.reader.tree)), None)
        if type(first) is not Element:
            return False
        return bool(self.found) or self._has_changed or is_renamed(self.model, self.reader.origin(first))

    def _mend_records(self, path: Path, field: Records, listed: list[Record]) -> None:
        if listed:
            locators = [rule.find for column in _blank_columns(field, listed) for rule in column.rules]
        else:
            locators = [(*units.find, Step(units.needs)) for units in field.units]
        if not listed and self._has_lost_table(field):
            self.lost.append(path)
        elif any(map(self._lacks_names, locators)):
            found = list(records(loosened(field), self.reader, self.reader.tree))
            if self._has_changed or any(self._is_renamed_unit(unit) for unit, _ in found[:_UNITS_LOOKED_AT]):
                mended = [record for _, record in found]
                if mended:
                    self.found[path] = Recovered(mended)
                if _blank_columns(field, mended) if mended else is_expected(field):
                    self.lost.append(path)

    def _is_renamed_unit(self, unit: Element) -> bool:
        return is_renamed(self.model, self.reader.origin(unit)) or has_new_name(self.model, unit.iter_elements())

    def _has_lost_table(self, field: Records) -> bool:
        """Whether the rows are gone, though all the fixed words around them, such as their headers, are there."""
        fit = self.model.fit
        units = " ".join(step.css for each in field.units + field.backups for step in each.find)
        was_table = not {"tr", "tbody"}.isdisjoint(units.replace(".", " ").replace(":", " ").split())
        is_known = is_expected(field) and fit.pages >= ENOUGH_PAGES and bool(fit.words)
        return was_table and is_known and self._lacks("table") and self._texts.issuperset(fit.words)


def _gaps(fields: dict[str, Field], record: Any, above: Path = ()) -> list[tuple[Path, Value | Records]]:
    """The fields that have rules, and are blank or have a blank column."""
    gaps: list[tuple[Path, Value | Records]] = []
    for name, field in fields.items():
        entry = record.get(name)
        if isinstance(field, Value):
            if not entry and field.rules:
                gaps.append(((*above, name), field))
        elif isinstance(field, Group):
            gaps += _gaps(field.fields, entry or {}, (*above, name))
        elif _blank_columns(field, entry) if entry else field.units:
            gaps.append(((*above, name), field))
    return gaps


def _blank_columns(field: Records, listed: list[Record]) -> list[Value]:
    """The values that every record had at learning, and that none of these has."""
    return [
        inner
        for path, inner in leaves(field.fields)
        if isinstance(inner, Value) and is_expected(inner) and not any(at(record, path) for record in listed)
    ]
