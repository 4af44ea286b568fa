"""How response times, scores and counts are spread."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, thin

_IQR_TO_SD = 1 / 1.34
_MOST_BINS = 40
_FEWEST_BINS = 8
_TRIALS_A_BIN = 8
_MOST_SMOOTHED = 5_000
_CURVE_POINTS = 120


@dataclass(frozen=True)
class Curve:
    at: Array
    height: Array


@dataclass(frozen=True)
class ResponseTimes:
    """A histogram of trials by kind, and their density on the same scale."""

    trials: int
    median_ms: float
    middles_ms: Array
    usual: Array
    slow: Array
    fast: Array
    density: Curve


def density(values: Array, lowest: float, highest: float) -> Curve:
    """A Gaussian kernel estimate with Silverman's bandwidth."""
    lower_quartile, upper_quartile = np.percentile(values, [25, 75])
    spreads = [values.std(), _IQR_TO_SD * (upper_quartile - lower_quartile)]
    spread = min((spread for spread in spreads if spread > 0), default=1)
    bandwidth = 0.9 * spread * len(values) ** -0.2
    grid = np.linspace(lowest, highest, _CURVE_POINTS)
    kernels = np.exp(-0.5 * ((grid[:, None] - values) / bandwidth) ** 2)
    return Curve(grid, kernels.mean(axis=1) / (bandwidth * np.sqrt(2 * np.pi)))


def densities_by_group(table: pd.DataFrame, column: str, lowest: float, highest: float) -> dict[str, Curve]:
    groups = table.dropna(subset=column).groupby("group")[column]
    return {str(group): density(values.to_numpy(float), lowest, highest) for group, values in groups}


def response_times(points: pd.DataFrame) -> ResponseTimes:
    times = points.response_ms.to_numpy(float)
    edges = np.histogram_bin_edges(times, min(_MOST_BINS, _FEWEST_BINS + len(times) // _TRIALS_A_BIN))
    curve = density(times[thin(len(times), _MOST_SMOOTHED)], edges[0], edges[-1])
    histogram_area = len(times) * (edges[1] - edges[0])
    return ResponseTimes(
        trials=len(times),
        median_ms=float(np.median(times)),
        middles_ms=(edges[:-1] + edges[1:]) / 2,
        usual=np.histogram(times[points.distraction == 0], edges)[0],
        slow=np.histogram(times[points.slow], edges)[0],
        fast=np.histogram(times[points.fast], edges)[0],
        density=Curve(curve.at, curve.height * histogram_area),
    )
