"""CSV that opens rightly in a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Iterable

from unrender.formats.destination import Destination, Row
from unrender.formats.table import cell_text, columns, rows

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# A signed amount, or a dash for "none". With no bracket, bar or second operand, it can call nothing.
_CURRENCY = "$¢-¥₠-⃀￥"
_AMOUNT = (
    rf"[+\-＋－]? ?(?:[A-Za-z]{{1,3}} |(?![A-Z]+\$\d+$)[A-Z]{{0,2}}[{_CURRENCY}] ?)?"  # A$5 is a cell
    r"[\d.,][\d.,'’ ]*+(?:[eE][+-]\d+)?"
    rf"(?:[^\W\d_]|[ .%‰°℃℉′″{_CURRENCY}]|/(?=[^\W\d_]))*+"
)
_HARMLESS = re.compile(rf"[+-]+|{_AMOUNT}(?:; {_AMOUNT})*")


def write(records: Iterable[Row], destination: Destination) -> None:
    names = columns(records)
    with destination.open() as file:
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
    if isinstance(value, bool):
        return str(value).lower()
    text = cell_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
