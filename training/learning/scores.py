"""The ceiling of the candidates, and the scores and the calibration of the judges."""

import warnings
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

import unrender
from training.fitting import in_parallel
from training.learning.exercises import Exercise, FieldExercise
from training.learning.series import MADE_UP
from training.sites import corpus, referee
from unrender.induction.fields.rules import Candidate

_ALTERNATIVES = 2
_CONFIDENCES = (0.0, 0.5, 0.8, 0.9)
_OPTIONS = Namespace(pages=50, redesign=None, repair=False, misses=False, sealed=False)


def best_marks(field: FieldExercise, candidates: Iterable[Candidate]) -> np.ndarray:
    """Those of the best rule, with the best alternatives before or after it, chosen by the truth."""
    choices = list({id(marks): marks for marks in map(field.marks.__getitem__, candidates)}.values())
    best = max(choices, key=field.quality, default=np.zeros((2, len(field.wanted)), int))
    for _ in range(_ALTERNATIVES if field.quality(best) < 1 else 0):
        pairs = [pair for other in choices for pair in ((best, other), (other, best))]
        best = max([best, *(np.where(first[1] > 0, first, second) for first, second in pairs)], key=field.quality)
    return best


def print_ceiling(exercises: Sequence[Exercise]) -> None:
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for exercise in exercises:
        if exercise.is_scored and not exercise.site.startswith(MADE_UP):
            kind = "columns" if exercise.listings else "fields"
            for field in exercise.fields.values():
                exact = field.exact(best_marks(field, field.marks))
                figures[f"{kind}: exact slots"][exercise.site].append(exact.mean())
                figures[f"{kind}: wholly right"][exercise.site].append(exact.all())
            if exercise.listings:
                figures["units: F1"][exercise.site].append(max(f1 for _, f1 in exercise.listings))
    for name, sites in figures.items():
        print(f"ceiling of {name} {100 * fmean(map(fmean, sites.values())):.1f}")


def print_scores(leave_out: Callable[[str], None]) -> None:
    """`leave_out` puts in the judges that have not seen a site."""
    score = referee()
    for task in "fields", "records", "corrected":
        names = [name for name, site in corpus().items() if score.TASKS[task][1](site)]
        results = in_parallel(partial(_score, task, leave_out), names)
        print(f"{task}, {len(names)} sites left out: {score.show(score.means(results))}", flush=True)
    names = [name for name, site in corpus().items() if score.is_detail(site)]
    counts = sum(in_parallel(partial(calibration, leave_out), names), Counter())
    for least in _CONFIDENCES:
        right, given = counts[least, True], counts[least, True] + counts[least, False]
        print(f"confidence from {least}: {given:,} values, {100 * right / max(given, 1):.2f} % right")


def _score(task: str, leave_out: Callable[[str], None], name: str) -> dict[str, float]:
    leave_out(name)
    with warnings.catch_warnings(action="ignore"):
        return referee().TASKS[task][0](referee().TOOLS["unrender"], corpus()[name], _OPTIONS)


def calibration(leave_out: Callable[[str], None], name: str) -> Counter[tuple[float, bool]]:
    """How many values in each band of confidence are right, and how many are not."""
    leave_out(name)
    score, site = referee(), corpus()[name]
    counts: Counter[tuple[float, bool]] = Counter()
    for example in score.richest(site):
        rows: list[dict[str, Any]] = [row for row in site.truth if row is not example][: _OPTIONS.pages]
        pages, record = [site.pages[row["page"]] for row in rows], score.record_of(site, example)
        with warnings.catch_warnings(action="ignore"):
            template = unrender.learn([(site.pages[example["page"]], record)], score.offered(pages))
        for row, page in zip(rows, pages, strict=True):
            for field, finding in template.explain(page).fields.items():
                if finding.confidence is not None and field in row["fields"]:
                    wanted, got = score.compared(site, row, field, finding.value)
                    counts[max(least for least in _CONFIDENCES if finding.confidence >= least), wanted == got] += 1
    return counts
