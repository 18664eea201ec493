"""Telling records from what stands among them: header rows, advertisements, the text around a list."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from msgspec.structs import replace

from unrender.learning.examples import Example, texts_in
from unrender.learning.narrowing import narrowed, traits
from unrender.learning.repeats import Repeat
from unrender.learning.scopes import Scope, spread
from unrender.page.text import collapse, fold, text_of
from unrender.template.fill import fill
from unrender.template.likeness import worth
from unrender.template.model import Field, Record, Units

JUDGED = 40
_MAX_SKIP = 200
_ADVERTISING = {"ad", "ads", "advert", "advertisement", "sponsored", "sponsor", "promo", "promoted", "pr", "banner"}


@dataclass
class Verdict:
    """How one unit looks beside the taught ones."""

    record: Record
    filled: frozenset[str]
    worth: float
    strange: set[str]
    """What its markup has and no taught unit's."""


class Judge:
    def __init__(self, repeat: Repeat, taught: Sequence[tuple[Scope, Example]], fields: dict[str, Field]) -> None:
        self.repeat = repeat
        self.taught = {unit for unit, _ in taught}
        self.fields = fields
        self.samples = {name: [text for _, row in taught for text in texts_in(row.get(name))[:5]] for name in fields}
        self.usual = {trait for unit, _ in taught for trait in traits(unit.node)}
        self._verdicts: dict[Scope, Verdict] = {}
        self.fullest = max(len(self.verdict(unit).filled) for unit in self.taught)

    def verdict(self, unit: Scope) -> Verdict:
        if unit not in self._verdicts:
            record = fill(self.fields, unit.reader, unit.node)
            firsts = {name: texts[0] for name, value in record.items() if (texts := texts_in(value))}
            worths = [worth(text, self.samples[name]) for name, text in firsts.items() if self.samples[name]]
            self._verdicts[unit] = Verdict(
                record, frozenset(firsts), mean(worths or [0]), traits(unit.node) - self.usual
            )
        return self._verdicts[unit]

    def is_sparse(self, unit: Scope) -> bool:
        return 2 * len(self.verdict(unit).filled) <= self.fullest

    def is_record(self, unit: Scope) -> bool:
        verdict = self.verdict(unit)
        unlike = verdict.worth < 0 or (self.is_sparse(unit) and not self.repeat.resembles(unit))
        words = {word for trait in verdict.strange if "." in trait for word in re.findall("[a-z]+", trait.lower())}
        return unit in self.taught or (
            bool(verdict.filled) and not (verdict.strange and unlike) and words.isdisjoint(_ADVERTISING)
        )

    def without_strays(self, units: Units, pages: Sequence[list[Scope]]) -> tuple[Units, int]:
        """`units` less what is no record, and the fewest fields of a record. `pages` has the example's units first."""
        judged = [unit for found in pages for unit in dict.fromkeys([*found[:15], *spread(found, JUDGED), *found[-3:]])]
        judged = [unit for unit in judged if self.verdict(unit).filled]
        recurring = Counter(text for found in pages for text in {unit.node.text for unit in found[:3] + found[-3:]})
        fixed = {unit for unit in judged if 2 * recurring[unit.node.text] > max(len(pages), 2)} - self.taught
        leading = [unit for unit in pages[0][: pages[0].index(self.repeat.taught[0])] if self.verdict(unit).filled]
        alone = len(pages) == len(leading) == 1
        headers = [u for u in leading if u in fixed or self._names_fields(u) or (alone and self.verdict(u).worth < 0.9)]
        # What leads the example's list and lacks cells leads the other pages' lists too, in other words.
        lacking = {self.verdict(unit).filled for unit in leading if len(self.verdict(unit).filled) < self.fullest}
        heads = {
            unit for found in pages for unit in found[: 2 * len(leading) + 2] if self.verdict(unit).filled in lacking
        }
        odd = heads | {unit for unit in fixed if self.verdict(unit).strange or self.is_sparse(unit)}
        strays = [unit for unit in judged if unit in headers or not self.is_record(unit) or unit in odd - self.taught]
        good = [unit for unit in judged if unit not in strays]
        if not units.part:
            for stray in strays:
                if stray.node in stray.outer.find(units.find):
                    narrower = narrowed(units.find, [unit.node for unit in good], [stray.node], only_exclude=True)
                    units = replace(units, find=next(narrower, units.find))
            strays = [stray for stray in strays if stray.node in stray.outer.find(units.find)]
        known = [collapse(text_of(stray.node)) for stray in strays if stray in fixed or stray in headers]
        fewest = min((len(self.verdict(unit).filled) for unit in good), default=1)
        below = [
            count for stray in strays if stray not in fixed and (count := len(self.verdict(stray).filled)) < fewest
        ]
        if units.part in ("lines", "paragraphs"):  # any line around the list comes along
            below.append(min(fewest - 1, (self.fullest - 1) // 2))
        skip = tuple(dict.fromkeys(text for text in known if 0 < len(text) <= _MAX_SKIP))
        return replace(units, skip=skip), max(below, default=0) + 1

    def _names_fields(self, unit: Scope) -> bool:
        record = self.verdict(unit).record
        return any(fold(name) == fold(value) for name, value in record.items() if isinstance(value, str))
