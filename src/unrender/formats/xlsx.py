"""An Excel workbook, in which a page's text is never a formula, a link or a number."""

import math
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import XlsxWriterException

from unrender.errors import OutputError
from unrender.formats.columns import TypedTable
from unrender.formats.destination import Destination, Row
from unrender.formats.table import cell_text

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_TEXT = 32_767
_EXACT_BELOW = 10**15
_FIRST_YEAR = 1900
_COLUMN_WIDTH = 19  # that of a date with its time, which shows as #### where it does not fit


def write(records: Iterable[Row], destination: Destination) -> None:
    table = TypedTable(records)
    names = [column.name for column in table.columns.values()]
    if len(names) > MAX_COLUMNS:
        raise OutputError(f"Excel holds {MAX_COLUMNS:,} columns, and there are {len(names):,}; write Parquet or CSV")
    try:
        with TemporaryDirectory(prefix="unrender-") as scratch:
            options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
            with Workbook(str(destination.path), options) as book:
                _fill(book, names, iter(table))
    except XlsxWriterException as cause:
        raise OutputError(f"writing the workbook failed: {cause}") from cause


def _fill(book: Any, names: list[str], rows: Iterator[list[Any]]) -> None:
    bold = book.add_format({"bold": True})
    styles = {
        date: book.add_format({"num_format": "yyyy-mm-dd"}),
        datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }

    def put(row: int, column: int, value: Any, *style: Any) -> None:
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif isinstance(value, int | float) and math.isfinite(value) and abs(value) < _EXACT_BELOW:
            sheet.write_number(row, column, value)
        elif isinstance(value, date) and value.year >= _FIRST_YEAR and not getattr(value, "tzinfo", None):
            sheet.write_datetime(row, column, value, styles[type(value)])
        elif value is not None:  # with what Excel has no type for: lists, early dates, time zones, long numbers
            text = cell_text(value)
            if len(text.encode("utf-16-le")) > 2 * MAX_TEXT:
                place = f'"{names[column]}" in row {row} has {len(text):,} characters'
                raise OutputError(f"{place}, and an Excel cell holds {MAX_TEXT:,}; write Parquet, SQLite or CSV")
            if text.startswith("<r>") and text.endswith("</r>"):  # which XlsxWriter would copy out as markup
                sheet.write_rich_string(row, column, text[0], text[1], text[2:])
            elif text:
                sheet.write_string(row, column, text, *style)

    sheet = book.add_worksheet("records")
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(names) - 1, _COLUMN_WIDTH)
    for column, name in enumerate(names):
        put(0, column, name, bold)
    row = 0
    for row, cells in enumerate(rows, 1):
        if row == MAX_ROWS:
            raise OutputError(f"Excel holds {MAX_ROWS:,} rows, and there are more; write Parquet, SQLite or CSV")
        for column, value in enumerate(cells):
            put(row, column, value)
    sheet.autofilter(0, 0, row, len(names) - 1)
