"""What the studio keeps on disk: every change at once, and on request the template with its examples."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from html import escape
from itertools import count
from pathlib import Path

import msgspec

from unrender.errors import TemplateError
from unrender.files import lock, read_text, replacing, write_whole, writing
from unrender.formats import Row
from unrender.page import Page
from unrender.studio.draft import Draft
from unrender.template.model import Model

VERSION = 2
"""Version 1 has no such key. It lacks only parts that have defaults, so it is read as it stands."""
UNDO_STEPS = 30
_MAX_BYTES = 512 * 2**20
_LONGEST_STEM = 60


class _Versioned(msgspec.Struct):
    version: int = 1


class History(_Versioned):
    drafts: list[Draft] = []
    """The present one is last."""
    undone: list[Draft] = []
    """The one that Redo brings back is last."""
    saved: Model | None = None
    """The template file as the studio last wrote or read it."""
    written: list[str] = []
    """The example files of the last save: the only ones that the next may remove."""


class StudioFiles:
    """books.json has its journal in books.studio.json and its examples in books.examples/."""

    def __init__(self, template: Path) -> None:
        self.template = template
        self.journal = template.with_name(f"{template.stem}.studio.json")
        self.examples = template.with_name(f"{template.stem}.examples")

    @contextmanager
    def held(self) -> Iterator[None]:
        """Two studios would write over each other's journal."""
        path = self.journal.resolve().with_suffix(".lock")
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            file = path.open("ab")
        with file:
            lock(file, f"{self.template}: another studio has this open; use that one, or name another template with -o")
            try:
                yield
            finally:
                with suppress(OSError):  # Windows removes no open file
                    path.unlink()

    def key(self, name: str) -> str:
        """What a page is known by, from whichever folder the studio starts and wherever the project is moved."""
        try:
            return os.path.relpath(name, self.template.parent) if os.path.isfile(name) else name  # noqa: PTH113
        except ValueError:  # on another drive
            return str(Path(name).resolve())

    def read(self) -> History:
        if not self.journal.exists():
            return History()
        text = read_text(self.journal, _MAX_BYTES, TemplateError)
        try:
            if (version := msgspec.json.decode(text, type=_Versioned).version) > VERSION:
                raise TemplateError(f"{self.journal}: draft format {version} is not known here; upgrade unrender")
            return msgspec.json.decode(text, type=History)
        except (msgspec.DecodeError, RecursionError) as error:
            raise TemplateError(f"{self.journal}: {error}; move this file away to start afresh") from error

    def write(self, history: History) -> None:
        write_whole(self.journal, msgspec.json.encode(msgspec.structs.replace(history, version=VERSION)))

    def back_up(self) -> Path:
        """Copy the template to the first free name of books.old-1.json, books.old-2.json, ..."""
        names = (self.template.with_name(f"{self.template.stem}.old-{number}.json") for number in count(1))
        backup = next(name for name in names if not name.exists())
        with replacing(backup) as scratch:
            shutil.copyfile(self.template, scratch)
        return backup

    def write_examples(self, examples: Mapping[str, Row], pages: Mapping[str, Page], earlier: list[str]) -> list[str]:
        """Returns the names of the examples' files. An example whose page is not at hand keeps its own."""
        files: dict[str, str] = {}
        kept = []
        for key, record in examples.items():
            stem = re.sub(r"[^\w-]+", "-", Path(key).stem).strip("-")[:_LONGEST_STEM] or "page"
            while f"{stem}.json".casefold() in map(str.casefold, files) or self._is_foreign(stem, earlier):
                stem += "_"
            files[f"{stem}.json"] = json.dumps(record, ensure_ascii=False, indent=2) + "\n"
            if key in pages and not os.path.isfile(pages[key].name):  # noqa: PTH113
                files[f"{stem}.html"] = _standing_alone(pages[key])
            elif f"{stem}.html" in earlier:
                kept.append(f"{stem}.html")
        for name, text in files.items():
            write_whole(self.examples / name, text.encode())
        with writing(self.examples):
            for name in set(earlier) - {*files, *kept}:
                (self.examples / Path(name).name).unlink(missing_ok=True)
        return [*files, *kept]

    def _is_foreign(self, stem: str, earlier: list[str]) -> bool:
        return any(name not in earlier and (self.examples / name).exists() for name in (f"{stem}.json", f"{stem}.html"))


def _standing_alone(page: Page) -> str:
    """A page from an archive or the web, with the address that its links start from."""
    text = page.markup()
    return f'{text}<base href="{escape(page.url)}">' if page.url else text
