"""What a simulated person writes down. It is chosen to fit their days afterwards, so it changes no reading."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, minute_of_day
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import LOW
from glucoscope.simulator.habits import DAY_STEPS, HOUR_STEPS, Habits
from glucoscope.simulator.life import RESCUE_GRAMS, Life
from glucoscope.simulator.tables import amount_rows, event_rows

# By the hour at which a meal's slot starts: its foods, from the gentlest to the one that raises glucose most.
_MENU = {
    0: ("Yoghurt and berries", "Porridge", "Toast and jam", "Cornflakes"),
    10: ("Lentil soup", "Chicken salad", "Cheese sandwich", "Sushi"),
    16: ("Salmon and greens", "Bean chilli", "Pasta", "Curry and rice", "Pizza"),
}
_RESCUE_FOOD = "Juice"
_RISE_STEPS = 2 * HOUR_STEPS
_FOOD_SPREAD_MGDL = 25  # so that one food does not always give one rise

_SPORTS = ("Running", "Cycling", "Swimming")
_SPORT_STEP = 17 * HOUR_STEPS
_SPORT_MINUTES = (30, 45, 60)
_SPORT_SHARE_BEFORE_A_LOW = 0.6
_SPORT_SHARE_OTHERWISE = 0.12
_NIGHT_STEPS = 6 * HOUR_STEPS

# Random streams apart from the one that makes the readings.
_FOOD_STREAM = 1
_SPORT_STREAM = 2


def carb_rows(life: Life, habits: Habits) -> pd.DataFrame:
    return amount_rows(Kind.CARBS, life.time, life.carbs, note=_foods(life, habits))


def sport_rows(life: Life, habits: Habits) -> pd.DataFrame:
    """Late in the afternoon, and more often before a night that goes low."""
    rng = np.random.default_rng([habits.seed, _SPORT_STREAM])
    next_night_goes_low = life.mgdl.reshape(-1, DAY_STEPS)[1:, :_NIGHT_STEPS].min(axis=1) < LOW
    share = np.where(next_night_goes_low, _SPORT_SHARE_BEFORE_A_LOW, _SPORT_SHARE_OTHERWISE)
    days = np.flatnonzero(rng.random(len(share)) < share)
    return event_rows(
        Kind.EXERCISE,
        life.time[days * DAY_STEPS + _SPORT_STEP],
        duration_min=rng.choice(_SPORT_MINUTES, len(days)),
        note=rng.choice(_SPORTS, len(days)),
    )


def _foods(life: Life, habits: Habits) -> Array:
    """For every step. Each slot's meals are shared out among its foods, roughly in order of their rises."""
    rng = np.random.default_rng([habits.seed, _FOOD_STREAM])
    foods = np.where(life.carbs > 0, _RESCUE_FOOD, "").astype(object)
    slot = np.searchsorted(list(_MENU), minute_of_day(life.time) / 60, "right") - 1
    for number, menu in enumerate(_MENU.values()):
        meals = np.flatnonzero((life.carbs > RESCUE_GRAMS) & (slot == number))
        rises_mgdl = np.array([life.mgdl[step : step + _RISE_STEPS].max() - life.mgdl[step] for step in meals])
        in_order = meals[np.argsort(rises_mgdl + rng.normal(0, _FOOD_SPREAD_MGDL, len(meals)))]
        for food, steps in zip(menu, np.array_split(in_order, len(menu)), strict=True):
            foods[steps] = food
    return foods
