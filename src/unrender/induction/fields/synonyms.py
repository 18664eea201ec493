"""A label that some pages spell or word otherwise: "Hardcover" and "Paperback", 呼び出し手順 and 呼出し手順."""

from collections import defaultdict
from collections.abc import Sequence
from math import comb
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import Indel

from unrender.induction.locating.scopes import Scope
from unrender.page.names import is_name
from unrender.page.text import collapse, label_key
from unrender.template.model import Rule, Step
from unrender.template.reading.extents import inline_labels, opening_of

_SYNONYMS = 5
_LABELS_READ = 300


class Synonym(NamedTuple):
    rule: Rule
    spelling: float
    """From 0 to 1, how nearly it is spelled like the rule's own label."""
    chance: float
    """How likely the two would never meet on a page if they had nothing to do with each other."""
    in_its_place: bool
    """It has stood between the same two labels."""
    same_marks: bool
    """It has the same digits and lone letters, as "Line 1" and "Line 2", or "Plan A" and "Plan B", do not."""


def synonyms(rule: Rule, scopes: Sequence[Scope]) -> list[Synonym]:
    """The rule under each other label that never stands on one page with its own."""
    first, *rest = rule.find or (Step(),)
    if not (own := label_key(first.wording)):
        return []
    having: dict[str, set[int]] = defaultdict(set)
    neighbours: dict[str, set[tuple[str, str]]] = defaultdict(set)
    spelled: dict[str, str] = {}
    for number, scope in enumerate(scopes):
        texts = labels_beside(first, scope)
        keys = ["", *map(label_key, texts), ""]
        for text, before, key, after in zip(texts, keys, keys[1:], keys[2:], strict=False):
            having[key].add(number)
            neighbours[key].add((before, after))
            spelled.setdefault(key, text)
    if own not in having:  # it stands past the labels that were read
        return []
    ours, found = having[own], []
    kind = "label" if first.label else "opening" if first.opening else "name"
    for key, theirs in having.items():
        if key != own and ours.isdisjoint(theirs) and is_name(spelled[key]):
            found.append(
                Synonym(
                    replace(rule, find=(replace(first, **{kind: spelled[key]}), *rest)),
                    Indel.normalized_similarity(own, key),
                    comb(len(scopes) - len(ours), len(theirs)) / comb(len(scopes), len(theirs)),
                    not neighbours[own].isdisjoint(neighbours[key]),
                    _marks(first.wording) == _marks(spelled[key]),
                )
            )
    return sorted(found, key=lambda each: each.chance - each.spelling - each.in_its_place)[:_SYNONYMS]


def labels_beside(step: Step, scope: Scope) -> list[str]:
    """All the labels among which a step seeks its own."""
    elements = scope.find((Step(step.css),))[:_LABELS_READ]
    if step.name:
        labels = (label.name for element in elements for label in inline_labels(element))
        return [name.text for name in labels if name and name.mark != "none"]
    return [collapse(element.text if step.label else opening_of(element)) for element in elements]


def _marks(label: str) -> list[str]:
    lone_letters = [character for character in label[1:] if character.isascii() and character.isupper()]
    return [*filter(str.isdigit, label), *lone_letters[-1:]]
