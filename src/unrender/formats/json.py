"""JSON Lines and JSON."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.json import decode, encode, format

from unrender.formats.destination import Destination, Row


def write_lines(records: Iterable[Row], destination: Destination) -> None:
    watched = not destination.path and sys.stdout.isatty()
    with destination.open() as file:
        for record in records:
            file.write(line(record))
            if watched:
                file.flush()


def write_array(records: Iterable[Row], destination: Destination) -> None:
    with destination.open() as file:
        file.write(b"[")
        for index, record in enumerate(records):
            file.write(b",\n  " if index else b"\n  ")
            file.write(format(encode(record), indent=2).replace(b"\n", b"\n  "))
        file.write(b"\n]\n")


def line(record: Row) -> bytes:
    return format(encode(record), indent=0) + b"\n"


class JsonLinesFile:
    """The records in a JSON Lines file of our own writing, read anew on each pass."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __iter__(self) -> Iterator[Row]:
        with self.path.open("rb") as file:
            yield from map(decode, file)


@contextmanager
def replayable(records: Iterable[Row]) -> Iterator[Iterable[Row]]:
    """The records in a form that can be gone through many times, without holding them in memory."""
    if not isinstance(records, Iterator):
        yield records
        return
    with TemporaryDirectory(prefix="unrender-") as folder:
        path = Path(folder, "records.jsonl")
        write_lines(records, Destination(path))
        yield JsonLinesFile(path)
