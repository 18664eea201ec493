"""Leaving out of a list what only looks like its items: captions, header rows, advertisements."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from unrender.learning.selectors import tag_of
from unrender.page.tree import Element, children, classes, escape_identifier
from unrender.template.model import Locator


def traits(element: Element) -> set[str]:
    """What CSS can say of an element and of its children."""
    found = {f".{escape_identifier(name)}" for name in classes(element)}
    found |= {f"[{escape_identifier(name)}]" for name in element.attrs}
    for number, child in enumerate(children(element)[:30], 1):
        found.add(f":has(> :nth-child({number}))")
        found.add(f":has(> {tag_of(child)})")
        found |= {f":has(> .{escape_identifier(name)})" for name in classes(child)}
        found |= {f":has(> * > {tag_of(inner)})" for inner in children(child)[:10]}
        if child.attr("colspan"):
            found.add(":has(> [colspan])")
    return found


def narrowed(
    locator: Locator, items: Sequence[Element], others: Sequence[Element], *, only_exclude: bool = False
) -> Iterator[Locator]:
    """`locator` with a condition that keeps every item and drops every one of the others."""
    if not locator or not (last := locator[-1]).css or last.xpath or last.column:
        return
    kept, dropped = [traits(item) for item in items], [traits(other) for other in others]
    conditions = [f":not({trait})" for trait in _plainest(set.intersection(*dropped) - set.union(*kept))]
    conditions += [] if only_exclude else _plainest(set.intersection(*kept) - set.union(*dropped))
    for condition in conditions:
        yield (*locator[:-1], replace(last, css=last.css + condition))


def _plainest(found: set[str]) -> list[str]:
    return sorted(found, key=lambda trait: (not trait.startswith("."), "nth-" in trait, len(trait), trait))[:1]
