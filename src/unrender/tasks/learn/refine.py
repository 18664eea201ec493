"""A further example for a template that may have had none. It changes only the fields that it corrects."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from msgspec.structs import replace

from unrender.heap import uncollected
from unrender.induction.fields.targets import FieldTask, Output, Target
from unrender.induction.locating.examples import Example, Shown, texts_in
from unrender.induction.locating.scopes import Sample, Scope
from unrender.induction.records.segmentations import UnitScope, matched
from unrender.induction.remembering.describe import described
from unrender.page import Page
from unrender.sampling import spread
from unrender.tasks.cascade import cascade_model
from unrender.tasks.learn import Learned
from unrender.tasks.learn.as_typed import attempt_value, learn_values
from unrender.tasks.learn.doubts import Doubts
from unrender.tasks.learn.fields import Leaf, learn_fields, taught_leaves
from unrender.tasks.learn.records import TAUGHT_RECORDS, later_records, learn_records, misread, unit_sample
from unrender.tasks.learn.sample import taught_sample
from unrender.tasks.learn.values import ValueLearner
from unrender.template.extract import read
from unrender.template.model import Field, Group, Model, Records, Value
from unrender.template.reading.fill import (
    Path,
    at,
    entry,
    extended,
    fill,
    leaves,
    records,
    regrouped,
    values,
    without_rules,
)

_KEPT_VALUES = 3
"""So many of a field's old values serve as further examples."""
_UNITS = 200


@uncollected()
def refine_model(model: Model, examples: Sequence[tuple[Page, Any]], pages: Sequence[Page]) -> Learned:
    sample, taught = taught_sample(examples, pages, needs_value=False, has_rules=model.method == "rules")
    model = replace(model, unfold=sample.readers[0].page.unfold)
    doubts = Doubts()
    if model.method == "cascade":
        return Learned(_refined_cascade(model, sample, taught))
    changed = _changed_fields(model.fields, sample, taught, doubts, "")
    doubts.warn()
    if not changed:
        return Learned(model)
    fields = extended(model.fields, changed)
    anew = described(replace(model, fields=fields), sample.layout, sample.readers)
    profiled = {path: field for path, field in leaves(anew.fields) if path in changed}
    model = replace(model, fields=regrouped(fields, profiled), stop=anew.stop)
    if not all(read(model, scope.reader).fits for scope in sample.examples):
        model = _fitting_also(model, anew, sample)
    return Learned(model, doubts.least_sure())


def _fitting_also(model: Model, anew: Model, sample: Sample) -> Model:
    """An example is of the series, so what it lacks is no mark of it, nor a field that all its pages have."""
    now = dict(leaves(anew.fields))
    relaxed: dict[Path, Field] = {}
    for path, field in leaves(model.fields):
        if isinstance(field, Value) and isinstance(new := now[path], Value) and field.profile and new.profile:
            profile = replace(field.profile, fill=min(field.profile.fill, new.profile.fill))
            relaxed[path] = replace(field, profile=profile)
    fit = replace(anew.fit, words=model.fit.words) if len(sample.scopes) > 1 else replace(model.fit, marks=())
    return replace(model, fields=regrouped(model.fields, relaxed), fit=fit)


def _refined_cascade(model: Model, sample: Sample, taught: Sequence[Example]) -> Model:
    results = [read(model, scope.reader).record for scope in sample.examples]
    new = dict(leaves(cascade_model(sample, taught).fields))
    changed: dict[Path, Field] = {
        leaf.path: new[leaf.path]
        for leaf in taught_leaves(dict(enumerate(taught)))
        for number, target in leaf.task(sample).targets.items()
        if target.texts and not target.match(tuple(texts_in(at(results[number], leaf.path))))
    }
    return replace(model, fields=extended(model.fields, changed))


