"""Features of a candidate as the value of one wanted field. They add to those that every excerpt has."""

import re
from collections.abc import Sequence
from functools import cache
from math import log, log1p
from statistics import fmean

from unrender.induction.excerpts import Excerpt
from unrender.induction.features.excerpts import excerpt_features, with_rivals
from unrender.page.names import COLONS
from unrender.page.text import label_key
from unrender.tasks.names.candidates import Candidate
from unrender.tasks.names.cues import OWN_CUES, Cues
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.sources import Lead, Sources, first_texts
from unrender.template.likeness import likeness
from unrender.values.glossary import glossary
from unrender.values.looks import KINDS, looks
from unrender.values.meaning import Likeness
from unrender.values.names import words

_SAMPLES = 6
_SHOWN_LOOKS = ("date", "money", "number", "person", "url", "code")
_LABEL_INSIDE = re.compile(r"[^:：]{0,60}[^\d:：][:：]").match
_LONGEST_ATTRIBUTE = 3
"""In words."""
_UNKNOWN = -1.0

Row = dict[str, float]


class Describer:
    """Fields share candidates, so what is said of each regardless of the field is remembered."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._echoes = cache(sources.echoes)
        self._of_excerpt = cache(self._describe_excerpt)

    def features(self, wanted: Wanted, candidates: Sequence[Candidate]) -> list[Row]:
        excerpts = [candidate.excerpt for candidate in candidates]
        of_field = _of_field(wanted)
        rows = with_rivals(excerpts, list(map(self._of_excerpt, excerpts)))
        for row, candidate in zip(rows, candidates, strict=True):
            row |= of_field
            row |= self._of_cues(wanted, candidate)
            row |= _of_label(wanted, best_lead(wanted, candidate))
            row |= _of_values(wanted, first_texts(candidate.excerpt))
        _add_standings(rows)
        return rows

    def _describe_excerpt(self, excerpt: Excerpt) -> Row:
        study, texts = self.sources.study, first_texts(excerpt)
        counts = list(map(len, excerpt.texts.values()))
        items = max(excerpt.texts.values(), key=len)
        lengths = sorted(map(len, items))
        echoes = [each.excerpt for each in self._echoes(excerpt)]
        return excerpt_features(excerpt, len(study.pages), study.places) | {
            **{f"looks_{kind}": looks(texts, kind).whole for kind in _SHOWN_LOOKS},  # share of its texts that are such
            "items": log1p(fmean(counts)),  # on a page
            "items_vary": len(set(counts)) > 1,  # in number
            "item_length": log1p(lengths[len(lengths) // 2]),  # of a usual one, on the page with the most
            "shortest_item": log1p(lengths[0]),  # there
            "items_distinct": len(set(items)) / len(items),  # share of them that differ
            "items_fixed": fmean([study.layout.showing(item) == 1 for item in items]),  # all pages have them
            "commas": fmean([", " in text or "、" in text for text in texts]),  # as in a list
            "label_inside": fmean([_LABEL_INSIDE(text) is not None for text in texts]),  # by a colon
            "address": excerpt.rule.attribute in ("href", "src"),  # of a link or an image
            "json": bool(excerpt.rule.json),  # it is from JSON-LD
            "shown_echoes": sum(not each.name for each in echoes),  # other places that read the same
            "keyed_echoes": sum(bool(each.name) for each in echoes),  # and keys of metadata that do
        }

    def _of_cues(self, wanted: Wanted, candidate: Candidate) -> Row:
        cues = candidate.cues
        scores = {name: _best_score(wanted, texts) for name, texts in zip(Cues._fields, cues, strict=True)}
        echoed = [source.cues for source in self._echoes(candidate.excerpt)]
        return {
            **{f"cue_{name}": score for name, score in scores.items()},  # how like the name each of `Cues` is
            "own_cue": max(scores[name] for name in OWN_CUES),  # the best that speaks of the value itself
            "any_cue": max(scores.values()),  # the best of all
            "cues": sum(scores.values()),  # all together
            "echo_key": _best_score(wanted, [text for each in echoed for text in each.key]),  # of what reads the same
            "echo_cue": _best_score(wanted, [text for each in echoed for text in each.own]),  # likewise
            "fixed_words": sum(map(len, cues.within)),  # the length of those in it
            "after_colon": any(text.endswith(COLONS) for text in cues.before),  # a label stands before it
            "other_attribute": any(_names_other(wanted, text) for text in cues.before + cues.header),  # it is labelled
            "other_markup": any(_names_other(wanted, text) for text in cues.key + cues.markup),  # or marked as that
        }


def _best_score(wanted: Wanted, texts: list[str]) -> float:
    return max(map(wanted.score, texts)) if texts else 0.0


def _names_other(wanted: Wanted, text: str) -> bool:
    """Whether a text names an attribute of the glossary that is nothing like the wanted one."""
    named = words(text)
    entry = glossary().get(named[-1]) if 0 < len(named) <= _LONGEST_ATTRIBUTE else None
    return bool(entry and entry.kind) and not wanted.score(text)


def best_lead(wanted: Wanted, candidate: Candidate) -> Lead | None:
    def strength(lead: Lead) -> float:
        return wanted.score(lead.label.name) * lead.label.probability * lead.reach

    return max(candidate.leads, key=strength, default=None)


def _of_field(wanted: Wanted) -> Row:
    return {
        **{f"wants_{kind}": wanted.kind == kind for kind in KINDS},  # by its name, its type or its samples
        "wants_many": wanted.many,  # a list
        "wants_plural": wanted.name.endswith("s") and not wanted.many,  # as counts are named
        "name_is_light": wanted.meaning.is_light,  # such as "date" or "type"
        "name_is_qualified": wanted.meaning.is_qualified,  # such as "shipping weight"
    }


def _of_label(wanted: Wanted, lead: Lead | None) -> Row:
    alike = wanted.meaning.likeness(lead.label.name) if lead else Likeness()
    probability, reach = (lead.label.probability, lead.reach) if lead else (0, 0)
    return {
        "label": alike.score,  # how like the name its label is
        "label_recall": alike.recall,  # how much of the name it says
        "label_precision": alike.precision,  # and how little else
        "label_head": alike.head,  # its last word says it
        "label_spelled": lead is not None and label_key(lead.label.name) == label_key(wanted.name),  # to the letter
        "label_probability": probability,  # that it is a label at all
        "reach": reach,  # that its value is this one
        "pair": alike.score * (probability * reach) ** 0.5,  # all of that
    }


def _of_values(wanted: Wanted, texts: list[str]) -> Row:
    whole, within = wanted.share_like(texts) if wanted.kind else (_UNKNOWN, _UNKNOWN)
    samples = wanted.samples[:_SAMPLES]
    return {
        "is_kind": whole,  # share of its texts that are of the wanted kind
        "holds_kind": within,  # or hold such a value
        "signs": wanted.share_signed(texts) if wanted.meaning.signs else _UNKNOWN,  # or a word that such values have
        "among_samples": wanted.share_known(texts) if samples else _UNKNOWN,  # share that another site had too
        "like_samples": fmean([likeness(text, samples) for text in texts]) if samples else _UNKNOWN,  # in shape
    }


def _add_standings(rows: list[Row]) -> None:
    """How each stands among its rivals."""
    best = {name: max([row[name] for row in rows], default=0) for name in ("pair", "own_cue")}
    fitting = [row for row in rows if row["is_kind"] > 0.5 and row["variety"] and not row["metadata"]]
    distances = sorted({abs(row["from_title"]) for row in fitting})
    ranks = {distance: rank for rank, distance in enumerate(distances, 1)}
    for row in rows:
        row["behind_pair"] = best["pair"] - row["pair"]  # the best label's lead over its own
        row["behind_cue"] = best["own_cue"] - row["own_cue"]  # likewise
        row["fitting_rivals"] = log1p(len(distances))  # places with values of the wanted kind
        row["rank_from_title"] = log(ranks.get(abs(row["from_title"]), len(distances) + 1))  # among those
