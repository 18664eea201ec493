"""What the examples say of one field, and whether a rule's output agrees."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from unrender.induction.locating.examples import Shown
from unrender.induction.locating.scopes import Scope
from unrender.page.names import COLONS
from unrender.page.text import fold
from unrender.template.model import Conversion, Value
from unrender.values.looks import kind_like
from unrender.values.meaning import Meaning

Output: TypeAlias = tuple[str, ...]
"""What a rule gives on one scope; empty for a blank."""
Match: TypeAlias = Literal["exact", "longer", "reordered", "repeated"]
"""An output is the value, or goes on after its items, or has them in another order, or has some of them twice."""

_RESPELLED_ITEMS = 50
_TYPED_ITEMS = 8


class Target:
    """One example's value: its texts, or none where the field is absent."""

    def __init__(self, scope: Scope, texts: Sequence[str]) -> None:
        self.scope = scope
        self.texts = list(texts)
        self.has_captions = any(text.endswith(COLONS) for text in texts)
        self._spellings = [{fold(text)} for text in texts]
        for text, spellings in zip(texts[:_RESPELLED_ITEMS], self._spellings, strict=False):
            spellings.update(mention.spelling for mention in scope.mentions(text))

    @property
    def is_on_page(self) -> bool:
        return all(map(self.scope.mentions, self.texts[:_RESPELLED_ITEMS]))

    def is_given_by(self, field: Value) -> bool:
        """Just as it was typed, and not merely in one of the page's spellings."""
        return list(map(fold, self.scope.values(field))) == list(map(fold, self.texts))

    def match(self, output: Output) -> Match | None:
        if len(output) < len(self.texts) or not self.texts:
            return None if output or self.texts else "exact"
        distinct = tuple(dict.fromkeys(output))
        if len(output) > len(distinct) == len(self.texts) and self._is_start_of(distinct):
            return "repeated"
        if self._is_start_of(output):  # people give the first few of a long list
            return "exact" if len(output) == len(self.texts) else "longer"
        if len(output) == len(self.texts) and sorted(map(fold, output)) == sorted(map(fold, self.texts)):
            return "reordered"
        return None

    def _is_start_of(self, output: Output) -> bool:
        return all(fold(text) in spellings for text, spellings in zip(output, self._spellings, strict=False))


@dataclass
class FieldTask:
    name: str
    many: bool
    targets: dict[int, Target]
    """By the number of the example. One that does not mention the field has none."""

    @cached_property
    def meaning(self) -> Meaning:
        """Of its name."""
        return Meaning([self.name])

    @cached_property
    def kind(self) -> str:
        """Of the examples' values: "date", "money", "person" and so on."""
        return kind_like([text for target in self.targets.values() for text in target.texts[:_TYPED_ITEMS]])

    @property
    def shown(self) -> list[int]:
        """The examples that have a value."""
        return [number for number, target in self.targets.items() if target.texts]

    def typed_texts(self) -> list[Shown]:
        """Those of the examples' texts that say how they were typed."""
        return [text for target in self.targets.values() for text in target.texts if isinstance(text, Shown)]

    def conversions(self) -> list[Conversion]:
        """Those that make the most of the examples' texts of the page's spellings, the likeliest first."""
        served = Counter(conversion for text in self.typed_texts() for conversion in text.conversions)
        most = max(served.values(), default=0)
        return [conversion for conversion, count in served.items() if count == most]

    def is_given_by(self, field: Value) -> bool:
        return all(target.is_given_by(field) for target in self.targets.values())

    def is_overrun(self, outputs: Sequence[Output]) -> bool:
        """Whether any of the outputs, one for each scope, goes on after its example's list."""
        return any(target.match(outputs[number]) == "longer" for number, target in self.targets.items())

    @property
    def has_captions(self) -> bool:
        return self.many and any(target.has_captions for target in self.targets.values())
