"""Doses, basal, and a pump's settings. These sentences describe, and never advise."""

from dataclasses import dataclass

import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.kinds import Kind
from glucoscope.core.language.dates import DateStyle, day_label, format_date
from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import COMPLETE_DAY_SHARE
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
    hours,
    listed,
    paragraph,
    percent,
)
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import duration
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.insulin.doses import Intake
from glucoscope.review.insulin.meal_timing import MealTiming
from glucoscope.review.insulin.pump import BasalProfile, BasalSteps, Suspensions
from glucoscope.review.insulin.settings import SettingChange, Settings
from glucoscope.review.insulin.site_wear import FEWEST_SITES, LONGEST_WEAR_DAYS, WearDay
from glucoscope.review.insulin.timeline import Lane, Timeline
from glucoscope.review.insulin.totals import LATE_DOSE_UNTIL_MIN, DailyInsulin
from glucoscope.review.meals.grouping import DOSE_WITHIN_MIN, SMALLEST_MEAL_G, WITH_MEAL_MIN, Timing
from glucoscope.review.review import Review

INTAKE_NAMES = {
    Intake.BASAL: N_("Basal"),
    Intake.LONG_ACTING: N_("Long-acting"),
    Intake.AUTOMATIC: N_("Automatic boluses"),
    Intake.BOLUS: N_("Boluses"),
    Intake.UNTYPED: N_("Insulin, type not given"),
    Intake.CARBS: N_("Carbs"),
}
_SETTING_HEADINGS = {
    Kind.BASAL_SCHEDULE: N_("Basal (U/h)"),
    Kind.CARB_RATIO: N_("Carb ratio (g/U)"),
    Kind.SENSITIVITY: N_("Sensitivity ({unit} per U)"),
    Kind.TARGET_LOW: N_("Target, from ({unit})"),
    Kind.TARGET_HIGH: N_("Target, to ({unit})"),
}
_TIMING_NAMES = {
    Timing.BEFORE: N_("Before the meal"),
    Timing.WITH: N_("Within {minutes} minutes"),
    Timing.AFTER: N_("After the meal"),
    Timing.NO_DOSE: N_("No dose recorded"),
}


_LANE_NAMES = {
    Intake.CARBS: N_("Carbs"),
    Intake.BOLUS: N_("Bolus"),
    Intake.AUTOMATIC: N_("Auto"),
    Intake.UNTYPED: N_("Insulin"),
    Intake.LONG_ACTING: N_("Long"),
    Intake.BASAL: N_("Basal"),
}
_SINGLE_NAMES = INTAKE_NAMES | {
    Intake.BOLUS: N_("Bolus"),
    Intake.AUTOMATIC: N_("Automatic bolus"),
    Intake.UNTYPED: N_("Insulin"),
}
_NAMED_LANES = {"regular": N_("Regular"), "NPH": N_("NPH"), "ultralente": N_("Ultralente")}
_AVERAGED_OVER = {
    Step.DAY: N_("The bars below are each day's total."),
    Step.WEEK: N_("The bars below are totals a day, averaged over each week."),
    Step.MONTH: N_("The bars below are totals a day, averaged over each month."),
    Step.QUARTER: N_("The bars below are totals a day, averaged over each quarter."),
    Step.YEAR: N_("The bars below are totals a day, averaged over each year."),
}
_BARS_ARE_MEANS = {
    Step.WEEK: N_("Each bar is the mean day of one week."),
    Step.MONTH: N_("Each bar is the mean day of one month."),
    Step.QUARTER: N_("Each bar is the mean day of one quarter."),
    Step.YEAR: N_("Each bar is the mean day of one year."),
}
_MOST_DIFFERENCES = 4


@dataclass(frozen=True)
class Amount:
    label: str
    value: str
    unit: str
    basis: str


def total_method() -> str:
    return _(
        "The total daily dose (TDD) is own boluses, automatic boluses, delivered basal and long-acting insulin, "
        "over the same complete days. A pump's day is complete when its basal is known for {share:.0%} of it. A "
        "day on pens is complete when it has a long-acting dose and, if you record any, a mealtime dose. A "
        "long-acting dose in the {late} after midnight counts for the evening before.",
        share=COMPLETE_DAY_SHARE,
        late=hours(LATE_DOSE_UNTIL_MIN),
    )


def basal_method() -> str:
    return _(
        "What the pump delivered in each half hour, with temporary rates, automation and suspensions. The line is the "
        "mean over days, and half of the days lie inside the band."
    )


def timing_method() -> str:
    return _(
        "Each meal of {grams} g or more is matched with the nearest own dose within {minutes} minutes. Entries "
        "within an hour of the first are one meal. Automatic boluses are not matched.",
        grams=SMALLEST_MEAL_G,
        minutes=DOSE_WITHIN_MIN,
    )


