"""Which candidate is each field's value, if any is."""

import re
from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass

from unrender.induction.judge import JUDGES, as_rivals
from unrender.induction.untaught.excerpts import Excerpt
from unrender.page.names import COLONS
from unrender.page.text import fold
from unrender.page.tree import Element
from unrender.page.view import Box
from unrender.tasks.discover.study import Study
from unrender.tasks.names.candidates import NamedCandidate, NamedProposer
from unrender.tasks.names.features import Describer, best_lead, names_other
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.shortlist import Shortlists
from unrender.tasks.names.stretches import box_around

LIKELY = 0.4
"""A field stays blank unless its guess is likelier than this."""
_NEARLY_ALL = 0.7
"""A candidate that agrees with a guess on such a share of its pages is that one, with slips."""
_LONG = 400
"""In characters."""
_SENTENCE = re.compile(r"[^.。!?]+[.。!?]*|[.。!?]+")
_FINALISTS = 24
"""So many of a field's likeliest candidates are compared with each other."""

Items = set[tuple[int, str]]
"""A candidate's folded texts or their parts, each with the number of its page."""
Rated = list[tuple[NamedCandidate, float]]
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
    """The label, header, key or class that it stands under. It is empty where the place or the kind decided."""


def guess_fields(study: Study, wanted: Sequence[Wanted], cells: AbstractSet[Element] = frozenset()) -> list[Guess]:
    """No two fields get one value. The surest chooses first, unless its label says the name of a rival better.

    `cells` are those that the columns of lists have taken already.
    """
    shortlists = Shortlists(study, wanted)
    proposer, describer = NamedProposer(shortlists), Describer(shortlists, wanted)
    rated: dict[Wanted, Rated] = {}
    for each in wanted:
        if candidates := proposer.candidates(each):
            probabilities = JUDGES["name"].probabilities(describer.features(each, candidates))
            rated[each] = sorted(zip(candidates, probabilities, strict=True), key=lambda pair: -pair[1])
    firsts = [first for each in rated if (first := _best(each, rated[each], [], cells))]
    found: list[Guess] = []
    for first in sorted(firsts, key=lambda first: (_is_misnamed(first, firsts), -first.confidence)):
        if best := _best(first.wanted, rated[first.wanted], found, cells):
            found.append(best)
    return found


def _is_misnamed(guess: Guess, others: Sequence[Guess]) -> bool:
    """Whether its label names better another field that wants the same text, as "price" does beside "list price"."""
    rivals = [other.wanted for other in others if other.texts == guess.texts]
    return any(rival.score(guess.label) > guess.wanted.score(guess.label) for rival in rivals)


def _best(wanted: Wanted, rated: Rated, taken: Sequence[Guess], cells: AbstractSet[Element]) -> Guess | None:
    """The free candidate that is expected to share the most with the true values, so those that read alike add up."""
    free = [pair for pair in rated if not (_is_taken(pair[0], wanted, taken) or _is_cell(pair[0], cells))]
    chances = as_rivals([probability for _, probability in free])
    finalists = [candidate for candidate, _ in free[:_FINALISTS]]
    rivals = [(_items(candidate.excerpt), chance) for candidate, chance in zip(finalists, chances, strict=False)]
    confidences = [sum(chance * _agreement(items, other) for other, chance in rivals) for items, _ in rivals]
    if max(confidences, default=0) <= LIKELY:
        return None
    candidate = finalists[confidences.index(max(confidences))]
    texts = _texts(candidate.excerpt)

    def chance_on(page: int) -> float:
        first_item = page, _parts(texts[page][0])[0]
        return sum(chance for items, chance in rivals if first_item in items)

    return Guess(
        wanted,
        texts=texts,
        chances={page: chance_on(page) for page in texts},
        boxes=_boxes(candidate.excerpt),
        is_labelled=any(lead.texts.keys() == candidate.excerpt.texts.keys() for lead in candidate.leads),
        confidence=max(confidences),
        label=_label(wanted, candidate),
    )


def _boxes(excerpt: Excerpt) -> dict[int, Box]:
    places = () if excerpt.rule.attribute else excerpt.places.items()
    return {page.number: box_around(page, start, end) for page, (_, start, end) in places if start < end}


def _label(wanted: Wanted, candidate: NamedCandidate) -> str:
    """What a reader takes for its label comes first even if it is unlike the name, since that shows a wrong choice."""
    if lead := best_lead(wanted, candidate):
        return lead.label.name
    cues = candidate.reading.cues
    labels = [text[:-1].strip() for text in cues.before if text.endswith(COLONS)]
    own = [text for text in cues.own if wanted.resembles(text)]
    unlike = [text for text in cues.before if wanted.score(text) or names_other(wanted, text)]
    distant = [text for texts in cues for text in texts if wanted.resembles(text)]
    return max(labels or cues.header or own or unlike or distant, key=wanted.score, default="")


def _texts(excerpt: Excerpt) -> dict[int, list[str]]:
    return {page.number: texts for page, texts in excerpt.texts.items()}


def _items(excerpt: Excerpt) -> Items:
    return {(page.number, part) for page, texts in excerpt.texts.items() for text in texts for part in _parts(text)}


def _parts(text: str) -> list[str]:
    """A long text counts by its sentences, since one with a line more or less is much the same value."""
    return list(map(fold, _SENTENCE.findall(text) if len(text) > _LONG else [text]))


def _agreement(one: Items, other: Items) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _is_cell(candidate: NamedCandidate, cells: AbstractSet[Element]) -> bool:
    """Whether a list has it already. The first reviewer's name looks like the author of a page that has none."""
    boxes = _boxes(candidate.excerpt).values() if cells and not candidate.excerpt.many else ()
    return any(box.element in cells for box in boxes)


def _is_taken(candidate: NamedCandidate, wanted: Wanted, guesses: Sequence[Guess]) -> bool:
    for guess in guesses:
        if _reads_like(candidate.excerpt, guess, wanted):
            # Two labels at two places are two fields, even if their values happen to be the same.
            are_labelled = candidate.leads and guess.is_labelled
            if not are_labelled or _stands_at(candidate.excerpt, guess):
                return True
    return False


def _reads_like(excerpt: Excerpt, guess: Guess, wanted: Wanted) -> bool:
    """A price with or without "(incl. tax)" is one price, but a date and its time of day are two values."""
    pairs = [(texts, guess.texts[page.number]) for page, texts in excerpt.texts.items() if page.number in guess.texts]
    if wanted.kind == guess.wanted.kind == "money":
        same = sum(one[0] in other[0] or other[0] in one[0] for one, other in pairs)
    else:
        same = sum(one == other for one, other in pairs)
    return same > _NEARLY_ALL * len(excerpt.texts)


def _stands_at(excerpt: Excerpt, guess: Guess) -> bool:
    boxes = [(box, guess.boxes[number]) for number, box in _boxes(excerpt).items() if number in guess.boxes]
    return all(one.start < other.end and other.start < one.end for one, other in boxes)
