"""Candidate rules for the units of a list, and the choice among them.

One judge says of each unit whether it is a record. A second weighs the rules by the units that they find.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import groupby, islice

from unrender.induction.features.listings import (
    Drawn,
    expected_records,
    listing_evidence,
    listing_features,
    segmentation_features,
)
from unrender.induction.features.mentions import way_features
from unrender.induction.features.units import UnitCandidate, UnitModel
from unrender.induction.fields.locators import Locators, Way, counts_siblings
from unrender.induction.fields.narrowing import can_narrow, with_condition
from unrender.induction.judge import JUDGES
from unrender.induction.locating.examples import Example
from unrender.induction.locating.scopes import Scope, finding
from unrender.induction.records.segmentations import Segmentation, Segmenter, UnitScope, kindred, segmentations
from unrender.layout.selectors import step_of, tag_of, tags_of
from unrender.page.tree import Element
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.template.model import Locator, Step, Units
from unrender.values.meaning import Meaning

_PAGES = 8
_DRAWN = 12
"""Of each page's units, so many are judged besides those at either end."""
_AT_EACH_END = 3
_WAYS_ALIKE = 3
_PIECES = 24
_WAYS_TO_THE_PARENT = 10
_SCATTER = 2654435761
"""Multiplying by it shuffles numbers, so that rules that find the same units look at the same ones."""


@dataclass(eq=False)
class Listing:
    rule: Units
    model: UnitModel
    pages: list[Drawn]
    form: dict[str, float]
    """The features that do not depend on the units."""


class Listings:
    """The rules whose units hold one example's records."""

    def __init__(
        self, locators: Locators, records: Sequence[Example], name: str, claimed: set[Box], segmenter: Segmenter
    ) -> None:
        """`claimed` has the boxes around the values of the example's other fields."""
        self.locators = locators
        self.sample = sample = locators.sample
        self.meaning = Meaning([name])
        self.segmenter = segmenter
        scope = locators.scope
        others = [other for other in sample.scopes if other is not scope]
        self.pages = [scope, *spread(others, _PAGES)]
        self._units: dict[tuple[UnitModel, UnitScope], UnitCandidate] = {}
        self.candidates: list[Listing] = []
        for rank, each in enumerate(segmentations(locators, records, segmenter)):
            kin = segmenter.units(scope, each.rule(kindred(each.box, scope)))
            model = UnitModel(sample, each, records, kin, claimed)
            self.candidates += self._of(model, segmentation_features(each, rank, len(model.between)))

    def _of(self, model: UnitModel, form: dict[str, float]) -> Iterator[Listing]:
        scope, wanted = self.locators.scope, {unit.holder for unit in model.taught}
        alike: Counter[object] = Counter()
        drawn: dict[object, list[Drawn]] = {}
        for way in ways_to_units(self.locators, model.segmentation):
            here = scope.find(way.locator)
            if not wanted.issubset(here) or _has_doubles(model, here):
                continue
            rule = model.segmentation.rule(way.locator)
            found = finding(page.find(way.locator) for page in self.pages)
            if found not in drawn:
                drawn[found] = [self.draw(model, page, rule, _DRAWN) for page in self.pages]
            kind = found, way.cue, counts_siblings(way.locator)
            alike[kind] += 1
            if alike[kind] <= _WAYS_ALIKE:
                yield Listing(rule, model, drawn[found], form | way_features(way, self.meaning, self.sample, scope))

    def draw(self, model: UnitModel, page: Scope, rule: Units, count: int) -> Drawn:
        """A page's units at either end, and `count` of the others."""
        elements: Sequence[Element] = page.find(rule.find)
        shares = _holders_to_cut(elements, model, count) if rule.part else dict.fromkeys(elements, 1.0)
        units = [unit for element in shares for unit in self.segmenter.units_in(page, element, rule)]
        places: dict[UnitScope, tuple[int, int]] = {}
        for _, group in groupby(units, lambda unit: unit.holder if rule.part else unit.holder.parent):
            neighbours = list(group)
            places |= {unit: (place, len(neighbours)) for place, unit in enumerate(neighbours)}
        ends = {*units[:_AT_EACH_END], *units[-_AT_EACH_END:], *model.between[:_AT_EACH_END], *model.taught}
        middle = [unit for unit in units if unit not in ends]
        middle.sort(key=lambda unit: (unit.offset + (places[unit][0] if rule.part else 0)) * _SCATTER % 2**32)
        chosen = set(middle[:count])
        drawn = {}
        for unit in units:
            if unit in ends or unit in chosen:
                if (model, unit) not in self._units:
                    self._units[model, unit] = UnitCandidate(unit, model.features(unit, *places[unit]))
                stands_for = len(middle) / len(chosen) if unit in chosen else 1
                drawn[self._units[model, unit]] = shares[unit.holder] * stands_for
        return drawn


