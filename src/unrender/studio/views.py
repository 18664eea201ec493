"""A session as the JSON that the browser draws."""

from collections.abc import Mapping
from os.path import commonprefix
from typing import TYPE_CHECKING

from unrender import api
from unrender.formats import Row
from unrender.induction.examples import texts_in
from unrender.page import Page
from unrender.page.text import fold
from unrender.studio.draft import as_list, has
from unrender.studio.sandbox import numbered
from unrender.studio.session import Session
from unrender.template.fill import Path, at, leaves
from unrender.template.model import Model, Records

if TYPE_CHECKING:
    from unrender.trust.explain import Explanation, Finding

LOW_CONFIDENCE = 0.7
_CELL_LENGTH = 160
_MISFIT = 1000


def overview(session: Session) -> Row:
    """The fields, and a row for each page, the most doubtful first."""
    draft, explanations = session.draft, session.explanations()
    paths = [path for path, _ in leaves(draft.model.fields)]
    fitting = [each for each in explanations.values() if each.fits]
    filled = {path: sum(bool(each.fields[".".join(path)].value) for each in fitting) for path in paths}
    usual = {path: count / max(len(fitting), 1) for path, count in filled.items()}
    shared = commonprefix([page.name for page in session.pages.values()])  # noqa: RUF071  (names may be URLs)
    folder = shared.replace("\\", "/").rfind("/") + 1
    rows = [
        {"page": number, "name": page.name[folder:] or page.name}
        | _row(explanations[key], draft.examples.get(key, {}), usual)
        for number, (key, page) in enumerate(session.pages.items())
    ]
    return {
        "template": session.files.template.name,
        "saved": draft.model == session.journal.saved,
        "undoable": len(session.journal.drafts) > 1,
        "total": session.total,
        "fields": [
            field | {"filled": filled[field["path"]], "note": draft.notes.get(".".join(field["path"]), "")}
            for field in _fields(draft.model)
        ],
        "offers": _fields(draft.offers),
        "rows": sorted(rows, key=lambda row: -row["doubt"]),
        "unreadable": list(session.unreadable.values()),
    }


def _fields(model: Model) -> list[Row]:
    return [
        {"path": path, "kind": "records", "columns": [inner for inner, _ in leaves(field.fields)]}
        if isinstance(field, Records)
        else {"path": path, "kind": "list" if field.many else "text"}
        for path, field in leaves(model.fields)
    ]


def _row(explanation: "Explanation", example: Row, usual: Mapping[Path, float]) -> Row:
    """A blank is as doubtful as its field is usually filled. What the user taught is beyond doubt."""
    cells, doubt = [], 0.0 if explanation.fits or not usual else _MISFIT
    for path, share in usual.items():
        finding = explanation.fields[".".join(path)]
        unmet = _is_unmet(finding, example, path)
        taught = has(example, path) and not unmet
        doubt += 0 if taught else 1 if unmet else 1 - (finding.confidence or 0) if finding.value else share
        mark = "blank" if not finding.value else "low" if unmet or _is_low(finding) else ""
        text = " · ".join(texts_in(finding.value))
        cell = {"text": text[:_CELL_LENGTH] + "…" * (len(text) > _CELL_LENGTH), "mark": "taught" if taught else mark}
        cells.append(cell | {"count": len(finding.value) if isinstance(finding.value, list) else 0})
    return {"fits": explanation.fits or not usual, "doubt": doubt, "cells": cells}


def _is_low(finding: "Finding") -> bool:
    return finding.confidence is not None and finding.confidence < LOW_CONFIDENCE


def _is_unmet(finding: "Finding", example: Row, path: Path) -> bool:
    """Whether the result is other than what was taught. Records may be taught in part, so they are not compared."""
    taught, found = as_list(at(example, path)), as_list(finding.value)
    if not has(example, path) or any(isinstance(item, dict) for item in taught):
        return False
    return sorted(map(fold, texts_in(taught))) != sorted(map(fold, texts_in(found)))


def detail(session: Session, key: str) -> Row:
    """Each field and offer on one page: its value, its elements and the reason."""
    draft, page = session.draft, session.pages[key]
    explanation = session.explanations()[key]
    return {
        "reason": "" if explanation.fits or not draft.model.fields else explanation.reason,
        "fields": _findings(draft.model, explanation, page, draft.examples.get(key, {})),
        "offers": _findings(draft.offers, api.Template(draft.offers).explain(page), page, {}),
    }


def _findings(model: Model, explanation: "Explanation", page: Page, example: Row) -> list[Row]:
    numbers = numbered(page.tree)

    def elements(finding: "Finding") -> list[int]:
        return [numbers[element] for css in finding.where if (element := page.tree.select_one(css))]

    def described(path: Path) -> Row:
        finding = explanation.fields[dotted := ".".join(path)]
        items: dict[str, list[int]] = {}
        for name, inner in explanation.fields.items():
            if name.startswith(f"{dotted}["):
                items.setdefault(name[len(dotted) :].partition("]")[0], []).extend(elements(inner))
        return {
            "value": finding.value,
            "items": list(items.values()) or [[number] for number in elements(finding)],
            "rule": finding.rule,
            "why": finding.why,
            "confidence": finding.confidence,
            "low": _is_low(finding),
            "taught": has(example, path),
            "unmet": _is_unmet(finding, example, path),
        }

    return [described(path) for path, _ in leaves(model.fields)]
