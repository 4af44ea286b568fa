"""How warnings from the probability of a low would have fared."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.analysis.episodes import episode_spans
from glucoscope.forecast.task import Task, went_low
from glucoscope.model.arrays import DAY_MIN, Array, running_total
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.limits import LOW
from glucoscope.model.period import Period
from glucoscope.model.readings import SAME_MOMENT_MIN

_SAME_WARNING_MIN = 30
_CHANCE_BINS = (0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1.01)
_FEWEST_IN_BIN = 10


@dataclass(frozen=True)
class Warnings:
    lows: int
    warned: int
    median_lead_min: float | None
    false_a_day: float


@dataclass(frozen=True)
class LowRisk:
    """The test moments of a period at which glucose was not yet low."""

    minutes: Array
    chance: Array
    happened: Array
    onsets_min: Array  # of the period's low episodes
    horizon_min: int
    days: float

    @classmethod
    def of(cls, task: Task, p_low: Array, column: int, period: Period) -> "LowRisk":
        readings, inside = task.readings, period.holds(task.tested_time)
        if not inside.any():
            raise TooLittleDataError("This period holds none of the test part.")
        tested = readings.take(task.tested[inside])
        onsets, _ = episode_spans(tested, tested.mgdl < LOW)
        asked = tested.mgdl >= LOW
        happened = went_low(readings, task.tested[inside][asked], task.horizons_min[[column]])[:, 0]
        arrays = (
            tested.elapsed_min[asked],
            p_low[inside, column][asked],
            happened,
            tested.elapsed_min[onsets[onsets > 0]],
        )
        return cls(*arrays, int(task.horizons_min[column]), tested.weight_min.sum() / DAY_MIN)

    def warnings(self, threshold: float) -> Warnings:
        """A low is warned of if the chance reached the threshold within the horizon before it began.

        Moments over the threshold less than 30 minutes apart are one warning, false if no low followed any of them.
        """
        raised = self.chance >= threshold
        minutes = self.minutes[raised]
        earliest = np.searchsorted(minutes, self.onsets_min - self.horizon_min - SAME_MOMENT_MIN)
        leads = self.onsets_min - np.r_[minutes, np.inf][earliest]
        leads = leads[leads > 0]
        edges = np.r_[np.flatnonzero(np.diff(minutes, prepend=-np.inf) > _SAME_WARNING_MIN), len(minutes)]
        false = int((np.diff(running_total(self.happened[raised])[edges]) == 0).sum())
        return Warnings(
            len(self.onsets_min), len(leads), float(np.median(leads)) if len(leads) else None, false / self.days
        )

    def reliability(self) -> pd.DataFrame:
        """For each range of stated chances: the mean chance, how often a low followed, and the number of moments."""
        groups = pd.DataFrame({"said": self.chance, "seen": self.happened}).groupby(
            np.digitize(self.chance, _CHANCE_BINS)
        )
        table = (100 * groups.mean()).assign(moments=groups.size())
        return table[table.moments >= _FEWEST_IN_BIN]
