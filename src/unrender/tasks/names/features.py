"""Features of a candidate as the value of one wanted field. `appearance`, `standings` and `products` add more."""

from collections.abc import Sequence
from functools import cache
from math import log, sqrt
from statistics import fmean, median

from unrender.induction.untaught.excerpts import Excerpt
from unrender.layout import UNKNOWN, AlignedPage
from unrender.page.text import label_key
from unrender.tasks.names.appearance import FeatureRow, appearance
from unrender.tasks.names.candidates import NamedCandidate, PlacedReading
from unrender.tasks.names.cues import OWN_CUES, Cues
from unrender.tasks.names.products import evidence, where_they_apply
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.shortlist import Shortlists
from unrender.tasks.names.sources import Lead, first_texts
from unrender.tasks.names.standings import add_standings
from unrender.template.recovery.likeness import likeness
from unrender.values.glossary import glossary
from unrender.values.looks import KINDS, looks
from unrender.values.meaning import Likeness, kind_named
from unrender.values.names import single_words, words

_DISTINCTIVE = ("date", "time", "money", "phone", "email", "url", "image", "address", "duration")
"""The kinds that other values seldom look like."""
_UNMISTAKABLE = ("date", "year", "money", "phone", "email", "url", "image")
"""The kinds whose values always look it."""
_BARE_NUMBERS = ("count", "year", "rating")
_NUMERIC = ("date", "year", "time", "duration", "money", "number", "count", "rating", "measure", "phone", "code")
_SEARCHED_FOR_DIGITS = 400
_LENGTHS = {
    "title": (3, 150),
    "person": (2, 50),
    "organisation": (2, 70),
    "place": (2, 70),
    "address": (10, 130),
    "term": (1, 40),
    "line": (5, 200),
    "prose": (50, 10**6),
    "url": (5, 400),
    "image": (5, 400),
    "": (1, 120),
    **dict.fromkeys(_NUMERIC, (1, 35)),
}
"""The usual least and most characters of a value of each kind."""
_WORDED = ("title", "person", "organisation", "place", "address", "term", "line", "prose")
_TELLING = ("date", "time", "money", "duration", "phone", "url")
"""A text that is wholly of such a kind is of no other."""
_CORES = ("name", "value", "count", "number", "amount")
"""A class that ends in such a word marks the value itself, where the element around it says which."""
_CRUMB = "breadcrumb"
_ITEMS = 8
"""So many items of a list are looked at."""
_SAMPLES = 6
"""So many of another site's values are compared."""
_LONGEST_ATTRIBUTE = 3
"""In words."""


class Describer:
    """Fields share readings, so what is said of each regardless of the field is remembered."""

    def __init__(self, shortlists: Shortlists, wanted: Sequence[Wanted]) -> None:
        self.shortlists = shortlists
        self._best_of_all = cache(lambda text: max((each.score(text) for each in wanted), default=0))
        self._echoes = cache(shortlists.echoes)
        self._of_reading = cache(self._describe_reading)

    def features(self, wanted: Wanted, candidates: Sequence[NamedCandidate]) -> list[FeatureRow]:
        of_field = _of_field(wanted)
        rows = [self._of_reading(candidate.reading) | of_field for candidate in candidates]
        for row, candidate in zip(rows, candidates, strict=True):
            row |= self._of_cues(wanted, candidate)
            row |= _of_label(wanted, candidate)
            row |= _of_wording(wanted, candidate)
            row |= _of_values(wanted, candidate.excerpt)
            row |= evidence(row)
        add_standings(rows, candidates)
        return [row | where_they_apply(row) for row in rows]

    def _describe_reading(self, reading: PlacedReading) -> FeatureRow:
        echoes = [each.excerpt for each in self._echoes(reading.excerpt)]
        marked = {word for text in reading.cues.markup for word in words(text)[-1:]}
        return appearance(reading, self.shortlists.study) | {
            "shown_echoes": sum(not each.name for each in echoes),  # other places that read the same
            "keyed_echoes": sum(bool(each.name) for each in echoes),  # and keys of metadata that do
            "marked_as_core": not marked.isdisjoint(_CORES),  # as the "name" in an author's card is
        }

    def _of_cues(self, wanted: Wanted, candidate: NamedCandidate) -> FeatureRow:
        cues = candidate.reading.cues
        scores = {name: _best_score(wanted, texts) for name, texts in zip(Cues._fields, cues, strict=True)}
        said = [*cues.own, *(lead.label.name for lead in candidate.leads)]
        is_crumb = any(_CRUMB in words(text) for text in cues.markup + cues.parent + cues.outer)
        echoed = [source.cues for source in self._echoes(candidate.excerpt)]
        return {
            **{f"cue_{name}": score for name, score in scores.items()},  # how like the name each of `Cues` is
            "own_cue": max(scores[name] for name in OWN_CUES),  # the best that speaks of the value itself
            "any_cue": max(scores.values()),  # the best of all
            "cue_spelled": any(label_key(text) == label_key(wanted.name) for text in said),  # to the letter
            "qualifier_unsaid": _lacks_qualifier(wanted, said + cues.parent),  # such as "english" or "previous"
            "fitting_crumb": is_crumb and wanted.resembles(_CRUMB),  # a category often stands only in the breadcrumbs
            "cues": sum(scores.values()),  # all together
            "echo_key": _best_score(wanted, [text for each in echoed for text in each.key]),  # of what reads the same
            "echo_cue": _best_score(wanted, [text for each in echoed for text in each.own]),  # likewise
            "claimed": max([0, *(self._best_of_all(text) - wanted.score(text) for text in said)]),  # by another field
            "other_attribute": any(names_other(wanted, text) for text in cues.before + cues.header),  # it is labelled
            "other_markup": any(names_other(wanted, text) for text in cues.key + cues.markup),  # or marked as that
        }


