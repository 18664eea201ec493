"""Fit discovery's judges, and score them on sites that they have not seen."""

import warnings
from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, repeat
from statistics import fmean
from typing import NamedTuple

import numpy as np

from training.fitting import SEED, Samples, fit, in_parallel, ship
from training.generator import is_made_up, made_up
from training.labelling import Labelled, Labeller
from training.network import NOISE, fit_network
from training.sites import FOLDS, corpus, folds, referee
from training.variants import variant_of
from unrender.heap import uncollected
from unrender.induction.features.neighbours import neighbour_features
from unrender.induction.judge import JUDGES, Judge
from unrender.sampling import spread
from unrender.tasks.discover.pairs import LIKELY

SCORED_PAGES = 50
MADE_UP = {"detail": 1000, "plain": 1200, "article": 200, "list": 700, "cards": 800}


class Recipe(NamedTuple):
    trees: int
    depth: int
    steps: int
    """Of its network's training, or 0 for no network."""
    made_up: float
    """What all made-up sites weigh together, beside all real ones."""
    for_trees: float = 1
    """The share of that weight which they have for the trees. The network has room for both kinds of site."""
    noise: float = NOISE
    """For the network. The more the sites differ, the more it needs."""


RECIPES = {
    "label": Recipe(trees=250, depth=6, steps=7000, made_up=1.4, for_trees=0.4, noise=0.55),
    "label_in_context": Recipe(trees=80, depth=3, steps=0, made_up=1),
    "reach": Recipe(trees=200, depth=5, steps=5000, made_up=3),
    "list": Recipe(trees=200, depth=5, steps=6000, made_up=2, noise=0.55),
    "main_list": Recipe(trees=80, depth=3, steps=800, made_up=1),
    "column": Recipe(trees=250, depth=6, steps=7000, made_up=1.5),
    "title": Recipe(trees=80, depth=4, steps=600, made_up=1),
    "body": Recipe(trees=80, depth=4, steps=600, made_up=1),
    "fact": Recipe(trees=80, depth=4, steps=1000, made_up=1),
}
_SHRINKAGE = 5
"""A leaf with the weight of so many right candidates counts by half."""
_PLAINLY_WRONG = 0.004
_KEPT_OF_WRONG = 0.1
"""Of the wrong candidates that a rough judge rates below the first figure, this share is kept."""
_FULLY_LABELLED = 2
"""Of every five made-up sites. The others teach only their pairs."""
_ONE_ANSWER = ("list", "title", "body")
"""The judges for which a site has one right answer."""


class Run(NamedTuple):
    """One way to show a site to discovery."""

    site: str
    variant: str = ""
    pages: int = 10
    weight: float = 1.0
    only_pairs: bool = False
    """Of a site that has pairs, nothing else is labelled. That takes half the time."""


def runs() -> list[Run]:
    real = [
        run
        for name in corpus()
        for run in (
            Run(name),
            Run(name, "renamed", pages=7, weight=1),
            Run(name, "divs", pages=4, weight=0.4, only_pairs=True),
            Run(name, pages=2, weight=0.2),
            Run(name, pages=1, weight=0.05, only_pairs=True),
        )
    ]
    seeds = [(kind, seed) for kind, count in MADE_UP.items() for seed in range(count)]
    return real + [Run(f"made-{kind}-{seed}", only_pairs=seed % 5 >= _FULLY_LABELLED) for kind, seed in seeds]


@uncollected()
def label(run: Run) -> Labelled:
    if is_made_up(run.site):
        _, kind, seed = run.site.split("-")
        site = made_up(kind, int(seed))
    else:
        site = corpus()[run.site]
    names = [row["page"] for row in site.pairs or site.truth]
    names = spread(names, run.pages) if run.pages > 1 else names[:1]
    site = replace(site, pages={name: site.pages[name] for name in names})
    labeller = Labeller(variant_of(site, run.variant), names)
    if run.site.startswith("made-cards"):
        return labeller.labelled_columns()
    if run.site.startswith("made-article"):
        return labeller.labelled_lists()
    return labeller.labelled(only_pairs=run.only_pairs and bool(site.pairs))


