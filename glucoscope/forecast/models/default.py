"""The default: the population model, blended with personal ones whose weight grows with the person's history."""

from dataclasses import replace

import numpy as np

from glucoscope.forecast import network
from glucoscope.forecast.features import Features
from glucoscope.forecast.models import time_of_day
from glucoscope.forecast.models.boosted_trees import personal_trees
from glucoscope.forecast.network import CHANGE_SIZE, Examples, Schedule, Weights
from glucoscope.forecast.population import examples_of, model_path
from glucoscope.forecast.regression import Regressor, fit_each_horizon, predict_each_horizon
from glucoscope.forecast.task import HORIZONS_MIN, Forecast, Model, Task
from glucoscope.model.arrays import DAY_MIN, Array
from glucoscope.model.errors import GlucoscopeError

_TUNED_MEMBERS = 4
_TUNING = Schedule(steps=300, batch=256, rate=7e-4, decay=0.5, dropout=0.3)
_STEPS_A_DAY = 20
# The most weight that each personal model gets, and the days of history at which it has half of that.
_TUNED_WEIGHT, _TUNED_HALF_DAYS = 0.75, 3
_TREES_WEIGHT, _TREES_HALF_DAYS, _TREES_FROM_DAYS = 0.3, 10, 3
# Trees are slow, so they are fitted at two horizons, and their correction fades out to either side.
_TREE_COLUMNS = np.searchsorted(HORIZONS_MIN, [30, 60])
_TREE_REACH = np.array([np.interp(HORIZONS_MIN, [5, 30, 60, 180], shares) for shares in ([0, 1, 0, 0], [0, 0, 1, 0])])


def forecast(task: Task) -> Forecast:
    if task.is_log:
        return time_of_day.forecast(task)
    features = Features(task.record)
    examples = examples_of(task.readings.take(slice(task.split)), task.training, features.at(task.training))
    days = (examples.weight[:, _TREE_COLUMNS] > 0).sum(axis=0).min() * max(5, task.interval_min) / DAY_MIN
    population = _population(examples.features.shape[1])
    schedule = replace(_TUNING, steps=min(_TUNING.steps, 1 + round(_STEPS_A_DAY * days)))
    tuned = [
        network.train(member, examples, schedule, np.random.default_rng(seed))
        for seed, member in enumerate(population[:_TUNED_MEMBERS])
    ]
    trees = _fit_trees(task, examples) if days >= _TREES_FROM_DAYS else []
    tuned_weight = _TUNED_WEIGHT * days / (days + _TUNED_HALF_DAYS)
    trees_weight = _TREES_WEIGHT * days / (days + _TREES_HALF_DAYS) * bool(trees)

    def blend(inputs: Array) -> Array:
        outputs = (1 - tuned_weight) * _mean_output(population, inputs) + tuned_weight * _mean_output(tuned, inputs)
        if trees:
            outputs[0] += (
                trees_weight * (predict_each_horizon(trees, inputs) - outputs[0][:, _TREE_COLUMNS]) @ _TREE_REACH
            )
        return outputs

    change, log_size, log_odds = np.concatenate([blend(chunk) for chunk in features.chunks(task.origins)], axis=1)
    # A low within 30 minutes is also a low within 60.
    p_low = np.maximum.accumulate(network.chance(log_odds), axis=1)
    wanted = np.isin(HORIZONS_MIN, task.horizons_min)
    arrays = (task.now + change * CHANGE_SIZE, np.exp(log_size.clip(-4, 3)) * CHANGE_SIZE, p_low)
    personal = 1 - (1 - tuned_weight) * (1 - trees_weight)
    mgdl, scale, p_low = (array[:, wanted] for array in arrays)
    return Forecast(mgdl, scale, p_low, note=f"{personal:.0%} personal, from {days:.0f} days of history.")


def _population(inputs: int) -> list[Weights]:
    try:
        members = network.load(model_path())
    except (OSError, ValueError, KeyError):
        raise GlucoscopeError("The population model's file cannot be read. Check GLUCOSCOPE_MODEL.") from None
    if len(members[0][0]) != inputs:
        raise GlucoscopeError("The population model was made for another version. Rebuild it with `glucoscope train`.")
    return members


def _fit_trees(task: Task, examples: Examples) -> list[Regressor]:
    targets = np.where(examples.weight > 0, examples.change, np.nan)[:, _TREE_COLUMNS]
    return fit_each_horizon(task, personal_trees, examples.features, targets)


def _mean_output(members: list[Weights], inputs: Array) -> Array:
    return np.mean([network.run(member, inputs) for member in members], axis=0, dtype=float)


ABOUT = (
    "For sensors, networks trained on many people, blended with models of this person. "
    "For fingersticks, recent readings from the same time of day."
)
MODEL = Model("default", "Glucoscope default", ABOUT, forecast, for_logs=True)
