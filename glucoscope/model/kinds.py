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
    BASAL_RATE = "basal_rate"
    BASAL_RESUME = "basal_resume"  # the pump goes back to its schedule
    AUTO_BASAL = "auto_basal"  # one automatic micro-dose
    AUTO_TOTAL = "auto_total"  # a whole day's automatic insulin
    CARBS = "carbs"
    MEAL = "meal"  # food with no amount
    EXERCISE = "exercise"
    SYMPTOM = "symptom"
    NOTE = "note"
    CLOCK_CHANGE = "clock_change"  # how far the clock moved, stamped on the old clock


class Mark(StrEnum):
    """A reading that the device gave as beyond its range."""

    LOW = "low"
    HIGH = "high"


GLUCOSE_KINDS = (Kind.SENSOR, Kind.SCAN, Kind.METER)
DOSE_KINDS = (Kind.BOLUS, Kind.LONG_ACTING, Kind.INSULIN)

# The `detail` of a bolus that a pump gave by itself.
AUTOMATIC = "automatic"

UNIT_OF_KIND: dict[Kind, str] = {
    Kind.SENSOR: "mg/dL",
    Kind.SCAN: "mg/dL",
    Kind.METER: "mg/dL",
    Kind.BOLUS: "U",
    Kind.LONG_ACTING: "U",
    Kind.INSULIN: "U",
    Kind.BASAL_RATE: "U/h",
    Kind.BASAL_RESUME: "",
    Kind.AUTO_BASAL: "U",
    Kind.AUTO_TOTAL: "U",
    Kind.CARBS: "g",
    Kind.MEAL: "",
    Kind.EXERCISE: "",
    Kind.SYMPTOM: "",
    Kind.NOTE: "",
    Kind.CLOCK_CHANGE: "min",
}
