"""DuckDB, set up to stay on this machine, and text made safe for its SQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from unrender.errors import UnrenderError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


@contextmanager
def connect(purpose: str, error: type[UnrenderError]) -> Iterator[tuple["DuckDBPyConnection", Path]]:
    """An empty database and a scratch folder. DuckDB's complaints are raised as `error`."""
    try:
        import duckdb
    except ImportError as cause:
        raise error(f'{purpose} needs DuckDB: pip install "unrender[query]"') from cause
    with TemporaryDirectory(prefix="unrender-") as folder:
        spill = str(Path(folder, "spill"))
        with duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": spill}) as database:
            database.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
            try:
                yield database, Path(folder)
            except duckdb.Error as cause:
                raise error(f"{purpose} failed: {cause}") from cause


def literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", " ") + '"'
