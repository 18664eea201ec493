"""How far a label, a class or a key says what a field's name does, and which values that name suggests."""

import re
from collections.abc import Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from rapidfuzz.distance import Indel

from unrender.values.glossary import Entry, glossary
from unrender.values.names import CONTRASTS, single_words, words

# How alike two words are, beside 1 for synonyms.
_NEAREST = 0.7
"""The first of a word's near words. Each later one counts `_FURTHER` times the one before."""
_FURTHER = 0.9
_NEAR_IN_RETURN = 0.45
"""The other word has this one among its near words."""
_SPELLED_ALIKE = 0.8
_PART_OF_WORD = 0.6
_DESCRIBED = 0.75
"""What a field's description says counts so much, beside its name."""

_SHORTEST_ABBREVIATION = 3
_SHORTEST_STEM = 5
_LIGHT, _HEAVY = 0.35, 1.5
_LIGHT_WORDS = frozenset(
    """name date number count url text type id code info list value main by detail content person
    at on in for to and or is this""".split()  # noqa: SIM905
)
"""They say less of which attribute is meant than the words beside them."""
_COMMON = frozenset(
    """name title heading model price date pubdate publish release author artist company location rating address phone
    email url website image description body text summary synopsis runtime duration hours time year genre cuisine
    stock contentrating employment""".split()  # noqa: SIM905
)
"""Readers know these by their looks and their place, so pages often leave them unlabelled."""
_SETTLING_KINDS = ("url", "image", "date", "count")
"""Wherever a word of such a kind stands in a name, it tells the kind: "date_of_issue", "url_of_author"."""
_KIND_LEFT_OPEN = ("name", "text", "value")
"""At the end of a name these leave the kind to the word before: "author_name"."""

Words = tuple[str, ...]


class Likeness(NamedTuple):
    score: float = 0.0
    """From 0 to 1. It is mostly the recall, and partly the precision."""
    recall: float = 0.0
    """The share of the name that a text says."""
    precision: float = 0.0
    """The share of the text that says the name."""
    head: float = 0.0
    """How far the text's last word does."""


def _likeness(recall: float, precision: float, head: float) -> Likeness:
    return Likeness(recall * (1 + 2 * precision) / 3, recall, precision, head)


class Meaning:
    """`names` all name one field, and the first is its own."""

    def __init__(self, names: Sequence[str], description: str = "") -> None:
        self._names = list(dict.fromkeys(reading for name in names for reading in _readings(name) if reading))
        self._described = frozenset(words(description)) - _LIGHT_WORDS
        self._words = {word for name in self._names for word in name}
        self._alike: dict[str, dict[str, float]] = {}
        self._likenesses: dict[str, Likeness] = {}
        heads = [head for name in [*self._names, words(description)[::-1]] if (head := _head(name))]
        self.kind = heads[0].kind if heads else ""
        """Of `looks.KINDS`, or empty."""
        self.signs = [sign for head in heads[:1] for sign in head.signs]
        self.is_common = any(head.word in _COMMON for head in heads[:1])
        self.is_light = bool(self._names) and _LIGHT_WORDS.issuperset(self._names[0])
        self.is_qualified = bool(self._names) and len(set(self._names[0]) - _LIGHT_WORDS) > 1

    def likeness(self, text: str) -> Likeness:
        found = self._likenesses.get(text)
        if found is None:
            readings = [each for each in _readings(text) if any(map(self._alike_to, each))]
            options = [self._compared(name, reading) for reading in readings for name in self._names]
            if self._described and (said := words(text)):
                share = _weighted_mean(said, [float(word in self._described) for word in said]) * _DESCRIBED
                options.append(_likeness(share, share, share))
            found = self._likenesses[text] = max(options, default=Likeness())
        return found

    def _compared(self, name: Words, text: Words) -> Likeness:
        table = [[self._alike_to(said).get(word, 0.0) for word in name] for said in text]
        of_text = [max(row) for row in table]
        of_name = [max(column) for column in zip(*table, strict=True)]
        return _likeness(_weighted_mean(name, of_name), _weighted_mean(text, of_text), of_text[-1])

    def _alike_to(self, said: str) -> dict[str, float]:
        """The words of the names that are at all like a word."""
        if said not in self._alike:
            self._alike[said] = {word: alike for word in self._words if (alike := _word_likeness(word, said))}
        return self._alike[said]


@lru_cache(maxsize=2**14)
def _readings(text: str) -> tuple[Words, ...]:
    """With phrases as one word and, if that differs, word by word."""
    return tuple(dict.fromkeys([words(text), words(text) if text.isalpha() and text.islower() else single_words(text)]))


def _weighted_mean(phrase: Words, likenesses: Sequence[float]) -> float:
    weights = [_LIGHT if word in _LIGHT_WORDS else _HEAVY if word in CONTRASTS else 1 for word in phrase]
    return sum(weight * each for weight, each in zip(weights, likenesses, strict=True)) / sum(weights)


def _word_likeness(word: str, said: str) -> float:
    if word == said:
        return 1.0
    entry, other = glossary().get(word), glossary().get(said)
    if entry and said in entry.near:
        return _NEAREST * _FURTHER ** entry.near.index(said)
    if other and word in other.near:
        return _NEAR_IN_RETURN
    return 0.0 if entry and other else _spelling_likeness(word, said)


def _spelling_likeness(word: str, said: str) -> float:
    """For abbreviations, inflections, slips of the keyboard, and words that run together."""
    shorter, longer = sorted((word, said), key=len)
    is_unspaced = re.match(r"[ぁ-鿿]", shorter)
    if shorter.isdigit() or len(shorter) < (2 if is_unspaced else _SHORTEST_ABBREVIATION):
        return 0.0
    shared_start = len(commonprefix([word, said]))  # noqa: RUF071
    alike = Indel.normalized_similarity(word, said)
    if shared_start >= _SHORTEST_STEM or (shared_start and alike > _SPELLED_ALIKE):
        return alike
    may_be_within = is_unspaced or (len(shorter) > _SHORTEST_ABBREVIATION and longer not in glossary())
    return _PART_OF_WORD if shared_start == len(shorter) or (may_be_within and shorter in longer) else 0.0


def _head(name: Words) -> Entry | None:
    """The word that tells the kind of value."""
    if len(name) > 1 and name[0] == "number":
        return glossary()["count"]
    entries = [entry for word in name if (entry := glossary().get(word)) and entry.kind]
    settling = [entry for entry in entries if entry.word in _SETTLING_KINDS]
    if len(entries) > 1 and entries[-1].word in _KIND_LEFT_OPEN:
        entries.pop()
    return next(reversed(settling or entries), None)
