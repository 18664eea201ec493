"""Whether pages still give what the template gave at learning, and how right it is against known records."""

import math
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from unrender.errors import DataWarning, ExampleError, PageError
from unrender.induction.locating.examples import texts_in
from unrender.page import Page
from unrender.template.extract import extract
from unrender.template.model import Model, Profile, Records, Value
from unrender.template.recovery.likeness import silhouette
from unrender.trust.explain import all_fields
from unrender.trust.truth import Difference, Truth

_MISFITS = 0.05
"""A greater share of pages that do not fit is drift."""
_LEAST_FALL = 0.1
"""A fill rate must fall by more than this, and by more than chance explains."""
_PLAIN_FALL = 0.5
"""For a field that every page had, such a fall is drift however few the pages."""
_UNUSUAL = 0.3
"""A greater share of values with a new shape may be drift."""
_STANDARD_ERRORS = 3.3
"""Strict, as many fields are tested, and a discovered one may be there only because its sample had it so often."""
_NAMED = 20
"""How many misfits, differences and unmatched records are named."""


@dataclass
class FieldReport:
    name: str
    learned_fill: float | None
    slots: int = 0
    filled: int = 0
    unusual: int = 0
    """Values whose shape is not as at learning."""
    drift: str = ""
    """What has changed, if anything."""
    truth: Counter[str] = field(default_factory=Counter)
    """Against known records: values `right`, `given` and `wanted`; `slots`, and those `exact`."""

    @property
    def fill(self) -> float:
        return self.filled / self.slots if self.slots else 0.0

    @property
    def precision(self) -> float | None:
        return self.truth["right"] / self.truth["given"] if self.truth["given"] else None

    @property
    def recall(self) -> float | None:
        return self.truth["right"] / self.truth["wanted"] if self.truth["wanted"] else None


@dataclass
class Report:
    fields: dict[str, FieldReport]
    pages: int = 0
    misfits: int = 0
    misfit_names: list[str] = field(default_factory=list)
    """The first few."""
    scored: int = 0
    """Pages that have a known record."""
    unmatched: list[str] = field(default_factory=list)
    """The `_page` of each known record that matches no page."""
    differences: list[Difference] = field(default_factory=list)
    """The first few slots that differ from the known records."""

    @property
    def drifted(self) -> bool:
        return self.misfits > _MISFITS * self.pages or any(report.drift for report in self.fields.values())

    @property
    def accuracy(self) -> float | None:
        """Kurabayashi's conversion accuracy: the share of slots that are exactly right, a rightly blank one too."""
        total = sum((report.truth for report in self.fields.values()), Counter[str]())
        return total["exact"] / total["slots"] if total["slots"] else None


def _slots(record: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, list[str]]]:
    """Each field's texts, once for every record that has the field."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _slots(value, f"{above}{name}.")
            continue
        yield above + name, texts_in(value)
        for item in value if isinstance(value, list) else ():
            if isinstance(item, dict):
                yield from _slots(item, f"{above}{name}[].")


def check(model: Model, pages: Iterable[Page], truth: Iterable[Mapping[str, Any]] | None) -> Report:
    fields = dict(all_fields(model.fields))
    report = Report({name: FieldReport(name, _learned_fill(leaf)) for name, leaf in fields.items()})
    known = Truth(fields, truth or ())
    for page in pages:
        record, fits = extract(model, page)
        report.pages += 1
        if not fits:
            report.misfits += 1
            if report.misfits <= _NAMED:
                report.misfit_names.append(page.name)
        _count_fills(record, fields, report)
        known.offer(page.name, record)
    if not report.pages:
        raise PageError("no page could be read, so nothing was checked")
    if truth is not None:
        _score(known, report)
    for tally in report.fields.values():
        tally.drift = _drift(tally, model.fit.pages)
    return report


def _count_fills(record: Mapping[str, Any], fields: Mapping[str, Value | Records], report: Report) -> None:
    for name, texts in _slots(record):
        if (leaf := fields.get(name)) is not None:
            tally = report.fields[name]
            tally.slots += 1
            tally.filled += bool(texts)
            if texts and isinstance(leaf, Value):
                tally.unusual += not _is_familiar(texts[0], leaf.profile)


def _score(known: Truth, report: Report) -> None:
    scored = set()
    for page, name, counts, differences in known.compare():
        scored.add(page)
        report.fields[name].truth.update(counts)
        report.differences += differences[: _NAMED - len(report.differences)]
    report.scored = len(scored)
    if report.accuracy is None:
        raise ExampleError('no true record is about these pages and fields: each needs a "_page" that names its page')
    report.unmatched = known.unmatched()
    if report.unmatched:
        names = ", ".join(name or "one without a _page" for name in report.unmatched[:_NAMED])
        more = f" and {len(report.unmatched) - _NAMED:,} more" if report.unmatched[_NAMED:] else ""
        message = f"not scored, as no single page matches these true records: {names}{more}"
        warnings.warn(message, DataWarning, stacklevel=4)


def _learned_fill(leaf: Value | Records) -> float | None:
    if isinstance(leaf, Records):
        return leaf.fill
    return leaf.profile.fill if leaf.profile else None


def _is_familiar(text: str, profile: Profile | None) -> bool:
    """Values that kept bringing new shapes at learning, as titles do, may have any."""
    return not (profile and profile.shapes) or silhouette(text) in profile.shapes


def _beyond_chance(then: float, of_then: float, now: float, of_now: int) -> bool:
    """Whether chance would hardly part two shares so far, in samples of these sizes."""
    pooled = (then * of_then + now * of_now) / (of_then + of_now)
    return abs(then - now) > _STANDARD_ERRORS * math.sqrt(pooled * (1 - pooled) * (1 / of_then + 1 / of_now))


def _drift(tally: FieldReport, learned_on: int) -> str:
    if tally.learned_fill is not None and tally.slots:
        fall = tally.learned_fill - tally.fill
        clear = fall > _LEAST_FALL and _beyond_chance(tally.learned_fill, learned_on, tally.fill, tally.slots)
        if clear or (tally.learned_fill == 1 and fall >= _PLAIN_FALL):
            return f"filled on {tally.fill:.0%}, against {tally.learned_fill:.0%} at learning"
    if tally.unusual > max(1, _UNUSUAL * tally.filled):
        # A field that few pages showed at learning has shown few of its shapes.
        seen = max(1, (tally.learned_fill or 0) * learned_on)
        if tally.unusual == tally.filled or _beyond_chance(0, seen, tally.unusual / tally.filled, tally.filled):
            return f"{tally.unusual} of {tally.filled} values are unlike those at learning"
    return ""
