"""Examples as the rows of a CSV file or a workbook, under a header of names: the reverse of `table.rows`."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, time
from decimal import Decimal
from itertools import groupby, islice
from pathlib import Path
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import replace

from unrender.errors import ExampleError, QueryError
from unrender.files import read_bytes, read_text
from unrender.formats.csv_input import table_records
from unrender.formats.destination import Row
from unrender.formats.table import BETWEEN_ITEMS
from unrender.induction.locating.examples import Shown
from unrender.induction.locating.mentions import PLAIN_NUMBER
from unrender.induction.locating.scopes import Scope
from unrender.page import Page
from unrender.template.model import RESERVED, Conversion, Field, Group, Records, Value
from unrender.template.reading.reader import Reader

MAX_TABLE_BYTES = 16 * 2**20
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_UNNAMED = re.compile(r"_[_\d]*")
_NESTED = re.compile(r"[^.]++\.[^\s\d.]")
_NUMBER = re.compile(rf"{PLAIN_NUMBER.pattern}(?:E[-+][0-9]{{2}})?")
_DIGITS = 15
"""A spreadsheet shows no more, so 0.1 + 0.2 is 0.3."""

Rows: TypeAlias = list[Row]
"""The rows of one page, or of one record."""


def is_table(place: str | Path) -> bool:
    return Path(place).suffix.lower() in (".csv", ".tsv", *_WORKBOOKS)


def read_table(path: Path) -> Rows:
    is_workbook = path.suffix.lower() in _WORKBOOKS
    text = _first_sheet(path) if is_workbook else read_text(path, MAX_TABLE_BYTES, ExampleError)
    try:
        rows = list(table_records(text, path, blanks=True))
    except QueryError as error:
        raise ExampleError(str(error)) from error
    if not rows:
        raise ExampleError(f"{path}: there is no example in it; write the fields' names in one row, and values below")
    # A separator at the end of each line makes a column with neither a name nor a value.
    names = dict.fromkeys(name for row in rows for name, cell in row.items() if cell or not _UNNAMED.fullmatch(name))
    return [{name: row.get(name) for name in names} for row in rows]


def _first_sheet(path: Path) -> str:
    """The first that is neither hidden nor empty, as CSV."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path, MAX_TABLE_BYTES, ExampleError)))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        rows = next(filter(None, (sheet.to_python() for sheet in sheets)), [])
    except CalamineError as error:
        raise ExampleError(f"{path}: this workbook cannot be read ({error}); save it again as xlsx or CSV") from error
    text = io.StringIO()
    csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.{_DIGITS}g}"
    if isinstance(cell, datetime | time):
        return cell.isoformat(timespec="seconds" if cell.second else "minutes")
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def records_in(tables: Sequence[tuple[Page, Rows]], fields: Mapping[str, Field], path: Path) -> list[Row]:
    """Each page's record. `fields` are those of the template that wrote the table, if that is known."""
    own = [[{name: cell for name, cell in row.items() if name not in RESERVED} for row in rows] for _, rows in tables]
    header = own[0][0].keys()
    for name in header:
        if (group := _nested_in(name, fields)) in header:
            raise ExampleError(f"{path}: the dot in {name!r} makes it a part of the column {group!r}; rename either")
    if _is_list(own) and not any(_nested_in(name, fields) for name in header):
        own = [[{f"items.{name}": cell for name, cell in row.items()} for row in rows] for rows in own]
    scopes = [Scope(Reader(page)) for page, _ in tables]
    for scope, rows in zip(scopes, own, strict=True):
        for name in rows[0]:
            if not _nested_in(name, fields) and len({row[name] for row in rows} - {None}) > 1:
                page = scope.reader.page.name
                raise ExampleError(f"{path}: the rows of {page} differ in {name!r}; give it the same value in each")
    return _nested(own, scopes, fields)


def _nested_in(name: str, fields: Mapping[str, Field]) -> str:
    """The group or list in which a column stands. A name may have a dot of its own, as "No. of rooms" has."""
    known = (key for key, field in fields.items() if name.startswith(f"{key}.") and not isinstance(field, Value))
    head = name.partition(".")[0]
    is_dotted = name not in fields and _NESTED.match(name)
    return next(known, head if is_dotted else "")


