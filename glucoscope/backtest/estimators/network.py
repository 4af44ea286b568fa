"""A small neural network in NumPy. For each horizon: the change, the size of its error and the odds of a low."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from glucoscope.core.arrays import Array

HORIZONS = 7  # of a forecast, or hours of a night

# How much each counts in the loss, beside the change.
SIZE_LOSS = 0.15
LOW_LOSS = 0.6

# So that one wild error does not throw the weights.
_STEEPEST_CHANGE_SLOPE = 2
_STEEPEST_SIZE_SLOPE = -5

_ROWS_A_BATCH = 1_000  # so that a layer stays in the processor's cache
_RARE_LOG_ODDS = -3
_WARM_UP_STEPS = 20
_MEAN_KEPT = 0.9  # Adam's two memories
_SQUARE_KEPT = 0.99

Weights = list[Array]  # a matrix and a bias for each layer, in turn


class Outputs(NamedTuple):
    """Each is rows × horizons."""

    change: Array
    log_size: Array
    log_odds: Array


@dataclass(frozen=True)
class Examples:
    features: Array
    change: Array  # in the network's unit; 0 where unknown
    weight: Array  # 0 where unknown
    low: Array

    def take(self, rows: Array) -> Self:
        return type(self)(self.features[rows], self.change[rows], self.weight[rows], self.low[rows])

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.change for part in parts]),
            np.concatenate([part.weight for part in parts]),
            np.concatenate([part.low for part in parts]),
        )


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    rate: float
    decay: float
    dropout: float  # of the first hidden layer

    def rate_at(self, step: int) -> float:
        """It rises over the first steps, and then falls to zero."""
        return self.rate * min(1, step / _WARM_UP_STEPS) * (1 - step / (self.steps + 1))


def random_weights(inputs: int, hidden: tuple[int, ...], rng: np.random.Generator) -> Weights:
    weights: Weights = []
    for wide, narrow in pairwise((inputs, *hidden, len(Outputs._fields) * HORIZONS)):
        weights.append(rng.normal(0, wide**-0.5, (wide, narrow)).astype(np.float32))
        weights.append(np.zeros(narrow, np.float32))
    # It starts out saying that little will change, and that lows are rare.
    last_matrix, last_bias = weights[-2:]
    last_matrix *= 0.1
    last_bias[-HORIZONS:] = _RARE_LOG_ODDS
    return weights


def run(weights: Weights, features: Array) -> Outputs:
    batches = np.split(features, range(_ROWS_A_BATCH, len(features), _ROWS_A_BATCH))
    return _outputs(np.vstack([_layers(weights, batch)[-1] for batch in batches]))


def run_all(members: list[Weights], features: Array) -> Outputs:
    """The mean of several networks."""
    return Outputs(*np.mean([run(member, features) for member in members], axis=0, dtype=float))


def train(
    start: Weights,
    examples: Examples,
    schedule: Schedule,
    rng: np.random.Generator,
    odds: Array | None = None,
    input_dropout: Array | None = None,
) -> Weights:
    """Adam with decoupled weight decay. `odds` weights how rows are drawn, and `input_dropout` has a share for each."""
    weights = [array.copy() for array in start]
    means = [np.zeros_like(array) for array in start]
    squares = [np.zeros_like(array) for array in start]
    draws = rng.choice(len(examples.features), (schedule.steps, schedule.batch), p=odds)
    for step, rows in enumerate(draws, 1):
        rate = schedule.rate_at(step)
        unbiased_rate = rate * (1 - _SQUARE_KEPT**step) ** 0.5 / (1 - _MEAN_KEPT**step)
        batch = examples.take(rows)
        if input_dropout is not None:
            batch = replace(batch, features=batch.features * _dropout(input_dropout, batch.features.shape, rng))
        slopes = gradients(weights, batch, _dropout(schedule.dropout, (schedule.batch, len(start[1])), rng))
        for array, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += (1 - _MEAN_KEPT) * (slope - mean)
            square += (1 - _SQUARE_KEPT) * (slope * slope - square)
            if array.ndim == 2:  # biases do not decay
                array *= 1 - rate * schedule.decay
            array -= unbiased_rate * mean / (np.sqrt(square) + 1e-7)
    return weights


def gradients(weights: Weights, batch: Examples, kept: Array | None = None) -> Weights:
    """`kept` multiplies the first hidden layer, for dropout."""
    layers = _layers(weights, batch.features, kept)
    slope = _loss_slope(_outputs(layers[-1]), batch)
    slopes: Weights = []
    for depth in reversed(range(len(layers) - 1)):
        slopes = [layers[depth].T @ slope, slope.sum(axis=0), *slopes]
        if depth > 0:
            slope = (slope @ weights[2 * depth].T) * (layers[depth] > 0)
        if depth == 1 and kept is not None:
            slope *= kept
    return slopes


def chance(log_odds: Array) -> Array:
    """The logistic function, in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def _loss_slope(outputs: Outputs, batch: Examples) -> Array:
    """Of Huber's loss for the change, Laplace likelihood for its size, and cross-entropy for the low."""
    known = batch.weight > 0
    error = outputs.change - batch.change
    size_slope = np.maximum(1 - np.abs(error) * np.exp(-outputs.log_size), _STEEPEST_SIZE_SLOPE)
    low_slope = chance(outputs.log_odds) - batch.low
    slopes = [
        np.clip(error, -_STEEPEST_CHANGE_SLOPE, _STEEPEST_CHANGE_SLOPE) * batch.weight,
        np.where(known, SIZE_LOSS * size_slope, 0),
        np.where(known, LOW_LOSS * low_slope, 0),
    ]
    return np.hstack(slopes) / len(error)


def _dropout(share: float | Array, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Factors that are 0 for that share, and 1 on average."""
    stays = rng.random(shape, np.float32) >= share
    return stays / np.asarray(1 - share, np.float32)


def _layers(weights: Weights, features: Array, kept: Array | None = None) -> list[Array]:
    """The inputs, each hidden layer and the outputs."""
    *hidden, (last_matrix, last_bias) = zip(weights[0::2], weights[1::2], strict=True)
    layers = [features.astype(last_matrix.dtype, copy=False)]
    for matrix, bias in hidden:
        layer = layers[-1] @ matrix
        layer += bias
        np.maximum(layer, 0, out=layer)
        if len(layers) == 1 and kept is not None:
            layer *= kept
        layers.append(layer)
    return [*layers, layers[-1] @ last_matrix + last_bias]


def _outputs(last_layer: Array) -> Outputs:
    return Outputs(*np.hsplit(last_layer, len(Outputs._fields)))
