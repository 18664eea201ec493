"""The fields that are asked for, and what is known of each besides its name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from unrender.induction.remembering.describe import SHORTENED
from unrender.page.text import fold
from unrender.template.model import Field, Records, Value
from unrender.template.reading.fill import Path, leaves
from unrender.values.looks import EVIDENT, Looks, kind_like, looks
from unrender.values.meaning import Meaning
from unrender.values.names import CONTRASTS, is_vague, single_words, words

MAX_FIELDS = 200
RESEMBLES = 0.2
"""A text that is more like a field's name than this may speak of the field."""

QUALIFIERS = CONTRASTS.union(["second", "alternative", "english", "japanese", "short", "other", "related", "parent"])
"""A name with such a word is not the plain attribute: the "english_title" is seldom the page's title."""

_FORMER = frozenset(("listprice", "regularprice", "old", "original", "previous"))
_HEAD = 100
"""Of a longer text only so many characters are looked at."""
_COUNTABLE = ("", "title", "prose", "person", "line")
"""One value with a name of such a kind in the plural may be a count: "comments", "albums"."""
_KINDS_OF_NUMBER = ("money", "number", "count", "rating", "measure", "year", "duration", "code")
_PARTICIPLE = re.compile(r"[^e]ed$|[_ ](?:at|on)$").search
_KINDS_OF_PARTICIPLE = ("date", "count", "")
"""Such a name tells when something was done, or how often: "changed", "closes_at", "solved"."""


class Hint(NamedTuple):
    """What a schema says of a field."""

    title: str = ""
    description: str = ""
    kind: str = ""


NO_HINT = Hint()


class FieldRequest(NamedTuple):
    fields: dict[str, Field]
    """As in a template. Those of another site bring their labels and remembered values; others have no rules."""
    hints: Mapping[Path, Hint] = {}
    skeleton: str = ""


class Wanted:
    """One value or list of values."""

    def __init__(self, path: Path, field: Value, hint: Hint = NO_HINT) -> None:
        self.path = path
        self.name = path[-1]
        self.many = field.many
        remembered = field.profile.samples if field.profile else ()
        self.samples = list(dict.fromkeys(text for texts in remembered for text in texts if text != SHORTENED))
        self.meaning = Meaning([*_own_names(path), hint.title, *_labels_of(field)], hint.description)
        by_name = self.meaning.kinds or (_KINDS_OF_PARTICIPLE if _PARTICIPLE(self.name) else ("",))
        self.kind = _kind(by_name[0], hint.kind, kind_like(self.samples) if self.samples else "")
        self.may_be_count = self.name.endswith("s") and not self.many and self.kind in _COUNTABLE
        self.kinds = list(by_name) if self.kind == by_name[0] else [self.kind]
        """Its own kind, and then those that the name may also mean."""
        if self.may_be_count:
            self.kinds.append("count")
        self.is_evident = all(kind in EVIDENT for kind in self.kinds)
        self.qualifiers = QUALIFIERS.intersection(single_words(self.name))
        self.is_former_price = self.kind == "money" and not _FORMER.isdisjoint(words(self.name))
        self._known = set(map(fold, self.samples))
        signs = "|".join(map(re.escape, self.meaning.signs))
        self._sign = re.compile(rf"(?<![a-z])(?:{signs})(?![a-z])") if signs else None

    def score(self, text: str) -> float:
        """From 0 to 1, how like the field's name a text is."""
        return self.meaning.likeness(text).score

    def resembles(self, text: str) -> bool:
        return self.score(text) > RESEMBLES

    def share_like(self, texts: Sequence[str]) -> Looks:
        """The share of some texts that are or hold a value of its best fitting kind."""
        return max((looks(texts, kind) for kind in self.kinds if kind), default=Looks(0, 0))

    def share_signed(self, texts: Sequence[str]) -> float:
        """The share of some texts with a word or a unit that the field's values often have."""
        return sum(bool(self._sign.search(text[:_HEAD].lower())) for text in texts) / len(texts) if self._sign else 0

    def share_known(self, texts: Sequence[str]) -> float:
        """The share that were the field's values on another site."""
        return sum(fold(text[:_HEAD]) in self._known for text in texts) / len(texts) if self._known else 0


def _kind(by_name: str, declared: str, by_samples: str) -> str:
    """A name tells which kind of number a field is, but a declared type is surer than a name."""
    if declared in _KINDS_OF_NUMBER and by_name in _KINDS_OF_NUMBER:
        return by_name
    return declared or by_name or by_samples


def _own_names(path: Path) -> Iterator[str]:
    """In a group, "name" is that of the group's thing."""
    *outer, name = path
    if outer and name == "#text":
        name = outer.pop()
    if not (outer and (is_vague(name) or name.lower() == "name")):
        yield name
    if outer:
        yield f"{outer[-1]} {name}"


def _labels_of(field: Value) -> list[str]:
    """The labels and headers by which a field's rules find it."""
    found = []
    for rule in field.rules:
        found += [step.wording for step in rule.find]
        found += [step.column[-1] for step in rule.find if isinstance(step.column, tuple) and step.column]
    return list(dict.fromkeys(filter(None, found)))


def wanted_in(fields: dict[str, Field], hints: Mapping[Path, Hint], above: Path = ()) -> list[Wanted]:
    """`above` leads to the list whose records have these fields. Lists among them are left out."""
    return [
        Wanted(path, field, hints.get(above + path, NO_HINT))
        for path, field in leaves(fields)
        if not isinstance(field, Records)
    ]
