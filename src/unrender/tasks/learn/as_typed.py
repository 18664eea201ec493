"""Fields that come back as they were typed: dates as ISO, amounts as plain numbers, articles in paragraphs."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import accumulate, chain

from msgspec.structs import replace

from unrender.errors import ExampleError
from unrender.induction.fields.targets import FieldTask
from unrender.induction.locating.examples import Shown
from unrender.page.text import fold
from unrender.tasks.learn.generalising import generalised
from unrender.tasks.learn.values import ValueLearner
from unrender.template.model import Conversion, Value
from unrender.template.reading.fill import Path, converting, with_rules

_BLANK_LINE = re.compile(r"\n\s*\n")


def learn_values(tasks: Mapping[Path, FieldTask], learner: ValueLearner) -> dict[Path, Value]:
    """Rules are learned from the page's own spelling, and then made to give the example's."""
    learned = learner.learn({path: task for path, task in tasks.items() if not _has_gaps(task)})
    fields = {}
    for path, task in tasks.items():
        field = generalised(learned[path], task, learner) if path in learned else _with_gaps(path, task, learner)
        fields[path] = _as_typed(field, path, task, learner)
    return fields


def attempt_value(path: Path, task: FieldTask, learner: ValueLearner) -> Value | None:
    """Like `learn_values`, for one field that there may be no rules for."""
    field = None if _has_gaps(task) else learner.attempt(task)
    return field and _as_typed(generalised(field, task, learner), path, task, learner)


def _has_gaps(task: FieldTask) -> bool:
    return any(text.has_gaps for text in task.typed_texts())


def _with_gaps(path: Path, task: FieldTask, learner: ValueLearner) -> Value:
    """A running text, less some things that stand in it. Each example may show further ones."""
    name = learner.name_of(path)
    articles = filter(None, (learner.article(task, example) for example in task.shown))
    rules = [rule for article in articles if (rule := article.rule())]
    if not rules:
        raise ExampleError(
            f"{task.targets[task.shown[0]].scope.reader.page.name}: field {name!r}: nothing tells what it leaves "
            "out of the page's text from what it keeps; give the whole text, or its paragraphs as a list"
        )
    omit = ", ".join(dict.fromkeys(rule.omit for rule in rules if rule.omit))
    skip = tuple(dict.fromkeys(text for rule in rules for text in rule.skip))
    merged = Value(tuple(dict.fromkeys(replace(rule, omit=omit, skip=skip) for rule in rules)))
    fields = [*(Value((rule,)) for rule in rules), merged]
    missed = {field: [each.scope for each in task.targets.values() if not each.is_given_by(field)] for field in fields}
    best = min(fields, key=lambda field: len(missed[field]))
    if scopes := missed[best]:
        learner.doubts.note_miss(name, scopes[0].reader.page.name, tuple(scopes[0].values(best)))
    return best


def _as_typed(field: Value, path: Path, task: FieldTask, learner: ValueLearner) -> Value:
    if conversions := task.conversions():
        return _converted(field, conversions, learner.name_of(path), learner)
    for target in task.targets.values():
        if typed := next((each.typed for each in target.texts if isinstance(each, Shown) and "\n" in each.typed), ""):
            broken = with_rules(field, partial(replace, breaks="\n\n" if _BLANK_LINE.search(typed) else "\n"))
            return broken if any(_breaks_as(output, typed) for output in target.scope.values(broken)) else field
    return field


def _converted(field: Value, conversions: list[Conversion], name: str, learner: ValueLearner) -> Value:
    """By the conversion that reads the most values. An example such as 03/03/2024 leaves two."""
    fields = [converting(field, conversion) for conversion in conversions]
    outputs = {each: learner.sample.values(each) for each in fields}
    counts = {each: sum(map(len, outputs[each])) for each in fields}
    best = max(fields, key=counts.__getitem__)
    rivals = [each for each in fields if counts[each] == counts[best] and outputs[each] != outputs[best]]
    if rivals and conversions[0].to != "number":
        pairs = zip(chain(*outputs[best]), chain(*outputs[rivals[0]]), strict=True)
        for ours, theirs in pairs:
            if ours != theirs:
                learner.doubts.note_date_order(name, ours, theirs)
                break
    return best


def _breaks_as(output: str, typed: str) -> bool:
    """Whether the output breaks its lines wherever the typed text does. One that is wrapped to a width does not."""
    ours, theirs = (set(accumulate(len(fold(line)) for line in text.split("\n"))) for text in (output, typed))
    is_shortened = len(fold(typed)) != len(fold(output))
    return len(ours) > 1 and (theirs <= ours or is_shortened)
