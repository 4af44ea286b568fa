"""How well rises stand for logged meals: python -m tests.benchmarks.rises FOLDER...

In each folder, every second person by name tunes the rule, and the others measure it.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd

import glucoscope
from glucoscope.core.arrays import first_after
from glucoscope.core.hand_entries import FOOD_KINDS
from glucoscope.review.meals.unlogged import USUAL_RULE, RiseRule, find_rises

RULES = [RiseRule(*sizes) for sizes in product((0.1, 0.15, 0.2, 0.25, 0.3), (0.15, 0.2, 0.3, 0.4), (0.3, 0.5, 0.7))]
MEAL_BEFORE_MIN = 60
MEAL_AFTER_MIN = 30
SAME_MEAL_MIN = 60
SMALLEST_MEAL_G = 20
FEWEST_MEALS_A_DAY = 3  # on other days, too much of what was eaten is not logged
FEWEST_DAYS = 5
BETA = 0.75  # a needless question costs a little more than a missed meal


class Diary:
    def __init__(self, record):
        self.sensor = record.sensor
        food = record.events(*FOOD_KINDS)
        self.food_min = food.elapsed_min.to_numpy()
        sittings = food.groupby((~(food.elapsed_min.diff() < SAME_MEAL_MIN)).cumsum())
        meals = sittings[["time", "elapsed_min"]].first().assign(grams=sittings.value.sum(min_count=1))
        has_readings = np.isfinite(self.sensor.mgdl_at(meals.elapsed_min.to_numpy()[:, None] + [0, 30, 60], 10))
        meals = meals[has_readings.all(axis=1)]
        self.meal_min = meals.elapsed_min[~(meals.grams < SMALLEST_MEAL_G)].to_numpy()
        counts = meals.time.dt.normalize().value_counts()
        self.logged_days = counts.index[counts >= FEWEST_MEALS_A_DAY].to_numpy("datetime64[D]")

    def follows_food(self, minutes):
        return first_after(self.food_min, minutes - MEAL_BEFORE_MIN) <= minutes + MEAL_AFTER_MIN

    def scores(self, rule):
        rises = find_rises(self.sensor, rule)
        rise_min = rises.elapsed_min.to_numpy()
        judged_min = rise_min[np.isin(rises.time.to_numpy("datetime64[D]"), self.logged_days)]
        is_found = first_after(rise_min, self.meal_min - MEAL_AFTER_MIN) <= self.meal_min + MEAL_BEFORE_MIN
        return {
            "precision": self.follows_food(judged_min).mean() if len(judged_min) else 0,
            "recall": is_found.mean(),
            "chance": self.follows_food(self.sensor.elapsed_min[np.isin(self.sensor.day, self.logged_days)]).mean(),
            "rises": len(judged_min),
            "meals": len(self.meal_min),
        }


def scores(diaries, rule):
    return pd.DataFrame([diary.scores(rule) for diary in diaries])


def f_score(diaries, rule):
    mean = scores(diaries, rule).mean()
    return (1 + BETA**2) * mean.precision * mean.recall / (BETA**2 * mean.precision + mean.recall)


if __name__ == "__main__":
    tuning, left_out = [], []
    for folder in sys.argv[1:]:
        people = sorted(glucoscope.read(folder).loaded, key=lambda person: person.name)
        diaries = [Diary(person.record) for person in people]
        diaries = [diary for diary in diaries if len(diary.logged_days) >= FEWEST_DAYS and len(diary.meal_min)]
        tuning += diaries[::2]
        left_out += diaries[1::2]
    print("Best in tuning:", max(RULES, key=lambda rule: f_score(tuning, rule)))
    print("In use:", USUAL_RULE)
    for name, diaries in (("Tuning", tuning), ("Left out", left_out)):
        print(f"\n{name}, {len(diaries)} people")
        print(scores(diaries, USUAL_RULE).agg(["mean", "min", "max", "sum"]).round(3).to_string())
