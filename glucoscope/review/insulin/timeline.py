"""What goes under the trace: every entry at its own time or, over many days, amounts a day."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.period import Period
from glucoscope.core.record import Record
from glucoscope.review.glucose.daily import Step
from glucoscope.review.insulin.doses import ENTERED, Intake, entries_of
from glucoscope.review.insulin.pump import BasalSteps, basal_steps
from glucoscope.review.insulin.totals import amounts_by_date

EVENT_KINDS = (
    *(Kind.MEAL, Kind.EXERCISE, Kind.SYMPTOM, Kind.NOTE),
    *(Kind.SITE_CHANGE, Kind.RESERVOIR_CHANGE, Kind.SENSOR_CHANGE, Kind.TEMPORARY_TARGET, Kind.ALARM),
)
# These act very differently from others of their kind, so each gets a lane of its own.
NAMED_INSULINS = ("regular", "NPH", "ultralente")

_MARKS_A_DAY = 6


@dataclass(frozen=True)
class Lane:
    intake: Intake
    insulin: str  # one of NAMED_INSULINS, or empty
    time: Array
    amount: Array
    length_min: Array  # of an extended bolus, or else 0


@dataclass(frozen=True)
class Timeline:
    step: Step | None  # what each amount a day is averaged over; None where entries are shown one by one
    lanes: tuple[Lane, ...]
    basal: BasalSteps | None
    events: pd.DataFrame

    @property
    def is_empty(self) -> bool:
        return not self.lanes and self.basal is None and self.events.empty


def timeline(record: Record, period: Period, labels_across: int, first_weekday: int) -> Timeline:
    events = record.events(*EVENT_KINDS, period=period)
    if period.days <= max(2, labels_across / _MARKS_A_DAY):
        steps = basal_steps(record, period)
        return Timeline(None, _entries(record, period), steps if len(steps.rate) else None, events)
    step = Step.shortest_for(period.days, labels_across)
    return Timeline(step, _amounts_a_day(record, period, step, first_weekday), None, events)


def _entries(record: Record, period: Period) -> tuple[Lane, ...]:
    lanes = []
    for intake in ENTERED:
        entries = entries_of(record, intake)
        entries = entries.take(period.holds(entries.time))
        insulins = np.where(np.isin(entries.detail, NAMED_INSULINS), entries.detail, "")
        for insulin in np.unique(insulins).tolist():
            alike = entries.take(insulins == insulin)
            lanes.append(Lane(intake, insulin, alike.time, alike.amount, alike.length_min))
    return tuple(lanes)


def _amounts_a_day(record: Record, period: Period, step: Step, first_weekday: int) -> tuple[Lane, ...]:
    """Whole dates, also at the period's ends. A day with no entry is not recorded, which is not zero."""
    dates = pd.date_range(period.start.floor("D"), period.end.ceil("D"), unit="s")[:-1]
    by_date = amounts_by_date(record, dates)
    step_starts = step.start_of(dates.to_numpy("datetime64[D]"), first_weekday=first_weekday)
    lanes = []
    for intake in Intake:
        amounts = by_date[intake].to_numpy()
        recorded = amounts > 0
        if not recorded.any():
            continue
        first_dates, which, days = np.unique(step_starts[recorded], return_inverse=True, return_counts=True)
        means = np.bincount(which, amounts[recorded]) / days
        starts = np.maximum(first_dates, period.edges[0])
        ends = np.minimum(step.start_of(first_dates, steps_on=1, first_weekday=first_weekday), period.edges[1])
        lanes.append(Lane(intake, "", starts + (ends - starts) // 2, means, np.zeros(len(means))))
    return tuple(lanes)
