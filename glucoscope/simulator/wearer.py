"""A simulated person with type 1 diabetes: a two-compartment gut and insulin depot, daily habits, and a sensor."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array, is_weekend, minute_of_day
from glucoscope.model.units import Unit

START = np.datetime64("2025-01-06T00:00:00")

_STEP_MIN, _DAY_STEPS = 5, 288
_RISE_PER_GRAM, _FALL_PER_UNIT = 3.6, 36.0
_GUT_RATE, _DEPOT_RATE, _SETTLING_RATE = 0.135, 0.085, 0.022
_MEALS = ((7.7, 45), (12.8, 60), (19.0, 70))  # hour and grams


@dataclass(frozen=True)
class Habits:
    name: str
    seed: int
    days: int = 90
    level_mgdl: float = 145
    interval_min: int = 5
    unit: Unit = Unit.MGDL
    pump: bool = False
    night_low_share: float = 0.08
    dawn_mgdl: float = 0
    weekend_mgdl: float = 0
    dinner_dose_share: float = 1.0
    last_fortnight_mgdl: float = 0


@dataclass(frozen=True)
class Life:
    time: Array
    mgdl: Array  # in the blood, with no sensor error
    carbs: Array
    bolus: Array


def simulate(habits: Habits) -> pd.DataFrame:
    """The plain table of a sensor wearer."""
    rng = np.random.default_rng(habits.seed)
    life = live(habits, rng)
    sensor, worn = _sense(life, rng)
    worn &= np.arange(len(worn)) % (habits.interval_min // _STEP_MIN) == 0
    isig = (
        np.round(sensor / (5.5 + _wander(len(sensor), 0.999, 0.5, rng)), 1)
        if habits.pump
        else np.full(len(sensor), np.nan)
    )
    minute = minute_of_day(life.time)
    tested = (life.bolus > 0) & (rng.random(len(minute)) < 0.3)
    parts = [
        glucose_rows("sensor", life.time[worn], sensor[worn], habits.unit).assign(isig=isig[worn]),
        glucose_rows("meter", life.time[tested], life.mgdl[tested] * rng.normal(1, 0.07, tested.sum()), habits.unit),
        amount_rows("carbs", life.time, life.carbs, "g"),
        amount_rows("bolus", life.time, life.bolus, "U"),
    ]
    if habits.pump:
        parts.append(
            amount_rows(
                "basal_rate", life.time, np.select([minute == 0, minute == 360, minute == 720], [0.7, 0.95, 0.8]), "U/h"
            )
        )
    else:
        parts.append(amount_rows("long_acting", life.time, 18.0 * (minute == 1320), "U"))
    return plain_table(habits.name, parts)


def live(habits: Habits, rng: np.random.Generator) -> Life:
    time = START + np.arange(habits.days * _DAY_STEPS) * np.timedelta64(_STEP_MIN * 60, "s")
    carbs, bolus, eaten = _meals(habits, rng)
    drift, fasting = _wander(len(time), 0.8, 1.5, rng).tolist(), _fasting_level(habits, time, rng).tolist()
    asleep, luck = (minute_of_day(time) < 400).tolist(), rng.random(len(time)).tolist()
    stomach = gut = depot = active = 0.0
    glucose, last_acted, trace = habits.level_mgdl, 0, []
    for step, (food, dose) in enumerate(zip(eaten.tolist(), bolus.tolist(), strict=True)):
        if glucose < 66 and step - last_acted > 8 and luck[step] < (0.1 if asleep[step] else 0.5):
            carbs[step], last_acted = carbs[step] + 15, step
            gut += 22 + 200 * luck[step] * asleep[step]  # at night people eat more than they log
        elif glucose > 245 and step - last_acted > 30 and not asleep[step] and not dose and luck[step] < 0.2:
            bolus[step] = dose = round((glucose - 170) / _FALL_PER_UNIT)
            last_acted = step
        stomach, gut = stomach * (1 - _GUT_RATE) + food, gut * (1 - _GUT_RATE) + stomach * _GUT_RATE
        depot, active = depot * (1 - _DEPOT_RATE) + dose, active * (1 - _DEPOT_RATE) + depot * _DEPOT_RATE
        # The lower glucose is, the less insulin lowers it and the harder the liver pushes back.
        lowering = _FALL_PER_UNIT * _DEPOT_RATE * active * min(1.15, glucose / 140)
        glucose += _RISE_PER_GRAM * _GUT_RATE * gut - lowering + drift[step] * min(1.2, glucose / 130)
        glucose += _SETTLING_RATE * (fasting[step] - glucose) + 0.12 * max(0, 64 - glucose)
        trace.append(glucose)
    return Life(time, np.array(trace), carbs, bolus)


def glucose_rows(kind: str, time: Array, mgdl: Array, unit: Unit) -> pd.DataFrame:
    return pd.DataFrame(
        {"time": time, "kind": kind, "value": np.round(unit.convert(mgdl), unit.decimals), "unit": unit.value}
    )


def amount_rows(kind: str, time: Array, amounts: Array, unit: str) -> pd.DataFrame:
    return pd.DataFrame({"time": time, "kind": kind, "value": amounts, "unit": unit})[amounts > 0]


def plain_table(name: str, parts: list[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(parts).sort_values("time", kind="stable", ignore_index=True).dropna(axis=1, how="all")
    table.insert(0, "person", name)
    return table


def _meals(habits: Habits, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Logged carbs, doses, and what was really eaten: carbs are misjudged, and some snacks are never logged."""
    carbs, bolus, eaten = np.zeros((3, habits.days * _DAY_STEPS))
    midnights = np.arange(habits.days) * _DAY_STEPS
    for hour, grams in _MEALS:
        at = midnights + (12 * rng.normal(hour, 0.55, habits.days).clip(hour - 2, hour + 2)).astype(int)
        carbs[at] = 5 * np.round(grams * rng.lognormal(0, 0.25, habits.days) / 5)
        eaten[at] = carbs[at] * rng.lognormal(0, 0.2, habits.days)
        units = carbs[at] / 11 * (habits.dinner_dose_share if hour > 18 else 1) * (rng.random(habits.days) > 0.03)
        bolus[at + rng.integers(-2, 4, habits.days)] = np.round(units, 1) if habits.pump else np.round(2 * units) / 2
    eaten[midnights + rng.integers(120, 270, habits.days)] += rng.uniform(5, 22, habits.days) * (
        rng.random(habits.days) < 0.5
    )
    return carbs, bolus, eaten