def site_method() -> str:
    return _(
        "Day 1 is the 24 hours after a recorded site change. Readings more than {days} days after one are left "
        "out. A day seen on fewer than {sites} sites is pale.",
        days=LONGEST_WEAR_DAYS,
        sites=FEWEST_SITES,
    )


def intake_name(intake: Intake, daily: DailyInsulin) -> str:
    """Boluses are called the person's own only where the file tells them from the pump's."""
    if intake is Intake.BOLUS and Intake.AUTOMATIC in daily.parts:
        return _("Own boluses")
    return _(INTAKE_NAMES[intake])


def intake_unit(intake: Intake) -> str:
    return "g" if intake is Intake.CARBS else _("U")


def amounts(daily: DailyInsulin) -> list[Amount]:
    """Insulin and carbs a day, the total first."""
    if daily.total is None:
        basis = ngettext("On the {n} day with doses.", "On the {n} days with doses.", daily.days)
        lines = []
    else:
        basis = ngettext("Over {n} complete day.", "Over {n} complete days.", daily.days)
        lines = [Amount(_("Total daily dose"), format_number(daily.total, ".1f"), _("U a day"), basis)]
    for intake, units in daily.parts.items():
        share = _("{percent}% of the total.", percent=daily.percent_of_total[intake]) if daily.total else basis
        lines.append(Amount(intake_name(intake, daily), format_number(units, ".1f"), _("U a day"), share))
    if daily.carbs is not None:
        basis = ngettext("On the {n} day with entries.", "On the {n} days with entries.", daily.carb_days)
        lines.append(Amount(_("Carbs"), format_number(daily.carbs, ".0f"), _("g a day"), basis))
    return lines


def pump_amounts(daily: DailyInsulin) -> list[Amount]:
    lines = []
    if daily.automated_share is not None:
        lines.append(
            Amount(
                _("In automation"), format_number(daily.automated_share, ".0f"), "%", _("Of the time with known basal.")
            )
        )
    if daily.suspended_min is not None:
        lines.append(
            Amount(_("Suspended"), format_number(daily.suspended_min, ".0f"), _("min a day"), _("On complete days."))
        )
    if daily.site_changes is not None:
        lines.append(Amount(_("Site changes"), str(daily.site_changes), "", _("In this period.")))
    return lines


def no_amounts(review: Review) -> str:
    if not review.insulin.is_recorded:
        return ""
    if review.insulin.daily.by_date.empty:
        return _("Insulin and carbs a day need a period with a whole day in it.")
    return _("The files hold no insulin or carbs for the whole days of this period.")


def daily_dose(daily: DailyInsulin) -> Answer:
    if daily.total is None:
        return Answer(
            _("There is no total daily dose"),
            _(
                "A total needs a day with its basal or a long-acting dose, and the files hold no such day in this "
                "period. These are the doses that they do hold."
            ),
        )
    sentences = [ngettext("The mean of {n} complete day.", "The mean of {n} complete days.", daily.days)]
    if daily.incomplete_days:
        sentences.append(
            ngettext(
                "Pale and left out: {n} day with part of the insulin missing.",
                "Pale and left out: {n} days with part of the insulin missing.",
                daily.incomplete_days,
            )
        )
    if daily.total_only_days:
        sentences.append(
            ngettext(
                "On {n} day the file gives the basal only as a day's total, which may include automatic corrections.",
                "On {n} days the file gives the basal only as a day's total, which may include automatic corrections.",
                daily.total_only_days,
            )
        )
    if daily.disputed_days:
        disputed = ngettext(
            "On {n} day the pump's own total differs from the sum of its rows.",
            "On {n} days the pump's own total differs from the sum of its rows.",
            daily.disputed_days,
        )
        sentences += [disputed, _("The pump's total is used, unless it is less than that day's boluses.")]
    return Answer(_("{units:.1f} U of insulin a day", units=daily.total), paragraph(*sentences))


def none_recorded() -> Answer:
    return Answer(
        _("These files hold no insulin"),
        _("If you take any, add an export from your pump, pen or diary. If you do not, nothing is missing."),
    )


def not_held(missing: tuple[Kind, ...]) -> Answer:
    names = {
        Kind.BASAL_RATE: _("a pump's basal"),
        Kind.LONG_ACTING: _("long-acting insulin"),
        Kind.BOLUS: _("mealtime doses"),
        Kind.CARBS: _("carbs"),
        Kind.BASAL_SCHEDULE: _("pump settings"),
        Kind.SITE_CHANGE: _("site changes"),
    }
    return Answer(
        _("Not in these files: {kinds}", kinds=listed([names[kind] for kind in missing])),
        _("What is not recorded is not zero. An export from the pump's or the pen's own software may hold more."),
    )