def weighted(name: str, labelled: dict[Run, Labelled]) -> dict[Run, Samples]:
    """One judge's samples. Each real site weighs the same, and so does each made-up one."""
    samples = {
        run: each.samples[name]
        for run, each in labelled.items()
        if name in each.samples and len(each.samples[name].labels)
    }
    made = sum(is_made_up(run.site) for run in samples)
    real = sum(run.weight for run in samples if not is_made_up(run.site))
    found = {}
    for run, each in samples.items():
        share = RECIPES[name].made_up * real / made if is_made_up(run.site) else run.weight
        right = 1 if name in _ONE_ANSWER else float(each.weights @ each.labels)
        # The square root lets a site with many answers count for more, but not in proportion.
        found[run] = replace(each, weights=each.weights * share / max(right, 1) ** 0.5)
    return found


def _fit(name: str, samples: Iterable[Samples]) -> Judge:
    samples = list(samples)
    weights, labels = (np.concatenate([getattr(each, key) for each in samples]) for key in ("weights", "labels"))
    right_weight = np.average(weights, weights=labels) / weights.mean() if samples[0].groups is None else 1
    recipe = RECIPES[name]
    # Splits at random thresholds follow single sites less closely.
    settings = {"feature_fraction": 0.3, "lambda_l2": _SHRINKAGE * right_weight, "extra_trees": bool(recipe.steps)}
    for_trees = [
        replace(each, weights=each.weights * recipe.for_trees) if is_made_up(each.site) else each for each in samples
    ]
    trees = fit(for_trees, recipe.trees, recipe.depth, **settings)
    return replace(trees, network=fit_network(samples, recipe.steps, recipe.noise)) if recipe.steps else trees


def _thinned(samples: dict[Run, Samples]) -> dict[Run, Samples]:
    """Most candidates are plainly wrong. A few of those, weighing more, teach as much in less time."""
    rough = fit(samples.values(), trees=25, depth=4, learning_rate=0.3)
    chance = np.random.default_rng(SEED)
    thinned = {}
    for run, each in samples.items():
        is_plain = (each.labels == 0) & (rough.rate(each.table) < _PLAINLY_WRONG)
        kept = (each.weights > 0) & (~is_plain | (chance.random(len(is_plain)) < _KEPT_OF_WRONG))
        weights = np.where(is_plain, each.weights / _KEPT_OF_WRONG, each.weights)
        thinned[run] = replace(each, table=each.table[kept], labels=each.labels[kept], weights=weights[kept])
    return thinned


def fit_folds(name: str, samples: dict[Run, Samples], fold_of: dict[str, int]) -> list[Judge]:
    """A judge for each fold, which has not seen it, and last one that has seen all."""
    if next(iter(samples.values())).groups is None:
        samples = _thinned(samples)
    kept = [[each for run, each in samples.items() if fold_of[run.site] != fold] for fold in range(FOLDS + 1)]
    return in_parallel(_fit, repeat(name), kept)


def in_context(labelled: dict[Run, Labelled], first: list[Judge], fold_of: dict[str, int]) -> dict[Run, Samples]:
    """The label samples with what a first judge that has not seen their site finds around each."""
    found = {}
    for run, each in weighted("label", labelled).items():
        around = neighbour_features(labelled[run].neighbours, first[fold_of[run.site]].rate(each.table).tolist())
        found[run] = replace(
            each, names=list(around[0]), table=np.array([[*row.values()] for row in around], np.float32)
        )
    return found


def fold_numbers(labelled: Iterable[Run]) -> dict[str, int]:
    made = {run.site: number % FOLDS for number, run in enumerate(labelled) if is_made_up(run.site)}
    return folds(corpus()) | made


