"""The summary metrics. The pages, the report and the commands all take them from here."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import ENOUGH_DAYS, ENOUGH_WEAR, LOW, STANDARD, TIGHT_HIGH, Target
from glucoscope.core.period import Period
from glucoscope.core.readings import Readings, SensorTrace
from glucoscope.core.record import Record
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.glucose.episodes import Side, episode_spans, find_episodes
from glucoscope.review.glucose.fingersticks import counted_readings, with_values
from glucoscope.review.glucose.indices import symmetric_scale
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE, Band, Shares
from glucoscope.review.glucose.variability import DayToDay, day_to_day, mage, weighted_sd
from glucoscope.review.quality.trace_checks import require_one_trace
from glucoscope.review.reasons import Reason

SUMMARY_KEYS = (
    *("mean", "sd", "cv", "gmi", "below_54", "below_70", "in_70_180", "above_180", "above_250", "in_70_140", "gri"),
    *("lbgi", "hbgi", "mage", "modd", "conga_24", "low_episodes", "high_episodes", "wear", "meets_standard"),
)

_TIGHT = Target("Tight", LOW, TIGHT_HIGH)
_GRI_WEIGHTS = {Band.VERY_LOW: 3.0, Band.LOW: 2.4, Band.HIGH: 0.8, Band.VERY_HIGH: 1.6}


@dataclass(frozen=True, eq=False)
class Metrics:
    """What sensors and fingersticks both give. A sensor's Low and High enter at its limits."""

    period: Period
    part: DayPart
    all_day: Readings

    @staticmethod
    def of(record: Record, period: Period, part: DayPart = WHOLE_DAY) -> "Metrics":
        all_day = counted_readings(record, period)
        if isinstance(all_day, SensorTrace):
            require_one_trace(all_day)
            metrics: Metrics = SensorMetrics(period, part, all_day)
        else:
            metrics = FingerstickMetrics(period, part, all_day)
        if not metrics.count:
            raise Unavailable(Reason.NO_READINGS, period=period)
        return metrics

    def figure(self, key: str) -> float | None:
        """One figure by its name, or None where this kind or amount of data cannot give it."""
        value = getattr(self, key, None)
        return None if value is None or math.isnan(value) else value

    @cached_property
    def counted(self) -> Readings:
        return self.part.select(self.all_day)

    @cached_property
    def readings(self) -> Readings:
        """A meter's Lo and Hi count in the outer bands, and are left out of these."""
        return with_values(self.counted)

    @property
    def count(self) -> int:
        return len(self.counted)

    @cached_property
    def weight(self) -> float:
        """Minutes of a sensor's readings, or the number of fingersticks."""
        return float(self.counted.weight_min.sum())

    def shares(self, target: Target = STANDARD) -> Shares:
        return self._standard if target == STANDARD else Shares.of(self.counted, target)

    @cached_property
    def _standard(self) -> Shares:
        return Shares.of(self.counted)

    @cached_property
    def mean(self) -> float:
        if not len(self.readings):
            return math.nan
        return float(np.average(self.readings.mgdl, weights=self.readings.weight_min))

    @cached_property
    def sd(self) -> float | None:
        if len(self.readings) < 2:
            return None
        return weighted_sd(self.readings.mgdl, self.readings.weight_min)

    @property
    def cv(self) -> float | None:
        return None if self.sd is None else 100 * self.sd / self.mean

    @property
    def below_54(self) -> float:
        return self._standard.exact(Band.VERY_LOW)

    @property
    def below_70(self) -> float:
        return self._standard.exact(*BELOW_RANGE)

    @property
    def in_70_180(self) -> float:
        return self._standard.exact(Band.IN_RANGE)

    @property
    def above_180(self) -> float:
        return self._standard.exact(*ABOVE_RANGE)

    @property
    def above_250(self) -> float:
        return self._standard.exact(Band.VERY_HIGH)

    @cached_property
    def in_70_140(self) -> float:
        return self.shares(_TIGHT).exact(Band.IN_RANGE)

    @property
    def meets_standard(self) -> bool:
        return False


class FingerstickMetrics(Metrics):
    """Each test counts once."""

    @property
    def per_day(self) -> float:
        return self.count / max(self.period.days, 1)


class SensorMetrics(Metrics):
    """Each reading is weighted by the time that it stands for."""

    @property
    def gmi(self) -> float:
        """3.31 + 0.02392 × mean (Bergenstal 2018)."""
        return 3.31 + 0.02392 * self.mean

    @property
    def gri(self) -> float:
        """3 × very low + 2.4 × low + 0.8 × high + 1.6 × very high, at most 100 (Klonoff 2022)."""
        return min(100.0, sum(weight * self._standard.exact(band) for band, weight in _GRI_WEIGHTS.items()))

    @cached_property
    def lbgi(self) -> float:
        return self._mean_risk(np.minimum(symmetric_scale(self.readings.mgdl), 0))

    @cached_property
    def hbgi(self) -> float:
        return self._mean_risk(np.maximum(symmetric_scale(self.readings.mgdl), 0))

    def _mean_risk(self, f: Array) -> float:
        return float(np.average(10 * f**2, weights=self.readings.weight_min))

    @cached_property
    def mage(self) -> float | None:
        return mage(self.readings)

    @cached_property
    def _day_to_day(self) -> DayToDay:
        return day_to_day(self.readings)

    @property
    def modd(self) -> float | None:
        return self._day_to_day.modd

    @property
    def conga_24(self) -> float | None:
        return self._day_to_day.conga

    def episodes(self, side: Side, target: Target = STANDARD) -> pd.DataFrame:
        """Found on whole days and placed by their start, so that the edge of a part of the day cuts none in two."""
        episodes = find_episodes(self.all_day, side, target)
        return episodes[self.part.holds(episodes.start.to_numpy())]

    @cached_property
    def low_episodes(self) -> int:
        return self._count_episodes(Side.LOW)

    @cached_property
    def high_episodes(self) -> int:
        return self._count_episodes(Side.HIGH)

    def _count_episodes(self, side: Side) -> int:
        first, _ = episode_spans(self.all_day, side.out_of_range(self.all_day.mgdl, STANDARD))
        return int(self.part.holds(self.all_day.time[first]).sum())

    @property
    def wear(self) -> float:
        """Percent of this part's own minutes."""
        return min(100.0, 100 * self.weight / self.part.minutes_in(self.period))

    @property
    def meets_standard(self) -> bool:
        """Judged on the whole day, whatever the part."""
        wear = 100 * self.all_day.weight_min.sum() / WHOLE_DAY.minutes_in(self.period)
        return bool(self.period.days >= ENOUGH_DAYS and wear >= ENOUGH_WEAR)