def basal(profile: BasalProfile, daily: DailyInsulin, notation: Notation) -> Answer:
    lowest = format_number(profile.mean[profile.lowest], ".2f")
    highest = format_number(profile.mean[profile.highest], ".2f")
    title = _(
        "Basal averaged from {lowest} U/h at {lowest_at} to {highest} U/h at {highest_at}",
        lowest=lowest,
        lowest_at=notation.clock(profile.minute[profile.lowest]),
        highest=highest,
        highest_at=notation.clock(profile.minute[profile.highest]),
    )
    if lowest == highest:
        title = _("Basal averaged {rate} U/h at every hour", rate=lowest)
    automation = _("The files do not say that the pump was automated.")
    if daily.automated_share is not None:
        automation = _("The pump was in automation for {percent:.0f}% of the time.", percent=daily.automated_share)
    elif daily.total is None:
        automation = ""
    return Answer(title, paragraph(ngettext("From {n} day.", "From {n} days.", profile.days), automation))


def basal_totals(days: int, stretches: int) -> Answer:
    title = ngettext(
        "On {n} day the pump gives its basal as one total", "On {n} days the pump gives its basal as one total", days
    )
    if not stretches:
        return Answer(title, _("It does not say how much it gave in each hour."))
    return Answer(
        title,
        _(
            "It does not say how much it gave in each hour, except at these times, when it ran on its schedule "
            "(manual mode). They count in each day's dose."
        ),
    )


def stretch_row(start: pd.Timestamp, end: pd.Timestamp, units: float, notation: Notation) -> list[str]:
    return [notation.moment(start), duration((end - start) / pd.Timedelta(minutes=1)), _("{units:.1f} U", units=units)]


def suspensions(stops: Suspensions) -> Answer:
    known = _("The basal is known for {length}.", length=duration(stops.basal_known_min))
    if stops.table.empty:
        return Answer(_("No suspension is recorded"), known)
    title = ngettext(
        "{n} suspension, {length} in all",
        "{n} suspensions, {length} in all",
        len(stops.table),
        length=duration(stops.total_min),
    )
    return Answer(title, known)


def suspension_cause(by_pump: bool) -> str:
    return _("By the pump") if by_pump else _("By hand, or not stated")


def meal_timing(timing: MealTiming) -> Answer:
    meals = len(timing.meals)
    without = timing.count(Timing.NO_DOSE)
    title = ngettext(
        "{dosed:,} of {n} meal had a dose within {minutes} minutes",
        "{dosed:,} of {n} meals had a dose within {minutes} minutes",
        meals,
        dosed=meals - without,
        minutes=DOSE_WITHIN_MIN,
    )
    sentences = []
    if timing.entered_together:
        sentences.append(
            _("Most carbs were entered together with their dose, so the files cannot show when the meal really began.")
        )
    if timing.on_days_without_doses:
        sentences.append(
            ngettext(
                "Left out: {n} meal on days with no dose recorded.",
                "Left out: {n} meals on days with no dose recorded.",
                timing.on_days_without_doses,
            )
        )
    return Answer(title, paragraph(*sentences))


def settings(result: Settings) -> Answer:
    seen = f"{day_label(result.last_seen)} {result.last_seen.year}"
    title = _("Settings as of {date}", date=seen)
    text = (
        ngettext("The files show {n} change.", "The files show {n} changes.", len(result.changes))
        if result.changes
        else _("The files show no change.")
    )
    later = _("They were read after this period, and may have differed during it.") if result.seen_later else ""
    source = ""
    if any(schedule.at_meals for schedule in result.in_force.values()):
        source = _("The carb ratios are those that meals were dosed with, so hours without a meal are not known.")
    return Answer(title, paragraph(source, later, text))


def setting_heading(kind: Kind, notation: Notation) -> str:
    return _(_SETTING_HEADINGS[kind], unit=notation.unit)


def setting_value(kind: Kind, value: float, notation: Notation) -> str:
    if pd.isna(value):
        return _("not known")
    if kind in (Kind.BASAL_SCHEDULE, Kind.CARB_RATIO):
        return format_number(round(value, 3))
    return notation.number(value)


def settings_table(result: Settings, notation: Notation) -> tuple[list[str], list[list[str]]]:
    """The header and the rows."""
    table = result.table
    header = [_("From"), *(setting_heading(Kind(name), notation) for name in table)]
    rows = [
        [notation.clock(minute), *(setting_value(Kind(name), value, notation) for name, value in values.items())]
        for minute, values in table.iterrows()
    ]
    return header, rows


