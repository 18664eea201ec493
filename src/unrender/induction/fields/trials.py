"""Trying rules on the sample. Most rules find the same elements as some other, so each reading is made once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from unrender.induction.features.outputs import (
    PlacedOutput,
    TaughtValues,
    Trial,
    output_signs,
    page_signs,
    trial_features,
)
from unrender.induction.fields.settings import Setting, setting_at, setting_of
from unrender.induction.fields.targets import FieldTask, Match, Output
from unrender.induction.locating.mentions import Mention
from unrender.induction.locating.scopes import Found, Sample, Scope, finding
from unrender.layout.selectors import step_of
from unrender.page.tree import Element
from unrender.sampling import spread
from unrender.template.model import Locator, Rule, Step
from unrender.template.reading.fill import tidy
from unrender.template.reading.reader import take

_ELEMENTS_READ = 80
"""A single value is sought in so many of the elements that a locator finds."""

_RIVALS_READ = 4
_ITEM_PATHS = 12


@dataclass(slots=True, eq=False)
class Outcome:
    """What some rules give on the sample. Each list has an entry for each scope."""

    outputs: list[Output]
    signs: list[dict[str, float] | None]
    starts: list[int | None]
    """The pieces at which the outputs begin."""
    taught: dict[int, bool]
    """For each example, whether the output is what it teaches."""
    distinct: bool
    """Items that stand twice are listed once."""
    features: dict[str, float]


class Outputs:
    """What one field's readings give. A reading is a rule without its locator."""

    def __init__(self, task: FieldTask, sample: Sample) -> None:
        self.task = task
        self.taught = TaughtValues(task, sample.layout)
        self.setting_of = cache(partial(setting_of, sample))
        self._has_captions = task.has_captions
        self._values: dict[Rule, dict[Element, list[str]]] = defaultdict(dict)
        self._outputs: dict[tuple[Rule, int], tuple[Output, list[Element]]] = {}

    def _read(self, reading: Rule, scope: Scope, elements: Found) -> Iterator[tuple[Element, list[str]]]:
        """The elements that give any values, with these."""
        known = self._values[reading]
        for element in elements:
            values = known.get(element)
            if values is None:
                values = known[element] = take(reading, scope.reader.texts(reading, element))
            if values:
                yield element, values

    def first(self, reading: Rule, scope: Scope, elements: Found) -> Element | None:
        """The first element that gives a value."""
        return next((element for element, _ in self._read(reading, scope, elements[:_ELEMENTS_READ])), None)

    def of(self, reading: Rule, scope: Scope, elements: Found) -> tuple[Output, list[Element]]:
        """What a reading gives at some elements, and those that give it."""
        if not self.task.many:
            for element, values in self._read(reading, scope, elements[:_ELEMENTS_READ]):
                return (values[0],), [element]
            return (), []
        if (key := (reading, id(elements))) not in self._outputs:
            read = dict(self._read(reading, scope, elements))
            items = tidy(list(chain.from_iterable(read.values())), distinct=False, captions=self._has_captions)
            self._outputs[key] = tuple(items), list(read)
        return self._outputs[key]

    def has_rival(self, reading: Rule, scope: Scope, elements: Found, output: Output) -> bool:
        """Whether a later element gives another value."""
        if self.task.many or len(elements) < 2:
            return False
        return any((values[0],) != output for _, values in self._read(reading, scope, elements[:_RIVALS_READ]))


class _ScopeOutput(NamedTuple):
    """Of one reading on one scope."""

    output: Output = ()
    signs: dict[str, float] | None = None
    start: int | None = None
    has_rival: bool = False


_BLANK = _ScopeOutput()


