"""The smooth autoregression plus absorption curves and time of day. Insulin can only lower, and carbs only raise."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from glucoscope.backtest.estimators.smoothing import ChangeLimits, SmoothPrior, log_changes, log_lags
from glucoscope.backtest.features.history import day_waves
from glucoscope.backtest.model import Effect, Forecast, Model
from glucoscope.backtest.reasons import FitNote, Remark
from glucoscope.backtest.task import Task, Training
from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.language.message import Message
from glucoscope.review.glucose.absorption import CARB_CURVES, INSULIN_CURVES, Curve, absorbed_ahead, doses_by_type

_FEWEST_EXAMPLES = 100
_USUAL_UNITS = 4
_USUAL_GRAMS = 40
_HARMONICS = 4
_RIDGE = 3.0
_SIGNS = {Effect.INSULIN: (-np.inf, 0), Effect.CARBS: (0, np.inf)}
_ANY_SIGN = (-np.inf, np.inf)
_MISSING = {Effect.INSULIN: Remark.NO_INSULIN, Effect.CARBS: Remark.NO_CARBS}
_LARGEST_TRUSTED = 0.99  # this quantile of what the training part had absorbing

Inputs = dict[Effect, Array]  # origins × horizons × columns


@dataclass(frozen=True)
class InsulinAndCarbs:
    coefficients: dict[Effect, Array]  # horizons × columns
    largest: dict[Effect, Array]  # a dose or meal larger than any it has learned from counts as this large
    limits: ChangeLimits

    @classmethod
    def fit(cls, training: Training) -> Self:
        training.require(_FEWEST_EXAMPLES)
        inputs = _inputs(training.task)
        largest = {part: _largest_trusted(inputs[part]) for part in _SIGNS}
        inputs = _capped(inputs, largest)
        part_of_column = [part for part, block in inputs.items() for _ in range(block.shape[2])]
        bounds = np.array([_SIGNS.get(part, _ANY_SIGN) for part in part_of_column]).T
        smooth = SmoothPrior.for_inputs(inputs[Effect.MOMENTUM][:, 0]).penalty
        penalty = _RIDGE * np.eye(len(part_of_column))
        penalty[: len(smooth), : len(smooth)] = smooth
        fits = []
        for column, target in enumerate(log_changes(training).T):
            known = np.isfinite(target)
            design = np.hstack([block[known, column] for block in inputs.values()])
            fits.append(_bounded_ridge(design, target[known], penalty, bounds))
        block_ends = np.cumsum([block.shape[2] for block in inputs.values()])
        coefficients = dict(zip(inputs, np.hsplit(np.array(fits), block_ends[:-1]), strict=True))
        fitted = np.sum(list(_log_parts(inputs, coefficients).values()), axis=0)
        return cls(coefficients, largest, ChangeLimits.of(training, fitted))

    def predict(self, task: Task) -> Forecast:
        inputs = _capped(_inputs(task), self.largest)
        missing = [part for part, largest in self.largest.items() if not largest.any()]
        logs = {part: log for part, log in _log_parts(inputs, self.coefficients).items() if part not in missing}
        total = np.sum(list(logs.values()), axis=0)
        change = self.limits.change_mgdl(task, total)
        # The parts multiply; sharing out the change in proportion to their logs makes them add up, signs intact.
        mgdl_a_log = np.divide(change, total, out=task.at_every_horizon(task.now).copy(), where=total != 0)
        return Forecast(
            task.now + change,
            parts={part: mgdl_a_log * log for part, log in logs.items()},
            notes=tuple(FitNote(_MISSING[part]) for part in missing),
        )


def _inputs(task: Task) -> Inputs:
    doses = doses_by_type(task.record)
    meals = task.record.events(Kind.CARBS)
    insulin = [
        _absorbing(task, doses.get(insulin_type), curve) / _USUAL_UNITS
        for insulin_type, curves in INSULIN_CURVES.items()
        for curve in curves
    ]
    carbs = [_absorbing(task, meals, curve) / _USUAL_GRAMS for curve in CARB_CURVES]
    waves = np.column_stack(list(day_waves(task.time, _HARMONICS).values()))
    return {
        Effect.MOMENTUM: _at_every_horizon(task, log_lags(task)),
        Effect.INSULIN: np.stack(insulin, axis=2),
        Effect.CARBS: np.stack(carbs, axis=2),
        Effect.TIME_OF_DAY: _at_every_horizon(task, waves),
    }


def _log_parts(inputs: Inputs, coefficients: dict[Effect, Array]) -> dict[Effect, Array]:
    """What each part adds to the log of glucose, as origins × horizons."""
    return {part: np.einsum("ohc,hc->oh", block, coefficients[part]) for part, block in inputs.items()}


def _absorbing(task: Task, entries: pd.DataFrame | None, curve: Curve) -> Array:
    if entries is None:
        return np.zeros(task.ahead_min.shape)
    return absorbed_ahead(entries, curve, task.elapsed_min, task.ahead_min[0])


def _at_every_horizon(task: Task, columns: Array) -> Array:
    return np.broadcast_to(columns[:, None], (*task.ahead_min.shape, columns.shape[1]))


def _largest_trusted(amounts: Array) -> Array:
    """As horizons × columns; 0 for a curve that the training part never had."""
    largest = np.zeros(amounts.shape[1:])
    for horizon, column in np.ndindex(largest.shape):
        series = amounts[:, horizon, column]
        if (series > 0).any():
            largest[horizon, column] = np.quantile(series[series > 0], _LARGEST_TRUSTED)
    return largest


def _capped(inputs: Inputs, largest: dict[Effect, Array]) -> Inputs:
    return inputs | {part: np.minimum(inputs[part], cap) for part, cap in largest.items()}


def _bounded_ridge(design: Array, target: Array, penalty: Array, bounds: Array) -> Array:
    """Through the Cholesky factor, which makes it a small square problem."""
    from scipy.optimize import lsq_linear

    root = np.linalg.cholesky(design.T @ design + penalty)
    return lsq_linear(root.T, np.linalg.solve(root, design.T @ target), bounds, method="bvls").x


MODEL = Model(
    name="insulin-carbs",
    label=Message("Insulin and carbs"),
    about=Message(
        "The smooth autoregression with insulin and carb absorption and time of day. Its parts can be shown."
    ),
    fit=InsulinAndCarbs.fit,
    colour="#0e9aa7",
    symbol="cross",
    seconds=0.7,
)
