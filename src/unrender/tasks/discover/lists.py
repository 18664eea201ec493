"""The lists of records: the repeats that the judges accept, where no pairs and no likelier list stand."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, median, mode
from typing import NamedTuple

from unrender.induction.features.repeats import repeat_features
from unrender.induction.judge import JUDGES, as_rivals
from unrender.induction.untaught.labels import Occurrence
from unrender.layout import AlignedPage
from unrender.layout.matrices import holder_of
from unrender.layout.repeats import Repeat, propose_repeats
from unrender.page.names import is_name, name_of
from unrender.sampling import spread
from unrender.tasks.discover.columns import ADDRESSES, columns_of
from unrender.tasks.discover.pairs import Pair
from unrender.tasks.discover.records import SampledRecords
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.model import Field, Records, Value
from unrender.template.reading.fill import fill, filled
from unrender.template.reading.reader import LINKS

_COUNT = re.compile(r"[(（\[]?\d.*")
_COLUMN_HEADER = "tr:first-child:not(:has(> td)):has(+ tr + tr > td) > th, thead:has(+ tbody > tr + tr) th"
_PAGES = 8
_FIRST_LOOK = 2
"""Most series have no list, which so many pages of a long one show."""
_LIKELY = 0.4
"""A list is kept if the repeats at its place are together likelier than this."""
_LIKELY_MAIN = 0.5
_MOST_LISTS = 5
_HEADING_DISTANCE = 2
"""In pieces of text, besides the headers of a table."""


def describe_repeats(study: Study, count: int = _PAGES) -> tuple[list[Repeat], list[dict[str, float]]]:
    pages = spread(study.pages, count)
    repeats = propose_repeats(study.layout, pages)
    return repeats, repeat_features(repeats, {page: study.places[page] for page in pages})


class _JudgedRepeat(NamedTuple):
    repeat: Repeat
    is_list: float
    is_main: float
    """The probability that it is what the pages are for."""


def accepted_repeats(study: Study, pairs: Sequence[Pair], count: int) -> Iterator[tuple[Repeat, bool]]:
    """The likeliest first, each with whether it is what the pages are for. They are sought on `count` pages."""
    repeats, features = describe_repeats(study, count)
    are_lists, are_main = JUDGES["list"].probabilities(features), JUDGES["main_list"].probabilities(features)
    judged = map(_JudgedRepeat, repeats, are_lists, are_main)
    in_pairs = _pieces_of(pair for pair in pairs if not _heads_rows(pair))
    remaining = [each for each in judged if not _is_pairs(each.repeat, in_pairs)]
    remaining.sort(key=lambda each: -each.is_list)
    for number in range(_MOST_LISTS):
        if not remaining:
            return
        rivals = {each.repeat: each for each in remaining if remaining[0].repeat.overlaps(each.repeat)}
        remaining = [each for each in remaining if each.repeat not in rivals]
        probabilities = dict(zip(rivals, as_rivals([each.is_list for each in rivals.values()]), strict=True))
        best = _best_of(probabilities, study)
        # A page that is for a list has one, so there the likeliest is taken even if it is not likely.
        is_main_list = number == 0 and rivals[best].is_main > _LIKELY_MAIN
        if sum(probabilities.values()) > _LIKELY or is_main_list:
            yield best, is_main_list


def _best_of(rivals: dict[Repeat, float], study: Study) -> Repeat:
    """Rivals that find as many records on every page differ only in where a record ends, so they add up."""
    counts = {repeat: tuple(len(repeat.units.get(page, ())) for page in study.pages) for repeat in rivals}
    totals: dict[tuple[int, ...], float] = defaultdict(float)
    for repeat, probability in rivals.items():
        totals[counts[repeat]] += probability
    for repeat in rivals:
        repeat.probability = totals[counts[repeat]]
    # Of those, one that is nearly as likely and holds more loses less.
    return max(rivals, key=lambda repeat: (repeat.probability, rivals[repeat] * _size(repeat)))


def _pieces_of(pairs: Iterable[Pair]) -> dict[AlignedPage, set[int]]:
    pieces: dict[AlignedPage, set[int]] = defaultdict(set)
    for pair in pairs:
        for page, where in pair.pieces.items():
            pieces[page].update(where)
        for each in pair.label.occurrences:
            pieces[each.page].update(range(each.start, each.value_start + 1))
    return pieces


def _heads_rows(pair: Pair) -> bool:
    """Whether its label is the header of a column over several rows, which a list would read better."""
    return any(each.piece.box.element.closest(_COLUMN_HEADER) is not None for each in pair.label.firsts)


def _size(repeat: Repeat) -> float:
    """Of a usual unit, in pieces."""
    return median(unit.end - unit.start for unit in repeat.all_units)


def _is_pairs(repeat: Repeat, in_pairs: dict[AlignedPage, set[int]]) -> bool:
    """Whether most units start in a pair, or do so after a bullet."""
    starts = [(page, range(unit.start, unit.end)[:2]) for page, units in repeat.units.items() for unit in units]
    return fmean([not in_pairs[page].isdisjoint(pieces) for page, pieces in starts]) > 0.5


def list_fields(study: Study, pairs: Sequence[Pair], *, unlabelled: bool) -> Iterator[tuple[FoundField, list[Pair]]]:
    """Each list, with the pairs that turn out to be its headers."""
    if len(study.pages) > _PAGES and not any(accepted_repeats(study, pairs, _FIRST_LOOK)):
        return
    for repeat, is_main in accepted_repeats(study, pairs, _PAGES):
        records = SampledRecords(study, repeat)
        columns = columns_of(records, unlabelled=unlabelled) if unlabelled or records.headers else {}
        is_list_of_texts = len(columns.keys() - ADDRESSES) < 2  # beside a page's subject, that is one of its facts
        if columns and (is_main or not is_list_of_texts):
            name = _heading(study, repeat.pieces, len(records.headers)) or "items"
            field = Records(records.rules, columns, least_filled(columns, records), side=not is_main)
            yield FoundField((name,), field, repeat.pieces), _headers_among(pairs, records)


def _headers_among(pairs: Sequence[Pair], records: SampledRecords) -> list[Pair]:
    """The pairs whose labels head the list's table, where the list is the likelier reading."""
    repeat = records.repeat

    def is_header(label: Occurrence) -> bool:
        units = repeat.units.get(label.page)
        if not units or repeat.part or label.end > units[0].start:
            return False
        return holder_of(units[0].box).holds(label.box) and (bool(records.headers) or units[0].box.tag == "tr")

    def is_mostly_header(pair: Pair) -> bool:
        labels = [each for each in pair.label.firsts if each.page in repeat.units]
        return 2 * sum(map(is_header, labels)) > len(labels)

    return [pair for pair in pairs if pair.label.probability < repeat.probability and is_mostly_header(pair)]


def least_filled(fields: dict[str, Field], records: SampledRecords) -> int:
    """A unit that has nothing but a link or an image is no record, unless a sampled record is as poor."""
    addresses = sum(
        isinstance(field, Value) and any(rule.attribute in LINKS for rule in field.rules[:1])
        for field in fields.values()
    )
    readers = records.study.readers
    poorest = min(filled(fill(fields, readers[unit.page], unit.element)) for unit in records.units)
    return max(min(addresses + 1, poorest), 1)


def _heading(study: Study, pieces: dict[AlignedPage, range], headers: int) -> str:
    """The name of a heading that stands right over the list, on most pages."""
    names = []
    for page, where in pieces.items():
        heading = study.places[page].heading_before(where.start)
        if heading and heading.tag != "h1" and where.start - heading.end <= _HEADING_DISTANCE + 2 * headers:
            names.append(name_of(_COUNT.sub("", page.view.pieces[heading.start].text)))
    usual = mode(names or [""])
    return usual if 2 * names.count(usual) > len(pieces) and is_name(usual) else ""
