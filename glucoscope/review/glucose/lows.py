"""Every low of a period, and how much of it could have been seen."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from glucoscope.core.limits import VERY_LOW
from glucoscope.core.record import Record
from glucoscope.review.glucose.episodes import EPISODE_MIN, Side, count_brief_dips, low_fingersticks
from glucoscope.review.glucose.fingersticks import every_fingerstick
from glucoscope.review.glucose.metrics import Metrics, SensorMetrics
from glucoscope.review.insulin.lead_up import with_lead_up
from glucoscope.review.scope import Scope


@dataclass(frozen=True)
class Episode:
    """One row of a table of episodes with their lead-up. A number that is not known is NaN."""

    start: pd.Timestamp
    length_min: float  # NaN for a fingerstick
    extreme_mgdl: float  # NaN for a meter's Lo
    level: int
    extended: bool
    dose: float
    doses: int
    recent_dose: float
    dose_ago_min: float
    automatic: float
    automatic_boluses: int
    basal: float
    basal_known_min: float
    basal_day_total: float
    long_acting: float
    long_acting_ago_min: float
    meal: float
    meal_ago_min: float
    exercise_ago_min: float  # since the last one began
    exercise_min: float


@dataclass(frozen=True)
class Episodes:
    side: Side
    table: pd.DataFrame

    def __len__(self) -> int:
        return len(self.table)

    def latest(self, most: int) -> list[Episode]:
        rows = self.table[[field.name for field in fields(Episode)]].tail(most)[::-1]
        return [Episode(*row) for row in rows.itertuples(index=False)]

    @property
    def on_sensor(self) -> int:
        return int(self.table.length_min.count())

    @property
    def by_fingerstick(self) -> int:
        return len(self) - self.on_sensor

    @property
    def typical_length_min(self) -> float:
        return float(self.table.length_min.dropna().median())

    @property
    def very_low(self) -> int:
        return int((~(self.table.extreme_mgdl >= VERY_LOW)).sum())

    @property
    def after_a_dose(self) -> int:
        return int(self.table.dose.count())

    @property
    def typical_dose(self) -> float:
        return float(self.table.dose.dropna().median())


@dataclass(frozen=True)
class Lows:
    episodes: Episodes
    metrics: Metrics
    brief_dips: int
    excluded_readings: int  # that were low


def episodes_of(scope: Scope, side: Side) -> Episodes:
    """A sensor's episodes and, among the lows, each low fingerstick that no episode accounts for."""
    metrics = scope.metrics if side is Side.LOW else scope.require_sensor()
    tables = [metrics.episodes(side, scope.target)] if isinstance(metrics, SensorMetrics) else []
    tests = low_fingersticks(scope.fingersticks, scope.target)
    if side is Side.HIGH:
        tests = tests[:0]
    elif tables:
        tests = tests[~_near_an_episode(tests.start_min, tables[0])]
    table = pd.concat([*tables, tests]).sort_values("start_min", ignore_index=True)
    return Episodes(side, with_lead_up(table, scope.record))


def lows(scope: Scope, episodes: Episodes) -> Lows:
    brief_dips = count_brief_dips(scope.readings, scope.target) if scope.has_sensor else 0
    excluded = 0
    if scope.person.exclusions:
        excluded = _count_low_readings(scope.person.original, scope) - _count_low_readings(scope.record, scope)
    return Lows(episodes, scope.metrics, brief_dips, excluded)


def _near_an_episode(moments_min: pd.Series, episodes: pd.DataFrame) -> pd.Series:
    """A sensor lags behind the blood, so a fingerstick shortly before its episode is the same low."""
    begun = np.searchsorted(episodes.start_min - EPISODE_MIN, moments_min, "right")
    over = np.searchsorted(episodes.start_min + episodes.length_min, moments_min)
    return pd.Series(begun > over, moments_min.index)


def _count_low_readings(record: Record, scope: Scope) -> int:
    both = (record.sensor.within(scope.period), every_fingerstick(record, scope.period))
    return sum(int(Side.LOW.out_of_range(scope.part.select(some).mgdl, scope.target).sum()) for some in both)
