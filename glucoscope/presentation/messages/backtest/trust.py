"""Whether the bands and the chances of a low mean what they say."""

from collections.abc import Sequence

from glucoscope.backtest.calibration.situations import Situation
from glucoscope.backtest.scoring.low_warnings import SAME_WARNING_MIN, Warnings
from glucoscope.backtest.scoring.scores import Score
from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import LOW, VERY_HIGH
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest.phrases import Finding, at_horizon
from glucoscope.presentation.messages.backtest.unavailable import no_band
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext, translated
from glucoscope.presentation.messages.words import duration

_SITUATIONS = {
    Situation.NIGHT: N_("At night"),
    Situation.AFTER_MEAL: N_("After meals"),
    Situation.LOW: N_("When under {low}"),
    Situation.VERY_HIGH: N_("When over {very_high}"),
}


def bands_method() -> str:
    return _(
        "An 80% band should contain the real value 80% of the time. Each model's bands come from its own earlier "
        "errors, and get wider or narrower as new readings arrive. None uses later data. That makes every model's "
        "bands right on average, so look at the kinds of moment and at the interval score, where lower is better."
    )


def own_uncertainty_method() -> str:
    return _(
        "A model may give bands and chances of a low of its own. They are scored as given, at the moments that have "
        "them. The calibrated ones come from its earlier errors, as for every model. "
        "The Brier score is the mean squared gap between the chance of a low and what followed, so lower is better. "
        "It leaves out moments at which a sensor was low already."
    )


def own_uncertainty_finding(board: Sequence[Score], focus: str, horizon_min: int | None, unit: Unit) -> Finding:
    """Of the model in focus, or else of the best. One that gives a band comes first."""
    score = min(board, key=lambda score: (not any(band.moments for band in score.own_bands), score.name != focus))
    values = {"model": translated(score.label), "brier": score.own_brier}
    if band := next((band for band in score.own_bands if band.moments), None):
        values |= {"level": band.level, "held": band.held}
        title = _("{model}: {held:.0f}% of real values were inside its own {level}% band", **values)
    else:
        title = _("{model}: its own chance of a low has a Brier score of {brier:.4f}", **values)
    when = at_horizon(horizon_min, N_("Scored {horizon} ahead."), N_("Scored at the next reading."))
    return Finding(title, paragraph(when, _("Widths and interval scores are in {unit}.", unit=unit)))


def warnings_method() -> str:
    return _(
        "Lows are counted as on the Overview. A low had a warning if the default model's chance of a low reached "
        "your setting before it began, within the chosen minutes ahead. Warnings up to {minutes} minutes apart count "
        "as one. A warning is false if no low reading followed. The typical time before a low is the median.",
        minutes=SAME_WARNING_MIN,
    )


def situation_name(situation: Situation, unit: Unit) -> str:
    return _(_SITUATIONS[situation], low=unit.number(LOW), very_high=unit.number(VERY_HIGH))


def calibration_finding(score: Score, horizon_min: int | None) -> Finding:
    narrow, wide = score.bands
    if not narrow.moments:
        return Finding(_("{model} has no band to judge", model=translated(score.label)), no_band())
    title = _(
        "{model}: {narrow:.0f}% of real values were inside its 80% band, and {wide:.0f}% inside its 95% band",
        model=translated(score.label),
        narrow=narrow.held,
        wide=wide.held,
    )
    text = at_horizon(
        horizon_min,
        N_("A band that is right is on its dotted line. Moments tested, {horizon} ahead: {moments:,}."),
        N_("A band that is right is on its dotted line. Moments tested, at the next reading: {moments:,}."),
        moments=narrow.moments,
    )
    return Finding(title, text)


def warnings_finding(warnings: Warnings, unit: Unit) -> Finding:
    text = _(
        "This is a test on past readings ({duration}), not an alarm. The default model warns at a {threshold:g}% "
        "chance of going under {low} within {minutes} minutes. The plot compares its chances with what happened.",
        threshold=warnings.threshold_percent,
        low=unit.format(LOW),
        minutes=warnings.horizon_min,
        duration=duration(warnings.days * DAY_MIN),
    )
    return Finding(_warnings_title(warnings), text)


def _warnings_title(warnings: Warnings) -> str:
    values = {
        "warned": warnings.warned,
        "lead": warnings.median_lead_min,
        "false": format_number(warnings.false_a_day, ".1f"),
    }
    if not warnings.lows:
        return _("No low began on the sensor in these days. False warnings a day: {false}", **values)
    if warnings.median_lead_min is None:
        return ngettext(
            "It warned of 0 of {n} low. False warnings a day: {false}",
            "It warned of 0 of {n} lows. False warnings a day: {false}",
            warnings.lows,
            **values,
        )
    return ngettext(
        "It warned of {warned} of {n} low, typically {lead:.0f} min before. False warnings a day: {false}",
        "It warned of {warned} of {n} lows, typically {lead:.0f} min before. False warnings a day: {false}",
        warnings.lows,
        **values,
    )
