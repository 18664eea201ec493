"""A condition as SQL for each site. As in SQL, a comparison that cannot be made is neither true nor false."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple
from unicodedata import normalize

from unrender.errors import QueryError
from unrender.formats.duck import literal
from unrender.heap import uncollected
from unrender.querying.alignment import AlignedField
from unrender.querying.cells import CellTable, LookedUp
from unrender.querying.hints import LONGEST_QUOTED
from unrender.querying.language import Comparison, Condition, Logic
from unrender.values.amounts import Amount, amount
from unrender.values.dates import Period, dated, year
from unrender.values.kinds import (
    AMOUNT,
    DATE,
    LONGEST_VALUE,
    TEXT,
    YES_NO,
    FieldReading,
    Quantity,
    TypedValue,
    implied_mark,
    normal,
    plain,
    yes_or_no,
)
from unrender.values.names import stated_unit
from unrender.values.units import NO_UNIT, Unit, unit_named

_HOLDS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OTHER_WIDTH = {normalize("NFKD", chr(code)): chr(code) for code in range(0xFF01, 0xFFE7)}
_ALIKE = {"'": "‘’", '"': "“”", "-": "‐‑–—−", "~": "〜"}
_LONGEST_TEXT = 1000
_GAP = r"[\s\pZ\p{Cf}]*"


class SiteTest(NamedTuple):
    """A comparison as one site answers it."""

    field: AlignedField
    sql: str
    wanted: str = ""  # the query's value, where some of the field's cannot be compared with it


class Compiler:
    def __init__(self, tables: list[CellTable], fields: dict[str, AlignedField]) -> None:
        self.tables = tables
        self.fields = fields
        self.tests: dict[CellTable, list[SiteTest]] = {table: [] for table in tables}

    def sql(self, condition: Condition) -> list[str]:
        """The condition for each table in turn."""
        if isinstance(condition, Logic):
            parts = zip(*map(self.sql, condition.parts), strict=True)
            word = condition.operator.upper()
            return [f"(NOT {part[0]})" if word == "NOT" else f"({f' {word} '.join(part)})" for part in parts]
        field = self.fields[condition.name]
        holders = [table for table in self.tables if field in table.columns]
        tests = dict(zip(holders, _tests(condition, field, holders), strict=True))
        for table, test in tests.items():
            self.tests[table].append(test)
        absent = "true" if condition.operator == "is null" else "NULL::BOOLEAN"
        return [tests[table].sql if table in tests else absent for table in self.tables]


@uncollected()
def _tests(comparison: Comparison, field: AlignedField, tables: list[CellTable]) -> list[SiteTest]:
    if comparison.operator == "is null":
        return [SiteTest(field, f"({table.columns[field]} IS NULL)") for table in tables]
    is_order = comparison.operator not in ("=", "!=", "contains")
    meanings = _meanings(comparison.value, with_yes_no=not is_order) if comparison.operator != "contains" else {}
    if not meanings and not is_order:
        return [_text_test(comparison, field, table) for table in tables]

    readings = [table.read(field).reading for table in tables]
    wanted = {
        kind: _quantity(meaning, comparison, readings) if isinstance(meaning, Amount) else meaning
        for kind, meaning in meanings.items()
    }
    tests, is_answered = [], False
    for table, reading in zip(tables, readings, strict=True):
        target = wanted.get(reading.value_kind)
        if target is None and not is_order and not reading.doubt and (reading.kind == TEXT or YES_NO in wanted):
            tests.append(_text_test(comparison, field, table))
            is_answered = True
        else:
            tests.append(_value_test(comparison, field, table, target))
            is_answered = is_answered or any(_is_comparable(value, target) for value in reading.values.values())
    if not is_answered and any(table.read(field).counts for table in tables):
        raise QueryError(_mismatch(comparison, field, tables, wanted))
    return tests


def _text_test(comparison: Comparison, field: AlignedField, table: CellTable) -> SiteTest:
    return SiteTest(field, _text_sql(table.columns[field], comparison))


def _value_test(comparison: Comparison, field: AlignedField, table: CellTable, target: TypedValue | None) -> SiteTest:
    """Each distinct text is compared here, and the rows look their verdicts up."""
    reading, counts, lists = table.read(field)
    verdicts = {
        text: None if target is None else _compare(value, comparison.operator, target)
        for text, value in reading.values.items()
    }
    are_all_compared = len(verdicts) == len(counts) and None not in verdicts.values()
    verdicts |= {cell: _verdict_of_list([*map(verdicts.get, texts)], comparison) for cell, texts in lists.items()}
    [sql] = table.look_up(field, verdicts, LookedUp("BOOLEAN", verdicts.values()))
    return SiteTest(field, sql, "" if are_all_compared else comparison.value)


def _meanings(text: str, *, with_yes_no: bool) -> dict[str, TypedValue | Amount]:
    """What a value in a query may mean, by kind. 2021 is a number to one field and a year to another."""
    form, meanings = normal(text), dict[str, TypedValue | Amount]()
    if len(form) > LONGEST_VALUE:
        return meanings
    if with_yes_no and (yes := yes_or_no(form)) is not None:
        meanings[YES_NO] = yes
    if (when := dated(form)) and (period := when.month_first or when.day_first):
        if when.day_first not in (None, period):
            raise QueryError(f"{text} may have the day or the month first; write it like {period.first}")
        meanings[DATE] = period
        if period == year(period.first.year):
            meanings[AMOUNT] = Quantity(Decimal(period.first.year), NO_UNIT)
    elif (found := amount(form)) and not found.remarked:
        meanings[AMOUNT] = found
        if re.fullmatch("[12][0-9]{3}", form):
            meanings[DATE] = year(int(form))
    return meanings


def _quantity(found: Amount, comparison: Comparison, readings: list[FieldReading]) -> Quantity:
    """An amount in a condition, read as the field's own are."""
    values = [value for reading in readings for value in reading.values.values() if isinstance(value, Quantity)]
    units = {value.unit for value in values} - {NO_UNIT}
    if found.scale and any(unit.is_measure for unit in units):
        raise QueryError(f'"{comparison.name}": {comparison.value} has no unit; write one such as {min(units).symbol}')
    marks = {reading.mark for reading in readings if reading.mark}
    marks = marks or {implied_mark(found, comparison.name + comparison.value, None) or ""}
    mark = marks.pop() if len(marks) == 1 else ""
    if values and found.is_ambiguous and not mark:
        way_out = "write it without grouping digits, and with other than three decimals"
        raise QueryError(f'"{comparison.name}": {comparison.value} may be {found.either}; {way_out}')
    return Quantity(found.number(mark or "."), _unit_meant(found.unit, comparison, units))


