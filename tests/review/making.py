"""Reviews and views of small records."""

import numpy as np

from dashboard.components.view import View
from glucoscope.core.kinds import Kind
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.review.day_part import WHOLE_DAY
from glucoscope.review.review import Review
from glucoscope.storage.workspace import open_in_place
from tests.making import at, rows, trace, wander

DAY = 1440
NAN = np.nan


def days(first, end):
    return Period(at(first * DAY), at(end * DAY))


def review_of(record, period=None, part=WHOLE_DAY, **person):
    return Review(Person("test", "Test", record, **person), period, part)


def view_of(record, notes=(), **parameters):
    view = View(open_in_place(), {name.replace("_", "-").strip("-"): value for name, value in parameters.items()})
    view.__dict__["person"] = Person("test", "Test", record, notes=notes)
    return view


def calm(day_count):
    """Days × five-minute readings, all in range."""
    return wander(day_count, 1, 125, 0.06).reshape(day_count, 288)


def steady_basal(day_count, rate=1.0):
    """Logged at each midnight, and late on the last day."""
    return rows(Kind.BASAL_RATE, np.r_[DAY * np.arange(day_count), DAY * day_count - 60], [rate] * (day_count + 1))


def schedule(kind, minute, values_by_hour, **more):
    starts = [60 * hour for hour in values_by_hour]
    return rows(kind, [minute] * len(starts), list(values_by_hour.values()), from_min=starts, **more)


def pump_user(day_count=16):
    """Each day: 1 U/h but for an hour's suspension at 03:00, 60 g and 5 U at 08:00, and 1 U automatic at 10:00."""
    glucose = calm(day_count)
    glucose[:, 36:42] = 60
    glucose[:, 110:130] = 220
    midnights = DAY * np.arange(day_count)
    return trace(
        glucose.ravel(),
        steady_basal(day_count),
        rows(Kind.BASAL_RATE, midnights + 180, [0] * day_count, duration_min=60, detail="suspended_by_pump"),
        rows(Kind.BASAL_RATE, midnights + 600, [1] * day_count, duration_min=360, detail="automatic"),
        rows(Kind.CARBS, midnights + 480, [60] * day_count),
        rows(Kind.BOLUS, midnights + 465, [5] * day_count),
        rows(Kind.BOLUS, midnights + 600, [1] * day_count, detail="automatic"),
        rows(Kind.SITE_CHANGE, midnights[::3], [NAN] * len(midnights[::3])),
        schedule(Kind.CARB_RATIO, 0, {0: 10, 12: 12}),
        schedule(Kind.CARB_RATIO, 10 * DAY, {0: 10, 6: 8, 12: 12}),
        schedule(Kind.SENSITIVITY, 0, {0: 54}),
    )
