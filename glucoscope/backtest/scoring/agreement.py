"""Forecasts beside real values: on a clinical grid, and as two distributions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from glucoscope.backtest.results import Result
from glucoscope.backtest.scoring.grids import ZONES, Grid
from glucoscope.backtest.scoring.moments import Moments
from glucoscope.core.arrays import Array

_SIGNIFICANT = 0.05
_FEWEST_BINS = 6
_MOST_BINS = 24
_MOMENTS_A_BIN = 10


@dataclass(frozen=True)
class GridZones:
    grid: Grid
    time: Array
    real: Array
    forecast: Array
    zone: Array  # 0 for A to 4 for E
    shares: dict[str, float]  # percent, by the zone's letter

    @classmethod
    def of(cls, moments: Moments, result: Result, grid: Grid) -> Self:
        forecast = moments.forecast(result)
        zone = grid.zones(moments.real, forecast)
        shares = 100 * np.bincount(zone, minlength=len(ZONES)) / len(zone)
        return cls(grid, moments.task.time, moments.real, forecast, zone, dict(zip(ZONES, shares, strict=True)))

    @property
    def headline_share(self) -> float:
        return sum(self.shares[zone] for zone in self.grid.headline_zones)


@dataclass(frozen=True)
class Distributions:
    """They compare where the values lie, never how accurate each forecast was."""

    bin_middles: Array
    real_counts: Array
    forecast_counts: Array
    moments: int
    p_value: float  # Mann-Whitney's

    @classmethod
    def of(cls, moments: Moments, result: Result) -> Self:
        from scipy.stats import mannwhitneyu

        forecast = moments.forecast(result)
        bins = min(_MOST_BINS, _FEWEST_BINS + len(moments) // _MOMENTS_A_BIN)
        edges = np.histogram_bin_edges(np.r_[moments.real, forecast], bins)
        return cls(
            bin_middles=(edges[:-1] + edges[1:]) / 2,
            real_counts=np.histogram(moments.real, edges)[0],
            forecast_counts=np.histogram(forecast, edges)[0],
            moments=len(moments),
            p_value=float(mannwhitneyu(forecast, moments.real).pvalue),
        )

    @property
    def differ(self) -> bool:
        return self.p_value < _SIGNIFICANT
