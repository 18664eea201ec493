"""A judge gives each candidate a probability from its features. It is a sum of small decision trees.

Some judges add a small neural network, which errs on other candidates than the trees do. All are fitted by
`python -m training`, and their numbers lie in `weights/`.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from operator import itemgetter
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Features: TypeAlias = Mapping[str, float]

_ROWS_AT_ONCE = 512


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    inner: NDArray[np.float32]
    """For each feature and unit. A last row has the units' biases."""
    outer: NDArray[np.float32]
    """For each unit. A last number is the bias."""

    def log_odds(self, table: NDArray[np.float32]) -> NDArray[np.float32]:
        units = np.maximum(squashed(table) @ self.inner[:-1] + self.inner[-1], 0)
        return units @ self.outer[:-1] + self.outer[-1]  # type: ignore[no-any-return]


def squashed(table: NDArray[np.float32]) -> NDArray[np.float32]:
    """Counts have no bound, so a network sees their logarithms."""
    return np.sign(table) * np.log1p(np.abs(table))


@dataclass(frozen=True)
class Judge:
    """All trees are complete and equally deep. The children of node n are 2n + 1 and, for greater values, 2n + 2."""

    names: Sequence[str]
    splits: NDArray[np.int16]
    """For each tree and inner node, the number of the feature that it asks for."""
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]
    """For each tree and leaf, what it adds to the log odds."""
    slopes: NDArray[np.float32] | None = None
    """For each feature, what each unit of it adds besides."""
    network: Network | None = None

    def probabilities(self, candidates: Sequence[Features]) -> list[float]:
        if not candidates:
            return []
        return self.rate(self.table(candidates)).tolist()  # type: ignore[no-any-return]

    def odds(self, table: NDArray[np.float32]) -> list[float]:
        """For a judge that was fitted to rank: how the candidates of a table compare. The best has 1."""
        log_odds = self.log_odds(table)
        return np.exp(log_odds - log_odds.max()).tolist()  # type: ignore[no-any-return]

    def table(self, candidates: Sequence[Features]) -> NDArray[np.float32]:
        return np.array(list(map(itemgetter(*self.names), candidates)), np.float32)

    def log_odds(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        parts = [self._of_trees(table[at : at + _ROWS_AT_ONCE]) for at in range(0, len(table), _ROWS_AT_ONCE)]
        log_odds: NDArray[np.float64] = np.concatenate(parts)
        if self.slopes is not None:
            log_odds += table @ self.slopes
        return (log_odds + self.network.log_odds(table)) / 2 if self.network else log_odds

    def rate(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        """The probabilities of a table that has a row for each candidate and a column for each of `names`."""
        return np.reciprocal(1 + np.exp(-self.log_odds(table)), dtype=np.float64)  # type: ignore[no-any-return]

    def _of_trees(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        trees, inner_nodes = self.splits.shape
        row_starts = np.arange(len(table))[:, None] * table.shape[1]
        tree_starts = np.arange(trees) * inner_nodes
        node = np.zeros((len(table), trees), np.intp)
        for _ in range(inner_nodes.bit_length()):
            at = tree_starts + node
            is_greater = table.take(row_starts + self.splits.take(at)) > self.thresholds.take(at)
            node = 2 * node + 1 + is_greater
        leaf = np.arange(trees) * (inner_nodes + 1) + node - inner_nodes
        return self.leaves.take(leaf).sum(axis=1, dtype=np.float64)  # type: ignore[no-any-return]

    def save(self, file: IO[bytes]) -> None:
        trees = {"splits": self.splits, "thresholds": self.thresholds, "leaves": self.leaves}
        arrays: dict[str, Any] = trees | (self.network._asdict() if self.network else {})
        if self.slopes is not None:
            arrays["slopes"] = self.slopes
        np.savez_compressed(file, names=self.names, **arrays)


def as_rivals(probabilities: Sequence[float]) -> list[float]:
    """The probabilities of candidates of which one at most is right. The judge must have been fitted on rivals."""
    odds = [each / max(1 - each, sys.float_info.epsilon) for each in probabilities]
    total = 1 + sum(odds)
    return [each / total for each in odds]


class _Shipped(dict[str, Judge]):
    def __missing__(self, name: str) -> Judge:
        with files(__package__).joinpath("weights", f"{name}.npz").open("rb") as file, np.load(file) as data:
            network = Network(data["inner"], data["outer"]) if "inner" in data else None
            trees = data["splits"], data["thresholds"], data["leaves"]
            self[name] = Judge(data["names"].tolist(), *trees, data.get("slopes"), network)
        return self[name]


JUDGES: dict[str, Judge] = _Shipped()
"""By name. Each is read on first use; training puts in those that have not seen the site in hand."""
