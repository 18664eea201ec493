"""A template from the names of its fields: guess each field's values on the pages, and learn rules from the guesses."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from unrender.heap import uncollected
from unrender.induction.examples import texts_in
from unrender.induction.scopes import Sample, Scope
from unrender.tasks.discover.data import data_findings
from unrender.tasks.discover.lists import least_filled
from unrender.tasks.discover.study import Study
from unrender.tasks.names.guesses import Guess, guess
from unrender.tasks.names.keyed import by_keys
from unrender.tasks.names.lists import guess_list
from unrender.tasks.names.matches import Match, labels_on, nearest
from unrender.tasks.names.request import Request, Wanted, wanted_in
from unrender.tasks.names.teaching import learned
from unrender.template.fill import Path, at, entry, leaves, regrouped, without_rules
from unrender.template.model import Field, Model, Records


class Named(NamedTuple):
    model: Model
    matches: list[Match]


@uncollected()
def named_model(study: Study, request: Request) -> Named:
    search = _Search(study, request)
    fields = search.fields()
    return Named(Model(fields=fields, skeleton=request.skeleton), list(search.matches(request.fields, ())))


class _Search:
    def __init__(self, study: Study, request: Request) -> None:
        self.study = study
        self.request = request
        self.pages = Sample([], [Scope(study.readers[page]) for page in study.pages])
        self.found: dict[Path, Match] = {}

    def fields(self) -> dict[str, Field]:
        asked = self.request.fields
        wanted = wanted_in(asked, self.request.hints)
        fields = self._with_rules(asked, self.pages, guess(self.study, wanted) if wanted else [], ())
        lists = {path: self._list(path, leaf) for path, leaf in leaves(asked) if isinstance(leaf, Records)}
        return regrouped(fields, lists | self._in_data())

    def _in_data(self) -> dict[Path, Field]:
        offered = {finding.path[0]: finding.field for finding in data_findings(self.study, [])}
        fields = {}
        for path, field, keyed in by_keys(self.request.fields, offered, self.request.hints):
            fields[path] = field
            entries = (entry(field, scope.reader, scope.node) for scope in self.pages.scopes)
            given = next(filter(None, entries), None)
            first: Any = given[0] if isinstance(given, list) else given
            for inner, (key, likeness, _) in keyed.items():
                sample = ", ".join(texts_in(at(first, inner[len(path) :])))
                self.found[inner] = Match(".".join(inner), sample, key, round(likeness, 2))
        return fields

    def _with_rules(
        self, asked: dict[str, Field], sample: Sample, guesses: list[Guess], above: Path
    ) -> dict[str, Field]:
        """The fields that were not found are blank."""
        fields = {path: without_rules(leaf) for path, leaf in leaves(asked)}
        for each, field in learned(sample, guesses).items():
            fields[each.wanted.path] = field
            given = (texts_in(entry(field, scope.reader, scope.node)) for scope in sample.scopes)
            path, texts = above + each.wanted.path, next(filter(None, given), [])
            self.found[path] = Match(".".join(path), ", ".join(texts), each.label, round(each.confidence, 2))
        return regrouped(asked, fields)

    def _list(self, path: Path, asked: Records) -> Records:
        guessed = guess_list(self.study, path[-1], wanted_in(asked.fields, self.request.hints, path))
        if guessed is None:
            return Records((), self._with_rules(asked.fields, self.pages, [], path))
        fields = self._with_rules(asked.fields, guessed.sample(self.pages), guessed.guesses, path)
        return Records(guessed.records.rules, fields, least_filled(fields, guessed.records), side=asked.side)

    def matches(self, asked: dict[str, Field], above: Path) -> Iterator[Match]:
        for path, leaf in leaves(asked, above):
            name = ".".join(path)
            if isinstance(leaf, Records):
                yield from self.matches(leaf.fields, path)
            elif path in self.found:
                yield self.found[path]
            else:
                yield Match(name, nearest=nearest(Wanted(path[-1:], leaf), self._labels))

    @cached_property
    def _labels(self) -> list[str]:
        return labels_on(self.study)
