"""A small neural network in NumPy. For each horizon: the change, the size of its error and the odds of a low."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from glucoscope.forecast.task import HORIZONS_MIN
from glucoscope.model.arrays import Array

# The usual size of a change at each horizon, in mg/dL, so that every output is of about unit size.
CHANGE_SIZE = (2.1 * HORIZONS_MIN**0.7).astype(np.float32)

_HIDDEN = (160, 80)
_SIDE_LOSS = 0.15  # how much the error's size and the odds of a low count beside the change

Weights = list[Array]  # a matrix and a bias for each layer, in turn


@dataclass(frozen=True)
class Examples:
    features: Array
    change: Array  # over CHANGE_SIZE; 0 where unknown
    weight: Array  # 0 where unknown
    low: Array

    def take(self, which: Array) -> "Examples":
        return Examples(self.features[which], self.change[which], self.weight[which], self.low[which])


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    rate: float
    decay: float = 0.0
    dropout: float = 0.0


def random_weights(inputs: int, rng: np.random.Generator) -> Weights:
    weights: Weights = []
    for wide, narrow in pairwise((inputs, *_HIDDEN, 3 * len(HORIZONS_MIN))):
        weights += [rng.normal(0, wide**-0.5, (wide, narrow)).astype(np.float32), np.zeros(narrow, np.float32)]
    weights[-2] *= 0.1
    weights[-1][-len(HORIZONS_MIN) :] = -3
    return weights


def run(weights: Weights, features: Array) -> Array:
    """Outputs as 3 × rows × horizons: the change over CHANGE_SIZE, the log of its error's size, a low's log odds."""
    return _heads(_forward(weights, features)[-1])


def train(
    start: Weights, examples: Examples, schedule: Schedule, rng: np.random.Generator, odds: Array | None = None
) -> Weights:
    """Adam with decoupled weight decay and a rate that falls to zero. `odds` weights how rows are drawn."""
    weights = [array.copy() for array in start]
    means, squares = [np.zeros_like(array) for array in start], [np.zeros_like(array) for array in start]
    draws = rng.choice(len(examples.features), (schedule.steps, schedule.batch), p=odds)
    for step, rows in enumerate(draws, 1):
        rate = schedule.rate * min(1, step / 20) * (1 - step / (schedule.steps + 1))
        size = rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        slopes = gradients(weights, examples.take(rows), schedule.dropout, rng)
        for array, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            array *= 1 - rate * schedule.decay * (array.ndim == 2)
            array -= size * mean / (np.sqrt(square) + 1e-7)
    return weights


def gradients(weights: Weights, batch: Examples, dropout: float, rng: np.random.Generator) -> Weights:
    """Of squared error for the change, Laplace likelihood for its size, and cross-entropy for the low."""
    keep = (
        (rng.random((len(batch.features), _HIDDEN[0]), np.float32) >= dropout) / np.float32(1 - dropout)
        if dropout
        else None
    )
    layers = _forward(weights, batch.features, keep)
    change, log_size, log_odds = _heads(layers[-1])
    error, known = change - batch.change, np.float32(_SIDE_LOSS) * (batch.weight > 0)
    sized = np.maximum(1 - np.abs(error) * np.exp(-log_size), -5)
    slope = np.hstack([error * batch.weight, sized * known, 4 * (chance(log_odds) - batch.low) * known]) / len(error)
    slopes: Weights = []
    for index in range(len(layers) - 2, -1, -1):
        slopes = [layers[index].T @ slope, slope.sum(axis=0), *slopes]
        if index:
            slope = (slope @ weights[2 * index].T) * (layers[index] > 0)
            slope *= keep if index == 1 and keep is not None else 1
    return slopes


def chance(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def save(members: Sequence[Weights], path: Path) -> None:
    layers = {
        f"layer_{index}": np.stack(arrays).astype(np.float16) for index, arrays in enumerate(zip(*members, strict=True))
    }
    with path.open("wb") as target:
        np.savez_compressed(target, allow_pickle=False, **layers)


def load(path: Path) -> list[Weights]:
    with np.load(path, allow_pickle=False) as stored:
        layers = [stored[f"layer_{index}"].astype(np.float32) for index in range(len(stored.files))]
    return [list(member) for member in zip(*layers, strict=True)]


def _forward(weights: Weights, features: Array, keep: Array | None = None) -> list[Array]:
    layers = [features]
    for index in range(0, len(weights), 2):
        layer = layers[-1] @ weights[index] + weights[index + 1]
        if index < len(weights) - 2:
            np.maximum(layer, 0, out=layer)
        if index == 0 and keep is not None:
            layer *= keep
        layers.append(layer)
    return layers


def _heads(outputs: Array) -> Array:
    return outputs.reshape(len(outputs), 3, -1).transpose(1, 0, 2)
