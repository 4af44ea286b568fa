"""Models across people. Each person counts once, whatever the length of their record."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.split import SensorSplit
from glucoscope.backtest.tables import NEXT_READING
from glucoscope.cohort.labels import natural_order
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Person
from glucoscope.review.bootstrap import bootstrap_interval

FEWEST_FOR_INTERVAL = 3


@dataclass(frozen=True)
class PooledScore:
    """One model on one person at one horizon."""

    id: str
    person: str
    model: str
    label: str
    horizon_min: int | str
    ratio: float  # its RMSE over the last value's
    # Warnings from its 80% band. A fingerstick log has no days on which to count them.
    lows: int = 0
    warned: int = 0
    false_warnings: float = 0
    days: float = 0
    too_good: bool = False


def standings_of(person: Person, models: Sequence[str]) -> list[PooledScore]:
    return standings_in(Backtest(person, models))


def standings_in(backtest: Backtest) -> list[PooledScore]:
    person = backtest.person
    standings = []
    for horizon_min, board in backtest.leaderboards().items():
        for score in board:
            if np.isnan(score.skill):
                continue
            who = (person.id, person.name, score.name, score.label, horizon_min or NEXT_READING)
            standing = PooledScore(*who, ratio=1 - score.skill / 100, too_good=score.too_good)
            if horizon_min and isinstance(backtest.split, SensorSplit) and score.bands[0].moments:
                lows = backtest.band_warnings(score.name, horizon_min)
                false = lows.false_a_day * lows.days
                standing = replace(standing, lows=lows.lows, warned=lows.warned, false_warnings=false, days=lows.days)
            standings.append(standing)
    return standings


def standing_table(standings: Iterable[PooledScore]) -> pd.DataFrame:
    """With `wins`: whether no other model did better for that person. What is too good to be true takes no part."""
    table = pd.DataFrame(map(asdict, standings))
    if table.empty:
        raise Unavailable(Reason.NOBODY_SCORED)
    believed = table.ratio.mask(table.too_good)
    best = believed.groupby([table.id, table.horizon_min], sort=False).transform("min")
    return table.assign(wins=believed == best)


def pooled(table: pd.DataFrame, group_of_id: Mapping[str, str] | None = None) -> pd.DataFrame:
    """A row for each model and horizon, the best first; with groups, that for each group."""
    groups = table.id.map(group_of_id or {}).astype("string").fillna("")
    # The next fingerstick comes after every horizon in minutes.
    order = pd.to_numeric(table.horizon_min, errors="coerce").fillna(np.inf)
    rows = []
    for (group, _), compared in table.groupby([groups, order]):
        models = [_pooled_row(people) for _, people in compared.groupby("model")]
        rows += [{"group": group} | row for row in sorted(models, key=lambda row: row["ratio"])]
    summary = pd.DataFrame(sorted(rows, key=lambda row: natural_order(row["group"])))
    return summary if group_of_id is not None else summary.drop(columns="group")


def ratio_map(table: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    """Of one horizon: a row for each id and person, and a column for each model. Whom the first serves worst leads."""
    ratios = table.pivot_table(index=["id", "person"], columns="model", values="ratio").reindex(columns=models)
    return ratios.sort_values(models[0], ascending=False, kind="stable")


def _pooled_row(people: pd.DataFrame) -> dict[str, Any]:
    ratios = people.ratio.to_numpy()
    low95, high95 = _interval(ratios)
    worst = people.iloc[int(ratios.argmax())]
    days = people.days.sum()
    return {
        "model": worst.model,
        "horizon_min": worst.horizon_min,
        "people": len(people),
        "ratio": ratios.mean(),
        "low95": low95,
        "high95": high95,
        "wins": int(people.wins.sum()),
        "worst": worst.ratio,
        "worst_person": worst.person,
        "loses_to_last_value": int((ratios > 1).sum()),
        "lows": people.lows.sum() if days else np.nan,
        "lows_warned": people.warned.sum() if days else np.nan,
        "false_warnings_a_day": people.false_warnings.sum() / days if days else np.nan,
        "too_good": int(people.too_good.sum()),
    }


def _interval(ratios: np.ndarray) -> tuple[float, float]:
    """Of the mean, from resampling people. Sorted, so that their order cannot change it."""
    if len(ratios) < FEWEST_FOR_INTERVAL:
        return np.nan, np.nan
    low, high = bootstrap_interval(lambda drawn: drawn @ np.sort(ratios) / len(ratios), np.zeros(len(ratios)))
    return float(low), float(high)
