"""Fields that come back as they were typed: dates as ISO, amounts as plain numbers, articles in paragraphs."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import partial
from itertools import accumulate

from msgspec.structs import replace

from unrender.errors import ExampleError
from unrender.induction.fields.articles import Article
from unrender.induction.fields.offers import price_reading
from unrender.induction.fields.targets import FieldTask, Target
from unrender.induction.locating.examples import Shown
from unrender.induction.locating.mentions import PLAIN_NUMBER
from unrender.induction.locating.passages import is_prose, pieces_of
from unrender.page.text import fold, has_word, text_of
from unrender.tasks.learn.values import ValueLearner
from unrender.template.fill import Path, converting, values, with_rules
from unrender.template.model import Conversion, Rule, Value

_BLANK_LINE = re.compile(r"\n\s*\n")
_OVERLAP = 10
"""Two texts are of one article if so many characters from the start, middle or end of one are in the other."""


class FieldLearner(ValueLearner):
    """Rules are learned from the page's own spelling, and then made to give the example's."""

    def learn(self, tasks: Mapping[Path, FieldTask]) -> dict[Path, Value]:
        gapped = {path: task for path, task in tasks.items() if any(text.has_gaps for text in _texts(task))}
        fields = super().learn({path: task for path, task in tasks.items() if path not in gapped})
        fields = {path: self._widened(field, tasks[path]) for path, field in fields.items()}
        fields |= {path: self._article(path, task) for path, task in gapped.items()}
        return {path: self._as_typed(path, task, fields[path]) for path, task in tasks.items()}

    def attempt(self, path: Path, task: FieldTask) -> Value | None:
        field = None if any(text.has_gaps for text in _texts(task)) else super().attempt(path, task)
        return field and self._as_typed(path, task, self._widened(field, task))

    def _widened(self, field: Value, task: FieldTask) -> Value:
        """The field, made to read what other pages have and the example does not."""
        if field.rules and task.shown and not task.many:
            for widen in self._from_data, self._whole_text, self._whole_amounts, self._with_cents:
                field = widen(field, task)
        return field

    def _outputs(self, field: Value) -> list[list[str]]:
        return [values(field, field.rules, scope.reader, scope.node)[0] for scope in self.sample.scopes]

    def _article_of(self, task: FieldTask, example: int) -> Article | None:
        target = task.targets[example]
        pieces = [] if task.many else pieces_of(target.scope, target.texts[0])
        return Article(self.context(example).locators, pieces) if pieces else None

    def _gives(self, field: Value, task: FieldTask, example: int) -> bool:
        scope, texts = task.targets[example].scope, task.targets[example].texts
        return list(map(fold, values(field, field.rules, scope.reader, scope.node)[0])) == list(map(fold, texts))

    def _gives_all(self, field: Value, task: FieldTask) -> bool:
        return all(self._gives(field, task, example) for example in task.targets)

    def _article(self, path: Path, task: FieldTask) -> Value:
        """Each example may show further things to leave out."""
        name = self.prefix + ".".join(path)
        articles = filter(None, (self._article_of(task, example) for example in task.shown))
        rules = [rule for article in articles if (rule := article.rule())]
        if not rules:
            raise ExampleError(
                f"{task.targets[task.shown[0]].scope.reader.page.name}: field {name!r}: nothing tells what it leaves "
                "out of the page's text from what it keeps; give the whole text, or its paragraphs as a list"
            )
        omit = ", ".join(dict.fromkeys(rule.omit for rule in rules if rule.omit))
        skip = tuple(dict.fromkeys(text for rule in rules for text in rule.skip))
        fields = [Value((rule,)) for rule in rules]
        fields += [Value(tuple(dict.fromkeys(replace(rule, omit=omit, skip=skip) for rule in rules)))]
        best = max(fields, key=lambda field: sum(self._gives(field, task, example) for example in task.targets))
        for example in [example for example in task.targets if not self._gives(best, task, example)][:1]:
            page = task.targets[example].scope.reader.page.name
            self.doubts.note_miss(name, page, tuple(self._outputs(best)[example]))
        return best

    def _whole_text(self, field: Value, task: FieldTask) -> Value:
        """A page's running text that is one block on the example may have more sections, or asides, on other pages."""
        if not (self.sample.scopes[0].is_page and is_prose(task.targets[task.shown[0]].texts[0])):
            return field
        leader = field.rules[0]
        article = None if leader.attribute or leader.json else self._article_of(task, task.shown[0])
        is_labelled = any(step.wording for step in leader.find)
        if not (rule := article and article.rule_for_all_of_a_kind(leader.find if is_labelled else None)):
            return field
        whole = replace(field, rules=(replace(rule, confidence=leader.confidence), *field.rules[1:]))
        before, after = self._outputs(field), self._outputs(whole)
        is_same_text = all(_overlap("".join(old), "".join(new)) for old, new in zip(before, after, strict=True))
        return whole if before != after and is_same_text and self._gives_all(whole, task) else field

    def _from_data(self, field: Value, task: FieldTask) -> Value:
        """A value of the page's data may stand within a text of the example by chance, and not on other pages."""
        targets = [task.targets[example] for example in task.shown]
        if any(each.whole for target in targets for each in target.scope.mentions(target.texts[0])):
            return field
        before = self._outputs(with_rules(field, _needing_its_end))
        if 2 * sum(map(bool, before)) > len(before):
            return field
        sought = {
            example: Target(target.scope, [Shown(text).but(is_data=True) for text in target.texts])
            for example, target in task.targets.items()
        }
        if not all(target.is_on_page for target in sought.values()):
            return field
        if (in_data := super().attempt((), FieldTask(task.name, task.many, sought))) is None:
            return field
        after = self._outputs(in_data)
        agrees = all(old == new for old, new in zip(before, after, strict=True) if old)
        is_no_setting = 2 * len({tuple(new) for new in after if new}) > len(after)
        return in_data if agrees and is_no_setting else field

    def _whole_amounts(self, field: Value, task: FieldTask) -> Value:
        """Only for a plain number that is not simply a copy of the page's digits."""
        texts, example = _texts(task), task.shown[0]
        if not texts or not all(PLAIN_NUMBER.fullmatch(text) and not text.spellings for text in texts):
            return field
        if not (field.rules[0].cut and (texts[0].is_number or not self._gives(field, task, example))):
            return field
        from unrender.tasks.learn.whole_amounts import with_whole_amounts  # the parsers of values are slow to load

        return with_whole_amounts(field, texts[0], task.targets[example].scope, self.sample.scopes)

    def _with_cents(self, field: Value, task: FieldTask) -> Value:
        """A round price on the example may have raised cents on other pages."""
        leader = field.rules[0]
        if not leader.to_pay or _common_conversions(_texts(task)):
            return field
        elements = [element for scope in self.sample.scopes for element in scope.find(leader.find)[:1]]
        price = price_reading(elements, map(text_of, elements))
        if price is None or price.cut is None:
            return field
        rule = replace(price, find=leader.find, confidence=leader.confidence)
        whole = replace(field, rules=(rule, *field.rules[1:]))
        return whole if self._gives_all(whole, task) else field

    def _as_typed(self, path: Path, task: FieldTask, field: Value) -> Value:
        texts = _texts(task)
        if conversions := _common_conversions(texts):
            return self._converted(path, field, conversions)
        broken = [(example, text) for example in task.shown for text in _texts(task, example) if "\n" in text.typed]
        for example, text in broken[:1]:
            kept = with_rules(field, partial(replace, breaks="\n\n" if _BLANK_LINE.search(text.typed) else "\n"))
            if any(_breaks_as(output, text.typed) for output in self._outputs(kept)[example]):
                return kept
        return field

    def _converted(self, path: Path, field: Value, conversions: list[Conversion]) -> Value:
        """By the conversion that reads the most values. An example such as 03/03/2024 leaves two."""
        fields = [converting(field, conversion) for conversion in conversions]
        outputs = {each: self._outputs(each) for each in fields}
        counts = {each: sum(map(len, outputs[each])) for each in fields}
        best = max(fields, key=counts.__getitem__)
        rivals = [each for each in fields if counts[each] == counts[best] and outputs[each] != outputs[best]]
        if rivals and conversions[0].to != "number":
            ours, theirs = next(
                pair for pair in zip(outputs[best], outputs[rivals[0]], strict=True) if pair[0] != pair[1]
            )
            self.doubts.messages.append(
                f"field {self.prefix + '.'.join(path)!r}: no date shows whether the day or the month comes first; "
                f"{ours[0]} was chosen, not {theirs[0]}. Add that page's record to settle it."
            )
        return best