def _holders_to_cut(elements: Sequence[Element], model: UnitModel, count: int) -> dict[Element, float]:
    """Cutting costs a copy. The holders with the most children stand for themselves, and a few more for the rest."""
    if len(elements) <= count:
        return dict.fromkeys(elements, 1.0)
    fullest = nlargest(count // 2, elements, key=lambda element: len(element.children))
    sure = {*fullest, *(unit.holder for unit in model.taught)}
    rest = [element for element in elements if element not in sure]
    drawn = spread(rest, max(count // 2, 2))
    shares = {element: len(rest) / len(drawn) for element in drawn} | dict.fromkeys(sure, 1.0)
    return {element: shares[element] for element in elements if element in shares}


def _has_doubles(model: UnitModel, elements: Sequence[Element]) -> bool:
    """Whether a taught unit is found twice: once itself, and once as a wrapper that begins with it."""
    box, found = model.segmentation.box, set(elements)
    wrappers = (each for each in box.innermost().lineage() if each.start == box.start)
    return sum(each.element in found for each in wrappers) > 1


def judge_units(units: Iterable[UnitCandidate]) -> None:
    """Give those that have none their probability."""
    new = [each for each in dict.fromkeys(units) if each.probability is None]
    for each, probability in zip(new, JUDGES["unit"].probabilities([each.features for each in new]), strict=True):
        each.probability = 1.0 if each.features["is_taught"] else probability


def describe_listings(candidates: Sequence[Listing]) -> list[dict[str, float]]:
    judge_units(each for listing in candidates for page in listing.pages for each in page)
    # Units of which more stand between the taught ones than need to are parts of records, so their count says nothing.
    fewest = min(listing.form["between"] for listing in candidates)
    counts = [list(map(expected_records, each.pages)) for each in candidates if each.form["between"] == fewest]
    most = [max(on_page) for on_page in zip(*counts, strict=True)]
    most_units = max(sum(sum(page.values()) for page in listing.pages) for listing in candidates)
    described = [listing.form | listing_features(listing.pages, most, most_units) for listing in candidates]
    return [features | listing_evidence(features) for features in described]


def ranked(candidates: Sequence[Listing]) -> list[Listing]:
    """The best first."""
    judge = JUDGES["listing"]
    odds = dict(zip(candidates, judge.odds(judge.table(describe_listings(candidates))), strict=True))
    return sorted(candidates, key=lambda listing: -odds[listing])


def ways_to_units(locators: Locators, segmentation: Segmentation) -> Iterator[Way]:
    """To the box itself, and to its parent's children of its tag or of any: a promoted row may be built otherwise."""
    box = segmentation.box
    yield from locators.to(box)
    yield Way(kin := kindred(box, locators.scope))
    if not segmentation.part and box.parent:
        for condition in _builds(segmentation.taught):
            yield from (Way((Step(css + condition),)) for css in (tag_of(box), *(step.css for step in kin)))
        steps = dict.fromkeys([step_of(locators.layout, box), tag_of(box), "*"])
        ways = [
            *islice(locators.by_labels(box.parent), _WAYS_ALIKE),
            *locators.by_markup(box.parent)[:_WAYS_TO_THE_PARENT],
        ]
        for way in ways:
            yield from (Way(_below(way, step), way.cue) for step in steps)


def _builds(taught: Sequence[UnitScope]) -> list[str]:
    """Conditions that need no class: of the paths to a text that all the units have, the deepest and the first."""
    paths = [[tags_of(piece.box, unit.view.root) for piece in unit.view.pieces[:_PIECES]] for unit in taught]
    shared = [path.removeprefix(":scope ") for path in paths[0] if " " in path and all(path in each for each in paths)]
    chosen = [max(shared, key=lambda path: path.count(">")), shared[0]] if shared else []
    return [f":has({path})" for path in dict.fromkeys(chosen)]


def _below(way: Way, step: str) -> Locator:
    if can_narrow(way.locator):
        return with_condition(way.locator, f" > {step}")
    return (*way.locator, Step(f":scope > {step}"))
