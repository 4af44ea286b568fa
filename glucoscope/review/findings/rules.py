"""The rules, in the order in which their findings are shown: missed goals, and then lows."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.core.arrays import is_weekend, running_total
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.core.readings import FingerstickLog, Readings, SensorTrace
from glucoscope.review.changes.before_after import BeforeAfter, Measure
from glucoscope.review.day_part import DayPart
from glucoscope.review.findings.results import (
    BestDay,
    DawnRise,
    Finding,
    Findings,
    MissedGoals,
    NightsAfterTag,
    NoFinding,
    Pattern,
    RangeChange,
    Rebounds,
    Recurring,
    Verdict,
    WeekendShift,
)
from glucoscope.review.findings.windows import Window, count_thin_hours, thin_slots, worst_slot, worst_window
from glucoscope.review.glucose.comparison import CHANCE, day_difference
from glucoscope.review.glucose.daily import by_day, comparable_days, shares_by_row
from glucoscope.review.glucose.episodes import Side, episode_spans
from glucoscope.review.glucose.fingersticks import on_days_without_sensor
from glucoscope.review.glucose.nights_after import CLEAR_P, NightReview, NightsVerdict
from glucoscope.review.glucose.ranges import Band, Goal, Shares
from glucoscope.review.meals.logbook import Slot, slotted_tests
from glucoscope.review.scope import Scope

MOST_FINDINGS = 4
FEWEST_OCCASIONS = 3
LEAST_SHARE = {Side.LOW: 0.04, Side.HIGH: 0.25}
TIMES_ELSEWHERE = 1.25
LOOK_BACK_DAYS = 90
FEWEST_RECENT = 2
REBOUND_MIN = 180
DAWN_RISE_MGDL = 20
WEEKEND_MGDL = 15
CHANGE_POINTS = 5

BEFORE_DAWN = DayPart(150, 240)
AT_DAWN = DayPart(330, 420)

_EARLY_MORNING = DayPart(0, AT_DAWN.end_min)
_LEAST_REBOUND_SHARE = 1 / 3
_EXTRA_COST_OF_LOW = 2  # a minute low counts against a day three times as much as a minute high


class _Evidence(Scope):
    @cached_property
    def trace(self) -> SensorTrace:
        return self.record.sensor.within(self.period)

    @cached_property
    def log(self) -> FingerstickLog:
        return on_days_without_sensor(self.record, self.period)

    @cached_property
    def tests(self) -> pd.DataFrame:
        return slotted_tests(self.record, self.log, self.target)

    @cached_property
    def days(self) -> pd.DataFrame:
        return comparable_days(self.counted, self.target)

    @cached_property
    def thin_hours(self) -> int:
        return count_thin_hours(self.trace) if len(self.trace) else 0

    @cached_property
    def thin_slots(self) -> tuple[Slot, ...]:
        return thin_slots(self.tests) if len(self.log) else ()


def findings(person: Person, period: Period) -> Findings:
    """The best day is no pattern, so it only joins others and never stands alone."""
    evidence = _Evidence(person, period)
    verdicts = {Pattern.CHANGE: _change(evidence), Pattern.WEEKENDS: _weekends(evidence)}
    if len(evidence.trace):
        verdicts[Pattern.RECURRING_LOWS] = _recurring_on_sensor(evidence, Pattern.RECURRING_LOWS, Side.LOW)
        verdicts[Pattern.RECURRING_HIGHS] = _recurring_on_sensor(evidence, Pattern.RECURRING_HIGHS, Side.HIGH)
        verdicts[Pattern.REBOUNDS] = _rebounds(evidence)
        verdicts[Pattern.DAWN] = _dawn(evidence)
        if NightReview(person).tagged_days:
            verdicts[Pattern.NIGHTS_AFTER] = _nights_after(evidence)
    if len(evidence.log):
        verdicts[Pattern.LOW_FINGERSTICKS] = _recurring_in_log(evidence, Pattern.LOW_FINGERSTICKS, Side.LOW)
        verdicts[Pattern.HIGH_FINGERSTICKS] = _recurring_in_log(evidence, Pattern.HIGH_FINGERSTICKS, Side.HIGH)

    in_order = {rule: verdicts[rule] for rule in Pattern if rule in verdicts}
    found = [verdict for verdict in in_order.values() if isinstance(verdict, Finding)]
    if found and len(evidence.trace) and len(evidence.days) >= FEWEST_OCCASIONS:
        found.append(_best_day(evidence))
    if missed := _missed_goals(evidence):
        found.insert(0, missed)
    return Findings(
        found=tuple(found[:MOST_FINDINGS]),
        nothing_there=tuple(rule for rule, verdict in in_order.items() if verdict is NoFinding.NOTHING_THERE),
        untold=tuple(rule for rule, verdict in in_order.items() if verdict is NoFinding.COULD_NOT_TELL),
        thin_hours=evidence.thin_hours,
        thin_slots=evidence.thin_slots,
    )


def _missed_goals(evidence: _Evidence) -> MissedGoals | None:
    """The goals are for time, which fingersticks cannot measure."""

    def goals_of(shares: Shares) -> list[Goal]:
        return [goal for band in Band if (goal := shares.goal(band, evidence.target))]

    if not evidence.has_sensor:
        return None
    shares = evidence.metrics.shares(evidence.target)
    goals = goals_of(shares)
    missed = tuple(goal for goal in goals if not goal.met)
    if not missed:
        return None
    bands = {goal.band for goal in missed}
    days = by_day(evidence.counted, evidence.target)
    missed_one = [any(goal.band in bands and not goal.met for goal in goals_of(day)) for day in shares_by_row(days)]
    return MissedGoals(
        Pattern.MISSED_GOALS, days.index[missed_one].to_numpy("datetime64[D]"), missed, len(goals), shares
    )


def _nights_after(evidence: _Evidence) -> Verdict:
    """The clearest of the tags that are still in use. Its p-value allows for the number of tags tried."""
    try:
        results = NightReview.up_to(evidence).after_every_tag
    except Unavailable:  # an earlier stretch mixes two traces
        return NoFinding.COULD_NOT_TELL
    in_use_since = evidence.period.end - pd.Timedelta(days=max(LOOK_BACK_DAYS, evidence.period.days))
    tried = [result for result in results if result.has_enough and result.tagged.days.max() >= in_use_since]
    if not tried:
        return NoFinding.COULD_NOT_TELL
    clearest = tried[0]
    if not clearest.is_clear or clearest.p_value * len(tried) > CLEAR_P:
        return NoFinding.NOTHING_THERE
    tagged = clearest.tagged
    days = tagged.days[tagged.went_low == (clearest.verdict is NightsVerdict.MORE)]
    return NightsAfterTag(Pattern.NIGHTS_AFTER, days[evidence.period.holds(days)], clearest)


def _recurring_on_sensor(evidence: _Evidence, rule: Pattern, side: Side) -> Verdict:
    finding = _recurring(evidence, rule, side, lambda some: worst_window(some.trace, side, some.target))
    if finding:
        return finding
    return NoFinding.COULD_NOT_TELL if evidence.thin_hours else NoFinding.NOTHING_THERE


def _recurring_in_log(evidence: _Evidence, rule: Pattern, side: Side) -> Verdict:
    finding = _recurring(evidence, rule, side, lambda some: worst_slot(some.tests, side, some.target))
    if finding:
        return finding
    slots_to_compare = len(Slot) - len(evidence.thin_slots)
    return NoFinding.COULD_NOT_TELL if slots_to_compare < 2 else NoFinding.NOTHING_THERE


def _recurring(
    evidence: _Evidence, rule: Pattern, side: Side, search: Callable[[_Evidence], Window | None]
) -> Recurring | None:
    """A fortnight may hold too few lows to prove a pattern, so the weeks before may vouch for one that goes on."""
    window = search(evidence)
    if window is None:
        return None
    if _recurs(window, side):
        return _as_finding(rule, side, window)

    longer = Period(evidence.record.span.start, evidence.period.end).last_days(LOOK_BACK_DAYS)
    if side is Side.HIGH or longer.days <= evidence.period.days:
        return None
    window = search(_Evidence(evidence.person, longer))
    if window is None or not _recurs(window, side):
        return None
    recent = window.dates_hit[evidence.period.holds(window.dates_hit)]
    if len(recent) < FEWEST_RECENT:
        return None
    return replace(_as_finding(rule, side, window), days=recent, since=longer.start)


def _recurs(window: Window, side: Side) -> bool:
    matters = window.share >= max(LEAST_SHARE[side], TIMES_ELSEWHERE * window.share_elsewhere)
    return matters and len(window.dates_hit) >= FEWEST_OCCASIONS and window.p_value <= CHANCE


def _as_finding(rule: Pattern, side: Side, window: Window) -> Recurring:
    return Recurring(
        rule=rule,
        days=window.dates_hit,
        side=side,
        when=window.when,
        days_hit=len(window.dates_hit),
        days_seen=window.days_seen,
        share=window.share,
        share_elsewhere=window.share_elsewhere,
    )


def _rebounds(evidence: _Evidence) -> Verdict:
    """More highs soon after lows than after other moments in the lower half of the range."""
    from scipy.special import bdtrc

    trace = evidence.trace
    target = evidence.target
    _, low_ends = episode_spans(trace, Side.LOW.out_of_range(trace.mgdl, target))
    is_ordinary = (trace.mgdl >= target.low) & (trace.mgdl <= (target.low + target.high) / 2)
    if len(low_ends) < FEWEST_OCCASIONS or not is_ordinary.any():
        return NoFinding.COULD_NOT_TELL

    highs_so_far = running_total(Side.HIGH.out_of_range(trace.mgdl, target))
    horizon = np.searchsorted(trace.elapsed_min, trace.elapsed_min + REBOUND_MIN, "right")
    high_follows = highs_so_far[horizon] > highs_so_far[1:]
    rebounds = low_ends[high_follows[low_ends]]
    if len(rebounds) < max(FEWEST_OCCASIONS, _LEAST_REBOUND_SHARE * len(low_ends)):
        return NoFinding.NOTHING_THERE
    usual_share = float(high_follows[is_ordinary].mean())
    if bdtrc(len(rebounds) - 1, len(low_ends), usual_share) > CHANCE:
        return NoFinding.NOTHING_THERE
    return Rebounds(Pattern.REBOUNDS, np.unique(trace.day[rebounds]), len(rebounds), len(low_ends), usual_share)


def _dawn(evidence: _Evidence) -> Verdict:
    """On mornings with no low and no recorded food."""
    early = _EARLY_MORNING.select(evidence.trace)
    rise = _mean_by_date(AT_DAWN.select(early)) - _mean_by_date(BEFORE_DAWN.select(early))
    eaten = evidence.record.events(Kind.CARBS, Kind.MEAL, period=evidence.period).time.to_numpy()
    with_food = eaten[_EARLY_MORNING.holds(eaten)].astype("datetime64[D]")
    with_low = early.day[Side.LOW.out_of_range(early.mgdl, evidence.target)]
    rise = rise[~rise.index.isin(np.r_[with_food, with_low])].dropna()

    against_no_rise = day_difference(rise, pd.Series(0.0, rise.index))
    if against_no_rise is None:
        return NoFinding.COULD_NOT_TELL
    if not against_no_rise.beyond_chance or rise.median() < DAWN_RISE_MGDL:
        return NoFinding.NOTHING_THERE
    risen = rise.index[rise >= DAWN_RISE_MGDL].to_numpy("datetime64[D]")
    return DawnRise(Pattern.DAWN, risen, len(rise), float(rise.median()))


def _mean_by_date(readings: Readings) -> pd.Series:
    return pd.Series(readings.mgdl).groupby(readings.day).mean()


def _weekends(evidence: _Evidence) -> Verdict:
    means = evidence.days["mean"].dropna()
    on_weekend = is_weekend(means.index.to_numpy())
    weekends = means[on_weekend]
    weekdays = means[~on_weekend]
    difference = day_difference(weekends, weekdays)
    if difference is None:
        return NoFinding.COULD_NOT_TELL
    if not difference.beyond_chance or abs(difference.size) < WEEKEND_MGDL:
        return NoFinding.NOTHING_THERE
    dates = weekends.index.to_numpy("datetime64[D]")
    return WeekendShift(Pattern.WEEKENDS, dates, float(weekends.mean()), float(weekdays.mean()), len(weekdays))


def _change(evidence: _Evidence) -> Verdict:
    """Shares of time and shares of fingersticks are never compared."""
    earlier = _Evidence(evidence.person, evidence.period.previous())
    try:
        effect = BeforeAfter(earlier, evidence).effect(Measure.IN_RANGE)
    except Unavailable:
        return NoFinding.COULD_NOT_TELL
    if math.isnan(effect.p_value):
        return NoFinding.COULD_NOT_TELL
    if effect.p_value > CHANCE or abs(effect.difference) < CHANGE_POINTS:
        return NoFinding.NOTHING_THERE
    now = evidence.days.in_range
    before = earlier.days.in_range
    better = effect.difference > 0
    beyond_typical = now > before.median() if better else now < before.median()
    dates = now.index[beyond_typical].to_numpy("datetime64[D]")
    return RangeChange(Pattern.CHANGE, dates, better, len(now), earlier.period)


def _best_day(evidence: _Evidence) -> BestDay:
    days = evidence.days
    never_very_low = days[days.band_very_low == 0]
    candidates = never_very_low if len(never_very_low) else days
    best = days.loc[[(candidates.in_range - _EXTRA_COST_OF_LOW * candidates.low).idxmax()]]
    (shares,) = shares_by_row(best)
    dates = best.index.to_numpy("datetime64[D]")
    return BestDay(Pattern.BEST_DAY, dates, shares, len(days))
