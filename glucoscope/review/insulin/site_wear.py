"""Glucose by how long an infusion site has been worn."""

from dataclasses import dataclass

import numpy as np

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import Target
from glucoscope.core.readings import Readings
from glucoscope.core.record import Record
from glucoscope.review.glucose.ranges import Shares
from glucoscope.review.reasons import Reason

LONGEST_WEAR_DAYS = 7  # after that, a change was most likely not recorded
FEWEST_SITES = 3


@dataclass(frozen=True)
class WearDay:
    day: int  # the first 24 hours are day 1
    shares: Shares
    mean_mgdl: float
    sites: int
    minutes: float

    @property
    def is_thin(self) -> bool:
        return self.sites < FEWEST_SITES


def by_day_of_wear(record: Record, trace: Readings, target: Target) -> tuple[WearDay, ...]:
    changes_min = np.r_[-np.inf, record.events(Kind.SITE_CHANGE).elapsed_min]
    site = np.searchsorted(changes_min, trace.elapsed_min, "right") - 1
    wear_day = np.floor((trace.elapsed_min - changes_min[site]) / DAY_MIN) + 1

    days = []
    for day in range(1, LONGEST_WEAR_DAYS + 1):
        on_day = wear_day == day
        if on_day.any():
            readings = trace.take(on_day)
            mean = float(np.average(readings.mgdl, weights=readings.weight_min))
            sites = len(np.unique(site[on_day]))
            days.append(WearDay(day, Shares.of(readings, target), mean, sites, float(readings.weight_min.sum())))
    if not days:
        raise Unavailable(Reason.NO_SITE_CHANGES)
    return tuple(days)
