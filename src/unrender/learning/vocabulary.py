"""A field whose few values stand anywhere in a text, told by their excluding one another."""

from collections import defaultdict
from collections.abc import Sequence

from unrender.template.cuts import words_of
from unrender.template.likeness import likeness


def vocabulary(value: str, texts: Sequence[str]) -> tuple[str, ...]:
    """Words, `value` among them, of which every text has exactly one; nothing if there are none such."""
    having: dict[str, set[int]] = defaultdict(set)
    for number, text in enumerate(texts):
        for word in words_of(text[:200]):
            having[word].add(number)
    if value not in having:
        return ()
    chosen, covered = [value], set(having[value])
    alike = [word for word in having if likeness(word, [value]) > 0.8]
    for word in sorted(alike, key=lambda word: (-len(having[word]) / (1 + abs(len(word) - len(value))), word)):
        if covered.isdisjoint(having[word]):
            chosen.append(word)
            covered |= having[word]
    # Where most texts bring a word of their own, the next page will too.
    closed = 1 < len(chosen) <= len(covered) / 2.5 and sum(len(having[word]) == 1 for word in chosen) <= 1
    return tuple(sorted(chosen)) if closed and len(covered) == sum(map(bool, texts)) else ()
