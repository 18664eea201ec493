"""The one that is chosen among several options: in a select, a group of radio buttons, or a row of swatches."""

from itertools import islice

from unrender.layout.selectors import tag_of
from unrender.page.view import Box
from unrender.template.model import CHOSEN_OPTION, Locator, Step

_MARKED = (
    "input[checked]",
    "label:has(input[checked])",
    "input[checked] + label",
    '[aria-checked="true"]',
    '[aria-selected="true"]',
    '[aria-pressed="true"]',
)
_ANY_MARKED = ", ".join(("option", *_MARKED))
_LEVELS = 3


def chosen_around(box: Box) -> tuple[Box, Locator] | None:
    """If the box is a chosen option or stands in one: the box of all the options, and the way from there."""
    if box.element.closest(_ANY_MARKED) is None:
        return None
    for option in islice(box.lineage(), _LEVELS):
        if option.tag == "option":
            select = next((above for above in option.lineage() if above.tag == "select"), None)
            is_chosen = select is not None and option.element in select.element.select(CHOSEN_OPTION)
            return (select, (Step(CHOSEN_OPTION),)) if select and is_chosen else None
        if (css := next(filter(option.element.matches, _MARKED), None)) and (group := _group_of(option)):
            return group, (Step(css),) if option is box else (Step(css), Step(tag_of(box)))
    return None


def _group_of(option: Box) -> Box | None:
    """The nearest box that also holds another option."""
    around = islice(option.lineage(), 1, _LEVELS + 1)
    return next((box for box in around if len(box.element.select(tag_of(option))) > 1), None)
