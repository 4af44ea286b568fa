"""Training the population model: several networks, each from its own seed, on many people's records."""

import os
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import numpy as np

from glucoscope.forecast import network
from glucoscope.forecast.features import Features
from glucoscope.forecast.network import CHANGE_SIZE, Examples, Schedule, Weights
from glucoscope.forecast.task import HORIZONS_MIN, outcomes, went_low
from glucoscope.model.arrays import Array
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.readings import Readings
from glucoscope.model.record import Record

MEMBERS = 8
SCHEDULE = Schedule(steps=8_000, batch=512, rate=3e-3, decay=0.25, dropout=0.25)

_FEWEST_READINGS = 200


def model_path() -> Path:
    """The shipped model, unless GLUCOSCOPE_MODEL names one made by `glucoscope train`."""
    return Path(os.environ.get("GLUCOSCOPE_MODEL") or str(files("glucoscope.data") / "population.npz"))


def examples_of(known: Readings, origins: Array, features: Array) -> Examples:
    """Errors are weighed against the person's own usual change, so that steady and swinging people count alike."""
    change = (outcomes(known, origins, HORIZONS_MIN) - known.mgdl[origins, None]) / CHANGE_SIZE
    seen = np.isfinite(change)
    change = np.nan_to_num(change)
    usual = ((change**2).sum(axis=0) + 20) / (seen.sum(axis=0) + 20)
    low = went_low(known, origins, HORIZONS_MIN)
    return Examples(features, *(array.astype(np.float32) for array in (change, seen / np.maximum(usual, 0.2), low)))


def cohort_examples(cohort: Iterable[tuple[Record, int]]) -> tuple[Examples, Array]:
    """Examples from each record's first so many readings, and the odds with which to draw each."""
    people, odds = [], []
    for record, count in cohort:
        if count >= _FEWEST_READINGS:
            origins = np.arange(count)
            people.append(examples_of(record.sensor.take(slice(count)), origins, Features(record).at(origins)))
            # Long records count for more, but not in proportion; those with doses or meals are scarce, so count extra.
            odds.append(np.full(count, count**-0.5 * (1.5 if len(record.events("bolus", "carbs")) else 1)))
    if not people:
        raise TooLittleDataError(f"Training needs at least one person with {_FEWEST_READINGS} sensor readings.")
    columns = zip(*((each.features, each.change, each.weight, each.low) for each in people), strict=True)
    drawn = np.concatenate(odds)
    return Examples(*map(np.concatenate, columns)), drawn / drawn.sum()


def train_member(examples: Examples, odds: Array, seed: int, schedule: Schedule = SCHEDULE) -> Weights:
    rng = np.random.default_rng(seed)
    return network.train(network.random_weights(examples.features.shape[1], rng), examples, schedule, rng, odds)