def _own_cells(row: Row) -> tuple[object, ...]:
    """Those that stand in no group or inner list."""
    return tuple(cell for name, cell in row.items() if not _nested_in(name, {}))


def _is_list(tables: Sequence[Rows]) -> bool:
    return any(len(set(map(_own_cells, rows))) > 1 for rows in tables)


def _nested(tables: Sequence[Rows], scopes: Sequence[Scope], fields: Mapping[str, Field]) -> list[Row]:
    """A record of each table. They are shaped together, as what is a list in one is a list in all."""
    names = list(dict.fromkeys(name for rows in tables for row in rows for name in row))
    records: list[Row] = [{} for _ in tables]
    nests = {_nested_in(name, fields) for name in names}
    for head in dict.fromkeys(_nested_in(name, fields) or name for name in names):
        if head in nests:
            inner = [[_inside(head, row, fields) for row in rows] for rows in tables]
            values = _groups_or_lists(inner, scopes, fields.get(head))
        else:
            cells = [next((row[head] for row in rows if row[head]), None) for rows in tables]
            values = _values(cells, scopes, fields.get(head))
        for record, value in zip(records, values, strict=True):
            record[head] = value
    return records


def _inside(head: str, row: Row, fields: Mapping[str, Field]) -> Row:
    return {name.removeprefix(f"{head}."): cell for name, cell in row.items() if _nested_in(name, fields) == head}


def _groups_or_lists(tables: Sequence[Rows], scopes: Sequence[Scope], field: Field | None) -> list[Any]:
    fields = field.fields if isinstance(field, Group | Records) else {}
    filled = [[row for row in rows if any(row.values())] for rows in tables]
    if not (isinstance(field, Records) or _is_list(filled)):
        return _nested(tables, scopes, fields)
    runs = [_runs(rows) for rows in filled]
    their_scopes = [scope for scope, each in zip(scopes, runs, strict=True) for _ in each]
    records = iter(_nested([run for each in runs for run in each], their_scopes, fields))
    return [list(islice(records, len(each))) for each in runs]


def _runs(rows: Rows) -> list[Rows]:
    """The rows of each record. One with a list in it has several."""
    if rows and len(_own_cells(rows[0])) < len(rows[0]):
        return [list(run) for _, run in groupby(rows, _own_cells)]
    return [[row] for row in rows]


def _values(cells: Sequence[Any], scopes: Sequence[Scope], field: Field | None) -> list[Any]:
    """The cells of a column: texts, lists of texts, or side lists of records."""
    if any(cells) and all(cell.startswith('[{"') for cell in cells if cell):
        with suppress(ValueError):
            return [msgspec.json.decode(cell or "[]") for cell in cells]
    is_list = field.many if isinstance(field, Value) else any(map(_is_joined, cells, scopes))
    if is_list:
        return [cell.split(BETWEEN_ITEMS) if cell else [] for cell in cells]
    if isinstance(field, Value) and (conversion := _date_conversion(field)):
        return [cell and _as_iso(cell, conversion, scope) for cell, scope in zip(cells, scopes, strict=True)]
    # A spreadsheet saves 18.00 as 18, so a number stands for any of its spellings.
    return [Decimal(cell) if cell and _NUMBER.fullmatch(cell) else cell for cell in cells]


def _date_conversion(field: Value) -> Conversion | None:
    conversions = (rule.cut.convert for rule in field.rules if rule.cut and rule.cut.convert)
    return next((each for each in conversions if each.to in ("date", "time")), None)


def _as_iso(cell: str, conversion: Conversion, scope: Scope) -> str:
    """A spreadsheet saves an ISO date as its user's country writes it. The page tells the day from the month."""
    from unrender.induction.locating.respelling import Respeller  # the parsers of values are slow to load
    from unrender.template.reading.conversions import converted

    readings = (converted(replace(conversion, day_first=day_first), cell) for day_first in (False, True))
    respeller = Respeller(scope)
    return next((iso for iso in readings if iso and conversion in respeller.respelled(Shown(iso)).conversions), cell)


def _is_joined(cell: str | None, scope: Scope) -> bool:
    """Whether the page has the cell's parts, and not the cell."""
    if not cell or BETWEEN_ITEMS not in cell or scope.mentions(cell):
        return False
    return all(map(scope.mentions, cell.split(BETWEEN_ITEMS)))
