"""Kinds of moment that are known when a forecast is made, and in which its bands must hold too."""

from enum import Enum, auto

from glucoscope.backtest.features.history import since_latest
from glucoscope.backtest.task import Task
from glucoscope.core.arrays import Array, minute_of_day
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import LOW, NIGHT_ENDS_MIN, VERY_HIGH

AFTER_MEAL_MIN = 120


class Situation(Enum):
    NIGHT = auto()
    AFTER_MEAL = auto()
    LOW = auto()
    VERY_HIGH = auto()


def situations(task: Task) -> dict[Situation, Array]:
    """Which origins are in each."""
    return {
        Situation.NIGHT: minute_of_day(task.time) < NIGHT_ENDS_MIN,
        Situation.AFTER_MEAL: since_meal_min(task) < AFTER_MEAL_MIN,
        Situation.LOW: task.now[:, 0] < LOW,
        Situation.VERY_HIGH: task.now[:, 0] > VERY_HIGH,
    }


def since_meal_min(task: Task) -> Array:
    meals = task.record.events(Kind.CARBS, Kind.MEAL)
    return since_latest(meals.elapsed_min.to_numpy(), task.elapsed_min)
