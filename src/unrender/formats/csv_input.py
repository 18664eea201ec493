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
from unrender.formats.duck import unique
from unrender.values.kinds import TEXT, YES_NO, kind_of
from unrender.values.typed import ORIGIN

_SEPARATORS = "\t;,|"  # a comma comes after those that win a tie, as values hold commas most often
_NO_SEPARATOR = "\x1f"
_SAMPLED_ROWS = 200
_MOST_TITLES = 10
_FORMULA_GUARD = re.compile(r"'(?=\s*[=+\-@＝＋－＠])")


def table_records(text: str, path: Path, blanks: bool) -> Iterator[dict[str, Any]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    separator = _separator(text)
    # Strict reading, which finds an unclosed quote, would also refuse a space after a closed one.
    text = re.sub(rf'("(?<!"")(?:"")*+) +(?=[{separator}\r\n]|\Z)', r"\1", text)
    titles = _titles(list(islice(_rows(text, separator, path), _SAMPLED_ROWS)), path)
    table = islice(_rows(text, separator, path), titles, None)
    taken: set[str] = set()
    names = [unique(cell.lower() if cell.lower() in ORIGIN else _unguarded(cell), taken) for cell in next(table, [])]
    for number, row in enumerate(table, 1):
        if any(row[len(names) :]):
            raise QueryError(f"{path}: row {number} has more cells than the header; quote values that hold {separator}")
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


def _titles(rows: list[list[str]], path: Path) -> int:
    """How many rows stand above the header."""
    top = rows[:_MOST_TITLES]
    for at, row in enumerate(top):
        if any(cell.lower() == "_page" for cell in row):
            return at
    if rows and rows[0][1:] and all(rows[0][1:]) and len(rows[0]) == max(map(len, rows)):
        return 0  # only the first column, of row labels, may lack a name
    filled = [sum(map(bool, row)) for row in rows]
    # A title fills far fewer cells than the header does, or just fewer where the values below show which is which.
    first = next((at for at, count in enumerate(filled) if 2 * count > max(filled)), 0)
    fullest = filled.index(max(filled)) if filled else 0
    ends_early = first < fullest and not any(
        rows[first][filled[fullest] - 1 :]
    )  # a header may lack a name, but not the last
    if ends_early and fullest < _MOST_TITLES and _heads_values(rows, fullest):
        return fullest
    if first and not _heads_values(rows, first):
        message = f'{path}: "{rows[0][0][:40]}" was taken for a title, and "{rows[first][0][:40]}" for the header'
        warnings.warn(f"{message}; if that is wrong, quote the values", DataWarning, stacklevel=2)
    return first


def _heads_values(rows: list[list[str]], at: int) -> bool:
    """Whether a row has only names, and one of them stands over nothing but numbers or dates."""
    header, below = rows[at], rows[at + 1 :]
    columns = ([row[place] for row in below if place < len(row) and row[place]] for place in range(len(header)))
    return not any(map(_is_value, header)) and any(column and all(map(_is_value, column)) for column in columns)


def _is_value(cell: str) -> bool:
    return kind_of(cell) not in (TEXT, YES_NO)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA_GUARD.match(cell) else cell
