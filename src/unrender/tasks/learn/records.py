"""Learning a list of dicts: find the units first, then learn the fields inside them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from msgspec.structs import replace

from unrender.errors import ExampleError
from unrender.induction.features.units import UnitCandidate
from unrender.induction.fields.backups import is_class_free
from unrender.induction.fields.choice import worth
from unrender.induction.fields.locators import Locators
from unrender.induction.fields.targets import Target
from unrender.induction.locating.examples import Example, texts_in
from unrender.induction.locating.scopes import Sample, Scope
from unrender.induction.records.listings import Listing, Listings, judge_units, ranked, ways_to_units
from unrender.induction.records.segmentations import Segmenter, UnitScope, matched
from unrender.induction.records.strays import without_strays
from unrender.induction.records.threads import with_replies
from unrender.page.text import fold
from unrender.sampling import spread
from unrender.tasks.learn.data_records import data_rule, data_units, is_only_in_data, units_holding
from unrender.tasks.learn.doubts import Doubts
from unrender.tasks.learn.values import ValueLearner
from unrender.template.model import Field, Records, Units
from unrender.template.reading.fill import fill

LearnFields = Callable[[Sample, Sequence[Example], Doubts, str], dict[str, Field]]

TAUGHT_RECORDS = 12
"""Of each example, so many are learned from, and so many more of those that the fields would misread."""
_PAGES = 16
_UNITS_JUDGED = 480
"""On all those pages together."""
_SIBLING_UNITS = 40
_RARE_UNITS = 20
_CLAIMED_VALUES = 60
_CLAIMED_LEVELS = 6
"""So many of the other fields' values claim so many of the boxes around them."""
_ALTERNATIVES_TRIED = 20
_LIKELY = 0.5


class ChosenListing:
    """One way in which the records are laid out, with the units that it finds on the sample."""

    def __init__(self, listings: Listings, best_first: list[Listing], records: list[Example]) -> None:
        self.listings = listings
        self.best, *self.others = best_first
        self.taught = list(zip(self.best.model.taught, records, strict=False))
        example = listings.locators.scope
        self.pages = [example, *spread([scope for scope in listings.sample.scopes if scope is not example], _PAGES)]
        self.judged = self._judged(self.best, self.pages)
        self.alternative, self.judged_elsewhere = self._alternative()
        """A rule for the pages on which the best finds nothing, if there is one, and its units there."""

    def _judged(self, listing: Listing, pages: Sequence[Scope]) -> list[UnitCandidate]:
        count = _UNITS_JUDGED // len(self.pages)
        units = [each for page in pages for each in self.listings.draw(listing.model, page, listing.rule, count)]
        judge_units(units)
        return units

    def adopt(self, scope: Scope, records: list[Example]) -> bool:
        """Take another example's records as taught, if they are laid out in this way."""
        units = self.listings.segmenter.units(scope, self.best.rule)
        found = matched(units, records, self.best.model.segmentation.cover / 2)
        self.taught += zip(found, records, strict=False)
        for each in self.judged:
            if each.unit in found:
                each.probability = 1.0
        return bool(found)

    def rules(self, fields: dict[str, Field]) -> tuple[list[Units], int]:
        """The units with their alternative, and the fewest fields of a record."""
        rule, least = without_strays(self.best.rule, fields, self.judged)
        return [rule, replace(rule, find=self.alternative.find)] if self.alternative else [rule], least

    def _alternative(self) -> tuple[Units | None, list[UnitCandidate]]:
        bare = [page for page in self.pages if not page.find(self.best.rule.find)]
        for other in self.others[:_ALTERNATIVES_TRIED] if bare else ():
            if other.model is self.best.model and self._agrees_with(other):
                units = self._judged(other, bare)
                if sum(worth(each.probability or 0) for each in units) > 0:
                    return other.rule, units
        return None, []

    def _agrees_with(self, other: Listing) -> bool:
        """Whether it finds the same wherever the best finds anything."""
        return all(page.find(self.best.rule.find) in ((), page.find(other.rule.find)) for page in self.pages)

    def backups(self, rule: Units) -> tuple[Units, ...]:
        """A rule that finds the same units with no class or id, if it takes one and there is such."""
        if is_class_free(rule.find):
            return ()
        blind = Locators(self.listings.sample, self.pages[0], class_blind=True)
        for locator, _ in ways_to_units(blind, self.best.model.segmentation):
            if is_class_free(locator) and all(page.find(locator) == page.find(rule.find) for page in self.pages):
                return (replace(rule, find=locator),)
        return ()


def learn_records(
    learner: ValueLearner, lists: dict[int, list[Example]], name: str, learn_fields: LearnFields
) -> Records:
    """`lists` has the records of each example that mentions the field."""
    sample, segmenter = learner.sample, Segmenter()
    fullest_first = sorted(lists, key=lambda number: -len(lists[number]))
    fullest = fullest_first[0]
    in_data = partial(_records_in_data, learner, lists, fullest, name, learn_fields)
    if lists[fullest] and is_only_in_data(sample.scopes[fullest], lists[fullest][0]) and (field := in_data()):
        return field
    empty = [sample.scopes[number] for number, records in lists.items() if not records]
    chosen: list[ChosenListing] = []
    for number in fullest_first:
        scope, records = sample.scopes[number], lists[number][:TAUGHT_RECORDS]
        if not records or any(each.adopt(scope, records) for each in chosen):
            continue
        listings = propose_listings(learner, number, lists[number], name, segmenter)
        if listings.candidates:
            chosen.append(ChosenListing(listings, _best_first(listings, empty), records))
        elif field := in_data():
            return field
        else:
            raise ExampleError(
                f"{scope.reader.page.name}: field {name!r}: its records do not stand one after another; "
                "give the first few, in the page's order"
            )
    return _with_units(chosen, _fields_within(chosen, learner, lists, name, learn_fields), sample)


