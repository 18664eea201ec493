"""Reading and writing whole files, with errors that name them."""

import glob
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from unrender.errors import OutputError, UnrenderError
from unrender.page.encoding import decode, warn_of_encoding


def read_text(path: Path, limit: int, error: type[UnrenderError]) -> str:
    """A text file in any encoding that a browser knows. Trouble is raised as `error`."""
    found = decode(read_bytes(path, limit, error))
    if found.doubt:
        warn_of_encoding(path, found.doubt, "save the file as UTF-8")
    return found.text


def read_bytes(path: Path, limit: int, error: type[UnrenderError]) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from cause
    if len(data) > limit:
        raise error(f"{path}: the file is over the limit of {limit >> 20} MB")
    return data


@contextmanager
def writing(name: object) -> Iterator[None]:
    """Turns the system's complaints, such as a full disk, into an error that names the output."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as cause:
        raise OutputError(f"{name}: cannot write: {cause.strerror or cause}") from cause


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once it is whole, so no file is ever half written."""
    with writing(path):
        if is_stream(path):
            yield path
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = target.with_name(f"{_scratch_stem(target)}{os.getpid()}.part")
        try:
            yield scratch
            if target.is_file():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def lock(file: BinaryIO, refusal: str) -> None:
    """Hold a file until it is closed. If another has it, `refusal` is raised."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OutputError(refusal) from None
        except OSError:
            pass  # some network file systems have no locks


def sweep(path: Path) -> None:
    """Remove the scratch files of `path` that killed processes have left."""
    target = path.resolve()
    for scratch in target.parent.glob(f"{glob.escape(_scratch_stem(target))}[0-9]*.part*"):
        scratch.unlink(missing_ok=True)


def _scratch_stem(target: Path) -> str:
    return f".{zlib.crc32(os.fsencode(target.name)):08x}."  # the name itself may be as long as a name can be


def is_stream(path: Path) -> bool:
    """A device or a pipe: it can be read only once, and cannot be replaced."""
    return os.path.exists(path) and not path.is_file() and not path.is_dir()  # noqa: PTH110
