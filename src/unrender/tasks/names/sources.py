"""Where values may stand: in a slot of the pages, in their metadata, or after a label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.induction.untaught.labels import LabelCandidate
from unrender.layout import AlignedPage
from unrender.layout.selectors import BoxesByPage, scope_of
from unrender.layout.slots import slots_of, table_columns
from unrender.page.view import Box
from unrender.tasks.discover.study import Study
from unrender.tasks.names.cues import Cues, cues_of
from unrender.tasks.names.unseen import unseen_excerpts
from unrender.template.model import Rule

_RAREST = 4
"""A slot has text on at least one of so many pages, and on twice as many if it has no class."""
_CROWD = 10
_FIRST_OF_CROWD = 2
"""Where a page has a crowd of boxes with one path, only the first few are values by their place alone."""
_LONGEST_FIXED = 60
"""In characters. A longer text that all pages have is no value."""
_TEXTS = 4


class Lead(NamedTuple):
    """A label that leads to a value."""

    label: LabelCandidate
    reach: float
    """The probability that the label's value is this one."""
    texts: dict[AlignedPage, list[str]]


@dataclass(eq=False)
class ValueSource:
    excerpt: Excerpt
    """All the text there."""
    cues: Cues
    lead: Lead | None = None
    items: Sequence[BoxesByPage] = ()
    """The ways to see it as a list of boxes."""


def first_texts(excerpt: Excerpt) -> list[str]:
    """A text from each of a few pages, by which the values' looks are judged. Lists give a later item on each."""
    lists = list(islice(excerpt.texts.values(), _TEXTS))
    return [texts[number % len(texts)] for number, texts in enumerate(lists)]


def is_address(excerpt: Excerpt) -> bool:
    """Of a link or an image."""
    return excerpt.rule.attribute in ("href", "src")


def varies(excerpt: Excerpt) -> bool:
    first, *others = excerpt.texts.values()
    return not others or any(texts != first for texts in others)


def placed_sources(study: Study, *, with_columns: bool) -> list[ValueSource]:
    """All but those that a label leads to."""
    columns = [slot for slot in table_columns(study.pages) if 2 * len(slot) >= len(study.pages)] if with_columns else []
    shown = [_at_slot(slot, study) for slot in [*_slots(study), *columns]]
    return shown + [ValueSource(each, cues_of(each, study)) for each in unseen_excerpts(study)]


def _slots(study: Study) -> Iterator[BoxesByPage]:
    pages = len(study.pages)
    for slot in slots_of(study.pages, max(pages // _RAREST, 1)):
        page, (box, *_) = next(iter(slot.items()))
        is_rare = 2 * len(slot) < pages and not box.classes
        if is_rare or box.tag in ("html", "head", "title", "body") or all(_is_in_crowd(*each) for each in slot.items()):
            continue
        is_own = any(page.own(boxes[0].start, boxes[-1].end) for page, boxes in slot.items())
        if is_own or page.size(box.start, box.end) <= _LONGEST_FIXED:
            yield slot


def _at_slot(slot: BoxesByPage, study: Study) -> ValueSource:
    places = {page: Place.of(boxes[0]) for page, boxes in slot.items()}
    texts = {page: [page.view.text_of(place.box)] for page, place in places.items()}
    excerpt = Excerpt(Rule(), texts, places, slot)
    return ValueSource(excerpt, cues_of(excerpt, study), items=[slot])


def _is_in_crowd(page: AlignedPage, boxes: list[Box]) -> bool:
    """The cells of one record are no crowd, however many they are."""
    index = boxes[0].index
    is_many = page.path_uses[page.paths[index]] > _CROWD and page.path_ranks[index] >= _FIRST_OF_CROWD
    return is_many and scope_of(page) is None
