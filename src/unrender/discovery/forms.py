"""Sightings from all pages, sorted by the place of the template at which they stand."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from unrender.discovery.places import Path, path_of, tags_of
from unrender.discovery.sheets import Box
from unrender.discovery.sightings import Sighting

_RIVALS = 8


@dataclass(eq=False)
class Form:
    """Names that are written alike at one place of the template."""

    paths: list[Path]
    names: dict[str, list[Sighting]]
    kept: dict[str, list[Sighting]] = field(default_factory=dict)

    @property
    def inline(self) -> bool:
        return not next(iter(self.names.values()))[0].label.tag

    def sightings(self) -> list[Sighting]:
        """Those of the names that are kept."""
        return [sighting for seen in self.kept.values() for sighting in seen]


def forms_of(found: Iterable[Sighting]) -> list[Form]:
    """Sightings with the same tags above them are of one form if they are neighbours or are marked alike."""
    numbers: dict[Hashable, int] = {}
    leaders: dict[int, int] = {}

    def leader(key: Hashable) -> int:
        number = numbers.setdefault(key, len(numbers))
        while (above := leaders.get(number, number)) != number:
            leaders[number] = number = leaders.get(above, above)
        return number

    places: dict[tuple[bool, Path], list[Sighting]] = defaultdict(list)
    for sighting in found:
        places[not sighting.label.tag, path_of(sighting.anchor)].append(sighting)
    for (inline, path), seen in places.items():
        tags = tags_of(path)
        ties: set[Hashable] = {(inline, tags, holder) for holder in set(map(holder_of, seen))}
        if path[-1][1] and path[-2][1]:
            ties.update((inline, path[-2:], sighting.key) for sighting in seen)
        mine = leader((inline, path))
        for tie in ties:
            leaders[leader(tie)] = mine
    grouped: dict[int, list[tuple[bool, Path]]] = defaultdict(list)
    for place in places:
        grouped[leader(place)].append(place)
    forms = []
    for group in grouped.values():
        names = defaultdict(list)
        for place in group:
            for sighting in places[place]:
                names[sighting.key].append(sighting)
        forms.append(Form([path for _, path in group], names))
    return _across_layouts(forms)


def _across_layouts(forms: list[Form]) -> list[Form]:
    """Forms with the same last tags and mostly the same names are one if no page has both."""
    joined: list[Form] = []
    pages = {form: {s.sheet for seen in form.names.values() for s in seen} for form in forms}
    having: dict[Hashable, list[Form]] = defaultdict(list)
    for form in sorted(forms, key=lambda form: -len(pages[form])):
        kind = form.inline, tags_of(form.paths[0][-2:])
        votes = Counter(other for key in form.names for other in having[kind, key][:_RIVALS])
        host = next(
            (o for o, n in votes.most_common() if n >= len(form.names) / 2 and pages[o].isdisjoint(pages[form])), form
        )
        for key, seen in form.names.items():
            if host not in having[kind, key]:
                having[kind, key].append(host)
            if host is not form:
                host.names.setdefault(key, []).extend(seen)
        if host is form:
            joined.append(form)
        else:
            host.paths += form.paths
            pages[host] |= pages[form]
    return joined


def holder_of(sighting: Sighting) -> Box:
    """The box in which the pair stands among others."""
    row = sighting.label.parent
    whole = row.start == sighting.label.start and row.end <= sighting.end
    return row.outermost().parent if whole or row.tag == "tr" else row


def pages_of(seen: Iterable[Sighting]) -> int:
    return len({sighting.sheet for sighting in seen})
