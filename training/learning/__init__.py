"""Refits the judges of learning, and scores them on sites left out.

It prints the ceiling (the best that any choice among the candidates could do), the referee's scores with each site
learned by judges that have not seen it, and how often values of each confidence are right.
"""

import gc
from collections.abc import Callable, Sequence
from functools import partial

from training.fitting import Samples, in_parallel, ship
from training.learning.details import detail_series
from training.learning.exercises import Exercise, exercises
from training.learning.genres import genre_series
from training.learning.judges import STAGES
from training.learning.lists import list_series
from training.learning.scores import print_ceiling, print_scores
from training.learning.series import MADE_UP, Series, series_of
from training.sites import FOLDS, corpus, folds
from unrender.induction.judge import JUDGES, Judge

MADE_UP_SITES = {detail_series: 2200, list_series: 500, genre_series: 600}

_fold_judges: dict[str, list[Judge]] = {}
_groups: list[Samples] = []
"""The workers are forked, so they find these without their being sent."""


def main() -> None:
    gc.disable()  # millions of small objects are made, and all are kept
    jobs = [*corpus(), *(partial(make, seed) for make, count in MADE_UP_SITES.items() for seed in range(count))]
    every = [exercise for found in in_parallel(_exercises, jobs) for exercise in found]
    fold_of = folds(corpus())
    fold_of |= {each.site: int(each.site.split()[-1]) % FOLDS for each in every if each.site.startswith(MADE_UP)}
    print_ceiling(every)
    for name in STAGES:
        _fit(name, every, fold_of)
    _groups.clear()
    every.clear()
    gc.enable()
    print_scores(partial(_use_judges_without, fold_of))


def _exercises(job: str | Callable[[], Series]) -> list[Exercise]:
    """`job` names a real site, or makes one up."""
    if callable(job):
        return exercises(job())
    found = [exercise for series in series_of(corpus()[job]) for exercise in exercises(series)]
    gc.collect(0)  # a site's trees are large
    return found


def _use_judges_without(fold_of: dict[str, int], site: str) -> None:
    JUDGES.update({name: judges[fold_of[site]] for name, judges in _fold_judges.items()})


def _fit(name: str, every: Sequence[Exercise], fold_of: dict[str, int]) -> None:
    """A judge for each fold, and one on all the sites, which is shipped."""
    _groups.clear()
    for exercise in every:
        _use_judges_without(fold_of, exercise.site)
        _groups.extend(STAGES[name].samples(exercise))
    *_fold_judges[name], whole = in_parallel(partial(_fit_without, name, fold_of), range(FOLDS + 1))
    ship(name, whole)
    print(f"{name}: fitted on {sum(len(group.labels) for group in _groups):,} candidates", flush=True)


def _fit_without(name: str, fold_of: dict[str, int], fold: int) -> Judge:
    return STAGES[name].fit([group for group in _groups if fold_of[group.site] != fold])
