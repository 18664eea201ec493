"""From a page to its record."""

from typing import Any, NamedTuple

from unrender.page import Page
from unrender.template.model import Model, Record
from unrender.template.reading.fill import Path, as_entry, assembled, fill, leaves, put
from unrender.template.reading.pairs import add_new_pairs
from unrender.template.reading.reader import Reader
from unrender.template.recovery.fit import fits
from unrender.template.recovery.mending import Mending
from unrender.template.recovery.salvage import Recovered, by_cascade, salvage


class Result(NamedTuple):
    record: Record
    fits: bool


def extract(model: Model, page: Page) -> Result:
    return read(model, Reader(prepared(model, page)))


def prepared(model: Model, page: Page) -> Page:
    """The page as the template reads it."""
    return page.in_series(model.encoding).unfolded(model.unfold)


def read(model: Model, reader: Reader) -> Result:
    if model.method == "cascade":
        record = _record_of(model, by_cascade(model, reader))
    else:
        record = fill(model.fields, reader, reader.root)
    if fits(model, reader, record):
        is_whole = model.method == "cascade" or _is_plainly_whole(record) or _mend(model, reader, record)
        if model.open:
            add_new_pairs(model.open, reader, record)
        return Result(record, is_whole)
    return Result(_record_of(model, salvage(model, reader)), False)


def _record_of(model: Model, found: dict[Path, Recovered]) -> Record:
    return assembled(model.fields, {path: each.items for path, each in found.items()})


def _is_plainly_whole(record: Record) -> bool:
    """Most records have no blank, and need no second look."""
    entries: list[Any] = list(record.values())
    for entry in entries:
        if not entry:
            return False
        if type(entry) is dict:
            entries += entry.values()
        elif type(entry) is list:
            entries.append(entry[0])
    return True


def _mend(model: Model, reader: Reader, record: Record) -> bool:
    """Fill the blanks that changed markup has left. False if a field that all pages had is lost."""
    mending = Mending(model, reader, record)
    fields = dict(leaves(model.fields)) if mending.found else {}
    for path, evidence in mending.found.items():
        put(record, path, as_entry(fields[path], evidence.items))
    return not mending.lost
