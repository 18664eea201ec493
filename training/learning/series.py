"""Labelled pages in one form, whether they come from the corpus or are made up."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import unescape
from random import Random
from typing import Any

from training.sites import referee

MADE_UP = "made up"
"""The names of made-up sites begin so, and end with their seed."""

_PAGES = 44
_PAIRS_AS_FIELDS = 8
_COLUMNS_AS_LISTS = 1
_PAGES_OF_A_COLUMN = 4
_LONGEST_COLUMN = 30
_NAMED_BY_LABEL = 0.25
"""The share of the pairs whose field has their label as its name. Users seldom name one so."""

Truth = dict[str, list[str]]
"""A page's or a record's values by field. A field that it does not name is not labelled there."""


@dataclass
class Series:
    site: str
    pages: list[bytes | str]
    truths: list[Truth]
    lists: set[str]
    """The fields that have several values. Those of another are spellings of one."""
    records: list[list[Truth]] | None = None
    """For list pages."""
    ordered: bool = True
    made_up: bool = False
    official: bool = True
    """Its fields are those that the referee scores."""


def series_of(site: Any) -> Iterator[Series]:
    """A site's fields or records. Each name of its pairs is also a field, and each column a list."""
    rows, random = site.truth[:_PAGES], Random(site.name)
    pages = [site.pages[row["page"]] for row in rows]
    if rows and site.about["kind"] == "detail":
        truths = [row["fields"] for row in rows]
        yield Series(site.name, pages, truths, set(site.about["lists"]), ordered=site.about["ordered"])
    elif rows:
        listed = [record for row in rows for record in row["records"]]
        lists = {name for record in listed for name, value in record.items() if isinstance(value, list)}
        records = [[{name: _texts(value) for name, value in each.items()} for each in row["records"]] for row in rows]
        yield Series(site.name, pages, [{} for _ in rows], lists, records)
        plain = sorted(listed[0].keys() - lists)
        names = random.sample(plain, min(_COLUMNS_AS_LISTS, len(plain)))
        first = records[:_PAGES_OF_A_COLUMN]
        if max(map(len, first)) > _LONGEST_COLUMN:
            return
        columns = [{name: [text for each in page for text in each[name]] for name in names} for page in first]
        yield Series(site.name, pages[:_PAGES_OF_A_COLUMN], columns, set(names), official=False)
    if site.pairs:
        yield _of_pairs(site, random)


def truth_of(values: Mapping[str, str | list[str] | None]) -> Truth:
    """Of made-up values, as they stand in the markup."""
    return {name: list(map(unescape, _texts(value))) for name, value in values.items()}


def _texts(value: Any) -> list[str]:
    return [text for text in (value if isinstance(value, list) else [value]) if text]


def _of_pairs(site: Any, random: Random) -> Series:
    key, rows = referee().key, site.pairs[:_PAGES]
    pairs = [[(name, value) for name, value in row["pairs"] if key(value)] for row in rows]
    twice = {name for page in pairs for name, times in Counter(name for name, _ in page).items() if times > 1}
    counts = Counter(name for page in pairs for name, _ in page if name not in twice)
    recurring = sorted(name for name, times in counts.items() if times > 1)
    names = random.sample(recurring, min(_PAIRS_AS_FIELDS, len(recurring)))
    # Where two labels have one value, only the field's name tells which is meant.
    tied = {name for page in pairs for name, value in page if sum(other == value for _, other in page) > 1}
    fields = {
        name: name if name in tied or random.random() < _NAMED_BY_LABEL else f"f{number}"
        for number, name in enumerate(names)
    }
    truths = [{field: _texts(dict(page).get(name)) for name, field in fields.items()} for page in pairs]
    return Series(site.name, [site.pages[row["page"]] for row in rows], truths, set(), official=False)
