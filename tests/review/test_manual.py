from pathlib import Path

import pytest

from glucoscope.core import limits
from glucoscope.presentation.figures.trace import FINGERSTICK_DAYS
from glucoscope.presentation.messages.review.notation import hours
from glucoscope.presentation.messages.review.note import REVIEW_HOURS
from glucoscope.presentation.reports.parts import MOST_DAYS
from glucoscope.review.changes import effects
from glucoscope.review.findings import rules
from glucoscope.review.findings.rules import DAWN_RISE_MGDL, REBOUND_MIN
from glucoscope.review.findings.windows import DAYS_TO_LOOK, WINDOW_H
from glucoscope.review.glucose import hba1c, nights_after
from glucoscope.review.glucose.autocorrelation import (
    LOG_LAG_MIN,
    LOG_LAGS,
    RELATED,
    RHYTHM_DAYS,
    RHYTHM_RISE,
    SENSOR_LAGS,
)
from glucoscope.review.glucose.comparison import CHANCE
from glucoscope.review.glucose.episodes import EPISODE_MIN, EXTENDED_MIN
from glucoscope.review.insulin.lead_up import LEAD_UP_MIN, LONG_ACTING_MIN
from glucoscope.review.insulin.site_wear import LONGEST_WEAR_DAYS
from glucoscope.review.insulin.totals import LATE_DOSE_UNTIL_MIN
from glucoscope.review.meals.grouping import DOSE_WITHIN_MIN, SMALLEST_MEAL_G
from glucoscope.review.review import FRESH_MIN, LEAST_COMPARED_SHARE

DOCS = Path(__file__).parents[2] / "docs"
LOW_SHARE, HIGH_SHARE = rules.LEAST_SHARE.values()
PHRASES = {
    "methods.md": [
        f"Fewer than {effects.FEWEST_DAYS} days on a side with {limits.ENOUGH_WEAR}%",
        f"blended with {effects.USUAL_CORRELATION} at the weight of {effects.USUAL_CORRELATION_PAIRS} pairs",
        f"Under {nights_after.FEWEST_NIGHTS} nights on either side",
        f"Days over {nights_after.LOGGING_MARGIN_DAYS} days before",
        f"two-sided test gives p ≤ {nights_after.CLEAR_P}",
        f"A gap of over {limits.GAP_MIN} minutes",
        f"at least {LEAST_COMPARED_SHARE:.0%} as much data",
        f"start with {EPISODE_MIN} minutes past a limit, and end with {EPISODE_MIN} minutes",
        f"An extended low is more than {EXTENDED_MIN} minutes",
        f"for the {hours(LEAD_UP_MIN)} before: doses",
        f"long-acting insulin of the {hours(LONG_ACTING_MIN)} before",
        f"known for {limits.COMPLETE_DAY_SHARE:.0%} of it",
        f"in the {hours(LATE_DOSE_UNTIL_MIN)} after midnight",
        f"meal of {SMALLEST_MEAL_G} g or more",
        f"nearest own dose within {DOSE_WITHIN_MIN} minutes",
        f"up to {LONGEST_WEAR_DAYS} days",
        f"p ≤ {CHANCE}",
        f"worst {WINDOW_H} hours, {LOW_SHARE:.0%} low or {HIGH_SHARE:.0%} high, {rules.TIMES_ELSEWHERE} times",
        f"the rest of the day, on {rules.FEWEST_OCCASIONS} days",
        f"A high within {hours(REBOUND_MIN)}",
        f"A median of {DAWN_RISE_MGDL},",
        f"| {rules.WEEKEND_MGDL} in the mean",
        f"| {rules.CHANGE_POINTS} points in range",
        f"The {rules.LOOK_BACK_DAYS} days up to its end",
        f"readings on {DAYS_TO_LOOK} days in every hour",
        f"for {SENSOR_LAGS} lags",
        f"{LOG_LAGS} lags of {hours(LOG_LAG_MIN)}",
        f"at one day of at least {RELATED},",
        f"which is also {RHYTHM_RISE} above",
        f"over at least {RHYTHM_DAYS} days",
    ],
    "patients.md": [
        f"You need {effects.FEWEST_DAYS} days with enough readings",
        f"You need {nights_after.FEWEST_NIGHTS} nights of each kind",
        f"less than {limits.ENOUGH_DAYS} days of data",
        f"{EPISODE_MIN} minutes or more under your range",
    ],
    "pages.md": [
        f"GMI of the {hba1c.WEEKS_BEFORE} weeks before it, if they hold {hba1c.FEWEST_WORN_DAYS} days",
        f"less than {limits.ENOUGH_DAYS} days at {limits.ENOUGH_WEAR}% wear",
        f"up to {FINGERSTICK_DAYS} days",
        f"up to {MOST_DAYS} days",
        f"under {FRESH_MIN} minutes old",
        f"{REVIEW_HOURS} hours of sensor data",
    ],
}


@pytest.mark.parametrize("name", PHRASES)
def test_the_manual_has_the_rules_own_numbers(name):
    manual = " ".join((DOCS / name).read_text(encoding="utf-8").split())
    assert [phrase for phrase in PHRASES[name] if phrase not in manual] == []
