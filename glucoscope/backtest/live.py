"""For a record that is still growing. Its last days are replaced at every refresh, so no fit may depend on them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.backtest.choosing import resolve_models
from glucoscope.backtest.estimators.model_file import model_file_version
from glucoscope.backtest.model import Fitted, Model
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import DEFAULT
from glucoscope.backtest.replay import Moment
from glucoscope.backtest.results import Failure, Result, run_model
from glucoscope.backtest.split import FEWEST_TRAINING, SensorSplit
from glucoscope.core.errors import Unavailable
from glucoscope.core.period import DAY
from glucoscope.core.person import Person
from glucoscope.core.record import Record
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.jobs.job import Job

CHANGING_DAYS = 2

(_DEFAULT_MODEL,) = resolve_models([DEFAULT])


@dataclass(frozen=True)
class LiveForecast:
    """The default's forecast from the latest reading."""

    moment: Moment
    result: Result

    @property
    def until(self) -> pd.Timestamp:
        return pd.Timestamp(self.moment.due[-1])


@dataclass(frozen=True)
class Live:
    """The default is fitted once a week, on the record up to a Monday, and then only predicts."""

    person: Person

    def jobs(self) -> list[Job[Fitted | Unavailable]]:
        return [self._job]

    def forecast(self) -> LiveForecast:
        """It never fits: until the job has run, that is a refusal."""
        fitted = self._job.finished()
        if fitted is None:
            raise Unavailable(Reason.NONE_READY)
        if isinstance(fitted, Unavailable):
            raise Unavailable(fitted.reason, **fitted.facts)
        run = _predict(self.person, self._split, replace(_DEFAULT_MODEL, fit=lambda _: fitted, version=self._job.key))
        if isinstance(run, Failure):
            raise Unavailable(run.error.reason, **run.error.facts)
        return LiveForecast(Moment(self._split, len(run.mgdl) - 1), run)

    @cached_property
    def _split(self) -> SensorSplit:
        trace = self.person.record.sensor
        if len(trace) <= FEWEST_TRAINING:
            raise Unavailable(Reason.TOO_FEW_FOR_NOW, needed=FEWEST_TRAINING + 1, readings=len(trace))
        midnight = _start_of_changing_days(self.person.record)
        monday = midnight - midnight.day_of_week * DAY
        before = int(np.searchsorted(trace.elapsed_min, self.person.record.clock.elapsed_at(monday.to_datetime64())))
        return SensorSplit(self.person.record, max(before, FEWEST_TRAINING))

    @cached_property
    def _job(self) -> Job[Fitted | Unavailable]:
        record = _up_to(self.person, float(self._split.known.elapsed_min[-1]))
        return Job(_DEFAULT_MODEL.label, self.person.cache, _fit, (record, model_file_version()))


@cached_in_memory
def without_changing_days(person: Person) -> Person:
    """Up to the last midnight that a refresh leaves alone; or as they are, if hardly anything lies before it."""
    record = person.original
    if not len(record.glucose):
        return person
    midnight = _start_of_changing_days(record).to_datetime64()
    if (record.glucose.time < midnight).mean() < 0.5:
        return person
    return replace(person, original=replace(record, rows=record.rows[record.rows.time.to_numpy() < midnight]))


def _start_of_changing_days(record: Record) -> pd.Timestamp:
    return pd.Timestamp(record.glucose.time[-1]).normalize() - CHANGING_DAYS * DAY


@cached_in_memory
def _up_to(person: Person, last_min: float) -> Record:
    rows = person.record.rows
    return replace(person.record, rows=rows[rows.elapsed_min <= last_min])


@cached_in_memory
def _predict(person: Person, split: SensorSplit, model: Model) -> Result | Failure:
    return run_model(split, model, is_scored=False)


def _fit(record: Record, model_file: str) -> Fitted | Unavailable:
    """The last argument is there for the key."""
    try:
        return _DEFAULT_MODEL.fit(SensorSplit(record, len(record.sensor)).training)
    except Unavailable as refusal:
        return Unavailable(refusal.reason, **refusal.facts)
