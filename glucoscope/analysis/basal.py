"""What a pump delivered between boluses."""

from dataclasses import dataclass

import numpy as np

from glucoscope.model.arrays import DAY_MIN, Array, running_total
from glucoscope.model.record import Record

# A rate with no end holds until the next one, but is not trusted for longer than this.
_LONGEST_MIN = 3 * DAY_MIN


@dataclass(frozen=True)
class Basal:
    """A step function: each rate (U/h; NaN where unknown) holds from its time to the next."""

    start_min: Array
    rate: Array

    def rate_at(self, elapsed_min: Array) -> Array:
        return np.r_[np.nan, self.rate][np.searchsorted(self.start_min, elapsed_min, "right")]

    def units_by(self, elapsed_min: Array) -> Array:
        return self._integral(np.nan_to_num(self.rate) / 60, elapsed_min)

    def known_min_by(self, elapsed_min: Array) -> Array:
        return self._integral(1.0 * ~np.isnan(self.rate), elapsed_min)

    def _integral(self, per_min: Array, elapsed_min: Array) -> Array:
        if not len(per_min):
            return np.zeros(np.shape(elapsed_min))
        return np.interp(elapsed_min, self.start_min, running_total(per_min[:-1] * np.diff(self.start_min)))


def basal_of(record: Record) -> Basal:
    """A temporary rate or a suspension interrupts the last scheduled rate, which then comes back."""
    rows = record.events("basal_rate", "basal_resume")
    start, length = rows.elapsed_min.to_numpy(), rows.duration_min.to_numpy()
    temporary = ~np.isnan(length)
    scheduled = rows.value.where(~temporary & (rows.detail != "suspended")).ffill().to_numpy()
    rate = np.where(rows.kind == "basal_resume", scheduled, rows.value)
    following = np.r_[start[1:], np.inf][: len(start)]
    ends, expires = start + np.clip(length, 0, _LONGEST_MIN), start + _LONGEST_MIN
    ended, expired = ends < following, expires < following
    times = np.r_[start, ends[ended], expires[expired]]
    order = np.argsort(times, kind="stable")
    return Basal(times[order], np.r_[rate, scheduled[ended], np.full(expired.sum(), np.nan)][order])
