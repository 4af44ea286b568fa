"""Which model is best, by how much, and whether that is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glucoscope.forecast.backtest import Result
from glucoscope.forecast.scores import Moments
from glucoscope.model.arrays import Array

_RESAMPLES = 2_000
_FEWEST_DAYS = 5


@dataclass(frozen=True)
class Lead:
    """How much smaller one model's RMSE is than another's, in percent, with a 95% interval if there are days enough."""

    over: str
    percent: float
    interval: tuple[float, float] | None

    @property
    def is_clear(self) -> bool:
        return self.interval is not None and self.interval[0] > 0


@dataclass(frozen=True)
class Verdict:
    best: Result
    rmse: float
    days: int
    over_baseline: Lead
    over_runner_up: Lead | None


def verdict(moments: Moments, results: Sequence[Result], baseline: str) -> Verdict:
    """Whole days are resampled, because errors minutes apart are far from independent."""
    _, day = np.unique(moments.time.astype("datetime64[D]"), return_inverse=True)
    ranked = sorted(((np.bincount(day, moments.errors(r) ** 2), r) for r in results), key=lambda pair: pair[0].sum())
    squares, best = ranked[0]
    over_baseline = _lead(baseline, squares, np.bincount(day, (moments.now - moments.actual) ** 2))
    runner_up = _lead(ranked[1][1].label, squares, ranked[1][0]) if len(ranked) > 1 else None
    return Verdict(best, float(np.sqrt(squares.sum() / len(day))), len(squares), over_baseline, runner_up)


def _lead(over: str, ours: Array, theirs: Array) -> Lead:
    def percent(mine: Array, other: Array) -> Array:
        return 100 * (1 - np.sqrt((mine + 1e-9) / (other + 1e-9)))

    draws = np.random.default_rng(0).integers(len(ours), size=(_RESAMPLES, len(ours)))
    low, high = np.percentile(percent(ours[draws].sum(axis=1), theirs[draws].sum(axis=1)), [2.5, 97.5])
    return Lead(over, float(percent(ours.sum(), theirs.sum())), (low, high) if len(ours) >= _FEWEST_DAYS else None)
