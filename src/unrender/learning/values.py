"""Learning one field that is a text or a list of texts."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from unrender.errors import AmbiguityWarning
from unrender.learning.locate import Spot
from unrender.learning.locators import Locators
from unrender.learning.propose import Proposer
from unrender.learning.rank import Candidate, Ranking
from unrender.learning.vote import Choice
from unrender.learning.wanted import Output, Wanted
from unrender.template.model import Value
from unrender.template.wording import rule_words

_GATHERED = 12
_UNSETTLED = 0.55


@dataclass
class Lesson:
    """What there is to learn one field from. Lists have an entry for each scope."""

    name: str
    taught: Sequence[Wanted | None]
    many: bool
    company: Sequence[Sequence[int]]
    """The places of the record's other values."""
    taken: Sequence[Spot] = ()
    """Where other fields stand."""
    others: Sequence[set[Output]] = field(default_factory=list)
    """What other fields give."""

    @property
    def shown(self) -> list[tuple[int, Wanted]]:
        return [(number, wanted) for number, wanted in enumerate(self.taught) if wanted and wanted.texts]


def choose(lesson: Lesson, locators: Locators) -> Choice | None:
    """The rules that give the examples back and do best on the siblings, if any do."""
    ranking = Ranking(locators.series, lesson.taught, lesson.others, many=lesson.many)
    choice = None
    for number, wanted in lesson.shown:
        # Further examples propose only what the first ones leave unexplained.
        if choice is None or wanted.misses(choice.outputs[number]) is None:
            ranking.reopen()
            proposer = Proposer(locators, ranking, wanted, lesson.name)
            for spot, doubt in wanted.likely_spots(lesson.name, lesson.company[number], lesson.taken):
                proposer.propose(spot, doubt)
            choice = Choice(ranking) if ranking.scores else None
    return choice


def value_of(lesson: Lesson, choice: Choice) -> Value:
    return Value(
        tuple(map(choice.rule, choice.rules)),
        many=lesson.many,
        distinct=choice.rules[0].distinct,
        captions=lesson.many and any(wanted.captions for _, wanted in lesson.shown),
        backups=choice.backups(),
    )


def nearest(lesson: Lesson, locators: Locators) -> Choice | None:
    """For a long list that no rule gives exactly, the best rule for its first items."""
    number, wanted = lesson.shown[0]
    for count in (8, 3, 1) if lesson.many and len(wanted.texts) > _GATHERED else ():
        start = Wanted(wanted.scope, wanted.texts[:count], whole=False)
        taught = [start if other == number else None for other in range(len(lesson.taught))]
        if choice := choose(replace(lesson, taught=taught), locators):
            return choice
    return None


def gathered(lesson: Lesson, locators: Locators) -> Value | None:
    """A short list whose items have no markup in common: each is a field of its own."""
    number, wanted = lesson.shown[0]
    if not (lesson.many and len(wanted.texts) <= _GATHERED):
        return None
    rules, taken = [], [*lesson.taken]
    for text in wanted.texts:
        taught = [Wanted(wanted.scope, [text]) if n == number else None for n in range(len(lesson.taught))]
        if (choice := choose(replace(lesson, taught=taught, many=False, taken=taken), locators)) is None:
            return None
        rules.append(choice.rule(choice.rules[0]))
        taken.append(choice.rules[0].spot)
    return Value(tuple(rules), many=True, gather=True, captions=wanted.captions)


def warn_if_unsettled(path: str, lesson: Lesson, choice: Choice, locators: Locators) -> None:
    """Name the page whose record would tell the most: an example that no rule fits, or the closest vote."""
    scopes = locators.series.scopes
    for scope, wanted, output in zip(scopes, lesson.taught, choice.outputs, strict=True):
        if wanted and wanted.misses(output) is None:
            message = (
                f"field {path!r}: no rule gives just what was taught; {scope.reader.page.name} reads {_shown(output)}"
            )
            warnings.warn(message, AmbiguityWarning, stacklevel=2)
            return
    open_votes = [n for n, wanted in enumerate(lesson.taught) if wanted is None and choice.outputs[n]]
    closest = min(open_votes, key=lambda n: choice.votes[n][choice.outputs[n]], default=None)
    if closest is None or choice.votes[closest][ours := choice.outputs[closest]] > _UNSETTLED:
        return
    theirs = max((output for output in choice.votes[closest] if output != ours), key=choice.votes[closest].__getitem__)

    def reading(output: Output, candidates: Sequence[Candidate]) -> str:
        rule = next(candidate.rule for candidate in candidates if candidate.outputs[closest] == output)
        return f"{_shown(output)} ({rule_words(rule)})"

    warnings.warn(
        f"field {path!r} has two readings on {scopes[closest].reader.page.name}: {reading(ours, choice.rules)}, "
        f"which was chosen, or {reading(theirs, choice.candidates)}. Add that page's record to settle it.",
        AmbiguityWarning,
        stacklevel=2,
    )


def _shown(output: Output) -> str:
    return ", ".join(repr(text[:60]) for text in output[:3]) + ", …" * (len(output) > 3) or "nothing"
