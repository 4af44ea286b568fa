"""All the insulin, carbs and exercise of the hours before a low or a high."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.record import Record
from glucoscope.review.glucose.tagged_days import exercise_in
from glucoscope.review.insulin.doses import OWN_MEALTIME, Entries, Intake, entries_of

LEAD_UP_MIN = 360
RECENT_MIN = 180
LONG_ACTING_MIN = 1440
EXERCISE_MIN = 2880


def with_lead_up(episodes: pd.DataFrame, record: Record) -> pd.DataFrame:
    """Amounts are totals over the window, and NaN where the files hold nothing for it.

    An entry of the very minute is left out: it was logged with the reading, and taken after it.
    """
    until_min = np.floor(episodes.start_min.to_numpy())
    from_min = until_min - LEAD_UP_MIN
    doses = entries_of(record, *OWN_MEALTIME)
    automatic = entries_of(record, Intake.AUTOMATIC)
    long_acting = entries_of(record, Intake.LONG_ACTING)
    carbs = entries_of(record, Intake.CARBS)

    def total(entries: Entries, window_min: int) -> Array:
        amount = entries.amount_between(until_min - window_min, until_min)
        return np.where(amount > 0, amount, np.nan)

    def last_ago_min(entries: Entries, window_min: int) -> Array:
        taken_min = entries.elapsed_min
        latest_min = np.r_[-np.inf, taken_min][np.searchsorted(taken_min, until_min)]
        return np.where(latest_min >= until_min - window_min, until_min - np.floor(latest_min), np.nan)

    basal = record.basal
    basal_known_min = (basal.known_min_by(until_min) - basal.known_min_by(from_min)).round(3)
    basal_units = (basal.units_by(until_min) - basal.units_by(from_min)).round(6)
    lead_up = {
        "dose": total(doses, LEAD_UP_MIN),
        "doses": doses.count_between(from_min, until_min),
        "recent_dose": total(doses, RECENT_MIN),
        "dose_ago_min": last_ago_min(doses, LEAD_UP_MIN),
        "automatic": total(automatic, LEAD_UP_MIN),
        "automatic_boluses": automatic.count_between(from_min, until_min),
        "basal": np.where(basal_known_min > 0, basal_units, np.nan),
        "basal_known_min": basal_known_min,
        "basal_day_total": basal.day_totals.reindex(episodes.start.dt.normalize()).to_numpy(float),
        "long_acting": total(long_acting, LONG_ACTING_MIN),
        "long_acting_ago_min": last_ago_min(long_acting, LONG_ACTING_MIN),
        "meal": total(carbs, LEAD_UP_MIN),
        "meal_ago_min": last_ago_min(carbs, LEAD_UP_MIN),
    }
    return episodes.join(pd.DataFrame(lead_up | _last_exercise(record, until_min), episodes.index))


def _last_exercise(record: Record, until_min: Array) -> dict[str, Array]:
    """How long before each moment it began, and how long it lasted."""
    exercise = exercise_in(record)
    begun = np.searchsorted(exercise.elapsed_min.to_numpy(), until_min)
    ago_min = until_min - np.floor(np.r_[-np.inf, exercise.elapsed_min][begun])
    length_min = np.r_[np.nan, exercise.duration_min][begun]
    is_recent = ago_min <= EXERCISE_MIN
    return {
        "exercise_ago_min": np.where(is_recent, ago_min, np.nan),
        "exercise_min": np.where(is_recent & (length_min > 0), length_min, np.nan),
    }
