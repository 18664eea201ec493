"""How far a label, a class or a key says what a field's name does, and which values that name suggests."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from os.path import commonprefix
from typing import NamedTuple

from rapidfuzz.distance import Indel

from unrender.values.glossary import GlossaryEntry, glossary
from unrender.values.names import CONTRASTS, single_words, words

# How alike two words are, beside 1 for synonyms.
_NEAREST = 0.7
"""The first of a word's near words. Each later one counts `_FURTHER` times the one before."""
_FURTHER = 0.9
_NEAR_IN_RETURN = 0.45
"""The other word has this one among its near words."""
_GUESSED = 0.8
"""One seems to be a form of a synonym of the other."""
_PART_OF_WORD = 0.6
_DESCRIBED = 0.75
"""What a field's description says counts so much, beside its name."""

_SHORTEST_ABBREVIATION = 3
_SHORTEST_STEM = 5
_SPELLED_ALIKE = 0.8
"""Words are forms of one if they start with such a stem, or with one letter and are more alike than this."""
_SHORTEST_PART = 4
"""Of a compound."""
_SAME_START = 4
_INFLECTED = 0.75
"""An unknown word is taken for a known one that starts with the same letters and is at least so much like it."""
_SHORTEST_FORM = 6
"""Shorter words in ASCII are too often like unrelated ones: "marker" and the German "Marke"."""
_ALTERNATIVES = re.compile(r"[/／|｜]")
_LIGHT, _HEAVY = 0.35, 1.5
"""The weight of one of the `_LIGHT_WORDS` in a phrase, and that of one of the `CONTRASTS`. Others weigh 1."""
_LIGHT_WORDS = frozenset(
    """name date number count url text type id code info list value main by detail content person
    at on in for to and or is this""".split()  # noqa: SIM905
)
"""They say less of which attribute is meant than the words beside them."""
COMMON = frozenset(
    """name title heading model price date pubdate publish release author artist company location rating address phone
    email url website image description body text summary synopsis runtime duration hours time year genre cuisine
    stock contentrating employment post update paragraph""".split()  # noqa: SIM905
)
"""Readers know these by their looks and their place, so pages often leave them unlabelled."""
_SETTLING_KINDS = ("url", "image", "date", "count")
"""Wherever a word of such a kind stands in a name, it tells the kind: "date_of_issue", "url_of_author"."""
_KIND_LEFT_OPEN = ("name", "text", "value")
"""At the end of a name these leave the kind to the word before: "author_name"."""
_NO_ENTRY = GlossaryEntry("", (), (), ())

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
    topic: float = 0.0
    """How far it says the name's last weighty word. "Title" does for "job_title", but "Job" does not."""
    contrast: bool = False
    """Only one of the two has a word such as "shipping" or "previous"."""
    names_more: bool = False
    """A further word of the text names an attribute too, as in "Birth date" or "author-image"."""


def _score(recall: float, precision: float) -> float:
    """A text that says all of a name keeps a third of its score, however much else it says."""
    return recall * (1 + 2 * precision) / 3


