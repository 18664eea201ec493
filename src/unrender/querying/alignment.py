"""Which columns of several sites are one field. Two left apart cost a line in a mapping; a wrong merge misleads."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from unrender.errors import DataWarning, QueryError
from unrender.keys import claim_column
from unrender.page.text import fold
from unrender.querying.hints import listed, near
from unrender.querying.sites import Site, SiteColumn, sections_of
from unrender.values.kinds import TEXT, YES_NO, FieldReading, Quantity, read_field
from unrender.values.names import CONTRASTS, FILLERS, is_vague, words
from unrender.values.typed import ORIGIN, FieldFormat
from unrender.values.units import NO_UNIT, unit_named

FieldMapping: TypeAlias = Mapping[str, Mapping[str, str | list[str]]]
"""For each field, the name or names that it has on each site."""

_PROFILED = 300  # distinct texts of a column
_OVERLAP = 0.4  # the share of values that differently named columns must have in common
_SHARED_VALUES = 3
_SHORTEST_UNIT_NAME = 4  # that stands for a field; shorter ones are symbols
_LEAD = 0.1  # of the best match over the second
# Names that mean the same outrank any overlap of values. Each later weight breaks the ties of those before it.
_SAME_MEANING, _SAME_KIND, _SAME_SPELLING, _SAME_VALUES = 2, 1, 0.5, 0.25


@dataclass(eq=False)
class Member:
    """A field as one site has it: a column, or several that are named alike and never on one page."""

    name: str
    words: tuple[str, ...]
    columns: list[SiteColumn]

    @cached_property
    def contrasts(self) -> frozenset[str]:
        """The words, such as "maximum" or "2", that set it apart from a field of otherwise the same name."""
        return frozenset(word for word in self.words if word in CONTRASTS or word.isdigit())

    @cached_property
    def texts(self) -> Counter[str]:
        return sum((Counter(dict(islice(column.texts.items(), _PROFILED))) for column in self.columns), Counter())

    @cached_property
    def reading(self) -> FieldReading:
        """From the sample only: enough to align by, not to answer by."""
        return read_field(self.name, self.texts, ".")

    @property
    def is_text(self) -> bool:
        """Plainly so, which spares reading all its values."""
        return bool(self.texts) and self.reading.kind == TEXT and not self.reading.doubt

    @cached_property
    def shares(self) -> dict[object, float]:
        """How often each value occurs, in a form that is the same on every site."""
        counts: Counter[object] = Counter()
        for text, count in self.texts.items():
            value = self.reading.values[text] if text in self.reading.values else fold(text)
            key = (f"{float(value.size):.3g}", value.unit.dimension) if isinstance(value, Quantity) else value
            counts[key] += count
        total = counts.total()
        return {value: count / total for value, count in counts.items()}


@dataclass(eq=False)
class AlignedField:
    name: str
    members: dict[str, Member] = field(default_factory=dict)  # by site


def align(sites: list[Site], given: FieldMapping) -> list[AlignedField]:
    """The fields of the sites. What `given` says of a site stands; the rest is worked out."""
    fields = {name: AlignedField(name) for name in given}
    decided = {site for entry in given.values() for site in entry}
    free = {site.name: _members(site, _pin(site, given, fields)) for site in sites}
    found = list(fields.values())
    taken = {name.lower() for name in (*fields, *ORIGIN)}
    for site in sites:
        # A site that the mapping knows was left out of the mapping's other fields on purpose.
        open_fields = [one for one in found if site.name not in decided or one.name not in fields]
        pairs = _pairs(free[site.name], [one for one in open_fields if site.name not in one.members])
        for member in free[site.name]:
            if member not in pairs:
                found.append(AlignedField(claim_column(member.name, taken)))
            pairs.get(member, found[-1]).members[site.name] = member
    origins = [
        AlignedField(name, {site.name: Member(name, (name,), [SiteColumn((name,))]) for site in sites})
        for name in ORIGIN
    ]
    return [*origins, *(one for one in found if one.members)]


def mapping_of(fields: list[AlignedField]) -> dict[str, dict[str, str | list[str]]]:
    def labels(member: Member) -> str | list[str]:
        return [column.label for column in member.columns] if member.columns[1:] else member.columns[0].label

    return {
        one.name: {site: labels(member) for site, member in one.members.items()}
        for one in fields
        if one.name not in ORIGIN
    }


def _pin(site: Site, given: FieldMapping, fields: dict[str, AlignedField]) -> list[SiteColumn]:
    """Put the site's columns into the fields that the mapping names. The other columns are returned."""
    columns = {column.label: column for column in site.columns.values()}
    pinned: set[SiteColumn] = set()
    for name, entry in given.items():
        labels = entry.get(site.name, [])
        chosen = []
        for label in [labels] if isinstance(labels, str) else labels:
            if label in columns:
                chosen.append(columns[label])
            else:
                message = f'the mapping names "{label}", which {site.name} lacks{near(label, list(columns))}'
                warnings.warn(message, DataWarning, stacklevel=2)
        if chosen:
            fields[name].members[site.name] = member = _member(chosen[0].names[-1:], chosen)
            pinned.update(member.columns)
    return [column for column in site.columns.values() if column not in pinned]


