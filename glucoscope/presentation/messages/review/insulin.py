"""Doses, basal, and a pump's settings. These sentences describe, and never advise."""

from dataclasses import dataclass

import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import COMPLETE_DAY_SHARE
from glucoscope.core.period import day_label
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
    hours,
    listed,
    paragraph,
    percent,
)
from glucoscope.presentation.messages.words import count, duration
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.insulin.doses import Intake
from glucoscope.review.insulin.meal_timing import DOSE_WITHIN_MIN, WITH_MEAL_MIN, MealTiming, Timing
from glucoscope.review.insulin.pump import BasalProfile, BasalSteps, Suspensions
from glucoscope.review.insulin.settings import SettingChange, Settings
from glucoscope.review.insulin.site_wear import FEWEST_SITES, LONGEST_WEAR_DAYS, WearDay
from glucoscope.review.insulin.timeline import Lane, Timeline
from glucoscope.review.insulin.totals import LATE_DOSE_UNTIL_MIN, DailyInsulin
from glucoscope.review.meals.responses import SMALLEST_MEAL_G
from glucoscope.review.review import Review

INTAKE_NAMES = {
    Intake.BASAL: "Basal",
    Intake.LONG_ACTING: "Long-acting",
    Intake.AUTOMATIC: "Automatic boluses",
    Intake.BOLUS: "Boluses",
    Intake.UNTYPED: "Insulin, type not given",
    Intake.CARBS: "Carbs",
}
SETTING_NAMES = {
    Kind.BASAL_SCHEDULE: "Basal",
    Kind.CARB_RATIO: "Carb ratio",
    Kind.SENSITIVITY: "Sensitivity",
    Kind.TARGET_LOW: "Target, from",
    Kind.TARGET_HIGH: "Target, to",
}
TIMING_NAMES = {
    Timing.BEFORE: "Before the meal",
    Timing.WITH: f"Within {WITH_MEAL_MIN} minutes",
    Timing.AFTER: "After the meal",
    Timing.NO_DOSE: "No dose recorded",
}

TOTAL_METHOD = (
    "The total daily dose (TDD) is own boluses, automatic boluses, delivered basal and long-acting insulin, over the "
    f"same complete days. A pump's day is complete when its basal is known for {COMPLETE_DAY_SHARE:.0%} of it. A day "
    "on pens is complete when it has a long-acting dose and, if you record any, a mealtime dose. A long-acting dose "
    f"in the {hours(LATE_DOSE_UNTIL_MIN)} after midnight counts for the evening before."
)
BASAL_METHOD = (
    "What the pump delivered in each half hour, with temporary rates, automation and suspensions. The line is the "
    "mean over days, and half of the days lie inside the band."
)
TIMING_METHOD = (
    f"Each meal of {SMALLEST_MEAL_G} g or more is matched with the nearest own dose within {DOSE_WITHIN_MIN} minutes. "
    "Entries less than an hour apart are one meal. Automatic boluses are not matched."
)
SITE_METHOD = (
    f"Day 1 is the 24 hours after a recorded site change. Readings more than {LONGEST_WEAR_DAYS} days after one are "
    f"left out. A day seen on fewer than {FEWEST_SITES} sites is pale."
)

_LANE_NAMES = {
    Intake.CARBS: "Carbs",
    Intake.BOLUS: "Bolus",
    Intake.AUTOMATIC: "Auto",
    Intake.UNTYPED: "Insulin",
    Intake.LONG_ACTING: "Long",
    Intake.BASAL: "Basal",
}
_SINGLE_NAMES = INTAKE_NAMES | {Intake.BOLUS: "Bolus", Intake.AUTOMATIC: "Automatic bolus", Intake.UNTYPED: "Insulin"}
_NAMED_LANES = {"regular": "Regular", "NPH": "NPH", "ultralente": "Ultralente"}
_AVERAGED_OVER = {
    Step.DAY: "Insulin and carbs are each day's total.",
    Step.WEEK: "Insulin and carbs are totals a day, averaged over each week.",
    Step.MONTH: "Insulin and carbs are totals a day, averaged over each month.",
    Step.QUARTER: "Insulin and carbs are totals a day, averaged over each quarter.",
    Step.YEAR: "Insulin and carbs are totals a day, averaged over each year.",
}
_MOST_DIFFERENCES = 4


