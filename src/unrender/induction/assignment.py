"""The fields of one record, assigned together: no two take the same place, whatever the order of their names."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from unrender.induction.choice import Choice, normalise
from unrender.induction.rules import Candidate
from unrender.template.fill import Path

Proposals: TypeAlias = list[list[Candidate]]
"""A field's weighed candidates, from each example that proposed any."""

SHARED_PLACE = 0.002
"""What is left of a rule's weight where another field has won its place."""
_DIGITS = 9


def assign(fields: Mapping[Path, Proposals]) -> dict[Path, Choice]:
    share_out(fields)
    claims = Claims(fields)
    return {path: Choice(found, partial(claims.is_claimed, path)) for path, found in fields.items() if found}


def share_out(fields: Mapping[Path, Proposals]) -> None:
    """Where fields have the same value in an example, let each have a mention of its own."""
    rivals: dict[object, dict[Path, list[Candidate]]] = defaultdict(dict)
    for path in sorted(fields):
        for candidates in fields[path]:
            first = candidates[0]
            rivals[first.example, first.outputs[first.example]][path] = candidates
    for group in rivals.values():
        if len(group) > 1:
            winners = _winners(group)
            for path, candidates in group.items():
                for candidate in candidates:
                    if winners.get(_place(candidate), path) != path:
                        candidate.weight *= SHARED_PLACE
                normalise(candidates)


def _place(candidate: Candidate) -> tuple[int, Hashable]:
    """One text may hold a value twice. Then only the other pages show which of the two a rule reads."""
    return candidate.start, candidate.mention if candidate.form["whole"] else tuple(candidate.outputs)


def _winners(group: Mapping[Path, Sequence[Candidate]]) -> dict[tuple[int, Hashable], Path]:
    """The surest choice is made first. Fields that nothing tells apart stand in the order of their names."""
    weights: dict[Path, dict[tuple[int, Hashable], float]] = {path: defaultdict(float) for path in group}
    for path, candidates in group.items():
        for candidate in candidates:
            weights[path][_place(candidate)] += candidate.weight
    bids = [(weight, path, place) for path, places in weights.items() for place, weight in places.items()]
    won: dict[Path, tuple[int, Hashable]] = {}
    for _, path, place in sorted(bids, key=lambda bid: -bid[0]):
        if path not in won and place not in won.values():
            won[path] = place
    alike = defaultdict(list)
    for path in sorted(won):
        alike[tuple(round(weight, _DIGITS) for weight in weights[path].values())].append(path)
    winners: dict[tuple[int, Hashable], Path] = {}
    for paths in alike.values():
        winners.update(zip(sorted((won[path] for path in paths), key=lambda place: place[0]), paths, strict=True))
    return winners


class Claims:
    """The pieces that each field's best rule reads."""

    def __init__(self, fields: Mapping[Path, Proposals]) -> None:
        self._readers: dict[tuple[int, int | None], list[tuple[Path, Candidate]]] = defaultdict(list)
        for path, proposals in fields.items():
            if proposals:
                leader = max(proposals[0], key=lambda candidate: candidate.weight)
                for number, start in enumerate(leader.outcome.starts):
                    if start is not None:
                        self._readers[number, start].append((path, leader))

    def is_claimed(self, path: Path, candidate: Candidate, number: int) -> bool:
        """Fields that share a piece in the example may share one anywhere."""
        starts = candidate.outcome.starts
        others = (leader for other, leader in self._readers.get((number, starts[number]), ()) if other != path)
        return any(leader.outcome.starts[candidate.example] != starts[candidate.example] for leader in others)
