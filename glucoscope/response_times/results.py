"""What a study answers with."""

from dataclasses import dataclass
from enum import Enum, auto

import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.response_times.densities import Curve
from glucoscope.response_times.distraction import Spread
from glucoscope.response_times.separation import Line, Roc

_CLEAR_R = 0.2
_CHANCE_AUC = 0.5


class Direction(Enum):
    HIGHER = auto()
    LOWER = auto()
    UNCLEAR = auto()


@dataclass(frozen=True)
class Counts:
    participants: int
    groups: int
    tests: int
    trials: int
    slow: int
    fast: int
    lowest_rate: float  # of any participant, in percent of their trials
    highest_rate: float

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
class Scores:
    tests: int
    best_group: str
    best_mean: float
    densities: dict[str, Curve]


@dataclass(frozen=True)
class ScoresAgainstPoints:
    people: pd.DataFrame  # those with a score
    lines: dict[str, Line]  # of the groups that can have one
    score_densities: dict[str, Curve]
    point_densities: dict[str, Curve]

    @property
    def direction(self) -> Direction:
        """How people with more distraction points score, if every group agrees."""
        correlations = [line.r for line in self.lines.values()]
        if correlations and max(correlations) < -_CLEAR_R:
            return Direction.LOWER
        if correlations and min(correlations) > _CLEAR_R:
            return Direction.HIGHER
        return Direction.UNCLEAR


@dataclass(frozen=True)
class Separation:
    group: str
    curves: dict[Spread, Roc]

    @property
    def fair_spread(self) -> Spread:
        """The one that does not use the label."""
        return next(spread for spread in self.curves if spread is not Spread.GROUP)

    @property
    def direction(self) -> Direction:
        """Of the group's distraction points against the others', by the fair rule."""
        low, high = self.curves[self.fair_spread].interval
        if low > _CHANCE_AUC:
            return Direction.HIGHER
        if high < _CHANCE_AUC:
            return Direction.LOWER
        return Direction.UNCLEAR
