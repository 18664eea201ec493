"""CSS for a place that many boxes share."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from unrender.discovery.sheets import Box, Sheet
from unrender.page.tree import escape_identifier

Path: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]
"""Tags with their marks, from the body down."""

_NEAR = 3
_LANDMARKS = 4
_GAP = "", ()
"""In a path: any steps."""


def path_of(box: Box) -> Path:
    return tuple(reversed([(above.tag, above.marks) for above in box.lineage()]))


def tags_of(path: Path) -> tuple[str, ...]:
    return tuple([tag for tag, _ in path])


@lru_cache(maxsize=8192)
def step_css(tag: str, marks: tuple[str, ...]) -> str:
    return escape_identifier(tag) + "".join(mark[0] + escape_identifier(mark[1:]) for mark in marks[:2])


def near(path: Path) -> Path:
    """The path with only its last marks: those far above, such as the body's, tell kinds of page apart."""
    return (*((tag, ()) for tag, _ in path[:-_NEAR]), *path[-_NEAR:])


def _common(paths: Sequence[Path]) -> Path:
    """The last steps as far as all paths have the same tags, with the marks that all have."""
    steps = []
    for level in zip(*map(reversed, paths), strict=False):
        (tag, marks), *others = level
        if any(tag != theirs for theirs, _ in others):
            break
        steps.append((tag, tuple(mark for mark in marks if all(mark in theirs for _, theirs in others))))
    return tuple(reversed(steps))


def _chain(path: Path) -> str:
    return " > ".join(step_css(*step) if step != _GAP else "" for step in path).replace(" >  > ", " ")


def selector(found: Iterable[Path], sheets: Sequence[Sheet]) -> str:
    """The loosest CSS that finds no more on the pages than the whole paths do: a landmark and the last steps."""
    layouts = defaultdict(list)
    for path in dict.fromkeys(found):
        layouts[tags_of(path)].append(path)
    paths = [_common(alike) for alike in layouts.values()]
    whole = _chain(paths[0]) if len(paths) == 1 else f":is({', '.join(map(_chain, paths))})"
    if not (shared := _common(paths)):
        return whole
    last = shared[-_NEAR:]
    above = [step for step in reversed(paths[0][:-_NEAR]) if step[1] and all(step in path[:-_NEAR] for path in paths)]
    options = [
        *([last] if any(marks for _, marks in last) else []),
        *((step, _GAP, *last) for step in above[:_LANDMARKS]),
        *[shared[depth:] for depth in reversed(range(len(shared) - _NEAR)) if shared[depth][1]][:_LANDMARKS],
    ]
    counts = {sheet.reader.tree: len(sheet.reader.tree.select(whole)) for sheet in sheets}

    def fits(path: Path) -> bool:
        css = _chain(path)
        return all(len(tree.select(css)) == count for tree, count in counts.items())

    best = next(filter(fits, options), None)
    return _chain(best) if best else whole
