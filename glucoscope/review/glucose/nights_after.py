"""The nights after days with a tag, against the nights after the other days."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, MINUTE, Array
from glucoscope.core.period import DAY, Period
from glucoscope.core.readings import Readings
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.glucose.nights import lows_by_date
from glucoscope.review.glucose.tagged_days import tagged_days, tidy_tag
from glucoscope.review.proportions import Proportion, difference_interval, fisher_p
from glucoscope.review.scope import Scope

FEWEST_NIGHTS = 5
CLEAR_P = 0.05
LOGGING_MARGIN_DAYS = 14
CURVE_START_MIN = 18 * 60
CURVE_END_MIN = DAY_MIN + 8 * 60

_BIN_MIN = 30
_BINS = (CURVE_END_MIN - CURVE_START_MIN) // _BIN_MIN
CURVE_MINUTES = CURVE_START_MIN + _BIN_MIN * (np.arange(_BINS) + 0.5)  # after the day's own midnight


class NightsVerdict(StrEnum):
    MORE = "more"
    FEWER = "fewer"
    UNCLEAR = "unclear"
    TOO_FEW = "too_few"


@dataclass(frozen=True)
class NightGroup:
    days: Array  # the date before each night
    went_low: Array

    @property
    def nights(self) -> int:
        return len(self.days)

    @property
    def lows(self) -> int:
        return int(self.went_low.sum())

    @property
    def needed(self) -> int:
        return max(0, FEWEST_NIGHTS - self.nights)

    @property
    def proportion(self) -> Proportion:
        return Proportion(self.lows, self.nights)


@dataclass(frozen=True)
class NightsAfter:
    tag: str
    tagged: NightGroup
    others: NightGroup
    unlogged: int  # nights left out, as long before the tag's first day or after its last
    uncovered: int  # tagged days whose night has too few readings

    @property
    def has_enough(self) -> bool:
        return not (self.tagged.needed or self.others.needed)

    @property
    def nights(self) -> Period | None:
        """From the date of the first night that counts to that of the last."""
        days = np.r_[self.tagged.days, self.others.days]
        return Period(pd.Timestamp(days.min()) + DAY, pd.Timestamp(days.max()) + 2 * DAY) if len(days) else None

    @cached_property
    def p_value(self) -> float:
        return fisher_p(self.tagged.proportion, self.others.proportion) if self.has_enough else math.nan

    @property
    def difference(self) -> tuple[float, float, float]:
        """In the percentage of nights that went low, and the ends of its 95% interval."""
        if not self.has_enough:
            return math.nan, math.nan, math.nan
        tagged = self.tagged.proportion
        others = self.others.proportion
        low, high = difference_interval(tagged, others)
        return 100 * (tagged.share - others.share), 100 * low, 100 * high

    @property
    def verdict(self) -> NightsVerdict:
        if not self.has_enough:
            return NightsVerdict.TOO_FEW
        _, low, high = self.difference
        if self.p_value > CLEAR_P or low <= 0 <= high:
            return NightsVerdict.UNCLEAR
        return NightsVerdict.MORE if low > 0 else NightsVerdict.FEWER

    @property
    def is_clear(self) -> bool:
        return self.verdict in (NightsVerdict.MORE, NightsVerdict.FEWER)


class NightReview(Scope):
    """The nights that lie in the period. The day before the first of them lies outside it."""

    @classmethod
    def up_to(cls, scope: Scope) -> "NightReview":
        """From the record's start to the period's end, since a fortnight seldom has nights enough."""
        start = min(scope.person.original.span.start, scope.period.start)
        return cls(scope.person, Period(start, scope.period.end))

    @property
    @cached_in_memory
    def tagged_days(self) -> dict[str, pd.Series]:
        return tagged_days(self.person)

    @cached_in_memory
    def after(self, tag: str) -> NightsAfter:
        tag = tidy_tag(tag)
        nights = self._nights
        days = pd.DatetimeIndex(nights.index) - DAY
        since = self.tagged_days.get(tag, pd.Series([], pd.DatetimeIndex([]), "datetime64[s]"))
        # A low that began before the exercise of that same night did not follow it.
        came_later = since.reindex(days).to_numpy() > nights.first_low.to_numpy()
        is_tagged = days.isin(since.index) & ~came_later
        is_logged = _near_logging(days, since.index)

        def group(chosen: Array) -> NightGroup:
            return NightGroup(days.to_numpy("datetime64[D]")[chosen], nights.low.to_numpy()[chosen])

        in_period = self.period.holds((since.index + DAY).to_numpy())
        uncovered = int((in_period & ~since.index.isin(days)).sum())
        return NightsAfter(tag, group(is_tagged), group(is_logged & ~is_tagged), int((~is_logged).sum()), uncovered)

    @property
    def after_every_tag(self) -> list[NightsAfter]:
        """Those that can be judged come first, the least likely to be chance at their head."""
        results = [self.after(tag) for tag in self.tagged_days]
        return sorted(results, key=lambda result: result.p_value if result.has_enough else math.inf)

    def median_curve(self, group: NightGroup) -> Array:
        """At CURVE_MINUTES. Each night counts once, and where under half of them have readings it is NaN."""
        means = _means_by_night(self.record.sensor, group.days)
        seen = np.isfinite(means).sum(axis=0)
        is_known = seen >= max(1, group.nights / 2)
        curve = np.full(_BINS, np.nan)
        if is_known.any():
            curve[is_known] = np.nanmedian(means[:, is_known], axis=0)
        return curve

    def row(self, tag: str) -> dict[str, Any]:
        """The `nights-after` command's."""
        result = self.after(tag)
        difference, low, high = result.difference
        return {
            "person": self.person.name,
            "tag": result.tag,
            "nights_with": result.tagged.nights,
            "lows_with": result.tagged.lows,
            "nights_without": result.others.nights,
            "lows_without": result.others.lows,
            "difference": difference,
            "low95": low,
            "high95": high,
            "p": result.p_value,
            "verdict": result.verdict.value,
        }

    @property
    @cached_in_memory
    def _nights(self) -> pd.DataFrame:
        nights = lows_by_date(self.require_sensor().all_day, self.target)
        return nights[nights.counts]


def _near_logging(days: pd.DatetimeIndex, tagged: pd.DatetimeIndex) -> Array:
    """Long before a tag's first day, or after its last, a day without it may only be one that nobody logged."""
    if not len(tagged):
        return np.ones(len(days), bool)
    margin = LOGGING_MARGIN_DAYS * DAY
    return np.asarray((days >= tagged.min() - margin) & (days <= tagged.max() + margin))


def _means_by_night(trace: Readings, days: Array) -> Array:
    """Nights × half hours, from the evening to the morning."""
    shifted = trace.time - CURVE_START_MIN * MINUTE
    day = shifted.astype("datetime64[D]")
    half_hour = (shifted - day) // (_BIN_MIN * MINUTE)
    wanted = (half_hour < _BINS) & np.isin(day.view(np.int64), days.view(np.int64))
    cell = np.searchsorted(days, day[wanted]) * _BINS + half_hour[wanted]
    counts = np.bincount(cell, minlength=len(days) * _BINS)
    totals = np.bincount(cell, trace.mgdl[wanted], len(counts))
    return (totals / np.where(counts, counts, np.nan)).reshape(-1, _BINS)
