"""What distraction counts say about scores and groups. Intervals resample whole people, whose tests are alike."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.errors import TooLittleDataError

_RESAMPLES = 2_000


@dataclass(frozen=True)
class Roc:
    false_rate: Array
    true_rate: Array
    auc: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Line:
    r: float
    x: Array
    y: Array
    low: Array
    high: Array


def roc(people: pd.DataFrame, group: str) -> Roc:
    """How well more distractions a test pick out one group from the rest. Ties count half."""
    ours, others = (people.distractions[mask].to_numpy() for mask in (people.group == group, people.group != group))
    if min(len(ours), len(others)) < 2:
        raise TooLittleDataError("Telling groups apart needs at least two groups, with two people on each side.")
    levels = np.unique(people.distractions)[::-1]
    counts = [(values[:, None] == levels).sum(axis=0) for values in (ours, others)]
    rng = np.random.default_rng(0)
    hits, alarms = (
        np.vstack([own, rng.multinomial(own.sum(), own / own.sum(), _RESAMPLES)]) / own.sum() for own in counts
    )
    areas = (alarms * (hits.cumsum(axis=1) - hits / 2)).sum(axis=1)
    low, high = np.percentile(areas[1:], [2.5, 97.5])
    return Roc(np.r_[0, alarms[0].cumsum()], np.r_[0, hits[0].cumsum()], float(areas[0]), (low, high))


def score_line(people: pd.DataFrame) -> Line | None:
    """The least-squares line of each person's mean distractions on their mean score, with its 95% interval."""
    people = people.dropna(subset="score")
    x, y = people.score.to_numpy(float), people.distractions.to_numpy(float)
    if len(set(x)) < 3 or len(set(y)) < 2:
        return None
    draws = np.random.default_rng(0).multinomial(len(x), np.full(len(x), 1 / len(x)), _RESAMPLES // 4)
    mx, my, mxx, mxy = np.array([x, y, x * x, x * y]) @ np.vstack([np.ones(len(x)), draws]).T / len(x)
    slope = (mxy - mx * my) / np.where(mxx - mx**2 > 1e-9, mxx - mx**2, np.nan)
    grid = np.linspace(x.min(), x.max(), 25)
    lines = my[:, None] + slope[:, None] * (grid - mx[:, None])
    return Line(float(np.corrcoef(x, y)[0, 1]), grid, lines[0], *np.nanpercentile(lines, [2.5, 97.5], axis=0))


def density(values: Array, grid: Array) -> Array:
    """A Gaussian kernel estimate with Silverman's bandwidth."""
    quartiles = np.diff(np.percentile(values, [25, 75]))[0] / 1.34
    width = 0.9 * (min(values.std(), quartiles) or values.std() or 1) * len(values) ** -0.2
    return np.exp(-0.5 * ((grid[:, None] - values) / width) ** 2).mean(axis=1) / (width * np.sqrt(2 * np.pi))
