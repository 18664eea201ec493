"""Which sightings are pairs about the page's subject. One page cannot tell; the series can."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean, median

from unrender.discovery.forms import Form, holder_of, pages_of
from unrender.discovery.markup import PRICE, words
from unrender.discovery.sheets import Box, Sheet
from unrender.discovery.sightings import Sighting, Sign
from unrender.discovery.tails import ACTION
from unrender.page.text import shape

_CARDS = 5
_MAX_SECTIONS = 20
_SIDE = frozenset({"side", "sidebar"})
_LONGEST_FIXED = 200
_NUMBER = re.compile(r"\d+")
_FAR = 30  # pieces of text


def judge(forms: Sequence[Form], sheets: Sequence[Sheet]) -> None:
    """Fill each form's `kept`."""
    for form in forms:
        form.kept = _plausible(form, len(sheets))
    _drop_teasers(forms, len(sheets))
    _drop_nested(forms)
    if len(sheets) > 1:
        _drop_dead(forms)
    _drop_strays(forms, len(sheets))


def recurs(seen: list[Sighting]) -> bool:
    """A name that comes again and again under one heading belongs to the items of a list."""
    values = defaultdict(set)
    for sighting in seen:
        values[sighting.sheet, sighting.sections[-1:]].add(sighting.value)
    many = sum(len(found) > 1 for found in values.values())
    # Under many headings, it does so too, unless the pages have the same ones.
    each = len(values) / pages_of(seen)
    titles = {sheet.text(heading.start, heading.end) for sheet, headings in values for heading in headings}
    return many > 0.2 * len(values) or each > _MAX_SECTIONS or (each > 3 and len(titles) > 1.5 * each)


def varies(seen: list[Sighting]) -> bool:
    return len({sighting.value for sighting in seen}) > 1


def _plausible(form: Form, count: int) -> dict[str, list[Sighting]]:
    total = sum(map(len, form.names.values()))
    single = {key: seen for key, seen in form.names.items() if not recurs(seen)}
    if sum(map(len, single.values())) < total / 2 or _is_price_list(single, count):
        return {}
    single = _without_rankings(single)
    least = min(count, max(2, round(0.15 * count)))
    usual = {key: seen for key, seen in single.items() if pages_of(seen) >= least}
    fixed = sum(len(seen) for seen in single.values() if pages_of(seen) >= min(count, 2)) / total
    if _is_data_sheet([s for seen in single.values() for s in seen], fixed, least):
        fixed, usual = 1, {key: seen for key, seen in single.items() if key in usual or seen[0].sign >= Sign.TAG}
    kept = {key: seen for key, seen in usual.items() if _convinces(seen, len(usual), fixed, count)}
    return kept | _neighbours(form, single, kept, least) if kept and fixed >= 0.5 else kept


def _is_price_list(names: dict[str, list[Sighting]], count: int) -> bool:
    """Plain cells that change from page to page, each before a price, are things on offer and not names."""
    seen = [sighting for some in names.values() for sighting in some]
    return all(s.sign < Sign.TAG and PRICE.fullmatch(s.value) for s in seen) and all(
        pages_of(some) < 0.7 * count for some in names.values()
    )


def _without_rankings(names: dict[str, list[Sighting]]) -> dict[str, list[Sighting]]:
    """Numbered names before links are the places of a ranking."""
    numbered = Counter(_NUMBER.sub("0", key) for key in names)
    return {key: seen for key, seen in names.items() if numbered[_NUMBER.sub("0", key)] < 3 or _linked(seen) < 0.5}


def _linked(seen: list[Sighting]) -> float:
    return fmean(s.sheet.linked(s.start, s.end) for s in seen)


def _is_data_sheet(seen: list[Sighting], fixed: float, least: int) -> bool:
    """Where subjects differ widely, as in a shop, few names recur; but blocks of short, marked-up facts do."""
    marked = (
        s for s in seen if s.label.tag and s.sign >= Sign.STYLE and not s.sheet.linked(s.label.start, s.label.end)
    )
    rows = Counter(holder_of(s) for s in marked if not _NUMBER.search(s.key))
    facts = [s for s in seen if rows[holder_of(s)] >= 3]
    return (
        pages_of(facts) >= least
        and len(facts) > len(seen) / 2
        and (fixed >= 0.15 or all(s.label.tag == "th" for s in facts))
        and _linked(facts) < 0.3
        # Names before values that are all of one shape are the entries of a chart.
        and max(Counter(shape(s.value) for s in facts).values()) < 0.7 * len(facts)
        and median(len(s.value) for s in facts) < 60
    )


