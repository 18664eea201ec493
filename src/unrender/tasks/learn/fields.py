"""Learning the fields of a record, whatever their kinds, on one sample: the pages, or the units of one list."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from unrender.induction.fields.targets import FieldTask, Target
from unrender.induction.locating.examples import Example, Kind, kind_of, texts_in
from unrender.induction.locating.scopes import Sample
from unrender.tasks.learn.as_typed import learn_values
from unrender.tasks.learn.doubts import Doubts
from unrender.tasks.learn.records import learn_records
from unrender.tasks.learn.values import ValueLearner
from unrender.template.model import Field, Group, Value
from unrender.template.reading.fill import Path, regrouped


class Leaf(NamedTuple):
    """A field that is no group."""

    path: Path
    kind: Kind
    values: dict[int, Any]
    """By the number of the example. One that does not mention the field says nothing of it."""

    def task(self, sample: Sample) -> FieldTask:
        targets = {number: Target(sample.scopes[number], texts_in(value)) for number, value in self.values.items()}
        return FieldTask(self.path[-1], self.kind == "list", targets)

    def lists(self) -> dict[int, list[Example]]:
        """One record may be written without brackets."""
        return {number: [value] if isinstance(value, dict) else value or [] for number, value in self.values.items()}


def learn_fields(sample: Sample, records: Sequence[Example], doubts: Doubts, prefix: str = "") -> dict[str, Field]:
    """`records` are those of the sample's examples, and `prefix` leads the fields' names in messages."""
    found = list(taught_leaves(dict(enumerate(records)), prefix))
    learner = ValueLearner(sample, records, doubts, prefix)
    learned: dict[Path, Field] = {}
    for leaf in found:
        if leaf.kind == "records":
            learned[leaf.path] = learn_records(learner, leaf.lists(), learner.name_of(leaf.path), learn_fields)
    learned |= learn_values({leaf.path: leaf.task(sample) for leaf in found if leaf.kind != "records"}, learner)
    return regrouped(_outline(records), learned)


def taught_leaves(records: dict[int, Example], prefix: str = "", above: Path = ()) -> Iterator[Leaf]:
    for name in dict.fromkeys(name for record in records.values() for name in record):
        path = (*above, name)
        values: dict[int, Any] = {number: record[name] for number, record in records.items() if name in record}
        kind = kind_of(list(values.values()), f"field {prefix + '.'.join(path)!r}")
        if kind == "group":
            yield from taught_leaves({number: value or {} for number, value in values.items()}, prefix, path)
        else:
            yield Leaf(path, kind, values)


def _outline(records: Sequence[Example]) -> dict[str, Field]:
    """The groups of the records, with a field that has no rule at each leaf."""
    fields: dict[str, Field] = {}
    for name in dict.fromkeys(name for record in records for name in record):
        values: list[Any] = [record.get(name) for record in records]
        if (kind := kind_of(values, name)) == "group":
            fields[name] = Group(_outline([value or {} for value in values]))
        else:
            fields[name] = Value(many=kind == "list")
    return fields
