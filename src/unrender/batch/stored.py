"""Pages and archive members that wait on disk, so that memory does not grow with their number."""

import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from unrender.files import writing
from unrender.page import Page


class DiskStore:
    """Bytes by name, in a temporary file that goes when the store does. The first that is put under a name stays."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE store (key BLOB PRIMARY KEY, data BLOB)")
        weakref.finalize(self, self._database.close)

    def put(self, key: str, data: bytes) -> None:
        self._run("INSERT OR IGNORE INTO store VALUES (?, ?)", key, data)

    def get(self, key: str) -> bytes | None:
        row = self._run("SELECT data FROM store WHERE key = ?", key)
        return row[0] if row else None

    def _run(self, sql: str, key: str, *others: bytes) -> Any:
        try:
            return self._database.execute(sql, (key.encode(errors="backslashreplace"), *others)).fetchone()
        except sqlite3.Error as error:
            raise OSError(f"a temporary file failed: {error}") from error


class StoredPage(Page):
    """A copy of a page, whose markup is read back when it is first asked for."""

    def __init__(self, page: Page, store: DiskStore, key: str) -> None:
        state = page.__getstate__()
        with writing(page.name):
            store.put(key, pickle.dumps(state.pop("html")))
        vars(self).update(state)
        self._store, self._key = store, key

    @cached_property
    def html(self) -> bytes | str:  # type: ignore[override]
        html: bytes | str = pickle.loads(self._store.get(self._key) or b"")
        return html


def storing(pages: Iterable[Page], stored: list[Page]) -> Iterator[Page]:
    """The pages, each of which is also added to `stored` as a copy on disk."""
    store = DiskStore()
    for number, page in enumerate(pages):
        stored.append(StoredPage(page, store, str(number)))
        yield page
