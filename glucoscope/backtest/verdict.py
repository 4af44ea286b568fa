"""Which model is best, by how much, and whether that is more than chance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.backtest.scoring.moments import Moments
from glucoscope.core.arrays import Array
from glucoscope.review.bootstrap import bootstrap_interval

FEWEST_DAYS = 5

_TINY = 1e-9  # so that two models with no error at all are level


@dataclass(frozen=True)
class Lead:
    """How much smaller one model's RMSE is than another's, in percent, with a 95% interval if there are days enough."""

    percent: float
    interval: tuple[float, float] | None

    @property
    def is_clear(self) -> bool:
        return self.interval is not None and self.interval[0] > 0


@dataclass(frozen=True)
class Verdict:
    best: str  # its name
    label: str
    rmse: float
    over_last_value: Lead
    runner_up: str | None
    runner_up_label: str
    over_runner_up: Lead | None
    horizon_min: int | None
    moments: int
    unshared: int
    days: int
    test_from: pd.Timestamp


def verdict(moments: Moments) -> Verdict:
    """Whole days are resampled, because errors minutes apart are far from independent.

    What is too good to be true takes no part, unless there is nothing else.
    """
    days, day = np.unique(moments.task.time.astype("datetime64[D]"), return_inverse=True)
    squares = {result.name: np.bincount(day, moments.errors(result) ** 2) for result in moments.results}
    last_value = np.bincount(day, (moments.now - moments.real) ** 2)
    believed = [result for result in moments.results if not result.too_good] or moments.results
    best, *others = sorted(believed, key=lambda result: squares[result.name].sum())
    runner_up = others[0] if others else None
    return Verdict(
        best=best.name,
        label=best.label,
        rmse=float(np.sqrt(squares[best.name].sum() / len(moments))),
        over_last_value=_lead(squares[best.name], last_value),
        runner_up=runner_up.name if runner_up else None,
        runner_up_label=runner_up.label if runner_up else "",
        over_runner_up=_lead(squares[best.name], squares[runner_up.name]) if runner_up else None,
        horizon_min=moments.horizon_min,
        moments=len(moments),
        unshared=moments.unshared,
        days=len(days),
        test_from=moments.split.test_from,
    )


def _lead(ours: Array, theirs: Array) -> Lead:
    """From each day's sum of squared errors."""
    percent = float(_percent_less(ours.sum(), theirs.sum()))
    if len(ours) < FEWEST_DAYS:
        return Lead(percent, None)
    low, high = bootstrap_interval(lambda drawn: _percent_less(drawn @ ours, drawn @ theirs), np.zeros(len(ours)))
    return Lead(percent, (float(low), float(high)))


def _percent_less(ours: Array, theirs: Array) -> Array:
    return 100 * (1 - np.sqrt((ours + _TINY) / (theirs + _TINY)))
