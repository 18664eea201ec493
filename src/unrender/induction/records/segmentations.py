"""Ways to cut a page into units so that each taught record has one: elements, runs of siblings, lines, columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from unrender.induction.fields.locators import Locators
from unrender.induction.fields.narrowing import plainness, traits
from unrender.induction.locating.examples import Example, Shown, texts_in
from unrender.induction.locating.mentions import Mention
from unrender.induction.locating.scopes import Scope
from unrender.layout.selectors import step_of, tag_of, tags_of
from unrender.page.text import fold
from unrender.page.tree import Element, Node
from unrender.page.view import Box
from unrender.template.model import Locator, Parting, Step, Units
from unrender.template.reading.units import origin_of, parts, sibling_runs, unit_from

_ANCHORS = 6
_LEVELS = 10
_TEXTS = 30
"""Of each record."""
_DIGITS = 4
"""Covers that agree to so many decimals are equal."""
_NEXT_UNITS = 3
_UNITS_PAST_THE_BEST = 200
_HOLDERS_CUT = 500
_LONGEST_RUN = 5000
_EARLIER_SIBLINGS = 3
_LATER_SIBLINGS = 4
_TELLING_TRAITS = 3
_SEGMENTATIONS = 12


class UnitScope(Scope):
    """The place of one record."""

    def __init__(self, outer: Scope, node: Element | None, holder: Element) -> None:
        super().__init__(outer.reader, node, outer)
        self.holder = holder
        """The element of the outer scope that it is, or was cut from."""

    @property
    def nodes(self) -> Sequence[Node]:
        """What it consists of, which takes no copy to tell."""
        return [self.node]


class _RunScope(UnitScope):
    """A run of the holder's children. It is copied only when it is looked into, as few of a long list are."""

    def __init__(self, outer: Scope, run: Sequence[Node], holder: Element) -> None:
        super().__init__(outer, None, holder)
        self._run = run

    @property
    def nodes(self) -> Sequence[Node]:
        return self._run

    @cached_property
    def node(self) -> Element:
        return unit_from(self.reader, self.holder, self._run)

    @property
    def origin(self) -> Element:
        return self.reader.origin(origin_of(self._run, self.holder))


class Segmenter:
    """Cuts each element once, so that a unit is the same object whichever locator finds it."""

    def __init__(self) -> None:
        self._units: dict[tuple[Scope, Element, Parting, str], list[UnitScope]] = {}

    def units(self, scope: Scope, rule: Units) -> list[UnitScope]:
        return [unit for element in scope.find(rule.find) for unit in self.units_in(scope, element, rule)]

    def units_in(self, scope: Scope, element: Element, rule: Units) -> list[UnitScope]:
        if (key := (scope, element, rule.part, rule.start)) not in self._units:
            if rule.part in ("", "columns"):
                nodes = parts(scope.reader, rule, element) if rule.part else [element]
                self._units[key] = [UnitScope(scope, node, element) for node in nodes]
            else:
                self._units[key] = [_RunScope(scope, run, element) for run in sibling_runs(rule, element)]
        return self._units[key]


@dataclass(eq=False)
class Segmentation:
    box: Box
    """The first taught unit or, with `part`, the box that holds it."""
    part: Parting = ""
    start: str = ""
    taught: list[UnitScope] = field(default_factory=list)
    cover: float = 0.0
    """The share of the taught values that stand inside their units. The rest are shared, like a heading."""

    def rule(self, locator: Locator) -> Units:
        return Units(locator, self.part, self.start)


def _rarities(records: Sequence[Example]) -> list[dict[str, float]]:
    """What each value says of its record: 1 in all, and little for one that other records have too."""
    texts = [texts_in(record)[:_TEXTS] for record in records]
    times = Counter(text for each in texts for text in set(each))
    rarities = []
    for each in texts:
        total = sum(1 / times[text] for text in dict.fromkeys(each))
        rarities.append({text: 1 / times[text] / total for text in each})
    return rarities


def _cover(unit: Scope, values: dict[str, float]) -> float:
    """How much of a record stands in a unit."""
    return round(sum(rarity for text, rarity in values.items() if unit.has(text)), _DIGITS)


def matched(units: Sequence[UnitScope], records: Sequence[Example], least: float = 0) -> list[UnitScope]:
    """For each record in turn, the first later unit that shows the most of it. Nothing if one shows `least` or less."""
    return _matched(units, _rarities(records), least)


def _matched(units: Sequence[UnitScope], records: Sequence[dict[str, float]], least: float = 0) -> list[UnitScope]:
    found: list[UnitScope] = []
    position = 0
    for values in records:
        best, best_cover = None, least
        for number in range(position, len(units)):
            # Looking into a unit costs a walk, so far from the last match a native look at its text goes first.
            if number > position + _NEXT_UNITS:
                shown = fold("".join([node.text for node in units[number].nodes]))
                if sum(rarity for text, rarity in values.items() if fold(text) in shown) <= best_cover:
                    continue
            if (share := _cover(units[number], values)) > best_cover:
                best, best_cover = number, share
            if best_cover == 1 or (best is not None and number > best + _UNITS_PAST_THE_BEST):
                break
        if best is None:
            return []
        found.append(units[best])
        position = best + 1
    return found


