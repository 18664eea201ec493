"""Learning a list of dicts: find the repeating unit first, then learn the fields inside it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from statistics import mean

from msgspec.structs import replace

from unrender.errors import ExampleError
from unrender.learning.examples import Example, texts_in
from unrender.learning.locators import Locators, Way
from unrender.learning.repeats import Repeat, find_repeat, match
from unrender.learning.scopes import Scope, Series, spread
from unrender.learning.strays import JUDGED, Judge
from unrender.page.text import fold
from unrender.page.tree import Element, Node, lineage
from unrender.template.model import Field, Records, Units

LearnFields = Callable[[Series, Sequence[Example], str], dict[str, Field]]

_PAGES = 15
_SIBLING_UNITS = 80
_PROPOSED = 12


def learn_records(
    locators: Locators, lists: Sequence[list[Example] | None], path: str, learn_fields: LearnFields
) -> Records:
    """`lists` has the records of each example, or None where the example says nothing of the field."""
    examples = list(zip(locators.series.examples, lists, strict=True))
    empty = [scope for scope, records in examples if records == []]
    layouts: list[_Layout] = []
    for scope, records in sorted(examples, key=lambda example: -len(example[1] or ())):
        if records and not any(layout.adopt(scope, records) for layout in layouts):
            repeat = find_repeat(locators, scope, records[:_PROPOSED])
            if repeat is None:
                raise ExampleError(
                    f"{scope.reader.page.name}: field {path!r}: its records do not stand one after another; "
                    "give the first few, in the page's order"
                )
            layouts.append(_Layout(locators, repeat, scope, records))
    shown = [pair for layout in layouts for pair in layout.taught]
    taught = {unit for unit, _ in shown}
    others = [unit for layout in layouts for unit in layout.likely_units() if unit not in taught]
    inner = Series([unit for unit, _ in shown], spread(others, _SIBLING_UNITS))
    fields = learn_fields(inner, [record for _, record in shown], f"{path}.")
    chosen = [layout.choose(Judge(layout.repeat, layout.taught, fields), empty) for layout in layouts]
    return Records(tuple(units for found, _ in chosen for units in found), fields, min(least for _, least in chosen))


class _Layout:
    """One way in which the records are laid out, and the choice of the locator that finds them and no others."""

    def __init__(self, locators: Locators, repeat: Repeat, scope: Scope, records: list[Example]) -> None:
        self.selectors = locators.selectors
        self.series = locators.series
        self.repeat = repeat
        self.scope = scope
        self.pages = [scope, *spread([other for other in self.series.scopes if other != scope], _PAGES)]
        self.taught = list(zip(repeat.taught, records, strict=False))
        self.kin = self._kinship(repeat.element, scope)
        wanted = {unit.holder for unit in repeat.taught}
        ways = [*locators.ways(repeat.element, scope), Way(repeat.kindred(scope), 2.5, "markup")]
        ways = [way._replace(doubt=way.doubt + 1.0 * _is_column_name(way, scope)) for way in ways]
        self.ways = sorted((way for way in ways if wanted <= set(scope.find(way.locator))), key=lambda way: way.doubt)
        own = {fold(text) for text in texts_in(records)}
        self.claimed = {
            spot.element for text in locators.labels.values - own for spot in scope.haystack.spots(text)[:2]
        }
        self._furniture: dict[Node, bool] = {}
        self._kinships: dict[Node | None, bool] = {}

    def _is_under_other_heading(self, page: Scope) -> bool:
        """Whether a page lacks the list's heading, where the example shows that the heading tells lists apart."""
        heading = next((way.label for way in self.ways if way.label), "")
        return bool(heading) and not page.shows(heading) and self._has_twin

    @cached_property
    def _has_twin(self) -> bool:
        return any(map(self._claims, self.ways))

    def _claims(self, way: Way) -> bool:
        """Whether the way finds, in another list, what the example gives to another field."""
        ours = {unit.holder.parent for unit in self.repeat.taught if unit.holder}
        found = {element for element in self.scope.find(way.locator) if element.parent not in ours}
        return sum(not found.isdisjoint(lineage(element)) for element in self.claimed) > 1

    def _kinship(self, element: Element, scope: Scope) -> tuple[str, ...]:
        """What the lists of one kind share: the path to their items, whose own classes may alternate."""
        return element.tag, *map(self.selectors.compound, lineage(element, scope.node)[1:5])

    def _is_kin(self, unit: Scope) -> bool:
        assert unit.holder is not None
        if unit.holder.parent not in self._kinships:
            self._kinships[unit.holder.parent] = self._kinship(unit.holder, unit.outer)[1:] == self.kin[1:]
        return self._kinships[unit.holder.parent]

    def _units(self, way: Way, scope: Scope, count: int | None = None) -> list[Scope]:
        """The units that the way finds, or a sample of them."""
        elements = scope.find(way.locator)
        if count and not self.repeat.part:
            elements = tuple(spread(elements, count))
        units = [unit for element in elements for unit in self.repeat.units(scope, element)]
        return spread(units, count) if count else units

    def adopt(self, scope: Scope, records: list[Example]) -> bool:
        """Take another example's records as taught, if they are laid out in this way."""
        for way in self.ways:
            if units := match(self._units(way, scope), records[:_PROPOSED], self.repeat.cover):
                self.taught += zip(units, records, strict=False)
                self.ways = [way for way in self.ways if {u.holder for u in units} <= set(scope.find(way.locator))]
                return True
        return False

    def likely_units(self) -> list[Scope]:
        """Units to rank the fields' rules on: those of the same kind of list that are built like the taught."""
        found: list[Scope] = []
        for page in self.pages:
            kin = (filter(self._is_kin, self._units(way, page, JUDGED)) for way in self.ways[:8])
            found += next(filter(None, (list(filter(self.repeat.resembles, units)) for units in kin)), [])
        texts = Counter(unit.node.text for unit in found)
        return [unit for unit in found if texts[unit.node.text] <= max(2, len(self.pages) // 2)]

    def choose(self, judge: Judge, empty: list[Scope]) -> tuple[list[Units], int]:
        """The units, with an alternative for pages on which they find nothing, and the fewest fields of a record."""
        distinct: dict[object, Way] = {}
        for way in self.ways:
            distinct.setdefault(tuple(page.find(way.locator) for page in self.pages + empty), way)
        counts = {way: [self._count(way, page, judge) for page in self.pages] for way in distinct.values()}
        most = [max(good for good, _ in column) for column in zip(*counts.values(), strict=True)]

        def score(way: Way) -> float:
            shares = [
                good / top - 1.5 * bad / (good + bad) if good else -bool(bad)
                for (good, bad), top in zip(counts[way], most, strict=True)
            ]
            invented = any(any(self._count(way, page, judge)) for page in empty)
            return 6 * mean(shares) - way.doubt - 5 * (invented or self._claims(way)) - self._skipped(way, judge)

        def adds(way: Way) -> bool:
            more = (
                good and not bad and not any(old) for (good, bad), old in zip(counts[way], counts[best], strict=True)
            )
            pairs = [(page.find(best.locator), page.find(way.locator)) for page in self.pages]
            agrees = all(old == new for old, new in pairs if old and new)
            return way.kind != "position" and any(more) and agrees and not any(p.find(way.locator) for p in empty)

        best, *others = sorted(counts, key=score, reverse=True)
        units = Units(best.locator, self.repeat.part, self.repeat.start)
        units, least = judge.without_strays(units, [self._units(best, page) for page in self.pages])
        return [units, *(replace(units, find=way.locator) for way in islice(filter(adds, others), 1))], least

    def _count(self, way: Way, page: Scope, judge: Judge) -> tuple[float, float]:
        """How many records the way finds on a page, and how many things that would pass for records."""
        sample = self._units(way, page, JUDGED)
        judged = [unit for unit in sample if judge.verdict(unit).filled]
        has_kin = page == self.scope or any(map(self._is_kin, judged))
        good = bad = 0.0
        for unit in judged:
            verdict = judge.verdict(unit)
            if self._is_furniture(unit) or self._is_under_other_heading(page):
                bad += 1
            elif self._is_kin(unit):
                # A stray among the kin can be left out later.
                good += min(1.0, max(0.0, 0.5 + verdict.worth)) * judge.is_record(unit)
                bad += max(0.0, 0.2 - verdict.worth) if judge.is_record(unit) else 0.3
            elif not has_kin and len(verdict.filled) == judge.fullest and verdict.worth > 0.5 and not verdict.strange:
                good += 0.5
            else:
                bad += 1
        total = len(self._units(way, page)) if self.repeat.part else len(page.find(way.locator))
        return good * total / max(len(sample), 1), bad * total / max(len(sample), 1)

    def _is_furniture(self, unit: Scope) -> bool:
        """Whether the list around a unit reads the same on most pages, as the taught one does not."""

        def is_fixed(unit: Scope) -> bool:
            around = unit.holder if self.repeat.part else unit.node.parent
            assert around is not None
            if around not in self._furniture:
                texts = islice(around.stripped_strings, 30)
                self._furniture[around] = all((self.series.showing(text) or 0) > 0.8 for text in texts)
            return self._furniture[around]

        return len(self.pages) > 2 and is_fixed(unit) and not is_fixed(self.repeat.taught[0])

    def _skipped(self, way: Way, judge: Judge) -> float:
        """People teach the first records, so what the way finds before and between them counts against it."""
        units = self._units(way, self.scope)
        passed = [unit for unit in units[: units.index(self.repeat.taught[-1])] if unit not in judge.taught]
        records = sum(judge.is_record(unit) and not judge.is_sparse(unit) for unit in passed[:10])
        return min(3.0, 1.5 * max(0, records - 0.5))


def _is_column_name(way: Way, scope: Scope) -> bool:
    """Whether the way knows a table by its first header, which may be another column's on another page."""
    if not way.locator or not way.locator[0].opening:
        return False
    return any(e.select_one("th + th") is not None for e in scope.find((replace(way.locator[0], xpath=""),)))
