"""The manual's numbers are the rules' own."""

from pathlib import Path

import pytest

from glucoscope.cohort import outliers, triage
from glucoscope.cohort.trial import adjustment
from glucoscope.core import limits
from glucoscope.presentation.messages.words import clock
from glucoscope.response_times.distraction import MAD_TO_SD
from glucoscope.review.quality import confirmation, entries, flags, sensor_health, trace_checks
from glucoscope.review.quality.artefacts import compression, noise, spikes, stuck, unsteady

GOALS = limits.STANDARD.goals
PHRASES = {
    "flags.md": [
        f"One reading {spikes.SPIKE_MGDL} or more",
        f"Between {clock(compression.SLEEP_FROM_MIN)} and {clock(compression.SLEEP_UNTIL_MIN)}",
        f"dip of {compression.DIP_MGDL} or more to under {limits.LOW} for at most {compression.LONGEST_DIP_MIN} min",
        f"One value for {stuck.STUCK_MIN} minutes",
        f"the {stuck.AROUND_READINGS} readings on each side",
        f"the power of {stuck.RELEASE_POWER}. The run is stuck if the result is under {stuck.MOST_CHANCE * 1e9:g} in a",
        f"{stuck.LONG_FLICKER_MIN} minutes, or for {stuck.FLICKER_MIN} and then a jump of {stuck.FLICKER_RELEASE_MGDL}",
        f"Over {noise.NOISE_READINGS} readings, a zigzag whose median bend is {noise.NOISE_MGDL}",
        f"({noise.FAILING_NOISE_MGDL} in the {noise.FAILING_MIN} minutes before a dropout)",
        f"and {noise.NOISE_TIMES_USUAL} times the sensor",
        f"over {unsteady.ROUGH_MIN} minutes and distance from the median of {unsteady.SURROUNDINGS_MIN} minutes",
        f"at most {unsteady.USUAL_UNSTEADY_PERCENT:g}% of a record's readings",
        f"The {flags.UNSURE_AFTER_GAP_MIN // 60} hours after a gap of {sensor_health.LONG_GAP_MIN} minutes",
        f"More than {flags.DISAGREES_MGDL}, and {flags.DISAGREES_SHARE:.0%}",
        f"fingerstick within {sensor_health.PAIRED_WITHIN_MIN} minutes",
        f"{entries.TIMES_USUAL} times this person's {entries.USUAL_PERCENTILE}th percentile",
        f"over {trace_checks.INTERPOLATED_SHARE:.0%} of its moving readings",
        f"over {trace_checks.TWO_TRACES_SHARE:.0%} of a period",
        f"{MAD_TO_SD} × MAD",
        f"{confirmation.CONFIRMED_ON_PEOPLE} people wore two sensors",
        f"more than {confirmation.CONTRADICTED_MGDL} away",
        *(
            f"| `{reason}` | {counts.readings} | {counts.share:.0%} |"
            for reason, counts in confirmation.CONFIRMATIONS.items()
            if counts.readings
        ),
    ],
    "cohorts.md": [
        f"Over {GOALS.very_low}% of the time under {limits.VERY_LOW}",
        f"Over {GOALS.below}% under range",
        f"Over {GOALS.very_high}% over {limits.VERY_HIGH}",
        f"Over {GOALS.above}% over range",
        f"more than {triage.FALL_POINTS} points on the period before, with {limits.ENOUGH_WEAR}% wear",
        f"suffices with {limits.ENOUGH_DAYS} days and {limits.ENOUGH_WEAR}% wear",
        f"more than {outliers.UNUSUAL_Z} robust SDs from the median of {outliers.FEWEST_PEERS} or more",
        f"from {adjustment.RESAMPLES:,} resamples",
    ],
}


@pytest.mark.parametrize("page", PHRASES)
def test_the_manual_gives_each_rules_numbers(page):
    text = " ".join((Path(__file__).parents[3] / "docs" / page).read_text(encoding="utf-8").split())
    assert [phrase for phrase in PHRASES[page] if phrase not in text] == []
