"""Any regressor, on the examples of many people in one table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from glucoscope.backtest.across.model import thinned_together
from glucoscope.backtest.estimators.regression import ByHorizon, MakeRegressor
from glucoscope.backtest.features import Features, in_chunks
from glucoscope.backtest.model import Fitted, Forecast
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.task import Task, Training
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.errors import Unavailable

MOST_EXAMPLES = 60_000

_FEWEST_EXAMPLES = 100
_MOST_PERSONAL_SHARE = 0.5
_HALF_THAT_SHARE_DAYS = 7

# From a task to a function that gives the inputs at any of its origins.
MakeInputs = Callable[[Task], Callable[[Array], Array]]


def all_features(task: Task) -> Callable[[Array], Array]:
    return Features(task.record).at


@dataclass(frozen=True)
class AcrossRegressor:
    """From the inputs to the change in mg/dL."""

    make: MakeRegressor
    inputs: MakeInputs = all_features
    most_examples: int = MOST_EXAMPLES

    def fit(self, trainings: Sequence[Training]) -> "_Trained":
        thinned = thinned_together(trainings, self.most_examples)
        changes = np.vstack([training.changes for training in thinned])
        examples = np.isfinite(changes).sum(axis=0)
        is_learned = examples >= _FEWEST_EXAMPLES
        if not is_learned.any():
            raise Unavailable(Reason.TOO_FEW_EXAMPLES, needed=_FEWEST_EXAMPLES, examples=int(examples.max()))
        inputs = np.vstack([self.inputs(training.task)(training.task.origins) for training in thinned])
        horizons_min = thinned[0].task.ahead_min[0][is_learned]
        return _Trained(self, ByHorizon.fit(self.make, inputs, changes[:, is_learned]), horizons_min)


@dataclass(frozen=True)
class _Trained:
    method: AcrossRegressor
    changes: ByHorizon
    horizons_min: Array

    def predict(self, task: Task) -> Forecast:
        """A horizon that nobody's sensor had, such as 5 minutes, lies on the line to the next that was learned."""
        inputs_at = self.method.inputs(task)
        changes = np.vstack([self.changes.predict(inputs_at(origins)) for origins in in_chunks(task.origins)])
        known_min = np.r_[0, self.horizons_min]
        shares = [np.interp(task.ahead_min[0], known_min, one) for one in np.eye(len(known_min))[1:]]
        return Forecast(task.now + changes @ np.array(shares))

    def tuned(self, training: Training) -> Fitted:
        """A regressor cannot go on learning, so a second one is fitted to the person and the two are blended."""
        days = len(training.known) * training.known.interval_min / DAY_MIN
        share = _MOST_PERSONAL_SHARE * days / (days + _HALF_THAT_SHARE_DAYS)
        return _Blend(self, self.method.fit([training]), share)


@dataclass(frozen=True)
class _Blend:
    everyones: Fitted
    personal: Fitted
    personal_share: float

    def predict(self, task: Task) -> Forecast:
        everyones = self.everyones.predict(task).mgdl
        return Forecast(everyones + self.personal_share * (self.personal.predict(task).mgdl - everyones))