def setting_change(change: SettingChange, notation: Notation) -> Answer:
    heading = setting_heading(change.kind, notation)
    moment = notation.moment(change.after.time)
    title = f"{heading}: {moment}"
    if change.after.at_meals:
        since = notation.moment(change.before.time)
        title = _("{setting}: changed between {since} and {moment}", setting=heading, since=since, moment=moment)
    elif change.after.is_snapshot:
        title = _("{setting}: changed at some time before {moment}", setting=heading, moment=moment)
    differences = change.differences
    steps = []
    for row in differences.head(_MOST_DIFFERENCES).itertuples():
        before = setting_value(change.kind, row.before, notation)
        after = setting_value(change.kind, row.after, notation)
        if row.until_min - row.Index == DAY_MIN:
            steps.append(_("All day, {before} became {after}.", before=before, after=after))
        else:
            steps.append(
                _(
                    "From {start} to {end}, {before} became {after}.",
                    start=notation.clock(row.Index),
                    end=notation.clock(row.until_min),
                    before=before,
                    after=after,
                )
            )
    if len(differences) > _MOST_DIFFERENCES:
        steps.append(ngettext("And {n} more.", "And {n} more.", len(differences) - _MOST_DIFFERENCES))
    if change.after.at_meals:
        steps.append(_("This was seen at meals, and may reach into other hours."))
    return Answer(title, paragraph(*steps))


def site_wear(days: tuple[WearDay, ...]) -> Answer:
    solid = [day for day in days if not day.is_thin]
    if len(solid) < 2:
        return Answer(
            _("Too few sites to compare their days"),
            _("A day of wear needs {sites} sites behind it.", sites=FEWEST_SITES),
        )
    first = solid[0]
    last = solid[-1]
    title = _(
        "{first_share} in range on day {first_day} of a site, and {last_share} on day {last_day}",
        first_share=percent(first.shares, Band.IN_RANGE),
        first_day=first.day,
        last_share=percent(last.shares, Band.IN_RANGE),
        last_day=last.day,
    )
    return Answer(title, _("Much else differs between days, so this shows no cause."))


def wear_day_label(day: WearDay) -> str:
    return ngettext("Day {day}<br>{n} site", "Day {day}<br>{n} sites", day.sites, day=day.day)


def lane_name(lane: Lane, timeline: Timeline) -> str:
    name = _(_NAMED_LANES.get(lane.insulin) or _LANE_NAMES[lane.intake])
    return name if timeline.step is None else _("{name}/day", name=name)


def lanes_caption(timeline: Timeline) -> str:
    if not timeline.lanes:
        return ""
    if timeline.step is not None:
        return _(_AVERAGED_OVER[timeline.step])
    return _("Each mark is one entry, sized by its amount; where there is no room for a label, point at it.")


def date_span(start: pd.Timestamp, step: Step) -> str:
    if step is Step.DAY:
        return day_label(start)
    if step is Step.WEEK:
        return _("Week of {date}", date=format_date(start))
    return (
        format_date(start, DateStyle.LONG_MONTH)
        if step is Step.MONTH
        else _("From {month}", month=format_date(start, DateStyle.LONG_MONTH))
    )


def entry_tip(lane: Lane, index: int) -> str:
    name = _(_NAMED_LANES.get(lane.insulin) or _SINGLE_NAMES[lane.intake])
    taken = f"{name}: {format_number(round(lane.amount[index], 2))} {intake_unit(lane.intake)}"
    return (
        _("{amount} over {length}", amount=taken, length=duration(lane.length_min[index]))
        if lane.length_min[index]
        else taken
    )


def amount_a_day_tip(lane: Lane, shown: str) -> str:
    return _("{name}: {amount} a day", name=_(INTAKE_NAMES[lane.intake]), amount=shown)


def basal_tip(steps: BasalSteps, index: int, notation: Notation) -> str:
    start = notation.time(pd.Timestamp(steps.start[index]).round("min"))
    end = notation.time(pd.Timestamp(steps.end[index]).round("min"))
    if steps.suspended[index]:
        return _("Suspended, {start} to {end}", start=start, end=end)
    if steps.automated[index]:
        return _("Automated basal: {rate:.2f} U/h, {start} to {end}", rate=steps.rate[index], start=start, end=end)
    return _("Basal: {rate:.2f} U/h, {start} to {end}", rate=steps.rate[index], start=start, end=end)


def suspension_rows(stops: Suspensions) -> list[tuple[str, str, str, str]]:
    """For each cause: how many, how long in all, and how long a day."""
    return [
        (
            suspension_cause(by_pump),
            format_number(stops.count(by_pump), ","),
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
    return (
        _(_TIMING_NAMES[when], minutes=WITH_MEAL_MIN),
        format_number(meals, ","),
        duration(timing.typical_min(when)) if has_distance else NOTHING,
    )


def bars_are_means(step: Step) -> str:
    return _(_BARS_ARE_MEANS[step])
