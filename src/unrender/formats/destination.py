"""What every writer is given: rows, and a place to put them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias

Row: TypeAlias = dict[str, Any]
"""A page's record, with "_page" and, on a page that does not fit, "_fits"."""


class Destination(NamedTuple):
    """What a writer fills: a scratch file that becomes the output once it is whole, a database, or else stdout."""

    path: Path | None
    skeleton: str = ""

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if self.path:
            with self.path.open("wb") as file:
                yield file
        else:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
