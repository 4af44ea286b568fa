"""Whom to call first: everyone in the first group that fits them, as of one date."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.cohort.daily_totals import DailyTotals, Totals
from glucoscope.cohort.labels import natural_order
from glucoscope.cohort.members import Member
from glucoscope.cohort.reasons import NoData
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.limits import ENOUGH_WEAR, NO_GOALS, STANDARD, Target
from glucoscope.core.patient import Patient
from glucoscope.core.period import DAY, Period
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE, Band, Shares

USUAL_DAYS = 14
FALL_POINTS = 15  # of time in range, against the same number of days before


class Group(StrEnum):
    """The most urgent first."""

    VERY_LOW = "very_low"
    LOW = "low"
    VERY_HIGH = "very_high"
    HIGH = "high"
    FALLING = "falling"
    LITTLE_WEAR = "little_wear"
    NO_DATA = "no_data"
    NO_GOALS = "no_goals"
    MEETING_GOALS = "meeting_goals"


_URGENCY = {group: rank for rank, group in enumerate(Group)}
_BANDS_OF_GROUP = {
    Group.VERY_LOW: (Band.VERY_LOW,),
    Group.LOW: BELOW_RANGE,
    Group.VERY_HIGH: (Band.VERY_HIGH,),
    Group.HIGH: ABOVE_RANGE,
}
_SHARE_COLUMNS = {
    "below_54": (Band.VERY_LOW,),
    "below_range": BELOW_RANGE,
    "in_range": (Band.IN_RANGE,),
    "above_range": ABOVE_RANGE,
    "above_250": (Band.VERY_HIGH,),
}


@dataclass(frozen=True)
class Priority:
    group: Group
    figure: float = 0.0  # that put them there, in percent or points
    limit: float = 0.0


@dataclass(frozen=True)
class TriageResult:
    """One person's line in the list."""

    id: str
    name: str
    target: Target
    priority: Priority
    totals: Totals
    change: float | None  # in points of time in range; None unless both periods have enough wear
    last_data: pd.Timestamp | None
    excluded_readings: int  # in the whole record
    period: Period  # that the figures are about
    age_days: int | None  # from the end of that period to the list's date, where each has their own latest days
    problem: GlucoscopeError | None = None  # why their files could not be read
    patient: Patient = field(default_factory=Patient)

    @property
    def has_files(self) -> bool:
        return not (isinstance(self.problem, Unavailable) and self.problem.reason is NoData.NO_FILES)

    @property
    def order(self) -> tuple[int, float]:
        """Within a group, the furthest past its limit comes first; without data, the latest to have had any."""
        group = self.priority.group
        if group is Group.NO_DATA:
            return _URGENCY[group], -self.last_data.toordinal() if self.last_data else 0
        if group in _BANDS_OF_GROUP:
            return _URGENCY[group], -self.priority.figure
        return _URGENCY[group], self.priority.figure


def _share_of(result: TriageResult, *bands: Band) -> float | None:
    return result.totals.shares.exact(*bands) if result.totals.shares else None


# What the list can be sorted by: each person's value, and whether the largest comes first.
SORT_KEYS: dict[str, tuple[Callable[[TriageResult], Any], bool]] = {
    "urgency": (lambda result: result.order, False),
    "name": (lambda result: natural_order(result.patient.name), False),
    "in-range": (lambda result: _share_of(result, Band.IN_RANGE), False),
    "low": (lambda result: _share_of(result, *BELOW_RANGE), True),
    "change": (lambda result: result.change, False),
    "wear": (lambda result: result.totals.wear, False),
    "last-data": (lambda result: result.last_data, True),
}


@dataclass(frozen=True)
class Subgroup:
    value: str
    people: int
    past_a_limit: int
    with_data: int
    # The medians of those with data.
    in_range: float | None
    below_range: float | None


@dataclass(frozen=True)
class Triage:
    as_of: pd.Timestamp
    days: int
    results: list[TriageResult]  # the most urgent first, unless it was sorted
    is_latest: bool = False  # each has their own latest days

    @property
    def period(self) -> Period:
        """Everyone's, unless each has their own."""
        return _days_to(self.as_of, self.days)

    @property
    def counts(self) -> Counter[Group]:
        return Counter(result.priority.group for result in self.results)

    def only(self, ids: Container[str]) -> "Triage":
        return replace(self, results=[result for result in self.results if result.id in ids])

    def sorted_by(self, key: str, is_reversed: bool = False) -> "Triage":
        """By one of SORT_KEYS. Equals keep their order, and those with no value are always last."""
        value_of, is_falling = SORT_KEYS[key]
        values = {result.id: value_of(result) for result in self.results}
        known = [result for result in self.results if values[result.id] is not None]
        unknown = [result for result in self.results if values[result.id] is None]
        known.sort(key=lambda result: values[result.id], reverse=is_falling != is_reversed)
        return replace(self, results=known + unknown)

    def by(self, value_of: Mapping[str, str]) -> list[Subgroup]:
        """Split by each person's value of an attribute, given by their id. Those with none are together, last."""
        members: dict[str, list[TriageResult]] = defaultdict(list)
        for result in self.results:
            members[value_of.get(result.id, "")].append(result)
        values = sorted(members, key=natural_order)
        return [_subgroup(value, members[value]) for value in values]

    def table(self, attributes: Mapping[str, Mapping[str, str]] | None = None) -> pd.DataFrame:
        """As the `triage` command gives it, with any attributes, by id, in further columns.

        Shares are percent of time, against each person's own target.
        """
        columns = [
            *("person", "group", "as_of", "days", "target", *_SHARE_COLUMNS),
            *("change", "wear", "last_data", "fingersticks", "low_fingersticks", "two_traces", "excluded_readings"),
        ]
        if self.is_latest:
            columns.append("data_age_days")
        if any(result.patient != Patient(result.name) for result in self.results):
            columns += Patient().as_text()
        table = pd.DataFrame([self._row(result) for result in self.results], columns=columns)
        table = table.astype(dict.fromkeys([*_SHARE_COLUMNS, "change"], float))
        if self.is_latest:
            table = table.astype({"data_age_days": "Int64"})
        described = pd.DataFrame([(attributes or {}).get(result.id, {}) for result in self.results])
        return table.join(described.rename(columns={name: f"{name}_in_roster" for name in [*columns, "why"]}))

    def _row(self, result: TriageResult) -> dict[str, object]:
        totals = result.totals
        row = {
            "person": result.name,
            "group": result.priority.group.value,
            "as_of": (result.period.end - DAY).date(),
            "days": self.days,
            "target": result.target.label,
            "change": result.change,
            "wear": totals.wear,
            "last_data": result.last_data.date() if result.last_data else None,
            "fingersticks": totals.fingersticks,
            "low_fingersticks": totals.low_fingersticks,
            "two_traces": totals.has_two_traces,
            "excluded_readings": result.excluded_readings,
            "data_age_days": result.age_days,
            **result.patient.as_text(),
        }
        if totals.shares:
            row |= {name: totals.shares.exact(*bands) for name, bands in _SHARE_COLUMNS.items()}
        return row


