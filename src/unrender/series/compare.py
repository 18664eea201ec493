"""The three questions: which pages are like this one, which belong together, and which may a template learn from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from statistics import median
from typing import Literal, TypeAlias
from zlib import crc32

from unrender.errors import PageError
from unrender.page import Page
from unrender.page.view import View
from unrender.series import tags
from unrender.series.groups import groups, near_pairs, series_of
from unrender.series.outline import Outline, PageStructure, Series, covered, likeness, outlines
from unrender.template.reading.reader import Reader

Measure: TypeAlias = Literal["slots", "tags"]

_SAMPLE = 32
_REFERENCE_FLOOR = 0.15  # the least likeness of a reference to the seed
_OF_TYPICAL = 0.35  # and the least share of the median likeness
_OF_USUAL_SLOTS = 0.4  # and the least share of the seed's usual slots that it has
_VARIANT_FLOOR = _REFERENCE_FLOOR / 2  # a page that is so like the seed, and was not kept, may be a layout variant


@dataclass(frozen=True, slots=True)
class Similarity:
    page: Page
    score: float
    """From 0 to 1."""
    match: bool
    """Whether the page shares the template."""


def scores_against(page: Page, candidates: Iterable[Page], measure: Measure) -> list[tuple[float, bool]]:
    """Each candidate's likeness to the nearest page of the series of `page`, and whether it is of that series.

    No candidate is held.
    """
    pages = chain([page], candidates)
    if measure == "tags":
        return [(score, score > tags.THRESHOLD) for score in tags.cosines(list(map(tags.tag_counts, pages)))[1:]]
    outlined = _outlines_of(pages)
    with_first = [(0, index, likeness(outlined[0], outlined[index])) for index in range(1, len(outlined))]
    pairs = [*near_pairs(outlined), *with_first]
    series = next(set(group) for group in groups(outlined, pairs) if group[0] == 0)
    scores = [0.0] * len(outlined)
    for one, other, score in pairs:
        for member, index in (one, other), (other, one):
            if member in series:
                scores[index] = max(scores[index], score)
    return [(scores[index], index in series) for index in range(1, len(outlined))]


def numbers_by_series(pages: Iterable[Page]) -> list[list[int]]:
    """The pages' numbers by template, the largest group first. No page is held."""
    return series_of(_outlines_of(pages))


def _outlines_of(pages: Iterable[Page]) -> list[Outline]:
    return outlines([PageStructure(View(page.tree)) for page in pages])


def identity_of(page: Page) -> tuple[int, int]:
    """A key that copies of a page share. Pages sorted by it stand in one order, however they were given."""
    data = page.html.encode(errors="replace") if isinstance(page.html, str) else page.html
    return crc32(data), len(data)


def references(pages: Sequence[Page], like: Sequence[Reader] = ()) -> list[Reader]:
    """The readable pages of the template of the `like` pages or, with none, of the main series, each with its view.

    It is more lenient than `similar`: to lose a layout variant harms a template more than to keep one stray.
    """
    read = []
    for page in pages:
        with suppress(PageError):
            read.append(Reader(page))
    if not read:
        return []
    every = outlines([PageStructure(reader.view) for reader in (*like, *read)])
    seeds, outlined = every[: len(like)], every[len(like) :]
    kept = set().union(*(_siblings(seed, outlined) for seed in seeds or [_most_typical(outlined)]))
    return [read[index] for index in sorted(kept)]


def _most_typical(outlined: list[Outline]) -> Outline:
    """In the series with the most distinct pages, the one that is most like the others."""
    sample = outlined[:: max(len(outlined) // _SAMPLE, 1)]
    pairs = near_pairs(sample)
    weights: Counter[int] = Counter()
    for one, other, score in pairs:
        if sample[one].texts != sample[other].texts:  # copies of one error page are no series
            weights.update({one: score, other: score})
    main = max(groups(sample, pairs), key=lambda group: len({frozenset(sample[i].texts) for i in group}))
    return sample[max(main, key=lambda index: (weights[index], len(sample[index].slots)))]


def _siblings(seed: Outline, outlined: list[Outline]) -> list[int]:
    """The numbers of the pages of the seed's template."""
    scores = {index: likeness(seed, outline) for index, outline in enumerate(outlined)}
    near = {index: score for index, score in scores.items() if score >= _REFERENCE_FLOOR}
    if not near:
        return []
    # A stray in the site's frame may have little else than slots of the series, but it lacks the usual ones.
    usual = Series([outlined[index] for index in near]).usual(seed)
    least = _OF_TYPICAL * median(near.values())
    kept = [
        index
        for index, score in near.items()
        if score >= least and covered(usual, outlined[index].slots, outlined[index].texts) >= _OF_USUAL_SLOTS
    ]
    if len(kept) < sum(score >= _VARIANT_FLOOR for score in scores.values()):
        # A variant may be far from the seed, yet close to others of the series.
        kept += next([index - 1 for index in group[1:]] for group in series_of([seed, *outlined]) if group[0] == 0)
    return kept
