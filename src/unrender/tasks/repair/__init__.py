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
from unrender.induction.locating.scopes import Sample
from unrender.induction.remembering.describe import described
from unrender.page import Page
from unrender.tasks.cascade import cascade_model
from unrender.tasks.discover import discover_model
from unrender.tasks.discover.study import study_of
from unrender.tasks.learn.doubts import Doubts
from unrender.tasks.learn.fields import learn_fields
from unrender.tasks.learn.locating import located
from unrender.tasks.learn.sample import siblings_of
from unrender.tasks.repair.guesses import (
    CERTAIN,
    CREDIBLE,
    Column,
    Discovered,
    column_of,
    credit,
    is_respelled,
    remembered,
    showing,
)
from unrender.template.fill import Path, as_entry, entry, leaves, regrouped, with_rules, without_rules
from unrender.template.model import Field, Model, Records, Value
from unrender.template.salvage import recover

ValuesByPage = dict[int, Any]
"""A field's values, by the number of the page."""

_EXAMPLES = 3
_RECORDS = 3
_TAKEN = 0.5
"""What is left of the credit of a column that another field already has."""


@uncollected()
def repair_model(model: Model, pages: Sequence[Page]) -> Model:
    """Discovery is asked only if the old template's own evidence does not suffice."""
    scopes = siblings_of([], pages)
    if not scopes:
        raise PageError("repair needs pages: give a few, as the site serves them now")
    sample = Sample([], scopes)
    repair = _Repair(model, sample)
    found = {path: repair.field(path, leaf) for path, leaf in leaves(model.fields)}
    if not any(found.values()):
        raise TemplateError("no field can be found on these pages; if they are of the series, learn from a new example")
    # The old rules of a field that was not found might now read something else.
    fields = regrouped(model.fields, {path: found[path] or without_rules(leaf) for path, leaf in leaves(model.fields)})
    if model.method == "cascade":
        record: Any = {name: entry(field, scopes[0].reader, scopes[0].node) for name, field in fields.items()}
        return replace(cascade_model(sample, [record]), skeleton=model.skeleton, encoding=model.encoding)
    repaired = replace(model, fields=fields, open=model.open and repair.discovered.open_for(model))
    return described(repaired, sample.layout, sample.readers)


class _Repair:
    def __init__(self, model: Model, sample: Sample) -> None:
        self.sample = sample
        self.recovered = [recover(model, reader) for reader in sample.readers]
        self.remembered = remembered(model, sample)
        self.taken: list[Column] = []

    @cached_property
    def discovered(self) -> Discovered:
        return Discovered(discover_model(study_of(self.sample.readers), unlabelled=True), self.sample)

    def field(self, path: Path, old: Value | Records) -> Field | None:
        """The field with rules that hold on the new pages, if such can be found."""
        known = {number: record[path] for number, record in self.remembered.items() if path in record}
        recovered: Column = [as_entry(old, found[path].items) if path in found else None for found in self.recovered]

        def credit_of(column: Column) -> float:
            own = credit(old, column, known, recovered)
            return own * _TAKEN if column in self.taken else own

        field: Field = old
        best = credit_of(column := column_of(old, self.sample))
        if best < CERTAIN or list(map(texts_in, column)) != list(map(texts_in, recovered)):
            for guess in self._guesses(path, old, known, recovered):
                new = self._learned(path[-1], old, guess)
                if new and (score := credit_of(values := column_of(new, self.sample))) > best:
                    field, best, column = new, score, values
                if best >= CERTAIN and new:
                    break
        if best < CREDIBLE:
            return None
        self.taken.append(column)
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
        sample = self.sample.with_examples(sorted(shown, key=lambda number: not shown[number]))
        taught = [{name: value} for value in sorted(shown.values(), key=lambda value: not value)]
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
    shown = sorted(((n, value) for n, value in enumerate(column) if value), key=lambda pair: -len(texts_in(pair[1])))
    return _together_and_alone({n: v[:_RECORDS] if isinstance(v[0], dict) else v for n, v in shown[:_EXAMPLES]})


def _together_and_alone(examples: ValuesByPage) -> Iterator[ValuesByPage]:
    """Together they tell more. Alone, one that is wrong spoils no other."""
    yield examples
    if len(examples) > 1:
        yield from [{number: value} for number, value in examples.items() if value][:2]
