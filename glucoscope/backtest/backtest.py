"""Any models on the same moments of one person's record."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial

import pandas as pd

from glucoscope.forecast.backtest import Result, backtest, predictions
from glucoscope.forecast.ladder import LADDER, model_named, models_for
from glucoscope.forecast.models.any_regressor import from_regressor
from glucoscope.forecast.regression import Regressor
from glucoscope.forecast.scores import score_table, withheld
from glucoscope.forecast.task import Model, Task
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.jobs import Job
from glucoscope.model.person import Person
from glucoscope.model.record import Record

ModelChoice = str | Model | Regressor


def resolve_models(choices: Sequence[ModelChoice]) -> tuple[Model, ...]:
    models = []
    for choice in choices:
        if isinstance(choice, str):
            models.append(model_named(choice))
        elif isinstance(choice, Model):
            models.append(choice)
        else:
            models.append(from_regressor(type(choice).__name__, partial(deepcopy, choice)))
    return tuple({model.name: model for model in models}.values())


@dataclass(frozen=True)
class Backtest:
    person: Person
    models: Sequence[ModelChoice] | None = None
    test_from: pd.Timestamp | None = None

    @cached_property
    def _task(self) -> Task:
        return Task.of(self.person.record, self.test_from)

    @cached_property
    def _models(self) -> Sequence[Model]:
        return resolve_models(self.models) if self.models else models_for(self.person.record)

    def jobs(self) -> list[Job[Result]]:
        return [self._job(model) for model in self._models if model in LADDER]

    def _job(self, model: Model) -> Job[Result]:
        return Job(model.label, self.person.cache, _run, (self.person.record, self._task.split, model.name))

    @cached_property
    def _results(self) -> list[Result]:
        return [self._job(model).run() if model in LADDER else backtest(self._task, model) for model in self._models]

    def _working(self) -> list[Result]:
        working = [result for result in self._results if not result.failure]
        if not working:
            raise GlucoscopeError("No forecast could be made.")
        return working

    def failures(self) -> dict[str, GlucoscopeError]:
        return {result.name: GlucoscopeError(result.failure) for result in self._results if result.failure}

    def scores(self) -> pd.DataFrame:
        if reason := withheld(self.person.record):
            raise GlucoscopeError(reason)
        table = score_table(self._task, self._working()).drop(columns="label")
        table.insert(0, "person", self.person.name)
        return table

    def predictions(self) -> pd.DataFrame:
        return pd.concat([predictions(self._task, result) for result in self._working()], ignore_index=True)


def _run(record: Record, split: int, name: str) -> Result:
    return backtest(Task(record, split), model_named(name))
