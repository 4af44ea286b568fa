"""Further indices that researchers report. Readings are weighted by time, and none is interpolated."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.readings import Readings
from glucoscope.review.glucose.variability import conga, weighted_sd

_HIGHEST_GRADE = 50
_GRADE_MGDL_PER_MMOL = 18  # as in the published formula


@dataclass(frozen=True)
class Indices:
    """Each is None where the data cannot give it."""

    adrr: float
    grade: float
    j_index: float
    mag: float | None
    auc: float | None
    conga_1: float | None
    conga_2: float | None
    conga_4: float | None
    iqr: float


def indices_of(trace: Readings) -> Indices:
    """For a trace with at least one reading."""
    return Indices(
        adrr=adrr(trace),
        grade=grade(trace),
        j_index=j_index(trace),
        mag=mag(trace),
        auc=auc(trace),
        conga_1=conga(trace, hours=1),
        conga_2=conga(trace, hours=2),
        conga_4=conga(trace, hours=4),
        iqr=iqr(trace),
    )


def adrr(trace: Readings) -> float:
    """The mean over dates of the highest low risk plus the highest high risk (Kovatchev 2006)."""
    days = pd.Series(trace.mgdl).groupby(trace.day.astype(int))
    low_side = np.minimum(symmetric_scale(days.min().to_numpy()), 0)
    high_side = np.maximum(symmetric_scale(days.max().to_numpy()), 0)
    return float(np.mean(10 * low_side**2 + 10 * high_side**2))


def symmetric_scale(mgdl: Array) -> Array:
    """f = 1.509 ((ln g)^1.084 − 5.381), which is negative on the low side. The risk is 10 f² (Kovatchev 1997)."""
    return 1.509 * (np.log(mgdl) ** 1.084 - 5.381)


def grade(trace: Readings) -> float:
    """The mean of 425 (log₁₀ log₁₀ g + 0.16)², with g in mmol/L and each score at most 50 (Hill 2007)."""
    mmol = np.maximum(trace.mgdl / _GRADE_MGDL_PER_MMOL, 1.1)  # the formula ends at 1, long after the cap is reached
    scores = 425 * (np.log10(np.log10(mmol)) + 0.16) ** 2
    return float(np.average(np.minimum(scores, _HIGHEST_GRADE), weights=trace.weight_min))


def j_index(trace: Readings) -> float:
    """0.001 (mean + SD)² (Wójcicki 1995)."""
    mean = np.average(trace.mgdl, weights=trace.weight_min)
    return float(0.001 * (mean + weighted_sd(trace.mgdl, trace.weight_min)) ** 2)


def mag(trace: Readings) -> float | None:
    """The absolute changes from each reading to the next, in mg/dL for each hour of them (Hermanides 2010)."""
    before, after, minutes = _steps(trace)
    if not len(minutes):
        return None
    return float(60 * np.abs(after - before).sum() / minutes.sum())


def auc(trace: Readings) -> float | None:
    """The area under the curve by trapezoids, for each hour that they cover."""
    before, after, minutes = _steps(trace)
    if not len(minutes):
        return None
    return float(np.average((before + after) / 2, weights=minutes))


def iqr(trace: Readings) -> float:
    lower, upper = np.percentile(trace.mgdl, [25, 75], weights=trace.weight_min, method="inverted_cdf")
    return float(upper - lower)


def _steps(trace: Readings) -> tuple[Array, Array, Array]:
    """The values before and after each step that bridges no gap, and its minutes."""
    minutes = np.diff(trace.elapsed_min)
    is_joined = (minutes > 0) & (minutes <= GAP_MIN)
    return trace.mgdl[:-1][is_joined], trace.mgdl[1:][is_joined], minutes[is_joined]
