"""A session as the JSON that the browser draws."""

from collections.abc import Callable, Mapping
from os.path import commonprefix
from typing import TYPE_CHECKING, Any, TypeAlias

from unrender import api
from unrender.formats import Row
from unrender.induction.examples import texts_in
from unrender.page import Page
from unrender.page.text import fold
from unrender.studio.draft import Draft, as_list, has, is_record
from unrender.studio.places import taught_texts
from unrender.studio.sandbox import numbered
from unrender.studio.session import Changes, Session
from unrender.template.fill import Path, at, leaves
from unrender.template.model import Model, Records

if TYPE_CHECKING:
    from unrender.trust.explain import Explanation, Finding

Say: TypeAlias = Callable[[str], str]
"""Puts one of the engine's messages in the user's language."""

LOW_CONFIDENCE = 0.7
_CELL_LENGTH = 160
_MISFIT = 1000


def overview(session: Session, say: Say) -> Row:
    """The fields, and a row for each page, the most doubtful first."""
    draft, explanations = session.draft, session.explanations()
    paths = [path for path, _ in leaves(draft.model.fields)]
    fitting = [each for each in explanations.values() if each.fits]
    filled = {path: sum(bool(each.fields[".".join(path)].value) for each in fitting) for path in paths}
    usual = {path: count / max(len(fitting), 1) for path, count in filled.items()}
    shared = commonprefix([page.name for page in session.pages.values()])  # noqa: RUF071  (names may be URLs)
    folder = shared.replace("\\", "/").rfind("/") + 1
    changes = session.changes()
    rows = [
        {"page": number, "name": page.name[folder:] or page.name} | _row(explanations[key], draft, key, usual, changes)
        for number, (key, page) in enumerate(session.pages.items())
    ]
    return {
        "revision": session.revision,
        "template": session.files.template.name,
        "saved": draft.model == session.journal.saved,
        "undoable": len(session.journal.drafts) > 1,
        "redoable": bool(session.journal.undone),
        "changed": len(changes),
        "shelved": list(dict.fromkeys(name for record in draft.shelved.values() for name in record)),
        "homeless": [key for key in draft.all_examples() if key not in session.pages],
        "total": session.total,
        "fields": [
            field | {"filled": filled[field["path"]], "note": say(draft.notes.get(".".join(field["path"]), ""))}
            for field in _fields(draft.model)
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


def _row(explanation: "Explanation", draft: Draft, key: str, usual: Mapping[Path, float], changes: Changes) -> Row:
    cells, doubt = [], 0.0 if explanation.fits or not usual else _MISFIT
    for path, share in usual.items():
        finding = explanation.fields[".".join(path)]
        mark = _mark(finding, draft, key, path)
        doubt += _doubt(mark, finding, share)
        count = len(finding.value) if isinstance(finding.value, list) else 0
        was = _clipped(changes[key, path]) if (key, path) in changes else None
        cells.append({"text": _clipped(finding.value), "mark": mark, "count": count, "was": was})
    return {"fits": explanation.fits or not usual, "doubt": doubt, "cells": cells}


def _clipped(value: Any) -> str:
    text = " · ".join(texts_in(value))
    return text if len(text) <= _CELL_LENGTH else f"{text[:_CELL_LENGTH]}…"


def _mark(finding: "Finding", draft: Draft, key: str, path: Path) -> str:
    example = draft.examples.get(key, {})
    if has(example, path):
        return "doubted" if _is_unmet(finding, example, path) else "taught"
    if key in draft.doubts.get(".".join(path), ()):
        return "doubted"
    if not finding.value:
        return "blank"
    return "low" if _is_low(finding) else ""


def _doubt(mark: str, finding: "Finding", usual: float) -> float:
    """A blank is as doubtful as its field is usually filled. What the user taught is beyond doubt."""
    return {"taught": 0, "doubted": 1, "blank": usual}.get(mark, 1 - (finding.confidence or 0))


def _is_low(finding: "Finding") -> bool:
    return finding.confidence is not None and finding.confidence < LOW_CONFIDENCE


def _is_unmet(finding: "Finding", example: Row, path: Path) -> bool:
    """Whether the result is other than what was taught. Records may be taught in part, so they are not compared."""
    taught, found = as_list(at(example, path)), as_list(finding.value)
    if not has(example, path) or any(map(is_record, taught)):
        return False
    return sorted(map(fold, taught_texts(taught))) != sorted(map(fold, texts_in(found)))


def detail(session: Session, key: str, say: Say) -> Row:
    """Each field and offer on one page: its value, its elements and the reason."""
    draft, page = session.draft, session.pages[key]
    explanation = session.explanations()[key]
    return {
        "reason": "" if explanation.fits or not draft.model.fields else say(explanation.reason),
        "fields": _findings(draft.model, explanation, page, draft.examples.get(key, {}), say),
        "offers": _findings(draft.offers, api.Template(draft.offers).explain(page), page, {}, say),
    }


def _findings(model: Model, explanation: "Explanation", page: Page, example: Row, say: Say) -> list[Row]:
    numbers = numbered(page.tree)

    def elements(finding: "Finding") -> list[int]:
        return [numbers[element] for css in finding.where if (element := page.tree.select_one(css))]

    def described(path: Path) -> Row:
        finding = explanation.fields[dotted := ".".join(path)]
        items: dict[str, list[int]] = {}
        columns: dict[str, list[int]] = {}
        for name, inner in explanation.fields.items():
            if name.startswith(f"{dotted}["):
                item, _, column = name[len(dotted) :].partition("].")
                items.setdefault(item, []).extend(found := elements(inner))
                columns.setdefault(column, []).extend(found)
        return {
            "value": finding.value,
            "items": list(items.values()) or [[number] for number in elements(finding)],
            "columnElements": columns,
            "rule": say(finding.rule),
            "why": say(finding.why),
            "confidence": finding.confidence,
            "low": _is_low(finding),
            "taught": has(example, path),
            "unmet": _is_unmet(finding, example, path),
        }

    return [described(path) for path, _ in leaves(model.fields)]
