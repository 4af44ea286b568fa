"""The moments that models are compared on: those whose outcome is a real reading, and that every model forecast."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.results import Result
from glucoscope.backtest.scoring.time_gain import Paths
from glucoscope.backtest.split import SensorSplit, Split
from glucoscope.backtest.task import Task
from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import LOW
from glucoscope.core.own_uncertainty import BAND_NAMES

FEWEST_MOMENTS = 5


@dataclass(frozen=True)
class Moments:
    split: Split
    column: int  # of the horizon
    places: Array  # among the tested origins
    results: tuple[Result, ...]
    unshared: int  # further moments with an outcome, which some model did not forecast

    @classmethod
    def shared_by(cls, results: Sequence[Result], split: Split, column: int, chosen: Array) -> Self:
        """Among the chosen tested origins. A model with hardly any forecasts there is left out."""
        scorable = chosen & np.isfinite(split.outcomes[:, column])
        available = int(scorable.sum())
        if available < FEWEST_MOMENTS:
            raise Unavailable(Reason.TOO_FEW_MOMENTS, needed=FEWEST_MOMENTS, moments=available, since=split.test_from)
        compared = []
        shared = scorable.copy()
        for result in results:
            forecast = scorable & np.isfinite(result.mgdl[:, column])
            if forecast.sum() >= FEWEST_MOMENTS:
                compared.append(result)
                shared &= forecast
        places = np.flatnonzero(shared)
        if not compared or len(places) < FEWEST_MOMENTS:
            raise Unavailable(Reason.TOO_FEW_SHARED_MOMENTS, needed=FEWEST_MOMENTS)
        return cls(split, column, places, tuple(compared), available - len(places))

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def task(self) -> Task:
        return self.split.tested.take(self.places)

    @property
    def horizon_min(self) -> int | None:
        return self.split.horizons_min[self.column]

    @cached_property
    def now(self) -> Array:
        return self.task.now[:, 0]

    @cached_property
    def real(self) -> Array:
        return self.split.outcomes[self.places, self.column]

    @cached_property
    def went_low(self) -> Array:
        """1 or 0 for what a chance of a low is about. NaN where a sensor is low already, since that is no forecast."""
        if not isinstance(self.split, SensorSplit):
            return (self.real < LOW).astype(float)
        return np.where(self.now < LOW, np.nan, self.split.lows[self.split.warm_up + self.places, self.column])

    def time_gain_min(self, result: Result) -> float:
        """NaN for a log, which has no trace to trail."""
        return self._paths.time_gain_min(self.forecast(result)) if self._paths else np.nan

    @cached_property
    def _paths(self) -> Paths | None:
        if not isinstance(self.split, SensorSplit):
            return None
        return Paths.of(self.task, self.split.horizons_min[self.column], self.split.interval_min)

    def compared(self, result: Result) -> Result:
        """The same result, if it is one of those compared here."""
        if result.name not in (other.name for other in self.results):
            raise Unavailable(Reason.NOT_AT_HORIZON, label=result.label)
        return result

    def forecast(self, result: Result) -> Array:
        return result.mgdl[self.places, self.column].astype(float)

    def errors(self, result: Result) -> Array:
        return self.forecast(result) - self.real

    def bands(self, result: Result) -> Array:
        return result.bands(self.places, self.column)

    def own_bands(self, result: Result) -> Array:
        if result.own_bands is None:
            return np.full((len(BAND_NAMES), len(self)), np.nan)
        return result.own_bands[:, self.places, self.column]