def _neighbours(
    form: Form, single: dict[str, list[Sighting]], kept: dict[str, list[Sighting]], least: int
) -> dict[str, list[Sighting]]:
    """The names that would not convince alone, but stand among those that do."""
    weakest = min(max(s.sign for s in seen) for seen in kept.values())
    holders = {holder_of(sighting) for seen in kept.values() for sighting in seen}
    found = {}
    for key, seen in form.names.items():
        sign = max(s.sign for s in seen)
        if key in single:
            among = len(kept) > 1 and sign >= weakest and not holders.isdisjoint(map(holder_of, seen))
            if among or sign >= max(weakest, Sign.TAG):
                found[key] = seen
        elif len(kept) > 2 and sign >= Sign.TAG and recurs(seen):
            # A name that recurs, among many that do not, is the subject's where it first stands.
            first = {s.sheet: holder_of(s) for s in sorted(seen, key=lambda s: -s.start)}
            if len(mine := [s for s in seen if holder_of(s) is first[s.sheet] in holders]) >= least:
                found[key] = mine
    return found


def _convinces(seen: list[Sighting], neighbours: int, fixed: float, count: int) -> bool:
    sign = max(sighting.sign for sighting in seen)
    if count == 1:
        return sign >= Sign.TAG or (sign == Sign.STYLE and neighbours > 2)
    linked = _linked(seen)
    pieces = fmean(s.end - s.start for s in seen)
    if sign >= Sign.TAG:
        return fixed >= 0.3 or pages_of(seen) > count / 2
    teaser = linked > 0.1 and pieces > 3 and fmean(len(s.value) for s in seen) > 150
    # A link is more often a thing than a name, so it must keep its place from page to page.
    needed = 0.6 if seen[0].sheet.linked(seen[0].label.start, seen[0].label.end) else 0.1 * (fixed < 1)
    if teaser or fixed < 0.6 or fmean(s.sheet.shared(s.label) for s in seen) < needed:
        return False
    if sign == Sign.HEADING:
        worded = len({s.value[:20] for s in seen}) == 1  # the site's own sentence around a word or two
        return varies(seen) and linked < 0.3 and pieces < 4 and not worded
    if sign == Sign.PLACE:
        return neighbours > 2 and varies(seen) and pieces < 8
    first = seen[0]
    if first.sheet.pieces[first.start].line == first.sheet.pieces[first.label.start].line:
        return neighbours > 1 and fmean(len(s.value) for s in seen) < 80  # a bold word in running text is no name
    return neighbours > 1 and pieces < 12


def drop_headings(forms: Sequence[Form], listed: set[Box]) -> None:
    """A name whose value has become a list is that list's heading."""
    for form in forms:
        _keep(form, lambda s: len(listed.intersection(s.sheet.pieces[s.start : s.end])) < (s.end - s.start) / 2)


def _keep(form: Form, test: Callable[[Sighting], bool]) -> None:
    form.kept = {key: seen for key, seen in form.kept.items() if sum(map(test, seen)) >= len(seen) / 2}


def _drop_teasers(forms: Sequence[Form], count: int) -> None:
    """What looks like a pair in one of many linked cards, while the others have none, is about that card."""
    usual = [s for form in forms for seen in form.kept.values() if pages_of(seen) > count / 2 for s in seen]
    naming = {box for sighting in usual for box in sighting.label.lineage()}
    teasers: dict[Box, set[Box]] = {}

    def is_free(sighting: Sighting) -> bool:
        for box in sighting.label.parent.lineage():
            if box.parent not in teasers:
                teasers[box.parent] = _cards(sighting.sheet, box.parent, naming)
            if box in teasers[box.parent]:
                return False
        return True

    for form in forms:
        _keep(form, is_free)


def _cards(sheet: Sheet, holder: Box, naming: set[Box]) -> set[Box]:
    linked = [kid for kid in holder.kids if kid.marks and kid.end - kid.start > 2 and sheet.linked(kid.start, kid.end)]
    if len(linked) < _CARDS:
        return set()
    kind = Counter((kid.tag, kid.marks[0]) for kid in linked).most_common(1)[0][0]
    twins = [kid for kid in linked if (kid.tag, kid.marks[0]) == kind]
    size = median(kid.end - kid.start for kid in twins)
    alike = {kid for kid in twins if size / 2 <= kid.end - kid.start <= size * 2}
    return alike if len(alike) >= max(_CARDS, 0.8 * len(twins)) and len(alike & naming) < 0.25 * len(alike) else set()


