"""Fitting a judge's network, by Adam on small batches."""

from collections.abc import Sequence

import numpy as np

from training.fitting import SEED, Samples, group_numbers, softmax_errors
from unrender.induction.judge import Network, squashed

_SEEDS = 3
_UNITS = 48
_BATCH = 256
"""In candidates. Rivals stay together, so a batch of them has about so many."""
_FEWEST_GROUPS = 8
_INNER_SPREAD, _OUTER_SPREAD = 0.08, 0.1
"""The standard deviations of the layers' first weights."""
_FIRST_BIAS = -2
"""Most candidates are wrong."""
_RATE = 0.006
_DECAY = 0.08
NOISE = 0.3
"""Added to each feature, in standard deviations, so that no unit learns a single site."""
_NOISE_ROWS = 4096
"""Noise is drawn once, and its rows are used again and again."""
_LEAST_DEVIATION = 0.25
_MOMENTUM_RATE = 0.1
_SQUARE_RATE = 0.01
"""How fast Adam's running means of the gradient and of its square follow."""


def fit_network(samples: Sequence[Samples], steps: int, noise: float = NOISE) -> Network:
    """The mean of several networks from different seeds. Side by side, they are one wider network."""
    networks = [_fit_one(samples, steps, noise, np.random.default_rng(SEED + number)) for number in range(_SEEDS)]
    outer = np.concatenate([*(each.outer[:-1] for each in networks), [sum(each.outer[-1] for each in networks)]])
    return Network(np.hstack([each.inner for each in networks]), (outer / _SEEDS).astype(np.float32))


def _fit_one(samples: Sequence[Samples], steps: int, noise_level: float, chance: np.random.Generator) -> Network:
    table = squashed(np.concatenate([each.table for each in samples]))
    labels = np.concatenate([each.labels for each in samples]).astype(np.float32)
    groups = np.arange(len(labels)) if samples[0].groups is None else group_numbers(samples)
    starts = np.unique(groups, return_index=True)[1]
    sizes = np.diff([*starts, len(groups)])
    weights = np.concatenate([each.weights for each in samples])[starts]
    mean, deviation = table.mean(axis=0), np.maximum(table.std(axis=0), _LEAST_DEVIATION)
    table = np.hstack([(table - mean) / deviation, np.ones((len(table), 1), np.float32)])
    noise = chance.normal(0, noise_level, (_NOISE_ROWS, table.shape[1])).astype(np.float32)
    noise[:, -1] = 0

    # Groups are drawn by the root of their weight, and weigh the rest, so that light ones are seen too.
    drawn = np.sqrt(weights) / np.sqrt(weights).sum()
    rest = (weights / np.maximum(drawn, 1e-30) / weights.sum()).astype(np.float32)
    batches = chance.choice(len(starts), (steps, max(round(_BATCH / (sizes @ drawn)), _FEWEST_GROUPS)), p=drawn)
    inner = chance.normal(0, _INNER_SPREAD, (table.shape[1], _UNITS)).astype(np.float32)
    outer = np.append(chance.normal(0, _OUTER_SPREAD, _UNITS), _FIRST_BIAS).astype(np.float32)
    optimisers = _Adam(inner), _Adam(outer)
    for step, batch in enumerate(batches):
        within = np.repeat(np.arange(len(batch)), sizes[batch])
        rows = starts[batch][within] + np.arange(len(within)) - np.cumsum([0, *sizes[batch][:-1]])[within]
        inputs = table[rows] + noise[chance.integers(len(noise), size=len(rows))]
        units = np.maximum(inputs @ inner, 0)
        log_odds = units @ outer[:-1] + outer[-1]
        if samples[0].groups is None:
            errors = 1 / (1 + np.exp(-log_odds.clip(-30, 30))) - labels[rows]
        else:
            errors = softmax_errors(log_odds, labels[rows], within)[0]
        errors = (errors * rest[batch][within] / len(batch)).astype(np.float32)
        gradients = inputs.T @ (np.outer(errors, outer[:-1]) * (units > 0)), np.append(errors @ units, errors.sum())
        for optimiser, gradient in zip(optimisers, gradients, strict=True):
            optimiser.step(gradient, _RATE * (1 - step / steps))
    scaled = inner[:-1] / deviation[:, None]
    return Network(np.vstack([scaled, inner[-1] - mean @ scaled]), outer)


class _Adam:
    def __init__(self, values: np.ndarray) -> None:
        self.values = values
        self.momentum, self.square = np.zeros_like(values), np.zeros_like(values)
        self.steps = 0

    def step(self, gradient: np.ndarray, rate: float) -> None:
        self.steps += 1
        self.momentum += _MOMENTUM_RATE * (gradient - self.momentum)
        self.square += _SQUARE_RATE * (gradient**2 - self.square)
        size = np.sqrt(self.square / (1 - (1 - _SQUARE_RATE) ** self.steps)) + 1e-8
        self.values -= rate * (self.momentum / size + _DECAY * self.values)
