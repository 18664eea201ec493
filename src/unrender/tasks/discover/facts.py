"""What a page says of its subject without a label: its title, its running text, its price, its image."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from unrender.induction.judge import JUDGES, as_rivals
from unrender.induction.untaught.excerpts import Excerpt
from unrender.induction.untaught.labels import LabelCandidate
from unrender.layout import AlignedPage
from unrender.page.text import fold
from unrender.tasks.discover.coverage import Coverage
from unrender.tasks.discover.fact_candidates import describe_facts, fact_pages, is_varying, main_images
from unrender.tasks.discover.metadata import metadata_of
from unrender.tasks.discover.naming import itemprop_of, name_for, plain_name
from unrender.tasks.discover.placing import value_of
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.model import Rule, Value

_LIKELY = 0.25
"""A title, a body or a text under a heading is kept if it is likelier than this."""
_WANTED = 0.08
"""Likewise for any other fact. The judge was taught only some of each page's facts, so it rates them all low."""
_MOST_FACTS = 12
_MOSTLY_NEW = 0.6
"""More than this share of a fact must be in no other field."""
_VAGUE_NAMES = ("text", "texts", "name", "number")
_SHORTEST_BODY = 600
"""In characters. A shorter text is a description."""

_TextByPage = dict[AlignedPage, str]


def fact_fields(study: Study, labels: Sequence[LabelCandidate], others: Sequence[FoundField]) -> Iterator[FoundField]:
    """`others` are the pairs and the lists. No fact has the name of one, or says what one does."""
    names = {other.path[0].casefold() for other in others}
    said = _Said()
    for other in others:
        if isinstance(other.field, Value):
            said.add(_texts_of(other.field.rules[0], study))
    for name, excerpt, confidence in _facts(study, labels, others):
        texts = {page: fold(values[0]) for page, values in excerpt.texts.items()}
        if name.casefold() not in names and (name == "title" or not said.has(texts)):
            names.add(name.casefold())
            said.add(texts)
            shown = {page: range(start, end) for page, (_, start, end) in excerpt.places.items() if end}
            yield FoundField((name,), value_of(excerpt, study, confidence), shown)


class _Said:
    """The folded texts of the fields so far."""

    def __init__(self) -> None:
        self._fields_with: dict[tuple[AlignedPage, str], list[_TextByPage]] = defaultdict(list)

    def add(self, texts: _TextByPage) -> None:
        for page, text in texts.items():
            self._fields_with[page, text].append(texts)

    def has(self, texts: _TextByPage) -> bool:
        """Whether some field has the same on all the pages that both are known on."""
        others = (other for page, text in texts.items() for other in self._fields_with[page, text])
        return any(all(texts[page] == other[page] for page in texts.keys() & other.keys()) for other in others)


def _texts_of(rule: Rule, study: Study) -> _TextByPage:
    return {page: fold(study.readers[page].value(rule, page.view.scope) or "") for page in fact_pages(study)}


def _facts(
    study: Study, labels: Sequence[LabelCandidate], others: Sequence[FoundField]
) -> Iterator[tuple[str, Excerpt, float]]:
    """Each with its name and confidence. Of those with one name or one text, the earlier is the better."""
    excerpts, features = describe_facts(study, labels)
    coverage = Coverage(fact_pages(study))
    for other in others:
        coverage.cover(other.pieces)

    def is_new(excerpt: Excerpt) -> bool:
        return coverage.new_share(excerpt) > _MOSTLY_NEW

    def ranked(probabilities: list[float]) -> list[tuple[Excerpt, float]]:
        """The likeliest first, of those that say what no field does yet."""
        rated = sorted(zip(excerpts, probabilities, strict=True), key=lambda each: -each[1])
        return list(islice((each for each in rated if is_new(each[0])), _MOST_FACTS))

    facts = ranked(JUDGES["fact"].probabilities(features))
    for excerpt, probability in facts:
        if excerpt.name and probability > _LIKELY and is_new(excerpt):
            coverage.take(excerpt)  # text under headings of its own is not one body
            yield excerpt.name, excerpt, probability
    for role in "title", "body":
        rivals = ranked(as_rivals(JUDGES[role].probabilities(features)))
        if sum(probability for _, probability in rivals) > _LIKELY:
            excerpt, probability = rivals[0]
            coverage.take(excerpt)
            yield "title" if role == "title" else _body_name(excerpt), excerpt, probability
    for excerpt, probability in facts:
        name = name_for(excerpt) or plain_name(excerpt)
        if probability > _WANTED and name not in _VAGUE_NAMES and is_new(excerpt):
            coverage.take(excerpt)
            yield name, excerpt, probability
    for excerpt in excerpts:
        is_marked = itemprop_of(excerpt) or excerpt.rule.to_pay  # a struck price or raised cents mark a price
        if is_marked and not excerpt.many and is_new(excerpt):
            coverage.take(excerpt)
            yield name_for(excerpt), excerpt, 1.0
    for excerpt in *metadata_of(study), *main_images(study, others):
        if 2 * len(excerpt.texts) >= len(study.pages) and is_varying(excerpt, len(study.pages)):
            yield excerpt.name, excerpt, 1.0


def _body_name(excerpt: Excerpt) -> str:
    return excerpt.name or ("description" if excerpt.usual_length < _SHORTEST_BODY else "body")
