"""Time in the five glucose bands, and the goals for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.limits import STANDARD, VERY_HIGH, VERY_LOW, Target
from glucoscope.core.readings import Readings


class Band(IntEnum):
    VERY_LOW = 0
    LOW = 1
    IN_RANGE = 2
    HIGH = 3
    VERY_HIGH = 4


BELOW_RANGE = (Band.VERY_LOW, Band.LOW)
ABOVE_RANGE = (Band.HIGH, Band.VERY_HIGH)

# Outside these a share has a decimal: small ones matter, and 99.6% is not all of the time.
WHOLE_PERCENTS = (10, 99)
# The goals below and above range include their outer band.
_JUDGED_TOGETHER = {Band.LOW: BELOW_RANGE, Band.HIGH: ABOVE_RANGE}


@dataclass(frozen=True)
class Goal:
    band: Band
    limit: float
    reached: float

    @property
    def rounding_misleads(self) -> bool:
        """As where 69.6% is shown as 70%, beside a goal of 70%."""
        return rounded_share(self.reached) == self.limit

    @property
    def met(self) -> bool:
        if self.band is Band.IN_RANGE:
            return self.reached > self.limit
        return self.reached < self.limit


@dataclass(frozen=True)
class Shares:
    """Percent in each band, from very low to very high."""

    percents: tuple[float, ...]

    @classmethod
    def of(cls, readings: Readings, target: Target = STANDARD) -> "Shares":
        totals = np.bincount(band_of(readings.mgdl, target), readings.weight_min, minlength=len(Band))
        return cls(tuple((100 * totals / totals.sum()).tolist()))

    def __iter__(self) -> Iterator[float]:
        return iter(self.percents)

    def exact(self, *bands: Band) -> float:
        return sum(self.percents[band] for band in bands)

    def whole(self, *bands: Band) -> int:
        return round(self.exact(*bands))

    def rounded(self, *bands: Band) -> float:
        return rounded_share(self.exact(*bands))

    def goal(self, band: Band, target: Target) -> Goal | None:
        limit = target.goals[band]
        if limit is None:
            return None
        judged = _JUDGED_TOGETHER.get(band, (band,))
        return Goal(band, limit, self.exact(*judged))


def rounded_share(percent: float) -> float:
    """As it is shown everywhere. One rule for bands and their totals, so that a part never exceeds its whole."""
    exact = round(percent, 9)  # or the order of a sum could decide a tie
    return round(exact, 0 if WHOLE_PERCENTS[0] <= exact <= WHOLE_PERCENTS[1] else 1)


def whole_percents(percents: Sequence[float]) -> list[int]:
    """Rounded so that the total stays 100: the largest remainders round up."""
    exact = np.round(percents, 9)  # or the order of a sum could decide a tie
    whole = np.floor(exact).astype(int)
    by_remainder = np.argsort(np.round(whole - exact, 9), kind="stable")
    whole[by_remainder[: 100 - whole.sum()]] += 1
    return whole.tolist()


def band_of(mgdl: Array, target: Target = STANDARD) -> Array:
    """Each value's Band. Both ends of the range are in range; 54 is low and 250 is high, not very (Battelino 2019)."""
    return (mgdl >= VERY_LOW).astype(np.int8) + (mgdl >= target.low) + (mgdl > target.high) + (mgdl > VERY_HIGH)