class Trials:
    """Tries rules on the sample, and compares what they find with one mention of an example's value."""

    def __init__(self, sample: Sample, example: int, mention: Mention, outputs: Outputs) -> None:
        self.sample = sample
        self.example = example
        self.mention = mention
        self.outputs = outputs
        self.task = task = outputs.task
        self.target = task.targets[example]
        scope = self.target.scope
        box, start, end = (scope.view.root, 0, 0) if mention.outside else (mention.box, mention.start, mention.end)
        self.setting = setting_at(sample, scope, box, start, end, self.target.texts[0])
        self._page_signs = cache(partial(page_signs, taught=self.setting, sample=sample))
        self._outcomes: dict[object, Outcome | None] = {}
        self._results: dict[object, dict[int, _ScopeOutput]] = {}
        self._signs: dict[object, tuple[dict[str, float], int | None]] = {}

    def outcome(self, reading: Rule, locator: Locator, here: Found) -> Outcome | None:
        """None unless the reading gives the example's value at the elements `here`."""
        found = self.sample.found(locator)
        if (key := (reading, finding(found))) not in self._outcomes:
            output, giving = self.outputs.of(reading, self.target.scope, here)
            self._outcomes[key] = None
            if match := self.target.match(output):
                taught = self._placed(reading, self.target.scope, output, giving, self.setting)
                self._outcomes[key] = self._tried(reading, found, taught, match)
        return self._outcomes[key]

    def _tried(self, reading: Rule, found: list[Found], taught: PlacedOutput, match: Match) -> Outcome:
        distinct = match == "repeated"
        known = self._results.setdefault((reading, taught.text, taught.item_paths, distinct), {})
        for scope, elements in zip(self.sample.scopes, found, strict=True):
            if id(elements) not in known:
                known[id(elements)] = self._result(reading, scope, elements, taught, distinct=distinct)
        results = [known[id(elements)] for elements in found]
        outputs, signs = [each.output for each in results], [each.signs for each in results]
        others = [number for number in range(len(results)) if number != self.example]
        trial = Trial(
            outputs=[outputs[number] for number in others],
            signs=[signs[number] for number in others],
            blank_pages=[self._page_signs(self.sample.scopes[number]) for number in others if not outputs[number]],
            matches=[len(found[number]) for number in others],
            rivals=[results[number].has_rival for number in others],
        )
        own = signs[self.example] or output_signs(taught, taught, self.outputs.taught, self.sample)
        features = trial_features(trial, own, match, len(self.target.texts), len(taught.output))
        matches = {number: target.match(outputs[number]) for number, target in self.task.targets.items()}
        is_right = {number: each in ("exact", "longer", "reordered") for number, each in matches.items()}
        return Outcome(outputs, signs, [each.start for each in results], is_right, distinct, features)

    def _result(
        self, reading: Rule, scope: Scope, elements: Found, taught: PlacedOutput, *, distinct: bool
    ) -> _ScopeOutput:
        output, giving = self.outputs.of(reading, scope, elements)
        if not output:
            return _BLANK
        output = tuple(dict.fromkeys(output)) if distinct else output
        if (key := (giving[0], len(giving), output, taught.text, taught.item_paths)) not in self._signs:
            setting = self.outputs.setting_of(scope, giving[0], output[0], shown=self.mention.shown)
            found = self._placed(reading, scope, output, giving, setting)
            signs = output_signs(found, taught, self.outputs.taught, self.sample)
            self._signs[key] = signs, setting.start if setting and self.mention.shown else None
        return _ScopeOutput(output, *self._signs[key], self.outputs.has_rival(reading, scope, elements, output))

    def _placed(
        self, reading: Rule, scope: Scope, output: Output, giving: list[Element], setting: Setting | None
    ) -> PlacedOutput:
        text = "\n".join(scope.reader.texts(reading, giving[0]))
        if not self.task.many:
            return PlacedOutput(scope, output, text, setting, frozenset(), 0, 0)
        boxes = list(filter(None, map(scope.box_around, spread(giving, _ITEM_PATHS))))
        paths = frozenset(self.sample.aligned[scope].paths[box.index] for box in boxes)
        pieces_an_item = (boxes[-1].end - boxes[0].start) / len(output) if boxes else 0
        kin = scope.find((Step(step_of(self.sample.layout, boxes[0])),)) if boxes and boxes[0].classes else ()
        kin_left = max(1 - len(giving) / len(kin), 0) if kin else 0
        return PlacedOutput(scope, output, text, setting, paths, pieces_an_item, kin_left)
