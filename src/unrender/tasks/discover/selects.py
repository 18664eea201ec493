"""What is chosen in a page's selects, where that differs from page to page."""

from collections.abc import Iterator, Sequence

from unrender.induction.words import ACTION
from unrender.page.names import is_name, name_of
from unrender.page.text import collapse
from unrender.page.tree import css_string
from unrender.page.view import Box, View
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.model import CHOSEN_OPTION, Rule, Step, Value

_IN_THE_FRAME = "nav, header, footer, aside"


def select_fields(study: Study, others: Sequence[FoundField]) -> Iterator[FoundField]:
    """`others` are the fields so far, one of which may have read a select by its label already."""
    taken = {other.path[-1] for other in others}
    selects = {_css_of(box): (page, box) for page in study.pages for box in page.view.select("select:has([selected])")}
    for css, (page, box) in selects.items():
        name = _label_of(box, page.view)
        is_control = ACTION.search(name.lower()) or box.element.closest(_IN_THE_FRAME)  # such as "Sort by"
        if css and is_name(name) and name not in taken and not is_control:
            rule = Rule((Step(css), Step(CHOSEN_OPTION)))
            if len({reader.value(rule, reader.tree) for reader in study.readers.values()} - {None}) > 1:
                yield FoundField((name,), Value((rule,)), {page: range(box.start, box.end)})


def _css_of(select: Box) -> str:
    names = ((key, select.element.attr(key)) for key in ("name", "id"))
    return next((f"select[{key}={css_string(value)}]" for key, value in names if value), "")


def _label_of(select: Box, view: View) -> str:
    """The text right before it, if the markup makes that a label."""
    before = view.pieces[select.start - 1] if select.start else None
    is_label = before is not None and before.box.element.closest("label, th, dt") is not None
    return name_of(before.text) if before and is_label else collapse(select.element.attr("aria-label") or "")
