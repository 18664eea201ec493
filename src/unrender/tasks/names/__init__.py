"""A template from the names of its fields: guess each field's values on the pages, and learn rules from the guesses."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from unrender.heap import uncollected
from unrender.induction.locating.examples import texts_in
from unrender.induction.locating.scopes import Sample, Scope
from unrender.tasks.discover.data import data_fields
from unrender.tasks.discover.lists import least_filled
from unrender.tasks.discover.study import Study
from unrender.tasks.names.guesses import Guess, guess_fields
from unrender.tasks.names.keyed import keyed_lists, keyed_values
from unrender.tasks.names.lists import GuessedList, Lists
from unrender.tasks.names.matches import Basis, NameMatch, labels_in_records, labels_on, nearest
from unrender.tasks.names.request import FieldRequest, wanted_in
from unrender.tasks.names.teaching import learned
from unrender.template.model import Field, Model, Records, Value
from unrender.template.reading.fill import Path, at, entry, leaves, regrouped, without_rules


class Named(NamedTuple):
    model: Model
    matches: list[NameMatch]


@uncollected()
def named_model(study: Study, request: FieldRequest) -> Named:
    search = _Search(study, request)
    search.in_markup()
    search.in_data()
    fields = search.as_found(request.fields)
    return Named(Model(fields=fields, skeleton=request.skeleton), list(search.matches(fields)))


class _Search:
    """Gathers the fields as they are found. A column's path is that of its list, and then its own."""

    def __init__(self, study: Study, request: FieldRequest) -> None:
        self.study = study
        self.request = request
        self.pages = Sample([], [Scope(study.readers[page]) for page in study.pages])
        self.lists = Lists(study)
        self.wanted = wanted_in(request.fields, request.hints)
        self.asked_lists = {path: leaf for path, leaf in leaves(request.fields) if isinstance(leaf, Records)}
        self.columns = {path: wanted_in(leaf.fields, request.hints, path) for path, leaf in self.asked_lists.items()}

        self.found: dict[Path, Field] = {}
        self.bases: dict[Path, Basis] = {}
        self.shown: set[Path] = set()
        """The values and lists that were found in the pages' own text."""
        self.guessed_lists: dict[Path, GuessedList] = {}

    def in_markup(self) -> None:
        self.guessed_lists = self.lists.guessed(self.columns)
        taken = {cell for guessed in self.guessed_lists.values() for cell in guessed.taken}
        guesses = guess_fields(self.study, self.wanted, taken) if self.wanted else []
        self._teach(self.pages, guesses)
        self.shown |= {each.wanted.path for each in guesses if each.boxes} & self.found.keys()
        for path, guessed in self.guessed_lists.items():
            if self._teach(guessed.sample(self.pages), guessed.guesses, path):
                asked = self.asked_lists[path]
                fields = self.as_found(asked.fields, path)
                least = least_filled(fields, guessed.records)
                self.found[path] = Records(guessed.records.rules, fields, least, side=asked.side)
                self.shown.add(path)

    def _teach(self, sample: Sample, guesses: Sequence[Guess], above: Path = ()) -> bool:
        """Whether there are rules for any of the guesses."""
        fields = learned(sample, guesses)
        for each, field in fields.items():
            self._take(above + each.wanted.path, field, Basis(each.label, each.confidence))
        return bool(fields)

    def in_data(self) -> None:
        """A key does not overrule what the pages show, since their data may be of anything."""
        wanted = [each for each in self.wanted if each.path not in self.shown]
        for path, (field, basis) in keyed_values(wanted, self._data).items():
            self._take(path, field, basis)
        columns = {path: each for path, each in self.columns.items() if path not in self.shown}
        for path, keyed in keyed_lists(columns, self._data).items():
            for column, (field, basis) in keyed.columns.items():
                self._take(path + column, field, basis)
            asked = self.asked_lists[path]
            self.found[path] = Records(keyed.records.units, self.as_found(asked.fields, path), side=asked.side)

    @cached_property
    def _data(self) -> dict[str, Field]:
        """The fields in the pages' data, by their keys. There are none unless the pages show next to nothing."""
        return {found.path[0]: found.field for found in data_fields(self.study, [])}

    def _take(self, path: Path, field: Value, basis: Basis) -> None:
        self.found[path] = field
        self.bases[path] = basis

    def as_found(self, asked: dict[str, Field], above: Path = ()) -> dict[str, Field]:
        """The fields with the rules that were found. The others are blank."""
        return regrouped(asked, {path: self.found.get(above + path) or _blank(leaf) for path, leaf in leaves(asked)})

    def matches(self, fields: dict[str, Field]) -> Iterator[NameMatch]:
        labels = cache(self._labels)
        wanted = {each.path: each for each in self.wanted}
        wanted |= {path + each.path: each for path, columns in self.columns.items() for each in columns}
        for path, leaf in leaves(fields):
            list_path = path if isinstance(leaf, Records) else ()
            for inner, sample in self._samples(leaf):
                name = ".".join(path + inner)
                if sample:
                    label, confidence = self.bases[path + inner]
                    yield NameMatch(name, sample, label, round(confidence, 2))
                elif path + inner in wanted:
                    yield NameMatch(name, nearest=nearest(wanted[path + inner], labels(list_path)))
                else:  # in a list within the records, which is not looked for
                    yield NameMatch(name)

    def _samples(self, leaf: Value | Records) -> Iterator[tuple[Path, str]]:
        """The first value that the rules give: a field's own, or each column's with its path in the record."""
        entries = (entry(leaf, scope.reader, scope.node) for scope in self.pages.scopes)
        if isinstance(leaf, Value):
            yield (), _first_text(entries)
            return
        records = [record for each in entries if isinstance(each, list) for record in each if isinstance(record, dict)]
        for path in _value_paths(leaf.fields):
            yield path, _first_text(at(record, path) for record in records)

    def _labels(self, list_path: Path) -> list[str]:
        """Those of the pages or, if a list is given, of its records."""
        if not list_path:
            return [*labels_on(self.study), *self._data]
        guessed = self.guessed_lists.get(list_path)
        cells = guessed.cells if guessed else self.lists.likeliest_cells(list_path[-1])
        keys = [key for field in self._data.values() if isinstance(field, Records) for key in field.fields]
        return [*(labels_in_records(cells.study) if cells else []), *keys]


def _blank(leaf: Value | Records) -> Field:
    """Without rules. One from another site's template must keep nothing of that site."""
    if isinstance(leaf, Value):
        return without_rules(leaf)
    columns = {path: _blank(column) for path, column in leaves(leaf.fields)}
    return Records((), regrouped(leaf.fields, columns), side=leaf.side)


def _value_paths(fields: dict[str, Field], above: Path = ()) -> Iterator[Path]:
    for path, leaf in leaves(fields, above):
        yield from _value_paths(leaf.fields, path) if isinstance(leaf, Records) else [path]


def _first_text(entries: Iterator[Any]) -> str:
    return ", ".join(next(filter(None, map(texts_in, entries)), []))
