"""From guessed values to rules. The guesses are the examples from which the learner learns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from unrender.errors import ExampleError
from unrender.induction.locating.examples import Shown, Taught
from unrender.induction.locating.scopes import Sample
from unrender.page.text import fold
from unrender.tasks.discover.naming import unused
from unrender.tasks.learn.doubts import Doubts
from unrender.tasks.learn.fields import learn_fields
from unrender.tasks.names.guesses import Guess
from unrender.template.model import Value
from unrender.template.reading.fill import values

_NEARLY_AS_SURE = 0.9
"""A page may be the example if the guess has this share of its best chance there."""

PagesByGuess = dict[Guess, list[int]]
"""The numbers of the pages on which each guess is taught."""


def learned(sample: Sample, guesses: Sequence[Guess]) -> dict[Guess, Value]:
    """The fields for which there are rules. `sample` has the pages of the guesses, in their order.

    Each is taught on one page and then, as a user would do it, on one where its rules went wrong.
    """
    examples = _first_examples(sample, guesses)
    fields = _learned_from(sample, examples)
    misses = {guess: _misses(sample, guess, field) for guess, field in fields.items()}
    corrections = {guess: examples[guess] + numbers[:1] for guess, numbers in misses.items() if numbers}
    for guess, field in _learned_from(sample, corrections).items():
        if len(_misses(sample, guess, field)) < len(misses[guess]):
            fields[guess] = field
    return fields


def _first_examples(sample: Sample, guesses: Sequence[Guess]) -> PagesByGuess:
    """Of the pages where a guess is surest, one that shows a list to be a list, and that other fields use too."""
    surest = {guess: _surest_pages(guess) for guess in guesses}
    uses = Counter(number for numbers in surest.values() for number in numbers)
    examples = {}
    for guess, numbers in surest.items():
        number = max(numbers, key=lambda number: (len(guess.texts[number]) > 1, uses[number]))
        if sample.scopes[number].has(guess.texts[number][0]):
            examples[guess] = [number]
    return examples


def _surest_pages(guess: Guess) -> list[int]:
    least = _NEARLY_AS_SURE * max(guess.chances.values())
    return sorted(number for number, chance in guess.chances.items() if chance >= least)


def _misses(sample: Sample, guess: Guess, field: Value) -> list[int]:
    """The pages on which rules do not give the guess, where that is to be trusted.

    A guess by place slips where rows come and go, so it is trusted only against a blank. One by a label always is.
    """
    found = []
    for number, guessed in guess.texts.items():
        scope = sample.scopes[number]
        given = values(field, field.rules, scope.reader, scope.node)[0]
        is_trusted = guess.is_labelled or not given
        if is_trusted and list(map(fold, given)) != list(map(fold, guessed)) and scope.has(guessed[0]):
            found.append(number)
    return found


def _learned_from(sample: Sample, examples: PagesByGuess) -> dict[Guess, Value]:
    """All together or, if one of them has no rule, each by itself."""
    records: dict[int, dict[str, Any]] = defaultdict(dict)
    names: dict[str, Guess] = {}
    for guess, numbers in examples.items():
        name = unused(".".join(guess.wanted.path), names)  # "a.b" may be a name, and a path too
        names[name] = guess
        for number in numbers:
            records[number][name] = _taught(sample, guess, number)
    if not records:
        return {}
    try:  # no one was asked for these examples, so no one is warned of their doubts
        fields = learn_fields(sample.with_examples(list(records)), list(records.values()), Doubts())
    except ExampleError:
        alone = [_learned_from(sample, {guess: numbers}) for guess, numbers in examples.items() if len(examples) > 1]
        return {guess: field for each in alone for guess, field in each.items()}
    return {names[name]: field for name, field in fields.items() if isinstance(field, Value)}


def _taught(sample: Sample, guess: Guess, number: int) -> Taught:
    """With its place, since a short value may stand at many."""
    texts: list[str] = []
    for text in map(Shown, guess.texts[number]):
        if number in guess.boxes and sample.scopes[number].is_page:
            text.at = guess.boxes[number].element.css_path()
        texts.append(text)
    return texts if guess.wanted.many else texts[0]
