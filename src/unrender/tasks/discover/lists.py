"""The lists of records: the repeats that the judges accept, where no pairs and no likelier list stand."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, filterfalse
from statistics import fmean, median

from unrender.induction.features.repeats import repeat_features
from unrender.induction.judge import JUDGES, as_rivals
from unrender.induction.untaught.labels import Occurrence
from unrender.layout import AlignedPage
from unrender.layout.matrices import holder_of
from unrender.layout.repeats import Repeat, propose_repeats, rules_of
from unrender.page.names import is_name, name_of
from unrender.sampling import spread
from unrender.tasks.discover.columns import columns_of
from unrender.tasks.discover.pairs import Pair
from unrender.tasks.discover.records import SampledRecord, SampledRecords
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.fill import fill, filled
from unrender.template.model import Field, Records, Value
from unrender.template.reader import LINKS

_COUNT = re.compile(r"[(（\[]?\d.*")
_COLUMN_HEADER = "tr:first-child:not(:has(> td)):has(+ tr + tr > td) > th, thead:has(+ tbody > tr + tr) th"
_PAGES = 8
_FIRST_LOOK = 2
"""Most series have no list, which so many pages of a long one show."""
_LIKELY = 0.4
_MOST_LISTS = 5
_HEADING_DISTANCE = 2
"""In pieces of text, besides the headers of a table."""


def describe_repeats(study: Study, count: int = _PAGES) -> tuple[list[Repeat], list[dict[str, float]]]:
    pages = spread(study.pages, count)
    repeats = propose_repeats(study.layout, pages)
    return repeats, repeat_features(repeats, {page: study.places[page] for page in pages})


def accepted_repeats(study: Study, pairs: Sequence[Pair], count: int) -> Iterator[tuple[Repeat, bool]]:
    """The likeliest first, each with whether it is what the pages are for."""
    repeats, features = describe_repeats(study, count)
    is_list, is_main = (JUDGES[name].probabilities(features) for name in ("list", "main_list"))
    in_pairs: dict[AlignedPage, set[int]] = defaultdict(set)
    for pair in filterfalse(_heads_rows, pairs):
        for page, pieces in pair.pieces.items():
            in_pairs[page].update(pieces)
        for each in pair.label.occurrences:
            in_pairs[each.page].update(range(each.start, each.value_start + 1))
    remaining = [each for each in zip(repeats, is_list, is_main, strict=True) if not _is_pairs(each[0], in_pairs)]
    remaining.sort(key=lambda each: -each[1])
    for number in range(_MOST_LISTS):
        if not remaining:
            return
        overlaps = [overlap(remaining[0][0], other) for other, _, _ in remaining]
        rivals = list(compress(remaining, overlaps))
        remaining = [each for each, is_rival in zip(remaining, overlaps, strict=True) if not is_rival]
        probabilities = as_rivals([probability for _, probability, _ in rivals])
        # Rivals that find as many records on every page differ only in where a record ends, so they add up.
        agreed: dict[tuple[int, ...], float] = defaultdict(float)
        for (rival, _, _), probability in zip(rivals, probabilities, strict=True):
            agreed[_counts(rival, study)] += probability
        # Of those, one that is nearly as likely and holds more loses less.
        merits = [
            (agreed[_counts(rival, study)], probability * _size(rival))
            for (rival, _, _), probability in zip(rivals, probabilities, strict=True)
        ]
        repeat, _, main = rivals[merits.index(max(merits))]
        repeat.probability = agreed[_counts(repeat, study)]
        # A page that is for a list has one, so there the likeliest is taken even if it is not likely.
        is_main_list = not number and main > 0.5
        if sum(probabilities) > _LIKELY or is_main_list:
            yield repeat, is_main_list


def _heads_rows(pair: Pair) -> bool:
    """Whether its label is the header of a column over several rows, which a list would read better."""
    labels = (each.page.view.pieces[each.start : each.start + 1] for each in pair.label.firsts)
    return any(piece.box.element.closest(_COLUMN_HEADER) is not None for pieces in labels for piece in pieces)


def _counts(repeat: Repeat, study: Study) -> tuple[int, ...]:
    return tuple(len(repeat.units.get(page, ())) for page in study.pages)


def _size(repeat: Repeat) -> float:
    """Of a usual unit, in pieces."""
    return median(unit.end - unit.start for units in repeat.units.values() for unit in units)


def _is_pairs(repeat: Repeat, in_pairs: dict[AlignedPage, set[int]]) -> bool:
    """Whether most units start in a pair, or do so after a bullet."""
    starts = [(page, range(unit.start, unit.end)[:2]) for page, units in repeat.units.items() for unit in units]
    return fmean([not in_pairs[page].isdisjoint(pieces) for page, pieces in starts]) > 0.5


def overlap(one: Repeat, other: Repeat) -> bool:
    """Whether most of the smaller stands where the larger does."""
    shared = total = 0
    for page, units in one.units.items():
        if units and (others := other.units.get(page)):
            shared += max(min(units[-1].end, others[-1].end) - max(units[0].start, others[0].start), 0)
            total += min(units[-1].end - units[0].start, others[-1].end - others[0].start)
    return one is other or 2 * shared > total


def list_fields(study: Study, pairs: Sequence[Pair], *, unlabelled: bool) -> Iterator[tuple[FoundField, list[Pair]]]:
    """Each list, with the pairs that turn out to be its headers."""
    if len(study.pages) > _PAGES and not any(accepted_repeats(study, pairs, _FIRST_LOOK)):
        return
    for repeat, is_main in accepted_repeats(study, pairs, _PAGES):
        records = SampledRecords(study, repeat, rules_of(study.layout, repeat))
        if (unlabelled or records.headers) and (fields := columns_of(records, unlabelled=unlabelled)):
            if not is_main and len(fields.keys() - {"url", "image"}) < 2:
                continue  # a list of texts, which is one of the page's facts
            pieces = {page: range(units[0].start, units[-1].end) for page, units in repeat.units.items() if units}
            heading = _heading(study, pieces, len(records.headers))
            field = Records(records.rules, fields, least_filled(fields, records), side=not is_main)
            yield FoundField((heading or "items",), field, pieces), _headers_among(pairs, records)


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
    """A unit that has nothing but a link or an image is no record, nor is one that lacks what the records have.

    Neither holds where records can be as poor.
    """
    addresses = sum(
        isinstance(field, Value) and any(rule.attribute in LINKS for rule in field.rules[:1])
        for field in fields.values()
    )
    readers = records.study.readers

    def counts(units: list[SampledRecord]) -> list[int]:
        return [filled(fill(fields, readers[unit.page], unit.element)) for unit in units]

    poorest = min(counts(records.units))
    richest_other = max((count for count in counts(records.others) if count < poorest), default=0)
    return max(min(addresses + 1, poorest), richest_other + 1)


def _heading(study: Study, pieces: dict[AlignedPage, range], headers: int) -> str:
    """The name of a heading that stands right over the list, on most pages."""
    names = []
    for page, where in pieces.items():
        heading = study.places[page].heading_before(where.start)
        if heading and heading.tag != "h1" and where.start - heading.end <= _HEADING_DISTANCE + 2 * headers:
            names.append(name_of(_COUNT.sub("", page.view.pieces[heading.start].text)))
    usual = max(names, key=names.count, default="")
    return usual if 2 * names.count(usual) > len(pieces) and is_name(usual) else ""