def kindred(box: Box, scope: Scope) -> Locator:
    """Finds every element at the same path of tags."""
    top = None if scope.is_page else scope.view.root
    return () if box is top else (Step(tags_of(box, top)),)


def segmentations(locators: Locators, records: Sequence[Example], segmenter: Segmenter) -> list[Segmentation]:
    """Those that hold the taught records apart, and the most nearly whole. The innermost come first."""
    scope, values = locators.scope, _rarities(records)
    crowded: set[Box] = set()  # they hold several records, so no unit has all of one
    proposed = (each for mention in _anchors(scope, records) for each in _around(mention, locators, crowded))
    found: dict[object, Segmentation] = {}
    best = 0.0
    tried = set()
    for each in proposed:
        if (key := (each.box, each.part, each.start)) in tried or _recuts_long_list(each):
            continue
        tried.add(key)
        units = segmenter.units_in(scope, each.box.element, each.rule(()))
        if best == 1 and any(len(unit.nodes) > _LONGEST_RUN for unit in units):
            continue  # it could do no better, and to look into that run would cost as much as the page
        own = _matched(units, values[:1])
        if not own or _cover(own[0], values[0]) + len(records) - 1 < best * len(records):
            continue  # it would be behind the best even if all the later records stood whole in their units
        places = _find_taught(each, own[0], values, locators, segmenter)
        if each.taught and not _adds_nothing(each, scope, segmenter):
            best = max(best, each.cover)
            found.setdefault(places, each)
            if each.cover == 1 and len(records) > 1 and (second := scope.box_around(each.taught[1].holder)):
                crowded |= set(each.box.lineage()) & set(second.lineage())
    fullest = [each for each in found.values() if each.cover == best][:_SEGMENTATIONS]
    if len(records) > 1 or len(values[0]) == 1:
        return fullest
    # One record does not show where it ends. A unit that also holds its like does not hold it apart.
    twins = [twin for each in fullest if (twin := _next_alike(each, scope, segmenter))]
    return [each for each in fullest if not any(_holds_both(each.taught[0], *pair) for pair in twins)] or fullest


def _recuts_long_list(segmentation: Segmentation) -> bool:
    """Whether each of very many runs would be one child. That adds nothing, but is costly to find out."""
    box = segmentation.box
    if segmentation.part != "runs" or len(box.children) <= _HOLDERS_CUT:
        return False
    has_own_text = sum(child.end - child.start for child in box.children) < box.end - box.start
    return not has_own_text and all(child.element.matches(segmentation.start) for child in box.children)


def _find_taught(
    segmentation: Segmentation,
    first: UnitScope,
    values: Sequence[dict[str, float]],
    locators: Locators,
    segmenter: Segmenter,
) -> object:
    """Give a segmentation its taught units and its cover. The result is the same for those that cut alike."""
    places: object = None
    for locator in _families(segmentation, locators):
        units = _units_near(segmentation, locator, locators.scope, segmenter)
        taught = [first, *_matched(units[units.index(first) + 1 :], values[1:])]
        cover = round(sum(map(_cover, taught, values)) / len(values), _DIGITS)
        is_better = (cover, _are_alike(taught)) > (segmentation.cover, _are_alike(segmentation.taught))
        if len(taught) == len(values) and is_better:
            segmentation.taught, segmentation.cover = taught, cover
            places = segmentation.box, segmentation.part, *(unit.offset for unit in units)
        if segmentation.cover == 1 and _are_alike(segmentation.taught):
            break
    return places


def _units_near(segmentation: Segmentation, locator: Locator, scope: Scope, segmenter: Segmenter) -> list[UnitScope]:
    """The units that a locator finds. Cutting costs a copy, so of very many holders only the nearest are cut."""
    holders, rule = scope.find(locator), segmentation.rule(locator)
    if segmentation.part:
        own = holders.index(segmentation.box.element)
        holders = holders[max(own - _HOLDERS_CUT, 0) : own + _HOLDERS_CUT]
    return [unit for holder in holders for unit in segmenter.units_in(scope, holder, rule)]


def _are_alike(units: Sequence[UnitScope]) -> bool:
    """Whether all have the same classes. One that has others may only wrap its record, as replies are wrapped."""
    return len({unit.view.root.classes for unit in units}) == 1


