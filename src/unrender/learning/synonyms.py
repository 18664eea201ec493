"""A label that some pages spell or word otherwise: "Hardcover" and "Paperback", 呼び出し手順 and 呼出し手順."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace as with_changes
from math import comb

from msgspec.structs import replace
from rapidfuzz.distance import Indel

from unrender.learning.rank import Candidate
from unrender.learning.scopes import Scope
from unrender.page.text import collapse, label_key
from unrender.template.extents import opening_of
from unrender.template.model import Step

_SPELLING = 0.8
_CHANCE = 0.03


def synonyms(candidate: Candidate, scopes: Sequence[Scope], *, many: bool) -> Iterator[Candidate]:
    """The rule under each other label that never stands on one page with its own, and not by chance."""
    first, *rest = candidate.rule.find or (Step(),)
    own = label_key(first.label or first.opening)
    if not (own and candidate.way.label):
        return
    having: dict[str, set[int]] = defaultdict(set)
    spelled: dict[str, str] = {}
    neighbours: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for number, scope in enumerate(scopes):
        texts = [collapse(e.text if first.label else opening_of(e)) for e in scope.find((Step(first.css),))]
        keys = ["", *map(label_key, texts), ""]
        for text, before, key, after in zip(texts, keys, keys[1:], keys[2:], strict=False):
            having[key].add(number)
            spelled.setdefault(key, text)
            neighbours[key].add((before, after))
    ours = having[own]
    for key, theirs in sorted(having.items(), key=lambda item: -len(item[1])):
        chance = comb(len(scopes) - len(ours), len(theirs)) / comb(len(scopes), len(theirs))
        respelled = Indel.normalized_similarity(own, key) >= _SPELLING and _digits(own) == _digits(key)
        exhaustive = chance < _CHANCE and len(theirs) > 1 and len(ours | theirs) >= 0.75 * len(scopes)
        in_its_place = not neighbours[own].isdisjoint(neighbours[key])
        if key and ours.isdisjoint(theirs) and (respelled or (exhaustive and in_its_place)):
            step = replace(first, label=spelled[key]) if first.label else replace(first, opening=spelled[key])
            rule = replace(candidate.rule, find=(step, *rest))
            outputs = [tuple(scope.reader.values(rule, scope.node)[: None if many else 1]) for scope in scopes]
            yield with_changes(candidate, rule=rule, outputs=outputs)


def _digits(text: str) -> list[str]:
    return re.findall(r"\d+", text)
