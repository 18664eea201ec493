"""Repeated sibling subtrees as matrices, and which side of one holds the names, after Shimizu and Aida.

A cell's features are the paper's (character classes, shared with the references or not) and its markup. Names
stand where the likeness of neighbouring cells drops: after the first row, or after the first column.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from statistics import fmean
from typing import Literal, NamedTuple

from unrender.discovery.sheets import Box, Sheet
from unrender.page.text import BREAKING, HEADINGS
from unrender.template.pairs import MAX_NAME

STRESSED = HEADINGS | {"th", "dt", "b", "strong", "label"}
_CLASSES = [re.compile(f"[{members}]") for members in (r"\d", "a-z", "A-Z", "一-鿿", "ァ-ヺ", "ぁ-ゖ", r"^\w\s", r"\s")]
_SAMPLED_ROWS = 8
_DROP = 0.2


class Matrix(NamedTuple):
    holder: Box
    rows: list[list[Box]]
    names: Literal["row", "column", ""]
    """Whether the first row or the first column holds names."""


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
    while box.tag not in STRESSED:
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


def matrices(sheet: Sheet) -> Iterator[Matrix]:
    for box in sheet.boxes:
        if box.aside or len(box.kids) < 2:
            continue
        if box.tag in ("tbody", "thead") and box.parent.tag == "table" and len(box.parent.kids) > 1:
            continue
        lines = box.kids
        if box.tag == "table":
            lines = [line for part in box.kids if part.tag != "caption" for line in part.kids]
        rows = [cells for line in lines if line.tag and len(cells := _cells(line)) > 1]
        if len(rows) > 1:
            tag, count = Counter(row[0].outermost().parent.outermost().tag for row in rows).most_common(1)[0]
            if count > 1 and (box.tag == "table" or tag in BREAKING):
                yield Matrix(box, rows, side_of_names(sheet, rows))


def _cells(line: Box) -> list[Box]:
    return line.kids if line.tag == "tr" else line.innermost().kids


def side_of_names(sheet: Sheet, boxes: list[list[Box]]) -> Literal["row", "column", ""]:
    rows = [[_cell(sheet, box) for box in row[: 2 * _SAMPLED_ROWS]] for row in boxes[:_SAMPLED_ROWS]]
    top, second, *_ = rows
    across = fmean(change(row[0], row[1]) if row[0].short else 0 for row in rows[1:])
    down = fmean(map(change, top[1:], second[1:]))
    even = abs(change(top[0], top[1])) < _DROP and all(cell.short for cell in top)
    paired = all(len(row) == 2 for row in rows) and across >= _DROP
    if even and down >= _DROP and not paired and all(box.tag for box in boxes[0]):
        return "row"
    return "column" if across >= _DROP else ""
