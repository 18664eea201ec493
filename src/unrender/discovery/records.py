"""From a list that was found to a field: where its units stand, and the values within each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median

from msgspec.structs import replace

from unrender.discovery.columns import MAX_FIELDS, record_fields
from unrender.discovery.fields import Found, put
from unrender.discovery.markup import markup_name
from unrender.discovery.places import path_of, selector
from unrender.discovery.repeats import Repeat
from unrender.discovery.sections import Outline
from unrender.discovery.sheets import Sheet
from unrender.page.grid import Grid
from unrender.page.text import text_of
from unrender.page.tree import Element, children, xpath_string
from unrender.template.fill import fill, filled
from unrender.template.model import Cut, Field, Records, Rule, Step, Units, Value
from unrender.template.pairs import name_of
from unrender.template.units import find_units

_SAMPLED_PAGES = 6
_SAMPLED_UNITS = 8  # a page


def list_field(repeat: Repeat, sheets: Sequence[Sheet], outline: Outline) -> Found | None:
    stretches = repeat.stretches
    css = selector((path_of(stretch.holder) for stretch in stretches), sheets)
    field = _table(repeat, css) if repeat.cutting.headers else _records(repeat, css)
    if field is None:
        return None
    titles = Counter(tuple(map(outline.title, outline.over(s.sheet, s.holder, s.units[0][0]))) for s in stretches)
    names, count = titles.most_common(1)[0]
    if isinstance(field, Value) and (repeat.cutting.start == "p" or repeat.cutting.part):
        names = ("body",)
    elif not names or count < 0.7 * len(stretches):
        first = stretches[0]
        around = (markup_name(box.marks) for box in islice(first.holder.lineage(), 2))
        names = (next(filter(None, around), "items"),)
    return Found(names, field, {s.sheet: s.units[0][0] for s in reversed(stretches)})


def _table(repeat: Repeat, css: str) -> Records | None:
    """A table's columns are found by their headers, wherever they stand and whichever of them a page has."""
    columns: dict[Step, list[str]] = {}
    tests: set[str] = set()
    skipped: set[str] = set()
    for stretch in {s.headers: s for s in sorted(repeat.stretches, key=lambda s: len(s.units))}.values():
        grid = stretch.sheet.reader.grid(stretch.holder.element)
        lines = (box.element for start, _ in stretch.units for box in stretch.sheet.pieces[start].lineage())
        rows = (grid.row_of[line] for line in lines if line in grid.row_of)
        first = next((row for row in rows if any(cell and cell.tag == "td" for cell in grid.rows[row])), 0)
        last = None
        for column, cells in enumerate(_headers(grid, first)):
            texts = list(map(text_of, cells))
            headers = tuple(text.replace("\n", " ") for text in texts)
            if headers and (grid.column(headers) or (-1,))[0] == column:
                columns[Step(column=headers)] = [name_of(text) or text for text in texts]
                last = cells[-1]
            elif column == 0 and not headers:
                columns[Step(xpath="*[1]")] = ["name"]
        if last is not None:
            tests.add(_has_text(last))
            skipped.update(_has_text(line) for line in grid.lines[first - 1 : first] if line.select_one("td"))
    fields: dict[str, Field] = {}
    for step, names in columns.items():
        put(fields, names, Value((Rule((step,)),)))
    if len(fields) < 2:
        return None
    step = Step(css, xpath=f"self::*[*/tr/*[{' or '.join(sorted(tests))}]]/*/tr[td]{_none_of(skipped)}")
    return Records((Units((step,)),), fields, least=2)


def _has_text(element: Element) -> str:
    return f"normalize-space()={xpath_string(str(element.xpath('normalize-space()')))}"


def _none_of(tests: set[str]) -> str:
    return "".join(f"[not({test})]" for test in sorted(tests))


def _headers(grid: Grid, first: int) -> Iterator[list[Element]]:
    """For each column, the cells with text over the first record. One that covers its row is a caption."""
    captions = {row[0] for row in grid.rows[:first] if row and row[0] == row[-1]}
    for column in range(min(len(grid.rows[first]), MAX_FIELDS * 2) if first else 0):
        yield [cell for cell in grid.above(first, column) if cell not in captions and text_of(cell)]


def _units(repeat: Repeat, css: str) -> Units:
    part, start, _, nested = repeat.cutting
    if nested:
        return Units((Step(f"{css} {start}", xpath="self::*[normalize-space()]"),))
    if part:
        return Units((Step(css),), part, start)
    boxes = {s.holder: {kid.start: kid for kid in s.holder.kids} for s in repeat.stretches}
    widths = {len(children(boxes[s.holder][at].element)) for s in repeat.stretches for at, _ in s.units[:50]}
    # Rows of another width are menus, captions and pagers.
    width = f"[count(*)={min(widths)}]" if start == "tr" and len(widths) == 1 and min(widths) > 1 else ""
    return Units((Step(f"{css} > {start}", xpath=f"self::*{width}[normalize-space()]"),))


def _without_fixed(units: Units, repeat: Repeat) -> Units:
    """A unit at either end that several pages have alike, and that is not of the list's shape, is the site's."""
    readers = dict.fromkeys(stretch.sheet.reader for stretch in repeat.stretches)
    found = (list(find_units(reader, units, reader.tree)) for reader in readers)
    ends = [{text_of(unit): unit for unit in some[:3] + some[-3:]} for some in found]
    texts = Counter(text for units_by_text in ends for text in units_by_text)
    listed = {s.sheet.pieces[start].text for s in repeat.stretches for start, _ in s.units}
    fixed = {text for text, count in texts.items() if text and count > 1 and not any(map(text.startswith, listed))}
    tests = set() if units.part else {_has_text(some[text]) for some in ends for text in fixed & some.keys()}
    if len(tests) == len(fixed) > 0:  # XPath tells them far faster, unless a script in them changes
        return Units((replace(units.find[0], xpath=units.find[0].xpath + _none_of(tests)),))
    return replace(units, skip=tuple(sorted(fixed)))


def _records(repeat: Repeat, css: str) -> Field | None:
    part, start, _, nested = repeat.cutting
    units = _without_fixed(_units(repeat, css), repeat)
    wanted: Counter[Sheet] = Counter()
    for stretch in repeat.stretches:
        wanted[stretch.sheet] += len(stretch.units)
    found = {
        sheet: list(find_units(sheet.reader, units, sheet.reader.tree)) for sheet in islice(wanted, _SAMPLED_PAGES)
    }
    sample = [unit for some in found.values() for unit in _spread([unit for unit in some if unit.text.strip()])]
    fields = record_fields(sample, repeat.stretches[0].sheet.reader, start if nested else "") if sample else {}
    if not fields:
        return None
    prose = start == "p" and median(stretch.parts for stretch in repeat.stretches) < 2 and "url" not in fields
    if not part and not nested and (prose or len(fields) == 1):
        return Value((Rule(units.find, "unglossed"),), many=True)
    if part == "lines" and len(fields) == 1:
        return Value((Rule(units.find, "unglossed", cut=Cut(split="\n")),), many=True)
    # Headers, pagers and advertisements among the records fill few fields: ask for as many as keeps the rest.
    counts = {
        sheet: [filled(fill(fields, sheet.reader, unit)) for unit in _ends(some)] for sheet, some in found.items()
    }
    odd = {sheet: len(some) - wanted[sheet] for sheet, some in found.items()}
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
