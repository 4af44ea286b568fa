"""The time of day at which lows or highs gather most, and whether chance explains it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, minute_of_day
from glucoscope.core.limits import Target
from glucoscope.core.readings import Readings
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.meals.logbook import Slot

WINDOW_H = 3
DAYS_TO_LOOK = 5  # with fewer, even a low on every one of them could be chance

_HOURS = 24
_HALF_HOUR_MIN = 30
_HIT_MIN = 14  # three five-minute readings, whose times stray by seconds
_SHUFFLES = 400
_MOST_SHUFFLED_ROWS = 90


@dataclass(frozen=True)
class Window:
    when: int | Slot
    share: float
    share_elsewhere: float
    dates_hit: Array
    days_seen: int
    p_value: float


def count_thin_hours(readings: Readings) -> int:
    """The hours of the day in which too few days have readings enough to show a low."""
    worn = _by_date_and_hour(readings, readings.weight_min)
    return int(((worn >= _HIT_MIN).sum(axis=0) < DAYS_TO_LOOK).sum())


def worst_window(readings: Readings, side: Side, target: Target) -> Window | None:
    """The three hours with most time past the limit."""
    is_beyond = side.out_of_range(readings.mgdl, target)
    if not is_beyond.any():
        return None
    beyond = _by_date_and_hour(readings, np.where(is_beyond, readings.weight_min, 0))
    worn = _by_date_and_hour(readings, readings.weight_min)

    # Measured against each day's own share, so that hours without readings count neither way.
    own_share = beyond.sum(axis=1) / np.maximum(worn.sum(axis=1), 1)
    excess = beyond - worn * own_share[:, None]
    by_window = _window_sums(excess.sum(axis=0))
    start_h = int(by_window.argmax())

    beyond_inside = _inside_window(beyond, start_h)
    worn_inside = _inside_window(worn, start_h)
    is_hit = beyond_inside >= _HIT_MIN
    is_seen = is_hit | (worn_inside >= WINDOW_H * _HALF_HOUR_MIN)
    return Window(
        when=start_h,
        share=beyond_inside.sum() / max(worn_inside.sum(), 1),
        share_elsewhere=(beyond.sum() - beyond_inside.sum()) / max(worn.sum() - worn_inside.sum(), 1),
        dates_hit=readings.day.min() + np.flatnonzero(is_hit).astype("timedelta64[D]"),
        days_seen=int(is_seen.sum()),
        p_value=_chance_of(by_window[start_h], excess, worn > 0),
    )


def thin_slots(tests: pd.DataFrame) -> tuple[Slot, ...]:
    days_tested = tests.groupby("slot").day.nunique()
    return tuple(slot for slot in Slot if days_tested.get(slot, 0) < DAYS_TO_LOOK)


def worst_slot(tests: pd.DataFrame, side: Side, target: Target) -> Window | None:
    """The slot of a log whose lows or highs are least likely to be chance, by Fisher's test against the other slots.

    A slot counts once a day, since a low is often tested again. The p-value allows for the number of slots tried.
    """
    from scipy.stats import hypergeom

    tests = tests.assign(beyond=side.out_of_range(tests.mgdl.to_numpy(), target))
    occasions = tests.groupby(["slot", "day"]).beyond.any()
    by_slot = occasions.groupby("slot").agg(["sum", "size"])
    if len(by_slot) < 2 or not occasions.any():
        return None
    p_values = hypergeom.sf(by_slot["sum"] - 1, len(occasions), occasions.sum(), by_slot["size"])
    slot = by_slot.index[p_values.argmin()]
    had_one = occasions[slot]
    return Window(
        when=Slot(slot),
        share=float(tests.beyond[tests.slot == slot].mean()),
        share_elsewhere=float(tests.beyond[tests.slot != slot].mean()),
        dates_hit=had_one.index[had_one].to_numpy("datetime64[D]"),
        days_seen=len(had_one),
        p_value=float(p_values.min() * len(by_slot)),
    )


def _by_date_and_hour(readings: Readings, minutes: Array) -> Array:
    date = (readings.day - readings.day.min()).astype(int)
    hour = (minute_of_day(readings.time) // 60).astype(int)
    return np.bincount(date * _HOURS + hour, minutes, (date.max() + 1) * _HOURS).reshape(-1, _HOURS)


def _window_sums(by_hour: Array) -> Array:
    return np.sum([np.roll(by_hour, -hour, axis=-1) for hour in range(WINDOW_H)], axis=0)


def _inside_window(by_date_and_hour: Array, start_h: int) -> Array:
    """By the date on which the window opens, so that one across midnight stays whole."""
    from_start = np.r_[by_date_and_hour.ravel()[start_h:], np.zeros(start_h)]
    return from_start.reshape(-1, _HOURS)[:, :WINDOW_H].sum(axis=1)


def _chance_of(worst: float, excess: Array, is_worn: Array) -> float:
    """Turning each day by a random number of hours keeps every low or high whole, and takes away its time of day.

    The worst window of each shuffle is compared, so the search itself is allowed for.
    """
    rows = min(len(excess), _MOST_SHUFFLED_ROWS)
    turned = np.array([_every_turn(excess[row::rows], is_worn[row::rows]).sum(axis=0) for row in range(rows)])
    turns = np.random.default_rng(0).integers(_HOURS, size=(_SHUFFLES, rows))
    shuffled = turned[np.arange(rows), turns].sum(axis=1)
    as_bad = _window_sums(shuffled).max(axis=1) >= worst - 1e-9
    return (1 + int(as_bad.sum())) / (1 + _SHUFFLES)


def _every_turn(excess: Array, is_worn: Array) -> Array:
    """Days × turns × hours. A day turns within the hours that it was worn, or gaps alone would look like a pattern."""
    worn_hours = np.maximum(is_worn.sum(axis=1), 1)[:, None, None]
    worn_first = np.take_along_axis(excess, np.argsort(~is_worn, axis=1, kind="stable"), axis=1)
    place = (np.cumsum(is_worn, axis=1) - 1)[:, None, :]
    steps = np.arange(_HOURS)[None, :, None] * worn_hours // _HOURS
    turned = np.take_along_axis(worn_first[:, None, :], (place + steps) % worn_hours, axis=2)
    return np.where(is_worn[:, None, :], turned, 0)
