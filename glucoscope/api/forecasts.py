"""The backtests of some people."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias, TypeVar

import pandas as pd

from glucoscope.api import keywords
from glucoscope.api.keywords import TableOrPath, When
from glucoscope.api.messages import refuses_in_words
from glucoscope.api.notebook import look_for, notebook_figure
from glucoscope.api.opening import open_files, warn_of_omissions
from glucoscope.api.selection import Selection
from glucoscope.backtest.across.ours import RETRAINED
from glucoscope.backtest.backtest import Backtest, recorded_in
from glucoscope.backtest.choosing import ModelChoice, models_in_table, resolve_models
from glucoscope.backtest.model import Model
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.trained_on import fingerprints_of
from glucoscope.cohort.across_people import AcrossPeople
from glucoscope.cohort.folds import FoldPlan, Folds, assign_folds
from glucoscope.cohort.members import Member
from glucoscope.cohort.pooled import PooledScore, differences, pooled, standing_table, standings_in
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.presentation.figures.replay import forecast_figure
from glucoscope.presentation.figures.scores import error_figure
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.backtest import across as words
from glucoscope.presentation.messages.backtest.phrases import cautions, too_good_warning
from glucoscope.readers.answers import Answers
from glucoscope.readers.frames import read_frame
from glucoscope.storage.backtest_manifest import BacktestPlan, backtest_manifest
from glucoscope.storage.manifest import as_json

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Answer = TypeVar("Answer")
Groups: TypeAlias = Mapping[str, str] | pd.Series


@dataclass(frozen=True, repr=False)
class Forecasts:
    """What `People.backtest` gives. The models run on first use, on all cores."""

    people: Selection
    models: Sequence[Model] | None
    test_from: pd.Timestamp | None
    outside: Sequence[Model] = ()
    fold_plan: FoldPlan | None = None  # with one, people are left out

    @classmethod
    def of(
        cls,
        people: Selection,
        choices: Sequence[ModelChoice] | None,
        test_from: pd.Timestamp | None,
        outside: Sequence[Model] = (),
        fold_plan: FoldPlan | None = None,
    ) -> Self:
        """A table's models join those chosen, unless some of its own are among them."""
        if not choices:
            return cls(people, None, test_from, outside, fold_plan)
        recorded = [model for person in people.people for model in recorded_in(person)]
        models = resolve_models(choices, [*recorded, *outside, *([RETRAINED] if fold_plan else [])])
        if not any(model in outside for model in models):
            models = resolve_models([*models, *outside])
        return cls(people, models, test_from, fold_plan=fold_plan)

    @refuses_in_words
    def scores(self) -> pd.DataFrame:
        """A row for each person, model and horizon. Data that were interpolated are not scored."""
        return pd.concat(self._scored_or_refused(Backtest.scores), ignore_index=True)

    @refuses_in_words
    def pooled(self, by: Groups | None = None) -> pd.DataFrame:
        """A row for each model and horizon, over everyone. `by` gives each person's group, by their name."""
        return pooled_scores(self._scored_or_refused(standings_in), by)

    @refuses_in_words
    def differences(self) -> pd.DataFrame:
        """For any two models and each horizon, the paired difference of their ratios, with its interval."""
        return paired_scores(self._scored_or_refused(standings_in))

    @refuses_in_words
    def folds(self) -> pd.DataFrame:
        """Each person's fold. It can be given as `folds` again."""
        if self._folds is None:
            raise GlucoscopeError('Only a backtest with split="people" has folds.')
        members = self.people.cohort.members
        return pd.DataFrame([{"person": one.name, "fold": self._folds.fold_of[one.id]} for one in members])

    @refuses_in_words
    def save(self, path: str | os.PathLike[str]) -> None:
        """The manifest (.json), from which `glucoscope reproduce` gives these scores again."""
        check_manifest_suffix(Path(path))
        self.write_manifest(Path(path), self.scores())

    def write_manifest(self, path: Path, scores: pd.DataFrame) -> None:
        plan = BacktestPlan(self.models, self.outside, self.test_from, self.fold_plan, self._folds)
        manifest = backtest_manifest(self.people.workspace, self.people.cohort.members, plan, scores)
        path.write_text(as_json(manifest), encoding="utf-8")

    @refuses_in_words
    def predictions(self) -> pd.DataFrame:
        """Every forecast, with its bands."""
        tables: list[pd.DataFrame] = []
        self._for_each(lambda backtest: tables.append(backtest.predictions()))
        return pd.concat(tables, ignore_index=True)

    @refuses_in_words
    def replay(self, at: When | None = None, show_in: str = "") -> "Figure":
        """One person's forecasts from one moment of the test part, by default the last, and what happened."""
        moment = keywords.moment(at, "at")
        return self._figure(lambda backtest, look: forecast_figure(backtest, moment, look), show_in)

    @refuses_in_words
    def errors(self, show_in: str = "") -> "Figure":
        """Each model's error for one person, by horizon."""
        return self._figure(error_figure, show_in)

    def scored(
        self,
        score: Callable[[Backtest], Answer],
        also: Callable[[Backtest], None] | None = None,
    ) -> list[Answer]:
        """`also` sees each person's backtest as it arrives, so that a cohort's forecasts are never held at once."""
        answers = []
        messages = self.people.messages

        def use(backtest: Backtest) -> None:
            if also:
                also(backtest)
            try:
                answers.append(score(backtest))
            except GlucoscopeError as refusal:
                messages.warn(f"{backtest.person.name}: no scores. {messages.explain(refusal)}")

        self._for_each(use)
        return answers

    def _scored_or_refused(self, score: Callable[[Backtest], Answer]) -> list[Answer]:
        answers: list[Answer] = []
        if len(self.people) == 1:
            self._for_each(lambda backtest: answers.append(score(backtest)))
        else:
            answers = self.scored(score)
        if not answers:
            raise Unavailable(Reason.NOBODY_SCORED)
        return answers

    def _figure(self, draw: Callable[[Backtest, Look], dict[str, object]], show_in: str) -> "Figure":
        look = look_for(self.people.only_person, show_in)
        figures = []
        self._for_each(lambda backtest: figures.append(draw(backtest, look)))
        return notebook_figure(figures[0])

    def _for_each(self, use: Callable[[Backtest], None]) -> None:
        """Of those for whom a model worked."""
        messages = self.people.messages
        has_forecasts = False
        said = {""}
        trained_on = 0
        for ours in self.people.answered(self._backtests()):
            backtest = replace(ours, outside=[*recorded_in(ours.person), *self.outside])
            failures = backtest.failures()
            for model, failure in failures.items():
                messages.warn(f"{backtest.person.name}: {model} gave no forecast. {messages.explain(failure)}")
            if len(failures) == len(backtest.runs):
                continue
            has_forecasts = True
            if (caution := cautions(backtest.results)) not in said:
                messages.warn(caution)
                said.add(caution)
            if too_good := too_good_warning(backtest.results):
                messages.warn(f"{backtest.person.name}: {too_good}")
            trained_on += any(backtest.trained_on_person(model.name) for model in backtest.compared_models)
            use(backtest)
        if not has_forecasts:
            raise Unavailable(Reason.NONE_WORKED)
        if trained_on and self.fold_plan:
            messages.warn(words.default_left_out(trained_on))

    def _backtests(self) -> Iterator[tuple[Member, Backtest | GlucoscopeError]]:
        if self._across is None:
            return self.people.cohort.backtests(self.models, self.test_from)
        # A cluster can be sent any object.
        self._across.run(self.people.runner, sends_own_models=bool(self.people.runner.scheduler))
        return self._across.backtests()

    @cached_property
    def _folds(self) -> Folds | None:
        if self.fold_plan is None:
            return None
        members = self.people.cohort.members
        prints = {person.id: fingerprints_of(person) for person in self.people.people}
        folds = assign_folds(members, prints, self.fold_plan)
        for name, first in folds.repeats(members):
            self.people.messages.warn(words.same_person(name, first))
        return folds

    @cached_property
    def _across(self) -> AcrossPeople | None:
        if self._folds is None:
            return None
        return AcrossPeople(self.people.cohort.members, self._folds, self.models, self.test_from, self.outside)


def check_manifest_suffix(path: Path) -> None:
    if path.suffix.lower() != ".json":
        raise GlucoscopeError(f"{path.name}: a backtest's manifest is saved as .json.")


def pooled_scores(standings: Iterable[Iterable[PooledScore]], by: Groups | None = None) -> pd.DataFrame:
    table = standing_table(chain.from_iterable(standings))
    if by is None:
        return pooled(table)
    return pooled(table, dict(zip(table.id, table.person.map(by), strict=True)))


def paired_scores(standings: Iterable[Iterable[PooledScore]]) -> pd.DataFrame:
    return differences(standing_table(chain.from_iterable(standings)))


def models_in(table: TableOrPath, answers: Answers, people: Selection) -> list[Model]:
    if isinstance(table, pd.DataFrame):
        contents = read_frame(table, answers)
        warn_of_omissions(contents, people.messages)
        return models_in_table(contents)
    path = Path(table)
    if path.is_dir():
        raise Unavailable(Reason.NOT_A_TABLE, name=path.name)
    ((_path, contents),) = open_files([path], answers, people.runner, people.messages).read
    return models_in_table(contents)
