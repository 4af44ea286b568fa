"""The smooth autoregression plus absorption curves and time of day. Insulin can only lower, and carbs only raise."""

import numpy as np

from glucoscope.analysis.absorption import CARB_CURVES, INSULIN_CURVES, absorbed_ahead, doses_by_type
from glucoscope.forecast.features import day_waves
from glucoscope.forecast.smoothing import log_changes, log_lags, smooth_design
from glucoscope.forecast.task import Forecast, Model, Task
from glucoscope.model.arrays import Array

PARTS = ("Momentum", "Insulin", "Carbs", "Time of day")

_BOUNDS = {"Insulin": (-np.inf, 0), "Carbs": (0, np.inf)}
_USUAL_UNITS, _USUAL_GRAMS = 4, 40
_RIDGE = 3.0


def forecast(task: Task) -> Forecast:
    from scipy.optimize import lsq_linear

    task.require(100)
    design = smooth_design(task)
    training, testing = _inputs(task, task.training), _inputs(task, task.origins)
    part_of = np.concatenate([np.full(block.shape[2], name) for name, block in training.items()])
    bounds = np.array([_BOUNDS.get(name, (-np.inf, np.inf)) for name in part_of]).T
    penalty = _RIDGE * np.eye(len(part_of))
    penalty[: len(design.penalty), : len(design.penalty)] = design.penalty
    logs = {name: np.zeros((len(task.origins), len(task.horizons_min))) for name in training}
    for column, target in enumerate(log_changes(task).T):
        known = np.isfinite(target)
        inputs = np.hstack([block[known, column] for block in training.values()])
        root = np.linalg.cholesky(inputs.T @ inputs + penalty)
        fit = lsq_linear(root.T, np.linalg.solve(root, inputs.T @ target[known]), bounds, method="bvls").x
        for name, block in testing.items():
            logs[name][:, column] = block[:, column] @ fit[part_of == name]
    total = sum(logs.values())
    # The parts multiply; sharing out the change in proportion to their logs makes them add up, signs intact.
    per_log = task.now * np.divide(np.expm1(total), total, out=np.ones_like(total), where=total != 0)
    missing = [name.lower() for name in _BOUNDS if name not in logs]
    note = f"No {' or '.join(missing)} recorded, so that part is left out." if missing else ""
    return Forecast(task.now * np.exp(total), parts={name: per_log * log for name, log in logs.items()}, note=note)


def _inputs(task: Task, origins: Array) -> dict[str, Array]:
    """Each part's inputs, as origins × horizons × columns."""
    now, horizons = task.readings.elapsed_min[origins], task.horizons_min
    insulin = [
        absorbed_ahead(doses, curve, now, horizons) / _USUAL_UNITS
        for name, doses in doses_by_type(task.record).items()
        for curve in INSULIN_CURVES[name]
    ]
    meals = task.record.events("carbs")
    carbs = [absorbed_ahead(meals, curve, now, horizons) / _USUAL_GRAMS for curve in CARB_CURVES if len(meals)]

    def at_every_horizon(columns: Array) -> Array:
        return np.broadcast_to(columns[:, None], (len(origins), len(horizons), columns.shape[1]))

    blocks = (
        at_every_horizon(log_lags(task, origins)),
        np.stack(insulin, axis=2) if insulin else None,
        np.stack(carbs, axis=2) if carbs else None,
        at_every_horizon(day_waves(task.readings.time[origins], 4)),
    )
    return {name: block for name, block in zip(PARTS, blocks, strict=True) if block is not None}


ABOUT = "The smooth autoregression with insulin and carb absorption and time of day. Its parts can be shown."
MODEL = Model("insulin-carbs", "Insulin and carbs", ABOUT, forecast)
