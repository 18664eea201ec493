"""The fields of one record, assigned together: no two take the same place, whatever the order of their names."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from unrender.induction.fields.choice import Choice, Probabilities, contenders, judged_outputs
from unrender.induction.fields.rules import Candidate, leader_of
from unrender.induction.fields.search import normalise
from unrender.induction.fields.targets import Output
from unrender.template.fill import Path

Proposals: TypeAlias = list[list[Candidate]]
"""A field's weighed candidates, from each example that proposed any."""

SHARED_PLACE = 0.002
"""What is left of a rule's weight where another field has won its place."""
_DIGITS = 9


def assign(fields: Mapping[Path, Proposals]) -> dict[Path, Choice]:
    share_out(fields)
    claims = Claims(fields)
    alone = {path: judged_outputs(found, partial(claims.features, path)) for path, found in fields.items() if found}
    return {path: Choice(fields[path], claims.jointly(path, fields[path][0], alone)) for path in alone}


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
    reading: dict[tuple[int, Output], dict[Path, list[Candidate]]] = {}
    for path in sorted(fields):
        for candidates in fields[path]:
            texts = dict.fromkeys((each.example, each.outputs[each.example]) for each in candidates)
            group = next((reading[text] for text in texts if text in reading), {})
            if not group:
                groups.append(group)
            group[path] = candidates
            reading |= dict.fromkeys(texts, group)
    return groups


def _place(candidate: Candidate) -> tuple[int, Hashable]:
    """One text may hold a value twice. Then only the other pages show which of the two a rule reads."""
    if not candidate.form["whole"]:
        return candidate.start, tuple(candidate.outputs)
    is_shown = not (candidate.rule.attribute or candidate.rule.json)
    return candidate.start, None if is_shown else candidate.mention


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
        self._leaders = {path: leader_of(proposals[0]) for path, proposals in fields.items() if proposals}
        for path, leader in self._leaders.items():
            for number, start in enumerate(leader.outcome.starts):
                if start is not None:
                    self._readers[number, start].append((path, leader))
        self._lists = [leader for leader in self._leaders.values() if leader.form["many"]]

    def _others(self, path: Path, candidate: Candidate, number: int) -> Iterator[tuple[Path, Candidate]]:
        """The fields that read a rule's piece of a scope. Those that share one in the example may do so anywhere."""
        example, starts = candidate.example, candidate.outcome.starts
        for other, leader in self._readers.get((number, starts[number]), ()):
            if other != path and leader.outcome.starts[example] != starts[example]:
                yield other, leader

    def features(self, path: Path, candidate: Candidate, number: int) -> dict[str, float]:
        example, outputs = candidate.example, candidate.outputs
        taught = self._leaders[path].outputs[example][:1]
        lists = (each.outputs for each in self._lists if set(taught).isdisjoint(each.outputs[example]))
        return {
            "claimed": any(self._others(path, candidate, number)),
            "listed": not candidate.form["many"] and any(outputs[number][0] in items[number] for items in lists),
        }

    def jointly(self, path: Path, candidates: Sequence[Candidate], alone: dict[Path, Probabilities]) -> Probabilities:
        """A field's probabilities, given that no text is the value of two fields. `alone` has them without that."""
        joint = [dict(scope) for scope in alone[path]]
        for candidate in {tuple(each.outputs): each for each in reversed(contenders(candidates))}.values():
            for number, output in enumerate(candidate.outputs):
                for other, leader in self._others(path, candidate, number) if output else ():
                    if leader.outputs[number] == output and number not in candidate.outcome.taught:
                        ours, theirs = alone[path][number][output], alone[other][number][output]
                        joint[number][output] = ours * (1 - theirs) / (1 - ours * theirs)
        return joint
