"""The training examples for the networks that give the chance of a low in the night.

Nights are few, so the hours around bedtime count too, and how glucose moves is learned beside whether it goes low.
"""

from collections.abc import Sequence

import numpy as np

from glucoscope.backtest.estimators.network import HORIZONS, Examples, Schedule
from glucoscope.backtest.features import BedtimeFeatures
from glucoscope.backtest.features.earlier_nights import NIGHT_MIN
from glucoscope.backtest.features.night_risk import from_bedtime_min
from glucoscope.backtest.nights import is_covered
from glucoscope.backtest.task import SensorTask
from glucoscope.backtest.training.examples import Design, ExampleSet, compact
from glucoscope.backtest.training.training_parts import TrainingPart
from glucoscope.core.arrays import Array
from glucoscope.core.limits import LOW

FEWEST_NIGHTS = 1_000

DESIGN = Design(
    members=3,
    hidden=(64, 32),
    schedule=Schedule(steps=2_000, batch=256, rate=3e-3, decay=1.0, dropout=0.3),
    input_dropout=0.2,
)

_HOURS_MIN = np.linspace(0, NIGHT_MIN, HORIZONS + 1)[1:]
_AROUND_BEDTIME_MIN = 240
_ORIGINS_APART_MIN = 15
_USUAL_LOG_CHANGE = 0.35
_CHANGE_WEIGHT = 0.4


def night_examples(parts: Sequence[TrainingPart]) -> ExampleSet | None:
    """None where the nights are too few."""
    origins = [_origins(part) for part in parts]
    origins_a_night = 2 * _AROUND_BEDTIME_MIN / _ORIGINS_APART_MIN
    if sum(map(len, origins)) / origins_a_night < FEWEST_NIGHTS:
        return None
    weighted = [
        (_examples(part, usable), len(usable) ** 0.75)
        for part, usable in zip(parts, origins, strict=True)
        if len(usable)
    ]
    return ExampleSet.of(DESIGN, BedtimeFeatures(parts[0].record).names, weighted)


def _origins(part: TrainingPart) -> Array:
    known = part.known
    usable = (np.abs(from_bedtime_min(known.time)) <= _AROUND_BEDTIME_MIN) & (known.mgdl >= LOW)
    usable &= is_covered(known, known.elapsed_min, known.elapsed_min + NIGHT_MIN)
    return np.flatnonzero(usable)[:: _ORIGINS_APART_MIN // known.interval_min]


def _examples(part: TrainingPart, origins: Array) -> Examples:
    task = SensorTask(part.record, origins, _HOURS_MIN)
    change = np.log(task.outcomes_in(part.known) / task.now) / _USUAL_LOG_CHANGE
    examples = Examples(
        features=BedtimeFeatures(part.record).at(origins),
        change=np.nan_to_num(change).astype(np.float32),
        weight=np.where(np.isfinite(change), _CHANGE_WEIGHT, 0).astype(np.float32),
        low=task.lows_in(part.known).astype(np.float32),
    )
    return compact(examples)