def _changed_fields(
    fields: dict[str, Field], sample: Sample, taught: Sequence[Example], doubts: Doubts, prefix: str
) -> dict[Path, Field]:
    taught = [_shaped_like(fields, record) for record in taught]
    old, learner = dict(leaves(fields)), ValueLearner(sample, taught, doubts, prefix)
    changed: dict[Path, Field] = {}
    new: dict[Path, FieldTask] = {}
    for leaf in taught_leaves(dict(enumerate(taught)), prefix):
        field = old.get(leaf.path)
        if isinstance(field, Records) and (leaf.kind == "records" or not any(leaf.values.values())):
            changed[leaf.path] = _refined_records(field, leaf, learner)
        elif leaf.kind == "records":
            changed[leaf.path] = learn_records(learner, leaf.lists(), learner.name_of(leaf.path), learn_fields)
        else:
            task = leaf.task(sample)
            becomes_list = isinstance(field, Value) and not field.many and task.many and task.shown
            if isinstance(field, Value) and field.rules and not becomes_list:
                task = FieldTask(task.name, field.many, task.targets)
                changed[leaf.path] = _refined_value(field, leaf.path, task, learner)
            elif field is None or task.shown:
                new[leaf.path] = task
    changed |= learn_values(new, learner)
    return {path: field for path, field in changed.items() if field != old.get(path)}


def _shaped_like(fields: dict[str, Field], record: Example) -> Example:
    """A blank for a group is a blank for each of its fields, and one record may be written without brackets."""
    shaped = dict(record)
    for name, value in record.items():
        field = fields.get(name)
        if isinstance(field, Group) and (isinstance(value, dict) or not value):
            shaped[name] = _shaped_like(field.fields, value if isinstance(value, dict) else dict.fromkeys(field.fields))
        elif isinstance(field, Records) and isinstance(value, dict):
            shaped[name] = [value] if texts_in(value) else []
    return shaped


def _outputs(field: Value, scopes: Sequence[Scope]) -> list[Output]:
    return [tuple(scope.values(field)) for scope in scopes]


def _gives(field: Value, task: FieldTask) -> bool:
    """Whether the field gives each example's value, and from the place that the example names."""
    for target in task.targets.values():
        scope = target.scope
        texts, rule = values(field, field.rules, scope.reader, scope.node)
        if target.match(tuple(texts)) in (None, "repeated"):
            return False
        if rule and any(isinstance(text, Shown) and text.at for text in target.texts[:1]):
            element = next(each for each in scope.find(rule.find) if scope.reader.read(rule, each))
            box = scope.box_around(element)
            if box and not any(box.holds(mention.box) for mention in scope.mentions(target.texts[0])):
                return False
    return True


def _refined_value(old: Value, path: Path, task: FieldTask, learner: ValueLearner) -> Value:
    """The change that mends the examples and keeps the most of what the field gave on the other pages."""
    if _gives(old, task):
        return _shortened(old, path, task, learner) or old
    scopes = learner.sample.scopes
    before = _outputs(old, scopes)
    others = [number for number, output in enumerate(before) if output and number not in task.targets]
    if not task.shown:
        return _learned_with(old, path, task, others, learner) or _kept(old, path, task, before, learner)
    new = learn_values({path: task}, learner)[path]
    appended = replace(old, rules=old.rules + new.rules)
    if not (old.gather or new.gather) and _gives(appended, task):
        return appended
    after = _outputs(new, scopes)
    differing = [number for number in others if after[number] != before[number]]
    if differing and (both := _learned_with(old, path, task, differing, learner)):
        return both
    # Where the new rules serve few pages, or agree with the old on most, the example was an exception.
    contradicted = sum(bool(after[number]) for number in differing)
    if 2 * contradicted < len(others) and not (old.gather or new.gather):
        return replace(new, rules=tuple(dict.fromkeys(new.rules + old.rules)))
    return new


def _shortened(old: Value, path: Path, task: FieldTask, learner: ValueLearner) -> Value | None:
    """A list that ends before the old rules do is a correction, if the rules that it teaches end with it."""
    examples = learner.sample.examples
    new = attempt_value(path, task, learner) if task.is_overrun(_outputs(old, examples)) else None
    return new if new and _gives(new, task) and not task.is_overrun(_outputs(new, examples)) else None


def _learned_with(old: Value, path: Path, task: FieldTask, kept: list[int], learner: ValueLearner) -> Value | None:
    """One rule that gives the examples' values and also some old ones, if there is such."""
    scopes = learner.sample.scopes
    outputs = _outputs(old, scopes)
    targets = {number: Target(scopes[number], outputs[number]) for number in spread(kept, _KEPT_VALUES)}
    both = FieldTask(task.name, task.many, task.targets | {n: t for n, t in targets.items() if t.is_on_page})
    field = attempt_value(path, both, learner) if both.shown else None
    return field if field and _gives(replace(field, rules=field.rules[:1]), both) else None