def _needing_its_end(rule: Rule) -> Rule:
    """The rule, blank where a text lacks the words that followed the example's value."""
    cut = rule.cut
    if cut is None or cut.before or not has_word(end := cut.until or cut.trim):
        return rule
    return replace(rule, cut=replace(cut, before=end))


def _texts(task: FieldTask, example: int | None = None) -> list[Shown]:
    targets = task.targets.values() if example is None else [task.targets[example]]
    return [text for target in targets for text in target.texts if isinstance(text, Shown)]


def _common_conversions(texts: list[Shown]) -> list[Conversion]:
    """Those that serve the most texts, the likeliest first."""
    served = Counter(conversion for text in texts for conversion in text.conversions)
    most = max(served.values(), default=0)
    return [conversion for conversion, count in served.items() if count == most]


def _breaks_as(output: str, typed: str) -> bool:
    """Whether the output breaks its lines wherever the typed text does. One that is wrapped to a width does not."""
    ours, theirs = (set(accumulate(len(fold(line)) for line in text.split("\n"))) for text in (output, typed))
    is_shortened = len(fold(typed)) != len(fold(output))
    return len(ours) > 1 and (theirs <= ours or is_shortened)


def _overlap(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    parts = (shorter[start : start + _OVERLAP] for start in (0, len(shorter) // 2, max(len(shorter) - _OVERLAP, 0)))
    return bool(shorter) == bool(longer) and any(part in longer for part in parts)
