"""Leaving out of a list what only looks like its items: captions, header rows, advertisements."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from unrender.layout.selectors import tag_of
from unrender.page.tree import escape_identifier
from unrender.page.view import Box
from unrender.template.model import Locator, Step

_CHILDREN = 30
_GRANDCHILDREN = 10


def traits(box: Box) -> set[str]:
    """What CSS can say of a box and of its children, be it on one page only."""
    found = set(_classes(box)) | {f"[{escape_identifier(name)}]" for name in box.element.attrs}
    for number, child in enumerate(box.children[:_CHILDREN], 1):
        found |= {f":has(> :nth-child({number}))", f":has(> {tag_of(child)})"}
        found.update(f":has(> {name})" for name in _classes(child))
        for inner in child.children[:_GRANDCHILDREN]:
            found.update(f":has(> * > {name})" for name in (tag_of(inner), *_classes(inner)))
        found.update(f":has(> [{span}])" for span in ("colspan", "rowspan") if child.element.attr(span))
    return found


def plainness(trait: str) -> tuple[bool, bool, int, str]:
    """An order: own classes first, counts last."""
    return not trait.startswith("."), "nth-" in trait, len(trait), trait


def can_narrow(locator: Locator) -> bool:
    """Whether the locator ends in plain CSS, to which a condition can be added."""
    return bool(locator) and locator[-1] == Step(locator[-1].css)


def with_condition(locator: Locator, condition: str) -> Locator:
    return (*locator[:-1], replace(locator[-1], css=locator[-1].css + condition))


def narrowed(locator: Locator, items: Sequence[Box], others: Sequence[Box]) -> Iterator[Locator]:
    """`locator` with a condition that keeps every item and drops every one of the others."""
    if can_narrow(locator):
        kept, dropped = list(map(traits, items)), list(map(traits, others))
        if theirs := set.intersection(*dropped) - set.union(*kept):
            yield with_condition(locator, f":not({min(theirs, key=plainness)})")
        if ours := set.intersection(*kept) - set.union(*dropped):
            yield with_condition(locator, min(ours, key=plainness))


def _classes(box: Box) -> Iterator[str]:
    return (f".{escape_identifier(name)}" for name in box.classes.split())
