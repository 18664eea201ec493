"""Finding a template's fields again on changed pages, with no new example.

Each way of guessing a field's values yields examples, and new rules are learned from the most credible.
"""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from msgspec.structs import replace

from unrender.discovery import discover_model
from unrender.errors import AmbiguityWarning, ExampleError, PageError, TemplateError
from unrender.learning import siblings_of
from unrender.learning.cascade import cascade_model
from unrender.learning.describe import described
from unrender.learning.examples import texts_in
from unrender.learning.fields import learn_fields
from unrender.learning.scopes import Series, series_of
from unrender.page import Page
from unrender.template.fill import Path, assembled, entry, leaves, regrouped
from unrender.template.model import Field, Model, Records, Value
from unrender.template.salvage import recover
from unrender.trust.explain import describe
from unrender.trust.guesses import Column, Discovered, credit, remembered

_EXAMPLES = 3
_CREDIBLE = 0.6


@dataclass(frozen=True)
class Change:
    field: str
    state: Literal["kept", "relearned", "lost"]
    old: str
    new: str


def changes(old: Model, new: Model) -> list[Change]:
    """What a repair did to each field."""
    before, after = describe(old).fields, describe(new).fields
    lost = {".".join(path) for path, leaf in leaves(new.fields) if _is_lost(leaf)}
    found = []
    for name, finding in before.items():
        rule = after[name].rule if name in after else "no rule"
        gone = name.partition("[]")[0] in lost or rule == "no rule"
        found.append(
            Change(name, "lost" if gone else "kept" if rule == finding.rule else "relearned", finding.rule, rule)
        )
    return found


def _is_lost(leaf: Value | Records) -> bool:
    return not leaf.units if isinstance(leaf, Records) else not (leaf.rules or leaf.clue)


def repair_model(model: Model, pages: Sequence[Page]) -> Model:
    readable = siblings_of([], pages)
    if not readable:
        raise PageError("repair needs pages: give a few, as the site serves them now")
    repair = _Repair(model, readable)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", AmbiguityWarning)  # no one was asked for these examples
        found = {path: repair.field(path, leaf) for path, leaf in leaves(model.fields)}
    if not any(found.values()):
        raise TemplateError("no field can be found on these pages; if they are of the series, learn from a new example")
    # A field that was not found stays in the record, blank: its old rule might now read something else.
    new: dict[Path, Field] = {
        path: found[path] or (replace(leaf, units=()) if isinstance(leaf, Records) else Value(many=leaf.many))
        for path, leaf in leaves(model.fields)
    }
    fields = regrouped(model.fields, new)
    if model.method == "cascade":
        first = repair.series.scopes[0]
        record: Any = {name: entry(field, first.reader, first.node) for name, field in fields.items()}
        return replace(cascade_model(Series([first], repair.series.scopes[1:]), [record]), skeleton=model.skeleton)
    return described(
        replace(model, fields=fields, open=model.open and repair.discovered.open_for(model)), repair.series
    )


class _Repair:
    def __init__(self, model: Model, pages: Sequence[Page]) -> None:
        self.pages = pages
        self.series = series_of(pages)
        self.recovered = [recover(model, scope.reader) for scope in self.series.scopes]
        self.remembered = remembered(model, self.series)
        self.taken: list[Column] = []

    @cached_property
    def discovered(self) -> Discovered:
        return Discovered(discover_model(self.pages, unlabelled=True), self.series)

    def _column(self, field: Field) -> Column:
        return [entry(field, scope.reader, scope.node) for scope in self.series.scopes]

    def field(self, path: Path, old: Value | Records) -> Field | None:
        """The field with rules that hold on the new pages, if such can be found."""
        known = {number: record[path] for number, record in self.remembered.items() if path in record}
        recovered: Column = [
            assembled({"": old}, {("",): found[path].items})[""] if path in found else None for found in self.recovered
        ]

        def credible(column: Column) -> float:
            return credit(old, column, known, recovered) - 0.5 * (column in self.taken)

        field: Field | None = old
        best = credible(column := self._column(old))
        if best < 1.5 or [texts_in(v) for v in column] != [texts_in(v) for v in recovered]:
            best += 0.05  # on a tie, the old rule stays
            for guess in self._guesses(path, old, known, recovered):
                if (new := self._learned(path[-1], guess)) and (score := credible(values := self._column(new))) > best:
                    field, best, column = new, score, values
                if best >= 1.5:
                    break
        if best < _CREDIBLE:
            return None
        self.taken.append(column)
        return field

    def _guesses(
        self, path: Path, old: Value | Records, known: dict[int, Any], recovered: Column
    ) -> Iterator[dict[int, Any]]:
        """Examples for the field, by page number, the most trustworthy first."""
        yield known
        yield from ({number: value} for number, value in list(known.items())[:2] if len(known) > 1)
        yield from _examples(recovered)
        for column in self.discovered.like(path[-1], old):
            yield from _examples(column)
        if isinstance(old, Value):
            yield from self.discovered.showing(old)

    def _learned(self, name: str, examples: dict[int, Any]) -> Field | None:
        scopes = self.series.scopes
        shown = {n: value for n, value in examples.items() if all(map(scopes[n].spots, texts_in(value)))}
        if not shown:
            return None
        series = Series([scopes[n] for n in shown], [scope for n, scope in enumerate(scopes) if n not in shown])
        try:
            return learn_fields(series, [{name: value} for value in shown.values()])[name]
        except ExampleError:
            return None


def _examples(column: Column) -> Iterator[dict[int, Any]]:
    """The column's fullest values: together, which tells more, and then alone, in case one is wrong."""
    shown = sorted(((n, value) for n, value in enumerate(column) if value), key=lambda pair: -len(texts_in(pair[1])))
    cut = [(n, value[:3] if isinstance(value[0], dict) else value) for n, value in shown[:_EXAMPLES]]
    yield dict(cut)
    yield from ({number: value} for number, value in cut[:2] if len(cut) > 1)