def triage(
    people: Iterable[tuple[Member, DailyTotals | GlucoscopeError]],
    as_of: pd.Timestamp | None = None,
    days: int = USUAL_DAYS,
    latest: bool = False,
    patients: Mapping[str, Patient] | None = None,
) -> Triage:
    """With no date, it is as of the latest on which anyone has a reading.

    With `latest`, each is judged on their own last days of data up to that date, which is by default today.
    """
    everyone = list(people)
    if as_of is None and not latest:
        as_of = last_date_among(daily for _, daily in everyone)
    # A clock that is ahead of ours must not hide someone's last day.
    limit = np.datetime64((as_of or pd.Timestamp.max).date())
    as_of = (as_of or pd.Timestamp("today")).normalize()
    shared_period = _days_to(as_of, days)
    results = []
    for member, answer in everyone:
        daily = DailyTotals.empty() if isinstance(answer, GlucoscopeError) else answer
        own_end = daily.end_of_latest(limit, days) if latest else None
        period = _days_to(own_end, days) if own_end else shared_period
        priority, totals, change = _judged(daily, np.datetime64((own_end or as_of).date()), days)
        result = TriageResult(
            id=member.id,
            name=member.name,
            target=daily.target,
            priority=priority,
            totals=totals,
            change=change,
            last_data=daily.last_date_by(limit),
            excluded_readings=daily.excluded_readings,
            period=period,
            age_days=max(0, (as_of - own_end).days) if own_end else None,
            problem=answer if isinstance(answer, GlucoscopeError) else None,
            patient=(patients or {}).get(member.id) or Patient(member.name),
        )
        results.append(result)
    return Triage(as_of, days, sorted(results, key=lambda result: result.order), latest)


def last_date_among(answers: Iterable[DailyTotals | GlucoscopeError]) -> pd.Timestamp:
    """Today, if nobody has a reading."""
    last_dates = [daily.dates[-1] for daily in answers if isinstance(daily, DailyTotals) and len(daily.dates)]
    return pd.Timestamp(max(last_dates, default="today"))


def _days_to(last_day: pd.Timestamp, days: int) -> Period:
    return Period(last_day - (days - 1) * DAY, last_day + DAY)


def _judged(daily: DailyTotals, date: np.datetime64, days: int) -> tuple[Priority, Totals, float | None]:
    """With the change in time in range."""
    now = daily.totals(date, days)
    before = daily.totals(date - np.timedelta64(days, "D"), days)
    change = None
    if now.shares and before.shares and min(now.wear, before.wear) >= ENOUGH_WEAR:
        change = now.shares.exact(Band.IN_RANGE) - before.shares.exact(Band.IN_RANGE)
    priority = _priority(now.shares, now.wear, change, daily.target) if now.shares else Priority(Group.NO_DATA)
    return priority, now, change


def _subgroup(value: str, results: list[TriageResult]) -> Subgroup:
    shares = [result.totals.shares for result in results if result.totals.shares]
    return Subgroup(
        value=value,
        people=len(results),
        past_a_limit=sum(result.priority.group in _BANDS_OF_GROUP for result in results),
        with_data=len(shares),
        in_range=median(share.exact(Band.IN_RANGE) for share in shares) if shares else None,
        below_range=median(share.exact(*BELOW_RANGE) for share in shares) if shares else None,
    )


def _priority(shares: Shares, wear: float, change: float | None, target: Target) -> Priority:
    """A custom range has no goals of its own, and nobody may pass unjudged, so it is held to the standard ones."""
    goals = target.triage_limits or (STANDARD.goals if target.goals == NO_GOALS else target.goals)
    limits = {
        Group.VERY_LOW: goals.very_low,
        Group.LOW: goals.below,
        Group.VERY_HIGH: goals.very_high,
        Group.HIGH: goals.above,
    }
    for group, limit in limits.items():
        share = shares.exact(*_BANDS_OF_GROUP[group])
        if limit is not None and share > limit:
            return Priority(group, share, limit)
    if change is not None and change < -FALL_POINTS:
        return Priority(Group.FALLING, change, -FALL_POINTS)
    if wear < ENOUGH_WEAR:
        return Priority(Group.LITTLE_WEAR, wear, ENOUGH_WEAR)
    return Priority(Group.NO_GOALS if target.is_without_goals else Group.MEETING_GOALS, shares.exact(Band.IN_RANGE))
