"""Learning a list of dicts: find the repeating unit first, then learn the fields inside it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import mean

from msgspec.structs import replace

from unrender.errors import ExampleError
from unrender.learning.examples import Example, texts_in
from unrender.learning.locators import Locators, Way
from unrender.learning.narrowing import narrowed, traits
from unrender.learning.repeats import Repeat, find_repeat, match
from unrender.learning.scopes import Scope, Series, spread
from unrender.page.text import collapse, fold, text_of
from unrender.page.tree import Element, Node, lineage
from unrender.template.fill import fill, filled
from unrender.template.likeness import worth
from unrender.template.model import Field, Record, Records, Units

LearnFields = Callable[[Series, Sequence[Example], str], dict[str, Field]]

_PAGES = 10
_SIBLING_UNITS = 60
_JUDGED = 40
_MAX_SKIP = 200
_ADVERTISING = {"ad", "ads", "advert", "advertisement", "sponsored", "sponsor", "promo", "promoted", "pr", "banner"}


@dataclass
class Verdict:
    """How one unit looks beside the taught ones."""

    record: Record
    filled: int
    worth: float
    strange: bool
    """Its markup has something that no taught unit has."""


def learn_records(
    locators: Locators, lists: Sequence[list[Example] | None], path: str, learn_fields: LearnFields
) -> Records:
    """`lists` has the records of each example, or None where the example says nothing of the field."""
    series = locators.series
    taught = [(scope, records) for scope, records in zip(series.examples, lists, strict=True) if records]
    taught.sort(key=lambda example: -len(example[1]))
    empty = [scope for scope, records in zip(series.examples, lists, strict=True) if records == []]
    layouts: list[_Layout] = []
    for scope, records in taught:
        if not any(layout.adopt(scope, records) for layout in layouts):
            repeat = find_repeat(locators, scope, records)
            if repeat is None:
                raise ExampleError(
                    f"field {path!r}: its records do not stand one after another on the page; "
                    "give the first few, in the page's order"
                )
            layouts.append(_Layout(locators, repeat, scope, records, empty))
    shown = [pair for layout in layouts for pair in layout.taught]
    units = {unit.node for unit, _ in shown}
    others = [unit for layout in layouts for unit in layout.likely_units() if unit.node not in units]
    inner = Series([unit for unit, _ in shown], spread(others, _SIBLING_UNITS))
    fields = learn_fields(inner, [record for _, record in shown], f"{path}.")
    chosen = [layout.choose(fields) for layout in layouts]
    return Records(tuple(units for found, _ in chosen for units in found), fields, min(least for _, least in chosen))


class _Layout:
    """One way in which the records are laid out, and the choice of the locator that finds them and no others."""

    def __init__(
        self, locators: Locators, repeat: Repeat, scope: Scope, records: list[Example], empty: list[Scope]
    ) -> None:
        self.selectors = locators.selectors
        self.repeat = repeat
        self.scope = scope
        self.empty = empty
        self.pages = [scope, *spread([other for other in locators.series.scopes if other != scope], _PAGES)]
        self.taught = list(zip(repeat.taught, records, strict=True))
        self.kin = self._kinship(repeat.element, scope)
        wanted = {unit.holder for unit in repeat.taught}
        self.ways = sorted(
            (way for way in locators.ways(repeat.element, scope) if wanted <= set(scope.find(way.locator))),
            key=lambda way: way.doubt,
        )
        self._verdicts: dict[Scope, Verdict] = {}
        self._furniture: dict[Node | None, bool] = {}
        self.series = locators.series
        texts = [text for unit in repeat.taught for text in unit.strings]
        self._taught_fixed = all((self.series.showing(text) or 0) > 0.8 for text in texts)

    def _kinship(self, element: Element, scope: Scope) -> tuple[str, ...]:
        """What the lists of one kind share: the path to their items, whose own classes may alternate."""
        return element.tag, *map(self.selectors.compound, lineage(element, scope.node)[1:5])

    def _units(self, way: Way, scope: Scope) -> list[tuple[Element, Scope]]:
        return [(element, unit) for element in scope.find(way.locator) for unit in self.repeat.units(scope, element)]

    def adopt(self, scope: Scope, records: list[Example]) -> bool:
        """Take another example's records as taught, if they are laid out in this way."""
        for way in self.ways:
            if units := match([unit for _, unit in self._units(way, scope)], records, self.repeat.cover):
                self.taught += zip(units, records, strict=True)
                self.ways = [way for way in self.ways if set(units) <= {unit for _, unit in self._units(way, scope)}]
                return True
        return False

    def likely_units(self) -> list[Scope]:
        """Units to rank the fields' rules on: those of the same kind of list that are built like the taught."""
        found: list[Scope] = []
        for page in self.pages:
            for way in self.ways[:8]:
                units = spread(self._units(way, page), _JUDGED)
                kin = [unit for element, unit in units if self._kinship(element, page) == self.kin]
                if kin := [unit for unit in kin if self.repeat.resembles(unit)]:
                    found += kin
                    break
        texts = Counter(unit.node.text for unit in found)
        return [unit for unit in found if texts[unit.node.text] <= max(2, len(self.pages) // 2)]

    def choose(self, fields: dict[str, Field]) -> tuple[list[Units], int]:
        """The units, with alternatives for pages on which they find nothing, and the fewest fields of a record."""
        self.fields = fields
        self.samples = {
            name: [text for _, record in self.taught for text in texts_in(record.get(name))[:5]] for name in fields
        }
        self.usual = set().union(*(traits(unit.node) for unit, _ in self.taught))
        self.fullest = max(self._verdict(unit).filled for unit, _ in self.taught)
        distinct: dict[object, Way] = {}
        for way in self.ways:
            distinct.setdefault(tuple(page.find(way.locator) for page in self.pages + self.empty), way)
        counts = {way: [self._count(way, page) for page in self.pages] for way in distinct.values()}
        most = [max(column) for column in zip(*([good for good, _ in row] for row in counts.values()), strict=True)]

        def score(way: Way) -> float:
            shares = [
                good / top - 1.5 * bad / (good + bad) if good else -bool(bad)
                for (good, bad), top in zip(counts[way], most, strict=True)
            ]
            invented = any(self._count(way, page) != (0, 0) for page in self.empty)
            return 6 * mean(shares) - way.doubt - 5 * invented - self._skipped(way)

        best, *others = sorted(counts, key=score, reverse=True)
        units, least = self._without_strays(best)
        alternatives = [
            replace(units, find=way.locator)
            for way in others
            if way.kind != "position"
            and any(
                good and not bad and not sum(old) for (good, bad), old in zip(counts[way], counts[best], strict=True)
            )
            and all(
                page.find(best.locator) in ((), page.find(way.locator)) or not page.find(way.locator)
                for page in self.pages
            )
            and not any(page.find(way.locator) for page in self.empty)
        ]
        return [units, *alternatives[:1]], least

    def _verdict(self, unit: Scope) -> Verdict:
        if unit not in self._verdicts:
            record = fill(self.fields, unit.reader, unit.node)
            worths = [
                worth(texts[0], self.samples[name])
                for name, value in record.items()
                if (texts := texts_in(value)) and self.samples[name]
            ]
            strange = bool(traits(unit.node) - self.usual)
            self._verdicts[unit] = Verdict(record, filled(record), mean(worths or [0]), strange)
        return self._verdicts[unit]

    def _is_good(self, unit: Scope) -> bool:
        verdict = self._verdict(unit)
        sparse = verdict.filled * 2 <= self.fullest and not self.repeat.resembles(unit)
        return verdict.filled > 0 and not (verdict.strange and (sparse or verdict.worth < 0))

    def _count(self, way: Way, page: Scope) -> tuple[float, float]:
        """How many records the way finds on a page, and how many things that would pass for records."""
        units = self._units(way, page)
        judged = [(element, unit) for element, unit in spread(units, _JUDGED) if self._verdict(unit).filled]
        kin = [self._kinship(element, page) == self.kin for element, _ in judged]
        has_kin = any(kin) or page == self.scope
        good = bad = 0.0
        for (element, unit), is_kin in zip(judged, kin, strict=True):
            verdict = self._verdict(unit)
            if is_kin and self._is_good(unit) and not self._is_furniture(element, page):
                good += min(1.0, 0.5 + verdict.worth)
                bad += max(0.0, 0.2 - verdict.worth)
            elif not has_kin and verdict.filled == self.fullest and verdict.worth > 0.5 and not verdict.strange:
                good += 0.5 * (not self._is_furniture(element, page))
            else:
                bad += 0.3 if is_kin and not self._is_good(unit) else 1  # a stray among the kin can be left out later
        scale = max(1.0, len(units) / _JUDGED)
        return max(good, 0) * scale, bad * scale

    def _is_furniture(self, element: Element, page: Scope) -> bool:
        """Whether the list around a unit is not the taught one and reads the same on most pages."""
        holder = element if self.repeat.part else element.parent
        if holder not in self._furniture:
            opening = list(islice(holder.stripped_strings, 30)) if holder is not None else []
            taught = any(holder in (unit.holder, unit.node.parent) for unit, _ in self.taught)
            fixed = len(self.pages) > 2 and all((self.series.showing(text) or 0) > 0.8 for text in opening)
            self._furniture[holder] = fixed and not taught and not self._taught_fixed
        return self._furniture[holder]

    def _skipped(self, way: Way) -> float:
        """People teach the first records, so what the way finds before and between them counts against it."""
        units = [unit for _, unit in self._units(way, self.scope)]
        taught = set(self.repeat.taught)
        passed = [unit for unit in units[: units.index(self.repeat.taught[-1])] if unit not in taught]
        records = sum(self._is_good(unit) and self._verdict(unit).filled * 2 > self.fullest for unit in passed[:10])
        return min(3.0, 1.5 * max(0, records - 0.5))

    def _without_strays(self, way: Way) -> tuple[Units, int]:
        """Header rows, advertisements and the like that stand among the records."""
        found = [[unit for _, unit in self._units(way, page)] for page in self.pages]
        leading = found[0][: found[0].index(self.repeat.taught[0])]
        judged = [
            unit for units in found for unit in dict.fromkeys([*units[:15], *spread(units, _JUDGED), *units[-3:]])
        ]
        judged = [unit for unit in judged if self._verdict(unit).filled]
        recurring = Counter(text for units in found for text in {unit.node.text for unit in units[:3] + units[-3:]})
        taught = {unit for unit, _ in self.taught}

        def is_fixed(unit: Scope) -> bool:
            return recurring[unit.node.text] * 2 > max(len(self.pages), 2)

        headers = [
            unit
            for unit in leading
            if unit in judged
            and (
                is_fixed(unit)
                or self._names_fields(unit)
                or (len(self.pages) == len(leading) == 1 and self._verdict(unit).worth < 0.9)
            )
        ]
        strays = [
            unit
            for unit in judged
            if unit not in taught
            and (
                not self._is_good(unit)
                or _is_advertising(unit.node, self.usual)
                or (is_fixed(unit) and (self._verdict(unit).strange or self._verdict(unit).filled * 2 <= self.fullest))
            )
        ]
        good = [unit for unit in judged if unit not in strays and unit not in headers]
        locator = way.locator
        if not self.repeat.part:
            for stray in strays + headers:
                if stray.node in stray.outer.find(locator):
                    locator = next(
                        narrowed(locator, [unit.node for unit in good], [stray.node], only_exclude=True), locator
                    )
            strays, headers = ([u for u in units if u.node in u.outer.find(locator)] for units in (strays, headers))
        texts = (collapse(text_of(unit.node)) for unit in headers + [unit for unit in strays if is_fixed(unit)])
        skip = tuple(dict.fromkeys(text for text in texts if 0 < len(text) <= _MAX_SKIP))
        fewest = min(self._verdict(unit).filled for unit in good)
        below = [n for unit in strays if not is_fixed(unit) and (n := self._verdict(unit).filled) < fewest]
        # Where records are only runs of text, whatever stands around the list comes along.
        least = (
            max(
                [*below, min(fewest - 1, (self.fullest - 1) // 2) if self.repeat.part in ("lines", "paragraphs") else 0]
            )
            + 1
        )
        return Units(locator, self.repeat.part, self.repeat.start, skip), least

    def _names_fields(self, unit: Scope) -> bool:
        return any(
            fold(name) == fold(value) for name, value in self._verdict(unit).record.items() if isinstance(value, str)
        )


def _is_advertising(unit: Element, usual: set[str]) -> bool:
    words = {word for trait in traits(unit) - usual if "." in trait for word in re.findall(r"[a-z]+", trait.lower())}
    return not words.isdisjoint(_ADVERTISING)
