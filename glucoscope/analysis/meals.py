"""Glucose lined up on meal times."""

from dataclasses import dataclass

import numpy as np

from glucoscope.model.arrays import Array, minute_of_day
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.period import Period
from glucoscope.model.record import Record

MEAL_HOURS = {"Breakfast": (4, 10.5), "Lunch": (10.5, 16), "Dinner": (16, 22.5)}
OFFSETS_MIN = np.arange(-30, 241, 10)

_SMALLEST_G = 20  # less is a snack, or the treatment of a low
_SAME_MEAL_MIN = 60
_PEAK_WITHIN_MIN = 180
_FEWEST = 3


@dataclass(frozen=True)
class MealResponse:
    name: str
    count: int
    quartiles: Array  # 3 × OFFSETS_MIN, as the change from the start of the meal
    rise_mgdl: float
    peak_min: float

    @property
    def after_3_h_mgdl(self) -> float:
        return float(self.quartiles[1, OFFSETS_MIN == _PEAK_WITHIN_MIN][0])


@dataclass(frozen=True)
class Meals:
    responses: list[MealResponse]
    from_doses: bool  # no meals were recorded, so mealtime doses stand in for them


def meal_responses(record: Record, period: Period) -> Meals:
    """The typical rise and time to peak are medians over meals, each meal's peak being sought within three hours."""
    events = record.events("carbs", "meal", period=period)
    events = events[~(events.value < _SMALLEST_G)]
    if from_doses := not len(events):
        events = record.events("bolus", period=period).query("detail != 'automatic'")
    if not len(events):
        raise TooLittleDataError("No meals or mealtime doses are recorded in this period.")
    events = events[~(events.elapsed_min.diff() < _SAME_MEAL_MIN)]
    sensor, start = record.sensor, events.elapsed_min.to_numpy()
    wanted = start[:, None] + OFFSETS_MIN
    covered = np.isfinite(sensor.mgdl_at(wanted, 10)).all(axis=1)
    curves = np.interp(wanted, sensor.elapsed_min, sensor.mgdl)
    curves -= curves[:, OFFSETS_MIN == 0]
    hour = minute_of_day(events.time.to_numpy()) / 60
    after = (OFFSETS_MIN >= 0) & (OFFSETS_MIN <= _PEAK_WITHIN_MIN)
    responses = []
    for name, (begins, ends) in MEAL_HOURS.items():
        own = curves[covered & (hour >= begins) & (hour < ends)]
        if len(own) >= _FEWEST:
            rise, peak = (
                np.median(own[:, after].max(axis=1)),
                np.median(OFFSETS_MIN[after][own[:, after].argmax(axis=1)]),
            )
            responses.append(MealResponse(name, len(own), np.percentile(own, [25, 50, 75], axis=0), rise, peak))
    if not responses:
        raise TooLittleDataError(f"Fewer than {_FEWEST} breakfasts, lunches or dinners have readings around them.")
    return Meals(responses, from_doses)
