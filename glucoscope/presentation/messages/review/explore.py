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
        "Each bar shows how much of the time glucose was at that level. For fingersticks, it shows how many of the "
        "readings were. The dotted line is the bell curve (normal distribution) with the same average and standard "
        "deviation. Skewness measures how uneven the two sides are: 0 is even."
    )


def logs_method() -> str:
    return _(
        "This is the same chart for the logarithm of glucose. On this scale, each doubling is equally far: 60 to 120 "
        "is as far as 120 to 240. The bars differ a little in width, so a bar's area shows how often, not its height. "
        "Point at a bar to see its percent."
    )


def quantiles_method() -> str:
    return _(
        "Each point compares one percentile of the readings with the same percentile of a bell curve (normal "
        "distribution). If the points lie on the line, the readings have the shape of a bell curve."
    )


def memory_method() -> str:
    return _(
        "The correlation (Pearson's r) says how alike pairs of readings are: 1 is fully alike, and 0 is not related. "
        "The time between the two readings is the lag. Pairs are made by time, so gaps shift nothing. Each step of "
        "the lag is one sensor interval, or {lag} for fingersticks. “Tend to be alike” means r of {r} or more, and "
        "“very alike” means {strong} or more.",
        lag=hours(LOG_LAG_MIN),
        r=RELATED,
        strong=_VERY_ALIKE,
    )


ZOOM_HINT = N_("Drag to zoom in. Double-click to go back.")
FROM_NOW = N_(
    "The end of the line is a forecast from the latest reading. It is not an alarm. Do not base a dose on it."
)
FINGERSTICKS_HIDDEN = N_("Choose a shorter period to also see the fingersticks from days with a sensor.")

_VERY_ALIKE = 0.8
_SHAPES = {
    Scale.RAW: (
        N_("Readings spread about evenly to both sides"),
        N_("Readings spread further on the high side"),
        N_("Readings spread further on the low side"),
    ),
    Scale.LOG: (
        # Translators: "log" is logarithmic, and "they" are the readings.
        N_("On a log scale, they spread about evenly"),
        N_("On a log scale, they spread further on the high side"),
        N_("On a log scale, they spread further on the low side"),
    ),
}
_RHYTHMS = {
    Rhythm.SHOWN: N_("There is a daily rhythm: the same time of day tends to be alike from one day to the next."),
    Rhythm.NOT_SHOWN: N_("The whole line shows no daily rhythm."),
    Rhythm.UNTOLD: N_("There is too little data to tell whether there is a daily rhythm."),
}


def trace(review: Review, notation: Notation) -> Answer:
    period = notation.period(review.period)
    if not len(review.counted):
        return Answer(_("No glucose readings in this period"), f"{period}.")
    text = f"{readings_behind(review)}, {period}."
    try:
        mean = notation.glucose(review.metrics.mean)
    except Unavailable:
        return Answer(_("Readings as they were recorded"), text)
    return Answer(
        _("{share} in range, with an average of {mean}", share=percent(review.shares, Band.IN_RANGE), mean=mean), text
    )


def selected(readings: int) -> str:
    return ngettext("{n} reading selected.", "{n} readings selected.", readings)


def shape(distribution: Distribution) -> Answer:
    symmetric, towards_highs, towards_lows = _SHAPES[distribution.scale]
    title = towards_highs if distribution.skewness > 0 else towards_lows
    if abs(distribution.skewness) < SYMMETRIC_SKEWNESS:
        title = symmetric
    skewness = ngettext(
        "Skewness {skewness}, over {n} reading.",
        "Skewness {skewness}, over {n} readings.",
        distribution.count,
        skewness=_decimal(distribution.skewness),
    )
    return Answer(_(title), _("Select bars to see those readings in the glucose chart."), skewness)


def closer_to_normal(raw: Distribution, logs: Distribution, notation: Notation) -> Answer:
    """It says "bell curve", since a patient would read "normal" as healthy."""
    if notation.number(raw.misfit_mgdl) == notation.number(logs.misfit_mgdl):
        title = _("Readings and their logarithms fit a bell curve equally well")
    elif logs.misfit_mgdl < raw.misfit_mgdl:
        title = _("The logarithms fit a bell curve better")
    else:
        title = _("The readings as measured fit a bell curve better")
    misfit = _(
        "On average, the percentiles are {raw} away from a bell curve as measured, and {logs} as logarithms.",
        raw=notation.glucose(raw.misfit_mgdl),
        logs=notation.glucose(logs.misfit_mgdl),
    )
    return Answer(title, _("This is about the shape of the data, not about your health."), misfit)


