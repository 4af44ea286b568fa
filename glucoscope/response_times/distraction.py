"""The distraction rule: a trial outside its test's median ± k spreads."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.core.trials import ResponseTrials

MAD_TO_SD = 1.4826
TEST = ["participant", "test"]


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


def _spread(times: pd.Series, pool: pd.Series, robust: bool) -> pd.Series:
    if not robust:
        return times.groupby(pool).transform("std")
    deviation = (times - times.groupby(pool).transform("median")).abs()
    return MAD_TO_SD * deviation.groupby(pool).transform("median")
