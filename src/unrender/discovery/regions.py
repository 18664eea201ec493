"""The open rule of a series: the forms in which a name that no page has shown would be a name too."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from unrender.discovery.forms import Form
from unrender.discovery.places import path_of, selector, tags_of
from unrender.discovery.sheets import Sheet
from unrender.discovery.sightings import ENDINGS, Sighting, Sign
from unrender.template.model import Open, Pairs, Rule, Step
from unrender.template.pairs import beneath, name_of, new_pairs

_NARROWINGS = (":first-child", ":nth-child(odd)", ":nth-child(even)", ":has(th)", ":has(b, strong)")
_SHORT = 80


def open_rule(places: dict[Form, str], sheets: Sequence[Sheet], names: list[str]) -> Open | None:
    """`places` has each form's CSS, and `names` are those of the fields and their sections."""
    regions = {form: pairs for form, css in places.items() if _is_open(form) and (pairs := _region(form, css, sheets))}
    kept = frozenset(key for form in places for key in form.kept)
    known = {*names, *(seen[0].name for form in regions for key, seen in form.names.items() if key not in kept)}
    tipped = (s for form in regions for s in form.sightings() if name_of(s.lead) != s.name)
    known.update(name_of(sighting.lead) for sighting in tipped)
    # What else the rule would find on these pages has been seen, and judged to be no pair.
    known.update(name for pairs in regions.values() for s in sheets for _, name, _ in new_pairs(pairs, s.reader, kept))
    return Open(tuple(regions.values()), tuple(sorted(known))) if regions else None


def _is_open(form: Form) -> bool:
    seen = form.sightings()
    chapters = all(s.sign == Sign.HEADING for s in seen) and fmean(len(s.value) for s in seen) > _SHORT
    spaced = any(
        s.way.cut and s.way.cut.before and not s.way.cut.unbroken for s in seen
    )  # where a new name would start cannot be told
    return len(form.kept) > 1 and not chapters and not spaced and len(seen) >= 0.8 * sum(map(len, form.names.values()))


def _region(form: Form, css: str, sheets: Sequence[Sheet]) -> Pairs | None:
    seen = form.sightings()
    sections = _sections(seen, sheets)
    way = Counter(sighting.way._replace(cut=None) if form.inline else sighting.way for sighting in seen).most_common(1)[
        0
    ][0]
    if form.inline and not way.xpath:
        return Pairs(css, "lines", sections=sections)
    if all(s.way.xpath == beneath(s.anchor.element) for s in seen[:3]):
        return Pairs(names, "header", sections=sections) if (names := _only_names(css, seen)) else None
    endings = ENDINGS if all(sighting.lead[-1] in ENDINGS for sighting in seen) else ""
    names = css if endings or form.inline else _only_names(css, seen)
    value = Rule((Step(xpath=way.xpath),) if way.xpath else (), way.read, cut=way.cut)
    return Pairs(names, "opening" if form.inline else "label", value, endings, sections) if names else None


def _only_names(css: str, seen: list[Sighting]) -> str:
    """CSS that finds the names and none of their values, which would pass for new names; empty if there is none."""
    trees = dict.fromkeys(s.sheet.reader.tree for s in seen)
    names = {s.anchor.element for s in seen}
    values = {
        box.element for s in seen for box in s.sheet.pieces[s.start].lineage() if box.start == s.start and box.tag
    }
    for narrowing in ("", *_NARROWINGS):
        found = {element for tree in trees for element in tree.select(css + narrowing)}
        if names <= found and found.isdisjoint(values):
            return css + narrowing
    return ""


def _sections(seen: list[Sighting], sheets: Sequence[Sheet]) -> str:
    headings = [sighting.sections[-1] for sighting in seen if sighting.sections]
    if len(headings) <= len(seen) / 2:
        return ""
    # A heading that is a cell is told from the names by its span.
    elements = [heading.kids[0] if heading.tag == "tr" else heading for heading in headings]
    paths = {box: path_of(box if box.tag in ("th", "td") else box.innermost()) for box in elements}
    tags = Counter(map(tags_of, paths.values())).most_common(1)[0][0]
    usual = {box: path for box, path in paths.items() if tags_of(path) == tags}
    spans = (f"[{span}]" for span in ("colspan", "rowspan") if all(box.element.attr(span) for box in usual))
    return selector(usual.values(), sheets) + "".join(spans)
