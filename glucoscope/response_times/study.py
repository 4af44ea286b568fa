"""The trials of a study under one rule."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.cache import Cache
from glucoscope.core.errors import Unavailable
from glucoscope.core.trials import ResponseTrials
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.response_times.densities import ResponseTimes, densities_by_group, response_times
from glucoscope.response_times.distraction import TEST, DistractionRule, Spread, distraction_points
from glucoscope.response_times.reasons import NoStudyAnswer
from glucoscope.response_times.separation import Scores, ScoresAgainstPoints, Separation, roc, score_line
from glucoscope.review.rates import update

_COMMAND_COLUMNS = [*TEST, "trial", "response_ms", "median", "lower", "upper", "distraction"]
_RATE_GRID = np.linspace(0, 1, 2001)
_MARGIN_SHARE = 0.15  # of the range of the scores, for the tails of their density


@dataclass(frozen=True)
class Counts:
    participants: int
    groups: int
    tests: int
    trials: int
    slow: int
    fast: int

    @property
    def points(self) -> int:
        return self.slow + self.fast


@dataclass(frozen=True)
class Selection:
    """The trials of one participant or, where `participant` is None, of everyone."""

    participant: str | None
    group: str | None
    trials: pd.DataFrame
    tests: list[Array]  # each test's positions among the trials
    points: int

    def test(self, positions: Array) -> pd.DataFrame:
        return self.trials.iloc[positions].sort_values("trial")


@dataclass(frozen=True)
class Study:
    trials: ResponseTrials
    rule: DistractionRule = field(default_factory=DistractionRule)
    cache: Cache = field(default_factory=Cache, compare=False, repr=False)

    def table(self) -> pd.DataFrame:
        """A row for each trial, as the `distractions` command gives it."""
        return self.points()[_COMMAND_COLUMNS]

    @cached_in_memory
    def points(self) -> pd.DataFrame:
        return distraction_points(self.trials, self.rule)

    @cached_in_memory
    def tests(self) -> pd.DataFrame:
        tests = (
            self.points()
            .groupby(TEST, sort=False)
            .agg(
                number=("number", "first"),
                group=("group", "first"),
                score=("score", "first"),
                median=("median", "first"),
                trials=("trial", "size"),
                slow=("slow", "sum"),
                fast=("fast", "sum"),
                distractions=("distraction", "sum"),
            )
        )
        return tests.reset_index()

    @cached_in_memory
    def participants(self) -> pd.DataFrame:
        """Means over each person's tests, and their percentage of distracted trials with its 95% credible interval."""
        people = (
            self.tests()
            .groupby("participant", sort=False)
            .agg(
                number=("number", "first"),
                group=("group", "first"),
                tests=("test", "size"),
                trials=("trials", "sum"),
                slow=("slow", "sum"),
                fast=("fast", "sum"),
                score=("score", "mean"),
                distractions=("distractions", "mean"),
            )
        )
        distracted = people.slow + people.fast
        counts = list(zip(distracted, people.trials, strict=True))
        intervals = {(hits, tries): update(hits, tries, grid=_RATE_GRID).interval for hits, tries in set(counts)}
        people[["rate_low", "rate_high"]] = 100 * np.array([intervals[count] for count in counts])
        return people.assign(rate=100 * distracted / people.trials).reset_index()

    @cached_in_memory
    def groups(self) -> pd.DataFrame:
        """Means by person, then by group, so that someone with many tests counts once."""
        groups = (
            self.participants()
            .groupby("group")
            .agg(
                people=("participant", "size"),
                tests=("tests", "sum"),
                score=("score", "mean"),
                distractions=("distractions", "mean"),
                rate=("rate", "mean"),
            )
        )
        return groups.reset_index()

    def counts(self) -> Counts:
        people = self.participants()
        return Counts(
            participants=len(people),
            groups=len(self.groups()),
            tests=len(self.tests()),
            trials=len(self.points()),
            slow=int(people.slow.sum()),
            fast=int(people.fast.sum()),
        )

    @cached_in_memory
    def selection(self, number: int | None = None) -> Selection:
        """One participant by their number, or else everyone."""
        trials = self.points()
        participant = group = None
        if number is not None:
            trials = trials[trials.number == number]
            if trials.empty:
                raise Unavailable(NoStudyAnswer.NO_SUCH_PARTICIPANT)
            participant = trials.participant.iloc[0]
            group = trials.group.iloc[0]
        tests = sorted(trials.groupby(TEST, sort=False).indices.values(), key=lambda positions: positions[0])
        return Selection(participant, group, trials, tests, int(trials.distraction.sum()))

    @cached_in_memory
    def response_times(self, number: int | None = None) -> ResponseTimes:
        return response_times(self.selection(number).trials)

    @cached_in_memory
    def scores(self) -> Scores:
        tests = self._scored(self.tests())
        best = self.groups().loc[self.groups().score.idxmax()]
        densities = densities_by_group(tests, "score", *_with_margins(tests.score))
        return Scores(len(tests), best.group, float(best.score), densities)

    @cached_in_memory
    def scores_against_points(self) -> ScoresAgainstPoints:
        people = self._scored(self.participants())
        lines = {str(group): score_line(members) for group, members in people.groupby("group")}
        _, most_points = _with_margins(people.distractions)
        return ScoresAgainstPoints(
            people=people,
            lines={group: line for group, line in lines.items() if line},
            score_densities=densities_by_group(people, "score", *_with_margins(people.score)),
            point_densities=densities_by_group(people, "distractions", 0, most_points),
        )

    @cached_in_memory
    def separation(self, group: str | None = None) -> Separation:
        """How well the counts pick out a group, by default the last.

        The group's own SD uses the label, so that rule never stands without another beside it.
        """
        names = self.groups().group.tolist()
        sought = str(group if group in names else names[-1])
        other_spread = Spread.EVERYONE if self.rule.spread is Spread.GROUP else Spread.GROUP
        studies = [self, replace(self, rule=replace(self.rule, spread=other_spread))]
        return Separation(sought, {study.rule.spread: roc(study.participants(), sought) for study in studies})

    def _scored(self, table: pd.DataFrame) -> pd.DataFrame:
        if not self.trials.has_scores:
            raise Unavailable(NoStudyAnswer.NO_SCORES)
        return table.dropna(subset="score")


def _with_margins(values: pd.Series) -> tuple[float, float]:
    margin = _MARGIN_SHARE * (values.max() - values.min()) or 1
    return values.min() - margin, values.max() + margin
