"""Doses, basal, and a pump's settings. These sentences describe, and never advise."""

from dataclasses import dataclass

import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.kinds import Kind
from glucoscope.core.language.dates import DateStyle, day_label, format_date
from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.core.limits import COMPLETE_DAY_SHARE
from glucoscope.presentation.messages.amounts import (
    amount_of_kind,
    carb_decimals,
    carb_ratio_number,
    carb_ratio_unit,
    carb_unit_name,
    carb_value,
    carbs,
    insulin,
    insulin_rate,
    insulin_unit,
    rate_unit,
)
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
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
    Kind.BASAL_SCHEDULE: N_("Basal ({rate_unit})"),
    Kind.CARB_RATIO: N_("Carb ratio ({ratio_unit})"),
    Kind.SENSITIVITY: N_("Sensitivity ({unit} per {insulin_unit})"),
    Kind.TARGET_LOW: N_("Lower target ({unit})"),
    Kind.TARGET_HIGH: N_("Upper target ({unit})"),
}
_SETTING_TERMS = {
    Kind.CARB_RATIO: N_("The carb ratio says how much insulin goes with how many carbs."),
    Kind.SENSITIVITY: N_("Sensitivity is how far the pump expects one unit of insulin to lower glucose."),
}
_TIMING_NAMES = {
    Timing.BEFORE: N_("Before the meal"),
    Timing.WITH: N_("Within {minutes} minutes of it"),
    Timing.AFTER: N_("After the meal"),
    Timing.NO_DOSE: N_("No dose recorded"),
}


_LANE_NAMES = {
    Intake.CARBS: N_("Carbs"),
    Intake.BOLUS: N_("Bolus"),
    # Translators: short for automatic boluses, beside a plot. Up to 8 letters.
    Intake.AUTOMATIC: N_("Auto"),
    Intake.UNTYPED: N_("Insulin"),
    # Translators: short for long-acting insulin, beside a plot. Up to 8 letters.
    Intake.LONG_ACTING: N_("Long"),
    Intake.BASAL: N_("Basal"),
}
_SINGLE_NAMES = INTAKE_NAMES | {
    Intake.BOLUS: N_("Bolus"),
    Intake.AUTOMATIC: N_("Automatic bolus"),
    Intake.UNTYPED: N_("Insulin"),
}
_NAMED_LANES = {
    # Translators: short-acting human insulin (Normalinsulin), beside a plot.
    "regular": N_("Regular"),
    "NPH": N_("NPH"),
    "ultralente": N_("Ultralente"),
}
_AVERAGED_OVER = {
    Step.DAY: N_("Each mark below is the total of one day."),
    Step.WEEK: N_("Each mark below is the average day of one week."),
    Step.MONTH: N_("Each mark below is the average day of one month."),
    Step.QUARTER: N_("Each mark below is the average day of one quarter."),
    Step.YEAR: N_("Each mark below is the average day of one year."),
}
_BARS_ARE_MEANS = {
    Step.WEEK: N_("Each bar is the average day of one week."),
    Step.MONTH: N_("Each bar is the average day of one month."),
    Step.QUARTER: N_("Each bar is the average day of one quarter."),
    Step.YEAR: N_("Each bar is the average day of one year."),
}
_MOST_DIFFERENCES = 4
_WHOLE_FROM = 10


@dataclass(frozen=True)
class Amount:
    label: str
    value: str
    unit: str
    basis: str
    number: float = 0  # as it is shown, for a difference that agrees with the two values
    decimals: int = 0


def total_method() -> str:
    return _(
        "The total daily dose (TDD) adds up your own boluses, automatic boluses, the basal that the pump gave and "
        "long-acting insulin. Only complete days count. With a pump, a day is complete if its basal is known for "
        "{share:.0%} of it. With pens, it needs a long-acting dose, and also a mealtime dose if you record those. "
        "A long-acting dose up to {late} after midnight counts for the evening before.",
        share=COMPLETE_DAY_SHARE,
        late=duration(LATE_DOSE_UNTIL_MIN),
    )


def basal_method() -> str:
    return _(
        "Basal is the background insulin. This is what the pump really gave in each half hour, with temporary rates, "
        "automatic mode and stops. The line is the average of all days. Half of the days lie inside the band."
    )


