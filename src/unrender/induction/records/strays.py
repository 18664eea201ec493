"""Leaving out what stands among the records: header rows, advertisements, the text around a list."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from unrender.induction.features.units import UnitCandidate
from unrender.induction.fields.narrowing import can_narrow, plainness, traits, with_condition
from unrender.page.text import collapse, text_of
from unrender.template.model import Field, Units
from unrender.template.reading.fill import fill, filled

_LONGEST_SKIP = 200
_MOST_CHANGES = 8
_DIGITS = 2
"""Gains that agree to so many decimals are equal."""


class _Judged(NamedTuple):
    loss: float
    """What it costs to keep the unit: 1 for a sure stray, -1 for a sure record, far less for a taught one."""
    filled: int
    text: str
    """Empty unless other pages may be expected to have it too."""
    traits: set[str]


def without_strays(rule: Units, fields: dict[str, Field], judged: Sequence[UnitCandidate]) -> tuple[Units, int]:
    """The rule less what is no record, and the fewest fields of a record. `judged` are some of its units."""
    kept = _as_judged(rule, fields, judged)
    least = 1
    if rule.part in ("lines", "paragraphs") and (counts := [unit.filled for unit in kept if unit.loss < 0]):
        least = min(min(counts), (max(counts) + 1) // 2)  # any line around the list comes along
    for _ in range(_MOST_CHANGES):
        kept = [unit for unit in kept if unit.filled >= least]
        gains = _gains(kept)
        best = max(gains, key=lambda change: round(gains[change], _DIGITS), default=None)
        if best is None or gains[best] <= 0:
            break
        match best:
            case "has", str(trait):
                rule = replace(rule, find=with_condition(rule.find, f":not({trait})"))
                kept = [unit for unit in kept if trait not in unit.traits]
            case "lacks", str(trait):
                rule = replace(rule, find=with_condition(rule.find, trait))
                kept = [unit for unit in kept if trait in unit.traits]
            case "reads", str(text):
                rule = replace(rule, skip=(*rule.skip, text))
                kept = [unit for unit in kept if unit.text != text]
            case _, int(count):
                least = count
    return rule, least


def _as_judged(rule: Units, fields: dict[str, Field], judged: Sequence[UnitCandidate]) -> list[_Judged]:
    """The units as the changes see them."""
    texts = [collapse(text_of(each.unit.node)) for each in judged]
    times = Counter(texts)
    has_traits = not rule.part and can_narrow(rule.find)
    found = []
    for each, text in zip(judged, texts, strict=True):
        unit, features = each.unit, each.features
        recurs = (times[text] > 1 or features["before_taught"]) and len(text) <= _LONGEST_SKIP
        loss = -len(judged) if each.probability == 1 else 1 - 2 * (each.probability or 0)
        count = filled(fill(fields, unit.reader, unit.node))
        found.append(_Judged(loss, count, text if recurs else "", traits(unit.view.root) if has_traits else set()))
    return found


def _gains(units: Sequence[_Judged]) -> dict[tuple[str, str | int], float]:
    """What each change would save. Of equally good ones, the first is the likeliest to hold on other pages."""
    if all(unit.loss <= 0 for unit in units):
        return {}
    having: dict[str, float] = defaultdict(float)
    reading: dict[str, float] = defaultdict(float)
    for unit in units:
        for trait in unit.traits:
            having[trait] += unit.loss
        reading[unit.text] += unit.loss
    total = sum(unit.loss for unit in units)
    ordered = sorted(having, key=plainness)
    counts = sorted({unit.filled + 1 for unit in units})[:-1]
    return {
        **{("has", trait): having[trait] for trait in ordered},
        **{("reads", text): loss for text, loss in reading.items() if text},
        **{("fills under", count): sum(unit.loss for unit in units if unit.filled < count) for count in counts},
        **{("lacks", trait): total - having[trait] for trait in ordered},
    }
