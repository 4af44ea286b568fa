"""What distraction counts say about scores and groups. Intervals resample whole people, whose tests are alike."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.response_times.densities import Curve
from glucoscope.response_times.distraction import Spread
from glucoscope.response_times.reasons import NoStudyAnswer
from glucoscope.review.bootstrap import bootstrap_interval

_FEWEST_ON_A_SIDE = 2
_FEWEST_SCORES = 3
_LINE_POINTS = 25
_CLEAR_R = 0.2
_CHANCE_AUC = 0.5


class Direction(Enum):
    HIGHER = auto()
    LOWER = auto()
    UNCLEAR = auto()


@dataclass(frozen=True)
class Roc:
    false_rate: Array
    true_rate: Array
    auc: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Line:
    r: float
    score: Array
    distractions: Array
    low: Array
    high: Array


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


def roc(people: pd.DataFrame, group: str) -> Roc:
    """How well more distractions a test pick out one group from the rest. Ties count half."""
    is_member = (people.group == group).to_numpy()
    if min(is_member.sum(), (~is_member).sum()) < _FEWEST_ON_A_SIDE:
        raise Unavailable(NoStudyAnswer.FEW_PEOPLE, needed=_FEWEST_ON_A_SIDE)
    at_level = people.distractions.to_numpy()[:, None] == np.unique(people.distractions)[::-1]

    def shares(times_drawn: Array) -> list[Array]:
        """Of the members and of the others, at each level."""
        return [times_drawn[..., side] @ at_level[side] / side.sum() for side in (is_member, ~is_member)]

    member_shares, other_shares = shares(np.ones(len(people)))
    low, high = bootstrap_interval(lambda drawn: _area(*shares(drawn)), is_member)
    return Roc(
        false_rate=np.insert(other_shares.cumsum(), 0, 0),
        true_rate=np.insert(member_shares.cumsum(), 0, 0),
        auc=float(_area(member_shares, other_shares)),
        interval=(float(low), float(high)),
    )


def score_line(people: pd.DataFrame) -> Line | None:
    """The least-squares line of each person's mean distractions on their mean score, with its 95% interval."""
    scored = people.dropna(subset="score")
    if scored.score.nunique() < _FEWEST_SCORES or scored.distractions.nunique() == 1:
        return None
    score = scored.score.to_numpy(float)
    distractions = scored.distractions.to_numpy(float)
    grid = np.linspace(score.min(), score.max(), _LINE_POINTS)

    def lines(times_drawn: Array) -> Array:
        return _weighted_lines(score, distractions, times_drawn / len(scored), grid)

    (fitted,) = lines(np.ones((1, len(scored))))
    low, high = bootstrap_interval(lines, np.zeros(len(scored)))
    return Line(float(np.corrcoef(score, distractions)[0, 1]), grid, fitted, low, high)


def _area(member_shares: Array, other_shares: Array) -> Array:
    """From the shares of people at each level, the highest first."""
    members_above = member_shares.cumsum(axis=-1) - member_shares / 2
    return (other_shares * members_above).sum(axis=-1)


def _weighted_lines(x: Array, y: Array, weights: Array, grid: Array) -> Array:
    """A line on the grid for each row of weights; NaN where the weighted people all have one x."""
    mean_x = weights @ x
    mean_y = weights @ y
    variance = weights @ x**2 - mean_x**2
    covariance = weights @ (x * y) - mean_x * mean_y
    slope = covariance / np.where(variance > 1e-9, variance, np.nan)
    return mean_y[:, None] + slope[:, None] * (grid - mean_x[:, None])
