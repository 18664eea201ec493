"""Discovery's candidates on one site, each with how right the site's labels say that it is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from math import sqrt
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from training.fitting import Samples
from training.generator import is_made_up
from training.sites import referee
from unrender.induction.features.neighbours import Neighbours
from unrender.induction.features.reaches import reach_features
from unrender.induction.judge import Features
from unrender.induction.untaught.excerpts import Excerpt
from unrender.induction.untaught.label_judging import DescribedLabels, describe_labels
from unrender.induction.untaught.labels import LabelCandidate
from unrender.induction.untaught.reaches import Reach, propose_reaches
from unrender.layout import AlignedPage
from unrender.layout.repeats import Repeat, RepeatUnit
from unrender.page import Page
from unrender.tasks.discover.column_candidates import describe_columns
from unrender.tasks.discover.fact_candidates import describe_facts
from unrender.tasks.discover.lists import describe_repeats
from unrender.tasks.discover.records import SampledRecords
from unrender.tasks.discover.study import study_of
from unrender.template.reading.reader import Reader

Row = tuple[Features, float, float]
"""A candidate's features, how right it is from 0 to 1, and its weight."""

_TITLES = ("title", "name", "model", "race_name")
_BODIES = ("body", "paragraphs", "description", "abstract", "plot")
_HELD_BY_LIST = 0.3
"""A repeat can be right only if its units hold more than this share of the true cells."""
_NEAR_TO_TRUTH = 0.7
"""Likewise for how like the true text a title or a body is."""
_SHARPNESS = {"list": 4, "column": 3, "fact": 2, "title": 16, "body": 16}
"""For each judge, the power to which a partly right candidate's mark is raised, so that it falls behind a right one."""
_RARE_LABELS = 0.7
"""A label weighs its share of the pages to this power, so that rare ones count for more than that share."""
_LARGE_REPEATS = 3
"""On a detail page, a repeat weighs as no main list by its size to this power."""
_CHECKED_RECORDS = 10
_CELL_START = 20
_LIST_AS_TEXT = 0.3
"""How right it is to give a list's items as one text, or one text as a list."""
_UNLABELLED = 0.25
"""The weight of a candidate that the labels pass over without saying that it is wrong."""


def letters(value: Any) -> str:
    return _letters(*value) if isinstance(value, list) else _letters(value)


@lru_cache(maxsize=2**14)
def _letters(*texts: str | None) -> str:
    score = referee()
    return score.letters([score.key(text) for text in texts])


class Labelled(NamedTuple):
    samples: dict[str, Samples]
    """By judge."""
    neighbours: list[Neighbours]
    """Of the label candidates."""
    reachable: tuple[float, float]
    """How many of the true pairs, or of the pages' true lists, some candidate gives; and how many there are."""