def _lacks_qualifier(wanted: Wanted, texts: list[str]) -> bool:
    return any(all(word not in single_words(text) for text in texts) for word in wanted.qualifiers)


def _best_score(wanted: Wanted, texts: list[str]) -> float:
    return max(map(wanted.score, texts)) if texts else 0.0


def names_other(wanted: Wanted, text: str) -> bool:
    """Whether a text names an attribute of the glossary that is nothing like the wanted one."""
    named = words(text)
    entry = glossary().get(named[-1]) if 0 < len(named) <= _LONGEST_ATTRIBUTE else None
    return bool(entry and entry.kind) and not wanted.score(text)


def _of_wording(wanted: Wanted, candidate: NamedCandidate) -> FeatureRow:
    """What the words that name it say besides the field's name."""
    cues = candidate.reading.cues
    labels = [*(lead.label.name for lead in candidate.leads), *cues.before, *cues.header]
    marks = cues.key + cues.markup
    label = max(map(wanted.meaning.likeness, labels), default=Likeness())
    mark = max(map(wanted.meaning.likeness, marks), default=Likeness())
    label_kinds = set(map(kind_named, labels)) - {""}
    mark_kinds = set(map(kind_named, marks)) - {""}
    return {
        "label_says": label.recall,  # how much of the name its likest label says
        "label_misses_topic": label.recall * (1 - label.topic),  # as "Publisher" does for the publisher's country
        "label_contrast": label.contrast,  # as "Shipping weight" does for the weight
        "label_names_more": label.names_more,  # as "Birth date" does for a date
        "label_of_kind": wanted.kind in label_kinds,  # as "Posted" is for a date
        "label_of_other_kind": bool(wanted.kind and label_kinds) and label_kinds.isdisjoint(wanted.kinds),
        "label_unknown": bool(labels) and not (label_kinds or label.score),  # so it may mean anything
        "mark_says": mark.recall,  # the same of its likest class or key
        "mark_head": mark.head,
        "mark_misses_topic": mark.recall * (1 - mark.topic),
        "mark_contrast": mark.contrast,
        "mark_names_more": mark.names_more,
        "mark_of_kind": wanted.kind in mark_kinds,
    }


def best_lead(wanted: Wanted, candidate: NamedCandidate) -> Lead | None:
    """Of the labels that lead to a candidate, the one that speaks most for it."""

    def strength(lead: Lead) -> float:
        return wanted.score(lead.label.name) * lead.label.probability * lead.reach

    return max(candidate.leads, key=strength, default=None)


