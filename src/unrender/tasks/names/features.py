"""Features of a candidate as the value of one wanted field. They add to those that every excerpt has."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import log, log1p
from statistics import fmean

from unrender.induction.excerpts import Excerpt
from unrender.induction.features.excerpts import excerpt_features
from unrender.layout import AlignedPage
from unrender.page.names import COLONS
from unrender.page.text import label_key
from unrender.tasks.names.candidates import Candidate, Reading
from unrender.tasks.names.cues import OWN_CUES, Cues
from unrender.tasks.names.request import Wanted
from unrender.tasks.names.shortlist import Shortlists
from unrender.tasks.names.sources import Lead, first_texts, is_address
from unrender.tasks.names.stretches import Stretch
from unrender.template.likeness import likeness
from unrender.values.glossary import glossary
from unrender.values.looks import KINDS, looks
from unrender.values.meaning import Likeness
from unrender.values.names import words

_MISLEADING = ("place", "boxes", "own_text", "omits", "cut", "cut_line", "cut_fixed", "cut_split", "cut_number")
"""Of an excerpt's features, those that tell how it was found, or that follow single sites."""
_POOLED = ("h1", "is_title", "whole_box", "named_by", "metadata", "thing")
"""Candidates that read the same lend each other these features."""
_DISTINCTIVE = ("date", "time", "money", "phone", "email", "url", "image", "address", "duration")
"""The kinds that other values seldom look like."""
_SAMPLES = 6
"""So many of another site's values are compared."""
_HEAD = 60
"""A text's mentions are counted by so many of its first characters."""
_PUNCTUATION = tuple("()（）[]【】|/／:：,、;・·-–—")
_SHOWN_LOOKS = ("date", "money", "number", "person", "url", "code")
_LABEL_INSIDE = re.compile(r"[^:：]{0,60}[^\d:：][:：]").match
_LONGEST_ATTRIBUTE = 3
"""In words."""
_MOST = 0.5
_UNKNOWN = -1.0

Row = dict[str, float]


