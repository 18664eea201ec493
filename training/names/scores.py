"""How well fields are found by name on sites that the judge has not seen."""

import warnings
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import permutations, repeat
from random import Random
from statistics import fmean
from typing import Any

import unrender
from training.fitting import in_parallel
from training.names.masking import masked_glossary
from training.sites import corpus, referee
from unrender.induction.judge import JUDGES, Judge

_OPTIONS = Namespace(pages=50, misses=False, sealed=False, redesign=None)
_ABSENT = ["horsepower", "bloodtype", "deposit", "checkout", "allergen", "tuition", "composer", "fax"]
"""Hardly any site of the corpus has one of these."""

Figures = dict[str, float]
Scorer = Callable[..., Figures]


def _offered(site: Any) -> list[bytes]:
    return referee().offered([site.pages[row["page"]] for row in site.truth[: _OPTIONS.pages]])


def by_names(site: Any) -> Figures:
    return referee().score_names(None, site, _OPTIONS)


def by_unknown_names(site: Any) -> Figures:
    with masked_glossary(Random(site.name)):
        return by_names(site)


def absent(site: Any) -> Figures:
    """The share of the fields that stay blank, where the site lacks them."""
    matches = unrender.discover(_offered(site), fields=_ABSENT).matches
    return {"blank": 100 * fmean(not match.sample for match in matches)}


def by_template(site: Any, teacher: Any) -> Figures:
    """On the fields that both have, with a template that was learned from one example of the other site."""
    score = referee()
    example = score.richest(teacher)[0]
    names = [name for name in score.record_of(site, score.richest(site)[0]) if example["fields"].get(name)]
    record = {name: example["fields"][name][: None if name in site.about["lists"] else 1] for name in names}
    record = {name: values if name in site.about["lists"] else values[0] for name, values in record.items()}
    taught = unrender.learn([(teacher.pages[example["page"]], record)], _offered(teacher))
    template = unrender.discover(_offered(site), fields=taught)
    found = ((row, template.extract(site.pages[row["page"]])) for row in site.truth[: _OPTIONS.pages])
    return score.field_figures(site, names, found, _OPTIONS)


def columns(site: Any) -> Figures:
    """F1 over the cells of a list whose columns are asked for by name."""
    score = referee()
    names = list(next(row["records"][0] for row in site.truth if row["records"]))
    template = unrender.discover(_offered(site), fields=[f"records[].{name}" for name in names])
    pages = [(row["records"], template.extract(site.pages[row["page"]])["records"]) for row in site.truth[:10]]

    def f1(name: str) -> float:
        cells = [[score.items([score.key(each.get(name)) for each in rows]) for rows in page] for page in pages]
        right = sum(score.in_order(wanted, given) for wanted, given in cells)
        return score.f1(right, sum(len(given) for _, given in cells), sum(len(wanted) for wanted, _ in cells))

    return {"f1": fmean(map(f1, names))}


def _scored(scorer: Scorer, names: tuple[str, ...], judge: Judge) -> Figures:
    JUDGES["name"] = judge
    with warnings.catch_warnings(action="ignore"):
        return scorer(*(corpus()[name] for name in names))


def _tasks() -> Iterator[tuple[str, Scorer, list[tuple[str, ...]]]]:
    details = [name for name, site in corpus().items() if referee().is_detail(site)]
    swde = [name for name in details if name.startswith("swde-")]
    lists = [name for name, site in corpus().items() if site.about["kind"] == "list" and not name.startswith("wien")]
    yield "names", by_names, [(name,) for name in details]
    yield "names, SWDE", by_names, [(name,) for name in swde]
    of_one_vertical = [pair for pair in permutations(swde, 2) if pair[0].split("-")[1] == pair[1].split("-")[1]]
    for vertical in sorted({name.split("-")[1] for name, _ in of_one_vertical}):
        yield f"template, {vertical}", by_template, [pair for pair in of_one_vertical if f"-{vertical}-" in pair[0]]
    yield "names, masked glossary", by_unknown_names, [(name,) for name in details]
    yield "columns", columns, [(name,) for name in lists]
    yield "absent", absent, [(name,) for name in details]


def report(judges: dict[str, Judge]) -> None:
    """`judges` has, for each site, one that has not seen it."""
    known: dict[tuple[Scorer, tuple[str, ...]], Figures] = {}
    for title, scorer, sites in _tasks():
        new = [names for names in sites if (scorer, names) not in known]
        figures = in_parallel(_scored, repeat(scorer), new, [judges[names[0]] for names in new])
        known.update(zip(zip(repeat(scorer), new), figures, strict=True))
        results = [known[scorer, names] for names in sites]
        print(title.ljust(22), referee().show(referee().means(results)), flush=True)
