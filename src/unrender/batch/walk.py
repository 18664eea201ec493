"""What the readers of every kind of archive share."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import IO, Any

from unrender.batch.sifting import PassedOver
from unrender.batch.source import File
from unrender.errors import PageError

MAX_HEADER_BYTES = 2**18
VAST_HEADER = f"a header is over the limit of {MAX_HEADER_BYTES >> 10} kB"
CUT_OFF = "the archive is cut off or damaged"


@dataclass
class ArchiveWalk:
    """One pass through an archive."""

    archive: File
    carry: bool
    """A source holds its page, which spares a second unpacking. Else it has only the page's place."""
    passed_over: PassedOver
    room: int
    """How many bytes the archive may unpack to."""
    refusal: str
    used: int = 0

    def spend(self, size: int) -> None:
        self.used += size
        if self.used > self.room:
            raise PageError(self.refusal)

    def again(self) -> "ArchiveWalk":
        """A further pass, for what one member needs of another."""
        return replace(self, passed_over=PassedOver(), used=0)


class _Kept:
    def __init__(self, file: IO[bytes], opened: Any) -> None:
        self.opened = opened
        weakref.finalize(self, file.close)


def kept_open(archive: File, open_as: Callable[[IO[bytes], str], Any]) -> Any:
    """To open an archive anew is to read a zip's whole index, or to unpack a stream from its start."""
    return _kept(archive, open_as).opened


@lru_cache(maxsize=1)
def _kept(archive: File, open_as: Callable[[IO[bytes], str], Any]) -> _Kept:
    file = archive.open()
    return _Kept(file, open_as(file, archive.name))
