"""Fit the judge of `discover(fields=...)`, and score it on sites that it has not seen."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from training.fitting import SEED, Samples, in_parallel, ship
from training.generator import is_made_up
from training.names.asking import Asked, Asker
from training.names.masking import masked_glossary
from training.names.scores import report
from training.names.subjects import made_up
from training.network import fit_network
from training.sites import FOLDS, corpus, folds, origin, referee
from training.variants import variant_of
from unrender.heap import uncollected
from unrender.induction.judge import Judge, Network
from unrender.sampling import spread
from unrender.values.names import words

MADE_UP = {"subject": 450, "records": 150}
MADE_UP_WEIGHT = 1.5
"""Of all made-up sites together, beside all real ones."""
LIST_WEIGHT = 0.5
ROLES = {"field": 1, "taught": 0.3, "pair": 0.3, "hidden": 0.04, "stranger": 0.25, "absent": 0.35}
"""What the questions of each role weigh together on one site."""
STEPS = 2500
BAGS = 3
_IN_BAG = 0.8
"""The share of the sites that each bag's networks see."""
_MASKED_ONE_IN = 4
_SAMPLES = 3


class Run(NamedTuple):
    """One way to show a site."""

    site: str
    variant: str = ""
    pages: int = 8
    weight: float = 1.0
    is_masked: bool = False
    """Part of the glossary is hidden."""


def runs() -> list[Run]:
    found = []
    for name, site in corpus().items():
        if site.about["kind"] == "list":
            if not name.startswith("wien"):  # its columns have numbers for names
                found.append(Run(name, pages=3, weight=LIST_WEIGHT))
        elif site.truth:
            found += [
                Run(name),
                Run(name, "renamed", pages=4, weight=0.3),
                Run(name, pages=2, weight=0.1),
                Run(name, pages=5, weight=0.4, is_masked=True),
            ]
    for kind, count in MADE_UP.items():
        found += [Run(f"made-{kind}{seed}", is_masked=seed % _MASKED_ONE_IN == 0) for seed in range(count)]
    return found


def site_of(name: str) -> Any:
    return made_up(name) if is_made_up(name) else corpus()[name]


@cache
def _values() -> dict[tuple[str, ...], dict[str, list[str]]]:
    """Of each field, by its words, on each site that has it."""
    found: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name in dict.fromkeys(run.site for run in runs()):
        for row in site_of(name).truth[:_SAMPLES]:
            for field, values in (row.get("fields") or next(iter(row.get("records", [])), {})).items():
                found[words(field)][name] += [value[:100] for value in referee().items(values)[:_SAMPLES]]
    return found


def _samples_of_others(name: str, chance: Random) -> dict[tuple[str, ...], list[str]]:
    """For each field, the values that a template of another site would remember."""
    found = {}
    for field, sites in _values().items():
        others = [each for each in sites if is_made_up(each) == is_made_up(name) and origin(each) != origin(name)]
        found[field] = sites[chance.choice(others)] if others else []
    return found


@uncollected()
def ask(run: Run) -> list[Asked]:
    site, chance = site_of(run.site), Random(repr(run))
    names = spread([row["page"] for row in site.truth], run.pages)
    site = replace(site, pages={name: site.pages[name] for name in names})
    asker = Asker(variant_of(site, run.variant), names, chance, _samples_of_others(run.site, chance))
    with masked_glossary(chance) if run.is_masked else nullcontext():
        return list(asker.asked())


def weighted(asked: dict[Run, list[Asked]]) -> list[Samples]:
    made = sum(is_made_up(run.site) for run in asked)
    real = sum(run.weight for run in asked if not is_made_up(run.site))
    found = []
    for run, questions in asked.items():
        share = MADE_UP_WEIGHT * real / made if is_made_up(run.site) else run.weight
        counts = Counter(each.role for each in questions)
        for role, _, samples, _ in questions:
            if len(samples.labels):
                found.append(replace(samples, weights=samples.weights * share * ROLES[role] / counts[role]))
    return found


def fit_judge(samples: Sequence[Samples]) -> Judge:
    """The mean of networks that have each seen most of the sites. With so few real fields, trees lower its score."""
    sites = sorted({each.site for each in samples})
    chance = Random(SEED)
    bags = [set(chance.sample(sites, round(_IN_BAG * len(sites)))) for _ in range(BAGS)]
    networks = [fit_network([each for each in samples if each.site in bag], STEPS) for bag in bags]
    inner = np.hstack([each.inner for each in networks])
    outer = np.concatenate([*(each.outer[:-1] for each in networks), [sum(each.outer[-1] for each in networks)]])
    # A judge takes the mean of its trees and its network, so without trees the network must say twice as much.
    network = Network(_rounded(inner), _rounded(2 * outer / BAGS))
    no_trees = np.zeros((0, 0), np.int16), np.zeros((0, 0), np.float32), np.zeros((0, 1), np.float32)
    return Judge(samples[0].names, *no_trees, network=network)


def _rounded(numbers: np.ndarray) -> np.ndarray:
    """Half precision halves the file."""
    return numbers.astype(np.float16).astype(np.float32)


def fold_numbers() -> dict[str, int]:
    """The sites from SWDE are a fold of their own, since published figures are for them."""
    return {name: FOLDS if name.startswith("swde-") else fold for name, fold in folds(corpus()).items()}


def main() -> None:
    corpus()  # read once, before the workers are forked
    asked = dict(zip(runs(), in_parallel(ask, runs()), strict=True))
    samples, fold_of = weighted(asked), fold_numbers()
    kept = [[each for each in samples if fold_of.get(each.site) != fold] for fold in range(FOLDS + 1)]
    *by_fold, of_all_sites = in_parallel(fit_judge, [*kept, samples])
    ship("name", of_all_sites)
    plain = [questions for run, questions in asked.items() if run == Run(run.site) and not is_made_up(run.site)]
    ceilings = [fmean(each.marks.max(initial=0) for each in questions if each.role == "field") for questions in plain]
    print(f"The best candidates have an F1 of {100 * fmean(ceilings):.1f}")
    print("With whole sites left out:")
    report({name: by_fold[fold] for name, fold in fold_of.items()})
