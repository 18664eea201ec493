"""Guessing a field's values on changed pages, from what the template remembers of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any, TypeAlias

from msgspec.structs import replace
from rapidfuzz.distance import Indel

from unrender.induction.locating.examples import texts_in
from unrender.induction.locating.scopes import Sample
from unrender.induction.remembering.describe import SAMPLED_RECORDS, SAMPLES, SHORTENED
from unrender.induction.words import words_in
from unrender.page.text import fold, shape
from unrender.sampling import spread
from unrender.template.model import Field, Model, Open, Records, Value
from unrender.template.reading.fill import Path, as_entry, entry, leaves
from unrender.template.recovery.fit import names_in_locator
from unrender.template.recovery.likeness import is_usual, likeness
from unrender.values.meaning import Meaning
from unrender.values.names import words

Column: TypeAlias = list[Any]
"""A field's value on each page."""
ValuesByPage: TypeAlias = dict[int, Any]
"""A field's values on some pages, by their numbers."""

CREDIBLE = 0.6
"""The least credit of a column that is taken for a field."""
CERTAIN = 1.5
"""A column with this credit ends the search."""

_SAME_PAGE = 0.6
"""The share of a remembered record that a page must show to be that record's."""
_CLEAR_LEAD = 0.08
"""By how much a discovered column must beat the next."""
_SAME_NAME = 0.4
_SAME_WORD = 0.2
"""What it adds to a discovered column's credit to bear the field's name, or a word of its markup."""
_DISAGREEMENT = 0.3
"""What it costs a column to agree with none of the other evidence."""
_BECOME_FIXED = 0.5
"""What is left of the looks of a column that is the same on all pages, where the field's values differed."""
_FEW_PAGES = 3
"""So many may have one value by chance."""
_WEIGHT_OF_REMEMBERED = 10
"""In values that the old rules still give."""
_VALUES_SOUGHT = 200
"""Of a remembered record, on each page."""
_MANY_FIELDS = 50
_COLUMNS_OF_A_WORD = 10
"""Where a template has many fields, each is compared only with so many columns for each word of its names."""
_PAGES_TRIED = 3
_TEXTS = 40
_ROWS = 10
_HEAD = 100
_FORGOTTEN = object()
"""In place of a value that the template does not have whole."""


def column_of(field: Field, sample: Sample) -> Column:
    return [entry(field, scope.reader, scope.node) for scope in sample.scopes]


def _samples(field: Value) -> list[str]:
    return [text for sample in (field.profile.samples if field.profile else ()) for text in sample if text != SHORTENED]


def _comparable(field: Value, texts: Sequence[str]) -> list[str]:
    """A few of the texts. Where only the starts of the field's values are remembered, only their starts."""
    samples = field.profile.samples if field.profile and not field.many else ()
    length = next((len(sample[0]) for sample in samples if sample[-1:] == (SHORTENED,)), None)
    return [text[:length] for text in texts[:_TEXTS]]


def _values(field: Records) -> dict[str, Value]:
    return {name: leaf for name, leaf in field.fields.items() if isinstance(leaf, Value)}


def _remembered_value(field: Value | Records, number: int) -> Any:
    """The field's whole value on one of the first pages of learning, or `_FORGOTTEN`."""
    if isinstance(field, Records):
        rows = [_remembered_row(field, row) for row in range(SAMPLED_RECORDS)]
        return [row for row in rows if row] if number == 0 and any(rows) else _FORGOTTEN
    samples = field.profile.samples if field.profile else ()
    if number >= len(samples) or samples[number][-1:] == (SHORTENED,):
        return _FORGOTTEN
    return as_entry(field, list(samples[number]))


def _remembered_row(field: Records, number: int) -> dict[str, Any]:
    cells = {name: _remembered_value(leaf, number) for name, leaf in _values(field).items()}
    return {name: value for name, value in cells.items() if value and value is not _FORGOTTEN}


def is_respelled(field: Field) -> bool:
    """Whether some of its values are not on the pages as they are given."""
    if isinstance(field, Value):
        return any(rule.joined or (rule.cut and rule.cut.convert) for rule in field.rules)
    return any(map(is_respelled, field.fields.values()))


