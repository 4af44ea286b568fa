"""The same answers across people."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd

from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.model import Model
from glucoscope.cohort.daily_totals import daily_totals
from glucoscope.cohort.members import Member
from glucoscope.cohort.outliers import OutlierRow, outlier_row, outlier_table
from glucoscope.cohort.triage import USUAL_DAYS, Triage, triage
from glucoscope.cohort.trial.endpoints import Sufficiency
from glucoscope.cohort.trial.trial import Trial, run_trial
from glucoscope.cohort.trial.windows import Window
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.patient import Patient
from glucoscope.core.period import DAY, Period
from glucoscope.core.person import Person
from glucoscope.jobs.job import InThisProcess, Job, RunsJobs
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.quality.artefacts.unsteady import USUAL_UNSTEADY_PERCENT
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.review import Review

Answer = TypeVar("Answer")
Answers = Iterator[tuple[Member, Answer | GlucoscopeError]]


@dataclass(frozen=True)
class Dates:
    """Both ends count. One that is missing is that end of each person's own record."""

    first: pd.Timestamp | None = None
    last: pd.Timestamp | None = None

    def period_of(self, person: Person) -> Period:
        span = person.original.span
        start = span.start if self.first is None else self.first
        end = span.end if self.last is None else self.last + DAY
        if self.first is None:
            return Period(min(start, end - DAY), end)
        return Period(start, max(end, start + DAY))


@dataclass(frozen=True)
class Cohort:
    """Answers come in the members' order. Someone for whom there is none gets the refusal in its place."""

    members: Sequence[Member]
    runner: RunsJobs = field(default_factory=InThisProcess)

    @classmethod
    def of(cls, people: Sequence[Person], runner: RunsJobs | None = None) -> "Cohort":
        return cls([Member.of(person) for person in people], runner or InThisProcess())

    def answers(self, label: str, function: Callable[..., Answer], *arguments: Any) -> Answers[Answer]:
        """For `function(person, *arguments)`."""
        jobs = [member.job(function, *arguments) for member in self.members]
        return zip(self.members, self.runner.run(jobs, label), strict=True)

    def quick_answers(self, label: str, function: Callable[..., Answer], *arguments: Any) -> Answers[Answer]:
        """The same for what `Member.quick_job` is for."""
        jobs = [member.quick_job(function, *arguments) for member in self.members]
        return zip(self.members, self.runner.run(jobs, label), strict=True)

    def summaries(self, dates: Dates, part: DayPart = WHOLE_DAY) -> Answers[dict[str, Any]]:
        return self.quick_answers("Summary", _summary, dates, part)

    def flags(self, unsteady_percent: float = USUAL_UNSTEADY_PERCENT) -> Answers[pd.DataFrame]:
        return self.answers("Flags", _flags, unsteady_percent)

    def triage(
        self,
        as_of: pd.Timestamp | None = None,
        days: int = USUAL_DAYS,
        latest: bool = False,
        patients: Mapping[str, Patient] | None = None,
    ) -> Triage:
        return triage(self.quick_answers("Triage", daily_totals), as_of, days, latest, patients)

    def trial(self, windows: Sequence[Window], rule: Sufficiency) -> Trial:
        return run_trial(self.members, windows, rule, self.runner)

    def outliers(self) -> pd.DataFrame:
        rows = [row for _, row in self.answers("Outliers", outlier_row) if isinstance(row, OutlierRow)]
        return outlier_table(rows)

    def backtests(self, models: Sequence[Model] | None, test_from: pd.Timestamp | None) -> Answers[Backtest]:
        """Each is given once its models have run."""
        plans = [_plan(member, models, test_from) for member in self.members]
        arriving = self.runner.run([job for _, jobs in plans for job in jobs], "Backtesting")
        for member, (backtest, jobs) in zip(self.members, plans, strict=True):
            for job, answer in zip(jobs, arriving, strict=False):
                job.keep(answer)  # memory may have let go of one that arrived long before its turn
            yield member, backtest
        list(arriving)  # lets the runner end


def _summary(person: Person, dates: Dates, part: DayPart) -> dict[str, Any]:
    row = Review(person, dates.period_of(person), part).summary()
    return row | {"excluded_readings": person.excluded_readings}


def _flags(person: Person, unsteady_percent: float) -> pd.DataFrame:
    return Inspection(person, unsteady_percent=unsteady_percent).flag_table()


def _plan(
    member: Member,
    models: Sequence[Model] | None,
    test_from: pd.Timestamp | None,
) -> tuple[Backtest | GlucoscopeError, list[Job[Any]]]:
    try:
        backtest = Backtest(member.load(), models, test_from)
        return backtest, backtest.jobs()
    except GlucoscopeError as refusal:
        return refusal, []
