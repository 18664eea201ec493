"""The headings under which pairs nest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from unrender.induction.untaught.labels import Occurrence
from unrender.layout import AlignedPage
from unrender.layout.headings import Headings, spans_of
from unrender.layout.selectors import BoxesByPage, most_exact, selectors_of
from unrender.page.names import name_of
from unrender.page.view import Box
from unrender.tasks.discover.pairs import Pair
from unrender.tasks.discover.study import Study

_INTRODUCTION = 2
"""So many pieces of text may stand between a heading and its first pair. After more, it is the heading of those."""


class Sections(NamedTuple):
    css: dict[Occurrence, str]
    """For each label that stands in a section, what finds its heading and the like ones."""
    names: dict[Occurrence, str]


def sections_of(pairs: Sequence[Pair], study: Study) -> Sections:
    """Pairs nest where a page has two headings of one kind over pairs, and other pages have those headings too."""
    occurrences = [each for pair in pairs for found in pair.label.pages.values() for each in found]
    every_heading = Headings({each.box for each in occurrences}.__contains__)
    starts: dict[AlignedPage, set[int]] = defaultdict(set)
    for each in occurrences:
        starts[each.page].add(each.start)
    kinds: dict[object, dict[Occurrence, Box]] = defaultdict(dict)
    for occurrence in occurrences:
        heading = every_heading.over(occurrence.page, occurrence.box)
        if heading and not starts[occurrence.page].isdisjoint(range(heading.end, heading.end + _INTRODUCTION + 1)):
            kinds[occurrence.page.paths[heading.index], spans_of(heading)][occurrence] = heading
    sections = Sections({}, {})
    for headings in kinds.values():
        found: BoxesByPage = defaultdict(list)
        for occurrence, heading in headings.items():
            found[occurrence.page].append(heading)
        under = Counter(headings.values())
        if any(sum(under[heading] > 1 for heading in set(each)) > 1 for each in found.values()):
            first = next(iter(headings.values()))
            css = most_exact((css + spans_of(first) for css in selectors_of(study.layout, first)), found)
            sections.css.update(dict.fromkeys(headings, css))
            sections.names.update({each: name_of(each.page.view.text_of(box)) for each, box in headings.items()})
    return sections
