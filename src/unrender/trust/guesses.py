"""Guessing a field's values on changed pages, from what the template remembers of them."""

import re
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Any, TypeAlias

from msgspec.structs import replace
from rapidfuzz.distance import Indel

from unrender.learning.examples import texts_in
from unrender.learning.scopes import Series
from unrender.learning.wanted import names_field
from unrender.page.text import fold, shape
from unrender.template.fill import Path, entry, leaves
from unrender.template.likeness import is_usual, likeness
from unrender.template.model import Model, Open, Records, Value

Column: TypeAlias = list[Any]
"""A field's value on each page."""

_TRIED = 3


def _samples(field: Value) -> list[str]:
    return [text for sample in (field.profile.samples if field.profile else ()) for text in sample if text != "…"]


def _sample(field: Value | Records, number: int) -> Any:
    """The field's whole value on one of the first pages of learning, if the template has it."""
    if isinstance(field, Records):
        inner = {name: leaf for name, leaf in field.fields.items() if isinstance(leaf, Value)}
        rows = [{name: _sample(leaf, row) for name, leaf in inner.items()} for row in range(3 * (number == 0))]
        return [{name: value for name, value in row.items() if value} for row in rows if any(row.values())]
    sample = field.profile.samples[number : number + 1] if field.profile else ()
    if not sample or not sample[0] or sample[0][-1] == "…":
        return None
    return list(sample[0]) if field.many else sample[0][0]


def remembered(model: Model, series: Series) -> dict[int, dict[Path, Any]]:
    """Records from learning, by the number of the page that shows most of each: a site keeps its content."""
    texts = [fold(scope.node.text) for scope in series.scopes]
    found = {}
    for number in range(5):
        record = {path: value for path, leaf in leaves(model.fields) if (value := _sample(leaf, number))}
        shown = [
            {n for n, text in enumerate(texts) if fold(value) in text} for value in set(texts_in(list(record.values())))
        ]
        counts = [sum(n in pages for pages in shown) for n in range(len(texts))]
        page = max(range(len(texts)), key=counts.__getitem__)
        # It must stand out, and by a value that is its own.
        if counts[page] >= 0.6 * len(shown) and counts.count(counts[page]) == 1 and {page} in shown:
            found[page] = record
    return found


def _resemblance(field: Value, texts: Sequence[str]) -> float:
    """How like the field's old values these are, scripts and all."""
    samples = _samples(field)
    shapes = [shape(sample[:100]) for sample in samples]
    if not (samples and texts):
        return 0.0
    return mean(
        likeness(text, samples) * (0.5 + 0.5 * max(Indel.normalized_similarity(shape(text[:100]), s) for s in shapes))
        for text in texts[:40]
    )


def credit(old: Value | Records, column: Column, known: dict[int, Any], recovered: Column) -> float:
    """From 0 to 2: how well a column agrees with other evidence, and how much it looks like the old field."""
    given = [value for value in column if value]
    if not given:
        return 0.0
    if isinstance(old, Records):
        rows = [row for value in given for row in value[:10]]
        inner = [(name, leaf) for name, leaf in old.fields.items() if isinstance(leaf, Value)]
        looks = mean([_resemblance(leaf, texts_in([row.get(name) for row in rows])) for name, leaf in inner] or [1])
        fill = old.fill
    else:
        texts = texts_in(given)
        looks = _resemblance(old, texts) * mean(is_usual(text, old.profile, strictly=False) for text in texts[:40])
        looks *= 0.5 if len(set(texts)) == 1 < min(len(given) - 2, len(set(_samples(old)))) else 1
        fill = old.profile.fill if old.profile else None
    looks *= 1 - 0.8 * abs(len(given) / len(column) - (1 if fill is None else fill))
    evidence = [(column[n], value) for n, value in known.items()] * 10
    evidence += [pair for pair in zip(column, recovered, strict=True) if pair[1]]
    agreed = [_begins(got, value) for got, value in evidence]
    return looks + (1.3 * mean(agreed) - 0.3 if agreed else 0)


