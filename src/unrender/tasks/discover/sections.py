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


class Section(NamedTuple):
    name: str
    css: str
    """Finds its heading, and the like ones."""


NO_SECTION = Section("", "")

Sections = dict[Occurrence, Section]
"""For each label that stands in one."""


def sections_of(pairs: Sequence[Pair], study: Study) -> Sections:
    """Pairs nest where a page has two headings of one kind over pairs, and other pages have those headings too."""
    occurrences = [each for pair in pairs for each in pair.label.occurrences]
    label_boxes = {each.box for each in occurrences}
    every_heading = Headings(lambda box: box in label_boxes)
    starts: dict[AlignedPage, set[int]] = defaultdict(set)
    for each in occurrences:
        starts[each.page].add(each.start)
    kinds: dict[object, dict[Occurrence, Box]] = defaultdict(dict)
    for occurrence in occurrences:
        heading = every_heading.over(occurrence.page, occurrence.box)
        if heading and not starts[occurrence.page].isdisjoint(range(heading.end, heading.end + _INTRODUCTION + 1)):
            kinds[occurrence.page.paths[heading.index], spans_of(heading)][occurrence] = heading
    sections: Sections = {}
    for headings in kinds.values():
        found: BoxesByPage = defaultdict(list)
        for occurrence, heading in headings.items():
            found[occurrence.page].append(heading)
        labels_under = Counter(headings.values())
        if any(sum(labels_under[heading] > 1 for heading in set(on_page)) > 1 for on_page in found.values()):
            first = next(iter(headings.values()))
            css = most_exact((css + spans_of(first) for css in selectors_of(study.layout, first)), found)
            for occurrence, heading in headings.items():
                sections[occurrence] = Section(name_of(occurrence.page.view.text_of(heading)), css)
    return sections
