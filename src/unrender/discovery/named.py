"""From the pairs that were kept to fields with rules, and to the open rule for names yet unseen."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from unrender.discovery.fields import Found
from unrender.discovery.forms import Form, holder_of, pages_of
from unrender.discovery.markup import markup_name
from unrender.discovery.places import selector
from unrender.discovery.regions import open_rule
from unrender.discovery.sections import Outline
from unrender.discovery.sheets import Sheet
from unrender.discovery.sightings import Sighting, Way
from unrender.discovery.tails import without_tails
from unrender.page.text import collapse, fold, label_key
from unrender.page.tree import children, xpath_string
from unrender.template.model import Cut, Open, Rule, Step, Value

_LONGEST_ITEM = 120
_LONGEST_GLOSS = 40


@dataclass
class Named:
    """A field with the sightings that it stands for."""

    names: tuple[str, ...]
    field: Value
    seen: list[Sighting]


def named_fields(forms: Sequence[Form], sheets: Sequence[Sheet], outline: Outline) -> tuple[list[Found], Open | None]:
    places = {form: selector(form.paths, sheets) for form in forms if form.kept}
    found = [
        entry for form, css in places.items() for seen in form.kept.values() for entry in _fields(css, seen, outline)
    ]
    rule = open_rule(places, sheets, [name for entry in found for name in entry.names])
    return [
        Found(entry.names, entry.field, {s.sheet: s.label.start for s in entry.seen}) for entry in _merged(found)
    ], rule


def _fields(css: str, seen: list[Sighting], outline: Outline) -> Iterator[Named]:
    """One field for a name, or one a section where the name stands in several."""
    name = Counter(sighting.name for sighting in seen).most_common(1)[0][0]
    sections = defaultdict(list)
    for sighting in seen:
        sections[tuple(map(outline.title, sighting.sections))].append(sighting)
    recurs = sum(map(pages_of, sections.values())) > pages_of(seen)
    if not recurs:
        titles = max(sections, key=lambda titles: len(sections[titles]))
        usual = (
            t for t in titles if 2 * sum(len(here) for theirs, here in sections.items() if t in theirs) >= len(seen)
        )
        sections = defaultdict(list, {tuple(usual): seen})
    for titles, here in sections.items():
        within = _within(here[0]) if recurs and titles else ""
        if field := _value(css, here, within):
            yield Named((*titles, name), field, here)


def _within(sighting: Sighting) -> str:
    """An XPath test for the sighting's section."""
    heading = sighting.sections[-1]
    inner = heading.innermost()
    kind = inner.tag if inner.tag.isalnum() else "*"
    kind += f"[@class={xpath_string(name)}]" if (name := inner.element.attr("class")) else ""
    kind += "".join(f"[@{span}]" for span in ("colspan", "rowspan") if inner.element.attr(span))
    text = str(inner.element.xpath("normalize-space()"))
    if heading.tag in ("th", "td", "dt") and not heading.element.attr("rowspan"):  # its pairs stand in the next cell
        return f"[ancestor::*/preceding-sibling::{heading.tag}[1][normalize-space()={xpath_string(text)}]]"
    return f"[preceding::{kind}[1][normalize-space()={xpath_string(text)}]]"


def _rule(css: str, sighting: Sighting, way: Way, within: str) -> Rule:
    label, test = sighting.label, within
    if label.tag:
        step = Step(css, label=collapse(sighting.lead).rstrip(":： "))
    elif label.index == 0 and label.text == sighting.lead:
        step = Step(css, opening=sighting.lead)
    else:
        step = Step(css)
        text, lead = 'normalize-space(translate(., "\xa0\u3000", "  "))', xpath_string(sighting.lead)
        opens = label.text.startswith(sighting.lead) and label.parent.tag != "pre" and not (way.cut and way.cut.until)
        test += f"[text()[{'starts-with' if opens else 'contains'}({text}, {lead})]]"
    xpath = "/".join(filter(None, [test and f"self::*{test}", way.xpath]))
    return Rule((replace(step, xpath=xpath),), way.read, cut=way.cut)


