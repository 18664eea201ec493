"""Why a value of an example is not found, and what on the page may have been meant."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal

from rapidfuzz import fuzz, process

from unrender.errors import PageError
from unrender.induction.locating.examples import Shown
from unrender.induction.locating.mentions import PLAIN_NUMBER
from unrender.induction.locating.respelling import Respeller
from unrender.induction.locating.scopes import Scope
from unrender.page import Page
from unrender.page.text import collapse, fold
from unrender.values.dates import Dated, dated
from unrender.values.kinds import normal

_HINTS = 3
_LONGEST_QUOTE = 200
_LONG_TEXT = 60
_QUOTED_END = 30
_LEAST_TELLING = 5
"""A shorter value may stand on another page by chance."""
_LIST_SEPARATORS = (";", ",", "、", "\n")


def problem_with(value: Shown, respeller: Respeller, others: Sequence[Page]) -> str:
    scope = respeller.scope
    value = _faulty_paragraph(value, scope)
    quoted = repr(value[:_LONGEST_QUOTE])
    if value.at and (elsewhere := scope.mentions(value.but(at=""))):
        return f"{quoted} is not in `{value.at}`; it stands in `{elsewhere[0].box.element.css_path()}`"
    if cause := _in_parts(value, scope) or _departure(value, scope):
        return f"{quoted} {cause}"
    holder = next((page for page in others if _shows(page, value)), None)
    where = f"is not on the page, but on {holder.name}" if holder and holder.name != "<page>" else "is not on the page"
    return f"{quoted} {where}; {_nearest(value, respeller)}"


def _faulty_paragraph(value: Shown, scope: Scope) -> Shown:
    """The first that the page lacks, if it has others. What a text leaves out between them is no fault."""
    paragraphs = [collapse(line) for line in value.typed.split("\n") if fold(line)]
    lacking = [text for text in paragraphs if fold(text) not in scope.haystack.text]
    return Shown(lacking[0]) if 0 < len(lacking) < len(paragraphs) else value


def _shows(page: Page, value: str) -> bool:
    try:
        return len(value) >= _LEAST_TELLING and fold(value) in fold(page.tree.text)
    except PageError:
        return False


def _in_parts(value: Shown, scope: Scope) -> str:
    for separator in _LIST_SEPARATORS:
        parts = [part.strip() for part in value.typed.split(separator) if fold(part)]
        if len(parts) > 1 and all(any(each.whole for each in scope.mentions(part)) for part in parts):
            return "is not on the page as one text, though each of its parts is; give them as a list, or as fields"
    return ""


def _departure(value: str, scope: Scope) -> str:
    """Where a long text stops being the page's."""
    agreed = bisect_left(range(len(value)), True, key=lambda last: fold(value[: last + 1]) not in scope.haystack.text)
    if len(value) <= _LONG_TEXT or not _QUOTED_END <= agreed < len(value):
        return ""
    same, rest = value[agreed - _QUOTED_END : agreed], value[agreed : agreed + _QUOTED_END]
    return f"is on the page up to {same!r}, but does not go on there with {rest!r}"


def _nearest(value: str, respeller: Respeller) -> str:
    if (date := dated(normal(value))) and (dates := dict(respeller.dates)):
        return _listed("dates", sorted(dates, key=lambda text: abs(_day(dates[text]) - _day(date))))
    if PLAIN_NUMBER.fullmatch(value) and (amounts := dict(respeller.amounts)):
        return _listed("numbers", sorted(amounts, key=lambda text: abs(amounts[text].number(".") - Decimal(value))))
    scope = respeller.scope
    in_data = (datum.text for datum in scope.haystack.data if datum.reading.json)
    texts = dict.fromkeys(text[:_LONGEST_QUOTE] for text in (*(piece.text for piece in scope.view.pieces), *in_data))
    nearest = process.extract(value, list(texts), scorer=fuzz.WRatio, processor=fold, limit=_HINTS)
    return _listed("texts", [text for text, _, _ in nearest])


def _day(date: Dated) -> int:
    period = date.month_first or date.day_first
    return period.first.toordinal() if period else 0


def _listed(kind: str, texts: Sequence[str]) -> str:
    return f"the nearest {kind} are {', '.join(map(repr, texts[:_HINTS])) or 'none'}"
