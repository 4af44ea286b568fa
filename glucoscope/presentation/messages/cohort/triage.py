"""The list of people: who comes first, and why."""

from collections.abc import Mapping, Sequence
from datetime import date

import pandas as pd

from glucoscope.cohort.triage import FALL_POINTS, Group, Subgroup, Triage, TriageResult
from glucoscope.core.language.dates import format_date
from glucoscope.core.language.message import Message
from glucoscope.core.language.numbers import format_percent
from glucoscope.core.limits import ENOUGH_WEAR, STANDARD
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.review.notation import NOTHING, paragraph, percent, precise_percent, wear
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.glucose.ranges import Band, Shares

GROUPS = {
    Group.VERY_LOW: N_("Very low"),
    Group.LOW: N_("Low"),
    Group.VERY_HIGH: N_("Very high"),
    Group.HIGH: N_("High"),
    # Translators: a group of people whose time in range has fallen. It is not about glucose falling.
    Group.FALLING: N_("Falling"),
    # Translators: the sensor was worn for too little of the time.
    Group.LITTLE_WEAR: N_("Little wear"),
    Group.NO_DATA: N_("No data"),
    Group.NO_GOALS: N_("No goals"),
    Group.MEETING_GOALS: N_("Meeting goals"),
}
SORT_KEYS = {
    "urgency": N_("Urgency"),
    "name": N_("Name"),
    "in-range": N_("In range"),
    "low": N_("Time low"),
    "change": N_("TIR change"),
    "wear": N_("Wear"),
    "last-data": N_("Last data"),
}
WAITING = Message("Working out everyone's figures…")

_PAST_A_LIMIT = {
    Group.VERY_LOW: N_("Very low {share} of the time; the goal is under {limit:g}%."),
    Group.LOW: N_("Low {share} of the time; the goal is under {limit:g}%."),
    Group.VERY_HIGH: N_("Very high {share} of the time; the goal is under {limit:g}%."),
    Group.HIGH: N_("High {share} of the time; the goal is under {limit:g}%."),
}
_PAST_A_LIMIT_WITHOUT_GOALS = {
    Group.VERY_LOW: N_("Very low {share} of the time. Their target has no goals; over {limit:g}% is listed first."),
    Group.LOW: N_("Low {share} of the time. Their target has no goals; over {limit:g}% is listed first."),
    Group.VERY_HIGH: N_("Very high {share} of the time. Their target has no goals; over {limit:g}% is listed first."),
    Group.HIGH: N_("High {share} of the time. Their target has no goals; over {limit:g}% is listed first."),
}


def method() -> str:
    return _(
        "Everyone is in the first group that fits: too much time very low, low, very high or high for their own target "
        "(by default over {very_low}%, {low}%, {very_high}% and {high}%); time in range down by more than {fall} "
        "points on the period before, where both have {wear}% wear; wear under {wear}%; no sensor data; a target "
        "with no goals; meeting the goals. Within a group, the furthest past its limit comes first. This orders a "
        "review of past data, and is no alarm.",
        very_low=STANDARD.goals.very_low,
        low=STANDARD.goals.below,
        very_high=STANDARD.goals.very_high,
        high=STANDARD.goals.above,
        fall=FALL_POINTS,
        wear=ENOUGH_WEAR,
    )


def title(triage: Triage) -> str:
    counts = triage.counts
    people = len(triage.results)
    low = counts[Group.VERY_LOW] + counts[Group.LOW]
    high = counts[Group.VERY_HIGH] + counts[Group.HIGH]
    if low and high:
        return ngettext(
            "Of {n} person, {low:,} had too much time low, and {high:,} more too much time high",
            "Of {n} people, {low:,} had too much time low, and {high:,} more too much time high",
            people,
            low=low,
            high=high,
        )
    if low:
        return ngettext(
            "Of {n} person, {low:,} had too much time low",
            "Of {n} people, {low:,} had too much time low",
            people,
            low=low,
        )
    if high:
        return ngettext(
            "Of {n} person, {high:,} had too much time high",
            "Of {n} people, {high:,} had too much time high",
            people,
            high=high,
        )
    if set(counts) == {Group.NO_DATA}:
        return ngettext(
            "There are no sensor readings to judge {n} person by",
            "There are no sensor readings to judge {n} people by",
            people,
        )
    if counts[Group.NO_GOALS]:
        return ngettext(
            "Of {n} person, {within:,} passed no limit, with enough wear",
            "Of {n} people, {within:,} passed no limit, with enough wear",
            people,
            within=counts[Group.NO_GOALS] + counts[Group.MEETING_GOALS],
        )
    return ngettext(
        "Of {n} person, {met:,} met their goals with enough wear",
        "Of {n} people, {met:,} met their goals with enough wear",
        people,
        met=counts[Group.MEETING_GOALS],
    )


