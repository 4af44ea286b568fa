"""The calendar, one day, its entries, and the logbook."""

from typing import Any

import pandas as pd

from glucoscope.core.arrays import DAY_MIN, MINUTE
from glucoscope.core.kinds import AUTOMATIC, UNIT_OF_KIND, Kind, Mark
from glucoscope.core.language.dates import DateStyle, format_date
from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import ENOUGH_WEAR
from glucoscope.core.period import Period
from glucoscope.core.readings import SensorTrace
from glucoscope.presentation.messages.review.notation import Answer, Notation, amount, paragraph, percent, wear
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import duration
from glucoscope.review.glucose.daily import comparable_days, shares_by_row
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.glucose.ranges import BELOW_RANGE, Band
from glucoscope.review.insulin.on_board import OnBoard
from glucoscope.review.meals.logbook import Logbook, Slot
from glucoscope.review.rates import GOOD_DAY_PERCENT, Rate
from glucoscope.review.results import DayReview
from glucoscope.review.review import Review

ENTRY_NAMES = {
    Kind.METER: N_("Fingerstick"),
    Kind.BOLUS: N_("Bolus"),
    Kind.INSULIN: N_("Insulin"),
    Kind.LONG_ACTING: N_("Long-acting"),
    Kind.CARBS: N_("Carbs"),
    Kind.MEAL: N_("Meal"),
    Kind.EXERCISE: N_("Exercise"),
    Kind.SYMPTOM: N_("Symptom"),
    Kind.NOTE: N_("Note"),
    Kind.CLOCK_CHANGE: N_("Clock change"),
    Kind.SITE_CHANGE: N_("Site change"),
    Kind.RESERVOIR_CHANGE: N_("Reservoir change"),
    Kind.SENSOR_CHANGE: N_("Sensor change"),
    Kind.TEMPORARY_TARGET: N_("Temporary target"),
    Kind.ALARM: N_("Alarm"),
}


_CLOCKS_DIFFER_MIN = 5
_DAYS_TOLD_AS_DAYS = 100
_BEYOND_RANGE = {Mark.LOW: N_("Lo"), Mark.HIGH: N_("Hi")}
_LOGGED_DOSES = {
    Kind.BOLUS: N_("{units} U bolus"),
    Kind.LONG_ACTING: N_("{units} U long-acting"),
    Kind.INSULIN: N_("{units} U insulin"),
}
_AT_SLOT = {
    Slot.NIGHT: N_("{glucose} at night"),
    Slot.BREAKFAST: N_("{glucose} at breakfast"),
    Slot.LUNCH: N_("{glucose} at lunch"),
    Slot.DINNER: N_("{glucose} at dinner"),
    Slot.BEDTIME: N_("{glucose} at bedtime"),
}


def slots_method() -> str:
    return _("A reading belongs to the meal that the log names, or else to the one whose hours it falls in.")


def calendar(review: Review) -> Answer:
    tally = review.tally(Rate.DAY_IN_RANGE)
    title = ngettext(
        "{hits} of {n} day over {percent}% in range",
        "{hits} of {n} days over {percent}% in range",
        tally.tries,
        hits=tally.hits,
        percent=GOOD_DAY_PERCENT,
    )
    if review.target.is_without_goals:  # the count above is against a goal
        title = _days_in_range(review)
    if not review.has_sensor:
        return Answer(title, _("Each day shows the share of its fingersticks in range. Choose one to open it."))
    text = paragraph(
        _(
            "Each day shows its share in range; days with under {wear}% wear are dashed, and not counted.",
            wear=ENOUGH_WEAR,
        ),
        _("Dots are days with only fingersticks.") if len(review.fingersticks_alone) else "",
        _("Choose one to open it."),
    )
    return Answer(title if tally.tries else _("No full day lies in this period"), text)


def _days_in_range(review: Review) -> str:
    days = comparable_days(review.metrics.all_day, review.target)
    if days.empty:
        return _("No full day lies in this period")
    shares = shares_by_row(days.sort_values("in_range"))
    lowest, highest = percent(shares[0], Band.IN_RANGE), percent(shares[-1], Band.IN_RANGE)
    if lowest == highest:
        return _("Each day was {share} in range", share=lowest)
    return _("Days were from {lowest} to {highest} in range", lowest=lowest, highest=highest)


def day_share(day: DayReview) -> str:
    return percent(day.shares, Band.IN_RANGE) if day.shares else _("no data")


def short_date(date: pd.Timestamp) -> str:
    return format_date(date, DateStyle.DAY_MONTH)


def full_date(date: pd.Timestamp) -> str:
    return format_date(date, DateStyle.FULL_DATE)


def day_figures(review: Review, notation: Notation) -> str:
    if not len(review.counted):
        return _("No readings.")
    metrics = review.metrics
    in_range = percent(review.shares, Band.IN_RANGE)
    low = percent(review.shares, *BELOW_RANGE)
    mean = notation.glucose(metrics.mean)
    if not isinstance(metrics, SensorMetrics):
        return ngettext(
            "Of {n} fingerstick, {in_range} in range and {low} low, with a mean of {mean}.",
            "Of {n} fingersticks, {in_range} in range and {low} low, with a mean of {mean}.",
            metrics.count,
            in_range=in_range,
            low=low,
            mean=mean,
        )
    thin = _("The sensor saw {share} of the day.", share=wear(metrics.wear)) if metrics.wear < ENOUGH_WEAR else ""
    return paragraph(
        _("{in_range} in range and {low} low, with a mean of {mean}.", in_range=in_range, low=low, mean=mean), thin
    )