class Describer:
    """Fields share readings, so what is said of each regardless of the field is remembered."""

    def __init__(self, shortlists: Shortlists, wanted: Sequence[Wanted]) -> None:
        self.shortlists = shortlists
        self._best_of_all = cache(lambda text: max((each.score(text) for each in wanted), default=0))
        self._echoes = cache(shortlists.echoes)
        self._of_reading = cache(lambda reading: self._describe_excerpt(reading.excerpt) | _of_edges(reading))

    def features(self, wanted: Wanted, candidates: Sequence[Candidate]) -> list[Row]:
        of_field = _of_field(wanted)
        rows = [self._of_reading(candidate.reading) | of_field for candidate in candidates]
        for row, candidate in zip(rows, candidates, strict=True):
            row |= self._of_cues(wanted, candidate)
            row |= _of_label(wanted, candidate)
            row |= _of_values(wanted, first_texts(candidate.excerpt))
            row |= _of_evidence(row)
        _add_standings(rows)
        _add_pooled(rows, candidates)
        _add_alike_on_first_page(rows, candidates)
        return rows

    def _describe_excerpt(self, excerpt: Excerpt) -> Row:
        study, texts = self.shortlists.study, first_texts(excerpt)
        counts = list(map(len, excerpt.texts.values()))
        items = max(excerpt.texts.values(), key=len)
        lengths = sorted(map(len, items))
        echoes = [each.excerpt for each in self._echoes(excerpt)]
        page = next(iter(excerpt.texts))
        general = excerpt_features(excerpt, len(study.pages), study.places)
        return {
            **{name: value for name, value in general.items() if name not in _MISLEADING},
            **{f"looks_{kind}": looks(texts, kind).whole for kind in _SHOWN_LOOKS},  # share that are such
            "items": log1p(fmean(counts)),  # on a page
            "items_vary": len(set(counts)) > 1,  # in number
            "item_length": log1p(lengths[len(lengths) // 2]),  # of a usual one, on the page with the most
            "shortest_item": log1p(lengths[0]),  # there
            "items_distinct": len(set(items)) / len(items),  # share of them that differ
            "items_fixed": fmean([study.layout.showing(item) == 1 for item in items]),  # all pages have them
            "items_spread": log1p(lengths[-1]) - log1p(lengths[0]),  # the longest against the shortest
            "mentions": log1p(study.places[page].text.count(excerpt.texts[page][0][:_HEAD])),  # on the page
            "fixed_start": _is_fixed([each[0].partition(" ")[0] for each in excerpt.texts.values()], texts),  # word
            "fixed_end": _is_fixed([each[0].rpartition(" ")[2] for each in excerpt.texts.values()], texts),  # word
            "commas": fmean([", " in text or "、" in text for text in texts]),  # as in a list
            "label_inside": fmean([_LABEL_INSIDE(text) is not None for text in texts]),  # by a colon
            "address": is_address(excerpt),  # of a link or an image
            "cut_metadata": bool(excerpt.name and excerpt.rule.cut),  # it is only part of what a key has
            "json": bool(excerpt.rule.json),  # it is from JSON-LD
            "shown_echoes": sum(not each.name for each in echoes),  # other places that read the same
            "keyed_echoes": sum(bool(each.name) for each in echoes),  # and keys of metadata that do
        }

    def _of_cues(self, wanted: Wanted, candidate: Candidate) -> Row:
        cues = candidate.reading.cues
        scores = {name: _best_score(wanted, texts) for name, texts in zip(Cues._fields, cues, strict=True)}
        said = [*cues.own, *(lead.label.name for lead in candidate.leads)]
        echoed = [source.cues for source in self._echoes(candidate.excerpt)]
        return {
            **{f"cue_{name}": score for name, score in scores.items()},  # how like the name each of `Cues` is
            "own_cue": max(scores[name] for name in OWN_CUES),  # the best that speaks of the value itself
            "any_cue": max(scores.values()),  # the best of all
            "cues": sum(scores.values()),  # all together
            "echo_key": _best_score(wanted, [text for each in echoed for text in each.key]),  # of what reads the same
            "echo_cue": _best_score(wanted, [text for each in echoed for text in each.own]),  # likewise
            "claimed": max([0, *(self._best_of_all(text) - wanted.score(text) for text in said)]),  # by another field
            "fixed_words": sum(map(len, cues.within)),  # the length of those in it
            "after_colon": any(text.endswith(COLONS) for text in cues.before),  # a label stands before it
            "other_attribute": any(names_other(wanted, text) for text in cues.before + cues.header),  # it is labelled
            "other_markup": any(names_other(wanted, text) for text in cues.key + cues.markup),  # or marked as that
        }


def _is_fixed(ends: list[str], texts: list[str]) -> bool:
    """Whether texts that differ all have the same word at one end."""
    return len(set(ends)) == 1 < len(set(texts))


def _best_score(wanted: Wanted, texts: list[str]) -> float:
    return max(map(wanted.score, texts)) if texts else 0.0


def names_other(wanted: Wanted, text: str) -> bool:
    """Whether a text names an attribute of the glossary that is nothing like the wanted one."""
    named = words(text)
    entry = glossary().get(named[-1]) if 0 < len(named) <= _LONGEST_ATTRIBUTE else None
    return bool(entry and entry.kind) and not wanted.score(text)


def _of_edges(reading: Reading) -> Row:
    """How its ends lie among the pieces of text and the elements."""
    each_page = [_edges(page, stretch) for page, stretch in zip(reading.excerpt.texts, reading.stretches, strict=False)]
    row = {name: sum(each[name] for each in each_page) / len(each_page) for name in each_page[0]}
    return row | {
        "before_varies": len({each.before for each in reading.stretches}) > 1,  # what is cut off in front
        "after_varies": len({each.after for each in reading.stretches}) > 1,  # or behind
    }


def _edges(page: AlignedPage, stretch: Stretch) -> Row:
    (box, start, end), before, after = stretch
    pieces = page.view.pieces
    if start == end:
        before = after = ""
    has_next = start < end < len(pieces) and pieces[end].line == pieces[end - 1].line
    has_previous = 0 < start < end and pieces[start - 1].line == pieces[start].line
    is_uncut = start < end and not (before or after)
    return {
        "whole_box": is_uncut and (box.start, box.end) == (start, end),  # it is all the text of an element
        "one_piece": is_uncut and end - start == 1,  # it is one piece of text
        "cut_before": log1p(len(before)),  # characters of its first piece
        "cut_after": log1p(len(after)),  # and of its last
        "cut_label": before.rstrip().endswith(COLONS),  # what is cut off in front is a label
        "cut_in_words": (bool(before) and not before.rstrip().endswith(_PUNCTUATION))
        + (bool(after) and not after.lstrip().startswith(_PUNCTUATION)),  # ends at which no sign parts it from the rest
        "cut_at_bracket": after.lstrip().startswith(("(", "（", "[")),  # a remark follows
        "own_next": has_next and page.shared[end] < 1,  # its line goes on with text that varies
        "own_previous": has_previous and page.shared[start - 1] < 1,  # or starts with such
        "fixed_first": end - start > 1 and page.shared[start],  # share of the pages that have its first piece
        "fixed_last": end - start > 1 and page.shared[end - 1],  # or its last
    }


def best_lead(wanted: Wanted, candidate: Candidate) -> Lead | None:
    """Of the labels that lead to a candidate, the one that speaks most for it."""

    def strength(lead: Lead) -> float:
        return wanted.score(lead.label.name) * lead.label.probability * lead.reach

    return max(candidate.leads, key=strength, default=None)


def _of_field(wanted: Wanted) -> Row:
    return {
        **{f"wants_{kind}": wanted.kind == kind for kind in KINDS},  # by its name, its type or its samples
        "wants_many": wanted.many,  # a list
        "wants_plural": wanted.may_be_count,  # as counts are named
        "name_is_common": wanted.meaning.is_common,  # such as "price", which needs no label, and unlike "salary"
        "name_is_light": wanted.meaning.is_light,  # such as "date" or "type"
        "name_is_qualified": wanted.meaning.is_qualified,  # such as "shipping weight"
    }


def _of_label(wanted: Wanted, candidate: Candidate) -> Row:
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
        "of_reach": min(_size(texts) / _size(lead.texts), 1) if lead else _UNKNOWN,  # its share of that value
        "pair": alike.score * (probability * reach) ** 0.5,  # all of that
    }


def _size(texts: dict[AlignedPage, list[str]]) -> int:
    return sum(len(text) for each in texts.values() for text in each)


def _of_values(wanted: Wanted, texts: list[str]) -> Row:
    whole, within = wanted.share_like(texts) if wanted.kind else (_UNKNOWN, _UNKNOWN)
    samples = wanted.samples[:_SAMPLES]
    return {
        "is_kind": whole,  # share of its texts that are of the wanted kind
        "holds_kind": within,  # or hold such a value
        "lacks_kind": wanted.is_evident * (1 - within),  # or hold none, though such values are plain to see
        "evident_kind": (wanted.kind in _DISTINCTIVE) * whole,  # is of a kind that few other values have
        "more_than_kind": (wanted.kind in _DISTINCTIVE) * (within - whole),  # holds such a value, and more
        "signs": wanted.share_signed(texts) if wanted.meaning.signs else _UNKNOWN,  # or a word that such values have
        "among_samples": wanted.share_known(texts) if samples else _UNKNOWN,  # share that another site had too
        "like_samples": fmean([likeness(text, samples) for text in texts]) if samples else _UNKNOWN,  # in shape
    }


def _of_evidence(row: Row) -> Row:
    """Products that trees would need many sites to find."""
    named_by = max(row["pair"], row["own_cue"])
    return {
        "named_by": named_by,  # the likeness of its best label or cue
        "named_and_fits": named_by * (1 - row["lacks_kind"]) * min(row["fill"] * 2, 1),  # if its values bear that out
        "unnamed_and_rare": (1 - row["name_is_common"]) * (1 - max(named_by, row["any_cue"])),  # needs a name, has none
        "named_otherwise": (1 - named_by) * max(row["other_attribute"], row["other_markup"]),  # has only another's
        "title_as_title": row["wants_title"] * max(row["h1"], row["is_title"]),  # a title is wanted, and it is one
        "title_with_fixed": row["wants_title"] * max(row["fixed_start"], row["fixed_end"]),  # the site's words in it
        "prose_as_prose": row["wants_prose"] * row["prose"] * row["own_share"],  # likewise for running text
        "is_fixture": (row["variety"] == 0) * (1 - row["pair"]) * log(row["pages"]),  # never varies, unlabelled
        "list_as_list": row["wants_many"] * (2 * row["many"] - 1),  # likewise for a list
    }


def _add_standings(rows: list[Row]) -> None:
    """How each stands among its rivals."""
    best = {name: max([row[name] for row in rows], default=0) for name in ("pair", "own_cue")}
    fitting = [row for row in rows if row["is_kind"] > _MOST and row["variety"] and not row["metadata"]]
    distances = sorted({abs(row["from_title"]) for row in fitting})
    ranks = {distance: rank for rank, distance in enumerate(distances, 1)}
    for row in rows:
        row["behind_pair"] = best["pair"] - row["pair"]  # the best label's lead over its own
        row["behind_cue"] = best["own_cue"] - row["own_cue"]  # likewise
        row["fitting_rivals"] = log1p(len(distances))  # places with values of the wanted kind
        row["rank_from_title"] = log(ranks.get(abs(row["from_title"]), len(distances) + 1))  # among those


def _add_pooled(rows: list[Row], candidates: Sequence[Candidate]) -> None:
    """The most that any candidate which reads the same has of some features."""
    alike: dict[object, list[Row]] = defaultdict(list)
    for row, candidate in zip(rows, candidates, strict=True):
        alike[tuple(first_texts(candidate.excerpt)), candidate.excerpt.many].append(row)
    for group in alike.values():
        pooled = {f"pooled_{name}": max(row[name] for row in group) for name in _POOLED} | {"pooled": len(group)}
        for row in group:
            row |= pooled


def _add_alike_on_first_page(rows: list[Row], candidates: Sequence[Candidate]) -> None:
    """How a candidate compares with those that read the same on its first page."""
    alike: dict[object, list[Row]] = defaultdict(list)
    for row, candidate in zip(rows, candidates, strict=True):
        for page, texts in candidate.excerpt.texts.items():
            alike[page, texts[0], len(texts)].append(row)
    for row, candidate in zip(rows, candidates, strict=True):
        page, texts = next(iter(candidate.excerpt.texts.items()))
        others = alike[page, texts[0], len(texts)]
        row["behind_fill"] = max(other["fill"] for other in others) - row["fill"]  # another has values on more pages
        row["named_alike"] = max(other["named_by"] for other in others)  # the best label or cue that any has