def _unit_meant(given: Unit, comparison: Comparison, units: set[Unit]) -> Unit:
    """The unit of an amount in a condition, among the `units` of the field."""
    if given is not NO_UNIT:
        # People type 3000mah and 250nm for mAh and Nm.
        alike = [unit for unit in units if unit.symbol.lower() == given.symbol]
        return alike[0] if len(alike) == 1 else given
    if len({(unit.dimension, unit.size) for unit in units}) < 2:
        return given
    named = unit_named(comparison.name) or stated_unit(comparison.name)  # megapixels, Weight (kg)
    if named not in units:
        symbols = " and ".join(sorted(unit.symbol for unit in units))
        raise QueryError(f'"{comparison.name}" has values in {symbols}; give {comparison.value} a unit')
    return named


def _is_comparable(value: TypedValue, target: TypedValue | None) -> bool:
    if isinstance(value, Quantity) and isinstance(target, Quantity):
        return target.unit is NO_UNIT or value.unit.dimension == target.unit.dimension
    return type(value) is type(target)


def _compare(value: TypedValue, sign: str, target: TypedValue) -> bool | None:
    holds = _HOLDS[sign]
    if isinstance(value, Quantity) and isinstance(target, Quantity):
        if target.unit is NO_UNIT or target.unit is value.unit:
            return holds(value.number, target.number)
        return holds(value.size, target.size) if value.unit.dimension == target.unit.dimension else None
    if isinstance(value, Period) and isinstance(target, Period):
        if value.moment and target.moment:
            zoned = value.moment.tzinfo and target.moment.tzinfo
            one, other = (moment if zoned else moment.replace(tzinfo=None) for moment in (value.moment, target.moment))
            return holds((one - other).total_seconds(), 0)
        # Each end of the value lies before, in or after the target. June 2010 may or may not be before the 15th.
        first, last = ((day > target.last) - (day < target.first) for day in (value.first, value.last))
        verdicts = {holds(side, 0) for side in range(first, last + 1)}
        return verdicts.pop() if len(verdicts) == 1 else None
    return holds(value is True, target is True)


