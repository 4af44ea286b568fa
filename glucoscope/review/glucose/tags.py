"""Days that the person tagged, against the others."""

from dataclasses import dataclass

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.limits import Target
from glucoscope.core.person import Person
from glucoscope.core.readings import Readings
from glucoscope.review.glucose.comparison import Difference, day_difference
from glucoscope.review.glucose.daily import comparable_days
from glucoscope.review.glucose.fingersticks import with_values
from glucoscope.review.glucose.ranges import Shares
from glucoscope.review.glucose.tagged_days import tagged_days, tidy_tag


@dataclass(frozen=True)
class DayGroup:
    days: int
    shares: Shares
    mean_mgdl: float


@dataclass(frozen=True)
class TagComparison:
    tag: str
    tagged: DayGroup
    others: DayGroup | None
    in_range: Difference | None  # None with too few days to tell from chance


def compare_tags(readings: Readings, person: Person) -> tuple[TagComparison, ...]:
    """Only days with enough readings count. The person's own tags come before their files', and the commonest first."""
    target = person.target
    days = comparable_days(readings, target)
    dates = days.index.to_numpy("datetime64[D]")
    as_typed = {tidy_tag(note.tag): note.tag for note in reversed(person.notes)}
    comparisons = []
    for tag, since in tagged_days(person).items():
        is_tagged = days.index.isin(since.index)
        if not is_tagged.any():
            continue
        tagged = _group(readings, dates[is_tagged], target)
        others = None if is_tagged.all() else _group(readings, dates[~is_tagged], target)
        difference = day_difference(days.in_range[is_tagged], days.in_range[~is_tagged])
        comparisons.append(TagComparison(as_typed.get(tag, tag), tagged, others, difference))
    own = set(as_typed.values())
    return tuple(sorted(comparisons, key=lambda comparison: (comparison.tag not in own, -comparison.tagged.days)))


def _group(readings: Readings, dates: Array, target: Target) -> DayGroup:
    on_dates = readings.take(np.isin(readings.day.view(np.int64), dates.view(np.int64)))
    valued = with_values(on_dates)
    mean = float(np.average(valued.mgdl, weights=valued.weight_min)) if len(valued) else np.nan
    return DayGroup(len(dates), Shares.of(on_dates, target), mean)