def _next_alike(segmentation: Segmentation, scope: Scope, segmenter: Segmenter) -> tuple[UnitScope, UnitScope] | None:
    """The taught unit and the one after it, if the two have the same tags and classes throughout."""
    own, units = segmentation.taught[0], segmenter.units(scope, segmentation.rule(kindred(segmentation.box, scope)))
    if own not in units[:-1]:
        return None
    later = units[units.index(own) + 1]
    ours, theirs = ([(box.tag, box.classes) for box in unit.view.boxes] for unit in (own, later))
    return (own, later) if ours == theirs and len(ours) > 2 else None


def _holds_both(unit: UnitScope, one: UnitScope, other: UnitScope) -> bool:
    pieces = len(unit.view.pieces)
    return pieces > len(one.view.pieces) and unit.offset <= one.offset < other.offset < unit.offset + pieces


def _adds_nothing(segmentation: Segmentation, scope: Scope, segmenter: Segmenter) -> bool:
    """Whether its parts are no other units than some elements are: each is one element, or all that one holds."""
    if not segmentation.part:
        return False
    roots = [unit.view.root for unit in segmentation.taught]
    if segmentation.part == "runs" and all([c.end - c.start for c in root.children] == [root.end] for root in roots):
        return True
    holders = [unit.holder for unit in segmentation.taught]
    if len(holders) == 1:  # then its kin show what such elements hold
        holders = list(scope.find(kindred(segmentation.box, scope)))[:_NEXT_UNITS]
    held = [segmenter.units_in(scope, holder, segmentation.rule(())) for holder in holders]
    return len(held) > 1 and all(len(units) == 1 for units in held)


def _families(segmentation: Segmentation, locators: Locators) -> Iterator[Locator]:
    """Where the other taught records are sought: at the same path, then under any parent."""
    box = segmentation.box
    yield kindred(box, locators.scope)
    if not segmentation.part and box.parent:
        yield (Step(step_of(locators.layout, box)),)
        yield (*kindred(box.parent, locators.scope), Step(":scope > *"))


def _anchors(scope: Scope, records: Sequence[Example]) -> list[Mention]:
    """Where the first record may stand: the mentions of the rarest value that is its own, and of its first."""
    shared = set(texts_in(records[1])) if len(records) > 1 else set()
    shown = {
        text: inside
        for text in texts_in(records[0])[:_TEXTS]
        if (inside := [mention for mention in scope.mentions(text) if not mention.outside])
    }
    if not shown:
        return []

    def rarity(text: str) -> tuple[bool, bool, bool, int, str]:
        is_placed = isinstance(text, Shown) and bool(text.at)
        return not is_placed, text in shared, not any(each.shown for each in shown[text]), len(shown[text]), text

    rarest, *others = (shown[text] for text in sorted(shown, key=rarity))
    chosen = sorted(rarest, key=lambda mention: not mention.whole)[:_ANCHORS]
    near = [min(mentions, key=lambda mention: abs(mention.start - chosen[0].start)) for mentions in others[:2]]
    return chosen + near


def _around(mention: Mention, locators: Locators, crowded: set[Box]) -> Iterator[Segmentation]:
    """Every unit that a mention may stand in, from the inside out."""
    below = None
    for box in islice(mention.box.lineage(), _LEVELS):
        if box.tag in ("html", "head") or below in crowded:
            return
        tags = {child.tag for child in box.children}
        yield from (Segmentation(box, "runs", start) for start in _starts(box, below, mention, locators))
        if "br" in tags or box.element.closest("pre") is not None:
            yield Segmentation(box, "lines")
            yield Segmentation(box, "paragraphs")
        if "hr" in tags:
            yield Segmentation(box, "runs", "hr")
        if box.tag == "table":
            yield Segmentation(box, "columns")
        if box.parent and box.tag != "body" and box not in crowded:
            yield Segmentation(box)
        below = box


def _starts(parent: Box, child: Box | None, mention: Mention, locators: Locators) -> Iterator[str]:
    """CSS for the sibling at which the run around a mention may begin."""
    siblings = [box for box in parent.children if box.tag not in ("br", "hr")]
    before = [box for box in siblings if (box.index <= child.index if child else box.end <= mention.start)]
    for number, first in reversed(list(enumerate(before))[-_EARLIER_SIBLINGS:]):
        step = step_of(locators.layout, first)
        yield step
        if first.classes:
            yield tag_of(first) + min(traits(first), key=plainness)
        later = siblings[number + 1 : number + 1 + _LATER_SIBLINGS]
        if rival := next((box for box in later if box.element.matches(step)), None):
            own = traits(first)
            if first is child and mention.box is not first:
                own.add(f":has({tags_of(mention.box, first).removeprefix(':scope ')})")
            telling = (trait for trait in sorted(own, key=plainness) if not rival.element.matches(trait))
            yield from (step + trait for trait in islice(telling, _TELLING_TRAITS))
            place = sum(box.tag == first.tag for box in before[: number + 1])
            yield from (f"{tag_of(first)}:nth-of-type({period}n+{place})" for period in (2, 3))
