"""Features of how each of a field's candidates compares with the others."""

import re
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from math import log, log1p
from statistics import fmean

from unrender.induction.untaught.excerpts import Excerpt
from unrender.tasks.names.appearance import FeatureRow
from unrender.tasks.names.candidates import NamedCandidate
from unrender.tasks.names.cues import PAGES
from unrender.tasks.names.request import RESEMBLES
from unrender.tasks.names.sources import first_texts

_POOLED = ("h1", "is_title", "whole_box", "named_by", "metadata", "thing")
"""Candidates that read the same lend each other these features."""
_MOSTLY = 0.5
_NEARLY_AS_WELL = 0.9
"""Beside the candidate that is named best."""
_KEYS = 4
"""So many keys of metadata are looked for in the text."""
_LONGEST_NUMERIC = 40
_HEAD = 40
"""Both are in characters."""
_NUMBER = re.compile(r"[1-9]\d*+(?:[, ]\d{3}(?!\d))*+")


def add_standings(rows: list[FeatureRow], candidates: Sequence[NamedCandidate]) -> None:
    _add_ranks(rows)
    _add_pooled(rows, candidates)
    _add_alike_on_first_page(rows, candidates)
    _add_keyed(rows, candidates)


def _add_ranks(rows: list[FeatureRow]) -> None:
    best = {name: max([row[name] for row in rows], default=0) for name in ("pair", "own_cue", "named_by")}
    shown = [row for row in rows if row["variety"] and not row["metadata"]]
    best_synonym = max(map(_synonym, shown), default=0)
    fitting = _ranks([row for row in shown if row["is_kind"] > _MOSTLY])
    named = _ranks([row for row in shown if row["named_by"] > _NEARLY_AS_WELL * best["named_by"]])
    best_named = max([row["named_and_fits"] for row in shown], default=0)
    most_prose = max(map(_prose, shown), default=0) or 1
    for row in rows:
        distance = abs(row["from_title"])
        row["behind_pair"] = best["pair"] - row["pair"]  # the best label's lead over its own
        row["behind_cue"] = best["own_cue"] - row["own_cue"]  # likewise
        row["behind_synonym"] = max(best_synonym - _synonym(row), 0)  # another has the very name, and fits
        row["best_named"] = best_named  # how well any shown value is named
        row["of_most_prose"] = _prose(row) / most_prose  # its running text beside the most that any has
        row["fitting_rivals"] = log1p(len(fitting))  # places with values of the wanted kind
        row["rank_from_title"] = log(fitting.get(distance, len(fitting) + 1))  # among those
        row["named_rivals"] = log1p(len(named))  # places that are named about as well as any
        row["rank_among_named"] = log(named.get(distance, len(named) + 1))  # from the title


def _synonym(row: FeatureRow) -> float:
    """How far it has the very name or a synonym, and values that fit."""
    return max(row["label_sharply"], row["cue_sharply"]) * (1 - row["lacks_kind"]) * row["fill"]


def _prose(row: FeatureRow) -> float:
    return row["own_share"] * min(row["of_place"], 1) * row["prose"] * row["in_paragraphs"]


def _ranks(rows: list[FeatureRow]) -> dict[float, int]:
    """Of their distances from the title."""
    return {distance: rank for rank, distance in enumerate(sorted({abs(row["from_title"]) for row in rows}), 1)}


def _add_pooled(rows: list[FeatureRow], candidates: Sequence[NamedCandidate]) -> None:
    """The most that any candidate which reads the same has of some features."""
    alike: dict[object, list[FeatureRow]] = defaultdict(list)
    for row, candidate in zip(rows, candidates, strict=True):
        alike[tuple(first_texts(candidate.excerpt)), candidate.excerpt.many].append(row)
    for group in alike.values():
        pooled = {f"pooled_{name}": max(row[name] for row in group) for name in _POOLED} | {"pooled": len(group)}
        for row in group:
            row |= pooled


def _add_alike_on_first_page(rows: list[FeatureRow], candidates: Sequence[NamedCandidate]) -> None:
    """How a candidate compares with those that read the same on its first page, or whose lists start the same."""
    alike: dict[object, list[FeatureRow]] = defaultdict(list)
    starting: dict[object, list[FeatureRow]] = defaultdict(list)
    for row, candidate in zip(rows, candidates, strict=True):
        for page, texts in candidate.excerpt.texts.items():
            alike[page, texts[0], len(texts)].append(row)
            starting[page, texts[0]].append(row)
    for row, candidate in zip(rows, candidates, strict=True):
        page, texts = next(iter(candidate.excerpt.texts.items()))
        others = alike[page, texts[0], len(texts)]
        row["behind_fill"] = max(other["fill"] for other in others) - row["fill"]  # another has values on more pages
        row["behind_items"] = max(other["items"] for other in starting[page, texts[0]]) - row["items"]  # or more items
        row["named_alike"] = max(other["named_by"] for other in others)  # the best label or cue that any has


def _add_keyed(rows: list[FeatureRow], candidates: Sequence[NamedCandidate]) -> None:
    """Metadata says what a value is, and the text has it as readers want it: "2024-03-05" and "5 March 2024"."""
    pairs = [(row, candidate.excerpt) for row, candidate in zip(rows, candidates, strict=True)]
    keyed = [(row, excerpt) for row, excerpt in pairs if row["cue_key"] > RESEMBLES and row["variety"]]
    shown = [(row, excerpt) for row, excerpt in pairs if not row["metadata"]]
    for row in rows:
        row["spells_key"] = 0  # it is what a key that is like the name has, in any spelling
        row["spelled_out"] = 0  # it is such a key's, and the text has it too
    for key_row, key in nlargest(_KEYS, keyed, key=lambda pair: pair[0]["cue_key"]):
        for row, excerpt in shown:
            share = _share_spelled(key, excerpt)
            row["spells_key"] = max(row["spells_key"], share * key_row["cue_key"])
            key_row["spelled_out"] = max(key_row["spelled_out"], share)


def _share_spelled(key: Excerpt, shown: Excerpt) -> float:
    pages = [page for page in key.texts if page in shown.texts][:PAGES]
    return fmean([_is_spelling(key.texts[page][0], shown.texts[page][0]) for page in pages] or [0])


def _is_spelling(keyed: str, shown: str) -> bool:
    """By their ends, since metadata shortens texts and adds to titles, or else by their numbers."""
    if len(shown) > 1 and (keyed.startswith(shown[:_HEAD]) or keyed.endswith(shown)):
        return True
    is_numeric = keyed[0].isdigit() and max(len(keyed), len(shown)) <= _LONGEST_NUMERIC
    numbers = _numbers(shown)[:2] if is_numeric else []
    return bool(numbers) and set(numbers) <= set(_numbers(keyed))


def _numbers(text: str) -> list[str]:
    """Without leading zeros, and without signs between thousands."""
    return [re.sub("[, ]", "", number) for number in _NUMBER.findall(text)]
