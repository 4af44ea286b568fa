"""The meals that are large enough to be matched with a dose."""

import pandas as pd

from glucoscope.core.kinds import Kind
from glucoscope.core.period import Period
from glucoscope.core.record import Record

SMALLEST_MEAL_G = 20  # less is a snack, or the treatment of a low

_SAME_MEAL_MIN = 60


def recorded_meals(record: Record, period: Period) -> pd.DataFrame:
    entries = record.events(Kind.CARBS, Kind.MEAL, period=period)
    return _first_of_each_sitting(entries[~(entries.value < SMALLEST_MEAL_G)])


def _first_of_each_sitting(entries: pd.DataFrame) -> pd.DataFrame:
    return entries[~(entries.elapsed_min.diff() < _SAME_MEAL_MIN)]
