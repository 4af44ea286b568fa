"""The summary metrics. The pages, the report and the commands all take them from here."""

import math
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import ENOUGH_DAYS, ENOUGH_WEAR, LOW, STANDARD, TIGHT_HIGH, Target
from glucoscope.core.period import Period
from glucoscope.core.readings import Readings, SensorTrace
from glucoscope.core.record import Record
from glucoscope.core.units import MGDL_PER_MMOL
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.glucose.episodes import Side, episode_spans, find_episodes
from glucoscope.review.glucose.fingersticks import counted_readings, with_values
from glucoscope.review.glucose.indices import symmetric_scale
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE, Band, Shares
from glucoscope.review.glucose.variability import conga, mage, modd, weighted_sd
from glucoscope.review.quality.trace_checks import require_one_trace
from glucoscope.review.reasons import Reason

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
        """One figure by its key in METRICS, or None where this kind or amount of data cannot give it."""
        value = getattr(self, key) if isinstance(self, METRICS[key].given_by) else None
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
    def gmi_mmol_mol(self) -> float:
        """12.71 + 4.70587 × mean in mmol/L, from the same paper."""
        return 12.71 + 4.70587 * self.mean / MGDL_PER_MMOL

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
    def modd(self) -> float | None:
        return modd(self.readings)

    @cached_property
    def conga_24(self) -> float | None:
        return conga(self.readings, hours=24)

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


class Listing(Flag):
    """Where a metric is listed."""

    SUMMARY = auto()  # the `summary` command, and the tables of cohorts
    SENSOR_TILES = auto()
    LOG_TILES = auto()
    EXPERT_TILES = auto()


@dataclass(frozen=True)
class Metric:
    given_by: type[Metrics]  # which has a property by the name of its key
    listed_in: Listing


METRICS = {
    "mean": Metric(Metrics, Listing.SUMMARY | Listing.SENSOR_TILES | Listing.LOG_TILES),
    "sd": Metric(Metrics, Listing.SUMMARY | Listing.LOG_TILES | Listing.EXPERT_TILES),
    "cv": Metric(Metrics, Listing.SUMMARY | Listing.SENSOR_TILES | Listing.LOG_TILES),
    "gmi": Metric(SensorMetrics, Listing.SUMMARY | Listing.SENSOR_TILES),
    "below_54": Metric(Metrics, Listing.SUMMARY),
    "below_70": Metric(Metrics, Listing.SUMMARY),
    "in_70_180": Metric(Metrics, Listing.SUMMARY),
    "above_180": Metric(Metrics, Listing.SUMMARY),
    "above_250": Metric(Metrics, Listing.SUMMARY),
    "in_70_140": Metric(Metrics, Listing.SUMMARY | Listing.SENSOR_TILES),
    "gri": Metric(SensorMetrics, Listing.SUMMARY | Listing.SENSOR_TILES),
    "lbgi": Metric(SensorMetrics, Listing.SUMMARY | Listing.EXPERT_TILES),
    "hbgi": Metric(SensorMetrics, Listing.SUMMARY | Listing.EXPERT_TILES),
    "mage": Metric(SensorMetrics, Listing.SUMMARY | Listing.EXPERT_TILES),
    "modd": Metric(SensorMetrics, Listing.SUMMARY | Listing.EXPERT_TILES),
    "conga_24": Metric(SensorMetrics, Listing.SUMMARY | Listing.EXPERT_TILES),
    "low_episodes": Metric(SensorMetrics, Listing.SUMMARY),
    "high_episodes": Metric(SensorMetrics, Listing.SUMMARY),
    "wear": Metric(SensorMetrics, Listing.SUMMARY | Listing.SENSOR_TILES),
    "meets_standard": Metric(Metrics, Listing.SUMMARY),
    "per_day": Metric(FingerstickMetrics, Listing.LOG_TILES),
}
SUMMARY_KEYS = tuple(key for key, metric in METRICS.items() if Listing.SUMMARY in metric.listed_in)
