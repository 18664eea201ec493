"""Records that stand within one another, as replies do within comments. They make one list."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from unrender.induction.fields.narrowing import can_narrow
from unrender.induction.locating.scopes import Sample, Scope
from unrender.induction.records.segmentations import UnitScope
from unrender.layout.selectors import names_of, step_of
from unrender.page.tree import Element, Node, lineage
from unrender.page.view import Box
from unrender.template.model import Locator, Record, Records, Step
from unrender.template.reading.extents import opening_of
from unrender.template.reading.fill import fill, filled, leaves, records

_LEVELS = 3


def with_replies(field: Records, taught: Sequence[UnitScope], sample: Sample, pages: Sequence[Scope]) -> Records:
    """The field with the units at every depth, each without those in it, if the taught records stay as they are."""
    rule, example = field.units[0], taught[0].outer
    box = example.view.box_of.get(taught[0].holder)
    has_own_lists = any(isinstance(inner, Records) for _, inner in leaves(field.fields))
    if rule.part or has_own_lists or box is None or not can_narrow(rule.find):
        return field
    rule = replace(rule, find=_to_every_depth(field, box, sample, pages) or rule.find)
    if any(_holds_another(page.find(rule.find)) for page in pages):
        rule = replace(rule, omit=f":scope {step_of(sample.layout, box)}")
    threaded = replace(field, units=(rule, *field.units[1:]))
    count = sum(unit.outer is example for unit in taught)
    is_sound = threaded == field or _first(threaded, example, count) == _first(field, example, count)
    return threaded if is_sound else field


def _first(field: Records, page: Scope, count: int) -> list[Record]:
    return [record for _, record in islice(records(field, page.reader, page.node), count)]


def _to_every_depth(field: Records, box: Box, sample: Sample, pages: Sequence[Scope]) -> Locator | None:
    """A way to the units and to the replies in them, if any page has such."""
    own, find = step_of(sample.layout, box), field.units[0].find
    replies = {page: _replies(page, page.find(find), own) for page in pages}
    cells = (fill(field.fields, page.reader, reply) for page in pages for reply in replies[page])
    if not any(filled(record) == len(field.fields) for record in cells):
        return None
    around = islice(box.lineage(), 1, 1 + _LEVELS)
    starts = (css for above in around for css in (*names_of(sample.layout, above), step_of(sample.layout, above)))
    for locator in ((Step(f"{css} {own}"),) for css in starts):
        if all(_are_the_thread(page.find(locator), page.find(find), replies[page]) for page in pages):
            return locator
    return None


def _replies(page: Scope, found: Sequence[Element], own: str) -> list[Element]:
    """The like elements within the units that are found or, if each has a wrapper to itself, deeper in those."""
    alike, units = page.find((Step(own),)), set(found)
    parents = [each.parent for each in alike if each in units]
    wrappers: set[Node | None] = set(parents) if len(set(parents)) == len(parents) else set()
    others = (each for each in alike if each not in units and each.parent not in wrappers)
    return [each for each in others if any(above in units or above in wrappers for above in lineage(each))]


def _are_the_thread(elements: Sequence[Element], found: Sequence[Element], replies: Sequence[Element]) -> bool:
    """Whether they are the replies and what was found, less what only wraps replies or is empty."""
    around = {above for element in elements for above in lineage(element)}
    has_all = around.issuperset(replies) and all(each in around or not opening_of(each) for each in found)
    return has_all and {*found, *replies}.issuperset(elements)


def _holds_another(elements: Sequence[Element]) -> bool:
    found = set(elements)
    return any(not found.isdisjoint(lineage(element)[1:]) for element in elements)
