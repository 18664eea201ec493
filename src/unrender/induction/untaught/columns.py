"""What might be a column of a list: each place that its records have, read whole, trimmed and in parts."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from msgspec.structs import replace

from unrender.induction.untaught.excerpts import Excerpt, Place, excerpts_of
from unrender.induction.untaught.parts import cuts_around_values, cuts_into_parts
from unrender.layout import AlignedPage
from unrender.layout.selectors import BoxesByPage, path_of, step_of, tag_of
from unrender.layout.slots import slots_of
from unrender.page.tree import css_string, escape_identifier
from unrender.page.view import Box
from unrender.template.model import Rule, Step
from unrender.template.reading.cuts import apply
from unrender.template.reading.reader import Reader

_MOST_BOXES = 8
"""Where a cut finds nothing in a slot's first box, it tries the next, as a rule does."""
_MOST_OMISSIONS = 2
_MOST_SLOTS = 300
_LOOKED_INTO = 200
"""Loose selectors are made for so many of a record's boxes."""
_OPTIONAL_PARTS = 2
"""Like siblings whose number varies by more are the items of a list within the record."""

Readers = Mapping[AlignedPage, Reader]
Texts = dict[AlignedPage, list[tuple[Place, str]]]
"""For each record, the texts that a rule reads before its cut, with their line breaks."""


def slot_excerpts(pages: list[AlignedPage], readers: Readers, least: int) -> Iterator[Excerpt]:
    """`pages` are the records. Each excerpt's place is in at least so many of them."""
    seen = set()
    by_path = (((), slot) for slot in slots_of(pages, least) if not _is_in_later_item(slot))
    for find, slot in chain(islice(by_path, _MOST_SLOTS), _loose_slots(pages, least)):
        extents = tuple((page, *((box.start, box.end) for box in boxes)) for page, boxes in slot.items())
        if extents not in seen:
            seen.add(extents)
            for excerpt in _of_slot(slot, readers, least):
                excerpt.rule = replace(excerpt.rule, find=find)
                yield excerpt


def _loose_slots(pages: list[AlignedPage], least: int) -> Iterator[tuple[tuple[Step, ...], BoxesByPage]]:
    """The slots that a path from the top misses, where records are built differently or have optional parts."""
    counts = Counter(css for page in pages for css in dict.fromkeys(_loose_selectors(page)))
    for css, count in counts.items():
        if count >= max(least, 2):
            found = {page: [box for box in page.view.select(css) if box.end > box.start] for page in pages}
            if slot := {page: boxes for page, boxes in found.items() if boxes}:
                yield (Step(css),), slot


def _loose_selectors(page: AlignedPage) -> Iterator[str]:
    layout = page.layout
    for box in page.view.boxes[1:_LOOKED_INTO]:
        if box.parent is None or box.end == box.start:
            continue
        step = step_of(layout, box)
        if title := box.element.attr("title"):
            yield f"{tag_of(box)}[title={css_string(title)}]"
        for icon in box.children[:1]:
            if icon.start == icon.end:
                yield from (f"{step}:has(> {css})" for css in _icon_selectors(page, icon))
        if box is box.innermost():
            yield step
            if box.parent.parent:
                yield f"{step_of(layout, box.parent)} > {step}"
        if box.parent.end == box.end and page.like_siblings(box) > 1:
            yield path_of(layout, box, page.view.root) + ":last-of-type"


def _icon_selectors(page: AlignedPage, icon: Box) -> Iterator[str]:
    for name in page.layout.stable_classes(icon)[-1:]:
        yield f"{tag_of(icon)}.{escape_identifier(name)}"
    if caption := icon.element.attr("alt"):
        yield f"{tag_of(icon)}[alt={css_string(caption)}]"


def _is_in_later_item(slot: BoxesByPage) -> bool:
    """Whether a slot is in the second or a later one of like siblings whose number varies: an item, and no column."""
    numbers = set()
    for page, (box, *_) in slot.items():
        if page.path_ranks[box.index] == 0:
            return False
        numbers.add(page.path_uses[page.paths[box.index]])
    return len(numbers) > _OPTIONAL_PARTS + 1


def _of_slot(slot: BoxesByPage, readers: Readers, least: int) -> Iterator[Excerpt]:
    wholes = list(excerpts_of(slot, readers, parts=False))
    yield from wholes
    if not wholes or wholes[0].rule != Rule():  # a price, which has one reading
        return
    has_own_text = any(_has_own_text(box) for box, *_ in slot.values())
    omissions = [Rule(omit=css) for css in _omissions(slot)]
    for reading in [whole.rule for whole in wholes if not whole.many] + omissions:
        if has_own_text or reading.omit:
            texts = {page: _texts(reading, boxes, readers[page]) for page, boxes in slot.items()}
            whole = Excerpt(reading, {}, {}, slot)
            if reading.omit:
                yield from read_by(whole, texts)
            if has_own_text:
                yield from parts_of(whole, texts, least)


def _has_own_text(box: Box) -> bool:
    """Otherwise its elements are its parts."""
    inner = box.innermost()
    return sum(child.end - child.start for child in inner.children) < inner.end - inner.start


def _omissions(slot: BoxesByPage) -> list[str]:
    """CSS for the elements that often end or start the text, and may be no part of it: a badge, a signature."""
    counts: Counter[str] = Counter()
    for page, (box, *_) in slot.items():
        children = [child for child in box.innermost().children if child.end > child.start]
        if len(children) > 2 or box.end - box.start > len(children):  # otherwise what is left is a slot itself
            edges = (child for child in reversed(children) if child.end == box.end or child.start == box.start)
            counts.update(dict.fromkeys([step_of(page.layout, child) for child in edges], 1))
    return [css for css, count in counts.most_common(_MOST_OMISSIONS) if count > 1]


def _texts(reading: Rule, boxes: list[Box], reader: Reader) -> list[tuple[Place, str]]:
    return [(Place.of(box), reader.texts(reading, box.element)[0]) for box in boxes[:_MOST_BOXES]]


def parts_of(whole: Excerpt, texts: Texts, least: int) -> Iterator[Excerpt]:
    """`whole` has the rule that reads the texts."""
    if firsts := [text for (_, text), *_ in texts.values() if text]:
        every = [text for each in texts.values() for _, text in each]
        for cut in dict.fromkeys([*cuts_into_parts(firsts), *cuts_around_values(every, least)]):
            yield from read_by(dataclasses.replace(whole, rule=replace(whole.rule, cut=cut)), texts)


def read_by(pattern: Excerpt, texts: Texts) -> Iterator[Excerpt]:
    """The excerpt that the rule of another makes of some texts, if it finds anything in them."""
    cut = pattern.rule.cut
    excerpt = dataclasses.replace(pattern, texts={}, places={})
    for page, each in texts.items():
        for place, text in each:
            if text and (values := apply(cut, text) if cut else [text.replace("\n", " ")]):
                excerpt.texts[page], excerpt.places[page] = values[:1], place
                break
    if excerpt.texts:
        yield excerpt
