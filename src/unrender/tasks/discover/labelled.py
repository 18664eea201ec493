"""From pairs to fields: one for each name in each section, whatever its forms and spellings."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import mode

from msgspec.structs import replace

from unrender.induction.untaught.labels import LabelCandidate
from unrender.page.text import label_key
from unrender.tasks.discover.label_rules import LabelRules
from unrender.tasks.discover.open_rule import open_rule
from unrender.tasks.discover.pairs import Pair
from unrender.tasks.discover.sections import NO_SECTION, Section, Sections, sections_of
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.model import Open, Rule, Value

_GRADES = 3
"""Labels are about as likely if their probabilities are the same in so many grades."""


def labelled_fields(pairs: Sequence[Pair], study: Study) -> tuple[list[FoundField], Open | None]:
    forms = {pair.label.form for pair in pairs}
    for reader in study.readers.values():
        reader.prepare(len(forms), reader.tree)  # each form has a selector
    sections = sections_of(pairs, study)
    rules = LabelRules(study)
    distinct = _distinct_names(pairs)
    grouped: dict[tuple[str, str], list[tuple[Pair, Value]]] = defaultdict(list)
    for pair in sorted(pairs, key=_precedence):
        name = pair.label.name
        own_sections = _sections(pair.label, sections)
        for section, css in own_sections:
            under = (css, section) if len(own_sections) > 1 else None
            namesakes = grouped[section, name if name in distinct else label_key(name)]
            # Where pages have a name at two places, the second names something else.
            beside = {page for other, _ in namesakes for page in other.label.pages}.intersection(pair.label.pages)
            if 2 * len(beside) <= len(pair.label.pages):
                namesakes.append((pair, rules.value(pair, under, exact=name in distinct)))
    fields = [_merged(section, alternatives) for (section, _), alternatives in grouped.items()]
    names = {name for field in fields for name in field.path}
    return fields, open_rule(pairs, rules, sections, names)


def _precedence(pair: Pair) -> tuple[float, int, int]:
    """Of labels that are about as likely, the commoner comes first, and then the one higher on its page."""
    return -round(pair.label.probability * _GRADES), -len(pair.label.pages), pair.label.first.start


def _sections(label: LabelCandidate, sections: Sections) -> list[Section]:
    """Several only if one page has the label in several. Pages that merely disagree on its heading share one field."""
    found = [sections[each] for each in label.occurrences if each in sections]
    if not found:
        return [NO_SECTION]
    by_name = {section.name: section for section in found}
    if any(len({sections.get(each, NO_SECTION).name for each in on_page}) > 1 for on_page in label.pages.values()):
        return list(by_name.values())
    return [by_name[mode(section.name for section in found)]]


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


def _merged(section: str, alternatives: list[tuple[Pair, Value]]) -> FoundField:
    """One field for a name that stands in several forms or spellings."""
    pair, first = alternatives[0]
    values = [value for _, value in alternatives]
    rules: dict[Rule, Rule] = {}  # of those that differ only in confidence, the first
    for value in values:
        for rule in value.rules:
            rules.setdefault(replace(rule, confidence=1), rule)
    field = replace(first, rules=tuple(rules.values()), many=any(value.many for value in values))
    name, inline = pair.label.name, pair.label.first.inline
    return FoundField((section, name) if section else (name,), field, pair.pieces, inline.start if inline else 0)