@dataclass(frozen=True)
class Amount:
    label: str
    value: str
    unit: str
    basis: str


def intake_name(intake: Intake, daily: DailyInsulin) -> str:
    """Boluses are called the person's own only where the file tells them from the pump's."""
    if intake is Intake.BOLUS and Intake.AUTOMATIC in daily.parts:
        return "Own boluses"
    return INTAKE_NAMES[intake]


def amounts(daily: DailyInsulin) -> list[Amount]:
    """Insulin and carbs a day, the total first."""
    if daily.total is None:
        basis = f"On the {count(daily.days, 'day')} with doses."
        lines = []
    else:
        basis = f"Over {count(daily.days, 'complete day')}."
        lines = [Amount("Total daily dose", f"{daily.total:.1f}", "U a day", basis)]
    for intake, units in daily.parts.items():
        share = f"{daily.percent_of_total[intake]}% of the total." if daily.total else basis
        lines.append(Amount(intake_name(intake, daily), f"{units:.1f}", "U a day", share))
    if daily.carbs is not None:
        lines.append(
            Amount("Carbs", f"{daily.carbs:.0f}", "g a day", f"On the {count(daily.carb_days, 'day')} with entries.")
        )
    return lines


def pump_amounts(daily: DailyInsulin) -> list[Amount]:
    lines = []
    if daily.automated_share is not None:
        lines.append(Amount("In automation", f"{daily.automated_share:.0f}", "%", "Of the time with known basal."))
    if daily.suspended_min is not None:
        lines.append(Amount("Suspended", f"{daily.suspended_min:.0f}", "min a day", "On complete days."))
    if daily.site_changes is not None:
        lines.append(Amount("Site changes", str(daily.site_changes), "", "In this period."))
    return lines


def no_amounts(review: Review) -> str:
    if review.insulin.daily.by_date.empty:
        return "Insulin and carbs a day need a period with a whole day in it."
    return "The files hold no insulin or carbs for the whole days of this period."


def daily_dose(daily: DailyInsulin) -> Answer:
    if daily.total is None:
        return Answer(
            "There is no total daily dose",
            "A total needs a day with its basal or a long-acting dose, and the files hold no such day in this period. "
            "These are the doses that they do hold.",
        )
    sentences = [f"The mean of {count(daily.days, 'complete day')}."]
    if daily.incomplete_days:
        sentences.append(f"Pale and left out: {count(daily.incomplete_days, 'day')} with part of the insulin missing.")
    if daily.total_only_days:
        sentences.append(
            f"On {count(daily.total_only_days, 'day')} the file gives the basal only as a day's total, "
            "which may include automatic corrections."
        )
    if daily.disputed_days:
        sentences.append(
            f"On {count(daily.disputed_days, 'day')} the pump's own total differs from the sum of its rows. "
            "The pump's total is used, unless it is less than that day's boluses."
        )
    return Answer(f"{daily.total:.1f} U of insulin a day", paragraph(*sentences))


def not_held(missing: tuple[Kind, ...]) -> Answer:
    names = {
        Kind.BASAL_RATE: "a pump's basal",
        Kind.LONG_ACTING: "long-acting insulin",
        Kind.BOLUS: "mealtime doses",
        Kind.CARBS: "carbs",
        Kind.BASAL_SCHEDULE: "pump settings",
        Kind.SITE_CHANGE: "site changes",
    }
    return Answer(
        f"Not in these files: {listed([names[kind] for kind in missing])}",
        "What is not recorded is not zero. An export from the pump's or the pen's own software may hold more.",
    )


