"""Patterns in plain words. Each rule needs both a size that matters and evidence beyond chance; none advises."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.analysis.comparison import Difference, day_difference
from glucoscope.analysis.daily import by_day, full_days
from glucoscope.analysis.episodes import episode_spans
from glucoscope.analysis.recurring import WINDOW_H, Window, worst_window
from glucoscope.model.arrays import Array, is_weekend, minute_of_day, running_total
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.limits import STANDARD, Target
from glucoscope.model.period import Period, day_label
from glucoscope.model.readings import Readings
from glucoscope.model.record import Record
from glucoscope.model.units import Unit
from glucoscope.text.words import clock

MOST_FINDINGS = 4
CHANCE = 0.01

_FEWEST_DAYS = 3
_LOW_SHARE, _HIGH_SHARE = 0.04, 0.25
_LOOK_BACK_DAYS = 90
_REBOUND_MIN = 180
_DAWN_RISE_MGDL, _WEEKEND_MGDL, _CHANGE_POINTS = 20, 15, 5


@dataclass(frozen=True)
class Finding:
    rule: str
    tone: str  # low, high or neutral
    title: str
    evidence: str
    days: Array


@dataclass(frozen=True)
class _Data:
    record: Record
    period: Period
    target: Target
    unit: Unit

    @cached_property
    def readings(self) -> Readings:
        return self.record.glucose.within(self.period)

    @cached_property
    def days(self) -> pd.DataFrame:
        return _comparable_days(self.record, self.period, self.target)


def findings(record: Record, period: Period, target: Target, unit: Unit) -> list[Finding]:
    """Lows first. The best day is no pattern, so it only joins others and never stands alone."""
    data = _Data(record, period, target, unit)
    if len(data.days) < _FEWEST_DAYS:
        return []
    sensor_rules = () if record.is_log else (_recurring_lows, _rebounds, _recurring_highs, _dawn)
    found = [finding for rule in (*sensor_rules, _change, _weekends) if (finding := rule(data))]
    if found and not record.is_log:
        found.append(_best_day(data))
    return found[:MOST_FINDINGS]


def require_days(record: Record, period: Period) -> None:
    """Finding nothing means something only where there were days enough to look."""
    if len(_comparable_days(record, period, STANDARD)) < _FEWEST_DAYS:
        raise TooLittleDataError(f"Patterns need at least {_FEWEST_DAYS} full days.")


def change_in_range(record: Record, period: Period, target: Target) -> Difference | None:
    now, before = (_comparable_days(record, each, target).in_range for each in (period, period.previous()))
    return day_difference(now, before)


def _comparable_days(record: Record, period: Period, target: Target) -> pd.DataFrame:
    return (by_day if record.is_log else full_days)(record.glucose.within(period), target)


def _recurring_lows(data: _Data) -> Finding | None:
    """A fortnight may hold too few lows to prove a pattern, so the weeks before may vouch for one that goes on."""
    own = worst_window(data.readings, data.readings.mgdl < data.target.low)
    if own and _recurs(own, _LOW_SHARE):
        return _recurring("low", own)
    longer = Period(data.record.span.start, data.period.end).last_days(_LOOK_BACK_DAYS)
    if own is None or longer.days <= data.period.days:
        return None
    readings = data.record.sensor.within(longer)
    window = worst_window(readings, readings.mgdl < data.target.low)
    if window is None or not _recurs(window, _LOW_SHARE):
        return None
    recent = window.days_hit[data.period.holds(window.days_hit)]
    found = _recurring("low", window, f" since {day_label(longer.start)}, {len(recent)} of them in this period")
    return replace(found, days=recent) if len(recent) >= 2 else None


def _recurring_highs(data: _Data) -> Finding | None:
    window = worst_window(data.readings, data.readings.mgdl > data.target.high)
    return _recurring("high", window) if window and _recurs(window, _HIGH_SHARE) else None


def _recurs(window: Window, least_share: float) -> bool:
    matters = window.share >= max(least_share, 1.25 * window.elsewhere) and len(window.days_hit) >= _FEWEST_DAYS
    return matters and window.p_value <= CHANCE


def _recurring(side: str, window: Window, since: str = "") -> Finding:
    when = f"between {clock(60 * window.start_h)} and {clock(60 * (window.start_h + WINDOW_H))}"
    occasions = "nights" if window.start_h <= 4 or window.start_h >= 22 else "days"
    evidence = (
        f"On {len(window.days_hit)} of {window.days_seen} {occasions}{since}. "
        f"{window.share:.0%} of that time is {side}, "
        f"against {window.elsewhere:.0%} of the rest of the day."
    )
    return Finding(f"recurring-{side}s", side, f"{side.capitalize()}s keep coming {when}", evidence, window.days_hit)


def _rebounds(data: _Data) -> Finding | None:
    """More highs soon after lows than after other moments in the lower half of the range."""
    from scipy.special import bdtrc

    readings, target = data.readings, data.target
    _, ends = episode_spans(readings, readings.mgdl < target.low)
    highs = running_total(readings.mgdl > target.high)
    high_soon = highs[np.searchsorted(readings.elapsed_min, readings.elapsed_min + _REBOUND_MIN, "right")] > highs[1:]
    ordinary = (readings.mgdl >= target.low) & (readings.mgdl <= (target.low + target.high) / 2)
    rebounds = ends[high_soon[ends]]
    if len(rebounds) < max(_FEWEST_DAYS, len(ends) / 3) or not ordinary.any():
        return None
    usual = high_soon[ordinary].mean()
    if bdtrc(len(rebounds) - 1, len(ends), usual) > CHANCE:
        return None
    evidence = (
        f"{len(rebounds)} of {len(ends)} lows were followed by a reading over {data.unit.format(target.high)} within "
        f"3 hours, against {usual:.0%} of other times in the lower half of the range."
    )
    return Finding("rebounds", "low", "Lows are often followed by a high", evidence, np.unique(readings.day[rebounds]))


def _dawn(data: _Data) -> Finding | None:
    """From 02:30–04:00 to 05:30–07:00, on mornings with no low and no recorded food."""
    readings = data.readings.take(minute_of_day(data.readings.time) < 420)
    minute, values = minute_of_day(readings.time), pd.Series(readings.mgdl, readings.day)
    rise = (
        values[minute >= 330].groupby(level=0).mean() - values[(minute >= 150) & (minute < 240)].groupby(level=0).mean()
    )
    food = data.record.events("carbs", "meal", period=data.period).time
    disturbed = np.r_[readings.day[readings.mgdl < data.target.low], food[food.dt.hour < 7].to_numpy("datetime64[D]")]
    rise = rise[~rise.index.isin(disturbed)].dropna()
    difference = day_difference(rise, 0 * rise)
    if difference is None or difference.p_value > CHANCE or rise.median() < _DAWN_RISE_MGDL:
        return None
    risen = rise.index[rise >= _DAWN_RISE_MGDL].to_numpy("datetime64[D]")
    evidence = (
        f"By {data.unit.format(_DAWN_RISE_MGDL)} or more on {len(risen)} of {len(rise)} mornings with no low and no "
        f"recorded food; typically by {data.unit.format(rise.median())} between about 03:00 and 06:00."
    )
    return Finding("dawn", "high", "Glucose rises towards dawn", evidence, risen)


def _weekends(data: _Data) -> Finding | None:
    weekend, means = is_weekend(data.days.index.to_numpy()), data.days["mean"]
    difference = day_difference(means[weekend], means[~weekend])
    if difference is None or difference.p_value > CHANCE or abs(difference.size) < _WEEKEND_MGDL:
        return None
    evidence = (
        f"The mean is {data.unit.format(means[weekend].mean())} on {weekend.sum()} weekend days and "
        f"{data.unit.format(means[~weekend].mean())} on {(~weekend).sum()} weekdays."
    )
    title = f"Weekends run {'higher' if difference.size > 0 else 'lower'} than weekdays"
    return Finding("weekends", "neutral", title, evidence, data.days.index[weekend].to_numpy("datetime64[D]"))


def _change(data: _Data) -> Finding | None:
    before = _comparable_days(data.record, data.period.previous(), data.target).in_range
    difference = day_difference(data.days.in_range, before)
    if difference is None or difference.p_value > CHANCE or abs(difference.size) < _CHANGE_POINTS:
        return None
    better = difference.size > 0
    beyond = (data.days.in_range > before.median()) if better else (data.days.in_range < before.median())
    evidence = (
        f"{beyond.sum()} of {len(beyond)} days were {'above' if better else 'below'} the typical day of "
        f"{data.period.previous()}."
    )
    title = (
        f"{'More' if better else 'Fewer'} readings in range"
        if data.record.is_log
        else f"{'More' if better else 'Less'} time in range"
    )
    return Finding(
        "change",
        "neutral",
        f"{title} than in the period before",
        evidence,
        data.days.index[beyond].to_numpy("datetime64[D]"),
    )


def _best_day(data: _Data) -> Finding:
    """A minute low counts against a day three times as much as a minute high."""
    best = (data.days.in_range - 2 * data.days.low).idxmax()
    day = data.days.loc[best]
    evidence = f"{day.in_range:.0f}% in range and {day.low:.0f}% low, out of {len(data.days)} full days."
    return Finding(
        "best-day", "neutral", f"The best day was {day_label(best)}", evidence, np.array([best], "datetime64[D]")
    )
