"""Learning the fields that are a text or a list of texts."""

from collections.abc import Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from unrender.errors import ExampleError
from unrender.induction.fields.articles import Article
from unrender.induction.fields.assignment import Proposals, assign
from unrender.induction.fields.backups import backups
from unrender.induction.fields.choice import Choice
from unrender.induction.fields.locators import Locators
from unrender.induction.fields.rules import Candidate, Context, Proposer, leader_of
from unrender.induction.fields.search import normalise, search
from unrender.induction.fields.targets import FieldTask, Target
from unrender.induction.locating.examples import Example, texts_in
from unrender.induction.locating.passages import pieces_of
from unrender.induction.locating.scopes import Sample, Scope
from unrender.page.text import fold
from unrender.tasks.learn.doubts import Doubts
from unrender.template.model import Value
from unrender.template.reading.fill import Path

_TEACHERS = 2
"""So many examples propose rules in any case. Further ones do if those rules miss them."""
_COMPANY = 60
"""So many of a record's values show where on its page the record stands."""
_MOST_GATHERED = 12
"""A list of no more items may have a rule for each."""
_FIRST_ITEMS = (8, 3, 1)
"""A longer one that no rule gives is learned from so many of its items, in turn."""


class ValueLearner:
    def __init__(self, sample: Sample, records: Sequence[Example], doubts: Doubts, prefix: str = "") -> None:
        self.sample = sample
        self.records = records
        self.doubts = doubts
        self.prefix = prefix
        self._contexts: dict[int, Context] = {}

    def name_of(self, path: Path) -> str:
        """A field's name in messages."""
        return self.prefix + ".".join(path)

    def context(self, example: int) -> Context:
        if example not in self._contexts:
            scope = self.sample.scopes[example]
            # Refining also takes old values as examples, and their pages have no record.
            texts = sorted(texts_in(self.records[example])) if example < len(self.records) else []
            places = _places_of(texts[:_COMPANY], scope)
            self._contexts[example] = Context(Locators(self.sample, scope), places, set(map(fold, texts)))
        return self._contexts[example]

    def proposer(self, task: FieldTask, example: int) -> Proposer:
        return Proposer(self.sample, task, example, self.context(example))

    def article(self, task: FieldTask, example: int) -> Article | None:
        """An example's value as a running text, if it is made of whole pieces."""
        target = task.targets[example]
        pieces = [] if task.many else pieces_of(target.scope, target.texts[0])
        return Article(self.context(example).locators, pieces) if pieces else None

    def learn(self, tasks: Mapping[Path, FieldTask]) -> dict[Path, Value]:
        choices = assign({path: self._proposals(task) for path, task in tasks.items()})
        fields = {}
        for path, task in tasks.items():
            name = self.name_of(path)
            if path in choices:
                self.doubts.note(name, choices[path], self.sample)
                fields[path] = self._value(task, choices[path])
            else:
                fields[path] = self._last_resort(name, task) if task.shown else Value(many=task.many)
        return fields

    def attempt(self, task: FieldTask) -> Value | None:
        """The field, if there are rules for it. Nothing is said of its doubts."""
        choice = assign({(): self._proposals(task)}).get(())
        return self._value(task, choice) if choice else None

    def _proposals(self, task: FieldTask) -> Proposals:
        proposals: Proposals = []
        leaders: list[Candidate] = []
        teachers = _TEACHERS if self.sample.scopes[0].is_page else 1  # the units of one list are much alike
        for example in task.shown:
            if len(proposals) < teachers or not any(leader.outcome.taught[example] for leader in leaders):
                proposer = self.proposer(task, example)
                # A rule from this example would fill the blanks of these leaders, so it may miss what they give.
                blank_here = [leader.outcome.taught for leader in leaders if not leader.outputs[example]]
                covered = {number for taught in blank_here for number in task.shown if taught[number]}
                if candidates := search(proposer, covered):
                    leaders.append(leader_of(candidates))
                    proposals.append(candidates + proposer.synonyms(candidates))
        return _ending_with_lists(proposals, task) or proposals

    def _value(self, task: FieldTask, choice: Choice) -> Value:
        rules = (*map(choice.rule, choice.rules), *filter(None, [choice.stand_in()]))
        field = Value(rules, many=task.many, distinct=choice.rules[0].outcome.distinct, captions=task.has_captions)
        return replace(field, backups=backups(field, task, choice, self.sample))

    def _last_resort(self, name: str, task: FieldTask) -> Value:
        """For a list that no rule gives exactly."""
        example = task.shown[0]
        target = task.targets[example]
        field = None
        if task.many and len(target.texts) <= _MOST_GATHERED:
            field = self._gathered(task, example)
        elif task.many:
            field = self._by_first_items(name, task, example)
        if field is None:
            raise ExampleError(
                f"{target.scope.reader.page.name}: field {name!r}: no rule gives it; "
                "give a value as one stretch of the page's text, and a list's first items with none left out"
            )
        return field

    def _by_first_items(self, name: str, task: FieldTask, example: int) -> Value | None:
        target = task.targets[example]
        for count in _FIRST_ITEMS:
            start = FieldTask(task.name, True, {example: Target(target.scope, target.texts[:count])})
            found = chain.from_iterable(self._proposals(start))
            if going_on := [each for each in found if each.outcome.features["untaught_items"]]:
                choice = assign({(): [going_on]})[()]
                self.doubts.note_miss(name, target.scope.reader.page.name, choice.outputs[example])
                return self._value(start, choice)
        return None

    def _gathered(self, task: FieldTask, example: int) -> Value | None:
        """Items that have no markup in common are each learned as a field of their own."""
        target = task.targets[example]
        items: dict[Path, Proposals] = {
            (f"{number:02}",): self._proposals(FieldTask(task.name, False, {example: Target(target.scope, [text])}))
            for number, text in enumerate(target.texts)
        }
        if not all(items.values()):
            return None
        rules = tuple(choice.rule(choice.rules[0]) for choice in assign(items).values())
        return Value(rules, many=True, gather=True, captions=task.has_captions)


def _places_of(texts: Sequence[str], scope: Scope) -> list[int]:
    """Of those that the scope shows only once, in order."""
    shown = ([each for each in scope.mentions(text) if each.shown and not each.outside] for text in texts)
    return sorted(mentions[0].start for mentions in shown if len(mentions) == 1)


def _ending_with_lists(proposals: Proposals, task: FieldTask) -> Proposals:
    """The rules that end where the examples' lists do, if that shows the lists to be whole.

    People may give only the first few items. But no rule ends with lists of different lengths by chance.
    """
    if len({len(task.targets[example].texts) for example in task.shown}) < 2:
        return []
    ending = [[each for each in found if not task.is_overrun(each.outputs)] for found in proposals]
    whole = [found for found in ending if any(all(each.outcome.taught.values()) for each in found if each.weight)]
    for found in whole:
        normalise(found)
    return whole
