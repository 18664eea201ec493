"""One sitting in the studio: the pages, the drafts, and the edits that call for learning."""

import shlex
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from unrender import api
from unrender.batch.sources import SAMPLE_PAGES, Sources
from unrender.errors import AmbiguityWarning, ExampleError, PageError, TemplateError, UnrenderError
from unrender.formats import Output
from unrender.page import Page
from unrender.page.series_encoding import series_encoding
from unrender.sampling import spread
from unrender.studio.draft import Draft, as_list, field_at, fields_beside, free_name, merged, nested
from unrender.studio.journal import UNDO_STEPS, Files
from unrender.template.extract import extract
from unrender.template.fill import Path, at, leaves
from unrender.template.model import Model, Records

if TYPE_CHECKING:
    from unrender.trust.explain import Explanation

MAX_PAGES = 300
"""So many are held and shown. A download has all."""


class Session:
    def __init__(self, places: Sequence[str], template: FilePath, encoding: str | None = None) -> None:
        self.places = places
        self.files = Files(template)
        self.journal = self.files.read()
        self.pages: dict[str, Page] = {}
        self.unreadable: dict[str, str] = {}
        saved = api.load(template).model if template.exists() else None
        self.total = self._read_pages(encoding, saved)
        self._explained: tuple[Model | None, dict[str, Explanation]] = None, {}
        if not self.journal.drafts:
            offers = Model(fields={})
            with suppress(TemplateError, PageError):  # teaching works where discovery does not
                offers = offers if template.exists() else api.discover(self.pages.values()).model
            self.journal.drafts = [
                Draft(Model(fields={}, fit=offers.fit, encoding=offers.encoding), replace(offers, open=None))
            ]
        if saved and saved != self.journal.saved:
            self.journal.saved = saved  # new to the studio, or changed behind its back: Undo leads to the earlier work
            self.open(saved)

    def _read_pages(self, given: str | None, saved: Model | None) -> int:
        sources = {self.files.key(source.name): source for source in Sources(self.places, given)}
        chosen = {*spread(list(sources), MAX_PAGES), *(key for draft in self.journal.drafts for key in draft.examples)}
        for key, source in sources.items():
            if key in chosen:
                try:
                    page = source.read()
                    page.tree  # noqa: B018
                    self.pages[key] = page
                except UnrenderError as error:
                    self.unreadable[source.name] = str(error)
        if not self.pages:
            raise PageError(next(iter(self.unreadable.values())))
        encoding = (saved and saved.encoding) or series_encoding(list(self.pages.values()))
        self.pages = {key: page.in_series(encoding) for key, page in self.pages.items()}
        return len(sources)

    @property
    def draft(self) -> Draft:
        return self.journal.drafts[-1]

    def commit(self, draft: Draft) -> None:
        self._keep(drafts=[*self.journal.drafts[-UNDO_STEPS:], draft])

    def undo(self) -> None:
        self._keep(drafts=self.journal.drafts[:-1] or self.journal.drafts)

    def _keep(self, **changes: Any) -> None:
        journal = replace(self.journal, **changes)
        self.files.write(journal)
        self.journal = journal

    def explanations(self) -> "dict[str, Explanation]":
        if self._explained[0] is not (model := self.draft.model):
            self._explained = model, {key: api.Template(model).explain(page) for key, page in self.pages.items()}
        return self._explained[1]

    def open(self, model: Model) -> None:
        """Go on from a template. The examples stay for the fields that it shares with the draft."""
        draft = Draft(model, Model(fields={}))
        for path, field in leaves(model.fields):
            if fields_beside(self.draft.model.fields, path).get(path[-1]) == field:
                draft = draft.with_taught(path, self.draft.taught(path))
        self.commit(draft)

    def add(self, page: str, name: str, value: Any) -> None:
        self.commit(self._learned(self.draft, (free_name(name, self.draft.model.fields),), {page: value}))

    def correct(self, page: str, path: Path, value: Any) -> None:
        """Teach a field's value on a page: a text, None where it is absent, or a list."""
        field = field_at(self.draft.model.fields, path)
        taught = self.draft.taught(path)
        many = isinstance(value, list) or isinstance(field, Records) or getattr(field, "many", False)

        def learned(others: dict[str, Any]) -> Draft:
            values = {key: as_list(each) if many else each for key, each in {**others, page: value}.items()}
            return self._learned(self.draft, path, values)

        if any(each for key, each in taught.items() if key != page) or (taught and value):
            return self.commit(learned(taught))
        # The rule came without examples. It is replaced if the correction serves the other pages as well;
        # if not, the correction is an exception, and what the rule gave elsewhere becomes an example too.
        lost = surest = {key: each for key, each in self._surest(path).items() if key != page}
        if value:
            draft = learned(taught)
            lost = {key: each for key, each in surest.items() if not at(extract(draft.model, self.pages[key])[0], path)}
            was_blank = not at(self.explanations()[page].record, path)
            if len(lost) <= (0 if was_blank else len(surest) / 2):
                return self.commit(draft)
        return self.commit(learned(dict(list(lost.items())[:1]) | taught))

    def set_column(self, page: str, path: Path, item: int, name: str, value: Any) -> None:
        """Teach a value of one of a page's records. A list of texts becomes a list of records."""
        draft, name = self.draft, free_name(name, {})
        field = field_at(draft.model.fields, path)
        taught = draft.taught(path)
        found, given = as_list(at(self.explanations()[page].record, path)), as_list(taught.get(page))
        taught[page] = given + found[len(given) : max(item + 1, 2)]
        if not 0 <= item < len(taught[page]):
            raise ExampleError(f"“{path[-1]}” has no item {item + 1} on this page")
        if not isinstance(field, Records):
            free_name(name, {path[-1]: field})
            taught = {key: [{path[-1]: text} for text in as_list(texts)] for key, texts in taught.items()}
            title = "items"
            while title in fields_beside(draft.model.fields, path):
                title += "_"
            draft, path = draft.with_taught(path, {}).renamed(path, title), (*path[:-1], title)
        taught[page][item] = {**taught[page][item], name: value}
        draft = self._learned(draft, path, taught)
        if isinstance(field, Records) and isinstance(new := field_at(draft.model.fields, path), Records):
            ordered = {key: new.fields[key] for key in [*field.fields, *new.fields] if key in new.fields}
            draft = draft.with_field(path, replace(new, fields=ordered))
        self.commit(draft)

    def forget(self, page: str, path: Path) -> None:
        """Take back an example. The last one leaves its rule behind."""
        rest = {key: value for key, value in self.draft.taught(path).items() if key != page}
        keeps = any(rest.values())
        self.commit(self._learned(self.draft, path, rest) if keeps else self.draft.with_taught(path, rest))

    def _learned(self, draft: Draft, path: Path, values: dict[str, Any]) -> Draft:
        """Only this field is learned. The other taught pages go along, so that the template fits them as well."""
        draft = draft.with_taught(path, values)
        taught = {key: nested(path, values[key]) if key in values else {} for key in draft.examples}
        examples = [(self.pages[key], record) for key, record in taught.items() if key in self.pages]
        with warnings.catch_warnings(record=True, action="always", category=AmbiguityWarning) as caught:
            new = api.learn(examples, spread(list(self.pages.values()), SAMPLE_PAGES), method=draft.model.method).model
        draft = draft.with_field(path, field_at(new.fields, path))
        model = replace(draft.model, boilerplate=draft.model.boilerplate or new.boilerplate, encoding=new.encoding)
        if not model.fit.marks or not all(extract(model, page).fits for page, _ in examples):
            model = replace(model, fit=new.fit)
        note = " ".join(str(each.message) for each in caught or () if each.category is AmbiguityWarning)
        return replace(draft, model=model, notes={**draft.notes, ".".join(path): note})

    def _surest(self, path: Path) -> dict[str, Any]:
        """A field's values by page, the most certain first."""
        found = {key: each.fields[".".join(path)] for key, each in self.explanations().items() if each.fits}
        ranked = sorted(found, key=lambda key: -(found[key].confidence or 0))
        return {key: found[key].value for key in ranked if found[key].value}

    def save(self) -> str:
        """Write the template and the examples. Returns the command that learns from these."""
        draft = self.draft
        if not draft.model.fields:
            raise TemplateError("there is nothing to save yet: add a field first")
        examples = {key: record for key, record in draft.examples.items() if key in self.pages}
        for path, _ in leaves(draft.model.fields):
            if not any(draft.taught(path).values()) and (surest := self._surest(path)):
                key = next((key for key in examples if key in surest), next(iter(surest)))
                examples[key] = merged(examples.get(key, {}), nested(path, surest[key]))
        api.Template(draft.model).save(self.files.template)
        self._keep(saved=draft.model)
        pairs = {self.pages[key]: record for key, record in examples.items()}
        written, options = self.files.write_examples(pairs, self.journal.written)
        self._keep(written=written)
        return shlex.join(["unrender", "learn", *options, *self.places, "-o", str(self.files.template)])

    def export(self, output: Output) -> None:
        """Write the records of all pages, also of those that are not shown."""
        model = self.draft.model
        sources = self.places if self.total > MAX_PAGES else self.pages.values()
        with warnings.catch_warnings(action="ignore"):  # the table has marked these pages
            output.write(api.Template(model).extract_all(sources, jobs=1), model)
