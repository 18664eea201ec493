"""Making a learned field read what other pages have and the example does not: more sections, larger amounts, cents."""

from msgspec.structs import replace

from unrender.induction.fields.offers import price_reading
from unrender.induction.fields.targets import FieldTask, Target
from unrender.induction.locating.examples import Shown
from unrender.induction.locating.mentions import PLAIN_NUMBER
from unrender.induction.locating.passages import is_prose
from unrender.page.text import has_word, text_of
from unrender.tasks.learn.values import ValueLearner
from unrender.template.model import Rule, Value
from unrender.template.reading.fill import with_rules

_OVERLAP = 10
"""Two texts are of one article if so many characters from the start, middle or end of one are in the other."""


def generalised(field: Value, task: FieldTask, learner: ValueLearner) -> Value:
    if field.rules and task.shown and not task.many:
        for change in _from_data, _whole_text, _whole_amounts, _with_cents:
            field = change(field, task, learner)
    return field


def _from_data(field: Value, task: FieldTask, learner: ValueLearner) -> Value:
    """A value of the page's data may stand within a text of the example by chance, and not on other pages."""
    targets = [task.targets[example] for example in task.shown]
    if any(each.whole for target in targets for each in target.scope.mentions(target.texts[0])):
        return field
    before = learner.sample.values(with_rules(field, _needing_its_end))
    if 2 * sum(map(bool, before)) > len(before):
        return field
    sought = {
        example: Target(target.scope, [Shown(text).but(is_data=True) for text in target.texts])
        for example, target in task.targets.items()
    }
    if not all(target.is_on_page for target in sought.values()):
        return field
    if (in_data := learner.attempt(FieldTask(task.name, task.many, sought))) is None:
        return field
    after = learner.sample.values(in_data)
    agrees = all(old == new for old, new in zip(before, after, strict=True) if old)
    varies = 2 * len({tuple(new) for new in after if new}) > len(after)  # as a setting of the site does not
    return in_data if agrees and varies else field


def _needing_its_end(rule: Rule) -> Rule:
    """The rule, blank where a text lacks the words that followed the example's value."""
    cut = rule.cut
    if cut is None or cut.before or not has_word(end := cut.until or cut.trim):
        return rule
    return replace(rule, cut=replace(cut, before=end))


def _whole_text(field: Value, task: FieldTask, learner: ValueLearner) -> Value:
    """A page's running text that is one block on the example may have more sections, or asides, on other pages."""
    leader, example, sample = field.rules[0], task.shown[0], learner.sample
    if leader.attribute or leader.json or not (sample.scopes[0].is_page and is_prose(task.targets[example].texts[0])):
        return field
    article = learner.article(task, example)
    is_labelled = any(step.wording for step in leader.find)
    if not (rule := article and article.rule_for_all_of_a_kind(leader.find if is_labelled else None)):
        return field
    whole = _led_by(rule, field)
    before, after = sample.values(field), sample.values(whole)
    is_same_text = all(_overlap("".join(old), "".join(new)) for old, new in zip(before, after, strict=True))
    return whole if before != after and is_same_text and task.is_given_by(whole) else field


def _overlap(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    parts = (shorter[start : start + _OVERLAP] for start in (0, len(shorter) // 2, max(len(shorter) - _OVERLAP, 0)))
    return bool(shorter) == bool(longer) and any(part in longer for part in parts)


def _whole_amounts(field: Value, task: FieldTask, learner: ValueLearner) -> Value:
    """Only for a plain number that is not simply a copy of the page's digits."""
    texts, target = task.typed_texts(), task.targets[task.shown[0]]
    if not texts or not all(PLAIN_NUMBER.fullmatch(text) and not text.spellings for text in texts):
        return field
    if field.rules[0].cut is None or (not texts[0].is_number and target.is_given_by(field)):
        return field
    from unrender.tasks.learn.whole_amounts import with_whole_amounts  # the parsers of values are slow to load

    return with_whole_amounts(field, texts[0], target.scope, learner.sample.scopes)


def _with_cents(field: Value, task: FieldTask, learner: ValueLearner) -> Value:
    """A round price on the example may have raised cents on other pages."""
    leader = field.rules[0]
    if not leader.to_pay or task.conversions():
        return field
    elements = [element for scope in learner.sample.scopes for element in scope.find(leader.find)[:1]]
    price = price_reading(elements, map(text_of, elements))
    if price is None or price.cut is None:
        return field
    whole = _led_by(replace(price, find=leader.find), field)
    return whole if task.is_given_by(whole) else field


def _led_by(rule: Rule, field: Value) -> Value:
    """The field with another first rule, which is as sure as the old one."""
    leader, *others = field.rules
    return replace(field, rules=(replace(rule, confidence=leader.confidence), *others))
