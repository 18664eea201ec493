"""CSS for a place that many boxes share."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from unrender.discovery.furniture import words
from unrender.discovery.sheets import Box, Sheet
from unrender.page.tree import escape_identifier

Path: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]
"""Tags with their marks, from the body down."""

_NEAR = 3
_VAGUE = frozenset(
    """a align auto b big block bold bottom box center clear clearfix col color column container content data div even
    first flex font grid inline inner item large last left lg main md medium mb ml mr mt normal odd outer px py right
    row section size sm small span style text top txt value wrap wrapper xl xs""".split()  # noqa: SIM905
)


def path_of(box: Box) -> Path:
    return tuple(reversed([(above.tag, above.marks) for above in box.lineage()]))


def tags_of(path: Path) -> tuple[str, ...]:
    return tuple([tag for tag, _ in path])


def common(paths: Iterable[Path]) -> Path:
    """What paths of the same tags agree on."""
    first, *others = dict.fromkeys(paths)
    return tuple(
        (tag, tuple(mark for mark in marks if all(mark in other[depth][1] for other in others)))
        for depth, (tag, marks) in enumerate(first)
    )


def step_css(tag: str, marks: Sequence[str]) -> str:
    return escape_identifier(tag) + "".join(mark[0] + escape_identifier(mark[1:]) for mark in marks[:2])


def selector(path: Path, sheets: Sequence[Sheet]) -> str:
    """The loosest CSS that finds no more on the pages than the whole path does: a landmark and the last steps."""
    steps = [step_css(*step) for step in path]
    whole = " > ".join(steps)
    near = " > ".join(steps[-_NEAR:])
    landmarks = [depth for depth, (_, marks) in enumerate(path[:-_NEAR]) if marks][::-1][:4]
    options = [
        *([near] if any(marks for _, marks in path[-_NEAR:]) else []),
        *(f"{steps[depth]} {near}" for depth in landmarks),
        *(" > ".join(steps[depth:]) for depth in landmarks),
    ]
    trees = [sheet.reader.tree for sheet in sheets]
    counts = [len(tree.select(whole)) for tree in trees]
    fitting = (css for css in options if all(len(t.select(css)) == n for t, n in zip(trees, counts, strict=True)))
    return next(fitting, whole)


def markup_name(marks: Sequence[str]) -> str:
    """What an element's classes or id call it, without the words of layout; empty if they say nothing."""
    for mark in sorted(marks, key=lambda mark: mark[0] != "."):
        found = [word for word in words(mark) if word not in _VAGUE and len(word) > 2]
        if found and not any(c.isdigit() for c in mark[:-2]) and all(set(word) & set("aeiouy") for word in found):
            return "_".join(found[-2:])
    return ""
