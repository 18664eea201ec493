"""What a template gives on every page. An edit changes one field, so the others are not read again."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import msgspec

from unrender.heap import uncollected
from unrender.page import Page
from unrender.studio.draft import as_list
from unrender.template.model import Field, Model
from unrender.template.reading.fill import Path, assembled, leaves
from unrender.template.reading.reader import Reader
from unrender.template.recovery.fit import fits
from unrender.template.recovery.mending import Mending
from unrender.trust.explain import assessed, explain

_COLUMNS_KEPT = 50
"""How many fields that have left the template are remembered, for Undo."""


class ValueCell(NamedTuple):
    value: Any
    confidence: float | None


class PageRow(NamedTuple):
    fits: bool
    cells: dict[Path, ValueCell]


PageRows: TypeAlias = dict[str, PageRow]
"""Each page's row, by the page's key."""


class ResultTable:
    def __init__(self, pages: Mapping[str, Page]) -> None:
        self._pages = pages
        self._columns: dict[bytes, dict[str, ValueCell]] = {}
        """What a field's rules give on each page, by the field as JSON. The last used is last."""
        self._model: Model | None = None
        self._rows: PageRows = {}

    @uncollected()
    def rows(self, model: Model) -> PageRows:
        if model != self._model:
            columns = {path: self._column(field) for path, field in leaves(model.fields)}
            self._rows = {key: self._row(model, key, columns) for key in self._pages}
            self._model = model
            self._columns = dict(list(self._columns.items())[-len(columns) - _COLUMNS_KEPT :])
        return self._rows

    def _column(self, field: Field) -> dict[str, ValueCell]:
        name = msgspec.json.encode(field)
        self._columns[name] = self._columns.pop(name, {})
        return self._columns[name]

    def _row(self, model: Model, key: str, columns: Mapping[Path, dict[str, ValueCell]]) -> PageRow:
        reader = Reader(self._pages[key])
        unread = {path: field for path, field in leaves(model.fields) if key not in columns[path]}
        reader.prepare(len(unread), reader.tree)
        for path, field in unread.items():
            columns[path][key] = ValueCell(*assessed(field, reader, reader.tree))
        cells = {path: column[key] for path, column in columns.items()}
        if _is_by_rules_alone(model, reader, cells):
            return PageRow(True, cells)
        explanation = explain(model, reader.page)
        findings = {path: explanation.fields[".".join(path)] for path in cells}
        return PageRow(
            explanation.fits, {path: ValueCell(each.value, each.confidence) for path, each in findings.items()}
        )


def _is_by_rules_alone(model: Model, reader: Reader, cells: Mapping[Path, ValueCell]) -> bool:
    """Whether extraction leaves these values as they are. On a page of other markup, it looks further."""
    record = assembled(model.fields, {path: as_list(cell.value) for path, cell in cells.items()})
    if model.method != "rules" or not fits(model, reader, record):
        return False
    mending = Mending(model, reader, record)
    return not (mending.found or mending.lost)


def changed_cells(before: PageRows, now: PageRows) -> Iterator[tuple[str, Path]]:
    """A field or a column that has come or gone changes no cell."""
    for key, row in before.items():
        for path, cell in row.cells.items():
            if _differs(cell.value, now[key].cells.get(path, cell).value):
                yield key, path


def _differs(old: Any, new: Any) -> bool:
    if old == new:
        return False
    if isinstance(old, list) and isinstance(new, list):
        return len(old) != len(new) or any(map(_differs, old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        return any(_differs(old[name], new[name]) for name in old.keys() & new.keys())
    return True
