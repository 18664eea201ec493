"""Millions of candidates are held at once. With their features in dicts they would take five times the room."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from unrender.induction.fields.rules import Candidate


class PackedFeatures(Mapping[str, float]):
    __slots__ = "_numbers", "_places"

    def __init__(self, features: Mapping[str, float]) -> None:
        self._places = _places_of(tuple(features))
        self._numbers = array("f", features.values())

    def __getitem__(self, name: str) -> float:
        return self._numbers[self._places[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._numbers)

    def values(self) -> "array[float]":
        return self._numbers


@cache
def _places_of(names: tuple[str, ...]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


def pack(candidates: Sequence[Candidate]) -> None:
    """Outcomes share the signs of their outputs, and so do the packed ones."""
    outcomes = {candidate.outcome for candidate in candidates}
    signs = {id(each): each for outcome in outcomes for each in outcome.signs if each}
    packed = {identity: PackedFeatures(each) for identity, each in signs.items()}
    for candidate in candidates:
        candidate.form = PackedFeatures(candidate.form)
    for outcome in outcomes:
        outcome.features = PackedFeatures(outcome.features)
        outcome.signs = [packed.get(id(each)) for each in outcome.signs]
