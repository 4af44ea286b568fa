"""Whom to call first: everyone in the first group that fits them, as of one date."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import median

import numpy as np
import pandas as pd

from glucoscope.cohort.daily_totals import DailyTotals, Totals
from glucoscope.cohort.labels import natural_order
from glucoscope.cohort.members import Member
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.limits import ENOUGH_WEAR, NO_GOALS, STANDARD, Target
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
    problem: GlucoscopeError | None = None  # why their files could not be read

    @property
    def order(self) -> tuple[int, float]:
        """Within a group, the furthest past its limit comes first; without data, the latest to have had any."""
        group = self.priority.group
        if group is Group.NO_DATA:
            return _URGENCY[group], -self.last_data.toordinal() if self.last_data else 0
        if group in _BANDS_OF_GROUP:
            return _URGENCY[group], -self.priority.figure
        return _URGENCY[group], self.priority.figure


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
    results: list[TriageResult]  # the most urgent first

    @property
    def period(self) -> Period:
        return Period(self.as_of - (self.days - 1) * DAY, self.as_of + DAY)

    @property
    def counts(self) -> Counter[Group]:
        return Counter(result.priority.group for result in self.results)

    def only(self, ids: Container[str]) -> "Triage":
        return replace(self, results=[result for result in self.results if result.id in ids])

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
        table = pd.DataFrame([self._row(result) for result in self.results], columns=columns)
        table = table.astype(dict.fromkeys([*_SHARE_COLUMNS, "change"], float))
        described = pd.DataFrame([(attributes or {}).get(result.id, {}) for result in self.results])
        return table.join(described.rename(columns={name: f"{name}_in_roster" for name in [*columns, "why"]}))

    def _row(self, result: TriageResult) -> dict[str, object]:
        totals = result.totals
        row = {
            "person": result.name,
            "group": result.priority.group.value,
            "as_of": self.as_of.date(),
            "days": self.days,
            "target": result.target.label,
            "change": result.change,
            "wear": totals.wear,
            "last_data": result.last_data.date() if result.last_data else None,
            "fingersticks": totals.fingersticks,
            "low_fingersticks": totals.low_fingersticks,
            "two_traces": totals.has_two_traces,
            "excluded_readings": result.excluded_readings,
        }
        if totals.shares:
            row |= {name: totals.shares.exact(*bands) for name, bands in _SHARE_COLUMNS.items()}
        return row


def triage(
    people: Iterable[tuple[Member, DailyTotals | GlucoscopeError]],
    as_of: pd.Timestamp | None = None,
    days: int = USUAL_DAYS,
) -> Triage:
    """With no date, it is as of the latest on which anyone has a reading."""
    everyone = list(people)
    if as_of is None:
        last_dates = [daily.dates[-1] for _, daily in everyone if isinstance(daily, DailyTotals) and len(daily.dates)]
        as_of = pd.Timestamp(max(last_dates, default="today"))
    date = np.datetime64(as_of.date())
    results = [_result(member, daily, date, days) for member, daily in everyone]
    return Triage(as_of.normalize(), days, sorted(results, key=lambda result: result.order))


def _result(member: Member, daily: DailyTotals | GlucoscopeError, date: np.datetime64, days: int) -> TriageResult:
    if isinstance(daily, GlucoscopeError):
        return replace(_result(member, DailyTotals.empty(), date, days), problem=daily)
    now = daily.totals(date, days)
    before = daily.totals(date - np.timedelta64(days, "D"), days)
    change = None
    if now.shares and before.shares and min(now.wear, before.wear) >= ENOUGH_WEAR:
        change = now.shares.exact(Band.IN_RANGE) - before.shares.exact(Band.IN_RANGE)
    priority = _priority(now.shares, now.wear, change, daily.target) if now.shares else Priority(Group.NO_DATA)
    last_data = daily.last_date_by(date)
    return TriageResult(member.id, member.name, daily.target, priority, now, change, last_data, daily.excluded_readings)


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