def timing_method() -> str:
    return _(
        "For each meal with {carbs} of carbs or more, we look for your nearest dose within {minutes} minutes. "
        "Entries within an hour of the first are one meal. Automatic boluses do not count.",
        carbs=carbs(SMALLEST_MEAL_G),
        minutes=DOSE_WITHIN_MIN,
    )


def site_method() -> str:
    return _(
        "The infusion site is where the pump's insulin enters your skin. Day 1 is the first 24 hours after a recorded "
        "change of site. Readings more than {days} days after a change are not counted. A day is pale if it has "
        "readings from fewer than {sites} sites.",
        days=LONGEST_WEAR_DAYS,
        sites=FEWEST_SITES,
    )


def intake_name(intake: Intake, daily: DailyInsulin) -> str:
    """Boluses are called the person's own only where the file tells them from the pump's."""
    if intake is Intake.BOLUS and Intake.AUTOMATIC in daily.parts:
        return _("Own boluses")
    return _(INTAKE_NAMES[intake])


def intake_label(intake: Intake, value: float, is_mean: bool = False) -> str:
    """Beside a mark. A large mean needs no decimals."""
    is_rounded = is_mean and value >= _WHOLE_FROM
    if intake is Intake.CARBS:
        return carbs(value, 0 if is_rounded else 1)
    return insulin(value, ".0f" if is_rounded else "")


def terms() -> str:
    return _(
        "Basal and long-acting insulin work in the background all day. "
        "A bolus is one dose, for a meal or to bring down high glucose."
    )


def _a_day(label: str, number: float, decimals: int, unit: str, basis: str) -> Amount:
    shown = format_number(number, f".{decimals}f")
    return Amount(label, shown, _("{unit} a day", unit=unit), basis, round(float(number), decimals), decimals)


def amounts(daily: DailyInsulin) -> list[Amount]:
    """Insulin and carbs a day, the total first."""
    if daily.total is None:
        basis = ngettext("On the {n} day with doses.", "On the {n} days with doses.", daily.days)
        lines = []
    else:
        basis = ngettext("Over {n} complete day.", "Over {n} complete days.", daily.days)
        lines = [_a_day(_("Total daily dose"), daily.total, 1, insulin_unit(), basis)]
    for intake, units in daily.parts.items():
        share = (
            _("{share} of the total.", share=format_percent(daily.percent_of_total[intake])) if daily.total else basis
        )
        lines.append(_a_day(intake_name(intake, daily), units, 1, insulin_unit(), share))
    if daily.carbs is not None:
        basis = ngettext("On the {n} day with entries.", "On the {n} days with entries.", daily.carb_days)
        lines.append(_a_day(_("Carbs"), carb_value(daily.carbs), carb_decimals(0), carb_unit_name(), basis))
    return lines


def pump_amounts(daily: DailyInsulin) -> list[Amount]:
    lines = []
    if daily.automated_share is not None:
        lines.append(
            Amount(
                _("In automatic mode"),
                format_number(daily.automated_share, ".0f"),
                "%",
                _("Of the time with known basal."),
            )
        )
    if daily.suspended_min is not None:
        lines.append(
            Amount(
                _("Insulin stopped"), format_number(daily.suspended_min, ".0f"), _("min a day"), _("On complete days.")
            )
        )
    if daily.site_changes is not None:
        lines.append(Amount(_("Infusion site changes"), str(daily.site_changes), "", _("In this period.")))
    return lines


def no_amounts(review: Review) -> str:
    if not review.insulin.is_recorded:
        return ""
    if review.insulin.daily.by_date.empty:
        return _("To see insulin and carbs a day, choose a period with at least one whole day.")
    return _("The files hold no insulin or carbs for the whole days of this period.")


