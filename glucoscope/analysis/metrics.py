"""The summary metrics. The page, the report and the command all take them from here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.analysis.episodes import episodes
from glucoscope.analysis.ranges import band_shares
from glucoscope.analysis.soundness import require_one_trace
from glucoscope.analysis.variability import day_to_day, mage, weighted_sd
from glucoscope.model.arrays import DAY_MIN, Array
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.limits import ENOUGH_DAYS, ENOUGH_WEAR, LOW, STANDARD, TIGHT_HIGH, Target
from glucoscope.model.period import Period
from glucoscope.model.readings import Readings
from glucoscope.model.record import Record

SUMMARY_KEYS = (
    *("mean", "sd", "cv", "gmi", "below_54", "below_70", "in_70_180", "above_180", "above_250", "in_70_140", "gri"),
    *("lbgi", "hbgi", "mage", "modd", "conga_24", "low_episodes", "high_episodes", "wear", "meets_standard"),
)


@dataclass(frozen=True)
class Metrics:
    """Sensor readings are weighted by the time they stand for; fingersticks count once each.

    Low and High sensor readings enter at 40 and 400. What is defined only for a sensor is None for a log.
    """

    period: Period
    readings: Readings
    is_log: bool
    unvalued: Array  # a meter's Lo and Hi, as -inf and inf: in the outer bands, and in no other figure

    @classmethod
    def of(cls, record: Record, period: Period) -> "Metrics":
        readings = record.glucose.within(period)
        if not len(readings):
            raise TooLittleDataError(f"There are no glucose readings in {period}.")
        require_one_trace(readings)
        marks = record.events("meter", period=period).query("value.isna()").mark if record.is_log else pd.Series([])
        return cls(period, readings, record.is_log, np.where(marks == "low", -np.inf, np.inf))

    def shares(self, target: Target = STANDARD) -> Array:
        if not len(self.unvalued):
            return band_shares(self.readings.mgdl, self.readings.weight_min, target)
        weights = np.r_[self.readings.weight_min, np.ones(len(self.unvalued))]
        return band_shares(np.r_[self.readings.mgdl, self.unvalued], weights, target)

    @property
    def count(self) -> int:
        return len(self.readings) + len(self.unvalued)

    @cached_property
    def mean(self) -> float:
        return float(self.readings.mgdl @ self.readings.weight_min / self.readings.weight_min.sum())

    @cached_property
    def sd(self) -> float | None:
        return weighted_sd(self.readings.mgdl, self.readings.weight_min) if len(self.readings) > 1 else None

    @property
    def cv(self) -> float | None:
        return None if self.sd is None else 100 * self.sd / self.mean

    @property
    def gmi(self) -> float | None:
        """3.31 + 0.02392 × mean (Bergenstal 2018)."""
        return None if self.is_log else 3.31 + 0.02392 * self.mean

    @cached_property
    def _standard(self) -> list[float]:
        return self.shares().tolist()

    @property
    def below_54(self) -> float:
        return self._standard[0]

    @property
    def below_70(self) -> float:
        return sum(self._standard[:2])

    @property
    def in_70_180(self) -> float:
        return self._standard[2]

    @property
    def above_180(self) -> float:
        return sum(self._standard[3:])

    @property
    def above_250(self) -> float:
        return self._standard[4]

    @cached_property
    def in_70_140(self) -> float:
        return float(self.shares(Target("Tight", LOW, TIGHT_HIGH))[2])

    @property
    def gri(self) -> float | None:
        """3 × very low + 2.4 × low + 0.8 × high + 1.6 × very high, at most 100 (Klonoff 2022)."""
        return None if self.is_log else min(100.0, float(np.dot([3, 2.4, 0, 0.8, 1.6], self._standard)))

    @cached_property
    def _risks(self) -> tuple[float | None, float | None]:
        """10 f² with f = 1.509 ((ln g)^1.084 − 5.381), each side averaged over all readings (Kovatchev 1997)."""
        if self.is_log:
            return None, None
        f = 1.509 * (np.log(self.readings.mgdl) ** 1.084 - 5.381)
        low, high = (float(np.average(10 * f**2 * side, weights=self.readings.weight_min)) for side in (f < 0, f > 0))
        return low, high

    @property
    def lbgi(self) -> float | None:
        return self._risks[0]

    @property
    def hbgi(self) -> float | None:
        return self._risks[1]

    @cached_property
    def mage(self) -> float | None:
        return None if self.is_log else mage(self.readings)

    @cached_property
    def _day_to_day(self) -> tuple[float | None, float | None]:
        return (None, None) if self.is_log else day_to_day(self.readings)

    @property
    def modd(self) -> float | None:
        return self._day_to_day[0]

    @property
    def conga_24(self) -> float | None:
        return self._day_to_day[1]

    @cached_property
    def _episode_sides(self) -> pd.Series:
        return episodes(self.readings).side

    @property
    def low_episodes(self) -> int | None:
        return None if self.is_log else int((self._episode_sides == "low").sum())

    @property
    def high_episodes(self) -> int | None:
        return None if self.is_log else int((self._episode_sides == "high").sum())

    @property
    def wear(self) -> float | None:
        covered_days = float(self.readings.weight_min.sum()) / DAY_MIN
        return None if self.is_log else min(100.0, 100 * covered_days / self.period.days)

    @property
    def per_day(self) -> float:
        return self.count / max(self.period.days, 1)

    @property
    def meets_standard(self) -> bool:
        return self.period.days >= ENOUGH_DAYS and (self.wear or 0) >= ENOUGH_WEAR


def summary(record: Record) -> dict[str, object]:
    """Over the whole record. Where there can be no figures, `withheld` says why."""
    head = {
        "person": record.name,
        "data": "fingersticks" if record.is_log else "sensor",
        "readings": len(record.glucose),
    }
    try:
        metrics = Metrics.of(record, record.span)
    except TooLittleDataError as error:
        return {**head, **dict.fromkeys(SUMMARY_KEYS), "withheld": str(error)}
    return {**head, "days": round(record.span.days), **{key: getattr(metrics, key) for key in SUMMARY_KEYS}}
