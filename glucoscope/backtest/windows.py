"""The recent past of each origin as plain arrays, for sequence models in any framework."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Self

import numpy as np
import pandas as pd

from glucoscope.backtest.task import Task, Training
from glucoscope.core.arrays import DAY_MIN, Array, minute_of_day, running_total
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.kinds import Kind

MOST_VALUES = 500_000_000  # 2.5 GB with the mask

_ORIGINS_A_CHUNK = 10_000

# From a task, the elapsed minute at which each step ends and a step's length, to values and whether each is known.
_Channel = Callable[[Task, Array, int], tuple[Array, Array]]


def _glucose(task: Task, ends_min: Array, step_min: int) -> tuple[Array, Array]:
    """Within half a step, no earlier step can reach a reading after the origin."""
    mgdl = task.readings.mgdl_at(ends_min, step_min / 2)
    mgdl[:, -1] = task.now[:, 0]
    return mgdl, np.isfinite(mgdl)


def _amounts(kinds: tuple[Kind, ...], task: Task, ends_min: Array, step_min: int) -> tuple[Array, Array]:
    """Before a record's first entry, none is not known to mean zero."""
    events = task.record.events(*kinds).dropna(subset="value")
    minutes = events.elapsed_min.to_numpy()
    total = running_total(events.value.to_numpy())
    made = np.searchsorted(minutes, ends_min, "right")
    made_before = np.searchsorted(minutes, ends_min - step_min, "right")
    return total[made] - total[made_before], made > 0


def _basal(task: Task, ends_min: Array, step_min: int) -> tuple[Array, Array]:
    basal = task.record.basal_as_it_seemed
    ends = ends_min.ravel()
    units = basal.units_by(ends) - basal.units_by(ends - step_min)
    known_min = basal.known_min_by(ends) - basal.known_min_by(ends - step_min)
    # Rounded, because the totals carry noise that depends on where the record ends.
    return units.round(6).reshape(ends_min.shape), np.isclose(known_min, step_min).reshape(ends_min.shape)


def _time_of_day(wave: Callable[[Array], Array], task: Task, ends_min: Array, _step_min: int) -> tuple[Array, Array]:
    minute = minute_of_day(task.time)[:, None] + ends_min - task.elapsed_min[:, None]
    return wave(2 * np.pi * minute / DAY_MIN), np.ones(ends_min.shape, bool)


_CHANNELS: dict[str, _Channel] = {
    "glucose": _glucose,
    "bolus": partial(_amounts, (Kind.BOLUS, Kind.INSULIN)),
    "carbs": partial(_amounts, (Kind.CARBS,)),
    "basal": _basal,
    "long_acting": partial(_amounts, (Kind.LONG_ACTING,)),
    "day_sine": partial(_time_of_day, np.sin),
    "day_cosine": partial(_time_of_day, np.cos),
}
CHANNELS = tuple(_CHANNELS)
USUAL_STEPS = 24
USUAL_STEP_MIN = 5


@dataclass(frozen=True, repr=False)
class Windows:
    """A row for each origin. Glucose is in mg/dL, insulin in units and carbs in grams."""

    values: Array  # origins × steps × channels; the last step is the origin; 0 where not known
    mask: Array  # the same shape; True where the value is known
    now: Array  # origins × 1; the reading at the origin
    targets: Array  # origins × horizons; the real reading ahead, or NaN
    index: pd.DataFrame  # person and origin
    channels: tuple[str, ...]
    horizons_min: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Windows: {len(self):,} of {self.values.shape[1]} steps; {', '.join(self.channels)}>"

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return replace(
            parts[0],
            values=np.concatenate([part.values for part in parts]),
            mask=np.concatenate([part.mask for part in parts]),
            now=np.concatenate([part.now for part in parts]),
            targets=np.concatenate([part.targets for part in parts]),
            index=pd.concat([part.index for part in parts], ignore_index=True),
        )


@dataclass(frozen=True)
class WindowShape:
    """The one maker of windows, so that those for training and for predicting cannot differ."""

    steps: int = USUAL_STEPS
    step_min: int = USUAL_STEP_MIN
    channels: tuple[str, ...] = CHANNELS

    def __post_init__(self) -> None:
        require_count(self.steps, "steps")
        require_count(self.step_min, "step_min")
        if not self.channels or not set(self.channels) <= set(CHANNELS):
            raise GlucoscopeError(f"channels takes some of: {', '.join(CHANNELS)}.")

    @classmethod
    def of(cls, steps: int, step_min: int, channels: Sequence[str]) -> Self:
        """One channel may be given alone."""
        return cls(steps, step_min, (channels,) if isinstance(channels, str) else tuple(channels))

    def for_training(self, trainings: Sequence[Training]) -> Windows:
        count = sum(len(training.task.origins) for training in trainings)
        if count * self.steps * len(self.channels) > MOST_VALUES:
            raise GlucoscopeError(
                f"{count:,} windows hold over {MOST_VALUES:,} values. Ask for fewer windows, steps or channels."
            )
        return Windows.joined(
            [replace(self.at(each.task), targets=each.outcomes.astype(np.float32)) for each in trainings]
        )

    def at(self, task: Task) -> Windows:
        """With no targets."""
        shape = (len(task.origins), self.steps, len(self.channels))
        values = np.zeros(shape, np.float32)
        mask = np.zeros(shape, bool)
        ages_min = np.arange(self.steps)[::-1] * self.step_min
        for start in range(0, len(task.origins), _ORIGINS_A_CHUNK):
            rows = slice(start, start + _ORIGINS_A_CHUNK)
            chunk = task.take(rows)
            ends_min = chunk.elapsed_min[:, None] - ages_min
            for place, channel in enumerate(self.channels):
                amounts, known = _CHANNELS[channel](chunk, ends_min, self.step_min)
                values[rows, :, place] = np.where(known, amounts, 0)
                mask[rows, :, place] = known
        return Windows(
            values=values,
            mask=mask,
            now=task.now.astype(np.float32),
            targets=np.full(task.ahead_min.shape, np.nan, np.float32),
            index=pd.DataFrame({"person": task.record.name, "origin": task.time}),
            channels=self.channels,
            horizons_min=tuple(task.ahead_min[0].tolist()),
        )


def require_count(given: object, keyword: str) -> None:
    if not isinstance(given, Integral) or int(given) < 1:
        raise GlucoscopeError(f"{keyword} takes a whole number, 1 or more.")
