"""The fields of one record, assigned together: no two take the same place, whatever the order of their names."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from unrender.induction.fields.choice import Choice, Probabilities, best_by_outputs, contenders, judged_outputs
from unrender.induction.fields.rules import Candidate, leader_of
from unrender.induction.fields.search import normalise
from unrender.induction.fields.targets import Output
from unrender.induction.judge import as_rivals
from unrender.template.reading.fill import Path

Proposals: TypeAlias = list[list[Candidate]]
"""A field's weighed candidates, from each example that proposed any."""

_MentionKey: TypeAlias = tuple[int, Hashable]
"""The piece at which a mention begins, and what tells it from others there."""
_Starts: TypeAlias = tuple[int | None, ...]
"""The piece at which a rule's output begins on each scope."""

SHARED_PLACE = 0.002
"""What is left of a rule's weight where another field has won its place."""
_DIGITS = 9
"""Weights that agree to so many decimals are equal."""


def assign(fields: Mapping[Path, Proposals]) -> dict[Path, Choice]:
    share_out(fields)
    contending = {path: list(map(contenders, proposals)) for path, proposals in fields.items() if proposals}
    claims = Claims(contending)
    alone = {path: judged_outputs(proposals, partial(claims.features, path)) for path, proposals in contending.items()}
    return {
        path: Choice(proposals, claims.jointly(path, proposals[0], alone)) for path, proposals in contending.items()
    }


def share_out(fields: Mapping[Path, Proposals]) -> None:
    """Where fields have the same value in an example, let each have a mention of its own."""
    for group in _rivals(fields):
        if len(group) > 1:
            winners = _winners(group)
            for path, candidates in group.items():
                for candidate in candidates:
                    if winners.get(_place(candidate), path) != path:
                        candidate.weight *= SHARED_PLACE
                normalise(candidates)


def _rivals(fields: Mapping[Path, Proposals]) -> list[dict[Path, list[Candidate]]]:
    """The fields in groups whose rules read the same text of an example. A value may have several spellings there."""
    groups: list[dict[Path, list[Candidate]]] = []
    group_of: dict[tuple[int, Output], dict[Path, list[Candidate]]] = {}
    for path in sorted(fields):
        for candidates in fields[path]:
            texts = dict.fromkeys((each.example, each.outputs[each.example]) for each in candidates)
            group = next((group_of[text] for text in texts if text in group_of), {})
            if not group:
                groups.append(group)
            group[path] = candidates
            group_of |= dict.fromkeys(texts, group)
    return groups


def _place(candidate: Candidate) -> _MentionKey:
    """One text may hold a value twice. Then only the other pages show which of the two a rule reads."""
    if not candidate.form["whole"]:
        return candidate.start, tuple(candidate.outputs)
    is_shown = not (candidate.rule.attribute or candidate.rule.json)
    return candidate.start, None if is_shown else candidate.mention


def _winners(group: Mapping[Path, Sequence[Candidate]]) -> dict[_MentionKey, Path]:
    """The surest choice is made first. Fields that nothing tells apart stand in the order of their names."""
    weights: dict[Path, dict[_MentionKey, float]] = {path: defaultdict(float) for path in group}
    for path, candidates in group.items():
        for candidate in candidates:
            weights[path][_place(candidate)] += candidate.weight
    bids = [(weight, path, place) for path, places in weights.items() for place, weight in places.items()]
    won: dict[Path, _MentionKey] = {}
    taken = set()
    for _, path, place in sorted(bids, key=lambda bid: -bid[0]):
        if path not in won and place not in taken:
            won[path] = place
            taken.add(place)
    alike = defaultdict(list)
    for path in sorted(won):
        alike[tuple(round(weight, _DIGITS) for weight in weights[path].values())].append(path)
    winners: dict[_MentionKey, Path] = {}
    for paths in alike.values():
        places = sorted((won[path] for path in paths), key=lambda place: place[0])
        winners.update(zip(places, paths, strict=True))
    return winners


class Claims:
    """The pieces and the list items that each field's best rule reads."""

    def __init__(self, fields: Mapping[Path, Proposals]) -> None:
        self._leaders = {path: leader_of(proposals[0]) for path, proposals in fields.items() if proposals}
        # Very many fields may be cut from one text. Those that start alike on every scope are looked at as one.
        self._starting_alike: dict[_Starts, list[Path]] = defaultdict(list)
        self._listing: dict[tuple[int, str], list[Candidate]] = defaultdict(list)
        for path, leader in self._leaders.items():
            self._starting_alike[tuple(leader.outcome.starts)].append(path)
            if leader.form["many"]:
                for number, items in enumerate(leader.outputs):
                    for item in set(items):
                        self._listing[number, item].append(leader)
        self._at_piece: dict[tuple[int, int | None], list[_Starts]] = defaultdict(list)
        for starts in self._starting_alike:
            for number, start in enumerate(starts):
                if start is not None:
                    self._at_piece[number, start].append(starts)

    def _claimants(self, path: Path, candidate: Candidate, number: int) -> Iterator[Path]:
        """Other fields that read a rule's piece of a scope. Those that share one in the example may do so anywhere."""
        example, ours = candidate.example, candidate.outcome.starts
        for theirs in self._at_piece.get((number, ours[number]), ()):
            if theirs[example] != ours[example]:
                yield from (other for other in self._starting_alike[theirs] if other != path)

    def _is_listed(self, path: Path, candidate: Candidate, number: int) -> bool:
        """Whether a rule's value on a scope is an item of a list field, although the example's value is none."""
        taught = set(self._leaders[path].outputs[candidate.example][:1])
        lists = self._listing.get((number, candidate.outputs[number][0]), ())
        return any(taught.isdisjoint(each.outputs[candidate.example]) for each in lists)

    def features(self, path: Path, candidate: Candidate, number: int) -> dict[str, float]:
        return {
            "claimed": any(self._claimants(path, candidate, number)),
            "listed": not candidate.form["many"] and self._is_listed(path, candidate, number),
        }

    def jointly(self, path: Path, candidates: Sequence[Candidate], alone: dict[Path, Probabilities]) -> Probabilities:
        """A field's probabilities, given that no text is the value of two fields. `alone` has them without that."""
        joint = [dict(scope) for scope in alone[path]]
        for candidate in best_by_outputs(candidates).values():
            for number, output in enumerate(candidate.outputs):
                if output and number not in candidate.outcome.taught:
                    claimants = self._claimants(path, candidate, number)
                    rivals = [other for other in claimants if self._leaders[other].outputs[number] == output]
                    if rivals:
                        surest = max(alone[other][number][output] for other in rivals)
                        joint[number][output] = as_rivals([alone[path][number][output], surest])[0]
        return joint
