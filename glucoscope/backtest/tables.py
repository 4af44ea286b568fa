"""Scores and forecasts with the command's columns."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from glucoscope.backtest.nights import Nights
from glucoscope.backtest.results import Result
from glucoscope.backtest.scoring.scores import Score
from glucoscope.backtest.split import Split
from glucoscope.core.arrays import Array
from glucoscope.core.own_uncertainty import BAND_NAMES

NEXT_READING = "next"

_BRIER_DECIMALS = {"brier": 5, "own_brier": 5}  # lows are rare, so these are small


def score_table(person: str, boards: Mapping[int | None, Sequence[Score]]) -> pd.DataFrame:
    rows = [
        {"person": person, "model": score.name, "horizon_min": horizon_min or NEXT_READING} | score.columns()
        for horizon_min, board in boards.items()
        for score in board
    ]
    return pd.DataFrame(rows)


def rounded_scores(scores: pd.DataFrame, decimals: int) -> pd.DataFrame:
    return scores.round(dict.fromkeys(scores.columns, decimals) | _BRIER_DECIMALS)


def prediction_table(person: str, split: Split, result: Result, chosen: Array) -> pd.DataFrame:
    task = split.tested.take(chosen)

    def column(values: Array, decimals: int = 2) -> Array:
        return values.ravel().astype(float).round(decimals)

    table = pd.DataFrame(
        {
            "person": person,
            "model": result.name,
            "origin": np.repeat(task.time, len(split.horizons_min)),
            "horizon_min": task.ahead_min.ravel().round(4),
            "forecast": column(result.mgdl[chosen]),
            **{name: column(edge) for name, edge in zip(BAND_NAMES, result.bands(chosen), strict=True)},
            "p_low": np.nan if result.p_low is None else column(result.p_low[chosen], decimals=4),
            "too_good": result.too_good,
        }
    )
    return table[table.forecast.notna()]


def night_table(person: str, nights: Nights) -> pd.DataFrame:
    """`went_low` is missing where no low was seen and the readings are too few to say that there was none."""
    went_low = pd.Series(nights.had_low, dtype="boolean").where(nights.had_low | nights.covered)
    night = np.datetime_as_string(nights.bedtime, unit="D")
    return pd.DataFrame({"person": person, "night": night, "p_low": nights.p_low.round(4), "went_low": went_low})
