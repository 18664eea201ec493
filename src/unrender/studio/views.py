"""A session as the JSON that the browser draws."""

import re
from bisect import bisect
from collections.abc import Callable, Container, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import Any, TypeAlias

import msgspec

from unrender.formats import Row
from unrender.induction.locating.examples import texts_in
from unrender.page import Page
from unrender.page.text import fold, text_of
from unrender.page.tree import Element
from unrender.studio.draft import Draft, as_list, has, is_record
from unrender.studio.places import numbered, taught_texts
from unrender.studio.session import Session
from unrender.studio.table import PageRow, ValueCell
from unrender.template.model import Model, Records
from unrender.template.reading.fill import Path, at, leaves
from unrender.trust.explain import Explanation, Finding, explain

Say: TypeAlias = Callable[[str], str]
"""Puts one of the engine's messages in the user's language."""

LOW_CONFIDENCE = 0.7
_CELL_LENGTH = 160
_CELL_ITEMS = 50
_RECORD_NUMBER = re.compile(r"\[(\d+)\]\.")
_MISFIT_DOUBT = 1000
"""More than that of any page that fits, whose cells add at most 1 each."""


def overview(session: Session, say: Say) -> Row:
    """The fields, and a row for each page, the most doubtful first."""
    draft, page_rows = session.draft, session.rows()
    paths = [path for path, _ in leaves(draft.model.fields)]
    fitting = [row for row in page_rows.values() if row.fits]
    filled = {path: sum(bool(row.cells[path].value) for row in fitting) for path in paths}
    fill_rates = {path: count / max(len(fitting), 1) for path, count in filled.items()}
    notes = {path: say(draft.notes.get(".".join(path), "")) for path in paths}
    rows = [
        {"page": number, "name": page.name.removeprefix(session.folder) or page.name}
        | _row(session, key, page_rows[key], fill_rates)
        for number, (key, page) in enumerate(session.pages.items())
    ]
    return {
        "revision": session.revision,
        "template": session.files.template.name,
        "saved": draft.model == session.history.saved,
        "undoable": len(session.history.drafts) > 1,
        "redoable": bool(session.history.undone),
        "changed": len(session.changes),
        "shelved": list(dict.fromkeys(name for record in draft.shelved.values() for name in record)),
        "homeless": [key for key in draft.all_examples() if key not in session.pages],
        "total": session.total,
        "unfold": draft.model.unfold,
        "fields": [
            field | {"filled": filled[field["path"]], "note": notes[field["path"]]} for field in _fields(draft.model)
        ],
        "offers": _fields(draft.offers),
        "rows": sorted(rows, key=lambda row: -row["doubt"]),
        "unreadable": list(map(say, session.unreadable.values())),
    }


def _fields(model: Model) -> list[Row]:
    return [
        {"path": path, "kind": "records", "columns": [inner for inner, _ in leaves(field.fields)]}
        if isinstance(field, Records)
        else {"path": path, "kind": "list" if field.many else "text"}
        for path, field in leaves(model.fields)
    ]


def _row(session: Session, key: str, row: PageRow, fill_rates: Mapping[Path, float]) -> Row:
    fits = row.fits or not row.cells
    cells, doubt = [], 0.0 if fits else _MISFIT_DOUBT
    for path, cell in row.cells.items():
        mark = _mark(cell, session.draft, key, path)
        doubt += _doubt(mark, cell, fill_rates[path])
        count = len(cell.value) if isinstance(cell.value, list) else 0
        was = _clipped(session.changes[key, path]) if (key, path) in session.changes else None
        cells.append({"text": _clipped(cell.value), "mark": mark, "count": count, "was": was})
    return {"fits": fits, "doubt": doubt, "cells": cells}


def _clipped(value: Any) -> str:
    text = " · ".join(texts_in(as_list(value)[:_CELL_ITEMS]))
    return text if len(text) <= _CELL_LENGTH else f"{text[:_CELL_LENGTH]}…"


def _mark(cell: ValueCell, draft: Draft, key: str, path: Path) -> str:
    example = draft.examples.get(key, {})
    if has(example, path):
        return "doubted" if _is_unmet(cell.value, example, path) else "taught"
    if key in draft.doubts.get(".".join(path), ()):
        return "doubted"
    if not cell.value:
        return "blank"
    return "low" if _is_low(cell.confidence) else ""


