"""The open rule, for names that are yet to be seen: where the known labels stand, and how they are read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from statistics import mode

from msgspec.structs import replace

from unrender.layout import AlignedPage
from unrender.layout.selectors import selectors_of
from unrender.page.names import COLONS, STRONG_MARKS
from unrender.page.text import label_key
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.tasks.discover.label_rules import CHECKED_PAGES, LabelRules
from unrender.tasks.discover.pairs import Pair
from unrender.tasks.discover.sections import NO_SECTION, Sections
from unrender.tasks.discover.study import Study
from unrender.template.model import Open, Pairs, Rule, Step
from unrender.template.reading.extents import inline_labels
from unrender.template.reading.pairs import new_pairs

_LABELS_PER_OTHER_MATCH = 3
"""A region's selector must find more than so many labels for each other thing that it finds."""
_NARROWINGS = (
    "",
    ":first-child",
    ":nth-child(odd)",
    ":nth-child(even)",
    ":has(b, strong)",
    ":not([colspan], [rowspan])",
)


def open_rule(pairs: Sequence[Pair], rules: LabelRules, sections: Sections, names: set[str]) -> Open | None:
    """`names` are those of the fields and their sections."""
    by_form: dict[object, list[Pair]] = defaultdict(list)
    for pair in pairs:
        form = pair.label.form
        by_form[form.place, form.kind, form.mark].append(pair)
    regions = [region for each in by_form.values() if len(each) > 1 and (region := _region(each, rules, sections))]
    # What else the rule would find on these pages has been seen, and judged to be no pair.
    study = rules.study
    kept = frozenset(map(label_key, names))
    seen = {
        name
        for region in regions
        for reader in study.readers.values()
        for _, name, _ in new_pairs(region, reader, kept)
    }
    return Open(tuple(dict.fromkeys(regions)), tuple(sorted(names | seen))) if regions else None


def _region(pairs: list[Pair], rules: LabelRules, sections: Sections) -> Pairs | None:
    """`pairs` stand at one place, and are marked alike."""
    form = pairs[0].label.form
    if form not in rules.selectors or form.mark in ("dash", "count"):
        return None
    occurrences = [each for pair in pairs for each in pair.label.firsts]
    headings = mode(sections.get(each, NO_SECTION).css for each in occurrences)
    fitting = Counter(extent for pair in pairs for extent in set(pair.reach.extents))
    value = Rule((Step(extent=max((pair.extent for pair in pairs), key=fitting.__getitem__)),))
    region = Pairs(rules.selectors[form], value=value, sections=headings)
    if form.kind == "name":
        region = replace(region, form="texts" if form.mark == "none" else "names")
    else:
        have_colons = all(each.page.view.text(each.start, each.end).endswith(COLONS) for each in occurrences)
        endings = "".join(COLONS) if have_colons else ""
        region = replace(region, form="opening" if form.kind == "opening" else "label", endings=endings)
    css = _only_labels(pairs, region, rules.study)
    return replace(region, names=css) if css else None


def _only_labels(pairs: list[Pair], region: Pairs, study: Study) -> str | None:
    """A selector for the form under which nearly all names are its labels, and not their values or other things."""
    form = pairs[0].label.form
    pages = spread(list(dict.fromkeys(page for pair in pairs for page in pair.label.pages)), CHECKED_PAGES)
    labels = {(page, each.box) for pair in pairs for page in pages for each in pair.label.pages.get(page, ())}
    values = [span for pair in pairs for span in pair.spans if span.end > span.start]
    value_boxes = [span.occurrence.page.view.pieces[span.start].box for span in values]
    around_pairs = {above for box in chain(value_boxes, (box for _, box in labels)) for above in box.lineage()}
    first = pairs[0].label.first
    for base in chain([region.names], selectors_of(study.layout, first.box)):
        for narrowing in _NARROWINGS if form.kind != "name" else [""]:
            found = {(page, box) for page in pages for box in page.view.select(base + narrowing)}
            others = [box for page, box in found - labels if _would_be_taken(region, page, box)]
            others_are_few = _LABELS_PER_OTHER_MATCH * len(others) < len(labels)
            if labels <= found and others_are_few and around_pairs.isdisjoint(others):
                return base + narrowing
    return None


def _would_be_taken(region: Pairs, page: AlignedPage, box: Box) -> bool:
    """Whether a box has text of the page's own, and the marks that the region asks of a name."""
    if not page.own(box.start, box.end):
        return False
    if region.form == "names":
        return any(label.name and label.name.mark in STRONG_MARKS for label in inline_labels(box.element))
    return not region.endings or page.view.text_of(box).endswith(COLONS)
