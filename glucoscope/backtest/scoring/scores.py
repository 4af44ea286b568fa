"""Out-of-sample scores. Errors and widths are in mg/dL, and shares in percent."""

from dataclasses import dataclass

import numpy as np

from glucoscope.backtest.calibration.bands import LEVELS
from glucoscope.backtest.results import Result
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
        return columns | {f"interval_score{band.level}": band.interval_score for band in self.bands}


def leaderboard(moments: Moments) -> list[Score]:
    """Best first."""
    return sorted((score_of(moments, result) for result in moments.results), key=lambda score: score.rmse)


def score_of(moments: Moments, result: Result) -> Score:
    errors = moments.errors(result)
    baseline = rmse(moments.now - moments.real)
    edges = moments.bands(result)
    bands = zip(LEVELS, edges[0::2], edges[1::2], strict=True)
    return Score(
        name=result.name,
        label=result.label,
        moments=len(moments),
        rmse=rmse(errors),
        mae=float(np.abs(errors).mean()),
        mard=100 * float(np.abs(errors / moments.real).mean()),
        skill=100 * (1 - rmse(errors) / baseline) if baseline else np.nan,
        bands=tuple(band_score(level, low, high, moments.real) for level, low, high in bands),
        zone_a=100 * float(np.mean(clarke(moments.real, moments.forecast(result)) == 0)),
    )


def band_score(level: int, low: Array, high: Array, real: Array) -> BandScore:
    """Over the moments that have a band. With too few, the figures are NaN."""
    has_band = np.isfinite(low)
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
