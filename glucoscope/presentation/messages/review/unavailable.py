"""Why there is no answer. Each sentence is filled with the facts of its Unavailable."""

from enum import Enum

from glucoscope.presentation.messages.translation import N_
from glucoscope.review.reasons import Reason

SENTENCES: dict[Enum, str] = {
    Reason.NO_READINGS: N_("There are no glucose readings in {period}."),
    Reason.NEEDS_SENSOR: N_("This needs sensor readings. There are none in {period}."),
    Reason.UNLIKE_READINGS: N_(
        "Sensor readings cannot be compared with fingersticks. {period} has the other kind of readings."
    ),
    Reason.NO_FINGERSTICKS: N_("There are no fingersticks in {period}."),
    Reason.FEW_DAYS_FOR_PROFILE: N_("A typical day needs at least {needed} days of readings. This period has {days}."),
    Reason.FEW_READINGS_FOR_DISTRIBUTION: N_("This chart needs {needed} readings. This period has {readings}."),
    Reason.ALL_READINGS_ALIKE: N_("All these readings have the same value, so there is nothing to draw."),
    Reason.FEW_PAIRS_AT_ANY_LAG: N_(
        "This needs {needed} pairs of readings that are equally far apart in time and not all the same."
    ),
    Reason.FEW_PAIRS_AT_LAG: N_(
        "This needs {needed} pairs of readings that are this far apart. This period has {pairs}."
    ),
    Reason.NO_MEALS: N_("No meals are recorded in this period."),
    Reason.NO_USABLE_MEALS: N_(
        "No meal in this period can be measured. It needs readings around it, and 2 hours without another meal."
    ),
    Reason.NO_FULL_NIGHTS: N_("No night in this period has {wear}% of its readings."),
    Reason.NO_FULL_DAYS: N_("No day in this period has {wear}% of its readings."),
    Reason.NO_WHOLE_DAY: N_("Choose a period with a whole day in it to see the insulin for a day."),
    Reason.NO_INSULIN: N_("No insulin is recorded for {period}."),
    Reason.NO_BASAL: N_("No basal rates are recorded for {period}."),
    Reason.NO_CARBS: N_("No meals with {smallest_g} of carbs or more are recorded for {period}."),
    Reason.NO_BOLUSES: N_("No mealtime doses are recorded for {period}."),
    Reason.NO_SETTINGS: N_("The files have no pump settings."),
    Reason.NO_SITE_CHANGES: N_("No reading of this period is from the week after a recorded infusion site change."),
    Reason.NO_TAGS: N_("No day with readings in {period} has a tag."),
}
