"""The calendar, one day, its entries, and the logbook."""

from typing import Any

import pandas as pd

from glucoscope.core.arrays import DAY_MIN, MINUTE
from glucoscope.core.kinds import AUTOMATIC, Kind, Mark
from glucoscope.core.language.dates import DateStyle, format_date
from glucoscope.core.limits import ENOUGH_WEAR
from glucoscope.core.period import Period
from glucoscope.core.readings import SensorTrace
from glucoscope.presentation.messages.amounts import amount_of_kind, carbs, insulin
from glucoscope.presentation.messages.details import detail_name
from glucoscope.presentation.messages.review.notation import (
    METER_HIGH,
    METER_LOW,
    Answer,
    Notation,
    paragraph,
    percent,
    wear,
)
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
    Kind.LONG_ACTING: N_("Long-acting insulin"),
    Kind.CARBS: N_("Carbs"),
    Kind.MEAL: N_("Meal"),
    Kind.EXERCISE: N_("Exercise"),
    Kind.SYMPTOM: N_("Symptom"),
    Kind.NOTE: N_("Note"),
    Kind.CLOCK_CHANGE: N_("Clock change"),
    Kind.SITE_CHANGE: N_("Infusion site change"),
    Kind.RESERVOIR_CHANGE: N_("Reservoir change"),
    Kind.SENSOR_CHANGE: N_("Sensor change"),
    Kind.TEMPORARY_TARGET: N_("Temporary target"),
    Kind.ALARM: N_("Alarm"),
}


_CLOCKS_DIFFER_MIN = 5
_DAYS_TOLD_AS_DAYS = 100
_BEYOND_RANGE = {Mark.LOW: METER_LOW, Mark.HIGH: METER_HIGH}
_LOGGED_DOSES = {
    Kind.BOLUS: N_("{dose} bolus"),
    Kind.LONG_ACTING: N_("{dose} long-acting"),
    Kind.INSULIN: N_("{dose} insulin"),
}
# Shorter than their usual names, since a logbook's cells are narrow.
_LOGGED_INSULINS = {
    # Translators: short-acting human insulin, in a narrow cell.
    "regular": N_("{dose} regular"),
    "NPH": N_("{dose} NPH"),
}
_AT_SLOT = {
    Slot.NIGHT: N_("{glucose} at night"),
    Slot.BREAKFAST: N_("{glucose} at breakfast"),
    Slot.LUNCH: N_("{glucose} at lunch"),
    Slot.DINNER: N_("{glucose} at dinner"),
    Slot.BEDTIME: N_("{glucose} at bedtime"),
}


def slots_method() -> str:
    return _(
        "A reading belongs to the meal that the log names. If it names none, the time of day decides. "
        "The typical reading is the median: half of the readings are lower, and half are higher."
    )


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
        return Answer(title, _("Each day shows the percent of its fingersticks in range. Choose one to open it."))
    text = paragraph(
        _("Numbers are time in range."),
        _(
            "Days with under {wear}% of their readings are dashed and not counted.",
            wear=ENOUGH_WEAR,
        ),
        _("Dots are days with only fingersticks.") if len(review.fingersticks_alone) else "",
        _("Choose one to open it."),
    )
    return Answer(title if tally.tries else _("This period has no full day of readings"), text)


def _days_in_range(review: Review) -> str:
    days = comparable_days(review.metrics.all_day, review.target)
    if days.empty:
        return _("This period has no full day of readings")
    shares = shares_by_row(days.sort_values("in_range"))
    lowest, highest = percent(shares[0], Band.IN_RANGE), percent(shares[-1], Band.IN_RANGE)
    if lowest == highest:
        return _("Each day was {share} in range", share=lowest)
    return _("Days were from {lowest} to {highest} in range", lowest=lowest, highest=highest)


def day_share(day: DayReview) -> str:
    return percent(day.shares, Band.IN_RANGE) if day.shares else _("no data")


