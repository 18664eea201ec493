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
from sys import intern
from typing import TypeAlias

from unrender.heap import uncollected
from unrender.page.text import BREAKING, UNSEEN
from unrender.page.view import Box, View

_NUMBER = re.compile(r"\d+")
_ONE_BODY_ID = 0.3
"""What is left of the likeness of two pages if only one has an id on its body."""
_FIXED_TEXTS, _FIXED_SHARE = 8, 0.1
"""Siblings are expected to have so many texts in common, or this share of their texts if that is fewer."""
_LEAST_WORDING = 1 / 3
"""To have no texts in common leaves this much of the weight for the wording."""
_ODD = 0.1
"""A slot that no greater share of a series has is not of the series."""
_USUAL = 0.75
"""A slot that such a share of a series has is not optional."""
_MANY = 8
"""More texts than this add nothing to a slot's weight."""

_TextSlot: TypeAlias = tuple[str, str, str, bool]
"""The nearest id above a text, the nearest class, the last two line-breaking tags, and whether it is a link."""
_TextsBySlot: TypeAlias = dict[_TextSlot, tuple[int, ...]]
"""The hashes of the distinct texts in each slot. A tuple takes a fraction of the room of a set."""


class PageStructure:
    """A page's visible tree with like siblings folded into one step, and the hashes of the texts at each step."""

    def __init__(self, view: View) -> None:
        steps: dict[tuple[int, str, str | None, str], int] = {}
        body = next((box for box in view.root.children if box.tag == "body"), None)
        step_of: dict[Box | None, int] = {body: 0}
        for box in view.boxes[1:]:
            if (above := step_of.get(box.parent)) is not None and box.tag not in UNSEEN:
                step_of[box] = steps.setdefault((above, box.tag, box.element.attr("id"), box.classes), len(steps) + 1)
        texts: defaultdict[int, set[int]] = defaultdict(set)
        for piece in view.pieces:
            if (step := step_of.get(piece.box)) is not None:
                texts[step].add(hash(piece.text))
        self.texts = {step: tuple(hashes) for step, hashes in texts.items()}
        self.steps = tuple(
            (above, intern(tag), "#" + _NUMBER.sub("", id_) if id_ else "", tuple(classes.split()))
            for above, tag, id_, classes in steps
        )
        """Each step's parent by its number, and its tag, id and classes. The body is step 0, and not among them."""
        self.names = tuple({name for _, _, id_, classes in self.steps for name in (id_, *classes)} - {"", "#"})
        self.has_body_id = body is not None and "id" in body.element.attrs


@dataclass(slots=True, eq=False)
class Outline:
    slots: _TextsBySlot
    texts: set[int]
    markup: frozenset[object]
    """The page's paths of tags, and its ids and classes."""
    has_body_id: bool
    """Its value may vary within a template, but a template writes one always or never."""


@uncollected()
def outlines(structures: Sequence[PageStructure]) -> list[Outline]:
    """An id or class counts only if two of the pages have it: one that is generated or names the record does not."""
    counts = Counter(name for structure in structures for name in structure.names)
    stable = {name: count for name, count in counts.items() if count > 1}
    # Pages of one template often have the same steps, and then share their slots and markup.
    known: dict[object, tuple[list[_TextSlot], frozenset[object]]] = {}
    found = []
    for structure in structures:
        if (key := (structure.steps, structure.has_body_id)) not in known:
            known[key] = _slots_and_markup(structure, stable)
        slot_of_step, markup = known[key]
        texts: dict[_TextSlot, set[int]] = {}
        for step, hashes in structure.texts.items():
            texts.setdefault(slot_of_step[step], set()).update(hashes)
        slots = {slot: tuple(hashes) for slot, hashes in texts.items()}
        found.append(Outline(slots, set().union(*texts.values()), markup, structure.has_body_id))
    return found


def _slots_and_markup(structure: PageStructure, stable: dict[str, int]) -> tuple[list[_TextSlot], frozenset[object]]:
    """The slot of each step. `stable` has the ids and classes that count, each with its number of pages."""
    slots: list[_TextSlot] = [("", "", "", False)]
    paths = [int(structure.has_body_id)]
    for above, tag, id_, classes in structure.steps:
        region, kind, tags, linked = slots[above]
        if classes and (known := [(stable[name], name) for name in classes if name in stable]):
            kind, tags = max(known)[1], ""  # the commonest: the others tell a state, such as "sold-out"
        if tag in BREAKING:
            tags = f"{tags.rpartition('/')[2]}/{tag}"
        slots.append((id_ if id_ in stable else region, kind, tags, linked or tag == "a"))
        paths.append(hash((paths[above], tag)))
    return slots, frozenset([*paths, *(stable.keys() & structure.names)])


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

    def usual(self, member: Outline) -> _TextsBySlot:
        """The slots of a member that are the template's own, and not an optional part."""
        least = _USUAL * self.size
        return {slot: texts for slot, texts in member.slots.items() if self.holders[slot] >= least}


def covered(slots: _TextsBySlot, places: Container[_TextSlot], known: set[int]) -> float:
    """The share of `slots` that is among `places`, each weighted by its texts that are not `known`."""
    found = total = 0.0
    for slot, texts in slots.items():
        if slot in places:
            if not known.issuperset(texts):
                weight = log1p(min(len(texts) - len(known.intersection(texts)), _MANY))
                found += weight
                total += weight
        else:
            weight = log1p(min(len(texts), _MANY))
            found += weight * len(known.intersection(texts)) / len(texts)  # the same labels in another layout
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
    in_common = (len(one.texts & other.texts) + 1) / (expected + 1)
    wording = min(max(in_common, _LEAST_WORDING), 1)
    return sqrt(forth * back * markup * wording) * (1 if one.has_body_id == other.has_body_id else _ONE_BODY_ID)