def _kept(old: Value, path: Path, task: FieldTask, before: list[Output], learner: ValueLearner) -> Value:
    """The examples say that the field is absent, and no rule tells their pages from the others."""
    elsewhere = [output for number, output in enumerate(before) if number not in task.targets]
    if elsewhere and not any(elsewhere):
        return Value(many=old.many)
    number = next(number for number in task.targets if before[number])
    page = learner.sample.scopes[number].reader.page.name
    learner.doubts.note_miss(learner.name_of(path), page, before[number])
    return old


def _refined_records(old: Records, leaf: Leaf, learner: ValueLearner) -> Records:
    """If the units hold the taught records, only their fields are refined."""
    sample, name = learner.sample, learner.name_of(leaf.path)
    units_of = cache(partial(_units, old))
    lists = {number: listed[:TAUGHT_RECORDS] for number, listed in leaf.lists().items()}
    units = {number: units_of(sample.scopes[number]) for number in lists}
    taught = [record for listed in lists.values() for record in listed]
    if taught and all(_begin_with(units[number], listed) for number, listed in lists.items()):
        own = [unit for number, listed in lists.items() for unit in units[number][: len(listed)]]
        later = [pair for number, listed in leaf.lists().items() for pair in later_records(units[number], listed)]
        for unit, record in misread(old.fields, later):
            own.append(unit)
            taught.append(record)
        others = spread([unit for scope in sample.scopes for unit in units_of(scope)], _UNITS)
        changed = _changed_fields(old.fields, unit_sample(own, others, sample), taught, learner.doubts, f"{name}.")
        return replace(old, fields=extended(old.fields, changed))
    new = _with_new_units(old, leaf, units, name, learner) if taught else old
    for number, listed in lists.items():
        scope = sample.scopes[number]
        if not _begin_with(_units(new, scope), listed):
            given: Any = entry(new, scope.reader, scope.node)
            learner.doubts.note_miss(name, scope.reader.page.name, tuple(texts_in(given)))
    return new


def _units(field: Records, scope: Scope) -> list[UnitScope]:
    return [UnitScope(scope, node, node) for node, _ in records(field, scope.reader, scope.node)]


def _begin_with(units: list[UnitScope], taught: list[Example]) -> bool:
    """Whether the first units hold the taught records or, if none are taught, there are none."""
    if not taught:
        return not units
    return len(units) >= len(taught) and matched(units, taught) == units[: len(taught)]


def _with_new_units(
    old: Records, leaf: Leaf, units: dict[int, list[UnitScope]], name: str, learner: ValueLearner
) -> Records:
    """`units` has what the old rules find on each example."""
    if not any(units[number] for number, listed in leaf.lists().items() if listed):
        return _joined(old, learn_records(learner, leaf.lists(), name, learn_fields))
    # The old fields' rules start from the old units. What they gave for the taught records teaches new ones.
    completed = {number: _completed(old, listed, units[number]) for number, listed in leaf.lists().items()}
    new = learn_records(learner, completed, name, learn_fields)
    blank = regrouped(old.fields, {path: without_rules(field) for path, field in leaves(old.fields)})
    return replace(old, units=new.units, fields=blank | new.fields, least=new.least, backups=new.backups)


def _completed(old: Records, taught: list[Example], units: list[UnitScope]) -> list[Example]:
    """The taught records, each with what the old fields give in its unit, or else in the unit of its number."""
    found = matched(units, taught) or units
    given: list[Any] = [fill(old.fields, unit.reader, unit.node) for unit in found[: len(taught)]]
    return [earlier | record for earlier, record in zip(given, taught, strict=False)] + taught[len(given) :]


def _joined(old: Records, new: Records) -> Records:
    """The old units and rules, and after them the new."""
    known = dict(leaves(old.fields))
    changed: dict[Path, Field] = {}
    for path, field in leaves(new.fields):
        earlier = known.get(path)
        if isinstance(earlier, Value) and isinstance(field, Value):
            changed[path] = replace(earlier, rules=tuple(dict.fromkeys(earlier.rules + field.rules)))
        elif isinstance(earlier, Records) and isinstance(field, Records):
            changed[path] = _joined(earlier, field)
        else:
            changed[path] = field
    fields = extended(old.fields, changed)
    return replace(old, units=old.units + new.units, fields=fields, least=min(old.least, new.least))