class Meaning:
    """`names` all name one field, and the first is its own."""

    def __init__(self, names: Sequence[str], description: str = "") -> None:
        self._names = list(dict.fromkeys(reading for name in names for reading in _readings(name) if reading))
        self._described = frozenset(words(description)) - _LIGHT_WORDS
        self._words = {word for name in self._names for word in name}
        self._alike: dict[str, dict[str, float]] = {}
        self._likenesses: dict[str, Likeness] = {}
        described = words(description)[::-1]  # a description says what it is about first, and a name last
        head = next(filter(None, map(_head, [*self._names, described])), _NO_ENTRY)
        self.kinds = head.kinds
        self.kind = head.kind
        """Of `looks.KINDS`, or empty."""
        self.signs = head.signs
        self.is_common = head.word in COMMON
        self.is_light = bool(self._names) and _LIGHT_WORDS.issuperset(self._names[0])
        self.is_qualified = bool(self._names) and len(set(self._names[0]) - _LIGHT_WORDS) > 1

    def likeness(self, text: str) -> Likeness:
        found = self._likenesses.get(text)
        if found is None:
            readings = [each for each in _readings(text) if any(map(self._alike_to, each))]
            options = [self._compared(name, reading) for reading in readings for name in self._names]
            if self._described and (said := words(text)):
                share = _weighted_mean(said, [float(word in self._described) for word in said]) * _DESCRIBED
                options.append(Likeness(_score(share, share), share, share, share, share))
            found = self._likenesses[text] = max(options, default=Likeness())
        return found

    def _compared(self, name: Words, text: Words) -> Likeness:
        table = [[self._alike_to(said).get(word, 0.0) for word in name] for said in text]
        of_text = [max(row) for row in table]
        of_name = [max(column) for column in zip(*table, strict=True)]
        recall, precision = _weighted_mean(name, of_name), _weighted_mean(text, of_text)
        further = {said for said, alike in zip(text, of_text, strict=True) if not alike}
        unsaid = {word for word, alike in zip(name, of_name, strict=True) if not alike}
        weighty = [alike for word, alike in zip(name, of_name, strict=True) if word not in _LIGHT_WORDS] or of_name
        return Likeness(
            _score(recall, precision),
            recall,
            precision,
            head=of_text[-1],
            topic=weighty[-1],
            contrast=not CONTRASTS.isdisjoint(further | unsaid),
            names_more=any(map(_is_attribute, further - _LIGHT_WORDS)),
        )

    def _alike_to(self, said: str) -> dict[str, float]:
        """The words of the names that are at all like a word."""
        if said not in self._alike:
            found = {word: alike for word in self._words if (alike := _word_likeness(word, said))}
            if (known := _uninflected(said)) != said:
                for word, alike in self._alike_to(known).items():
                    found[word] = max(found.get(word, 0), _GUESSED * alike)
            self._alike[said] = found
        return self._alike[said]


@lru_cache(maxsize=2**14)
def kind_named(text: str) -> str:
    """The kind of value that a label or a class suggests, or empty."""
    return next((head.kind for reading in _readings(text) if (head := _head(reading))), "")


@lru_cache(maxsize=2**14)
def _readings(text: str) -> tuple[Words, ...]:
    """With phrases as one word, word by word, with compounds taken apart, and each side of "科目名／Title"."""
    phrased = words(text)
    readings = [phrased] if text.isalpha() and text.islower() else [phrased, single_words(text)]
    readings.append(tuple(part for word in phrased for part in _parts(word)))
    if len(sides := _ALTERNATIVES.split(text)) > 1:
        readings += map(words, sides)
    return tuple(dict.fromkeys(readings))


@lru_cache(maxsize=2**14)
def _parts(word: str) -> Words:
    """Of an unknown word that ends in a known one, such as "postedby" or "Erscheinungsjahr"."""
    known = glossary()
    shortest = 2 if "가" <= word < "힤" else _SHORTEST_PART  # a letter of Korean is a syllable
    if word in known:
        return (word,)
    for at in range(shortest, len(word) - 1):
        front, back = word[:at], word[at:]
        if back in known and (len(back) >= shortest or front in known):
            return words(f"{front} {back}")
    return (word,)


@lru_cache(maxsize=2**14)
def _uninflected(word: str) -> str:
    """The glossary's word for an unknown one that is nearly one of its synonyms, as in another case or language."""
    forms = () if word in glossary() else _forms_by_start().get(word[:_SAME_START], ())
    alike, form = max(((Indel.normalized_similarity(word, form), form) for form in forms), default=(0, ""))
    return glossary()[form].word if alike >= _INFLECTED else word


@cache
def _forms_by_start() -> dict[str, list[str]]:
    found = defaultdict(list)
    for form in glossary():
        if " " not in form and len(form) >= (_SHORTEST_FORM if form.isascii() else _SAME_START):
            found[form[:_SAME_START]].append(form)
    return found


def _is_attribute(word: str) -> bool:
    """A thing with a title is none: in "Job type", the job is the page's subject."""
    return word in glossary() and glossary()[word].kind not in ("", "title")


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


def _head(name: Words) -> GlossaryEntry | None:
    """The word that tells the kind of value."""
    if len(name) > 1 and name[0] == "number":
        return glossary().get("count")
    entries = [entry for word in name if (entry := glossary().get(word)) and entry.kind]
    settling = [entry for entry in entries if entry.word in _SETTLING_KINDS]
    if len(entries) > 1 and entries[-1].word in _KIND_LEFT_OPEN:
        entries.pop()
    return next(reversed(settling or entries), None)
