"""From pairs to fields: their rules, their backups, and the open rule for names that are yet to be seen."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, combinations

from msgspec.structs import replace

from unrender.induction.labels import Form, LabelCandidate, Occurrence
from unrender.induction.reaches import Span, inner_boxes
from unrender.layout.selectors import path_of, selectors_of, step_of, tag_of
from unrender.page.names import COLONS
from unrender.page.text import BREAKING, collapse, label_key, text_of
from unrender.page.tree import css_string
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.tasks.discover.pairs import Pair
from unrender.tasks.discover.sections import Sections, sections_of
from unrender.tasks.discover.study import Finding, Study
from unrender.template.model import Open, Pairs, Rule, Step, Value
from unrender.template.pairs import new_pairs

_CHECKED_PAGES = 3
_STEPS = 3
_CROWD = 3
"""Every match of a label's selector has its text read, so it may find only so many times what the form has."""
_NARROWINGS = (
    "",
    ":first-child",
    ":nth-child(odd)",
    ":nth-child(even)",
    ":has(b, strong)",
    ":not([colspan], [rowspan])",
)


class LabelRules:
    """Writes the rules of pairs. Labels of one form share a selector, so that a page's labels are read once."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.css: dict[Form, str] = {}

    def value(self, pair: Pair, under: tuple[str, str] | None = None, *, exact: bool = False) -> Value:
        label = replace(self._step(pair.label), extent=pair.extent, under=under, exact=exact)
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

    def _step(self, label: LabelCandidate) -> Step:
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
        scope = first.page.view.root if first.page.view.root.tag != "html" else None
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
        for page in spread(list(label.pages), _CHECKED_PAGES):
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
        if is_item and boxes[1:] and sum(box.end - box.start for box in boxes) == span.end - span.start:
            return boxes
    return None


def labelled_fields(pairs: Sequence[Pair], study: Study) -> tuple[list[Finding], Open | None]:
    sections = sections_of(pairs, study)
    rules = LabelRules(study)
    distinct = _distinct_names(pairs)
    grouped: dict[tuple[str, str], list[tuple[Pair, Value]]] = defaultdict(list)
    for pair in sorted(pairs, key=_precedence):
        name = pair.label.name
        own_sections = _sections(pair, sections)
        for section, css in own_sections.items():
            under = (css, section) if len(own_sections) > 1 else None
            namesakes = grouped[section, name if name in distinct else label_key(name)]
            # Where pages have a name at two places, the second names something else.
            beside = {page for other, _ in namesakes for page in other.label.pages}.intersection(pair.label.pages)
            if 2 * len(beside) <= len(pair.label.pages):
                namesakes.append((pair, rules.value(pair, under, exact=name in distinct)))
    findings = [_merged(section, alternatives) for (section, _), alternatives in grouped.items()]
    names = {name for finding in findings for name in finding.path}
    return findings, _open_rule(pairs, rules, sections, names)


def _precedence(pair: Pair) -> tuple[float, int, int]:
    """Of labels that are about as likely, the commoner comes first, and then the one higher on its page."""
    return -round(pair.label.probability * _STEPS), -len(pair.label.pages), pair.label.firsts[0].start


def _sections(pair: Pair, sections: Sections) -> dict[str, str]:
    """The names of the sections in which a label stands, each with its CSS. The empty name stands for none."""
    occurrences = [each for found in pair.label.pages.values() for each in found]
    named = {sections.names[each]: sections.css[each] for each in occurrences if each in sections.names}
    is_in_several = any(len({sections.names.get(each) for each in found}) > 1 for found in pair.label.pages.values())
    if named and not is_in_several:  # it is one field, even if pages put it under different headings
        usual = Counter(sections.names[each] for each in occurrences if each in sections.names).most_common(1)[0][0]
        return {usual: named[usual]}
    return named or {"": ""}


def _distinct_names(pairs: Sequence[Pair]) -> set[str]:
    """The names that differ from another by case or a final s, and stand on one page with it."""
    alike: dict[str, list[LabelCandidate]] = defaultdict(list)
    for pair in pairs:
        alike[label_key(pair.label.name)].append(pair.label)
    return {
        label.name
        for labels in alike.values()
        for one, other in combinations(labels, 2)
        if one.name != other.name and not one.pages.keys().isdisjoint(other.pages)
        for label in (one, other)
    }


def _merged(section: str, alternatives: list[tuple[Pair, Value]]) -> Finding:
    """One field for a name that stands in several forms or spellings."""
    pair, first = alternatives[0]
    values = [value for _, value in alternatives]
    rules = {replace(rule, confidence=1): rule for value in reversed(values) for rule in value.rules}
    ordered = tuple(dict.fromkeys(rules[replace(rule, confidence=1)] for value in values for rule in value.rules))
    field = replace(first, rules=ordered, many=any(value.many for value in values))
    inline = pair.label.firsts[0].inline
    return Finding(
        (section, pair.label.name) if section else (pair.label.name,), field, pair.pieces, inline.start if inline else 0
    )


def _open_rule(pairs: Sequence[Pair], rules: LabelRules, sections: Sections, names: set[str]) -> Open | None:
    by_form: dict[object, list[Pair]] = defaultdict(list)
    for pair in pairs:
        by_form[pair.label.form[:3]].append(pair)
    regions = [region for each in by_form.values() if each[1:] and (region := _region(each, rules, sections))]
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
    form = pairs[0].label.form
    occurrences = [each for pair in pairs for each in pair.label.firsts]
    headings = Counter(sections.css.get(each, "") for each in occurrences).most_common(1)[0][0]
    if form not in rules.css or form.mark in ("dash", "count"):
        return None
    extents = Counter(extent for pair in pairs for extent in {pair.extent, *pair.reach.extents})
    extent = max([pair.extent for pair in pairs], key=extents.__getitem__)
    if (css := _only_labels(pairs, rules.css[form], rules.study)) is None:
        return None
    endings = (
        "".join(COLONS)
        if all(each.page.view.text(each.start, each.end).endswith(COLONS) for each in occurrences)
        else ""
    )
    value = Rule((Step(extent=extent),))
    if form.kind == "name":
        return Pairs(css, "names" if form.mark != "none" else "texts", value, sections=headings)
    return Pairs(css, "opening" if form.kind == "opening" else "label", value, endings, headings)


def _only_labels(pairs: list[Pair], css: str, study: Study) -> str | None:
    """A selector for the form under which nearly all names are its labels, and not their values or other things."""
    form = pairs[0].label.form
    pages = spread(list(dict.fromkeys(page for pair in pairs for page in pair.label.pages)), _CHECKED_PAGES)
    labels = {(page, each.box) for pair in pairs for page in pages for each in pair.label.pages.get(page, ())}
    values = [span for pair in pairs for span in pair.spans if span.end > span.start]
    around = {box for _, label in labels for box in label.lineage()}
    around.update(box for span in values for box in span.occurrence.page.view.pieces[span.start].box.lineage())
    first = pairs[0].label.firsts[0]
    for base in chain([css], selectors_of(study.layout, first.box)):
        for narrowing in _NARROWINGS if form.kind != "name" else [""]:
            found = {
                (p, box) for p in pages for e in p.view.scope.select(base + narrowing) if (box := p.view.box_of.get(e))
            }
            others = [(page, box) for page, box in found - labels if page.own(box.start, box.end)]
            is_apart = not any(box in around for _, box in others)
            if labels <= found and is_apart and _CROWD * len(others) < len(labels):
                return base + narrowing
    return None
