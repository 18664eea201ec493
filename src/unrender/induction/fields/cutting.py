"""Choosing, of all the cuts that leave a value of one text, the few that are worth trying on the sample."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import eq
from typing import NamedTuple

from unrender.induction.fields.cuts import list_cuts, value_cuts, vocabulary
from unrender.induction.fields.targets import Output
from unrender.induction.locating.spelling import fold_again
from unrender.sampling import spread
from unrender.template.model import Cut, Rule
from unrender.template.reading.reader import take
from unrender.template.recovery.likeness import likeness

_PROPOSED_FOR_ONE = 8
"""So many cuts are looked at for each that is wanted."""
_OTHER_TEXTS = 12
_FEW_TEXTS = 2
_KINDS = 5
_ITEMS_COMPARED = 3


class RankedCut(NamedTuple):
    cut: Cut | None
    rank: int
    """Its place among the cuts of its text as they were proposed, the plainest first."""


class CutSearch:
    """For one text of an example."""

    def __init__(self, text: str, spellings: Sequence[str], *, many: bool) -> None:
        """`spellings` has the value, or a list's items, folded."""
        self.text = text
        self.spellings = spellings
        self.many = many
        self.is_whole = fold_again(text) == spellings[0]

    def likeliest(self, column: Sequence[str], values: Sequence[str], count: int) -> list[RankedCut]:
        """Cuts that do differently on the other pages, the best first, and then other kinds that do as the best does.

        `column` has the text in this one's place on each scope, and `values` what the example teaches.
        """
        others = spread([text for text in dict.fromkeys(column) if text], _OTHER_TEXTS)

        def outputs(cut: Cut | None) -> tuple[Output, ...]:
            reading = Rule(cut=cut)
            return tuple(tuple(take(reading, [text])) for text in (self.text, *others))

        def alike(given: tuple[Output, ...]) -> float:
            samples = values[:_ITEMS_COMPARED]
            return sum(min(likeness(item, samples) for item in output[:_ITEMS_COMPARED]) for output in given if output)

        classes: dict[tuple[Output, ...], dict[object, RankedCut]] = defaultdict(dict)
        proposed = dict.fromkeys(islice(self._proposed(others), _PROPOSED_FOR_ONE * count))
        for rank, cut in enumerate(filter(self._leaves_value, proposed)):
            classes[outputs(cut)].setdefault(_kind(cut), RankedCut(cut, rank))
        if not self.many and (closed := vocabulary(values[0], column)) and self._leaves_value(closed):
            # It knows no new word, so any other cut that does the same is better.
            classes.setdefault(outputs(closed), {_kind(closed): RankedCut(closed, 0)})
        ranked = [list(classes[given].values()) for given in sorted(classes, key=alike, reverse=True)]
        needs_no_cut = self.is_whole and (not self.many or len(others) > _FEW_TEXTS)
        other_kinds = ranked[0][1:_KINDS] if ranked and not needs_no_cut else []
        return [*(kinds[0] for kinds in ranked[:count]), *other_kinds[: count // 2]]

    def _proposed(self, others: list[str]) -> Iterator[Cut | None]:
        first, *later = self.spellings
        cuts = value_cuts(self.text, first, others)
        if not self.many:
            return cuts
        splits = list_cuts(self.text, self.spellings)
        if later and self.is_whole:  # items in elements of their own may hold any mark
            splits = (cut for cut in splits if cut.split == "\n")
        has_second = bool(later) and later[0] in fold_again(self.text).partition(first)[2]
        return chain(splits, cuts) if has_second else chain(islice(cuts, 1), splits, cuts)

    def _leaves_value(self, cut: Cut | None) -> bool:
        """Or, of a list, its first items."""
        items = take(Rule(cut=cut), [self.text])[:_ITEMS_COMPARED]
        return bool(items) and all(map(eq, map(fold_again, items), self.spellings))


def _kind(cut: Cut | None) -> tuple[bool, ...]:
    """Cuts of one kind that do alike on the sample are not told apart."""
    if cut is None:
        return ()
    keys = cut.starts, cut.after, cut.before, cut.shape, cut.split, cut.line is not None, cut.through is not None
    return *map(bool, keys), len(cut.after) > 1
