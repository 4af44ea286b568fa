"""Doses and meals by age, each against this person's usual size."""

from itertools import pairwise

import numpy as np
import pandas as pd

from glucoscope.backtest.features.history import Columns, History, fading, since_latest, span_name
from glucoscope.core.arrays import DAY_MIN, Array, running_total
from glucoscope.core.kinds import AUTOMATIC, Kind
from glucoscope.core.record import Record

_AGE_EDGES_MIN = (0, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240, 360)
_AUTOMATIC_EDGES_MIN = (0, 30, 90, 240)
_ENTRY_FADES_MIN = (30, 180, DAY_MIN)
_LATEST_FADES_MIN = 90
_LONG_ACTING_FADES_MIN = (120, 900)
_TINY = 1e-9


def meal_doses(record: Record) -> pd.DataFrame:
    """A dose of unknown type is taken as rapid, which most doses are."""
    return record.events(Kind.BOLUS, Kind.INSULIN)


class Entries:
    """The doses or the meals of a record."""

    def __init__(self, name: str, events: pd.DataFrame) -> None:
        self.name = name
        self._minutes = events.elapsed_min.to_numpy()
        self._amounts = events.value.to_numpy()
        self._total = running_total(self._amounts)
        self._squares = running_total(self._amounts**2)

    def usual_size(self, now_min: Array) -> Array:
        """Weighted by size, so that a pump's many tiny corrections do not shrink it."""
        made = self._made_by(now_min)
        return (self._squares[made] + _TINY) / (self._total[made] + _TINY)

    def by_age(self, now_min: Array, edges_min: tuple[int, ...], usual: Array) -> Columns:
        totals = {age: self._total[self._made_by(now_min - age)] for age in edges_min}
        for younger, older in pairwise(edges_min):
            amount = np.maximum(totals[younger] - totals[older], 0)
            yield f"{self.name}_{younger}_{older}m", 2 * np.sqrt(amount / usual)

    def columns(self, now_min: Array) -> Columns:
        usual = self.usual_size(now_min)
        yield from self.by_age(now_min, _AGE_EDGES_MIN, usual)
        age_min = since_latest(self._minutes, now_min)
        for fade_min in _ENTRY_FADES_MIN:
            yield f"after_{self.name}_{span_name(fade_min)}", fading(age_min, fade_min)
        latest = np.r_[0, self._amounts][self._made_by(now_min)]
        yield f"latest_{self.name}", 2 * latest / usual * fading(np.minimum(age_min, DAY_MIN), _LATEST_FADES_MIN)

    def _made_by(self, now_min: Array) -> Array:
        return np.searchsorted(self._minutes, now_min, "right")


class DoseFeatures:
    def __init__(self, history: History, record: Record) -> None:
        doses = meal_doses(record)
        self.history = history
        self._doses = Entries("dose", doses)
        self._automatic = Entries("automatic", doses[doses.detail == AUTOMATIC])
        self._meals = Entries("carbs", record.events(Kind.CARBS))
        self._long_acting_min = record.events(Kind.LONG_ACTING).elapsed_min.to_numpy()

    def columns(self, origins: Array) -> Columns:
        now_min = self.history.minutes[origins]
        yield from self._doses.columns(now_min)
        yield from self._meals.columns(now_min)
        age_min = since_latest(self._long_acting_min, now_min)
        for fade_min in _LONG_ACTING_FADES_MIN:
            yield f"after_long_acting_{span_name(fade_min)}", fading(age_min, fade_min)
        yield from self._automatic.by_age(now_min, _AUTOMATIC_EDGES_MIN, self._doses.usual_size(now_min))
