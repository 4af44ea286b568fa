"""How a moment is described to a person's own forecasts. Stored weights depend on every term and trait."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from glucoscope.backtest.features.history import LARGEST, Columns, FeatureGroup, History, day_waves, lagged
from glucoscope.backtest.features.recent import USUAL_CHANGE_MGDL, usual_step_mgdl
from glucoscope.core.arrays import DAY_MIN, Array

_LAGS_MIN = (0, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180)
_SLOW_WAVES = ("day_sine_1", "day_sine_2", "day_cosine_1", "day_cosine_2")
_USUAL_SPANS = ("-60_0", "0_30", "0_60", "-30_90")
_ENTRY_AGES = (("0_5", "5_10", "10_15"), ("15_20", "20_30"), ("30_45", "45_60"), ("60_90", "90_120"))
_BASAL_AGES = (("0_15", "15_30"), ("30_60", "60_90"))

# How many terms each function below gives, and their ridge penalty.
_PLAIN_KINDS = {"trace": (12, 30), "usual": (4, 100), "time of day": (8, 300), "entries": (8, 60)}
_FURTHER_KINDS = {"bends": (5, 150), "meals": (8, 150), "by time of day": (16, 150), "basal": (2, 150)}

PLAIN_TERMS = sum(count for count, _ in _PLAIN_KINDS.values())
PENALTIES = np.concatenate([np.full(*kind, float) for kind in (_PLAIN_KINDS | _FURTHER_KINDS).values()])

Terms = Iterator[Array]


class Descriptions:
    """Of the sorted readings. Glucose is in the person's own measure throughout."""

    def __init__(self, history: History, groups: Sequence[FeatureGroup], readings: Array) -> None:
        moments = _Moments(history, groups, readings)
        plain = [*moments.trace(), *moments.usual(), *moments.waves.values(), *moments.entries()]
        further = [*moments.bends(), *moments.meals(), *moments.by_time_of_day(), *moments.basal()]
        terms = np.array(plain + further)
        self._readings = readings
        self._features = moments.features
        self._terms = terms.clip(-LARGEST, LARGEST, out=terms).T
        self._traits = np.column_stack(list(moments.traits()))

    def columns(self, readings: Array) -> Columns:
        """The groups' own."""
        places = self._readings.searchsorted(readings)
        return ((name, column[places]) for name, column in self._features.items())

    def terms_at(self, readings: Array) -> Array:
        """For a regression, with the plain terms first."""
        return self._terms[self._readings.searchsorted(readings)]

    def traits_at(self, readings: Array) -> Array:
        """Two moments are alike if these lie about 1 apart or less."""
        return self._traits[self._readings.searchsorted(readings)]


class _Moments:
    def __init__(self, history: History, groups: Sequence[FeatureGroup], readings: Array) -> None:
        pace = history.pace[readings]
        mean, _ = history.levels.over(readings, 3 * DAY_MIN)
        self.features = {name: column for group in groups for name, column in group.columns(readings)}
        self.ago = dict(zip(_LAGS_MIN, lagged(history.readings, readings, _LAGS_MIN).T / pace, strict=True))
        self.waves = day_waves(history.readings.time[readings], harmonics=4)
        self.over_mean = (history.mgdl[readings] - mean) / 50 / pace
        self.quarter_hour = self._change(15, history.since_gap_min[readings])
        self.hour = self._change(60, history.since_gap_min[readings])
        self.direction = np.tanh(self.quarter_hour)

    def traits(self) -> Terms:
        yield 3 * np.tanh(self.quarter_hour / 2)
        yield 2 * np.tanh(self.hour / 2)
        yield 2.5 * np.tanh(self.over_mean / 2)
        yield 0.5 * self.features["steep_120_240m"]
        for name in _SLOW_WAVES:
            yield 1.6 * self.waves[name]

    def trace(self) -> Terms:
        for later, earlier in pairwise(_LAGS_MIN):
            yield (self.ago[later] - self.ago[earlier]) / usual_step_mgdl(earlier - later)
        yield self.over_mean
        yield np.ones(len(self.over_mean))

    def usual(self) -> Terms:
        for span in _USUAL_SPANS:
            yield self.features[f"paced_usual_change_{span}m"]

    def entries(self) -> Terms:
        for name in ("dose", "carbs"):
            yield from self._sums(name, _ENTRY_AGES)

    def bends(self) -> Terms:
        """A rise need not go on as a fall does, nor end where one does."""
        yield from np.abs([self.quarter_hour, self.hour, self.over_mean])
        yield self.direction * self.over_mean
        yield self.direction * self.hour

    def meals(self) -> Terms:
        """A rise at a usual time is likely a meal, and a meal that has been eaten is not still to come."""
        features = self.features
        rising = np.maximum(self.direction, 0)
        yield rising * features["usual_climb_-30_0m"]
        yield rising * features["usual_climb_0_30m"]
        yield features["usual_climb_0_30m"]
        yield features["usual_climb_30_60m"]
        yield features["usual_climb_0_30m"] * features["steep_60_120m"]
        for age in ("0_60", "60_120", "120_240"):
            yield features[f"steep_{age}m"]

    def by_time_of_day(self) -> Terms:
        for name in _SLOW_WAVES:
            yield self.waves[name] * self.quarter_hour
            yield self.waves[name] * self.over_mean
        for wave in self.waves.values():
            yield wave * np.maximum(self.quarter_hour, 0)

    def basal(self) -> Terms:
        return self._sums("basal", _BASAL_AGES)

    def _change(self, minutes: int, since_gap_min: Array) -> Array:
        return np.where(since_gap_min >= minutes, self.ago[0] - self.ago[minutes], 0) / USUAL_CHANGE_MGDL[minutes]

    def _sums(self, name: str, grouped_ages: Sequence[Sequence[str]]) -> Terms:
        for ages in grouped_ages:
            yield np.sum([self.features[f"{name}_{age}m"] for age in ages], axis=0)
