"""The rules by which a template finds the units of a repeat."""

import re
from collections.abc import Iterable
from itertools import chain, islice
from statistics import mode

from msgspec.structs import replace

from unrender.layout.repeats import Repeat, dividers_in
from unrender.layout.selectors import most_exact, selectors_of, step_of, tag_of
from unrender.layout.series import Layout
from unrender.page.tree import escape_identifier
from unrender.page.view import Box
from unrender.template.model import Step, Units

_MOST_SELECTORS = 40
_NUMBERED_CLASS = re.compile(r"\.[A-Za-z_-]++\d\d?$")
"""A class such as "kind-1" may have other numbers on other pages."""


def rules_of(layout: Layout, repeat: Repeat) -> tuple[Units, ...]:
    """The exact rule and then, for pages on which it finds nothing, one that asks only for the units' own class."""
    rule = replace(_exact_rule(layout, repeat), needs=repeat.needs)
    boxes = [unit.box for unit in repeat.all_units]
    usual = mode(step_of(layout, box) for box in boxes)
    loose = replace(rule, find=(Step(usual + repeat.condition),))
    if repeat.part or "." not in usual or loose == rule:
        return (rule,)
    units = {box.element for box in boxes}
    finds_others = any(not units.issuperset(page.view.scope.select(loose.find[0].css)) for page in repeat.units)
    return (rule,) if finds_others else (rule, loose)


def _exact_rule(layout: Layout, repeat: Repeat) -> Units:
    """The rule that finds the repeat's units the most exactly, on all the pages that were looked at."""
    fullest = max(repeat.anchors.values(), key=len)
    box = fullest[len(fullest) // 2]
    anchors = set(chain.from_iterable(repeat.anchors.values()))
    steps = {step_of(layout, each) for each in anchors}
    step = steps.pop() if len(steps) == 1 else tag_of(box)
    if repeat.part == "runs" and box.parent:
        holders = {page: [each.parent for each in boxes if each.parent] for page, boxes in repeat.anchors.items()}
        css = most_exact(selectors_of(layout, box.parent), holders)
        if not repeat.condition and _are_all_dividers(anchors):
            return Units((Step(css),), "runs", "hr")  # only a bare `hr` makes a run of what precedes the first
        return Units((Step(css),), "runs", _narrowed_step(layout, anchors, step) + repeat.condition)
    if repeat.part or not box.parent:
        return Units((Step(most_exact(selectors_of(layout, box), repeat.anchors)),), repeat.part)
    ends = dict.fromkeys([step, _narrowed_step(layout, anchors, step), tag_of(box)])
    parents = list(islice(selectors_of(layout, box.parent), _MOST_SELECTORS))
    choices = list(islice(selectors_of(layout, box), _MOST_SELECTORS))
    choices += [f"{parent} > {end}" for end in ends for parent in parents]
    choices = sorted([*choices, step], key=lambda css: _NUMBERED_CLASS.search(css) is not None)
    wanted = {page: [unit.box for unit in units] for page, units in repeat.units.items()}
    css = most_exact((css if css.endswith(repeat.condition) else css + repeat.condition for css in choices), wanted)
    is_nested = any(unit.end < unit.box.end for unit in repeat.all_units)
    return Units((Step(css),), omit=f":scope {step}" if is_nested else "")


def _parents(boxes: Iterable[Box]) -> set[Box]:
    return {box.parent for box in boxes if box.parent}


def _are_all_dividers(anchors: set[Box]) -> bool:
    """Whether they are dividers, and their parents have no others."""
    return anchors == {box for parent in _parents(anchors) for box in dividers_in(parent)}


def _narrowed_step(layout: Layout, anchors: set[Box], step: str) -> str:
    """The step, without the anchors' siblings that it would match too, where their classes tell them apart."""
    own = {name for box in anchors for name in box.classes.split()}
    siblings = (child for parent in _parents(anchors) for child in parent.children if child not in anchors)
    names = {layout.main_class(each) for each in siblings if each.element.matches(step)}
    return step + "".join(f":not(.{escape_identifier(name)})" for name in sorted(names - own) if name)
