"""Anyone's sequence model, which sees only windows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, cast

import numpy as np

from glucoscope.backtest.across.model import AcrossModel, thinned_together
from glucoscope.backtest.model import Fitted, Forecast
from glucoscope.backtest.task import HORIZONS_MIN, SensorTask, Task, Training
from glucoscope.backtest.windows import CHANNELS, USUAL_STEP_MIN, USUAL_STEPS, Windows, WindowShape, require_count
from glucoscope.core.arrays import Array
from glucoscope.core.language.message import Message

USUAL_MOST_WINDOWS = 200_000


class FittedOnWindows(Protocol):
    def predict(self, windows: Windows, /) -> Array | Forecast:
        """In mg/dL, as origins × `windows.horizons_min`."""


def window_model(
    name: str,
    fit: Callable[[Windows], FittedOnWindows],
    *,
    label: str = "",
    steps: int = USUAL_STEPS,
    step_min: int = USUAL_STEP_MIN,
    channels: Sequence[str] = CHANNELS,
    most_windows: int = USUAL_MOST_WINDOWS,
) -> AcrossModel:
    """`fit` gets the windows of one person's training part or, across people, those of the others.

    If what it gives has `tuned(windows)`, a copy is then tuned on each left-out person's training part.
    """
    require_count(most_windows, "most_windows")
    learner = _Learner(fit, WindowShape.of(steps, step_min, channels), most_windows)
    about = Message("A sequence model of your own.")
    return AcrossModel(name, label or name, about, learner.fit_one, fit_across=learner.fit_across)


@dataclass(frozen=True)
class _Learner:
    fit: Callable[[Windows], FittedOnWindows]
    shape: WindowShape
    most_windows: int

    def fit_one(self, training: Training) -> Fitted:
        return self.fit_across([training])

    def fit_across(self, trainings: Sequence[Training]) -> Fitted:
        fitted = self.fit(self.windows(trainings))
        return (_TunableOnWindows if hasattr(fitted, "tuned") else _OnWindows)(fitted, self)

    def windows(self, trainings: Sequence[Training]) -> Windows:
        thinned = thinned_together(trainings, self.most_windows)
        return self.shape.for_training([Training(_at_all_horizons(each.task), each.known) for each in thinned])


@dataclass(frozen=True)
class _OnWindows:
    fitted: FittedOnWindows
    learner: _Learner

    def predict(self, task: Task) -> Forecast:
        answer = self.fitted.predict(self.learner.shape.at(_at_all_horizons(task)))
        forecast = answer if isinstance(answer, Forecast) else Forecast(np.asarray(answer, float))
        return _only_horizons(forecast, np.isin(HORIZONS_MIN, task.ahead_min[0]))


class _TunableOnWindows(_OnWindows):
    def tuned(self, training: Training) -> Fitted:
        tuned = cast(Any, self.fitted).tuned(self.learner.windows([training]))
        return _OnWindows(tuned, self.learner)


def _at_all_horizons(task: Task) -> SensorTask:
    """So that a network has the same outputs for every sensor."""
    return SensorTask(task.record, task.origins, HORIZONS_MIN)


def _only_horizons(forecast: Forecast, wanted: Array) -> Forecast:
    """An array of another shape is left for the backtest to refuse."""

    def chosen(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: chosen(each) for key, each in value.items()}
        if isinstance(value, tuple):
            return tuple(map(chosen, value))
        is_by_horizon = isinstance(value, np.ndarray) and value.shape[-1:] == wanted.shape
        return value[..., wanted] if is_by_horizon else value

    return replace(forecast, **{name: chosen(value) for name, value in vars(forecast).items()})
