"""The distraction rule: a trial outside its test's median ± k spreads."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.analysis.rates import update
from glucoscope.model.trials import Trials

SPREADS = {"group": "Own group", "everyone": "Everyone", "test": "Own test"}
TEST = ["participant", "test"]
TRIAL_COLUMNS = [*TEST, "trial", "response_ms", "median", "lower", "upper", "distraction"]

_MAD_TO_SD = 1.4826
_RATE_GRID = np.linspace(0, 1, 2001)


@dataclass(frozen=True)
class Rule:
    k: float = 2.0
    spread: str = "group"  # whose trials give the SD (n − 1)
    robust: bool = False  # median and MAD of log times, in place of median and SD of times

    def __str__(self) -> str:
        measure = "robust SD of log times" if self.robust else "SD"
        return f"median ± {self.k:g} × the {measure} of {SPREADS[self.spread].lower()}"


def distraction_points(trials: Trials, rule: Rule) -> pd.DataFrame:
    """The trials with their test's median, lower (never under 0) and upper bound, and slow, fast and distraction."""
    rows = trials.rows.assign(number=pd.factorize(trials.rows.participant)[0] + 1)
    values = np.log(rows.response_ms) if rule.robust else rows.response_ms
    test = rows.groupby(TEST, sort=False).ngroup()
    pool = {"group": rows.group, "everyone": 0 * test, "test": test}[rule.spread]
    if rule.robust:
        spread = _MAD_TO_SD * (values - values.groupby(pool).transform("median")).abs().groupby(pool).transform(
            "median"
        )
    else:
        spread = values.groupby(pool).transform("std")
    middle = values.groupby(test).transform("median")
    lower, upper = middle - rule.k * spread, middle + rule.k * spread
    slow, fast = values > upper, values < lower
    if rule.robust:
        middle, lower, upper = np.exp(middle), np.exp(lower), np.exp(upper)
    return rows.assign(
        median=middle,
        lower=lower.clip(lower=0),
        upper=upper,
        slow=slow,
        fast=fast,
        distraction=(slow | fast).astype(int),
    )


def by_test(points: pd.DataFrame) -> pd.DataFrame:
    firsts = {name: (name, "first") for name in ("number", "group", "score", "median")}
    sums = {"slow": ("slow", "sum"), "fast": ("fast", "sum"), "distractions": ("distraction", "sum")}
    return points.groupby(TEST, sort=False).agg(**firsts, trials=("trial", "size"), **sums).reset_index()


def by_participant(tests: pd.DataFrame) -> pd.DataFrame:
    """Means over each person's tests, and their share of distracted trials with its 95% credible interval."""
    sums = {name: (name, "sum") for name in ("trials", "slow", "fast")}
    means = {name: (name, "mean") for name in ("score", "distractions")}
    people = tests.groupby("participant", sort=False).agg(
        number=("number", "first"), group=("group", "first"), tests=("test", "size"), **sums, **means
    )
    hits = people.slow + people.fast
    counts = list(zip(hits, people.trials, strict=True))
    intervals = {pair: update(*pair, grid=_RATE_GRID).interval for pair in set(counts)}
    people[["rate_low", "rate_high"]] = 100 * np.array([intervals[pair] for pair in counts])
    return people.assign(rate=100 * hits / people.trials).reset_index()


def by_group(people: pd.DataFrame) -> pd.DataFrame:
    """Means by person, then by group, so that someone with many tests counts once."""
    means = {name: (name, "mean") for name in ("score", "distractions", "rate")}
    return people.groupby("group").agg(people=("participant", "size"), tests=("tests", "sum"), **means).reset_index()
