"""The places that recur from page to page, or from record to record: each holds one kind of value."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from unrender.layout.selectors import BoxesByPage
from unrender.layout.series import AlignedPage
from unrender.page.text import BREAKING
from unrender.page.view import Box

_MOST_SIBLINGS = 200


def slots_of(pages: Sequence[AlignedPage], least: int) -> list[BoxesByPage]:
    """The boxes of each slot that has text on at least so many pages."""
    by_key: dict[object, BoxesByPage] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        for key, box in _keyed(page):
            by_key[key][page].append(box)
    by_text: dict[object, BoxesByPage] = {}
    for slot in by_key.values():
        if len(slot) >= least:
            text = tuple((page, boxes[0].start, boxes[0].end, len(boxes)) for page, boxes in slot.items())
            box = next(iter(slot.values()))[0]
            # A plain inline tag, such as a link, may hold only a part of the value on other pages.
            if text not in by_text or box.classes or box.tag in BREAKING or box.tag == "time":
                by_text[text] = dict(slot)
    return list(by_text.values())


def table_columns(pages: Sequence[AlignedPage]) -> list[BoxesByPage]:
    """The cells at one place in the rows of a table, and also the links with which longer cells start."""
    columns: dict[object, BoxesByPage] = defaultdict(dict)
    for page in pages:
        for box in page.view.boxes:
            if box.tag == "td" and box.end > box.start and box.parent and box.parent.parent:
                key = page.paths[box.parent.parent.index], len(box.parent.children), box.place
                columns[key].setdefault(page, []).append(box)
                first = page.view.pieces[box.start].box
                if first.linked and first.end < box.end:
                    columns[key, "link"].setdefault(page, []).append(first)
    return [column for column in columns.values() if max(map(len, column.values())) > 1]


def like_siblings(page: AlignedPage, box: Box) -> list[Box]:
    """A box's outermost wrapper, and those of its siblings that have text and the same path."""
    outer = box.outermost()
    path = page.paths[outer.index]
    siblings = outer.parent.children[:_MOST_SIBLINGS] if outer.parent else []
    return [each for each in siblings if page.paths[each.index] == path and each.end > each.start] or [outer]


def _keyed(page: AlignedPage) -> Iterator[tuple[object, Box]]:
    """Each box under its path, its path with numbered siblings, and each of its classes."""
    root = page.view.root
    if root.end:
        yield "root", root
    numbered: dict[Box | None, int] = {root: 0}
    by_tags: dict[Box | None, int] = {root: 0}
    earlier: dict[int, int] = {}
    for box, path in zip(page.view.boxes, page.paths, strict=True):
        if box.parent not in numbered:
            continue
        within = hash((numbered[box.parent], path))
        number = earlier[within] = earlier.get(within, 0) + 1
        with_tag = hash((by_tags[box.parent], box.tag))
        earlier[with_tag] = earlier.get(with_tag, 0) + 1
        if box.end > box.start:
            numbered[box], by_tags[box] = hash((within, number)), hash((with_tag, earlier[with_tag]))
            yield ("path", path), box
            yield ("numbered", numbered[box]), box
            if root.tag != "html":  # a whole page has too much before a value for that to hold
                yield ("tags", by_tags[box]), box
            yield ("within", within), box
            for name in page.layout.stable_classes(box):
                yield ("class", box.tag, name), box
            if box.tag in ("h1", "time"):
                yield box.tag, box
