"""The smooth 30-lag autoregression of log glucose."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from glucoscope.backtest.estimators.smoothing import ChangeLimits, SmoothPrior, log_changes, log_lags
from glucoscope.backtest.model import Forecast, Model
from glucoscope.backtest.reasons import FitNote, Remark
from glucoscope.backtest.task import Task, Training
from glucoscope.core.arrays import Array
from glucoscope.core.language.message import Message

_FEWEST_EXAMPLES = 40


@dataclass(frozen=True)
class SmoothAutoregression:
    coefficients: Array  # inputs × horizons
    effective_parameters: float
    limits: ChangeLimits

    @classmethod
    def fit(cls, training: Training) -> Self:
        training.require(_FEWEST_EXAMPLES)
        inputs = log_lags(training.task)
        prior = SmoothPrior.for_inputs(inputs)
        fits = []
        for target in log_changes(training).T:
            known = np.isfinite(target)
            gram = inputs[known].T @ inputs[known]
            fits.append(np.linalg.solve(gram + prior.penalty, inputs[known].T @ target[known]))
        coefficients = np.column_stack(fits)
        return cls(coefficients, prior.effective_parameters, ChangeLimits.of(training, inputs @ coefficients))

    def predict(self, task: Task) -> Forecast:
        change = self.limits.change_mgdl(task, log_lags(task) @ self.coefficients)
        note = FitNote(Remark.EFFECTIVE_PARAMETERS, {"parameters": self.effective_parameters})
        return Forecast(task.now + change, notes=(note,))


MODEL = Model(
    name="smooth-ar",
    label=Message("Smooth autoregression"),
    about=Message("The last 2.5 hours of log glucose and the latest slope, with coefficients kept smooth."),
    fit=SmoothAutoregression.fit,
    colour="#6b7bd6",
    symbol="triangle-up",
    seconds=0.1,
)