def _begins(got: Any, value: Any) -> bool:
    if isinstance(value, list) and isinstance(value[0], dict):
        rows = (got or [])[: len(value)]
        return len(rows) == len(value) and all(
            row.get(k) == v for row, old in zip(rows, value, strict=True) for k, v in old.items()
        )
    return texts_in(got) == texts_in(value)


class Discovered:
    """What discovery finds on the new pages, as candidates for the old fields."""

    def __init__(self, model: Model, series: Series) -> None:
        self.model = model
        self.series = series
        self.columns = [
            (path[-1], leaf, [entry(leaf, scope.reader, scope.node) for scope in series.scopes])
            for path, leaf in leaves(model.fields)
        ]

    def open_for(self, old: Model) -> Open | None:
        """The new pages' open rule, which leaves alone the names that the old one did."""
        return self.model.open and replace(self.model.open, known=old.open.known if old.open else ())

    def like(self, name: str, old: Value | Records) -> list[Column]:
        """The columns that clearly look the most like the field, or go by its name."""
        rated = []
        for new_name, new, column in self.columns:
            if isinstance(old, Records) and isinstance(new, Records):
                renamed = _renamed(old, column)
                rated.append((credit(old, renamed, {}, [None] * len(column)), renamed))
            elif isinstance(old, Value) and isinstance(new, Value):
                column = [texts if old.many else ", ".join(texts) for texts in map(texts_in, column)]
                rated.append((credit(old, column, {}, [None] * len(column)) + _named(name, old, new_name), column))
        rated.sort(key=lambda pair: -pair[0])
        rival = next((score for score, column in rated if column != rated[0][1]), 0.0)
        return [rated[0][1]] if rated and rated[0][0] > rival + 0.08 else []

    def showing(self, old: Value) -> Iterator[dict[int, Any]]:
        """Pages that show one of the field's old values, where several pages do: a category, a colour, a place."""
        samples = list(dict.fromkeys(_samples(old)))
        if len(samples) < len(_samples(old)):
            texts = [scope.node.text for scope in self.series.scopes]
            hits = [(n, sample) for sample in samples for n, text in enumerate(texts) if sample in text]
            yield from ({n: [sample] if old.many else sample} for n, sample in hits[:: max(1, len(hits) // _TRIED)])


def _named(name: str, old: Value, new_name: str) -> float:
    """What it is worth that a discovered name is the field's, its old label, or a word of its old markup."""
    steps = [step for rule in old.rules[:1] for step in rule.find]
    labels = [name, *(step.label or step.opening for step in steps), old.clue.heading if old.clue else ""]
    if any(names_field(new_name, label) or names_field(label, new_name) for label in filter(None, labels)):
        return 0.4
    words = {word for step in steps for word in re.findall(r"[a-z]{3,}|h1", step.css.lower())} - {"div", "span"}
    words |= {"title"} if "h1" in words else set()
    return 0.2 * any(word in new_name.lower() for word in words)


def _renamed(old: Records, column: Column) -> Column:
    """Discovered records, with each old field's name on the cell that is most like it."""
    rows = [row for value in column for row in value[:10]]
    cells = {name: texts_in([row.get(name) for row in rows]) for row in rows[:1] for name in row}
    inner = {name: leaf for name, leaf in old.fields.items() if isinstance(leaf, Value)}
    pairs = [
        (_resemblance(leaf, texts) + _named(name, leaf, cell) + 0.2 * bool({*texts} & {*_samples(leaf)}), name, cell)
        for name, leaf in inner.items()
        for cell, texts in cells.items()
    ]
    chosen: dict[str, str] = {}
    for score, name, cell in sorted(pairs, key=lambda pair: -pair[0]):
        if score > 0.6 and name not in chosen and cell not in chosen.values():
            chosen[name] = cell
    return [
        [{name: row.get(chosen.get(name, "")) for name in inner} for row in value] * bool(chosen) for value in column
    ]
