"""From a list that was found to a field: where its units stand, and the values within each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median

from msgspec.structs import replace

from unrender.discovery.fields import Found, put
from unrender.discovery.markup import markup_name, tag_name
from unrender.discovery.places import path_of, selector, step_css
from unrender.discovery.repeats import Repeat
from unrender.discovery.sections import Outline
from unrender.discovery.sheets import Sheet, marks_of
from unrender.page.text import UNSEEN, collapse, text_of
from unrender.page.tree import Element, Text, children, classes, xpath_string
from unrender.template.extract import fill, filled
from unrender.template.model import Cut, Field, Records, Rule, Step, Units, Value
from unrender.template.pairs import inline_pairs, is_name, name_of
from unrender.template.units import find_units

_SAMPLED_PAGES = 6
_SAMPLED_UNITS = 8  # a page
_MAX_DEPTH = 12
_MAX_FIELDS = 40
_WORD = re.compile(r"\w")


def list_field(repeat: Repeat, sheets: Sequence[Sheet], outline: Outline) -> Found | None:
    stretches = repeat.stretches
    css = selector((path_of(stretch.holder) for stretch in stretches), sheets)
    field = _table(repeat, css) if repeat.cutting.headers else _records(repeat, css)
    if field is None:
        return None
    titles = Counter(tuple(map(outline.title, outline.over(s.sheet, s.holder, s.units[0][0]))) for s in stretches)
    names, count = titles.most_common(1)[0]
    if repeat.cutting.start == "p" and isinstance(field, Value):
        names = ("body",)
    elif not names or count < 0.7 * len(stretches):
        first = stretches[0]
        around = (markup_name(box.marks) for box in islice(first.holder.lineage(), 2))
        names = (next(filter(None, around), "items"),)
    return Found(names, field, median(s.units[0][0] / len(s.sheet.pieces) for s in stretches))


def _table(repeat: Repeat, css: str) -> Records | None:
    """A table's columns are found by their headers, wherever they stand."""
    stretch = max(repeat.stretches, key=lambda stretch: len(stretch.units))
    sheet = stretch.sheet
    grid = sheet.reader.grid(stretch.holder.element)
    lines = (box.element for start, _ in stretch.units for box in sheet.pieces[start].lineage())
    rows = [grid.row_of[line] for line in lines if line in grid.row_of]
    first = next((row for row in rows if any(cell and cell.tag == "td" for cell in grid.rows[row])), None)
    if first is None:
        return None
    fields: dict[str, Field] = {}
    for column in range(min(len(grid.rows[first]), _MAX_FIELDS * 2)):
        cells = [c for c in grid.above(first, column) if not any(r[0] == c == r[-1] for r in grid.rows[:first] if r)]
        headers = tuple(text for cell in cells if (text := text_of(cell).replace("\n", " ")))
        value = Value((Rule((Step(column=headers),)),))
        if headers and (grid.column(headers) or (-1,))[0] == column:
            put(fields, [name_of(header) or header for header in headers], value)
        elif column == 0 and not headers:
            put(fields, ["name"], Value((Rule((Step(xpath="*[1]"),)),)))
    head = grid.above(first, len(grid.rows[first]) - 1)
    if len(fields) < 2 or not head:
        return None
    last = xpath_string(str(head[-1].xpath("normalize-space()")))
    rows_step = Step(css, xpath=f"self::*[*/tr/*[normalize-space()={last}]]/*/tr[td]")
    return Records((Units((rows_step,), skip=(text_of(grid.lines[first - 1]),)),), fields, least=2)


