"""CSV as people save it: with any separator, and perhaps a title above the header."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from unrender.errors import DataWarning, QueryError
from unrender.keys import claim_column
from unrender.values.kinds import TEXT, YES_NO, kind_of
from unrender.values.typed import ORIGIN

_SEPARATORS = "\t;,|"  # a comma comes after those that win a tie, as values hold commas most often
_NO_SEPARATOR = "\x1f"
_SAMPLED_ROWS = 200
_MOST_TITLES = 10
_BEFORE_AN_EMPTY_ROW = re.compile(r"[^\r\n]++\r?\n[\t;,| ]*+\r?\n")
_FORMULA_GUARD = re.compile(r"'(?=\s*[=+\-@＝＋－＠])")


def table_records(text: str, path: Path, blanks: bool) -> Iterator[dict[str, Any]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    separator = _separator(text)
    # Strict reading, which finds an unclosed quote, would also refuse a space after a closed one.
    text = re.sub(rf'("(?<!"")(?:"")*+) +(?=[{separator}\r\n]|\Z)', r"\1", text)
    sample = list(islice(_rows(text, separator, path), _SAMPLED_ROWS))
    titles = _titles(sample, path, first_stands_apart=bool(_BEFORE_AN_EMPTY_ROW.match(text)))
    table = islice(_rows(text, separator, path), titles, None)
    taken: set[str] = set()
    names = [
        claim_column(cell.lower() if cell.lower() in ORIGIN else _unguarded(cell), taken) for cell in next(table, [])
    ]
    for number, row in enumerate(table, 1):
        if any(row[len(names) :]):
            way_out = f"quote values that hold {separator} and delete any title above the header"
            raise QueryError(f"{path}: row {number} has more cells than the header; {way_out}")
        record: dict[str, Any] = {
            name: _unguarded(cell) or None for name, cell in zip(names, row, strict=False) if cell or blanks
        }
        if (record.pop("_fits", None) or "").lower() == "false":
            record["_fits"] = False
        yield record


def _rows(text: str, separator: str, path: Path | None = None) -> Iterator[list[str]]:
    """The rows that are not empty. Given the file's `path`, a quote that is out of place is an error."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=bool(path))
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield cells
            line = reader.line_num + 1
    except csv.Error as cause:
        way_out = 'close it where the value ends, and write a quote within a value as ""'
        raise QueryError(f"{path}, line {line}: a value opens with a quote that does not end it; {way_out}") from cause


def _separator(text: str) -> str:
    """The one that gives the most rows of one width."""

    def evenness(separator: str) -> int:
        widths = Counter(len(row) for row in islice(_rows(text, separator), _SAMPLED_ROWS) if len(row) > 1)
        return max(widths.values(), default=0)

    lines = [row[0] for row in islice(_rows(text, _NO_SEPARATOR), _SAMPLED_ROWS)]
    separator = max(_SEPARATORS, key=evenness)
    if not evenness(separator):
        return ","
    return _NO_SEPARATOR if separator == "," and _is_one_column_of_numbers(lines) else separator


def _is_one_column_of_numbers(lines: list[str]) -> bool:
    """Whether the commas stand in numbers, as in "1,50", and no header has one."""
    with_comma = [line for line in lines if "," in line]
    return "," not in lines[0] and all(map(_is_value, with_comma))


def _titles(rows: list[list[str]], path: Path, *, first_stands_apart: bool) -> int:
    """How many rows stand above the header. Where that is not plain, a warning names the row that was taken."""
    for at, row in enumerate(rows[:_MOST_TITLES]):
        if any(cell.lower() == "_page" for cell in row):
            return at
    if len(rows) < 2:
        return 0
    # A column of row labels may lack a name.
    has_labels = bool(rows[-1][0])
    filled = [sum(map(bool, row[1:])) + bool(row[0] or has_labels) for row in rows]
    header = next(at for at, count in enumerate(filled) if 2 * count > max(filled))  # a title fills few cells
    is_plain = header == 0 or _heads_values(rows, header)
    if header + 1 < len(rows) and _heads_values(rows, header + 1):  # the next row looks like a header too
        if header == 0 and first_stands_apart:
            return 1
        is_plain = False
        last_columns = rows[header][filled[header + 1] - 1 :]
        if last_columns and not any(last_columns):  # a spreadsheet has padded this one with empty cells
            header += 1
    if not is_plain:
        message = f'{path}: the row that starts with "{next(filter(None, rows[header]))[:40]}" was taken for the header'
        way_out = "delete any title above the header, and quote the values that hold a separator"
        warnings.warn(f"{message}; if that is wrong, {way_out}", DataWarning, stacklevel=2)
    return header


def _heads_values(rows: list[list[str]], at: int) -> bool:
    """Whether a row has only names, and one of them stands over nothing but numbers or dates."""
    header, below = rows[at], rows[at + 1 :]
    columns = ([row[place] for row in below if place < len(row) and row[place]] for place in range(len(header)))
    return not any(map(_is_value, header)) and any(column and all(map(_is_value, column)) for column in columns)


def _is_value(cell: str) -> bool:
    return kind_of(cell) not in (TEXT, YES_NO)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA_GUARD.match(cell) else cell
