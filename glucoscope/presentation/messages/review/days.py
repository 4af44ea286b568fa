"""The calendar, one day, its entries, and the logbook."""

from typing import Any

import pandas as pd

from glucoscope.core.arrays import DAY_MIN, MINUTE
from glucoscope.core.kinds import AUTOMATIC, UNIT_OF_KIND, Kind, Mark
from glucoscope.core.limits import ENOUGH_WEAR
from glucoscope.core.period import Period
from glucoscope.core.readings import SensorTrace
from glucoscope.presentation.messages.review.notation import Answer, Notation, amount, paragraph, percent, wear
from glucoscope.presentation.messages.review.patterns import SLOT_NAMES
from glucoscope.presentation.messages.translation import N_
from glucoscope.presentation.messages.words import count, duration
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.glucose.ranges import BELOW_RANGE, Band
from glucoscope.review.insulin.acting import OnBoard
from glucoscope.review.meals.logbook import Logbook
from glucoscope.review.rates import GOOD_DAY_PERCENT, Rate
from glucoscope.review.results import DayReview
from glucoscope.review.review import Review

ENTRY_NAMES = {
    Kind.METER: "Fingerstick",
    Kind.BOLUS: "Bolus",
    Kind.INSULIN: "Insulin",
    Kind.LONG_ACTING: "Long-acting",
    Kind.CARBS: "Carbs",
    Kind.MEAL: "Meal",
    Kind.EXERCISE: "Exercise",
    Kind.SYMPTOM: "Symptom",
    Kind.NOTE: "Note",
    Kind.CLOCK_CHANGE: "Clock change",
    Kind.SITE_CHANGE: "Site change",
    Kind.RESERVOIR_CHANGE: "Reservoir change",
    Kind.SENSOR_CHANGE: "Sensor change",
    Kind.TEMPORARY_TARGET: "Temporary target",
    Kind.ALARM: "Alarm",
}
WEEKDAYS = (N_("Mon"), N_("Tue"), N_("Wed"), N_("Thu"), N_("Fri"), N_("Sat"), N_("Sun"))
SLOTS_METHOD = "A reading belongs to the meal that the log names, or else to the one whose hours it falls in."

_CLOCKS_DIFFER_MIN = 5
_DAYS_TOLD_AS_DAYS = 100
_BEYOND_RANGE = {Mark.LOW: "Lo", Mark.HIGH: "Hi"}
_INSULIN_NAMES = {Kind.BOLUS: "bolus", Kind.LONG_ACTING: "long-acting", Kind.INSULIN: "insulin"}


def calendar(review: Review) -> Answer:
    tally = review.tally(Rate.DAY_IN_RANGE)
    title = f"{tally.hits} of {count(tally.tries, 'day')} over {GOOD_DAY_PERCENT}% in range"
    if not review.has_sensor:
        return Answer(title, "Each day shows the share of its fingersticks in range. Choose one to open it.")
    text = paragraph(
        f"Each day shows its share in range; days with under {ENOUGH_WEAR}% wear are not counted.",
        "Dots are days with only fingersticks." if len(review.fingersticks_alone) else "",
        "Choose one to open it.",
    )
    return Answer(title if tally.tries else "No full day lies in this period", text)


def day_share(day: DayReview) -> str:
    return percent(day.shares, Band.IN_RANGE) if day.shares else "no data"


def short_date(date: pd.Timestamp) -> str:
    return f"{date.day} {date:%b}"


def full_date(date: pd.Timestamp) -> str:
    return f"{date:%A} {date.day} {date:%B %Y}"


def day_figures(review: Review, notation: Notation) -> str:
    if not len(review.counted):
        return "No readings."
    metrics = review.metrics
    in_range = percent(review.shares, Band.IN_RANGE)
    low = percent(review.shares, *BELOW_RANGE)
    mean = notation.glucose(metrics.mean)
    if not isinstance(metrics, SensorMetrics):
        return f"Of {count(metrics.count, 'fingerstick')}, {in_range} in range and {low} low, with a mean of {mean}."
    thin = f"The sensor saw {wear(metrics.wear)} of the day." if metrics.wear < ENOUGH_WEAR else ""
    return paragraph(f"{in_range} in range and {low} low, with a mean of {mean}.", thin)