def _records(repeat: Repeat, css: str) -> Field | None:
    part, start, _ = repeat.cutting
    units = Units((Step(css),), part, start) if part else Units((Step(f"{css} > {start}"),))
    wanted: dict[Sheet, int] = Counter()
    for stretch in repeat.stretches:
        wanted[stretch.sheet] += len(stretch.units)
    found = {sheet: find_units(sheet.reader, units, sheet.reader.tree) for sheet in wanted}
    # A unit that several pages have alike, and that is not of the list's shape, is a menu or a header.
    texts = Counter(text for all in found.values() for text in {text_of(unit) for unit in all[:3] + all[-3:]})
    listed = {s.sheet.pieces[start].text for s in repeat.stretches for start, _ in s.units}
    fixed = [text for text, count in texts.items() if text and count > 1]
    if skip := tuple(sorted(text for text in fixed if not any(map(text.startswith, listed)))):
        units = replace(units, skip=skip)
    found = {sheet: find_units(sheet.reader, units, sheet.reader.tree) for sheet in list(found)[:_SAMPLED_PAGES]}
    sample = [unit for all in found.values() for unit in _spread([u for u in all if u.text.strip()])]
    fields: dict[str, Field] = {}
    readings: set[tuple[str | None, ...]] = {(None,) * len(sample)}
    reader = repeat.stretches[0].sheet.reader
    for name, value in islice(_Columns(sample).within(sample, (), ""), _MAX_FIELDS):
        reading = tuple(reader.value(value.rules[0], unit) for unit in sample)
        if reading not in readings and not (name in ("url", "image") and f"{name} 2" in fields):
            readings.add(reading)
            put(fields, [name], value)
    if not fields:
        return None
    prose = start == "p" and median(stretch.parts for stretch in repeat.stretches) < 2 and "url" not in fields
    if not part and (prose or len(fields) == 1):
        return Value((Rule(units.find),), many=True)
    # Headers, pagers and advertisements among the records fill few fields: ask for as many as keeps the rest.
    counts = {sheet: [filled(fill(fields, sheet.reader, unit)) for unit in _ends(all)] for sheet, all in found.items()}
    odd = {sheet: len(all) - wanted[sheet] for sheet, all in found.items()}
    least = min(
        range(1, max(1, len(fields) * 2 // 3) + 1),
        key=lambda least: sum(abs(sum(count < least for count in counts[sheet]) - odd[sheet]) for sheet in counts),
    )
    return Records((units,), fields, least)


def _spread(units: list[Element]) -> list[Element]:
    inner = units[1:-1] if len(units) > 4 else units
    return inner[:: len(inner) // _SAMPLED_UNITS + 1]


def _ends(units: list[Element]) -> list[Element]:
    return units if len(units) <= 40 else units[:20] + units[-20:]


def _own_text(element: Element) -> str:
    return collapse(" ".join([node.data for node in element.children if type(node) is Text]))


class _Columns:
    """The values of records, found by laying their subtrees over one another."""

    def __init__(self, units: list[Element]) -> None:
        self.least = max(1, 0.2 * len(units))
        self.label = ""
        """The name that the records show before the next value."""

    def within(self, elements: list[Element], steps: tuple[str, ...], name: str) -> Iterator[tuple[str, Value]]:
        """`elements` are one element of each record, and `steps` lead to it."""
        first = elements[0]
        if steps:
            name = first.attr("itemprop") or markup_name(_shared_marks(elements)) or tag_name(first.tag, name)
        find = (Step(":scope > " + " > ".join(steps)),) if steps else ()
        groups = self._groups(elements) if len(steps) < _MAX_DEPTH else {}
        own = [text for element in elements if _WORD.search(text := _own_text(element))]
        # Children that come and go within a text are part of it, like the highlighted words of a search result.
        prose = len(own) > len(elements) / 2 and all(
            len({len(kids) for kids in group}) > 1 or len(group) < 0.8 * len(elements) for group in groups.values()
        )
        if not groups or (prose and len(set(own)) > 1):
            yield from self._text([text_of(element) for element in elements], Rule(find), name)
            groups = {}
        elif len(own) >= self.least:
            yield from self._text(own, Rule(find, "own"), name)
        for attribute, called in (("href", "url"), ("src", "image")):
            links = {element.attr(attribute) for element in elements}
            if len(links) > 1 and not any((link or "").startswith(("javascript:", "#", "data:")) for link in links):
                yield called, Value((Rule(find, attribute=attribute),))
        for step, group in groups.items():
            counts = Counter(map(len, group))
            usual, times = counts.most_common(1)[0]
            if max(counts) > 1 and times < 0.7 * len(group):
                every = Rule((Step(":scope > " + " > ".join((*steps, step))),))
                if len({text_of(kid) for kids in group for kid in kids}) > 1:
                    called = self._take(name or markup_name(_shared_marks([kids[0] for kids in group])))
                    yield called, Value((every,), many=True)
                continue
            for index in range(min(usual, _MAX_FIELDS)):
                nth = f"{step}:nth-child({index + 1} of {step})" if usual > 1 else step
                yield from self.within([kids[index] for kids in group if index < len(kids)], (*steps, nth), name)

    def _groups(self, elements: list[Element]) -> dict[str, list[list[Element]]]:
        """The children by tag and class; for each kind, those of each record that has any."""
        kids = [[kid for kid in children(element) if kid.tag not in UNSEEN] for element in elements]
        usual = Counter(name for some in kids for name in dict.fromkeys(n for kid in some for n in classes(kid)[:1]))
        groups: dict[str, list[list[Element]]] = defaultdict(list)
        for some in kids:
            mine = defaultdict(list)
            for kid in some:
                if kid.tag in ("td", "th"):
                    mine[kid.tag].append(kid)
                elif kid.tag == "img" or kid.text.strip() or kid.select_one("img") is not None:
                    marks = [f".{name}" for name in classes(kid)[:1] if usual[name] > len(elements) / 2]
                    mine[step_css(kid.tag, marks)].append(kid)
            for step, found in mine.items():
                groups[step].append(found)
        # A bare tag must not take the children that a class claims.
        return {
            step + "".join(f":not({other})" for other in groups if other.startswith(f"{step}.")): group
            for step, group in groups.items()
            if len(group) >= self.least
        }

    def _text(self, texts: list[str], rule: Rule, name: str) -> Iterator[tuple[str, Value]]:
        texts = [text for text in texts if _WORD.search(text)]
        if len(texts) < self.least:
            return
        if len(set(texts)) == 1 and len(texts) > 1 and (texts[0][-1] in ":：" or not self.label):
            self.label = name_of(texts[0]) if texts[0][-1] in ":：" and is_name(texts[0]) else ""
            return
        leads = Counter(pair.lead for text in texts for pair in inline_pairs(text.partition("\n")[0])[:1] if pair.value)
        if leads and (lead := leads.most_common(1)[0])[1] > 0.9 * len(texts) and "\n" not in "".join(texts):
            yield name_of(lead[0]), Value((Rule(rule.find, rule.read, cut=Cut(after=lead[0])),))
        else:
            yield self._take(name), Value((rule,))

    def _take(self, name: str) -> str:
        label, self.label = self.label, ""
        return label or name or "text"


def _shared_marks(elements: list[Element]) -> list[str]:
    others = [set(marks_of(element)) for element in elements[1:4]]
    return [mark for mark in marks_of(elements[0]) if all(mark in marks for marks in others)]
