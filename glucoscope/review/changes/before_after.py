"""Two periods set against each other. Every page, command and report that compares periods takes it from here."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import MINUTE
from glucoscope.core.cache import Cache
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import ENOUGH_WEAR
from glucoscope.core.period import DAY, Period
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.changes.effects import NO_DAYS, Daily, Effect, effect, rate_effect, share_effect
from glucoscope.review.glucose.daily import by_day
from glucoscope.review.glucose.episodes import EPISODE_MIN, Side
from glucoscope.review.glucose.profile import Days, Profile, profile
from glucoscope.review.insulin.doses import Intake
from glucoscope.review.insulin.review import InsulinReview
from glucoscope.review.meals.review import MealReview
from glucoscope.review.reasons import Reason
from glucoscope.review.scope import Scope

_DAYS_A_WEEK = 7


class Measure(StrEnum):
    """The names are the summary's, which hold for the standard target."""

    MEAN = "mean"
    IN_RANGE = "in_70_180"
    LOW = "below_70"
    LOWS_A_WEEK = "low_episodes_per_week"
    MEAL_RISE = "meal_rise"
    WEAR = "wear"
    CARBS = "carbs_per_day"


OUTCOMES = (Measure.MEAN, Measure.IN_RANGE, Measure.LOW, Measure.LOWS_A_WEEK, Measure.MEAL_RISE)
CIRCUMSTANCES = (Measure.WEAR, Measure.CARBS)  # which could explain a difference in the others


@dataclass(frozen=True)
class BeforeAfter:
    """One person in the same hours of two periods, of which one may have no readings."""

    before: Scope
    after: Scope

    def __post_init__(self) -> None:
        """Time is never set against tests."""
        kinds = {type(side.metrics) for side in self.sides if len(side.counted)}
        if not kinds:
            raise Unavailable(Reason.NO_READINGS, period=self.span)
        if len(kinds) > 1:
            raise Unavailable(Reason.UNLIKE_READINGS, period=self.before.period)

    @property
    def cache(self) -> Cache:
        return self.after.cache

    @property
    def sides(self) -> tuple[Scope, Scope]:
        return self.before, self.after

    @property
    def span(self) -> Period:
        return Period(min(side.period.start for side in self.sides), max(side.period.end for side in self.sides))

    @property
    def has_sensor(self) -> bool:
        return self.before.has_sensor or self.after.has_sensor

    @property
    def overlaps(self) -> bool:
        return self.before.period.start < self.after.period.end and self.before.period.end > self.after.period.start

    def effects(self, measures: tuple[Measure, ...] = tuple(Measure)) -> dict[Measure, Effect]:
        """Of those that the data hold on either side."""
        found = {measure: self.effect(measure) for measure in measures}
        return {measure: one for measure, one in found.items() if not np.isnan([one.before, one.after]).all()}

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "metric": measure.value,
                "before": one.before,
                "after": one.after,
                "difference": one.difference,
                "low95": one.low95,
                "high95": one.high95,
                "verdict": one.verdict.value,
            }
            for measure, one in self.effects().items()
        ]

    @cached_in_memory
    def effect(self, measure: Measure) -> Effect:
        """Periods that share days get no interval."""
        before, after = (self._daily(side, measure) for side in self.sides)
        if self.overlaps:
            return Effect(before.mean, after.mean, before.full_days, after.full_days)
        if measure is Measure.LOWS_A_WEEK:
            return rate_effect(before, after)
        if measure in (Measure.IN_RANGE, Measure.LOW, Measure.WEAR):
            usual = 0 if measure is Measure.LOW else 100
            return share_effect(before, after, usual, self._smallest_share(before, after))
        return effect(before, after)

    @cached_in_memory
    def typical_days(self, days: Days = Days.ALL) -> tuple[Profile, Profile]:
        """Whole days, so that the hours concerned are seen among the others."""
        before, after = (profile(side.require_sensor().all_day, days) for side in self.sides)
        return before, after

    def _smallest_share(self, before: Daily, after: Daily) -> float:
        """Of a day, in percent: that of the shortest episode, or of one fingerstick."""
        if self.has_sensor:
            return 100 * min(1, EPISODE_MIN / self.after.part.length_min)
        tests_a_day = np.r_[before.weights, after.weights]
        return 100 / float(tests_a_day.mean()) if len(tests_a_day) else 100

    def _daily(self, side: Scope, measure: Measure) -> Daily:
        if measure is Measure.CARBS:
            return _carbs(side)
        if measure is Measure.WEAR:
            return _wear(side) if self.has_sensor else NO_DAYS
        if measure is Measure.LOWS_A_WEEK:
            return _lows_a_week(side) if side.has_sensor else NO_DAYS
        if measure is Measure.MEAL_RISE:
            return _meal_rise(side, self.span) if side.has_sensor else NO_DAYS
        # A meter's Lo and Hi count in the shares, and in no mean.
        days = _by_day(side, with_values_only=measure is Measure.MEAN)
        column = {Measure.MEAN: "mean", Measure.IN_RANGE: "in_range", Measure.LOW: "low"}[measure]
        return Daily.of(days[column], days.weight, _full_day_min(side) if side.has_sensor else 0)


