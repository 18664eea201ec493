"""What learning was unsure of: the fields with two readings, and the page that is the most worth checking."""

import warnings
from collections import defaultdict

from unrender.errors import AmbiguityWarning
from unrender.induction.fields.choice import Choice
from unrender.induction.fields.targets import Output
from unrender.induction.locating.scopes import Sample
from unrender.template.wording import rule_words

REAL_CHANCE = 0.25
"""Another reading is worth a word if it is at least this likely."""
_ITEMS_SHOWN = 3
_LONGEST_QUOTE = 60


class Doubts:
    def __init__(self) -> None:
        self._messages: list[str] = []
        self._errors: dict[str, dict[str, float]] = defaultdict(dict)
        """For each page and field, the chance that its value, or its blank, is not right."""

    def note(self, field: str, choice: Choice, sample: Sample) -> None:
        names = [scope.reader.page.name for scope in sample.scopes]
        outputs, taught = choice.outputs, choice.rules[0].outcome.taught
        if missed := choice.missed:
            self.note_miss(field, names[missed[0]], outputs[missed[0]])
            return
        rivals = []
        for number, ours in enumerate(outputs):
            if number not in taught:
                chances = choice.chances(number)
                others = {output: chance for output, chance in chances.items() if output != ours}
                errors = self._errors[names[number]]  # the units of a list share their page
                errors[field] = max(errors.get(field, 0), 1 - chances[ours] if ours else 0, *others.values())
                if ours:
                    rivals += [(chance, number, output) for output, chance in others.items()]
        chance, number, theirs = max(rivals, key=lambda rival: rival[0], default=(0, 0, ()))
        if chance >= REAL_CHANCE:
            chosen = next(rule for rule in choice.rules if rule.outputs[number])
            other = next(rule for rule in choice.candidates if rule.outputs[number] == theirs)
            self._messages.append(
                f"field {field!r} has two readings on {names[number]}: "
                f"{_quoted(outputs[number])} ({rule_words(chosen.rule)}), which was chosen, "
                f"or {_quoted(theirs)} ({rule_words(other.rule)}). Add that page's record to settle it."
            )

    def note_miss(self, field: str, page: str, output: Output) -> None:
        self._messages.append(f"field {field!r}: no rule gives just what was taught; {page} reads {_quoted(output)}")

    def note_date_order(self, field: str, ours: str, theirs: str) -> None:
        self._messages.append(
            f"field {field!r}: no date shows whether the day or the month comes first; "
            f"{ours} was chosen, not {theirs}. Add that page's record to settle it."
        )

    def warn(self) -> None:
        for message in self._messages:
            warnings.warn(message, AmbiguityWarning, stacklevel=5)

    def least_sure(self) -> str | None:
        """Of the pages with a value in real doubt, the one on which the most errors are to be expected."""
        doubtful = [page for page, errors in self._errors.items() if max(errors.values()) >= REAL_CHANCE]
        return max(doubtful, key=lambda page: sum(self._errors[page].values()), default=None)


def _quoted(output: Output) -> str:
    shown = ", ".join(repr(text[:_LONGEST_QUOTE]) for text in output[:_ITEMS_SHOWN])
    return shown + (", …" if len(output) > _ITEMS_SHOWN else "") or "nothing"
