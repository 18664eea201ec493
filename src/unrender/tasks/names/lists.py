"""Which of the pages' repeats is the list of records that is asked for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unrender.induction.excerpts import Excerpt, Place
from unrender.induction.judge import JUDGES
from unrender.induction.scopes import Sample, Scope
from unrender.layout.repeats import Repeat, rules_of
from unrender.tasks.discover.lists import describe_repeats, overlap
from unrender.tasks.discover.records import Cells, SampledRecords
from unrender.tasks.discover.study import Study
from unrender.tasks.names.cues import cues_of
from unrender.tasks.names.guesses import LIKELY, Guess, guess
from unrender.tasks.names.request import Wanted
from unrender.template.model import Rule
from unrender.values.meaning import Meaning

_TRIED = 4
_CREDIT_OF_ANY = 0.5
"""That of a repeat that neither looks like a main list nor has the list's name. One that does either has 1."""


class GuessedList(NamedTuple):
    records: SampledRecords
    cells: Cells
    guesses: list[Guess]
    confidence: float

    def sample(self, pages: Sample) -> Sample:
        """The records as the learner takes them."""
        outer = [pages.scopes[unit.page.number] for unit in self.cells.units]
        scopes = [Scope(page.reader, unit.element, page) for page, unit in zip(outer, self.cells.units, strict=True)]
        return Sample([], scopes, pages.layout)


def guess_list(study: Study, name: str, wanted: Sequence[Wanted]) -> GuessedList | None:
    """Of the likeliest repeats, the one whose records have the most of the wanted fields."""
    found = []
    for repeat, evidence in _likeliest(study, Meaning([name])):
        records = SampledRecords(study, repeat, rules_of(study.layout, repeat))
        if (cells := records.whole()) and (guesses := guess(cells.study, wanted)):
            credit = _CREDIT_OF_ANY + (1 - _CREDIT_OF_ANY) * evidence
            confidence = credit * sum(each.confidence for each in guesses) / len(wanted)
            # Either it has most of the fields, or it is plainly the list and has one of them.
            if max(confidence, evidence * guesses[0].confidence) > LIKELY:
                found.append(GuessedList(records, cells, guesses, confidence))
    return max(found, key=lambda each: each.confidence, default=None)


def _likeliest(study: Study, meaning: Meaning) -> Iterator[tuple[Repeat, float]]:
    """Each with how far it looks like a main list or has the name. Of those at one place, only the one cut best."""
    repeats, features = describe_repeats(study)
    probabilities = dict(zip(repeats, JUDGES["list"].probabilities(features), strict=True))
    apart: list[Repeat] = []
    for repeat in sorted(repeats, key=lambda repeat: -probabilities[repeat]):
        if not any(overlap(other, repeat) for other in apart):
            apart.append(repeat)
    evidence = {repeat: max(probabilities[repeat], _likeness(study, repeat, meaning)) for repeat in apart}
    for repeat in sorted(apart, key=lambda repeat: -evidence[repeat])[:_TRIED]:
        yield repeat, evidence[repeat]


def _likeness(study: Study, repeat: Repeat, meaning: Meaning) -> float:
    """How far the heading, the classes or the like of the first record say the list's name."""
    places = {page: Place(units[0].box, units[0].start, units[0].end) for page, units in repeat.units.items() if units}
    cues = cues_of(Excerpt(Rule(), {page: [] for page in places}, places), study)
    said = [*cues.markup, *cues.parent, *cues.outer, *cues.before, *cues.heading]
    return max((meaning.likeness(text).score for text in said), default=0)