def _drop_nested(forms: Sequence[Form]) -> None:
    """Of a pair whose value holds pairs, either the name is a heading or the inner ones are mere text."""
    by_sheet: dict[Sheet, list[tuple[Sighting, Form]]] = defaultdict(list)
    for form in forms:
        for sighting in form.sightings():
            by_sheet[sighting.sheet].append((sighting, form))
    lost: Counter[tuple[Form, str]] = Counter()
    for entries in by_sheet.values():
        entries.sort(key=lambda entry: (entry[0].label.start, -entry[0].end))
        losers = set()
        for index, (outer, form) in enumerate(entries):
            end = index + 1
            while end < len(entries) and entries[end][0].label.start < outer.end:
                end += 1
            inner = [
                entry
                for entry in entries[index + 1 : end]
                if entry[0].label.start >= outer.start and entry[0].label is not outer.label
            ]
            if not inner or (outer, form) in losers:
                continue
            standing = max((s.sign > Sign.HEADING, pages_of(theirs.kept[s.key]), s.sign) for s, theirs in inner)
            # Names in the bare text of a value come and go with it; those with markup are the template's.
            needed = 0.7 if all(theirs.inline for _, theirs in inner) else 0.3
            rival = outer.sign >= Sign.TAG and (
                standing[1] < needed * pages_of(form.kept[outer.key]) or standing[2] < Sign.TAG
            )
            if outer.label.tag in ("th", "dt") and len(form.kept) > 4 and all(theirs.inline for _, theirs in inner):
                rival |= standing[1] <= pages_of(form.kept[outer.key]) > 2  # one row among many is no heading
            if outer.label.tag == "tr" and any(s.label.tag in ("th", "td") for s, _ in inner):
                rival = False
            if rival or (outer.sign > standing[2] and len(inner) == 1):
                losers.update(inner)
            else:
                losers.add((outer, form))
        lost.update((form, sighting.key) for sighting, form in losers)
    for (form, key), times in lost.items():
        if times >= len(form.kept[key]) / 2:
            del form.kept[key]


def _drop_dead(forms: Sequence[Form]) -> None:
    """A value that never changes is one only among others that do: alone, it is part of the site."""
    live = [s for form in forms for seen in form.kept.values() if varies(seen) for s in seen]
    holders = set(map(holder_of, live))
    edges = {(s.sheet, edge + step) for s in live for edge in (s.label.start, s.end) for step in (-1, 0, 1)}
    subjects = _subjects(live) or _around_titles(forms)
    for form in forms:
        rows = Counter(holder_of(s) for s in form.sightings() if s.sign >= Sign.TAG)

        def belongs(s: Sighting, rows: Counter[Box] = rows) -> bool:
            if len(s.value) > _LONGEST_FIXED or (s.sheet.linked(s.start, s.end) == 1 and ACTION.match(s.value)):
                return False
            if holder_of(s) in holders:
                return True
            if s.sign < Sign.TAG or 0 < s.sheet.linked(s.label.start, s.label.end) < 1:
                return False
            if (s.sheet, s.label.start) in edges or (s.sheet, s.end) in edges:
                return True
            inside = s.sheet in subjects and subjects[s.sheet].holds(s.label)
            return inside and rows[holder_of(s)] > 1 and not s.sheet.linked(s.start, s.end)

        alive = any(map(varies, form.kept.values()))
        form.kept = {
            key: seen
            for key, seen in form.kept.items()
            if varies(seen) or sum(map(belongs, seen)) >= len(seen) / 2 or (alive and pages_of(seen) < 3)
        }


def _drop_strays(forms: Sequence[Form], count: int) -> None:
    """A pair on its own is the site's if it is a menu, stands in a sidebar, or links away far below the others."""
    kept = [s for form in forms for s in form.sightings()]
    company = Counter(map(holder_of, kept))
    last = {s.sheet: s.end for s in sorted(kept, key=lambda s: s.end) if company[holder_of(s)] > 1}
    # A price that each page has, and has differently, is the subject's even in a sidebar.
    each = (seen for form in forms for seen in form.kept.values() if len({s.value for s in seen}) > 0.8 * count)
    figures = {s for seen in each for s in seen if PRICE.match(s.value)}

    def belongs(s: Sighting) -> bool:
        if company[holder_of(s)] > 1:
            return True
        if any(box.tag == "aside" or _SIDE & {w for m in box.marks for w in words(m)} for box in s.label.lineage()):
            return s.sheet not in last or (s in figures and not s.sheet.linked(s.start, s.end))
        if s.sheet.linked(s.start, s.end) < 0.5:
            return True
        menu = s.end - s.start > 4 and s.sheet.own(s.start, s.end) < 0.4 * s.sheet.size(s.start, s.end)
        return not menu and s.start < last.get(s.sheet, s.start) + _FAR

    for form in forms:
        if len(form.kept) < 3:
            _keep(form, belongs)


def _around_titles(forms: Sequence[Form]) -> dict[Sheet, Box]:
    """Where no pair changes, a table beside the title is still about the subject."""
    sheets = {s.sheet for form in forms for s in form.sightings() if s.label.tag == "th"}
    return {s: box.outermost().parent for s in sheets for box in s.boxes if box.tag == "h1" and not box.aside}


def _subjects(live: list[Sighting]) -> dict[Sheet, Box]:
    """For each page, the smallest box that holds the pairs that change."""
    subjects: dict[Sheet, Box] = {}
    for sighting in live:
        box = subjects.get(sighting.sheet) or holder_of(sighting).outermost().parent
        subjects[sighting.sheet] = next(above for above in box.lineage() if above.holds(sighting.label))
    return subjects
