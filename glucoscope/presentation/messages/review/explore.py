"""The trace, its distribution and its autocorrelation."""

import math

from glucoscope.core.errors import Unavailable
from glucoscope.presentation.messages.review.metrics import readings_behind
from glucoscope.presentation.messages.review.notation import Answer, Notation, hours, paragraph, percent
from glucoscope.presentation.messages.words import count, duration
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
    return (
        "Bars are shares of time (of readings, for fingersticks). The curve is the normal with the same mean and SD. "
        "Skewness is 0 for a symmetric shape."
    )


def logs_method() -> str:
    return (
        "The same on the logarithm of glucose, where going from 60 to 120 is as far as from 120 to 240. "
        "Bars differ a little in width, so it is a bar's area that stands for its share. Point at one to see that."
    )


def quantiles_method() -> str:
    return "Each percentile against that of the fitted normal. Points on the line mean a normal shape."


def memory_method() -> str:
    return (
        "Pearson's r between readings a lag apart, paired by time so that gaps shift nothing. A lag is one sensor "
        f"interval, or {hours(LOG_LAG_MIN)} for fingersticks. “Related” means r of {RELATED} or more."
    )


ZOOM_HINT = "Drag to zoom; double-click to go back."
FROM_NOW = "The line ends in a forecast from the latest reading. It is no alarm, and no ground for a dose."
FINGERSTICKS_HIDDEN = "Fingersticks beside the sensor show in shorter periods."

_SHAPES = {
    Scale.RAW: (
        "Readings are about symmetric",
        "Readings are skewed towards highs",
        "Readings are skewed towards lows",
    ),
    Scale.LOG: (
        "Their logs are about symmetric",
        "Their logs are skewed towards highs",
        "Their logs are skewed towards lows",
    ),
}
_RHYTHMS = {
    Rhythm.SHOWN: "That is a peak, which shows a daily rhythm.",
    Rhythm.NOT_SHOWN: f"That shows no daily rhythm, which would be a clear peak there of {RELATED} or more.",
    Rhythm.UNTOLD: f"Telling a daily rhythm takes {RHYTHM_DAYS} days of readings and more pairs.",
}


def trace(review: Review, notation: Notation) -> Answer:
    period = notation.period(review.period)
    if not len(review.counted):
        return Answer("No glucose readings in this period", f"{period}.")
    text = f"{readings_behind(review)}, {period}."
    try:
        mean = notation.glucose(review.metrics.mean)
    except Unavailable:
        return Answer("Readings as they were recorded", text)
    return Answer(f"{percent(review.shares, Band.IN_RANGE)} in range, with a mean of {mean}", text)


def selected(readings: int) -> str:
    return f"{count(readings, 'reading')} selected."


def shape(distribution: Distribution) -> Answer:
    symmetric, towards_highs, towards_lows = _SHAPES[distribution.scale]
    text = (
        f"Skewness {_decimal(distribution.skewness)}, over {count(distribution.count, 'reading')}. "
        "Select bars to see them on the trace."
    )
    if abs(distribution.skewness) < SYMMETRIC_SKEWNESS:
        return Answer(symmetric, text)
    return Answer(towards_highs if distribution.skewness > 0 else towards_lows, text)


def closer_to_normal(raw: Distribution, logs: Distribution, notation: Notation) -> Answer:
    text = (
        f"The percentiles are off a normal's by {notation.glucose(raw.misfit_mgdl)} on average when raw, "
        f"and by {notation.number(logs.misfit_mgdl)} as logs."
    )
    if notation.number(raw.misfit_mgdl) == notation.number(logs.misfit_mgdl):
        return Answer("Raw values and logs fit a normal alike", text)
    if logs.misfit_mgdl < raw.misfit_mgdl:
        return Answer("Logs are closer to normal", text)
    return Answer("Raw values are closer to normal", text)


def memory(curve: Autocorrelation, series: Series) -> Answer:
    what = "Changes" if series is Series.CHANGES else "Readings"
    step = duration(curve.lag_min[0])
    text = (
        f"Lags 1 to {len(curve.r)}, of {step} each, with up to {count(int(curve.pairs.max()), 'pair')}. "
        "Move the slider along the curve."
    )
    until_min = curve.related_for_min
    if until_min is None:
        return Answer(f"{what} stay related at every lag that this period can show", text)
    if until_min > curve.first_lag_min:
        return Answer(f"{what} stay related for about {duration(until_min)}", text)
    if curve.first_r <= -RELATED:
        return Answer(f"{what} {duration(until_min)} apart tend to go opposite ways", text)
    return Answer(f"{what} {duration(until_min)} apart are hardly related", text)


def close_up(curve: Autocorrelation) -> Answer:
    title = "The shortest lag has too few pairs"
    if math.isfinite(curve.r[0]):
        title = f"r is {_decimal(curve.r[0])} after {duration(curve.lag_min[0])}"
    if curve.at_one_day is None:
        return Answer(title, "Too few pairs are one day apart.")
    return Answer(title, paragraph(f"One day apart it is {_decimal(curve.at_one_day)}.", _RHYTHMS[curve.rhythm]))


def now_against_then(pairs: Pairs) -> Answer:
    return Answer(
        f"{duration(pairs.lag_min)} apart, r = {_decimal(pairs.r)}",
        f"Lag {pairs.lag}, from {count(len(pairs.now), 'pair')}. Click a point to see it on the trace.",
    )


def pair_axes(pairs: Pairs, series: Series, notation: Notation) -> tuple[str, str]:
    earlier = duration(pairs.lag_min)
    if series is Series.CHANGES:
        return f"Change {earlier} earlier, {notation.unit}", f"Change now, {notation.unit}"
    return f"{earlier} earlier, {notation.unit}", f"Now, {notation.unit}"


def _decimal(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")