def _member(names: list[str], columns: list[SiteColumn]) -> Member:
    """`names` are a name, or a section and a name. Even a vague section sets its fields apart from the page's own."""
    meant = words(names[0]) + tuple(word for name in names[1:] for word in words(name) if word not in FILLERS)
    return Member(".".join(names), meant, columns)


def _members(site: Site, columns: list[SiteColumn]) -> list[Member]:
    """The site's fields. Each is named by its column alone, or with its section where that is needed."""
    sections = {section for route in site.columns for section in sections_of(route)}
    units = set(map(site.unit_of, site.columns))  # each is read with its number
    namesakes: dict[tuple[str, ...], list[SiteColumn]] = {}
    for column in columns:
        is_blank_section = column.route in sections and not column.rows  # a record or a list that is sometimes null
        if not (column.route[0] in ORIGIN or column.route in units or is_blank_section):
            namesakes.setdefault(words(column.names[-1]), []).append(column)
    # Where most columns are about the page's subject, a list is about other things: related items, reviews.
    widths = Counter(outer for column in columns for outer in site.lists_around(column))
    unlisted = sum(not site.lists_around(column) for group in namesakes.values() for column in group)
    asides = {outer for outer, count in widths.items() if count < unlisted}
    members = []
    for group in namesakes.values():
        leaf = group[0].names[-1]
        needs_section = is_vague(leaf) or any(asides.intersection(site.lists_around(column)) for column in group)
        rows = [row for column in group for row in column.rows]
        are_never_together = len(rows) == len(set(rows))
        if are_never_together and not needs_section and all(fold(column.names[-1]) == fold(leaf) for column in group):
            members.append(_member([leaf], group))
        else:
            sections_differ = len({tuple(column.names[:-1]) for column in group}) > 1
            depth = 2 if sections_differ or needs_section else 1
            members += [_member(column.names[-depth:], [column]) for column in group]
    return members


def _pairs(members: list[Member], fields: list[AlignedField]) -> dict[Member, AlignedField]:
    """The members and fields that are clearly each other's best match."""
    by_key: dict[object, set[AlignedField]] = {}
    for one in fields:
        for other in one.members.values():
            for key in _keys(other):
                by_key.setdefault(key, set()).add(one)
    scores: dict[Member | AlignedField, dict[Member | AlignedField, float]] = {}
    for member in members:
        for one in set().union(*(by_key.get(key, set()) for key in _keys(member))):
            likenesses = [_likeness(member, other) for other in one.members.values()]
            if min(likenesses) >= 0 and (score := max(likenesses)):
                scores.setdefault(member, {})[one] = scores.setdefault(one, {})[member] = score

    def best(rivals: dict[Member | AlignedField, float]) -> Member | AlignedField | None:
        first, *others = sorted(rivals, key=rivals.__getitem__, reverse=True)
        return first if not others or rivals[first] - rivals[others[0]] >= _LEAD else None

    chosen = {member: best(scores[member]) for member in members if member in scores}
    return {
        member: one for member, one in chosen.items() if isinstance(one, AlignedField) and best(scores[one]) is member
    }


