"""A simulated person's days: meals, doses, and what they do about a low or a high."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glucoscope.core.arrays import Array, is_weekend, minute_of_day
from glucoscope.simulator.body import FALL_PER_UNIT_MGDL, Body
from glucoscope.simulator.habits import DAY_STEPS, HOUR_STEPS, Habits, wander

RESCUE_GRAMS = 15
GRAMS_PER_UNIT = 11

_GRAMS_BY_MEAL_HOUR = {7.7: 45, 12.8: 60, 19.0: 70}
_DINNER_FROM_HOUR = 18
_FORGOTTEN_DOSE_SHARE = 0.03
_WAKES_AT_MIN = 400

_FEELS_LOW_MGDL = 66
_STEPS_BETWEEN_RESCUES = 8
_RESCUE_CHANCE_ASLEEP = 0.1
_RESCUE_CHANCE_AWAKE = 0.5
_RESCUE_GRAMS_EATEN = 22
_MORE_GRAMS_AT_NIGHT = 200  # times the step's luck, which is then under 0.1

_CORRECTS_ABOVE_MGDL = 245
_CORRECTS_TO_MGDL = 170
_STEPS_BETWEEN_CORRECTIONS = 30
_CORRECTION_CHANCE = 0.2

# From the step, the body and the person's own dose: the insulin beyond what fasting needs.
Dosing = Callable[[int, Body, float], float]


@dataclass(frozen=True)
class Life:
    time: Array
    mgdl: Array  # in the blood, with no sensor error
    carbs: Array
    bolus: Array


def live(habits: Habits, rng: np.random.Generator, deliver: Dosing | None = None) -> Life:
    time = habits.time
    carbs, bolus, eaten = _meals(habits, rng)
    drift_mgdl = wander(len(time), rng, memory=0.8, sd=1.5).tolist()
    fasting_mgdl = _fasting_level(habits, rng).tolist()
    asleep = (minute_of_day(time) < _WAKES_AT_MIN).tolist()
    luck = rng.random(len(time)).tolist()
    body = Body(habits.level_mgdl)
    last_acted = 0
    trace = []
    for step, (grams, units) in enumerate(zip(eaten.tolist(), bolus.tolist(), strict=True)):
        waited = step - last_acted
        if _treats_a_low(body, waited, asleep[step], luck[step]):
            carbs[step] += RESCUE_GRAMS
            body.gut_grams += _rescue_grams_eaten(asleep[step], luck[step])
            last_acted = step
        elif not asleep[step] and not units and _corrects_a_high(body, waited, luck[step]):
            units = round((body.mgdl - _CORRECTS_TO_MGDL) / FALL_PER_UNIT_MGDL)
            bolus[step] = units
            last_acted = step
        if deliver:
            units = deliver(step, body, units)
        body.step(grams, units, drift_mgdl[step], fasting_mgdl[step])
        trace.append(body.mgdl)
    return Life(time, np.array(trace), carbs, bolus)


def _treats_a_low(body: Body, waited: int, asleep: bool, luck: float) -> bool:
    chance = _RESCUE_CHANCE_ASLEEP if asleep else _RESCUE_CHANCE_AWAKE
    return body.mgdl < _FEELS_LOW_MGDL and waited > _STEPS_BETWEEN_RESCUES and luck < chance


def _rescue_grams_eaten(asleep: bool, luck: float) -> float:
    """People eat more than they log, and more again at night."""
    if asleep:
        return _RESCUE_GRAMS_EATEN + _MORE_GRAMS_AT_NIGHT * luck
    return _RESCUE_GRAMS_EATEN


def _corrects_a_high(body: Body, waited: int, luck: float) -> bool:
    return body.mgdl > _CORRECTS_ABOVE_MGDL and waited > _STEPS_BETWEEN_CORRECTIONS and luck < _CORRECTION_CHANCE


def _meals(habits: Habits, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Logged carbs, doses, and what was really eaten: carbs are misjudged, and some snacks are never logged."""
    days = habits.days
    carbs, bolus, eaten = np.zeros((3, days * DAY_STEPS))
    midnights = np.arange(days) * DAY_STEPS
    for hour, usual_grams in _GRAMS_BY_MEAL_HOUR.items():
        hours = rng.normal(hour, 0.55, days).clip(hour - 2, hour + 2)
        meals = midnights + (HOUR_STEPS * hours).astype(int)
        carbs[meals] = 5 * np.round(usual_grams * rng.lognormal(0, 0.25, days) / 5)
        eaten[meals] = carbs[meals] * rng.lognormal(0, 0.2, days)
        units = carbs[meals] / GRAMS_PER_UNIT
        if hour > _DINNER_FROM_HOUR:
            units *= habits.dinner_dose_share
        units[rng.random(days) <= _FORGOTTEN_DOSE_SHARE] = 0
        steps_late = rng.integers(-2, 4, days)
        bolus[meals + steps_late] = _as_dialled(units, habits)
    snacks = midnights + rng.integers(10 * HOUR_STEPS, int(22.5 * HOUR_STEPS), days)
    snack_grams = rng.uniform(5, 22, days)
    has_snack = rng.random(days) < 0.5
    eaten[snacks[has_snack]] += snack_grams[has_snack]
    return carbs, bolus, eaten


def _as_dialled(units: Array, habits: Habits) -> Array:
    """A pump gives tenths of a unit, and a pen halves."""
    if habits.pump:
        return np.round(units, 1)
    return np.round(2 * units) / 2


def _fasting_level(habits: Habits, rng: np.random.Generator) -> Array:
    time = habits.time
    hour = minute_of_day(time) / 60
    has_night_low = rng.random(habits.days) < habits.night_low_share
    dip_mgdl = np.where(has_night_low, rng.uniform(140, 230, habits.days), 0)
    level = habits.level_mgdl + wander(len(time), rng, memory=0.995, sd=16)
    level[is_weekend(time)] += habits.weekend_mgdl
    level[-14 * DAY_STEPS :] += habits.last_fortnight_mgdl
    level += habits.dawn_mgdl * _bell(hour, peak_hour=5.5, width_hours=1.6)
    return level - np.repeat(dip_mgdl, DAY_STEPS) * _bell(hour, peak_hour=2.5, width_hours=1.8)


def _bell(hour: Array, peak_hour: float, width_hours: float) -> Array:
    return np.exp(-(((hour - peak_hour) / width_hours) ** 2))
