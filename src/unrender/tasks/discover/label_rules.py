"""The rules that lead from a label to its value, and their backups."""

from collections import defaultdict
from itertools import chain
from statistics import mode

from msgspec.structs import replace

from unrender.induction.untaught.characters import compact
from unrender.induction.untaught.labels import CAPTIONS, Form, LabelCandidate, Occurrence
from unrender.induction.untaught.reaches import Span, inner_boxes
from unrender.layout import AlignedPage
from unrender.layout.selectors import path_of, scope_of, selectors_of, step_of, tag_of
from unrender.page.text import BREAKING, collapse, text_of
from unrender.page.tree import css_string
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.tasks.discover.pairs import Pair
from unrender.tasks.discover.study import Study
from unrender.template.model import Rule, Step, Value

CHECKED_PAGES = 3
"""A selector is tried on so many of the pages."""
_MATCHES_PER_LABEL = 3
_SPARE_MATCHES = 9
"""Extraction reads the text of every match of a label's selector, so it must not match much besides the labels."""
_ITEM_TAGS = ("li", "dd", "td", "a")


class LabelRules:
    """Writes the rules of pairs. Labels of one form share a selector, so that a page's labels are read once."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.selectors: dict[Form, str] = {}

    def value(self, pair: Pair, under: tuple[str, str] | None = None, *, exact: bool = False) -> Value:
        """`under` and `exact` are those of the label's step."""
        label = replace(self.step(pair.label), extent=pair.extent, under=under, exact=exact)
        reading = pair.reach.reading
        rule = replace(reading, find=(label, *reading.find), confidence=round(pair.confidence, 2))
        items = _items(pair) if pair.reach.is_whole else ""
        rules = (replace(rule, find=(label, Step(items))), rule) if items else (rule,)
        by_tag = replace(label, css=tag_of(pair.label.first.box))
        has_backup = label.wording and label.css != by_tag.css and not under
        backups = (replace(rule, find=(by_tag, *reading.find)),) if has_backup else ()
        repeating = [] if under else [page for page, found in pair.label.pages.items() if len(found) > 1]
        many = bool(items) or any(self._gives_several(rule, page) for page in repeating)
        return Value(rules, many=many, distinct=many and bool(repeating), backups=backups)

    def _gives_several(self, rule: Rule, page: AlignedPage) -> bool:
        return len(set(self.study.readers[page].values(rule, page.view.scope))) > 1

    def step(self, label: LabelCandidate) -> Step:
        """The step that finds a label."""
        layout, first = self.study.layout, label.first
        if first.icon:
            icon = _icon_selector(first.icon)
            return Step(icon if first.icon is first.box else f"{step_of(layout, first.box)}:has({icon})")
        wording, scope = _wording(label), scope_of(first.page)
        if first.box is scope:
            return wording
        shared = [self.selectors[label.form]] if label.form in self.selectors else []
        narrow = (css for css in selectors_of(layout, first.box, scope) if self._is_narrow(css, first))
        for css in chain(shared, narrow):
            if self._finds(step := replace(wording, css=css), label):
                self.selectors.setdefault(label.form, css)
                return step
        return replace(wording, css=path_of(layout, first.box, scope))

    def _is_narrow(self, css: str, label: Occurrence) -> bool:
        page = label.page
        labels = page.path_uses[page.paths[label.box.index]]
        matches = self.study.readers[page].move(Step(css), page.view.scope)
        return len(matches) <= _MATCHES_PER_LABEL * labels + _SPARE_MATCHES

    def _finds(self, step: Step, label: LabelCandidate) -> bool:
        """Whether the step finds the label and nothing else."""
        for page in spread(list(label.pages), CHECKED_PAGES):
            found = self.study.readers[page].labels(replace(step, exact=True), page.view.scope)
            if [each.node for each in found] != [each.label.node for each in label.pages[page]]:
                return False
        return True


def _wording(label: LabelCandidate) -> Step:
    """The step that knows a label by its text alone."""
    first = label.first
    if label.form.kind == "label":
        return Step(label=collapse(first.box.element.text))
    if label.form.kind == "opening":
        return Step(opening=first.page.view.pieces[first.start].text)
    return Step(name=label.name)


def _icon_selector(icon: Box) -> str:
    key, caption = next((key, caption) for key in CAPTIONS if (caption := icon.element.attr(key)))
    return f"{tag_of(icon)}[{key}={css_string(caption)}]"


def _items(pair: Pair) -> str:
    """CSS for a value's items, if it is nothing but like elements side by side: list items, definitions or chips."""
    steps = [step_of(span.occurrence.page.layout, items[0]) for span in pair.spans if (items := _item_boxes(span))]
    if not steps:
        return ""
    css = mode(steps)
    for span, text in pair.reach.values:
        joined = "".join(text_of(element) for element in span.element.select(css))
        if joined and compact(joined) != compact(text):
            return ""
    return css


def _item_boxes(span: Span) -> list[Box]:
    page = span.occurrence.page
    by_path: dict[int, list[Box]] = defaultdict(list)
    for box in sorted(inner_boxes(span), key=lambda box: box.index):
        by_path[page.paths[box.index]].append(box)
    for boxes in by_path.values():
        is_item = boxes[0].tag in _ITEM_TAGS or (boxes[0].classes and boxes[0].tag not in BREAKING)
        if is_item and len(boxes) > 1 and sum(box.end - box.start for box in boxes) == span.end - span.start:
            return boxes
    return []
