"""Learning one field that is a text or a list of texts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from unrender.learning.locate import Spot
from unrender.learning.locators import Locators
from unrender.learning.propose import Proposer
from unrender.learning.rank import Choice, Ranking
from unrender.learning.wanted import Output, Wanted
from unrender.template.model import Rule, Value

_BACKUPS = 3


@dataclass
class Learned:
    value: Value
    outputs: list[Output]
    choice: Choice | None = None


def learn_value(
    name: str,
    taught: Sequence[Wanted | None],
    locators: Locators,
    company: Sequence[Sequence[int]],
    taken: list[Spot],
    *,
    many: bool,
) -> Learned:
    """`taught` and `company` have an entry for each scope. The chosen spot is added to `taken`."""
    shown = [(number, wanted) for number, wanted in enumerate(taught) if wanted and wanted.texts]
    ranking = Ranking(locators.series, taught, many=many) if shown else None
    choice = None
    for number, wanted in shown:
        # Further examples propose only what the first ones leave unexplained.
        if ranking and (choice is None or wanted.misses(choice.outputs[number]) is None):
            ranking.limit = math.inf
            proposer = Proposer(locators, ranking, wanted, name)
            for spot, doubt in wanted.likely_spots(name, company[number], taken):
                proposer.propose(spot, doubt)
            choice = ranking.choose() if ranking.scores else None
    if choice is None:
        if many and shown and len(shown[0][1].texts) > 1:
            return _gathered(name, shown[0], len(taught), locators, company, taken)
        return Learned(Value(many=many), [()] * len(taught))
    taken.append(choice.rules[0].spot)
    value = Value(
        tuple(map(choice.rule, choice.rules)),
        many=many,
        distinct=choice.rules[0].distinct,
        captions=many and any(wanted.captions for _, wanted in shown),
        backups=_backups(choice),
    )
    return Learned(value, choice.outputs, choice)


def _gathered(
    name: str,
    example: tuple[int, Wanted],
    scopes: int,
    locators: Locators,
    company: Sequence[Sequence[int]],
    taken: list[Spot],
) -> Learned:
    """A list whose items have no markup in common: each is a field of its own."""
    number, wanted = example
    parts = []
    for text in wanted.texts:
        taught = [Wanted(wanted.scope, [text]) if other == number else None for other in range(scopes)]
        parts.append(learn_value(name, taught, locators, company, taken, many=False))
    rules = tuple(rule for part in parts for rule in part.value.rules[:1])
    outputs = [sum(outputs, ()) for outputs in zip(*(part.outputs for part in parts), strict=True)]
    return Learned(Value(rules, many=True, gather=True), outputs)


def _backups(choice: Choice) -> tuple[Rule, ...]:
    """Portable rules that never contradict the chosen ones, and find nearly all that those do."""
    wanted = sum(map(bool, choice.outputs))
    kept: dict[object, Rule] = {}
    for candidate in choice.scores:
        if candidate.way.portable:
            agreed = [new == old for new, old in zip(candidate.outputs, choice.outputs, strict=True) if new]
            if all(agreed) and len(agreed) >= 0.7 * wanted:
                kept.setdefault((id(candidate.spot), candidate.way.kind), candidate.rule)
    return tuple(kept.values())[:_BACKUPS]
