"""The cascade of Kurabayashi, Shoda and Katsuno: fields are filled easiest first, by heading, path or terms.

Departures from the paper: a heading may be the fixed block that leads a value, not only the field's name; a list
takes the blocks that follow its first at the same path; and a clue may carry a cut, for a value within a block.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar
from zlib import crc32

from unrender.page.blocks import Block, blocks
from unrender.page.terms import similarity, terms
from unrender.page.text import label_key
from unrender.page.view import View
from unrender.template.model import Clue, Value
from unrender.template.reading import cuts

K = TypeVar("K")
Ground = Literal["heading", "path", "terms"]
Acceptance = Callable[[Value, list[str], Ground], bool]

_GROUNDS: tuple[Ground, ...] = ("heading", "path", "terms")
_CLEAR_LEAD = 2
"""In the paper, the most similar block must score twice the second."""


class Assignment(NamedTuple):
    values: list[str]
    block: Block
    ground: Ground


def digest(text: str) -> str:
    """A block's stand-in in a template, which holds no page."""
    return f"{crc32(label_key(text).encode(errors='replace')) >> 4:07x}"


def values_in(block: Block, clue: Clue) -> list[str]:
    return cuts.apply(clue.cut, block.text) if clue.cut else [block.text]


class Cascade:
    def __init__(self, view: View, boilerplate: str) -> None:
        self.blocks = list(blocks(view))
        self.keys = [label_key(block.text) for block in self.blocks]
        fixed = set(boilerplate.split())
        self.pool = {number for number, block in enumerate(self.blocks) if digest(block.text) not in fixed}

    @cached_property
    def terms(self) -> list[Counter[str]]:
        return [terms(block.text) if number in self.pool else Counter() for number, block in enumerate(self.blocks)]

    def assign(self, fields: Mapping[K, Value], accepts: Acceptance = lambda *_: True) -> dict[K, Assignment]:
        """The fields that are not absent. `accepts` may turn a block down for a field."""
        waiting = {key: (field, field.clue) for key, field in fields.items() if field.clue}
        headings = {label_key(clue.heading) for _, clue in waiting.values() if clue.heading and clue.distance}
        self.pool -= {number for number, key in enumerate(self.keys) if key in headings}
        assigned = {}
        while waiting:
            # Every assignment shrinks the pool, which may make another field easy.
            for ground in _GROUNDS:
                found = ((key, self._block(ground, *waiting[key], accepts)) for key in waiting)
                if easiest := next(((key, number) for key, number in found if number is not None), None):
                    break
            if easiest is None:
                break
            key, number = easiest
            assigned[key] = Assignment(self._take(number, *waiting.pop(key)), self.blocks[number], ground)
        return assigned

    def _block(self, ground: Ground, field: Value, clue: Clue, accepts: Acceptance) -> int | None:
        """The number of the block that the field gets on this ground, if any."""

        def fits(number: int) -> bool:
            values = values_in(self.blocks[number], clue) if number in self.pool else []
            return bool(values) and accepts(field, values, ground)

        if clue.heading:  # the block at its distance, or nothing
            return next(filter(fits, self._under_heading(clue)), None) if ground == "heading" else None
        if ground == "path":
            return self._by_path(clue, fits, many=field.many)
        return self._by_terms(clue, fits) if ground == "terms" else None

    def _under_heading(self, clue: Clue) -> list[int]:
        heading = label_key(clue.heading)
        if not clue.distance:
            return [number for number, key in enumerate(self.keys) if heading in key]
        return [number + clue.distance for number, key in enumerate(self.keys) if key == heading]

    def _by_path(self, clue: Clue, fits: Callable[[int], bool], *, many: bool) -> int | None:
        """The only block at the path or, for a list, the first of the only run of them."""
        found = [number for number, block in enumerate(self.blocks) if block.path == clue.path and fits(number)]
        if not found:
            return None
        is_one_run = found[-1] - found[0] == len(found) - 1
        return found[0] if len(found) == 1 or (many and is_one_run) else None

    def _by_terms(self, clue: Clue, fits: Callable[[int], bool]) -> int | None:
        wanted = Counter(clue.terms)
        scores = {number: similarity(wanted, self.terms[number]) for number in sorted(self.pool)}
        ranked = sorted(((score, number) for number, score in scores.items() if score and fits(number)), reverse=True)
        if not ranked:
            return None
        (best, number), second = ranked[0], ranked[1][0] if ranked[1:] else 0
        return number if best >= _CLEAR_LEAD * second else None

    def _take(self, number: int, field: Value, clue: Clue) -> list[str]:
        values = values_in(first := self.blocks[number], clue)
        if clue.cut is None:  # a block that is cut may hold other fields too
            self.pool.discard(number)
            while field.many and (number := number + 1) in self.pool and self.blocks[number].path == first.path:
                values.append(self.blocks[number].text)
                self.pool.discard(number)
        return values if field.many else values[:1]
