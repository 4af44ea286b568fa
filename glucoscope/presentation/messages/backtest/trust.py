"""Whether the bands and the chances of a low mean what they say."""

from glucoscope.backtest.low_warnings import SAME_WARNING_MIN, Warnings
from glucoscope.backtest.scores import Score
from glucoscope.backtest.situations import Situation
from glucoscope.core.limits import LOW, VERY_HIGH
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest.phrases import Finding, ahead
from glucoscope.presentation.messages.backtest.unavailable import NO_BAND
from glucoscope.presentation.messages.words import count, duration

BANDS_METHOD = (
    "Bands come from each model's own earlier errors, and widen or narrow as outcomes arrive. None uses the future. "
    "That makes every model's bands right on average, so look at the kinds of moment and at the interval score."
)
WARNINGS_METHOD = (
    "A low is an episode as on the Overview. It counts as warned of if the default's chance of a low reached the "
    "threshold within the horizon before it began. "
    f"Moments over the threshold up to {SAME_WARNING_MIN} minutes apart are one warning, "
    "which is false if no low reading followed."
)

_SITUATIONS = {
    Situation.NIGHT: "At night",
    Situation.AFTER_MEAL: "After meals",
    Situation.LOW: "When under {low}",
    Situation.VERY_HIGH: "When over {very_high}",
}


def situation_name(situation: Situation, unit: Unit) -> str:
    return _SITUATIONS[situation].format(low=unit.number(LOW), very_high=unit.number(VERY_HIGH))


def calibration_finding(score: Score, horizon_min: int | None) -> Finding:
    narrow, wide = score.bands
    if not narrow.moments:
        return Finding(f"{score.label} has no band to judge", NO_BAND)
    return Finding(
        f"{score.label}’s {narrow.level}% band held {narrow.held:.0f}% of the time, "
        f"and its {wide.level}% band {wide.held:.0f}%",
        f"Honest bands sit on the dotted lines. Over {count(narrow.moments, 'moment')}, {ahead(horizon_min)}.",
    )


def warnings_finding(warnings: Warnings, unit: Unit) -> Finding:
    text = (
        f"Had the default warned at a {warnings.threshold_percent:g}% chance of going under {unit.format(LOW)} "
        f"within {warnings.horizon_min} minutes, over {duration(warnings.days * 24 * 60)} of readings. "
        "The plot sets its stated chances against what followed."
    )
    return Finding(_warnings_title(warnings), text)


def _warnings_title(warnings: Warnings) -> str:
    false = f"{warnings.false_a_day:.1f}"
    if not warnings.lows:
        return f"No low episode on the sensor began here to warn of, and there were {false} false warnings a day"
    lows = count(warnings.lows, "low")
    if warnings.median_lead_min is None:
        return f"Warned of 0 of {lows}, with {false} false warnings a day"
    return (
        f"Warned of {warnings.warned} of {lows}, a median {warnings.median_lead_min:.0f} minutes ahead, "
        f"with {false} false warnings a day"
    )
