"""Which of the judged columns make the table: those that share no text, and are together the likeliest."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import accumulate

from unrender.induction.features.columns import Anatomy
from unrender.induction.untaught.characters import first_of
from unrender.induction.untaught.excerpts import Excerpt
from unrender.layout import AlignedPage

_COST = 0.05
"""What a column must be worth, in probability, so that a text is not parted for nothing."""
_LEAST = 0.02
"""A column must be likelier than this."""
_LEAST_IF_FIXED = 0.3
"""Likewise for one that has nothing but fixed text, such as a badge."""
_LEAST_IF_OVERLAPPING = 0.45
"""And for one that only joins or parts what others hold."""
_SLIGHTLY = 0.1
"""Columns overlap if they share more than this of the smaller."""
_LARGE_PART = 0.1
"""Text that is this share of all that varies gets a column, however unlikely."""
_MOST_COLUMNS = 32
"""Of one cell, or of records that have no headers."""


class ColumnChoice:
    """The characters of all the records are the bits of one number."""

    def __init__(
        self, held: Mapping[Excerpt, Mapping[AlignedPage, int]], records: Mapping[AlignedPage, Anatomy]
    ) -> None:
        sizes = [record.characters.offsets[-1] for record in records.values()]
        offsets = dict(zip(records, accumulate(sizes, initial=0), strict=False))
        ignorable = sum(record.ignorable << offsets[page] for page, record in records.items())
        self._held = held
        self._records = records
        self._ranked = sorted(held, key=lambda excerpt: -excerpt.probability)
        self._all = {each: sum(bits << offsets[page] for page, bits in held[each].items()) for each in held}
        self._varying = {each: bits & ~ignorable for each, bits in self._all.items()}
        self._sizes = {each: bits.bit_count() for each, bits in self._all.items()}
        self._overlap = cache(self._share_text)
        self._is_copy = cache(self._reads_the_same)
        self._varying_size = sum(sizes) - ignorable.bit_count()

    def best(self, is_usable: Callable[[Excerpt], bool]) -> list[Excerpt]:
        """`is_usable` is asked only of the columns that would be chosen."""
        plausible = [each for each in self._ranked if self._is_plausible(each)]
        chosen = self._apart(plausible, is_usable)
        # The likeliest column may stand in the way of several that are likelier together, as a whole does of its parts.
        for doubted in list(chosen):
            others = [each for each in plausible if self._varying[each] != self._varying[doubted]]
            if _worth(rival := self._apart(others, is_usable)) > _worth(chosen):
                plausible, chosen = others, rival
        for excerpt in self._ranked:
            if len(chosen) == _MOST_COLUMNS:
                break
            is_likely = excerpt.probability > _LEAST_IF_OVERLAPPING
            is_wanted = is_likely or self._new(excerpt, chosen) > _LARGE_PART * self._varying_size
            if is_wanted and not any(self._is_copy(excerpt, other) for other in chosen) and is_usable(excerpt):
                chosen.append(excerpt)
        return sorted(chosen, key=lambda excerpt: -excerpt.probability)

    def _is_plausible(self, excerpt: Excerpt) -> bool:
        varies = self._varying[excerpt] and len({texts[0] for texts in excerpt.texts.values()}) > 1
        return excerpt.probability > (_LEAST if varies else _LEAST_IF_FIXED)

    def _apart(self, excerpts: Sequence[Excerpt], is_usable: Callable[[Excerpt], bool]) -> list[Excerpt]:
        """Each that shares next to no text with an earlier one, and does not say the same."""
        chosen: list[Excerpt] = []
        for excerpt in excerpts:
            if len(chosen) == _MOST_COLUMNS:
                break
            is_free = not any(self._overlap(excerpt, other) or self._is_copy(excerpt, other) for other in chosen)
            if is_free and is_usable(excerpt):
                chosen.append(excerpt)
        return chosen

    def _share_text(self, one: Excerpt, other: Excerpt) -> bool:
        shared = (self._all[one] & self._all[other]).bit_count()
        return shared > _SLIGHTLY * min(self._sizes[one], self._sizes[other])

    def _new(self, excerpt: Excerpt, chosen: Sequence[Excerpt]) -> int:
        """How many of its varying characters no column holds."""
        bits = self._varying[excerpt]
        for other in chosen:
            bits &= ~self._all[other]
        return bits.bit_count()

    def _reads_the_same(self, excerpt: Excerpt, other: Excerpt) -> bool:
        """Whether, but for fixed words and signs, it reads what the other does in half of its records."""
        own, others = self._held[excerpt], self._held[other]
        same = 0
        for page in own.keys() & others.keys():
            differing = (own[page] ^ others[page]) & ~self._records[page].ignorable
            same += excerpt.texts[page] == other.texts[page] or bool(own[page] & others[page] and not differing)
        return 2 * same >= len(own)

    def in_order(self, chosen: Sequence[Excerpt]) -> list[Excerpt]:
        """As they stand in the records. A whole stands before its parts."""

        def is_after(excerpt: Excerpt, other: Excerpt) -> bool:
            own, others = self._held[excerpt], self._held[other]
            return any(first_of(own[page]) > first_of(others[page]) for page in own.keys() & others.keys())

        return sorted(chosen, key=lambda each: (sum(is_after(each, other) for other in chosen), -each.usual_length))


def _worth(columns: Sequence[Excerpt]) -> float:
    """How many of them are likely to be right, less their cost."""
    return sum(max(each.probability - _COST, 0) for each in columns)
