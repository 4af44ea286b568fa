"""How well the sensor agrees with the meter, and how rough it is around gaps. These describe; they predict nothing."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.period import Period
from glucoscope.model.record import Record
from glucoscope.quality.old.artefacts import bends
from glucoscope.quality.old.flags import LONG_GAP_MIN, meter_pairs

HOUR_BINS = (0, 2, 6, 12, 24, 48)

_FEWEST_PAIRS, _FEWEST_READINGS = 5, 12


@dataclass(frozen=True)
class Agreement:
    time: Array
    sensor: Array
    meter: Array

    @property
    def mard(self) -> float:
        """The mean of |sensor − meter| / meter, in percent."""
        return float(100 * np.mean(np.abs(self.sensor - self.meter) / self.meter))

    @property
    def limits(self) -> tuple[float, float, float]:
        """Bland and Altman's: the mean difference, between its mean ∓ 1.96 SD."""
        difference = self.sensor - self.meter
        bias, reach = difference.mean(), 1.96 * difference.std(ddof=1)
        return bias - reach, bias, bias + reach


def agreement(record: Record, period: Period) -> Agreement:
    sticks, readings = meter_pairs(record)
    inside = period.holds(record.meter.time[sticks])
    if inside.sum() < _FEWEST_PAIRS:
        raise TooLittleDataError(
            f"It takes {_FEWEST_PAIRS} fingersticks beside sensor readings, and there are {inside.sum()}."
        )
    return Agreement(
        record.meter.time[sticks[inside]], record.sensor.mgdl[readings[inside]], record.meter.mgdl[sticks[inside]]
    )


def roughness_around_gaps(record: Record, period: Period) -> pd.DataFrame:
    """Mean bend as a multiple of the period's mean, by hours `since` and `until` a gap of two hours or more."""
    sensor = record.sensor.within(period)
    gaps = np.flatnonzero(np.diff(sensor.elapsed_min) >= LONG_GAP_MIN)
    size = np.abs(bends(sensor)[0]) if len(gaps) else np.zeros(0)
    if not size.any():
        raise TooLittleDataError("There is no gap of two hours or more in this period.")
    minutes, passed = sensor.elapsed_min, np.searchsorted(gaps, np.arange(len(sensor)))
    hours = {
        "since": (minutes - np.r_[-np.inf, minutes[gaps + 1]][passed]) / 60,
        "until": (np.r_[minutes[gaps], np.inf][passed] - minutes) / 60,
    }
    table = pd.DataFrame(index=[f"{a}–{b} h" for a, b in pairwise(HOUR_BINS)])
    for name, values in hours.items():
        counts = np.histogram(values, HOUR_BINS)[0]
        table[name] = (
            np.histogram(values, HOUR_BINS, weights=size)[0]
            / np.where(counts >= _FEWEST_READINGS, counts, np.nan)
            / size.mean()
        )
    table.attrs["gaps"] = len(gaps)
    return table


def raw_signal(record: Record, period: Period) -> tuple[Array, Array, Array]:
    """Times, ISIG in nA and segments, for the readings that have it."""
    sensor = record.sensor.within(period)
    isig = record.rows.isig.to_numpy()[sensor.row]
    if np.isnan(isig).all():
        raise TooLittleDataError("This period holds no raw sensor signal (ISIG).")
    known = ~np.isnan(isig)
    return sensor.time[known], isig[known], sensor.segment[known]
