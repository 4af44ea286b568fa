"""How insulin and carbohydrate act over time. Each curve gives the share absorbed by an age in minutes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import DOSE_KINDS, Kind
from glucoscope.core.record import Record
from glucoscope.review.insulin.doses import Entries, Intake, entries_of
from glucoscope.review.spans import expand

_CARB_DELAY_MIN = 10


class Action(StrEnum):
    """How fast an insulin acts."""

    RAPID = "rapid"
    REGULAR = "regular"
    NPH = "NPH"
    LONG = "long"


@dataclass(frozen=True)
class Curve:
    duration_min: float
    absorbed: Callable[[Array], Array]


def exponential(peak_min: float, duration_min: float) -> Curve:
    """The insulin curve of Loop and oref0, with no delay. The letters are those of their formula."""
    tau = peak_min * (1 - peak_min / duration_min) / (1 - 2 * peak_min / duration_min)
    a = 2 * tau / duration_min
    s = 1 / (1 - a + (1 + a) * np.exp(-duration_min / tau))

    def absorbed(age_min: Array) -> Array:
        t = np.clip(age_min, 0, duration_min)
        return s * (1 - a) * ((t**2 / (tau * duration_min * (1 - a)) - t / tau - 1) * np.exp(-t / tau) + 1)

    return Curve(duration_min, absorbed)


def bell(peak_min: float) -> Curve:
    """Activity shaped as a raised cosine, symmetric about its peak."""

    def absorbed(age_min: Array) -> Array:
        progress = np.clip(age_min / (2 * peak_min), 0, 1)
        return progress - np.sin(2 * np.pi * progress) / (2 * np.pi)

    return Curve(2 * peak_min, absorbed)


def steady(duration_min: float) -> Curve:
    return Curve(duration_min, lambda age_min: np.clip(age_min / duration_min, 0, 1))


def carbohydrate(absorption_min: float) -> Curve:
    """Loop's curve: after 10 minutes the rate rises until 15% of the time, holds until 50%, then falls to zero."""
    top_rate = 2 / 1.35

    def absorbed(age_min: Array) -> Array:
        progress = np.clip((age_min - _CARB_DELAY_MIN) / absorption_min, 0, 1)
        rising = top_rate * progress**2 / 0.3
        holding = top_rate * (progress - 0.075)
        falling = 1 - top_rate * (1 - progress) ** 2
        return np.select([progress < 0.15, progress < 0.5], [rising, holding], falling)

    return Curve(absorption_min + _CARB_DELAY_MIN, absorbed)


# The first curve of each type is the one shown as "on board"; a model may mix them all.
# Only the rapid curves are published. The others are our fits to tables of onset, peak and duration.
INSULIN_CURVES: dict[str, tuple[Curve, ...]] = {
    Action.RAPID: (exponential(75, 360), exponential(55, 360), bell(90)),
    Action.REGULAR: (exponential(150, 480),),
    Action.NPH: (exponential(360, 960),),
    Action.LONG: (steady(1440),),
}
CARB_CURVES = (carbohydrate(180), carbohydrate(60), carbohydrate(120), carbohydrate(300))


def doses_by_type(record: Record) -> dict[str, pd.DataFrame]:
    """A dose of unknown kind is taken as rapid, which most doses are."""
    doses = record.events(*DOSE_KINDS)
    is_slow = doses.kind == Kind.LONG_ACTING
    detail = doses.detail.astype(str).str.lower()
    actions = np.select(
        [is_slow & (detail == "nph"), is_slow, detail == "regular"],
        [Action.NPH, Action.LONG, Action.REGULAR],
        Action.RAPID,
    )
    return {action: doses[actions == action] for action in INSULIN_CURVES if (actions == action).any()}


def absorbed_ahead(events: pd.DataFrame, curve: Curve, now_min: Array, ahead_min: Array) -> Array:
    """For each of the sorted moments and each horizon, how much of what was taken by then is absorbed in between."""
    return _absorbed_ahead(events.elapsed_min.to_numpy(), events.value.to_numpy(), curve, now_min, ahead_min)


def still_to_act(taken_min: Array, amounts: Array, curve: Curve, now_min: Array) -> Array:
    return _absorbed_ahead(taken_min, amounts, curve, now_min, np.array([np.inf]))[:, 0]


def on_board(record: Record, now_min: Array) -> tuple[Array | None, Array | None]:
    """Boluses (U), automatic ones too, and carbohydrate (g) still to act. None where the record has no such entries."""

    def left_of(entries: Entries, curve: Curve) -> Array:
        return still_to_act(*entries.portions, curve, now_min)

    doses = entries_of(record, Intake.BOLUS, Intake.AUTOMATIC, Intake.UNTYPED)
    is_regular = np.strings.lower(doses.detail) == Action.REGULAR
    units = left_of(doses.take(~is_regular), INSULIN_CURVES[Action.RAPID][0])
    units = units + left_of(doses.take(is_regular), INSULIN_CURVES[Action.REGULAR][0])
    meals = entries_of(record, Intake.CARBS)
    grams = left_of(meals, CARB_CURVES[0]) if len(meals) else None
    return units if len(doses) else None, grams


def _absorbed_ahead(taken_min: Array, amounts: Array, curve: Curve, now_min: Array, ahead_min: Array) -> Array:
    event, moment = expand(
        np.searchsorted(now_min, taken_min),
        np.searchsorted(now_min, taken_min + curve.duration_min),
    )
    age_min = now_min[moment] - taken_min[event]
    so_far = curve.absorbed(age_min)
    by_horizon = [amounts[event] * (curve.absorbed(age_min + horizon_min) - so_far) for horizon_min in ahead_min]
    return np.column_stack([np.bincount(moment, absorbed, len(now_min)) for absorbed in by_horizon])
