"""What each ranking signal and kind of rule adds: accuracy on labelled series with one switched off at a time."""

import argparse
import warnings
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import unrender
from benchmarks.corpus import Site, sites
from unrender.learning import rank, sources, vote, witness
from unrender.learning.locators import Locators
from unrender.learning.witness import Signs


def without_rules(unwanted):
    add = rank.Ranking.add
    return patch.object(rank.Ranking, "add", lambda self, candidate: unwanted(candidate) or add(self, candidate))


def without_cuts(*parts: str):
    return without_rules(
        lambda c: c.rule.cut and any(getattr(c.rule.cut, part) not in (None, "", ()) for part in parts)
    )


SWITCHES = {
    "nothing": [],
    "coverage": [patch.object(rank, "_COVERAGE", 0.0)],
    "likeness": [patch.object(rank, "worth", lambda *_: 1.0)],
    "setting": [patch.object(rank, "_UNLIKE_SETTING", 0.0), patch.object(rank, "_UNLIKE_ITEMS", 0.0)],
    "agreement": [patch.object(vote, "_AGREEMENT", 0.0)],
    "several": [patch.object(rank, "_SEVERAL", 0.0)],
    "foreign": [patch.object(witness, "Signs", lambda foreign, *rest: Signs([False] * len(foreign), *rest))],
    "constant": [patch.object(rank, "_CONSTANT", 0.0)],
    "residue": [patch.object(rank, "_RESIDUE", 0.0)],
    "alternatives": [patch.object(vote.Choice, "_gain", lambda *_: 0.0)],
    "synonyms of labels": [patch.object(vote, "synonyms", lambda *_, **__: ())],
    "labels": [without_rules(lambda c: any(step.label or step.opening for step in c.rule.find))],
    "table headers": [patch.object(Locators, "_by_column", lambda *_: ())],
    "positions": [without_rules(lambda c: c.way.kind == "position")],
    "attributes and JSON": [without_rules(lambda c: not c.spot.shown)],
    "own text": [without_rules(lambda c: c.rule.read == "own")],
    "tail and section": [without_rules(lambda c: c.rule.read in ("tail", "section"))],
    "cuts by line or part": [without_cuts("line", "item")],
    "cuts by shape": [without_cuts("shape")],
    "cuts by vocabulary": [patch.object(sources, "vocabulary", lambda *_: ())],
}


def exact(site: Site, example: int) -> float:
    """The share of slots that are exactly right. A field that cannot be learned counts as blank."""
    examples, siblings = site.lesson(example)
    page, record = examples[0]
    names, template = list(record), None
    while record and template is None:
        try:
            template = unrender.learn([(page, record)], siblings)
        except unrender.UnrenderError as error:
            record = {name: value for name, value in record.items() if repr(name) not in str(error)}
    found = {n: template.extract(page) if template else {} for n, page in enumerate(site.pages) if n != example}
    slots = (site.is_right(n, name, record.get(name)) for n, record in found.items() for name in names)
    return mean(slot for slot in slots if slot is not None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="*")
    warnings.simplefilter("ignore")
    every = [site for folder in parser.parse_args().corpus for site in sites(folder) if "fields" in site.truth[0]]
    if not every:
        print("signals are not scored: it needs a folder of labelled series")
        return
    for name, patches in SWITCHES.items():
        with ExitStack() as stack:
            for each in patches:
                stack.enter_context(each)
            share = mean(exact(site, example) for site in every for example in site.examples())
        print(f"without {name:24} {share:.2%}", flush=True)


if __name__ == "__main__":
    main()
