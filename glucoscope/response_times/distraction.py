"""The distraction rule: a trial outside its test's median ± k spreads."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.core.trials import ResponseTrials
from glucoscope.review.rates import update

MAD_TO_SD = 1.4826
TEST = ["participant", "test"]

_RATE_GRID = np.linspace(0, 1, 2001)


class Spread(StrEnum):
    """Whose trials give the SD (n − 1)."""

    GROUP = "group"
    EVERYONE = "everyone"
    TEST = "test"


@dataclass(frozen=True)
class DistractionRule:
    k: float = 2.0
    spread: Spread = Spread.GROUP
    robust: bool = False  # median and MAD of log times, in place of median and SD of times

    def __post_init__(self) -> None:
        object.__setattr__(self, "spread", Spread(self.spread))


def distraction_points(trials: ResponseTrials, rule: DistractionRule) -> pd.DataFrame:
    """The trials with their test's median and bounds, and whether each is slow, fast, or either.

    `number` counts the participants from 1, and stands for them where their id, which may be a name, must not.
    """
    rows = trials.rows
    times = np.log(rows.response_ms) if rule.robust else rows.response_ms
    test = rows.groupby(TEST, sort=False).ngroup()
    pools = {
        Spread.GROUP: rows.group,
        Spread.EVERYONE: pd.Series(0, rows.index),
        Spread.TEST: test,
    }
    reach = rule.k * _spread(times, pools[rule.spread], rule.robust)
    median = times.groupby(test).transform("median")
    band = pd.DataFrame({"median": median, "lower": median - reach, "upper": median + reach})
    is_slow = times > band.upper
    is_fast = times < band.lower
    band_ms = np.exp(band) if rule.robust else band.clip(lower=0)
    return rows.assign(
        number=pd.factorize(rows.participant)[0] + 1,
        **band_ms,
        slow=is_slow,
        fast=is_fast,
        distraction=(is_slow | is_fast).astype(int),
    )


def by_test(points: pd.DataFrame) -> pd.DataFrame:
    tests = points.groupby(TEST, sort=False).agg(
        number=("number", "first"),
        group=("group", "first"),
        score=("score", "first"),
        median=("median", "first"),
        trials=("trial", "size"),
        slow=("slow", "sum"),
        fast=("fast", "sum"),
        distractions=("distraction", "sum"),
    )
    return tests.reset_index()


def by_participant(tests: pd.DataFrame) -> pd.DataFrame:
    """Means over each person's tests, and their percentage of distracted trials with its 95% credible interval."""
    people = tests.groupby("participant", sort=False).agg(
        number=("number", "first"),
        group=("group", "first"),
        tests=("test", "size"),
        trials=("trials", "sum"),
        slow=("slow", "sum"),
        fast=("fast", "sum"),
        score=("score", "mean"),
        distractions=("distractions", "mean"),
    )
    distracted = people.slow + people.fast
    counts = list(zip(distracted, people.trials, strict=True))
    intervals = {(hits, tries): update(hits, tries, grid=_RATE_GRID).interval for hits, tries in set(counts)}
    people[["rate_low", "rate_high"]] = 100 * np.array([intervals[count] for count in counts])
    return people.assign(rate=100 * distracted / people.trials).reset_index()


def by_group(people: pd.DataFrame) -> pd.DataFrame:
    """Means by person, then by group, so that someone with many tests counts once."""
    groups = people.groupby("group").agg(
        people=("participant", "size"),
        tests=("tests", "sum"),
        score=("score", "mean"),
        distractions=("distractions", "mean"),
        rate=("rate", "mean"),
    )
    return groups.reset_index()


def _spread(times: pd.Series, pool: pd.Series, robust: bool) -> pd.Series:
    if not robust:
        return times.groupby(pool).transform("std")
    deviation = (times - times.groupby(pool).transform("median")).abs()
    return MAD_TO_SD * deviation.groupby(pool).transform("median")