def day_figures(review: Review, notation: Notation) -> str:
    if not len(review.counted):
        return _("No readings.")
    metrics = review.metrics
    in_range = percent(review.shares, Band.IN_RANGE)
    low = percent(review.shares, *BELOW_RANGE)
    mean = notation.glucose(metrics.mean)
    if not isinstance(metrics, SensorMetrics):
        return ngettext(
            "{n} fingerstick: {in_range} in range and {low} low. The average was {mean}.",
            "{n} fingersticks: {in_range} in range and {low} low. The average was {mean}.",
            metrics.count,
            in_range=in_range,
            low=low,
            mean=mean,
        )
    thin = _("Only {share} of the day has readings.", share=wear(metrics.wear)) if metrics.wear < ENOUGH_WEAR else ""
    return paragraph(
        _("{in_range} in range and {low} low. The average was {mean}.", in_range=in_range, low=low, mean=mean), thin
    )


def evening_note(shown: Period, notation: Notation) -> str:
    return _(
        "The chart starts at {time} the evening before, to show what came before the early low.",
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
        value = amount_of_kind(entry.kind, entry.value)
    if not entry.duration_min > 0:
        return value
    length = duration(entry.duration_min)
    # Translators: an amount that was spread over a length of time, such as "4 U over 2 h".
    return _("{amount} over {length}", amount=value, length=length) if value else length


def entry_note(entry: Any) -> str:
    return entry.note or ("" if entry.detail == AUTOMATIC else detail_name(entry.detail))


def carbs_on_board() -> Answer:
    return Answer(_("Carbs still acting (on board)"), _("This is an estimate, from how fast carbs usually act."))


def on_board(curves: OnBoard) -> Answer:
    if curves.boluses is None and curves.with_basal is None and curves.carbs is None:
        return Answer(_("No boluses, basal insulin or carbs are recorded for this day"))
    if curves.with_basal is None:
        counted = _("Automatic boluses are counted. Basal (background) and long-acting insulin are not.")
    else:
        counted = _(
            "The upper line also counts basal (background) insulin, so it is higher than the number on the pump."
        )
    estimate = _("This is an estimate, from how fast insulin and carbs usually act.")
    return Answer(_("Insulin and carbs still acting (on board)"), paragraph(estimate, counted))


def slots(logbook: Logbook, notation: Notation) -> Answer:
    usual = logbook.usual_slots
    lowest, highest = (_(_AT_SLOT[end.slot], glucose=notation.number(end.median_mgdl)) for end in (usual[0], usual[-1]))
    title = _("The typical reading is {median}", median=lowest)
    if len(usual) > 1:
        title = _("Typical readings go from {lowest} to {highest}", lowest=lowest, highest=highest)
    left_out = _("Times with few readings are left out.") if len(usual) < len(logbook.slots) else ""
    return Answer(title, paragraph(left_out, _("Click a reading to open its day.")))


def logbook(review: Review, days: int, notation: Notation) -> Answer:
    key = _("Glucose in {unit} (▼ low, ▲ high), then insulin and carbs.", unit=notation.unit)
    if not review.insulin.is_recorded:
        key = _("Glucose in {unit} (▼ low, ▲ high), then any carbs.", unit=notation.unit)
    if isinstance(review.counted, SensorTrace):
        return Answer(ngettext("{n} day with entries and no sensor", "{n} days with entries and no sensor", days), key)
    return Answer(ngettext("{n} day with entries", "{n} days with entries", days), key)


def logbook_entry(entry: Any) -> str:
    """A dose is called by the insulin that the file names, or else by its kind."""
    if entry.kind == Kind.CARBS:
        return carbs(entry.value)
    dose = insulin(entry.value)
    if entry.detail in _LOGGED_INSULINS:
        return _(_LOGGED_INSULINS[entry.detail], dose=dose)
    return f"{dose} {detail_name(entry.detail)}" if entry.detail else _(_LOGGED_DOSES[entry.kind], dose=dose)


def entry_line(entry: Any, notation: Notation) -> str:
    return " · ".join(part for part in (entry_name(entry), entry_amount(entry, notation), entry_note(entry)) if part)


def entries_title(recorded: int, listed: int) -> str:
    if listed < recorded:
        return _("The first {listed} of {recorded:,} entries", listed=listed, recorded=recorded)
    return ngettext("{n} entry", "{n} entries", recorded) if recorded else _("No entries are recorded for this day")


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
