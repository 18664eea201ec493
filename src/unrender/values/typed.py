"""Records with numbers, dates and booleans in the place of text."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeAlias

from unrender.errors import DataWarning
from unrender.keys import unused_key
from unrender.values.dates import Period
from unrender.values.kinds import TEXT, FieldReading, Quantity, TypedValue, decimal_mark, read_field
from unrender.values.names import names_identifier, names_version
from unrender.values.units import NO_UNIT

FieldPath: TypeAlias = tuple[str, ...]
"""The names that lead to a field, outermost first."""

ORIGIN = ("_site", "_page", "_fits")
"""The keys that say where a record is from, and are no fields."""
_TEXTS_FOR_MARK = 200  # from each field
_COUNTED_LENGTH = 100  # a longer text is prose, whatever follows


def leaf_values(record: Mapping[str, Any], route: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    """Each value in a record that is neither None, a record nor a list."""
    for name, value in record.items():
        for item in value if isinstance(value, list) else (value,):
            if isinstance(item, dict):
                yield from leaf_values(item, (*route, name))
            elif item is not None and not isinstance(item, list):
                yield (*route, name), item


def site_mark(fields: Mapping[FieldPath, Mapping[str, int]]) -> str | None:
    """The decimal mark of a site, for those of its fields that do not show their own. Version 2.1 shows none."""
    telling = (counts for (*_, name), counts in fields.items() if not (names_version(name) or names_identifier(name)))
    return decimal_mark([text for counts in telling for text in list(counts)[:_TEXTS_FOR_MARK]])


class FieldFormat:
    """How the values of one field are written alike: in the commonest unit, all whole or none, all timed or none."""

    def __init__(self, values: list[TypedValue]) -> None:
        units = Counter(value.unit for value in values if isinstance(value, Quantity))
        periods = [value for value in values if isinstance(value, Period)]
        self.units = {unit.dimension: unit for unit, _ in reversed(units.most_common())}
        self.has_unit = bool(units.keys() - {NO_UNIT})
        amounts = (self._converted(value) for value in values if isinstance(value, Quantity))
        self.is_whole = all(number == number.to_integral_value() and abs(number) < 2**63 for number in amounts)
        self.has_time = any(period.moment for period in periods)
        self.is_coarse = any(period.first != period.last for period in periods)

    def _converted(self, value: Quantity) -> Decimal:
        return value.size / self.units[value.unit.dimension].size

    def value(self, value: TypedValue) -> int | float | bool | date:
        if isinstance(value, Quantity):
            number = self._converted(value)
            return int(number) if self.is_whole else float(f"{number:.15g}")
        if isinstance(value, Period):
            return value.moment or (datetime.combine(value.first, time()) if self.has_time else value.first)
        return value

    def unit(self, value: TypedValue) -> str | None:
        """The unit of an amount, or the precision of a date."""
        if isinstance(value, Quantity):
            return self.units[value.unit.dimension].symbol or None
        if isinstance(value, Period):
            if value.first == value.last:
                return "day"
            return "month" if value.first.month == value.last.month else "year"
        return None


class TypedRecords:
    """The typed form of records that can be gone through many times. It can be, too."""

    def __init__(self, records: Iterable[Mapping[str, Any]]) -> None:
        self.records = records
        self._text_cells = lru_cache(maxsize=2**17)(self._cells)
        # Sites differ in how they write numbers and dates, so each is read by itself.
        sites: dict[str, dict[FieldPath, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for record in records:
            counts = sites[str(record.get("_site"))]
            for route, value in leaf_values(record):
                if isinstance(value, str) and route[0] not in ORIGIN:
                    counts[route][value[:_COUNTED_LENGTH]] += 1

        self.readings: dict[FieldPath, dict[str, FieldReading]] = defaultdict(dict)
        self.keeps_text: set[FieldPath] = set()
        for site, counts in sites.items():
            mark = site_mark(counts)
            for route, texts in counts.items():
                reading = read_field(route[-1], texts, mark)
                if reading.doubt:
                    warnings.warn(f"{'.'.join(route)} stays text: {reading.doubt}", DataWarning, stacklevel=3)
                if reading.wordy:
                    reading = FieldReading()
                self.readings[route][site] = reading
                if reading.loses_text(texts):
                    self.keeps_text.add(route)
        self.forms = {
            route: FieldFormat([value for reading in readings.values() for value in reading.values.values()])
            for route, readings in self.readings.items()
            if any(reading.kind != TEXT for reading in readings.values())
        }

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self._record(record, str(record.get("_site")), ()) for record in self.records)

    def _record(self, record: Mapping[str, Any], site: str, above: FieldPath) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for name, value in record.items():
            route = (*above, name)
            if isinstance(value, dict):
                result[name] = self._record(value, site, route)
            elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
                result[name] = [self._record(item, site, route) for item in value]
            elif route in self.forms:
                for suffix, cell in (self._text_cells if type(value) is str else self._cells)(value, route, site):
                    result[unused_key(name + suffix, record) if suffix else name] = cell
            else:
                result[name] = value
        return result

    def _cells(self, given: Any, route: FieldPath, site: str) -> list[tuple[str, Any]]:
        """The typed value, and what must stand beside it so that nothing is lost, each with the end of its name."""
        form, items = self.forms[route], given if isinstance(given, list) else [given]
        reading = self.readings[route].get(site) or FieldReading()
        cells, units, lost = [], [], False
        for item in items:
            if not isinstance(item, str):
                cells.append(item)
            elif (value := reading.values.get(item)) is None:
                cells.append(None)
                lost = True
            else:
                cells.append(form.value(value))
                units.append(form.unit(value))
                lost = lost or item in reading.remarked
        named = [("", cells if isinstance(given, list) else cells[0])]
        if form.has_unit or form.is_coarse:
            unit = units if len(set(units)) > 1 else next(iter(units), None)
            named.append(("_unit" if form.has_unit else "_precision", unit))
        if route in self.keeps_text:
            named.append(("_text", given if lost else None))
        return named
