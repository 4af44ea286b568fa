"""One model through one test part: fitted, kept to what a device can show, and given bands from outside."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from glucoscope.backtest.across.model import TUNED_SUFFIX
from glucoscope.backtest.calibration.bands import band_offsets
from glucoscope.backtest.calibration.chances import recalibrated
from glucoscope.backtest.estimators.model_file import model_path, shipped_path
from glucoscope.backtest.estimators.rhythm import Rhythm
from glucoscope.backtest.look_ahead import checked_forecast
from glucoscope.backtest.model import Effect, Forecast, Model, ModelLook
from glucoscope.backtest.reasons import FitNote, Reason
from glucoscope.backtest.registry import DEFAULT, is_ours
from glucoscope.backtest.scoring.too_good import is_too_good
from glucoscope.backtest.split import SensorSplit, Split
from glucoscope.backtest.task import METER_RANGE_MGDL
from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.language.message import Message

_LEAST_BELIEVED_RATIO = 0.7  # of a model's RMSE to the last value's; the best published results are 0.75


@dataclass(frozen=True)
class Result:
    """One model's forecasts, as tested origins × horizons."""

    name: str
    look: ModelLook
    mgdl: Array  # NaN where a forecast made elsewhere is missing
    reach: Array  # from the forecast to each band's edge; NaN while a band cannot be calibrated
    p_low: Array | None = None
    parts: dict[Effect, Array] = field(default_factory=dict)
    rhythm: Rhythm | None = None
    notes: tuple[FitNote, ...] = ()
    # As the model gave them, and NaN where it gave none. `reach` and `p_low` are the calibrated ones.
    own_bands: Array | None = None  # the four edges, in the order of BAND_NAMES
    own_p_low: Array | None = None
    too_good: bool = False  # to be true; its label says so

    @property
    def label(self) -> str:
        return self.look.label

    def bands(self, *where: Any) -> Array:
        """The four edges, in the order of BAND_NAMES, at any index into `mgdl`."""
        return self.mgdl[where].astype(float) + self.reach[:, *where]


@dataclass(frozen=True)
class Failure:
    """Why one model has no forecasts. It is an answer and not an exception, so that the others can go on."""

    name: str
    look: ModelLook
    error: Unavailable

    @property
    def lacked_trees(self) -> bool:
        return self.error.reason is Reason.NO_TREES


def run_model(split: Split, model: Model, is_scored: bool = True) -> Result | Failure:
    """What is to be scored must be shown not to look ahead. An already fitted model is given by its `fit`."""
    try:
        _require_suitable(split, model)
        # More threads are slower on a busy machine, and would make results depend on the number of cores.
        with threadpool_limits(1):
            fitted = model.fit(split.training)
            is_checked = is_scored and not (model.is_table or _is_shipped(model))
            forecast = checked_forecast(fitted, split) if is_checked else fitted.predict(split.task)
            return _result(split, model, forecast)
    except Unavailable as error:
        # Without its traceback, which would keep the person's data alive in the cache.
        return Failure(model.name, model.look, Unavailable(error.reason, **error.facts))
    except Exception as error:  # a library's message may quote the data, so only its kind is kept
        return Failure(model.name, model.look, Unavailable(Reason.FIT_FAILED, fault=type(error).__name__))


def _is_shipped(model: Model) -> bool:
    """Our tests hold these to the past. The default with another model file is not among them."""
    return is_ours(model) and (model.name.removesuffix(TUNED_SUFFIX) != DEFAULT or model_path() == shipped_path())


def _require_suitable(split: Split, model: Model) -> None:
    if not isinstance(split.readings, model.suits):
        raise Unavailable(Reason.NOT_FOR_SENSORS if isinstance(split, SensorSplit) else Reason.NOT_FOR_FINGERSTICKS)


def _require_numbers(split: Split, forecast: Forecast) -> None:
    forecast.require_numbers(split.task)
    if not np.isfinite(forecast.mgdl[split.warm_up :]).any():
        raise Unavailable(Reason.NONE_IN_TEST_PART, since=split.test_from)


def _result(split: Split, model: Model, forecast: Forecast) -> Result:
    task = split.task
    _require_numbers(split, forecast)
    # No device reports beyond its range, so no forecast does; a reading that is out there moves the limit with it.
    lowest, highest = task.possible_mgdl
    floor = np.minimum(lowest, task.now)
    ceiling = np.maximum(highest, task.now)
    mgdl = np.round(np.clip(forecast.mgdl, floor, ceiling), 2)
    # Without a scale of its own, a model's errors are taken to grow with the square root of the level.
    level = np.where(np.isnan(mgdl), task.now, mgdl)
    scale = np.sqrt(level) if forecast.scale is None else forecast.scale
    offsets = band_offsets(split, _errors(split, mgdl), scale)

    tested = slice(split.warm_up, None)
    lowest_edge = np.minimum(floor[tested], METER_RANGE_MGDL[0])
    reach = np.maximum(offsets, lowest_edge - mgdl[tested])
    too_good = not _is_shipped(model) and is_too_good(split, mgdl[tested])
    # Half precision is exact to a thousandth of the distance, and lets ten years of every model stay in memory.
    return Result(
        name=model.name,
        look=_marked(model.look) if too_good else model.look,
        mgdl=mgdl[tested].astype(np.float32),
        reach=reach.astype(np.float16),
        p_low=_tested_chances(split, forecast.p_low),
        parts={part: change[tested].astype(np.float16) for part, change in forecast.parts.items()},
        rhythm=forecast.rhythm,
        notes=forecast.notes,
        own_bands=_own_bands(forecast, tested),
        own_p_low=None if forecast.p_low is None else forecast.p_low[tested].astype(np.float32),
        too_good=too_good,
    )


def _marked(look: ModelLook) -> ModelLook:
    """In the label, so that every table, legend and sentence that names the model carries the mark."""
    return replace(look, label=Message("{model} (too good to be true)", model=look.label))


def _own_bands(forecast: Forecast, tested: slice) -> Array | None:
    if all(edge is None for edge in forecast.edges):
        return None
    missing = np.full(forecast.mgdl.shape, np.nan)
    return np.array([missing if edge is None else edge for edge in forecast.edges], float)[:, tested]


def _errors(split: Split, mgdl: Array) -> Array:
    """The bands start from errors in the training part, which a model may know by heart.

    At a horizon where those are too small to believe, the last value's stand in for them.
    """
    warm_up = slice(split.warm_up)
    outcomes = split.task.outcomes_in(split.readings)
    errors = outcomes - mgdl
    last_value_errors = (outcomes - split.task.now)[warm_up]
    was_made = np.isfinite(errors[warm_up])
    # Only outcomes inside the training part decide, or the first bands would depend on later readings.
    decides = was_made & np.isfinite(split.task.take(warm_up).outcomes_in(split.known))
    size = np.sqrt(np.sum(errors[warm_up] ** 2, axis=0, where=decides))
    last_value_size = np.sqrt(np.sum(last_value_errors**2, axis=0, where=decides))
    is_by_heart = size < _LEAST_BELIEVED_RATIO * last_value_size
    errors[warm_up] = np.where(is_by_heart & was_made, last_value_errors, errors[warm_up])
    return errors


def _tested_chances(split: Split, p_low: Array | None) -> Array | None:
    if p_low is None:
        return None
    if isinstance(split, SensorSplit):
        p_low = recalibrated(split, p_low)
    return p_low[split.warm_up :].astype(np.float32)
