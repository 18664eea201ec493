"""Running text under a heading that the pages share, such as "Synopsis" or "About the job"."""

from collections.abc import Sequence
from statistics import fmean

from unrender.discovery.forms import Form, pages_of
from unrender.discovery.judge import recurs
from unrender.discovery.repeats import Repeat
from unrender.discovery.sheets import Box
from unrender.discovery.sightings import Sighting, Sign
from unrender.page.text import HEADINGS

_FEW_LINES = 6
_SHORT_LINE = 20


def keep_chapters(forms: Sequence[Form], lists: list[Repeat], pages: int) -> list[Repeat]:
    """Add the chapters to each form's `kept`. The lists that are left are those that are not just their paragraphs."""
    held = {piece for repeat in lists if repeat.cutting.start != "p" for piece in repeat.pieces()}
    held.update(piece for form in forms for s in form.sightings() for piece in s.sheet.pieces[s.label.start : s.end])
    told: set[Box] = set()
    for form in forms:
        for key, seen in form.names.items():
            if pages_of(seen) >= max(2, 0.3 * pages) and key not in form.kept and _is_chapter(seen, held):
                form.kept[key] = seen
                told.update(piece for s in seen for piece in s.sheet.pieces[s.start : s.end])
    return [repeat for repeat in lists if len(told & (pieces := repeat.pieces())) <= len(pieces) / 2]


def _is_chapter(seen: list[Sighting], held: set[Box]) -> bool:
    if any(s.sign != Sign.HEADING for s in seen) or recurs(seen):
        return False
    return (
        fmean(_is_whole(s) and held.isdisjoint(s.sheet.pieces[s.label.start : s.end]) for s in seen) > 0.7
        and fmean(map(_is_running, seen)) > 0.5
        and fmean(s.sheet.linked(s.start, s.end) for s in seen) < 0.3
        and fmean(s.sheet.own(s.start, s.end) / s.sheet.size(s.start, s.end) for s in seen) > 0.4
    )


def _is_running(sighting: Sighting) -> bool:
    """Many short lines are a widget, such as a chart of ratings."""
    lines = len({piece.line for piece in sighting.sheet.pieces[sighting.start : sighting.end]})
    return lines <= _FEW_LINES or len(sighting.value) > _SHORT_LINE * lines


def _is_whole(sighting: Sighting) -> bool:
    """Whether the value goes on to the next heading, or to the end of the heading's box."""
    sheet, end = sighting.sheet, sighting.end
    return end == sighting.label.parent.end or any(box.tag in HEADINGS for box in sheet.pieces[end].lineage())