def remembered(model: Model, sample: Sample) -> dict[int, dict[Path, Any]]:
    """Records from learning, by the number of the page that shows most of each: a site keeps its content."""
    texts = [fold(scope.node.text) for scope in sample.scopes]
    found = {}
    for number in range(SAMPLES):
        entries = {path: _remembered_value(leaf, number) for path, leaf in leaves(model.fields)}
        record = {path: value for path, value in entries.items() if value is not _FORGOTTEN}
        as_shown: list[Any] = [record.get(path) for path, leaf in leaves(model.fields) if not is_respelled(leaf)]
        values = set(filter(None, map(fold, spread(texts_in(as_shown), _VALUES_SOUGHT))))
        shown = [{page for page, text in enumerate(texts) if value in text} for value in values]
        counts = [sum(page in pages for pages in shown) for page in range(len(texts))]
        page = counts.index(max(counts))
        # It must stand out, and by a value that is its own.
        if counts[page] >= _SAME_PAGE * len(shown) and counts.count(counts[page]) == 1 and {page} in shown:
            found[page] = record
    return found


def showing(old: Value, sample: Sample) -> Iterator[ValuesByPage]:
    """Pages that show one of the field's old values, where several pages do: a category, a colour, a place."""
    samples = list(dict.fromkeys(_samples(old)))
    if len(samples) < len(_samples(old)):
        hits = [(number, text) for text in samples for number, scope in enumerate(sample.scopes) if text in scope.text]
        yield from ({number: [text] if old.many else text} for number, text in spread(hits, _PAGES_TRIED))


def _resemblance(field: Value, texts: Sequence[str]) -> float:
    """How like the field's old values these are, scripts and all."""
    samples = _samples(field)
    shapes = [shape(sample[:_HEAD]) for sample in samples]

    def resemblance(text: str) -> float:
        same_scripts = max(Indel.normalized_similarity(shape(text[:_HEAD]), each) for each in shapes)
        return likeness(text, samples) * (1 + same_scripts) / 2

    return fmean(map(resemblance, _comparable(field, texts))) if samples and texts else 0.0


def _first_rows(column: Column) -> list[dict[str, Any]]:
    return [row for listed in column for row in listed[:_ROWS]]


def _cells(rows: list[dict[str, Any]], name: str) -> list[str]:
    return [text for row in rows for text in texts_in(row.get(name))]


def looks(old: Value | Records, column: Column) -> float:
    """From 0 to 1: how much a column is like the old field, in its values and in how often it has one."""
    given = [value for value in column if value]
    if not given:
        return 0.0
    if isinstance(old, Records):
        rows = _first_rows(given)
        sampled = {name: leaf for name, leaf in _values(old).items() if _samples(leaf)}  # a blank has no looks
        alike = fmean([_resemblance(leaf, _cells(rows, name)) for name, leaf in sampled.items()] or [1])
        fill = old.fill
    else:
        texts = texts_in(given)
        usual = fmean([is_usual(text, old.profile, strictly=False) for text in _comparable(old, texts)])
        has_become_fixed = len(given) > _FEW_PAGES and len(set(texts)) == 1 and len(set(_samples(old))) > 1
        alike = _resemblance(old, texts) * usual * (_BECOME_FIXED if has_become_fixed else 1)
        fill = old.profile.fill if old.profile else None
    change_of_fill = len(given) / len(column) - (1 if fill is None else fill)
    return alike * (1 - change_of_fill**2)


def credit(old: Value | Records, column: Column, known: ValuesByPage, recovered: Column) -> float:
    """Up to 2: a column's looks, and how well it agrees with what is remembered and with what still holds."""
    if not any(column):
        return 0.0
    evidence = [(column[number], value) for number, value in known.items()] * _WEIGHT_OF_REMEMBERED
    evidence += [pair for pair in zip(column, recovered, strict=True) if pair[1]]
    return looks(old, column) + fmean([1 if _agrees(*pair) else -_DISAGREEMENT for pair in evidence] or [0])


