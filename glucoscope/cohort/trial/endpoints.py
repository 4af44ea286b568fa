"""One person's endpoints: for each window and part of the day, every figure and whether the data suffice."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from typing import Any

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.cache import Cache
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import ENOUGH_DAYS, ENOUGH_WEAR, STANDARD
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.review.day_part import DAYTIME, NIGHT, WHOLE_DAY
from glucoscope.review.glucose.episodes import Side, episode_spans
from glucoscope.review.glucose.indices import Indices, indices_of
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.glucose.profile import Profile
from glucoscope.review.quality.trace_checks import has_two_traces
from glucoscope.review.review import Review

PARTS = {"all": WHOLE_DAY, "day": DAYTIME, "night": NIGHT}
EPISODE_RATES = tuple(f"{side}_{kind}_per_week" for side in Side for kind in ("level_1", "level_2", "extended"))
INDICES = tuple(field.name for field in fields(Indices))

_WEEK_MIN = 7 * DAY_MIN
_NOT_FIGURES = ("person", "withheld")


class Shortfall(StrEnum):
    """Why a person's data do not suffice, or why they are in no comparison."""

    NO_READINGS = "no_readings"
    NO_SENSOR = "no_sensor"
    TWO_TRACES = "two_traces"
    SHORT_WINDOW = "short_window"
    LITTLE_WEAR = "little_wear"
    NO_WINDOW = "no_window"


@dataclass(frozen=True)
class Sufficiency:
    days: int = ENOUGH_DAYS
    wear: float = ENOUGH_WEAR  # over the whole day, whatever the part


ANY_DATA = Sufficiency(days=0, wear=0)


@dataclass(frozen=True)
class Measurement:
    """Of one window."""

    figures: dict[str, dict[str, Any]]  # by part of the day
    unusable: Shortfall | None  # under any rule
    typical_day: Profile | None

    def shortfall(self, rule: Sufficiency) -> Shortfall | None:
        whole_day = self.figures["all"]
        if self.unusable:
            return self.unusable
        if whole_day["days"] < rule.days:
            return Shortfall.SHORT_WINDOW
        if whole_day["wear"] < rule.wear:
            return Shortfall.LITTLE_WEAR
        return None


@dataclass(frozen=True)
class Measured:
    after_exclusions: Measurement
    before_exclusions: Measurement

    def excluded_readings(self, part: str = "all") -> int:
        before = self.before_exclusions.figures[part]
        after = self.after_exclusions.figures[part]
        # Where all of the sensor's readings are excluded, those that are left are fingersticks.
        return before["readings"] - (after["readings"] if after["data"] == before["data"] else 0)


def measure(person: Person, periods: Sequence[Period]) -> list[Measured]:
    """A trial holds everyone to the standard ranges, whatever their own target."""
    person = replace(person, target=STANDARD, cache=Cache())
    measured = []
    for period in periods:
        after = _measurement(person, period)
        before = _measurement(replace(person, exclusions=()), period) if person.exclusions else after
        measured.append(Measured(after, before))
    return measured


def _measurement(person: Person, period: Period) -> Measurement:
    figures = {name: _figures(Review(person, period, part)) for name, part in PARTS.items()}
    review = Review(person, period)
    try:
        typical_day = review.typical_day()
    except Unavailable:
        typical_day = None
    return Measurement(figures, _why_unusable(review), typical_day)


def _why_unusable(review: Review) -> Shortfall | None:
    if not len(review.counted):
        return Shortfall.NO_READINGS
    if not review.has_sensor:
        return Shortfall.NO_SENSOR
    if has_two_traces(review.counted):
        return Shortfall.TWO_TRACES
    return None


def _figures(review: Review) -> dict[str, Any]:
    figures = {name: value for name, value in review.summary().items() if name not in _NOT_FIGURES}
    figures |= dict.fromkeys([*EPISODE_RATES, *INDICES])
    if not review.has_sensor:
        return figures | {"wear": 0.0}
    try:
        metrics = review.require_sensor()
    except Unavailable:
        return figures
    return figures | _episode_rates(metrics) | asdict(indices_of(metrics.readings))


def _episode_rates(metrics: SensorMetrics) -> dict[str, float]:
    """For each week of readings. Episodes are found on whole days, and belong to the part in which they start."""
    weeks = metrics.weight / _WEEK_MIN
    rates = {}
    for side in Side:
        level_1 = metrics.episodes(side)
        level_2_starts, _ = episode_spans(metrics.all_day, side.far_out(metrics.all_day.mgdl))
        level_2 = metrics.part.holds(metrics.all_day.time[level_2_starts])
        rates[f"{side}_level_1_per_week"] = len(level_1) / weeks
        rates[f"{side}_level_2_per_week"] = float(level_2.sum()) / weeks
        rates[f"{side}_extended_per_week"] = float(level_1.extended.sum()) / weeks
    return rates
