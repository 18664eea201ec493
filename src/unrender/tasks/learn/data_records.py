"""Records that stand in a page's data, not in its markup."""

from collections.abc import Iterator, Sequence
from itertools import islice

from unrender.induction.fields.locators import Locators
from unrender.induction.fields.routes import key_finder, ways_to_data
from unrender.induction.locating.examples import Example, Shown, texts_in
from unrender.induction.locating.mentions import Datum
from unrender.induction.locating.scopes import Scope
from unrender.induction.records.segmentations import UnitScope, matched
from unrender.page.data import ANY
from unrender.page.text import fold
from unrender.template.model import Units
from unrender.template.reading.units import parts

_ANCHORS = 8
_NEARLY_ALL = 0.99


def is_only_in_data(scope: Scope, record: Example) -> bool:
    """Whether any of a record's values is."""
    found = (scope.mentions(text) for text in texts_in(record))
    return any(mentions and all(mention.trail for mention in mentions) for mentions in found)


def data_units(scope: Scope, rule: Units, most: int | None = None) -> list[UnitScope]:
    found = (
        UnitScope(scope, node, holder) for holder in scope.find(rule.find) for node in parts(scope.reader, rule, holder)
    )
    return list(islice(found, most))


def units_holding(scope: Scope, rule: Units, records: Sequence[Example]) -> list[UnitScope]:
    """The unit of each record, if each has one that holds it all."""
    return matched(data_units(scope, rule), records, _NEARLY_ALL)


def data_rule(locators: Locators, records: Sequence[Example]) -> Units | None:
    """Of the lists that hold the records, the one that the most pages have, and then the longest."""
    scope = locators.scope
    rules = (_innermost(locators, datum, records) for datum in _anchors(scope, records[0]))

    def extent(rule: Units) -> tuple[int, int]:
        return sum(bool(data_units(each, rule, 1)) for each in locators.sample.scopes), len(data_units(scope, rule))

    return max(dict.fromkeys(filter(None, rules)), key=extent, default=None)


def _anchors(scope: Scope, record: Example) -> list[Datum]:
    """Where the data has the record's rarest value."""
    data = [datum for datum in scope.haystack.data if datum.trail]
    found = []
    for text in texts_in(record):
        spellings = [fold(each) for each in (text, *(text.spellings if isinstance(text, Shown) else ()))]
        whole = [datum for datum in data if datum.folded in spellings]
        found.append(whole or [datum for datum in data if any(each in datum.folded for each in spellings)])
    return min(filter(None, found), key=len, default=[])[:_ANCHORS]


def _innermost(locators: Locators, datum: Datum, records: Sequence[Example]) -> Units | None:
    return next((rule for rule in _around(locators, datum) if units_holding(locators.scope, rule, records)), None)


def _around(locators: Locators, datum: Datum) -> Iterator[Units]:
    """The items of each list around a value, from the inside out. Then objects that are keyed by their ids."""
    locator = ways_to_data(locators, datum.box)[-1 if datum.box.tag == "script" else 0].locator
    finder, trail = key_finder(locators, locator, datum.box, datum.reading), datum.trail
    depths = sorted(range(len(trail)), key=lambda depth: (not _has_like_items(datum, depth), -depth))
    for depth in depths:
        container, step = trail[depth]
        keys = finder.through(trail[:depth])
        if isinstance(step, str) and ":" in step:  # a store of things of all types, such as "Book:12"
            keys += (f"{step.partition(':')[0]}:{ANY}",)
        elif not isinstance(container, tuple):
            keys += (ANY,)
        if keys and (_has_like_items(datum, depth) or isinstance(step, int)):
            yield Units(locator, json=keys, attribute=datum.reading.attribute)


def _has_like_items(datum: Datum, depth: int) -> bool:
    """Whether a container on the way to a value has several objects or lists, with some keys in common."""
    container, step = datum.trail[depth]
    own = container[step]
    items = container.values() if isinstance(container, dict) else container
    if isinstance(own, dict):
        return any(item is not own and isinstance(item, dict) and own.keys() & item.keys() for item in items)
    return isinstance(own, list) and isinstance(step, int) and len(container) > 1
