"""The studio's state while it runs: the pages, the history of drafts, and saving."""

import re
import shlex
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from os.path import commonprefix
from pathlib import Path as FilePath
from typing import Any, TypeAlias

from msgspec.structs import replace

from unrender import api
from unrender.batch.sources import Sources
from unrender.errors import OutputError, PageError, TemplateError, UnrenderError
from unrender.formats import ResultWriter, Row
from unrender.page import Page
from unrender.page.series_encoding import series_encoding
from unrender.sampling import spread
from unrender.studio.draft import Draft, merged, record_of
from unrender.studio.journal import UNDO_STEPS, StudioFiles
from unrender.studio.places import PagePlaces
from unrender.studio.table import PageRows, ResultTable, changed_cells
from unrender.template.extract import prepared
from unrender.template.model import Model
from unrender.template.reading.fill import Path, leaves

MAX_PAGES = 300
"""How many pages are held and shown. A download has all."""

CellKey: TypeAlias = tuple[str, Path]
"""A page's key and a field."""


class OverwriteError(OutputError):
    """Saving would replace a template that the work does not come from."""


class Session:
    @classmethod
    @contextmanager
    def opened(cls, places: Sequence[str], template: FilePath, encoding: str | None = None) -> "Iterator[Session]":
        files = StudioFiles(template)
        with files.held():
            yield cls(places, files, encoding)

    def __init__(self, places: Sequence[str], files: StudioFiles, encoding: str | None) -> None:
        self.places = places
        self.files = files
        self.encoding = encoding
        self.history = files.read()
        self.revision = 0
        """Counts the changes, so that an edit from a tab that has not seen the last is known."""
        self.pages: dict[str, Page] = {}
        self.unreadable: dict[str, str] = {}
        self.changes: dict[CellKey, Any] = {}
        """The earlier values of the cells that the last step changed, but for the one that was edited."""
        saved = api.load(files.template).model if files.template.exists() else None
        self.total = self._read_pages(saved)
        self.folder = _shared_folder([page.name for page in self.pages.values()])
        """What the pages' names begin with, and is not worth showing."""
        self._table = ResultTable(self.pages)
        self._follow_moved_pages()
        if not self.history.drafts:
            self.history.drafts = [Draft(saved, Model(fields={})) if saved else self._discovered()]
            self.history.saved = saved
        self._prepare_pages()
        if saved and saved != self.history.saved:
            self.reopen()

    def _read_pages(self, saved: Model | None) -> int:
        """Returns how many pages there are in all. They are gone through twice, so that only those shown are held."""
        sources = Sources(self.places, self.encoding)
        keys = list(dict.fromkeys(self.files.key(source.name) for source in sources))
        taught = set(map(_file_name, self._taught_pages()))
        wanted = {*spread(keys, MAX_PAGES), *(key for key in keys if _file_name(key) in taught)}
        for source in sources:
            if (key := self.files.key(source.name)) in wanted:
                try:
                    self.pages[key] = source.read().parsed()
                except UnrenderError as error:
                    self.unreadable[source.name] = str(error)
        if not self.pages:
            raise PageError(next(iter(self.unreadable.values())))
        encoding = (saved and saved.encoding) or series_encoding(list(self.pages.values()))
        self.pages = {key: page.in_series(encoding) for key, page in self.pages.items()}
        return len(keys)

    def _prepare_pages(self) -> None:
        """The pages are held and shown as the template reads them: in its encoding, and with its markup unfolded."""
        pages = {key: prepared(self.draft.model, page) for key, page in self.pages.items()}
        if pages != self.pages:
            self.pages, self._table = pages, ResultTable(pages)

    def _taught_pages(self) -> dict[str, Row]:
        """Each page that was ever taught, with its latest record."""
        drafts = [*self.history.undone, *self.history.drafts]
        return {key: record for draft in drafts for key, record in draft.all_examples().items()}

    def _follow_moved_pages(self) -> None:
        """An example whose page is gone goes to the one page of the same name that shows its values."""
        taught, moves = self._taught_pages(), dict[str, str]()
        for old, record in taught.items():
            namesakes = [key for key in self.pages if _file_name(key) == _file_name(old)]
            if old not in namesakes:
                showing = [key for key in namesakes if PagePlaces(self.pages[key]).shows(record)]
                if len(showing) == 1 and showing[0] not in (*taught, *moves.values()):
                    moves[old] = showing[0]
        self.history.drafts = [draft.with_pages_moved(moves) for draft in self.history.drafts]
        self.history.undone = [draft.with_pages_moved(moves) for draft in self.history.undone]

    def _discovered(self) -> Draft:
        offers = Model(fields={})
        with suppress(TemplateError, PageError):  # teaching works where discovery does not
            offers = api.discover(self.pages.values()).model
        empty = Model(fields={}, fit=offers.fit, encoding=offers.encoding, unfold=offers.unfold)
        return Draft(empty, replace(offers, open=None))

    @property
    def draft(self) -> Draft:
        return self.history.drafts[-1]

    def commit(self, draft: Draft, edited: CellKey | None = None) -> None:
        self._move(drafts=[*self.history.drafts[-UNDO_STEPS:], draft], undone=[])
        if edited:
            self.changes.pop(edited, None)

    def undo(self) -> None:
        if earlier := self.history.drafts[:-1]:
            self._move(drafts=earlier, undone=[*self.history.undone, self.draft])

    def redo(self) -> None:
        if undone := self.history.undone:
            self._move(drafts=[*self.history.drafts, undone[-1]], undone=undone[:-1])

    def reopen(self) -> None:
        """Go on from the template file, which was changed elsewhere. Undo leads to the earlier work."""
        saved = api.load(self.files.template).model
        self.commit(self.draft.going_on_from(saved))
        self._keep(saved=saved)

    def _move(self, drafts: list[Draft], undone: list[Draft]) -> None:
        before = self.rows()
        self._keep(drafts=drafts, undone=undone)
        self._prepare_pages()
        self.changes = {(key, path): before[key].cells[path].value for key, path in changed_cells(before, self.rows())}
        self.revision += 1

    def _keep(self, **changes: Any) -> None:
        history = replace(self.history, **changes)
        self.files.write(history)
        self.history = history

    def rows(self) -> PageRows:
        return self._table.rows(self.draft.model)

    def save(self, *, overwrite: bool = False) -> FilePath | None:
        """Write the template and the examples. If the file held other work, returns where that is kept."""
        draft = self.draft
        if not draft.model.fields:
            raise TemplateError("there is nothing to save yet: add a field first")
        backup = None
        if self._holds_other_work():
            if not overwrite:
                raise OverwriteError
            backup = self.files.back_up()
        api.Template(draft.model).save(self.files.template)
        self._keep(saved=draft.model, drafts=[*self.history.drafts[:-1], replace(draft, opened="")])
        self._keep(written=self.files.write_examples(self._examples_to_save(), self.pages, self.history.written))
        return backup

    def _holds_other_work(self) -> bool:
        if not self.files.template.exists():
            return False
        try:
            stored = api.load(self.files.template).model
        except TemplateError:
            return True
        return stored != self.draft.model and (stored != self.history.saved or bool(self.draft.opened))

    def _examples_to_save(self) -> dict[str, Row]:
        """A field that was never taught gets its surest value as an example, so that the files name every field."""
        examples, rows = self.draft.all_examples(), self.rows()
        surest_values: dict[str, dict[Path, Any]] = {key: {} for key in examples}
        for path, _ in leaves(self.draft.model.fields):
            if not any(self.draft.taught(path).values()) and (surest := _surest(rows, path)):
                key = next((key for key in surest_values if key in surest), next(iter(surest)))
                surest_values.setdefault(key, {})[path] = surest[key]
        return {key: merged(record_of(values), examples.get(key, {})) for key, values in surest_values.items()}

    def command(self) -> str:
        """The command that gives the table's records from the saved template."""
        arguments = [str(self.files.template), *self.places]
        options = ["--encoding", self.encoding] if self.encoding else []
        if any(argument.startswith("-") for argument in arguments):
            options.append("--")
        return shlex.join(["unrender", "extract", *options, *arguments])

    def export(self, output: ResultWriter) -> None:
        """Write the records of all pages, also of those that are not shown."""
        model = self.draft.model
        sources = Sources(self.places, self.encoding) if self.total > MAX_PAGES else self.pages.values()
        with warnings.catch_warnings(action="ignore"):  # the table has marked these pages
            output.write(api.Template(model).extract_all(sources, jobs=1), model)


def _surest(rows: PageRows, path: Path) -> dict[str, Any]:
    """A field's values by page, the most certain first."""
    cells = {key: row.cells[path] for key, row in rows.items() if row.fits}
    ranked = sorted(cells, key=lambda key: -(cells[key].confidence or 0))
    return {key: cells[key].value for key in ranked if cells[key].value}


def _shared_folder(names: list[str]) -> str:
    shared = commonprefix(names)  # noqa: RUF071  (names may be URLs)
    return shared[: shared.replace("\\", "/").rfind("/") + 1]


def _file_name(key: str) -> str:
    return re.split(r"[/\\]", key)[-1]