def _fasting_level(habits: Habits, time: Array, rng: np.random.Generator) -> Array:
    hour = minute_of_day(time) / 60
    dips = np.repeat(
        (rng.random(habits.days) < habits.night_low_share) * rng.uniform(140, 230, habits.days), _DAY_STEPS
    )
    level = habits.level_mgdl + _wander(len(time), 0.995, 16, rng) + habits.weekend_mgdl * is_weekend(time)
    level += habits.last_fortnight_mgdl * (np.arange(len(time)) >= len(time) - 14 * _DAY_STEPS)
    return level + habits.dawn_mgdl * np.exp(-(((hour - 5.5) / 1.6) ** 2)) - dips * np.exp(-(((hour - 2.5) / 1.8) ** 2))


def _sense(life: Life, rng: np.random.Generator) -> tuple[Array, Array]:
    """What a sensor shows, with its lag, noise, artefacts and a warm-up gap every ten days; and when it is worn."""
    size, days = len(life.mgdl), len(life.mgdl) // _DAY_STEPS
    shown = np.r_[life.mgdl[0], life.mgdl[:-1]] * (1 + _wander(size, 0.99, 0.05, rng))
    noise, worn = _wander(size, 0.55, 2.2, rng), np.ones(size, bool)
    for change in range(6 * _DAY_STEPS + 200, size - _DAY_STEPS, 10 * _DAY_STEPS):
        gap = int(rng.integers(26, 70))
        worn[change : change + gap] = False
        noise[change + gap : change + gap + 130] *= np.linspace(2.2, 1, 130)
        noise[change - 18 : change] += rng.normal(0, 17, 18) * (rng.random() < 0.6)
    shown += noise
    for start in rng.integers(0, max(1, size - 30), days // 8):
        worn[start : start + rng.integers(5, 14)] = False
    for start in rng.integers(0, max(1, size - 30), days // 12):
        shown[start : start + rng.integers(11, 22)] = shown[start]
    spiked = rng.integers(0, size, days // 4)
    shown[spiked] += rng.choice([-1, 1], len(spiked)) * rng.uniform(25, 55, len(spiked))
    for start in rng.integers(0, days, days // 3) * _DAY_STEPS + rng.integers(12, 60, days // 3):
        if 95 < shown[start] < 150:
            shown[start : start + 8] -= (shown[start] - rng.uniform(48, 60)) * np.array(
                [0.5, 0.95, 1, 1, 1, 1, 0.9, 0.4]
            )
    return shown.clip(40, 400), worn


def _wander(size: int, memory: float, sd: float, rng: np.random.Generator) -> Array:
    from scipy.signal import lfilter

    return lfilter([sd * np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=size))
