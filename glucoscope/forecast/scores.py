"""Out-of-sample scores. Every model is scored on the same moments: those whose outcome is a real reading."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.analysis.ranges import band_of
from glucoscope.analysis.soundness import INTERLEAVED, INTERPOLATED, file_findings
from glucoscope.forecast.backtest import Result
from glucoscope.forecast.grids import clarke
from glucoscope.forecast.task import Task
from glucoscope.model.arrays import Array, minute_of_day
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.period import Period, day_label
from glucoscope.model.record import Record

_FEWEST_MOMENTS = 5
_FEWEST_IN_SLICE = 10
_AFTER_MEAL_MIN = 120
_WORST, _SAME_MISS_MIN = 8, 180


@dataclass(frozen=True)
class Moments:
    """The test moments of a period whose outcome at one horizon is known."""

    task: Task
    column: int
    places: Array  # among the task's tested origins

    @classmethod
    def of(cls, task: Task, column: int, period: Period | None = None) -> "Moments":
        known = np.isfinite(task.tested_outcomes[:, column])
        if period is not None:
            known &= period.holds(task.tested_time)
        if known.sum() < _FEWEST_MOMENTS:
            since = day_label(pd.Timestamp(task.readings.time[task.split]))
            raise TooLittleDataError(
                f"Scores need {_FEWEST_MOMENTS} moments from the test part, which starts on {since}. "
                f"This has {known.sum()}."
            )
        return cls(task, column, np.flatnonzero(known))

    @cached_property
    def origins(self) -> Array:
        return self.task.tested[self.places]

    @cached_property
    def time(self) -> Array:
        return self.task.readings.time[self.origins]

    @cached_property
    def now(self) -> Array:
        return self.task.readings.mgdl[self.origins]

    @cached_property
    def actual(self) -> Array:
        return self.task.tested_outcomes[self.places, self.column]

    def forecast(self, result: Result) -> Array:
        return result.mgdl[self.places, self.column].astype(float)

    def errors(self, result: Result) -> Array:
        return self.forecast(result) - self.actual


def withheld(record: Record) -> str:
    """Why scores on this record would mislead, if they would."""
    return next((f.text for f in file_findings(record.sensor) if f.kind in (INTERPOLATED, INTERLEAVED)), "")


def leaderboard(moments: Moments, results: Sequence[Result]) -> pd.DataFrame:
    """Best first. Skill is the share of the last value's RMSE that a model removes; shares are in percent."""
    actual, baseline = moments.actual, rmse(moments.now - moments.actual)
    rows = []
    for result in results:
        errors = moments.errors(result)
        row = {"model": result.name, "label": result.label, "moments": len(errors), "rmse": rmse(errors)}
        row |= {"mae": np.abs(errors).mean(), "mard": 100 * np.abs(errors / actual).mean()}
        row["skill"] = 100 * (1 - rmse(errors) / baseline) if baseline else np.nan
        low80, high80, low95, high95 = result.bands(moments.places, moments.column)
        for level, low, high in ((80, low80, high80), (95, low95, high95)):
            row[f"held{level}"], row[f"width{level}"] = (
                100 * np.mean((actual >= low) & (actual <= high)),
                (high - low).mean(),
            )
        rows.append(row | {"zone_a": 100 * np.mean(clarke(actual, moments.forecast(result)) == 0)})
    return pd.DataFrame(rows).sort_values("rmse", kind="stable", ignore_index=True)


def score_table(task: Task, results: Sequence[Result], period: Period | None = None) -> pd.DataFrame:
    """The leaderboard at every horizon that has enough moments."""
    tables = []
    for column, horizon in enumerate(task.horizons_min):
        try:
            tables.append(leaderboard(Moments.of(task, column, period), results))
        except TooLittleDataError:
            if column + 1 == len(task.horizons_min) and not tables:
                raise
        else:
            tables[-1].insert(1, "horizon_min", horizon or "next")
    return pd.concat(tables, ignore_index=True)


def rmse(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def by_horizon(task: Task, results: Sequence[Result], period: Period) -> pd.DataFrame:
    each = {f"{horizon} min": Moments.of(task, column, period) for column, horizon in enumerate(task.horizons_min)}
    return pd.DataFrame({r.name: {label: rmse(moments.errors(r)) for label, moments in each.items()} for r in results})


def by_time_of_day(moments: Moments, results: Sequence[Result]) -> pd.DataFrame:
    labels = [f"{hour:02}–{hour + 3:02}" for hour in range(0, 24, 3)]
    return _by_slice(moments, results, (minute_of_day(moments.time) // 180).astype(int), labels)


def by_range(moments: Moments, results: Sequence[Result]) -> pd.DataFrame:
    """By the band that the real value fell in."""
    return _by_slice(
        moments, results, np.maximum(band_of(moments.actual) - 1, 0), ["Low", "In range", "High", "Very high"]
    )


def after_meals(moments: Moments, results: Sequence[Result]) -> pd.DataFrame:
    meals = moments.task.record.events("carbs", "meal").elapsed_min.to_numpy()
    if not len(meals):
        raise TooLittleDataError("No meals are recorded.")
    now = moments.task.readings.elapsed_min[moments.origins]
    since = now - np.r_[-np.inf, meals][np.searchsorted(meals, now, "right")]
    slices = np.searchsorted([60, _AFTER_MEAL_MIN, 240], since, "right")
    return _by_slice(moments, results, slices, ["0–1 h", "1–2 h", "2–4 h", "Later"])


def _by_slice(moments: Moments, results: Sequence[Result], slices: Array, labels: list[str]) -> pd.DataFrame:
    counts = np.bincount(slices, minlength=len(labels))
    squares = {
        r.name: np.bincount(slices, moments.errors(r) ** 2, len(labels)) / np.maximum(counts, 1) for r in results
    }
    table = (pd.DataFrame(squares, index=labels) ** 0.5)[counts >= _FEWEST_IN_SLICE]
    if table.empty:
        raise TooLittleDataError(f"No slice has {_FEWEST_IN_SLICE} moments.")
    return table


def worst_misses(moments: Moments, result: Result) -> pd.DataFrame:
    """The largest errors, at least three hours apart, so that one bad meal does not fill the list."""
    sizes, minutes = np.abs(moments.errors(result)), moments.task.readings.elapsed_min[moments.origins]
    chosen: list[int] = []
    while len(chosen) < _WORST and sizes.max() >= 0:
        chosen.append(int(sizes.argmax()))
        sizes[np.abs(minutes - minutes[chosen[-1]]) < _SAME_MISS_MIN] = -1
    columns = {"time": moments.time, "now": moments.now, "forecast": moments.forecast(result), "actual": moments.actual}
    return pd.DataFrame({name: values[chosen] for name, values in columns.items()})


def same_distribution_p(moments: Moments, result: Result) -> float:
    """Mann-Whitney's p for forecast against real values. It compares their spread of values, never their accuracy."""
    from scipy.stats import mannwhitneyu

    return float(mannwhitneyu(moments.forecast(result), moments.actual).pvalue)