def _keys(member: Member) -> list[object]:
    """Members that may be one field share a key, which spares comparing all with all."""
    return [tuple(sorted(member.words)) or fold(member.name), (member.words[-1:], member.contrasts)]


def _likeness(one: Member, other: Member) -> float:
    """Above zero for columns that may be one field, and below zero for those that cannot be."""
    kinds = {one.reading.kind, other.reading.kind}
    if len(kinds - {TEXT, NO_UNIT.family}) > 1:
        return -1
    if sorted(one.words) == sorted(other.words):
        return _likeness_of_synonyms(one, other, is_same_kind=len(kinds) == 1)
    if one.contrasts != other.contrasts:
        return -1
    # Other names need their values to speak for them, which small counts and yes or no cannot.
    if len(kinds) > 1 or kinds & {YES_NO, NO_UNIT.family} or one.words[-1:] != other.words[-1:]:
        return 0
    shared = _shared_values(one, other)
    return sum(shared) if len(shared) >= _SHARED_VALUES and sum(shared) >= _OVERLAP else 0


def _likeness_of_synonyms(one: Member, other: Member, *, is_same_kind: bool) -> float:
    is_same_name = fold(one.name) == fold(other.name)
    # "Display: TFT" is not "Screen size: 17 in", though a column that is empty or in doubt may be anything.
    do_kinds_clash = not is_same_kind and (one.is_text or other.is_text)
    if not is_same_name and (do_kinds_clash or not one.words):
        return 0
    overlap = sum(_shared_values(one, other))
    return _SAME_MEANING + _SAME_KIND * is_same_kind + _SAME_SPELLING * is_same_name + _SAME_VALUES * overlap


def _shared_values(one: Member, other: Member) -> list[float]:
    """For each value that both have, the lesser of its shares."""
    return [min(one.shares[value], other.shares[value]) for value in one.shares.keys() & other.shares.keys()]


def field_named(name: str, fields: list[AlignedField]) -> AlignedField:
    """The field that a query means by a name."""
    for candidates in _candidates(name, fields):
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            raise QueryError(f'"{name}" may mean {listed([one.name for one in candidates], "or")}; write one in full')
    names = [one.name for one in fields if one.name not in ORIGIN]
    others = [member.name for one in fields for member in one.members.values()]
    hint = near(name, [*names, *others]) or (f"; there are {listed(names, 'and')}" if names else "")
    raise QueryError(f'no field is named "{name}"{hint}')


def _candidates(name: str, fields: list[AlignedField]) -> Iterator[list[AlignedField]]:
    """Surest first: by the field's own name, its name on any site, a synonym, a part of its name, and its unit."""

    def spelling(text: str) -> str:
        return fold(text[:1] + text[1:].replace("_", ""))

    def having(test: Callable[[Member], object]) -> list[AlignedField]:
        return [one for one in fields if any(map(test, one.members.values()))]

    def on_most_sites(found: list[AlignedField]) -> list[AlignedField]:
        most = max((len(one.members) for one in found), default=0)
        return [one for one in found if len(one.members) == most]

    spelt, asked = spelling(name), set(words(name))
    yield [one for one in fields if one.name == name]
    yield [one for one in fields if spelling(one.name) == spelt]
    yield having(lambda member: spelt in map(spelling, [member.name, *(column.label for column in member.columns)]))
    if asked:
        yield on_most_sites(having(lambda member: asked == set(member.words)))
        longer = having(lambda member: asked < set(member.words))
        # "Price" does not mean "shipping price", even where there is no other.
        plainly_longer = having(lambda member: asked < set(member.words) and CONTRASTS & set(member.words) <= asked)
        if len(longer) > 1 or plainly_longer:
            yield longer
    if len(spelt) >= _SHORTEST_UNIT_NAME and (unit := unit_named(spelt)):  # megapixels
        yield on_most_sites(
            having(lambda member: unit in FieldFormat([*member.reading.values.values()]).units.values())
        )
