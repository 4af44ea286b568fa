"""Clinical limits and goals, in mg/dL and percent of time (Battelino 2019 and 2023)."""

from dataclasses import dataclass
from typing import NamedTuple

VERY_LOW = 54
PREGNANCY_LOW = 63
LOW = 70
TIGHT_HIGH = 140
HIGH = 180
VERY_HIGH = 250

# What a reading of "Low" or "High" counts as, unless its device has other limits.
SENSOR_FLOOR = 40
SENSOR_CEILING = 400

NIGHT_ENDS_MIN = 6 * 60
GAP_MIN = 20  # a longer pause between two sensor readings is a gap
ENOUGH_DAYS = 14
ENOUGH_WEAR = 70
CV_GOAL = 36
COMPLETE_DAY_SHARE = 0.9  # of a pump's day, for which its basal must be known


class Goals(NamedTuple):
    """At least this much in range, and less than this in the others. Below and above include their outer band."""

    very_low: float | None = None
    below: float | None = None
    in_range: float | None = None
    above: float | None = None
    very_high: float | None = None


NO_GOALS = Goals()


@dataclass(frozen=True)
class Target:
    """A range, both ends included, and its goals."""

    label: str
    low: float
    high: float
    goals: Goals = NO_GOALS


STANDARD = Target("Standard", LOW, HIGH, Goals(very_low=1, below=4, in_range=70, above=25, very_high=5))
TARGETS = {
    "standard": STANDARD,
    "older": Target("Older or high-risk", LOW, HIGH, Goals(below=1, in_range=50, above=50, very_high=10)),
    "pregnancy": Target(
        "Pregnancy (type 1)",
        PREGNANCY_LOW,
        TIGHT_HIGH,
        Goals(very_low=1, below=4, in_range=70, above=25),
    ),
}
