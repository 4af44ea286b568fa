"""Why there is no answer. Each sentence is filled with the facts of its Unavailable."""

from enum import Enum

from glucoscope.presentation.messages.translation import N_
from glucoscope.review.reasons import Reason

SENTENCES: dict[Enum, str] = {
    Reason.NO_READINGS: N_("There are no glucose readings in {period}."),
    Reason.NEEDS_SENSOR: N_("This needs a sensor's readings, and {period} has none."),
    Reason.UNLIKE_READINGS: N_("A sensor and fingersticks cannot be compared, and {period} has the other kind."),
    Reason.NO_FINGERSTICKS: N_("There are no fingersticks in {period}."),
    Reason.FEW_DAYS_FOR_PROFILE: N_("A daily profile needs at least {needed} days of readings, and this has {days}."),
    Reason.FEW_READINGS_FOR_DISTRIBUTION: N_("A distribution needs {needed} readings, and this has {readings}."),
    Reason.ALL_READINGS_ALIKE: N_("These readings all have one value, so they have no shape to show."),
    Reason.FEW_PAIRS_AT_ANY_LAG: N_("No lag has {needed} pairs of readings that differ."),
    Reason.FEW_PAIRS_AT_LAG: N_("This lag needs {needed} pairs of readings, and has {pairs}."),
    Reason.NO_MEALS: N_("No meals are recorded in this period."),
    Reason.NO_USABLE_MEALS: N_("No meal in this period has readings around it and 2 hours without another meal."),
    Reason.NO_FULL_NIGHTS: N_("No night in this period has {wear}% of its readings."),
    Reason.NO_FULL_DAYS: N_("No day in this period has {wear}% of its readings."),
    Reason.NO_WHOLE_DAY: N_("Insulin a day needs a period with a whole day in it."),
    Reason.NO_INSULIN: N_("The files hold no insulin for {period}."),
    Reason.NO_BASAL: N_("The files hold no basal rates for {period}."),
    Reason.NO_CARBS: N_("The files hold no meals of {smallest_g} or more for {period}."),
    Reason.NO_BOLUSES: N_("The files hold no mealtime doses for {period}."),
    Reason.NO_SETTINGS: N_("The files hold no pump settings."),
    Reason.NO_SITE_CHANGES: N_("The files hold no site change with readings of this period in the week after it."),
    Reason.NO_TAGS: N_("No day with readings in {period} has a tag."),
}
