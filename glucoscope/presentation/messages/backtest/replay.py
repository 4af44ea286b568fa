"""One moment's forecasts, and Prophet's curves."""

import math

from glucoscope.backtest.bands import WINDOW_DAYS
from glucoscope.backtest.day_ahead import Components, DayAhead
from glucoscope.backtest.model import Part
from glucoscope.backtest.replay import Moment, Said
from glucoscope.backtest.results import Result
from glucoscope.core.limits import LOW
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest.phrases import Finding, ahead, remarks
from glucoscope.presentation.messages.backtest.unavailable import NO_BAND
from glucoscope.presentation.messages.review.notation import Notation, paragraph

PART_NAMES = {
    Part.MOMENTUM: "Momentum",
    Part.INSULIN: "Insulin",
    Part.CARBS: "Carbs",
    Part.TIME_OF_DAY: "Time of day",
}
CLICK_HINT = "Click any moment, above or in this view of the period, to forecast from there."
PARTS_METHOD = (
    "In this model, insulin can never raise glucose and carbs can never lower it. "
    "The parts are statistical effects, not insulin sensitivity or a carb ratio."
)
DAY_AHEAD_METHOD = f"Prophet's bands here are the spread of its errors in the {WINDOW_DAYS} days up to the moment."

_HOURS_LEFT_OUT = "Hours with hardly any readings to learn from are left out."


def replay_finding(moment: Moment, label: str, said: Said, p_low: float | None, notation: Notation) -> Finding:
    """`p_low` is the default's, whichever model is in focus."""
    unit = notation.unit
    band = ""
    if not math.isnan(said.low80):
        band = f"The 80% band was {unit.number(said.low80)} to {unit.number(said.high80)}."
    elif not math.isnan(said.mgdl):
        band = NO_BAND
    chance = ""
    if p_low is not None:
        chance = f"The default put the chance of a reading under {unit.number(LOW)} by then at {_chance(p_low)}."
    return Finding(_outcome(moment, label, said, notation), paragraph(_circumstances(moment, unit), band, chance))


def parts_finding(result: Result, said: Said, unit: Unit) -> Finding:
    part = PART_NAMES[said.largest_part].lower()
    change = unit.format(said.change, signed=True)
    share = unit.number(said.parts[said.largest_part], signed=True)
    text = (
        "This is the one model that can be taken apart. "
        f"It forecast {change}, {ahead(said.horizon_min)}, with {share} from {part}."
    )
    return Finding(f"In the “{result.label}” model, {part} counted most", paragraph(text, remarks(result.notes)))


def day_ahead_finding(day: DayAhead, notation: Notation) -> Finding:
    unit = notation.unit
    title = f"Prophet's curve for the next day runs from {unit.number(day.lowest)} to {unit.format(day.highest)}"
    text = (
        f"From {notation.moment(day.start)}. "
        f"It knows only a trend and a rhythm, so its 80% band is {unit.format(day.width80)} wide."
    )
    if math.isnan(day.width80):
        text = f"From {notation.moment(day.start)}. The {WINDOW_DAYS} days before hold too few readings for a band."
    return Finding(title, paragraph(text, _HOURS_LEFT_OUT if day.has_gaps else ""))


def components_finding(components: Components, notation: Notation) -> Finding:
    span = notation.glucose(components.daily_span)
    title = f"Prophet's curve by time of day spans {span}, and peaks around {notation.clock(components.daily_peak_min)}"
    if components.weekly is None:
        text = (
            "Prophet's forecast is the sum of these two. The training part is too short for a slope or a weekly rhythm."
        )
    else:
        text = "Prophet's forecast is the sum of these three."
    return Finding(title, paragraph(text, _HOURS_LEFT_OUT if components.has_gaps else ""))


def _outcome(moment: Moment, label: str, said: Said, notation: Notation) -> str:
    unit = notation.unit
    when = notation.moment(moment.time)
    horizon = ahead(said.horizon_min)
    if math.isnan(said.mgdl):
        return f"On {when}, {label} made no forecast {horizon}"
    if math.isnan(said.real):
        return f"On {when}, {label} said {unit.format(said.mgdl)} {horizon}; there is no reading to check it by"
    return f"On {when}, {label} said {unit.format(said.mgdl)} {horizon}; it was {unit.number(said.real)}"


def _circumstances(moment: Moment, unit: Unit) -> str:
    glucose = unit.number(moment.mgdl)
    insulin, carbs = moment.on_board()
    if insulin is not None and carbs is not None:
        return (
            f"Glucose was {glucose}, with about {insulin:.1f} U of bolus insulin and {carbs:.0f} g of carbs on board."
        )
    if insulin is not None:
        return f"Glucose was {glucose}, with about {insulin:.1f} U of bolus insulin on board."
    if carbs is not None:
        return f"Glucose was {glucose}, with about {carbs:.0f} g of carbs on board."
    return f"Glucose was {glucose}."


def _chance(probability: float) -> str:
    """A model is never certain, so rounding must not say that it was."""
    if probability < 0.01:
        return "under 1%"
    if probability > 0.99:
        return "over 99%"
    return f"{probability:.0%}"
