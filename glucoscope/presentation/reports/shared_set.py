"""The two documents that go with a pseudonymised set. They describe its English columns, and are in English too."""

from collections.abc import Collection, Mapping

from glucoscope.cohort.pseudonymising import Removed
from glucoscope.core.kinds import UNIT_OF_KIND, Kind
from glucoscope.readers.tables.archives import REMOVED_NAME
from glucoscope.version import __version__

COLUMNS = {
    "person": "A random id. It is also the file's name.",
    "time": "On the person's local clock, moved by a whole number of weeks that is their own. "
    "Weekdays, times of day and intervals are true; dates and seasons are not.",
    "kind": "What the row is: see below.",
    "value": "In the row's unit.",
    "unit": "Glucose is always in mg/dL.",
    "source_value": "A glucose value as the device gave it, where that was in mmol/L.",
    "source_unit": "The unit in which the device gave it.",
    "fold": "1 on the second pass through an hour that the clock repeated.",
    "detail": "A fixed word for the sort of dose, basal rate, setting, meal time or forecast.",
    "mark": "`low` or `high` for a reading beyond the device's range. The value is then its limit.",
    "duration_min": "How long it lasted or, for a forecast, how far ahead it looks.",
    "isig": "The sensor's raw current, in nA.",
    "from_min": "The minute of the day from which a pump's setting holds.",
    "pump_number": "Which pump's log the row is from, for someone with several pumps or several files of one.",
}
KINDS = {
    Kind.SENSOR: "A continuous sensor's reading",
    Kind.SCAN: "An extra look at the sensor, outside the statistics",
    Kind.METER: "A fingerstick",
    Kind.BOLUS: "Rapid or regular insulin",
    Kind.LONG_ACTING: "Long-acting insulin",
    Kind.INSULIN: "A dose whose type is not known",
    Kind.BASAL_RATE: "The pump's rate from this time on",
    Kind.BASAL_PERCENT: "A share of the scheduled rate",
    Kind.BASAL_RESUME: "The end of a suspension, or of the delivery that `detail` names",
    Kind.AUTO_BASAL: "One automatic micro-dose",
    Kind.AUTO_TOTAL: "A whole day's automatic insulin",
    Kind.BASAL_TOTAL: "A whole day's basal insulin",
    Kind.INSULIN_TOTAL: "A whole day's insulin",
    Kind.BASAL_SCHEDULE: "A setting: the scheduled basal rate",
    Kind.CARB_RATIO: "A setting: the carb ratio",
    Kind.SENSITIVITY: "A setting: insulin sensitivity",
    Kind.TARGET_LOW: "A setting: the low end of the pump's target",
    Kind.TARGET_HIGH: "A setting: the high end of the pump's target",
    Kind.TEMPORARY_TARGET: "A temporary target or, with no value, its end",
    Kind.SITE_CHANGE: "A new infusion site",
    Kind.RESERVOIR_CHANGE: "A new reservoir",
    Kind.SENSOR_CHANGE: "A new sensor",
    Kind.ALARM: "A device's alarm",
    Kind.CARBS: "Carbohydrate",
    Kind.MEAL: "Food with no amount",
    Kind.EXERCISE: "Exercise",
    Kind.SYMPTOM: "A symptom",
    Kind.FORECAST: "A forecast by the person's own loop",
    Kind.CLOCK_CHANGE: "How far the clock moved, stamped on the old clock",
}
_REMOVED = {
    Removed.NOTES: "Notes in the files, with their rows",
    Removed.WORDS: "Words on other rows, such as what was eaten",
    Removed.DETAILS: "Free text in `detail`, such as the names of alarms and insulins",
    Removed.OUTSIDE_FORECASTS: "Other models' forecasts, with their rows",
    Removed.EXCLUDED_READINGS: "Readings that were excluded",
    Removed.UNCOUNTED_READINGS: "A second sensor's readings, where the first sensor's counted",
    Removed.SETTING_DATES: "The dates of pump settings from before the first day; they now stand just before it",
}
_DICTIONARY = """\
# A pseudonymised set of glucose data

Written by Glucoscope {version}. Each CSV file is one person's, in UTF-8, with a row for each reading or event.
`glucoscope summary FOLDER` reads them.
{removed} says what was taken out, and what could still identify someone.

| Column | Meaning |
|---|---|
{columns}

| Kind | Unit | Meaning |
|---|---|---|
{kinds}
"""
_REMOVALS = """\
# What was removed

For everyone: names, birth dates, record numbers, true dates, time zones and offsets, the names of files, devices and
sensors, serial numbers, and the notes, tags, laboratory results and glucose targets that were kept in Glucoscope.

| Also removed | Rows |
|---|---|
{rows}

## This set is pseudonymised, not anonymous

- Whoever has the key can name everyone, and restore the dates.
- Whoever has some of a person's readings can find that person here.
- Changes of the clock are kept, since the figures rest on them. A change to or from summer time hints at the true
  dates and the region. The device's unit and a person's daily habits are hints too.

Treat it as health data about people.
"""


def dictionary(kinds: Collection[str]) -> str:
    """Of the kinds of row that the set has."""
    columns = [f"| `{name}` | {meaning} |" for name, meaning in COLUMNS.items()]
    used = [f"| `{kind}` | {UNIT_OF_KIND[kind]} | {meaning} |" for kind, meaning in KINDS.items() if kind in kinds]
    return _DICTIONARY.format(
        version=__version__, removed=REMOVED_NAME, columns="\n".join(columns), kinds="\n".join(used)
    )


def removals(removed: Mapping[Removed, int]) -> str:
    rows = [f"| {meaning} | {removed.get(what, 0):,} |" for what, meaning in _REMOVED.items()]
    return _REMOVALS.format(rows="\n".join(rows))
