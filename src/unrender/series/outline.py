"""A page reduced to its slots, the kinds of place in which it holds text, and how alike two pages are by them.

All pages of a site share its menus and footer, so what they have in common says little. What tells is where their
texts differ: two pages of one template differ in the same slots.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import chain
from math import log1p, sqrt

from unrender.page.text import BREAKING, UNSEEN
from unrender.page.view import Box, View

_NUMBER = re.compile(r"\d+")
_OTHER_FRAME = 0.3
"""What is left of the likeness of two pages if only one has an id on its body."""
_FIXED_TEXTS, _FIXED_SHARE = 8, 0.1
"""Siblings are expected to have so many texts in common, or this share of their texts if that is fewer."""
_LEAST_WORDING = 1 / 3
_ODD = 0.1
"""A slot that no greater share of a series has is not of the series."""
_USUAL = 0.75
"""A slot that such a share of a series has is not optional."""
_MANY = 8
"""More texts than this add nothing to a slot's weight."""

_Slot = tuple[str, str, str, bool]
"""The nearest id above a text, the nearest class, the last two line-breaking tags, and whether it is a link."""
_Slots = dict[_Slot, set[int]]


class PageStructure:
    """A page's visible tree with like siblings folded into one step, and the hashes of the texts at each step."""

    def __init__(self, view: View) -> None:
        steps: dict[tuple[int, str, str | None, str], int] = {}
        body = next((box for box in view.root.children if box.tag == "body"), None)
        step_of: dict[Box | None, int] = {body: 0}
        for box in view.boxes[1:]:
            if (above := step_of.get(box.parent)) is not None and box.tag not in UNSEEN:
                step_of[box] = steps.setdefault((above, box.tag, box.element.attr("id"), box.classes), len(steps) + 1)
        self.texts: defaultdict[int, set[int]] = defaultdict(set)
        for piece in view.pieces:
            if (step := step_of.get(piece.box)) is not None:
                self.texts[step].add(hash(piece.text))
        self.steps = [
            (above, tag, "#" + _NUMBER.sub("", name) if name else "", classes.split() if classes else ())
            for above, tag, name, classes in steps
        ]
        self.names = {name for _, _, id_, classes in self.steps for name in (id_, *classes)} - {"", "#"}
        self.framed = body is not None and "id" in body.element.attrs


@dataclass(slots=True, eq=False)
class Outline:
    slots: _Slots
    texts: set[int]
    markup: set[object]
    """The page's paths of tags, and its ids and classes."""
    framed: bool
    """Whether <body> has an id. Its value may vary within a template, but a template writes one always or never."""


def outlines(structures: Sequence[PageStructure]) -> list[Outline]:
    """An id or class counts only if two of the pages have it: one that is generated or names the record does not."""
    counts = Counter(name for structure in structures for name in structure.names)
    stable = {name: count for name, count in counts.items() if count > 1}
    return [_outline(structure, stable) for structure in structures]


def _outline(structure: PageStructure, stable: dict[str, int]) -> Outline:
    places: list[_Slot] = [("", "", "", False)]
    paths = [int(structure.framed)]
    for above, tag, id_, classes in structure.steps:
        region, kind, tags, linked = places[above]
        if classes and (known := [(stable[name], name) for name in classes if name in stable]):
            kind, tags = max(known)[1], ""  # the commonest: the others tell a state, such as "sold-out"
        if tag in BREAKING:
            tags = f"{tags.rpartition('/')[2]}/{tag}"
        places.append((id_ if id_ in stable else region, kind, tags, linked or tag == "a"))
        paths.append(hash((paths[above], tag)))
    slots: _Slots = {}
    for step, texts in structure.texts.items():
        slots.setdefault(places[step], set()).update(texts)
    markup: set[object] = {*paths, *(stable.keys() & structure.names)}
    return Outline(slots, set().union(*slots.values()), markup, structure.framed)


class Series:
    """Pages of one template, and how many of them have each slot."""

    def __init__(self, members: Sequence[Outline]) -> None:
        self.size = len(members)
        self.holders: Counter[object] = Counter(chain.from_iterable(member.slots for member in members))

    def __contains__(self, slot: object) -> bool:
        """Whether the series has a slot on more than the odd page."""
        return self.holders.get(slot, 0) > _ODD * self.size

    def absorb(self, other: "Series") -> None:
        self.size += other.size
        self.holders.update(other.holders)

    def usual(self, member: Outline) -> _Slots:
        """The slots of a member that are the template's own, and not an optional part."""
        least = _USUAL * self.size
        return {slot: texts for slot, texts in member.slots.items() if self.holders[slot] >= least}


def covered(slots: _Slots, places: Container[_Slot], known: set[int]) -> float:
    """The share of `slots` that is among `places`, each weighted by its texts that are not `known`."""
    found = total = 0.0
    for slot, texts in slots.items():
        if slot in places:
            if not texts <= known:
                weight = log1p(min(len(texts - known), _MANY))
                found += weight
                total += weight
        else:
            weight = log1p(min(len(texts), _MANY))
            found += weight * len(texts & known) / len(texts)  # the same labels in another layout
            total += weight
    return found / total if total else 1.0


def likeness(one: Outline, other: Outline, within: tuple[Series, Series] | None = None) -> float:
    """From 0 to 1. `within` names a series for each page: what is optional there is then no difference."""
    if within:
        forth = covered(within[0].usual(one), within[1], other.texts)
        back = covered(within[1].usual(other), within[0], one.texts)
    else:
        forth, back = covered(one.slots, other.slots, other.texts), covered(other.slots, one.slots, one.texts)
    markup = len(one.markup & other.markup) / sqrt(len(one.markup) * len(other.markup))
    # Plain tables look the same on any site, but siblings with much text also have some labels in common.
    expected = min(_FIXED_SHARE * len(one.texts), _FIXED_SHARE * len(other.texts), _FIXED_TEXTS)
    wording = min(max((len(one.texts & other.texts) + 1) / (expected + 1), _LEAST_WORDING), 1)
    return sqrt(forth * back * markup * wording) * (1 if one.framed == other.framed else _OTHER_FRAME)