def basal(profile: BasalProfile, daily: DailyInsulin, notation: Notation) -> Answer:
    lowest = f"{profile.mean[profile.lowest]:.2f}"
    highest = f"{profile.mean[profile.highest]:.2f}"
    title = (
        f"Basal averaged from {lowest} U/h at {notation.clock(profile.minute[profile.lowest])} "
        f"to {highest} U/h at {notation.clock(profile.minute[profile.highest])}"
    )
    if lowest == highest:
        title = f"Basal averaged {lowest} U/h at every hour"
    automation = "The files do not say that the pump was automated."
    if daily.automated_share is not None:
        automation = f"The pump was in automation for {daily.automated_share:.0f}% of the time."
    elif daily.total is None:
        automation = ""
    return Answer(title, paragraph(f"From {count(profile.days, 'day')}.", automation))


def basal_totals(days: int, stretches: int) -> Answer:
    title = f"On {count(days, 'day')} the pump gives its basal as one total"
    if not stretches:
        return Answer(title, "It does not say how much it gave in each hour.")
    return Answer(
        title,
        "It does not say how much it gave in each hour, except at these times, when it ran on its schedule "
        "(manual mode). They count in each day's dose.",
    )


def stretch_row(start: pd.Timestamp, end: pd.Timestamp, units: float, notation: Notation) -> list[str]:
    return [notation.moment(start), duration((end - start) / pd.Timedelta(minutes=1)), f"{units:.1f} U"]


def suspensions(stops: Suspensions) -> Answer:
    known = f"The basal is known for {duration(stops.basal_known_min)}."
    if stops.table.empty:
        return Answer("No suspension is recorded", known)
    title = f"{count(len(stops.table), 'suspension')}, {duration(stops.total_min)} in all"
    return Answer(title, known)


def suspension_cause(by_pump: bool) -> str:
    return "By the pump" if by_pump else "By hand, or not stated"


def meal_timing(timing: MealTiming) -> Answer:
    meals = len(timing.meals)
    without = timing.count(Timing.NO_DOSE)
    title = f"{meals - without:,} of {count(meals, 'meal')} had a dose within {DOSE_WITHIN_MIN} minutes"
    sentences = []
    if timing.entered_together:
        sentences.append(
            "Most carbs were entered together with their dose, so the files cannot show when the meal really began."
        )
    if timing.on_days_without_doses:
        sentences.append(f"Left out: {count(timing.on_days_without_doses, 'meal')} on days with no dose recorded.")
    return Answer(title, paragraph(*sentences))


def settings(result: Settings) -> Answer:
    seen = f"{day_label(result.last_seen)} {result.last_seen.year}"
    title = f"Settings as of {seen}"
    text = f"The files show {count(len(result.changes), 'change')}." if result.changes else "The files show no change."
    later = "They were read after this period, and may have differed during it." if result.seen_later else ""
    return Answer(title, paragraph(later, text))


def setting_heading(kind: Kind, notation: Notation) -> str:
    units = {Kind.BASAL_SCHEDULE: "U/h", Kind.CARB_RATIO: "g/U", Kind.SENSITIVITY: f"{notation.unit} per U"}
    return f"{SETTING_NAMES[kind]} ({units.get(kind, notation.unit)})"


def setting_value(kind: Kind, value: float, notation: Notation) -> str:
    if kind in (Kind.BASAL_SCHEDULE, Kind.CARB_RATIO):
        return f"{round(value, 3):g}"
    return notation.number(value)


def settings_table(result: Settings, notation: Notation) -> tuple[list[str], list[list[str]]]:
    """The header and the rows."""
    table = result.table
    header = ["From", *(setting_heading(Kind(name), notation) for name in table)]
    rows = [
        [notation.clock(minute), *(setting_value(Kind(name), value, notation) for name, value in values.items())]
        for minute, values in table.iterrows()
    ]
    return header, rows


def setting_change(change: SettingChange, notation: Notation) -> Answer:
    heading = setting_heading(change.kind, notation)
    moment = notation.moment(change.after.time)
    title = f"{heading}: changed at some time before {moment}" if change.after.is_snapshot else f"{heading}: {moment}"
    differences = change.differences
    steps = []
    for row in differences.head(_MOST_DIFFERENCES).itertuples():
        before = setting_value(change.kind, row.before, notation)
        after = setting_value(change.kind, row.after, notation)
        if row.until_min - row.Index == DAY_MIN:
            steps.append(f"All day, {before} became {after}.")
        else:
            steps.append(
                f"From {notation.clock(row.Index)} to {notation.clock(row.until_min)}, {before} became {after}."
            )
    if len(differences) > _MOST_DIFFERENCES:
        steps.append(f"And {len(differences) - _MOST_DIFFERENCES} more.")
    return Answer(title, paragraph(*steps))


