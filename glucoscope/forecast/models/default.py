"""The default: the population model, blended with personal ones whose weight grows with the person's history."""

from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from glucoscope.forecast import network
from glucoscope.forecast.features import Features, in_chunks
from glucoscope.forecast.model import SENSORS_AND_LOGS, Fitted, Forecast, Model, Rule
from glucoscope.forecast.model_file import load_population
from glucoscope.forecast.models import time_of_day
from glucoscope.forecast.network import Examples, Outputs, Schedule, Weights
from glucoscope.forecast.population import Population
from glucoscope.forecast.reasons import Note, Remark
from glucoscope.forecast.regression import ByHorizon
from glucoscope.forecast.task import HORIZONS_MIN, LogTask, SensorTask, Task, Training
from glucoscope.forecast.trees import MOST_EXAMPLES, personal_trees, trees_load
from glucoscope.model.arrays import DAY_MIN, Array, thin

TREES_FROM_DAYS = 3

_TUNED_MEMBERS = 2
_TUNING = Schedule(steps=300, batch=256, rate=7e-4, decay=0.5, dropout=0.3)
_TUNING_STEPS_A_DAY = 20
_LOG_SIZE_RANGE = (-4, 3)

# Trees are slow, so they are fitted at two horizons, and their correction fades out to either side.
_TREE_COLUMNS = np.searchsorted(HORIZONS_MIN, [30, 60])
_TREE_REACH = np.array(
    [
        np.interp(HORIZONS_MIN, [5, 30, 60], [0, 1, 0]),
        np.interp(HORIZONS_MIN, [30, 60, 180], [0, 1, 0]),
    ]
)


@dataclass(frozen=True)
class _Share:
    """The most weight that a personal model gets, and the days of history at which it has half of that."""

    most: float
    half_days: float

    def after(self, days: float) -> float:
        return self.most * days / (days + self.half_days)


_TUNED_SHARE = _Share(most=0.75, half_days=3)
_TREES_SHARE = _Share(most=0.3, half_days=10)


@dataclass(frozen=True)
class Blend:
    population: Population
    tuned: list[Weights]
    trees: ByHorizon | None
    days: float  # of history

    @classmethod
    def fit(cls, training: Training) -> Self:
        task = cast(SensorTask, training.task)
        features = Features(task.record)
        population = load_population(features.names)
        examples = population.coding.examples(features, task, training.known)
        days = _days_of(examples, training.known.interval_min)
        schedule = replace(_TUNING, steps=min(_TUNING.steps, 1 + round(_TUNING_STEPS_A_DAY * days)))
        tuned = [
            network.train(member, examples, schedule, np.random.default_rng(seed))
            for seed, member in enumerate(population.members[:_TUNED_MEMBERS])
        ]
        trees = _fit_trees(examples) if days >= TREES_FROM_DAYS and trees_load() else None
        return cls(population, tuned, trees, days)

    def predict(self, task: Task) -> Forecast:
        features = Features(task.record)
        coding = self.population.coding
        chunks = [self._outputs(coding.inputs(features, origins)) for origins in in_chunks(task.origins)]
        outputs = Outputs(*np.concatenate(chunks, axis=1))
        unit_mgdl = coding.unit_mgdl(features, task.origins)
        mgdl = task.now + outputs.change * unit_mgdl
        scale = np.exp(outputs.log_size.clip(*_LOG_SIZE_RANGE)) * unit_mgdl
        # A low within 30 minutes is also a low within 60.
        p_low = np.maximum.accumulate(network.chance(outputs.log_odds), axis=1)
        wanted = np.isin(HORIZONS_MIN, task.ahead_min[0])
        return Forecast(mgdl[:, wanted], scale[:, wanted], p_low[:, wanted], notes=self._notes())

    def _outputs(self, inputs: Array) -> Outputs:
        share = _TUNED_SHARE.after(self.days)
        everyones = np.array(network.run_all(self.population.members, inputs))
        personal = np.array(network.run_all(self.tuned, inputs))
        outputs = Outputs(*((1 - share) * everyones + share * personal))
        if self.trees is None:
            return outputs
        correction = (self.trees.predict(inputs) - outputs.change[:, _TREE_COLUMNS]) @ _TREE_REACH
        return outputs._replace(change=outputs.change + self._trees_share * correction)

    @property
    def _trees_share(self) -> float:
        return _TREES_SHARE.after(self.days) if self.trees else 0

    def _notes(self) -> tuple[Note, ...]:
        everyones_share = (1 - _TUNED_SHARE.after(self.days)) * (1 - self._trees_share)
        personal = Note(Remark.PERSONAL_SHARE, {"share": 1 - everyones_share, "days": self.days})
        if self.trees is None and self.days >= TREES_FROM_DAYS:
            return personal, Note(Remark.WITHOUT_TREES)
        return (personal,)


def fit(training: Training) -> Fitted:
    if isinstance(training.task, LogTask):
        return Rule(time_of_day.forecast)
    return Blend.fit(training)


def _days_of(examples: Examples, interval_min: int) -> float:
    """Counting only the examples whose outcomes are known. They lie at least five minutes apart."""
    known = (examples.weight[:, _TREE_COLUMNS] > 0).sum(axis=0).min()
    return float(known * max(5, interval_min) / DAY_MIN)


def _fit_trees(examples: Examples) -> ByHorizon:
    examples = examples.take(thin(len(examples.features), MOST_EXAMPLES))
    changes = np.where(examples.weight > 0, examples.change, np.nan)
    return ByHorizon.fit(personal_trees, examples.features, changes[:, _TREE_COLUMNS])


MODEL = Model(
    name="default",
    label="Glucoscope default",
    about=(
        "For sensors, networks trained on many people, blended with models of this person. "
        "For fingersticks, recent readings from the same time of day."
    ),
    fit=fit,
    suits=SENSORS_AND_LOGS,
    colour="#8b5cf6",
    symbol="x",
    seconds=2.5,
)
