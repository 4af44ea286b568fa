"""The population model: several networks, and the names of their inputs."""

from dataclasses import dataclass

import numpy as np

from glucoscope.backtest.estimators.network import Examples, Weights
from glucoscope.backtest.features import Features
from glucoscope.backtest.features.history import usual_change_mgdl
from glucoscope.backtest.task import HORIZONS_MIN, SensorTask
from glucoscope.core.arrays import Array
from glucoscope.core.readings import Readings

_USUAL_CHANGE_MGDL = usual_change_mgdl(HORIZONS_MIN).astype(np.float32)  # so that every output is of about unit size
_PRIOR_EXAMPLES = 20
_LEAST_USUAL_SQUARE = 0.05
_HEAVIEST = 5


@dataclass(frozen=True)
class Encoding:
    """How a record becomes a network's inputs, and in what unit the network gives a change."""

    feature_names: tuple[str, ...]
    paced: bool  # whether that unit follows the person's own pace

    def inputs(self, features: Features, origins: Array) -> Array:
        return features.at(origins, self.feature_names)

    def unit_mgdl(self, features: Features, origins: Array) -> Array:
        pace = features.history.pace[origins] if self.paced else np.ones(len(origins))
        return pace[:, None] * _USUAL_CHANGE_MGDL

    def examples(self, features: Features, task: SensorTask, known: Readings) -> Examples:
        """Errors are weighed against the person's own usual change, so that steady and swinging people count alike."""
        every_horizon = SensorTask(task.record, task.origins, HORIZONS_MIN)
        change_mgdl = every_horizon.outcomes_in(known) - task.now
        seen = np.isfinite(change_mgdl)
        change_mgdl = np.nan_to_num(change_mgdl)
        squares = (change_mgdl / _USUAL_CHANGE_MGDL) ** 2
        usual_square = squares.sum(axis=0) / (seen.sum(axis=0) + _PRIOR_EXAMPLES) + _LEAST_USUAL_SQUARE
        unit_mgdl = self.unit_mgdl(features, task.origins)
        weight = np.minimum((unit_mgdl / _USUAL_CHANGE_MGDL) ** 2 / usual_square, _HEAVIEST)
        return Examples(
            features=self.inputs(features, task.origins),
            change=(change_mgdl / unit_mgdl).astype(np.float32),
            weight=np.where(seen, weight, 0).astype(np.float32),
            low=every_horizon.lows_in(known).astype(np.float32),
        )


@dataclass(frozen=True)
class Population:
    members: list[Weights]
    encoding: Encoding


@dataclass(frozen=True)
class NightNetworks:
    """For each hour of a night, the odds that a low has come by then."""

    members: list[Weights]
    feature_names: tuple[str, ...]
