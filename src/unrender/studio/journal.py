"""What the studio keeps on disk: every change at once, and on request the template with its examples."""

import json
import os
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path

import msgspec

from unrender.errors import TemplateError
from unrender.files import read_text, replacing, writing
from unrender.formats import Row
from unrender.page import Page
from unrender.studio.draft import Draft
from unrender.template.model import Model

UNDO_STEPS = 30
_MAX_BYTES = 512 * 2**20


class Journal(msgspec.Struct):
    drafts: list[Draft] = []
    """The present one is last."""
    saved: Model | None = None
    """The template file as the studio last wrote or read it."""
    written: list[str] = []
    """The example files of the last save: the only ones that the next may remove."""


class Files:
    """books.json has its journal in books.studio.json and its examples in books.examples/."""

    def __init__(self, template: Path) -> None:
        self.template = template
        self.journal = template.with_name(f"{template.stem}.studio.json")
        self.examples = template.with_name(f"{template.stem}.examples")

    def key(self, name: str) -> str:
        """What a page is known by, from whichever folder the studio starts and wherever the project is moved."""
        try:
            return os.path.relpath(name, self.template.parent) if os.path.isfile(name) else name  # noqa: PTH113
        except ValueError:  # on another drive
            return str(Path(name).resolve())

    def read(self) -> Journal:
        if not self.journal.exists():
            return Journal()
        try:
            return msgspec.json.decode(read_text(self.journal, _MAX_BYTES, TemplateError), type=Journal)
        except (msgspec.DecodeError, RecursionError) as error:
            raise TemplateError(f"{self.journal}: {error}; move this file away to start afresh") from error

    def write(self, journal: Journal) -> None:
        with replacing(self.journal) as scratch:
            scratch.write_bytes(msgspec.json.encode(journal))

    def write_examples(self, examples: Mapping[Page, Row], earlier: list[str]) -> tuple[list[str], list[str]]:
        """The names of the files written, and the options with which `unrender learn` reads them."""
        files: dict[str, str] = {}
        options = []
        for page, record in examples.items():
            stem = re.sub(r"[^\w-]+", "-", Path(page.name).stem).strip("-")[:60] or "page"
            while f"{stem}.json".casefold() in map(str.casefold, files) or self._is_foreign(stem, earlier):
                stem += "_"
            files[f"{stem}.json"] = json.dumps(record, ensure_ascii=False, indent=2) + "\n"
            place = page.name
            if not os.path.isfile(place):  # noqa: PTH113
                files[f"{stem}.html"] = _standing_alone(page)
                place = str(self.examples / f"{stem}.html")
            options += ["-e", place, str(self.examples / f"{stem}.json")]
        for name, text in files.items():
            with replacing(self.examples / name) as scratch:
                scratch.write_bytes(text.encode())
        with writing(self.examples):
            for name in set(earlier) - set(files):
                (self.examples / Path(name).name).unlink(missing_ok=True)
        return list(files), options

    def _is_foreign(self, stem: str, earlier: list[str]) -> bool:
        return any(name not in earlier and (self.examples / name).exists() for name in (f"{stem}.json", f"{stem}.html"))


def _standing_alone(page: Page) -> str:
    """A page from an archive or the web, with the address that its links start from."""
    text = page.markup()
    return f'{text}<base href="{escape(page.url)}">' if page.url else text
