"""Models across people. Each person counts once, whatever the length of their record."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.backtest.across.left_out_backtest import LeftOutBacktest
from glucoscope.backtest.across.model import Stage
from glucoscope.backtest.across.ours import RETRAINED
from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.choosing import resolve_models
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.split import SensorSplit
from glucoscope.backtest.tables import NEXT_READING
from glucoscope.cohort.across_people import AcrossPeople
from glucoscope.cohort.folds import Fold, Folds
from glucoscope.cohort.labels import natural_order
from glucoscope.cohort.members import Member
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.person import Person
from glucoscope.review.bootstrap import bootstrap_interval

FEWEST_FOR_INTERVAL = 3

_DIFFERENCE_COLUMNS = [
    "model",
    "other",
    "horizon_min",
    "people",
    "difference",
    "low95",
    "high95",
    "better",
    "worse",
    "too_good",
]
_STAGE_ORDER = {stage.value: place for place, stage in enumerate(Stage)}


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
    trained_on_person: bool | None = False
    # These three are empty unless people were left out.
    fold: int | str = ""
    stage: str = ""
    same_as: str = ""  # the id that stands for all the records of this person


def standings_of(person: Person, models: Sequence[str]) -> list[PooledScore]:
    return standings_in(Backtest(person, models))


def fold_standings(members: Sequence[Member], folds: Folds, fold: Fold, models: Sequence[str]) -> list[PooledScore]:
    """Of those in the fold who can be scored."""
    across = AcrossPeople(members, folds, resolve_models(models, [RETRAINED]))
    standings = []
    for member in members:
        if folds.fold_of[member.id] == fold:
            with suppress(GlucoscopeError):
                standings += standings_in(across.backtest(member))
    return standings


def standings_in(backtest: Backtest) -> list[PooledScore]:
    person = backtest.person
    standings = []
    for horizon_min, board in backtest.leaderboards().items():
        for score in board:
            if np.isnan(score.skill):
                continue
            who = (person.id, person.name, score.name, score.label, horizon_min or NEXT_READING)
            known = _known_of(backtest, score.name)
            standing = PooledScore(*who, ratio=1 - score.skill / 100, too_good=score.too_good, **known)
            if horizon_min and isinstance(backtest.split, SensorSplit) and score.bands[0].moments:
                lows = backtest.band_warnings(score.name, horizon_min)
                false = lows.false_a_day * lows.days
                standing = replace(standing, lows=lows.lows, warned=lows.warned, false_warnings=false, days=lows.days)
            standings.append(standing)
    return standings


def standing_table(standings: Iterable[PooledScore]) -> pd.DataFrame:
    """With `wins`: whether no other model of its stage did better for that person. What is too good takes no part."""
    table = pd.DataFrame(map(asdict, standings))
    if table.empty:
        raise Unavailable(Reason.NOBODY_SCORED)
    believed = table.ratio.mask(table.too_good)
    best = believed.groupby([table.id, table.horizon_min, table.stage], sort=False).transform("min")
    table = table.assign(trained_on_person=table.trained_on_person.astype("boolean"), wins=believed == best)
    return table if table.stage.any() else table.drop(columns=["fold", "stage", "same_as"])


def pooled(table: pd.DataFrame, group_of_id: Mapping[str, str] | None = None) -> pd.DataFrame:
    """A row for each model and horizon, the best of each stage first; with groups, that for each group."""
    groups = table.id.map(group_of_id or {}).astype("string").fillna("")
    rows = []
    for (group, _), compared in table.groupby([groups, _horizon_order(table)]):
        models = [_pooled_row(people) for _, people in compared.groupby("model")]
        ranks = _ranks(compared)
        models.sort(key=lambda row: ranks[row["model"]])
        rows += [{"group": group} | row for row in models]
    summary = pd.DataFrame(sorted(rows, key=lambda row: natural_order(row["group"])))
    summary["trained_on_people"] = summary.trained_on_people.astype("Int64")
    return summary if group_of_id is not None else summary.drop(columns="group")


def differences(table: pd.DataFrame) -> pd.DataFrame:
    """Each model's ratio less each other's, over the people who have both. Below zero, `model` is the better.

    `too_good` counts those of them for whom either model is too good to be true.
    """
    rows = []
    for _, compared in table.groupby(_horizon_order(table)):
        horizon_min = compared.horizon_min.iloc[0]
        by_person_and_model = compared.groupby([_person_key(compared), "model"])
        ratios = by_person_and_model.ratio.mean().unstack()
        is_marked = by_person_and_model.too_good.any().unstack(fill_value=False)
        for model, other in combinations(ratios.columns, 2):
            paired = (ratios[model] - ratios[other]).dropna().to_numpy()
            if not len(paired):
                continue
            low95, high95 = _interval(paired)
            better, worse = int((paired < 0).sum()), int((paired > 0).sum())
            marked = int(((is_marked[model] | is_marked[other]) & (ratios[model] - ratios[other]).notna()).sum())
            rows.append((model, other, horizon_min, len(paired), paired.mean(), low95, high95, better, worse, marked))
            rows.append(
                (other, model, horizon_min, len(paired), -paired.mean(), -high95, -low95, worse, better, marked)
            )
    return pd.DataFrame(rows, columns=_DIFFERENCE_COLUMNS)


def ratio_map(table: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    """Of one horizon: a row for each id and person, and a column for each model. Whom the first serves worst leads."""
    ratios = table.pivot_table(index=["id", "person"], columns="model", values="ratio").reindex(columns=models)
    return ratios.sort_values(models[0], ascending=False, kind="stable")


def _ranks(compared: pd.DataFrame) -> dict[str, tuple[int, float]]:
    """By stage, and then by ratio. The default may lack some people, so a stage is ranked within each person."""
    ratios = compared.ratio
    if "stage" not in compared:
        return {model: (0, ratio) for model, ratio in ratios.groupby(compared.model).mean().items()}
    leads = ratios - ratios.groupby([compared.id, compared.stage]).transform("mean")
    by_model = leads.groupby([compared.model, compared.stage]).mean()
    return {model: (_STAGE_ORDER[stage], lead) for (model, stage), lead in by_model.items()}


def _known_of(backtest: Backtest, model: str) -> dict[str, Any]:
    """What the model knew of the person."""
    known: dict[str, Any] = {"trained_on_person": backtest.trained_on_person(model)}
    if isinstance(backtest, LeftOutBacktest):
        known |= {"fold": backtest.fold, "stage": backtest.stages[model].value, "same_as": backtest.same_as}
    return known


def _horizon_order(table: pd.DataFrame) -> pd.Series:
    """The next fingerstick comes after every horizon in minutes."""
    return pd.to_numeric(table.horizon_min, errors="coerce").fillna(np.inf)


def _person_key(table: pd.DataFrame) -> pd.Series:
    """Two records that are known to be one person's count once."""
    return table.get("same_as", table.id)


