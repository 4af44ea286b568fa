"""One moment's forecasts, and Prophet's curves."""

import math

from glucoscope.backtest.calibration.bands import WINDOW_DAYS
from glucoscope.backtest.day_ahead import Components, DayAhead
from glucoscope.backtest.model import Effect
from glucoscope.backtest.replay import Moment, PointForecast
from glucoscope.backtest.results import Result
from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.core.limits import LOW
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.amounts import carbs, insulin
from glucoscope.presentation.messages.backtest.phrases import Finding, at_horizon, remarks
from glucoscope.presentation.messages.backtest.unavailable import no_band
from glucoscope.presentation.messages.review.notation import Notation, paragraph
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.presentation.messages.words import duration

_LARGEST_EFFECTS = {
    Effect.MOMENTUM: N_("In the “{model}” model, the recent rise or fall counted most"),
    Effect.INSULIN: N_("In the “{model}” model, insulin counted most"),
    Effect.CARBS: N_("In the “{model}” model, carbs counted most"),
    Effect.TIME_OF_DAY: N_("In the “{model}” model, time of day counted most"),
}
_HOURS_LEFT_OUT = N_("Hours with hardly any readings to learn from are left out.")


def effects_method() -> str:
    return _(
        "In this model, insulin can never raise glucose and carbs can never lower it. "
        "The parts are only patterns in the data. They are not an insulin sensitivity or a carb ratio."
    )


def day_ahead_method() -> str:
    return _("Prophet's bands here are the spread of its errors in the {days} days up to the moment.", days=WINDOW_DAYS)


def replay_finding(
    moment: Moment, result: Result, forecast: PointForecast, p_low: float | None, notation: Notation
) -> Finding:
    """`p_low` is the default's, whichever model is in focus."""
    unit = notation.unit
    text = [_circumstances(moment, unit)]
    if not math.isnan(forecast.low80):
        low, high = unit.number(forecast.low80), unit.number(forecast.high80)
        text.append(
            _("The model gave an 80% chance of a value from {low} to {high} (the 80% band).", low=low, high=high)
        )
    elif not math.isnan(forecast.mgdl):
        text.append(no_band())
    if p_low is not None:
        values = {"low": unit.number(LOW), "chance": _chance(p_low)}
        text.append(_("The default model's chance of a reading under {low} by then was {chance}.", **values))
    return Finding(_outcome(moment, result, forecast, notation), paragraph(*text))


def effects_finding(result: Result, forecast: PointForecast, unit: Unit) -> Finding:
    largest = max(forecast.effects, key=lambda effect: abs(forecast.effects[effect]))
    text = _(
        "Only this model can show the parts of its forecast. It forecast a change of {change}, {horizon} ahead. "
        "The largest part was {share}.",
        change=unit.format(sum(forecast.effects.values()), signed=True),
        horizon=duration(forecast.horizon_min or 0),
        share=unit.number(forecast.effects[largest], signed=True),
    )
    return Finding(_(_LARGEST_EFFECTS[largest], model=translated(result.label)), paragraph(text, remarks(result.notes)))


def day_ahead_finding(day: DayAhead, notation: Notation) -> Finding:
    unit = notation.unit
    lowest, highest = unit.number(day.lowest), unit.format(day.highest)
    title = _("Prophet's curve for the next day runs from {lowest} to {highest}", lowest=lowest, highest=highest)
    start = _("From {start}.", start=notation.moment(day.start))
    if math.isnan(day.width80):
        band = _("The {days} days before hold too few readings for a band.", days=WINDOW_DAYS)
    else:
        band = _(
            "It uses only a trend and repeating patterns, so its 80% band is {width} wide.",
            width=unit.format(day.width80),
        )
    return Finding(title, paragraph(start, band, _(_HOURS_LEFT_OUT) if day.has_gaps else ""))


def components_finding(components: Components, notation: Notation) -> Finding:
    span = notation.glucose(components.daily_span)
    peak = notation.clock(components.daily_peak_min)
    title = _("Prophet's curve changes by {span} over the day, and is highest around {peak}", span=span, peak=peak)
    if components.weekly is None:
        text = _(
            "Prophet's forecast is the sum of these two. It had too few days to learn a slope or a weekly pattern."
        )
    else:
        text = _("Prophet's forecast is the sum of these three.")
    return Finding(title, paragraph(text, _(_HOURS_LEFT_OUT) if components.has_gaps else ""))


def _outcome(moment: Moment, result: Result, forecast: PointForecast, notation: Notation) -> str:
    values = {"when": notation.moment(moment.time), "model": translated(result.label)}
    if math.isnan(forecast.mgdl):
        ahead = N_("On {when}, {model} made no forecast {horizon} ahead")
        at_next = N_("On {when}, {model} made no forecast at the next reading")
    elif math.isnan(forecast.real):
        ahead = N_("On {when}, {model} forecast {forecast} for {horizon} later. There is no reading to check it")
        at_next = N_("On {when}, {model} forecast {forecast} for the next reading. There is no reading to check it")
    else:
        ahead = N_("On {when}, {model} forecast {forecast} for {horizon} later. It was {real}")
        at_next = N_("On {when}, {model} forecast {forecast} for the next reading. It was {real}")
    values |= {"forecast": notation.unit.format(forecast.mgdl), "real": notation.unit.number(forecast.real)}
    return at_horizon(forecast.horizon_min, ahead, at_next, **values)


def _circumstances(moment: Moment, unit: Unit) -> str:
    units, grams = moment.on_board()
    sentences = [_("Glucose was {glucose}.", glucose=unit.number(moment.mgdl))]
    if units is not None:
        sentences.append(_("Bolus insulin still active: about {dose}.", dose=insulin(units, ".1f")))
    if grams is not None:
        sentences.append(_("Carbs not yet absorbed: about {carbs}.", carbs=carbs(grams, 0)))
    return paragraph(*sentences)


def _chance(probability: float) -> str:
    """A model is never certain, so rounding must not say that it was."""
    if probability < 0.01:
        return f"<{format_percent(1)}"
    if probability > 0.99:
        return f">{format_percent(99)}"
    return format_number(probability, ".0%")
