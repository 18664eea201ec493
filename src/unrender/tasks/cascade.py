"""Learning for the cascade alone, as Kurabayashi, Shoda and Katsuno have it: a value is one text block."""

import warnings
from collections.abc import Sequence
from typing import Any

from unrender.errors import DataWarning, ExampleError
from unrender.induction.locating.examples import Example, kind_of, texts_in
from unrender.induction.locating.scopes import Sample
from unrender.induction.remembering.clues import Clues
from unrender.induction.remembering.marks import fit_of
from unrender.template.model import Field, Group, Model, Value


def cascade_model(sample: Sample, records: Sequence[Example]) -> Model:
    clues = Clues(sample.layout, exact=True)
    fields = _fields(records, clues, "")
    boxes = [mention.box for text in texts_in(records[0]) for mention in sample.scopes[0].mentions(text)[:1]]
    fit = fit_of(sample.layout, sample.readers, boxes)
    return Model(method="cascade", fields=fields, fit=fit, boilerplate=clues.boilerplate())


def _fields(records: Sequence[Example], clues: Clues, above: str) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for name in dict.fromkeys(name for record in records for name in record):
        values: list[Any] = [record.get(name) for record in records]
        where = f"field {above + name!r}"
        kind = kind_of(values, where)
        if kind == "records":
            raise ExampleError(f"{where}: the cascade knows no repeated records; use the default method")
        if kind == "group":
            fields[name] = Group(_fields([value or {} for value in values], clues, f"{above}{name}."))
            continue
        found = (clues.of_block(name, texts_in(value), page) for page, value in enumerate(values) if value)
        clue = next(filter(None, found), None)
        if clue is None and any(values):
            message = f"{where} stays blank: its value is no whole text block, which only the default method can read"
            warnings.warn(message, DataWarning, stacklevel=2)
        fields[name] = Value(many=kind == "list", clue=clue)
    return fields
