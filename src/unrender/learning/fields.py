"""Learning the fields of a record, whatever their kinds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from unrender.errors import ExampleError
from unrender.learning.examples import Example, kind_of, texts_in
from unrender.learning.locators import Locators
from unrender.learning.rank import is_blind
from unrender.learning.records import learn_records
from unrender.learning.scopes import Series
from unrender.learning.values import Lesson, choose, gathered, nearest, value_of, warn_if_unsettled
from unrender.learning.vote import Choice
from unrender.learning.wanted import Wanted
from unrender.template.fill import Path, regrouped
from unrender.template.model import Field, Group, Value


def learn_fields(series: Series, records: Sequence[Example], prefix: str = "") -> dict[str, Field]:
    """`records` are those of the series' examples, and `prefix` leads the fields' names in messages."""
    return _Learner(series, records, prefix).learn()


class _Learner:
    """Learns from one series of scopes: the pages, or the units of one list."""

    def __init__(self, series: Series, records: Sequence[Example], prefix: str) -> None:
        self.series = series
        self.records = records
        self.prefix = prefix
        self.locators = Locators(series, records)
        self.lessons: dict[Path, Lesson] = {}
        self.company = [
            [
                spots[0].place
                for text in texts_in(record)[:60]
                if len(spots := [spot for spot in scope.haystack.spots(text) if spot.shown]) == 1
            ]
            for scope, record in zip(series.examples, records, strict=True)
        ]

    def learn(self) -> dict[str, Field]:
        fields = self._outline(self.records, ())
        choices: dict[Path, Choice] = {}
        for path, lesson in self.lessons.items():
            lesson.taken = [choice.rules[0].spot for choice in choices.values()]
            if lesson.shown and (choice := choose(lesson, self.locators) or nearest(lesson, self.locators)):
                choices[path] = choice
        values = {path: self._value(path, lesson, choices) for path, lesson in self.lessons.items()}
        return regrouped(fields, values)

    def _outline(self, records: Sequence[Example], above: Path) -> dict[str, Field]:
        """The fields, with lists of records learned and a lesson set for each value."""
        fields: dict[str, Field] = {}
        for name in dict.fromkeys(name for record in records for name in record):
            path = (*above, name)
            values: list[Any] = [record.get(name) for record in records]
            # An example that does not mention a field says nothing of it.
            silent = [name not in record for record in records]
            kind = kind_of(values, f"field {self._name(path)!r}")
            if kind == "group":
                fields[name] = Group(self._outline([value or {} for value in values], path))
            elif kind == "records":
                lists = [[value] if isinstance(value, dict) else value or [] for value in values]
                told = [None if quiet else each for each, quiet in zip(lists, silent, strict=True)]
                fields[name] = learn_records(self.locators, told, self._name(path), learn_fields)
            else:
                examples = zip(self.series.examples, values, silent, strict=True)
                taught = [None if quiet else Wanted(scope, texts_in(value)) for scope, value, quiet in examples]
                self.lessons[path] = Lesson(
                    name, taught + [None] * len(self.series.siblings), kind == "list", self.company
                )
                fields[name] = Value(many=kind == "list")
        return fields

    def _name(self, path: Path) -> str:
        return self.prefix + ".".join(path)

    def _value(self, path: Path, lesson: Lesson, choices: dict[Path, Choice]) -> Value:
        choice = choices.get(path)
        if choice is None:
            value = gathered(lesson, self.locators) if lesson.shown else Value(many=lesson.many)
            if value is None:
                raise ExampleError(
                    f"{lesson.shown[0][1].scope.reader.page.name}: field {self._name(path)!r}: no rule gives it; "
                    "give a value as one stretch of the page's text, and a list's first items with none left out"
                )
            return value
        if any(is_blind(candidate.rule) for candidate in choice.rules):
            # A rule that counts lines or parts may read another field's value where its own is absent.
            rivals = [other.outputs for other in choices.values() if other.outputs[0] != choice.outputs[0]]
            others = [set(filter(None, outputs)) for outputs in zip(*rivals, strict=True)]
            if any(output in each for output, each in zip(choice.outputs, others, strict=False)):
                choice = choose(replace(lesson, others=others), self.locators) or choice
        warn_if_unsettled(self._name(path), lesson, choice, self.locators)
        return value_of(lesson, choice)
