"""The edits that give a field an example. Only that field is learned."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from msgspec.structs import replace

from unrender import api
from unrender.batch.sources import SAMPLE_PAGES
from unrender.errors import AmbiguityWarning, ExampleError
from unrender.page import Page
from unrender.page.text import text_of
from unrender.sampling import spread
from unrender.studio.draft import Draft, as_list, checked_name, field_at, fields_beside, record_of, unused_name
from unrender.studio.places import PagePlaces, Picked
from unrender.studio.session import Session
from unrender.tasks.learn.records import TAUGHT_RECORDS
from unrender.template.extract import extract
from unrender.template.model import Field, Model, Records, Value
from unrender.template.reading.fill import Path, at, records
from unrender.template.reading.reader import Reader
from unrender.trust.explain import explain

ExamplesByPage: TypeAlias = dict[str, Any]
"""A field's examples by page."""

_FEWEST_RECORDS = 2
"""So many are taught with a column, as one alone does not show what a record is."""


class Teaching:
    """One edit of a field on a page."""

    def __init__(self, session: Session, key: str, path: Path) -> None:
        self.session = session
        self.draft = session.draft
        self.key = key
        self.path = path
        self.page = session.pages[key]
        self.places = PagePlaces(self.page)

    @property
    def field(self) -> Field:
        return field_at(self.draft.model.fields, self.path)

    def add(self, name: str, picked: Picked) -> None:
        self.path = (checked_name(name, self.draft.model.fields),)
        self._commit(self._learned({self.key: self.places.example(picked)}))

    def correct(self, picked: Picked) -> None:
        """Teach the field's value: a text, None where it is absent, or a list."""
        self._teach(self.places.example(picked))

    def confirm(self) -> None:
        """What the rule gives becomes an example, which later corrections must respect. Nothing is learned."""
        value = self._given(self.draft)
        if isinstance(value, str):
            finding = explain(self.draft.model, self.page).fields[".".join(self.path)]
            value = self.places.placed(value, self.page.tree.select_one(finding.where[0]) if finding.where else None)
        self._commit(self.draft.with_taught(self.path, self._taught_with(value)).settled(self.path, self.key))

    def insert(self, item: int, picked: Picked) -> None:
        """Teach a further item at its place in the list. A text becomes a list."""
        items = as_list(self._given(self.draft))
        self._teach([*items[:item], *as_list(self.places.example(picked)), *items[item:]])

    def exclude(self, item: int) -> None:
        """Teach that an item is none. Only a rule that leaves out just this item will do."""
        items = self._items_up_to(item)
        wanted = items[:item] + items[item + 1 :]
        taught = self._taught_with(wanted)
        for attempt in self._refined, self._learned, lambda taught: self._skipping(item, taught):
            with suppress(ExampleError):
                if as_list(self._given(draft := attempt(taught))) == wanted:
                    return self._commit(draft)
        raise ExampleError("no rule leaves out just this item, so nothing was changed")

    def set_column(self, item: int, name: str, picked: Picked) -> None:
        """Teach a value of one of the page's records. A list of texts becomes a list of records."""
        name, found = checked_name(name), self._items_up_to(item)
        if item >= TAUGHT_RECORDS:
            raise ExampleError(f"only the first {TAUGHT_RECORDS} records of a page can be taught; click in one of them")
        taught = self.draft.taught(self.path)
        given = as_list(taught.get(self.key))
        taught[self.key] = given + found[len(given) : max(item + 1, _FEWEST_RECORDS)]
        has_columns = isinstance(self.field, Records)
        if not has_columns:
            column = self.path[-1]
            checked_name(name, {column: self.field})
            taught = {key: [{column: text} for text in as_list(texts)] for key, texts in taught.items()}
            list_name = unused_name("items", fields_beside(self.draft.model.fields, self.path))
            self.draft = self.draft.with_taught(self.path, {}).renamed(self.path, list_name)
            self.path = (*self.path[:-1], list_name)
        taught[self.key][item] = {**taught[self.key][item], name: self.places.example(picked)}
        self._commit(self._refined(taught) if has_columns else self._learned(taught))

    def forget(self) -> None:
        """Take back the page's example. The last one leaves its rule behind."""
        rest = {key: value for key, value in self.draft.taught(self.path).items() if key != self.key}
        has_value = any(self._usable(rest).values())
        self._commit(self._learned(rest) if has_value else self.draft.with_taught(self.path, rest))

    def _commit(self, draft: Draft) -> None:
        self.session.commit(draft, edited=(self.key, self.path))

    def _given(self, draft: Draft) -> Any:
        field_at(draft.model.fields, self.path)
        return at(extract(draft.model, self.page).record, self.path)

    def _items_up_to(self, item: int) -> list[Any]:
        items = as_list(self._given(self.draft))
        if not 0 <= item < len(items):
            raise ExampleError(f"“{self.path[-1]}” has no item {item + 1} on this page")
        return items

    def _taught_with(self, value: Any) -> ExamplesByPage:
        taught = {**self.draft.taught(self.path), self.key: value}
        field = self.field
        if isinstance(value, list) or not isinstance(field, Value) or field.many:
            return {key: as_list(each) for key, each in taught.items()}
        return taught

    def _teach(self, value: Any) -> None:
        self._commit(self._refined(self._taught_with(value)))

    def _skipping(self, item: int, taught: ExamplesByPage) -> Draft:
        """A record that no markup sets apart is left out by its text, as a header row is."""
        field, reader = self.field, Reader(self.page)
        if not isinstance(field, Records):
            return self.draft
        texts = [text_of(unit) for unit, _ in records(field, reader, reader.tree)]
        units = tuple(replace(each, skip=(*each.skip, *texts[item : item + 1])) for each in field.units)
        return self.draft.with_field(self.path, replace(field, units=units)).with_taught(self.path, taught)

    def _refined(self, taught: ExamplesByPage) -> Draft:
        """The field keeps as much of what it gave as the examples allow."""
        refined, draft = self._run(api.Template(self.draft.model).refine, taught)
        return replace(draft, model=refined)

    def _learned(self, taught: ExamplesByPage) -> Draft:
        """The field is learned from its examples alone."""
        new, draft = self._run(partial(api.learn, method=self.draft.model.method), taught)
        draft = draft.with_field(self.path, field_at(new.fields, self.path))
        boilerplate = draft.model.boilerplate or new.boilerplate
        model = replace(draft.model, boilerplate=boilerplate, encoding=new.encoding, unfold=new.unfold)
        pages = [self.session.pages[key] for key in draft.examples if key in self.session.pages]
        if not model.fit.marks or not all(extract(model, page).fits for page in pages):
            model = replace(model, fit=new.fit)
        return replace(draft, model=model)

    def _run(
        self, learner: Callable[[api.Examples, list[Page]], api.Template], taught: ExamplesByPage
    ) -> tuple[Model, Draft]:
        """The learner's template, and the draft with these examples and the learner's doubts."""
        draft, pages, usable = self.draft.with_taught(self.path, taught), self.session.pages, self._usable(taught)
        # The other taught pages go along, so that the template fits them as well.
        examples = [
            (page, record_of({self.path: usable[key]}) if key in usable else {})
            for key, page in pages.items()
            if key in draft.examples
        ]
        with warnings.catch_warnings(record=True, action="always", category=AmbiguityWarning) as caught:
            template = learner(examples, spread(list(pages.values()), SAMPLE_PAGES))
        note = "\n".join(str(each.message) for each in caught or () if each.category is AmbiguityWarning)
        doubted = [key for key, page in pages.items() if page.name == template.least_sure or f" {page.name}:" in note]
        return template.model, draft.with_doubts(self.path, note, doubted)

    def _usable(self, taught: ExamplesByPage) -> ExamplesByPage:
        """An older example whose page is gone or has changed is kept, but cannot be learned from."""
        pages = self.session.pages
        return {
            key: value
            for key, value in taught.items()
            if key == self.key or (key in pages and PagePlaces(pages[key]).shows(value))
        }
