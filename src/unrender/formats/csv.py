"""CSV that opens rightly in a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Iterable

from unrender.formats.output import Row, Target
from unrender.formats.table import columns, rows

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[+-]?[\d,.]*(?:[eE][+-]?\d+)?%?")  # a plain number, or a dash for "none"


def write(records: Iterable[Row], target: Target) -> None:
    names = columns(records)
    with target.open() as file:
        # Excel takes a file for UTF-8 only by this mark. Programs at the end of a pipe do better without.
        if file.seekable() and not file.isatty() and not file.tell():
            file.write(codecs.BOM_UTF8)
        writer = csv.writer(codecs.getwriter("utf-8")(file))
        if names:
            writer.writerow(map(_cell, names))
        for record in records:
            for row in rows(record):
                row.setdefault("_fits", True)
                writer.writerow([_cell(row.get(name)) for name in names])


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    text = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
