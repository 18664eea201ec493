"""Which candidate is each field's value, if any is."""

from collections.abc import Sequence
from dataclasses import dataclass

from unrender.induction.excerpts import Excerpt
from unrender.induction.judge import JUDGES, as_rivals
from unrender.page.text import fold
from unrender.page.view import Box
from unrender.tasks.discover.study import Study
from unrender.tasks.names.candidates import Candidate, Proposer
from unrender.tasks.names.features import Describer, best_lead
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.shortlist import Shortlists
from unrender.tasks.names.stretches import box_around

LIKELY = 0.4
"""A field stays blank unless its guess is likelier than this."""
_FINALISTS = 24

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
    boxes: dict[int, Box]
    """Around its texts, on the pages that show them."""
    is_labelled: bool
    """A label leads to it."""
    confidence: float
    label: str
    """The text, key or class that is most like the field's name. It is empty where the place or the kind decided."""


def guess(study: Study, wanted: Sequence[Wanted]) -> list[Guess]:
    """The surest field chooses first, and no other gets its value."""
    shortlists = Shortlists(study, wanted)
    proposer, describer = Proposer(shortlists), Describer(shortlists, wanted)
    rated: dict[Wanted, Rated] = {}
    for each in wanted:
        if candidates := proposer.candidates(each):
            probabilities = JUDGES["name"].probabilities(describer.features(each, candidates))
            rated[each] = sorted(zip(candidates, probabilities, strict=True), key=lambda pair: -pair[1])
    found: list[Guess] = []
    for each in sorted(rated, key=lambda each: -_best(each, rated[each], []).confidence):
        if (best := _best(each, rated[each], found)).confidence > LIKELY:
            found.append(best)
    return found


def _best(wanted: Wanted, rated: Rated, taken: Sequence[Guess]) -> Guess:
    """Candidates that read the same on a page add up there."""
    finalists = [candidate for candidate, _ in rated[:_FINALISTS]]
    chances = as_rivals([probability for _, probability in rated])
    rivals = [
        (_column(candidate.excerpt), 0 if any(_is_taken(candidate, each) for each in taken) else chance)
        for candidate, chance in zip(finalists, chances, strict=False)
    ]
    confidences = [sum(chance * _agreement(column, other) for other, chance in rivals) for column, _ in rivals]
    best = confidences.index(max(confidences))
    candidate, column = finalists[best], rivals[best][0]
    return Guess(
        wanted,
        texts=_texts(candidate.excerpt),
        chances={at: sum(chance for other, chance in rivals if other.get(at) == column[at]) for at in column},
        boxes=_boxes(candidate.excerpt),
        is_labelled=any(lead.texts.keys() == candidate.excerpt.texts.keys() for lead in candidate.leads),
        confidence=confidences[best],
        label=_label(wanted, candidate),
    )


def _boxes(excerpt: Excerpt) -> dict[int, Box]:
    places = () if excerpt.rule.attribute else excerpt.places.items()
    return {page.number: box_around(page, start, end) for page, (_, start, end) in places if start < end}


def _label(wanted: Wanted, candidate: Candidate) -> str:
    lead = best_lead(wanted, candidate)
    said = [lead.label.name] if lead else [text for texts in candidate.reading.cues for text in texts]
    return max(filter(wanted.resembles, said), key=wanted.score, default="")


def _texts(excerpt: Excerpt) -> dict[int, list[str]]:
    return {page.number: texts for page, texts in excerpt.texts.items()}


def _column(excerpt: Excerpt) -> Column:
    return {page.number: tuple(map(fold, texts)) for page, texts in excerpt.texts.items()}


def _agreement(one: Column, other: Column) -> float:
    return 2 * sum(other.get(page) == texts for page, texts in one.items()) / (len(one) + len(other))


def _is_taken(candidate: Candidate, taken: Guess) -> bool:
    """Two labels at two places are two fields, even if their values happen to be the same."""
    if _texts(candidate.excerpt) != taken.texts:
        return False
    return not (candidate.leads and taken.is_labelled) or _boxes(candidate.excerpt) == taken.boxes
