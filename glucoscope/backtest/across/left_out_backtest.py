"""The backtest of someone who was left out of training."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from glucoscope.backtest.across.fold import StageRun
from glucoscope.backtest.across.model import Stage
from glucoscope.backtest.across.ours import fit_across_of
from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.model import Formula, Model
from glucoscope.backtest.results import Failure, Result
from glucoscope.backtest.running import ModelJob, job_for
from glucoscope.backtest.split import SensorSplit
from glucoscope.core.cache import Cache
from glucoscope.jobs.job import Job


@dataclass(frozen=True)
class Trained:
    """A run that came from a fold."""

    source: str  # the key of the fold's job
    model: Model
    staged: StageRun

    @property
    def digest(self) -> str:
        return f"{self.source} {self.staged.run.name}"


@dataclass(frozen=True)
class LeftOutBacktest(Backtest):
    """Models that were trained across people have run already. The others are fitted as in any backtest."""

    fold: int | str = field(kw_only=True)
    same_as: str = field(kw_only=True)  # the id that stands for all the records of this person
    trained: Sequence[Trained] = field(kw_only=True)

    @classmethod
    def of(cls, alone: Backtest, fold: int | str, same_as: str, trained: Sequence[Trained]) -> Self:
        # They come first, so that no other model can take their names.
        staged = [replace(each.model, name=each.staged.run.name) for each in trained]
        models = [*staged, *fitted_alone(alone)]
        return cls(alone.person, models, alone.test_from, fold=fold, same_as=same_as, trained=trained)

    @cached_property
    def stages(self) -> dict[str, Stage]:
        trained = {each.staged.run.name: each.staged.stage for each in self.trained}
        return {model.name: trained.get(model.name) or _stage_alone(model) for model in self.compared_models}

    def scores(self) -> pd.DataFrame:
        return self._with_fold(super().scores())

    def predictions(self) -> pd.DataFrame:
        return self._with_fold(super().predictions())

    def _with_fold(self, table: pd.DataFrame) -> pd.DataFrame:
        stages = {name: stage.value for name, stage in self.stages.items()}
        return table.assign(fold=self.fold, stage=table.model.map(stages))

    @cached_property
    def _jobs(self) -> dict[str, ModelJob]:
        done = {each.staged.run.name: Job("", Cache(), _run_of, (each, self.person.id)) for each in self.trained}
        return {
            model.name: done.get(model.name) or job_for(self.split, model, self.cache) for model in self.compared_models
        }


def trained_across(alone: Backtest) -> list[Model]:
    """A fingerstick log is always fitted alone."""
    if not isinstance(alone.split, SensorSplit):
        return []
    return [model for model in alone.compared_models if fit_across_of(model)]


def fitted_alone(alone: Backtest) -> list[Model]:
    across = trained_across(alone)
    return [model for model in alone.compared_models if model not in across]


def _stage_alone(model: Model) -> Stage:
    if model.is_table:
        return Stage.OUTSIDE
    has_nothing_to_learn = isinstance(getattr(model.fit, "__self__", None), Formula)
    return Stage.UNSEEN if has_nothing_to_learn else Stage.PERSONAL


def _run_of(trained: Trained, person_id: str) -> Result | Failure:
    """The last argument is there for the key."""
    return trained.staged.run