def evening_note(shown: Period, notation: Notation) -> str:
    return _(
        "The chart starts at {time} the evening before, to show what led to the early low.",
        time=notation.time(shown.start),
    )


def entry_name(entry: Any) -> str:
    if entry.kind == Kind.BOLUS and entry.detail == AUTOMATIC:
        return _("Automatic bolus")
    return _(ENTRY_NAMES[entry.kind])


def entry_amount(entry: Any, notation: Notation) -> str:
    if pd.isna(entry.value):
        value = _(_BEYOND_RANGE.get(entry.mark, ""))
    elif entry.kind in (Kind.METER, Kind.TEMPORARY_TARGET):
        value = notation.glucose(entry.value)
    else:
        value = f"{format_number(round(entry.value, 2))} {UNIT_OF_KIND[entry.kind]}"
    if not entry.duration_min > 0:
        return value
    return (
        _("{amount} over {length}", amount=value, length=duration(entry.duration_min))
        if value
        else duration(entry.duration_min)
    )


def entry_note(entry: Any) -> str:
    return entry.note or ("" if entry.detail == AUTOMATIC else entry.detail)


def carbs_on_board() -> Answer:
    return Answer(_("Carbs on board"), _("Estimated from a standard absorption curve."))


def on_board(curves: OnBoard) -> Answer:
    if curves.boluses is None and curves.with_basal is None and curves.carbs is None:
        return Answer(_("The files hold no boluses, basal or carbs for this day"))
    if curves.with_basal is None:
        counted = _("Automatic boluses are counted; basal and long-acting insulin are not.")
    else:
        counted = _(
            "The upper line counts all that the pump gave, basal too, so it is more than the pump itself shows."
        )
    return Answer(_("Insulin and carbs on board"), paragraph(_("Estimated from standard absorption curves."), counted))


def slots(logbook: Logbook, notation: Notation) -> Answer:
    usual = logbook.usual_slots
    lowest, highest = (_(_AT_SLOT[end.slot], glucose=notation.number(end.median_mgdl)) for end in (usual[0], usual[-1]))
    title = _("The median is {median}", median=lowest)
    if len(usual) > 1:
        title = _("The median runs from {lowest} to {highest}", lowest=lowest, highest=highest)
    left_out = _("That leaves out slots with few readings.") if len(usual) < len(logbook.slots) else ""
    return Answer(title, paragraph(left_out, _("Click a reading to open its day.")))


def logbook(review: Review, days: int, notation: Notation) -> Answer:
    key = _("Glucose in {unit}, marked ▼ if low and ▲ if high, over insulin and carbs.", unit=notation.unit)
    if not review.insulin.is_recorded:
        key = _("Glucose in {unit}, marked ▼ if low and ▲ if high, over any carbs.", unit=notation.unit)
    if isinstance(review.counted, SensorTrace):
        return Answer(ngettext("{n} day with entries and no sensor", "{n} days with entries and no sensor", days), key)
    return Answer(ngettext("{n} day with entries", "{n} days with entries", days), key)


def logbook_entry(entry: Any) -> str:
    """A dose is called by the insulin that the file names, or else by its kind."""
    if entry.kind == Kind.CARBS:
        return f"{amount(entry.value)} g"
    if entry.detail:
        return _("{units} U {insulin}", units=amount(entry.value), insulin=entry.detail)
    return _(_LOGGED_DOSES[entry.kind], units=amount(entry.value))


def entry_line(entry: Any, notation: Notation) -> str:
    return " · ".join(part for part in (entry_name(entry), entry_amount(entry, notation), entry_note(entry)) if part)


def entries_title(recorded: int, listed: int) -> str:
    if listed < recorded:
        return _("The first {listed} of {recorded:,} entries", listed=listed, recorded=recorded)
    return ngettext("{n} entry", "{n} entries", recorded) if recorded else _("The files hold no entries for this day")


def showing(period: Period) -> str:
    return _("Showing {period}.", period=period)


def last_reading(time: pd.Timestamp, now: pd.Timestamp, notation: Notation) -> str:
    """How old the data are. A clock in another zone can be ahead of ours, and then no age is given."""
    age_min = (now - time) / MINUTE
    if age_min < -_CLOCKS_DIFFER_MIN:
        return _("The last reading is from {when}.", when=notation.moment(time))
    if age_min < 1:
        return _("The last reading has just come in.")
    if age_min < 2 * DAY_MIN:
        return _("The last reading was {length} ago.", length=duration(age_min))
    days = (now.normalize() - time.normalize()).days
    if days < _DAYS_TOLD_AS_DAYS:
        return ngettext("The last reading was {n} day ago.", "The last reading was {n} days ago.", days)
    return _("The last reading is from {when}.", when=format_date(time, DateStyle.LONG_DATE))
