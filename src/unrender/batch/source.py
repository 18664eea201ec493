"""A page that has been found but not yet read, so that it can be sent to whichever process will read it."""

import bz2
import gzip
import lzma
import os
import tarfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import IO, Any, NamedTuple, NoReturn

from unrender.errors import PageError, UnrenderError
from unrender.page import Page
from unrender.page.source import MAX_PAGE_BYTES

_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
_FIRST_READ = 2**20
FAULTS = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
"""What reading a missing, damaged or cut-off file may raise."""

UNFINISHED = ".unfinished"
"""The ending of the file in which a run keeps its records until it is through."""


class Source(NamedTuple):
    name: str
    read: Callable[[], Page]
    """Raises `PageError`. It pickles."""
    size: int = 0
    """In bytes, as far as known: it evens out the workers' chunks."""

    @staticmethod
    def holding(page: Page) -> "Source":
        # A copy is read, so that its tree goes when it does, not when a whole chunk is done.
        return Source(page.name, partial(copy, page), len(page.html))

    @staticmethod
    def failed(name: str, error: object) -> "Source":
        return Source(name, partial(_refuse, str(error)))

    def held(self) -> "Source":
        """The source read here and now."""
        try:
            return Source.holding(self.read())._replace(name=self.name)
        except UnrenderError as error:
            return Source.failed(self.name, error)

    def in_encoding(self, given: str | None, usual: str) -> "Source":
        """`given` is the user's encoding, and `usual` that of the page's series."""
        return self._replace(read=partial(_read_in, given, usual, self.read)) if given or usual else self


def _read_in(encoding: str | None, usual: str, read: Callable[[], Page]) -> Page:
    page = read()
    return page.replace(encoding=encoding) if encoding else page.in_series(usual)


def _refuse(message: str) -> NoReturn:
    raise PageError(message)


class File(NamedTuple):
    name: str
    path: str
    """Absolute, since a worker may stand in another folder."""
    system: Any = None
    """An fsspec file system, if not the local one."""
    member: str = ""
    """The name of the file within the zip file at `path`, if it is in one."""

    def open(self) -> IO[bytes]:
        file: IO[bytes] = self.system.open(self.path, "rb") if self.system else open(self.path, "rb")  # noqa: PTH123, SIM115
        if not self.member:
            return file
        member = zipfile.ZipFile(file).open(self.member)  # noqa: SIM115
        weakref.finalize(member, file.close)
        return member

    def read(self) -> Page:
        with reading(self.name), self.open() as file:
            return Page(content(file, self.name), name=self.name)


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except FAULTS as error:
        raise PageError(f"{name}: {getattr(error, 'strerror', None) or f'cannot be read: {error}'}") from error


def content(file: IO[bytes], name: str = "") -> bytes:
    """A page's bytes, unpacked if its name says so. Reading stops once the page is over the limit."""
    stream = unpacked(file, name)
    data = stream.read(_FIRST_READ)  # asking for the limit at once would allocate as much for every page
    return data + stream.read(MAX_PAGE_BYTES + 1 - len(data)) if len(data) == _FIRST_READ else data


def unpacked(file: IO[bytes], name: str) -> IO[bytes]:
    unpack = _UNPACKERS.get(name.rpartition(".")[2].lower())
    return unpack(file) if unpack else file


def ending(name: str) -> str:
    """What kind of file a name stands for: "html" for a.HTML.gz, "css" for a.css?v=2."""
    stem, dot, last = name.lower().partition("?")[0].rpartition(".")
    if not dot:
        return ""
    return ending(stem) if last in _UNPACKERS else last


def printable(name: str | bytes) -> str:
    """A file name as text. Bytes that are no UTF-8 are spelled out."""
    return name if isinstance(name, str) and name.isascii() else os.fsencode(name).decode(errors="backslashreplace")