def _value(css: str, seen: list[Sighting], within: str) -> Value | None:
    """The fewest rules that give back the values that were seen."""
    wanted = {sighting.sheet: fold(sighting.value) for sighting in reversed(seen)}
    examples = {(sighting.way, sighting.lead): sighting for sighting in seen}
    options = list(dict.fromkeys(_rule(css, sighting, way, within) for (way, _), sighting in examples.items()))
    got = {rule: {s: fold(s.reader.value(rule, s.reader.tree) or "") for s in wanted} for rule in options}
    rules: list[Rule] = []
    left, right = set(wanted), 0
    while options and left:
        # A rule that misleads on some pages goes after one that is right or silent there.
        best = max(options, key=lambda rule: sum((got[rule][s] == wanted[s]) * 2 - bool(got[rule][s]) for s in left))
        options.remove(best)
        if gained := sum(got[best][sheet] == wanted[sheet] for sheet in left):
            rules.append(best)
            right += gained
            left = {sheet for sheet in left if not got[best][sheet]}
    if right < len(wanted) / 2:
        return None
    if any(_is_glossed(s) for s in seen):
        rules = [replace(rule, read="unglossed") if rule.read == "text" else rule for rule in rules]
    rules = [trimmed for rule in rules for trimmed in without_tails(rule, seen)]
    if (more := _continuation(seen, rules[0])) is not None:
        return Value((rules[0], more), many=True, gather=True)
    if _is_list(seen) and not any(rule.cut and (rule.cut.after or rule.cut.starts) for rule in rules):
        return Value(tuple(replace(rule, cut=replace(rule.cut or Cut(), split="\n")) for rule in rules), many=True)
    # A name may stand twice in one block, once for each value.
    return Value(tuple(rules), many=len({(holder_of(s), s.value) for s in seen}) > len(set(map(holder_of, seen))))


def _is_glossed(sighting: Sighting) -> bool:
    """Whether a small part of the value is ruby or hidden. A long one is what a "more" button would show."""
    sheet = sighting.sheet
    size = sum(len(piece.text) for piece in sheet.pieces[sighting.start : sighting.end] if piece in sheet.glosses)
    return 0 < size < min(_LONGEST_GLOSS, sheet.size(sighting.start, sighting.end))


def _continuation(seen: list[Sighting], rule: Rule) -> Rule | None:
    """A rule for the rows that go on with a value, below a name that spans them or beside an empty cell."""
    sighting = next(filter(_goes_on, seen), None)
    if sighting is None or rule.cut or not rule.find[0].label:
        return None
    row, name = sighting.label.parent.tag, xpath_string(str(sighting.label.element.xpath("normalize-space()")))
    named = 'count(*) > 1 and normalize-space(translate(*[1], "\xa0\u3000", ""))'
    rows = f"{row}[not({named})][not(*[@colspan])][preceding-sibling::{row}[{named}][1]/*[1][normalize-space()={name}]]"
    return Rule((replace(rule.find[0], xpath=f"../following-sibling::{rows}/*[last()][not(self::th)]"),))


def _goes_on(sighting: Sighting) -> bool:
    label, row = sighting.label, sighting.label.parent
    if row.tag not in ("tr", "dl") or label.index or len(row.kids) != 2 or row is row.parent.kids[-1]:
        return False
    below = row.parent.kids[row.index + 1]
    cell = below.kids[0] if below.tag == row.tag and len(below.kids) == 1 else None
    if cell is None or (cell.tag, cell.marks) != (row.kids[1].tag, row.kids[1].marks) or cell.element.attr("colspan"):
        return False
    beside = label.element.attr("rowspan") or children(below.element)[0] != cell.element
    return bool(beside) and sighting.sheet.shared(cell) < 0.8 and not sighting.sheet.linked(cell.start, cell.end)


def _is_list(seen: list[Sighting]) -> bool:
    """Whether the values are items, each a short block of its own."""
    listed = False
    for sighting in seen:
        sheet, start, end = sighting.sheet, sighting.start, sighting.end
        if sheet.pieces[start].line == sheet.pieces[end - 1].line:
            continue
        first = sheet.pieces[start]
        item = next(box for box in first.lineage() if box.parent.end >= end or box.parent is box)
        items = [kid for kid in item.parent.kids[item.index :] if kid.end <= end]
        if any(kid.tag != item.tag or sheet.size(kid.start, kid.end) > _LONGEST_ITEM for kid in items):
            return False
        listed |= item.tag in ("li", "dd", "div")
    return listed


def _merged(found: list[Named]) -> list[Named]:
    """A name in several forms is one field, unless a page gives it different values."""
    merged: dict[str, list[Named]] = defaultdict(list)
    for entry in sorted(found, key=lambda entry: (-pages_of(entry.seen), entry.seen[0].start)):
        rivals = merged[label_key(entry.names[-1])]
        values = {sighting.sheet: fold(sighting.value) for sighting in entry.seen}
        for rival in rivals:
            both = [values[s.sheet] == fold(s.value) for s in rival.seen if s.sheet in values]
            if (all(both) and rival.names == entry.names) or not both:
                rival.field = replace(rival.field, rules=rival.field.rules + entry.field.rules)
                rival.seen = rival.seen + entry.seen
                break
        else:
            if any(rival.names == entry.names for rival in rivals):
                around = (markup_name(box.marks) for box in entry.seen[0].anchor.parent.lineage())
                entry.names = (*entry.names[:-1], next(filter(None, around), "more"), entry.names[-1])
            if all(rival.names != entry.names for rival in rivals):
                rivals.append(entry)
    return [entry for rivals in merged.values() for entry in rivals]