def evening_note(shown: Period, notation: Notation) -> str:
    return f"The chart starts at {notation.time(shown.start)} the evening before, to show what led to the early low."


def entry_name(entry: Any) -> str:
    if entry.kind == Kind.BOLUS and entry.detail == AUTOMATIC:
        return "Automatic bolus"
    return ENTRY_NAMES[entry.kind]


def entry_amount(entry: Any, notation: Notation) -> str:
    if pd.isna(entry.value):
        value = _BEYOND_RANGE.get(entry.mark, "")
    elif entry.kind in (Kind.METER, Kind.TEMPORARY_TARGET):
        value = notation.glucose(entry.value)
    else:
        value = f"{round(entry.value, 2):g} {UNIT_OF_KIND[entry.kind]}"
    if not entry.duration_min > 0:
        return value
    return f"{value} over {duration(entry.duration_min)}" if value else duration(entry.duration_min)


def entry_note(entry: Any) -> str:
    return entry.note or ("" if entry.detail == AUTOMATIC else entry.detail)


def on_board(curves: OnBoard) -> Answer:
    if curves.boluses is None and curves.with_basal is None and curves.carbs is None:
        return Answer("The files hold no boluses, basal or carbs for this day")
    if curves.with_basal is None:
        counted = "Automatic boluses are counted; basal and long-acting insulin are not."
    else:
        counted = "The upper line counts all that the pump gave, basal too, so it is more than the pump itself shows."
    return Answer("Insulin and carbs on board", paragraph("Estimated from standard absorption curves.", counted))


def slots(logbook: Logbook, notation: Notation) -> Answer:
    usual = logbook.usual_slots
    lowest, highest = (
        f"{notation.number(end.median_mgdl)} at {SLOT_NAMES[end.slot].lower()}" for end in (usual[0], usual[-1])
    )
    title = f"The median runs from {lowest} to {highest}" if len(usual) > 1 else f"The median is {lowest}"
    left_out = "That leaves out slots with few readings." if len(usual) < len(logbook.slots) else ""
    return Answer(title, paragraph(left_out, "Click a reading to open its day."))


def logbook(review: Review, days: int, notation: Notation) -> Answer:
    key = f"Glucose in {notation.unit}, marked ▼ if low and ▲ if high, over insulin and carbs."
    if isinstance(review.counted, SensorTrace):
        return Answer(f"{count(days, 'day')} with entries and no sensor", key)
    return Answer(f"{count(days, 'day')} with entries", key)


def logbook_entry(entry: Any) -> str:
    """A dose is called by the insulin that the file names, or else by its kind."""
    if entry.kind == Kind.CARBS:
        return f"{amount(entry.value)} g"
    return f"{amount(entry.value)} U {entry.detail or _INSULIN_NAMES[entry.kind]}"


def entry_line(entry: Any, notation: Notation) -> str:
    return " · ".join(part for part in (entry_name(entry), entry_amount(entry, notation), entry_note(entry)) if part)


def entries_title(recorded: int, listed: int) -> str:
    if listed < recorded:
        return f"The first {listed} of {recorded:,} entries"
    return count(recorded, "entry", "entries") if recorded else "The files hold no entries for this day"


def showing(period: Period) -> str:
    return f"Showing {period}."


def last_reading(time: pd.Timestamp, now: pd.Timestamp, notation: Notation) -> str:
    """How old the data are. A clock in another zone can be ahead of ours, and then no age is given."""
    age_min = (now - time) / MINUTE
    if age_min < -_CLOCKS_DIFFER_MIN:
        return f"The last reading is from {notation.moment(time)}."
    if age_min < 1:
        return "The last reading has just come in."
    if age_min < 2 * DAY_MIN:
        return f"The last reading was {duration(age_min)} ago."
    days = (now.normalize() - time.normalize()).days
    if days < _DAYS_TOLD_AS_DAYS:
        return f"The last reading was {days} days ago."
    return f"The last reading is from {time.day} {time:%B %Y}."
