"""Splits, models and results for tests."""

from functools import cache

import numpy as np

from glucoscope.backtest import window_model
from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.choosing import resolve_models
from glucoscope.backtest.model import Forecast, Formula, Model
from glucoscope.backtest.results import Result, run_model
from glucoscope.backtest.scoring.moments import Moments
from glucoscope.backtest.split import split_of
from glucoscope.core.kinds import Kind
from glucoscope.core.person import Person
from tests.making import record, rows, simulated, wander


def split(of, kind=Kind.SENSOR):
    return split_of(of, kind)


def run(split, name):
    (model,) = resolve_models([name])
    return run_model(split, model)


def backtest(of, *models, **more):
    return Backtest(Person.of(of), models, **more)


@cache
def pump_days(days):
    return simulated(days, pump=True, night_low_share=0.4)


def fingersticks(count, seed=0):
    minutes = np.cumsum(np.random.default_rng(seed).integers(200, 600, count))
    return record(rows("meter", minutes, wander(minutes[-1] // 1440 + 1, 1)[minutes // 5]))


def rule(name, forecast):
    """A model from a function of the task."""
    return Model(name, name.title(), "", Formula(lambda task: Forecast(forecast(task))).fit)


class MeanChange:
    def __init__(self, windows):
        self.change = np.nanmean(windows.targets - windows.now, axis=0)

    def predict(self, windows):
        return windows.now + self.change


MEAN_CHANGE = window_model("mean-change", MeanChange, steps=1, channels="glucose")


def off_by(split, errors, name="model"):
    """Forecasts that miss by so much, with an 80% band of ±5 and a 95% band of ±15."""
    mgdl = np.nan_to_num(split.outcomes) + np.reshape(errors, (-1, 1))
    reach = np.array([-5, 5, -15, 15])[:, None, None] + np.zeros(mgdl.shape)
    return Result(name, rule(name, None).look, mgdl, reach)


def moments(split, column, *results):
    return Moments.shared_by(results, split, column, np.ones(len(split.outcomes), bool))
