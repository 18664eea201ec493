"""From labelled candidates to a judge."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import lightgbm
import numpy as np

from unrender.induction import judge
from unrender.induction.judge import Features, Judge

WEIGHTS = Path(judge.__file__).parent / "weights"
SEED = 1

T = TypeVar("T")


@dataclass
class Samples:
    """Candidates from one run on one site."""

    site: str
    names: list[str]
    table: np.ndarray
    labels: np.ndarray
    """From 0 to 1: how right each candidate is."""
    weights: np.ndarray
    groups: np.ndarray | None = None
    """Where one candidate at most of a group is right, the number of each one's group, from 0."""

    @staticmethod
    def of(site: str, rows: Sequence[tuple[Features, float, float]]) -> "Samples":
        """`rows` has each candidate's features, label and weight."""
        names = list(rows[0][0]) if rows else []
        table = np.array([[features[name] for name in names] for features, _, _ in rows], np.float32)
        labels = np.array([label for _, label, _ in rows], float)
        return Samples(site, names, table, labels, np.array([weight for _, _, weight in rows], float))


def fit(samples: Iterable[Samples], trees: int, depth: int, **settings: Any) -> Judge:
    """The weights are used as they are given. `settings` go to LightGBM."""
    samples = [each for each in samples if len(each.labels)]
    weights = np.concatenate([each.weights for each in samples])
    data = lightgbm.Dataset(
        np.concatenate([each.table for each in samples]),
        np.concatenate([each.labels for each in samples]),
        weight=weights / weights.mean(),
    )
    defaults = {
        "objective": "cross_entropy",
        "max_depth": depth,
        "num_leaves": 2**depth,
        "learning_rate": 0.08,
        "feature_fraction": 0.4,
        "lambda_l2": 10,
        "max_bin": 63,
        "use_missing": False,
        "seed": SEED,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    if samples[0].groups is not None:
        defaults["objective"] = _among_rivals(samples)
    booster = lightgbm.train(defaults | settings, data, trees)
    return _complete(samples[0].names, [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], depth)


def group_numbers(samples: Sequence[Samples]) -> np.ndarray:
    """The groups of all the samples, numbered through."""
    offsets = np.cumsum([0, *(each.groups.max() + 1 for each in samples)])
    return np.concatenate([each.groups + offset for each, offset in zip(samples, offsets, strict=False)])


def softmax_errors(log_odds: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gradients and curvatures of a softmax over each group. "None of them" is a further rival, at log odds 0."""

    def within_group(values: np.ndarray, more: float) -> np.ndarray:
        return values / (np.bincount(groups, values)[groups] + more)

    odds = np.exp(log_odds.astype(float).clip(-50, 50))
    given = within_group(odds, 1)
    # Several may be right. Half of the credit goes to all of those, and half to the ones that lead already.
    wanted = (within_group(labels, 1e-9) + within_group(labels * odds, 1e-30)) / 2
    return given - wanted, np.maximum(given * (1 - given), 1e-4)


def _among_rivals(samples: list[Samples]) -> Callable[[np.ndarray, Any], tuple[np.ndarray, np.ndarray]]:
    groups = group_numbers(samples)
    labels = np.concatenate([each.labels for each in samples]).astype(float)
    weights = np.concatenate([each.weights for each in samples])
    weights = weights / weights[np.unique(groups, return_index=True)[1]].mean()

    def objective(log_odds: np.ndarray, _: Any) -> tuple[np.ndarray, np.ndarray]:
        gradients, curvatures = softmax_errors(log_odds, labels, groups)
        return weights * gradients, weights * curvatures

    return objective


def _complete(names: list[str], trees: list[dict[str, Any]], depth: int) -> Judge:
    """A leaf that stands too high is copied to all the leaves below its place."""
    inner_nodes = 2**depth - 1
    splits = np.zeros((len(trees), inner_nodes), np.int16)
    thresholds = np.zeros((len(trees), inner_nodes), np.float32)
    leaves = np.zeros((len(trees), inner_nodes + 1), np.float32)
    for number, root in enumerate(trees):
        pending = [(0, root)]
        while pending:
            place, node = pending.pop()
            if place >= inner_nodes:
                leaves[number, place - inner_nodes] = node["leaf_value"]
                continue
            splits[number, place] = node.get("split_feature", 0)
            thresholds[number, place] = node.get("threshold", 0)
            pending += [(2 * place + 1, node.get("left_child", node)), (2 * place + 2, node.get("right_child", node))]
    return Judge(names, splits, thresholds, leaves)


def ship(name: str, fitted: Judge) -> None:
    with (WEIGHTS / f"{name}.npz").open("wb") as file:
        fitted.save(file)


def in_parallel(work: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """`map` on all cores. The workers are forked, so they see the judges that are in use now."""
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        return list(pool.map(work, *arguments))
