"""The trace, its distribution and its autocorrelation."""

import math

from glucoscope.core.errors import Unavailable
from glucoscope.core.language.numbers import format_number
from glucoscope.presentation.messages.review.metrics import readings_behind
from glucoscope.presentation.messages.review.notation import Answer, Notation, hours, paragraph, percent
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import duration
from glucoscope.review.glucose.autocorrelation import (
    LOG_LAG_MIN,
    RELATED,
    RHYTHM_DAYS,
    Autocorrelation,
    Pairs,
    Rhythm,
    Series,
)
from glucoscope.review.glucose.distribution import SYMMETRIC_SKEWNESS, Distribution, Scale
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.review import Review


def raw_method() -> str:
    return _(
        "Bars are shares of time (of readings, for fingersticks). The curve is the normal with the same mean and SD. "
        "Skewness is 0 for a symmetric shape."
    )


def logs_method() -> str:
    return _(
        "The same on the logarithm of glucose, where going from 60 to 120 is as far as from 120 to 240. "
        "Bars differ a little in width, so it is a bar's area that stands for its share. Point at one to see that."
    )


def quantiles_method() -> str:
    return _("Each percentile against that of the fitted normal. Points on the line mean a normal shape.")


def memory_method() -> str:
    return _(
        "Pearson's r between readings a lag apart, paired by time so that gaps shift nothing. A lag is one sensor "
        "interval, or {lag} for fingersticks. “Related” means r of {r} or more.",
        lag=hours(LOG_LAG_MIN),
        r=RELATED,
    )


ZOOM_HINT = N_("Drag to zoom; double-click to go back.")
FROM_NOW = N_("The line ends in a forecast from the latest reading. It is no alarm, and no ground for a dose.")
FINGERSTICKS_HIDDEN = N_("Fingersticks beside the sensor show in shorter periods.")

_SHAPES = {
    Scale.RAW: (
        N_("Readings are about symmetric"),
        N_("Readings are skewed towards highs"),
        N_("Readings are skewed towards lows"),
    ),
    Scale.LOG: (
        N_("Their logs are about symmetric"),
        N_("Their logs are skewed towards highs"),
        N_("Their logs are skewed towards lows"),
    ),
}
_RHYTHMS = {
    Rhythm.SHOWN: N_("That is a peak, which shows a daily rhythm."),
    Rhythm.NOT_SHOWN: N_("That shows no daily rhythm, which would be a clear peak there of {r} or more."),
    Rhythm.UNTOLD: N_("Telling a daily rhythm takes {days} days of readings and more pairs."),
}


def trace(review: Review, notation: Notation) -> Answer:
    period = notation.period(review.period)
    if not len(review.counted):
        return Answer(_("No glucose readings in this period"), f"{period}.")
    text = _("{readings}, {period}.", readings=readings_behind(review), period=period)
    try:
        mean = notation.glucose(review.metrics.mean)
    except Unavailable:
        return Answer(_("Readings as they were recorded"), text)
    return Answer(
        _("{share} in range, with a mean of {mean}", share=percent(review.shares, Band.IN_RANGE), mean=mean), text
    )


def selected(readings: int) -> str:
    return ngettext("{n} reading selected.", "{n} readings selected.", readings)


def shape(distribution: Distribution) -> Answer:
    symmetric, towards_highs, towards_lows = _SHAPES[distribution.scale]
    skewness = ngettext(
        "Skewness {skewness}, over {n} reading.",
        "Skewness {skewness}, over {n} readings.",
        distribution.count,
        skewness=_decimal(distribution.skewness),
    )
    text = paragraph(skewness, _("Select bars to see them on the trace."))
    if abs(distribution.skewness) < SYMMETRIC_SKEWNESS:
        return Answer(_(symmetric), text)
    return Answer(_(towards_highs if distribution.skewness > 0 else towards_lows), text)


def closer_to_normal(raw: Distribution, logs: Distribution, notation: Notation) -> Answer:
    text = _(
        "The percentiles are off a normal's by {raw} on average when raw, and by {logs} as logs.",
        raw=notation.glucose(raw.misfit_mgdl),
        logs=notation.number(logs.misfit_mgdl),
    )
    if notation.number(raw.misfit_mgdl) == notation.number(logs.misfit_mgdl):
        return Answer(_("Raw values and logs fit a normal alike"), text)
    if logs.misfit_mgdl < raw.misfit_mgdl:
        return Answer(_("Logs are closer to normal"), text)
    return Answer(_("Raw values are closer to normal"), text)


def memory(curve: Autocorrelation, series: Series) -> Answer:
    text = ngettext(
        "Lags 1 to {lags}, of {step} each, with up to {n} pair.",
        "Lags 1 to {lags}, of {step} each, with up to {n} pairs.",
        int(curve.pairs.max()),
        lags=len(curve.r),
        step=duration(curve.lag_min[0]),
    )
    return Answer(
        _memory_title(curve, series is Series.CHANGES), paragraph(text, _("Move the slider along the curve."))
    )


def _memory_title(curve: Autocorrelation, of_changes: bool) -> str:
    until_min = curve.related_for_min
    if until_min is None:
        changes = N_("Changes stay related at every lag that this period can show")
        readings = N_("Readings stay related at every lag that this period can show")
    elif until_min > curve.first_lag_min:
        changes = N_("Changes stay related for about {lag}")
        readings = N_("Readings stay related for about {lag}")
    elif curve.first_r <= -RELATED:
        changes = N_("Changes {lag} apart tend to go opposite ways")
        readings = N_("Readings {lag} apart tend to go opposite ways")
    else:
        changes = N_("Changes {lag} apart are hardly related")
        readings = N_("Readings {lag} apart are hardly related")
    return _(changes if of_changes else readings, lag=duration(until_min or 0))


def close_up(curve: Autocorrelation) -> Answer:
    title = _("The shortest lag has too few pairs")
    if math.isfinite(curve.r[0]):
        title = _("r is {r} after {lag}", r=_decimal(curve.r[0]), lag=duration(curve.lag_min[0]))
    if curve.at_one_day is None:
        return Answer(title, _("Too few pairs are one day apart."))
    rhythm = _(_RHYTHMS[curve.rhythm], r=RELATED, days=RHYTHM_DAYS)
    return Answer(title, paragraph(_("One day apart it is {r}.", r=_decimal(curve.at_one_day)), rhythm))


def now_against_then(pairs: Pairs) -> Answer:
    behind = ngettext("Lag {lag}, from {n} pair.", "Lag {lag}, from {n} pairs.", len(pairs.now), lag=pairs.lag)
    return Answer(
        _("{lag} apart, r = {r}", lag=duration(pairs.lag_min), r=_decimal(pairs.r)),
        paragraph(behind, _("Click a point to see it on the trace.")),
    )


def pair_axes(pairs: Pairs, series: Series, notation: Notation) -> tuple[str, str]:
    earlier = duration(pairs.lag_min)
    unit = notation.unit
    if series is Series.CHANGES:
        return _("Change {lag} earlier, {unit}", lag=earlier, unit=unit), _("Change now, {unit}", unit=unit)
    return _("{lag} earlier, {unit}", lag=earlier, unit=unit), _("Now, {unit}", unit=unit)


def _decimal(value: float) -> str:
    return format_number(value, "z.2f").replace("-", "−")
