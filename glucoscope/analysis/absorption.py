"""How insulin and carbohydrate act over time. Each curve gives the share absorbed by an age in minutes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from glucoscope.model.arrays import MINUTE, Array
from glucoscope.model.period import Period
from glucoscope.model.record import Record


@dataclass(frozen=True)
class Curve:
    duration_min: float
    absorbed: Callable[[Array], Array]


def exponential(peak_min: float, duration_min: float) -> Curve:
    """The insulin curve of Loop and oref0, with no delay."""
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
        u = np.clip(age_min / (2 * peak_min), 0, 1)
        return u - np.sin(2 * np.pi * u) / (2 * np.pi)

    return Curve(2 * peak_min, absorbed)


def steady(duration_min: float) -> Curve:
    return Curve(duration_min, lambda age_min: np.clip(age_min / duration_min, 0, 1))


def carbohydrate(absorption_min: float) -> Curve:
    """Loop's curve: after 10 minutes the rate rises until 15% of the time, holds until 50%, then falls to zero."""
    return Curve(absorption_min + 10, partial(_carbohydrate, absorption_min))


def _carbohydrate(absorption_min: float, age_min: Array) -> Array:
    u, k = np.clip((age_min - 10) / absorption_min, 0, 1), 2 / 1.35
    return np.select([u < 0.15, u < 0.5], [k * u**2 / 0.3, k * (u - 0.075)], 1 - k * (1 - u) ** 2)


# The first curve of each type is the one shown as "on board"; a model may mix them all.
# Only the rapid curves are published. The others are our fits to tables of onset, peak and duration.
INSULIN_CURVES = {
    "rapid": (exponential(75, 360), exponential(55, 360), bell(90)),
    "regular": (exponential(150, 480),),
    "NPH": (exponential(360, 960),),
    "long": (steady(1440),),
}
CARB_CURVES = (carbohydrate(180), carbohydrate(60), carbohydrate(120), carbohydrate(300))


def doses_by_type(record: Record) -> dict[str, pd.DataFrame]:
    """A dose of unknown kind is taken as rapid, which most doses are."""
    doses = record.events("bolus", "insulin", "long_acting")
    slow, detail = doses.kind == "long_acting", doses.detail.astype(str).str.lower()
    types = np.select([slow & (detail == "nph"), slow, detail == "regular"], ["NPH", "long", "regular"], "rapid")
    return {name: doses[types == name] for name in INSULIN_CURVES if (types == name).any()}


def absorbed_ahead(events: pd.DataFrame, curve: Curve, now_min: Array, ahead_min: Array) -> Array:
    """For each of the sorted moments and each horizon, how much of what was taken by then is absorbed in between."""
    taken_min, amounts = events.elapsed_min.to_numpy(), events.value.to_numpy()
    first = np.searchsorted(now_min, taken_min)
    counts = np.searchsorted(now_min, taken_min + curve.duration_min) - first
    event = np.repeat(np.arange(len(counts)), counts)
    moment = first[event] + np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    age = now_min[moment] - taken_min[event]
    so_far = curve.absorbed(age)
    shares = (amounts[event] * (curve.absorbed(age + ahead) - so_far) for ahead in ahead_min)
    return np.column_stack([np.bincount(moment, share, len(now_min)) for share in shares])


def on_board(record: Record, now_min: Array) -> tuple[Array | None, Array | None]:
    """Mealtime insulin (U) and carbohydrate (g) still to act. None where the record has no such entries."""
    forever = np.array([np.inf])
    insulin = [
        absorbed_ahead(doses, INSULIN_CURVES[name][0], now_min, forever)[:, 0]
        for name, doses in doses_by_type(record).items()
        if name in ("rapid", "regular")
    ]
    meals = record.events("carbs")
    carbs = absorbed_ahead(meals, CARB_CURVES[0], now_min, forever)[:, 0] if len(meals) else None
    return np.sum(insulin, axis=0) if insulin else None, carbs


def on_board_through(record: Record, period: Period) -> tuple[Array, Array | None, Array | None]:
    """The same every five minutes of a period, by the clock that its first row was on."""
    time = np.arange(period.start.to_datetime64(), period.end.to_datetime64() + MINUTE, 5 * MINUTE)
    first = record.rows.iloc[int(np.argmax(record.rows.time.to_numpy() >= time[0]))]
    return time, *on_board(record, first.elapsed_min + (time - first.time.to_datetime64()) / MINUTE)
