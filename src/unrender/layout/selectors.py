"""CSS for a box, from the markup that the pages share."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import TypeAlias

from unrender.layout.series import AlignedPage, Layout
from unrender.page.tree import css_string, escape_identifier
from unrender.page.view import Box

BoxesByPage: TypeAlias = dict[AlignedPage, list[Box]]

_NAMING_ATTRIBUTES = ("itemprop", "data-testid")
_ANCHORS = 3
_LONGEST_SHORT_PATH = 4


def scope_of(page: AlignedPage) -> Box | None:
    """The box from which selectors start: a record's own, or none on a whole page."""
    root = page.view.root
    return root if root.tag != "html" else None


def tag_of(box: Box) -> str:
    return escape_identifier(box.tag)


def step_of(layout: Layout, box: Box) -> str:
    """The box as one step of a path: its tag and its main class."""
    return _step(box.tag, layout.main_class(box) if box.tag not in ("html", "body") else "")


@lru_cache(maxsize=4096)
def _step(tag: str, main_class: str) -> str:
    return escape_identifier(tag) + (f".{escape_identifier(main_class)}" if main_class else "")


def names_of(layout: Layout, box: Box) -> list[str]:
    """Each selector that names the box by something of its own: a class, an id or a naming attribute."""
    classes = [f".{escape_identifier(name)}" for name in layout.stable_classes(box)]
    names = [f"[{key}={css_string(value)}]" for key in _NAMING_ATTRIBUTES if (value := box.element.attr(key))]
    if identifier := layout.stable_id(box):
        names.append(f"#{escape_identifier(identifier)}")
    names += [*classes[:1], *classes[-1:], "".join(classes)]
    return [tag_of(box) + name for name in dict.fromkeys(names) if name]


def path_of(layout: Layout, box: Box, scope: Box | None = None, *, counted: bool = False) -> str:
    """Child by child from `scope`, or from the root. With `counted`, like siblings are told apart by their number."""
    steps = [step_of(layout, each) + (position_of(layout, each) if counted else "") for each in _below(scope, box)]
    return " > ".join([":scope"] * (scope is not None) + steps[::-1])


def tags_of(box: Box, scope: Box | None = None) -> str:
    """The path of tags alone, which outlives any renaming of classes."""
    return " > ".join([":scope"] * (scope is not None) + [tag_of(each) for each in reversed(_below(scope, box))])


def _below(scope: Box | None, box: Box) -> list[Box]:
    return list(takewhile(lambda above: above is not scope, box.lineage()))


def position_of(layout: Layout, box: Box) -> str:
    """What tells a box from the siblings that its step also matches, if there are such."""
    siblings = layout.siblings_of(box)
    return f":nth-of-type({siblings.numbers[box]})" if siblings.counts[box.tag, layout.main_class(box)] > 1 else ""


def selectors_of(layout: Layout, box: Box, scope: Box | None = None) -> Iterator[str]:
    """Selectors that find the box, perhaps among others. Those that ask less of the page come first."""
    seen = set()
    for css in _widest_first(layout, box, scope):
        if css not in seen:
            seen.add(css)
            yield css


def _widest_first(layout: Layout, box: Box, scope: Box | None) -> Iterator[str]:
    chain = _below(scope, box)
    names = names_of(layout, box)
    yield from names
    steps = [step_of(layout, each) for each in chain]
    short_paths = [" > ".join(steps[length - 1 :: -1]) for length in range(1, len(chain[:_LONGEST_SHORT_PATH]) + 1)]
    yield from short_paths[1:2]
    anchors = [(depth, name) for depth, each in enumerate(chain[1:], 1) for name in names_of(layout, each)]
    identified = [anchor for anchor in anchors[_ANCHORS:] if "#" in anchor[1]]
    for depth, anchor in anchors[:_ANCHORS] + identified[:_ANCHORS]:
        yield f"{anchor} {names[-1] if names else steps[0]}"
        yield " > ".join([anchor, *steps[depth - 1 :: -1]])
    yield from short_paths[2:]
    yield path_of(layout, box, scope)
    yield tags_of(box, scope)
    yield path_of(layout, box, scope) + position_of(layout, box)
    for depth, anchor in anchors[:_ANCHORS] + identified[:1]:
        yield anchor + path_of(layout, box, chain[depth], counted=True).removeprefix(":scope")
    yield path_of(layout, box, scope, counted=True)
    if scope is not None:
        counted = [f"{tag_of(each)}:nth-of-type({layout.siblings_of(each).numbers[each]})" for each in chain]
        yield " > ".join([":scope", *reversed(counted)])


def most_exact(choices: Iterable[str], wanted: BoxesByPage, *, first_only: bool = False) -> str:
    """The first selector that finds the boxes and no other with text, or else the one that comes nearest.

    With `first_only`, what it finds after its first match with text does not count.
    """
    errors: dict[str, int] = {}
    for css in choices:
        if css in errors:
            continue
        least = min(errors.values(), default=None)
        errors[css] = 0
        for page, boxes in wanted.items():
            found = (box for box in page.view.select(css) if box.end > box.start or box.tag == "img")
            if first_only:
                errors[css] += list(islice(found, 1)) != boxes[:1]
            else:
                errors[css] += len(set(found).symmetric_difference([box for box in boxes if box.end > box.start]))
            if least is not None and errors[css] >= least:
                break
        if not errors[css]:
            break
    return min(errors, key=errors.__getitem__)
