"""Fields asked of one site by name, and how right each of their candidates is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from training.fitting import Samples
from training.generator import is_made_up
from training.generator.words import Words
from training.sites import referee
from unrender.induction.untaught.excerpts import Excerpt
from unrender.layout import AlignedPage
from unrender.page import Page
from unrender.tasks.discover.lists import accepted_repeats
from unrender.tasks.discover.records import SampledRecords
from unrender.tasks.discover.study import study_of
from unrender.tasks.names.candidates import NamedProposer
from unrender.tasks.names.features import Describer
from unrender.tasks.names.request import QUALIFIERS, Wanted
from unrender.tasks.names.shortlist import Shortlists
from unrender.template.model import Profile, Value
from unrender.template.reading.reader import Reader
from unrender.values.glossary import glossary
from unrender.values.meaning import COMMON, Meaning
from unrender.values.names import words

Truth = dict[AlignedPage, list[str]]

_MOSTLY_RIGHT = 0.5
"""Unless a candidate's F1 is greater, the right answer is a blank."""
_SHARPNESS = 12
"""The power to which a partly right candidate's mark is raised, so that it falls behind the best."""
_PAIRS = 5
_STRANGERS = 2
"""So many questions of these roles are made for a site."""
_STRANGERS_TRIED = 100
_PLAINLY_THERE = 0.6
"""A stranger is dropped if a label or a cue is more like it than this: the site has it after all."""


class Question(NamedTuple):
    role: str
    """A "field" of the site; one "taught" with another site's values; a "pair" under a name like its label. Or one
    that is not there: "hidden" by taking its value away, "absent" from a made-up site, or a "stranger" to the site."""
    wanted: Wanted
    truth: Truth


class Asked(NamedTuple):
    role: str
    name: str
    samples: Samples
    marks: np.ndarray
    """Each candidate's F1."""


def wanted_of(name: str, *, many: bool = False, samples: Sequence[str] = ()) -> Wanted:
    profile = Profile(samples=tuple((text,) for text in samples))
    return Wanted((name,), Value(many=many, profile=profile))