def _pooled_row(people: pd.DataFrame) -> dict[str, Any]:
    by_person = people.groupby(_person_key(people))
    ratios = by_person.ratio.mean().to_numpy()
    low95, high95 = _interval(ratios)
    worst = people.iloc[int(people.ratio.argmax())]
    days = people.days.sum()
    return {
        "model": worst.model,
        "horizon_min": worst.horizon_min,
        "people": len(ratios),
        "ratio": ratios.mean(),
        "low95": low95,
        "high95": high95,
        "wins": int(by_person.wins.all().sum()),
        "worst": worst.ratio,
        "worst_person": worst.person,
        "loses_to_last_value": int((ratios > 1).sum()),
        "lows": people.lows.sum() if days else np.nan,
        "lows_warned": people.warned.sum() if days else np.nan,
        "false_warnings_a_day": people.false_warnings.sum() / days if days else np.nan,
        "too_good": int(people.too_good.sum()),
        "trained_on_people": _count_trained_on(by_person.trained_on_person.any(skipna=False)),
    } | ({"stage": worst.stage} if "stage" in people else {})


def _count_trained_on(answers: pd.Series) -> int | None:
    """Those who were recognised. It is "none" only where that is known of everyone."""
    count = int(answers.sum())
    return count if count or answers.notna().all() else None


def _interval(ratios: np.ndarray) -> tuple[float, float]:
    """Of the mean, from resampling people. Sorted, so that their order cannot change it."""
    if len(ratios) < FEWEST_FOR_INTERVAL:
        return np.nan, np.nan
    low, high = bootstrap_interval(lambda drawn: drawn @ np.sort(ratios) / len(ratios), np.zeros(len(ratios)))
    return float(low), float(high)
