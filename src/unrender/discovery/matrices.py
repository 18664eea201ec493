"""Repeated sibling subtrees as matrices, and which side of one holds the names, after Shimizu and Aida.

A cell's features are the paper's (character classes, shared with the references or not) and its markup. Names
stand where the likeness of neighbouring cells drops: after the first row, or after the first column.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from statistics import fmean, mode
from typing import Literal, NamedTuple

from unrender.discovery.sheets import Box, Sheet
from unrender.page.text import BREAKING, HEADINGS
from unrender.template.pairs import MAX_NAME

STRESSED = HEADINGS | {"th", "dt", "b", "strong", "label"}
_CLASSES = [re.compile(f"[{members}]") for members in (r"\d", "a-z", "A-Z", "一-鿿", "ァ-ヺ", "ぁ-ゖ", r"^\w\s", r"\s")]
_SAMPLED_ROWS = 6
_SAMPLED_COLUMNS = 6
_MARKS = frozenset(":：•·・■»")
_DROP = 0.2
_ROW_GROUPS = ("thead", "tbody", "tfoot")


class Matrix(NamedTuple):
    holder: Box
    rows: list[list[Box]]
    names: Literal["row", "column", ""]
    """Whether the first row or the first column holds names."""

    def couples(self) -> list[tuple[list[Box], list[Box]]]:
        """Each row of names with its one row of values; nothing if the first row heads several."""
        headers = [all(map(is_stressed, row)) for row in self.rows[:_SAMPLED_ROWS]]
        if len(self.rows) == 2 or (len(self.rows) % 2 == 0 and all(headers[::2]) and not any(headers[1::2])):
            return list(zip(self.rows[::2], self.rows[1::2], strict=True))
        return []


class Cell(NamedTuple):
    classes: int
    shared: float
    stressed: bool
    style: tuple[object, ...]
    short: bool


@lru_cache(maxsize=8192)
def character_classes(text: str) -> int:
    return sum(1 << place for place, members in enumerate(_CLASSES) if members.search(text))


def is_stressed(box: Box) -> bool:
    """Whether all of a box is set as a header or in bold."""
    while box.tag not in STRESSED and not (box.marks and any("bold" in mark for mark in box.marks)):
        if len(box.kids) != 1:
            return False
        box = box.kids[0]
    return True


def _cell(sheet: Sheet, box: Box) -> Cell:
    text = sheet.text(box.start, min(box.end, box.start + 4))[:MAX_NAME]
    style = box.tag, box.marks, box.parent.marks
    short = sheet.size(box.start, box.end) <= MAX_NAME
    return Cell(character_classes(text), sheet.shared(box), is_stressed(box), style, short)


def change(name: Cell, value: Cell) -> float:
    """How much two cells differ, from 0 to 1, in the ways in which a name differs from a value."""
    digits = (value.classes & 1) - (name.classes & 1)
    return (
        0.35 * (name.shared - value.shared)
        + 0.3 * (name.stressed - value.stressed)
        + 0.1 * (name.style != value.style)
        + 0.15 * digits
        + 0.1 * min(1, (name.classes ^ value.classes).bit_count() / 3)
    )


def matrices_of(sheet: Sheet) -> Iterator[Matrix]:
    for box in sheet.boxes:
        if box.aside or box.tag in _ROW_GROUPS or (len(box.kids) < 2 and box.tag != "table"):
            continue
        if box.tag == "table":
            rows = [line.kids for part in box.kids if part.tag in _ROW_GROUPS for line in part.kids]
        else:
            blocks = [kid for kid in box.kids if kid.tag in BREAKING and kid.end - kid.start > 1]
            if len(blocks) < 2:
                continue
            tag = mode([kid.tag for kid in blocks])
            inner = (kid.innermost() for kid in blocks if kid.tag == tag)
            rows = [line.kids for line in inner if line.tag not in ("tr", "table", *_ROW_GROUPS)]
        if len(rows := [cells for row in rows if len(cells := _cells(row)) > 1]) > 1:
            yield Matrix(box, rows, side_of_names(sheet, rows))


def _cells(row: list[Box]) -> list[Box]:
    return [cell for cell in row if (cell.innermost().kids or [cell])[0].text not in _MARKS]


def side_of_names(sheet: Sheet, boxes: list[list[Box]]) -> Literal["row", "column", ""]:
    rows = [[_cell(sheet, box) for box in row[:_SAMPLED_COLUMNS]] for row in boxes[:_SAMPLED_ROWS]]
    # A second row of headers only parts the columns of the first.
    top, second = rows[0], next((row for row in rows[1:] if not all(cell.stressed for cell in row)), rows[1])
    across = fmean(change(row[0], row[1]) if row[0].short else 0 for row in rows[1:])
    down = fmean(map(change, top[1:], second[1:]))
    named = fmean(max(row[0].shared, row[0].stressed) for row in rows[1:]) >= 0.5
    paired = all(len(row) == 2 for row in rows) and across >= _DROP and named
    if down >= _DROP and not paired and _could_head(sheet, boxes, top):
        return "row"
    return "column" if across >= _DROP else ""


def _could_head(sheet: Sheet, boxes: list[list[Box]], top: list[Cell]) -> bool:
    """Whether the first row is all of a kind, and no menu."""
    first, last = boxes[0][0], boxes[0][-1]
    if all(box.tag == "th" for box in boxes[0]):
        return True
    drop = 1.5 * _DROP if len(top) > 2 and len({cell.style for cell in top}) == 1 else _DROP
    even = all(cell.stressed for cell in top) or all(abs(change(*two)) < drop for two in pairwise(top))
    if not even or not all(cell.short for cell in top):
        return False
    if first.tag in ("th", "td"):
        return sheet.linked(first.start, last.end) < 0.5 or len(boxes[0]) == len(boxes[1]) > 2
    # Without a table's word for it, the rows must be truly alike.
    return all(len(row) == len(boxes[0]) for row in boxes[:_SAMPLED_ROWS]) and all(box.tag for box in boxes[0])
