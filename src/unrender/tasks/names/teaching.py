"""From guessed values to rules. The guesses are the examples from which the learner learns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from unrender.errors import ExampleError
from unrender.induction.scopes import Sample
from unrender.tasks.learn.doubts import Doubts
from unrender.tasks.learn.fields import learn_fields
from unrender.tasks.names.guesses import Guess
from unrender.template.fill import Path
from unrender.template.model import Field

_EXAMPLES = 2
_NEARLY_AS_SURE = 0.9

Examples = dict[Guess, list[int]]
"""The numbers of the pages on which each guess is taught."""


def learned(sample: Sample, guesses: Sequence[Guess]) -> dict[Path, Field]:
    """The fields for which there are rules. `sample` has the pages of the guesses, in their order."""
    examples = _examples(sample, guesses)
    if together := _learned(sample, examples):
        return together
    return {path: field for each in examples.items() for path, field in _learned(sample, dict([each])).items()}


def _examples(sample: Sample, guesses: Sequence[Guess]) -> Examples:
    """Each field is taught on pages where its guess is surest. Of those, fields share as many as they can."""
    surest = {guess: _surest_pages(guess) for guess in guesses}
    uses = Counter(number for numbers in surest.values() for number in numbers)
    examples = {}
    for guess, numbers in surest.items():
        chosen = sorted(numbers, key=lambda number: -uses[number])[:_EXAMPLES]
        if shown := [number for number in chosen if sample.scopes[number].has(guess.texts[number][0])]:
            examples[guess] = shown
    return examples


def _surest_pages(guess: Guess) -> list[int]:
    least = _NEARLY_AS_SURE * max(guess.chances.values())
    return sorted(number for number, chance in guess.chances.items() if chance >= least)


def _learned(sample: Sample, examples: Examples) -> dict[Path, Field]:
    paths = {".".join(guess.wanted.path): guess.wanted.path for guess in examples}
    records: dict[int, dict[str, Any]] = defaultdict(dict)
    for guess, numbers in examples.items():
        for number in numbers:
            texts = guess.texts[number]
            records[number][".".join(guess.wanted.path)] = texts if guess.wanted.many else texts[0]
    if not records:
        return {}
    try:  # no one was asked for these examples, so no one is warned of their doubts
        fields = learn_fields(sample.with_examples(list(records)), list(records.values()), Doubts())
    except ExampleError:
        return {}
    return {paths[name]: field for name, field in fields.items()}
