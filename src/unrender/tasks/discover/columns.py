"""The columns of a list: one or more for each header of a table, or else those of its whole records."""

from functools import cache

from unrender.induction.judge import JUDGES
from unrender.induction.untaught.excerpts import Excerpt
from unrender.tasks.discover.attributes import attribute_columns, with_full_text
from unrender.tasks.discover.column_candidates import describe_columns
from unrender.tasks.discover.column_choice import ColumnChoice
from unrender.tasks.discover.naming import column_names, is_whole_cell, unused
from unrender.tasks.discover.placing import value_of
from unrender.tasks.discover.records import Cells, SampledRecords
from unrender.tasks.discover.study import Study
from unrender.template.model import Field, Reading, Rule, Value
from unrender.template.reading.fill import values

ADDRESSES = ("url", "image")
"""The names of the columns that come last."""

_MOST_MISREAD = 0.15
"""The share of the records in which a column's rule may read something else than was judged."""


def columns_of(records: SampledRecords, *, unlabelled: bool) -> dict[str, Field]:
    columns: dict[str, Field] = {}
    in_attributes: dict[str, Field] = {}
    confidence = round(records.repeat.probability, 2)
    for cells in records.cells():
        has_sort_keys = bool(cells.header) and _has_sort_keys(cells)
        chosen = _chosen(cells, confidence) if unlabelled and not has_sort_keys else {}
        names = column_names(list(chosen), cells.header)
        if cells.header and len(chosen) < 2 and not any(each.many for each in chosen):
            if not cells.is_spacer:
                rule = Rule(cells.find, _reading(cells), confidence=confidence)
                columns[unused(cells.header, columns)] = Value((rule,))
        else:
            for excerpt, name in names.items():
                columns[unused(name, columns)] = with_full_text(chosen[excerpt], excerpt)
        if unlabelled:
            for name, value in attribute_columns(cells, names, confidence):
                in_attributes.setdefault(name, value)
    for name in sorted(in_attributes, key=lambda name: name in ADDRESSES):
        columns[unused(name, columns)] = in_attributes[name]
    return dict(sorted(columns.items(), key=lambda column: column[0] != "title"))


def _has_sort_keys(cells: Cells) -> bool:
    """Whether most cells have one hidden text beside the one that they show."""
    marks = [sorted(piece.box.hidden for piece in page.view.pieces) for page in cells.study.pages]
    return 2 * marks.count([False, True]) > len(marks)


def _reading(cells: Cells) -> Reading:
    """For whole cells."""
    if _has_sort_keys(cells):
        return "unglossed"
    has_bare_icons = any(not page.view.pieces and page.view.root.children for page in cells.study.pages)
    return "icons" if has_bare_icons else "text"


def _chosen(cells: Cells, confidence: float) -> dict[Excerpt, Value]:
    """In the order in which they stand."""
    study = cells.study
    described = describe_columns(study)
    for excerpt, probability in zip(described.held, JUDGES["column"].probabilities(described.features), strict=True):
        excerpt.probability = probability
    value = cache(lambda excerpt: value_of(excerpt, study, confidence, cells.find))
    choice = ColumnChoice(described.held, described.records)
    chosen = choice.best(cache(lambda excerpt: _is_faithful(value(excerpt), excerpt, cells)))
    whole = next(filter(is_whole_cell, described.held), None)
    if cells.header and whole and whole not in chosen and len(chosen) > 1 and _is_one_line(study):
        chosen.append(whole)  # it is what the header names
    return {excerpt: value(excerpt) for excerpt in choice.in_order(chosen)}


def _is_faithful(value: Value, excerpt: Excerpt, cells: Cells) -> bool:
    """Whether the rule reads what was judged. Some places can be told by no selector."""
    wrong = sum(
        values(value, value.rules, cells.study.readers[page], unit.element)[0] != excerpt.texts.get(page, [])
        for page, unit in zip(cells.study.pages, cells.units, strict=True)
    )
    return wrong <= _MOST_MISREAD * len(cells.units)


def _is_one_line(study: Study) -> bool:
    return all("\n" not in page.view.text_of(page.view.root) for page in study.pages)
