"""How warnings from the probability of a low would have fared."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.split import SensorSplit
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import LOW
from glucoscope.core.readings import SAME_MOMENT_MIN
from glucoscope.review.glucose.episodes import episode_spans

SAME_WARNING_MIN = 30
USUAL_THRESHOLD_PERCENT = 25

_CHANCE_EDGES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7)
_FEWEST_IN_BIN = 10


@dataclass(frozen=True)
class ChanceBin:
    """Occasions with a like chance of a low: the mean of that chance and how often one followed, in percent."""

    said: float
    seen: float
    count: int


@dataclass(frozen=True)
class Warnings:
    threshold_percent: float
    horizon_min: int
    days: float
    lows: int
    warned: int
    median_lead_min: float | None
    false_a_day: float


@dataclass(frozen=True)
class LowRisk:
    """The tested moments at which glucose was not yet low, and the lows that began at the chosen ones."""

    minutes: Array
    chance: Array
    happened: Array
    chosen: Array  # the others matter only as warnings of a low that began at a chosen moment
    onsets_min: Array
    horizon_min: int
    days: float

    @classmethod
    def of(cls, split: SensorSplit, p_low: Array, column: int, chosen: Array) -> Self:
        if not chosen.any():
            raise Unavailable(Reason.OUTSIDE_TEST_PART, since=split.test_from)
        tested = split.readings.take(split.tested.origins)
        onsets, _ = episode_spans(tested, tested.mgdl < LOW)
        onsets = onsets[(onsets > 0) & chosen[onsets]]  # one at the very start began before any forecast
        not_low = tested.mgdl >= LOW
        return cls(
            minutes=tested.elapsed_min[not_low],
            chance=p_low[not_low, column],
            happened=split.lows[split.warm_up :, column][not_low],
            chosen=chosen[not_low],
            onsets_min=tested.elapsed_min[onsets],
            horizon_min=split.horizons_min[column],
            days=float(tested.weight_min[chosen].sum() / DAY_MIN),
        )

    def warnings(self, threshold_percent: float) -> Warnings:
        """A low is warned of if the chance reached the threshold within the horizon before it began."""
        raised = self.chance >= threshold_percent / 100
        raised_min = self.minutes[raised]
        earliest = np.searchsorted(raised_min, self.onsets_min - self.horizon_min - SAME_MOMENT_MIN)
        leads_min = self.onsets_min - np.r_[raised_min, np.inf][earliest]
        leads_min = leads_min[leads_min > 0]
        return Warnings(
            threshold_percent=threshold_percent,
            horizon_min=self.horizon_min,
            days=self.days,
            lows=len(self.onsets_min),
            warned=len(leads_min),
            median_lead_min=float(np.median(leads_min)) if len(leads_min) else None,
            false_a_day=self._false_warnings(raised) / self.days,
        )

    def reliability(self) -> list[ChanceBin]:
        return chance_bins(self.chance[self.chosen], self.happened[self.chosen], _CHANCE_EDGES, _FEWEST_IN_BIN)

    def _false_warnings(self, raised: Array) -> int:
        """Moments over the threshold that lie close together are one warning, false if no low followed any of them."""
        begins = np.diff(self.minutes[raised], prepend=-np.inf) > SAME_WARNING_MIN
        followed = np.bincount(np.cumsum(begins) - 1, self.happened[raised]) > 0
        return int((self.chosen[raised][begins] & ~followed).sum())


def chance_bins(chance: Array, happened: Array, edges: tuple[float, ...], fewest: int) -> list[ChanceBin]:
    bin_of_chance = np.digitize(chance, edges)
    bins = []
    for number in range(len(edges) + 1):
        inside = bin_of_chance == number
        if inside.sum() >= fewest:
            said = 100 * float(chance[inside].mean())
            bins.append(ChanceBin(said, 100 * float(happened[inside].mean()), int(inside.sum())))
    return bins