def daily_dose(daily: DailyInsulin) -> Answer:
    if daily.total is None:
        return Answer(
            _("There is no total daily dose"),
            _(
                "A total needs a complete day, with its basal or long-acting insulin. This period has no such day. "
                "Below are the doses that are recorded."
            ),
        )
    sentences = [ngettext("The average of {n} complete day.", "The average of {n} complete days.", daily.days)]
    if daily.incomplete_days:
        sentences.append(
            ngettext(
                "On {n} day some insulin is not recorded. That day is pale and is not counted.",
                "On {n} days some insulin is not recorded. Those days are pale and are not counted.",
                daily.incomplete_days,
            )
        )
    if daily.total_only_days:
        sentences.append(
            ngettext(
                "On {n} day the file gives only the day's total basal. This may include automatic corrections.",
                "On {n} days the file gives only the day's total basal. This may include automatic corrections.",
                daily.total_only_days,
            )
        )
    if daily.disputed_days:
        disputed = ngettext(
            "On {n} day the pump's own total differs from the sum of its entries.",
            "On {n} days the pump's own total differs from the sum of its entries.",
            daily.disputed_days,
        )
        sentences += [disputed, _("The pump's total is used, unless it is less than that day's boluses.")]
    return Answer(_("{amount} of insulin a day", amount=insulin(daily.total, ".1f")), paragraph(*sentences))


def none_recorded() -> Answer:
    return Answer(
        _("These files hold no insulin"),
        _("If you take insulin, add a file from your pump, pen or diary. If you do not, nothing is missing."),
    )


def not_held(missing: tuple[Kind, ...]) -> Answer:
    names = {
        # Translators: these six are listed after "Not in these files:".
        Kind.BASAL_RATE: _("a pump's basal"),
        Kind.LONG_ACTING: _("long-acting insulin"),
        Kind.BOLUS: _("mealtime doses"),
        Kind.CARBS: _("carbs"),
        Kind.BASAL_SCHEDULE: _("pump settings"),
        Kind.SITE_CHANGE: _("infusion site changes"),
    }
    return Answer(
        _("Not in these files: {kinds}", kinds=listed([names[kind] for kind in missing])),
        _("Not recorded does not mean zero. A file from the app of your pump or pen may hold more."),
    )


def basal(profile: BasalProfile, daily: DailyInsulin, notation: Notation) -> Answer:
    lowest = insulin_rate(profile.mean[profile.lowest])
    highest = insulin_rate(profile.mean[profile.highest])
    title = _(
        "Average basal ran from {lowest} at {lowest_at} to {highest} at {highest_at}",
        lowest=lowest,
        lowest_at=notation.clock(profile.minute[profile.lowest]),
        highest=highest,
        highest_at=notation.clock(profile.minute[profile.highest]),
    )
    if lowest == highest:
        title = _("Average basal was {rate} at every hour", rate=lowest)
    automation = _("The files do not say that the pump was in automatic mode.")
    if daily.automated_share is not None:
        automation = _(
            "The pump was in automatic mode for {share} of the time.", share=format_percent(daily.automated_share)
        )
    elif daily.total is None:
        automation = ""
    return Answer(title, paragraph(ngettext("Based on {n} day.", "Based on {n} days.", profile.days), automation))


def basal_totals(days: int, stretches: int) -> Answer:
    title = ngettext(
        "On {n} day the pump gives its basal as one total", "On {n} days the pump gives its basal as one total", days
    )
    if not stretches:
        return Answer(title, _("It does not say how much it gave in each hour."))
    return Answer(
        title,
        _(
            "It gives the basal for each hour only at the times below, when it was in manual mode. "
            "These amounts are part of each day's total."
        ),
    )


def stretch_row(start: pd.Timestamp, end: pd.Timestamp, units: float, notation: Notation) -> list[str]:
    return [notation.moment(start), duration((end - start) / pd.Timedelta(minutes=1)), insulin(units, ".1f")]


def suspensions(stops: Suspensions) -> Answer:
    known = _("The basal is known for {length}.", length=duration(stops.basal_known_min))
    if stops.table.empty:
        return Answer(_("No insulin stop is recorded"), known)
    title = ngettext(
        "Insulin was stopped {n} time, for {length}",
        "Insulin was stopped {n} times, for {length} in total",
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
                "{n} meal is not counted, because its day has no dose recorded.",
                "{n} meals are not counted, because their days have no dose recorded.",
                timing.on_days_without_doses,
            )
        )
    return Answer(title, paragraph(*sentences))