def fit_all(labelled: dict[Run, Labelled], names: Sequence[str] = tuple(RECIPES)) -> dict[str, list[Judge]]:
    fold_of = fold_numbers(labelled)
    judges: dict[str, list[Judge]] = {}
    for name in names:
        samples = (
            in_context(labelled, judges["label"], fold_of) if name == "label_in_context" else weighted(name, labelled)
        )
        judges[name] = fit_folds(name, samples, fold_of)
    return judges


def left_out(task: str, name: str, variant: str, judges: dict[str, Judge], misses: bool = False) -> dict[str, float]:
    """The referee's figures for one site, under judges that have not seen it."""
    JUDGES.update(judges)
    options = Namespace(pages=SCORED_PAGES, misses=misses, sealed=False)
    with warnings.catch_warnings(action="ignore"):
        return referee().TASKS[task][0](None, variant_of(corpus()[name], variant), options)


def label_all() -> dict[Run, Labelled]:
    """Detail sites come first: the candidate columns of a list depend on the judge of reaches that they teach."""
    corpus()  # read once, before the workers are forked
    labelled: dict[Run, Labelled] = {}
    for kind in "detail", "list":
        some = [run for run in runs() if kind_of(run.site) == kind]
        labelled |= zip(some, in_parallel(label, some), strict=True)
        if kind == "detail":
            JUDGES["reach"] = _fit("reach", weighted("reach", labelled).values())
    return labelled


def kind_of(name: str) -> str:
    if is_made_up(name):
        return "list" if name.startswith(("made-list", "made-cards")) else "detail"
    return corpus()[name].about["kind"]


def report(task: str, variant: str, judges: dict[str, list[Judge]]) -> None:
    fold_of = folds(corpus())
    names = [name for name, site in corpus().items() if referee().TASKS[task][1](site)]
    of_its_fold = [{judge: each[fold_of[name]] for judge, each in judges.items()} for name in names]
    results = dict(zip(names, in_parallel(left_out, repeat(task), names, repeat(variant), of_its_fold), strict=True))
    means = {figure: fmean(each[figure] for each in results.values()) for figure in results[names[0]]}
    main_figure = next(iter(means))
    worst = sorted(results, key=lambda name: results[name][main_figure])[:3]
    print(f"{task} {variant}".ljust(14), *(f"{figure} {value:.1f} " for figure, value in means.items()), end=" worst: ")
    print(*(f"{name} {results[name][main_figure]:.0f}" for name in worst), sep=", ", flush=True)


def report_ceilings(labelled: dict[Run, Labelled]) -> None:
    for kind, what in ("detail", "true pairs"), ("list", "pages' lists"):
        counts = [labelled[Run(name)].reachable for name in corpus() if kind_of(name) == kind]
        print(f"Some candidate gives {100 * fmean(given / true for given, true in counts if true):.1f} % of the {what}")


def report_calibration(labelled: dict[Run, Labelled], judges: dict[str, list[Judge]]) -> None:
    """How often a label of some probability is a true one, on real sites that the judges have not seen."""
    fold_of = fold_numbers(labelled)
    rows = [
        (probability, right)
        for run, each in in_context(labelled, judges["label"], fold_of).items()
        if run == Run(run.site) and not is_made_up(run.site) and corpus()[run.site].pairs
        for probability, right, weight in zip(
            judges["label_in_context"][fold_of[run.site]].rate(each.table), each.labels, each.weights, strict=True
        )
        if weight
    ]
    for low, high in pairwise((LIKELY, 0.7, 0.9, 1)):
        rights = [right for probability, right in rows if low < probability <= high]
        print(f"Labels of probability {low} to {high}: {100 * fmean(rights):.0f} % of {len(rights)} are true")


def main() -> None:
    labelled = label_all()
    judges = fit_all(labelled)
    for name, each in judges.items():
        ship(name, each[-1])
    report_ceilings(labelled)
    report_calibration(labelled, judges)
    print("With whole sites left out:")
    for task, variant in ("pairs", ""), ("pairs", "renamed"), ("pairs", "divs"), ("lists", ""):
        report(task, variant, judges)
