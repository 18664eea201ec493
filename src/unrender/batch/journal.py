"""The outcomes of a run so far, kept beside its output so that a run that was cut short can be finished.

Every format is written from the whole journal, in one step at the end. So resuming is the same for all of them.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from unrender.batch.source import UNFINISHED
from unrender.batch.worker import PageOutcome
from unrender.errors import OutputError
from unrender.files import lock, sweep, writing
from unrender.formats import Row

_decode = msgspec.json.Decoder(PageOutcome).decode


class Journal:
    """A line that names the template, then a line for each page. Iterating gives the records."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path = path
        self._file = file

    def add(self, outcome: PageOutcome) -> None:
        line = msgspec.json.encode(outcome) + b"\n"
        while line:  # on a full disk a write takes only a part; the next one tells why
            line = line[self._file.write(line) :]

    def outcomes(self) -> Iterator[PageOutcome]:
        with self._path.open("rb") as file:
            file.readline()
            yield from map(_decode, file)

    def __iter__(self) -> Iterator[Row]:
        return (outcome.row() for outcome in self.outcomes() if not outcome.error)


@contextmanager
def journal_of(output: Path, is_folder: bool, template: bytes, resume: bool) -> Iterator[Journal]:
    """The journal of a run into `output`. It is removed when the run is through, and kept when it is not."""
    target = output.resolve()
    path = target / f"run{UNFINISHED}" if is_folder else target.with_name(target.name + UNFINISHED)
    heading = f"unrender journal {hashlib.sha256(template).hexdigest()}\n".encode()
    with writing(output):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab", buffering=0) as file:
            lock(file, f"{output}: another run is writing this; wait for it, or name another output")
            sweep(target)
            with path.open("rb") as earlier:
                file.truncate(_whole_length(earlier, heading, output) if resume else 0)
            if not file.seek(0, os.SEEK_END):
                file.write(heading)
            with _resumable(path, len(heading)), writing(output):
                yield Journal(path, file)
            if target.is_file():
                with suppress(OSError), target.open("r+b") as written:
                    os.fsync(written.fileno())  # or a power cut could take both copies
        path.unlink(missing_ok=True)


@contextmanager
def _resumable(path: Path, heading_size: int) -> Iterator[None]:
    """Adds the way out to whatever stops a run that has something to show."""
    try:
        yield
    except BaseException as error:
        if path.stat().st_size <= heading_size:
            with suppress(OSError):
                path.unlink()
        elif "--resume" not in str(error):
            error.add_note(f"The pages done so far are kept in {path}. Run again with --resume to go on from there.")
        raise


def _whole_length(file: BinaryIO, heading: bytes, output: Path) -> int:
    """How much of the journal holds whole lines: a kill or a full disk may have cut the last."""
    first = file.readline()
    if not first.endswith(b"\n"):
        return 0
    if first != heading:
        raise OutputError(
            f"{output}: cannot resume: the earlier run had another template; run without --resume to start afresh"
        )
    length = len(first)
    with suppress(msgspec.DecodeError, UnicodeError):
        for line in file:
            _decode(line)
            length += len(line) if line.endswith(b"\n") else 0
    return length
