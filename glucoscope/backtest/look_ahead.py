"""A model is asked again at sampled origins, with all that follows cut away. An honest one says the same."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.backtest.cutting import task_up_to
from glucoscope.backtest.model import Fitted, Forecast
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.split import Split
from glucoscope.backtest.task import Task
from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable

STRETCHES = 4  # of the test part; each gives a random origin, and the two at which the model did best
TOLERANCE = 0.1  # for rounding: in mg/dL, and in percent for a chance or a scale

_NOISE_ORIGINS = 200
_NOISE_QUANTILE = 0.75
_NOISE_FACTOR = 6  # times that quantile, which is over six standard deviations of normal noise


def checked_forecast(fitted: Fitted, split: Split) -> Forecast:
    """The forecast for the split's task, or a refusal that names an origin at which it depends on what came later."""
    unasked = _copy(fitted)
    # State that copies share, such as a class's or a module's, could keep later rows. So these come before it saw any.
    before = {place: _ask_last(unasked, task_up_to(split.task, place)) for place in _places_in_advance(split)}
    forecast = fitted.predict(split.task)
    forecast.require_numbers(split.task)
    check = _Check(unasked, _statements(forecast))
    # The latest come first, since noise is measured best on a long task.
    for place in sorted({*before, *_best_places(split, forecast.mgdl)}, reverse=True):
        check.require_same(task_up_to(split.task, place), before.get(place))
    return forecast


@dataclass
class _Check:
    unasked: Fitted
    said: Array  # with the whole record in reach
    noise: Array | float = 0  # how far a random model's answers differ by themselves, once that has been measured

    def require_same(self, cut: Task, before: Array | None) -> None:
        """At the cut task's last origin. `before` is its answer for that origin alone, from before the whole run."""
        said = self.said[len(cut.origins) - 1]
        # That origin alone is quickest. A model that carries state from one origin to the next needs them all.
        alone = _ask_last(self.unasked, cut) if before is None else before
        if self._agree(said, alone):
            return
        again = _ask(self.unasked, cut)
        self._require_agreement(said, again[-1], cut, again)
        if before is not None:
            self._require_agreement(before, _ask_last(self.unasked, cut), cut, again)

    def _require_agreement(self, one: Array, other: Array, cut: Task, answer: Array) -> None:
        if not self._agree(one, other):
            self.noise = self._noise_in(cut, answer)
        if not self._agree(one, other):
            raise Unavailable(Reason.LOOKS_AHEAD, origin=pd.Timestamp(cut.time[-1]))

    def _agree(self, said: Array, again: Array) -> bool:
        return bool(np.isclose(said, again, rtol=0, atol=TOLERANCE + self.noise, equal_nan=True).all())

    def _noise_in(self, cut: Task, answer: Array) -> Array:
        """From the same cut record with one origin fewer, since seeded draws and rounding vary only with the batch."""
        other = _ask(self.unasked, cut.take(slice(1, None)))
        differences = np.nan_to_num(np.abs(other - answer[1:]))[-_NOISE_ORIGINS:]
        return _NOISE_FACTOR * np.quantile(differences, _NOISE_QUANTILE, axis=0)


def _ask(unasked: Fitted, cut: Task) -> Array:
    """Each question goes to a new copy, which has no earlier answer to repeat."""
    try:
        forecast = _copy(unasked).predict(cut)
        forecast.require_numbers(cut)
    except Exception as error:  # its message may quote the data, so only its kind is kept
        fault = type(error).__name__
        raise Unavailable(Reason.FAILS_WHEN_CUT, origin=pd.Timestamp(cut.time[-1]), fault=fault) from None
    return _statements(forecast)


def _ask_last(unasked: Fitted, cut: Task) -> Array:
    """For the last origin alone. NaN if it fails, which is no fault yet: it may need the others."""
    try:
        return _ask(unasked, cut.take(slice(-1, None)))[-1]
    except Unavailable:
        return np.array(np.nan)


def _copy(fitted: Fitted) -> Fitted:
    try:
        return deepcopy(fitted)
    except Exception:  # one that holds a lock, a session or an open file is asked itself
        return fitted


def _statements(forecast: Forecast) -> Array:
    """All that bears on a score, as origins × statements × horizons. NaN where it is not given."""
    missing = np.full(np.shape(forecast.mgdl), np.nan)
    p_low = missing if forecast.p_low is None else forecast.p_low
    scale = missing if forecast.scale is None else np.broadcast_to(forecast.scale, missing.shape)
    log_scale = np.log(np.maximum(scale, np.finfo(float).tiny))
    edges = [missing if edge is None else edge for edge in forecast.edges]
    return np.stack([forecast.mgdl, *edges, 100 * p_low, 100 * log_scale], axis=1)


def _places_in_advance(split: Split) -> list[int]:
    """Among the task's origins, the earliest first: the first that is tested, and a random one in each stretch."""
    random = np.random.default_rng(0)
    places = {0, *(random.choice(stretch) for stretch in _stretches(split))}
    return [split.warm_up + int(place) for place in sorted(places)]


def _best_places(split: Split, mgdl: Array) -> list[int]:
    """Among the task's origins. A model that looks ahead only now and then does so where it does best."""
    errors = (mgdl[split.warm_up :] - split.outcomes) ** 2
    is_scored = np.isfinite(errors)
    errors = np.where(is_scored, errors, 0)
    changes = np.where(is_scored, (split.tested.now - split.outcomes) ** 2, 0)
    # Each horizon counts alike, whatever the size of its errors.
    usual = changes.mean(axis=0) + TOLERANCE
    gain = ((changes - errors) / usual).sum(axis=1)
    exactness = (changes / usual).sum(axis=1) / (errors / usual + TOLERANCE).sum(axis=1)
    best = [stretch[merit[stretch].argmax()] for stretch in _stretches(split) for merit in (gain, exactness)]
    return [split.warm_up + int(place) for place in best]


def _stretches(split: Split) -> list[Array]:
    tested = len(split.tested.origins)
    return np.array_split(np.arange(tested), min(STRETCHES, tested))
