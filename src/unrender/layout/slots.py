"""The places that recur from page to page, or from record to record: each holds one kind of value."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from unrender.layout.selectors import BoxesByPage
from unrender.layout.series import AlignedPage
from unrender.page.text import BREAKING
from unrender.page.view import Box


def slots_of(pages: Sequence[AlignedPage], least: int) -> list[BoxesByPage]:
    """The boxes of each slot that has text on at least so many pages."""
    by_key: dict[object, BoxesByPage] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        for key, box in _keyed(page):
            by_key[key][page].append(box)
    distinct: dict[object, BoxesByPage] = {}
    for slot in by_key.values():
        if len(slot) >= least:
            extents = tuple((page, boxes[0].start, boxes[0].end, len(boxes)) for page, boxes in slot.items())
            box = next(iter(slot.values()))[0]
            # Of boxes with one text the innermost is kept, but a plain inline tag may hold only part of it elsewhere.
            if extents not in distinct or box.classes or box.tag in BREAKING or box.tag == "time":
                distinct[extents] = dict(slot)
    return list(distinct.values())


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


def _keyed(page: AlignedPage) -> Iterator[tuple[object, Box]]:
    """Each box that has text, under each key by which it may be known on other pages."""
    root = page.view.root
    if root.end:
        yield "root", root
    # Hashes of the steps from the root, each with its number among like siblings: by tag and class, and by tag alone.
    exact_paths: dict[Box | None, int] = {root: 0}
    tag_paths: dict[Box | None, int] = {root: 0}
    counts: dict[int, int] = defaultdict(int)
    for box, path in zip(page.view.boxes, page.paths, strict=True):
        if box.parent not in exact_paths:
            continue
        like_siblings, tag_siblings = hash((exact_paths[box.parent], path)), hash((tag_paths[box.parent], box.tag))
        counts[like_siblings] += 1
        counts[tag_siblings] += 1
        if box.end > box.start:
            exact_paths[box] = hash((like_siblings, counts[like_siblings]))
            tag_paths[box] = hash((tag_siblings, counts[tag_siblings]))
            yield ("path", path), box
            yield ("exact path", exact_paths[box]), box
            if root.tag != "html":  # on a whole page, too much that is optional precedes a value
                yield ("tag path", tag_paths[box]), box
            yield ("siblings", like_siblings), box
            for name in page.layout.stable_classes(box):
                yield ("class", box.tag, name), box
            if box.tag in ("h1", "time"):
                yield box.tag, box
