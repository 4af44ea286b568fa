"""The backtests of some people."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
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
from glucoscope.backtest.backtest import Backtest, recorded_in
from glucoscope.backtest.choosing import ModelChoice, models_in_table, resolve_models
from glucoscope.backtest.model import Model
from glucoscope.backtest.reasons import Reason
from glucoscope.cohort.pooled import PooledScore, pooled, standing_table, standings_in
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.presentation.figures.replay import forecast_figure
from glucoscope.presentation.figures.scores import error_figure
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.backtest.phrases import cautions, too_good_warning
from glucoscope.readers.answers import Answers
from glucoscope.readers.frames import read_frame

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

    @classmethod
    def of(
        cls,
        people: Selection,
        choices: Sequence[ModelChoice] | None,
        test_from: pd.Timestamp | None,
        outside: Sequence[Model] = (),
    ) -> Self:
        """A table's models join those chosen, unless some of its own are among them."""
        if not choices:
            return cls(people, None, test_from, outside)
        recorded = [model for person in people.people for model in recorded_in(person)]
        models = resolve_models(choices, [*recorded, *outside])
        if not any(model in outside for model in models):
            models = resolve_models([*models, *outside])
        return cls(people, models, test_from)

    @refuses_in_words
    def scores(self) -> pd.DataFrame:
        """A row for each person, model and horizon. Data that were interpolated are not scored."""
        return pd.concat(self._scored_or_refused(Backtest.scores), ignore_index=True)

    @refuses_in_words
    def pooled(self, by: Groups | None = None) -> pd.DataFrame:
        """A row for each model and horizon, over everyone. `by` gives each person's group, by their name."""
        return pooled_scores(self._scored_or_refused(standings_in), by)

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
        cohort = self.people.cohort
        messages = self.people.messages
        has_forecasts = False
        said = {""}
        for ours in self.people.answered(cohort.backtests(self.models, self.test_from)):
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
            use(backtest)
        if not has_forecasts:
            raise Unavailable(Reason.NONE_WORKED)


def pooled_scores(standings: Iterable[Iterable[PooledScore]], by: Groups | None = None) -> pd.DataFrame:
    table = standing_table(chain.from_iterable(standings))
    if by is None:
        return pooled(table)
    return pooled(table, dict(zip(table.id, table.person.map(by), strict=True)))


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
