"""Fit the judge of `discover(fields=...)`, and score it on sites that it has not seen."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any, NamedTuple

from training.fitting import Samples, fit
from training.generator import is_made_up
from training.names.asking import Asked, Asker
from training.names.subjects import subject_site
from training.network import fit_network
from training.sites import corpus, origin, referee
from training.variants import variant_of
from unrender.heap import uncollected
from unrender.induction.judge import Judge
from unrender.sampling import spread
from unrender.values.names import words

MADE_UP = 500
MADE_UP_WEIGHT = 0.5
"""Of all made-up sites together, beside all real ones."""
LIST_WEIGHT = 0.5
ROLES = {"field": 1, "taught": 0.3, "pair": 0.3, "hidden": 0.15, "stranger": 0.15, "absent": 0.2}
"""What the questions of each role weigh together on one site."""
TREES, DEPTH, STEPS = 200, 4, 2500
_SAMPLES = 5
_RISING = re.compile(
    r"cue_.*|own_cue|any_cue|cues|echo_.*|label|label_(?!inside).*|reach|pair|.*_kind|signs|.*_samples"
)
"""More of these features never speaks against a candidate."""


class Run(NamedTuple):
    """One way to show a site."""

    site: str
    variant: str = ""
    pages: int = 10
    weight: float = 1.0


def runs() -> list[Run]:
    found = []
    for name, site in corpus().items():
        if site.about["kind"] == "list":
            if not name.startswith("wien"):  # its columns have numbers for names
                found.append(Run(name, pages=3, weight=LIST_WEIGHT))
        elif site.truth:
            found += [Run(name), Run(name, "renamed", 4, 0.3), Run(name, "", 2, 0.1), Run(name, "", 1, 0.05)]
    return found + [Run(f"made-subject{seed}") for seed in range(MADE_UP)]


def site_of(name: str) -> Any:
    return subject_site(int(name.removeprefix("made-subject"))) if is_made_up(name) else corpus()[name]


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
    names = spread([row["page"] for row in site.truth], run.pages) if run.pages > 1 else [site.truth[0]["page"]]
    site = replace(site, pages={name: site.pages[name] for name in names})
    return list(Asker(variant_of(site, run.variant), names, chance, _samples_of_others(run.site, chance)).asked())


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


def fit_judge(samples: Iterable[Samples]) -> Judge:
    samples = list(samples)
    rising = [int(bool(_RISING.fullmatch(name))) for name in samples[0].names]
    trees = fit(samples, TREES, DEPTH, feature_fraction=0.3, extra_trees=True, lambda_l2=5, monotone_constraints=rising)
    return replace(trees, network=fit_network(samples, STEPS))