def _verdict_of_list(verdicts: list[bool | None], comparison: Comparison) -> bool | None:
    """A list passes if any of its values does, but differs from a value only if all of them do."""
    decisive = comparison.operator != "!="
    if decisive in verdicts:
        return decisive
    return None if None in verdicts else not decisive


def _text_sql(cell: str, comparison: Comparison) -> str:
    """Texts match whatever their width, letter case and white space. DuckDB has no NFKC, so the pattern has both."""

    def either_width(char: str) -> str:
        parts = normalize("NFKD", char)
        spellings = {char, parts, "".join(_OTHER_WIDTH.get(part, part) for part in parts), *_ALIKE.get(char, "")}
        return "(?:" + "|".join("".join(f"\\x{{{ord(c):x}}}" for c in spelling) for spelling in sorted(spellings)) + ")"

    text, gap = "".join(plain(comparison.value).lower().split()), _GAP
    if re.fullmatch(r"[0-9][0-9-]{5,}[0-9x]", text):  # ISBNs and telephone numbers come with and without hyphens
        text, gap = text.replace("-", ""), r"[\s\pZ\p{Cf}\p{Pd}−ー]*"
    if len(text) > _LONGEST_TEXT:
        raise QueryError(
            f'the text to compare "{comparison.name}" with is over the limit of {_LONGEST_TEXT:,} characters'
        )
    pattern = gap.join(map(either_width, text))
    pattern = literal("(?i)" + (pattern if comparison.operator == "contains" else f"^{_GAP}{pattern}{_GAP}$"))
    matches = (
        f"""CASE WHEN starts_with({cell}, '["') AND json_valid({cell}) THEN len(list_filter("""
        f"json_extract_string({cell}, '$[*]'), lambda item: regexp_matches(item, {pattern}))) > 0 "
        f"ELSE regexp_matches({cell}, {pattern}) END"
    )
    return f"(NOT {matches})" if comparison.operator == "!=" else f"({matches})"


def _describe(reading: FieldReading) -> str:
    """What a field holds, for a message."""
    if reading.doubt:
        return f"text, as {reading.doubt}"
    dimensions = sorted({value.unit.dimension for value in reading.values.values() if isinstance(value, Quantity)})
    return " and ".join(dimensions).replace(NO_UNIT.dimension, "numbers without a unit") or reading.kind


def _mismatch(
    comparison: Comparison, field: AlignedField, tables: list[CellTable], wanted: dict[str, TypedValue]
) -> str:
    reading, counts, _ = next(table.read(field) for table in tables if table.read(field).counts)
    example = next(iter(reading.values or counts))[:LONGEST_QUOTED]
    target = wanted.get(AMOUNT)
    message = f'cannot compare "{comparison.name}" ({_describe(reading)}; such as {example}) with {comparison.value}'
    if isinstance(target, Quantity) and target.unit.family == reading.kind == "money":
        return f"{message}: currencies are never converted; ask in the field's own"
    if reading.kind == TEXT:
        return f"{message}: text takes =, != and contains"
    return f"{message}: write a value of the field's kind, or use contains"
