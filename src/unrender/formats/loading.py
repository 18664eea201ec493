"""Files of records as users have them: JSON Lines, JSON, XML and CSV, in any encoding."""

import io
import os
import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from unrender.errors import QueryError
from unrender.files import read_bytes, read_text
from unrender.formats.csv_input import table_records
from unrender.formats.xml_input import parse, records_in
from unrender.page.encoding import decode, warn_of_encoding

MAX_BYTES = 2**30  # for a file that is read whole; JSON Lines in UTF-8 is not, and has no limit
_MAX_MAPPING_BYTES = 16 * 2**20
_SNIFFED = 4096
_JSON_START = re.compile(r'\s*(?:\{|\[\s*[{\]\["\d])')
_XML_RECORDS = re.compile(r"<(?:[\w.-]+:)?records[\s>/]|<[^<>]*\s_page\s*=")
_decode_record = msgspec.json.Decoder(dict[str, Any]).decode


def plain_head(path: Path, count: int) -> list[dict[str, Any]] | None:
    """The first records of a JSON Lines file that DuckDB can read as it is, or None for any other file."""
    if not path.is_file() or re.search(r"[*?\[]", str(path.absolute())):  # DuckDB would take these for a pattern
        return None
    try:
        with path.open("rb") as file:
            return [_decode_record(line) for line in islice(filter(bytes.strip, file), count)]
    except (OSError, ValueError, RecursionError):
        return None


def read_mapping(given: object) -> dict[str, dict[str, str | list[str]]]:
    """A mapping of fields, checked, from a dict or a JSON file."""
    shape = dict[str, dict[str, str | list[str]]]
    path = Path(given) if isinstance(given, str | os.PathLike) else None
    try:
        if path:
            return msgspec.json.decode(read_text(path, _MAX_MAPPING_BYTES, QueryError), type=shape)
        return msgspec.convert(given, shape)
    except (ValueError, RecursionError) as cause:
        example = '{"price": {"shop-a": "価格", "shop-b": "Our Price"}}'
        raise QueryError(f"{path or 'fields'}: {cause}; a mapping of fields is like {example}") from cause


def read_records(path: Path, encoding: str | None = None, *, blanks: bool = False) -> Iterator[dict[str, Any]]:
    """With `blanks`, an empty cell of a table is a field whose value is None."""
    data = sys.stdin.buffer.read() if str(path) == "-" else read_bytes(path, MAX_BYTES, QueryError)
    text, _, _, doubt = decode(data, given=encoding)
    is_markup = text.lstrip().startswith("<")
    if is_markup and _XML_RECORDS.search(text, 0, _SNIFFED):
        return iter(records_in(parse(text, str(path), QueryError)))
    is_binary = text.count("\0", 0, _SNIFFED) > 2
    if is_markup or is_binary:
        is_page = is_markup or path.suffix.lower() in (".gz", ".warc")
        hint = "`unrender discover` makes them from pages" if is_page else "save the file as one of these"
        raise QueryError(f"{path}: records must be JSON Lines, JSON, CSV or unrender's XML; {hint}")
    if doubt:
        warn_of_encoding(path, doubt, "save the file as UTF-8, or give query its --encoding")
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text)
    return _json(text, path) if is_json else table_records(text, path, blanks)


def _json(text: str, path: Path) -> Iterator[dict[str, Any]]:
    lines = io.StringIO(text, newline=None)
    try:
        whole = msgspec.json.decode(text)
    except (ValueError, RecursionError) as cause:
        first = next(filter(str.strip, lines), "{}").strip()
        if not (first.startswith("{") and first.endswith("}")):
            raise QueryError(f"{path}: {cause}") from cause
    else:
        for number, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
            if not isinstance(record, dict):
                raise QueryError(f"{path}: item {number} is not a record; each must be a JSON object")
            yield record
        return
    lines.seek(0)
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield _decode_record(line)
        except (ValueError, RecursionError) as cause:
            raise QueryError(f"{path}, line {number}: {cause}; each line must be one JSON object") from cause
