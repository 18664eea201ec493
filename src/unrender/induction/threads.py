"""Records that stand within one another, as replies do within comments. They make one list."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from unrender.induction.narrowing import can_narrow
from unrender.induction.scopes import Sample, Scope
from unrender.induction.segmentations import Unit
from unrender.layout.selectors import step_of
from unrender.page.tree import Element, escape_identifier, lineage
from unrender.page.view import Box
from unrender.template.extents import opening_of
from unrender.template.fill import entry, fill, filled, leaves
from unrender.template.model import Records, Step, Units


def with_replies(field: Records, taught: Sequence[Unit], sample: Sample, pages: Sequence[Scope]) -> Records:
    """The field with the units at every depth, each without those in it, if the taught records stay as they are."""
    rule, example = field.units[0], taught[0].outer
    box = example.view.box_of.get(taught[0].holder)
    has_own_lists = any(isinstance(inner, Records) for _, inner in leaves(field.fields))
    if rule.part or has_own_lists or box is None or not can_narrow(rule.find):
        return field
    count = sum(unit.outer is example for unit in taught)

    def first_records(records: Records) -> Any:
        return (entry(records, example.reader, example.node) or [])[:count]  # type: ignore[index]

    for threaded in _threaded(field, box, sample, pages):
        if first_records(new := replace(field, units=(threaded, *field.units[1:]))) == first_records(field):
            return new
    return field


def _threaded(field: Records, box: Box, sample: Sample, pages: Sequence[Scope]) -> Iterator[Units]:
    rule, own = field.units[0], step_of(sample.layout, box)
    replies = [reply for page in pages for reply in _replies(page, rule, box, own) if _is_record(field, page, reply)]
    if replies:
        top = _top(box)
        around = step_of(sample.layout, top.parent) if top.parent else ":scope"
        identifier = top.parent and sample.layout.stable_id(top.parent)
        wider = (Step(f"#{escape_identifier(identifier)} {own}" if identifier else f"{around} {own}"),)
        if all(
            _are_the_thread(page.find(wider), page.find(rule.find), _replies(page, rule, box, own)) for page in pages
        ):
            rule = replace(rule, find=wider)
    if any(_holds_another(page.find(rule.find)) for page in pages):
        rule = replace(rule, omit=f":scope {own}")
    if rule != field.units[0]:
        yield rule


def _top(box: Box) -> Box:
    """A comment may share a wrapper with its replies. Then the wrappers are what repeats."""
    is_alone = box.parent is not None and sum(each.classes == box.classes for each in box.parent.children) == 1
    return box.parent if box.parent and box.parent.parent and is_alone else box


def _replies(page: Scope, rule: Units, box: Box, own: str) -> list[Element]:
    """The like elements that stand within a unit that the rule finds, or within its wrapper."""
    found = set(page.find(rule.find))
    around = found if _top(box) is box else {element.parent for element in found}
    return [each for each in page.find((Step(own),)) if each not in found and not around.isdisjoint(lineage(each))]


def _are_the_thread(elements: Sequence[Element], found: Sequence[Element], replies: Sequence[Element]) -> bool:
    """Whether they are the replies and what was found, less what only wraps replies or is empty."""
    around = {above for element in elements for above in lineage(element)}
    return {*found, *replies}.issuperset(elements) and all(each in around or not opening_of(each) for each in found)


def _is_record(field: Records, page: Scope, element: Element) -> bool:
    return filled(fill(field.fields, page.reader, element)) == len(field.fields)


def _holds_another(elements: Sequence[Element]) -> bool:
    found = set(elements)
    return any(not found.isdisjoint(lineage(element)[1:]) for element in elements)
