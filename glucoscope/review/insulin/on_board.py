"""Insulin and carbs on board through a period."""

from dataclasses import dataclass

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.limits import COMPLETE_DAY_SHARE
from glucoscope.core.period import Period
from glucoscope.core.record import Record
from glucoscope.review.glucose.absorption import INSULIN_CURVES, Action, on_board, still_to_act
from glucoscope.review.insulin.doses import PORTION_MIN


@dataclass(frozen=True)
class OnBoard:
    """A curve is None where nothing of its kind is acting in the period."""

    time: Array
    segment: Array  # a clock change starts a new one
    boluses: Array | None
    with_basal: Array | None  # NaN where the basal of the hours before is not known
    carbs: Array | None


def on_board_through(record: Record, period: Period) -> OnBoard:
    """Worked out in elapsed time, and shown at the time that the clock had then."""
    start_min, end_min = record.clock.elapsed_at(period.edges)
    now_min = np.arange(start_min, end_min + 1, PORTION_MIN)
    boluses, carbs = on_board(record, now_min)
    with_basal = _basal_on_board(record, now_min)
    if boluses is not None:
        with_basal += boluses
    return OnBoard(
        time=record.clock.time_at(now_min),
        segment=np.searchsorted(record.clock.changes_min, now_min),
        boluses=_if_any(boluses),
        with_basal=_if_any(with_basal),
        carbs=_if_any(carbs),
    )


def _basal_on_board(record: Record, now_min: Array) -> Array:
    curve = INSULIN_CURVES[Action.RAPID][0]
    edges_min = np.arange(now_min[0] - curve.duration_min, now_min[-1] + 1, PORTION_MIN)
    middles_min = edges_min[:-1] + PORTION_MIN / 2

    def left_of(amounts: Array) -> Array:
        return still_to_act(middles_min, amounts, curve, now_min)

    # Basal of long ago hardly acts any more, so each minute matters as much as would be left of it.
    known_share = left_of(np.diff(record.basal.known_min_by(edges_min))) / left_of(np.diff(edges_min))
    units = left_of(np.diff(record.basal.units_by(edges_min)))
    return np.where(known_share >= COMPLETE_DAY_SHARE, units, np.nan)


def _if_any(amounts: Array | None) -> Array | None:
    return amounts if amounts is not None and (amounts > 0).any() else None
