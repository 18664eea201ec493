"""Rules for the day when the markup changes: they read what the chosen rules do, and rest on other things."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from unrender.induction.fields.choice import Choice
from unrender.induction.fields.locators import Locators
from unrender.induction.fields.routes import Routes, reads_less
from unrender.induction.fields.rules import Candidate
from unrender.induction.fields.targets import FieldTask, Output
from unrender.induction.locating.scopes import Sample
from unrender.sampling import spread
from unrender.template.model import Locator, Rule, Value
from unrender.template.reading.fill import values
from unrender.template.recovery.fit import names_in_locator

_CLASS_FREE = 3
_WITH_OTHER_NAMES = 2
_CLASS_FREE_TRIED = 24
_PAGES_TRIED = 12
_LEAST_COVERAGE = 0.7
"""The share of the chosen rules' values that a backup must find."""


def backups(field: Value, task: FieldTask, choice: Choice, sample: Sample) -> tuple[Rule, ...]:
    outputs, leader = choice.outputs, choice.rules[0]
    agreeing = [each for each in choice.candidates if each not in choice.rules and _agrees(each.outputs, outputs)]
    kept: dict[object, Rule] = {}
    for candidate in agreeing:
        if is_class_free(candidate.rule.find) and not candidate.form["positions"]:
            kept.setdefault((candidate.start, candidate.form["by_label"]), candidate.rule)
    rules = list(kept.values())[:_CLASS_FREE]
    if not is_class_free(leader.rule.find):
        found = _class_free(field, task, leader, outputs, sample)
        rules += islice((rule for rule in found if rule not in rules), max(_CLASS_FREE - 1 - len(rules), 0))
        rules += islice(_with_other_names(leader, agreeing), _WITH_OTHER_NAMES)
    return tuple(rules)


def is_class_free(locator: Locator) -> bool:
    """A path from the root is not, since the least new wrapper breaks it."""
    return not names_in_locator(locator) and not any(step.css.startswith(("html", "body")) for step in locator)


def _agrees(outputs: Sequence[Output], chosen: Sequence[Output]) -> bool:
    agreed = [new == old for new, old in zip(outputs, chosen, strict=True) if new]
    return all(agreed) and len(agreed) >= _LEAST_COVERAGE * sum(map(bool, chosen))


def _with_other_names(leader: Candidate, agreeing: Sequence[Candidate]) -> Iterator[Rule]:
    """Those that ask for the fewest names come first. No two share one."""
    used = set(names_in_locator(leader.rule.find))
    for candidate in sorted(agreeing, key=lambda each: len(names_in_locator(each.rule.find))):
        if (names := names_in_locator(candidate.rule.find)) and used.isdisjoint(names):
            used |= names
            yield candidate.rule


def _class_free(
    field: Value, task: FieldTask, leader: Candidate, outputs: Sequence[Output], sample: Sample
) -> Iterator[Rule]:
    """The leader's reading and cut, by ways that see no class or id: one by a label, and one by tags."""
    target = task.targets[leader.example]
    mention = target.scope.mentions(target.texts[0])[leader.mention]
    blind = Routes(Locators(sample, target.scope, class_blind=True), target.texts, many=task.many)
    is_plain = not leader.form["growth"] and not reads_less(leader.rule, mention)
    routes = blind.to(mention, plain=is_plain)
    blanks = [number for number, output in enumerate(outputs) if not output]
    numbers = list(
        dict.fromkeys([leader.example, *spread(blanks, _PAGES_TRIED), *spread(range(len(outputs)), _PAGES_TRIED)])
    )

    def output(rule: Rule, number: int) -> Output:
        scope = sample.scopes[number]
        return tuple(values(field, [rule], scope.reader, scope.node)[0])

    def is_faithful(rule: Rule) -> bool:
        given = []
        for number in numbers:
            given.append(output(rule, number))
            if given[-1] and given[-1] != outputs[number]:
                return False
        return _agrees(given, [outputs[number] for number in numbers])

    def is_alone(rule: Rule) -> bool:
        return task.many or len(set(target.scope.reader.values(rule, target.scope.node))) == 1

    same_reading = [
        route for route in routes if (route.rule.read, route.rule.omit) == (leader.rule.read, leader.rule.omit)
    ]
    for by_label in True, False:
        rules = (replace(route.rule, cut=leader.rule.cut) for route in same_reading if bool(route.cue) == by_label)
        giving = (r for r in rules if is_class_free(r.find) and output(r, leader.example) == outputs[leader.example])
        yield from islice(filter(is_faithful, filter(is_alone, islice(giving, _CLASS_FREE_TRIED))), 1)