def _doubt(mark: str, cell: ValueCell, fill_rate: float) -> float:
    """A blank is as doubtful as its field is usually filled. What the user taught is beyond doubt."""
    return {"taught": 0, "doubted": 1, "blank": fill_rate}.get(mark, 1 - (cell.confidence or 0))


def _is_low(confidence: float | None) -> bool:
    return confidence is not None and confidence < LOW_CONFIDENCE


def _is_unmet(value: Any, example: Row, path: Path) -> bool:
    """Whether the result is other than what was taught. Records may be taught in part, so they are not compared."""
    taught = as_list(at(example, path))
    if not has(example, path) or any(map(is_record, taught)):
        return False
    return sorted(map(fold, taught_texts(taught))) != sorted(map(fold, texts_in(value)))


def detail(session: Session, key: str, say: Say) -> Row:
    """Each field and offer on one page: its value, its elements and the reason."""
    draft, page = session.draft, session.pages[key]
    explanation = explain(draft.model, page)
    return {
        "reason": "" if explanation.fits or not draft.model.fields else say(explanation.reason),
        "fields": _findings(draft.model, explanation, page, draft.examples.get(key, {}), say),
        "offers": _offers(msgspec.json.encode(draft.offers), page),
    }


@lru_cache(maxsize=1)
def _offers(encoded: bytes, page: Page) -> list[Row]:
    """Teaching changes no offer, and a long list's places take long to find. A model has no hash, but its JSON has."""
    offers = msgspec.json.decode(encoded, type=Model)
    return _findings(offers, explain(offers, page), page, {}, str)


def _findings(model: Model, explanation: Explanation, page: Page, example: Row, say: Say) -> list[Row]:
    elements = numbered(page.tree)
    by_css_path = {element.css_path(): number for number, element in elements.items()}
    cells_of_list = _cells_by_list(explanation, {".".join(path) for path, _ in leaves(model.fields)})

    def numbers_of(finding: Finding) -> list[int]:
        return [by_css_path[css] for css in finding.where if css in by_css_path]

    def described(path: Path) -> Row:
        finding = explanation.fields[dotted := ".".join(path)]
        records: dict[str, list[int]] = {}
        columns: dict[str, list[int]] = {}
        for record, column, cell in cells_of_list.get(dotted, ()):
            records.setdefault(record, []).extend(numbers_of(cell))
            columns.setdefault(column, []).extend(numbers_of(cell))
        return {
            "value": finding.value,
            "items": list(records.values()) or _by_item(as_list(finding.value), numbers_of(finding), elements),
            "columnElements": columns,
            "rule": say(finding.rule),
            "why": say(finding.why),
            "confidence": finding.confidence,
            "low": _is_low(finding.confidence),
            "taught": has(example, path),
            "unmet": _is_unmet(finding.value, example, path),
        }

    return [described(path) for path, _ in leaves(model.fields)]


def _cells_by_list(explanation: Explanation, fields: Container[str]) -> dict[str, list[tuple[str, str, Finding]]]:
    """The findings such as items[3].price by their list, each with its record's number and its column."""
    found: dict[str, list[tuple[str, str, Finding]]] = {}
    for name, finding in explanation.fields.items():
        for record in _RECORD_NUMBER.finditer(name):
            if (outer := name[: record.start()]) in fields:
                found.setdefault(outer, []).append((record[1], name[record.end() :], finding))
    return found


def _by_item(items: list[Any], numbers: list[int], elements: Mapping[int, Element]) -> list[list[int]]:
    """The element of each item. One element may give several items, and a repeated item is given once."""
    if len(numbers) == len(items) or any(map(is_record, items)):
        return [[number] for number in numbers]
    texts = [fold(text_of(elements[number])) + "\n" for number in numbers]
    joined, ends = "".join(texts), list(accumulate(map(len, texts)))
    holders, start = [], 0
    for item in items:  # they come in the elements' order, so each is sought from the one before
        at = joined.find(fold(item), start)
        holders.append([numbers[bisect(ends, at)]] if 0 <= at < len(joined) else [])
        start = max(start, at)
    return holders
