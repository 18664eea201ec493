"""Learning the fields of a record, whatever their kinds."""

from collections.abc import Sequence
from typing import Any

from unrender.errors import ExampleError
from unrender.learning.examples import Example, kind_of, texts_in
from unrender.learning.locate import Spot
from unrender.learning.locators import Locators
from unrender.learning.records import learn_records
from unrender.learning.scopes import Series
from unrender.learning.values import learn_value
from unrender.learning.wanted import Wanted
from unrender.template.model import Field, Group


def learn_fields(series: Series, records: Sequence[Example], path: str = "") -> dict[str, Field]:
    """`records` are those of the series' examples, and `path` leads the fields' names in messages."""
    return _Learner(series, records).fields(records, path)


class _Learner:
    """Learns from one series of scopes: the pages, or the units of one list."""

    def __init__(self, series: Series, records: Sequence[Example]) -> None:
        self.series = series
        self.locators = Locators(series)
        self.taken: list[Spot] = []
        self.company = [
            [
                spot.place
                for text in texts_in(record)[:60]
                if len(spots := [spot for spot in scope.haystack.spots(text) if spot.node != spot.element]) == 1
                for spot in spots
            ]
            for scope, record in zip(series.examples, records, strict=True)
        ]

    def fields(self, records: Sequence[Example], path: str) -> dict[str, Field]:
        names = dict.fromkeys(name for record in records for name in record)
        return {name: self._field(name, records, f"{path}{name}") for name in names}

    def _field(self, name: str, records: Sequence[Example], path: str) -> Field:
        values: list[Any] = [record.get(name) for record in records]
        kind = kind_of(values, f"field {path!r}")
        if kind == "group":
            return Group(self.fields([value or {} for value in values], f"{path}."))
        if kind == "records":
            lists = [
                [v] if isinstance(v, dict) else v or [] if name in r else None
                for v, r in zip(values, records, strict=True)
            ]
            return learn_records(self.locators, lists, path, learn_fields)
        # An example that does not mention a field says nothing of it.
        taught = [
            Wanted(scope, texts_in(record[name])) if name in record else None
            for scope, record in zip(self.series.examples, records, strict=True)
        ]
        taught += [None] * len(self.series.siblings)
        learned = learn_value(name, taught, self.locators, self.company, self.taken, many=kind == "list")
        if not learned.value.rules and any(values):
            raise ExampleError(f"field {path!r}: no rule gives its value; give it as one stretch of the page's text")
        return learned.value
