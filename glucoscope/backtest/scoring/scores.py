"""Out-of-sample scores. Errors and widths are in mg/dL, and shares in percent."""

from dataclasses import dataclass

import numpy as np

from glucoscope.backtest.calibration.bands import LEVELS
from glucoscope.backtest.results import Result
from glucoscope.backtest.scoring.glucose_rmse import glucose_rmse
from glucoscope.backtest.scoring.grids import clarke
from glucoscope.backtest.scoring.moments import FEWEST_MOMENTS, Moments
from glucoscope.core.arrays import Array

_NO_DIFFERENCE_PERCENT = 0.005


@dataclass(frozen=True)
class BandScore:
    level: int
    moments: int
    held: float
    width: float
    interval_score: float  # the width plus a fine for each miss (Gneiting and Raftery 2007); lower is better


@dataclass(frozen=True)
class Score:
    name: str
    label: str
    moments: int
    rmse: float
    mae: float
    mard: float
    skill: float  # the share of the last value's RMSE that the model removes; NaN where that has no error
    bands: tuple[BandScore, ...]  # for each of LEVELS
    zone_a: float  # of Clarke's grid
    bias: float  # above 0 where it forecasts too high
    glucose_rmse: float
    time_gain_min: float
    brier: float  # of its calibrated chance of a low; NaN where it gives none
    own_bands: tuple[BandScore, ...]  # as it gave them
    own_brier: float
    too_good: bool

    @property
    def has_own_uncertainty(self) -> bool:
        return any(band.moments for band in self.own_bands) or not np.isnan(self.own_brier)

    @property
    def beats_last_value(self) -> bool:
        return self.skill > _NO_DIFFERENCE_PERCENT

    def columns(self) -> dict[str, float]:
        """Under the names that the command prints."""
        columns = {"moments": self.moments, "rmse": self.rmse, "mae": self.mae, "mard": self.mard, "skill": self.skill}
        for band in self.bands:
            columns[f"held{band.level}"] = band.held
            columns[f"width{band.level}"] = band.width
        columns["zone_a"] = self.zone_a
        columns |= {f"interval_score{band.level}": band.interval_score for band in self.bands}
        columns |= {"bias": self.bias, "grmse": self.glucose_rmse, "time_gain_min": self.time_gain_min}
        for band in self.own_bands:
            columns[f"own_moments{band.level}"] = band.moments
            columns[f"own_held{band.level}"] = band.held
            columns[f"own_width{band.level}"] = band.width
            columns[f"own_interval_score{band.level}"] = band.interval_score
        return columns | {"brier": self.brier, "own_brier": self.own_brier, "too_good": self.too_good}


def leaderboard(moments: Moments) -> list[Score]:
    """Best first."""
    return sorted((score_of(moments, result) for result in moments.results), key=lambda score: score.rmse)


def score_of(moments: Moments, result: Result) -> Score:
    errors = moments.errors(result)
    baseline = rmse(moments.now - moments.real)
    return Score(
        name=result.name,
        label=result.label,
        moments=len(moments),
        rmse=rmse(errors),
        mae=float(np.abs(errors).mean()),
        mard=100 * float(np.abs(errors / moments.real).mean()),
        skill=100 * (1 - rmse(errors) / baseline) if baseline else np.nan,
        bands=_band_scores(moments.bands(result), moments.real),
        zone_a=100 * float(np.mean(clarke(moments.real, moments.forecast(result)) == 0)),
        bias=float(errors.mean()),
        glucose_rmse=glucose_rmse(moments.real, moments.forecast(result)),
        time_gain_min=moments.time_gain_min(result),
        brier=_brier(moments, result.p_low),
        own_bands=_band_scores(moments.own_bands(result), moments.real),
        own_brier=_brier(moments, result.own_p_low),
        too_good=result.too_good,
    )


def _band_scores(edges: Array, real: Array) -> tuple[BandScore, ...]:
    bands = zip(LEVELS, edges[0::2], edges[1::2], strict=True)
    return tuple(band_score(level, low, high, real) for level, low, high in bands)


def _brier(moments: Moments, p_low: Array | None) -> float:
    """The mean squared difference between the chance and what followed, over the moments that have a chance."""
    if p_low is None:
        return np.nan
    misses = p_low[moments.places, moments.column] - moments.went_low
    misses = misses[np.isfinite(misses)]
    return float(np.mean(misses**2)) if len(misses) >= FEWEST_MOMENTS else np.nan


def band_score(level: int, low: Array, high: Array, real: Array) -> BandScore:
    """Over the moments that have a band. With too few, the figures are NaN."""
    has_band = np.isfinite(low) & np.isfinite(high)
    if has_band.sum() < FEWEST_MOMENTS:
        return BandScore(level, 0, np.nan, np.nan, np.nan)
    low, high, real = low[has_band], high[has_band], real[has_band]
    missed_by = np.maximum(low - real, 0) + np.maximum(real - high, 0)
    miss_rate = 1 - level / 100
    width = float(np.mean(high - low))
    return BandScore(
        level=level,
        moments=len(real),
        held=100 * float(np.mean(missed_by == 0)),
        width=width,
        interval_score=width + 2 / miss_rate * float(missed_by.mean()),
    )


def rmse(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))
