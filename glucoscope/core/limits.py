"""Clinical limits and goals, in mg/dL and percent of time (Battelino 2019 and 2023)."""

from dataclasses import dataclass
from typing import NamedTuple

from glucoscope.core.language.message import Message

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

    label: str  # what is stored is its key in TARGETS
    low: float
    high: float
    goals: Goals = NO_GOALS
    # For a target that sets no goals on purpose: past these, a person still comes early in the clinic's list.
    triage_limits: Goals | None = None
    has_diabetes: bool = True  # without it, there are references in place of goals

    @property
    def is_without_goals(self) -> bool:
        return self.triage_limits is not None


class References(NamedTuple):
    """Percent of time on a Dexcom G6, in two studies. They are no goals."""

    median_in_range: float = 96  # Shah 2019, doi 10.1210/jc.2018-02763
    median_below: float = 1.1
    mean_in_range: float = 87  # doi 10.1210/clinem/dgae626
    mean_in_range_with_prediabetes: float = 77


REFERENCES = References()
_PREGNANCY_GOALS = Goals(very_low=1, below=4, in_range=70, above=25)

# Translators: the usual target range.
STANDARD = Target(Message("Standard"), LOW, HIGH, Goals(very_low=1, below=4, in_range=70, above=25, very_high=5))
TARGETS = {
    "standard": STANDARD,
    "older": Target(Message("Older or high-risk"), LOW, HIGH, Goals(below=1, in_range=50, above=50, very_high=10)),
    "pregnancy": Target(Message("Pregnancy (type 1)"), PREGNANCY_LOW, TIGHT_HIGH, _PREGNANCY_GOALS),
    "gestational": Target(
        Message("Pregnancy (gestational or type 2)"), PREGNANCY_LOW, TIGHT_HIGH, triage_limits=_PREGNANCY_GOALS
    ),
    "no-diabetes": Target(
        Message("No diabetes"), LOW, TIGHT_HIGH, triage_limits=Goals(very_low=1, very_high=5), has_diabetes=False
    ),
}