def _agrees(got: Any, value: Any) -> bool:
    """Of records only the first few are remembered, and not all their fields."""
    if value and isinstance(value, list) and isinstance(value[0], dict):
        rows = (got or [])[: len(value)]
        return len(rows) == len(value) and all(old.items() <= row.items() for row, old in zip(rows, value, strict=True))
    return texts_in(got) == texts_in(value)


class Discovered:
    """What discovery finds on the new pages, as candidates for the old fields."""

    def __init__(self, model: Model, old: Model, sample: Sample) -> None:
        self.model = model
        self._known = old.open.known if old.open else ()
        found = [(path[-1], leaf, column_of(leaf, sample)) for path, leaf in leaves(model.fields)]
        self._lists = [column for _, leaf, column in found if isinstance(leaf, Records)]
        self._values = [(name, column) for name, leaf, column in found if isinstance(leaf, Value)]
        self._has_many_fields = len(list(leaves(old.fields))) > _MANY_FIELDS
        self._named_by: dict[str, list[int]] = defaultdict(list)
        for number, (name, _) in enumerate(self._values):
            for word in set(words(name)):
                self._named_by[word].append(number)

    def open_rule(self) -> Open | None:
        """The new pages' open rule, which leaves alone the names that the old one did."""
        return self.model.open and replace(self.model.open, known=self._known)

    def like(self, name: str, old: Value | Records) -> list[Column]:
        """The column that clearly looks the most like the field, or goes by its name, if one does."""
        if isinstance(old, Records):
            renamed = [_renamed(old, column) for column in self._lists]
            rated = [(looks(old, column), column) for column in renamed]
        else:
            rated = list(self._rated(old, _OldNames(name, old)))
        rated.sort(key=lambda pair: -pair[0])
        rival = next((score for score, column in rated if column != rated[0][1]), 0.0)
        return [rated[0][1]] if rated and rated[0][0] > rival + _CLEAR_LEAD else []

    def _rated(self, old: Value, names: "_OldNames") -> Iterator[tuple[float, Column]]:
        numbers: Iterable[int] = range(len(self._values))
        if self._has_many_fields:
            numbers = sorted({number for word in names.words for number in self._named_by[word][:_COLUMNS_OF_A_WORD]})
        for new_name, found in (self._values[number] for number in numbers):
            column = [texts if old.many else ", ".join(texts) for texts in map(texts_in, found)]
            yield looks(old, column) + names.credit(new_name), column


class _OldNames:
    """What a field went by: its name, its label, and the words of its markup."""

    def __init__(self, name: str, old: Value) -> None:
        locator = old.rules[0].find if old.rules else ()
        labels = [name, *(step.wording for step in locator), old.clue.heading if old.clue else ""]
        self._meaning = Meaning(list(filter(None, labels)))
        self._markup = {word for each in names_in_locator(locator) for word in words_in(each) if len(word) > 2}
        if any("h1" in step.css for step in locator):
            self._markup.add("title")
        self.words = self._markup.union(*map(words, labels))

    def credit(self, new_name: str) -> float:
        """What it is worth that a discovered column bears one of them."""
        has_word = any(word in new_name.lower() for word in self._markup)
        return max(_SAME_NAME * self._meaning.likeness(new_name).score, _SAME_WORD * has_word)


def _renamed(old: Records, column: Column) -> Column:
    """Discovered records, with each old field's name on the cell that is most like it."""
    rows = _first_rows(column)
    cells = {name: _cells(rows, name) for name in (rows[0] if rows else ())}
    inner = _values(old)
    names = {name: _OldNames(name, leaf) for name, leaf in inner.items()}

    def score(name: str, cell: str) -> float:
        has_old_value = not set(cells[cell]).isdisjoint(_samples(inner[name]))
        return _resemblance(inner[name], cells[cell]) + names[name].credit(cell) + _SAME_WORD * has_old_value

    scores = {(name, cell): score(name, cell) for name in inner for cell in cells}
    chosen: dict[str, str] = {}
    for name, cell in sorted(scores, key=lambda pair: -scores[pair]):
        if scores[name, cell] > CREDIBLE and name not in chosen and cell not in chosen.values():
            chosen[name] = cell
    return [[{name: row.get(chosen.get(name, "")) for name in inner} for row in value if chosen] for value in column]
