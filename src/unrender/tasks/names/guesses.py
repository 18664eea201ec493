"""Which candidate is each field's value, if any is."""

from collections.abc import Sequence
from dataclasses import dataclass

from unrender.induction.excerpts import Excerpt
from unrender.induction.judge import JUDGES, as_rivals
from unrender.page.text import fold
from unrender.tasks.discover.study import Study
from unrender.tasks.names.candidates import Candidate, Proposer
from unrender.tasks.names.features import Describer, best_lead
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.sources import RESEMBLES, Sources

LIKELY = 0.25
"""A field stays blank unless its guess is likelier than this."""
_FINALISTS = 12

Column = dict[int, tuple[str, ...]]
Rated = list[tuple[Candidate, float]]
"""The likeliest first."""


@dataclass(eq=False)
class Guess:
    wanted: Wanted
    texts: dict[int, list[str]]
    """By the number of the page."""
    chances: dict[int, float]
    """For each of those pages, the probability that its value is right."""
    confidence: float
    label: str
    """The text, key or class that is most like the field's name. It is empty where the place or the kind decided."""

    @property
    def sample(self) -> str:
        return ", ".join(self.texts[max(self.chances, key=self.chances.__getitem__)])


def guess(study: Study, wanted: Sequence[Wanted]) -> list[Guess]:
    """The surest first. No two fields get one value."""
    sources = Sources(study, wanted)
    proposer, describer = Proposer(sources), Describer(sources)
    pending: dict[Wanted, Rated] = {}
    for each in wanted:
        if candidates := proposer.candidates(each):
            probabilities = JUDGES["name"].probabilities(describer.features(each, candidates))
            pending[each] = sorted(zip(candidates, probabilities, strict=True), key=lambda pair: -pair[1])
    found: list[Guess] = []
    while pending:
        surest = max((_best(each, rated, found) for each, rated in pending.items()), key=lambda each: each.confidence)
        if surest.confidence <= LIKELY:
            break
        found.append(surest)
        del pending[surest.wanted]
    return found


def _best(wanted: Wanted, rated: Rated, taken: Sequence[Guess]) -> Guess:
    """Candidates that read the same on a page add up there."""
    finalists = [candidate for candidate, _ in rated[:_FINALISTS]]
    chances = as_rivals([0 if _is_taken(candidate.excerpt, taken) else chance for candidate, chance in rated])
    columns = [(_column(each.excerpt), chance) for each, chance in zip(finalists, chances, strict=False)]
    confidences = [sum(chance * _agreement(column, other) for other, chance in columns) for column, _ in columns]
    best = confidences.index(max(confidences))
    on_page = {
        page: sum(chance for other, chance in columns if other.get(page) == texts)
        for page, texts in columns[best][0].items()
    }
    return Guess(wanted, _texts(finalists[best].excerpt), on_page, confidences[best], _label(wanted, finalists[best]))


def _label(wanted: Wanted, candidate: Candidate) -> str:
    lead = best_lead(wanted, candidate)
    said = [lead.label.name] if lead else [text for texts in candidate.cues for text in texts]
    return max((text for text in said if wanted.score(text) > RESEMBLES), key=wanted.score, default="")


def _texts(excerpt: Excerpt) -> dict[int, list[str]]:
    return {page.number: texts for page, texts in excerpt.texts.items()}


def _column(excerpt: Excerpt) -> Column:
    return {page.number: tuple(map(fold, texts)) for page, texts in excerpt.texts.items()}


def _agreement(one: Column, other: Column) -> float:
    return 2 * sum(other.get(page) == texts for page, texts in one.items()) / (len(one) + len(other))


def _is_taken(excerpt: Excerpt, taken: Sequence[Guess]) -> bool:
    return _texts(excerpt) in [each.texts for each in taken]