def settings(result: Settings) -> Answer:
    title = _("Settings on {date:day_date}", date=result.last_seen)
    text = (
        ngettext("The files show {n} change.", "The files show {n} changes.", len(result.changes))
        if result.changes
        else _("The files show no change.")
    )
    later = (
        _("They were read from the pump after this period. During it, they may have been different.")
        if result.seen_later
        else ""
    )
    source = ""
    if any(schedule.at_meals for schedule in result.in_force.values()):
        source = _("The carb ratios come from your meal doses. For hours without a meal they are not known.")
    return Answer(title, paragraph(source, later, text))


def setting_heading(kind: Kind, notation: Notation) -> str:
    units = {"rate_unit": rate_unit(), "ratio_unit": carb_ratio_unit(), "insulin_unit": insulin_unit()}
    return _(_SETTING_HEADINGS[kind], unit=notation.unit, **units)


def setting_terms(result: Settings) -> str:
    return paragraph(*(_(meaning) for kind, meaning in _SETTING_TERMS.items() if kind in result.in_force))


def setting_value(kind: Kind, value: float, notation: Notation) -> str:
    if pd.isna(value):
        return _("not known")
    if kind is Kind.CARB_RATIO:
        return carb_ratio_number(value)
    if kind is Kind.BASAL_SCHEDULE:
        return format_number(round(value, 3))
    return notation.number(value)


def settings_table(result: Settings, notation: Notation) -> tuple[list[str], list[list[str]]]:
    """The header and the rows."""
    table = result.table
    header = [_("Starts at"), *(setting_heading(Kind(name), notation) for name in table)]
    rows = [
        [notation.clock(minute), *(setting_value(Kind(name), value, notation) for name, value in values.items())]
        for minute, values in table.iterrows()
    ]
    return header, rows


def setting_change(change: SettingChange, notation: Notation) -> Answer:
    heading = setting_heading(change.kind, notation)
    moment = notation.moment(change.after.time)
    title = _("{setting}: changed on {moment}", setting=heading, moment=moment)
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
        steps.append(
            ngettext(
                "{n} more part of the day changed.",
                "{n} more parts of the day changed.",
                len(differences) - _MOST_DIFFERENCES,
            )
        )
    if change.after.at_meals:
        steps.append(_("This was seen at meals. Other hours may have changed too."))
    return Answer(title, paragraph(*steps))


def site_wear(days: tuple[WearDay, ...]) -> Answer:
    solid = [day for day in days if not day.is_thin]
    if len(solid) < 2:
        return Answer(
            _("Too few infusion sites to compare their days"),
            _("Each day needs readings from at least {sites} sites.", sites=FEWEST_SITES),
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
    return Answer(title, _("Days differ in many other ways, so the site may not be the cause."))


def wear_day_label(day: WearDay) -> str:
    return "<br>".join([_("Day {day}", day=day.day), ngettext("{n} site", "{n} sites", day.sites)])


def lane_name(lane: Lane, timeline: Timeline) -> str:
    name = _(_NAMED_LANES.get(lane.insulin) or _LANE_NAMES[lane.intake])
    return name if timeline.step is None else _("{name}/day", name=name)


def lanes_caption(timeline: Timeline) -> str:
    if not timeline.lanes:
        return ""
    if timeline.step is not None:
        return _(_AVERAGED_OVER[timeline.step])
    return _("Each mark is one entry. A larger mark is a larger amount. Point at a mark to read it.")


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
    kind = Kind.CARBS if lane.intake is Intake.CARBS else Kind.INSULIN
    taken = _("{name}: {amount}", name=name, amount=amount_of_kind(kind, lane.amount[index]))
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
        return _("Insulin stopped, {start} to {end}", start=start, end=end)
    rate = insulin_rate(steps.rate[index])
    if steps.automated[index]:
        return _("Automatic basal: {rate}, {start} to {end}", rate=rate, start=start, end=end)
    return _("Basal: {rate}, {start} to {end}", rate=rate, start=start, end=end)


def suspension_header() -> list[str]:
    return [_("Insulin stopped"), _("How often"), _("In total"), _("Per day")]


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


def timing_header() -> list[str]:
    # Translators: the usual time between a dose and its meal.
    return [_("Dose"), _("Meals"), _("Usual gap")]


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