def text(triage: Triage, is_by_urgency: bool = True) -> str:
    if triage.is_latest:
        dates = ngettext(
            "Each person's own latest {n} day of data, however old.",
            "Each person's own latest {n} days of data, however old.",
            triage.days,
        )
    else:
        dates = _("{period}.", period=triage.period)
    order = _("The most urgent come first.") if is_by_urgency else ""
    return paragraph(dates, order, _("Limits follow each person's own target."))


def reason(result: TriageResult) -> str:
    priority = result.priority
    worn = wear(result.totals.wear)
    if priority.group in _PAST_A_LIMIT:
        sentences = _PAST_A_LIMIT_WITHOUT_GOALS if result.target.is_without_goals else _PAST_A_LIMIT
        sentence = _(sentences[priority.group], share=_past(priority.figure, priority.limit), limit=priority.limit)
        if result.totals.wear < ENOUGH_WEAR:
            return paragraph(sentence, _("The sensor was worn only {wear} of the time.", wear=worn))
        return sentence
    if priority.group is Group.FALLING:
        return _("Time in range fell by {points:.0f} points from the period before.", points=-priority.figure)
    if priority.group is Group.LITTLE_WEAR:
        return _("The sensor was worn {wear} of the time, too little to say how they are doing.", wear=worn)
    if priority.group is Group.NO_DATA:
        return _why_no_data(result)
    return _("In range {share} of the time, and past no limit.", share=in_range(result))


def explained_table(triage: Triage, attributes: Mapping[str, Mapping[str, str]]) -> pd.DataFrame:
    """The list's table, with each reason in words."""
    table = triage.table(attributes)
    table.insert(2, "why", [reason(result) for result in triage.results])
    return table


def disclosure(result: TriageResult) -> str:
    excluded = result.excluded_readings
    if not excluded:
        return ""
    return ngettext("Excluded from their record: {n} reading.", "Excluded from their record: {n} readings.", excluded)


def bands(shares: Shares) -> str:
    percents = {band.name.lower(): percent(shares, band) for band in Band}
    return _("Very low {very_low}, low {low}, in range {in_range}, high {high}, very high {very_high}", **percents)


def roster_title(attribute: str, subgroups: Sequence[Subgroup]) -> str:
    return ngettext("{n} group by {attribute}", "{n} groups by {attribute}", len(subgroups), attribute=attribute)


def left_in_archive(people: int) -> str:
    return ngettext("{n} person in the archive is left out.", "{n} people in the archive are left out.", people)


def age_of_data(result: TriageResult) -> str:
    """Only where each has their own latest days."""
    if result.age_days is None:
        return ""
    if result.age_days == 0:
        return _("Up to date")
    return ngettext("{n} day old", "{n} days old", result.age_days)


def too_many_found(people: int) -> str:
    return _("{people:,} people have those words. Add another word, or use the filter.", people=people)


def too_many_reports(most: int) -> str:
    return _(
        "The page makes up to {most} reports at once. Narrow the list, or use `glucoscope triage --reports`.", most=most
    )


def short_date(day: date) -> str:
    return format_date(day)


def in_range(result: TriageResult) -> str:
    shares = result.totals.shares
    return percent(shares, Band.IN_RANGE) if shares else NOTHING


def share(value: float | None) -> str:
    return NOTHING if value is None else precise_percent(value)


def _past(value: float, limit: float) -> str:
    """With enough decimals not to look equal to its limit."""
    if round(value, 1) > limit:
        return format_percent(value, ".1f")
    return _("just over {limit:g}%", limit=limit)


def _why_no_data(result: TriageResult) -> str:
    totals = result.totals
    if result.problem:
        return explain(result.problem)
    if totals.has_two_traces:
        return _("Two different traces are mixed here, and are never averaged into one.")
    if totals.fingersticks:
        return ngettext(
            "No sensor readings. Of {n} fingerstick, {low:,} low.",
            "No sensor readings. Of {n} fingersticks, {low:,} low.",
            totals.fingersticks,
            low=totals.low_fingersticks,
        )
    if result.last_data:
        return _("No readings since {date}.", date=short_date(result.last_data))
    return _("No readings by this date.")
