"""The default: the population model, blended with a copy tuned on the person, whose weight grows with their history."""

from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from glucoscope.backtest.estimators import network
from glucoscope.backtest.estimators.model_file import load_population
from glucoscope.backtest.estimators.network import Outputs, Schedule, Weights
from glucoscope.backtest.estimators.population import Population
from glucoscope.backtest.features import Features, in_chunks
from glucoscope.backtest.model import SENSORS_AND_LOGS, Fitted, Forecast, Formula, Model
from glucoscope.backtest.models import time_of_day
from glucoscope.backtest.reasons import FitNote, Remark
from glucoscope.backtest.task import HORIZONS_MIN, LogTask, SensorTask, Task, Training
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.language.message import Message

# Chosen on people left out of training. Tuning for longer learns a person's own days by heart.
_TUNING = Schedule(steps=150, batch=256, rate=6e-4, decay=0.5, dropout=0.3)
_TUNING_STEPS_A_DAY = 10
_MOST_TUNED_ON = 12_000
_MOST_PERSONAL_SHARE = 0.45
_HALF_THAT_SHARE_DAYS = 4

_LOG_SIZE_RANGE = (-4, 3)


@dataclass(frozen=True)
class Blend:
    population: Population
    tuned: Weights
    days: float  # of history

    @classmethod
    def untuned(cls, population: Population) -> Self:
        return cls(population, population.members[0], days=0)

    @classmethod
    def fit(cls, training: Training, population: Population | None = None) -> Self:
        task = cast(SensorTask, training.thinned(_MOST_TUNED_ON).task)
        features = Features(task.record)
        population = population or load_population(features.names)
        examples = population.encoding.examples(features, task, training.known)
        days = _days_of(training)
        schedule = replace(_TUNING, steps=min(_TUNING.steps, 1 + round(_TUNING_STEPS_A_DAY * days)))
        tuned = network.train(population.members[0], examples, schedule, np.random.default_rng(0))
        return cls(population, tuned, days)

    @property
    def personal_share(self) -> float:
        return _MOST_PERSONAL_SHARE * self.days / (self.days + _HALF_THAT_SHARE_DAYS)

    def predict(self, task: Task) -> Forecast:
        features = Features(task.record)
        encoding = self.population.encoding
        chunks = [self._outputs(encoding.inputs(features, origins)) for origins in in_chunks(task.origins)]
        outputs = Outputs(*np.concatenate(chunks, axis=1))
        unit_mgdl = encoding.unit_mgdl(features, task.origins)
        mgdl = task.now + outputs.change * unit_mgdl
        scale = np.exp(outputs.log_size.clip(*_LOG_SIZE_RANGE)) * unit_mgdl
        # A low within 30 minutes is also a low within 60.
        p_low = np.maximum.accumulate(network.chance(outputs.log_odds), axis=1)
        wanted = np.isin(HORIZONS_MIN, task.ahead_min[0])
        note = FitNote(Remark.PERSONAL_SHARE, {"share": self.personal_share, "days": self.days})
        return Forecast(mgdl[:, wanted], scale[:, wanted], p_low[:, wanted], notes=(note,))

    def _outputs(self, inputs: Array) -> Array:
        everyones = np.array(network.run_all(self.population.members, inputs))
        personal = np.array(network.run(self.tuned, inputs))
        return (everyones + self.personal_share * (personal - everyones)).astype(np.float32)


def fit(training: Training) -> Fitted:
    if isinstance(training.task, LogTask):
        return Formula(time_of_day.forecast)
    return Blend.fit(training)


def _days_of(training: Training) -> float:
    """Counting only the moments whose outcomes are known. They lie at least five minutes apart."""
    known = np.isfinite(training.outcomes[:, -1]).sum()
    return float(known * max(5, training.known.interval_min) / DAY_MIN)


MODEL = Model(
    name="default",
    # Translators: the name of a model. Sentences call it “the default model”.
    label=Message("Glucoscope default"),
    about=Message(
        "For sensors, networks trained on many people, blended with a copy tuned on this person. "
        "For fingersticks, recent readings from the same time of day."
    ),
    fit=fit,
    suits=SENSORS_AND_LOGS,
    colour="#8b5cf6",
    symbol="x",
    seconds=1.2,
)
