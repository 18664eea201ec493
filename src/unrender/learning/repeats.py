"""Finding the repeating unit from the taught records: an element, a run of siblings, a line or a column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from unrender.learning.examples import Example, texts_in
from unrender.learning.locate import Spot
from unrender.learning.locators import Locators
from unrender.learning.narrowing import traits
from unrender.learning.scopes import Scope, spread
from unrender.learning.selectors import tag_of
from unrender.page.text import fold
from unrender.page.tree import Element, Node, children, lineage
from unrender.template.model import Locator, Parting, Step, Units
from unrender.template.units import parts

_SPOTS = 6
_LEVELS = 10
_SAMPLED = 30
_PARTING_DOUBT = {"": 1.0, "runs": 0.7, "lines": 0.72, "paragraphs": 0.69, "columns": 0.7}


@dataclass
class Repeat:
    element: Element
    """The first taught unit or, with `part`, the element that holds it."""
    part: Parting = ""
    start: str = ""
    taught: list[Scope] = field(default_factory=list)
    cover: float = 0.0
    """The share of the taught values that stand inside their units; the rest are shared, like a heading."""

    def units(self, scope: Scope, element: Element) -> list[Scope]:
        """The unit that an element is, or the units that it holds."""
        key = (element, self.part, self.start)
        if key not in scope.units:
            nodes = parts(scope.reader, Units((), self.part, self.start), element) if self.part else [element]
            scope.units[key] = [Scope(scope.reader, node, scope, element) for node in nodes]
        return scope.units[key]

    def kindred(self, scope: Scope) -> Locator:
        """Finds every element at the same path of tags as this one."""
        steps = [tag_of(element) for element in reversed(lineage(self.element, scope.node))]
        return (Step(" > ".join([":scope"] * (type(scope.node) is Element) + steps)),) if steps else ()

    @cached_property
    def _builds(self) -> list[set[str]]:
        return [_build(unit.node) for unit in self.taught]

    def resemblance(self, unit: Scope) -> float:
        """From 0 to 1, how far a unit is built of the same tags as a taught one."""
        build = _build(unit.node)
        return max(len(build & taught) / max(len(build | taught), 1) for taught in self._builds)

    def resembles(self, unit: Scope) -> bool:
        return self.resemblance(unit) >= 0.5


def _build(unit: Node) -> set[str]:
    elements = list(islice(unit.iter_elements(), 200))
    pairs = {f"{parent.tag}>{e.tag}" for e in elements if type(parent := e.parent) is Element and parent != unit}
    return pairs | {child.tag for child in children(unit)} | ({"text"} if unit.text.strip() else set())


def _cover(unit: Scope, record: Example) -> float:
    texts = texts_in(record)[:30]
    return sum(bool(unit.haystack.spots(text)) for text in texts) / len(texts)


def match(units: Sequence[Scope], records: Sequence[Example], least: float) -> list[Scope]:
    """For each record in turn, the first later unit that shows the most of it; nothing if one has under `least`."""
    found: list[Scope] = []
    position = 0
    for record in records:
        texts = [fold(text) for text in texts_in(record)[:30]]
        best, best_cover = None, 0.0
        for number in range(position, len(units)):
            # Looking into a unit costs a walk, so far from the last match a native look at its text goes first.
            if number > position + 3:
                shown = fold(units[number].node.text)
                if sum(text in shown for text in texts) <= best_cover * len(texts):
                    continue
            if (cover := _cover(units[number], record)) > best_cover:
                best, best_cover = number, cover
            if best_cover == 1 or (best is not None and number > best + 200):
                break
        if best is None or best_cover < least / 2:
            return []
        found.append(units[best])
        position = best + 1
    return found


def find_repeat(locators: Locators, scope: Scope, records: Sequence[Example]) -> Repeat | None:
    """The unit that holds each taught record whole and apart, and recurs the most."""
    best, best_score = None, (0.0, 0.0)
    seen = set()
    for spot in _anchors(scope, records):
        for repeat in _around(spot, scope, locators):
            if (key := (repeat.element, repeat.part, repeat.start)) in seen:
                continue
            seen.add(key)
            own = match(repeat.units(scope, repeat.element), records[:1], 0)
            if not own or _cover(own[0], records[0]) < best_score[0] - 0.3:
                continue
            units = [unit for element in scope.find(repeat.kindred(scope)) for unit in repeat.units(scope, element)]
            repeat.taught = own + match(units[units.index(own[0]) + 1 :], records[1:], 0)
            if len(repeat.taught) < len(records):
                continue
            repeat.cover = sum(map(_cover, repeat.taught, records)) / len(records)
            score = (round(repeat.cover, 3), _recurrence(repeat, units))
            if score >= best_score:
                best, best_score = repeat, score
    return best


def _anchors(scope: Scope, records: Sequence[Example]) -> list[Spot]:
    """Where the first record may stand: the occurrences of its first value, and of the rarest that is its own."""
    shared = set(texts_in(records[1])) if len(records) > 1 else set()
    shown = {text: spots for text in texts_in(records[0])[:30] if (spots := scope.haystack.spots(text))}
    found = list(shown.values())
    rarest = shown[min(shown, key=lambda text: (text in shared, len(shown[text])))] if shown else []
    places = [spot.place for spot in rarest[:_SPOTS]]
    near = sorted(found[0], key=lambda spot: min(abs(spot.place - place) for place in places))[:2] if found else []
    return sorted(rarest, key=lambda spot: not spot.whole)[:_SPOTS] + near


def _around(spot: Spot, scope: Scope, locators: Locators) -> Iterator[Repeat]:
    """Every unit that the spot may stand in, from the inside out."""
    below: Node = spot.node
    for element in lineage(spot.element, scope.node.parent)[:_LEVELS]:
        if element != below:
            yield from (Repeat(element, "runs", start) for start in _starts(below, spot, locators))
        if element.select_one(":scope > br") is not None or element.closest("pre") is not None:
            yield Repeat(element, "lines")
            yield Repeat(element, "paragraphs")
        if element.select_one(":scope > hr") is not None:
            yield Repeat(element, "runs", "hr")
        if element.tag == "table":
            yield Repeat(element, "columns")
        if element != scope.node and element.tag not in ("html", "body"):
            yield Repeat(element)
        below = element


def _starts(child: Node, spot: Spot, locators: Locators) -> Iterator[str]:
    """CSS for the sibling at which the run around `child` may begin."""
    before = (node for node in child.previous_siblings if type(node) is Element and node.tag not in ("br", "hr"))
    for first in [*([child] if type(child) is Element else []), *islice(before, 2)]:
        step = locators.selectors.compound(first)
        yield step
        after = list(islice((node for node in first.next_siblings if type(node) is Element), 4))
        if rivals := [node for node in after if node.matches(step)]:
            own = traits(first)
            if first == child and (inner := lineage(spot.element, first)):
                own.add(f":has(> {' > '.join(map(locators.selectors.compound, reversed(inner)))})")
            telling = (trait for trait in sorted(own, key=lambda t: (len(t), t)) if not rivals[0].matches(trait))
            yield from (step + trait for trait in islice(telling, 3))
            place = len([node for node in first.previous_siblings if type(node) is Element and node.tag == first.tag])
            yield from (f"{tag_of(first)}:nth-of-type({period}n+{place + 1})" for period in (2, 3))


def _recurrence(repeat: Repeat, units: list[Scope]) -> float:
    """About how many records there are, less for a unit of a rarer kind or one that skips between the taught."""
    first, last = units.index(repeat.taught[0]), units.index(repeat.taught[-1])
    sample = spread(units[first:], _SAMPLED)
    # A record cut in two gives two units, but each is only half like the taught.
    count = (len(units) - first) * sum(repeat.resemblance(unit) ** 2 for unit in sample) / len(sample)
    between = [unit for unit in units[first:last][:_SAMPLED] if unit not in repeat.taught and repeat.resembles(unit)]
    count /= 1 + len(between) / len(repeat.taught) * 2
    if len(repeat.taught) == 1 and not repeat.part and repeat.element.closest("table") is not None:
        cell = repeat.element.closest("td")
        count *= 0.1 if cell is not None and (table := cell.closest("table")) and table.select_one("th") else 1
    # Things that repeat often in one place are more likely a list than a few look-alikes that come before them.
    return count * _PARTING_DOUBT[repeat.part] * (0.9 if "nth-" in repeat.start else 1) / (1 + 0.001 * first)