def memory(curve: Autocorrelation, series: Series) -> Answer:
    lags = ngettext(
        "Lags 1 to {lags}, of {step} each, with up to {n} pair.",
        "Lags 1 to {lags}, of {step} each, with up to {n} pairs.",
        int(curve.pairs.max()),
        lags=len(curve.r),
        step=duration(curve.lag_min[0]),
    )
    text = paragraph(_("The higher the line, the more alike they are."), _("Move the slider to choose how far apart."))
    return Answer(_memory_title(curve, series), text, lags)


def _memory_title(curve: Autocorrelation, series: Series) -> str:
    until_min = curve.related_for_min
    if until_min is None:
        changes = N_("Rises and falls tend to be alike, as far apart as this chart goes")
        readings = N_("Readings tend to be alike, as far apart as this chart goes")
    elif until_min > curve.first_lag_min:
        changes = N_("Rises and falls up to about {lag} apart tend to be alike")
        readings = N_("Readings up to about {lag} apart tend to be alike")
    else:
        return _likeness(curve.first_r, until_min, series)
    return _(changes if series is Series.CHANGES else readings, lag=duration(until_min or 0))


def _likeness(r: float, lag_min: float, series: Series) -> str:
    if r >= _VERY_ALIKE:
        changes = N_("Rises and falls {lag} apart are very alike")
        readings = N_("Readings {lag} apart are very alike")
    elif r >= RELATED:
        changes = N_("Rises and falls {lag} apart tend to be alike")
        readings = N_("Readings {lag} apart tend to be alike")
    elif r <= -RELATED:
        changes = N_("Rises and falls {lag} apart tend to go opposite ways")
        readings = N_("Readings {lag} apart tend to go opposite ways")
    else:
        changes = N_("Rises and falls {lag} apart have little in common")
        readings = N_("Readings {lag} apart have little in common")
    return _(changes if series is Series.CHANGES else readings, lag=duration(lag_min))


def close_up(curve: Autocorrelation, series: Series = Series.LEVELS) -> Answer:
    title = _("Too few readings are close together in time")
    statistics = []
    if math.isfinite(curve.r[0]):
        title = _likeness(curve.r[0], curve.lag_min[0], series)
        statistics.append(_correlation(curve.r[0], curve.lag_min[0]))
    if curve.at_one_day is None:
        return Answer(
            title, _("Too few readings are one day apart to look for a daily rhythm."), paragraph(*statistics)
        )
    rule = _(
        "A daily rhythm is a clear peak there, with r of {r} or more. It needs {days} days of readings, and enough "
        "pairs.",
        r=RELATED,
        days=RHYTHM_DAYS,
    )
    statistics += [_("One day apart, r is {r}.", r=_decimal(curve.at_one_day)), rule]
    return Answer(title, _(_RHYTHMS[curve.rhythm]), paragraph(*statistics))


def now_against_then(pairs: Pairs, series: Series = Series.LEVELS) -> Answer:
    behind = ngettext("Lag {lag}, from {n} pair.", "Lag {lag}, from {n} pairs.", len(pairs.now), lag=pairs.lag)
    return Answer(
        _likeness(pairs.r, pairs.lag_min, series),
        _("Each point is one pair. Click it to see it in the glucose chart."),
        paragraph(_correlation(pairs.r, pairs.lag_min), behind),
    )


def _correlation(r: float, lag_min: float) -> str:
    return _("{lag} apart, the correlation r is {r}.", lag=duration(lag_min), r=_decimal(r))


def pair_axes(pairs: Pairs, series: Series, notation: Notation) -> tuple[str, str]:
    earlier = duration(pairs.lag_min)
    unit = notation.unit
    if series is Series.CHANGES:
        return _("Rise or fall {lag} earlier, {unit}", lag=earlier, unit=unit), _("Rise or fall now, {unit}", unit=unit)
    return _("{lag} earlier, {unit}", lag=earlier, unit=unit), _("Now, {unit}", unit=unit)


def _decimal(value: float) -> str:
    return format_number(value, "z.2f").replace("-", "−")
