"""Learning for the cascade alone, as Kurabayashi, Shoda and Katsuno have it: a value is one text block."""

import warnings
from collections.abc import Sequence
from typing import Any

from unrender.errors import DataWarning, ExampleError
from unrender.learning.clues import Clues
from unrender.learning.describe import fit_of
from unrender.learning.examples import Example, kind_of, texts_in
from unrender.learning.scopes import Series
from unrender.template.model import Field, Group, Model, Value


def cascade_model(series: Series, records: Sequence[Example]) -> Model:
    clues = Clues(series, exact=True)
    fields = _fields(series, records, clues, "")
    first = series.examples[0]
    places = [spot.element for text in texts_in(records[0]) for spot in first.spots(text)[:1]]
    return Model(method="cascade", fields=fields, fit=fit_of(series, places), boilerplate=clues.boilerplate())


def _fields(series: Series, records: Sequence[Example], clues: Clues, above: str) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for name in dict.fromkeys(name for record in records for name in record):
        values: list[Any] = [record.get(name) for record in records]
        where = f"field {above + name!r}"
        kind = kind_of(values, where)
        if kind == "records":
            raise ExampleError(f"{where}: the cascade knows no repeated records; use the default method")
        if kind == "group":
            fields[name] = Group(_fields(series, [value or {} for value in values], clues, f"{above}{name}."))
            continue
        shown = ((scope, texts_in(value)) for scope, value in zip(series.examples, values, strict=True) if value)
        clue = next(filter(None, (clues.of(name, texts, scope) for scope, texts in shown)), None)
        if clue is None and any(values):
            message = f"{where} stays blank: its value is no whole text block, which only the default method can read"
            warnings.warn(message, DataWarning, stacklevel=2)
        fields[name] = Value(many=kind == "list", clue=clue)
    return fields