def _of_field(wanted: Wanted) -> FeatureRow:
    return {
        **{f"wants_{kind}": wanted.kind == kind for kind in KINDS},  # by its name, its type or its samples
        "wants_many": wanted.many,  # a list
        "wants_plural": wanted.may_be_count,  # as counts are named
        "wants_former_price": wanted.is_former_price,  # as is often struck out
        "name_is_unknown": not wanted.meaning.kind,  # the glossary has no kind for it
        "name_is_common": wanted.meaning.is_common,  # such as "price", which needs no label, and unlike "salary"
        "name_is_light": wanted.meaning.is_light,  # such as "date" or "type"
        "name_is_qualified": wanted.meaning.is_qualified,  # such as "shipping weight"
    }


def _of_label(wanted: Wanted, candidate: NamedCandidate) -> FeatureRow:
    lead, texts = best_lead(wanted, candidate), candidate.excerpt.texts
    alike = wanted.meaning.likeness(lead.label.name) if lead else Likeness()
    probability, reach = (lead.label.probability, lead.reach) if lead else (0, 0)
    exact = max((each.reach for each in candidate.leads if each.texts == texts), default=0)
    return {
        "label": alike.score,  # how like the name its label is
        "label_recall": alike.recall,  # how much of the name it says
        "label_precision": alike.precision,  # and how little else
        "label_head": alike.head,  # its last word says it
        "label_spelled": lead is not None and label_key(lead.label.name) == label_key(wanted.name),  # to the letter
        "label_probability": probability,  # that it is a label at all
        "reach": reach,  # that the label's value is or holds this one
        "exact_reach": exact,  # that it is just this one
        "of_reach": min(_size(texts) / _size(lead.texts), 1) if lead else UNKNOWN,  # its share of that value
        "pair": alike.score * sqrt(probability * reach),  # all of that
    }


def _size(texts: dict[AlignedPage, list[str]]) -> int:
    return sum(len(text) for each in texts.values() for text in each)


def _share_of_other_kind(wanted: Wanted, texts: list[str]) -> float:
    """By how much more of the texts are plainly of another kind than of the wanted one."""
    if not wanted.kind:
        return 0
    others = (*_TELLING, "number") if all(kind in _WORDED for kind in wanted.kinds) else _TELLING
    return max(max(looks(texts, kind).whole for kind in others) - wanted.share_like(texts).whole, 0)


def _of_values(wanted: Wanted, excerpt: Excerpt) -> FeatureRow:
    texts = first_texts(excerpt)
    if excerpt.many:
        texts += max(excerpt.texts.values(), key=len)[:_ITEMS]
    whole, within = looks(texts, wanted.kind) if wanted.kind else (UNKNOWN, UNKNOWN)
    of_any_kind = wanted.share_like(texts)
    samples = wanted.samples[:_SAMPLES]
    least, most = _LENGTHS.get(wanted.kind, _LENGTHS[""])
    length = max(median(map(len, texts)), 1)
    return {
        "is_kind": whole,  # share of its texts that are of the wanted kind
        "holds_kind": within,  # or hold such a value
        "is_any_kind": of_any_kind.whole,  # or are of any kind that the name may mean
        "lacks_kind": wanted.is_evident * (1 - of_any_kind.within),  # or hold none, though such values are plain to see
        "lacks_sure_kind": (wanted.kind in _UNMISTAKABLE) * (1 - of_any_kind.within),  # though they always look it
        "lacks_digit": wanted.kind in _NUMERIC and not any(map(str.isdigit, "".join(texts)[:_SEARCHED_FOR_DIGITS])),
        "of_other_kind": _share_of_other_kind(wanted, texts),  # such as "23 min" for instructions
        "too_long": max(log(length / most), 0),  # for a value of the kind
        "too_short": max(log(least / length), 0),  # likewise
        "evident_kind": (wanted.kind in _DISTINCTIVE) * whole,  # is of a kind that few other values have
        "more_than_kind": (wanted.kind in _DISTINCTIVE) * (within - whole),  # holds such a value, and more
        "more_than_number": (wanted.kind in _BARE_NUMBERS) * (within - whole),  # such as "55 views" for a count
        "signs": wanted.share_signed(texts) if wanted.meaning.signs else UNKNOWN,  # or a word that such values have
        "among_samples": wanted.share_known(texts) if samples else UNKNOWN,  # share that another site had too
        "like_samples": fmean([likeness(text, samples) for text in texts]) if samples else UNKNOWN,  # in shape
    }
