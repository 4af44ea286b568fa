"""Why there is no answer. Each sentence is filled with the facts of its Unavailable."""

from enum import Enum

from glucoscope.review.reasons import Reason

SENTENCES: dict[Enum, str] = {
    Reason.NO_READINGS: "There are no glucose readings in {period}.",
    Reason.NEEDS_SENSOR: "This needs a sensor's readings, and {period} has none.",
    Reason.UNLIKE_READINGS: "A sensor and fingersticks cannot be compared, and {period} has the other kind.",
    Reason.NO_FINGERSTICKS: "There are no fingersticks in {period}.",
    Reason.FEW_DAYS_FOR_PROFILE: "A daily profile needs at least {needed} days of readings, and this has {days}.",
    Reason.FEW_READINGS_FOR_DISTRIBUTION: "A distribution needs {needed} readings, and this has {readings}.",
    Reason.ALL_READINGS_ALIKE: "These readings all have one value, so they have no shape to show.",
    Reason.FEW_PAIRS_AT_ANY_LAG: "No lag has {needed} pairs of readings that differ.",
    Reason.FEW_PAIRS_AT_LAG: "This lag needs {needed} pairs of readings, and has {pairs}.",
    Reason.NO_MEALS: "No meals or mealtime doses are recorded in this period.",
    Reason.FEW_MEALS: "Fewer than {needed} breakfasts, lunches or dinners have readings around them.",
    Reason.NO_FULL_NIGHTS: "No night in this period has {wear}% of its readings.",
    Reason.NO_FULL_DAYS: "No day in this period has {wear}% of its readings.",
    Reason.NO_WHOLE_DAY: "Insulin a day needs a period with a whole day in it.",
    Reason.NO_INSULIN: "The files hold no insulin for {period}.",
    Reason.NO_BASAL: "The files hold no basal rates for {period}.",
    Reason.NO_CARBS: "The files hold no meals of {smallest_g} g or more for {period}.",
    Reason.NO_BOLUSES: "The files hold no mealtime doses for {period}.",
    Reason.NO_SETTINGS: "The files hold no pump settings.",
    Reason.NO_SITE_CHANGES: "The files hold no site change with readings of this period in the week after it.",
    Reason.NO_TAGS: "No day with readings in {period} has a tag.",
}
