"""How the chances stated at bedtime fared, and what set the nights with a low apart."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

import numpy as np

from glucoscope.backtest.features.history import lagged
from glucoscope.backtest.nights import Nights, total_between
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.scoring.low_warnings import ChanceBin, chance_bins
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import LOW
from glucoscope.core.record import Record
from glucoscope.review.glucose.absorption import on_board

FEWEST_OF_EACH = 5  # nights with a low and without, to tell them apart

_CHANCE_EDGES = (0.1, 0.2, 0.35, 0.5)
_SIGNIFICANT = 0.05
_TREND_MIN = 60


class Trait(Enum):
    """Known at bedtime."""

    GLUCOSE = auto()  # mg/dL
    CHANGE = auto()  # mg/dL in the last hour
    TIME_LOW = auto()  # minutes in the last 24 hours
    INSULIN = auto()  # U of boluses on board
    CARBS = auto()  # g on board


@dataclass(frozen=True)
class Contrast:
    """A trait's mean on the nights with a low, and on the others."""

    trait: Trait
    with_low: float
    without: float
    is_clear: bool  # by Mann-Whitney's test, allowing for the number of traits


@dataclass(frozen=True)
class NightScores:
    """Of the nights with readings enough to say that there was no low."""

    nights: Nights
    lows: int
    expected: float  # the sum of the stated chances
    auc: float | None
    own_rate_auc: float | None
    reliability: list[ChanceBin]
    contrasts: list[Contrast]  # the clearest first

    @classmethod
    def of(cls, record: Record, nights: Nights) -> Self:
        nights = nights.take(nights.covered)
        if not len(nights):
            raise Unavailable(Reason.NO_NIGHTS)
        low = nights.had_low
        can_compare = min(low.sum(), (~low).sum()) >= FEWEST_OF_EACH
        return cls(
            nights=nights,
            lows=int(low.sum()),
            expected=float(nights.p_low.sum()),
            auc=_auc(nights.p_low, low) if can_compare else None,
            own_rate_auc=_auc(nights.own_rate, low) if can_compare else None,
            reliability=chance_bins(nights.p_low, low, _CHANCE_EDGES, fewest=1),
            contrasts=_contrasts(_traits(record, nights), low) if can_compare else [],
        )


def _auc(score: Array, happened: Array) -> float:
    """The chance that a night with a low scores above one without. Ties count as half."""
    return float(np.sign(score[happened, None] - score[~happened]).mean() / 2 + 0.5)


def _traits(record: Record, nights: Nights) -> dict[Trait, Array]:
    trace = record.sensor
    now_min = trace.elapsed_min[nights.origin]
    now, earlier = lagged(trace, nights.origin, (0, _TREND_MIN)).T
    low_min = np.where(trace.mgdl < LOW, trace.weight_min, 0)
    insulin, carbs = on_board(record, now_min)
    traits = {
        Trait.GLUCOSE: now,
        Trait.CHANGE: now - earlier,
        Trait.TIME_LOW: total_between(trace, low_min, now_min - DAY_MIN, now_min),
        Trait.INSULIN: insulin,
        Trait.CARBS: carbs,
    }
    return {trait: values for trait, values in traits.items() if values is not None}


def _contrasts(traits: dict[Trait, Array], low: Array) -> list[Contrast]:
    from scipy.stats import mannwhitneyu

    p_values = {trait: mannwhitneyu(values[low], values[~low]).pvalue for trait, values in traits.items()}
    return [
        Contrast(
            trait=trait,
            with_low=float(traits[trait][low].mean()),
            without=float(traits[trait][~low].mean()),
            is_clear=bool(p_values[trait] < _SIGNIFICANT / len(traits)),
        )
        for trait in sorted(traits, key=p_values.__getitem__)
    ]
