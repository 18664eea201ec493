"""Finding a template's fields again on changed pages, with no new example.

Each way of guessing a field's values yields examples, and new rules are learned from the most credible.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from unrender.errors import ExampleError, PageError, TemplateError
from unrender.heap import uncollected
from unrender.induction.locating.examples import texts_in
from unrender.induction.locating.respelling import Respeller
from unrender.induction.locating.scopes import Sample, Scope
from unrender.induction.remembering.describe import described
from unrender.page import Page
from unrender.tasks.cascade import cascade_model
from unrender.tasks.discover import discover_model
from unrender.tasks.discover.study import study_of
from unrender.tasks.learn.doubts import Doubts
from unrender.tasks.learn.fields import learn_fields
from unrender.tasks.learn.locating import located
from unrender.tasks.learn.sample import readable_besides, siblings_of
from unrender.tasks.repair.guesses import (
    CERTAIN,
    CREDIBLE,
    Column,
    Discovered,
    ValuesByPage,
    column_of,
    credit,
    is_respelled,
    remembered,
    showing,
)
from unrender.template.model import Field, Model, Records, Value
from unrender.template.reading.fill import Path, as_entry, entry, leaves, regrouped, with_rules, without_rules
from unrender.template.recovery.salvage import recover

_EXAMPLES = 3
_TRIED_ALONE = 2
_RECORDS = 3
_TAKEN = 0.5
"""What is left of the credit of a column that another field already has."""


@uncollected()
def repair_model(model: Model, pages: Sequence[Page]) -> Model:
    """On the series of the most pages or, if that has none of the fields, on the one in which the most still hold."""
    scopes = siblings_of([], pages)
    if not scopes:
        raise PageError("repair needs pages: give a few, as the site serves them now")
    repaired = _repaired(model, scopes)
    if repaired is None and (others := _known_series(model, pages, scopes)):
        repaired = _repaired(model, others)
    if repaired is None:
        raise TemplateError("no field can be found on these pages; if they are of the series, learn from a new example")
    return repaired


def _known_series(model: Model, pages: Sequence[Page], tried: Sequence[Scope]) -> list[Scope]:
    """The other page on which the template finds the most, and its siblings, if it finds anything."""
    counts = {reader: len(recover(model, reader)) for reader in readable_besides([s.reader for s in tried], pages)}
    best = max(counts, key=counts.__getitem__, default=None)
    return [Scope(best), *siblings_of([best], pages)] if best and counts[best] else []


def _repaired(model: Model, scopes: list[Scope]) -> Model | None:
    """None if no field can be found."""
    sample = Sample([], scopes)
    repair = _Repair(model, sample)
    found = {path: repair.field(path, leaf) for path, leaf in leaves(model.fields)}
    if not any(found.values()):
        return None
    # The old rules of a field that was not found might now read something else.
    fields = regrouped(model.fields, {path: found[path] or without_rules(leaf) for path, leaf in leaves(model.fields)})
    if model.method == "cascade":
        record: Any = {name: entry(field, scopes[0].reader, scopes[0].node) for name, field in fields.items()}
        return replace(cascade_model(sample, [record]), skeleton=model.skeleton, encoding=model.encoding)
    repaired = replace(model, fields=fields, open=model.open and repair.discovered.open_rule())
    return described(repaired, sample.layout, sample.readers)


class _Repair:
    def __init__(self, model: Model, sample: Sample) -> None:
        self.model = model
        self.sample = sample
        self.recovered = [recover(model, reader) for reader in sample.readers]
        self.remembered = remembered(model, sample)
        self.taken: set[str] = set()
        """The columns of the fields that were found, each as its `repr`."""

    @cached_property
    def discovered(self) -> Discovered:
        """Discovery is asked only if the old template's own evidence does not suffice."""
        return Discovered(discover_model(study_of(self.sample.readers), unlabelled=True), self.model, self.sample)

    def field(self, path: Path, old: Value | Records) -> Field | None:
        """The field with rules that hold on the new pages, if such can be found."""
        known = {number: record[path] for number, record in self.remembered.items() if path in record}
        recovered: Column = [as_entry(old, found[path].items) if path in found else None for found in self.recovered]

        def credit_of(column: Column) -> float:
            own = credit(old, column, known, recovered)
            return own * _TAKEN if repr(column) in self.taken else own

        field: Field = old
        column = column_of(old, self.sample)
        best = credit_of(column)
        is_intact = best >= CERTAIN and list(map(texts_in, column)) == list(map(texts_in, recovered))
        for guess in () if is_intact else self._guesses(path, old, known, recovered):
            if new := self._learned(path[-1], old, guess):
                new_column = column_of(new, self.sample)
                if (new_credit := credit_of(new_column)) > best:
                    field, column, best = new, new_column, new_credit
                if best >= CERTAIN:
                    break
        if best < CREDIBLE:
            return None
        self.taken.add(repr(column))
        return field

    def _guesses(
        self, path: Path, old: Value | Records, known: ValuesByPage, recovered: Column
    ) -> Iterator[ValuesByPage]:
        """The most trustworthy come first."""
        yield from _together_and_alone(known)
        yield from _fullest(recovered)
        for column in self.discovered.like(path[-1], old):
            yield from _fullest(column)
        if isinstance(old, Value):
            yield from showing(old, self.sample)

    def _learned(self, name: str, old: Value | Records, examples: ValuesByPage) -> Field | None:
        scopes = self.sample.scopes
        if is_respelled(old):
            examples = {n: located(Respeller(scopes[n]), value) for n, value in examples.items()}
        shown = {n: value for n, value in examples.items() if all(map(scopes[n].mentions, texts_in(value)))}
        if not any(shown.values()):
            return None
        numbers = sorted(shown, key=lambda number: not shown[number])  # the blanks come last
        sample, taught = self.sample.with_examples(numbers), [{name: shown[number]} for number in numbers]
        try:  # no one was asked for these examples, so no one is warned of their doubts
            field = learn_fields(sample, taught, Doubts())[name]
        except ExampleError:
            return None
        if isinstance(field, Records) and isinstance(old, Records):
            return replace(old, units=field.units, fields=field.fields, least=field.least, backups=field.backups)
        if isinstance(field, Value) and isinstance(old, Value) and old.rules:
            return with_rules(field, lambda rule: replace(rule, breaks=old.rules[0].breaks))
        return field


def _fullest(column: Column) -> Iterator[ValuesByPage]:
    """Guesses from the few pages that have the most."""
    numbers = [number for number, value in enumerate(column) if value]
    numbers.sort(key=lambda number: -len(texts_in(column[number])))
    return _together_and_alone({number: _first_records(column[number]) for number in numbers[:_EXAMPLES]})


def _first_records(value: Any) -> Any:
    """Any other value stays whole."""
    return value[:_RECORDS] if isinstance(value[0], dict) else value


def _together_and_alone(examples: ValuesByPage) -> Iterator[ValuesByPage]:
    """Together they tell more. Alone, one that is wrong spoils no other."""
    yield examples
    if len(examples) > 1:
        yield from [{number: value} for number, value in examples.items() if value][:_TRIED_ALONE]
