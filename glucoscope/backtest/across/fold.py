"""One model through one fold: trained on the others, and then run on each person who was left out."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from glucoscope.backtest.across.model import TUNED_SUFFIX, Stage, Tunable
from glucoscope.backtest.across.ours import fit_across_of
from glucoscope.backtest.model import Fitted, Model
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.results import Failure, Result, run_model
from glucoscope.backtest.split import split_of
from glucoscope.backtest.task import HORIZONS_MIN, SensorTask, Training
from glucoscope.backtest.trained_on import trained_on_person
from glucoscope.backtest.training.training_parts import FEWEST_READINGS
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.person import Person
from glucoscope.core.record import Record
from glucoscope.review.quality.trace_checks import find_faults


@dataclass(frozen=True)
class StageRun:
    stage: Stage
    run: Result | Failure


def whole_record(record: Record) -> Training:
    return Training(SensorTask(record, np.arange(len(record.sensor)), HORIZONS_MIN), record.sensor)


def can_be_trained_on(record: Record) -> bool:
    """A filled-in trace would teach a model that glucose moves in straight lines."""
    return len(record.sensor) >= FEWEST_READINGS and not find_faults(record.sensor)


def run_fold(
    model: Model, others: Sequence[Person], left_out: Sequence[Person], test_from: pd.Timestamp | None
) -> dict[str, list[StageRun]]:
    """By each left-out person's id. Both stages are run on the same test part, so that they can be compared."""
    trained = _Trained(model, [person.record for person in others])
    runs = {}
    for person in left_out:
        try:
            split = split_of(person.record, Kind.SENSOR, test_from)
        except Unavailable:  # their own backtest says why
            continue
        stages = {Stage.UNSEEN: replace(model, fit=trained.as_it_is)}
        if isinstance(trained.fitted, Tunable):
            stages[Stage.TUNED] = replace(model, name=model.name + TUNED_SUFFIX, fit=trained.tuned)
        if trained_on_person(model, person, split):
            del stages[Stage.UNSEEN]
        runs[person.id] = [StageRun(stage, run_model(split, staged)) for stage, staged in stages.items()]
    return runs


@dataclass(frozen=True)
class _Trained:
    """Each person gets a copy, so that nothing learned from one who was left out reaches the next."""

    model: Model
    records: Sequence[Record]

    @cached_property
    def fitted(self) -> Fitted | Exception:
        """A fault is kept, to be reported for each person as any model's is."""
        fit_across = fit_across_of(self.model)
        assert fit_across
        trainings = [whole_record(record) for record in self.records if can_be_trained_on(record)]
        if not trainings:
            return Unavailable(Reason.NOBODY_TO_TRAIN_ON, needed=FEWEST_READINGS)
        try:
            with threadpool_limits(1):
                return fit_across(trainings)
        except Exception as error:
            return error

    def as_it_is(self, _training: Training) -> Fitted:
        if isinstance(self.fitted, Exception):
            raise self.fitted
        return deepcopy(self.fitted)

    def tuned(self, training: Training) -> Fitted:
        copy = self.as_it_is(training)
        assert isinstance(copy, Tunable)
        return copy.tuned(training)