def _full_day_min(side: Scope) -> float:
    return ENOUGH_WEAR / 100 * side.part.length_min


def _day_starts(side: Scope) -> np.timedelta64:
    """Hours that run past midnight are one day, that of their evening."""
    return (side.part.start_min if len(side.part.spans) > 1 else 0) * MINUTE


def _by_day(side: Scope, with_values_only: bool = False) -> pd.DataFrame:
    readings = side.readings if with_values_only else side.counted
    return by_day(replace(readings, time=readings.time - _day_starts(side)), side.target)


def _dates_of(side: Scope, times: pd.Series) -> pd.Series:
    return (times - _day_starts(side)).dt.floor("D")


def _lows_a_week(side: Scope) -> Daily:
    """A week of readings, so that less wear does not pass for fewer lows."""
    minutes_a_week = _DAYS_A_WEEK * side.part.length_min
    weeks = _by_day(side).weight / minutes_a_week
    starts = side.require_sensor().episodes(Side.LOW, side.target).start
    lows = _dates_of(side, starts).value_counts().reindex(weeks.index, fill_value=0)
    return Daily.of(lows / weeks, weeks, _full_day_min(side) / minutes_a_week)


def _meal_rise(side: Scope, span: Period) -> Daily:
    """Of the usable meals. Doses stand in for meals only if they do so on both sides."""
    try:
        meals = MealReview(side.person, side.period, side.part).all
    except Unavailable:
        return NO_DAYS
    if meals.from_doses and len(side.record.events(Kind.CARBS, Kind.MEAL, period=span)):
        return NO_DAYS
    usable = meals.table[meals.usable]
    rises = usable.rise.groupby(_dates_of(side, usable.time))
    return Daily.of(rises.mean(), rises.count())


def _wear(side: Scope) -> Daily:
    """Days beyond the record's ends are not days without wear."""
    period = side.period.shared_with(side.person.original.span)
    if period is None:
        return NO_DAYS
    dates = pd.date_range(period.start.floor("D"), period.end.ceil("D"), unit="s")[:-1]
    possible_min = pd.Series(float(side.part.length_min), dates)
    for date in (dates[0], dates[-1]):
        possible_min[date] = side.part.minutes_in(Period(max(date, period.start), min(date + DAY, period.end)))
    worn_min = by_day(side.counted).weight.reindex(dates, fill_value=0)
    return Daily.of((100 * worn_min / possible_min).clip(upper=100), possible_min)


def _carbs(side: Scope) -> Daily:
    """A day with no entry at any hour is not recorded, rather than zero."""

    def grams(scope: Scope) -> pd.Series:
        return InsulinReview(scope.person, scope.period, scope.part).daily.by_date[Intake.CARBS]

    if side.record.events(Kind.CARBS, period=side.period).empty:
        return NO_DAYS
    return Daily.of(grams(side)[grams(Scope(side.person, side.period)) > 0])
