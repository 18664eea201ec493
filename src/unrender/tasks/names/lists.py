"""Which of the pages' repeats is each list of records that is asked for."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from unrender.induction.judge import JUDGES
from unrender.induction.locating.scopes import Sample, Scope
from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.layout.repeats import Repeat
from unrender.page.tree import Element
from unrender.tasks.discover.lists import describe_repeats
from unrender.tasks.discover.records import Cells, SampledRecords
from unrender.tasks.discover.study import Study
from unrender.tasks.names.cues import cues_of
from unrender.tasks.names.guesses import LIKELY, Guess, guess_fields
from unrender.tasks.names.request import Wanted
from unrender.template.model import Rule
from unrender.template.reading.fill import Path
from unrender.values.meaning import Meaning

_TRIED = 4
"""So many repeats are searched for the columns of one list."""
_LEAST_WEIGHT = 0.5
"""What columns count in a repeat that neither looks like a main list nor has the list's name. Otherwise it is 1."""


class _Prospect(NamedTuple):
    """A repeat that may be the list."""

    repeat: Repeat
    likeness: float
    """How far its heading, its classes or the like say the list's name."""
    evidence: float
    """That or, if it is greater, the probability that it is a main list."""


class GuessedList(NamedTuple):
    prospect: _Prospect
    records: SampledRecords
    cells: Cells
    guesses: list[Guess]
    confidence: float

    @property
    def taken(self) -> set[Element]:
        """The cells of its columns, if it is plainly the list. No other field is to have them."""
        is_plain = self.prospect.evidence > LIKELY
        return {box.element for each in self.guesses for box in each.boxes.values()} if is_plain else set()

    def sample(self, pages: Sample) -> Sample:
        """The records as the learner takes them."""
        outer = [pages.scopes[unit.page.number] for unit in self.cells.units]
        scopes = [Scope(page.reader, unit.element, page) for page, unit in zip(outer, self.cells.units, strict=True)]
        return Sample([], scopes, pages.layout)


class Lists:
    """The lists that are asked for share the repeats, so what is known of each repeat is remembered."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._records = cache(lambda repeat: SampledRecords(study, repeat))
        self._cells = cache(lambda repeat: self._records(repeat).whole())
        self._names = cache(lambda repeat: _names_around(study, repeat))

    def guessed(self, columns: Mapping[Path, Sequence[Wanted]]) -> dict[Path, GuessedList]:
        """Each list takes the repeat with the most of its columns. Of two that want one, the better named has it."""
        options = {path: self._options(path[-1], wanted) for path, wanted in columns.items() if wanted}
        firsts = {path: each[0] for path, each in options.items() if each}
        found: dict[Path, GuessedList] = {}
        for path in sorted(firsts, key=lambda path: (-firsts[path].prospect.likeness, -firsts[path].confidence)):
            taken = {each.prospect.repeat for each in found.values()}
            if free := [each for each in options[path] if each.prospect.repeat not in taken]:
                found[path] = free[0]
        return found

    def likeliest_cells(self, name: str) -> Cells | None:
        return next(filter(None, (self._cells(each.repeat) for each in self._prospects(name))), None)

    def _options(self, name: str, wanted: Sequence[Wanted]) -> list[GuessedList]:
        """The likeliest first."""
        found = []
        for prospect in self._prospects(name):
            if (cells := self._cells(prospect.repeat)) and (guesses := guess_fields(cells.study, wanted)):
                weight = _LEAST_WEIGHT + (1 - _LEAST_WEIGHT) * prospect.evidence
                confidence = weight * sum(each.confidence for each in guesses) / len(wanted)
                # Either it has most of the fields, or it is plainly the list and has one of them.
                if max(confidence, prospect.evidence * max(each.confidence for each in guesses)) > LIKELY:
                    found.append(GuessedList(prospect, self._records(prospect.repeat), cells, guesses, confidence))
        return sorted(found, key=lambda each: -each.confidence)

    def _prospects(self, name: str) -> list[_Prospect]:
        meaning = Meaning([name])
        found = []
        for repeat, probability in self._repeats.items():
            likeness = max((meaning.likeness(text).score for text in self._names(repeat)), default=0)
            found.append(_Prospect(repeat, likeness, max(probability, likeness)))
        return sorted(found, key=lambda each: -each.evidence)[:_TRIED]

    @cached_property
    def _repeats(self) -> dict[Repeat, float]:
        """Each with the probability that it is a main list. Of those at one place, only the one cut best."""
        repeats, features = describe_repeats(self.study)
        probabilities = JUDGES["list"].probabilities(features)
        apart: dict[Repeat, float] = {}
        for repeat, probability in sorted(zip(repeats, probabilities, strict=True), key=lambda pair: -pair[1]):
            if not any(other.overlaps(repeat) for other in apart):
                apart[repeat] = probability
        return apart


def _names_around(study: Study, repeat: Repeat) -> list[str]:
    """The heading, the classes and the like of the first record."""
    places = {page: Place(units[0].box, units[0].start, units[0].end) for page, units in repeat.units.items() if units}
    cues = cues_of(Excerpt(Rule(), {page: [] for page in places}, places), study)
    return [*cues.markup, *cues.parent, *cues.outer, *cues.before, *cues.heading]