class Asker:
    def __init__(self, site: Any, names: list[str], chance: Random, samples: dict[tuple[str, ...], list[str]]) -> None:
        """`names` are those of the pages to study. `samples` has values of other sites by their field's words."""
        self.site = site
        self.chance = chance
        self.samples = samples
        self.study = study_of([Reader(Page(site.pages[name])) for name in names])
        pages = dict(zip(names, self.study.pages, strict=True))
        self.fields: dict[str, Truth] = defaultdict(dict)
        self.pairs: dict[str, Truth] = defaultdict(lambda: {page: [] for page in pages.values()})
        rows = {pages[row["page"]]: row for row in site.truth if row["page"] in pages}
        if site.about["kind"] == "list":
            self._study_records(rows)
            return
        for page, row in rows.items():
            for name, values in row["fields"].items():
                self.fields[name][page] = values
        for row in site.pairs:
            for name, value in row["pairs"] if row["page"] in pages else ():
                self.pairs[name][pages[row["page"]]].append(value)

    def _study_records(self, rows: dict[AlignedPage, Any]) -> None:
        for repeat, _ in accepted_repeats(self.study, [], len(self.study.pages)):
            cells = SampledRecords(self.study, repeat).whole()
            if cells and all(len(units) == len(rows[page]["records"]) for page, units in repeat.units.items()):
                self.study = cells.study
                for page, unit in zip(cells.study.pages, cells.units, strict=True):
                    for record in rows[unit.page]["records"][unit.number : unit.number + 1]:
                        for name, value in record.items():
                            self.fields[name][page] = referee().items(value)
                return

    def questions(self) -> Iterator[Question]:
        chance = self.chance
        for name, truth in self.fields.items():
            many = name in self.site.about.get("lists", ())
            if any(truth.values()):
                yield Question("field", wanted_of(name, many=many), truth)
                others = self.samples.get(words(name), []) if chance.random() < 0.5 else []
                if others:
                    yield Question("taught", wanted_of(name, many=many, samples=others), truth)
                if not is_made_up(self.site.name):
                    yield Question("hidden", wanted_of(name, many=many, samples=others), truth)
            elif is_made_up(self.site.name):
                yield Question("absent", wanted_of(name, many=many), {})
        for name in chance.sample(list(self.pairs), min(_PAIRS, len(self.pairs))):
            if any(self.pairs[name].values()) and all(len(values) < 2 for values in self.pairs[name].values()):
                yield Question("pair", wanted_of(_reworded(name, chance)), self.pairs[name])
        for word in self._strangers():
            yield Question("stranger", wanted_of(word, many=chance.random() < 0.1), {})

    def _strangers(self) -> list[str]:
        """Names that the site has no field for. Some want the same kind of value as one of its fields. One may have a
        field's name in it, as "publisher_country" and "previous_price" do, and one may be no word at all."""
        own = [Meaning([name]) for name in self.fields]
        kinds = {meaning.kind for meaning in own}
        some = self.chance.sample(_rare_words(), _STRANGERS_TRIED)
        unlike = [word for word in some if not any(meaning.likeness(word).score for meaning in own)]
        of_same_kind = [word for word in unlike if glossary()[word].kind in kinds]
        count = 1 if is_made_up(self.site.name) else _STRANGERS
        found = [self.chance.choice(each) for each in (unlike, of_same_kind) * count if each and own]
        if found:
            field = self.chance.choice([name for name, truth in self.fields.items() if any(truth.values())] or ["name"])
            qualifier = self.chance.choice(sorted(QUALIFIERS))
            longer = [f"{field}_{found[0]}", f"{qualifier}_{field}", f"{qualifier}_title"]
            found.append(self.chance.choice(longer))
            if self.chance.random() < 0.5:
                found[0] = Words(self.chance).word()
        return found

    def asked(self) -> Iterator[Asked]:
        questions = list(self.questions())
        shortlists = Shortlists(self.study, [each.wanted for each in questions])
        fields = [each.wanted for each in questions if each.role == "field"]
        proposer, describer = NamedProposer(shortlists), Describer(shortlists, fields)
        for role, wanted, truth in questions:
            proposed = proposer.candidates(wanted)
            candidates = [each for each in proposed if role != "hidden" or not _overlaps(each.excerpt, truth)]
            features = describer.features(wanted, candidates)
            marks = np.array([self._mark(each.excerpt, wanted, truth) for each in candidates])
            if role == "stranger" and any(max(own["pair"], own["own_cue"]) > _PLAINLY_THERE for own in features):
                continue
            best = marks.max(initial=0)
            labels = (marks / best) ** _SHARPNESS if best > _MOSTLY_RIGHT else np.zeros(len(marks))
            samples = Samples.of(self.site.name, [(*each, 1) for each in zip(features, labels, strict=True)])
            samples.groups = np.zeros(len(marks), int)
            yield Asked(role, wanted.name, samples, marks)

    def _mark(self, excerpt: Excerpt, wanted: Wanted, truth: Truth) -> float:
        """The referee's F1, but for the order of a list."""
        key = referee().key
        right = total = 0
        for page, values in truth.items():
            true, given = set(map(key, values)), set(map(key, excerpt.texts.get(page, ())))
            right += len(true & given)
            total += len(given) + (len(true) if wanted.many else bool(true))
        return 2 * right / (total or 1)


def _overlaps(excerpt: Excerpt, truth: Truth) -> bool:
    """Whether it mostly is, holds or is part of a true value."""
    key = referee().key
    texts = excerpt.texts
    pairs = [(key(texts[page][0][:80]), values) for page, values in truth.items() if values and page in texts][:4]
    found = [any(text in key(value) or key(value[:40]) in text for value in values[:20]) for text, values in pairs]
    return fmean(found or [0]) >= 0.5


def _rare_words() -> list[str]:
    """A page may well show a common attribute that its labelling passes over."""
    named = {entry.word for entry in glossary().values() if entry.kind not in ("", "title", "url", "image")}
    return sorted(named - COMMON)


def _reworded(label: str, chance: Random) -> str:
    """A name that someone might give to a label's value without having seen the label."""
    named = list(words(label)) or [label]
    at = chance.randrange(len(named))
    entry = glossary().get(named[at])
    way = chance.random()
    if way < 0.25 and entry and entry.near:
        named[at] = chance.choice(entry.near[:2])
    elif way < 0.5 and len(named) > 1 and QUALIFIERS.isdisjoint(named):
        del named[chance.randrange(len(named) - 1)]
    elif way < 0.75:
        return label
    return "_".join(named)
