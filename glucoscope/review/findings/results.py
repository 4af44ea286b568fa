"""What the rules look for, and what they find."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.period import Period
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.nights_after import NightsAfter
from glucoscope.review.glucose.ranges import Goal, Shares
from glucoscope.review.meals.logbook import Slot


class Pattern(StrEnum):
    MISSED_GOALS = "missed-goals"
    RECURRING_LOWS = "recurring-lows"
    NIGHTS_AFTER = "nights-after"
    LOW_FINGERSTICKS = "low-fingersticks"
    REBOUNDS = "rebounds"
    RECURRING_HIGHS = "recurring-highs"
    HIGH_FINGERSTICKS = "high-fingersticks"
    DAWN = "dawn"
    CHANGE = "change"
    WEEKENDS = "weekends"
    BEST_DAY = "best-day"


class NoFinding(Enum):
    """Why a rule has no finding."""

    NOTHING_THERE = auto()
    COULD_NOT_TELL = auto()


@dataclass(frozen=True)
class Finding:
    rule: Pattern
    days: Array  # the dates in the period that show it


@dataclass(frozen=True)
class MissedGoals(Finding):
    missed: tuple[Goal, ...]  # from very low to very high
    goals: int
    shares: Shares


@dataclass(frozen=True)
class NightsAfterTag(Finding):
    """It rests on every night up to the period's end, so the period itself may hold none of its days."""

    result: NightsAfter


@dataclass(frozen=True)
class Recurring(Finding):
    """Lows or highs that keep to a time of day: a window of a sensor's hours, or a slot of a log."""

    side: Side
    when: int | Slot  # the window's first hour, or the slot
    days_hit: int
    days_seen: int
    share: float
    share_elsewhere: float
    since: pd.Timestamp | None = None  # where earlier weeks vouch for it, and the figures include them


@dataclass(frozen=True)
class Rebounds(Finding):
    rebounds: int
    lows: int
    usual_share: float


@dataclass(frozen=True)
class DawnRise(Finding):
    mornings: int
    typical_mgdl: float


@dataclass(frozen=True)
class WeekendShift(Finding):
    weekend_mgdl: float
    weekday_mgdl: float
    weekdays: int


@dataclass(frozen=True)
class RangeChange(Finding):
    better: bool
    compared_days: int
    before: Period


@dataclass(frozen=True)
class BestDay(Finding):
    shares: Shares
    full_days: int


Verdict = Finding | NoFinding


@dataclass(frozen=True)
class Findings:
    found: tuple[Finding, ...]
    nothing_there: tuple[Pattern, ...]
    untold: tuple[Pattern, ...]
    thin_hours: int  # of the day, with readings on too few days to look at
    thin_slots: tuple[Slot, ...]  # the same for fingersticks

    @property
    def patterns(self) -> tuple[Finding, ...]:
        """A missed goal is a finding, but no pattern."""
        return tuple(finding for finding in self.found if finding.rule is not Pattern.MISSED_GOALS)

    def by_rule(self, rule: str) -> Finding | None:
        return next((finding for finding in self.found if finding.rule == rule), None)
