"""What a row of a record can be."""

from enum import StrEnum


class Kind(StrEnum):
    """The values are the plain table's `kind` column."""

    SENSOR = "sensor"
    SCAN = "scan"  # an extra look at the sensor, outside the statistics
    METER = "meter"
    BOLUS = "bolus"
    LONG_ACTING = "long_acting"
    INSULIN = "insulin"  # a dose whose type the file does not give
    BASAL_RATE = "basal_rate"  # its `detail` is a Delivery
    BASAL_PERCENT = "basal_percent"  # a share of the scheduled rate; 100 is no change
    # Ends the Delivery that its `detail` names, or else a suspension. Automation is back within any `duration_min`.
    BASAL_RESUME = "basal_resume"
    AUTO_BASAL = "auto_basal"  # one automatic micro-dose
    AUTO_TOTAL = "auto_total"  # a whole day's automatic insulin
    BASAL_TOTAL = "basal_total"  # a whole day's basal
    INSULIN_TOTAL = "insulin_total"  # a whole day's basal and boluses
    BASAL_SCHEDULE = "basal_schedule"
    CARB_RATIO = "carb_ratio"
    SENSITIVITY = "sensitivity"
    TARGET_LOW = "target_low"
    TARGET_HIGH = "target_high"
    TEMPORARY_TARGET = "temporary_target"  # one with no value ends the one before
    SITE_CHANGE = "site_change"
    RESERVOIR_CHANGE = "reservoir_change"
    SENSOR_CHANGE = "sensor_change"
    ALARM = "alarm"  # its `detail` is the device's own name for it
    CARBS = "carbs"
    MEAL = "meal"  # food with no amount
    EXERCISE = "exercise"
    SYMPTOM = "symptom"
    NOTE = "note"
    FORECAST = "forecast"  # by the person's own loop: `detail` names it, and `duration_min` is how far ahead
    CLOCK_CHANGE = "clock_change"  # how far the clock moved, stamped on the old clock


class Mark(StrEnum):
    """A reading that the device gave as beyond its range."""

    LOW = "low"
    HIGH = "high"


class Delivery(StrEnum):
    """How a basal rate came about."""

    SCHEDULED = ""
    TEMPORARY = "temporary"  # set by the person
    AUTOMATIC = "automatic"  # set by an algorithm
    SUSPENDED = "suspended"  # by the person, or for a cause that the file does not give
    SUSPENDED_BY_PUMP = "suspended_by_pump"


GLUCOSE_KINDS = (Kind.SENSOR, Kind.SCAN, Kind.METER)
DOSE_KINDS = (Kind.BOLUS, Kind.LONG_ACTING, Kind.INSULIN)
# Their `note` says what was eaten or done.
DESCRIBED_KINDS = (Kind.CARBS, Kind.MEAL, Kind.EXERCISE)
DAY_TOTAL_KINDS = (Kind.AUTO_TOTAL, Kind.BASAL_TOTAL, Kind.INSULIN_TOTAL)
# A setting is several rows of one time: one for each part of the day, which starts at its `from_min`.
SETTING_KINDS = (Kind.BASAL_SCHEDULE, Kind.CARB_RATIO, Kind.SENSITIVITY, Kind.TARGET_LOW, Kind.TARGET_HIGH)
# A whole profile or a switch to one, which only merging can turn into settings. No record holds it.
PROFILE = "profile"
# These may rightly be years older than the rest.
UNDATED_KINDS = (*SETTING_KINDS, PROFILE)

# The `detail` of a bolus that a pump gave by itself.
AUTOMATIC = "automatic"
# The `detail` of a bolus or of carbs that were spread evenly over their `duration_min`.
EXTENDED = "extended"
# The `detail` of a setting that was read off the pump at that time, and may have been made long before.
SNAPSHOT = "snapshot"
# The `detail` of a day's total whose file ended before the day did, in the plain table that takes that file's place.
PART_DAY = "part_day"
# The `detail` of a carb ratio that one meal was dosed with. It tells of no other time of day.
AT_MEAL = "at_meal"
# The `detail` of a basal schedule that the pump followed in place of its setting, until the next schedule.
TEMPORARY = "temporary"

UNIT_OF_KIND: dict[Kind, str] = {
    Kind.SENSOR: "mg/dL",
    Kind.SCAN: "mg/dL",
    Kind.METER: "mg/dL",
    Kind.BOLUS: "U",
    Kind.LONG_ACTING: "U",
    Kind.INSULIN: "U",
    Kind.BASAL_RATE: "U/h",
    Kind.BASAL_PERCENT: "%",
    Kind.BASAL_RESUME: "",
    Kind.AUTO_BASAL: "U",
    Kind.AUTO_TOTAL: "U",
    Kind.BASAL_TOTAL: "U",
    Kind.INSULIN_TOTAL: "U",
    Kind.BASAL_SCHEDULE: "U/h",
    Kind.CARB_RATIO: "g/U",
    Kind.SENSITIVITY: "mg/dL/U",
    Kind.TARGET_LOW: "mg/dL",
    Kind.TARGET_HIGH: "mg/dL",
    Kind.TEMPORARY_TARGET: "mg/dL",
    Kind.SITE_CHANGE: "",
    Kind.RESERVOIR_CHANGE: "",
    Kind.SENSOR_CHANGE: "",
    Kind.ALARM: "",
    Kind.CARBS: "g",
    Kind.MEAL: "",
    Kind.EXERCISE: "",
    Kind.SYMPTOM: "",
    Kind.NOTE: "",
    Kind.FORECAST: "mg/dL",
    Kind.CLOCK_CHANGE: "min",
}