def compare_change(days: int) -> str:
    return f"Compare {count(days, 'day')} before and after"


def site_wear(days: tuple[WearDay, ...]) -> Answer:
    solid = [day for day in days if not day.is_thin]
    if len(solid) < 2:
        return Answer("Too few sites to compare their days", f"A day of wear needs {FEWEST_SITES} sites behind it.")
    first = solid[0]
    last = solid[-1]
    title = (
        f"{percent(first.shares, Band.IN_RANGE)} in range on day {first.day} of a site, "
        f"and {percent(last.shares, Band.IN_RANGE)} on day {last.day}"
    )
    return Answer(title, "Much else differs between days, so this shows no cause.")


def wear_day_label(day: WearDay) -> str:
    return f"Day {day.day}<br>{count(day.sites, 'site')}"


def lane_name(lane: Lane, timeline: Timeline) -> str:
    name = _NAMED_LANES.get(lane.insulin) or _LANE_NAMES[lane.intake]
    return name if timeline.step is None else f"{name}/day"


def _lane_meaning(lane: Lane) -> str:
    return _NAMED_LANES.get(lane.insulin) or _SINGLE_NAMES[lane.intake]


def lanes_caption(timeline: Timeline) -> str:
    if not timeline.lanes:
        return ""
    if timeline.step is not None:
        return _AVERAGED_OVER[timeline.step]
    return "Each mark is one entry, sized by its amount; where there is no room for a label, point at it."


def date_span(start: pd.Timestamp, step: Step) -> str:
    if step is Step.DAY:
        return day_label(start)
    if step is Step.WEEK:
        return f"Week of {start.day} {start:%b %Y}"
    return f"{start:%B %Y}" if step is Step.MONTH else f"From {start:%B %Y}"


def entry_tip(lane: Lane, index: int) -> str:
    unit = "g" if lane.intake is Intake.CARBS else "U"
    taken = f"{_lane_meaning(lane)}: {round(lane.amount[index], 2):g} {unit}"
    return f"{taken} over {duration(lane.length_min[index])}" if lane.length_min[index] else taken


def amount_a_day_tip(lane: Lane, shown: str) -> str:
    return f"{INTAKE_NAMES[lane.intake]}: {shown} a day"


def basal_tip(steps: BasalSteps, index: int, notation: Notation) -> str:
    start = notation.time(pd.Timestamp(steps.start[index]).round("min"))
    end = notation.time(pd.Timestamp(steps.end[index]).round("min"))
    if steps.suspended[index]:
        return f"Suspended, {start} to {end}"
    if steps.automated[index]:
        return f"Automated basal: {steps.rate[index]:.2f} U/h, {start} to {end}"
    return f"Basal: {steps.rate[index]:.2f} U/h, {start} to {end}"


def suspension_rows(stops: Suspensions) -> list[tuple[str, str, str, str]]:
    """For each cause: how many, how long in all, and how long a day."""
    return [
        (
            suspension_cause(by_pump),
            f"{stops.count(by_pump):,}",
            duration(stops.minutes(by_pump)),
            duration(stops.minutes_a_day(by_pump)),
        )
        for by_pump in (True, False)
        if stops.count(by_pump)
    ]


def timing_row(timing: MealTiming, when: Timing) -> tuple[str, str, str]:
    """The dose came then at so many meals, typically by so long."""
    meals = timing.count(when)
    has_distance = meals > 0 and when in (Timing.BEFORE, Timing.AFTER)
    return TIMING_NAMES[when], f"{meals:,}", duration(timing.typical_min(when)) if has_distance else NOTHING


def bars_are_means(step: Step) -> str:
    return f"Each bar is the mean day of one {step}."
