"""The marks and words by which a page of the series is known.

They are taken from around the fields, since a site's frame also surrounds its error pages.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from unrender.induction.remembering.clues import nearest_first
from unrender.induction.words import is_generated
from unrender.layout import AlignedPage, Layout
from unrender.layout.selectors import step_of, tag_of
from unrender.page.names import COLONS
from unrender.page.tree import escape_identifier
from unrender.page.view import Box, Piece
from unrender.sampling import spread
from unrender.template.model import Fit, Step
from unrender.template.reading.reader import Reader
from unrender.template.recovery.fit import holds, name_digest, names_on

_MARKS = 9
_FEWEST_MARKS = 5
_LAST_RESORTS = 3
_PATH_LEVELS = 5
_WORDS = 15
_NEAR_LEVELS = 3
_KNOWN_NAMES = 600
_LONGEST_WORD = 60
_PAGES_AN_EXCEPTION = 25
_FIXED = 0.9
"""A word is fixed if more than this share of the other pages has it."""


def fit_of(layout: Layout, readers: Sequence[Reader], boxes: Sequence[Box]) -> Fit:
    """`boxes` are where the fields stand on the first page."""
    page, is_alone = layout.pages[0], len(readers) == 1
    shown = [box for box in boxes if box.element.closest("head") is None]
    boxes = spread(shown, 2 * _MARKS)
    words = _fixed_words(page, boxes)

    def common(marks: Iterable[Step], count: int) -> Iterator[Step]:
        allowed = len(readers) // _PAGES_AN_EXCEPTION
        held = (mark for mark in marks if sum(not holds(mark, reader) for reader in readers) <= allowed)
        return islice(held, max(count, 0))

    # One page does not show which fields may be absent, so their own markup cannot be asked for.
    below_body = [list(box.lineage())[:-2] for box in boxes]
    chains = [chain[1:] for chain in below_body] if is_alone else below_body
    marks = list(common(map(Step, _in_turn([_named(chain, layout) for chain in chains])), _MARKS))
    if not is_alone:
        spoken = (Step(step_of(layout, word.box), opening=word.text) for word in words[: 2 * _WORDS])
        marks += common(dict.fromkeys(spoken), _FEWEST_MARKS - len(marks))
    if not marks:
        frame = [box for box in page.view.boxes if _is_just_below_body(box)]
        paths = [" > ".join(map(tag_of, reversed(chain[:_PATH_LEVELS]))) for chain in chains if chain]
        marks += common(map(Step, dict.fromkeys([*_named(frame[: 2 * _MARKS], layout), *paths])), _LAST_RESORTS)
    texts = tuple(islice(dict.fromkeys(word.text for word in words), _WORDS))
    return Fit(tuple(marks), texts, len(readers), _known_names(layout, shown))


def _is_just_below_body(box: Box) -> bool:
    """Whether it is a child or a grandchild of the body, or of the head."""
    depth = len(list(islice(box.lineage(), 5))) - 1
    return depth in (2, 3)


def _known_names(layout: Layout, boxes: Sequence[Box]) -> str:
    """Of the boxes around the fields, and of those on any page that stand near the same paths."""
    first = layout.pages[0]
    around = {above for box in boxes for above in box.lineage()}
    near = {first.paths[above.index] for box in boxes for above in islice(box.lineage(), _NEAR_LEVELS)}
    found = list(around)
    for page in layout.pages:
        depths = [_NEAR_LEVELS + 1] * len(page.paths)
        for box in page.view.boxes[1:]:
            assert box.parent is not None
            depths[box.index] = 0 if page.paths[box.index] in near else depths[box.parent.index] + 1
            if depths[box.index] <= _NEAR_LEVELS:
                found.append(box)
    names = dict.fromkeys(name for box in found for name in names_on(box.element))
    digests = dict.fromkeys(map(name_digest, names))
    return " ".join(sorted(digests)) if len(digests) <= _KNOWN_NAMES else ""


def _fixed_words(page: AlignedPage, boxes: Sequence[Box]) -> list[Piece]:
    """The nearest to the fields first. With no other page, those that look like labels."""
    pieces = page.view.pieces
    words = [piece for piece in pieces if 1 < len(piece.text) <= _LONGEST_WORD and any(map(str.isalpha, piece.text))]
    if len(page.layout.pages) == 1:
        return [word for word in words if word.text.endswith(COLONS) or word.box.tag in ("th", "dt")]
    fixed = [word.index for word in words if page.shared[word.index] > _FIXED]
    return [pieces[index] for index in nearest_first(fixed, [box.start - 1 for box in boxes] or [len(pieces) // 2])]


def _named(boxes: Iterable[Box], layout: Layout) -> list[str]:
    """The boxes' ids and classes, each tied to its parent's tag so that no other site has it."""
    found = []
    for box in boxes:
        names = [("#", box.element.attr("id") or ""), (".", layout.main_class(box))]
        steady = (mark + escape_identifier(name) for mark, name in names if name and not _is_passing(name, layout))
        if box.parent and (name := next(steady, None)):
            found.append(f"{tag_of(box.parent)} > {tag_of(box)}{name}")
    return found


def _is_passing(name: str, layout: Layout) -> bool:
    """Whether a name may be one page's own. With other pages at hand, they show it."""
    return len(layout.pages) == 1 and (is_generated(name) or any(map(str.isdigit, name)))


def _in_turn(lists: Iterable[list[str]]) -> list[str]:
    """The first of each list, then the second of each, and so on."""
    return list(dict.fromkeys(item for items in zip_longest(*lists) for item in items if item))
