"""The rules that lead from a label to its value, and their backups."""

from collections import Counter, defaultdict
from itertools import chain

from msgspec.structs import replace

from unrender.induction.untaught.labels import Form, LabelCandidate, Occurrence
from unrender.induction.untaught.reaches import Span, inner_boxes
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
_CROWD = 3
"""Every match of a label's selector has its text read, so it may find only so many times what the form has."""


class LabelRules:
    """Writes the rules of pairs. Labels of one form share a selector, so that a page's labels are read once."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.css: dict[Form, str] = {}

    def value(self, pair: Pair, under: tuple[str, str] | None = None, *, exact: bool = False) -> Value:
        label = replace(self.step(pair.label), extent=pair.extent, under=under, exact=exact)
        reading = pair.reach.reading
        items = _items(pair) if reading.is_plain and not reading.find else ""
        find = (label, Step(items)) if items else (label, *reading.find)
        rule = replace(reading, find=find, confidence=round(pair.confidence, 2))
        rules = (rule, replace(rule, find=(label,))) if items else (rule,)
        by_tag = replace(label, css=tag_of(pair.label.firsts[0].box))
        is_portable = label.wording and label.css != by_tag.css and not under
        backups = (replace(rules[-1], find=(by_tag, *reading.find)),) if is_portable else ()
        is_repeated = not under and any(len(found) > 1 for found in pair.label.pages.values())
        many = bool(items) or (is_repeated and self._differ(rules[-1], pair))
        return Value(rules, many=many, distinct=many and is_repeated, backups=backups)

    def _differ(self, rule: Rule, pair: Pair) -> bool:
        pages = [page for page, found in pair.label.pages.items() if len(found) > 1]
        return any(len(set(self.study.readers[page].values(rule, page.view.scope))) > 1 for page in pages)

    def step(self, label: LabelCandidate) -> Step:
        """The step that finds a label."""
        first = label.firsts[0]
        if first.icon:
            caption = next(key for key in ("alt", "title", "aria-label") if first.icon.element.attr(key))
            icon = f"{tag_of(first.icon)}[{caption}={css_string(first.icon.element.attr(caption) or '')}]"
            return Step(icon if first.icon is first.box else f"{step_of(self.study.layout, first.box)}:has({icon})")
        wording = {
            "label": Step(label=collapse(first.box.element.text)),
            "opening": Step(opening=first.page.view.pieces[first.start].text),
            "name": Step(name=label.name),
        }[label.form.kind]
        known = [self.css[label.form]] if label.form in self.css else []
        scope = scope_of(first.page)
        if first.box is scope:
            return wording
        for css in chain(known, selectors_of(self.study.layout, first.box, scope)):
            if (css in known or self._is_narrow(css, first)) and self._finds(replace(wording, css=css), label):
                self.css.setdefault(label.form, css)
                return replace(wording, css=css)
        return replace(wording, css=path_of(self.study.layout, first.box, scope))

    def _is_narrow(self, css: str, first: Occurrence) -> bool:
        page = first.page
        like_it = page.path_uses[page.paths[first.box.index]]
        return len(page.view.scope.select(css)) <= _CROWD * (like_it + _CROWD)

    def _finds(self, step: Step, label: LabelCandidate) -> bool:
        """Whether the step finds the label and nothing else."""
        for page in spread(list(label.pages), CHECKED_PAGES):
            found = self.study.readers[page].labels(replace(step, exact=True), page.view.scope)
            if [each.node for each in found] != [each.label.node for each in label.pages[page]]:
                return False
        return True


def _items(pair: Pair) -> str:
    """CSS for a value's items, if it is nothing but like elements side by side: list items, definitions or chips."""
    steps: Counter[str] = Counter()
    for span in pair.spans:
        if (items := _item_boxes(span)) is None:
            continue
        page = span.occurrence.page
        steps[step_of(page.layout, items[0])] += 1
    if not steps:
        return ""
    css = steps.most_common(1)[0][0]
    for span, text in zip(pair.spans, filter(None, pair.reach.texts), strict=True):
        joined = "".join(text_of(element) for element in span.element.select(css))
        if joined and "".join(joined.split()) != "".join(text.split()):
            return ""
    return css


def _item_boxes(span: Span) -> list[Box] | None:
    page = span.occurrence.page
    by_path: dict[int, list[Box]] = defaultdict(list)
    for box in sorted(inner_boxes(span), key=lambda box: box.index):
        by_path[page.paths[box.index]].append(box)
    for boxes in by_path.values():
        is_item = boxes[0].tag in ("li", "dd", "td", "a") or (boxes[0].classes and boxes[0].tag not in BREAKING)
        if is_item and len(boxes) > 1 and sum(box.end - box.start for box in boxes) == span.end - span.start:
            return boxes
    return None
