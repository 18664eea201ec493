"""From a page to its record."""

from typing import NamedTuple

from unrender.page import Page
from unrender.template.fill import assembled, fill
from unrender.template.fit import fits
from unrender.template.model import Model, Record
from unrender.template.pairs import add_new_pairs
from unrender.template.reader import Reader
from unrender.template.salvage import by_cascade, salvage


class Result(NamedTuple):
    record: Record
    fits: bool


def extract(model: Model, page: Page) -> Result:
    return read(model, Reader(page.in_series(model.encoding)))


def read(model: Model, reader: Reader) -> Result:
    if model.method == "cascade":
        record = assembled(model.fields, {path: found.items for path, found in by_cascade(model, reader).items()})
    else:
        record = fill(model.fields, reader, reader.tree)
    if fits(model, reader, record):
        if model.open:
            add_new_pairs(model.open, reader, record)
        return Result(record, True)
    return Result(assembled(model.fields, {path: found.items for path, found in salvage(model, reader).items()}), False)
