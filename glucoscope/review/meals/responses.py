"""Glucose lined up on meal times."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, minute_of_day
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import AUTOMATIC, Kind
from glucoscope.core.period import Period
from glucoscope.core.record import Record
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.meals.logbook import Slot
from glucoscope.review.reasons import Reason

MEAL_HOURS = {Slot.BREAKFAST: (4, 10.5), Slot.LUNCH: (10.5, 16), Slot.DINNER: (16, 22.5)}
OFFSETS_MIN = np.arange(-30, 241, 10)
SMALLEST_MEAL_G = 20  # less is a snack, or the treatment of a low
PEAK_WITHIN_MIN = 180

_SAME_MEAL_MIN = 60
_READING_WITHIN_MIN = 10
_FEWEST_MEALS = 3


@dataclass(frozen=True)
class MealResponse:
    meal: Slot
    count: int
    quartiles: Array  # 3 × OFFSETS_MIN, as the change from the start of the meal
    rise_mgdl: float
    peak_min: float
    fall_mgdl: float  # below the start, three hours on

    @property
    def mostly_rises(self) -> bool:
        return self.rise_mgdl >= self.fall_mgdl


@dataclass(frozen=True)
class Meals:
    responses: tuple[MealResponse, ...]
    from_doses: bool  # no meals were recorded, so mealtime doses stand in for them

    @property
    def largest(self) -> MealResponse:
        return max(self.responses, key=lambda response: max(response.rise_mgdl, response.fall_mgdl))


def recorded_meals(record: Record, period: Period) -> pd.DataFrame:
    entries = record.events(Kind.CARBS, Kind.MEAL, period=period)
    return _first_of_each_sitting(entries[~(entries.value < SMALLEST_MEAL_G)])


def meal_responses(record: Record, period: Period, part: DayPart = WHOLE_DAY) -> Meals:
    """The typical rise and time to peak are medians over meals, each meal's peak being sought within three hours."""
    meals = recorded_meals(record, period)
    from_doses = meals.empty
    if from_doses:
        boluses = record.events(Kind.BOLUS, period=period)
        meals = _first_of_each_sitting(boluses[boluses.detail != AUTOMATIC])
    if meals.empty:
        raise Unavailable(Reason.NO_MEALS)

    sensor = record.sensor
    moments = meals.elapsed_min.to_numpy()[:, None] + OFFSETS_MIN
    curves = np.interp(moments, sensor.elapsed_min, sensor.mgdl)
    curves -= curves[:, OFFSETS_MIN == 0]
    is_covered = np.isfinite(sensor.mgdl_at(moments, _READING_WITHIN_MIN)).all(axis=1)
    usable = is_covered & part.holds(meals.time.to_numpy())
    hour = minute_of_day(meals.time.to_numpy()) / 60

    responses = []
    for meal, (begins, ends) in MEAL_HOURS.items():
        meal_curves = curves[usable & (hour >= begins) & (hour < ends)]
        if len(meal_curves) >= _FEWEST_MEALS:
            responses.append(_response(meal, meal_curves))
    if not responses:
        raise Unavailable(Reason.FEW_MEALS, needed=_FEWEST_MEALS)
    return Meals(tuple(responses), from_doses)


def _first_of_each_sitting(entries: pd.DataFrame) -> pd.DataFrame:
    return entries[~(entries.elapsed_min.diff() < _SAME_MEAL_MIN)]


def _response(meal: Slot, curves: Array) -> MealResponse:
    searched = (OFFSETS_MIN >= 0) & (OFFSETS_MIN <= PEAK_WITHIN_MIN)
    after_meal = curves[:, searched]
    return MealResponse(
        meal=meal,
        count=len(curves),
        quartiles=np.percentile(curves, [25, 50, 75], axis=0),
        rise_mgdl=float(np.median(after_meal.max(axis=1))),
        peak_min=float(np.median(OFFSETS_MIN[searched][after_meal.argmax(axis=1)])),
        fall_mgdl=-float(np.median(after_meal[:, -1])),
    )
