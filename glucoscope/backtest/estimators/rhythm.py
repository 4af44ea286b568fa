"""Glucose as a trend plus a daily and a weekly wave."""

from dataclasses import dataclass

import numpy as np

from glucoscope.core.arrays import DAY_MIN, MINUTE, Array, minute_of_day

MONDAY = np.datetime64("2024-01-01T00:00:00")
WEEK_MIN = 7 * DAY_MIN
GRID_MIN = 15
DAY_GRID_MIN = np.arange(0, DAY_MIN + 1, GRID_MIN)
WEEK_GRID_MIN = np.arange(0, WEEK_MIN + 1, GRID_MIN)


@dataclass(frozen=True)
class Rhythm:
    bends: Array  # the times between which the trend is straight; it goes on straight after the last
    trend: Array  # at each bend
    daily: Array  # on DAY_GRID_MIN
    weekly: Array | None  # on WEEK_GRID_MIN, from Monday; None where it was not fitted

    def at(self, time: Array) -> Array:
        minutes = (time - MONDAY) / MINUTE
        mgdl = self._trend_at(minutes) + np.interp(minute_of_day(time), DAY_GRID_MIN, self.daily)
        if self.weekly is not None:
            mgdl += np.interp(minutes % WEEK_MIN, WEEK_GRID_MIN, self.weekly)
        return mgdl

    def _trend_at(self, minutes: Array) -> Array:
        bend_min = (self.bends - MONDAY) / MINUTE
        last_slope = (self.trend[-1] - self.trend[-2]) / (bend_min[-1] - bend_min[-2])
        return np.interp(minutes, bend_min, self.trend) + last_slope * np.maximum(minutes - bend_min[-1], 0)
