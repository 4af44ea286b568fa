"""The backtests of some people."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from glucoscope.backtest import Backtest, Model
from glucoscope.model.errors import GlucoscopeError
from glucoscope.public.selection import Selection
from glucoscope.public.speaking import refuses_in_words
from glucoscope.store.opened import resumable


@dataclass(frozen=True, repr=False)
class Forecasts:
    """What `People.backtest` gives. The models run on first use, on all cores."""

    people: Selection
    models: Sequence[Model] | None
    test_from: pd.Timestamp | None

    @refuses_in_words
    def scores(self) -> pd.DataFrame:
        """A row for each person, model and horizon. Data that were interpolated are not scored."""
        tables: list[pd.DataFrame] = []
        if len(self.people) == 1:
            self._for_each(lambda backtest: tables.append(backtest.scores()))
        else:
            tables = self.scores_while(lambda backtest: None)
        if not tables:
            raise GlucoscopeError("Nobody's data can be scored.")
        return pd.concat(tables, ignore_index=True)

    @refuses_in_words
    def predictions(self) -> pd.DataFrame:
        """Every forecast, with its bands."""
        tables: list[pd.DataFrame] = []
        self._for_each(lambda backtest: tables.append(backtest.predictions()))
        return pd.concat(tables, ignore_index=True)

    def scores_while(self, also: Callable[[Backtest], None]) -> list[pd.DataFrame]:
        """`also` sees each person's backtest as it arrives, so that a cohort's forecasts are never held at once."""
        tables = []
        voice = self.people.voice

        def score(backtest: Backtest) -> None:
            also(backtest)
            try:
                tables.append(backtest.scores())
            except GlucoscopeError as refusal:
                voice.warn(f"{backtest.person.name}: no scores. {voice.explain(refusal)}")

        self._for_each(score)
        return tables

    def _for_each(self, use: Callable[[Backtest], None]) -> None:
        """Of those for whom a model worked."""
        cohort = self.people.cohort
        voice = self.people.voice
        has_forecasts = False
        with resumable([member.cache for member in cohort.members], "backtest"):
            for backtest in self.people.answered(cohort.backtests(self.models, self.test_from)):
                failures = backtest.failures()
                for model, failure in failures.items():
                    voice.warn(f"{backtest.person.name}: {model} gave no forecast. {voice.explain(failure)}")
                if len(failures) < len(self.models or backtest.jobs()):
                    has_forecasts = True
                    use(backtest)
        if not has_forecasts:
            raise GlucoscopeError("No forecast could be made.")
