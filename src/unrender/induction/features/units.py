"""Features of a unit beside the taught ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice
from math import log, log1p
from statistics import fmean
from typing import NamedTuple, TypeVar

from unrender.induction.fields.narrowing import traits
from unrender.induction.fields.settings import Setting, setting_at
from unrender.induction.locating.examples import Example, texts_in
from unrender.induction.locating.scopes import Sample, Scope
from unrender.induction.records.segmentations import Segmentation, UnitScope
from unrender.induction.words import suggestions_of, words_in
from unrender.layout import UNKNOWN
from unrender.page.text import label_key
from unrender.page.view import Box
from unrender.template.recovery.likeness import likeness

T = TypeVar("T")

PARTINGS = ("", "runs", "lines", "paragraphs", "columns")
"""As features they are their numbers here."""

_BOXES = 150
_PIECES = 24
_FIELDS = 10
_SAMPLES = 4
_LEVELS = 4
_SKIPPED = 10
_ADVERTISING = frozenset({"ad", "ads", "advert", "advertisement", "sponsored", "sponsor", "banner", "adsbygoogle"})
_ADVERTISING_TEXTS = frozenset({"ad", "advertisement", "sponsored", "pr", "[pr]", "【pr】", "広告", "スポンサー"})

_likeness = lru_cache(maxsize=4096)(likeness)  # the units of a list share many texts


class _Build:
    """How a unit is made."""

    def __init__(self, unit: UnitScope) -> None:
        self.view = view = unit.view
        self.paths = [""]
        """For each box, its tags from the unit down."""
        for box in view.boxes[1:_BOXES]:
            self.paths.append(f"{self.paths[box.parent.index if box.parent else 0]}/{box.tag}")
        boxes = view.boxes[:_BOXES]
        self.path_uses = Counter(self.paths)
        self.nestings = {(box.parent.tag if box.parent.parent else "", box.tag) for box in boxes if box.parent}
        self.classes = {name for box in boxes for name in box.classes.split()}
        self.first_at: dict[object, Box] = {}
        """The first box at each path, and with each tag and classes."""
        for box in reversed(boxes):
            self.first_at[self.paths[box.index]] = self.first_at[box.tag, box.classes] = box
        self.size = sum(len(piece.text) for piece in view.pieces)

    @cached_property
    def traits(self) -> set[str]:
        return traits(self.view.root)


class _Slot(NamedTuple):
    """Where a field stands in the taught units."""

    paths: set[str]
    names: set[tuple[str, str]]
    samples: list[str]
    """The texts of the pieces in which it stands."""


class UnitModel:
    """What the taught units of one segmentation are like."""

    def __init__(
        self,
        sample: Sample,
        segmentation: Segmentation,
        records: Sequence[Example],
        kin: list[UnitScope],
        claimed: set[Box],
    ) -> None:
        """`kin` are the example's units at the taught ones' path, and `claimed` the boxes of other fields."""
        self.sample = sample
        self.segmentation = segmentation
        self.taught = taught = segmentation.taught
        self.example = taught[0].outer
        self.claimed = claimed
        self.builds = list(map(_Build, taught))
        self.names = {label_key(name) for record in records for name in record}
        self.slots = self._slots(records)
        self._samples = [tuple(slot.samples) for slot in self.slots if slot.samples]
        self._classes_on = cache(self._share_of_classes)
        self._settings: dict[Box, Setting] = {}
        self.containers = {self._container(unit) for unit in taught}
        self._tags_around = [[box.tag for box in container.lineage()] for container in self.containers]
        self._paths = {self._setting(unit).path for unit in taught}
        self.setting = self._setting(taught[0])
        self.usual = set().union(*(build.traits for build in self.builds))
        self.common = set.intersection(*(build.traits for build in self.builds))
        self.classes = set().union(*(build.classes for build in self.builds))
        self.texts = {piece.text for unit in taught for piece in unit.view.pieces}
        self.fixed = fmean(map(self._fixed, taught))
        own = [unit for unit in kin if self._container(unit) in self.containers]
        places = [own.index(unit) for unit in taught if unit in own] or [0]
        self.leading = own[: places[0]]
        self.between = [unit for unit in own[places[0] : places[-1]] if unit not in taught]
        skipped = [_Build(unit) for unit in (*self.leading[-_SKIPPED:], *self.between[:_SKIPPED])]
        self.skipped_texts = {tuple(piece.text for piece in build.view.pieces[:_PIECES]) for build in skipped}
        self.skipped_traits = [build.traits - self.usual for build in skipped]
        self.skipped_gaps = [self.common - build.traits for build in skipped]

    def _slots(self, records: Sequence[Example]) -> list[_Slot]:
        slots: dict[str, _Slot] = defaultdict(lambda: _Slot(set(), set(), []))
        for unit, build, record in zip(self.taught, self.builds, records, strict=False):
            for name in sorted(record)[:_FIELDS]:
                mentions = [each for text in texts_in(record[name])[:1] for each in unit.mentions(text)]
                inside = [each for each in mentions if not each.outside and each.box.index < _BOXES]
                if mention := min(inside, key=lambda each: not (each.whole and each.shown), default=None):
                    slots[name].paths.add(build.paths[mention.box.index])
                    slots[name].names.add((mention.box.tag, mention.box.classes))
                    if mention.shown and len(slots[name].samples) < _SAMPLES:
                        slots[name].samples.append(unit.view.pieces[mention.start].text)
        return list(slots.values())

    def _container(self, unit: UnitScope) -> Box:
        holder = unit.outer.box_around(unit.holder) or unit.outer.view.root
        return holder if self.segmentation.part else holder.parent or holder

    def _setting(self, unit: UnitScope) -> Setting:
        if (box := self._container(unit)) not in self._settings:
            whole = box.outermost()
            start = whole.parent.start if box.tag == "tbody" and whole.parent else whole.start
            self._settings[box] = setting_at(self.sample, unit.outer, box, start, start, "")
        return self._settings[box]

    def _share_of_classes(self, page: Scope) -> float:
        names = set(" ".join({box.classes for box in page.view.boxes}).split())
        return len(self.classes & names) / len(self.classes) if self.classes else UNKNOWN

    def _fixed(self, unit: UnitScope) -> float:
        return fmean([self.sample.pages.showing(piece.text) for piece in unit.view.pieces[:_PIECES]] or [0])

    def features(self, unit: UnitScope, place: int, count: int) -> dict[str, float]:
        """`place` is the unit's number among the `count` that stand in the same element."""
        build, root = _Build(unit), unit.view.root
        texts = [piece.text for piece in unit.view.pieces[:_PIECES]]
        strange, lacking = build.traits - self.usual, self.common - build.traits
        strange_words = {word for name in build.classes - self.classes for word in words_in(name)}
        fixed = self._fixed(unit)
        size = min((log((1 + build.size) / (1 + each.size)) for each in self.builds), key=abs)
        return {
            "taught": len(self.taught),
            "siblings": len(self.sample.scopes) - 1,
            "part": PARTINGS.index(self.segmentation.part),
            "same_build": max(_overlap(build.nestings, each.nestings) for each in self.builds),  # tag within tag
            "same_classes": max(_overlap(build.classes, each.classes) for each in self.builds),
            "same_tag": any(root.tag == each.view.root.tag for each in self.builds),
            "strange_traits": len(strange),  # that no taught unit has
            "strange_class": any(trait.startswith(".") for trait in strange),
            "lacking_traits": len(lacking) / (len(self.common) + 1),  # that all taught units have
            "lacking_class": any(trait.startswith(".") for trait in lacking),
            "like_skipped": any(each and each <= strange for each in self.skipped_traits),  # in what sets those apart
            "lacks_like_skipped": any(each and each <= lacking for each in self.skipped_gaps),
            "advertising": not strange_words.isdisjoint(_ADVERTISING),  # by its classes
            "says_advertising": any(text.lower() in _ADVERTISING_TEXTS and text not in self.texts for text in texts),
            "header_cells": ":has(> th)" in strange,
            "spans_columns": ":has(> [colspan])" in strange,
            "more_children": min((len(root.children) - len(each.view.root.children) for each in self.builds), key=abs),
            "larger": size,  # than the nearest taught unit, in characters
            "has_text": bool(texts),
            "fixed": fixed,  # the share of the other pages that have its texts
            "more_fixed": fixed - self.fixed,  # than the taught ones
            "all_fixed": min(map(self.sample.pages.showing, texts), default=0),
            "names_fields": any(label_key(text) in self.names for text in texts if text not in self.texts),
            "reads_like_skipped": tuple(texts) in self.skipped_texts,
            "page_has_classes": self._classes_on(unit.outer),  # a page of another build has none of the taught units'
            "is_taught": unit in self.taught,
            "before_taught": unit in self.leading,  # in the example's list
            "between_taught": unit in self.between,
            "in_leading_place": place < len(self.leading),  # where the example's list has no record yet
            "is_first": place == 0,
            "is_last": place == count - 1,
            "neighbours": log1p(count),
            **self._slot_features(build, texts),
            **self._place_features(unit),
        }

    def _slot_features(self, build: _Build, texts: list[str]) -> dict[str, float]:
        at_path = [any(path in build.first_at for path in slot.paths) for slot in self.slots]
        by_name = [any(name in build.first_at for name in slot.names) for slot in self.slots]
        alike = [max([_likeness(t, samples) for t in texts] or [0]) for samples in self._samples]
        uses = [
            build.path_uses[path] / max(each.path_uses[path] for each in self.builds)
            for slot in self.slots
            for path in slot.paths
        ]
        return {
            "slots": len(self.slots),  # fields that stand in the taught units
            "slots_at_path": fmean(at_path or [0]),  # the share of them whose path of tags it has
            "slots_by_name": fmean(by_name or [0]),  # and whose tag and classes
            "slot_likeness": fmean(alike or [UNKNOWN]),  # of each field's texts and the likest of its own
            "least_slot_likeness": min(alike, default=UNKNOWN),
            "slots_repeated": min(uses, default=0),  # over 1 where it holds several records
        }

    def _place_features(self, unit: UnitScope) -> dict[str, float]:
        container, ours, theirs = self._container(unit), self.setting, self._setting(unit)
        page, example = self.sample.aligned[unit.outer], self.sample.aligned[self.example]
        around, is_at_path = list(container.lineage()), theirs.path in self._paths
        suggested = set().union(*(suggestions_of(box.classes) for box in islice(around, _LEVELS)))
        return {
            "on_example": unit.outer is self.example,
            "in_taught_list": container in self.containers,
            "same_path": is_at_path,  # of the element around it
            "same_tags": [box.tag for box in around] in self._tags_around,  # from there up
            "same_container": theirs.markup[0] == ours.markup[0],
            "same_markup": theirs.markup == ours.markup,
            "other_path": not is_at_path and theirs.path in example.path_uses,  # there it is another list
            "has_path": ours.path in page.path_uses,  # the page has a place like the taught list's
            "path_uses": example.path_uses[ours.path],  # how many such places the example has
            "same_heading": theirs.lead == ours.lead,  # the text before its list
            "heading_fixed": self.sample.holding(ours.lead),
            "has_heading": ours.lead in unit.outer.text,
            "other_heading": theirs.lead != ours.lead and self.example.has_piece(theirs.lead),
            "list_claimed": container in self.claimed and container not in self.containers,  # by another field
            "twin_claimed": any(example.paths[box.index] == ours.path for box in self.claimed - self.containers),
            "list_before_taught": unit.outer is self.example and theirs.start < ours.start,
            "list_share": page.own_share(container.start, container.end),  # of the page's own text
            "in_frame": any(box.tag in ("nav", "aside", "footer", "header") for box in around),
            "among_others": not suggested.isdisjoint({"others", "navigation", "side", "overlay"}),
            "hidden": (unit.outer.box_around(unit.holder) or container).hidden,
        }


def _overlap(one: set[T], other: set[T]) -> float:
    return len(one & other) / len(one | other) if one or other else 1


@dataclass(slots=True, eq=False)
class UnitCandidate:
    unit: UnitScope
    features: dict[str, float]
    probability: float | None = None
    """That it is a record, once it has been judged."""
