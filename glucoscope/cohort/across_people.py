"""Backtests in which each model is trained on the other folds' people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from glucoscope.backtest.across.fold import StageRun, run_fold
from glucoscope.backtest.across.left_out_backtest import LeftOutBacktest, Trained, fitted_alone, trained_across
from glucoscope.backtest.across.ours import fit_across_of
from glucoscope.backtest.backtest import Backtest, recorded_in
from glucoscope.backtest.estimators.model_file import model_file_version
from glucoscope.backtest.model import Model
from glucoscope.backtest.registry import DEFAULT, REGISTRY, is_ours
from glucoscope.cohort.folds import Fold, Folds
from glucoscope.cohort.labels import natural_order
from glucoscope.cohort.members import Member
from glucoscope.core.cache import Cache
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.jobs.job import Job, RunsJobs

FoldJob = Job[dict[str, list[StageRun]]]


@dataclass(frozen=True)
class AcrossPeople:
    members: Sequence[Member]
    folds: Folds
    models: Sequence[Model] | None  # all of ours, by default
    test_from: pd.Timestamp | None = None
    outside: Sequence[Model] = ()  # those that join all of ours
    cache: Cache = field(default_factory=Cache)  # a fold is nobody's alone, so it is in no person's cache

    @cached_property
    def tested(self) -> list[Member]:
        tested_ids = self.folds.tested_ids
        return [member for member in self.members if member.id in tested_ids]

    @cached_property
    def fold_jobs(self) -> dict[tuple[Fold, str], FoldJob]:
        """By fold and model."""
        # By name, since the order of the examples can change what a model learns.
        members = sorted(self.members, key=lambda member: natural_order(member.name))
        jobs = {}
        for fold in self.folds.tested:
            left_out = [member for member in members if self.folds.fold_of[member.id] == fold]
            others = [member for member in members if self.folds.fold_of[member.id] != fold]
            for model in self._trained_models:
                model_file = model_file_version() if model.name == DEFAULT else ""
                arguments = (model, others, left_out, self.test_from, model_file)
                jobs[fold, model.name] = Job(model.label, self.cache, _run, arguments, model.seconds * len(members))
        return jobs

    def run(self, runner: RunsJobs, sends_own_models: bool = False) -> None:
        """A caller's own model may not pickle. Unless the runner can send anything, it runs here when it is needed."""
        sent = {model.name for model in self._trained_models if sends_own_models or is_ours(model)}
        jobs: list[Job[Any]] = [job for (_, name), job in self.fold_jobs.items() if name in sent]
        for member in self.tested:
            jobs += self._own_jobs(member)
        for _answer in runner.run(jobs, "Backtesting"):
            pass

    def backtests(self) -> Iterator[tuple[Member, LeftOutBacktest | GlucoscopeError]]:
        for member in self.tested:
            try:
                yield member, self.backtest(member)
            except GlucoscopeError as refusal:
                yield member, refusal

    def backtest(self, member: Member) -> LeftOutBacktest:
        alone = self._alone(member)
        fold = self.folds.fold_of[member.id]
        trained = []
        for model in trained_across(alone):
            job = self.fold_jobs[fold, model.name]
            trained += [Trained(job.key, model, staged) for staged in job.run()[member.id]]
        return LeftOutBacktest.of(alone, fold, self.folds.same_as[member.id], trained)

    @property
    def _trained_models(self) -> list[Model]:
        return [model for model in self.models or REGISTRY if fit_across_of(model)]

    def _alone(self, member: Member) -> Backtest:
        person = member.load()
        return Backtest(person, self.models, self.test_from, outside=[*recorded_in(person), *self.outside])

    def _own_jobs(self, member: Member) -> list[Job[Any]]:
        try:
            alone = self._alone(member)
            models = fitted_alone(alone)
            return list(Backtest(alone.person, models, self.test_from).jobs()) if models else []
        except GlucoscopeError:  # it is met again in its turn
            return []


def _run(
    model: Model,
    others: Sequence[Member],
    left_out: Sequence[Member],
    test_from: pd.Timestamp | None,
    model_file: str,
) -> dict[str, list[StageRun]]:
    """The last argument is there for the key."""
    return run_fold(model, _loaded(others), _loaded(left_out), test_from)


def _loaded(members: Sequence[Member]) -> list[Person]:
    people = []
    for member in members:
        try:
            people.append(member.load())
        except GlucoscopeError:  # their own backtest says why
            continue
    return people