class Labeller:
    def __init__(self, site: Any, names: list[str]) -> None:
        """`names` are those of the pages to study."""
        self.site = site
        self.is_list = site.about["kind"] == "list"
        self.is_made_up = is_made_up(site.name)
        self.study = study_of([Reader(Page(site.pages[name])) for name in names])
        pages = dict(zip(names, self.study.pages, strict=True))
        self.truth = _by_page(site.truth, pages)
        self.pairs = _by_page(site.pairs, pages)
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.groups: dict[str, list[int]] = {}
        self.reachable = 0.0, 0.0

    def _add_rivals(self, judge: str, features: Sequence[Features], marks: Sequence[float], weight: float) -> None:
        if features:
            groups = self.groups.setdefault(judge, [])
            groups += [groups[-1] + 1 if groups else 0] * len(features)
            self.rows[judge] += [(own, mark, weight) for own, mark in zip(features, marks, strict=True)]

    def labelled(self, *, only_pairs: bool = False) -> Labelled:
        labels = describe_labels(self.study.layout, self.study.places)
        if self.pairs:
            self._pairs(labels)
        if self.truth and not only_pairs:
            best = self._lists()
            if self.is_list and best:
                self._columns(best)
                self._no_pairs_in(best, labels)
            elif not self.is_list:
                self._facts(labels.candidates)
        return Labelled({judge: self._samples(judge) for judge in self.rows}, labels.neighbours, self.reachable)

    def labelled_columns(self) -> Labelled:
        if repeat := self._lists():
            self._columns(repeat)
        return Labelled({"column": self._samples("column")}, [], self.reachable)

    def labelled_lists(self) -> Labelled:
        self._lists()
        return Labelled({"list": self._samples("list")}, [], self.reachable)

    def _samples(self, judge: str) -> Samples:
        samples = Samples.of(self.site.name, self.rows[judge])
        if judge in self.groups:
            samples.groups = np.array(self.groups[judge])
        return samples

    def _pairs(self, labels: DescribedLabels) -> None:
        key = referee().key
        wanted: dict[AlignedPage, dict[str, list[str]]] = {page: defaultdict(list) for page in self.pairs}
        for page, row in self.pairs.items():
            for name, value in row["pairs"]:
                if key(value):
                    wanted[page][key(name)].append(value)
        true_names = {name for pairs in wanted.values() for name in pairs}
        neutral = [key(name) for name in self.site.about["neutral"]]
        rightness: dict[LabelCandidate, float] = {}
        for label in labels.candidates:
            if key(label.name) in true_names and (reaches := propose_reaches(label, self.study.readers)):
                marks = [self._mark(reach, key(label.name), wanted) for reach in reaches]
                rightness[label] = max(marks)
                if max(marks):
                    are_best = [mark == max(marks) for mark in marks]
                    self._add_rivals("reach", reach_features(label, reaches), are_best, sqrt(len(label.pages)))
        found = {key(label.name) for label, mark in rightness.items() if mark}
        for label, features in zip(labels.candidates, labels.features, strict=True):
            name = key(label.name)
            is_right = rightness.get(label, 0) > 0
            is_undecided = name in true_names - found or any(fnmatchcase(name, pattern) for pattern in neutral)
            weight = len(label.pages) / len(self.study.pages)
            self.rows["label"].append((features, is_right, weight**_RARE_LABELS if is_right or not is_undecided else 0))
        best: dict[tuple[AlignedPage, str], float] = defaultdict(float)
        for label, mark in rightness.items():
            for page in label.pages:
                best[page, key(label.name)] = max(best[page, key(label.name)], mark)
        slots = [(page, name) for page, pairs in wanted.items() for name in pairs]
        self.reachable = sum(best[slot] for slot in slots), len(slots)

    def _mark(self, reach: Reach, name: str, wanted: dict[AlignedPage, dict[str, list[str]]]) -> float:
        """The share of the pages with the pair on which the reach gives its value."""
        marks = []
        for occurrence, text in zip(reach.occurrences, reach.texts, strict=True):
            if values := wanted.get(occurrence.page, {}).get(name):
                is_repeated = len(values) > 1 and self.is_made_up
                marks.append(letters(text) in map(letters, [values, *(values if is_repeated else ())]))
        return fmean(marks or [0])

    def _true_lists(self, row: dict[str, Any]) -> Iterator[list[dict[str, Any]]]:
        yield row.get("records") or row.get("side_records") or []
        if "fields" in row and not self.is_made_up:
            for name in self.site.about["lists"]:
                yield [{"": item} for item in row["fields"].get(name, [])]

    def _lists(self) -> Repeat | None:
        """The best repeat, if it is right."""
        repeats, features = describe_repeats(self.study)
        pages = [page for page in self.truth if any(page in repeat.units for repeat in repeats)]
        marks = [
            [
                max(_holds(page, repeat.units.get(page, []), records) for records in self._true_lists(self.truth[page]))
                for page in pages
            ]
            for repeat in repeats
        ]
        means = [fmean(each or [0]) for each in marks]
        best = max(means, default=0)
        rightness = [(mean / best) ** _SHARPNESS["list"] if best > _HELD_BY_LIST else 0 for mean in means]
        if self.is_list:
            self.rows["main_list"] += [(own, 1, right) for own, right in zip(features, rightness, strict=True)]
        else:
            sizes = [own["of_largest"] ** _LARGE_REPEATS for own in features]
            self.rows["main_list"] += [
                (own, 0, size / (sum(sizes) or 1) + right / (sum(rightness) or 1))
                for own, size, right in zip(features, sizes, rightness, strict=True)
            ]
        if self.is_list or self.is_made_up:
            self._add_rivals("list", features, rightness, 1)
        else:  # a real detail page's tables are not labelled
            plain = [own for own, right in zip(features, rightness, strict=True) if not (right or _is_table(own))]
            self._add_rivals("list", plain, [0] * len(plain), _UNLABELLED)
        if self.is_list:
            self.reachable = (sum(map(bool, marks[means.index(best)])) if best else 0), len(pages) or 1
        return repeats[means.index(best)] if best > _HELD_BY_LIST else None

    def _no_pairs_in(self, repeat: Repeat, labels: DescribedLabels) -> None:
        """What stands in a record is no pair of the page."""
        for label, features in zip(labels.candidates, labels.features, strict=True):
            first = label.first
            is_inside = any(unit.start <= first.start < unit.end for unit in repeat.units.get(first.page, ()))
            is_known = is_inside or self.is_made_up
            weight = _UNLABELLED * len(label.pages) / len(self.study.pages)
            self.rows["label"].append((features, 0, weight if is_known else 0))

    def _columns(self, repeat: Repeat) -> None:
        records = SampledRecords(self.study, repeat)
        for cells in records.cells():
            true = {}
            for page, unit in zip(cells.study.pages, cells.units, strict=True):
                rows = self.truth.get(unit.page, {}).get("records", [])
                if len(rows) == len(repeat.units[unit.page]) and unit.number < len(rows):
                    true[page] = rows[unit.number]
            if not true:
                continue
            columns = {
                name: {page: letters(row.get(name)) for page, row in true.items()} for name in _names_in(true.values())
            }
            lists = {name for row in true.values() for name, cell in row.items() if isinstance(cell, list)}
            described = describe_columns(cells.study)
            for excerpt, features in zip(described.held, described.features, strict=True):
                loosely, overlaps = _agreement(excerpt, list(columns.values()))
                fitting = [column for name, column in columns.items() if excerpt.many == (name in lists)]
                exactly, _ = _agreement(excerpt, fitting)
                rightness = max(exactly ** _SHARPNESS["column"], _LIST_AS_TEXT * loosely ** _SHARPNESS["column"])
                is_known = overlaps or self.is_made_up
                self.rows["column"].append((features, rightness, 1 if is_known else _UNLABELLED))

    def _facts(self, labels: list[LabelCandidate]) -> None:
        excerpts, features = describe_facts(self.study, labels)
        pages = {page for excerpt in excerpts for page in excerpt.texts} & self.truth.keys()
        fields = {
            name: {
                page: letters(values if name in self.site.about["lists"] else values[:1])
                for page in pages
                if (values := self.truth[page]["fields"].get(name))
            }
            for name in _names_in(row["fields"] for row in self.truth.values())
        }
        fields = {name: column for name, column in fields.items() if column}
        for excerpt, own in zip(excerpts, features, strict=True):
            agreement, overlaps = _agreement(excerpt, list(fields.values()))
            self.rows["fact"].append((own, agreement ** _SHARPNESS["fact"], 1 if overlaps else _UNLABELLED))
        for judge, names in ("title", _TITLES), ("body", _BODIES):
            column = next((fields[name] for name in names if name in fields), None)
            marks = [_nearness(excerpt, column) if column else 0 for excerpt in excerpts]
            if max(marks, default=0) > _NEAR_TO_TRUTH:
                self._add_rivals(judge, features, [(mark / max(marks)) ** _SHARPNESS[judge] for mark in marks], 1)
            elif not column and self.is_made_up:
                self._add_rivals(judge, features, marks, 1)


