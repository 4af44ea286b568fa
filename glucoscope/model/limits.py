"""Clinical limits and goals, in mg/dL and percent of time (Battelino 2019 and 2023)."""

from dataclasses import dataclass

VERY_LOW, LOW, TIGHT_HIGH, HIGH, VERY_HIGH = 54, 70, 140, 180, 250
SENSOR_FLOOR, SENSOR_CEILING = 40, 400
NIGHT_ENDS_MIN = 360
GAP_MIN = 20
ENOUGH_DAYS, ENOUGH_WEAR = 14, 70
CV_GOAL = 36


@dataclass(frozen=True)
class Target:
    """A range, both ends included, and its goals. The goals below and above range include their outer band."""

    label: str
    low: float
    high: float
    # Very low, below range, in range (at least), above range, very high.
    goals: tuple[float | None, ...] = (None,) * 5


TARGETS = {
    "standard": Target("Standard", LOW, HIGH, (1, 4, 70, 25, 5)),
    "older": Target("Older or high-risk", LOW, HIGH, (None, 1, 50, 50, 10)),
    "pregnancy": Target("Pregnancy (type 1)", 63, TIGHT_HIGH, (1, 4, 70, 25, None)),
}
STANDARD = TARGETS["standard"]