def _best_first(listings: Listings, empty: Sequence[Scope]) -> list[Listing]:
    """Rules that find units on an example that has no records come last."""
    return sorted(ranked(listings.candidates), key=lambda each: any(page.find(each.rule.find) for page in empty))


def _fields_within(
    chosen: Sequence[ChosenListing],
    learner: ValueLearner,
    lists: dict[int, list[Example]],
    name: str,
    learn_fields: LearnFields,
) -> dict[str, Field]:
    """From the first few records and, of a longer list, from later ones that those do not explain."""
    sample, main = learner.sample, chosen[0]
    taught = [pair for each in chosen for pair in each.taught]
    others = [unit for each in chosen for unit in _likely([*each.judged, *each.judged_elsewhere])]

    def fields_from(taught: list[tuple[UnitScope, Example]], doubts: Doubts) -> dict[str, Field]:
        inner = unit_sample([unit for unit, _ in taught], others, sample)
        return learn_fields(inner, [record for _, record in taught], doubts, f"{name}.")

    later = []
    for number, listed in lists.items():
        if len(listed) > TAUGHT_RECORDS:
            later += later_records(main.listings.segmenter.units(sample.scopes[number], main.best.rule), listed)
    if later:
        taught += misread(fields_from(taught, Doubts()), later)
    return fields_from(taught, learner.doubts)


def _with_units(chosen: Sequence[ChosenListing], fields: dict[str, Field], sample: Sample) -> Records:
    rules = [each.rules(fields) for each in chosen]
    units = tuple(rule for found, _ in rules for rule in found)
    main = chosen[0]
    field = Records(units, fields, min(least for _, least in rules), backups=main.backups(units[0]))
    return with_replies(field, [unit for unit, _ in main.taught], sample, main.pages)


def later_records(units: Sequence[UnitScope], listed: list[Example]) -> list[tuple[UnitScope, Example]]:
    """Those after the first few, with their units."""
    found = matched(units, listed) if len(listed) > TAUGHT_RECORDS else []
    return list(zip(found, listed, strict=False))[TAUGHT_RECORDS:]


def misread(fields: dict[str, Field], records: Iterable[tuple[UnitScope, Example]]) -> list[tuple[UnitScope, Example]]:
    """The first few of the records that the fields do not give from their units."""

    def is_given(unit: UnitScope, record: Example) -> bool:
        given: Any = fill(fields, unit.reader, unit.node)
        return all(Target(unit, texts_in(record[name])).match(tuple(texts_in(given.get(name)))) for name in record)

    return list(islice((pair for pair in records if not is_given(*pair)), TAUGHT_RECORDS))


def _records_in_data(
    learner: ValueLearner, lists: dict[int, list[Example]], example: int, name: str, learn_fields: LearnFields
) -> Records | None:
    sample = learner.sample
    if (rule := data_rule(learner.context(example).locators, lists[example][:TAUGHT_RECORDS])) is None:
        return None
    taught: dict[UnitScope, Example] = {}
    for number, listed in lists.items():
        records = listed[:TAUGHT_RECORDS]
        taught.update(zip(units_holding(sample.scopes[number], rule, records), records, strict=False))
    others = [unit for page in spread(sample.scopes, _PAGES) for unit in data_units(page, rule, _SIBLING_UNITS)]
    inner = Sample(list(taught), spread(others, _SIBLING_UNITS), sample.pages)
    return Records((rule,), learn_fields(inner, list(taught.values()), learner.doubts, f"{name}."))


def propose_listings(
    learner: ValueLearner, example: int, records: list[Example], name: str, segmenter: Segmenter
) -> Listings:
    scope, own = learner.sample.scopes[example], set(map(fold, texts_in(records)))
    others = sorted({text for text in texts_in(learner.records[example]) if fold(text) not in own})
    boxes = [first.box for text in others[:_CLAIMED_VALUES] for first in scope.mentions(text)[:1] if not first.outside]
    claimed = {above for box in boxes for above in islice(box.lineage(), _CLAIMED_LEVELS)}
    return Listings(learner.context(example).locators, records[:TAUGHT_RECORDS], name, claimed, segmenter)


def _likely(judged: Sequence[UnitCandidate]) -> list[UnitScope]:
    return [each.unit for each in judged if (each.probability or 0) > _LIKELY]


def unit_sample(taught: list[UnitScope], units: Sequence[UnitScope], pages: Sample) -> Sample:
    """The taught units, some of the others, and one of each rarer build."""
    others = [unit for unit in units if unit not in taught]
    builds = {frozenset((box.tag, box.classes) for box in unit.view.boxes): unit for unit in others}
    siblings = dict.fromkeys([*spread(others, _SIBLING_UNITS), *spread(list(builds.values()), _RARE_UNITS)])
    return Sample(taught, list(siblings), pages.pages)
