"""Reading and writing whole files, with errors that name them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unrender.errors import OutputError, UnrenderError
from unrender.page.source import decode


def read_text(path: Path, limit: int, error: type[UnrenderError]) -> str:
    """A text file in any encoding that a browser knows. Trouble is raised as `error`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from cause
    if len(data) > limit:
        raise error(f"{path}: the file is over the limit of {limit >> 20} MB")
    return decode(data)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once it is whole, so no file is ever half written."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a device or a pipe cannot be replaced
        return
    target = path.resolve()
    scratch = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as cause:
        raise OutputError(f"{path}: cannot write: {cause.strerror}") from cause
    finally:
        if scratch.exists():
            scratch.unlink()
