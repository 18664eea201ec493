"""A glossary with holes. Users' names and sites' labels are often not in it, though the corpus's mostly are."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from unrender.values import meaning, names
from unrender.values.glossary import glossary

_LOST_ENTRIES = 0.3
"""The share of the entries that go with all their synonyms. Common attributes stay, since any glossary has those."""
_LOST_SYNONYMS = 0.3
"""The share of the other entries' synonyms that go."""


@contextmanager
def masked_glossary(chance: Random) -> Iterator[None]:
    entries = glossary()
    whole = dict(entries)
    heads = [text for text, entry in whole.items() if text == entry.word]
    lost = {word for word in heads if chance.random() < _LOST_ENTRIES and word not in meaning.COMMON}
    for text, entry in whole.items():
        if entry.word in lost or (text != entry.word and chance.random() < _LOST_SYNONYMS):
            del entries[text]
    _forget_words()
    try:
        yield
    finally:
        entries.clear()
        entries.update(whole)
        _forget_words()


def _forget_words() -> None:
    for function in *vars(names).values(), *vars(meaning).values():
        if hasattr(function, "cache_clear") and function is not glossary:
            function.cache_clear()
