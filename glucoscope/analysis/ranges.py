"""Time in the five glucose bands."""

from dataclasses import dataclass

import numpy as np

from glucoscope.model.arrays import DAY_MIN, Array
from glucoscope.model.limits import STANDARD, VERY_HIGH, VERY_LOW, Target
from glucoscope.model.units import Unit

BAND_NAMES = ("Very low", "Low", "In range", "High", "Very high")


@dataclass(frozen=True)
class Band:
    name: str
    limits: str
    percent: float
    whole_percent: int  # the five add up to 100
    goal: str
    met: bool | None

    @property
    def minutes_a_day(self) -> float:
        return self.percent / 100 * DAY_MIN

    @property
    def shown(self) -> str:
        return "<1%" if self.percent > 0 and not self.whole_percent else f"{self.whole_percent}%"


def band_of(mgdl: Array, target: Target = STANDARD) -> Array:
    """0 to 4. Both ends of the range are in range; 54 is low and 250 is high, not very (Battelino 2019)."""
    return (mgdl >= VERY_LOW).astype(np.int8) + (mgdl >= target.low) + (mgdl > target.high) + (mgdl > VERY_HIGH)


def band_shares(mgdl: Array, weights: Array, target: Target = STANDARD) -> Array:
    totals = np.bincount(band_of(mgdl, target), weights, minlength=5)
    return 100 * totals / totals.sum()


def whole_percents(shares: Array) -> Array:
    """Round so that the total stays 100: the largest remainders round up."""
    whole = np.floor(shares).astype(int)
    whole[np.argsort(whole - shares, kind="stable")[: 100 - whole.sum()]] += 1
    return whole


def describe_bands(shares: Array, target: Target, unit: Unit) -> list[Band]:
    """From very low to very high."""
    very_low, low, high, very_high = (unit.number(edge) for edge in (VERY_LOW, target.low, target.high, VERY_HIGH))
    step = 10**-unit.decimals

    def beside(edge: str, steps: int) -> str:
        return f"{float(edge) + steps * step:.{unit.decimals}f}"

    limits = (
        f"under {very_low}",
        f"{very_low}–{beside(low, -1)}",
        f"{low}–{high}",
        f"{beside(high, 1)}–{very_high}",
        f"over {very_high}",
    )
    judged = (shares[0], shares[:2].sum(), shares[2], shares[3:].sum(), shares[4])
    wording = ("under {:g}%", "under {:g}% with very low", "over {:g}%", "under {:g}% with very high", "under {:g}%")
    bands = []
    for index, (goal, whole) in enumerate(zip(target.goals, whole_percents(shares), strict=True)):
        met = None if goal is None else bool(judged[index] > goal if index == 2 else judged[index] < goal)
        text = "" if goal is None else wording[index].format(goal)
        # Rounded, 69.6% would seem to meet a goal of 70%.
        text += f"; it is {judged[index]:.2f}%" if goal is not None and abs(judged[index] - goal) < 0.6 else ""
        bands.append(Band(BAND_NAMES[index], limits[index], float(shares[index]), int(whole), text, met))
    return bands
