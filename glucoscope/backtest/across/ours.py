"""Those of our models that can learn from other people. The rest have nothing to learn, or fit one person alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from glucoscope.backtest.across.model import AcrossModel, FitAcross
from glucoscope.backtest.across.regressors import AcrossRegressor
from glucoscope.backtest.estimators.model_file import load_population
from glucoscope.backtest.estimators.population import Encoding, Population
from glucoscope.backtest.estimators.regression import WINDOW
from glucoscope.backtest.features import Features
from glucoscope.backtest.model import Fitted, Forecast, Model
from glucoscope.backtest.models import boosted_trees, window_trees
from glucoscope.backtest.models.default import Blend
from glucoscope.backtest.registry import DEFAULT, REGISTRY, is_ours
from glucoscope.backtest.task import Task, Training
from glucoscope.backtest.training.forecasts import forecast_examples
from glucoscope.backtest.training.training_parts import TrainingPart
from glucoscope.core.arrays import Array
from glucoscope.core.language.message import Message

_MOST_FOR_TREES = 20_000

RETRAINED = replace(
    next(model for model in REGISTRY if model.name == DEFAULT),
    name="default-retrained",
    label=Message("Default, trained again"),
    about=Message("The default's networks, trained from the start on the people of the other folds."),
    seconds=100,
)


def fit_across_of(model: Model) -> FitAcross | None:
    if isinstance(model, AcrossModel):
        return model.fit_across
    return _OURS.get(model.name) if is_ours(model) else None


@dataclass(frozen=True)
class _Networks:
    population: Population

    def predict(self, task: Task) -> Forecast:
        return Blend.untuned(self.population).predict(task)

    def tuned(self, training: Training) -> Fitted:
        return Blend.fit(training, self.population)


def _from_model_file(trainings: Sequence[Training]) -> _Networks:
    """It was trained across people already, so it learns nothing from these."""
    return _Networks(load_population(Features(trainings[0].task.record).names))


def _retrained(trainings: Sequence[Training]) -> _Networks:
    examples = forecast_examples([TrainingPart.whole(training.task.record) for training in trainings])
    members = [examples.train_member(seed) for seed in range(examples.design.members)]
    return _Networks(Population(members, Encoding(examples.feature_names, paced=True)))


def _last_readings(task: Task) -> Callable[[Array], Array]:
    """The level, and each earlier reading against it."""

    def at(origins: Array) -> Array:
        mgdl = task.readings.mgdl[np.maximum(origins[:, None] - np.arange(WINDOW), 0)]
        return np.column_stack([mgdl[:, 0], mgdl[:, 1:] - mgdl[:, :1]])

    return at


_OURS: dict[str, FitAcross] = {
    DEFAULT: _from_model_file,
    RETRAINED.name: _retrained,
    boosted_trees.MODEL.name: AcrossRegressor(boosted_trees.make_trees, most_examples=_MOST_FOR_TREES).fit,
    window_trees.MODEL.name: AcrossRegressor(window_trees.make_trees, _last_readings, _MOST_FOR_TREES).fit,
}