def _by_page(rows: list[dict[str, Any]], pages: dict[str, AlignedPage]) -> dict[AlignedPage, dict[str, Any]]:
    by_name = {row["page"]: row for row in rows}
    return {page: by_name[name] for name, page in pages.items() if name in by_name}


def _names_in(records: Iterable[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record))


def _is_table(repeat: Features) -> bool:
    """Whether it has a header, or is rows of cells that hold no pairs."""
    has_header = repeat["header"] > 0.5 or repeat["header_cells"]
    is_rows = repeat["row"] and repeat["elements"] and repeat["width"] > 1
    return bool(has_header or (is_rows and repeat["start_aligned"] < 0.5 and not repeat["pairs_within"]))


def _holds(page: AlignedPage, units: list[RepeatUnit], records: list[dict[str, Any]]) -> float:
    """0 unless there is a unit for each record, and otherwise the share of the records' cells in their units."""
    if len(units) != len(records) or not records:
        return 0
    held = []
    for unit, record in list(zip(units, records, strict=True))[:: len(units) // _CHECKED_RECORDS + 1]:
        text = letters(page.view.text(unit.start, unit.end))
        cells = [letters(value[:1] if isinstance(value, list) else value)[:_CELL_START] for value in record.values()]
        held += [cell in text for cell in cells if cell]
    return fmean(held or [0])


def _agreement(excerpt: Excerpt, columns: list[dict[AlignedPage, str]]) -> tuple[float, bool]:
    """How well it gives the column that it gives best, and whether it overlaps any."""
    given = {page: letters(texts) for page, texts in excerpt.texts.items()}
    best, overlaps = 0.0, False
    for column in columns:
        pairs = [(given.get(page, ""), cell) for page, cell in column.items() if cell or page in given]
        if pairs:
            best = max(best, fmean([got == cell for got, cell in pairs]))
            overlaps |= fmean([bool(got and cell) and (got in cell or cell in got) for got, cell in pairs]) > 0.5
    return best, overlaps


def _nearness(excerpt: Excerpt, column: dict[AlignedPage, str]) -> float:
    if excerpt.many:
        return 0
    return fmean([Indel.normalized_similarity(letters(excerpt.texts.get(page)), cell) for page, cell in column.items()])
