"""The one backtest: any model, the same moments, bands added from outside."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from glucoscope.forecast.bands import band_offsets
from glucoscope.forecast.task import Forecast, Model, Task, outcomes
from glucoscope.model.arrays import Array
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.limits import SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.model.period import Period

BAND_NAMES = ("low80", "high80", "low95", "high95")

_METER_RANGE = (20, 600)


@dataclass(frozen=True)
class Result:
    """One model's forecasts from the test origins, as origins × horizons; or, in `failure`, why it has none."""

    name: str
    label: str
    failure: str = ""
    mgdl: Array = field(default_factory=lambda: np.zeros((0, 0)))
    reach: Array = field(default_factory=lambda: np.zeros((4, 0, 0)))  # from the forecast to each band edge
    p_low: Array | None = None
    parts: dict[str, Array] = field(default_factory=dict)
    curves: dict[str, tuple[Array, Array]] = field(default_factory=dict)
    note: str = ""

    def bands(self, *where: Any) -> Array:
        """The four edges, in the order of BAND_NAMES, at any index into `mgdl`."""
        return self.mgdl[where].astype(float) + self.reach[:, *where]


def backtest(task: Task, model: Model) -> Result:
    """A model that fails says why under its own name, so that the others can go on."""
    if not model.suits(task.record):
        return Result(
            model.name, model.label, f"It is not made for {'fingerstick logs' if task.is_log else 'sensor data'}."
        )
    try:
        # More threads are slower on a busy machine, and would make results depend on the number of cores.
        with threadpool_limits(1):
            return _with_bands(task, model, model.forecast(task))
    except GlucoscopeError as error:
        return Result(model.name, model.label, str(error))
    except Exception as error:  # a library's message may quote the data, so only its kind is kept
        return Result(model.name, model.label, f"It could not be fitted to these data ({type(error).__name__}).")


def _with_bands(task: Task, model: Model, forecast: Forecast) -> Result:
    if not np.isfinite(forecast.mgdl).all():
        raise FloatingPointError
    now = task.readings.mgdl[task.origins, None]
    # No device reports beyond its range, so no forecast does; a reading that is out there moves the limit with it.
    lowest, highest = _METER_RANGE if task.is_log else (SENSOR_FLOOR - 1, SENSOR_CEILING + 100)
    floor, ceiling = np.minimum(lowest, now), np.maximum(highest, now)
    mgdl = np.round(np.clip(forecast.mgdl, floor, ceiling), 2)
    # Without a scale of its own, a model's errors are taken to grow with the square root of the level.
    scale = np.sqrt(mgdl) if forecast.scale is None else forecast.scale
    errors = outcomes(task.readings, task.origins, task.horizons_min) - mgdl
    test = slice(task.first_test, None)
    offsets = band_offsets(task, errors, scale)
    offsets[0::2], offsets[1::2] = np.minimum(offsets[0::2], 0), np.maximum(offsets[1::2], 0)
    bands = np.maximum(mgdl[test] + offsets, np.minimum(floor[test], _METER_RANGE[0]))
    p_low = None if forecast.p_low is None else forecast.p_low[test].astype(np.float32)
    parts = {name: part[test].astype(np.float16) for name, part in forecast.parts.items()}
    # Half precision is exact to a thousandth of the distance, and lets ten years of every model stay in memory.
    arrays = mgdl[test].astype(np.float32), (bands - mgdl[test]).astype(np.float16)
    return Result(model.name, model.label, "", *arrays, p_low, parts, forecast.curves, forecast.note)


def predictions(task: Task, result: Result, period: Period | None = None) -> pd.DataFrame:
    inside = period.holds(task.tested_time) if period else slice(None)
    origins = task.tested[inside]

    def flat(values: Array, decimals: int = 2) -> Array:
        return values[inside].ravel().astype(float).round(decimals)

    columns = {
        "person": task.record.name,
        "model": result.name,
        "origin": np.repeat(task.readings.time[origins], len(task.horizons_min)),
        "horizon_min": np.round(task.ahead_min(origins).ravel(), 4),
        "forecast": flat(result.mgdl),
    }
    bands = {name: flat(band) for name, band in zip(BAND_NAMES, result.bands(), strict=True)}
    return pd.DataFrame(columns | bands | {"p_low": np.nan if result.p_low is None else flat(result.p_low, 4)})
