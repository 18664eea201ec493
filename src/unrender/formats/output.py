"""Where records go, and the table of formats."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from unrender.errors import OutputError
from unrender.formats.destination import Destination, Row

if TYPE_CHECKING:
    from unrender.template.model import Model


class Format(NamedTuple):
    writer: str
    """`module.function` in this package, called with the records and a `Destination`."""
    endings: tuple[str, ...]
    streams: bool = False
    """The writer goes through the records once. Any other gets records that it can go through many times."""
    is_table: bool = False
    binary: bool = False
    """The writer needs `Destination.path`, so it cannot print."""
    needs_duckdb: bool = False
    shared: bool = False
    """A file may hold the user's own data too, so the writer changes one that exists, in a transaction."""


FORMATS = {
    "jsonl": Format("json.write_lines", (".jsonl", ".ndjson"), streams=True),
    "json": Format("json.write_array", (".json",), streams=True),
    "xml": Format("xml.write_document", (".xml",), streams=True),
    "csv": Format("csv.write", (".csv",), is_table=True),
    "xlsx": Format("xlsx.write", (".xlsx",), is_table=True, binary=True),
    "parquet": Format("databases.write_parquet", (".parquet",), is_table=True, binary=True, needs_duckdb=True),
    "sqlite": Format("databases.write_sqlite", (".sqlite", ".sqlite3", ".db"), is_table=True, binary=True, shared=True),
    "duckdb": Format(
        "databases.write_duckdb", (".duckdb",), is_table=True, binary=True, needs_duckdb=True, shared=True
    ),
}


@dataclass(frozen=True)
class ResultWriter:
    """A file, a folder that gets an XML file a page, or stdout."""

    path: Path | None = None
    format: str | None = None
    """None leaves the choice to the command."""
    folder: bool = False
    typed: bool = False

    @staticmethod
    def of(name: str | None, format: str | None = None) -> "ResultWriter":
        if name is None or name in ("-", "/dev/stdout"):
            if format and FORMATS[format].binary:
                raise OutputError(f"{format} cannot be printed; name a file with -o")
            return ResultWriter(None, format)
        path = Path(name)
        if name.endswith(("/", os.sep)) or path.is_dir():
            if format not in (None, "xml"):
                raise OutputError(f"{name}: a folder gets an XML file a page; for {format}, name a file")
            return ResultWriter(path, "xml", folder=True)
        format = format or next((key for key, kind in FORMATS.items() if path.suffix.lower() in kind.endings), None)
        if format is None and name != os.devnull:
            endings = ", ".join(kind.endings[0] for kind in FORMATS.values())
            raise OutputError(f"{name}: no format has this ending; use one of {endings}, or give --format")
        if format and FORMATS[format].needs_duckdb and not find_spec("duckdb"):  # better heard before a long run
            raise OutputError(f'{name}: writing {format} needs DuckDB: pip install "unrender[query]"')
        return ResultWriter(path, format)

    def write(self, records: Iterable[Row], model: "Model | None" = None) -> None:
        """Write all the records, which `model` has made. An earlier file stays as it was until the new one is whole."""
        from unrender.files import replacing, writing
        from unrender.formats.json import replayable
        from unrender.formats.side_lists import SideListsAsText, has_side_list

        kind = FORMATS[self.format or "jsonl"]
        module, function = ("xml.write_files" if self.folder else kind.writer).split(".")
        with writing(self.path or "stdout"), ExitStack() as stack:
            if self.folder or self.typed or not kind.streams:
                records = stack.enter_context(replayable(records))
            if self.typed:
                from unrender.values.typed import TypedRecords

                records = TypedRecords(records)
            if model and kind.is_table and has_side_list(model.fields):
                records = SideListsAsText(records, model.fields)
            path = self.path
            if path and not self.folder and not (kind.shared and path.is_file() and path.stat().st_size):
                path = stack.enter_context(replacing(path))
            destination = Destination(path, model.skeleton if model else "")
            getattr(import_module(f"unrender.formats.{module}"), function)(records, destination)
