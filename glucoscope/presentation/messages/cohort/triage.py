"""The list of people: who comes first, and why."""

from collections.abc import Mapping, Sequence

import pandas as pd

from glucoscope.cohort.triage import FALL_POINTS, Group, Subgroup, Triage, TriageResult
from glucoscope.core.limits import ENOUGH_WEAR, STANDARD
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.review.notation import NOTHING, percent, precise_percent, wear
from glucoscope.presentation.messages.words import count
from glucoscope.review.glucose.ranges import Band, Shares

GROUPS = {
    Group.VERY_LOW: "Very low",
    Group.LOW: "Low",
    Group.VERY_HIGH: "Very high",
    Group.HIGH: "High",
    Group.FALLING: "Falling",
    Group.LITTLE_WEAR: "Little wear",
    Group.NO_DATA: "No data",
    Group.MEETING_GOALS: "Meeting goals",
}
METHOD = (
    "Everyone is in the first group that fits: too much time very low, low, very high or high for their own target "
    f"(by default over {STANDARD.goals.very_low}%, {STANDARD.goals.below}%, {STANDARD.goals.very_high}% and "
    f"{STANDARD.goals.above}%); time in range down by more than {FALL_POINTS} points on the period before, where both "
    f"have {ENOUGH_WEAR}% wear; wear under {ENOUGH_WEAR}%; no sensor data; meeting the goals. Within a group, the "
    "furthest past its limit comes first. This orders a review of past data, and is no alarm."
)
NOBODY_FITS = "Nobody fits this search or filter"
NOBODY_FOUND = "Nobody's name, tags, note or attributes have those words."
NOT_IN_THE_LIST = "This person is not among these people."
NO_ROSTER = "No roster yet"
ROSTER_HELP = (
    "A roster is a table with a column “person”. Its other columns become attributes to filter and group by. "
    "A new one takes the place of the last."
)
WAITING = "Working out everyone's figures…"
DOING = "Reading people"

_PAST_A_LIMIT = {
    Group.VERY_LOW: "Very low {share} of the time; the goal is under {limit:g}%.",
    Group.LOW: "Low {share} of the time; the goal is under {limit:g}%.",
    Group.VERY_HIGH: "Very high {share} of the time; the goal is under {limit:g}%.",
    Group.HIGH: "High {share} of the time; the goal is under {limit:g}%.",
}


def title(triage: Triage) -> str:
    counts = triage.counts
    people = count(len(triage.standings), "person", "people")
    low = counts.get(Group.VERY_LOW, 0) + counts.get(Group.LOW, 0)
    high = counts.get(Group.VERY_HIGH, 0) + counts.get(Group.HIGH, 0)
    if low and high:
        return f"Of {people}, {low:,} had too much time low, and {high:,} more too much time high"
    if low:
        return f"Of {people}, {low:,} had too much time low"
    if high:
        return f"Of {people}, {high:,} had too much time high"
    if set(counts) == {Group.NO_DATA}:
        return f"There are no sensor readings to judge {people} by"
    return f"Of {people}, {counts.get(Group.MEETING_GOALS, 0):,} met their goals with enough wear"


def text(triage: Triage) -> str:
    return f"{triage.period}, the most urgent first. Limits follow each person's own target."


def reason(standing: TriageResult) -> str:
    placing = standing.placing
    worn = wear(standing.totals.wear)
    if placing.group in _PAST_A_LIMIT:
        sentence = _PAST_A_LIMIT[placing.group].format(share=_past(placing.figure, placing.limit), limit=placing.limit)
        if standing.totals.wear < ENOUGH_WEAR:
            return f"{sentence} The sensor was worn only {worn} of the time."
        return sentence
    if placing.group is Group.FALLING:
        return f"Time in range fell by {-placing.figure:.0f} points from the period before."
    if placing.group is Group.LITTLE_WEAR:
        return f"The sensor was worn {worn} of the time, too little to say how they are doing."
    if placing.group is Group.NO_DATA:
        return _why_no_data(standing)
    return f"In range {in_range(standing)} of the time, and past no limit."


def explained_table(triage: Triage, attributes: Mapping[str, Mapping[str, str]]) -> pd.DataFrame:
    """The list's table, with each reason in words."""
    table = triage.table(attributes)
    table.insert(2, "why", [reason(standing) for standing in triage.standings])
    return table


def disclosure(standing: TriageResult) -> str:
    return f"Excluded from their record: {count(standing.excluded_readings, 'reading')}."


def bands(shares: Shares) -> str:
    very_low, low, within, high, very_high = (percent(shares, band) for band in Band)
    return f"Very low {very_low}, low {low}, in range {within}, high {high}, very high {very_high}"


def roster_title(attribute: str, subgroups: Sequence[Subgroup]) -> str:
    return f"{count(len(subgroups), 'group')} by {attribute}"


def roster_added(listed: int, people: int) -> str:
    return f"The roster lists {listed:,} of {count(people, 'person', 'people')}."


def too_many_found(people: int) -> str:
    return f"{people:,} people have those words. Add another word, or use the filter."


def too_many_reports(most: int) -> str:
    return f"The page makes up to {most} reports at once. Narrow the list, or use `glucoscope triage --reports`."


def in_range(standing: TriageResult) -> str:
    shares = standing.totals.shares
    return percent(shares, Band.IN_RANGE) if shares else NOTHING


def share(value: float | None) -> str:
    return NOTHING if value is None else precise_percent(value)


def _past(value: float, limit: float) -> str:
    """With enough decimals not to look equal to its limit."""
    if round(value, 1) > limit:
        return f"{value:.1f}%"
    return f"just over {limit:g}%"


def _why_no_data(standing: TriageResult) -> str:
    totals = standing.totals
    if standing.problem:
        return explain(standing.problem)
    if totals.has_two_traces:
        return "Two different traces are mixed here, and are never averaged into one."
    if totals.fingersticks:
        fingersticks = count(totals.fingersticks, "fingerstick")
        return f"No sensor readings. Of {fingersticks}, {totals.low_fingersticks:,} low."
    if standing.last_data:
        return f"No readings since {standing.last_data.day} {standing.last_data:%b %Y}."
    return "No readings by this date."
